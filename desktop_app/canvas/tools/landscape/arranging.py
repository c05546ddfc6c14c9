"""The tools that place, select, move, scale and vary."""

import math
from dataclasses import replace
from typing import ClassVar

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainterPath, QPen

from core_models.bounds import Bounds
from core_models.landscape.classes import Label
from core_models.landscape.drawing.picking import mountain_at
from core_models.landscape.drawing.things import THINGS
from core_models.landscape.edits import vary
from core_models.landscape.scene import Point, Scene, Thing
from core_models.landscape.writing import Inscription, Seal
from core_models.settings import tr_noop
from desktop_app.canvas.surface import Surface
from desktop_app.canvas.tool import Pointer
from desktop_app.canvas.tools.landscape.base import NEAR, LandscapeTool, path_through
from desktop_app.documents.landscape.cuttings import Selection, scenery_at
from desktop_app.documents.landscape.document import Floating
from desktop_app.documents.landscape.items import Item, Placement, exchanged, items_at
from desktop_app.documents.landscape.layers import layer_at
from desktop_app.documents.regions import polygon
from desktop_app.editors.landscape.scribe import Scribe

_HANDLE = 4
"""Half a corner handle's side, in screen pixels."""


class Move(LandscapeTool):
    title, key, icon = tr_noop("Move"), "V", "cursor-move"
    advice = tr_noop("Click a mountain, a tree or anything on them. Drag it to move it, or a corner to scale it.")
    cursor = Qt.CursorShape.ArrowCursor
    takes: ClassVar[type | None] = None
    """The only kind of item that a click picks up."""
    moves_regions = True
    _pressed: Pointer | None = None
    _pivot: Point | None = None
    """Set while a corner is dragged."""
    _floating: Floating | None = None
    _placement = Placement()
    _gesture: object = None

    def press_elsewhere(self, pointer: Pointer) -> bool:
        """The press was on no item and outside the selection. Return whether a drag should now move the selection."""
        document, index = self.document, layer_at(self.document.scene, *pointer.pixel)
        if index is not None:
            document.choose_layer(index)
        document.select(None if index is None else scenery_at(document.scene, index, *pointer.pixel))
        return document.selection is not None

    def press(self, pointer: Pointer) -> None:
        document, selection = self.document, self.document.selection
        self._pressed, self._floating, self._placement, self._gesture = pointer, None, Placement(), None
        self._pivot = None if pointer.erasing else self._opposite_corner(pointer)
        item = self._item_at(pointer)
        if pointer.erasing:
            self._pressed = None
            if item:
                document.commit(exchanged(document.scene, [item]))
        elif self._pivot or (selection and self._is_grabbed(selection, item, pointer)):
            return
        elif item:
            document.select(Selection(items=(item,)))
        elif not self.press_elsewhere(pointer):
            self._pressed = None

    def drag(self, pointer: Pointer) -> None:
        document, start = self.document, self._pressed
        if not (start and document.selection) or (not self._floating and pointer.is_near(*start.point, 3)):
            return
        self._floating, box = self._floating or document.lift(), document.selection.bounds(document.settings)
        if self._pivot:
            factor = math.dist(pointer.point, self._pivot) / max(math.dist(start.point, self._pivot), 1)
            self._placement = Placement.about(self._pivot, self.editor.limited_scale(box, factor))
        else:  # Some of it stays on the paper, where it can be picked up again.
            width, height = document.size
            dx = min(max(round(pointer.x - start.x), 4 - box.right), width - 4 - box.left)
            dy = min(max(round(pointer.y - start.y), 4 - box.bottom), height - 4 - box.top)
            self._placement = Placement(1, dx, dy)
        floating = self._floating.then(self._placement)
        document.propose(lambda: floating.set_down()[0])

    def release(self, pointer: Pointer) -> None:
        if self._floating:
            self.document.set_down(self._floating.then(self._placement), self._gesture)
        self._pressed, self._floating, self._placement = None, None, Placement()

    def paint(self, surface: Surface, hover: Pointer | None) -> None:
        if not (selection := self.document.selection):
            return
        box, painter = self._placement.box(selection.bounds(self.document.settings)), surface.painter
        if not selection.region or self._floating:
            frame = QPainterPath()
            frame.addRect(QRectF(box.left, box.top, box.width, box.height))
            surface.outline(frame, dashed=True)
        painter.setPen(QPen(QColor("#333"), 0))
        painter.setBrush(QColor("white"))
        half = QPointF(1, 1) * _HANDLE / surface.scale
        for corner in _handles(box, surface.scale):
            painter.drawRect(QRectF(QPointF(*corner) - half, QPointF(*corner) + half))

    def _item_at(self, pointer: Pointer) -> Item | None:
        items = items_at(self.document.scene, pointer.point, NEAR / pointer.scale)
        return next((item for item in items if self.takes is None or isinstance(item, self.takes)), None)

    def _is_grabbed(self, selection: Selection, item: Item | None, pointer: Pointer) -> bool:
        if not selection.region:
            return any(each is item for each in selection.items)
        if not (self.moves_regions and selection.region.contains(*pointer.pixel)):
            return False
        # A selected mountain must not keep a click from the tree or the hut that stands on it.
        return selection.is_lasso or self.document.is_floating

    def _opposite_corner(self, pointer: Pointer) -> Point | None:
        if not self.document.selection:
            return None
        box = self.document.selection.bounds(self.document.settings)
        corners, reach = _corners(box), min(_HANDLE + 3, pointer.scale * min(box.width, box.height) / 3)
        for index, handle in enumerate(_handles(box, pointer.scale)):
            if pointer.is_near(*corners[index], reach) or pointer.is_near(*handle, _HANDLE + 1):
                return corners[index - 2]
        return None


