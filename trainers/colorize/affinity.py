"""The last stage: the head stays as it is, and its affinity network learns which spots share a colour."""

import torch
from torch import Tensor
from torch.nn import functional

from core_models.colorize.affinity import SPOTS_PER_PATCH, AffinityNet, log_affinity
from core_models.colorize.head import ColorHead, HeadConfig
from core_models.runtime.weights import Network
from trainers.lab_photos import evaluate_chroma
from trainers.optimizers import muon_and_adam
from trainers.task import Batch, Budget, Examples, Task

_WIDTH = 32
_SPOTS = 320
"""Drawn from each view."""
_WIDEST_GAP = 4 * SPOTS_PER_PATCH
_TOLERANCE = 2.5
"""Two colours this far apart in compressed ab count as a quarter the same."""


class AffinityTask(Task):
    loads_in_workers = False
    budget = Budget(16, images=32_000, save_every=500)

    def __init__(self, examples: Examples) -> None:
        super().__init__()
        self.network, self.examples = ColorHead(HeadConfig(affinity_width=_WIDTH)).requires_grad_(False), examples
        _affinity_of(self.network).requires_grad_(True)

    def make_optimizers(self) -> list[torch.optim.Optimizer]:
        return muon_and_adam(_affinity_of(self.network), lr=3e-3, weight_decay=0.1)

    def forward(self, batch: Batch) -> tuple[Tensor, dict[str, Tensor]]:
        loss = copying_loss(_affinity_of(self.network)(batch["patches"], batch["lightness"]), batch["chroma"])
        return loss, {"loss": loss}

    def evaluate(self, network: Network, batch: Batch) -> tuple[dict[str, float], list[Tensor]]:
        """The sheet shows the true colours of 36 spots, copied to all the others."""
        lightness, truth = batch["lightness"], batch["chroma"]
        embedding = _affinity_of(network)(batch["patches"], lightness)
        keys, colors = (each[..., 4::8, 4::8].flatten(2).mT for each in (embedding, truth))
        copied = (log_affinity(embedding.flatten(2).mT, keys).softmax(-1) @ colors).mT.reshape(truth.shape)
        chromas = (functional.interpolate(each, lightness.shape[2:], mode="bilinear") for each in (copied, truth))
        scores, rows = evaluate_chroma(100 * lightness, *chromas)
        return {"validation_loss": float(copying_loss(embedding, truth)), **scores}, rows


def _affinity_of(network: Network) -> AffinityNet:
    assert isinstance(network.affinity, AffinityNet)
    return network.affinity


def copying_loss(embedding: Tensor, chroma: Tensor) -> Tensor:
    """Return minus the log of the chance that a spot which copies another, picked by affinity, gets its own colour.

    Half the spots may not copy from near them, so that the network has to find a coat's other sleeve.
    """
    height, width = chroma.shape[2:]
    spots = torch.randperm(height * width, device=chroma.device)[:_SPOTS]
    places = torch.stack([spots // width, spots % width], 1).float()
    with torch.autocast(chroma.device.type, enabled=False):
        vectors, colors = (each.flatten(2).mT[:, spots].float() for each in (embedding, chroma))
        colors = colors / (1 + colors.norm(dim=-1, keepdim=True) / 20).sqrt()  # Vivid cloth varies with its shading.
        sameness = (1 - 2 * log_affinity(colors, colors) / _TOLERANCE**2) ** -2
        gaps = torch.linspace(-_WIDEST_GAP, _WIDEST_GAP, len(spots), device=chroma.device).clamp_min(0.5)
        barred = -1e4 * (torch.cdist(places, places) < gaps[:, None])
        # Clamped, to keep clear of denormal numbers, which are slow.
        logits = log_affinity(vectors, vectors) + barred
        choices = (logits - logits.detach().amax(-1, keepdim=True)).clamp_min(-30).softmax(-1)
        return -((choices * sameness).sum(-1) + 1e-3).log().mean()
