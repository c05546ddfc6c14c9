"""Cropping and straightening. While this tool is chosen, the view shows the whole scan."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainterPath

from core_models.prepare.geometry import Framing
from core_models.settings import tr_noop
from desktop_app.canvas.surface import Surface, path_of
from desktop_app.canvas.tool import Pointer, Tool
from desktop_app.editors.photo import PhotoEditor

_HANDLE, _GRIP = 3.5, 12
"""How far inside and outside an edge the pointer takes hold of it, on screen. Further inside, a drag draws or moves."""
_LEAST_DRAG = 5
"""On screen. Less is a click."""
_SMALLEST = 8
_CUT_OFF = QColor(0, 0, 0, 150)
_Cursor = Qt.CursorShape


class CropTool(Tool[PhotoEditor]):
    """It works in the pixels of the framing that a drag began with, in which the crop is upright and starts at 0."""

    title, key, icon = tr_noop("Crop and Straighten"), "K", "crop"

    def __init__(self, editor: PhotoEditor) -> None:
        super().__init__(editor)
        self._start = editor.document.framing
        self._pressed: Pointer | None = None
        self._dragged: Framing | None = None
        """The crop under way. The document gets it when the drag ends, as the models then start again."""
        self._line_end: Pointer | None = None

    def cursor_at(self, pointer: Pointer) -> Qt.CursorShape:
        pointer = self._pressed or pointer
        across, down = self._grip(pointer)
        if across and down:
            return _Cursor.SizeFDiagCursor if across == down else _Cursor.SizeBDiagCursor
        if across or down:
            return _Cursor.SizeHorCursor if across else _Cursor.SizeVerCursor
        if self._moves(pointer):
            return _Cursor.SizeAllCursor
        return _Cursor.PointingHandCursor if self.editor.prepare.print_at(*pointer.point) else self.cursor

    def press(self, pointer: Pointer) -> None:
        self._start, self._pressed = self.editor.document.framing, pointer

    def drag(self, pointer: Pointer) -> None:
        if not (pressed := self._pressed):
            return
        if pressed.erasing:
            self._line_end = None if pressed.is_near(*pointer.point, 3 * _LEAST_DRAG) else pointer
        elif self._dragged or not pressed.is_near(*pointer.point, _LEAST_DRAG):
            self._dragged = self._crop_for(pressed, pointer) or self._dragged

    def release(self, pointer: Pointer) -> None:
        pressed, dragged, line_end, prepare = self._pressed, self._dragged, self._line_end, self.editor.prepare
        self._pressed = self._dragged = self._line_end = None
        if not pressed or self._start != self.editor.document.framing:  # An undo came in the middle of the drag.
            return
        if dragged:
            self.editor.document.reframe(dragged.geometry)
        elif line_end:
            across, down = self._start.axes @ np.subtract(line_end.point, pressed.point)
            angle = self._start.geometry.angle - math.degrees(math.atan2(down, across))
            prepare.straighten(round((angle + 45) % 90 - 45, 2))
        elif not self._start.shows(*pressed.point) and (clicked := prepare.print_at(*pressed.point)):
            prepare.crop_to(clicked)

    def paint(self, surface: Surface, hover: Pointer | None) -> None:
        framing, size = self._dragged or self.editor.document.framing, self.editor.document.size
        outside = path_of([Framing(size).corners.tolist(), framing.corners.tolist()])
        surface.painter.fillPath(outside, _CUT_OFF)
        surface.outline(path_of(Framing(size, each).corners.tolist() for each in self.editor.prepare.prints), True)
        with surface.within(framing) as crop:
            _draw_frame(crop)
        if self._pressed and self._line_end:
            surface.outline(path_of([(self._pressed.point, self._line_end.point)], is_closed=False))

    def _grip(self, pointer: Pointer) -> np.ndarray:
        """Return which edges the pointer is on, across and down: -1 for the first, 1 for the second, 0 for neither."""
        framing = self.editor.document.framing
        half = np.divide(framing.size, 2)
        offset = framing.to_result(*pointer.point) - half
        outside = (abs(offset) - half) * pointer.scale
        # Beside the scan is where a new crop begins that is to reach its edge.
        reach = _GRIP if Framing(framing.source_size).shows(*pointer.point) else _HANDLE
        return np.where(outside >= -_HANDLE, np.sign(offset), 0) * (outside <= reach).all()

    def _moves(self, pointer: Pointer) -> bool:
        framing = self.editor.document.framing
        return framing.geometry.box is not None and framing.shows(*pointer.point)

    def _crop_for(self, pressed: Pointer, pointer: Pointer) -> Framing | None:
        """Return the crop that a drag asks for, or as much of it as stays on the scan."""
        start, size, grip = self._start, np.array(self._start.size, float), self._grip(pressed)
        first = np.array(start.to_result(*np.clip(pressed.point, 0, start.source_size)))
        shift = np.array(start.to_result(*pointer.point)) - start.to_result(*pressed.point)
        box = np.array([(0, 0), size])
        if grip.any():
            wanted = box + np.array([grip < 0, grip > 0]) * shift
        elif self._moves(pressed):
            wanted = box + shift
        else:
            box, wanted = np.array([first, first]), np.array([first, start.to_result(*pointer.point)])
            grip = np.ones(2)
        if (shape := self.editor.prepare.shape) and grip.any():
            box = self._towards(box, _in_shape(wanted, grip, shape))
        else:  # One axis at a time, so that the crop slides along the scan's edge.
            for axis in np.eye(2):
                box = self._towards(box, box + (wanted - box) * axis)
        if (extent := abs(box[1] - box[0])).min() < min(_SMALLEST, *start.source_size):
            return None
        centre = np.array(start.to_source(*box.mean(0)))
        return replace(start, geometry=replace(start.geometry, box=start.box_of(centre, extent)))

    def _towards(self, box: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        """Move a box's two corners as far towards `wanted` as the scan allows, by bisection."""
        share = 0.0
        for step in 0.5 ** np.arange(20):
            moved = box + (wanted - box) * (share + step)
            centre = np.array(self._start.to_source(*moved.mean(0)))
            if share < 1 and self._start.fits(centre, abs(moved[1] - moved[0]).clip(1e-3)):
                share += step
        return box + (wanted - box) * share


