"""Selections, and what they hold once it is lifted to be moved, flipped, scaled, copied or thrown away."""

from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.classes import Label
from core_models.landscape.drawing.composition import distance_at
from core_models.landscape.drawing.masses import as_points, box_of, mask_of, mass_at, survey
from core_models.landscape.drawing.trees.choices import claim_of, find_patches, move_trees
from core_models.landscape.edits import with_layer
from core_models.landscape.scene import InkStroke, Layer, Mass, Scene, TreeChoice, Waterfall
from core_models.landscape.settings import PaintSettings
from desktop_app.documents.landscape.items import Item, Placement, bounds_of, exchanged, items_of, placed
from desktop_app.documents.landscape.layers import Target, placed_mass
from desktop_app.documents.regions import Region, surroundings

_WHOLE = 0.8
"""A mountain or a line goes whole if this share of it is selected."""


@dataclass(frozen=True, eq=False)
class Selection:
    """A lasso holds whatever lies in its region, and confines painting. Otherwise it holds what was clicked."""

    region: Region | None = None
    items: tuple[Item, ...] = ()
    mass: Mass | None = None
    is_lasso: bool = False

    def bounds(self, settings: PaintSettings) -> Bounds:
        boxes = [self.region.area] if self.region else [bounds_of(item, settings) for item in self.items]
        return reduce(Bounds.joined, boxes)

    @cached_property
    def outlines(self) -> list[np.ndarray]:
        """The region's edges, each (N, 2)."""
        if not self.region:
            return []
        mask, corner = self.region.where.astype(np.uint8), self.region.area[:2]
        return [each[:, 0] for each in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE, offset=corner)[0]]

    def placed(self, placement: Placement) -> "Selection":
        region = self.region
        if region:
            area = placement.box(region.area)
            region = Region(area, _fitted(region.where.view(np.uint8), area, placement).view(bool))
        return replace(self, region=region, items=tuple(placed(item, placement) for item in self.items), mass=None)


@dataclass(frozen=True, eq=False)
class Cutting:
    selection: Selection
    """With all the items that it holds."""
    area: Bounds | None = None
    labels: np.ndarray | None = None
    """uint8, as large as `area`."""
    masses: tuple[tuple[int, Mass], ...] = ()
    """Each with its place in its layer, from far to near."""
    trees: tuple[TreeChoice, ...] = ()

    def placed(self, placement: Placement) -> "Cutting":
        selection = self.selection.placed(placement)
        if self.area is None or self.labels is None:
            return Cutting(selection)
        area = placement.box(self.area)
        masses = tuple((place, placed_mass(mass, placement)) for place, mass in self.masses)
        trees = tuple(_placed_tree(choice, placement) for choice in self.trees)
        return Cutting(selection, area, _fitted(self.labels, area, placement), masses, trees)


def scenery_at(scene: Scene, index: int, x: int, y: int) -> Selection | None:
    """Return the tree at a pixel of a layer, or the mountain with the trees and the falls that are on it."""
    layer = scene.layers[index]
    patches = list(find_patches(layer.labels, layer.trees))
    if patch := next((patch for patch in patches if patch.holds(x, y)), None):
        return Selection(Region(patch.bounds, patch.mask))
    if not (mass := mass_at(layer, x, y)):
        return None
    body = mask_of(np.array(mass.outline), scene.bounds).view(bool)
    for patch in patches:
        rows, columns = np.nonzero(patch.mask)
        foot = patch.bounds.left + columns.mean(), patch.bounds.bottom
        if mass_at(layer, *foot, reach=0.5 * np.ptp(rows)) is mass:
            body[patch.bounds.slices] |= patch.mask
        else:
            body[patch.bounds.slices] &= ~patch.mask
    if not (region := Region.of(body)):
        return None
    return Selection(region, tuple(fall for fall in scene.waterfalls if _holds(region, fall)), mass)


