import torch
from torch import Tensor

from core_models.landscape.classes import PALETTE


def sketch_of(shares: Tensor) -> Tensor:
    """Each class's share as (N, classes, H, W) to the palette's RGB in 0-1, for a sample sheet."""
    return torch.einsum("nkhw,kc->nchw", shares, shares.new_tensor(PALETTE[: shares.shape[1]] / 255))
