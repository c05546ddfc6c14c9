"""The queue. Each file is a job of its own, so that the workspaces stay usable while it runs."""

from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QProgressBar,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from core_models.errors import DanqingError
from core_models.progress import Progress
from core_models.settings import settings_of, tr_noop
from desktop_app.batch.operations import Colorize, Operation, Paint, Repair
from desktop_app.batch.run import Batch, Outcome
from desktop_app.config.language import sentence, tr
from desktop_app.editors.landscape import LandscapeEditor
from desktop_app.editors.photo import PhotoEditor
from desktop_app.scheduling.scheduler import Lane, Scheduler
from desktop_app.snapshots.steps.color import ColorStep
from desktop_app.widgets import dialogs
from desktop_app.widgets.controls import button, label, row
from desktop_app.workspaces.workspace import image_kinds

_CHANNEL = "batch"
_STATUSES = {
    "done": tr_noop("Done"),
    "kept": tr_noop("Kept from an earlier run"),
    "skipped": tr_noop("Skipped"),
    "failed": tr_noop("Failed"),
}


class BatchDialog(QDialog):
    def __init__(self, parent: QWidget, scheduler: Scheduler, photo: PhotoEditor, landscape: LandscapeEditor) -> None:
        super().__init__(parent)
        self._scheduler, self._photo, self._landscape = scheduler, photo, landscape
        self._batch: Batch | None = None
        self.setWindowTitle(tr("Batch"))
        self.resize(720, 600)
        self.inputs = QListWidget()
        self.inputs.setMaximumHeight(84)
        self.operation, self.file_format = QComboBox(), QComboBox()
        for name, task in ((tr("Colorize"), "colorize"), (tr("Repair"), "repair"), (tr("Landscape"), "landscape")):
            self.operation.addItem(name, task)
        self.file_format.addItem(tr("Same as each input"), None)
        for name in ("PNG", "TIFF", "JPEG", "WebP"):
            self.file_format.addItem(name, name.lower())
        self.sidecars, self.out = QLineEdit(placeholderText=tr("Matched to the photos by name")), QLineEdit()
        self.recolor = QCheckBox(tr("Also recolour photos that already have colour"))
        self.same_settings = QCheckBox(tr("Use the settings of the open photo or landscape"))
        self.overwrite = QCheckBox(tr("Overwrite existing results"))
        self.queue = QTreeWidget()
        self.queue.setRootIsDecorated(False)
        self.queue.setUniformRowHeights(True)
        self.queue.setHeaderLabels([tr("File"), tr("Outcome")])
        self.queue.setColumnWidth(0, 240)
        self.bar, self.summary = QProgressBar(textVisible=False), label(wrap=True)
        self.summary.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.start_button, self.cancel_button = (
            button(tr("Start"), self._start, "primary"),
            button(tr("Stop"), self._cancel),
        )
        self._form = QWidget()
        self._lay_out()
        self._show_running(False)

    def _lay_out(self) -> None:
        form = QFormLayout(self._form)
        form.setContentsMargins(0, 0, 0, 0)
        add_files = button(
            tr("Add Files…"), lambda: self.add(dialogs.ask_open_several(self, tr("Add Files…"), image_kinds()))
        )
        add_folder = button(tr("Add Folder…"), self._add_folder)
        for name, field in ((tr("Job"), self.operation), (tr("Inputs"), self.inputs)):
            form.addRow(name, field)
            field.setAccessibleName(name)
        form.addRow("", row(add_files, add_folder, button(tr("Clear"), self.inputs.clear), None))
        for name, line in ((tr("Folder of masks or hints"), self.sidecars), (tr("Folder for results"), self.out)):
            form.addRow(name, row(line, button(tr("Choose…"), partial(self._choose_folder, name, line))))
            line.setAccessibleName(name)
        form.addRow(tr("Format"), self.file_format)
        for box in (self.same_settings, self.recolor, self.overwrite):
            form.addRow("", box)
            box.setAccessibleName(box.text())
        for name, widget in ((tr("Format"), self.file_format), (tr("Queue"), self.queue), (tr("Progress"), self.bar)):
            widget.setAccessibleName(name)
        layout = QVBoxLayout(self)
        for part in (self._form, self.queue, self.bar, self.summary):
            layout.addWidget(part)
        layout.addLayout(row(None, self.cancel_button, self.start_button))

    @property
    def is_running(self) -> bool:
        return self.cancel_button.isEnabled()

    def bring_up(self) -> None:
        self.show()
        self.raise_()

    def shut_down(self) -> None:
        """Call once the scheduler has stopped."""
        self.hide()
        if self._batch:
            self._batch.close()

    def add(self, paths: Sequence[Path]) -> None:
        listed = set(self._input_paths())
        self.inputs.addItems([str(path) for path in paths if path not in listed])

    def _input_paths(self) -> list[Path]:
        return [Path(self.inputs.item(index).text()) for index in range(self.inputs.count())]

    def _add_folder(self) -> None:
        if folder := dialogs.ask_folder(self, tr("Add Folder…")):
            self.add([folder])

    def _choose_folder(self, title: str, line: QLineEdit) -> None:
        if folder := dialogs.ask_folder(self, title):
            line.setText(str(folder))

    def _chosen_operation(self) -> Operation:
        """The models are those of the open documents, and so are the settings if the user asks."""
        task, sidecars = self.operation.currentData(), Path(self.sidecars.text()) if self.sidecars.text() else None
        editor = self._landscape if task == "landscape" else self._photo
        models = editor.document.models if editor.has_document else {}
        copies_settings = self.same_settings.isChecked() and editor.has_document
        if task == "repair":
            return Repair(models, sidecars)
        if task == "colorize":
            step = (copies_settings and self._photo.document.find(ColorStep)) or ColorStep()
            return Colorize(models, sidecars, (step.for_recipe(),), self.recolor.isChecked())
        if not copies_settings:
            return Paint(models)
        settings, ignored = self._landscape.document.settings, editor.ignored_settings(task)
        names = [setting.name for setting in settings_of(type(settings)) if setting.name not in ignored]
        return Paint(models, changes={name: getattr(settings, name) for name in names})

    def _start(self) -> None:
        operation, inputs, out = self._chosen_operation(), self._input_paths(), self.out.text()
        if not (inputs and out) or (isinstance(operation, Repair) and not operation.sidecars):
            self.summary.setText(
                tr("Add some inputs and choose a folder for the results. Repair needs a folder of masks too.")
            )
            return
        file_format, overwrite = self.file_format.currentData(), self.overwrite.isChecked()
        self.queue.clear()
        self._show_running(True)
        make = partial(Batch, operation, inputs, Path(out), self._scheduler.engines, file_format, overwrite, True)
        self._submit(lambda _: make(), self._planned)

    def _planned(self, batch: Batch) -> None:
        self._batch = batch
        self.queue.addTopLevelItems([QTreeWidgetItem([item.label, ""]) for item in batch.plan.items])
        self.bar.setRange(0, len(batch.plan.items))
        self._advance(batch)

    def _advance(self, batch: Batch) -> None:
        self.bar.setValue(batch.counts.total())
        if batch.remaining:
            left = str(timedelta(seconds=round(batch.seconds_left))) if batch.seconds_left is not None else "…"
            self.summary.setText(tr("{count} to go; time left: {time}", count=batch.remaining, time=left))
            self._submit(batch.step, partial(self._stepped, batch))
        else:
            counts = "; ".join(f"{tr(_STATUSES[status])}: {count}" for status, count in batch.counts.items())
            self._finish(f"{counts}\n" + tr("Report: {path}", path=batch.report.path))

    def _stepped(self, batch: Batch, outcome: Outcome) -> None:
        if line := self.queue.topLevelItem(batch.counts.total() - 1):
            remarks = [sentence(outcome.reason)] if outcome.reason else map(sentence, outcome.notes)
            line.setText(1, ": ".join([tr(_STATUSES[outcome.status]), *remarks]))
            self.queue.scrollToItem(line)
        self._advance(batch)

    def _submit(self, job: Callable[[Progress], Any], on_done: Callable[[Any], object]) -> None:
        self._scheduler.submit(Lane.MODELS, job, on_done, tr("Batch"), _CHANNEL, self._failed)

    def _failed(self, error: DanqingError) -> None:
        self._finish(sentence(error))

    def _cancel(self) -> None:
        self._scheduler.cancel(_CHANNEL)
        if batch := self._batch:
            self._scheduler.submit(Lane.MODELS, lambda _: batch.close(), lambda _: None)
        self._finish(tr("Stopped. Start again to continue from here."))

    def _finish(self, summary: str) -> None:
        self.summary.setText(summary)
        self._show_running(False)

    def _show_running(self, is_running: bool) -> None:
        self._form.setEnabled(not is_running)
        self.start_button.setEnabled(not is_running)
        self.cancel_button.setEnabled(is_running)
