"""The parts of the panel that belong to one tool or another."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QColor, QPixmap, QShowEvent, QTextCursor
from PySide6.QtWidgets import QComboBox, QGridLayout, QPlainTextEdit, QSizePolicy, QWidget

from core_models.landscape.classes import PALETTE, Label
from core_models.landscape.drawing.things import THINGS
from core_models.landscape.drawing.trees import SPECIES
from core_models.landscape.writing import Seal
from core_models.settings import tr_noop
from desktop_app.canvas.surface import to_image
from desktop_app.config.language import tr
from desktop_app.editors.landscape.editor import InkSettings, LandscapeEditor
from desktop_app.editors.landscape.scribe import Scribe
from desktop_app.editors.landscape.specimens import INK_SAMPLE, ink_specimen
from desktop_app.scheduling.scheduler import Lane
from desktop_app.widgets.controls import Slider, action, button, column, dab, label, row, tile, tool_button
from desktop_app.widgets.icons import icon, set_icon
from desktop_app.widgets.settings_form import SettingsForm
from desktop_app.workspaces.workspace import FileAccess, image_kinds

COLORS = [QColor(*rgb) for rgb in PALETTE.tolist()]
_CLASS_NAMES = (
    tr_noop("Cloud and water"),
    tr_noop("Rock"),
    tr_noop("Freehand foliage"),
    tr_noop("Ink foliage"),
    tr_noop("Warm foliage"),
    tr_noop("Cool foliage"),
)
_THINGS_IN_A_ROW = 5
_SIGNS = {
    "sail-boat": ("skiff", "covered-boat", "sailing-boat"),
    "bridge": ("plank-bridge", "arched-bridge"),
    "walk": ("scholar", "seated-figure", "attendant"),
    "bird": ("geese",),
}
"""The icons that stand in for things until their pictures are drawn. The rest are buildings."""
_DISTANCES = {tr_noop("By height"): None, tr_noop("Near"): 0.0, tr_noop("Middle"): 0.4, tr_noop("Far"): 0.9}


class ClassChooser(QWidget):
    def __init__(self, editor: LandscapeEditor) -> None:
        super().__init__()
        self._editor = editor
        self.choosers: list[QAction] = []
        self.locks: list[QAction] = []
        self._ground: list[QWidget] = []
        self._group, grid = QActionGroup(self), QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        for index, name in enumerate(map(tr, _CLASS_NAMES)):
            chooser = action(self, name, partial(editor.choose_label, Label(index)), str(index + 1))
            chooser.setIcon(dab(COLORS[index]))
            self.choosers.append(self._group.addAction(chooser))
            self.locks.append(action(self, tr("Lock {name}", name=name), partial(self._toggle_lock, index)))
            for place, source in enumerate((chooser, self.locks[-1])):
                source.setCheckable(True)
                grid.addWidget(widget := tool_button(source, with_text=not place, style="tile"), index, place)
                across = QSizePolicy.Policy.Fixed if place else QSizePolicy.Policy.Expanding
                widget.setSizePolicy(across, QSizePolicy.Policy.Fixed)
                widget.setIconSize(QSize(15, 15))
                self._ground += [widget] * (index < Label.FREEHAND)
        self.choosers[editor.label].setChecked(True)
        self._locked: frozenset[Label] | None = None
        editor.label_chosen.connect(lambda: self.choosers[editor.label].setChecked(True))
        editor.changed.connect(self._show_locks)

    def offer_ground(self, is_offered: bool) -> None:
        """Show or hide cloud and rock."""
        for widget in self._ground:
            widget.setVisible(is_offered)

    def _toggle_lock(self, index: int) -> None:
        self._editor.document.toggle_lock(index)

    def _show_locks(self) -> None:
        if (locked := self._editor.document.locked) != self._locked:
            self._locked = locked
            for index, lock in enumerate(self.locks):
                lock.setChecked(index in locked)
                set_icon(lock, "lock" if index in locked else "lock-open-variant-outline")


def species_chooser(editor: LandscapeEditor) -> QWidget:
    widget, box = QWidget(), QComboBox()
    box.addItems([tr(text) for text in SPECIES.values()])
    box.setAccessibleName(tr("Kind of tree"))
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    box.currentIndexChanged.connect(lambda index: setattr(editor, "species", list(SPECIES)[index]))
    widget.setLayout(column(row(label(box.accessibleName()), None, box)))
    return widget


def distance_chooser(editor: LandscapeEditor) -> QWidget:
    widget, choices = QWidget(), []
    group = QActionGroup(widget)
    for name, distance in _DISTANCES.items():
        chooser = group.addAction(action(widget, tr(name), partial(setattr, editor, "distance", distance)))
        chooser.setCheckable(True)
        chooser.setChecked(distance == editor.distance)
        choices.append(choice := tool_button(chooser, style="choice"))
        choice.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    widget.setLayout(column(label(tr("Distance")), row(*choices, spacing=3)))
    return widget


class InkControls(QWidget):
    """Wetness and darkness, under a stroke that shows them."""

    def __init__(self, editor: LandscapeEditor, brush_size: Slider) -> None:
        super().__init__()
        self._editor, self.sample = editor, label()
        self.sample.setAccessibleName(tr("Sample stroke"))
        self.sample.setFixedHeight(INK_SAMPLE.height)
        self.sample.setAlignment(Qt.AlignmentFlag.AlignCenter)
        form = SettingsForm(InkSettings, self._adjust)
        form.show_settings(editor.ink)
        self.setLayout(column(self.sample, form))
        brush_size.bar.valueChanged.connect(self._draw_sample)

    def showEvent(self, event: QShowEvent) -> None:
        self._draw_sample()

    def _adjust(self, gesture: object, **changes: float) -> None:
        self._editor.ink = replace(self._editor.ink, **changes)
        self._draw_sample()

    def _draw_sample(self) -> None:
        if self.isVisible():
            editor = self._editor
            job = partial(ink_specimen, editor.brush_size, editor.ink.wetness, editor.ink.darkness)
            editor.submit(Lane.SCREEN, "ink sample", job, self._show_sample)

    def _show_sample(self, pixels: np.ndarray) -> None:
        self.sample.setPixmap(QPixmap.fromImage(to_image(pixels)))


class ThingChooser(QWidget):
    def __init__(self, editor: LandscapeEditor) -> None:
        super().__init__()
        self._tiles, grid, self.chosen = {}, QGridLayout(self), label(wrap=True)
        grid.setContentsMargins(0, 0, 0, 0)
        self.chosen.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        grid.setSpacing(0)
        for index, (name, kind) in enumerate(THINGS.items()):
            widget = self._tiles[name] = tile(tr(kind.label), QSize(36, 36), partial(setattr, editor, "thing", name))
            sign = next((sign for sign, kinds in _SIGNS.items() if name in kinds), "home-outline")
            widget.setIcon(icon(sign).pixmap(22))
            widget.clicked.connect(partial(self.chosen.setText, tr(kind.label)))
            widget.setCheckable(True)
            widget.setAutoExclusive(True)
            grid.addWidget(widget, *divmod(index, _THINGS_IN_A_ROW))
        line, place = divmod(len(THINGS), _THINGS_IN_A_ROW)
        grid.addWidget(self.chosen, line, place, 1, _THINGS_IN_A_ROW - place)
        self._tiles[editor.thing].click()
        editor.specimen_drawn.connect(self._show_specimen)

    def _show_specimen(self, name: str, pixels: np.ndarray) -> None:
        if name in self._tiles:
            self._tiles[name].setIcon(QPixmap.fromImage(to_image(pixels)))


class WritingControls(QWidget):
    """For an inscription or for a seal."""

    def __init__(self, scribe: Scribe, files: FileAccess) -> None:
        super().__init__()
        self._scribe, self._files, is_seal = scribe, files, scribe.kind is Seal
        self._font_key = "seal font" if is_seal else "inscription font"
        scribe.font = path if Path(path := files.preferences.get(self._font_key)).is_file() else ""
        hint = tr("Name") if is_seal else tr("A new line starts a new column")
        self.text = QPlainTextEdit(placeholderText=hint, tabChangesFocus=True)
        self.text.setAccessibleName(tr("Seal") if is_seal else tr("Inscription"))
        self.text.setFixedHeight(30 if is_seal else 50)
        self.text.textChanged.connect(self._typed)
        self._problem = label(style="note", wrap=True)
        self._form = SettingsForm(type(scribe.settings), scribe.adjust)
        font = button(tr("Font…"), self._choose_font, "compact")
        self._usual_font = button(tr("Usual Font"), partial(self._use_font, ""), "compact")
        if is_seal:
            top = row(self.text, font, button(tr("Import…"), self._import, "compact"), spacing=3)
            self.setLayout(column(top, self._problem, self._usual_font, self._form))
        else:
            self.setLayout(column(self.text, self._problem, row(font, self._usual_font, None), self._form))
        scribe.changed.connect(self._refresh)
        scribe.began.connect(self.text.setFocus)

    def _refresh(self) -> None:
        scribe = self._scribe
        if self.text.toPlainText() != scribe.settings.text:
            with QSignalBlocker(self.text):
                self.text.setPlainText(scribe.settings.text)
            self.text.moveCursor(QTextCursor.MoveOperation.End)
        self._problem.setText(scribe.problem)
        self._problem.setVisible(bool(scribe.problem))
        self._usual_font.setVisible(bool(scribe.font))
        self._form.show_settings(scribe.settings, ("cut", "shape", "wear") if scribe.has_import else ())

    def _typed(self) -> None:
        text = self.text.toPlainText()
        self._scribe.adjust(text=text.replace("\n", "") if self._scribe.kind is Seal else text)

    def _choose_font(self) -> None:
        if path := self._files.choose_input(tr("Font…"), {tr("Fonts"): (".ttf", ".otf", ".ttc")}):
            self._use_font(str(path))

    def _use_font(self, path: str) -> None:
        self._files.preferences.set(self._font_key, path)
        self._scribe.font = path
        self._scribe.adjust()

    def _import(self) -> None:
        if path := self._files.choose_input(tr("Import…"), image_kinds()):
            self._scribe.import_picture(path)
