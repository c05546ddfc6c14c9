"""A rectified flow (Liu et al. 2022) that predicts the clean crop: one small U-Net for eyes, noses and mouths.

Discriminators then sharpen its predictions, so that two steps suffice.
Only luma is noised and sampled. Chroma is predicted beside it, so it follows whatever the luma comes to show.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from core_models.repair.features.crops import HEIGHT, WIDTH
from core_models.runtime.weights import Network

NOISE = 2.0
"""The noise's deviation, in units of the crop's contrast. With much less, an eye shows through at most times."""
_PATCH = 4
_KINDS = 3
_TIME_WAVES = 8


@dataclass(frozen=True)
class FeatureConfig:
    widths: tuple[int, int, int] = (64, 96, 112)
    """Channels at strides 4, 8 and 16."""
    embedding: int = 80


class Evidence(NamedTuple):
    """A batch of `crops.Crop`'s fields, with images as (N, C, HEIGHT, WIDTH)."""

    own: Tensor
    mirrored: Tensor
    context: Tensor
    holes: Tensor
    pose: Tensor
    kind: Tensor
    """`Feature.kind`, (N,)."""
    is_old: Tensor
    """1 to draw as in old portraits, where mouths are shut, and 0 as in today's; (N,)."""


class FeatureFlow(Network):
    architecture = "feature-flow"
    config_type = FeatureConfig

    def __init__(self, config: FeatureConfig) -> None:
        super().__init__(config)
        fine, middle, coarse = config.widths
        size = config.embedding
        self.embed = nn.Sequential(
            nn.Linear(2 * _TIME_WAVES + 10 + _KINDS + 1, size), nn.SiLU(), nn.Linear(size, size), nn.SiLU()
        )
        self.from_evidence = nn.Conv2d(4 * _PATCH**2 + 6, fine, 3, padding=1)
        self.from_noisy = nn.Conv2d(_PATCH**2, fine, 3, padding=1)
        self.positions = nn.Parameter(torch.zeros(_KINDS, HEIGHT * WIDTH // _PATCH**2 * fine))
        self.encoders = nn.ModuleList([_Block(fine, size), _Block(middle, size)])
        self.downs = nn.ModuleList([nn.Conv2d(fine, middle, 2, 2), nn.Conv2d(middle, coarse, 2, 2)])
        self.bottom = nn.ModuleList([_Block(coarse, size), _Block(coarse, size)])
        self.ups = nn.ModuleList([nn.Conv2d(coarse, middle, 1), nn.Conv2d(middle, fine, 1)])
        self.decoders = nn.ModuleList(
            nn.ModuleList([_Block(width, size), _Block(width, size)]) for width in (middle, fine)
        )
        self.head = nn.Conv2d(fine, _PATCH**2 + 8, 3, padding=1)
        nn.init.zeros_(self.head.weight)

    def read(self, evidence: Evidence) -> Tensor:
        """Return the features of all that is known, which are the same at every step. No hole's content is seen."""
        own, mirrored, context = (view * (1 - evidence.holes[:, i : i + 1]) for i, view in enumerate(evidence[:3]))
        sharp = torch.cat([own[:, :1], mirrored[:, :1], context, evidence.holes[:, :1]], 1)
        soft = torch.cat([2 * own[:, 1:], 2 * mirrored[:, 1:], evidence.holes[:, 1:]], 1)
        inputs = torch.cat([functional.pixel_unshuffle(sharp, _PATCH), functional.avg_pool2d(soft, _PATCH)], 1)
        features = self.from_evidence(inputs.contiguous(memory_format=torch.channels_last))
        positions = functional.one_hot(evidence.kind.long(), _KINDS).float() @ self.positions
        return features + 4 * positions.view(len(inputs), *features.shape[2:], -1).permute(0, 3, 1, 2)

    def forward(self, noisy: Tensor, time: Tensor, evidence: Evidence, known: Tensor) -> tuple[Tensor, Tensor]:
        """Predict the clean luma (N, 1, H, W), and the chroma at half its size, (N, 2, H / 2, W / 2).

        In the hole, `noisy` is (1 - time) * luma + time * NOISE * noise. `known` is what `read` returned.
        """
        angles = time[:, None] * torch.arange(1, _TIME_WAVES + 1, device=time.device) * 1.6
        kind = functional.one_hot(evidence.kind.long(), _KINDS)
        facts = [angles.sin(), angles.cos(), 3 * evidence.pose, 2 * kind, evidence.is_old[:, None]]
        embedding = self.embed(torch.cat(facts, 1))
        # At time 1 there is nothing to see, so the prediction there is the mean, whatever the noise.
        gain = 2 * (1 - time) / ((1 - time) ** 2 + (NOISE * time) ** 2 / 2).sqrt()
        seen = functional.pixel_unshuffle(noisy * evidence.holes[:, :1] * gain.view(-1, 1, 1, 1), _PATCH)
        features = known + self.from_noisy(seen.contiguous(memory_format=torch.channels_last))
        skips = []
        for block, down in zip(self.encoders, self.downs, strict=True):
            skips.append(features := block(features, embedding))
            features = down(features)
        for block in self.bottom:
            features = block(features, embedding)
        for up, blocks in zip(self.ups, self.decoders, strict=True):
            features = skips.pop() + functional.interpolate(up(features), scale_factor=2)
            for block in blocks.children():
                features = block(features, embedding)
        luma, chroma = self.head(features).float().split([_PATCH**2, 8], 1)
        return functional.pixel_shuffle(luma, _PATCH), functional.pixel_shuffle(chroma, 2) / 2

    def sample(self, evidence: Evidence, times: Sequence[float], noises: Tensor) -> Tensor:
        """Return crops like `evidence.own`. `noises` is (len(times), N, 1, H, W), and the evidence has 1 or N items.

        It starts from the mean of all that the hole could hold. For each of the falling `times`, the last prediction
        is noised to that time and predicted again. With no times, the result is the mean.
        """
        known = self.read(evidence)
        luma, chroma = self(torch.zeros_like(evidence.context), torch.ones_like(evidence.pose[:, 0]), evidence, known)
        for time, noise in zip(times, noises, strict=True):
            luma, chroma = self(
                torch.lerp(luma, NOISE * noise, time), torch.full_like(evidence.pose[:, 0], time), evidence, known
            )
        return torch.cat([luma, functional.interpolate(chroma, scale_factor=2, mode="bilinear")], 1)


class _Block(nn.Module):
    """A residual block with no normalisation, which on a CPU would take as long as the convolutions."""

    def __init__(self, width: int, embedding: int) -> None:
        super().__init__()
        self.first = nn.Conv2d(width, width, 3, padding=1, bias=False)
        self.second = nn.Conv2d(width, width, 3, padding=1, bias=False)
        self.modulation = nn.Linear(embedding, 2 * width)
        nn.init.zeros_(self.second.weight)

    def forward(self, features: Tensor, embedding: Tensor) -> Tensor:
        scale, shift = self.modulation(embedding)[..., None, None].chunk(2, 1)
        return features + self.second(functional.silu(self.first(features) * (1 + scale) + shift))
