"""What a method gives the loop."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from core_models.weights import Network
from trainers.data import Arrays

Batch = dict[str, Tensor]


class Task(nn.Module, ABC):
    """Owns the networks, data and losses of one method. Its submodules are saved in checkpoints."""

    default_steps: ClassVar[int]
    default_batch_size: ClassVar[int]
    network: Network

    @abstractmethod
    def make_optimizers(self) -> list[torch.optim.Optimizer]: ...

    @abstractmethod
    def example(self, rng: np.random.Generator, validation: bool) -> Arrays:
        """One example, decided by `rng` alone. Images are (H, W, C)."""

    @abstractmethod
    def backward(self, batch: Batch) -> dict[str, Tensor]:
        """Leave gradients for every optimizer, and return the losses."""

    @abstractmethod
    def evaluate(self, network: Network, batch: Batch) -> tuple[dict[str, float], list[Tensor]]:
        """Scores, and the rows of a sample sheet as RGB batches in 0-1."""


def collate(examples: Sequence[Arrays], device: torch.device) -> Batch:
    """Stack as float32, with images as channels-last (N, C, H, W)."""
    stacks = {name: torch.from_numpy(np.stack([each[name] for each in examples])) for name in examples[0]}
    return {
        name: (stack.permute(0, 3, 1, 2) if stack.ndim == 4 else stack).to(device, torch.float32)
        for name, stack in stacks.items()
    }


def psnr(predicted: Tensor, truth: Tensor) -> float:
    """The mean over a batch of images in 0-1."""
    return float(-10 * (predicted - truth).square().mean((1, 2, 3)).clamp_min(1e-10).log10().mean())
