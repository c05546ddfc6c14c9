"""Zhang et al.: a colour loss for the dense stream, and a class loss for the VGG stream."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor
from torch.nn import functional

from core_models.papers.zhang_dense_net import DenseColorNet, DenseConfig
from core_models.runtime.weights import Network
from trainers.data import Source
from trainers.lab_photos import UNLABELLED, LabPhotos, evaluate_scaled
from trainers.optimizers import muon_and_adam
from trainers.task import Batch, Budget, Task

_MIN_PROBABILITY = 1e-10
_WEIGHT_DECAY = 0.15
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Preset:
    config: DenseConfig
    rate: float
    budget: Budget
    is_for_few_photos: bool = False
    """Vary the photos, and train with Muon, which learns more from them."""


_COMPACT = DenseConfig(32, 16, 8, (2, 2, 3, 3), 32, 2, ((16, 1), (32, 1), (64, 2)), (128, 64, 32, 64))
_BUNDLED = DenseConfig(64, 32, 16, (4, 6, 8, 6), 64, 3, ((16, 1), (32, 1), (48, 2), (64, 2)), (128, 128, 64, 64))
PRESETS = {
    "compact": Preset(_COMPACT, 2e-3, Budget(32, epochs=2)),
    "bundled": Preset(_BUNDLED, 2e-3, Budget(64, epochs=28, save_every=2000), True),
    "paper": Preset(DenseConfig(), 1e-4, Budget(8, epochs=10, save_every=1000, cools_down=False)),
}


class DenseTask(Task):
    def __init__(self, sources: Sequence[Source], preset: Preset) -> None:
        super().__init__()
        self.preset = preset
        self.examples = photos = LabPhotos(sources, preset.config.size, preset.is_for_few_photos)
        if len(photos.classes) < 2:
            log.warning("The class stream will learn nothing: put the photos in a subfolder for each class.")
        self.network = DenseColorNet(replace(preset.config, classes=max(len(photos.classes), 1)))
        self.budget = preset.budget.over(len(sources))

    def make_optimizers(self) -> list[torch.optim.Optimizer]:
        if self.preset.is_for_few_photos:
            return muon_and_adam(self.network, self.preset.rate, _WEIGHT_DECAY)
        return [torch.optim.Adam(self.network.parameters(), self.preset.rate)]

    def forward(self, batch: Batch) -> tuple[Tensor, dict[str, Tensor]]:
        chroma, logits = self.network(batch["lab"][:, :1])
        losses = {
            "colour": functional.mse_loss(chroma, batch["lab"][:, 1:]),
            "class": class_loss(logits, batch["class"]),
        }
        return losses["colour"] + losses["class"], losses

    def evaluate(self, network: Network, batch: Batch) -> tuple[dict[str, float], list[Tensor]]:
        return evaluate_scaled(network(batch["lab"][:, :1])[0], batch["lab"])


def class_loss(logits: Tensor, classes: Tensor) -> Tensor:
    """Cross-entropy with floored probabilities, over the images that have a label."""
    labelled = classes != UNLABELLED
    probability = logits.float().softmax(1).gather(1, classes.long().clamp_min(0)[:, None])[:, 0]
    return -(labelled * probability.clamp_min(_MIN_PROBABILITY).log()).sum() / labelled.sum().clamp_min(1)
