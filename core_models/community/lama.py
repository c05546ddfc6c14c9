"""LaMa (Suvorov et al. 2022) as a RepairModel."""

from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from core_models.community.checkpoints import load_network
from core_models.repair.inpainting import Inpainter, RepairModel, bundled_finder

_FACE_SIDE = 256
"""The size of the crops that it was trained on."""
_STRIDE = 8


def load(weights: Path, device: torch.device) -> RepairModel:
    from spandrel.architectures.LaMa import LaMaArch

    network = load_network(weights, LaMaArch(), device)

    def fill(rgb: Tensor, hole: Tensor, frames: Tensor) -> Tensor:
        height, width = hole.shape[2:]
        padding = [each for side in (width, height) for each in (0, max(-side % _STRIDE, 2 * _STRIDE - side))]
        with torch.autocast(device.type, enabled=False):  # Its Fourier transforms need float32.
            padded = (functional.pad(each.float(), padding, "replicate").contiguous() for each in (rgb, hole))
            return network(*padded)[..., :height, :width]

    return Inpainter(fill, bundled_finder(device), _FACE_SIDE, device)
