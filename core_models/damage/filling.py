"""What goes with the mender's grey: its tint, and the parts that are left to Repair."""

import cv2
import numpy as np

from core_models.damage.scoring import SCORING
from core_models.damage.tones import luma
from core_models.imaging.filters import disc
from core_models.repair.blending import Toning
from core_models.repair.fill import smooth_fill

_OPAQUE, _NOTICED = 0.1, 0.03
"""Changes of grey. Past the first, little of the photo shows through."""
_WIDE, _BROAD = 9, 7
"""Radii in pixels: from which a loss has too much in it to guess, and from which a hole may have been brushed."""
_CROWDED, _CROWD_SIDE = (0.5, 0.85), 25
"""The shares of a square this wide between which marks come to cover too much of it to point at the damage."""
_SEEN, _SEEN_SIDE = (0.2, 0.5), 49
"""The shares of the marks in a square this wide between which the detector comes to see the damage at full size."""
_RIM = 4
"""How far a found hole reaches past the damage."""
_SMEAR = 2
"""JPEG and scanners smear colour this much farther than grey."""


def crowding(hole: np.ndarray) -> np.ndarray:
    """Return float32 (H, W): 1 where a boolean hole's marks run together, and 0 where they stand apart or end."""
    share = cv2.blur(hole.astype(np.float32), (_CROWD_SIDE, _CROWD_SIDE))
    return hole * np.interp(share, _CROWDED, (0, 1)).astype(np.float32)


def detected(hole: np.ndarray, logit: np.ndarray) -> np.ndarray:
    """Return float32 (H, W): 1 where the detector's `logit` bears the marks out, and 0 where it misses them."""
    seen, marked = (
        cv2.blur(each.astype(np.float32), (_SEEN_SIDE,) * 2) for each in (hole & (logit > SCORING.faintest), hole)
    )
    return np.interp(seen / (marked + 1e-6), _SEEN, (0, 1)).astype(np.float32)


def beyond_mending(hole: np.ndarray, change: np.ndarray) -> np.ndarray:
    """Return the parts of a boolean hole that need inpainting, given the mender's change of grey.

    They are wide losses, and broad patches in which it saw no damage: the user wants something else gone there.
    """
    wide = cv2.erode((np.abs(change) > _OPAQUE).view(np.uint8), disc(_WIDE), borderValue=0).view(bool)
    broad = cv2.morphologyEx(hole.view(np.uint8), cv2.MORPH_OPEN, disc(_BROAD))
    count, labels = cv2.connectedComponents(broad)
    patches = labels.astype(np.intp)
    untouched = ~_grown(np.abs(change) > _NOTICED, _BROAD) & broad.view(bool)
    is_brushed = 2 * np.bincount(patches[untouched], minlength=count) > np.bincount(patches.ravel())
    return hole & _grown(wide | is_brushed[patches], _WIDE + _RIM)


def tinted(image: np.ndarray, hole: np.ndarray, grey: np.ndarray) -> np.ndarray:
    """Return a float32 (H, W, C) image with this new (H, W) `grey`.

    Damage is seldom the colour of the print, so the more the grey changes, the more tint comes from outside the hole.
    It follows the tone, or a white margin would bleach the sepia beside it.
    """
    if image.shape[2] == 1:
        return grey[..., None]
    old, smeared = luma(image), _grown(hole, _SMEAR)
    tint = around = image - old[..., None]
    if not smeared.all():
        toning = Toning(image, ~smeared)
        around = toning(grey[..., None]) + smooth_fill(tint - toning(old[..., None]), smeared)
        around -= luma(around)[..., None]
    share = np.minimum(cv2.dilate(np.abs(grey - old), disc(_SMEAR)) / _NOTICED, 1)[..., None]
    return grey[..., None] + tint + share * (around - tint)


def _grown(mask: np.ndarray, radius: int) -> np.ndarray:
    return cv2.dilate(mask.view(np.uint8), disc(radius)).view(bool)
