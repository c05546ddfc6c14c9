"""Edits of a scene's layers. Each takes a scene and returns a new one, or the same one if nothing changes.

Painting on a hidden layer shows it, or the stroke would seem to do nothing.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import reduce

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.classes import Label
from core_models.landscape.drawing.marks import Figure
from core_models.landscape.drawing.masses import as_points, mask_of, outlines_of, survey
from core_models.landscape.drawing.ridge import mountain_mask
from core_models.landscape.drawing.rough import draw_rough
from core_models.landscape.drawing.trees import with_species
from core_models.landscape.edits import add_mountain, with_labels, with_layer
from core_models.landscape.scene import Layer, Mass, Point, Scene
from desktop_app.documents.landscape.items import Placement, exchanged, items_of, placed
from desktop_app.documents.regions import Region

UNCOVER = -1
"""In place of a label: take foliage away, and leave whatever it hid."""
_SAME_DISTANCE = 0.15
"""Mountains whose distances differ by less than this stand in the order in which they were drawn."""


@dataclass(frozen=True, eq=False)
class Target:
    """Where a tool may paint."""

    index: int
    locked: frozenset[Label] = frozenset()
    within: Region | None = None

    def allows(self, labels: np.ndarray, area: Bounds) -> np.ndarray:
        """Return which pixels of `area` may change, as bool (H, W)."""
        unlocked = np.ones((area.height, area.width), bool)
        for label in self.locked:
            unlocked &= labels[area.slices] != label.value
        return unlocked & self.within.over(area) if self.within else unlocked


def painted(scene: Scene, target: Target, marks: Sequence[tuple[Region, int]], species: str | None = None) -> Scene:
    """Give regions their labels. Foliage that they paint or join takes the `species`, if one is given."""
    layer = scene.layers[target.index]
    labels, planted = layer.labels.copy(), np.zeros(layer.labels.shape, bool)
    for (area, where), value in marks:
        where, part = where & target.allows(layer.labels, area), labels[area.slices]
        if value == UNCOVER:
            np.copyto(part, survey(layer).land[area.slices], where=where & (part > Label.ROCK))
        else:
            part[where], planted[area.slices][where] = value, value > Label.ROCK
    after = with_labels(scene, target.index, labels)
    trees = after.layers[target.index].trees
    trees = with_species(after.layers[target.index], planted, species) if species else trees
    if trees == layer.trees and np.array_equal(labels, layer.labels):
        return scene
    return with_layer(after, target.index, trees=trees, visible=True)


def with_mountain(scene: Scene, target: Target, ridge: Sequence[Point], distance: float | None = None) -> Scene:
    raised = add_mountain(scene, target.index, ridge)
    if raised is scene or Label.CLOUD in target.locked:
        return scene
    if distance is not None:
        ordered = _at_distance(raised.layers[target.index].masses, survey(scene.layers[target.index]).masses, distance)
        raised = with_layer(raised, target.index, masses=ordered)
    if target.within:
        old, new = scene.layers[target.index], raised.layers[target.index]
        labels = np.where(target.within.over(scene.bounds), new.labels, old.labels)
        # Over old rock it would show outside the selection too, unless it is cut to shape.
        masses = [mass if mass in survey(old).masses else _cut_to(mass, target.within) for mass in new.masses]
        raised = with_layer(raised, target.index, labels=labels, masses=tuple(filter(None, masses)))
    return raised if scene.layers[target.index].visible else with_layer(raised, target.index, visible=True)


def rough_marks(scene: Scene, target: Target, marks: Sequence[tuple[Region, int]]) -> list[Figure]:
    """Draw roughly what `painted` adds, for marks of one class."""
    box = reduce(Bounds.joined, (region.area for region, _ in marks))
    mask = np.zeros((box.height, box.width), bool)
    for (area, where), _ in marks:
        mask[area.inside(box).slices] |= where
    return draw_rough(marks[-1][1], box, mask & target.allows(scene.layers[target.index].labels, box), scene.settings)


def rough_mountain(scene: Scene, target: Target, ridge: Sequence[Point]) -> list[Figure]:
    """Draw roughly what `with_mountain` adds."""
    box, mask = mountain_mask(ridge, scene.bounds)
    if box.is_empty or Label.CLOUD in target.locked:
        return []
    return draw_rough(Label.ROCK, box, mask & target.within.over(box) if target.within else mask, scene.settings)


def layer_for(scene: Scene, active: int, distance: float) -> int:
    """Return the index of the layer that best holds a mountain at a distance. One with none of its own holds any."""

    def misfit(index: int) -> tuple[float, bool]:
        own = scene.layers[index].distance
        return 0 if own is None else abs(own - distance), index != active

    return min((index for index, layer in enumerate(scene.layers) if layer.visible or index == active), key=misfit)


def layer_at(scene: Scene, x: int, y: int) -> int | None:
    """Return the index of the nearest visible layer that has rock or foliage at a pixel."""
    if not (0 <= x < scene.width and 0 <= y < scene.height):
        return None
    indices = reversed(range(len(scene.layers)))
    return next((index for index in indices if scene.layers[index].visible and scene.layers[index].labels[y, x]), None)


def reframed(scene: Scene, left: int, top: int, right: int, bottom: int) -> Scene:
    """Add bare paper on each side. Mountains and trees keep their brushwork."""
    placement, (x, y) = Placement(1, left, top), scene.settings.origin

    def extended(layer: Layer) -> Layer:
        masses = tuple(placed_mass(mass, placement) for mass in survey(layer).masses)
        trees = tuple(replace(choice, x=choice.x + left, y=choice.y + top) for choice in layer.trees)
        return replace(layer, labels=np.pad(layer.labels, ((top, bottom), (left, right))), masses=masses, trees=trees)

    return replace(
        exchanged(scene, items_of(scene), [placed(item, placement) for item in items_of(scene)]),
        width=left + scene.width + right,
        height=top + scene.height + bottom,
        settings=replace(scene.settings, origin=(x - left, y - top)),
        layers=tuple(map(extended, scene.layers)),
    )


def placed_mass(mass: Mass, placement: Placement) -> Mass:
    def moved(points: Iterable[tuple[int, int]]) -> tuple[tuple[int, int], ...]:
        return tuple(placement.pixel(*point) for point in points)

    return replace(mass, outline=moved(mass.outline), plan=moved(mass.plan), anchor=placement.pixel(*mass.anchor))


def _at_distance(masses: Sequence[Mass], old: Sequence[Mass], distance: float) -> tuple[Mass, ...]:
    """Give the masses that are not `old` a distance, and stand them behind nearer ones and before farther ones."""
    new = [replace(mass, distance=distance) for mass in masses if mass not in old]
    place = next((k for k, mass in enumerate(masses) if mass not in old), 0)
    place = max([place, *(k + 1 for k, mass in enumerate(old) if mass.distance > distance + _SAME_DISTANCE)])
    place = min([place, *(k for k, mass in enumerate(old) if mass.distance < distance - _SAME_DISTANCE)])
    return (*old[:place], *new, *old[place:])


def _cut_to(mass: Mass, region: Region) -> Mass | None:
    inside = mask_of(np.array(mass.outline), region.area) & region.where
    pieces = outlines_of(inside, region.area[:2])
    return replace(mass, outline=as_points(max(pieces, key=cv2.contourArea)), plan=()) if pieces else None
