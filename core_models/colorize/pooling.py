"""Making the spots of one thing agree on its colour, by the affinity network's embedding."""

import torch
from torch import Tensor
from torch.nn import functional

from core_models.colorize.affinity import log_affinity

_ANCHOR_STRIDE = 3
_OWN_WEIGHT = 0.1
"""A thing too small to hold an anchor, such as a tie, keeps its own values by this weight."""
_LEAST_LOG = -30
"""Keeps clear of denormal numbers, which are slow."""
_WINDOW = 7
_WINDOW_SIGMA = 2
_WINDOW_TEMPERATURE = 2


def pooled(values: Tensor, embedding: Tensor, temperature: float, hops: int = 0) -> Tensor:
    """Return `values` (1, C, h, w), each averaged over the cells that share its colour, anywhere in the photo.

    The `embedding` is (1, E, 2h, 2w). Cells meet at a sparse grid of anchors, since all pairs would be slow. A higher
    `temperature` reaches less alike cells, and each of the `hops` carries a value on from like anchor to like anchor.
    """
    grid = functional.avg_pool2d(embedding, 2)[0] / temperature**0.5
    cells, anchors = (each.flatten(1).T for each in (grid, grid[:, 1::_ANCHOR_STRIDE, 1::_ANCHOR_STRIDE]))
    weights, own = log_affinity(cells, anchors).clamp_min_(_LEAST_LOG).exp_(), values[0].flatten(1).T
    shared = weights.T @ own / weights.sum(0)[:, None]
    hop = log_affinity(anchors, anchors).clamp_min(_LEAST_LOG).softmax(1)
    for _ in range(hops):
        shared = hop @ shared
    sums = torch.addmm(own, weights, shared, beta=_OWN_WEIGHT)
    return sums.div_(weights.sum(1, keepdim=True) + _OWN_WEIGHT).T.reshape(values.shape)


def upsampled(values: Tensor, embedding: Tensor) -> Tensor:
    """Return `values` (1, C, h, w) on the grid of `embedding` (1, E, 2h, 2w).

    Each spot takes them from the cells near it that share its colour, so that an ear takes none from the leaves.
    """

    def windows(cells: Tensor) -> Tensor:
        padded = functional.pad(cells, (_WINDOW // 2,) * 4, mode="replicate")[0].permute(1, 2, 0).contiguous()
        squares = padded.unfold(0, _WINDOW, 1).unfold(1, _WINDOW, 1).permute(0, 1, 3, 4, 2)
        return squares.reshape(-1, _WINDOW**2, cells.shape[1])

    spots = functional.pixel_unshuffle(embedding, 2)[0].flatten(1).unflatten(0, (-1, 4)).permute(2, 1, 0)
    offsets = (torch.cartesian_prod(x, x) for x in (torch.tensor([-0.25, 0.25]), torch.arange(_WINDOW) - _WINDOW // 2))
    nearness = log_affinity(*(each / _WINDOW_SIGMA for each in offsets))
    # This is `log_affinity` but for the spot's own norm, which the softmax drops. Each cell's is worked out only once.
    cells = functional.avg_pool2d(embedding, 2)
    norms = windows(cells.square().sum(1, keepdim=True)).mT
    likeness = (spots.contiguous() @ windows(cells).mT - norms / 2) / _WINDOW_TEMPERATURE
    fine = (likeness + nearness).log_softmax(-1).clamp_min(_LEAST_LOG).exp() @ windows(values)
    return functional.pixel_shuffle(fine.permute(2, 1, 0).reshape(1, -1, *values.shape[2:]), 2)
