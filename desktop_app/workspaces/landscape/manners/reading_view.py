"""A painting under the colours of its parts, which a brush corrects."""

import cv2
import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from core_models.landscape.reading import Part
from desktop_app.canvas.surface import to_image
from desktop_app.config.language import tr
from desktop_app.editors.landscape.manners import Sheet

_LEFT_OUT = (214, 40, 120, 90)
TINTS = np.array([(255, 255, 255, 80), (225, 90, 0, 28), (0, 150, 80, 55), *[_LEFT_OUT] * 3], np.uint8)
"""RGBA, for each `Part`."""
_MOST_OBLONG = 2.5
"""A longer scroll does not shrink to fit, and is scrolled."""
_SHORT_SIDE = 380


class ReadingView(QWidget):
    corrected = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.part, self.brush_size, self.shows_parts = Part.WRITING, 36, True
        """The size is in screen pixels."""
        self.sheet: Sheet | None = None
        self._picture, self._tints = QImage(), QImage()
        self._pointer: QPointF | None = None
        self._last: tuple[int, int] | None = None
        self.setMouseTracking(True)
        self.setAccessibleName(tr("How the painting was read"))
        self.setCursor(Qt.CursorShape.CrossCursor)

    def show_sheet(self, sheet: Sheet | None) -> None:
        self.sheet, self._last = sheet, None
        self.setMinimumSize(0, 0)
        if sheet:
            self._picture, (height, width) = to_image(sheet.rgb), sheet.parts.shape
            if max(width / height, height / width) > _MOST_OBLONG:
                self.setMinimumSize(*(side * _SHORT_SIDE // min(width, height) for side in (width, height)))
        self.refresh()

    def refresh(self) -> None:
        if self.sheet:
            parts = self.sheet.parts
            tints = cv2.LUT(cv2.merge([parts] * 4), np.resize(TINTS, (256, 1, 4)))
            # With a firm edge, the tint can be faint enough to judge the painting through.
            tints[parts > cv2.erode(parts, np.ones((3, 3))), 3] = 255
            self._tints = to_image(tints)
        self.update()

    @property
    def frame(self) -> QRectF:
        """Where the painting is shown."""
        frame = QRectF(QPointF(), self._picture.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio))
        frame.moveCenter(QRectF(self.rect()).center())
        return frame

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().dark())
            if not self.sheet:
                return
            painter.setRenderHints(QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing)
            painter.drawImage(self.frame, self._picture)
            if self.shows_parts:
                painter.drawImage(self.frame, self._tints)
            if self._pointer is not None:
                for color, width in ((Qt.GlobalColor.white, 3), (Qt.GlobalColor.black, 1)):
                    painter.setPen(QPen(color, width))
                    painter.drawEllipse(self._pointer, self.brush_size / 2, self.brush_size / 2)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.sheet and event.button() == Qt.MouseButton.LeftButton:
            self.sheet.begin_stroke()
            self._last = self._on_sheet(event.position())
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        if self.sheet and self._last:
            start, self._last = self._last, self._on_sheet(event.position())
            self.sheet.brush(start, self._last, round(self.brush_size * self._scale), self.part)
            self.refresh()
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._last and event.button() == Qt.MouseButton.LeftButton:
            self._last = None
            self.corrected.emit()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.update()

    @property
    def _scale(self) -> float:
        return self._tints.width() / max(self.frame.width(), 1)

    def _on_sheet(self, position: QPointF) -> tuple[int, int]:
        place = (position - self.frame.topLeft()) * self._scale
        return round(place.x()), round(place.y())
