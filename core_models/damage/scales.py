"""What one scale's survey decides: where to look again, and what the next smaller scale is shown."""

import math

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.damage.scoring import SCORING, as_levels
from core_models.damage.unet import STRIDE
from core_models.repair.fill import smooth_fill

Tile = tuple[Bounds, Bounds]
"""A tile, and the window around it that a network sees."""

_SCENE_TILE = 256
_SUSPECT, _SURE = as_levels(np.array([-2.0, SCORING.sure_speck]))
_HARMLESS = 0.004
"""A mark up to this share of the photo's side is a speck, whose loss would hardly show. The first look may judge it."""
_DUST = 0.05
"""The same share for dust and hairs. A longer mark may be the core of a crack, too wide for this scale."""


def worth_a_closer_look(levels: np.ndarray) -> list[Tile]:
    """Return the tiles in which the first look saw anything larger than a speck."""
    whole, (labels, spans) = Bounds.of(levels), _suspects(levels)
    is_large = spans > _HARMLESS
    sides = (math.ceil(side / max(round(side / _SCENE_TILE), 1)) for side in (whole.width, whole.height))
    tiles = (tile for tile in whole.tiles(*sides) if is_large[labels[tile.slices]].any())
    return [(tile, tile.grown(STRIDE).clipped(whole)) for tile in tiles]


def halved(grey: np.ndarray, levels: np.ndarray) -> np.ndarray:
    """Return the grey at half size, less the dust that its `levels` are sure of.

    Found again there, each speck would get a mark twice as wide, and would vouch for buttons and stars of its size.
    """
    labels, spans = _suspects(levels)
    is_sure = np.bincount(labels[levels > _SURE], minlength=len(spans)) > 0
    dust = cv2.dilate((is_sure & (spans <= _DUST)).view(np.uint8)[labels], np.ones((4, 4), np.uint8))
    half = cv2.resize(grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    hole = cv2.resize(dust, half.shape[::-1], interpolation=cv2.INTER_NEAREST).view(bool)
    return smooth_fill(half[..., None].astype(np.float32), hole)[..., 0].round().astype(grey.dtype)


def _suspects(levels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The labels of all that might be damage, and each one's longer side as a share of the photo's."""
    _, labels, boxes, _ = cv2.connectedComponentsWithStats((levels > _SUSPECT).view(np.uint8))
    boxes[0] = 0
    return labels, boxes[:, 2:4].max(1) / max(levels.shape)
