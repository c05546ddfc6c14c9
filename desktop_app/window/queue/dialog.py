"""The queue. Each file is a job of its own, so that the workspaces stay usable while it runs."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QDialog, QHeaderView, QProgressBar, QTableView, QVBoxLayout, QWidget

from core_models.errors import DanqingError
from core_models.progress import Progress
from desktop_app.batch.run import Batch, Outcome
from desktop_app.config.language import sentence, tr
from desktop_app.editors.landscape.editor import LandscapeEditor
from desktop_app.editors.photo import PhotoEditor
from desktop_app.scheduling.scheduler import Lane
from desktop_app.widgets.controls import button, label, row
from desktop_app.window.files import Files
from desktop_app.window.queue.form import BatchForm
from desktop_app.window.queue.rows import AFTER, BEFORE, FILE, STATUSES, THUMBNAIL, QueueRows

_CHANNEL = "batch"
_PADDING = 8


class BatchDialog(QDialog):
    def __init__(self, parent: QWidget, files: Files, photo: PhotoEditor, landscape: LandscapeEditor) -> None:
        super().__init__(parent)
        self._files, self._scheduler = files, photo.scheduler
        self._batch: Batch | None = None
        self.setWindowTitle(tr("Batch"))
        self.resize(760, min(720, parent.screen().availableSize().height() - 60))
        self.form, self.rows = BatchForm(photo, landscape, files.preferences), QueueRows(self, self._scheduler)
        self.queue = _table_of(self.rows)
        self.queue.activated.connect(self._open_row)
        self.bar, self.summary = QProgressBar(textVisible=False), label(wrap=True)
        self.bar.setAccessibleName(tr("Progress"))
        self.summary.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.start_button = button(tr("Start"), self._start, "primary")
        self.cancel_button = button(tr("Stop"), self._cancel)
        layout = QVBoxLayout(self)
        for part in (self.form, self.queue, self.bar, self.summary):
            layout.addWidget(part, part is self.queue)
        advice = label(tr("Double-click a row to correct it."), "note")
        layout.addLayout(row(advice, None, self.cancel_button, self.start_button))
        self._show_running(False)

    @property
    def is_running(self) -> bool:
        return self.cancel_button.isEnabled()

    def bring_up(self, task: str) -> None:
        """Until a batch has been run, the job is that of the workspace in front."""
        if not (self._batch or self.isVisible()):
            self.form.job.setCurrentIndex(self.form.job.findData(task))
        self.show()
        self.raise_()

    def shut_down(self) -> None:
        """Call once the scheduler has stopped."""
        self.hide()
        if self._batch:
            self._batch.close()

    def _start(self) -> None:
        try:
            operation = self.form.operation()
        except DanqingError as error:
            self._failed(error)
            return
        form, engines, self._batch = self.form, self._scheduler.engines, None
        options = form.file_format.currentData(), form.overwrite.isChecked(), True
        make = partial(Batch, operation, form.input_paths, Path(form.out.text()), engines, *options)
        self.rows.start([])
        self._show_running(True)
        self._submit(lambda _: make(), self._planned)

    def _planned(self, batch: Batch) -> None:
        self._batch = batch
        self.rows.start(batch.plan.items)
        self._advance(batch)

    def _advance(self, batch: Batch) -> None:
        self.bar.setRange(0, len(batch.plan.items))
        self.bar.setValue(batch.counts.total())
        if batch.remaining:
            left = str(timedelta(seconds=round(batch.seconds_left))) if batch.seconds_left is not None else "…"
            self.summary.setText(tr("{count} to go; time left: {time}", count=batch.remaining, time=left))
            self._submit(batch.step, partial(self._stepped, batch))
        else:
            counts = "; ".join(f"{tr(STATUSES[status])}: {count}" for status, count in batch.counts.items())
            self._finish(f"{counts}\n" + tr("Report: {path}", path=batch.report.path))

    def _stepped(self, batch: Batch, outcome: Outcome) -> None:
        done = self.rows.record(outcome, batch.plan.items)
        # Follow the work, unless the user has scrolled away from it to look at other rows.
        if self.queue.visualRect(done.siblingAtRow(max(done.row() - 1, 0))).intersects(self.queue.viewport().rect()):
            self.queue.scrollTo(done)
        self._advance(batch)

    def _open_row(self, index: QModelIndex) -> None:
        """Open the row's source with the steps that made its result. A correction is exported beside that result."""
        assert self._batch is not None
        item = self.rows.items[index.row()]
        if item.output.parent.is_dir():
            for key in ("folder", "export folder"):
                self._files.preferences.set(key, str(item.output.parent.absolute()))
        self._files.open_with(partial(self._batch.open, item))
        self.hide()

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
        self.form.setEnabled(not is_running)
        self.start_button.setEnabled(not is_running)
        self.cancel_button.setEnabled(is_running)


def _table_of(rows: QueueRows) -> QTableView:
    table = QTableView(showGrid=False)
    table.setAccessibleName(tr("Queue"))
    table.setTabKeyNavigation(False)
    table.setModel(rows)
    table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
    table.verticalHeader().hide()
    table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    table.verticalHeader().setDefaultSectionSize(THUMBNAIL.height() + _PADDING)
    table.horizontalHeader().setStretchLastSection(True)
    table.horizontalHeader().setHighlightSections(False)
    table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
    for column, width in ((BEFORE, THUMBNAIL.width()), (AFTER, THUMBNAIL.width()), (FILE, 2 * THUMBNAIL.width())):
        table.setColumnWidth(column, width + _PADDING)
    rows.thumbnails.arrived.connect(table.viewport().update)
    return table
