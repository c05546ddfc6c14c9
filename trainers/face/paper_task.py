"""The face paper: the RN generator against a feature-pyramid discriminator, with style and perceptual losses."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from core_models.papers.yu_region_net import RegionNet, RegionNetConfig
from core_models.runtime.weights import Network
from trainers.adversarial import cross_entropy, frozen
from trainers.data import Arrays, Pool, Source, centre_square, split_pools
from trainers.face.damage import hole_of, random_hole
from trainers.face.discriminators import make_discriminator
from trainers.task import Batch, Budget, Task, psnr, weighted_sum

# The smoothed labels and the weights are the paper's.
_REAL = 0.9
_FAKE = 0.1
_WEIGHTS = {"l1": 1, "adversarial": 0.1, "style": 1e-4, "perceptual": 1e-4, "discriminator": 1}


@dataclass(frozen=True)
class Preset:
    config: RegionNetConfig
    discriminator_width: int
    pyramid_width: int
    rate: float
    budget: Budget


PRESETS = {
    "compact": Preset(RegionNetConfig(64, 16, 3), 16, 32, 1e-3, Budget(6, epochs=0.5)),
    "paper": Preset(RegionNetConfig(), 64, 256, 1e-4, Budget(14, epochs=10, save_every=1000, cools_down=False)),
}


class MaskedFaces:
    def __init__(self, faces: Sequence[Source], masks: Sequence[Source], size: int) -> None:
        self._faces, self._size = split_pools(faces), size
        self._masks = Pool(masks) if masks else None

    def __call__(self, rng: np.random.Generator, validation: bool) -> Arrays:
        face = centre_square(self._faces[validation].draw(rng)["rgb"], self._size)
        if self._masks:
            hole = np.rot90(hole_of(self._masks.draw(rng)["rgb"], self._size), int(rng.integers(4)))
        else:
            hole = random_hole(rng, self._size)
        return {"truth": (cv2.flip(face, 1) if rng.random() < 0.5 else face) / np.float32(255), "hole": hole[..., None]}


class PaperFaceTask(Task):
    network: RegionNet

    def __init__(
        self, faces: Sequence[Source], masks: Sequence[Source], preset: Preset, discriminator: str, features: nn.Module
    ) -> None:
        super().__init__()
        self.preset, self.features = preset, features
        self.network = RegionNet(preset.config)
        self.discriminator = make_discriminator(discriminator, preset.discriminator_width, preset.pyramid_width)
        self.examples = MaskedFaces(faces, masks, preset.config.frame)
        self.budget = preset.budget.over(len(faces))

    def make_optimizers(self) -> list[torch.optim.Optimizer]:
        rates = ((self.network, self.preset.rate), (self.discriminator, self.preset.rate / 10))
        return [torch.optim.Adam(module.parameters(), rate, (0.0, 0.9)) for module, rate in rates]

    def forward(self, batch: Batch) -> tuple[Tensor, dict[str, Tensor]]:
        truth, hole = batch["truth"], batch["hole"]
        predicted = self.network(truth, hole)
        repaired = hole * predicted + (1 - hole) * truth
        discriminator = self.discriminator
        pairs = list(zip(self.features(repaired), self.features(truth), strict=True))
        losses = {
            "l1": functional.l1_loss(predicted, truth),
            "style": sum(functional.l1_loss(gram(ours), gram(true)) for ours, true in pairs) / len(pairs),
            "perceptual": sum(functional.l1_loss(ours, true) for ours, true in pairs),
            "discriminator": (
                cross_entropy(discriminator(truth), _REAL) + cross_entropy(discriminator(repaired.detach()), _FAKE)
            )
            / 2,
        }
        with frozen(discriminator):
            losses["adversarial"] = cross_entropy(discriminator(repaired), _REAL)
        named = cast(dict[str, Tensor], losses)
        return weighted_sum(named, _WEIGHTS), named

    def evaluate(self, network: Network, batch: Batch) -> tuple[dict[str, float], list[Tensor]]:
        truth, hole = batch["truth"], batch["hole"]
        repaired = cast(RegionNet, network).fill(truth, hole)
        return {"psnr": psnr(repaired, truth)}, [truth.maximum(hole), repaired, truth]


def gram(features: Tensor) -> Tensor:
    """Return the Gram matrices (N, C, C) of features (N, C, H, W), divided by C × H × W."""
    rows = features.flatten(2)
    return rows @ rows.mT / features[0].numel()
