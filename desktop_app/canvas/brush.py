"""The brush and the eraser, for masks and label maps alike."""

from collections.abc import Callable
from itertools import pairwise
from typing import Protocol

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainterPath

from core_models.bounds import Bounds
from desktop_app.canvas.drawing import Scene
from desktop_app.canvas.tool import Pointer, Tool
from desktop_app.documents.regions import capsule

_LIGHTEST = 0.1


class Drawable(Protocol):
    @property
    def size(self) -> tuple[int, int]: ...
    def draw(self, area: Bounds, where: np.ndarray, value: int | np.ndarray) -> None: ...
    def end_stroke(self) -> None: ...


class Brush(Tool):
    """Draws `value()`; erasing draws 0, which is no mask, and cloud."""

    def __init__(self, document: Drawable, value: Callable[[], int], diameter: Callable[[], float]) -> None:
        self._document, self._value, self._diameter = document, value, diameter
        self._last = Pointer(0, 0)
        self._heading = np.zeros(2)

    def reach(self) -> float:
        return self._diameter() / 2 + 2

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
        t = np.linspace(0, 1, 2 + min(int(length / max(4, self._diameter() / 4)), 24))[:, None]
        self._draw((1 - t) ** 2 * start + 2 * t * (1 - t) * control + t**2 * end, pointer)
        self._heading = (end - control) / max(float(np.linalg.norm(end - control)), 1e-9)
        self._last = pointer

    def release(self, pointer: Pointer) -> None:
        self._document.end_stroke()

    def paint(self, scene: Scene, hover: Pointer | None) -> None:
        if hover:
            ring = QPainterPath()
            ring.addEllipse(QPointF(*hover.point), self._diameter() / 2, self._diameter() / 2)
            scene.outline(ring)

    def _draw(self, points: np.ndarray, pointer: Pointer) -> None:
        radii = self._diameter() / 2 * np.linspace(self._last.pressure, pointer.pressure, len(points)).clip(_LIGHTEST)
        limits, value = Bounds(0, 0, *self._document.size), 0 if pointer.erasing else self._value()
        for (start, end), (first, second) in zip(pairwise(points.tolist()), pairwise(radii.tolist()), strict=True):
            region = capsule(start, end, first, second, limits)
            if not region.area.is_empty:
                self._document.draw(*region, value)
