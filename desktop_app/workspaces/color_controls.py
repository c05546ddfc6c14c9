"""Colorize's swatches, the options of its tools, and its list of regions."""

import math
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import (
    QButtonGroup,
    QGridLayout,
    QListWidget,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from core_models.colorize.hints import GREY, MAX_STRENGTH, Hint, lab_of
from core_models.settings import tr_noop
from desktop_app.canvas.tool import Tool
from desktop_app.canvas.tools.color_strokes import ColorBrush, ColorEraser, ColorLasso
from desktop_app.canvas.tools.hints import Eyedropper, HintTool
from desktop_app.config.language import tr
from desktop_app.editors.hints import DYES, SKIN_TONES, HintEditor
from desktop_app.widgets.controls import Slider, checkbox, column, label, row, swatch, tile, tool_button

_TILE = QSize(16, 16)
_SUGGESTIONS = 6
_LEAST_ROWS, _MOST_ROWS = 2, 8
_HUES = (
    (45, tr_noop("Red")),
    (70, tr_noop("Orange")),
    (108, tr_noop("Yellow")),
    (200, tr_noop("Green")),
    (300, tr_noop("Blue")),
    (340, tr_noop("Purple")),
    (361, tr_noop("Red")),
)
"""The angle in ab at which each name ends."""
_EXTENTS = {"part": tr_noop("Part"), "thing": tr_noop("Thing"), "whole": tr_noop("Whole")}
_ADVICE: dict[type[Tool[Any]], str] = {
    HintTool: tr_noop("Choose a colour and click a thing. Shift-click adds, right-click takes away."),
    ColorBrush: tr_noop("Keep the brush's centre on the thing: the colour stops at its edges."),
    ColorLasso: tr_noop("Draw roughly round a thing: the line moves to its edges."),
    ColorEraser: tr_noop("Brush to bring back the automatic colour."),
    Eyedropper: tr_noop("Click to take a colour from the picture."),
}


class Choices(QWidget):
    """A row of buttons, one of which is down. `labels` has each value's untranslated name."""

    def __init__(self, labels: Mapping[str, str], on_choice: Callable[[Any], object]) -> None:
        super().__init__()
        self._buttons, group = {value: QToolButton() for value in labels}, QButtonGroup(self)
        for value, widget in self._buttons.items():
            widget.setObjectName("choice")
            widget.setText(tr(labels[value]))
            widget.setAccessibleName(widget.text())
            widget.setCheckable(True)
            widget.clicked.connect(lambda _=False, value=value: on_choice(value))
            group.addButton(widget)
        self.setLayout(line := row(*self._buttons.values(), None, spacing=2))
        line.setContentsMargins(0, 0, 0, 0)

    def show_value(self, value: str) -> None:
        self._buttons[value].setChecked(True)


class Swatches(QWidget):
    def __init__(self, hints: HintEditor, pick: QAction) -> None:
        super().__init__()
        self._hints, self._shown = hints, list[str]()
        self._current = tile(pick.text(), QSize(36, 36), pick.trigger)
        self._current.setToolTip(pick.toolTip())
        self._likely = label(tr("Likely"), "note")
        self._likely.setToolTip(tr("The model's suggestions for this spot"))
        self._suggestions = [
            tile(tr("Suggestion {number}", number=index + 1), _TILE, partial(self._use_suggestion, index))
            for index in range(_SUGGESTIONS)
        ]
        skin_names = (tr("Skin tone {number}", number=number + 1) for number in range(len(SKIN_TONES)))
        rows = self._tiles(DYES, map(tr, DYES.values())), self._tiles(SKIN_TONES, skin_names), self._suggestions
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        grid.addWidget(self._current, 0, 0, 2, 1)
        grid.addWidget(self._likely, 2, 0, Qt.AlignmentFlag.AlignCenter)
        for index, tiles in enumerate(rows):
            grid.addLayout(row(*tiles, None, spacing=0), index, 1)

    def refresh(self) -> None:
        colors = self._hints.suggestions
        if (shown := [self._hints.shown_color, *colors]) == self._shown:
            return
        self._shown = shown
        self._current.setIcon(swatch(self._hints.shown_color))
        self._likely.setEnabled(bool(colors))
        for index, widget in enumerate(self._suggestions):
            widget.setEnabled(index < len(colors))
            widget.setIcon(swatch(colors[index] if index < len(colors) else "transparent"))

    def _tiles(self, colors: Iterable[str], names: Iterable[str]) -> list[QToolButton]:
        tiles = []
        for color, name in zip(colors, names, strict=True):
            tiles.append(tile(name, _TILE, partial(self._hints.use_color, color)))
            tiles[-1].setIcon(swatch(color))
        return tiles

    def _use_suggestion(self, index: int) -> None:
        self._hints.recolor(self._hints.latest, self._hints.suggestions[index])


class RegionControls(QWidget):
    def __init__(self, hints: HintEditor, brush_size: Slider) -> None:
        super().__init__()
        self._hints, self._brush_size = hints, brush_size
        self._advice = label(style="note", wrap=True)
        self._extents = Choices(_EXTENTS, hints.use_extent)
        self._extents.setToolTip(tr("How much a click takes: a sleeve, the coat, or the person (, and .)"))
        self._alike = checkbox(tr("All like this"), hints.use_alike)
        self._to_grey = checkbox(tr("Erase to grey"), self._erase_to_grey)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(3)
        layout.addWidget(self._advice)
        layout.addLayout(row(self._extents, self._alike, spacing=0))
        layout.addWidget(brush_size)
        layout.addWidget(self._to_grey)

    def show_tool(self, kind: type[Tool[Any]]) -> None:
        is_greying = kind is ColorEraser and self._hints.erases_to_grey
        self._advice.setText(tr("Brush to take all colour away.") if is_greying else tr(_ADVICE.get(kind, "")))
        self._extents.setVisible(kind is HintTool)
        self._alike.setVisible(kind is HintTool)
        self._brush_size.setVisible(kind in (ColorBrush, ColorEraser))
        self._to_grey.setVisible(kind is ColorEraser)

    def refresh(self) -> None:
        hints, current = self._hints, self._hints.current
        self._extents.show_value(hints.extent)
        self._alike.setEnabled(current is not None and current.extent != "drawn")
        self._alike.setChecked(current is not None and current.alike)

    def _erase_to_grey(self, is_on: bool) -> None:
        self._hints.erases_to_grey = is_on
        self.show_tool(ColorEraser)


class RegionList(QWidget):
    """Given a stretch, it takes some of the panel's spare height. Its rows must not move what lies below."""

    def __init__(self, hints: HintEditor, delete: QAction) -> None:
        super().__init__()
        self._hints, self._delete = hints, delete
        self._listed: tuple[Hint, ...] = ()
        self._list, self._delete_button = QListWidget(), tool_button(delete)
        self._list.setAccessibleName(tr("Regions"))
        self._list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._list.currentRowChanged.connect(hints.select)
        self._list.itemClicked.connect(lambda item: hints.select(self._list.row(item)))
        self._list.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self._list.setToolTip(tr("Select a region to give it another colour."))
        self._strength = Slider(tr("Strength"), 0, 100 * MAX_STRENGTH, "%", self._use_strength, is_one_line=True)
        self.setLayout(column(line := row(self._list, self._delete_button, spacing=2), self._strength))
        self._strength.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        line.setAlignment(self._delete_button, Qt.AlignmentFlag.AlignTop)
        self._row_height, frame = max(self.fontMetrics().height(), _TILE.height()) + 4, 6
        self._list.setIconSize(_TILE)
        self._list.setMinimumHeight(_LEAST_ROWS * self._row_height + frame)
        self.setMaximumHeight(_MOST_ROWS * self._row_height + frame + self._strength.sizeHint().height())

    def _use_strength(self, percent: int) -> None:
        self._hints.use_strength(percent / 100, self._strength.gesture)

    def refresh(self) -> None:
        hints, current = self._hints, self._hints.current
        self._delete.setEnabled(current is not None)
        self._strength.setEnabled(current is not None)
        self._strength.show_value(round(100 * current.strength) if current else 100)
        with QSignalBlocker(self._list):
            if hints.all != self._listed:
                self._listed = hints.all
                self._list.clear()
                self._list.addItems([f"{number}. {_name(hint)}" for number, hint in enumerate(hints.all, 1)])
                for index, hint in enumerate(hints.all):
                    chip = swatch(hint.color)
                    chip.addPixmap(chip.pixmap(96), QIcon.Mode.Selected)  # Qt would tint it with the highlight.
                    self._list.item(index).setIcon(chip)
                    self._list.item(index).setSizeHint(QSize(0, self._row_height))
            self._list.setCurrentRow(-1 if hints.latest is None else hints.latest)
            if hints.selected is None:  # Only a highlighted region is recoloured by the swatches.
                self._list.clearSelection()
            else:
                self._list.item(hints.selected).setSelected(True)


def _name(hint: Hint) -> str:
    if hint.extent == "drawn" and hint.color == GREY:
        return tr("Erased to grey")
    if hint.extent == "drawn":
        return f"{_color_name(hint)} · {tr('Drawn')}"
    if hint.alike or hint.extent in ("part", "whole"):
        return f"{_color_name(hint)} · {tr('All like this') if hint.alike else tr(_EXTENTS[hint.extent or 'thing'])}"
    return _color_name(hint)


def _color_name(hint: Hint) -> str:
    if hint.color in DYES:
        return tr(DYES[hint.color])
    if hint.color in SKIN_TONES:
        return tr("Skin tone {number}", number=SKIN_TONES.index(hint.color) + 1)
    lightness, a, b = lab_of(hint._replace(strength=1)).tolist()
    if math.hypot(a, b) < 6:
        return tr("Grey")
    hue = math.degrees(math.atan2(b, a)) % 360
    name = next(name for end, name in _HUES if hue < end)
    if name in ("Orange", "Yellow") and lightness < 55:
        return tr("Brown")
    return tr("Pink") if name == "Red" and lightness > 60 else tr(name)