def _in_shape(box: np.ndarray, grip: np.ndarray, shape: float) -> np.ndarray:
    """Return the box with its sides in proportion, upright or lying as it is. What is opposite the grip stays."""
    size = box[1] - box[0]
    proportions = np.where(np.arange(2) == abs(size).argmax(), shape, 1)
    new_size = np.copysign(proportions * (abs(size) / proportions)[grip != 0].max(), size)
    low = box[0] + (size - new_size) * (1 - grip) / 2
    return np.array([low, low + new_size])


def _draw_frame(crop: Surface) -> None:
    """Draw the border, its grips, and a grid to judge the level by."""
    width, height, half = crop.picture.width, crop.picture.height, _HANDLE / crop.scale
    lines = [((0.0, height * at / 6), (float(width), height * at / 6)) for at in range(1, 6)]
    lines += [((width * at / 6, 0.0), (width * at / 6, float(height))) for at in range(1, 6)]
    crop.painter.setOpacity(0.25)
    crop.outline(path_of(lines, is_closed=False))
    crop.painter.setOpacity(1)
    border, grips = QPainterPath(), QPainterPath()
    border.addRect(QRectF(0, 0, width, height))
    for across, down in {(across, down) for across in range(3) for down in range(3)} - {(1, 1)}:
        grips.addRect(QRectF(across * width / 2 - half, down * height / 2 - half, 2 * half, 2 * half))
    crop.outline(border)
    crop.outline(grips)
    crop.painter.fillPath(grips, QColor("white"))
