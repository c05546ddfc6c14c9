"""Training the landmark network."""

import torch
from torch import Tensor
from torch.nn import functional

from core_models.repair.landmarks import UNIT, VIEW, LandmarkConfig, LandmarkNet
from core_models.runtime.weights import Network
from trainers.optimizers import muon_and_adam
from trainers.task import Batch, Budget, Examples, Task, weighted_sum

_LOSS_WEIGHTS = {"face": 0.5}
_OUTLIER = 0.1
"""In eyes-to-mouth distances. Errors beyond this count less and less, since some labels are wrong."""


class LandmarkTask(Task):
    budget = Budget(batch_size=64, images=680_000, save_every=1000)

    def __init__(self, examples: Examples) -> None:
        super().__init__()
        self.network, self.examples = LandmarkNet(LandmarkConfig()), examples

    def make_optimizers(self) -> list[torch.optim.Optimizer]:
        return muon_and_adam(self.network, lr=3e-3, weight_decay=0.08)

    def forward(self, batch: Batch) -> tuple[Tensor, dict[str, Tensor]]:
        points, logits = self.network(_aged(batch["grey"] / 255), batch["hole"])
        is_face, is_rough = batch["facts"].T
        errors = (points - batch["points"]).norm(dim=2) / UNIT
        losses = {
            "points": (torch.log1p(errors / _OUTLIER).mean(1) * is_face * (1 - 0.5 * is_rough)).mean(),
            "face": functional.binary_cross_entropy_with_logits(logits, is_face),
        }
        return weighted_sum(losses, _LOSS_WEIGHTS), losses

    def evaluate(self, network: Network, batch: Batch) -> tuple[dict[str, float], list[Tensor]]:
        grey, is_face = batch["grey"] / 255, batch["facts"][:, 0]
        points, logits = network(grey, batch["hole"])
        errors = (points - batch["points"]).norm(dim=2).mean(1) / UNIT
        scores = {
            "point_error": float((errors * is_face).sum() / is_face.sum().clamp_min(1)),
            "face_accuracy": float(((logits > 0) == is_face).float().mean()),
        }
        marked = grey.maximum(batch["hole"]).repeat(1, 3, 1, 1)
        for view, (columns, rows) in zip(marked, points.clamp(0, VIEW - 1).long().mT, strict=True):
            view[:, rows, columns] = view.new_tensor([[1], [0], [0]])
        return scores, [marked]


def _aged(grey: Tensor) -> Tensor:
    """Another tone curve, uneven light or fading, and grain."""
    gamma, grain = torch.randn(2, len(grey), 1, 1, 1, device=grey.device)
    light = functional.interpolate(torch.randn(len(grey), 1, 3, 3, device=grey.device), VIEW, mode="bilinear")
    grey = ((grey + 0.01) ** (0.35 * gamma).exp() * (1 + 0.12 * light)).clamp_max(1)
    return grey + 0.012 * grain * torch.randn_like(grey)
