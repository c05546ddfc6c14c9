from collections.abc import Sequence
from typing import cast

import torch
from torch import Tensor
from torch.nn import functional

from core_models.repair.network import FINDER_FRAME, STRIDE, RepairConfig, RepairNetwork
from core_models.runtime.weights import Network
from trainers.data import Source
from trainers.face.examples import DamagedFaces
from trainers.optimizers import muon_and_adam
from trainers.resnet import FrozenResNet
from trainers.task import Batch, Budget, Task, psnr


class FaceTask(Task):
    budget = Budget(images=90_000, batch_size=12)
    network: RepairNetwork

    def __init__(self, faces: Sequence[Source], scenes: Sequence[Source], resnet: FrozenResNet) -> None:
        super().__init__()
        self.network = RepairNetwork(RepairConfig())
        self.resnet = resnet
        self.examples = DamagedFaces(faces, scenes, self.network.config.frame)

    def make_optimizers(self) -> list[torch.optim.Optimizer]:
        return muon_and_adam(self.network, lr=2e-3, weight_decay=0.05)

    def forward(self, batch: Batch) -> tuple[Tensor, dict[str, Tensor]]:
        repaired = self.network.generator(batch["filled"], batch["hole"], batch["frame"])
        found = self.network.finder(batch["finder_grey"], batch["finder_hole"])
        losses = {
            "fill": fill_loss(repaired, batch["truth"], batch["hole"]),
            "perceptual": self._perceptual_loss(repaired, batch["truth"]),
            "finder": finder_loss(found, batch["finder_frame"]),
        }
        return losses["fill"] + 2 * losses["perceptual"] + losses["finder"], losses

    def _perceptual_loss(self, repaired: Tensor, truth: Tensor) -> Tensor:
        """Keeps an eye from being a smudge. It is taken from brow to lip only, at a quarter of the cost."""
        side = truth.shape[3]
        features = (..., slice(3 * side // 8, 7 * side // 8), slice(side // 4, 3 * side // 4))
        pairs = zip(self.resnet(repaired[features], 2), self.resnet(truth[features], 2), strict=True)
        return torch.stack([(ours - true).abs().mean() / true.abs().mean() for ours, true in pairs]).mean()

    def evaluate(self, network: Network, batch: Batch) -> tuple[dict[str, float], list[Tensor]]:
        network = cast(RepairNetwork, network)
        repaired = network.generator(batch["filled"], batch["hole"], batch["frame"])
        found = network.finder(batch["finder_grey"], batch["finder_hole"])
        scores = {
            "psnr": psnr(repaired, batch["truth"]),
            "psnr_smooth_fill": psnr(batch["filled"], batch["truth"]),
            "validation_finder": float(finder_loss(found, batch["finder_frame"])),
        }
        return scores, [batch["truth"].maximum(batch["hole"]), repaired, batch["truth"]]


def fill_loss(repaired: Tensor, truth: Tensor, hole: Tensor) -> Tensor:
    """Each image's root mean square error in the hole, plus that of its edges, which keeps the fill from speckling."""
    error = repaired - truth
    area = 3 * hole.sum((1, 2, 3)) + 100
    values, across, down = (
        part.square().sum((1, 2, 3)) / area for part in (error, error.diff(dim=3), error.diff(dim=2))
    )
    return 10 * ((values + 1e-5).sqrt() + 0.5 * (across + down + 1e-5).sqrt()).mean()


def finder_loss(found: Tensor, frames: Tensor) -> Tensor:
    """Return a detection loss plus a box regression loss. Cells that are nearly on a face are ignored."""
    rows, columns = (torch.arange(side, device=found.device) for side in found.shape[2:])
    cells = torch.stack(torch.meshgrid(columns, rows, indexing="xy"))
    offsets = frames[:, :2, None, None] / STRIDE - cells
    log_size = (frames[:, 2, None, None].clamp_min(1) / FINDER_FRAME).log().expand_as(found[:, 0])
    distance = offsets.norm(dim=1)
    positive = ((distance < 0.9) & (log_size.abs() < 0.3)).float()
    negative = ((distance > 1.5) | (log_size.abs() > 0.5)).float()
    detection = functional.binary_cross_entropy_with_logits(
        found[:, 0], positive, positive + 2 * negative, reduction="sum"
    )
    regression = functional.smooth_l1_loss(
        found[:, 1:], torch.cat([offsets, 4 * log_size[:, None]], 1), reduction="none", beta=0.1
    )
    return (detection + (regression.sum(1) * positive).sum()) / (2 * len(frames))
