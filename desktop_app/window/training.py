"""Train a Style: the landscape trainer in a process of its own, followed through its log."""

import hashlib
import json
import math
import os
import shutil
import sys
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QProcess, QProcessEnvironment, Qt, Signal
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QDialog, QGridLayout, QLabel, QProgressBar, QVBoxLayout, QWidget

from core_models.hub import WEIGHTS_FILE
from desktop_app.canvas.surface import to_image
from desktop_app.config.language import tr
from desktop_app.config.preferences import Preferences
from desktop_app.editors.landscape.samples import HEIGHT, WIDTH, Found, find_paintings, paint_sample
from desktop_app.projects.trained import keep_style, picture_of
from desktop_app.scheduling.scheduler import Lane, Scheduler
from desktop_app.widgets import dialogs
from desktop_app.widgets.controls import button, label, row

TRAINER = ("-P", "-m", "trainers.landscape")
_FEWEST_PAINTINGS = 2
_NEW_SAMPLE = "training sample"


class Checkpoint(NamedTuple):
    done: float
    """The share of the run, from 0 to 1."""
    minutes: float


class TrainingDialog(QDialog):
    """Each folder of paintings has one run, kept with the user's settings, so choosing it again resumes."""

    chosen = Signal(Path)
    """Weights that the user wants to paint with."""

    def __init__(self, parent: QWidget, preferences: Preferences, scheduler: Scheduler) -> None:
        super().__init__(parent)
        self._preferences, self._scheduler, self._last_line = preferences, scheduler, ""
        self._folder: Path | None = None
        self._count = 0
        self._sampled: Checkpoint | None = None
        self._process = QProcess(self)
        self._process.setReadChannel(QProcess.ProcessChannel.StandardError)
        self._process.readyReadStandardError.connect(self._read)
        self._process.stateChanged.connect(lambda: self._refresh())
        self._process.finished.connect(self._ended)
        self.setWindowTitle(tr("Train a Style"))
        self._lay_out()
        if last := preferences.get("training folder"):
            self._open(Path(last))
        self._refresh()

    @property
    def is_running(self) -> bool:
        return self._process.state() != QProcess.ProcessState.NotRunning

    def stop(self) -> None:
        """Checkpoints are frequent and atomic, so killing loses seconds of work, and works on Windows too."""
        self._last_line = ""
        self._process.kill()
        self._process.waitForFinished()

    def _lay_out(self) -> None:
        advice = tr(
            "Choose a folder of two or more paintings by one hand, scanned so that single strokes show. Danqing learns "
            "how its ink lies on the paper, wet or dry, in about 20 minutes. You can work meanwhile."
        )
        self.found, self.summary = label(), label(wrap=True)
        self._choose = button(tr("Choose Paintings…"), self._choose_folder)
        self.bar = QProgressBar(textVisible=False, maximum=100)
        self.bar.setAccessibleName(tr("Progress"))
        sheet = QGridLayout()
        self.samples = self._paintings, self._before, self._after = [label(style="well", wrap=True) for _ in range(3)]
        for index, text in enumerate((tr("Your paintings"), tr("Danqing's own brush"), tr("In the new style"))):
            self.samples[index].setFixedSize(WIDTH, HEIGHT)
            self.samples[index].setAlignment(Qt.AlignmentFlag.AlignCenter)
            sheet.addWidget(label(text, "heading"), 0, index)
            sheet.addWidget(self.samples[index], 1, index)
        self._again, self._stop = button(tr("Start Again"), self._start_again), button(tr("Stop"), self.stop)
        self._start, self._use = button(tr("Start"), self._run, "primary"), button(tr("Use This Style"), self._keep)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 14, 16, 14)
        layout.setSpacing(10)
        layout.setSizeConstraint(QVBoxLayout.SizeConstraint.SetFixedSize)
        layout.addWidget(label(advice, wrap=True))
        layout.addLayout(row(self._choose, self.found, None, spacing=10))
        layout.addLayout(sheet)
        layout.addWidget(self.bar)
        layout.addWidget(self.summary)
        layout.addLayout(row(self._again, None, self._stop, self._start, self._use))

    @property
    def _out(self) -> Path:
        key = hashlib.sha256(os.fsencode(self._folder or "")).hexdigest()[:12]
        return self._preferences.home / "training" / key

    def _checkpoint(self) -> Checkpoint | None:
        log = self._out / "log.jsonl"
        lines = log.read_text().split("\n")[:-1] if log.exists() else []  # The last may be half written.
        return Checkpoint(*(json.loads(lines[-1])[name] for name in Checkpoint._fields)) if lines else None

    def _choose_folder(self) -> None:
        if folder := dialogs.ask_folder(self, tr("Choose Paintings…")):
            self._preferences.set("training folder", str(folder))
            self._open(folder)
            self._refresh()

    def _open(self, folder: Path) -> None:
        self._folder, self._count, self._sampled = folder, 0, None
        self.found.setText(folder.name)
        self._paintings.clear()
        self._scheduler.submit(
            Lane.SCREEN, partial(find_paintings, folder), self._show_found, channel="training folder"
        )
        self._paint(self._before, None)

    def _show_found(self, found: Found) -> None:
        assert self._folder
        self._count = found.paintings
        text = tr("Pictures in “{name}”: {count}.", name=self._folder.name, count=self._count)
        self.found.setText(f"{text} {tr('Training needs two or more.')}" if self._count < _FEWEST_PAINTINGS else text)
        if found.details is not None:
            _show(self._paintings, found.details)
        self._refresh()

    def _paint(self, well: QLabel, weights: Path | None) -> None:
        job = partial(paint_sample, self._scheduler.engines, weights)
        self._scheduler.submit(Lane.MODELS, job, partial(_show, well), channel=_NEW_SAMPLE if weights else "own sample")

    def _run(self) -> None:
        if not self._checkpoint():  # A run stopped before its first log line keeps only its drawings.
            for traced in self._out.glob("cache/brush-*"):  # The paintings may have changed since.
                shutil.rmtree(traced)
            for name in ("checkpoint.pt", WEIGHTS_FILE):
                (self._out / name).unlink(missing_ok=True)
        device = self._scheduler.engines.device.replace("mps", "cpu")
        options = [f"--data={self._folder}", f"--out={self._out}", f"--device={device}"]
        environment = QProcessEnvironment.systemEnvironment()
        environment.insert("PYTHONIOENCODING", "utf-8")
        environment.insert("OMP_NUM_THREADS", str(max((os.cpu_count() or 2) // 2, 1)))  # Half is left for painting.
        self._process.setProcessEnvironment(environment)
        self._process.start(sys.executable, [*TRAINER, *options, *["--resume"] * bool(self._checkpoint())])

    def _start_again(self) -> None:
        question = tr("Discard this training? Styles that you have used are kept.")
        if dialogs.ask(self, question, tr("Discard")) is not None:
            shutil.rmtree(self._out)
            self._refresh()

    def _keep(self) -> None:
        checkpoint = self._checkpoint()
        assert checkpoint and self._folder
        kept = keep_style(self._preferences.home, self._out / WEIGHTS_FILE, self._folder.name, checkpoint.done)
        self._paintings.pixmap().save(str(picture_of(kept)))
        self.chosen.emit(kept)

    def _read(self) -> None:
        while self._process.canReadLine():
            self._last_line = bytes(self._process.readLine().data()).decode(errors="replace").strip()
        self._refresh()

    def _ended(self, status: int) -> None:
        self._refresh()
        if status and self._last_line and not self._last_line.startswith("{"):
            self.summary.setText(self._last_line)

    def _refresh(self) -> None:
        checkpoint, is_running = self._checkpoint(), self.is_running
        done = checkpoint.done if checkpoint else 0
        self._choose.setEnabled(not is_running)
        self._again.setEnabled(checkpoint is not None and not is_running)
        self._use.setEnabled(checkpoint is not None)
        self._stop.setVisible(is_running)
        self._start.setVisible(done < 1 and not is_running)
        self._start.setEnabled(self._count >= _FEWEST_PAINTINGS)
        self._start.setText(tr("Resume") if checkpoint else tr("Start"))
        self._start.setAccessibleName(self._start.text())
        self.bar.setMaximum(0 if is_running and not checkpoint else 100)
        self.bar.setValue(round(100 * done))
        self.summary.setText(_summary(checkpoint, is_running))
        if not checkpoint:
            self._scheduler.cancel(_NEW_SAMPLE)
            self._after.setText(tr("A sample appears here soon after you start."))
        elif checkpoint != self._sampled:
            self._paint(self._after, self._out / WEIGHTS_FILE)
        self._sampled = checkpoint


def _show(well: QLabel, pixels: np.ndarray) -> None:
    well.setPixmap(QPixmap.fromImage(to_image(pixels)))


def _summary(checkpoint: Checkpoint | None, is_running: bool) -> str:
    if not checkpoint:
        return tr("Reading the paintings…") if is_running else ""
    if checkpoint.done >= 1:
        return tr("Finished.")
    left = math.ceil(checkpoint.minutes * (1 - checkpoint.done) / checkpoint.done)
    text = tr("Time left: {minutes} min", minutes=left)
    return text if is_running else tr("Stopped, with {minutes} min to go.", minutes=left)
