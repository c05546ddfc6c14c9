"""DDColor (Kang et al. 2023) as a ColorModel."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from core_models.colorize.direct import direct_prediction
from core_models.colorize.prediction import Prediction
from core_models.colorize.rendering import small_lightness
from core_models.community.checkpoints import load_network
from core_models.imaging import Picture
from core_models.imaging.lab import from_lab
from core_models.runtime.device import to_batch

SIDE = 512
"""As its authors run it."""


class DDColorModel:
    def __init__(self, weights: Path, device: torch.device) -> None:
        from spandrel_extra_arches.architectures.DDColor import DDColorArch

        self._network, self._device = load_network(weights, DDColorArch(), device), device

    def predict(self, picture: Picture) -> Prediction:
        lightness = small_lightness(picture, (SIDE, SIDE))
        grey = from_lab(np.dstack([lightness, np.zeros((SIDE, SIDE, 2), np.float32)]))
        features: list[Tensor] = []
        stage = self._network.get_submodule("encoder.arch.norm2")  # At a sixteenth of the side.
        with stage.register_forward_hook(lambda _, __, output: features.append(output)):
            chroma = self._network(to_batch(grey, self._device).contiguous())
        return direct_prediction(chroma, features[0])
