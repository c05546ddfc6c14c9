"""Wan et al.: L1 on Lab, and a Wasserstein critic with a gradient penalty."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional

from core_models.papers.wan_global_unet import GlobalConfig, GlobalUNet
from core_models.runtime.weights import Network
from trainers.adversarial import frozen, gradient_penalty, patch_discriminator
from trainers.data import Source
from trainers.lab_photos import LabPhotos, evaluate_scaled
from trainers.optimizers import muon_and_adam
from trainers.task import Batch, Budget, Task

# Both are the paper's.
_ADVERSARIAL_WEIGHT = 1e-4
_PENALTY_WEIGHT = 10


@dataclass(frozen=True)
class Preset:
    config: GlobalConfig
    critic_width: int
    rate: float
    weight_decay: float
    budget: Budget
    is_for_few_photos: bool = False
    """Vary the photos, and train the generator with Muon, which learns more from them."""


PRESETS = {
    "compact": Preset(GlobalConfig(64, 16, 96), 8, 1e-3, 0, Budget(32, epochs=2)),
    "bundled": Preset(GlobalConfig(128, 24, 88), 16, 2e-3, 0.15, Budget(128, epochs=40, save_every=2000), True),
    "paper": Preset(GlobalConfig(), 64, 1e-4, 0.005, Budget(32, epochs=10, save_every=1000, cools_down=False)),
}


class GlobalTask(Task):
    def __init__(self, sources: Sequence[Source], preset: Preset, fusion: bool, attention: bool, gan: bool) -> None:
        super().__init__()
        self.preset = preset
        self.network = GlobalUNet(replace(preset.config, fusion=fusion, attention=attention))
        self.critic = (
            patch_discriminator(3, [preset.critic_width << level for level in range(4)], [2] * 4) if gan else None
        )
        self.examples = LabPhotos(sources, preset.config.size, preset.is_for_few_photos)
        self.budget = preset.budget.over(len(sources))

    def make_optimizers(self) -> list[torch.optim.Optimizer]:
        preset, critics = self.preset, [] if self.critic is None else [self.critic]
        adam = partial(torch.optim.Adam, betas=(0.5, 0.999))
        if preset.is_for_few_photos:
            own = muon_and_adam(self.network, preset.rate, preset.weight_decay)
            return [*own, *(adam(critic.parameters(), preset.rate / 4) for critic in critics)]
        return [
            adam(each.parameters(), preset.rate, weight_decay=preset.weight_decay) for each in (self.network, *critics)
        ]

    def forward(self, batch: Batch) -> tuple[Tensor, dict[str, Tensor]]:
        real = batch["lab"]
        fake = self.network(real[:, :1])
        losses = {"l1": functional.l1_loss(fake, real)}
        if self.critic is None:
            return losses["l1"], losses
        losses["wasserstein"] = self._score(real).mean() - self._score(fake.detach()).mean()
        losses["penalty"] = gradient_penalty(self._score, real, fake)
        with frozen(self.critic):
            losses["adversarial"] = -self._score(fake).mean()
        critic_loss = _PENALTY_WEIGHT * losses["penalty"] - losses["wasserstein"]
        return losses["l1"] + _ADVERSARIAL_WEIGHT * losses["adversarial"] + critic_loss, losses

    def evaluate(self, network: Network, batch: Batch) -> tuple[dict[str, float], list[Tensor]]:
        return evaluate_scaled(network(batch["lab"][:, :1])[:, 1:], batch["lab"])

    def _score(self, lab: Tensor) -> Tensor:
        assert self.critic is not None
        return self.critic(lab).mean((1, 2, 3))
