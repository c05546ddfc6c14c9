"""Choose paintings, correct how they were read, and name the style."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, QRect, QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import (
    QDialog,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QProgressBar,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from core_models.landscape.manners.manner import ZOOMS, Manner
from core_models.landscape.reading import Part
from core_models.settings import tr_noop
from desktop_app.canvas.surface import to_image
from desktop_app.canvas.viewport import Viewport
from desktop_app.config.language import tr
from desktop_app.editors.landscape.manners import MannerDraft
from desktop_app.scheduling.scheduler import Lane, Scheduler
from desktop_app.widgets import dialogs
from desktop_app.widgets.controls import Slider, action, button, checkbox, column, label, row, swatch, tile, tool_button
from desktop_app.workspaces.landscape.manners.reading_view import TINTS, ReadingView
from desktop_app.workspaces.workspace import image_kinds

_BRUSHES = {
    Part.PAPER: tr_noop("Sky and water"),
    Part.ROCK: tr_noop("Rock"),
    Part.TREES: tr_noop("Trees"),
    Part.WRITING: tr_noop("Never copy"),
}
_ICON = QSize(84, 56)
_SIDE = 228
_SAMPLE = QSize(_SIDE, 144)
_PAUSE = 600
"""The sample is painted once nothing has changed for so many milliseconds."""


class MannerDialog(QDialog):
    def __init__(self, parent: QWidget, scheduler: Scheduler, manner: Manner | None) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Style from Pictures…").removesuffix("…"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.draft, self.view = MannerDraft(scheduler, self), ReadingView(Viewport(self))
        self._scheduler, self._pictures = scheduler, QListWidget()
        self._pictures.setObjectName("contents")
        self._pictures.setAccessibleName(tr("Pictures"))
        self._pictures.setIconSize(_ICON)
        self._pictures.setFixedWidth(_SIDE)
        self._pictures.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._pictures.currentRowChanged.connect(self._show_sheet)
        self._add, self._remove = button(tr("Add…"), self._add_more), button(tr("Remove"), self._remove_shown)
        self._scale = Slider(tr("This picture's scale"), 100 // ZOOMS[1], 100 // ZOOMS[0], "%", self._resize)
        self.sample, self._pause = label(style="note", wrap=True), QTimer(self, singleShot=True, interval=_PAUSE)
        self.sample.setAccessibleName(tr("Sample"))
        self.sample.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.sample.setFixedSize(_SAMPLE)
        self.name = QLineEdit(manner.name if manner else "", maxLength=60)
        self.name.setAccessibleName(tr("Name"))
        self.name.textChanged.connect(self._refresh)
        self.message, self._status = label(style="error", wrap=True), label(style="note")
        self.message.setMargin(6)
        self.name.setFixedWidth(240)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName(tr("Progress"))
        self.bar.setFixedWidth(140)
        self._save = button(tr("Save Style"), lambda: self.draft.make(self.name.text().strip()), "primary")
        self._save.setDefault(True)

        advice = tr("Rock is left clear. Brush over what was read wrongly. Scroll to zoom, and hold Space to drag.")
        self._scale.setToolTip(tr("The scale at which this picture is copied. Raise it for broader strokes."))
        self._scale.setFixedWidth(_SIDE)
        middle, layout = QHBoxLayout(), QVBoxLayout(self)
        layout.setSpacing(12)
        middle.addLayout(column(self._pictures, row(self._add, self._remove), self._scale, self.sample, spacing=8))
        middle.addLayout(column(label(advice, "note", wrap=True), self._brushes(), self.view, spacing=8), 1)
        layout.addLayout(middle, 1)
        layout.addWidget(self.message)
        cancel = button(tr("Cancel"), self.reject)
        layout.addLayout(row(label(tr("Name")), self.name, None, self._status, self.bar, cancel, self._save, spacing=8))
        self.resize(QSize(1040, 720).boundedTo(parent.window().size() - QSize(40, 40)))

        scheduler.progressed.connect(self._show_progress)
        self.view.corrected.connect(self._refresh)
        self.draft.changed.connect(self._refresh)
        for changed in self.view.corrected, self.draft.changed:
            changed.connect(self._outdate_sample)
        self._pause.timeout.connect(self.draft.preview)
        self.draft.previewed.connect(self._show_sample)
        self.draft.made.connect(self.accept)
        self.finished.connect(self._pause.stop)
        self.finished.connect(self.draft.cancel)
        if manner:
            self.draft.open(manner)
        self._refresh()

    @staticmethod
    def ask_pictures(parent: QWidget) -> list[Path]:
        return dialogs.ask_open_several(parent, tr("Choose one or a few paintings"), image_kinds())

    def add(self, paths: list[Path]) -> None:
        self.draft.add(paths)

    def reject(self) -> None:
        is_corrected = any(sheet.earlier for sheet in self.draft.sheets)
        if not is_corrected or dialogs.ask(self, tr("Discard your corrections?"), tr("Discard")) is not None:
            super().reject()

    def _brushes(self) -> QHBoxLayout:
        tiles: list[QToolButton] = []
        for part, name in _BRUSHES.items():
            tiles.append(widget := tile(tr(name), QSize(18, 18), partial(setattr, self.view.brush, "part", part)))
            solid = QColor(TINTS[part].rgb())
            widget.setIcon(swatch(solid) if TINTS[part].alpha() else swatch(TINTS[part], edge=solid))
            widget.setText(tr(name))
            if part == Part.WRITING:
                widget.setToolTip(tr("Writing, seals, mounts, buildings and boats are left out."))
            widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            widget.setCheckable(True)
            widget.setAutoExclusive(True)
            widget.setChecked(part == self.view.brush.part)
        size = Slider(tr("Brush size"), 4, 160, " px", partial(setattr, self.view.brush, "size"))
        size.show_value(self.view.brush.size)
        size.setFixedWidth(150)
        self.addAction(undo := action(self, tr("Undo"), self._undo, "Ctrl+Z", "undo"))
        self.addAction(fit := action(self, tr("Fit to Window"), self.view.viewport.fit, "Ctrl+0", "fit-to-screen"))
        shown = checkbox(tr("Show the reading"), self._show_parts)
        shown.setChecked(True)
        layout = QHBoxLayout()
        layout.addLayout(row(*tiles, None, size, tool_button(undo), tool_button(fit), None, shown))
        return layout

    def _refresh(self) -> None:
        draft, count = self.draft, self._pictures.count()
        for sheet in draft.sheets[count:]:
            icon = to_image(sheet.rgb).scaled(
                _ICON * 2, Qt.AspectRatioMode.KeepAspectRatioByExpanding, Qt.TransformationMode.SmoothTransformation
            )
            (middle := QRect(QPoint(), _ICON * 2)).moveCenter(icon.rect().center())
            shown = QIcon(pixmap := QPixmap.fromImage(icon.copy(middle)))
            shown.addPixmap(pixmap, QIcon.Mode.Selected)  # Or it would be tinted.
            self._pictures.addItem(QListWidgetItem(shown, sheet.name))
        if draft.sheets and not count:
            self._pictures.setCurrentRow(0)
            self.name.setText(self.name.text() or draft.sheets[0].title)
        lacks = draft.lacks()
        sentences = [tr(error.template, **error.values) for error in draft.refusals + lacks]
        sentences += [tr("Brush its rock in, or remove it.")] * bool(lacks)
        self.message.setText("\n".join(sentences))
        self.message.setVisible(bool(sentences))
        self._show_progress()
        is_ready = bool(draft.sheets and self.name.text().strip()) and not (lacks or draft.unread or draft.is_making)
        self._save.setEnabled(is_ready)
        for each in (self._add, self.view, self.name):
            each.setEnabled(not draft.is_making)
        for widget in (self._remove, self._scale):
            widget.setEnabled(bool(draft.sheets) and not draft.is_making)

    def _outdate_sample(self) -> None:
        self.sample.setEnabled(False)  # That greys it.
        if not self.draft.sheets:
            self.sample.clear()
        elif self.sample.pixmap().isNull():
            waiting = tr("A sample appears here once the pictures are read.")
            self.sample.setText(waiting if self.draft.unread else tr("Painting a sample…"))
        self._pause.start()

    def _show_sample(self, manner: Manner) -> None:
        picture = QPixmap.fromImage(to_image(manner.picture()))
        picture.setDevicePixelRatio(picture.width() / _SAMPLE.width())
        self.sample.setPixmap(picture)
        self.sample.setEnabled(not self._pause.isActive())

    def _show_progress(self) -> None:
        draft = self.draft
        text, share = self._scheduler.activity or ("", 0)
        if draft.unread and not self._scheduler.is_running(Lane.DOWNLOADS):
            text = tr("Reading… {count} to go", count=draft.unread)
            share = (len(draft.sheets) + share) / (len(draft.sheets) + draft.unread)
        self._status.setText(text)
        self.bar.setRange(0, 100 if share else 0)
        self.bar.setValue(round(100 * share))
        for widget in (self._status, self.bar):
            widget.setVisible(bool(draft.unread or draft.is_making))

    def _show_sheet(self, index: int) -> None:
        self.view.show_sheet(sheet := self.draft.sheets[index] if index >= 0 else None)
        if sheet:
            self._scale.show_value(round(100 / sheet.exemplar.zoom))

    def _add_more(self) -> None:
        if paths := self.ask_pictures(self):
            self.add(paths)

    def _remove_shown(self) -> None:
        with QSignalBlocker(self._pictures):
            self._pictures.takeItem(index := self._pictures.currentRow())
        self.draft.remove(self.draft.sheets[index])
        self._show_sheet(self._pictures.currentRow())

    def _resize(self, percent: int) -> None:
        if sheet := self.view.sheet:
            sheet.exemplar = replace(sheet.exemplar, zoom=100 / percent)
            self._outdate_sample()

    def _show_parts(self, is_on: bool) -> None:
        self.view.shows_parts = is_on
        self.view.update()

    def _undo(self) -> None:
        self.view.end_drag()
        if self.view.sheet:
            self.view.sheet.undo()
            self.view.update()
            self.view.corrected.emit()
