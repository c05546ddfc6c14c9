"""Lin, Chen and Ye's MS3C-CGAN: U-SPA-Net against a conditional PatchGAN, with L1."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.parametrizations import spectral_norm

from core_models.imaging.filters import blur
from core_models.imaging.picture import quantise
from core_models.landscape.classes import Label
from core_models.landscape.labelling import on_white_paper
from core_models.papers.lin_uspa_net import USpaConfig, USpaNet
from core_models.runtime.weights import Network
from trainers.adversarial import cross_entropy, frozen, patch_discriminator
from trainers.data import Arrays, Source, split_pools
from trainers.landscape.culling import fault_of, is_balanced
from trainers.landscape.labeller import Labeller
from trainers.landscape.sketch import sketch_of
from trainers.optimizers import muon_and_adam
from trainers.task import Batch, Budget, Task, psnr

_SHORT_SIDES = (256, 512)
_PAPER = 0.94, 0.915, 0.85
"""Curated paintings all get this paper. Labels do not tell its colour, so each window would else guess its own."""
_SOFTENING = 0.6
"""The generator ends in a bilinear layer, and rings if it is asked for detail one pixel fine."""
_UNTOLD_COLOR = 0.3
_BALANCED_SHARE, _CROP_ATTEMPTS = 0.7, 6
_COARSE_SHARE = 0.3
_VOTE_WEIGHTS = 1, 1.2, 1.3, 2, 2, 2
"""Detailed foliage is specks among other labels, and would lose a plain vote."""
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Preset:
    config: USpaConfig
    discriminator_widths: Sequence[int]
    rate: float
    budget: Budget
    curates: bool = False
    """Take a raw collection: cull it by the paper's rules, even out its paper, and prefer balanced crops."""
    is_steadied: bool = False
    """Spectral norm for the discriminator and Muon for the generator. Without them a narrow one paints sparks."""
    l1_weight: float = 100


PRESETS = {
    "compact": Preset(USpaConfig(64, 8, 32, 8), (16, 32, 64), 1e-3, Budget(4, epochs=4)),
    "bundled": Preset(
        USpaConfig(128, 24, 56, 16),
        (32, 64, 128, 128),
        1.5e-3,
        Budget(32, 265_000, save_every=2000),
        curates=True,
        is_steadied=True,
        l1_weight=5,
    ),
    "paper": Preset(
        USpaConfig(), (64, 128, 256, 512, 512), 2e-4, Budget(4, epochs=200, save_every=1000, cools_down=False)
    ),
}


class LabelledCrops:
    def __init__(self, sources: Sequence[Source], labeller: Labeller, preset: Preset, cache: Path) -> None:
        self._labeller, self._size, self._curates = labeller, preset.config.size, preset.curates
        self._pools = split_pools(sources, self._prepare, cache)

    def __call__(self, rng: np.random.Generator, validation: bool) -> Arrays:
        arrays = self._pools[validation].draw(rng)
        # A few crops are taken as they come, or the network would never see an empty sky.
        for _ in range(_CROP_ATTEMPTS if self._curates and rng.random() < _BALANCED_SHARE else 1):
            top, left = rng.integers(np.array(arrays["labels"].shape[:2]) - self._size + 1)
            crop = {name: each[top : top + self._size, left : left + self._size] for name, each in arrays.items()}
            if is_balanced(crop["labels"]):
                break
        if self._curates and not validation and rng.random() < _COARSE_SHARE:
            crop["labels"] = _as_brushed(crop["labels"], rng.uniform(1, 5))
        step = rng.choice([-1, 1])
        return {name: each[:, ::step] for name, each in crop.items()}

    def _prepare(self, source: Source) -> Arrays | None:
        rgb = source.read()
        scale = float(np.clip(short := min(rgb.shape[:2]), *_SHORT_SIDES)) / short
        rgb = cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
        labels = self._labeller(source, rgb / np.float32(255))
        if self._curates:
            on_white, _ = on_white_paper(rgb / np.float32(255))
            if fault := fault_of(on_white, labels):
                log.debug("Leaving out %s: %s.", source.name, fault)
                return None
            rgb = quantise(blur(_muted(on_white, labels), _SOFTENING) * np.array(_PAPER, np.float32), np.uint8)
        return {"painting": rgb, "labels": labels[..., None]}


def _muted(on_white: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Fade the colour that no label tells of. The network would else guess it anew in each window, in blotches."""
    grey = cv2.cvtColor(on_white, cv2.COLOR_RGB2GRAY)[..., None]
    told = (3 * blur((labels >= Label.WARM).astype(np.float32), 3)).clip(_UNTOLD_COLOR, 1)[..., None]
    return grey.clip(max=1) + told * (on_white - grey)


def _as_brushed(labels: np.ndarray, sigma: float) -> np.ndarray:
    """Merge a label map (H, W, 1) into broad patches, like those that a person paints."""
    votes = np.dstack([blur((labels[..., 0] == label).astype(np.float32), sigma) for label in Label])
    return (votes * _VOTE_WEIGHTS).argmax(2).astype(np.uint8)[..., None]


class PaperLandscapeTask(Task):
    network: USpaNet

    def __init__(
        self, sources: Sequence[Source], labeller: Labeller, preset: Preset, classes: int, cache: Path
    ) -> None:
        super().__init__()
        self.preset = preset
        self.network = USpaNet(replace(preset.config, classes=classes))
        strides = [2] * (len(preset.discriminator_widths) - 1) + [1]
        self.discriminator = patch_discriminator(
            3 + classes, preset.discriminator_widths, strides, not preset.is_steadied
        )
        for layer in self.discriminator:
            if preset.is_steadied and isinstance(layer, nn.Conv2d):
                spectral_norm(layer)
        self.examples = LabelledCrops(sources, labeller, preset, cache)
        self.budget = preset.budget if preset.budget.images else preset.budget.over(len(sources))

    def make_optimizers(self) -> list[torch.optim.Optimizer]:
        if self.preset.is_steadied:
            own = muon_and_adam(self.network, self.preset.rate, weight_decay=0.02, momentum=0.8)
            return [*own, torch.optim.Adam(self.discriminator.parameters(), self.preset.rate, (0.0, 0.99))]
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
        return self.preset.l1_weight * losses["l1"] + losses["adversarial"] + losses["discriminator"], losses

    def evaluate(self, network: Network, batch: Batch) -> tuple[dict[str, float], list[Tensor]]:
        real, shares = batch["painting"] / 255, cast(USpaNet, network).shares_of(batch["labels"])
        fake = network(shares, torch.randn_like(batch["labels"])) / 2 + 0.5
        return {"psnr": psnr(fake, real)}, [sketch_of(shares), fake, real]
