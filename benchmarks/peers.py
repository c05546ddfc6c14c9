"""Other people's networks at 512 pixels, in their real architectures. Random weights take the same time."""

from functools import cache, partial

import torch
from spandrel.architectures.LaMa import LaMa
from spandrel_extra_arches.architectures.DDColor import DDColor
from torch import nn

from benchmarks.measuring import medians, seconds
from core_models.runtime.device import choose_device

_SIDE = 512


@cache
def ddcolor_tiny(device: str) -> tuple[str, float]:
    """Return its name for the table, and its time in seconds."""
    network = DDColor(encoder_name="convnext-t", num_output_channels=2, last_norm="Spectral", num_queries=100)
    return "DDColor-tiny", _time(network, device, 3)


@cache
def lama(device: str) -> tuple[str, float]:
    """Likewise."""
    return "LaMa at 512 px", _time(LaMa(in_nc=4), device, 3, 1)


def _time(network: nn.Module, device: str, *channels: int) -> float:
    network.to(chosen := choose_device(device)).eval()
    inputs = [torch.rand(1, each, _SIDE, _SIDE, device=chosen) for each in channels]
    with torch.inference_mode():
        return medians(3, partial(seconds, lambda: network(*inputs).cpu()))[0]
