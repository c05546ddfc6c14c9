"""The tools that paint the six classes directly."""

from functools import partial
from typing import ClassVar

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from core_models.bounds import Bounds
from core_models.landscape.classes import PALETTE, Label
from core_models.landscape.scene import Point
from core_models.settings import tr_noop
from desktop_app.canvas.surface import Surface
from desktop_app.canvas.tool import Pointer
from desktop_app.canvas.tools.brush import Brush, Eraser
from desktop_app.canvas.tools.landscape.base import LandscapeTool, LineTool, draw_trail, path_through
from desktop_app.documents.landscape.items import Item, exchanged, items_at
from desktop_app.documents.landscape.layers import layer_at
from desktop_app.documents.regions import connected, polygon
from desktop_app.editors.editor import LARGEST_BRUSH
from desktop_app.editors.landscape.editor import LandscapeEditor

_TRAIL = QColor(*[*PALETTE[Label.CLOUD].tolist(), 70])


class LabelBrush(Brush, LandscapeTool):
    advice = tr_noop(
        "Block in rock, cloud or foliage. New rock joins the mountain it touches; cloud inside one is mist."
    )
    options: ClassVar[tuple[str, ...]] = ("classes",)
    sizes = 36, LARGEST_BRUSH
    editor: LandscapeEditor

    def __init__(self, editor: LandscapeEditor) -> None:
        super().__init__(editor)
        self._trail: list[Point] = []

    def press(self, pointer: Pointer) -> None:
        self._trail = [pointer.point]
        super().press(pointer)

    def drag(self, pointer: Pointer) -> None:
        self._trail.append(pointer.point)
        super().drag(pointer)

    def release(self, pointer: Pointer) -> None:
        if self._last.erasing or not self.value:
            self.end_erasing(self._trail)
        self._trail = []
        super().release(pointer)

    def paint(self, surface: Surface, hover: Pointer | None) -> None:
        if self._last.erasing or not self.value:  # Any other stroke has its rough drawing.
            draw_trail(surface, self._trail, _TRAIL, self.editor.brush_size)
        super().paint(surface, hover)


class LabelEraser(Eraser, LabelBrush):
    advice = tr_noop(
        "Rub out rock and trees on this layer. Begin on an ink line, a fall, a boat or a hut to take those away."
    )
    options = ()
    _erased: list[Item] | None = None

    def press(self, pointer: Pointer) -> None:
        self._erased = [] if any(items_at(self.document.scene, pointer.point, self.editor.brush_size / 4)) else None
        super().press(pointer)

    def mark(self, area: Bounds, where: np.ndarray, value: int) -> None:
        if self._erased is None:
            super().mark(area, where, value)
            return
        scene = self.document.scene
        self._erased += items_at(scene, self._trail[-1], self.editor.brush_size / 2)
        self.document.propose(partial(exchanged, scene, tuple(self._erased)))


class LassoFill(LineTool):
    title, key, icon = tr_noop("Lasso Fill"), "L", "lasso"
    advice = tr_noop("Draw round a shape to fill it with rock, cloud or foliage.")
    options = ("classes",)

    def release(self, pointer: Pointer) -> None:
        if len(self.path) > 2 and not (region := polygon(self.points, self.document.scene.bounds)).area.is_empty:
            self.document.draw(*region, 0 if self.path[0].erasing else self.editor.label)
        super().release(pointer)

    def paint(self, surface: Surface, hover: Pointer | None) -> None:
        surface.outline(path_through(self.points, closed=True), dashed=True)


class Fill(LandscapeTool):
    title, key, icon = tr_noop("Fill"), "G", "format-color-fill"
    advice = tr_noop("Click an area of this layer to fill it with rock, cloud or foliage.")
    options = ("classes",)

    def press(self, pointer: Pointer) -> None:
        if pointer.is_within(self.document.size):
            labels, (x, y) = self.document.layer.labels, pointer.pixel
            self.document.draw(*connected(labels == labels[y, x], x, y), 0 if pointer.erasing else self.editor.label)
            self.document.end_stroke()


class Swap(LandscapeTool):
    title, key, icon = tr_noop("Swap Trees"), "R", "swap-horizontal"
    advice = tr_noop("Click trees to give them this foliage and kind, in that grove or all through the selection.")
    options, cursor = ("foliage", "species"), Qt.CursorShape.PointingHandCursor

    def chosen(self) -> None:
        if self.editor.label < Label.FREEHAND:
            self.editor.choose_label(Label.WARM)

    def press(self, pointer: Pointer) -> None:
        document, (x, y) = self.document, pointer.pixel
        index, within = layer_at(document.scene, x, y), document.target.within
        if index is None or (labels := document.scene.layers[index].labels)[y, x] < Label.FREEHAND:
            return
        document.choose_layer(index)
        area, where = within if within and within.contains(x, y) else connected(labels >= Label.FREEHAND, x, y)
        shown = area.clipped(document.scene.bounds)
        where = where[shown.inside(area).slices] & (labels[shown.slices] == labels[y, x])
        document.draw(shown, where, self.editor.label, self.editor.species)
        document.end_stroke()


class ClassPicker(LandscapeTool):
    title, key, icon = tr_noop("Pick Subject"), "I", "eyedropper"
    advice = tr_noop("Click rock, cloud or foliage to paint more of it, on its own layer.")
    options = ("classes",)

    def press(self, pointer: Pointer) -> None:
        document = self.document
        if (index := layer_at(document.scene, *pointer.pixel)) is not None:
            document.choose_layer(index)
        if pointer.is_within(document.size):
            self.editor.choose_label(Label(document.layer.labels[pointer.pixel[::-1]]))
