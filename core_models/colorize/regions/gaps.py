"""SAM outlines a wheel, a railing or a chair whole, with the ground that shows through it."""

from dataclasses import dataclass

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.colorize.hints import Point
from core_models.colorize.regions.mask import Mask, grid_size, lightness_in, resampled, softened, without
from core_models.colorize.regions.outline import Outline
from core_models.colorize.smoothing import slope_of
from core_models.imaging import Picture
from core_models.imaging.filters import boundary, disc, distance_to


@dataclass(frozen=True)
class _Tuning:
    """Chosen by eye on wheels, and so that garments in training photos keep their patterns and highlights."""

    least_contrast: float = 20
    """In L*, from the thing up to the ground round it. A darker gap is like a fold, and takes little colour anyway."""
    least_ground: float = 0.3
    """The share of the surroundings that has that contrast."""
    like_ground: float = 0.25
    """How far a gap's mean tone may be from the ground's, as a share of that contrast."""
    doubt: float = 0.55
    """SAM's logits in a clear gap are under this share of those where it is sure."""
    sharp: float = 0.13
    """A gap's edge is this steep, in that contrast for each cell. A highlight's is softer."""
    enclosed: float = 0.5
    """The share of a clear gap's edge that the thing itself makes."""
    least_gap: float = 0.006
    """As a share of the thing's area."""
    least_gaps: int = 2
    least_open: float = 0.04
    """The share that they must make up together."""


_TUNING = _Tuning()
_CELLS = 300**2


def without_gaps(mask: Mask, outline: Outline, click: Point, picture: Picture) -> Mask:
    """Return the mask of an `outline`, less what has the ground's tone, sharp edges and SAM's doubt."""
    margin = max(mask.bounds.width, mask.bounds.height) // 10 + 2
    view = mask.bounds.grown(margin).clipped(Bounds.of(picture.pixels))
    size = grid_size(view, _CELLS)
    if not (inside := mask.over(view, size) > 127).any():
        return mask
    lightness, logits = lightness_in(picture, view, size), resampled(outline.logits, outline.view, view, size)
    tones, sure = cv2.GaussianBlur(lightness, (0, 0), 0.6), np.quantile(logits[inside], 0.75)
    own = np.median(tones[inside & (logits >= sure)])
    around = tones[~inside & (distance_to(inside) < margin * size[0] / view.width)] - own
    ground = around[around > _TUNING.least_contrast]
    if len(ground) <= _TUNING.least_ground * len(around):
        return mask
    shade = ((tones - own) / np.median(ground)).astype(np.float32)
    count, pieces = cv2.connectedComponents((inside & (shade > 0.5)).astype(np.uint8))
    rims = pieces * boundary(pieces > 0)

    def means(values: np.ndarray, labels: np.ndarray) -> np.ndarray:
        return np.bincount(labels.ravel(), values.ravel(), count) / np.bincount(labels.ravel(), None, count).clip(1)

    shares = np.bincount(pieces.ravel()) / inside.sum()
    is_gap = (abs(means(shade, pieces) - 1) < _TUNING.like_ground) & (means(slope_of(shade), rims) > _TUNING.sharp)
    is_gap &= shares > _TUNING.least_gap
    is_gap[[0, max(int(Outline(view, pieces).at(click)), 0)]] = False
    # A few clear gaps show that the thing is openwork, and then the rest go too.
    is_clear = is_gap & (means(logits, pieces) < _TUNING.doubt * sure)
    is_clear &= means(distance_to(~inside) > 2, rims) > _TUNING.enclosed
    if is_clear.sum() < _TUNING.least_gaps or shares[is_clear].sum() < _TUNING.least_open:
        return mask
    gaps = cv2.dilate(is_gap[pieces].astype(np.uint8), disc(2)).astype(bool) & (shade > 0.5)
    return without(mask, softened(view, lightness, gaps, 1))
