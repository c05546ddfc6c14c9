"""What a real painting and our drawing are compared by. Both are measured by the same code, at the canvas's scale."""

from enum import IntEnum
from functools import reduce

import cv2
import numpy as np

from core_models.landscape.painting.sheet import LUMA

_CREST_DEPTH = 30
_LOT_WIDTH = 500


class Guide(IntEnum):
    TONE = 0
    """How far from the paper: ink is darker, and a mineral colour may be lighter."""
    LINES = 1
    """How much darker than the paint to either side."""
    COOLNESS = 2
    """Blue less red."""
    LAND = 3
    """Rock or trees."""
    TREES = 4
    CREST = 5
    """1 just under the sky, and falling from there."""
    THINGS = 6
    """Huts and boats. A drawing's mountains and trees have none, so they are avoided."""
    LOT = 7
    """A slow wave over the paintings. Each mountain draws a value, so that two alike copy from different places."""


MEASURED = (Guide.TONE, Guide.LINES, Guide.COOLNESS)
"""Those whose values depend on the painter."""


def guides_of(on_white: np.ndarray, land: np.ndarray, trees: np.ndarray, things: np.ndarray) -> np.ndarray:
    """Return float32 (H, W, guides), from the paint divided by its paper (H, W, 3) and three float masks."""
    grey = blur(cv2.transform(on_white, LUMA[None]), 0.7)
    lines = blur(cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, disc(3)), 0.7)
    coolness = blur(np.log(on_white[..., 2].clip(0.05) / on_white[..., 0].clip(0.05)), 1.5) / 4
    rows = np.arange(len(land), dtype=np.float32)[:, None]
    depth = rows - np.maximum.accumulate(np.where(land < 0.5, rows, np.float32(-1000)))
    crest = land * np.exp(-depth / _CREST_DEPTH)
    lot = np.abs((np.arange(land.shape[1], dtype=np.float32) + rows / 2) / _LOT_WIDTH % 2 - 1)
    return cv2.merge(
        [tone_of(on_white), lines, coolness, blur(land, 1.5), blur(trees, 1.5), blur(crest, 2), things, lot]
    )


def tone_of(on_white: np.ndarray) -> np.ndarray:
    """Return `Guide.TONE`, float32 (H, W) in 0-1."""
    soft = blur(on_white, 0.8).clip(0.05)
    return 1 - reduce(np.minimum, cv2.split(np.minimum(soft, 1 / soft)))


def strengths_of(guides: np.ndarray) -> np.ndarray:
    """Return the root mean square of each measured guide, from the guides of some pixels (N, guides)."""
    return np.sqrt(np.square(guides[:, MEASURED]).mean(0)) + np.array([1e-3, 1e-4, 0.01], np.float32)  # Ink has no hue.


def blur(image: np.ndarray, sigma: float) -> np.ndarray:
    return cv2.GaussianBlur(image, (0, 0), sigma)


def disc(radius: int) -> np.ndarray:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2)
