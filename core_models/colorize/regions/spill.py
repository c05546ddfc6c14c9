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
    own, around = local_mean(chroma, inside, blur), local_mean(chroma, 1 - near, blur)
    strength = np.linalg.norm(own, axis=2)
    hue = own / (strength[..., None] + 1e-6)
    cosine = (chroma * hue).sum(2) / (np.linalg.norm(chroma, axis=2) + 1e-6)
    share = near * np.interp(strength, _TUNING.vivid, (0, 1)) * np.interp(cosine, _TUNING.same_hue, (0, 1))
    excess = ((chroma * hue).sum(2) - (around * hue).sum(2).clip(0)).clip(0)
    is_rim = near > cv2.erode(inside, disc(_TUNING.rim))
    return (chroma - (is_rim * share * excess)[..., None] * hue).astype(np.float32)
