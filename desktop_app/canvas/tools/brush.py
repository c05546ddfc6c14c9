"""The brush and the eraser, for masks and label maps alike."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainterPath

from core_models.bounds import Bounds
from core_models.settings import tr_noop
from desktop_app.canvas.surface import Surface
from desktop_app.canvas.tool import Pointer, Tool
from desktop_app.documents.regions import capsule
from desktop_app.editors.landscape.editor import LandscapeEditor
from desktop_app.editors.photo import PhotoEditor

_LIGHTEST = 0.1


class Brush(Tool[PhotoEditor | LandscapeEditor]):
    title, key, icon = tr_noop("Brush"), "B", "brush"

    def __init__(self, editor: PhotoEditor | LandscapeEditor) -> None:
        super().__init__(editor)
        self._last = Pointer(0, 0)
        self._heading = np.zeros(2)

    @property
    def value(self) -> int:
        return self.editor.brush_value

    def reach(self) -> float | None:
        return self.editor.brush_size / 2 + 2

    def press(self, pointer: Pointer) -> None:
        self._last, self._heading = pointer, np.zeros(2)
        self._draw(np.array([pointer.point] * 2), pointer)

    def drag(self, pointer: Pointer) -> None:
        """Curve on from the last heading, through every reported point: smooth when fast, and never behind the pen."""
        start, end = np.array(self._last.point), np.array(pointer.point)
        length = float(np.linalg.norm(end - start))
        control = (start + end) / 2
        if length * pointer.scale > 6 and (onward := self._heading @ (end - start)) > 0.3 * length:
            control = start + 0.35 * onward * self._heading
        t = np.linspace(0, 1, 2 + min(int(length / max(4, self.editor.brush_size / 4)), 24))[:, None]
        self._draw((1 - t) ** 2 * start + 2 * t * (1 - t) * control + t**2 * end, pointer)
        self._heading = (end - control) / max(float(np.linalg.norm(end - control)), 1e-9)
        self._last = pointer

    def release(self, pointer: Pointer) -> None:
        self.editor.document.end_stroke()

    def mark(self, area: Bounds, where: np.ndarray, value: int) -> None:
        self.editor.document.draw(area, where, value)

    def paint(self, surface: Surface, hover: Pointer | None) -> None:
        if hover:
            ring = QPainterPath()
            ring.addEllipse(QPointF(*hover.point), self.editor.brush_size / 2, self.editor.brush_size / 2)
            surface.outline(ring)

    def _draw(self, points: np.ndarray, pointer: Pointer) -> None:
        radii = (
            self.editor.brush_size / 2 * np.linspace(self._last.pressure, pointer.pressure, len(points)).clip(_LIGHTEST)
        )
        limits, value = Bounds(0, 0, *self.editor.document.size), 0 if pointer.erasing else self.value
        for (start, end), (first, second) in zip(pairwise(points.tolist()), pairwise(radii.tolist()), strict=True):
            region = capsule(start, end, first, second, limits)
            if not region.area.is_empty:
                self.mark(*region, value)


class Eraser(Brush):
    title, key, icon = tr_noop("Eraser"), "E", "eraser"

    @property
    def value(self) -> int:
        """No mask, and in a label map cloud."""
        return 0