def cut(scene: Scene, target: Target, selection: Selection, close_gap: bool = True) -> tuple[Scene, Cutting]:
    """Return the scene without what is selected, and that part. A mountain leaves whole the ones that it hid."""
    region, layer = selection.region, scene.layers[target.index]
    if region and selection.is_lasso:
        selection = replace(selection, items=tuple(item for item in items_of(scene) if _holds(region, item)))
    rest = exchanged(scene, selection.items) if selection.items else scene
    if not region or not layer.visible:
        return rest, Cutting(selection)
    found, old = survey(layer), layer.labels
    is_rock_free, is_foliage = Label.ROCK not in target.locked, old > Label.ROCK
    lifted = region.over(scene.bounds) & target.allows(old, scene.bounds) & (old != Label.CLOUD)
    if not selection.is_lasso:
        lifted &= is_foliage
    going = _going(layer, selection) if is_rock_free else {}
    claimed, behind = np.zeros((2, *old.shape), np.uint8)
    for place, outline in enumerate(found.outlines):
        cv2.fillPoly(claimed if place in going else behind, [outline], 1)
    whole = claimed.view(bool) & found.land
    carried = np.where(lifted, old, whole.view(np.uint8))
    lifted |= whole & ~is_foliage
    if not (area := Bounds.around(carried)):
        return rest, Cutting(selection)
    labels = np.where(lifted, 0, old).astype(np.uint8)
    if close_gap and (gap := Region.of(lifted & ~whole & ~is_foliage)):
        np.copyto(labels[gap.area.slices], surroundings(np.minimum(old, Label.ROCK), gap), "unsafe", gap.where)
    keeps_ground = close_gap or not (selection.is_lasso and is_rock_free)
    labels[lifted & found.land & behind.view(bool) & (whole | (is_foliage & keeps_ground))] = Label.ROCK
    choices = move_trees(layer, lifted, 0, 0, partial(distance_at, layer))
    trees = tuple(choice for choice in choices if lifted[int(choice.y), int(choice.x)])
    masses = tuple(mass for place, mass in enumerate(found.masses) if place not in going)
    kept = tuple(choice for choice in choices if choice not in trees)
    rest = with_layer(rest, target.index, labels=labels, masses=masses, trees=kept)
    return rest, Cutting(selection, area, carried[area.slices].copy(), tuple(going.items()), trees)


def paste(
    scene: Scene, target: Target, cutting: Cutting, placement: Placement, source: Layer | None = None
) -> tuple[Scene, Selection]:
    """Set a cutting down, and return the scene and the selection that holds it there.

    Nothing lands on a locked class. With `source`, the layer that it was cut from, those parts go back there.
    """
    moved, layer = cutting.placed(placement), scene.layers[target.index]
    scene = exchanged(scene, added=moved.selection.items)
    if moved.area is None or moved.labels is None:
        return scene, moved.selection
    labels, landing = layer.labels.copy(), moved.area.clipped(scene.bounds)
    if not landing.is_empty:
        blocked = Region(landing, ~target.allows((source or layer).labels, landing))
        if source and cutting.area and blocked.where.any():
            stays = _fitted(blocked.over(moved.area).view(np.uint8), cutting.area, placement) * cutting.labels > 0
            labels[cutting.area.slices][stays] = source.labels[cutting.area.slices][stays]
        arriving = moved.labels[landing.inside(moved.area).slices]
        # Rock goes behind any foliage that is there.
        lands = ~blocked.where & (arriving >= labels[landing.slices].clip(Label.ROCK, Label.FREEHAND))
        labels[landing.slices][lands] = arriving[lands]
    masses = list(survey(layer).masses)
    for place, mass in moved.masses:
        masses.insert(place if source else len(masses), mass)
    changes = {"labels": labels, "masses": tuple(masses), "trees": layer.trees + moved.trees, "visible": True}
    return with_layer(scene, target.index, **changes), moved.selection


def _going(layer: Layer, selection: Selection) -> dict[int, Mass]:
    found, going = survey(layer), {}
    for place, (mass, outline) in enumerate(zip(found.masses, found.outlines, strict=True)):
        box = box_of(outline)
        is_lassoed = selection.is_lasso and selection.region
        share = is_lassoed.over(box)[mask_of(outline, box).view(bool)].mean() if is_lassoed else 0
        if mass is selection.mass or share > _WHOLE:
            going[place] = mass
    return going


def _holds(region: Region, item: Item) -> bool:
    points = item.points if isinstance(item, InkStroke | Waterfall) else [(item.x, item.y)]
    share = sum(bool(region.contains(int(point[0]), int(point[1]))) for point in points) / len(points)
    return share > (0.5 if isinstance(item, Waterfall) else _WHOLE)


def _placed_tree(choice: TreeChoice, placement: Placement) -> TreeChoice:
    x, y = placement.pixel(choice.x, choice.y)
    outline = np.array([placement.pixel(*point) for point in claim_of(choice).tolist()], int).reshape(-1, 2) - (x, y)
    shift = choice.shift[0] + int(x - choice.x), choice.shift[1] + int(y - choice.y)
    return replace(choice, x=x, y=y, shift=shift, outline=as_points(outline))


def _fitted(values: np.ndarray, area: Bounds, placement: Placement) -> np.ndarray:
    values = cv2.flip(values, 1) if placement.across < 0 else values
    return cv2.resize(values, (area.width, area.height), interpolation=cv2.INTER_NEAREST_EXACT)
