"""Wan et al.'s generator: a U-Net with the global feature fused into each skip, and channel attention."""

from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from core_models.colorize.direct import DirectColorizer
from core_models.colorize.prediction import ColorModel
from core_models.layers.conv import HalvingStack, doubling_conv
from core_models.layers.fusion import ChannelAttention, GlobalFusion
from core_models.runtime.weights import load_weights


@dataclass(frozen=True)
class GlobalConfig:
    size: int = 256
    width: int = 64
    widest: int = 512
    fusion: bool = True
    attention: bool = True


class _Up(nn.Module):
    def __init__(self, inputs: int, skip: int, global_channels: int, config: GlobalConfig) -> None:
        super().__init__()
        self.grow = nn.Sequential(doubling_conv(inputs, skip), nn.BatchNorm2d(skip), nn.ReLU(inplace=True))
        self.fuse = GlobalFusion(skip, global_channels) if config.fusion else None
        self.attend = ChannelAttention(2 * skip) if config.attention else nn.Identity()

    def forward(self, features: Tensor, skip: Tensor, summary: Tensor) -> Tensor:
        return self.attend(torch.cat([self.grow(features), self.fuse(skip, summary) if self.fuse else skip], 1))


class GlobalUNet(DirectColorizer):
    architecture = "colorize-global-unet"
    config_type = GlobalConfig

    def __init__(self, config: GlobalConfig) -> None:
        super().__init__(config)
        self.down = HalvingStack(1, config.size, config.width, config.widest)
        self.up = nn.ModuleList(_Up(below, skip, self.down.bottom_width, config) for below, skip in self.down.way_up)
        self.to_lab = doubling_conv(self.down.top_width, 3)

    def forward(self, lightness: Tensor) -> Tensor:
        """Map L (N, 1, size, size) to all three channels of Lab, as the paper has it."""
        return self.to_lab(self._decode(lightness)[-1])

    def chroma_and_features(self, lightness: Tensor) -> tuple[Tensor, Tensor]:
        levels = self._decode(lightness)
        return self.to_lab(levels[-1])[:, 1:], levels[4]

    def _decode(self, lightness: Tensor) -> list[Tensor]:
        """Return the features at 1 × 1, 2 × 2, and so on up to half the size."""
        skips = self.down(lightness)
        levels = [skips.pop()]
        for layer in self.up:
            levels.append(layer(levels[-1], skips.pop(), levels[0].flatten(1)))
        return levels


def load(weights: Path, device: torch.device) -> ColorModel:
    return load_weights(weights, [GlobalUNet], device)
