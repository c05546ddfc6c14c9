"""Colour photos as scaled Lab squares, for the two papers' colorizers."""

from collections.abc import Sequence

import cv2
import numpy as np
import torch
from torch import Tensor

from core_models.colorize.direct import LAB_UNIT, LAB_ZERO
from core_models.runtime.device import from_batch, to_batch
from trainers.data import Arrays, Source, split_pools
from trainers.task import psnr

UNLABELLED = -1
_MIN_CHROMA_STD = 3.0
_MIN_MEAN_LIGHTNESS = 20.0


class LabPhotos:
    def __init__(self, sources: Sequence[Source], size: int) -> None:
        self._size = size
        self.classes = {name: index for index, name in enumerate(sorted({each.label for each in sources} - {""}))}
        self.pools = split_pools(sources, self._prepare)

    def __call__(self, rng: np.random.Generator, validation: bool) -> Arrays:
        arrays = self.pools[validation].draw(rng)
        return arrays | {"lab": arrays["lab"][:, :: 1 if validation else rng.choice([-1, 1])]}

    def _prepare(self, source: Source) -> Arrays | None:
        rgb = cv2.resize(source.read(), (self._size, self._size), interpolation=cv2.INTER_AREA)
        lab = cv2.cvtColor(rgb.astype(np.float32) / 255, cv2.COLOR_RGB2Lab)
        if is_grey(lab) or lab[..., 0].mean() < _MIN_MEAN_LIGHTNESS:
            return None
        scaled = ((lab - LAB_ZERO) / LAB_UNIT).astype(np.float32)
        return {"lab": scaled, "class": np.array(self.classes.get(source.label, UNLABELLED))}


def is_grey(lab: np.ndarray) -> bool:
    """Return whether an image is grey or evenly toned. Its last two channels are a and b."""
    return bool(np.linalg.norm(lab[..., -2:].std((0, 1))) < _MIN_CHROMA_STD)


def evaluate_chroma(lightness: Tensor, chroma: Tensor, truth: Tensor) -> tuple[dict[str, float], list[Tensor]]:
    """Return scores and sample rows, from L* and the predicted and true ab, in CIELAB units."""
    grey, predicted, real = (_to_rgb(torch.cat([lightness, each], 1)) for each in (0 * truth, chroma, truth))
    return {"psnr": psnr(predicted, real), "psnr_left_grey": psnr(grey, real)}, [grey, predicted, real]


def evaluate_scaled(chroma: Tensor, lab: Tensor) -> tuple[dict[str, float], list[Tensor]]:
    """As `evaluate_chroma`, for predicted ab and true Lab in the networks' units."""
    return evaluate_chroma(LAB_ZERO[0] + LAB_UNIT[0] * lab[:, :1], LAB_UNIT[1] * chroma, LAB_UNIT[1] * lab[:, 1:])


def _to_rgb(lab: Tensor) -> Tensor:
    return torch.cat([to_batch(cv2.cvtColor(from_batch(one[None]), cv2.COLOR_Lab2RGB), lab.device) for one in lab])
