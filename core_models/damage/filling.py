"""Filling thin damage with the detector's own correction, which keeps what shows through a scratch."""

import cv2
import numpy as np

from core_models.damage.tones import luma
from core_models.imaging.filters import disc
from core_models.repair.fill import smooth_fill

_OPAQUE = 0.1
"""A change of grey past this means that little of the photo shows through."""
_NOTICED = -3.0
"""Below these log-odds the detector sees no damage, so it has no correction to offer."""
_LEAD = 3.0
"""Log-odds by which a mark stands above the sound pixels beside it."""
_WIDEST, _RIM = 9, 4
"""In pixels: the widest opaque mark that it fills well, and how far a found hole reaches past the damage."""


def beyond_correction(hole: np.ndarray, logit: np.ndarray, change: np.ndarray) -> np.ndarray:
    """Return the parts of a boolean hole that need inpainting: wide losses, and what the detector does not see."""
    unseen = hole & ~_grown(logit > _NOTICED, _RIM)
    solid = (hole & (np.abs(change) > _OPAQUE)).view(np.uint8)
    wide = cv2.erode(solid, disc(_WIDEST // 2), borderValue=0).view(bool)
    return hole & _grown(wide | unseen | _brushed(hole, logit), _WIDEST // 2 + _RIM)


def _brushed(hole: np.ndarray, logit: np.ndarray) -> np.ndarray:
    """Broad patches of the hole that the detector would not have drawn. Correcting them would leave a ghost."""
    broad = cv2.morphologyEx(hole.view(np.uint8), cv2.MORPH_OPEN, disc(_WIDEST // 2 + 2))
    _, patches = cv2.connectedComponents(broad)
    inside = broad.view(bool)
    numbers, doubted = patches[inside], (logit < _NOTICED + 1)[inside]
    inside[inside.copy()] = (2 * np.bincount(numbers, doubted) > np.bincount(numbers))[numbers]
    return inside


def tempered(logit: np.ndarray, change: np.ndarray) -> np.ndarray:
    """Return the change, weakened where a hole holds sound pixels.

    These are judged against the surest pixel nearby, so that a faint mark which the user wants gone does go.
    """
    doubtful = np.minimum(cv2.dilate(logit, np.ones((2 * _RIM + 1,) * 2, np.uint8)) - _LEAD, -0.5)
    return change * (1 + np.tanh(0.75 * (cv2.dilate(logit, disc(1)) - doubtful))) / 2


def corrected(image: np.ndarray, hole: np.ndarray, target: np.ndarray, grey: np.ndarray) -> np.ndarray:
    """Return (N, C) values for the N `target` pixels of a float32 (H, W, C) image, given their new `grey`.

    Damage is seldom the colour of the print, so the more the grey changes, the more tint comes from outside the hole.
    """
    if image.shape[2] == 1:
        return grey[:, None]
    old = luma(image)
    tint = image - old[..., None]
    share = np.minimum(np.abs(grey - old[target]) / (_OPAQUE / 4), 1)[:, None]
    # JPEG and scanners smear colour farther than grey.
    around = smooth_fill(tint, _grown(hole, 2))
    return grey[:, None] + (1 - share) * tint[target] + share * around[target]


def _grown(mask: np.ndarray, radius: int) -> np.ndarray:
    return cv2.dilate(mask.view(np.uint8), disc(radius)).view(bool)
