"""The damage detector: a U-Net on grey that says where damage is, and how much it has changed the photo."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from core_models.colorize.encoder import PATCH, WIDTH, Encoder, load_encoder
from core_models.damage.unet import STRIDE, UNet, compressed, padded, with_medians
from core_models.hub import WEIGHTS_FILE
from core_models.runtime.device import quick_precision, quickest_float, to_batch
from core_models.runtime.weights import load_weights

_LAYERS = (4, 7, 10)
"""Of DINOv2. Early layers alone tell a crack from a twig little better than the U-Net does."""


@dataclass(frozen=True)
class DamageConfig:
    widths: tuple[int, int, int, int] = (32, 48, 64, 96)
    scene_width: int = 128
    """Channels in which DINOv2's features meet the U-Net's."""


def describe_scene(encoder: Encoder, grey: Tensor) -> Tensor:
    """DINOv2's features of (N, 1, H, W) grey in 0-1, with one patch to each STRIDE pixels."""
    size = [side // STRIDE * PATCH for side in grey.shape[2:]]
    resized = functional.interpolate(grey.contiguous(), size, mode="bicubic")
    return encoder(resized.to(encoder.cls_token.dtype), _LAYERS)[0].float()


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


class DamageNet(UNet):
    architecture = "damage-unet"
    config_type = DamageConfig

    def __init__(self, config: DamageConfig) -> None:
        super().__init__(config, 4, config.widths, 4)
        self._shifted = [config.widths[3], config.widths[1], 1]
        self.scene = _Scene(config.widths[3], config.scene_width, sum(self._shifted))

    def forward(self, medians: Tensor, scene: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """From a batch of `with_medians`: the logit of damage, and the change of grey that undoes it, (N, 1, H, W).

        The change assumes that there is damage at or beside the pixel. Elsewhere it means nothing.
        `scene` is `describe_scene` of the batch, or of its first examples. Without it the logit is far less telling.
        """
        levels = self.encode(compressed(medians))
        verdict: Tensor | float = 0
        if scene is not None:
            deep, fine, whole = self.scene(levels[3], scene).split(self._shifted, 1)
            levels[3] = levels[3] + deep
            levels[1] = levels[1] + functional.interpolate(fine, scale_factor=STRIDE / 4, mode="bilinear")
            verdict = functional.interpolate(whole.float(), scale_factor=float(STRIDE), mode="bilinear")
        logit, offset, narrow, wide = self.decode(levels)
        to_median = medians - medians[:, :1]
        change = torch.addcmul(0.1 * offset, narrow, to_median[:, 2:3]).addcmul(wide, to_median[:, 3:]) / 2
        return 2 * (logit + verdict) - 4, change


class Detector:
    """The network on a device, for arrays of any size."""

    def __init__(self, weights: Path, device: torch.device, encoder_folder: Path) -> None:
        self._network, self._device = load_weights(weights, [DamageNet], device), device
        self._encoder = load_encoder(encoder_folder / WEIGHTS_FILE, device).to(quickest_float(device))

    def __call__(self, grey: np.ndarray, in_scene: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """From float32 (H, W) grey in 0-1: the log-odds of damage and the change that undoes it, of the same shape.

        `in_scene` asks DINOv2 too. That takes four times as long, and is for about 300 pixels a side.
        """
        height, width = grey.shape
        with quick_precision(self._device):
            medians = to_batch(with_medians(padded(grey)), self._device)
            scene = describe_scene(self._encoder, medians[:, :1]) if in_scene else None
            both = torch.cat(self._network(medians, scene), 1)
        logit, change = both[0, :, :height, :width].contiguous().cpu().numpy()
        return logit, change
