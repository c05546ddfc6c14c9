"""The Region Normalization generator (Yu et al. 2020) as published, which the face paper trains."""

from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from core_models.layers.region_norm import BasicRegionNorm, LearnedRegionNorm
from core_models.repair.inpainting import Inpainter, RepairModel, bundled_finder
from core_models.runtime.weights import Network, load_weights


@dataclass(frozen=True)
class RegionNetConfig:
    frame: int = 256
    width: int = 64
    blocks: int = 8


def _conv(inputs: int, outputs: int, kernel: int, dilation: int = 1) -> nn.Conv2d:
    return nn.Conv2d(inputs, outputs, kernel, 1, dilation * (kernel // 2), dilation)


def _residual_body(channels: int) -> nn.Sequential:
    first, second = _conv(channels, channels, 3, dilation=2), _conv(channels, channels, 3)
    return nn.Sequential(first, LearnedRegionNorm(), nn.ReLU(), second, LearnedRegionNorm())


def _doubling(channels: int) -> nn.Sequential:
    return nn.Sequential(_conv(channels, 2 * channels, 3), nn.PixelShuffle(2), LearnedRegionNorm(), nn.ReLU())


class RegionNet(Network):
    architecture = "repair-region-net"
    config_type = RegionNetConfig

    def __init__(self, config: RegionNetConfig) -> None:
        super().__init__(config)
        width = config.width
        self.down = nn.ModuleList(
            [_conv(3, width, 7), nn.Conv2d(width, 2 * width, 4, 2, 1), nn.Conv2d(2 * width, 4 * width, 4, 2, 1)]
        )
        self.down_norms = nn.ModuleList(BasicRegionNorm(width << level) for level in range(3))
        self.blocks = nn.ModuleList(_residual_body(4 * width) for _ in range(config.blocks))
        self.up = nn.Sequential(_doubling(4 * width), _doubling(2 * width), _conv(width, 3, 7))

    def forward(self, rgb: Tensor, hole: Tensor) -> Tensor:
        """Map RGB in 0-1 with sides that are multiples of 4, and 1 in the hole, to a whole predicted image."""
        features = rgb * (1 - hole)
        for conv, norm in zip(self.down, self.down_norms, strict=True):
            features = norm(conv(features), hole).relu()
        for body in self.blocks:
            features = features + body(features)
        return (self.up(features).tanh() + 1) / 2

    def fill(self, rgb: Tensor, hole: Tensor, frames: Tensor | None = None) -> Tensor:
        """Return the prediction in the hole and the input elsewhere. `frames` is ignored."""
        return hole * self(rgb, hole) + (1 - hole) * rgb


def load(weights: Path, device: torch.device) -> RepairModel:
    """The paper's network expects its faces to be found for it, so it borrows the bundled finder."""
    network = load_weights(weights, [RegionNet], device)
    return Inpainter(network.fill, bundled_finder(device), network.config.frame, device)
