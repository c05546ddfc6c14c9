"""The second stage: the refiner learns on crops at twice the size, behind the first stage's frozen generator."""

from collections.abc import Sequence
from typing import cast

import torch
from torch import Tensor
from torch.nn import functional

from core_models.repair.network import RepairConfig, RepairNetwork
from core_models.repair.refiner import gather_evidence
from core_models.runtime.weights import Network
from trainers.data import Source
from trainers.discriminators import Discriminators, feature_gap, texture_gap
from trainers.face.examples import REFINER_CROP, DamagedCloseUps
from trainers.face.task import fill_loss
from trainers.optimizers import muon_and_adam
from trainers.resnet import FrozenResNet
from trainers.task import Batch, Budget, Task, psnr, weighted_sum

_WEIGHTS = {"fill": 2, "textured_fill": 0.3, "tone": 10, "perceptual": 5, "texture": 10}


class RefineTask(Task):
    budget = Budget(images=24_000, batch_size=6)
    network: RepairNetwork

    def __init__(self, faces: Sequence[Source], scenes: Sequence[Source], resnet: FrozenResNet) -> None:
        super().__init__()
        self.network = RepairNetwork(RepairConfig(refiner_width=32)).eval()
        for trained in (self.network.generator, self.network.finder):
            trained.requires_grad_(False)
        self.discriminators = Discriminators(context_channels=1, stages=2)
        self.resnet = resnet
        self.examples = DamagedCloseUps(faces, scenes, self.network.config.frame)

    def make_optimizers(self) -> list[torch.optim.Optimizer]:
        assert self.network.refiner
        return [*muon_and_adam(self.network.refiner, 1.6e-3, 0.03, momentum=0.7), self.discriminators.make_optimizer()]

    def forward(self, batch: Batch) -> tuple[Tensor, dict[str, Tensor]]:
        evidence, soft, frames = _first_stage(self.network, batch)
        corners = batch["corners"].transpose(0, 1)
        evidence, soft, truth, hole = (
            _crops(each, corners) for each in (evidence, soft, batch["truth"], batch["hole"])
        )
        frames = (frames - functional.pad(corners, (0, 1))).flatten(0, 1)
        assert self.network.refiner
        correction, texture = self.network.refiner(evidence, frames)
        likeliest = truth.lerp(soft, hole) + correction
        losses = {"fill": fill_loss(likeliest, truth, hole)}

        sharp = likeliest.detach() + texture
        real, fake = self.resnet.of_both(truth, sharp, 2)
        losses |= self.discriminators.losses([truth, *real], [sharp, *fake], hole, where=hole) | {
            "textured_fill": fill_loss(sharp, truth, hole),
            "tone": functional.avg_pool2d(sharp - truth, 8).abs().mean(),
            "perceptual": feature_gap(real, fake),
            "texture": texture_gap(real, fake),
        }
        return weighted_sum(losses, _WEIGHTS), losses

    def evaluate(self, network: Network, batch: Batch) -> tuple[dict[str, float], list[Tensor]]:
        network, truth, hole = cast(RepairNetwork, network), batch["truth"], batch["hole"]
        evidence, soft, frames = _first_stage(network, batch)
        assert network.refiner
        correction, texture = network.refiner(evidence, frames)
        soft = truth.lerp(soft, hole)
        results = {"psnr_first_stage": soft, "psnr_likeliest": soft + correction, "psnr": soft + correction + texture}
        scores = {name: psnr(result, truth) for name, result in results.items()}
        return scores, [truth.maximum(hole), soft, results["psnr"], truth]


def _first_stage(network: RepairNetwork, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
    frames, hole = batch["frame"], batch["hole"]
    soft = network.generator(batch["small_filled"], batch["small_hole"], frames / 2)
    soft = functional.interpolate(soft.contiguous(), scale_factor=2, mode="bicubic")
    return gather_evidence(batch["truth"], hole, soft, frames, torch.randn_like(hole)), soft, frames


def _crops(images: Tensor, corners: Tensor) -> Tensor:
    """Return each image's first crop, then each one's second. `corners` is (crops, N, 2)."""
    crops = [
        image[top : top + REFINER_CROP, left : left + REFINER_CROP]
        for round_ in corners.long().tolist()
        for image, (left, top) in zip(images.permute(0, 2, 3, 1), round_, strict=True)
    ]
    return torch.stack(crops).permute(0, 3, 1, 2)
