"""Landscape's tools, apart from the brush."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainterPath, QPolygonF

from core_models.landscape.classes import Label
from core_models.settings import tr_noop
from desktop_app.canvas.surface import Surface
from desktop_app.canvas.tool import Pointer, Tool
from desktop_app.documents.regions import Point, Region, connected, move_region, polygon, swap_vegetation
from desktop_app.editors.landscape import LandscapeEditor


class Fill(Tool[LandscapeEditor]):
    title, key, icon = tr_noop("Fill"), "G", "format-color-fill"

    def press(self, pointer: Pointer) -> None:
        document = self.editor.document
        if pointer.is_within(document.size):
            labels, (x, y) = document.labels.values, pointer.pixel
            document.draw(*connected(labels == labels[y, x], x, y), 0 if pointer.erasing else self.editor.label)
            document.end_stroke()


class ClassPicker(Tool[LandscapeEditor]):
    title, key, icon = tr_noop("Class Picker"), "I", "eyedropper"

    def press(self, pointer: Pointer) -> None:
        if pointer.is_within(self.editor.document.size):
            self.editor.choose_label(Label(self.editor.document.labels.values[pointer.pixel[::-1]]))


class LassoFill(Tool[LandscapeEditor]):
    title, key, icon = tr_noop("Lasso Fill"), "L", "lasso"

    def __init__(self, editor: LandscapeEditor) -> None:
        super().__init__(editor)
        self._points: list[Point] = []
        self._erasing = False

    def press(self, pointer: Pointer) -> None:
        self._points, self._erasing = [pointer.point], pointer.erasing

    def drag(self, pointer: Pointer) -> None:
        self._points.append(pointer.point)

    def release(self, pointer: Pointer) -> None:
        if region := _enclosed(self._points, self.editor):
            self.editor.document.draw(*region, 0 if self._erasing else self.editor.label)
            self.editor.document.end_stroke()
        self._points = []

    def paint(self, surface: Surface, hover: Pointer | None) -> None:
        _draw_lasso(surface, self._points)


class Select(Tool[LandscapeEditor]):
    """Draw round a region, then drag it from inside."""

    title, key, icon = tr_noop("Select and Move"), "M", "selection-drag"
    _grabbed: tuple[Region, Pointer, list[Point]] | None = None

    def press(self, pointer: Pointer) -> None:
        if (region := _enclosed(self.editor.selection, self.editor)) and region.contains(*pointer.pixel):
            self._grabbed = region, pointer, self.editor.selection
        else:
            self.editor.selection = [pointer.point]

    def drag(self, pointer: Pointer) -> None:
        if not self._grabbed:
            self.editor.selection.append(pointer.point)
            return
        _, start, points = self._grabbed
        across, down = _offset(start, pointer)
        self.editor.selection = [(x + across, y + down) for x, y in points]

    def release(self, pointer: Pointer) -> None:
        if self._grabbed:
            self.drag(pointer)
            (region, start, _), self._grabbed = self._grabbed, None
            move_region(self.editor.document, region, *_offset(start, pointer))

    def paint(self, surface: Surface, hover: Pointer | None) -> None:
        _draw_lasso(surface, self.editor.selection)


class Swap(Tool[LandscapeEditor]):
    title, key, icon = tr_noop("Swap Vegetation"), "R", "swap-horizontal"
    cursor = Qt.CursorShape.PointingHandCursor

    def chosen(self) -> None:
        if self.editor.label < Label.FREEHAND:
            self.editor.choose_label(Label.WARM)

    def press(self, pointer: Pointer) -> None:
        editor = self.editor
        if pointer.is_within(editor.document.size):
            swap_vegetation(editor.document, *pointer.pixel, editor.label, _enclosed(editor.selection, editor))

    def paint(self, surface: Surface, hover: Pointer | None) -> None:
        _draw_lasso(surface, self.editor.selection)


def _enclosed(points: list[Point], editor: LandscapeEditor) -> Region | None:
    region = polygon(points, editor.document.labels.bounds) if len(points) > 2 else None
    return region if region and not region.area.is_empty else None


def _draw_lasso(surface: Surface, points: list[Point]) -> None:
    path = QPainterPath()
    path.addPolygon(QPolygonF([QPointF(*point) for point in points]))
    path.closeSubpath()
    surface.outline(path, dashed=True)


def _offset(start: Pointer, end: Pointer) -> tuple[int, int]:
    return round(end.x - start.x), round(end.y - start.y)
