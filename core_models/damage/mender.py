"""The mender: given a photo and its marks, it takes the damage out of them and keeps what shows through."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor

from core_models.damage.unet import UNet, compressed, padded, with_medians
from core_models.repair.fill import smooth_fill
from core_models.runtime.device import from_batch, quick_precision, to_batch
from core_models.runtime.pipeline import Pipeline, Warn, log_warning
from core_models.runtime.weights import load_weights

_GREYS = 5


@dataclass(frozen=True)
class MenderConfig:
    widths: tuple[int, int, int, int] = (48, 64, 80, 96)


def mender_input(grey: np.ndarray, hole: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """(H, W, 7): `with_medians`, a smooth fill of the boolean hole, the hole, and noise to make grain of."""
    noise = rng.random(grey.shape, np.float32) - 0.5
    return cv2.merge([with_medians(grey), smooth_fill(grey[..., None], hole), hole.astype(np.float32), noise])


class MenderNet(UNet):
    architecture = "mend-unet"
    config_type = MenderConfig

    def __init__(self, config: MenderConfig) -> None:
        super().__init__(config, _GREYS + 2, config.widths, 3, normalises=True)

    def forward(self, seen: Tensor) -> Tensor:
        """Map a batch of `mender_input` to (N, 1, H, W) grey, changed only in the hole."""
        grey, _, median, _, filled, hole, _ = seen.split(1, 1)
        features = torch.cat([compressed(seen[:, :_GREYS]), 2 * seen[:, _GREYS:]], 1)
        lost, speckled, offset = self.decode(self.encode(features))
        # Choosing among these, rather than subtracting, takes out a mark of any brightness whole.
        mended = grey.lerp(median, speckled.sigmoid()).lerp(filled, (2 * lost).sigmoid()) + 0.1 * offset
        return grey.lerp(mended, hole)


def load(weights: Path, device: torch.device) -> MenderNet:
    return load_weights(weights, [MenderNet], device)


class Mender(Pipeline[MenderNet]):
    def __init__(self, model: str | Path | None = None, device: str = "auto", warn: Warn = log_warning) -> None:
        super().__init__("mend", model, device, warn)

    def mend(self, grey: np.ndarray, hole: np.ndarray) -> np.ndarray:
        """Return float32 (H, W) grey in 0-1, with the boolean `hole` mended."""
        seen = mender_input(padded(grey), padded(hole.view(np.uint8)).view(bool), np.random.default_rng(0))

        def run() -> np.ndarray:
            with quick_precision(self.device):
                return from_batch(self._loaded(to_batch(seen, self.device)))

        return self._within_memory(run)[: grey.shape[0], : grey.shape[1], 0]
