"""Takes away the rim that a thing's vivid automatic colour would leave round its new one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.colorize.regions.mask import Mask
from core_models.colorize.smoothing import local_mean
from core_models.imaging.filters import disc


@dataclass(frozen=True)
class _Tuning:
    """Lengths are in cells of the colour field, whose edges are about two cells wide."""

    rim: int = 2
    surroundings: int = 5
    """The radius over which the colours inside and outside an edge are averaged."""
    vivid: tuple[float, float] = (12, 22)
    """The chroma inside from which a rim begins to show, and at which it is taken away fully."""
    same_hue: tuple[float, float] = (0.7, 0.9)
    """The same for the cosine of a cell's colour with that inside."""


_TUNING = _Tuning()


def without_spill(chroma: np.ndarray, masks: Sequence[Mask], whole: Bounds) -> np.ndarray:
    """Return a* and b* (h, w, 2), stretched over `whole`, less what the masks' insides spill over their edges."""
    covered = np.zeros(chroma.shape[:2], np.uint8)
    for mask in masks:
        covered = np.maximum(covered, mask.over(whole, chroma.shape[1::-1]))
    inside = (covered > 127).astype(np.uint8)
    near = cv2.dilate(inside, disc(_TUNING.rim))
    blur = partial(cv2.blur, ksize=(2 * _TUNING.surroundings + 1,) * 2)
    is_rim = near > cv2.erode(inside, disc(_TUNING.rim))
    own, around = (local_mean(chroma, weights, blur)[is_rim] for weights in (inside, 1 - near))
    strength, rim, result = np.linalg.norm(own, axis=1), chroma[is_rim], chroma.astype(np.float32)
    hue = own / (strength[:, None] + 1e-6)
    cosine = (rim * hue).sum(1) / (np.linalg.norm(rim, axis=1) + 1e-6)
    share = np.interp(strength, _TUNING.vivid, (0, 1)) * np.interp(cosine, _TUNING.same_hue, (0, 1))
    excess = ((rim * hue).sum(1) - (around * hue).sum(1).clip(0)).clip(0)
    result[is_rim] = rim - (share * excess)[:, None] * hue
    return result
