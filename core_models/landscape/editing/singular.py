"""Marks that a viewer would know again if they were copied: a boat, a figure, a stain. Sizes are in units."""

import cv2
import numpy as np

from core_models.imaging.filters import blur
from core_models.landscape.editing.shapes import grown, median_of
from core_models.landscape.reading import Part

_FEWEST, _LONGEST = 12, 70
"""A mark of fewer pixels is the paper's grain, and a longer one is a shore, a contour or a wash."""
_AROUND = 20
_ODD_TONE, _ODD_HUE = 7, 4
"""How many times more than is usual round about a mark differs from its ground. Chosen by eye."""


def singular_marks(paint: np.ndarray, parts: np.ndarray) -> np.ndarray:
    """Return small things alone on water or sky, and spots of a strange hue. `paint` is a share of the paper's."""
    paint, is_paper = blur(paint, 1), parts == Part.PAPER
    tone, warmth = paint.mean(2), 0.75 + 3 * (paint[..., 0] - paint[..., 2])
    # Ink has a hue of its own, and the hue changes at every skyline. Neither is a stain.
    is_ground = is_paper | (parts != Part.TREES) & (tone > 0.85 * median_of(tone, _AROUND))
    is_ground &= ~(grown(is_paper, 5) & grown(~is_paper, 5))
    stains, specks = (
        _marks(_oddness(warmth, 0.014) > _ODD_HUE, is_ground),
        _marks(_oddness(tone, 0.007) > _ODD_TONE, is_paper),
    )
    return _marks(~is_paper, ~is_paper) | stains | specks


def _oddness(values: np.ndarray, least: float) -> np.ndarray:
    """What is usual counts as at least `least`, or on smooth paper a scan's noise would be odd."""
    off = np.abs(values - median_of(values, _AROUND))
    return off / (median_of(8 * off, _AROUND) / 8).clip(least)


def _marks(odd: np.ndarray, ground: np.ndarray) -> np.ndarray:
    """Return the small clusters of odd pixels that lie on this ground, with a margin."""
    _, pieces, stats, _ = cv2.connectedComponentsWithStats(grown(odd, 3).view(np.uint8))
    is_small = stats[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(1) < _LONGEST
    return (is_small & (np.bincount(pieces[odd & ground], minlength=len(stats)) >= _FEWEST))[pieces]
