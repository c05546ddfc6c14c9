"""A histogram with a curve over it, and the three level marks under it."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from core_models.prepare.tone import MAX_CURVE_POINTS, ToneSettings, curved, levelled
from desktop_app.config.language import tr

_INSET = 7
_MARK_HEIGHT = 14
_REACH = 9
_LEAST_GAP = 0.02
"""Between two points of the curve."""
_MARKS = {"black": "black", "midtones": "gray", "white": "white"}
_CHANNELS = {1: ["gray"], 3: ["#e03030", "#20a030", "#3060f0"]}


class ToneGraph(QWidget):
    """The line shows what the levels and the curve do together. Calls `on_change(gesture, name=value)`."""

    def __init__(self, on_change: Callable[..., object]) -> None:
        super().__init__()
        self._on_change = on_change
        self._settings = ToneSettings()
        self._histogram: np.ndarray | None = None
        self._held: str | int | None = None
        """A level's name, or the index of a point of the curve."""
        self._gesture = object()
        self.setAccessibleName(tr("Levels and curve"))
        self.setToolTip(tr("Drag the marks to set the levels. Drag the line to bend it; right-click removes a point."))
        self.setFixedHeight(136)
        self.setCursor(Qt.CursorShape.CrossCursor)

    def show_tones(self, settings: ToneSettings, histogram: np.ndarray | None) -> None:
        self._settings, self._histogram = settings, histogram
        self.update()

    def position_of(self, tone: float, height: float) -> QPointF:
        """Both run from 0 to 1. The marks are just below height 0."""
        plot = self._plot()
        return QPointF(plot.left() + tone * plot.width(), plot.bottom() - height * plot.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            palette, settings = self.palette(), self._settings
            painter.setPen(palette.mid().color())
            painter.setBrush(palette.base())
            painter.drawRect(self._plot())
            painter.drawLine(QLineF(self.position_of(0, 0), self.position_of(1, 1)))
            self._draw_histogram(painter)
            tones = np.linspace(0, 1, 256)
            heights = curved(levelled(tones, settings), settings.curve)
            painter.setPen(QPen(palette.text().color(), 1.5))
            painter.drawPolyline(QPolygonF(list(map(self.position_of, tones, heights))))
            painter.setBrush(palette.highlight())
            for point in self._points():
                painter.drawEllipse(point, 4, 4)
            painter.setPen(palette.placeholderText().color())
            for name, tip in self._marks().items():
                painter.setBrush(QColor(_MARKS[name]))
                painter.drawPolygon(QPolygonF([tip + QPointF(*corner) for corner in ((0, 1), (6, 12), (-6, 12))]))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at, points, self._gesture, self._held = event.position(), self._settings.curve, object(), None
        near = [index for index, point in enumerate(self._points()) if QLineF(point, at).length() < _REACH]
        if event.button() == Qt.MouseButton.RightButton:
            self._on_change(None, curve=tuple(point for index, point in enumerate(points) if index not in near[:1]))
        elif near:
            self._held = near[0]
        elif at.y() > self._plot().bottom():
            marks = self._marks()
            self._held = min(marks, key=lambda name: abs(marks[name].x() - at.x()))
        elif len(points) < MAX_CURVE_POINTS:
            tone, height = self._curve_point(at)
            if all(abs(tone - other) >= _LEAST_GAP for other in (0, 1, *dict(points))):
                self._held = sum(other < tone for other, _ in points)
                self._on_change(self._gesture, curve=tuple(sorted([*points, (tone, height)])))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        settings, held, level = self._settings, self._held, 255 * self._shares(event.position())[0]
        if held == "black":
            self._on_change(self._gesture, black=min(round(level), settings.white - 1))
        elif held == "white":
            self._on_change(self._gesture, white=max(round(level), settings.black + 1))
        elif held == "midtones":
            share = (level - settings.black) / max(settings.white - settings.black, 1)
            self._on_change(self._gesture, midtones=round(-math.log2(np.clip(share, 2**-5, 2**-0.2)), 2))
        elif isinstance(held, int) and held < len(points := settings.curve):
            tone, height = self._curve_point(event.position())
            before, _, after = [0, *(tone for tone, _ in points), 1][held : held + 3]
            moved = round(min(max(tone, before + _LEAST_GAP), after - _LEAST_GAP), 3), height
            self._on_change(self._gesture, curve=(*points[:held], moved, *points[held + 1 :]))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held = None

    def _plot(self) -> QRectF:
        return QRectF(self.rect()).adjusted(_INSET, 4, -_INSET, -_MARK_HEIGHT)

    def _shares(self, position: QPointF) -> np.ndarray:
        plot = self._plot()
        offset = position - plot.bottomLeft()
        return np.clip([offset.x() / plot.width(), -offset.y() / plot.height()], 0, 1)

    def _curve_point(self, position: QPointF) -> tuple[float, float]:
        tone, height = self._shares(position)
        return round(float(levelled(tone, self._settings)), 3), round(float(height), 3)

    def _before_levels(self, tone: float) -> float:
        settings = self._settings
        return (settings.black + (settings.white - settings.black) * tone**settings.midtones) / 255

    def _points(self) -> list[QPointF]:
        return [self.position_of(self._before_levels(tone), height) for tone, height in self._settings.curve]

    def _marks(self) -> dict[str, QPointF]:
        return {name: self.position_of(self._before_levels(at / 2), 0) for at, name in enumerate(_MARKS)}

    def _draw_histogram(self, painter: QPainter) -> None:
        if self._histogram is None:
            return
        # A white border or a plain sky would dwarf the rest.
        heights = (self._histogram / max(1.15 * np.quantile(self._histogram, 0.97), 1)).clip(0, 1)
        tones = np.linspace(0, 1, heights.shape[1])
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setOpacity(0.5 / len(heights) ** 0.5)
        for color, channel in zip(_CHANNELS[len(heights)], heights, strict=True):
            painter.setBrush(QColor(color))
            painter.drawPolygon(QPolygonF(list(map(self.position_of, [0, *tones, 1], [0, *channel, 0]))))
        painter.setOpacity(1)
