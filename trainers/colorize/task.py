from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from core_models.colorize.encoder import Encoder
from core_models.colorize.head import ColorHead, HeadConfig, soft_bins
from core_models.colorize.predictors import likely_chroma
from core_models.weights import Network
from trainers.colorize.examples import EncodedPhotos
from trainers.data import Source
from trainers.lab_photos import judge_chroma
from trainers.optimizers import muon_and_adam
from trainers.task import Batch, Budget, Task


class ColorizeTask(Task):
    budget = Budget(images=80_000, batch_size=32)
    loads_in_workers = False  # Making an example runs the encoder, on the training device.

    def __init__(self, sources: Sequence[Source], encoder: Encoder, cache: Path, device: torch.device) -> None:
        super().__init__()
        self.network = ColorHead(HeadConfig())
        self.examples = EncodedPhotos(sources, encoder, cache, device)

    def make_optimizers(self) -> list[torch.optim.Optimizer]:
        return muon_and_adam(self.network, lr=3e-3, weight_decay=0.2)

    def forward(self, batch: Batch) -> tuple[Tensor, dict[str, Tensor]]:
        loss = chroma_loss(self.network(batch["patches"], batch["summary"], batch["lightness"]), batch["chroma"])
        return loss, {"loss": loss}

    def evaluate(self, network: Network, batch: Batch) -> tuple[dict[str, float], list[Tensor]]:
        lightness, truth = batch["lightness"], batch["chroma"]
        logits = network(batch["patches"], batch["summary"], lightness)
        chromas = (
            functional.interpolate(each, lightness.shape[2:], mode="bilinear")
            for each in (likely_chroma(logits), truth)
        )
        scores, rows = judge_chroma(100 * lightness, *chromas)
        return {"validation_loss": float(chroma_loss(logits, truth)), **scores}, rows


def chroma_loss(logits: Tensor, chroma: Tensor) -> Tensor:
    """Cross-entropy against soft bins. Vivid spots weigh more, or the many dull ones would drown them."""
    chroma = chroma.permute(0, 2, 3, 1)
    losses = -(soft_bins(chroma) * logits.permute(0, 2, 3, 1).log_softmax(-1)).sum(-1)
    weights = 1 + chroma.norm(dim=-1) / 40
    return (losses * weights).sum() / weights.sum()
