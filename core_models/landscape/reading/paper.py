"""The colour of a painting's paper or silk, which varies with age, stains and the light it was photographed in."""

import cv2
import numpy as np

from core_models.landscape.reading.parts import Part, resized, size_with_area

_WORKING_PIXELS = 160**2
_LEAST_BARE = 0.01
"""With a smaller share of bare paper, the palest paint stands in for it."""
_DARKEST = 0.04
_FOLD = 90
"""A fold runs straight for at least so many pixels."""


def paper_of(rgb: np.ndarray, parts: np.ndarray) -> np.ndarray:
    """Return the bare paper's smooth colour, carried on under the paint: float32 (H, W, 3) in 0-1, never 0.

    `rgb` is uint8 (H, W, 3), and `parts` its reading.
    """
    size = size_with_area(rgb, min(_WORKING_PIXELS, parts.size))
    small = resized(rgb, size).astype(np.float32) / 255
    bare = cv2.erode(resized((parts == Part.PAPER) * np.uint8(255), size), np.ones((3, 3), np.uint8)) == 255
    if bare.mean() < _LEAST_BARE:
        from core_models.landscape.labelling import on_white_paper  # scikit-image takes long to import.

        return np.broadcast_to(on_white_paper(small)[1], rgb.shape).astype(np.float32)
    # Mist and pale hills are read as paper. What is darker than the paper round about counts for little.
    shortfall = (1 - small.mean(2) / _spread(small, bare.astype(np.float32), 12).mean(2).clip(_DARKEST)).clip(0)
    paper = _spread(small, bare * np.exp(-np.square(shortfall / 0.04)).clip(0.01), 3)
    return resized(paper.clip(_DARKEST, 1), parts.shape[::-1])


def _spread(colors: np.ndarray, weights: np.ndarray, sigma: float) -> np.ndarray:
    """Blur the weighted colours, reaching ever farther where there are none nearby."""
    weighted = np.dstack([colors * weights[..., None], weights])
    total = 1e-4 * weighted.mean((0, 1))
    for widening, share in ((1, 1), (3, 0.05), (9, 0.003)):
        total = total + share * cv2.GaussianBlur(weighted, (0, 0), sigma * widening)
    return total[..., :3] / total[..., 3:]


def folds_of(rgb: np.ndarray) -> np.ndarray:
    """Return where a thin pale line runs straight down, as at an album's fold. `rgb` is at the canvas's scale."""
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    paler = cv2.subtract(grey, cv2.medianBlur(grey, 7)).clip(max=12).astype(np.float32)
    along = cv2.blur(paler, (1, _FOLD))
    return cv2.dilate((along > 2 * cv2.blur(along, (25, 1)) + 2).view(np.uint8), np.ones((2 * _FOLD, 5))) > 0
