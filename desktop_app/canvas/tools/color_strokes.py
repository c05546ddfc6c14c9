"""The colour brush, lasso and eraser. A stroke shows as drawn, and clings to the photo's edges once it is let go."""

import cv2
import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainterPath, QPen

from core_models.colorize.hints import Mark, Point
from core_models.settings import tr_noop
from desktop_app.canvas.surface import Surface, path_of
from desktop_app.canvas.tool import Pointer, Tool
from desktop_app.editors.photo import PhotoEditor

_TOLERANCE = 0.7
"""In screen pixels: points that a stroke can do without by this much are not kept."""
_LASSO_SLACK = 9
"""In screen pixels: how far a lasso's line may move to reach an edge."""


class ColorBrush(Tool[PhotoEditor]):
    title, key, icon = tr_noop("Colour Brush"), "P", "brush"
    always_erases = False

    def __init__(self, editor: PhotoEditor) -> None:
        super().__init__(editor)
        self._points: list[Point] = []
        self._erases = False

    def reach(self) -> float | None:
        return self.editor.brush_size / 2 + 2

    def press(self, pointer: Pointer) -> None:
        self._points, self._erases = [pointer.point], pointer.erasing or self.always_erases

    def drag(self, pointer: Pointer) -> None:
        self._points.append(pointer.point)

    def release(self, pointer: Pointer) -> None:
        drawn, self._points = np.array(self._points, np.float32), []
        kept = cv2.approxPolyDP(drawn, _TOLERANCE / pointer.scale, False)[:, 0].astype(float).round(1)
        stroke, hints = self._mark(tuple(map(tuple, kept.tolist())), pointer.scale), self.editor.hints
        if stroke and (kept.max(0) > 0).all() and (kept.min(0) < self.editor.document.size).all():
            hints.erase(stroke) if self._erases else hints.paint(stroke, hints.color)
            self.editor.compare(0)

    def paint(self, surface: Surface, hover: Pointer | None) -> None:
        if self._points:
            x, y = self._points[-1]  # A path of one point draws nothing.
            pen = QPen(self._tint(), self.editor.brush_size, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
            surface.painter.strokePath(path_of([[*self._points, (x + 0.01, y)]], is_closed=False), pen)
        if hover:
            ring = QPainterPath()
            ring.addEllipse(QPointF(*hover.point), self.editor.brush_size / 2, self.editor.brush_size / 2)
            surface.outline(ring)

    def _mark(self, points: tuple[Point, ...], scale: float) -> Mark | None:
        return Mark("brush", points, self.editor.brush_size)

    def _tint(self) -> QColor:
        color = QColor("white" if self._erases else self.editor.hints.color)
        color.setAlpha(130)
        return color


class ColorLasso(ColorBrush):
    title, key, icon = tr_noop("Colour Lasso"), "L", "lasso"

    def reach(self) -> None:
        return None

    def paint(self, surface: Surface, hover: Pointer | None) -> None:
        if self._points:
            surface.painter.fillPath(path := path_of([self._points]), self._tint())
            surface.outline(path, dashed=True)

    def _mark(self, points: tuple[Point, ...], scale: float) -> Mark | None:
        return Mark("lasso", points, round(_LASSO_SLACK / scale, 1)) if len(points) > 2 else None


class ColorEraser(ColorBrush):
    title, key, icon = tr_noop("Colour Eraser"), "E", "eraser"
    always_erases = True
