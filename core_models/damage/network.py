"""The damage detector: a residual U-Net on grey that says where damage is, and what lies under it."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from core_models.colorize.encoder import PATCH, WIDTH, Encoder, load_encoder
from core_models.hub import WEIGHTS_FILE
from core_models.runtime.device import quick_precision, quickest_float, to_batch
from core_models.runtime.weights import Network, load_weights

STRIDE = 16
"""The sides of the network's input are multiples of this."""
_LAYERS = (4, 7, 10)
"""Of DINOv2. Early layers alone tell a crack from a twig little better than the U-Net does."""


@dataclass(frozen=True)
class DamageConfig:
    widths: tuple[int, int, int, int] = (32, 48, 64, 96)
    """Channels at 1/2, 1/4, 1/8 and 1/16 of the input's size."""
    scene_width: int = 128
    """Channels in which DINOv2's features meet the U-Net's."""


def with_medians(grey: np.ndarray) -> np.ndarray:
    """The network's input: float32 (H, W) grey in 0-1, and its medians over 3, 5 and 20 pixels, as (H, W, 4)."""
    median = cv2.medianBlur(grey, 5)
    quarter = cv2.resize(median, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    wide = cv2.resize(cv2.medianBlur(quarter, 5), grey.shape[::-1])
    return cv2.merge([grey, cv2.medianBlur(grey, 3), median, wide])


def describe_scene(encoder: Encoder, grey: Tensor) -> Tensor:
    """DINOv2's features of (N, 1, H, W) grey in 0-1, with one patch to each STRIDE pixels."""
    size = [side // STRIDE * PATCH for side in grey.shape[2:]]
    resized = functional.interpolate(grey.contiguous(), size, mode="bicubic")
    return encoder(resized.to(encoder.cls_token.dtype), _LAYERS)[0].float()


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.first, self.second = (nn.Conv2d(width, width, 3, padding=1) for _ in range(2))

    def forward(self, features: Tensor) -> Tensor:
        return features + self.second(functional.silu(self.first(features)))


class _Context(nn.Module):
    """Tells each place what is seen around it: a speck among many like it is more likely dust."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.seen, self.told = (nn.Conv2d(width, width, 1) for _ in range(2))

    def forward(self, features: Tensor) -> Tensor:
        seen = functional.silu(self.seen(features))
        return features + self.told(functional.avg_pool2d(seen, 9, 1, 4, count_include_pad=False))


class _Scene(nn.Module):
    """Turns what DINOv2 sees at a place into shifts of the U-Net's features there: a twig is no crack."""

    def __init__(self, deepest: int, width: int, shifted: int) -> None:
        super().__init__()
        self.described, self.seen = nn.Conv2d(WIDTH * len(_LAYERS), width, 1), nn.Conv2d(deepest, width, 1)
        self.around, self.told = nn.Conv2d(width, width, 3, padding=1), nn.Conv2d(width, shifted, 1)
        for weight in self.told.parameters():  # So that it starts as the U-Net alone.
            nn.init.zeros_(weight)

    def forward(self, features: Tensor, scene: Tensor) -> Tensor:
        mixed = functional.silu(self.described(scene) + self.seen(features[: len(scene)]))
        shifts = self.told(mixed + functional.silu(self.around(mixed)))
        return functional.pad(shifts, (0, 0, 0, 0, 0, 0, 0, len(features) - len(scene)))


class DamageNet(Network):
    architecture = "damage-unet"
    config_type = DamageConfig

    def __init__(self, config: DamageConfig) -> None:
        super().__init__(config)
        widths = config.widths
        # A 2 x 2 convolution with stride 2 is a pixel unshuffle and a 1 x 1 convolution in one.
        self.down = nn.ModuleList(nn.Conv2d(fine, coarse, 2, 2) for fine, coarse in pairwise([4, *widths]))
        self.encoder = nn.ModuleList(
            [
                _Residual(widths[0]),
                _Residual(widths[1]),
                nn.Sequential(_Residual(widths[2]), _Residual(widths[2])),
                nn.Sequential(_Context(widths[3]), _Residual(widths[3])),
            ]
        )
        self.up = nn.ModuleList(nn.Conv2d(coarse, fine, 1) for fine, coarse in pairwise(widths))
        self.decoder = nn.ModuleList(_Residual(width) for width in widths[:-1])
        self.deep = nn.ModuleList([nn.Identity(), _Residual(widths[2]), _Residual(widths[3])])
        self._shifted = [widths[3], widths[1], 1]
        self.scene = _Scene(widths[3], config.scene_width, sum(self._shifted))
        self.head = nn.Conv2d(widths[0], 16, 1)
        for down in self.down:
            nn.init.kaiming_normal_(down.get_parameter("weight"))

    def forward(self, medians: Tensor, scene: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """From a batch of `with_medians`: the logit of damage, and the change of grey that undoes it, (N, 1, H, W).

        The change assumes that there is damage at or beside the pixel. Elsewhere it means nothing.
        `scene` is `describe_scene` of the batch, or of its first examples. Without it the logit is far less telling.
        """
        grey = medians[:, :1]
        to_median = medians - grey
        # Faint scratches and black dust differ fifty-fold in contrast, so the differences are compressed.
        features = 3 * to_median / (to_median.abs() + 0.12)
        features[:, :1] = 4 * grey - 2
        skips = []
        for down, block in zip(self.down, self.encoder, strict=True):
            skips.append(features := block(functional.silu(down(features))))
        verdict: Tensor | float = 0
        if scene is not None:
            deep, fine, whole = self.scene(features, scene).split(self._shifted, 1)
            features = features + deep
            skips[1] = skips[1] + functional.interpolate(fine, scale_factor=STRIDE / 4, mode="bilinear")
            verdict = functional.interpolate(whole.float(), scale_factor=float(STRIDE), mode="bilinear")
        for level in reversed(range(len(self.up))):
            coarse = functional.interpolate(self.up[level](self.deep[level](features)), scale_factor=2.0)
            features = self.decoder[level](functional.silu(skips[level] + coarse))
        logit, offset, narrow, wide = functional.pixel_shuffle(self.head(features), 2).float().contiguous().split(1, 1)
        change = torch.addcmul(0.1 * offset, narrow, to_median[:, 2:3]).addcmul(wide, to_median[:, 3:]) / 2
        return 2 * (logit + verdict) - 4, change


class Detector:
    """The network on a device, for arrays of any size."""

    def __init__(self, weights: Path, device: torch.device, encoder_folder: Path) -> None:
        self._network, self._device = load_weights(weights, [DamageNet], device), device
        self._encoder = load_encoder(encoder_folder / WEIGHTS_FILE, device).to(quickest_float(device))

    def __call__(self, grey: np.ndarray, in_scene: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """From float32 (H, W) grey in 0-1: the log-odds of damage and the change that undoes it, of the same shape.

        `in_scene` asks DINOv2 too. That takes four times as long, and is for about 224 pixels a side.
        """
        height, width = grey.shape
        padded = cv2.copyMakeBorder(grey, 0, -height % STRIDE, 0, -width % STRIDE, cv2.BORDER_REPLICATE)
        with quick_precision(self._device):
            medians = to_batch(with_medians(padded), self._device)
            scene = describe_scene(self._encoder, medians[:, :1]) if in_scene else None
            both = torch.cat(self._network(medians, scene), 1)
        logit, change = both[0, :, :height, :width].contiguous().cpu().numpy()
        return logit, change
