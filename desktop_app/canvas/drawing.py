"""Putting arrays on screen. Only the part in view is ever copied, so a huge scan costs no more than a small one."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen

from core_models.bounds import Bounds
from desktop_app.pyramid import Pyramid

_CRISP_FROM = 4


@dataclass(frozen=True)
class Scene:
    """A painter in picture coordinates, and what it can see."""

    painter: QPainter
    picture: Bounds
    visible: Bounds
    scale: float
    """Widget pixels to a picture pixel."""

    @property
    def device_scale(self) -> float:
        return self.scale * self.painter.device().devicePixelRatioF()

    def draw_pyramid(self, pyramid: Pyramid) -> None:
        self.draw_pixels(pyramid.level_for(self.picture.width * self.device_scale))

    def draw_pixels(self, pixels: np.ndarray) -> None:
        """uint8 RGB or RGBA, stretched over the whole picture."""
        across, down = self.picture.width / pixels.shape[1], self.picture.height / pixels.shape[0]
        left, top, right, bottom = (
            int(edge / step) for edge, step in zip(self.visible, (across, down) * 2, strict=True)
        )
        part = Bounds(left, top, right, bottom).grown(2).clipped(Bounds.of(pixels))
        shown = pixels[part.slices]
        if (shrink := across * self.device_scale) < 0.5:
            size = max(round(part.width * shrink), 1), max(round(part.height * shrink), 1)
            shown = cv2.resize(shown, size, interpolation=cv2.INTER_AREA)
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, shrink < _CRISP_FROM)
        target = QRectF(part.left * across, part.top * down, part.width * across, part.height * down)
        self.painter.drawImage(target, to_image(shown))

    def draw_indexed(self, values: np.ndarray, colours: Sequence[QColor], keep_specks: bool = False) -> None:
        """With `keep_specks`, a mark thinner than a screen pixel still shows."""
        step = max(int(1 / self.device_scale), 1)
        part = self.visible._replace(left=self.visible.left // step * step, top=self.visible.top // step * step)
        seen = values[part.slices]
        shown = seen[::step, ::step].copy()
        if keep_specks and step > 1:
            rows = seen[::step].copy()
            for offset in range(1, step):
                rows[: len(seen[offset::step])] |= seen[offset::step]
            shown = np.maximum.reduceat(rows, np.arange(0, rows.shape[1], step), axis=1)
        image = QImage(shown.data, shown.shape[1], shown.shape[0], shown.strides[0], QImage.Format.Format_Indexed8)
        image.setColorTable([colour.rgba() for colour in colours])
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        self.painter.drawImage(QRectF(part.left, part.top, shown.shape[1] * step, shown.shape[0] * step), image)

    def outline(self, path: QPainterPath, dashed: bool = False) -> None:
        """Light on dark, so that it shows on any picture."""
        for colour, width, broken in ((QColor(0, 0, 0, 170), 3, False), (QColor("white"), 1.2, dashed)):
            pen = QPen(colour, width, Qt.PenStyle.DashLine if broken else Qt.PenStyle.SolidLine)
            pen.setCosmetic(True)
            self.painter.strokePath(path, pen)


def to_image(pixels: np.ndarray) -> QImage:
    pixels = np.ascontiguousarray(pixels)
    kind = QImage.Format.Format_RGB888 if pixels.shape[2] == 3 else QImage.Format.Format_RGBA8888
    return QImage(pixels.data, pixels.shape[1], pixels.shape[0], pixels.strides[0], kind).copy()
