"""Each correction of a region keeps the earlier ones, though SAM's object at a click often takes in their work too."""

import math
from collections.abc import Callable, Sequence

import cv2
import numpy as np
from skimage.segmentation import watershed

from core_models.colorize.hints import Extent, Mark, Point
from core_models.colorize.regions.mask import (
    Mask,
    combined,
    grid_size,
    intersection,
    lightness_in,
    softened,
    to_cells,
    without,
)
from core_models.colorize.smoothing import slope_of
from core_models.imaging import Picture

_SAME_SPOT = 0.008
"""A click this near an opposite one undoes it, as a share of the view's width."""
_CELLS = 300**2
_COMPACTNESS = 0.02
"""With no edge between two clicks, this has them meet halfway."""

ObjectAt = Callable[[Point, Extent, float], Mask | None]


def sparing(
    picture: Picture,
    object_at: ObjectAt,
    mask: Mask,
    click: Mark,
    parts: Sequence[tuple[Mask, bool]],
    marks: Sequence[Mark],
) -> Mask:
    """Return what a click adds or takes, less what the opposite `marks` did. They made the last of the `parts`."""
    point = click.points[0]
    for index, mark in enumerate(marks, len(parts) - len(marks)):
        if mark.removes == click.removes or mask.bounds.clipped(parts[index][0].bounds).is_empty:
            continue
        if (done := _changed(parts[index][0], mark.removes, combined(parts[:index]))) is None:
            continue
        is_elsewhere = math.dist(point, mark.points[0]) > _SAME_SPOT * (click.size or max(picture.size))
        if not done.holds(point):
            mask = without(mask, done)
        elif mark.kind == "click" and is_elsewhere and mask.holds(mark.points[0]):
            share = intersection(done, _share_of(picture, object_at, done, mark, point))
            mask = without(mask, share) if share else mask
    return mask


def _changed(part: Mask, removes: bool, region: Mask | None) -> Mask | None:
    if removes:
        return region and intersection(part, region)
    return without(part, region) if region else part


def _share_of(picture: Picture, object_at: ObjectAt, done: Mask, click: Mark, rival: Point) -> Mask:
    """Return the side of what a click has `done` that is its own, when a `rival` click lies in it too."""
    point = click.points[0]
    for thing in (object_at(point, extent, click.size) for extent in ("thing", "part")):
        if thing and thing.holds(point) and not thing.holds(rival):
            return thing
    if (theirs := object_at(rival, "part", click.size)) and theirs.holds(rival) and not theirs.holds(point):
        return without(done, theirs)
    size = grid_size(done.bounds, _CELLS)
    lightness, seeds = lightness_in(picture, done.bounds, size), np.zeros(size[::-1], np.int32)
    for label, spot in enumerate((point, rival), 1):
        cv2.circle(seeds, to_cells(spot, done.bounds, size).astype(int).tolist(), 1, (label,), cv2.FILLED)
    return softened(done.bounds, lightness, watershed(slope_of(lightness), seeds, compactness=_COMPACTNESS) == 1, 1)
