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
_FAINTEST = 1.45
"""In levels of grey. Silk has many fainter lines, whose mends would show more than they do."""
_LEAN = 6
"""A crease may lean by so many pixels from top to bottom."""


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


def creases_of(rgb: np.ndarray) -> np.ndarray:
    """Return where a straight line, pale or dark, runs the whole height. `rgb` is at the canvas's scale."""
    grey, (height, width) = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), rgb.shape[:2]
    # Clipped so low, a bold stroke counts for no more than a faint line, and only length tells.
    lines = (grey.astype(np.float32) - cv2.medianBlur(grey, 7)).clip(-6, 6)
    lines -= cv2.blur(lines, (15, 1))
    shears = (np.array([[1, lean / height, -lean / 2], [0, 1, 0]]) for lean in range(-_LEAN, _LEAN + 1))
    strengths = np.abs([cv2.warpAffine(lines, shear, (width, height)).mean(0) for shear in shears])
    # Of two that lie close, the patch for one would copy the other. So one is kept, even if they tie.
    best, creases = strengths.max(0) + np.linspace(0, 1e-3, width), np.zeros_like(grey)
    is_peak = best == cv2.dilate(best[None], np.ones((1, 45)))[0]
    for column in np.flatnonzero(is_peak & (best > max(3.2 * np.median(best), _FAINTEST))).tolist():
        half = (int(strengths[:, column].argmax()) - _LEAN) / 2
        cv2.line(creases, (round(column + half), 0), (round(column - half), height), (1,))
    return creases > 0


def folds_of(rgb: np.ndarray) -> np.ndarray:
    """Return where a thin pale line runs straight down, even for part of the height. `rgb` is at the canvas's scale."""
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    paler = cv2.subtract(grey, cv2.medianBlur(grey, 7)).clip(max=12).astype(np.float32)
    along = cv2.blur(paler, (1, _FOLD))
    return cv2.dilate((along > 2 * cv2.blur(along, (25, 1)) + 2).view(np.uint8), np.ones((2 * _FOLD, 5))) > 0
