from collections.abc import Callable

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainterPath, QPen

from desktop_app.canvas.drawing import Scene
from desktop_app.canvas.tool import Pointer, Tool
from desktop_app.canvas.viewport import Viewport
from desktop_app.pyramid import Pyramid

_HANDLE = 14


class Divider(Tool):
    """The before/after line, dragged by its handle whatever tool is chosen."""

    cursor = Qt.CursorShape.SplitHCursor

    def __init__(self, viewport: Viewport, on_drag: Callable[[float], object]) -> None:
        self._viewport, self._on_drag = viewport, on_drag
        self.share = 0.0
        """How much of the picture's width, from the left, shows the original."""

    def draw_comparison(self, scene: Scene, before: Pyramid, after: Pyramid) -> None:
        split, width, height = self._handle().x(), scene.picture.width, scene.picture.height
        for pyramid, left, right in ((before, 0, split), (after, split, width)):
            if right > left:
                scene.painter.save()
                scene.painter.setClipRect(QRectF(left, 0, right - left, height))
                scene.draw_pyramid(pyramid)
                scene.painter.restore()

    def is_under(self, pointer: Pointer) -> bool:
        return pointer.is_near(self._handle().x(), self._handle().y(), _HANDLE + 2)

    def drag(self, pointer: Pointer) -> None:
        self._on_drag(min(max(pointer.x / self._viewport.picture.width(), 0), 1))

    def paint(self, scene: Scene, hover: Pointer | None) -> None:
        handle, painter = self._handle(), scene.painter
        if 0 < self.share < 1:
            line = QPainterPath(QPointF(handle.x(), 0))
            line.lineTo(handle.x(), scene.picture.height)
            scene.outline(line)
        painter.save()
        painter.translate(handle)
        painter.scale(1 / scene.scale, 1 / scene.scale)
        painter.setPen(QColor(0, 0, 0, 90))
        painter.setBrush(QColor("white"))
        painter.drawEllipse(QPointF(), _HANDLE, _HANDLE)
        painter.setPen(QPen(QColor("#333"), 1.6, c=Qt.PenCapStyle.RoundCap))
        painter.drawLines([QLineF(8 * side, 0, 4 * side, 4 * tip) for side in (-1, 1) for tip in (-1, 1)])
        painter.restore()

    def _handle(self) -> QPointF:
        """Low in the view, where it hides no face."""
        viewport = self._viewport
        in_view = viewport.centre.y() + viewport.view.height() / 2 / viewport.scale
        y = max(min(in_view, viewport.picture.height()) - 48 / viewport.scale, 0)
        return QPointF(self.share * viewport.picture.width(), y)
