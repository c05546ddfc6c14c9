"""Patches of foliage, and what the artist has chosen for each."""

import weakref
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.classes import Label
from core_models.landscape.drawing.outlines import as_points, mask_of, outlines_of
from core_models.landscape.scene import Layer, TreeChoice

_LARGEST_CLUMP = 340
"""A compact patch up to this many pixels long is one tree or a few."""
_TOUCH_UP = 0.2
"""Foliage that adds less than this share to a tree is part of that tree."""
_found: "dict[int, list[Patch]]" = {}
"""The patches of each read-only label map that is still alive, by its id."""


@dataclass(frozen=True, eq=False)
class Patch:
    """Foliage of one class that hangs together: a tree, a clump or a wood."""

    label: Label
    bounds: Bounds
    mask: np.ndarray
    """bool, as large as `bounds`."""
    is_crowded: bool = False
    """Whether an older tree hides part of it."""

    def holds(self, x: float, y: float) -> bool:
        column, row = int(x // 1) - self.bounds.left, int(y // 1) - self.bounds.top
        return 0 <= column < self.bounds.width and 0 <= row < self.bounds.height and bool(self.mask[row, column])

    def choice(self, choices: Sequence[TreeChoice]) -> TreeChoice:
        """Return the latest choice that lies on the patch, or the default."""
        return next((choice for choice in reversed(choices) if self.holds(choice.x, choice.y)), TreeChoice(0, 0))

    def pinned(self, choice: TreeChoice) -> TreeChoice:
        """Return the choice placed deep inside the patch, where trimming its edge does not lose it."""
        x, y = cv2.minMaxLoc(depth_inside(self.mask))[3]
        x, y = self.bounds.left + x, self.bounds.top + y
        return replace(choice, x=x, y=y, outline=as_points(claim_of(choice) - (x, y)))

    def distance(self, choice: TreeChoice, distance_at: Callable[[float, float], float]) -> float:
        """Return how far away the ground beneath it is, or was before it was moved."""
        left, _, right, bottom = self.bounds
        return (
            distance_at((left + right) / 2, bottom + 0.3 * self.bounds.height)
            if choice.distance is None
            else choice.distance
        )

    def crown(self) -> np.ndarray:
        """Return the mask with what an older tree hides of it."""
        if not self.is_crowded:
            return self.mask
        hull = cv2.convexHull(cv2.findNonZero(self.mask.view(np.uint8)))[:, 0]
        return mask_of(hull, Bounds.of(self.mask)).view(bool) if is_clump(self.mask, 0.35) else self.mask


def claim_of(choice: TreeChoice) -> np.ndarray:
    """Return a choice's outline on the canvas, int (N, 2)."""
    return np.array(choice.outline, int).reshape(-1, 2) + np.array([choice.x, choice.y], int)


def is_clump(mask: np.ndarray, fullness: float = 0.56) -> bool:
    """Whether foliage is one tree or a few, and no wood. It must fill this share of its box."""
    height, width = mask.shape
    if max(height, width) > _LARGEST_CLUMP or width >= (2.1 if width < 150 else 1.5) * height:
        return False
    return bool(mask.mean() > fullness and fullness * mask.sum() < 7.3 * depth_inside(mask).max() ** 2)


def depth_inside(mask: np.ndarray) -> np.ndarray:
    """Return each pixel's distance from the outside of a bool mask, as float32."""
    return cv2.distanceTransform(np.pad(mask, 1).view(np.uint8), cv2.DIST_L2, 5)[1:-1, 1:-1]


def find_patches(labels: np.ndarray, choices: Sequence[TreeChoice] = ()) -> Iterator[Patch]:
    """Yield each patch of foliage. A tree whose outline is among `choices` stays apart from what touches it."""
    claims = [choice for choice in choices if choice.outline]
    for patch in _whole_patches(labels):
        own = tuple(claim for claim in claims if patch.holds(claim.x, claim.y))
        yield from _trees_of(patch, own) if own else (patch,)


def _whole_patches(labels: np.ndarray) -> list[Patch]:
    """Foliage that an edit left alone is the very same patch as before, so what is known of it can be looked up."""
    if id(labels) in _found:
        return _found[id(labels)]
    # Outlines are found far more quickly than components, so those are sought only where there is foliage.
    foliage, patches = (labels >= Label.FREEHAND.value).view(np.uint8), []
    for outline in cv2.findContours(foliage, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(outline)
        inside = cv2.fillPoly(np.zeros((height, width), np.uint8), [outline], (1,), offset=(-x, -y))
        inside *= labels[y : y + height, x : x + width] * foliage[y : y + height, x : x + width]
        find = _classes_in if inside.size < _LARGEST_CLUMP**2 else _classes_in.__wrapped__
        patches += find(inside.tobytes(), width, x, y)
    if not labels.flags.writeable:
        _found[id(labels)] = patches
        weakref.finalize(labels, _found.pop, id(labels), None)
    return patches


@lru_cache(2048)
def _classes_in(packed: bytes, width: int, x: int, y: int) -> list[Patch]:
    labels = np.frombuffer(packed, np.uint8).reshape(-1, width)
    return [patch for label in Label if label >= Label.FREEHAND for patch in _pieces(label, labels == label, x, y)]


@lru_cache(512)
def _trees_of(patch: Patch, claims: tuple[TreeChoice, ...]) -> list[Patch]:
    return list(_parted(patch, claims))


def _pieces(label: Label, mask: np.ndarray, x: int, y: int) -> Iterator[Patch]:
    if mask.any():
        _, owners, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
        for index, (left, top, across, down, _) in enumerate(stats.tolist()[1:], 1):
            box = Bounds(left, top, left + across, top + down)
            yield Patch(label, box.moved(x, y), owners[box.slices] == index)


def _parted(patch: Patch, claims: Sequence[TreeChoice]) -> Iterator[Patch]:
    """Take the first claim's tree out of a patch, with its touch-ups, and then the others' out of the rest."""
    if not claims:
        yield patch
        return
    own, corner = patch.mask & mask_of(claim_of(claims[0]), patch.bounds).view(bool), patch.bounds[:2]
    least = _TOUCH_UP * own.sum()
    for piece in _pieces(patch.label, patch.mask & ~own, *corner):
        others = [claim for claim in claims[1:] if piece.holds(claim.x, claim.y)]
        if others or piece.mask.sum() > least:
            yield from _parted(replace(piece, is_crowded=not others), others)
        else:
            own[piece.bounds.inside(patch.bounds).slices] |= piece.mask
    yield from _pieces(patch.label, own, *corner)


def _patches_near(layer: Layer, where: np.ndarray) -> list[Patch]:
    box = Bounds.around(where)
    return (
        [patch for patch in find_patches(layer.labels, layer.trees) if patch.bounds.meets(box.grown(1))] if box else []
    )


def keep_trees(layer: Layer, labels: np.ndarray) -> tuple[TreeChoice, ...]:
    """Return the layer's choices with the outlines of the trees that new `labels` touch, which then stay."""
    choices = list(layer.trees)
    for patch in _patches_near(layer, labels != layer.labels):
        around, choice = patch.bounds.grown(1).clipped(Bounds.of(labels)).slices, patch.choice(layer.trees)
        is_touched = ((labels[around] == patch.label) != (layer.labels[around] == patch.label)).any()
        left = patch.mask & (labels[patch.bounds.slices] == patch.label)
        if is_touched and (choice.outline or is_clump(patch.mask)):
            choices = [other for other in choices if not patch.holds(other.x, other.y)]
            if not choice.outline:
                outline = outlines_of(patch.mask.view(np.uint8), patch.bounds[:2])[0]
                choice = replace(choice, x=0, y=0, outline=as_points(outline))
            choices += [replace(patch, mask=left).pinned(choice)] if left.any() else []
    return tuple(choices)


def with_species(layer: Layer, painted: np.ndarray, species: str) -> tuple[TreeChoice, ...]:
    """Return the layer's choices with a species for the foliage that a stroke, bool (H, W), has painted or joined.

    A tree that it only brushed against keeps its own.
    """
    choices = layer.trees
    for patch in _patches_near(layer, painted):
        choice, share = patch.choice(choices), painted[patch.bounds.slices][patch.mask].mean()
        if choice.species != species and share > 0.7 * bool(choice.outline):
            choices = with_choice(choices, patch, replace(choice, species=species))
    return choices


def with_choice(choices: Sequence[TreeChoice], patch: Patch, choice: TreeChoice) -> tuple[TreeChoice, ...]:
    return *(other for other in choices if not patch.holds(other.x, other.y)), patch.pinned(choice)


def move_trees(
    layer: Layer, selection: np.ndarray, dx: int, dy: int, distance_at: Callable[[float, float], float]
) -> tuple[TreeChoice, ...]:
    """Return the choices that keep the brushwork of the foliage in `selection`, bool (H, W), once it is moved."""
    kept, moved = [], []
    for patch in find_patches(layer.labels, layer.trees):
        choice, selected = patch.choice(layer.trees), selection[patch.bounds.slices]
        if (staying := patch.mask & ~selected).any() and choice in layer.trees:
            kept.append(replace(patch, mask=staying).pinned(choice))
        if (going := patch.mask & selected).any():
            shift, distance = (choice.shift[0] + dx, choice.shift[1] + dy), patch.distance(choice, distance_at)
            shifted = replace(choice, x=choice.x + dx, y=choice.y + dy, shift=shift, distance=distance)
            moved.append(Patch(patch.label, patch.bounds.moved(dx, dy), going).pinned(shifted))
    return (*kept, *moved)
