"""What lies on top of a scene's layers, and is moved or removed whole."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.drawing.things import draw_thing
from core_models.landscape.scene import InkStroke, Point, Scene, Thing, Waterfall
from core_models.landscape.settings import PaintSettings
from core_models.landscape.writing import Inscription, Seal
from core_models.settings import settings_of

Item = Waterfall | InkStroke | Thing | Inscription | Seal
_FIELDS = {Waterfall: "waterfalls", InkStroke: "strokes", Thing: "things", Inscription: "inscriptions", Seal: "seals"}
"""From bottom to top."""


class Placement(NamedTuple):
    """A point goes to (x * across + dx, y * |across| + dy), so a negative `across` flips from left to right."""

    across: float = 1
    dx: float = 0
    dy: float = 0

    @staticmethod
    def about(pivot: Point, across: float) -> "Placement":
        return Placement(across, pivot[0] * (1 - across), pivot[1] * (1 - abs(across)))

    @property
    def scale(self) -> float:
        return abs(self.across)

    def then(self, later: "Placement") -> "Placement":
        return Placement(self.across * later.across, *later.point(self.dx, self.dy))

    def point(self, x: float, y: float) -> Point:
        return round(x * self.across + self.dx, 2), round(y * self.scale + self.dy, 2)

    def pixel(self, x: float, y: float) -> tuple[int, int]:
        x, y = self.point(x + 0.5, y + 0.5)
        return int(x // 1), int(y // 1)

    def box(self, box: Bounds) -> Bounds:
        (first, top), (second, bottom) = self.point(*box[:2]), self.point(*box[2:])
        left, top, right, bottom = (
            int((edge + 0.5) // 1) for edge in (min(first, second), top, max(first, second), bottom)
        )
        return Bounds(left, top, max(right, left + 1), max(bottom, top + 1))


def items_of(scene: Scene) -> Iterator[Item]:
    """From bottom to top."""
    for field in _FIELDS.values():
        yield from getattr(scene, field)


def exchanged(scene: Scene, removed: Iterable[Item] = (), added: Iterable[Item] = ()) -> Scene:
    """Return the scene without these very items, and with others on top of their kind."""
    gone = set(map(id, removed))
    items = [*(item for item in items_of(scene) if id(item) not in gone), *added]
    fields: dict[str, Any] = {
        field: tuple(item for item in items if type(item) is kind) for kind, field in _FIELDS.items()
    }
    return replace(scene, **fields)


def bounds_of(item: Item, settings: PaintSettings) -> Bounds:
    if isinstance(item, InkStroke | Waterfall):
        points = np.array(item.points)[:, :2].astype(int)
        return Bounds(*points.min(0).tolist(), *points.max(0).tolist()).grown(int(item.width / 2) + 2)
    return draw_thing(item, settings).bounds if isinstance(item, Thing) else item.bounds


def items_at(scene: Scene, point: Point, reach: float) -> Iterator[Item]:
    """Yield the items within `reach` of a point, from the top down."""
    for item in reversed(list(items_of(scene))):
        if isinstance(item, InkStroke | Waterfall):
            line = np.array(item.points, np.float32)[:, :2]
            if -cv2.pointPolygonTest(np.vstack([line, line[::-1]]), point, True) <= reach + item.width / 2:
                yield item
        else:
            left, top, right, bottom = bounds_of(item, scene.settings)
            if left <= point[0] < right and top <= point[1] < bottom:
                yield item


def placed(item: Item, placement: Placement) -> Item:
    """Return the item moved, scaled or flipped. Writing is never mirrored."""
    scale = placement.scale
    if isinstance(item, InkStroke | Waterfall):
        points: Any = tuple((*placement.point(*point[:2]), *point[2:]) for point in item.points)
        return replace(item, points=points, width=item.width * scale)
    x, y = placement.point(item.x, item.y)
    if isinstance(item, Thing):
        return replace(item, x=x, y=y, size=item.size * scale, flipped=item.flipped != (placement.across < 0))
    settings: Any = item.settings
    if settings:  # So that new words keep the new size.
        size = next(each for each in settings_of(type(settings)) if each.name == "size")
        settings = replace(settings, size=int(np.clip(round(settings.size * scale), size.low, size.high)))
    return replace(item, x=x, y=y, height=item.height * scale, settings=settings)
