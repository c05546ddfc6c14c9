"""Patches of foliage, and what the artist has chosen for each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.classes import Label
from core_models.landscape.scene import Layer, TreeChoice


@dataclass(frozen=True, eq=False)
class Patch:
    """Foliage of one class that hangs together: a tree, a clump or a wood."""

    label: Label
    bounds: Bounds
    mask: np.ndarray
    """bool, as large as `bounds`."""

    def holds(self, x: float, y: float) -> bool:
        column, row = int(x // 1) - self.bounds.left, int(y // 1) - self.bounds.top
        return 0 <= column < self.bounds.width and 0 <= row < self.bounds.height and bool(self.mask[row, column])

    def choice(self, choices: Sequence[TreeChoice]) -> TreeChoice:
        """Return the latest choice that lies on the patch, or the default."""
        return next((choice for choice in reversed(choices) if self.holds(choice.x, choice.y)), TreeChoice(0, 0))

    def pinned(self, choice: TreeChoice) -> TreeChoice:
        """Return the choice placed deep inside the patch, where trimming its edge does not lose it."""
        x, y = cv2.minMaxLoc(depth_inside(self.mask))[3]
        return replace(choice, x=self.bounds.left + x, y=self.bounds.top + y)


def depth_inside(mask: np.ndarray) -> np.ndarray:
    """Return each pixel's distance from the outside of a bool mask, as float32."""
    return cv2.distanceTransform(np.pad(mask, 1).view(np.uint8), cv2.DIST_L2, 5)[1:-1, 1:-1]


def find_patches(labels: np.ndarray) -> Iterator[Patch]:
    # Outlines are found far more quickly than components, so those are sought only where there is foliage.
    outlines = cv2.findContours((labels >= Label.FREEHAND).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    for outline in outlines[0]:
        x, y, width, height = cv2.boundingRect(outline)
        inside = cv2.fillPoly(np.zeros((height, width), np.uint8), [outline], (1,), offset=(-x, -y))
        inside *= labels[y : y + height, x : x + width]
        for label in (Label.FREEHAND, Label.NEUTRAL, Label.WARM, Label.COOL):
            if (mask := inside == label).any():
                _, owners, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
                for index, (left, top, across, down, _) in enumerate(stats.tolist()[1:], 1):
                    box = Bounds(left, top, left + across, top + down)
                    yield Patch(label, box.moved(x, y), owners[box.slices] == index)


def choose_tree(layer: Layer, x: float, y: float, species: str | None = None) -> tuple[TreeChoice, ...]:
    """Return the layer's choices with the foliage at a point given a species or, with None, drawn another way."""
    patch = next((patch for patch in find_patches(layer.labels) if patch.holds(x, y)), None)
    if patch is None:
        return layer.trees
    old = patch.choice(layer.trees)
    new = replace(old, seed=old.seed + 1) if species is None else replace(old, species=species)
    return (*(choice for choice in layer.trees if not patch.holds(choice.x, choice.y)), patch.pinned(new))


def move_trees(layer: Layer, selection: np.ndarray, dx: int, dy: int) -> tuple[TreeChoice, ...]:
    """Return the choices that keep the brushwork of the foliage in `selection`, bool (H, W), once it is moved."""
    kept, moved = [], []
    for patch in find_patches(layer.labels):
        choice, selected = patch.choice(layer.trees), selection[patch.bounds.slices]
        if (staying := patch.mask & ~selected).any() and choice in layer.trees:
            kept.append(replace(patch, mask=staying).pinned(choice))
        if (going := patch.mask & selected).any():
            shifted = replace(choice, shift=(choice.shift[0] + dx, choice.shift[1] + dy))
            moved.append(Patch(patch.label, patch.bounds.moved(dx, dy), going).pinned(shifted))
    return (*kept, *moved)
