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
_SMALLEST_CROP = 0.5
_MARGIN = 28
"""A photo is kept this many pixels larger than the network's size, so that most crops need no enlarging."""


class LabPhotos:
    """With `varies`, each is also cropped and toned at random, so that a small set can be shown many times."""

    def __init__(self, sources: Sequence[Source], size: int, varies: bool = False) -> None:
        self._size, self._varies = size, varies
        self.classes = {name: index for index, name in enumerate(sorted({each.label for each in sources} - {""}))}
        self.pools = split_pools(sources, self._prepare)

    def __call__(self, rng: np.random.Generator, validation: bool) -> Arrays:
        arrays = self.pools[validation].draw(rng)
        rgb, varies = arrays["rgb"], self._varies and not validation
        if varies:
            sides = len(rgb) * rng.uniform(_SMALLEST_CROP, 1.1) * np.exp(rng.normal(0, 0.1, 2))
            height, width = sides.astype(int).clip(max=len(rgb))
            top, left = rng.integers((len(rgb) - height + 1, len(rgb) - width + 1))
            rgb = rgb[top : top + height, left : left + width]
        lab = _lab_square(rgb, self._size)
        if varies:
            lab[..., 0] = 100 * (lab[..., 0] / 100) ** np.exp(rng.normal(0, 0.12))
        scaled = (lab - np.array(LAB_ZERO, np.float32)) / np.array(LAB_UNIT, np.float32)
        return {"lab": scaled[:, :: 1 if validation else rng.choice([-1, 1])], "class": arrays["class"]}

    def _prepare(self, source: Source) -> Arrays | None:
        side = self._size + _MARGIN * self._varies
        rgb = cv2.resize(source.read(), (side, side), interpolation=cv2.INTER_AREA)
        if is_grey(lab := _lab_square(rgb, side)) or lab[..., 0].mean() < _MIN_MEAN_LIGHTNESS:
            return None
        return {"rgb": rgb, "class": np.array(self.classes.get(source.label, UNLABELLED))}


def _lab_square(rgb: np.ndarray, side: int) -> np.ndarray:
    return cv2.cvtColor(cv2.resize(rgb, (side, side)) / np.float32(255), cv2.COLOR_RGB2Lab)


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
