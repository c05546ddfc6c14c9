"""The brush and the lasso, whose lines cling to the photo's edges. They need no model."""

import cv2
import numpy as np
from skimage.segmentation import watershed

from core_models.bounds import Bounds
from core_models.colorize.hints import Mark
from core_models.colorize.regions.mask import Mask, box_around, grid_size, lightness_in, softened, to_cells
from core_models.imaging import Picture

_BRUSH_CORE = 0.3
"""The share of a brush's radius that is coloured whatever edges it crosses."""
_WEAKEST_EDGE = 2.2
"""In L* for each pixel. Film grain and the weave of cloth stay under it."""
_MOST_CELLS = 1000**2
_SUBPIXEL_BITS = 4


def stroke_mask(picture: Picture, mark: Mark) -> Mask | None:
    """Return what a brush or lasso mark covers, or None if it misses the photo."""
    points = np.array(mark.points)
    bounds = box_around(points, mark.size + 3).clipped(Bounds.of(picture.pixels))
    if bounds.is_empty:
        return None
    size = grid_size(bounds, _MOST_CELLS)
    line = ((to_cells(points, bounds, size) - 0.5) * 2**_SUBPIXEL_BITS).round().astype(np.int32)
    reach, drawn = mark.size * size[0] / bounds.width, np.zeros(size[::-1], np.uint8)
    if mark.kind == "lasso":
        cv2.fillPoly(drawn, [line], 1, shift=_SUBPIXEL_BITS)
        inwards, outwards = reach, reach
    else:
        width = int(np.clip(round(reach), 1, 2 * max(size)))
        cv2.polylines(drawn, [np.vstack([line, line[-1:]])], False, 1, width, shift=_SUBPIXEL_BITS)
        inwards, outwards = (1 - _BRUSH_CORE) * width / 2, 0  # Nothing outside the brush's ring changes.
    if not drawn.any():
        return None
    lightness = lightness_in(picture, bounds, size)
    return softened(bounds, lightness, _clinging(lightness, drawn, inwards, outwards), 1)


def _clinging(lightness: np.ndarray, drawn: np.ndarray, inwards: float, outwards: float) -> np.ndarray:
    """Move the outline of `drawn` to the strongest edge within so many pixels of it. With no edge, it stays."""
    depth, distance = (cv2.distanceTransform(each, cv2.DIST_L2, 5) for each in (drawn, 1 - drawn))
    seeds = (depth >= min(inwards, 0.7 * float(depth.max()))) * drawn + 2 * (distance > outwards).astype(np.uint8)
    smooth = cv2.GaussianBlur(lightness, (0, 0), 1)
    slope = cv2.magnitude(*(cv2.Sobel(smooth, cv2.CV_32F, *axis, scale=1 / 8) for axis in ((1, 0), (0, 1))))
    # The drawn outline is a low ridge, so that the two floods meet there unless a higher one parts them.
    ridge = _WEAKEST_EDGE * (1 - 0.3 * (depth + distance) / (max(inwards, outwards) + 1))
    is_open = cv2.dilate((seeds == 0).astype(np.uint8), np.ones((3, 3))) > 0
    return (seeds == 1) | (watershed(np.maximum(slope, ridge), seeds * is_open, mask=is_open) == 1)
