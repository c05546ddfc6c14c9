import dataclasses
from collections.abc import Callable

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainterPath, QPen

from desktop_app.canvas.surface import Surface
from desktop_app.canvas.tool import Pointer, PointerHandler
from desktop_app.canvas.viewport import Viewport, transform_of

HANDLE = 14
_LINE_REACH = 6


class Divider(PointerHandler):
    """The before/after line, dragged by its handle or anywhere along it, whatever tool is chosen."""

    cursor = Qt.CursorShape.SplitHCursor

    def __init__(self, viewport: Viewport, on_drag: Callable[[float], object]) -> None:
        self._viewport, self._on_drag = viewport, on_drag
        self.share = 0.0
        """How much of the picture's width, from the left, shows the original."""

    def draw_comparison(
        self, surface: Surface, before: Callable[[Surface], object], after: Callable[[Surface], object]
    ) -> None:
        """Let each function draw its side."""
        split, size, painter = self.handle().x(), self._viewport.picture, surface.painter
        for draw, left, right in ((before, 0, split), (after, split, size.width())):
            if right > left:
                painter.save()
                in_source = painter.transform()
                painter.setTransform(transform_of(self._viewport.framing).inverted()[0], combine=True)
                painter.setClipRect(QRectF(left, 0, right - left, size.height()))
                painter.setTransform(in_source)
                draw(surface)
                painter.restore()

    def is_under(self, pointer: Pointer) -> bool:
        pointer = self._in_view(pointer)
        handle, is_beside = self.handle(), 0 <= pointer.y <= self._viewport.picture.height()
        is_on_line = 0 < self.share < 1 and is_beside and pointer.is_near(handle.x(), pointer.y, _LINE_REACH)
        return is_on_line or pointer.is_near(handle.x(), handle.y(), HANDLE + 2)

    def drag(self, pointer: Pointer) -> None:
        self._on_drag(min(max(self._in_view(pointer).x / self._viewport.picture.width(), 0), 1))

    def paint(self, surface: Surface, hover: Pointer | None) -> None:
        with surface.within(self._viewport.framing) as view:
            self._paint(view)

    def _in_view(self, pointer: Pointer) -> Pointer:
        x, y = self._viewport.framing.to_result(*pointer.point)
        return dataclasses.replace(pointer, x=x, y=y)

    def _paint(self, surface: Surface) -> None:
        handle, painter = self.handle(), surface.painter
        if 0 < self.share < 1:
            line = QPainterPath(QPointF(handle.x(), 0))
            line.lineTo(handle.x(), surface.picture.height)
            surface.outline(line)
        painter.save()
        painter.translate(handle)
        painter.scale(1 / surface.scale, 1 / surface.scale)
        painter.setPen(QColor(0, 0, 0, 90))
        painter.setBrush(QColor("white"))
        painter.drawEllipse(QPointF(), HANDLE, HANDLE)
        painter.setPen(QPen(QColor("#333"), 1.6, c=Qt.PenCapStyle.RoundCap))
        painter.drawLines([QLineF(8 * side, 0, 4 * side, 4 * tip) for side in (-1, 1) for tip in (-1, 1)])
        painter.restore()

    def handle(self) -> QPointF:
        """Low in the view, where it hides no face."""
        viewport = self._viewport
        in_view = viewport.centre.y() + viewport.view.height() / 2 / viewport.scale
        y = max(min(in_view, viewport.picture.height()) - 48 / viewport.scale, 0)
        return QPointF(self.share * viewport.picture.width(), y)
