"""Ends a hill where the painter's strokes end, so that it does not look cut out. Sizes are in `unit_of`."""

import cv2
import numpy as np

from core_models.imaging.filters import wide_blur
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.editing.shapes import depth_in, grown, mottling, soft

_YIELD = 15
"""So far an outline gives way to the strokes."""
_LINEAR = 0.25, 0.3
"""Rock is rubbed and washed if its strokes' coherence is below the first, and drawn in lines if above the second."""


def edged(paint: np.ndarray, hides: np.ndarray, unit: float, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Return a coat of ink, as a density and how far it hides, with a deeper wash along its crest for a contour."""
    ink, body = -paint.mean(2), hides > 0.5
    depth = depth_in(np.maximum.accumulate(body)) / unit  # From the sky alone: its foot stays in mist.
    if not (depth[body] > _YIELD).any():
        return paint, hides
    fine, broad, usual = (
        wide_blur(ink * body, each * unit) / soft(body, each * unit).clip(0.05) for each in (0.7, 2.5, 13)
    )
    spread = fine[body].std() + 0.01
    linear = float(ramp(_coherence(fine, depth_in(body) > 4 * unit, unit), *_LINEAR))
    # A dry brush leaves no edge: its dark touches stand out, and the paper bites in between them.
    bite = 4 + 3 * mottling(ink.shape, 16 * unit, rng).clip(-1, 2)
    kept = ramp(depth + 8 * (((fine + broad) / 2 - usual) / spread).clip(-1, 2) - bite, -2, 2)
    kept *= ramp(cv2.dilate(soft(kept > 0.5, 3 * unit), np.ones((round(4 * unit),) * 2)), 0.35, 0.6)
    if linear:
        kept += linear * (_within_lines((fine - usual) / spread, depth, unit) - kept)
    kept = np.maximum(kept, ramp(depth, _YIELD, _YIELD + 4))
    # The side of the brush comes down hard here and there, and is lifted between.
    pressure = ramp(mottling(ink.shape, 24 * unit, rng), -1.2, 1)
    under = depth_in(np.maximum.accumulate(soft(body & (kept > 0.5), 2 * unit) > 0.5)) / unit
    crest = np.exp(-under / (6 + 14 * pressure)) * (0.3 + pressure) * ramp(fine, 0.7, 0.15)
    return paint * (kept * (1 + (0.8 - 0.3 * linear) * crest))[..., None], hides * kept


def _within_lines(boldness: np.ndarray, depth: np.ndarray, unit: float) -> np.ndarray:
    """Return 1 as far out as the boldest lines near the outline, and 0 beyond."""
    from skimage.segmentation import watershed  # It takes long to import.

    markers = np.where(depth > _YIELD, 2, depth < 0.1)
    inner = np.maximum(markers, watershed(boldness - 0.03 * depth, markers, mask=grown(markers == 0, 2))) == 2
    inner = grown(depth_in(inner) > 4 * unit, 4 * unit)
    line = ramp(depth_in(~inner) / unit - 2.2 * boldness.clip(-0.5, 2), 2, 0.3)
    return np.maximum(line, ramp(depth_in(inner), 0, 2 * unit))


def _coherence(ink: np.ndarray, where: np.ndarray, unit: float) -> float:
    """Return from 0, where edges face every way, to 1 where they are those of long lines."""
    slope = cv2.Sobel(ink, -1, 1, 0) + 1j * cv2.Sobel(ink, -1, 0, 1)
    turn = slope**2 / (np.abs(slope) + 1e-6)
    real, imaginary, whole = (
        wide_blur(each.astype(np.float32), 3 * unit)[where] for each in (turn.real, turn.imag, abs(turn))
    )
    return float(np.hypot(real, imaginary).sum() / (whole.sum() + 1e-6))
