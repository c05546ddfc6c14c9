"""The SPADE U-Net of Danqing 0.1, and the adapter that lets weights trained for it paint today's drawing."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from core_models.bounds import Bounds
from core_models.landscape.classes import Label
from core_models.landscape.drawing import rasterize
from core_models.landscape.noise import Noise
from core_models.landscape.painting.sheet import LUMA, Brushwork, enlarged, scaled
from core_models.landscape.scene import Scene
from core_models.layers.conv import conv_block, upsample
from core_models.layers.spade import SpadeBlock
from core_models.runtime.device import from_batch, to_batch
from core_models.runtime.weights import Network, load_weights

LAYOUT_CHANNELS = len(Label) + 4
"""The classes' shares, then ink tone, density of brushwork, and a wash's red and blue."""
NOISE_CHANNELS = 3
NOISE_STRIDES = (2, 4, 8)


@dataclass(frozen=True)
class SpadeUNetConfig:
    width: int = 32


class SpadeUNet(Network):
    architecture = "landscape-spade-unet"
    config_type = SpadeUNetConfig

    def __init__(self, config: SpadeUNetConfig) -> None:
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
        at_half, at_quarter, at_eighth = (
            torch.cat([functional.avg_pool2d(layout, stride // 2), field], 1)
            for stride, field in zip(NOISE_STRIDES, noise, strict=True)
        )
        half = self.down1(at_half)
        quarter = self.down2(half)
        features = self.down3(quarter)
        for block in self.deep:
            features = block(features, at_eighth)
        features = self.up2(upsample(self.narrow2(features)) + quarter, at_quarter)
        features = self.up1(upsample(self.narrow1(features)) + half, at_half)
        return 0.7 + 0.5 * self.finish(upsample(self.narrow0(features)))


class SpadeUNetModel:
    """It paints at scale 1 only, so larger scales are resampled."""

    reach = 80

    def __init__(self, weights: Path, device: torch.device) -> None:
        self._network = load_weights(weights, [SpadeUNet], device)

    def paint(self, scene: Scene, tile: Bounds, scale: int) -> Brushwork:
        (x, y), device, noise = scene.settings.origin, self._network.device, Noise(scene.settings.seed)
        placed = tile.moved(x, y)
        seen = placed.grown(self.reach).on_grid(max(NOISE_STRIDES))
        layout = _layout_of(rasterize(scene, seen.moved(-x, -y), 1).flat())
        fields = [noise.white(f"brush {step}", seen.cells(step, step), NOISE_CHANNELS) for step in NOISE_STRIDES]
        rgb = from_batch(self._network(to_batch(layout, device), [to_batch(field, device) for field in fields]))
        return Brushwork.of(enlarged(rgb, scale)[scaled(placed.inside(seen), scale).slices])


def _layout_of(flat: np.ndarray) -> np.ndarray:
    """Measure the half-size layout on a flat drawing, as that network's trainer did on real paintings."""

    def halved(image: np.ndarray, sigma: float) -> np.ndarray:
        half = cv2.resize(image, None, fx=0.5, fy=0.5)
        return cv2.GaussianBlur(half, (2 * round(2 * sigma) + 1,) * 2, sigma)

    grey = flat @ LUMA
    land = halved(np.minimum(10 * (1 - grey), 1), 1.5)
    shares = np.zeros((*land.shape, len(Label)), np.float32)
    shares[..., Label.CLOUD], shares[..., Label.ROCK] = 1 - land, land
    strokes = halved(np.abs(grey - cv2.GaussianBlur(grey, (9, 9), 2)), 2)
    wash = halved(flat[..., ::2] - grey[..., None], 1)
    return np.dstack([shares, 2 * halved(1 - grey, 0.5), 12 * strokes + 0.1, 5 * wash])
