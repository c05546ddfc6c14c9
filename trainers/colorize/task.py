from collections.abc import Sequence
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from core_models.colorize.encoder import Encoder
from core_models.colorize.head import ColorHead, HeadConfig, decode_chroma, soft_bins
from core_models.device import from_batch, to_batch
from core_models.weights import Network
from trainers.colorize.examples import encode_photo
from trainers.data import Arrays, Pool, Source, split
from trainers.optimizers import muon_and_adam
from trainers.task import Batch, Task, psnr


class ColorizeTask(Task):
    default_steps = 2500
    default_batch_size = 32

    def __init__(self, sources: Sequence[Source], encoder: Encoder, cache: Path, device: torch.device) -> None:
        super().__init__()
        self.network = ColorHead(HeadConfig())
        prepare = partial(encode_photo, encoder=encoder, device=device)
        self.training_pool, self.validation_pool = (Pool(part, prepare, cache) for part in split(sources))

    def make_optimizers(self) -> list[torch.optim.Optimizer]:
        return muon_and_adam(self.network, lr=3e-3, weight_decay=0.2)

    def example(self, rng: np.random.Generator, validation: bool) -> Arrays:
        arrays = (self.validation_pool if validation else self.training_pool).draw(rng)
        if validation or rng.random() < 0.5:
            return arrays
        return {name: array[:, ::-1] if array.ndim == 3 else array for name, array in arrays.items()}

    def backward(self, batch: Batch) -> dict[str, Tensor]:
        loss = chroma_loss(self.network(batch["patches"], batch["summary"], batch["lightness"]), batch["chroma"])
        loss.backward()
        return {"loss": loss}

    def evaluate(self, network: Network, batch: Batch) -> tuple[dict[str, float], list[Tensor]]:
        logits = network(batch["patches"], batch["summary"], batch["lightness"])
        chromas = (torch.zeros_like(batch["chroma"]), decode_chroma(logits, 0.7), batch["chroma"])
        grey, predicted, truth = (_to_rgb(batch["lightness"], chroma) for chroma in chromas)
        scores = {
            "validation_loss": float(chroma_loss(logits, batch["chroma"])),
            "psnr": psnr(predicted, truth),
            "psnr_left_grey": psnr(grey, truth),
        }
        return scores, [grey, predicted, truth]


def chroma_loss(logits: Tensor, chroma: Tensor) -> Tensor:
    """Cross-entropy against soft bins. Vivid spots weigh more, or the many dull ones would drown them."""
    chroma = chroma.permute(0, 2, 3, 1)
    losses = -(soft_bins(chroma) * logits.permute(0, 2, 3, 1).log_softmax(-1)).sum(-1)
    weights = 1 + chroma.norm(dim=-1) / 40
    return (losses * weights).sum() / weights.sum()


def _to_rgb(lightness: Tensor, chroma: Tensor) -> Tensor:
    lab = torch.cat([lightness * 100, functional.interpolate(chroma, lightness.shape[2:], mode="bilinear")], 1)
    return torch.cat([to_batch(cv2.cvtColor(from_batch(one[None]), cv2.COLOR_Lab2RGB), lab.device) for one in lab])
