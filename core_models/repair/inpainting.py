"""Running the generator on one window of a photo. Images are float32 (H, W, C)."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

import cv2
import numpy as np
import torch
from torch import Tensor

from core_models.catalog import find_model
from core_models.repair.fill import shrink_damaged, smooth_fill
from core_models.repair.frame import Frame
from core_models.repair.memo import Memo
from core_models.repair.network import STRIDE, Finder, RepairNetwork
from core_models.runtime.device import from_batch, half_precision, to_batch
from core_models.runtime.weights import load_weights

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

    @property
    def leaves_features(self) -> bool:
        """Whether lost eyes, noses and mouths are drawn over its fill. A paper's network is shown as it is."""

    def inpaint(self, image: np.ndarray, hole: np.ndarray, scale: float, face: Frame) -> tuple[np.ndarray, float]:
        """Fill a window, working at `scale`. Return it in the shape it came in, and the scale of its finest detail.

        `image` is in 0-1, with 1 or 3 channels. `hole` is boolean (H, W), True where to fill. Side 0 is no face.
        """


@dataclass(frozen=True)
class Inpainter:
    """A RepairModel that averages a generator's fills of the window and of its mirror image."""

    fill: Fill
    finder: Finder
    face_side: int
    device: torch.device
    leaves_features: bool = False
    closer_look: float = 1
    """A face is also filled at this many times the scale, short of enlarging it, and the two fills are averaged."""
    _recent: Memo = field(default_factory=lambda: Memo(4), init=False, compare=False)

    def inpaint(self, image: np.ndarray, hole: np.ndarray, scale: float, face: Frame) -> tuple[np.ndarray, float]:
        fill, closer = self._generated(image, hole, scale, face), min(self.closer_look * scale, 1)
        if not face.side or closer <= scale:
            return fill, scale
        return (fill + self._generated(image, hole, closer, face)) / 2, closer

    def _generated(self, image: np.ndarray, hole: np.ndarray, scale: float, face: Frame) -> np.ndarray:
        size = hole.shape[::-1]
        width, height = (max(round(side * scale / STRIDE), 1) * STRIDE for side in size)
        small, small_hole = shrink_damaged(image, hole, (width, height))
        across, down = width / size[0], height / size[1]
        frame = face.x * across, face.y * down, face.side * (across + down) / 2
        result = self._recent.get(lambda: self._run(small, small_hole, *frame), small, small_hole, frame)
        method = cv2.INTER_CUBIC if size[0] >= width else cv2.INTER_AREA
        return np.atleast_3d(cv2.resize(result if image.shape[2] == 3 else result.mean(2), size, interpolation=method))

    def _run(self, image: np.ndarray, hole: np.ndarray, x: float, y: float, side: float) -> np.ndarray:
        filled = to_batch(smooth_fill(image, hole), self.device).expand(-1, 3, -1, -1)
        mask = to_batch(hole, self.device)
        frames = mask.new_tensor([[x, y, side], [hole.shape[1] - x, y, side]])
        with half_precision(self.device):
            both = self.fill(torch.cat([filled, filled.flip(3)]), torch.cat([mask, mask.flip(3)]), frames)
        return from_batch((both[:1] + both[1:].flip(3)) / 2)


def load(weights: Path, device: torch.device) -> RepairModel:
    network = load_weights(weights, [RepairNetwork], device)
    return Inpainter(
        network.generator, network.finder, network.config.frame, device, leaves_features=True, closer_look=1.5
    )


def bundled_finder(device: torch.device) -> Finder:
    """Return the default model's finder, for a generator that has none of its own."""
    return load_weights(find_model("repair", "repair-rn").path, [RepairNetwork], device).finder
