"""A painting under the colours of its parts, which a brush corrects."""

import cv2
import numpy as np
from PySide6.QtCore import QPointF, Signal
from PySide6.QtGui import QColor, QPainterPath
from PySide6.QtWidgets import QSizePolicy

from core_models.landscape.reading import Part
from desktop_app.canvas.canvas import Canvas
from desktop_app.canvas.surface import Surface
from desktop_app.canvas.tool import Pointer, PointerHandler
from desktop_app.canvas.viewport import Viewport
from desktop_app.config.language import tr
from desktop_app.editors.landscape.manners import Sheet
from desktop_app.editors.pyramid import Pyramid

TINTS = QColor(130, 195, 255, 150), QColor(255, 140, 0, 0), QColor(0, 220, 90, 110), *[QColor(230, 30, 140, 120)] * 3
"""For each `Part`. Rock is left clear, as a tint would be taken for the colour of the silk or of the paint.

On pale paper a white veil could not be told from none, so water that was read as rock would go unseen.
"""
_RIMS = tuple(QColor(tint.rgb()) for tint in TINTS)
_MOST_OBLONG = 2.5
"""A longer handscroll opens at its full height."""


class ReadingBrush(PointerHandler):
    def __init__(self, view: "ReadingView") -> None:
        self.part, self.size = Part.WRITING, 36
        """The size is in screen pixels."""
        self._view, self._last = view, (0, 0)

    def press(self, pointer: Pointer) -> None:
        if self._view.sheet:
            self._view.sheet.begin_stroke()
            self._last = pointer.pixel
            self.drag(pointer)

    def drag(self, pointer: Pointer) -> None:
        if self._view.sheet:
            start, self._last = self._last, pointer.pixel
            self._view.sheet.brush(start, self._last, round(self.size / pointer.scale), self.part)

    def release(self, pointer: Pointer) -> None:
        self._view.corrected.emit()

    def paint(self, surface: Surface, hover: Pointer | None) -> None:
        if hover:
            radius = self.size / 2 / surface.scale
            (ring := QPainterPath()).addEllipse(QPointF(*hover.point), radius, radius)
            surface.outline(ring)


class ReadingView(Canvas):
    corrected = Signal()

    def __init__(self, viewport: Viewport) -> None:
        super().__init__(viewport, tr("How the painting was read"), self._draw_sheet)
        self.brush, self.shows_parts = ReadingBrush(self), True
        self.sheet: Sheet | None = None
        self.set_tool(self.brush)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_sheet(self, sheet: Sheet | None) -> None:
        self.end_drag()
        self.sheet = sheet
        height, width = sheet.parts.shape if sheet else (1, 1)
        if sheet:
            self._picture = Pyramid.over(sheet.rgb)
        self.viewport.show_picture(width, height)
        if width > _MOST_OBLONG * height:
            self.viewport.unroll()

    def _draw_sheet(self, surface: Surface) -> None:
        if self.sheet:
            surface.draw_pyramid(self._picture)
        if self.sheet and self.shows_parts:
            parts, rim = self.sheet.parts, np.ones((1 + max(round(2 / surface.scale), 1),) * 2)
            surface.draw_labels(parts + np.uint8(len(TINTS)) * (parts > cv2.erode(parts, rim)), TINTS + _RIMS)
