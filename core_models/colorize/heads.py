"""Keeps the green and blue of leaves, sky and backdrops off hair and ears, whose patches are partly background."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from core_models.colorize.pooling import pooled
from core_models.repair.frame import Frame
from core_models.runtime.device import CPU, from_batch, to_batch

_LEAST_PATCHES = 2.5
"""Across a frame. A smaller face has a close-up."""
_HEAD, _CLEAR = 0.2, 0.7
"""Within the first distance of the eyes all is head, and past the second nothing is. In sides of a frame."""
_HAIRLINE = 0.2
"""So is all within that first distance of a spot this far above the eyes."""
_MARGIN = (0, 0.2)
"""How much more like the head than like the rest a patch is, from no share in it to all."""
_BROWN = 0.3
"""The least a* for each unit of b*."""


def without_green_heads(
    chroma: Tensor, features: Tensor, affinity: Tensor, faces: Sequence[Frame], size: tuple[int, int]
) -> Tensor:
    """Return ab (1, 2, H, W) with `hair_colored` heads. See `head_shares`."""
    large = [face for face in faces if face.side * features.shape[3] >= _LEAST_PATCHES * size[0]]
    if not large:
        return chroma
    shares = head_shares(features, affinity, large, size)
    return to_batch(hair_colored(from_batch(chroma), shares), CPU)


def head_shares(features: Tensor, affinity: Tensor, faces: Sequence[Frame], size: tuple[int, int]) -> np.ndarray:
    """Return each cell's share in a head, on a grid half as fine as the `affinity` embedding.

    That and the `features` (1, C, h, w), which are unit vectors, are stretched over a photo of (width, height) `size`.
    """
    rows, columns = features.shape[2:]
    patches, share = features[0].flatten(1).T.numpy(), np.zeros(rows * columns, np.float32)
    y, x = ((np.indices((rows, columns)).reshape(2, -1).T + 0.5) * size[::-1] / (rows, columns)).T
    for face in faces:
        distance = np.hypot(x - face.x, 0.8 * (y - face.y)) / face.side
        is_head = np.minimum(distance, np.hypot(x - face.x, y - face.y + _HAIRLINE * face.side) / face.side) < _HEAD
        head, rest, near = patches[is_head], patches[distance > _CLEAR], distance <= _CLEAR
        if len(head) and len(rest):
            margin = (patches[near] @ head.T).max(1) - (patches[near] @ rest.T).max(1)
            share[near] = np.maximum(share[near], np.interp(margin, _MARGIN, (0, 1)))
    grid = [side // 2 for side in affinity.shape[2:]]
    shares = functional.interpolate(torch.from_numpy(share).view(1, 1, rows, columns), grid, mode="bilinear")
    # This moves the patches' edge to the hair's.
    return (2.5 * pooled(shares, affinity, 1) - 0.75).clamp(0, 1)[0, 0].numpy()


def hair_colored(chroma: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Return ab (H, W, 2) with green turned to brown and blue to grey, as far as the `shares` (H, W) say."""
    a, b = chroma[..., 0], chroma[..., 1]
    yellow = b.clip(0)
    green = (_BROWN * yellow - a).clip(0)
    return chroma + shares[..., None] * np.dstack([green, yellow - b - np.minimum(green / 2, yellow)])
