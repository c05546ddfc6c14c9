"""What stands in front of a new hill, and what goes behind it. Sizes are in `unit_of`."""

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import wide_blur
from core_models.landscape.editing.shapes import closed, depth_in, grown, wash_of
from core_models.landscape.reading import Part

_HIDDEN = {True: 0.3, False: 0.7}
"""The most of a near hill, and of one that is not, that the land may hide. Past that, the hill covers some of it."""


def land_in(paint: np.ndarray, parts: np.ndarray, unit: float) -> np.ndarray:
    """Return what is painted, less the margin that the reading gave it. `paint` is a share of the paper's colour."""
    tone, painted = wide_blur(paint.mean(2), unit), parts != Part.PAPER
    marked = closed((tone < 0.92 * wash_of(tone, unit)) | (tone < 0.85), 8 * unit)
    return painted & (marked | ~grown(~painted, 12 * unit))


def in_front(
    paint: np.ndarray, parts: np.ndarray, land: np.ndarray, hill: np.ndarray, is_near: bool, unit: float
) -> np.ndarray:
    """Return the land that is nearer than a hill: that which comes down to its foot."""
    box, rows = Bounds.around(hill) or Bounds.of(hill), np.arange(len(hill))[:, None]
    is_standing, beside = (parts == Part.TREES) | (parts == Part.THINGS), grown(hill, 12 * unit)
    count, masses = cv2.connectedComponents((land & beside).view(np.uint8))
    is_low = (rows > box.bottom - 0.15 * box.height) | is_standing & (not is_near)
    is_nearer = np.bincount(masses[is_low], minlength=count) > 0
    front = land & np.where(beside, is_nearer[masses], rows > box.top + 0.5 * box.height)
    # A cliff that comes down round both sides of the hill is behind its top, however low it reaches.
    overhang = front & hill & ~is_standing & np.logical_or.accumulate((hill & ~closed(front, 10 * unit))[::-1])[::-1]
    if front[hill].mean() > _HIDDEN[is_near] or overhang.sum() > 0.5 * (front & hill).sum():
        return _at_the_foot(paint, parts, land, box, unit)
    return front


def _at_the_foot(paint: np.ndarray, parts: np.ndarray, land: np.ndarray, box: Bounds, unit: float) -> np.ndarray:
    """Return the rocks, trees and huts that stand at a hill's foot or below it, as far up as their own contours."""
    from skimage.segmentation import watershed  # It takes long to import.

    rows = np.arange(len(land))[:, None]
    foot, shoulder = box.bottom - 0.05 * box.height, box.bottom - 0.45 * box.height
    tone = wide_blur(paint.mean(2), 0.8 * unit)
    markers = np.where(land & (rows >= foot), 2, ~land | (rows < shoulder))
    rock = np.maximum(markers, watershed(wide_blur(tone, 6 * unit) - tone, markers, mask=grown(markers == 0, 2))) == 2
    standing = (parts == Part.TREES) | (parts == Part.THINGS)
    rooted = np.logical_and.accumulate((standing | (rows >= foot))[::-1])[::-1] & standing
    # The hill shows between the boughs.
    strokes = closed((tone < 0.8 * wash_of(tone, unit)) | (tone < 0.55), 3 * unit) & standing | (parts == Part.THINGS)
    trees = cv2.connectedComponents(strokes.view(np.uint8))[1]
    is_rooted = np.bincount(trees.ravel(), rooted.ravel()) > 0.4 * np.bincount(trees.ravel())
    return grown(depth_in(rock) > 3 * unit, 4.5 * unit) | is_rooted[trees] & strokes
