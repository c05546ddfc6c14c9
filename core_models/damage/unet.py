"""The residual U-Net on grey that the detector and the mender are both made of."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import cv2
import numpy as np
from torch import Tensor, nn
from torch.nn import functional

from core_models.runtime.weights import Network

STRIDE = 16
"""The sides of the network's input are multiples of this."""


def with_medians(grey: np.ndarray) -> np.ndarray:
    """Float32 (H, W) grey in 0-1, and its medians over 3, 5 and 20 pixels, as (H, W, 4)."""
    median = cv2.medianBlur(grey, 5)
    quarter = cv2.resize(median, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    wide = cv2.resize(cv2.medianBlur(quarter, 5), grey.shape[::-1])
    return cv2.merge([grey, cv2.medianBlur(grey, 3), median, wide])


def padded(image: np.ndarray) -> np.ndarray:
    """Extend an image below and to the right, to multiples of STRIDE."""
    height, width = image.shape[:2]
    return cv2.copyMakeBorder(image, 0, -height % STRIDE, 0, -width % STRIDE, cv2.BORDER_REPLICATE)


def compressed(greys: Tensor) -> Tensor:
    """The first channel, and the others' differences from it. Faint scratches and black dust differ fifty-fold."""
    differences = greys - greys[:, :1]
    features = 3 * differences / (differences.abs() + 0.12)
    features[:, :1] = 4 * greys[:, :1] - 2
    return features


class _PixelNorm(nn.Module):
    def forward(self, features: Tensor) -> Tensor:
        return features * (features.square().mean(1, keepdim=True) + 1e-2).rsqrt().to(features.dtype)


class _Residual(nn.Module):
    def __init__(self, width: int, norm: nn.Module | None = None) -> None:
        super().__init__()
        self.norm = norm or nn.Identity()
        self.first, self.second = (nn.Conv2d(width, width, 3, padding=1) for _ in range(2))

    def forward(self, features: Tensor) -> Tensor:
        return features + self.second(functional.silu(self.first(self.norm(features))))


class _Context(nn.Module):
    """Tells each place what is seen around it: a speck among many like it is more likely dust."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.seen, self.told = (nn.Conv2d(width, width, 1) for _ in range(2))

    def forward(self, features: Tensor) -> Tensor:
        seen = functional.silu(self.seen(features))
        return features + self.told(functional.avg_pool2d(seen, 9, 1, 4, count_include_pad=False))


class UNet(Network):
    def __init__(self, config: Any, inputs: int, widths: Sequence[int], outputs: int, normalises: bool = False) -> None:
        """`widths` are the channels at 1/2, 1/4, 1/8 and 1/16 of the input's size.

        `normalises` the two coarsest levels. Without it, the mender's grow past what fp16 holds, and go dead.
        """
        super().__init__(config)
        self.norm = norm = _PixelNorm() if normalises else nn.Identity()
        # A 2 x 2 convolution with stride 2 is a pixel unshuffle and a 1 x 1 convolution in one.
        self.down = nn.ModuleList(nn.Conv2d(fine, coarse, 2, 2) for fine, coarse in pairwise([inputs, *widths]))
        self.encoder = nn.ModuleList(
            [
                _Residual(widths[0]),
                _Residual(widths[1]),
                nn.Sequential(_Residual(widths[2], norm), _Residual(widths[2], norm), norm),
                nn.Sequential(_Context(widths[3]), _Residual(widths[3], norm)),
            ]
        )
        self.up = nn.ModuleList(nn.Conv2d(coarse, fine, 1) for fine, coarse in pairwise(widths))
        self.decoder = nn.ModuleList(_Residual(width) for width in widths[:-1])
        self.deep = nn.ModuleList([nn.Identity(), _Residual(widths[2], norm), _Residual(widths[3], norm)])
        self.head = nn.Conv2d(widths[0], 4 * outputs, 1)
        for down in self.down:
            nn.init.kaiming_uniform_(down.get_parameter("weight"))

    def encode(self, features: Tensor) -> list[Tensor]:
        """Return each level's features, from the finest."""
        levels = []
        for down, block in zip(self.down, self.encoder, strict=True):
            levels.append(features := block(functional.silu(down(features))))
        return levels

    def decode(self, levels: Sequence[Tensor]) -> Sequence[Tensor]:
        """Return the outputs, each float32 (N, 1, H, W)."""
        features = levels[-1]
        for level in reversed(range(len(self.up))):
            features = self.deep[level](features)
            coarse = functional.interpolate(
                self.up[level](self.norm(features) if level else features), scale_factor=2.0
            )
            features = self.decoder[level](functional.silu(levels[level] + coarse))
        return functional.pixel_shuffle(self.head(features), 2).float().contiguous().split(1, 1)
