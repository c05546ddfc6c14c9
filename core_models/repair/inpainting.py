"""Running the generator and the refiner on one window of a photo. Images are float32 (H, W, C)."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from core_models.repair.fill import shrink_damaged, smooth_fill
from core_models.repair.frame import Frame
from core_models.repair.network import STRIDE, Finder, RepairNetwork
from core_models.repair.refiner import Refiner, gather_evidence
from core_models.runtime.device import from_batch, half_precision, to_batch
from core_models.runtime.weights import load_weights

_NEARLY_FULL_SIZE = 0.16
_FACE_BAND = 0.7, 10
"""The blurs, as sigmas in pixels, between which the refiner's texture is kept on a face."""
_SCENE_BAND = 0.7, 2
"""The same elsewhere, where it knows less."""


Fill = Callable[[Tensor, Tensor, Tensor], Tensor]
"""A generator: smoothly filled RGB, its hole and its face frames to RGB, as in `network.Generator.forward`."""


class RepairModel(Protocol):
    """The interface that every repairing model has."""

    @property
    def finder(self) -> Finder:
        """The network that finds faces."""

    @property
    def face_side(self) -> int:
        """The side, in pixels, to which a face's frame is best scaled."""

    def inpaint(
        self, image: np.ndarray, hole: np.ndarray, scale: float, face: Frame, rng: np.random.Generator
    ) -> tuple[np.ndarray, float]:
        """Fill a window, working at `scale`. Return it in the shape it came in, and the scale of its finest detail.

        `image` is in 0-1, with 1 or 3 channels. `hole` is boolean (H, W), True where to fill. Side 0 is no face.
        """


@dataclass(frozen=True)
class Inpainter:
    """A RepairModel made of a generator and, optionally, a refiner."""

    fill: Fill
    refiner: Refiner | None
    finder: Finder
    face_side: int
    device: torch.device

    def inpaint(
        self, image: np.ndarray, hole: np.ndarray, scale: float, face: Frame, rng: np.random.Generator
    ) -> tuple[np.ndarray, float]:
        result = _generated(self.fill, self.device, image, hole, scale, face)
        if self.refiner and (face.side or scale < 1):
            # Resampling by a few percent would blur what the refiner draws, and it has seen faces of such sizes.
            scale = 1 if abs(math.log(2 * scale)) < _NEARLY_FULL_SIZE else 2 * scale
            result = _refined(self.refiner, self.device, result, image, hole, scale, face, rng)
        return np.atleast_3d(_resized(result if image.shape[2] == 3 else result.mean(2), hole.shape[::-1])), scale


def load(weights: Path, device: torch.device) -> RepairModel:
    network = load_weights(weights, [RepairNetwork], device)
    return Inpainter(network.generator, network.refiner, network.finder, network.config.frame, device)


def _generated(
    fill: Fill,
    device: torch.device,
    image: np.ndarray,
    hole: np.ndarray,
    scale: float,
    face: Frame,
) -> np.ndarray:
    small, small_hole = shrink_damaged(
        image, hole, [max(round(side * scale / STRIDE), 1) * STRIDE for side in hole.shape[::-1]]
    )
    filled, mask = to_batch(smooth_fill(small, small_hole), device).expand(-1, 3, -1, -1), to_batch(small_hole, device)
    with half_precision(device):
        both = fill(_with_mirror(filled), _with_mirror(mask), _frames(face, hole, mask, mask.shape[3]))
    return from_batch(_mirror_mean(both))


def _refined(
    refiner: Refiner,
    device: torch.device,
    soft: np.ndarray,
    image: np.ndarray,
    hole: np.ndarray,
    scale: float,
    face: Frame,
    rng: np.random.Generator,
) -> np.ndarray:
    width, height = (max(round(side * scale), 1) for side in hole.shape[::-1])
    layers = *shrink_damaged(image, hole, (width, height)), _resized(soft, (width, height))
    photo, mask, first = (to_batch(layer, device) for layer in layers)
    noise = to_batch(rng.standard_normal((height, width), np.float32), device)
    padding = (0, -width % STRIDE, 0, -height % STRIDE)
    seen = (_with_mirror(functional.pad(each, padding, "replicate")) for each in (photo, mask, first, noise))
    frames = _frames(face, hole, mask, width + padding[1])
    photos, masks, firsts, noises = seen
    evidence = gather_evidence(photos, masks, firsts, frames, noises)
    with half_precision(device):
        correction, texture = refiner(evidence, frames)
    likeliest = from_batch(torch.where(mask > 0, first + _mirror_mean(correction)[..., :height, :width], photo))
    invented = from_batch(texture[:1, :, :height, :width])
    return likeliest + layers[1][..., None] * _trusted(invented, Frame(*frames[0].tolist()))


def _trusted(texture: np.ndarray, face: Frame) -> np.ndarray:
    """Tone is left to the likeliest fill. The finest part is an eye's lashes and glint, but elsewhere a mesh."""
    fine, coarse = (cv2.GaussianBlur(texture, (0, 0), sigma) for sigma in (_FACE_BAND if face.side else _SCENE_BAND))
    if face.side:
        rows, columns = np.ogrid[: texture.shape[0], : texture.shape[1]]
        from_eyes = np.hypot((np.abs(columns - face.x) - 0.11 * face.side) / 1.4, rows - face.y) / face.side
        fine += (texture - fine) * (3 - from_eyes / 0.03).clip(0, 1).astype(np.float32)[..., None]
    return fine - coarse


def _resized(image: np.ndarray, size: tuple[int, ...]) -> np.ndarray:
    return cv2.resize(image, size, interpolation=cv2.INTER_CUBIC if size[0] >= image.shape[1] else cv2.INTER_AREA)


def _frames(face: Frame, hole: np.ndarray, resized: Tensor, mirror_width: int) -> Tensor:
    """The face in the resized window, and in its mirror image."""
    down, across = (after / before for after, before in zip(resized.shape[2:], hole.shape, strict=True))
    x, y, side = face.x * across, face.y * down, face.side * (across + down) / 2
    return resized.new_tensor([[x, y, side], [mirror_width - x, y, side]])


def _with_mirror(batch: Tensor) -> Tensor:
    return torch.cat([batch, batch.flip(3)])


def _mirror_mean(both: Tensor) -> Tensor:
    """Steadier than either view."""
    return (both[:1] + both[1:].flip(3)) / 2
