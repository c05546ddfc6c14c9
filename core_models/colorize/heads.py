"""Keeps the green of leaves and backdrops off hair and ears, whose patches are partly background."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from core_models.colorize.pooling import pooled
from core_models.repair.frame import Frame

_LEAST_PATCHES = 2.5
"""Across a frame. A smaller face has a close-up."""
_HEAD, _CLEAR = 0.2, 0.7
"""Within the first distance of the eyes all is head, and past the second nothing is. In sides of a frame."""
_MARGIN = (0, 0.2)
"""How much more like the head than like the rest a patch is, from no share in it to all."""
_BROWN = 0.3
"""The least a* for each unit of b*."""


def without_green_heads(
    chroma: Tensor, features: Tensor, affinity: Tensor, faces: Sequence[Frame], size: tuple[int, int]
) -> Tensor:
    """Return ab (1, 2, H, W) with green turned to brown on each head.

    `features` (1, C, h, w) are unit vectors, stretched like the chroma over a photo of (width, height) `size`. The
    `affinity` embedding is twice as fine as the chroma.
    """
    rows, columns = features.shape[2:]
    patches, share = features[0].flatten(1).T.numpy(), np.zeros(rows * columns, np.float32)
    y, x = ((np.indices((rows, columns)).reshape(2, -1).T + 0.5) * size[::-1] / (rows, columns)).T
    for face in faces:
        distance = np.hypot(x - face.x, 0.8 * (y - face.y)) / face.side
        head, rest, near = patches[distance < _HEAD], patches[distance > _CLEAR], distance <= _CLEAR
        if face.side * columns >= _LEAST_PATCHES * size[0] and len(head) and len(rest):
            margin = (patches[near] @ head.T).max(1) - (patches[near] @ rest.T).max(1)
            share[near] = np.maximum(share[near], np.interp(margin, _MARGIN, (0, 1)))
    if not share.any():
        return chroma
    shares = functional.interpolate(
        torch.from_numpy(share).view(1, 1, rows, columns), chroma.shape[2:], mode="bilinear"
    )
    shares = (2.5 * pooled(shares, affinity, 1) - 0.75).clamp(0, 1)  # This moves the patches' edge to the hair's.
    a, b = chroma.unbind(1)
    green = shares[:, 0] * (_BROWN * b.clamp_min(0) - a).clamp_min(0)
    return torch.stack([a + green, b - (green / 2).minimum(b.clamp_min(0))], 1)
