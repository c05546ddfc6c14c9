"""Landscape's panel: the six classes, and the look of the painting."""

from functools import partial

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QColor, QPixmap
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QSpinBox, QVBoxLayout, QWidget

from core_models.landscape.classes import PALETTE, Label
from core_models.landscape.settings import SEEDS, STYLES, PaintSettings
from core_models.settings import settings_of, tr_noop
from desktop_app.canvas.surface import to_image
from desktop_app.config.language import tr
from desktop_app.editors.landscape import VARIATIONS, LandscapeEditor
from desktop_app.widgets import dialogs
from desktop_app.widgets.controls import action, label, row, swatch, tile, tool_button
from desktop_app.widgets.icons import set_icon
from desktop_app.widgets.settings_form import SettingsForm

COLORS = [QColor(*rgb) for rgb in PALETTE.tolist()]
_CLASS_NAMES = (
    tr_noop("Cloud and water"),
    tr_noop("Rock"),
    tr_noop("Freehand vegetation"),
    tr_noop("Neutral foliage"),
    tr_noop("Warm foliage"),
    tr_noop("Cool foliage"),
)
_PAPERS = {"#faf8f2": tr_noop("White paper"), "#efe6d2": tr_noop("Cream paper"), "#dfc9a0": tr_noop("Aged silk")}
_THUMBNAIL = QSize(70, 46)


class ClassChooser(QWidget):
    def __init__(self, editor: LandscapeEditor) -> None:
        super().__init__()
        self._editor = editor
        self.choosers: list[QAction] = []
        self.locks: list[QAction] = []
        self._group, grid = QActionGroup(self), QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        for index, name in enumerate(map(tr, _CLASS_NAMES)):
            self.choosers.append(
                chooser := action(self, name, partial(editor.choose_label, Label(index)), str(index + 1))
            )
            chooser.setIcon(swatch(COLORS[index]))
            self._group.addAction(chooser)
            self.locks.append(
                action(self, tr("Lock {name}", name=name), partial(lambda at: editor.document.toggle_lock(at), index))
            )
            for column, source in enumerate((chooser, self.locks[-1])):
                source.setCheckable(True)
                grid.addWidget(widget := tool_button(source, with_text=not column, style="tile"), index, column)
                widget.setSizePolicy(
                    QSizePolicy.Policy.Fixed if column else QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed
                )
                widget.setIconSize(QSize(15, 20) if column else QSize(20, 20))
        self.choosers[Label.ROCK].setChecked(True)
        self._locked: frozenset[Label] | None = None
        editor.label_chosen.connect(lambda: self.choosers[editor.label].setChecked(True))
        editor.changed.connect(self._show_locks)

    def _show_locks(self) -> None:
        if (locked := self._editor.document.locked) != self._locked:
            self._locked = locked
            for index, lock in enumerate(self.locks):
                lock.setChecked(index in locked)
                set_icon(lock, "lock" if index in locked else "lock-open-variant-outline")


class LookControls(QWidget):
    def __init__(self, editor: LandscapeEditor) -> None:
        super().__init__()
        self._editor = editor
        styles = next(setting.choices for setting in settings_of(PaintSettings) if setting.name == "style")
        self.styles = [tile(tr(name), _THUMBNAIL, partial(self._adjust, style=style)) for style, name in styles.items()]
        for widget in self.styles:
            widget.setCheckable(True)
            widget.setAutoExclusive(True)
            widget.setText(widget.accessibleName())
            widget.setStyleSheet("font-size: 11px")
            widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        self.variations = [
            tile(tr("Variation {number}", number=step), _THUMBNAIL, partial(editor.vary, step))
            for step in range(1, VARIATIONS + 1)
        ]
        blank = QPixmap(_THUMBNAIL)
        blank.fill(QColor(PaintSettings().paper))
        for widget in self.styles + self.variations:
            widget.setIcon(blank)
        self.papers = [
            tile(tr(name), QSize(22, 22), partial(self._adjust, paper=tone)) for tone, name in _PAPERS.items()
        ]
        for widget, tone in zip(self.papers, _PAPERS, strict=True):
            widget.setIcon(swatch(tone))
        other_paper = tool_button(
            action(self, tr("Other Paper Tone…"), self._choose_paper, icon="dots-horizontal"), style="tile"
        )
        self._form = SettingsForm(PaintSettings, self._adjust, skip=("seed", "style", "paper"))
        self._paper_row = [label(tr("Paper")), *self.papers, other_paper]
        self._seed = QSpinBox(maximum=SEEDS - 1)
        self._seed.setKeyboardTracking(False)
        self._seed.setAccessibleName(tr("Seed"))
        self._seed.valueChanged.connect(lambda seed: self._adjust(seed=seed))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(3)
        layout.addLayout(row(*self.styles, None, spacing=0))
        layout.addLayout(row(label(tr("Variations")), None, label(tr("Seed"), "note"), self._seed))
        layout.addLayout(row(*self.variations, None, spacing=0))
        layout.addLayout(row(self._paper_row[0], None, *self._paper_row[1:], spacing=0))
        layout.addWidget(self._form)
        editor.changed.connect(self._refresh)
        editor.thumbnail_painted.connect(self._show_thumbnail)

    def _refresh(self) -> None:
        settings, ignored = self._editor.document.settings, self._editor.ignored_settings("landscape")
        self.styles[STYLES.index(settings.style)].setChecked(True)
        self._seed.setValue(settings.seed)
        self._form.show_settings(settings, ignored)
        for name, widgets in (("style", self.styles), ("paper", self._paper_row)):
            for widget in widgets:
                widget.setVisible(name not in ignored)

    def _show_thumbnail(self, index: int, pixels: np.ndarray) -> None:
        (self.styles + self.variations)[index].setIcon(QPixmap.fromImage(to_image(pixels)))

    def _adjust(self, gesture: object = None, **changes: object) -> None:
        self._editor.document.adjust(gesture, **changes)

    def _choose_paper(self) -> None:
        if tone := dialogs.ask_color(self, tr("Paper"), self._editor.document.settings.paper):
            self._adjust(paper=tone)
