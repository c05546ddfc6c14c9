"""U-SPA-Net (Lin, Chen and Ye): a U-Net whose way up is SPADE residual blocks and bilinear upsampling."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from core_models.layers.conv import HalvingStack, doubling_conv, upsample
from core_models.layers.spade import Spade
from core_models.runtime.weights import Network


@dataclass(frozen=True)
class USpaConfig:
    size: int = 256
    width: int = 64
    widest: int = 512
    spade_width: int = 128
    classes: int = 6
    """3 makes all vegetation one class."""


class _SpadeResidual(nn.Module):
    """Park et al.'s block. Its middle keeps the input's width, which gives the paper's parameter count."""

    def __init__(self, inputs: int, outputs: int, config: USpaConfig) -> None:
        super().__init__()
        count = 2 if inputs == outputs else 3
        self.spades = nn.ModuleList(Spade(inputs, config.classes, config.spade_width, 3) for _ in range(count))
        self.first, self.second = nn.Conv2d(inputs, inputs, 3, padding=1), nn.Conv2d(inputs, outputs, 3, padding=1)
        self.shortcut = None if inputs == outputs else nn.Conv2d(inputs, outputs, 1, bias=False)

    def forward(self, features: Tensor, shares: Tensor) -> Tensor:
        shares = functional.avg_pool2d(shares, shares.shape[3] // features.shape[3])
        hidden = self.first(functional.leaky_relu(self.spades[0](features, shares), 0.2))
        hidden = self.second(functional.leaky_relu(self.spades[1](hidden, shares), 0.2))
        return hidden + (self.shortcut(self.spades[2](features, shares)) if self.shortcut else features)


class USpaNet(Network):
    architecture = "landscape-uspa-net"
    config_type = USpaConfig

    def __init__(self, config: USpaConfig) -> None:
        super().__init__(config)
        self.down = HalvingStack(config.classes + 1, config.size, config.width, config.widest)
        self.up = nn.ModuleList(_SpadeResidual(below, skip, config) for below, skip in self.down.way_up)
        self.to_rgb = nn.Sequential(nn.LeakyReLU(0.2), doubling_conv(self.down.top_width, 3), nn.Tanh())

    def shares_of(self, labels: Tensor) -> Tensor:
        """Labels in 0-5 as (N, 1, size, size) to one channel for each of this network's classes."""
        classes = self.config.classes
        return functional.one_hot(labels[:, 0].long().clamp_max(classes - 1), classes).permute(0, 3, 1, 2).float()

    def forward(self, shares: Tensor, noise: Tensor) -> Tensor:
        """With one channel of Gaussian noise, to RGB in ±1."""
        skips = self.down(torch.cat([shares, noise], 1))
        features = skips.pop()
        for block in self.up:
            features = torch.cat([block(upsample(features), shares), skips.pop()], 1)
        return self.to_rgb(features)