class Select(Move):
    title, key, icon = tr_noop("Select"), "M", "selection-drag"
    advice = tr_noop("Draw round a region, then drag it, or a corner. Other tools then paint only inside it.")
    cursor, takes = Qt.CursorShape.CrossCursor, type(None)
    _lasso: list[Point] | None = None

    def press_elsewhere(self, pointer: Pointer) -> bool:
        self.document.select(None)
        self._lasso = [pointer.point]
        return False

    def drag(self, pointer: Pointer) -> None:
        super().drag(pointer) if self._lasso is None else self._lasso.append(pointer.point)

    def release(self, pointer: Pointer) -> None:
        lasso, self._lasso = self._lasso, None
        if lasso and len(lasso) > 2 and (region := polygon(lasso, self.document.scene.bounds)).where.sum() > 16:
            self.document.select(Selection(region, is_lasso=True))
        super().release(pointer)

    def paint(self, surface: Surface, hover: Pointer | None) -> None:
        surface.outline(path_through(self._lasso or [], closed=True), dashed=True)
        super().paint(surface, hover)


class ThingTool(Move):
    title, key, icon = tr_noop("Boats and Huts"), "P", "sail-boat"
    advice = tr_noop("Choose one, and click where it stands. Drag it to move it, or a corner to scale it.")
    options, cursor, takes = ("things",), Qt.CursorShape.CrossCursor, Thing
    moves_regions = False
    _last_placed = ""

    def chosen(self) -> None:
        self.editor.draw_specimens(of_things=True)

    def press_elsewhere(self, pointer: Pointer) -> bool:
        document, kind = self.document, self.editor.thing
        if not pointer.is_within(document.size):
            document.select(None)
            return False
        thing = Thing(kind, *pointer.pixel, THINGS[kind].size * self.editor.unit, seed=len(document.scene.things))
        self._gesture, self._last_placed = object(), kind
        document.commit(exchanged(document.scene, added=[thing]), self._gesture, Selection(items=(thing,)))
        return True

    def _item_at(self, pointer: Pointer) -> Item | None:
        """A kind that has just been chosen is placed even on another thing, as a figure is in a pavilion."""
        return super()._item_at(pointer) if pointer.erasing or self.editor.thing == self._last_placed else None


class InscriptionTool(Move):
    title, key, icon = tr_noop("Inscription"), "C", "format-text-rotation-vertical"
    advice = tr_noop("Type here, then drag the writing into place. Click elsewhere to begin another.")
    options, cursor = ("inscription",), Qt.CursorShape.IBeamCursor
    takes: ClassVar[type] = Inscription
    moves_regions = False

    @property
    def scribe(self) -> Scribe:
        return self.editor.inscriber

    def press_elsewhere(self, pointer: Pointer) -> bool:
        if pointer.is_within(self.document.size):
            half = self.scribe.settings.size * (0.8 if self.takes is Inscription else 0.5)
            self.scribe.begin_at((pointer.x + half, pointer.y - half))
        return False

    def paint(self, surface: Surface, hover: Pointer | None) -> None:
        super().paint(surface, hover)
        if spot := self.scribe.spot:
            side, frame = self.scribe.settings.size * (1.6 if self.takes is Inscription else 1), QPainterPath()
            frame.addRect(QRectF(spot[0] - side, spot[1], side, side))
            surface.outline(frame, dashed=True)


class SealTool(InscriptionTool):
    title, key, icon = tr_noop("Seal"), "S", "stamper"
    advice = tr_noop("Type a name, then drag it into place.")
    options, takes = ("seal",), Seal

    @property
    def scribe(self) -> Scribe:
        return self.editor.carver


class Vary(LandscapeTool):
    title, key, icon = tr_noop("Vary"), "Q", "dice-multiple-outline"
    advice = tr_noop("Click a mountain, a tree, a boat or a hut to draw it another way. The rest stays as it is.")
    cursor = Qt.CursorShape.PointingHandCursor

    def press(self, pointer: Pointer) -> None:
        document, scene = self.document, self.document.scene
        if thing := next((item for item in items_at(scene, pointer.point, 0) if isinstance(item, Thing)), None):
            document.commit(exchanged(scene, [thing], [replace(thing, seed=thing.seed + 1)]))
        elif pointer.is_within(document.size) and (seen := _seen_at(scene, *pointer.pixel)):
            index, label = seen
            if label not in document.locked:
                document.commit(vary(scene, index, *pointer.pixel))


def _seen_at(scene: Scene, x: int, y: int) -> tuple[int, int] | None:
    """The layer and the label of the tree or the mountain that shows at a pixel."""
    index = layer_at(scene, x, y)
    if index is not None and (label := int(scene.layers[index].labels[y, x])) > Label.ROCK:
        return index, label
    found = mountain_at(scene, (index for index, layer in enumerate(scene.layers) if layer.visible), x, y)
    return (found[0], Label.ROCK) if found else None


def _handles(box: Bounds, scale: float) -> list[Point]:
    """Their centres. They stand outside the corners, or they would hide a small seal."""
    out = _HANDLE / scale
    return [(x + (out if x == box.right else -out), y + (out if y == box.bottom else -out)) for x, y in _corners(box)]


def _corners(box: Bounds) -> list[Point]:
    return [(box.left, box.top), (box.right, box.top), (box.right, box.bottom), (box.left, box.bottom)]
