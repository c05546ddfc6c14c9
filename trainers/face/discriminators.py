"""The face paper's feature-pyramid discriminator, and the patch discriminator that is its baseline."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.parametrizations import spectral_norm

from trainers.adversarial import patch_discriminator


class PyramidDiscriminator(nn.Module):
    def __init__(self, width: int, pyramid_width: int) -> None:
        super().__init__()
        widths = [3, *(width << level for level in range(4))]
        self.bottom_up = nn.ModuleList(nn.Conv2d(inputs, outputs, 4, 2, 1) for inputs, outputs in pairwise(widths))
        self.laterals = nn.ModuleList(nn.Conv2d(channels, pyramid_width, 1) for channels in widths[1:])
        self.smoothers = nn.ModuleList(nn.Conv2d(pyramid_width, pyramid_width, 3, padding=1) for _ in range(4))
        self.to_logit = nn.Conv2d(4 * pyramid_width, 1, 1)

    def forward(self, rgb: Tensor) -> Tensor:
        levels = [rgb]
        for conv in self.bottom_up:
            levels.append(functional.leaky_relu(conv(levels[-1]), 0.2))
        pooled, above, size = [], None, (levels[-1].shape[2], levels[-1].shape[3])
        for level, lateral, smooth in reversed(list(zip(levels[1:], self.laterals, self.smoothers, strict=True))):
            above = lateral(level) + (0 if above is None else functional.interpolate(above, level.shape[2:]))
            pooled.append(functional.adaptive_avg_pool2d(functional.leaky_relu(smooth(above), 0.2), size))
        return self.to_logit(torch.cat(pooled, 1))


def make_discriminator(kind: str, width: int, pyramid_width: int) -> nn.Module:
    widths = [width << level for level in range(4)]
    discriminator = (
        PyramidDiscriminator(width, pyramid_width)
        if kind == "pyramid"
        else patch_discriminator(3, widths, (2, 2, 2, 1))
    )
    for conv in [each for each in discriminator.modules() if isinstance(each, nn.Conv2d)]:
        spectral_norm(conv)
    return discriminator
