"""Spatially adaptive normalization (Park et al. 2019)."""

import torch
from torch import Tensor, nn
from torch.nn import functional


class Spade(nn.Module):
    """Normalise, then scale and shift each position by what the layout holds there."""

    def __init__(self, channels: int, layout_channels: int, hidden: int = 16, kernel: int = 1) -> None:
        super().__init__()
        self.norm = nn.BatchNorm2d(channels, affine=False)
        self.read = nn.Conv2d(layout_channels, hidden, 3, padding=1)
        self.scale, self.shift = (nn.Conv2d(hidden, channels, kernel, padding=kernel // 2) for _ in range(2))

    def forward(self, features: Tensor, layout: Tensor) -> Tensor:
        hidden = self.read(layout).relu()
        return torch.addcmul(self.shift(hidden), self.norm(features), 1 + self.scale(hidden))


class SpadeBlock(nn.Module):
    """A residual block with SPADE before its convolutions."""

    def __init__(self, channels: int, layout_channels: int) -> None:
        super().__init__()
        self.spade = Spade(channels, layout_channels)
        self.first, self.second = (nn.Conv2d(channels, channels, 3, padding=1) for _ in range(2))

    def forward(self, features: Tensor, layout: Tensor) -> Tensor:
        hidden = self.first(functional.leaky_relu(self.spade(features, layout), 0.2, inplace=True))
        return features + self.second(functional.leaky_relu(hidden, 0.2, inplace=True))
