"""The interface between a training method and the loop."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from core_models.errors import ModelError
from core_models.runtime.weights import Network, load_weights
from trainers.data import Arrays

Batch = dict[str, Tensor]
Examples = Callable[[np.random.Generator, bool], Arrays]
"""Makes one training or (if True) validation example, from the random generator alone. Images are (H, W, C)."""


@dataclass(frozen=True)
class Budget:
    """A preset's defaults."""

    batch_size: int
    images: int = 0
    epochs: float = 0
    """The papers count in epochs, which `over` turns into images once the data is known."""
    minutes: float | None = None
    """A limit on the time too, unless steps or minutes are asked for."""
    save_every: int = 250
    cools_down: bool = True
    """Warm the learning rate up, and let it fall at the end. The papers keep theirs constant."""
    averaging: float = 20
    """The saved weights are an average over about the last 1/this of the steps. A long one evens out a GAN's swings."""
    start_share: float = 0
    """The share of the starting weights in the saved ones, so that a second stage forgets less of the first."""

    def over(self, count: int) -> "Budget":
        """Return the budget for a data set of `count` images."""
        return replace(self, images=round(self.epochs * count))


class Task(nn.Module, ABC):
    """Owns the networks, data and losses of one method. Its submodules are saved in checkpoints."""

    network: Network
    examples: Examples
    budget: Budget
    loads_in_workers = True

    def start_from(self, weights: Path) -> None:
        """Load a weights file into the network, or raise ModelError if it does not fit."""
        earlier = load_weights(weights, [type(self.network)], torch.device("cpu"))
        ours = self.network.state_dict()
        if any(name not in ours or ours[name].shape != each.shape for name, each in earlier.state_dict().items()):
            raise ModelError("{name} holds a network of another size than this preset's.", name=weights.name)
        self.network.load_state_dict(earlier.state_dict(), strict=False)  # A later stage may add parts.

    @abstractmethod
    def make_optimizers(self) -> list[torch.optim.Optimizer]: ...

    @abstractmethod
    def forward(self, batch: Batch) -> tuple[Tensor, dict[str, Tensor]]:
        """Return one total loss, whose gradient is right for every optimizer, and its parts by name, for the logs."""

    @abstractmethod
    def evaluate(self, network: Network, batch: Batch) -> tuple[dict[str, float], list[Tensor]]:
        """Return scores, and the rows of a sample sheet as RGB batches in 0-1."""


def weighted_sum(losses: dict[str, Tensor], weights: Mapping[str, float]) -> Tensor:
    """Return the float32 sum of the losses. One that is not in `weights` has a weight of 1."""
    return torch.stack([weights.get(name, 1) * loss.float() for name, loss in losses.items()]).sum()


def psnr(predicted: Tensor, truth: Tensor) -> float:
    """Return the mean PSNR, in dB, of a batch of images in 0-1."""
    return float(-10 * (predicted - truth).square().mean((1, 2, 3)).clamp_min(1e-10).log10().mean())
