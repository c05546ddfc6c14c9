"""Finds a forehead and scalp that the model took for something else. Cracks can make a bald head look like cloth."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np


@dataclass(frozen=True)
class _Tuning:
    """Chosen by eye on old portraits. Radii are shares of the head's oval, from the middle of the forehead."""

    above_eyes: float = 0.17
    """Where that middle is, in sides of the face's frame."""
    brow: float = 0.15
    lost: tuple[float, float] = (0.35, 0.65)
    """A brow is lost if it has under the first share of the face's probability of skin, and not past the second."""
    bare: tuple[float, float] = (0.6, 0.85)
    """It is under a hat or a fringe unless about so much of it has the tone of the face."""
    reach: tuple[float, float] = (0.65, 0.85)
    inner: float = 0.35
    outer: float = 0.95
    margin: tuple[float, float] = (0.05, 0.2)
    """The scalp is this much more like the patches within `inner` than like those beyond `outer`, in cosine."""
    darkest: tuple[float, float] = (0.55, 0.75)
    """As shares of the brow's L* + 16. What is darker is hair or backdrop."""


_TUNING = _Tuning()


def lost_scalp(
    oval: Callable[[float], np.ndarray],
    skin: np.ndarray,
    toned: np.ndarray,
    lightness: np.ndarray,
    features: np.ndarray,
) -> np.ndarray:
    """Return each cell's share (H, W) in such a scalp.

    `oval(d)` gives each cell's radius from a spot so far below the eyes. `skin` is the probability of skin as a share
    of the face's, `toned` is 1 where the L* could be the face's, and `features` (h, w, C) are unit vectors.
    """
    radius = oval(-_TUNING.above_eyes)
    weights = np.exp(-np.square(radius / _TUNING.brow)) + 1e-12
    brow_skin, brow_toned, brow_lightness = (np.average(each, weights=weights) for each in (skin, toned, lightness))
    need = np.interp(brow_skin, _TUNING.lost, (1, 0)) * np.interp(brow_toned, _TUNING.bare, (0, 1))
    coarse = cv2.resize(radius, features.shape[1::-1])
    inner, outer = features[coarse < _TUNING.inner], features[coarse > _TUNING.outer]
    if not (need and len(inner) and len(outer)):
        return np.zeros_like(radius)
    margin = cv2.resize((features @ inner.T).max(2) - (features @ outer.T).max(2), radius.shape[::-1])
    share = need * toned * (radius < oval(_TUNING.above_eyes)) * np.interp(radius, _TUNING.reach, (1, 0))
    share *= np.interp(margin, _TUNING.margin, (0, 1)) * np.interp(skin, (0.5, 0.9), (1, 0))
    return share * np.interp((lightness + 16) / (brow_lightness + 16), _TUNING.darkest, (0, 1))
