"""The network that places five points on a roughly framed face, damaged or not, and says whether it is a face."""

import math
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from core_models.layers.conv import conv_block, pixel_shuffle
from core_models.repair.frame import face_axis
from core_models.runtime.weights import Network

VIEW = 64
"""The side of what the network sees, in pixels."""
UNIT = 24
"""The pixels from eyes to mouth in a well-aligned view, whose centre is midway between them."""
SOURCE_UNIT = 1.2 * UNIT
"""The same in what a view is cut from: a little finer, so that turning it does not blur it."""
MIRRORED = [1, 0, 2, 4, 3]
"""The order of the points in a mirror."""
_CELL = 4


@dataclass(frozen=True)
class LandmarkConfig:
    width: int = 16


class _Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.body = conv_block(channels, channels)

    def forward(self, features: Tensor) -> Tensor:
        return features + self.body(features)


class LandmarkNet(Network):
    """A small U-Net. Each point is the soft-argmax of a heatmap whose cells also give an offset."""

    architecture = "face-landmarks"
    config_type = LandmarkConfig

    def __init__(self, config: LandmarkConfig) -> None:
        super().__init__(config)
        width = config.width
        self.down1 = nn.Sequential(conv_block(2, width, 2), conv_block(width, 2 * width, 2), _Residual(2 * width))
        self.down2 = nn.Sequential(conv_block(2 * width, 4 * width, 2), _Residual(4 * width))
        self.down3 = nn.Sequential(conv_block(4 * width, 6 * width, 2), _Residual(6 * width), _Residual(6 * width))
        self.grow2, self.up2 = nn.Conv2d(6 * width, 16 * width, 1), _Residual(4 * width)
        self.grow1, self.up1 = nn.Conv2d(4 * width, 8 * width, 1), _Residual(2 * width)
        self.to_points = nn.Conv2d(2 * width, 15, 1)
        self.to_logit = nn.Linear(6 * width, 1)

    def forward(self, grey: Tensor, hole: Tensor) -> tuple[Tensor, Tensor]:
        """Map (N, 1, 64, 64) grey in 0-1, and 1 in the hole, to (N, 5, 2) points in pixels and N logits of a face.

        What the hole holds has no effect, and neither have the view's brightness and contrast.
        """
        quarter = self.down1(torch.stack([_standardised(grey, 1 - hole)[:, 0], hole[:, 0]], -1).permute(0, 3, 1, 2))
        eighth = self.down2(quarter)
        bottom = self.down3(eighth)
        features = self.up2(eighth + pixel_shuffle(self.grow2(bottom)))
        features = self.up1(quarter + pixel_shuffle(self.grow1(features)))
        heat, across, down = self.to_points(features).float().contiguous().chunk(3, 1)
        weights = functional.softmax(heat.flatten(2), 2).view_as(heat)
        cells = torch.arange(VIEW // _CELL, device=grey.device) + 0.5
        points = [(weights * place).sum((2, 3)) for place in (cells + across, cells[:, None] + down)]
        return _CELL * torch.stack(points, 2), self.to_logit(bottom.mean((2, 3))).float()[:, 0]


def _standardised(grey: Tensor, known: Tensor) -> Tensor:
    count = known.sum((2, 3), keepdim=True).clamp_min(1)
    centred = (grey - (grey * known).sum((2, 3), keepdim=True) / count) * known
    return centred * (centred.square().sum((2, 3), keepdim=True) / count + 1e-4).rsqrt()


def view_to_photo(points: np.ndarray) -> np.ndarray:
    """Return the (2, 3) affine map from the well-aligned view of a face with these (5, 2) points to its photo."""
    eyes, down = face_axis(points)
    linear = np.array([(down[1], down[0]), (-down[0], down[1])]) / UNIT
    return np.column_stack([linear, eyes + down / 2 - linear.sum(1) * VIEW / 2])


def similarity(angle: float, zoom: float, across: float, down: float) -> np.ndarray:
    """Return a (3, 3) map of the view onto itself, about its centre. The shift is in eyes-to-mouth distances."""
    cos, sin, half = zoom * math.cos(angle), zoom * math.sin(angle), VIEW / 2
    shift = half * (1 - cos + sin) + across * UNIT, half * (1 - sin - cos) + down * UNIT
    return np.array([(cos, -sin, shift[0]), (sin, cos, shift[1]), (0, 0, 1)])


def between_middles(matrix: np.ndarray) -> np.ndarray:
    """Return a (2, 3) affine map as OpenCV takes it, where whole coordinates are the middles of pixels."""
    return np.column_stack([matrix[:, :2], matrix @ (0.5, 0.5, 1) - 0.5])
