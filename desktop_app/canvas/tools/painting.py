"""The tools that edit a real painting."""

from functools import partial
from itertools import pairwise
from typing import ClassVar

import cv2
import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainterPath

from core_models.bounds import Bounds
from core_models.landscape.drawing.ridge import mountain_mask
from core_models.landscape.editing.edits import Action
from core_models.landscape.scene import Point
from core_models.settings import tr_noop
from desktop_app.canvas.surface import Surface, path_of
from desktop_app.canvas.tool import Pointer, Tool
from desktop_app.canvas.tools.landscape.base import NEAR, draw_ring, draw_trail
from desktop_app.documents.regions import Region, capsule, polygon
from desktop_app.editors.painting import PaintingEditor

_TRAIL = QColor(255, 255, 255, 90)
_HOVER = "#5cc8ff"
"""The line round what a click would add. A veil would pass for the selection."""
_RIDGE_CANVAS, _RIDGE_SPAN, _RIDGE_TOP = Bounds(-2000, 0, 2000, 700), 300, 150
"""Any ridge line is made into a hill as if it were this large on this canvas, so a small one gives a small hill."""


def outline_of(region: Region) -> QPainterPath:
    lines = cv2.findContours(region.where.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    return path_of((cv2.approxPolyDP(line, 1, True)[:, 0] + region.area[:2] + 0.5).tolist() for line in lines)


class PaintingTool(Tool[PaintingEditor]):
    """Gathers the pointer's path, and acts when it is let go."""

    advice: ClassVar[str]

    def __init__(self, editor: PaintingEditor) -> None:
        super().__init__(editor)
        self.path: list[Pointer] = []

    @property
    def points(self) -> list[Point]:
        return [each.point for each in self.path]

    @property
    def whole(self) -> Bounds:
        return Bounds(0, 0, *self.editor.document.size)

    def finish(self) -> None:
        raise NotImplementedError

    def press(self, pointer: Pointer) -> None:
        self.path = [pointer]

    def drag(self, pointer: Pointer) -> None:
        if not pointer.is_near(*self.path[-1].point, 1.5):
            self.path.append(pointer)

    def release(self, pointer: Pointer) -> None:
        self.finish()
        self.path = []


class SelectMass(PaintingTool):
    title, key, icon = tr_noop("Select"), "M", "cursor-default-outline"
    advice = tr_noop(
        "Click a tree, and again for its grove, or draw round anything. "
        "A blue line shows the grove or mountain that the next click would add. The right button deselects."
    )
    cursor = Qt.CursorShape.ArrowCursor

    def __init__(self, editor: PaintingEditor) -> None:
        super().__init__(editor)
        self._hovered: tuple[object, QPainterPath] = None, QPainterPath()

    def finish(self) -> None:
        editor, first = self.editor, self.path[0]
        if all(each.is_near(*first.point, NEAR) for each in self.path):
            editor.in_turn(partial(editor.click, *first.pixel, first.erasing))
        elif (region := polygon(self.points, self.whole)).where.any():
            editor.in_turn(partial(editor.select, region, adding=not first.erasing))

    def paint(self, surface: Surface, hover: Pointer | None) -> None:
        if self.path:
            surface.outline(path_of([self.points]), dashed=True)
        elif hover and (selection := self.editor.selection) and selection.contains(*hover.pixel):
            return  # Beside the selection's outline, that of its grove would pass for what an edit will take.
        elif hover and (region := self.editor.offered_at(*hover.pixel)):
            if self._hovered[0] is not region:
                self._hovered = region, outline_of(region)
            surface.outline(self._hovered[1], light=_HOVER)


class AddHill(PaintingTool):
    title, key, icon = tr_noop("Mountain"), "A", "image-filter-hdr"
    advice = tr_noop("Draw a ridge line, and a hill in this painting's brushwork stands beneath it.")

    def finish(self) -> None:
        line = np.array(self.points)
        corner, (span, rise) = line.min(0), np.ptp(line, axis=0)
        zoom = max(span, 2 * rise, min(self.editor.document.size) / 8) / _RIDGE_SPAN
        box, rock = mountain_mask(((line - corner) / zoom + (0, _RIDGE_TOP)).tolist(), _RIDGE_CANVAS)
        area = Bounds(*(round(edge * zoom) for edge in box.moved(0, -_RIDGE_TOP))).moved(*map(int, corner))
        if not (self.path[0].erasing or (shown := area.clipped(self.whole)).is_empty):
            where = cv2.resize(rock * np.float32(1), (area.width, area.height)) > 0.5
            self.editor.edit("hill", Region(shown, where[shown.inside(area).slices]))

    def paint(self, surface: Surface, hover: Pointer | None) -> None:
        surface.outline(path_of([self.points], is_closed=False))


class PaintingBrush(PaintingTool):
    action: ClassVar[Action]

    def finish(self) -> None:
        radius, points = self.editor.brush_size / 2, self.points
        dabs = [capsule(start, end, radius, radius, self.whole) for start, end in pairwise(points[:1] + points)]
        where = np.zeros((self.whole.height, self.whole.width), bool)
        for dab in dabs:
            where[dab.area.slices] |= dab.where
        if region := Region.of(where):
            self.editor.edit("restore" if self.path[0].erasing else self.action, region, self.editor.foliage)

    def paint(self, surface: Surface, hover: Pointer | None) -> None:
        draw_trail(surface, self.points, _TRAIL, self.editor.brush_size)
        draw_ring(surface, hover, self.editor.brush_size)


class AddTrees(PaintingBrush):
    title, key, icon, action = tr_noop("Trees"), "T", "pine-tree", "trees"
    advice = tr_noop("Brush where the crowns go, and trees like this painting's own grow there.")


class ErasePaint(PaintingBrush):
    title, key, icon, action = tr_noop("Eraser"), "E", "eraser", "erase"
    advice = tr_noop("What you brush becomes this painting's bare paper. The right button brings the painting back.")


class BringBack(PaintingBrush):
    title, key, icon, action = tr_noop("Bring Back"), "O", "history", "restore"
    advice = tr_noop("Brush over an edit to bring back the original painting there.")
