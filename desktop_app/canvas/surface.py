"""Putting arrays on screen. Only the part in view is ever copied, so a huge scan costs no more than a small one."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import cv2
import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF

from core_models.bounds import Bounds
from core_models.prepare.geometry import Framing
from desktop_app.canvas.viewport import transform_of
from desktop_app.documents.raster import Mask
from desktop_app.editors.pyramid import Pyramid

_CRISP_FROM = 4


@dataclass(frozen=True)
class Surface:
    """A painter in the source's coordinates, and what it can see."""

    painter: QPainter
    picture: Bounds
    visible: Bounds
    scale: float
    """Widget pixels to a picture pixel."""

    @property
    def device_scale(self) -> float:
        return self.scale * self.painter.device().devicePixelRatioF()

    @contextmanager
    def within(self, framing: Framing) -> Iterator["Surface"]:
        """Draw for a while in the coordinates of a framing of the source."""
        transform, whole, seen = transform_of(framing), Bounds(0, 0, *framing.size), self.visible
        visible = bounds_of(transform.mapRect(QRectF(seen.left, seen.top, seen.width, seen.height)))
        self.painter.save()
        self.painter.setTransform(transform.inverted()[0], combine=True)
        yield Surface(self.painter, whole, visible.clipped(whole), self.scale)
        self.painter.restore()

    def draw_pyramid(self, pyramid: Pyramid) -> None:
        if self.visible.is_empty:
            return
        pixels = pyramid.level_for(self.picture.width * self.device_scale)
        across, down = self.picture.width / pixels.shape[1], self.picture.height / pixels.shape[0]
        left, top, right, bottom = (
            int(edge / step) for edge, step in zip(self.visible, (across, down) * 2, strict=True)
        )
        part = Bounds(left, top, right, bottom).grown(2).clipped(Bounds.of(pixels))
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, across * self.device_scale < _CRISP_FROM)
        target = QRectF(part.left * across, part.top * down, part.width * across, part.height * down)
        self.painter.drawImage(target, to_image(pixels[part.slices]))

    def draw_labels(self, labels: np.ndarray, colors: Sequence[QColor]) -> None:
        step = max(int(1 / self.device_scale), 1)
        part = self.visible.on_grid(step)
        self._draw_indexed(labels[part.slices][::step, ::step].copy(), part, step, colors)

    def draw_mask(self, mask: Mask, color: QColor) -> None:
        """A mark thinner than a screen pixel still shows."""
        level = min(max(math.ceil(-math.log2(self.device_scale)), 0), len(mask.levels) - 1)
        step = 2**level
        part, shown = self.visible.on_grid(step), mask.levels[level][self.visible.cells(step, step).slices]
        if marked := Bounds.around(shown):
            corner = part.moved(step * marked.left, step * marked.top)
            self._draw_indexed(shown[marked.slices].copy(), corner, step, (QColor(0, 0, 0, 0), color))

    def _draw_indexed(self, shown: np.ndarray, corner: Bounds, step: int, colors: Sequence[QColor]) -> None:
        image = QImage(shown.data, shown.shape[1], shown.shape[0], shown.strides[0], QImage.Format.Format_Indexed8)
        image.setColorTable([color.rgba() for color in colors])
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        self.painter.drawImage(QRectF(corner.left, corner.top, shown.shape[1] * step, shown.shape[0] * step), image)

    def outline(self, path: QPainterPath, dashed: bool = False, light: str = "white") -> None:
        """Light on dark, so that it shows on any picture."""
        for color, width, broken in ((QColor(0, 0, 0, 170), 3, False), (QColor(light), 1.2, dashed)):
            pen = QPen(color, width, Qt.PenStyle.DashLine if broken else Qt.PenStyle.SolidLine)
            pen.setCosmetic(True)
            self.painter.strokePath(path, pen)


def path_of(polylines: Iterable[Iterable[Sequence[float]]], is_closed: bool = True) -> QPainterPath:
    path = QPainterPath()
    for polyline in polylines:
        path.addPolygon(QPolygonF([QPointF(x, y) for x, y in polyline]))
        if is_closed:
            path.closeSubpath()
    return path


def to_image(pixels: np.ndarray) -> QImage:
    """uint8 RGB or RGBA, in the layout that Qt scales fastest."""
    height, width, channels = pixels.shape
    image = QImage(width, height, QImage.Format.Format_RGB32 if channels == 3 else QImage.Format.Format_ARGB32)
    inside = np.frombuffer(image.bits(), np.uint8).reshape(height, width, 4)
    cv2.cvtColor(pixels, cv2.COLOR_RGB2BGRA if channels == 3 else cv2.COLOR_RGBA2BGRA, inside)
    return image


def bounds_of(box: QRectF) -> Bounds:
    return Bounds(math.floor(box.left()), math.floor(box.top()), math.ceil(box.right()), math.ceil(box.bottom()))
