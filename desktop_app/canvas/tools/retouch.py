"""Repair's brushes."""

import cv2
import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainterPath

from core_models.bounds import Bounds
from core_models.repair.cloning import Affine
from core_models.settings import tr_noop
from desktop_app.canvas.surface import Surface, path_of
from desktop_app.canvas.tool import Pointer
from desktop_app.canvas.tools.brush import Brush, Eraser
from desktop_app.documents.raster import Mask
from desktop_app.documents.regions import Region, capsule, marks_under
from desktop_app.editors.photo import PhotoEditor
from desktop_app.snapshots.steps.clone import CloneStep
from desktop_app.snapshots.tiles import Tiles

_STROKE = QColor(255, 255, 255, 110)
_LEAST_DRAG = 4
"""On screen. Less is a click."""


class _MaskTool(Brush):
    """While the mask holds the detector's marks, a click that erases takes out the whole of each that it touches."""

    editor: PhotoEditor
    _click: tuple[Pointer, Region] | None = None

    def press(self, pointer: Pointer) -> None:
        marks = self._marks_at(pointer) if pointer.erasing or not self.value else None
        self._click = (pointer, marks) if marks else None
        super().press(pointer)

    def drag(self, pointer: Pointer) -> None:
        if self._click and not pointer.is_near(*self._click[0].point, _LEAST_DRAG):
            self._click = None
        super().drag(pointer)

    def release(self, pointer: Pointer) -> None:
        if self._click:
            self.mark(*self._click[1], 0)
        self._click = None
        super().release(pointer)

    def _marks_at(self, pointer: Pointer) -> Region | None:
        document, radius = self.editor.document, self.editor.brush_size / 2
        if not document.found_with:
            return None
        ring = capsule(pointer.point, pointer.point, radius, radius, document.mask.bounds)
        return marks_under(document.mask.values, ring)


class MaskEraser(_MaskTool, Eraser):
    _is_down = False

    def reach(self) -> float | None:
        """The outline of what a click would take may be anywhere."""
        return None if self.editor.document.found_with else super().reach()

    def press(self, pointer: Pointer) -> None:
        self._is_down = True
        super().press(pointer)

    def release(self, pointer: Pointer) -> None:
        self._is_down = False
        super().release(pointer)

    def paint(self, surface: Surface, hover: Pointer | None) -> None:
        if hover and not self._is_down and (marks := self._marks_at(hover)):
            rims = cv2.findContours(marks.where.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
            surface.outline(path_of((rim[:, 0] + marks.area[:2] + 0.5).tolist() for rim in rims))
        super().paint(surface, hover)


class MaskBrush(_MaskTool):
    def release(self, pointer: Pointer) -> None:
        super().release(pointer)
        if self.editor.repairs_each_stroke and not self._last.erasing and self.editor.document.brushed.held:
            self.editor.repair()


class _StrokeBrush(Brush):
    """Gathers a stroke apart from the mask, and does something with it when it ends."""

    editor: PhotoEditor
    _stroke: Mask | None = None

    def press(self, pointer: Pointer) -> None:
        if not pointer.erasing:
            self._stroke = Mask(Tiles(self.editor.document.mask.bounds))
            super().press(pointer)

    def release(self, pointer: Pointer) -> None:
        stroke, self._stroke = self._stroke, None
        if stroke and stroke.tiles.held:
            self.use(stroke.tiles)
            self.editor.compare(0)

    def use(self, stroke: Tiles) -> None:
        raise NotImplementedError

    def mark(self, area: Bounds, where: np.ndarray, value: int) -> None:
        if self._stroke:
            self._stroke.write(area, where, 1)

    def paint(self, surface: Surface, hover: Pointer | None) -> None:
        if self._stroke and not surface.visible.is_empty:
            surface.draw_mask(self._stroke, _STROKE)
        super().paint(surface, hover)


class RevertBrush(_StrokeBrush):
    title, key, icon = tr_noop("Bring Back the Scan"), "H", "history"

    def use(self, stroke: Tiles) -> None:
        self.editor.document.revert(stroke)


class CloneBrush(_StrokeBrush):
    """The first click, or a right-click, chooses the source. It then moves with the brush from stroke to stroke."""

    title, key, icon = tr_noop("Clone and Heal"), "S", "stamper"
    _source: tuple[int, int] | None = None
    _anchor: tuple[int, int] | None = None
    """Where the first stroke began, which is copied from the source itself."""

    def reach(self) -> None:
        """The source's ring may be anywhere."""

    def press(self, pointer: Pointer) -> None:
        if self._source and not pointer.erasing:
            self._anchor = self._anchor or pointer.pixel
            super().press(pointer)
        elif pointer.is_within(self.editor.document.size):
            self._source, self._anchor = pointer.pixel, None

    def use(self, stroke: Tiles) -> None:
        assert self._anchor
        step = CloneStep(mask=stroke, to_source=self._to_source(self._anchor), heal=self.editor.clone_settings.heal)
        self.editor.document.add_patch(step)

    def paint(self, surface: Surface, hover: Pointer | None) -> None:
        super().paint(surface, hover)
        if self._source:
            (x, y), ring = self._source, QPainterPath()
            if hover and self._anchor:
                x, y = np.array(self._to_source(self._anchor)) @ (*hover.pixel, 1)
            ring.addEllipse(QPointF(x + 0.5, y + 0.5), *[self.editor.brush_size / 2] * 2)
            surface.outline(ring, dashed=True)

    def _to_source(self, anchor: tuple[int, int]) -> Affine:
        assert self._source
        across, down = 1, 1
        if self.editor.clone_settings.mirror:  # Left for right, as the view is turned.
            across, down = (1, -1) if self.editor.document.framing.geometry.turns % 2 else (-1, 1)
        return (across, 0, self._source[0] - across * anchor[0]), (0, down, self._source[1] - down * anchor[1])
