"""Lin, Chen and Ye's MS3C-CGAN: U-SPA-Net against a conditional PatchGAN, with L1."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from core_models.papers.lin_uspa_net import USpaConfig, USpaNet
from core_models.runtime.weights import Network
from trainers.adversarial import cross_entropy, frozen, patch_discriminator
from trainers.data import Arrays, Source, split_pools
from trainers.landscape.labeller import Labeller
from trainers.landscape.sketch import sketch_of
from trainers.task import Batch, Budget, Task, psnr

_L1_WEIGHT = 100
_SHORT_SIDES = (256, 512)


@dataclass(frozen=True)
class Preset:
    config: USpaConfig
    discriminator_widths: Sequence[int]
    rate: float
    budget: Budget


PRESETS = {
    "compact": Preset(USpaConfig(64, 8, 32, 8), (16, 32, 64), 1e-3, Budget(4, epochs=4)),
    "paper": Preset(
        USpaConfig(), (64, 128, 256, 512, 512), 2e-4, Budget(4, epochs=200, save_every=1000, cools_down=False)
    ),
}


class LabelledCrops:
    def __init__(self, sources: Sequence[Source], labeller: Labeller, size: int, cache: Path) -> None:
        self._labeller, self._size = labeller, size
        self._pools = split_pools(sources, self._prepare, cache)

    def __call__(self, rng: np.random.Generator, validation: bool) -> Arrays:
        arrays = self._pools[validation].draw(rng)
        top, left = rng.integers(np.array(arrays["labels"].shape[:2]) - self._size + 1)
        step = rng.choice([-1, 1])
        return {
            name: each[top : top + self._size, left : left + self._size][:, ::step] for name, each in arrays.items()
        }

    def _prepare(self, source: Source) -> Arrays:
        rgb = source.read()
        scale = float(np.clip(short := min(rgb.shape[:2]), *_SHORT_SIDES)) / short
        rgb = cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
        return {"painting": rgb, "labels": self._labeller(source, rgb / np.float32(255))[..., None]}


class PaperLandscapeTask(Task):
    network: USpaNet

    def __init__(
        self, sources: Sequence[Source], labeller: Labeller, preset: Preset, classes: int, cache: Path
    ) -> None:
        super().__init__()
        self.preset = preset
        self.network = USpaNet(replace(preset.config, classes=classes))
        strides = [2] * (len(preset.discriminator_widths) - 1) + [1]
        self.discriminator = patch_discriminator(3 + classes, preset.discriminator_widths, strides, batch_norm=True)
        self.examples = LabelledCrops(sources, labeller, preset.config.size, cache)
        self.budget = preset.budget.over(len(sources))

    def make_optimizers(self) -> list[torch.optim.Optimizer]:
        players = self.network, self.discriminator
        return [torch.optim.Adam(each.parameters(), self.preset.rate, (0.5, 0.999)) for each in players]

    def forward(self, batch: Batch) -> tuple[Tensor, dict[str, Tensor]]:
        real, shares = batch["painting"] / 127.5 - 1, self.network.shares_of(batch["labels"])
        fake = self.network(shares, torch.randn_like(batch["labels"]))

        def verdict_loss(painting: Tensor, label: float) -> Tensor:
            return cross_entropy(self.discriminator(torch.cat([painting, shares], 1)), label)

        losses = {
            "l1": functional.l1_loss(fake, real),
            "discriminator": verdict_loss(real, 1) + verdict_loss(fake.detach(), 0),
        }
        with frozen(self.discriminator):
            losses["adversarial"] = verdict_loss(fake, 1)
        return _L1_WEIGHT * losses["l1"] + losses["adversarial"] + losses["discriminator"], losses

    def evaluate(self, network: Network, batch: Batch) -> tuple[dict[str, float], list[Tensor]]:
        real, shares = batch["painting"] / 255, cast(USpaNet, network).shares_of(batch["labels"])
        fake = network(shares, torch.randn_like(batch["labels"])) / 2 + 0.5
        return {"psnr": psnr(fake, real)}, [sketch_of(shares), fake, real]
