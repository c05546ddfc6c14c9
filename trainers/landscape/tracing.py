"""Trace a real painting as the clean strokes and smooth washes that the drawing code would have made of it."""

from dataclasses import dataclass

import cv2
import numpy as np
from skimage.morphology import skeletonize

from core_models.imaging.filters import blur

ZOOM = 4
"""Tracing is done at this zoom, where a stroke is about six pixels wide."""
_STEP = 0.11


@dataclass(frozen=True)
class Tracing:
    """How much of a painting a tracing keeps, in pixels at ZOOM. Chosen by eye, beside the drawing code's output."""

    smoothing: float = 1.6
    """The blur under which a broken, dry stroke is one ridge."""
    faintest: float = 0.08
    """The least that a stroke stands out from its ground, in tone."""
    least_weight: float = 2.0
    """The least length times contrast of a stroke: black dots stay, and short pale marks go."""
    wash_median: int = 21
    """The side of the median that makes the wash."""
    widest: int = 25
    """Anything wider is no stroke, but a wash or a blot."""
    blot: float = 0.62
    """The darkness from which a mass is a blot."""


def trace(tone: np.ndarray, tracing: Tracing) -> np.ndarray:
    """Turn a painting's tone (float32 (H, W), 1 for paper) into its ink and wash, float32 (H, W, 2) in 0-1."""
    soft = blur(tone, tracing.smoothing)
    ground = blur(cv2.morphologyEx(soft, cv2.MORPH_CLOSE, _disc(tracing.widest)), 3)
    contrast = (ground - soft).clip(0)
    # A stroke ends where it falls to the mean of its surroundings, which parts it from its neighbours.
    strokes = (contrast > tracing.faintest) & (blur(soft, 2 * tracing.smoothing) - soft > tracing.faintest / 8)
    ink = _restroke(strokes, 1 - blur(tone, 1) / ground.clip(0.05), contrast, tracing)

    between = np.where(ink > 0.03, np.minimum(ground, soft / (1 - blur(ink, tracing.smoothing)).clip(0.05)), soft)
    wash = 1 - cv2.medianBlur((between.clip(0, 1) * 255).astype(np.uint8), tracing.wash_median) / np.float32(255)
    # Black masses are wide strokes, such as the artist's own brush makes.
    blots = blur((blur(1 - ground, 2) > tracing.blot).astype(np.float32), 3)
    blots = ((blots - 0.5) * 8 + 0.5).clip(0, 1)
    ink += blots * (_mean_over(1 - tone, blots, 12) - ink)
    return np.dstack([ink, blur(wash, 1.5) * (1 - blots)]).clip(0, 1)


def flatten(tone: np.ndarray) -> np.ndarray:
    """Return the tone as flat patches with hard edges, as the drawing code lays its broad strokes and washes."""
    smooth = cv2.medianBlur(tone, 5)
    # The steps drift, or the network would learn their heights.
    drift = _STEP * np.sin(np.add.outer(np.arange(len(tone)) / 130, np.arange(tone.shape[1]) / 170), dtype=np.float32)
    stepped = ((smooth + drift) / _STEP).round() * _STEP - drift
    return blur(cv2.medianBlur(np.where(smooth > 1 - _STEP / 3, 1, stepped.clip(0, 1)), 5), 0.5)


def _restroke(strokes: np.ndarray, darkness: np.ndarray, contrast: np.ndarray, tracing: Tracing) -> np.ndarray:
    """Redraw each stroke along its skeleton, with its path, width and darkness evened out."""
    skeleton = skeletonize(strokes)
    _, pieces = cv2.connectedComponents(skeleton.astype(np.uint8))
    weights = np.bincount(pieces.ravel(), (contrast * skeleton).ravel())
    weights[pieces[skeleton]] += 4 * contrast[skeleton]  # A dot's skeleton is a single pixel.
    skeleton &= weights[pieces] > tracing.least_weight
    on = skeleton.astype(np.float32)
    rows, columns = np.indices(on.shape, np.float32)
    radii = cv2.distanceTransform(strokes.astype(np.uint8), cv2.DIST_L2, 5) - 0.4
    x, y, radius, dark = (
        _mean_over(values, on, sigma)[skeleton]
        for values, sigma in ((columns, 2), (rows, 2), (radii, 4), (darkness, 4))
    )
    doubled = np.zeros((2 * on.shape[0], 2 * on.shape[1]), np.uint8)
    discs = np.column_stack([32 * x + 8, 32 * y + 8, 32 * radius, 255 * dark.clip(0, 1)]).astype(int)
    for across, down, size, value in discs[np.argsort(dark)].tolist():
        cv2.circle(doubled, (across, down), size, value, -1, cv2.LINE_8, 4)
    return blur(cv2.resize(doubled, on.shape[::-1], interpolation=cv2.INTER_AREA) / np.float32(255), 0.45)


def _mean_over(values: np.ndarray, where: np.ndarray, sigma: float) -> np.ndarray:
    return blur(values * where, sigma) / blur(where, sigma).clip(1e-6)


def _disc(side: int) -> np.ndarray:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side))
