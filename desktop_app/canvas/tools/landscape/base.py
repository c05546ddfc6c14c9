"""What every landscape tool tells the panel, and the two kinds of gesture that most of them are."""

from collections.abc import Sequence
from typing import ClassVar

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainterPath, QPen, QPolygonF

from core_models.landscape.scene import Point
from desktop_app.canvas.surface import Surface
from desktop_app.canvas.tool import Pointer, Tool
from desktop_app.config.language import tr
from desktop_app.documents.landscape.document import LandscapeDocument
from desktop_app.documents.landscape.layers import layer_at
from desktop_app.editors.landscape.editor import LandscapeEditor

NEAR = 5
"""How close to something a click must be, in screen pixels."""


class LandscapeTool(Tool[LandscapeEditor]):
    advice: ClassVar[str]
    """How to use it, in a sentence or two."""
    options: ClassVar[tuple[str, ...]] = ()
    """The names of the parts of the panel that it needs."""
    sizes: ClassVar[tuple[int, int] | None] = None
    """The usual and the largest size of its brush."""

    @property
    def document(self) -> LandscapeDocument:
        return self.editor.document

    def end_erasing(self, path: Sequence[Point]) -> None:
        """End a stroke. If it rubbed out nothing because what it crossed is on another layer, say so."""
        document, before = self.document, self.document.scene
        document.end_stroke()
        layers = (layer_at(before, int(x), int(y)) for x, y in path)
        index = next((index for index in layers if index not in (None, document.active)), None)
        if document.scene is before and index is not None:
            document.choose_layer(index)
            self.editor.noticed.emit(
                tr("That is on another layer, which is now chosen. Erase again to rub it out."), []
            )


class LineTool(LandscapeTool):
    """Gathers the pointer's path. The picture follows it as it grows."""

    def __init__(self, editor: LandscapeEditor) -> None:
        super().__init__(editor)
        self.path: list[Pointer] = []

    @property
    def points(self) -> tuple[Point, ...]:
        return tuple((round(each.x, 1), round(each.y, 1)) for each in self.path)

    def follow(self) -> None:
        """The path has grown."""

    def press(self, pointer: Pointer) -> None:
        self.path = [pointer]
        self.follow()

    def drag(self, pointer: Pointer) -> None:
        if not pointer.is_near(*self.path[-1].point, 1.5):
            self.path.append(pointer)
            self.follow()

    def release(self, pointer: Pointer) -> None:
        self.path = []
        self.document.end_stroke()


def path_through(points: Sequence[Point], closed: bool = False) -> QPainterPath:
    path = QPainterPath()
    path.addPolygon(QPolygonF([QPointF(*point) for point in points]))
    if closed:
        path.closeSubpath()
    return path


def draw_trail(surface: Surface, points: Sequence[Point], color: QColor, width: float) -> None:
    """The stroke under way. It shows at once, however long its drawing takes."""
    if points:
        pen = QPen(color, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)
        surface.painter.strokePath(path_through([(points[0][0] + 0.01, points[0][1]), *points]), pen)


def draw_ring(surface: Surface, hover: Pointer | None, diameter: float) -> None:
    if hover:
        ring = QPainterPath()
        ring.addEllipse(QPointF(*hover.point), diameter / 2, diameter / 2)
        surface.outline(ring)
