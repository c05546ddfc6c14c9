"""A U-Net with SPADE blocks that turns a layout into brushwork."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from core_models.landscape.classes import Label
from core_models.layers.conv import conv_block, upsample
from core_models.layers.spade import SpadeBlock
from core_models.runtime.weights import Network

LAYOUT_CHANNELS = len(Label) + 4
"""The classes' shares, then the underpainting: ink tone, density of brushwork, and a wash's red and blue."""
NOISE_CHANNELS = 3
NOISE_STRIDES = (2, 4, 8)
REACH = 64
"""No pixel depends on layout or noise that is farther away than this."""


@dataclass(frozen=True)
class PainterConfig:
    width: int = 32


def conditions_of(layout: Tensor, noise: Sequence[Tensor]) -> list[Tensor]:
    """The layout at each of the noise's strides, joined to that noise."""
    layouts = [layout, functional.avg_pool2d(layout, 2)]
    layouts.append(functional.avg_pool2d(layouts[1], 2))
    return [torch.cat(pair, 1) for pair in zip(layouts, noise, strict=True)]


class Painter(Network):
    architecture = "landscape-spade-unet"
    config_type = PainterConfig

    def __init__(self, config: PainterConfig) -> None:
        super().__init__(config)
        width, inputs = config.width, LAYOUT_CHANNELS + NOISE_CHANNELS
        self.down1 = conv_block(inputs, width)
        self.down2 = conv_block(width, 2 * width, stride=2)
        self.down3 = conv_block(2 * width, 3 * width, stride=2)
        self.deep = nn.ModuleList(SpadeBlock(3 * width, inputs) for _ in range(2))
        self.narrow2, self.up2 = nn.Conv2d(3 * width, 2 * width, 1), SpadeBlock(2 * width, inputs)
        self.narrow1, self.up1 = nn.Conv2d(2 * width, width, 1), SpadeBlock(width, inputs)
        self.narrow0 = nn.Conv2d(width, width // 2, 1)
        self.finish = nn.Sequential(
            nn.LeakyReLU(0.2, inplace=True),
            nn.Conv2d(width // 2, width // 2, 3, padding=1),
            nn.LeakyReLU(0.2, inplace=True),
            nn.Conv2d(width // 2, 3, 1),
        )

    def forward(self, layout: Tensor, noise: Sequence[Tensor]) -> Tensor:
        """A half-size layout (N, 10, H/2, W/2) and noise in ±1 at each stride to (N, 3, H, W): RGB, 1 for paper."""
        at_half, at_quarter, at_eighth = conditions_of(layout, noise)
        half = self.down1(at_half)
        quarter = self.down2(half)
        features = self.down3(quarter)
        for block in self.deep:
            features = block(features, at_eighth)
        features = self.up2(upsample(self.narrow2(features)) + quarter, at_quarter)
        features = self.up1(upsample(self.narrow1(features)) + half, at_half)
        return 0.7 + 0.5 * self.finish(upsample(self.narrow0(features)))
