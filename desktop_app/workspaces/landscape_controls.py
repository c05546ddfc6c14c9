"""Landscape's panel: the six classes, and the look of the painting."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QColor, QPixmap
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QSpinBox, QToolButton, QVBoxLayout, QWidget

from core_models.landscape.classes import PALETTE, Label
from core_models.landscape.settings import SEEDS, STYLES, PaintSettings
from desktop_app.canvas.drawing import to_image
from desktop_app.documents.landscape import LandscapeDocument
from desktop_app.language import tr, tr_noop
from desktop_app.widgets import dialogs
from desktop_app.widgets.controls import Slider, action, label, row, swatch, tile, tool_button
from desktop_app.widgets.icons import set_icon

COLOURS = [QColor(*rgb) for rgb in PALETTE.tolist()]
_CLASS_NAMES = (
    tr_noop("Cloud and water"),
    tr_noop("Rock"),
    tr_noop("Freehand vegetation"),
    tr_noop("Neutral foliage"),
    tr_noop("Warm foliage"),
    tr_noop("Cool foliage"),
)
_STYLE_NAMES = (tr_noop("Ink"), tr_noop("Light crimson"), tr_noop("Blue-green"))
_PAPERS = {"#faf8f2": tr_noop("White paper"), "#efe6d2": tr_noop("Cream paper"), "#dfc9a0": tr_noop("Aged silk")}
_VARIATIONS = 3
_THUMBNAIL = QSize(70, 46)


class ClassChooser(QWidget):
    def __init__(self, document: Callable[[], LandscapeDocument], on_choice: Callable[[], object]) -> None:
        super().__init__()
        self.choosers: list[QAction] = []
        self.locks: list[QAction] = []
        self._group, grid = QActionGroup(self), QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        for index, name in enumerate(map(tr, _CLASS_NAMES)):
            self.choosers.append(chooser := action(self, name, on_choice, str(index + 1)))
            chooser.setIcon(swatch(COLOURS[index]))
            self._group.addAction(chooser)
            self.locks.append(
                action(self, tr("Lock {name}", name=name), partial(lambda at: document().toggle_lock(at), index))
            )
            for column, source in enumerate((chooser, self.locks[-1])):
                source.setCheckable(True)
                grid.addWidget(widget := tool_button(source, with_text=not column, style="tile"), index, column)
                widget.setSizePolicy(
                    QSizePolicy.Policy.Fixed if column else QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed
                )
                widget.setIconSize(QSize(15, 20) if column else QSize(20, 20))
        self.choosers[Label.ROCK].setChecked(True)
        self._locked: frozenset[int] | None = None

    @property
    def label(self) -> int:
        return self.choosers.index(self._group.checkedAction())

    def show_locks(self, locked: frozenset[int]) -> None:
        if locked != self._locked:
            self._locked = locked
            for index, lock in enumerate(self.locks):
                lock.setChecked(index in locked)
                set_icon(lock, "lock" if index in locked else "lock-open-variant-outline")


class LookControls(QWidget):
    def __init__(self, document: Callable[[], LandscapeDocument]) -> None:
        super().__init__()
        self._document = document
        self.styles = [
            tile(tr(name), _THUMBNAIL, partial(self._adjust, style=style))
            for style, name in zip(STYLES, _STYLE_NAMES, strict=True)
        ]
        for widget in self.styles:
            widget.setCheckable(True)
            widget.setAutoExclusive(True)
            widget.setText(widget.accessibleName())
            widget.setStyleSheet("font-size: 11px")
            widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        self.variations = [
            tile(tr("Variation {number}", number=step), _THUMBNAIL, partial(self.vary, step))
            for step in range(1, _VARIATIONS + 1)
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
        self.warm_hue: Slider = Slider(
            tr("Warm foliage hue"), -45, 45, "°", lambda hue: self._adjust(self.warm_hue.gesture, warm_hue=hue)
        )
        self.cool_hue: Slider = Slider(
            tr("Cool foliage hue"), -60, 90, "°", lambda hue: self._adjust(self.cool_hue.gesture, cool_hue=hue)
        )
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
        layout.addLayout(row(label(tr("Paper")), None, *self.papers, other_paper, spacing=0))
        layout.addWidget(self.warm_hue)
        layout.addWidget(self.cool_hue)

    def vary(self, step: int) -> None:
        self._adjust(seed=(self._document().settings.seed + step) % SEEDS)

    def show_settings(self, settings: PaintSettings) -> None:
        self.styles[STYLES.index(settings.style)].setChecked(True)
        self.warm_hue.show_value(settings.warm_hue)
        self.cool_hue.show_value(settings.cool_hue)
        self._seed.setValue(settings.seed)

    def thumbnails(self, settings: PaintSettings) -> Sequence[tuple[QToolButton, PaintSettings]]:
        """Each thumbnail, with the settings that clicking it would give."""
        styles = [replace(settings, style=style) for style in STYLES]
        seeds = [replace(settings, seed=(settings.seed + step) % SEEDS) for step in range(1, _VARIATIONS + 1)]
        return list(zip(self.styles + self.variations, styles + seeds, strict=True))

    @staticmethod
    def show_thumbnail(widget: QToolButton, painted: tuple[np.ndarray, str]) -> None:
        widget.setIcon(QPixmap.fromImage(to_image(painted[0])))

    def _adjust(self, gesture: object = None, **changes: object) -> None:
        self._document().adjust(gesture, **changes)

    def _choose_paper(self) -> None:
        if tone := dialogs.ask_colour(self, tr("Paper"), self._document().settings.paper):
            self._adjust(paper=tone)
