"""The look of the whole painting: its style, paper, colours and seed."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QPoint, QSignalBlocker, QSize, Signal
from PySide6.QtGui import QColor, QPainter, QPixmap
from PySide6.QtWidgets import QSpinBox, QWidget

from core_models.landscape.settings import SEEDS, PaintSettings
from core_models.settings import settings_of, tr_noop
from desktop_app.canvas.surface import to_image
from desktop_app.config.language import tr
from desktop_app.editors.hints import DYES
from desktop_app.editors.landscape.editor import LandscapeEditor
from desktop_app.editors.landscape.manners import Manners
from desktop_app.widgets import dialogs
from desktop_app.widgets.controls import action, button, column, label, row, swatch, tile, tool_button
from desktop_app.widgets.settings_form import SettingsForm
from desktop_app.workspaces.landscape.manners.chooser import THUMBNAIL, MannerChooser, style_tile

_PAPERS = {
    "#faf8f2": tr_noop("White paper"),
    "#efe6d2": tr_noop("Cream paper"),
    "#e0d3b8": tr_noop("Old paper"),
    "#c9ad78": tr_noop("Aged silk"),
}
_HILL_COLORS = {"ink": "#8d8a83", "light-crimson": "#c9a07e", "blue-green": "#4f8f83"}
_HILL = ((8, 85), (24, 40), (32, 52), (46, 14), (62, 56), (72, 46), (92, 85))
"""In hundredths of a thumbnail."""


def _stand_in(style: str) -> QPixmap:
    """A flat hill in the style's colour. The real specimen takes seconds to come the first time."""
    pixmap = QPixmap(THUMBNAIL)
    pixmap.fill(QColor(PaintSettings().paper))
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setWindow(0, 0, 100, 100)
        painter.setPen(QColor(_HILL_COLORS["ink"]))
        painter.setBrush(QColor(_HILL_COLORS[style]))
        painter.drawPolygon([QPoint(x, y) for x, y in _HILL])
    return pixmap


class LookControls(QWidget):
    seed_entered = Signal()

    def __init__(self, editor: LandscapeEditor, home: Path) -> None:
        super().__init__()
        self._editor = editor
        names = next(setting.choices for setting in settings_of(PaintSettings) if setting.name == "style")
        self.styles = {
            style: style_tile(tr(name), partial(self._choose_style, style), room=120) for style, name in names.items()
        }
        self.manners = MannerChooser(editor, Manners(editor, home), home, self.styles.values())
        for style, widget in self.styles.items():
            widget.setIcon(_stand_in(style))
        papers = [tile(tr(name), QSize(20, 20), partial(self._adjust, paper=tone)) for tone, name in _PAPERS.items()]
        for widget, tone in zip(papers, _PAPERS, strict=True):
            widget.setIcon(swatch(tone))
        other = action(self, tr("Other Paper Tone…"), self._choose_paper, icon="dots-horizontal")
        self._paper_row = [label(tr("Paper tone")), *papers, tool_button(other, style="tile")]
        self._form = SettingsForm(PaintSettings, self._adjust, skip=("seed", "style", "paper"))
        self._seed = QSpinBox(maximum=SEEDS - 1)
        self._seed.setKeyboardTracking(False)
        self._seed.setAccessibleName(tr("Variation"))
        self._seed.setFixedWidth(72)
        self._seed.valueChanged.connect(lambda seed: self._adjust(seed=seed))
        self._seed.editingFinished.connect(self._seed_finished)
        vary = button(tr("Next Variation"), partial(editor.vary, 1), "compact")
        vary.setToolTip(tr("Draw everything another way (N)"))
        self.setLayout(
            column(
                self.manners,
                row(self._paper_row[0], None, *self._paper_row[1:], spacing=0),
                row(vary, None, label(tr("Variation"), "note"), self._seed, spacing=3),
                self._form,
                spacing=2,
            )
        )
        editor.changed.connect(self._refresh)
        editor.specimen_drawn.connect(self._show_specimen)

    def _refresh(self) -> None:
        settings, ignored = self._editor.document.settings, self._editor.ignored_settings("landscape")
        for style, widget in self.styles.items():
            widget.setChecked(style == settings.style and not self._editor.document.scene.manner)
        if self._seed.value() != settings.seed:
            with QSignalBlocker(self._seed):
                self._seed.setValue(settings.seed)
        self._form.show_settings(settings, {*ignored, "texture"} if self._editor.document.scene.manner else ignored)
        for name, controls in (("style", [self.manners]), ("paper", self._paper_row)):
            for control in controls:
                control.setVisible(name not in ignored)

    def _show_specimen(self, name: str, pixels: np.ndarray) -> None:
        if name in self.styles:
            self.styles[name].setIcon(QPixmap.fromImage(to_image(pixels)))

    def _choose_style(self, style: Any) -> None:
        self._editor.document.choose_style(style)
        self._refresh()  # A click on the chosen one has unchecked it.

    def _adjust(self, gesture: object = None, **changes: object) -> None:
        self._editor.document.adjust(gesture, **changes)

    def _seed_finished(self) -> None:
        if self._seed.hasFocus():  # It was Enter, and not a click elsewhere.
            self.seed_entered.emit()

    def _choose_paper(self) -> None:
        if tone := dialogs.ask_color(self, tr("Paper tone"), self._editor.document.settings.paper, DYES):
            self._adjust(paper=tone)
