"""Repair's networks, which share a weights file: one finds faces, and one fills holes."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from core_models.layers.conv import conv_block, pixel_shuffle
from core_models.layers.region_norm import BasicRegionNorm, LearnedRegionNorm
from core_models.repair.face_map import mirrored, place_face_map
from core_models.runtime.weights import Network

STRIDE = 8
FINDER_FRAME = 48
"""The side, in pixels, of the face frames that the finder detects, give or take a quarter."""


@dataclass(frozen=True)
class RepairConfig:
    frame: int = 128
    width: int = 32
    blocks: int = 3
    refiner_width: int = 0
    """Above 0 in files of Danqing 0.1.0 that hold a second stage. It drew a mesh on large scans, so it is not run."""


class _Down(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.conv = nn.Conv2d(inputs, outputs, 3, 2, 1)
        self.norm = BasicRegionNorm(outputs)

    def forward(self, features: Tensor, hole: Tensor) -> Tensor:
        features = self.conv(features)
        # The normalised half alone would lose the image's tone and contrast, which the fill must match.
        return functional.leaky_relu(features + 0.5 * self.norm(features, hole), 0.1, inplace=True)


class _Residual(nn.Module):
    def __init__(self, channels: int, dilation: int) -> None:
        super().__init__()
        self.body = nn.Sequential(
            nn.Conv2d(channels, channels, 3, padding=dilation, dilation=dilation),
            LearnedRegionNorm(),
            nn.ReLU(inplace=True),
            nn.Conv2d(channels, channels, 3, padding=1),
        )

    def forward(self, features: Tensor) -> Tensor:
        return features + self.body(features)


class _Up(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.grow = nn.Conv2d(inputs, 4 * outputs, 1)
        self.conv = nn.Conv2d(outputs, outputs, 3, padding=1)

    def forward(self, features: Tensor, skip: Tensor) -> Tensor:
        features = pixel_shuffle(self.grow(features)) + skip
        return features + self.conv(functional.leaky_relu(features, 0.1))


class Generator(nn.Module):
    """RN-B going down, dilated RN-L residual blocks, PixelShuffle coming up. It corrects a smooth fill."""

    def __init__(self, config: RepairConfig) -> None:
        super().__init__()
        width = config.width
        self.down1, self.down2, self.down3 = _Down(8, width), _Down(width, 2 * width), _Down(2 * width, 3 * width)
        self.face_map = nn.Parameter(torch.empty(1, 8, 24, 24).uniform_(-0.17, 0.17))
        self.read_face_map = nn.Conv2d(8, 2 * width, 1, bias=False)
        self.blocks = nn.Sequential(*(_Residual(3 * width, (2, 4)[index % 2]) for index in range(config.blocks)))
        self.up2, self.up1 = _Up(3 * width, 2 * width), _Up(2 * width, width)
        self.to_rgb = nn.Conv2d(width, 12, 3, padding=1)
        nn.init.zeros_(self.to_rgb.weight)

    def forward(self, filled: Tensor, hole: Tensor, frames: Tensor) -> Tensor:
        """Map RGB in 0-1 with sides that are multiples of 8, and 1 in the hole, to RGB changed only there.

        `frames` is (N, 3): each face frame's centre x, centre y and side in pixels. A side of 0 means no face.
        """
        seen = torch.cat([4 * filled - 2, 1 - hole], 1)
        half = self.down1(torch.cat([seen, mirrored(seen, frames)], 1), hole)
        quarter = self.down2(half, hole)
        quarter = quarter + self.read_face_map(place_face_map(self.face_map, frames, quarter))
        features = self.up1(self.up2(self.blocks(self.down3(quarter, hole)), quarter), half)
        correction = pixel_shuffle(self.to_rgb(functional.leaky_relu(features, 0.1)))
        return filled + 0.1 * hole * correction


class Finder(nn.Module):
    """Finds faces of one size. It is trained on damaged ones, which ordinary detectors miss."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            conv_block(2, 16, stride=2),
            conv_block(16, 32, stride=2),
            conv_block(32, 32),
            conv_block(32, 48, stride=2),
            conv_block(48, 48),
            conv_block(48, 48),
            nn.Conv2d(48, 4, 1),
        )

    def forward(self, grey: Tensor, hole: Tensor) -> Tensor:
        """Map filled grey in 0-1 to (N, 4, H/8, W/8): a logit, the centre's offset in cells, and 4 × log size."""
        return self.body(torch.cat([4 * grey - 2, hole], 1))


class RepairNetwork(Network):
    architecture = "repair-region-norm"
    config_type = RepairConfig

    def __init__(self, config: RepairConfig) -> None:
        super().__init__(config)
        self.generator = Generator(config)
        self.finder = Finder()
        self.register_load_state_dict_pre_hook(_drop_refiner)


def _drop_refiner(network: nn.Module, tensors: dict[str, Tensor], prefix: str, *_: object) -> None:
    for name in [name for name in tensors if name.startswith(f"{prefix}refiner.")]:
        del tensors[name]
