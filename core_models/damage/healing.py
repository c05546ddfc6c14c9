"""Healing a large scan's specks from the ground beside them, which keeps its grain and needs no network."""

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.damage.tones import ToneCurve, luma
from core_models.progress import Progress
from core_models.repair.cloning import clone

_LONGEST = 0.015
"""Of a speck, as a share of the photo's longer side."""
_RING = 4
"""The width in pixels of the sound ground that a source must match."""
_WORST_MATCH = 0.035
"""The deviation of grey between the two rings. Coarse grain stays below it, and an eye or a letter does not."""
_DIRECTIONS = np.exp(2j * np.pi * np.arange(12) / 12)


def heal_specks(pixels: np.ndarray, hole: np.ndarray, curve: ToneCurve, progress: Progress) -> np.ndarray:
    """Heal, in (H, W, C) `pixels`, the boolean hole's specks that have matching ground nearby. Return what is left."""
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(hole.view(np.uint8))
    whole, left_over, grey = Bounds.of(hole), hole.copy(), luma(pixels)
    for label, (left, top, width, height, _) in enumerate(boxes[1:].tolist(), 1):
        progress(label / count)
        if max(width, height) > _LONGEST * max(hole.shape):
            continue
        area = Bounds(left, top, left + width, top + height).grown(_RING).clipped(whole)
        if shift := _best_shift(grey, hole, area, curve):
            # Other damage in the ring is healed with it and then dropped, or it would pass its tone on.
            healed = clone(pixels, area, hole[area.slices].copy(), ((1, 0, shift[0]), (0, 1, shift[1])), heal=True)
            speck = labels[area.slices] == label
            pixels[area.slices][speck], left_over[area.slices][speck] = healed[speck], False
    return left_over


def _best_shift(grey: np.ndarray, hole: np.ndarray, area: Bounds, curve: ToneCurve) -> tuple[int, int] | None:
    """The (x, y) to the sound neighbour of `area` that is most like it, if any is like enough."""
    ring, best, found = ~hole[area.slices], _WORST_MATCH, None
    around = curve.shown(grey[area.slices])
    steps = _DIRECTIONS / np.maximum(np.abs(_DIRECTIONS.real) / area.width, np.abs(_DIRECTIONS.imag) / area.height)
    for step in np.concatenate([steps, 1.7 * steps]).round().tolist():
        source = area.moved(x := int(step.real), y := int(step.imag))
        if source.clipped(Bounds.of(hole)) != source or hole[source.slices].any():
            continue
        difference = curve.shown(grey[source.slices]) - around
        if (mismatch := cv2.meanStdDev(difference, mask=ring.view(np.uint8))[1].item()) < best:
            best, found = mismatch, (x, y)
    return found
