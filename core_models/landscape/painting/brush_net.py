"""The brush network: a small U-Net with SPADE blocks that turns a flat drawing into brushwork."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import torch
from torch import Tensor, nn
from torch.nn import functional

from core_models.landscape.settings import STYLES, Style
from core_models.layers.conv import upsample
from core_models.layers.spade import SpadeBlock
from core_models.runtime.weights import Network

NOISE = ((1, 1), (2, 3), (4, 3))
"""The stride and the channels of each field of noise."""
CONDITIONS = len(STYLES) + 2
SLOPE = 0.2
REACH = 28
"""No pixel depends on a drawing or on noise farther away than this, in output pixels."""
BLEED = 3
"""Ink may spread this many pixels from what is drawn. Beyond, paper stays bare."""
_PALEST = 0.12
"""Marks paler than this take brushwork in proportion, so that mist fades out cleanly."""


@dataclass(frozen=True)
class BrushConfig:
    width: int = 32


def conditions_of(style: Style, scale: int) -> list[float]:
    """Encode the manner and the scale."""
    return [*(float(style == each) for each in STYLES), float(scale == 1), float(scale == 4)]


def flat_tone(planes: Tensor) -> Tensor:
    """Ink and wash (N, 2, H, W) to the tone that they give with no brushwork (N, 1, H, W), 1 for paper."""
    return (1 - planes[:, :1]) * (1 - planes[:, 1:])


def wetted(flat: Tensor) -> Tensor:
    """Return how far the brush has touched each pixel, in 0-1, from the flat tone."""
    side, (height, width) = 2 * BLEED + 1, flat.shape[2:]
    # Sums of shifted copies take a tenth of the time of a convolution with one channel.
    marks = functional.pad(1 - flat, [BLEED] * 4)
    rows = reduce(torch.add, (marks[..., shift : shift + width] for shift in range(side)))
    near = reduce(torch.add, (rows[..., shift : shift + height, :] for shift in range(side))) / side**2
    return (torch.maximum(near, 1 - flat) / _PALEST).clamp(0, 1)


class BrushNet(Network):
    architecture = "landscape-brush"
    config_type = BrushConfig

    def __init__(self, config: BrushConfig) -> None:
        super().__init__(config)
        width = config.width
        fine, half, quarter = (2 + channels for _, channels in NOISE)
        self.read_fine = nn.Conv2d(fine, width // 2, 3, padding=1)
        self.down1 = nn.Conv2d(width // 2, width, 4, 2, 1)
        self.down2 = nn.Conv2d(width, 2 * width, 4, 2, 1)
        self.deep = nn.ModuleList(SpadeBlock(2 * width, quarter + CONDITIONS) for _ in range(2))
        self.narrow1, self.up1 = nn.Conv2d(2 * width, width, 1), SpadeBlock(width, half + CONDITIONS)
        self.narrow0 = nn.Conv2d(width, width // 2, 1)
        self.finish = nn.Conv2d(width // 2, width // 2, 3, padding=1)
        self.to_tone = nn.Conv2d(width // 2, 1, 1)

    def forward(self, planes: Tensor, conditions: Tensor, noise: Sequence[Tensor]) -> Tensor:
        """Paint ink and wash (N, 2, H, W) in 0-1, given conditions (N, CONDITIONS) and NOISE in ±1.

        H and W are multiples of 4. Returns the tone (N, 1, H, W): about 0 for black, and 1 for paper.
        """
        at_full, at_half, at_quarter = inputs_of(planes, conditions, noise)
        fine = _activate(self.read_fine(at_full))
        half = _activate(self.down1(fine))
        features = self.down2(half)
        for block in self.deep:
            features = block(features, at_quarter)
        features = self.up1(upsample(self.narrow1(features)) + half, at_half)
        features = _activate(self.finish(_activate(upsample(self.narrow0(features)) + fine)))
        # As a convolution, its gradient would come back channels first, and slow the layers before it.
        change = functional.linear(features.permute(0, 2, 3, 1), self.to_tone.weight.flatten(1), self.to_tone.bias)
        return tone_of(planes, change.permute(0, 3, 1, 2))


def inputs_of(planes: Tensor, conditions: Tensor, noise: Sequence[Tensor]) -> list[Tensor]:
    """Return the drawing joined to the noise at each of its strides, and at the coarse ones to the conditions too."""
    marks = 3 * planes
    levels = [[marks, noise[0] / 2]]
    for field in noise[1:]:
        marks = functional.avg_pool2d(marks, 2)
        levels.append([marks, field, conditions[:, :, None, None].expand(-1, -1, *field.shape[2:])])
    return [torch.cat([part.permute(0, 2, 3, 1) for part in parts], 3).permute(0, 3, 1, 2) for parts in levels]


def tone_of(planes: Tensor, change: Tensor) -> Tensor:
    """Apply the last layer's output to the flat drawing, where the brush has touched the paper."""
    flat = flat_tone(planes)
    return flat + wetted(flat) * change.float() / 4


def _activate(features: Tensor) -> Tensor:
    return functional.leaky_relu(features, SLOPE, inplace=True)
