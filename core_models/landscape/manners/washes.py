"""Measures of paint, and the drawing's washes in a painter's colours.

A wash is measured as density: the logarithm of paint divided by its paper, so that 0 is bare.
"""

from functools import reduce
from typing import NamedTuple

import cv2
import numpy as np

from core_models.imaging.filters import blur
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.painting.sheet import LUMA

_AXES = np.array([LUMA, (-0.5, 0, 0.5), (-0.25, 0.5, -0.25)])
"""Tone, coolness and greenness. Each is matched given those before it, so ink alone takes only the hue of their ink."""
_FAINTEST = 0.015
"""A hue that varies less than this is noise, and is not strengthened."""
_RARE = 0.02
"""This share at each end of an axis is taken for stains and accents."""


def density_of(on_white: np.ndarray) -> np.ndarray:
    return np.log(on_white.clip(0.02))


def strengthened(on_white: np.ndarray, power: np.ndarray) -> np.ndarray:
    """Return paint that is thinner or darker by a power, (H, W). Its hue gets no stronger than the painter's."""
    density = density_of(on_white)
    tone = cv2.transform(density, LUMA[None])
    return np.exp(np.minimum(power, 1)[..., None] * density + ((power - 1).clip(0) * tone)[..., None])


def without_violet(on_white: np.ndarray, paper: np.ndarray) -> np.ndarray:
    """Return the factors that make ink grey again. On yellow silk, it comes out violet in a photograph."""
    red, green, blue = cv2.split(on_white.clip(0.02))
    violet = (np.sqrt(red * blue) / green).clip(1, 1.4)[..., None]
    return violet ** (np.array([0, 0.2, -0.8]) * ramp(paper[0] - paper[2], 0.18, 0.3)).astype(np.float32)


def without_lines(paint: np.ndarray, radius: int) -> np.ndarray:
    return cv2.morphologyEx(paint, cv2.MORPH_CLOSE, np.ones((2 * radius + 1,) * 2, np.uint8))  # A square is quickest.


def wash_of(on_white: np.ndarray, scale: int = 1) -> np.ndarray:
    """Return the density under the lines, float32 (H, W, 3). The edges of forms stay."""
    return blur(density_of(without_lines(blur(on_white, 0.6 * scale), 2 * scale)), 0.6 * scale)


class Gamut(NamedTuple):
    """The colours of some washes, along `_AXES`."""

    spread: np.ndarray
    """(3, 3): turns standard values into theirs."""
    limits: np.ndarray
    """(2, 3): the least and the most that are usual."""

    @staticmethod
    def of(washes: np.ndarray) -> "Gamut":
        """`washes` are densities, (N, 3)."""
        along = washes @ _AXES.T
        spread = np.linalg.cholesky(along.T @ along / len(along) + _FAINTEST**2 * np.eye(3))
        least, most = np.quantile(along, (_RARE, 1 - _RARE), 0)
        return Gamut(spread, np.array([least.clip(max=0), most.clip(0)], np.float32))


def recolored(wash: np.ndarray, ours: Gamut, theirs: Gamut) -> np.ndarray:
    """Return a wash (H, W, 3) moved from one gamut to the other. Bare paper stays bare."""
    along = cv2.transform(wash, theirs.spread @ np.linalg.inv(ours.spread) @ _AXES)
    return cv2.transform(along.clip(*theirs.limits), np.linalg.inv(_AXES))


def tone_of(on_white: np.ndarray) -> np.ndarray:
    """Return how far paint is from its paper, float32 (H, W) in 0-1. Ink is darker, and a mineral may be lighter."""
    soft = blur(on_white, 0.8).clip(0.05)
    return 1 - reduce(np.minimum, cv2.split(np.minimum(soft, 1 / soft)))


def stains_of(on_white: np.ndarray, where: np.ndarray, is_mineral: bool) -> np.ndarray:
    """Return the pixels whose colour is far beyond any that is usual under the mask: stains, and unread seals."""
    hues = cv2.transform(blur(on_white, 1), _AXES[1:])
    least, most = np.quantile(hues[where][::3], (2 * _RARE, 1 - 2 * _RARE), 0)
    leeway = 0.6 * (most - least) + 3 * _FAINTEST
    # Azurite and malachite may be as strong as they like.
    return ((hues < least - leeway) | ((hues > most + leeway) & (not is_mineral))).any(2)
