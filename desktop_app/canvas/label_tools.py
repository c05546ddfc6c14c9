"""Landscape's tools, apart from the brush."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainterPath, QPolygonF

from desktop_app.canvas.drawing import Scene
from desktop_app.canvas.tool import Pointer, Tool
from desktop_app.documents.landscape import LandscapeDocument
from desktop_app.documents.regions import Point, Region, connected, move_region, polygon, swap_vegetation


class Fill(Tool):
    def __init__(self, document: LandscapeDocument, label: Callable[[], int]) -> None:
        self._document, self._label = document, label

    def press(self, pointer: Pointer) -> None:
        if pointer.is_within(self._document.size):
            labels, (x, y) = self._document.labels.values, pointer.pixel
            self._document.draw(*connected(labels == labels[y, x], x, y), 0 if pointer.erasing else self._label())
            self._document.end_stroke()


class Picker(Tool):
    def __init__(self, size: Callable[[], tuple[int, int]], on_pick: Callable[[int, int], object]) -> None:
        self._size, self._on_pick = size, on_pick

    def press(self, pointer: Pointer) -> None:
        if pointer.is_within(self._size()):
            self._on_pick(*pointer.pixel)


class _Lasso(Tool):
    def __init__(self, document: LandscapeDocument) -> None:
        self._document = document
        self._points: list[Point] = []

    def press(self, pointer: Pointer) -> None:
        self._points = [pointer.point]

    def drag(self, pointer: Pointer) -> None:
        self._points.append(pointer.point)

    def paint(self, scene: Scene, hover: Pointer | None) -> None:
        path = QPainterPath()
        path.addPolygon(QPolygonF([QPointF(*point) for point in self._points]))
        path.closeSubpath()
        scene.outline(path, dashed=True)

    def enclosed(self) -> Region | None:
        region = polygon(self._points, self._document.labels.bounds) if len(self._points) > 2 else None
        return region if region and not region.area.is_empty else None


class LassoFill(_Lasso):
    def __init__(self, document: LandscapeDocument, label: Callable[[], int]) -> None:
        super().__init__(document)
        self._label = label
        self._erasing = False

    def press(self, pointer: Pointer) -> None:
        super().press(pointer)
        self._erasing = pointer.erasing

    def release(self, pointer: Pointer) -> None:
        if region := self.enclosed():
            self._document.draw(*region, 0 if self._erasing else self._label())
            self._document.end_stroke()
        self._points = []


class Select(_Lasso):
    """Draw round a region, then drag it from inside."""

    def __init__(self, document: LandscapeDocument) -> None:
        super().__init__(document)
        self._grabbed: tuple[Region, Pointer, list[Point]] | None = None

    def clear(self) -> None:
        self._points, self._grabbed = [], None

    def press(self, pointer: Pointer) -> None:
        if (region := self.enclosed()) and region.contains(*pointer.pixel):
            self._grabbed = region, pointer, self._points
        else:
            super().press(pointer)

    def drag(self, pointer: Pointer) -> None:
        if not self._grabbed:
            super().drag(pointer)
            return
        _, start, points = self._grabbed
        across, down = _offset(start, pointer)
        self._points = [(x + across, y + down) for x, y in points]

    def release(self, pointer: Pointer) -> None:
        if self._grabbed:
            self.drag(pointer)
            (region, start, _), self._grabbed = self._grabbed, None
            move_region(self._document, region, *_offset(start, pointer))


class Swap(Tool):
    cursor = Qt.CursorShape.PointingHandCursor

    def __init__(self, document: LandscapeDocument, label: Callable[[], int], selection: Select) -> None:
        self._document, self._label, self._selection = document, label, selection

    def press(self, pointer: Pointer) -> None:
        if pointer.is_within(self._document.size):
            swap_vegetation(self._document, *pointer.pixel, self._label(), self._selection.enclosed())

    def paint(self, scene: Scene, hover: Pointer | None) -> None:
        self._selection.paint(scene, hover)


def _offset(start: Pointer, end: Pointer) -> tuple[int, int]:
    return round(end.x - start.x), round(end.y - start.y)
