from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from core_models.colorize.encoder import Encoder
from core_models.colorize.head import ColorHead, HeadConfig, decode_chroma, is_red, soft_bins
from core_models.runtime.device import CPU
from core_models.runtime.weights import Network, load_weights
from trainers.colorize.examples import EncodedPhotos
from trainers.data import Source
from trainers.lab_photos import evaluate_chroma
from trainers.optimizers import muon_and_adam
from trainers.task import Batch, Budget, Task

_WORN_RED_WEIGHT = 0.4


class Preset(NamedTuple):
    budget: Budget
    rate: float
    worn_share: float


PRESETS = {
    "base": Preset(Budget(32, images=64_000), 3e-3, 0),
    "worn": Preset(Budget(32, images=24_000, start_share=0.25), 1.5e-3, 0.33),
}


class ColorizeTask(Task):
    loads_in_workers = False  # Making an example runs the encoder, on the training device.

    def __init__(
        self, sources: Sequence[Source], encoder: Encoder, cache: Path, device: torch.device, preset: Preset
    ) -> None:
        super().__init__()
        self.network = ColorHead(HeadConfig())
        self.examples = EncodedPhotos(sources, encoder, cache, device, preset.worn_share)
        self.budget, self._rate = preset.budget, preset.rate

    def start_from(self, weights: Path) -> None:
        """An affinity network in the weights is kept as it is. It does not depend on the head."""
        self.network = ColorHead(
            HeadConfig(affinity_width=load_weights(weights, [ColorHead], CPU).config.affinity_width)
        )
        super().start_from(weights)
        if self.network.affinity:
            self.network.affinity.requires_grad_(False)

    def make_optimizers(self) -> list[torch.optim.Optimizer]:
        head = nn.ModuleList(part for name, part in self.network.named_children() if name != "affinity")
        return muon_and_adam(head, lr=self._rate, weight_decay=0.25)

    def forward(self, batch: Batch) -> tuple[Tensor, dict[str, Tensor]]:
        logits = self.network(batch["patches"], batch["summary"], batch["lightness"])
        loss = chroma_loss(logits, batch["chroma"], batch["is_worn"])
        return loss, {"loss": loss}

    def evaluate(self, network: Network, batch: Batch) -> tuple[dict[str, float], list[Tensor]]:
        lightness, truth = batch["lightness"], batch["chroma"]
        logits = network(batch["patches"], batch["summary"], lightness)
        chromas = (
            functional.interpolate(each, lightness.shape[2:], mode="bilinear")
            for each in (decode_chroma(logits), truth)
        )
        scores, rows = evaluate_chroma(100 * lightness, *chromas)
        return {"validation_loss": float(chroma_loss(logits, truth, batch["is_worn"])), **scores}, rows


def chroma_loss(logits: Tensor, chroma: Tensor, is_worn: Tensor) -> Tensor:
    """Return the cross-entropy against soft bins. `is_worn` (N,) is 1 for the views that stand for old prints.

    Vivid spots weigh more, or the many dull ones would drown them. In worn views red ones weigh less: red cloth is
    rarer in old photos than in today's, and a wrong red is the fault that people notice first.
    """
    chroma = chroma.permute(0, 2, 3, 1)
    losses = -(soft_bins(chroma) * logits.permute(0, 2, 3, 1).log_softmax(-1)).sum(-1)
    is_worn_red = is_red(chroma) & (is_worn[:, None, None] > 0)
    weights = torch.where(is_worn_red, _WORN_RED_WEIGHT, 1 + chroma.norm(dim=-1) / 60)
    return (losses * weights).sum() / weights.sum()
