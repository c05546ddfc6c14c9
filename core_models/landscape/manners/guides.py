"""What a real painting and our drawing are compared by. Both are measured by the same code, at the canvas's scale."""

from enum import IntEnum
from functools import reduce

import cv2
import numpy as np

from core_models.imaging.filters import blur, disc
from core_models.landscape.painting.sheet import LUMA

_CREST_DEPTH = 30
_LOT_WIDTH = 700
LOT = 0.35
"""The length of a mountain's lot, and of an ordinary passage's."""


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
    """Huts, boats and ripples. A drawing's mountains and trees have none, so they are avoided."""
    LOT_X, LOT_Y = 7, 8
    """A direction that turns slowly over the paintings. Each mountain draws one, and so copies from its own places."""


MEASURED = (Guide.TONE, Guide.LINES, Guide.COOLNESS)
"""Those whose values depend on the painter."""


def guides_of(on_white: np.ndarray, land: np.ndarray, trees: np.ndarray, things: np.ndarray) -> np.ndarray:
    """Return float32 (H, W, guides), with no lots, from paint divided by its paper (H, W, 3) and float masks."""
    grey = blur(cv2.transform(on_white, LUMA[None]), 0.7)
    lines = blur(cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, disc(3)), 0.7)
    coolness = blur(np.log(on_white[..., 2].clip(0.05) / on_white[..., 0].clip(0.05)), 1.5) / 4
    rows = np.arange(len(land), dtype=np.float32)[:, None]
    depth = rows - np.maximum.accumulate(np.where(land < 0.5, rows, np.float32(-1000)))
    crest = land * np.exp(-depth / _CREST_DEPTH)
    masks = blur(land, 1.5), blur(trees, 1.5), blur(crest, 2), things
    return cv2.merge([tone_of(on_white), lines, coolness, *masks, *[np.zeros_like(land)] * 2])


def lots_of(on_white: np.ndarray, land: np.ndarray) -> np.ndarray:
    """Return a painting's `LOT_X` and `LOT_Y`, float32 (H, W, 2).

    They are longer where its colour is unusual. Such a passage would be known again, so few mountains may have it.
    """
    colors = np.log(blur(cv2.resize(on_white, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA), 1).clip(0.05))
    is_land = cv2.resize(land, colors.shape[1::-1]) > 0.5
    rarity = np.zeros(is_land.shape, np.float32)
    if is_land.sum() > 3:
        away = colors[is_land] - colors[is_land].mean(0)
        rarity[is_land] = np.sqrt((away @ np.linalg.inv(np.cov(away.T) + 1e-3 * np.eye(3)) * away).sum(1))
    length = LOT + cv2.dilate((rarity - 1.9).clip(0, 1), disc(2))
    rows, columns = np.indices(length.shape)
    turn = (columns + 0.6 * rows) * (4 * 2 * np.pi / _LOT_WIDTH)
    return cv2.resize(np.dstack([length * np.cos(turn), length * np.sin(turn)]).astype(np.float32), land.shape[::-1])


def ripples_of(on_white: np.ndarray) -> np.ndarray:
    """Return where nearly all strokes lie level, float32 (H, W) in 0-1. That is water, even if it was read as rock."""
    grey = blur(cv2.transform(on_white, LUMA[None]), 0.7)
    across, down = (blur(np.square(cv2.Sobel(grey, -1, *way)), 6) for way in ((1, 0), (0, 1)))
    return (4 * ((down - across) / (down + across + 0.002) - 0.35)).clip(0, 1)


def tone_of(on_white: np.ndarray) -> np.ndarray:
    """Return `Guide.TONE`, float32 (H, W) in 0-1."""
    soft = blur(on_white, 0.8).clip(0.05)
    return 1 - reduce(np.minimum, cv2.split(np.minimum(soft, 1 / soft)))


def strengths_of(guides: np.ndarray) -> np.ndarray:
    """Return the root mean square of each measured guide, from the guides of some pixels (N, guides)."""
    return np.sqrt(np.square(guides[:, MEASURED], dtype=np.float32).mean(0)) + np.array(
        [1e-3, 1e-4, 0.01], np.float32
    )  # Ink has no hue.
