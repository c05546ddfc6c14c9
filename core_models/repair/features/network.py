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
BARE, UNTOLD, MOUSTACHE = -1, 0, 1
"""What the network is told of an upper lip. Left to itself under a wide hole, it would draw half a moustache."""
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
    lip: Tensor
    """MOUSTACHE or BARE for a mouth whose upper lip is to be so, and otherwise UNTOLD; (N,)."""


class FeatureFlow(Network):
    architecture = "feature-flow"
    config_type = FeatureConfig

    def __init__(self, config: FeatureConfig) -> None:
        super().__init__(config)
        fine, middle, coarse = config.widths
        self.encoder = _Encoder(config)
        self.from_noisy = nn.Conv2d(_PATCH**2, fine, 3, padding=1)
        self.ups = nn.ModuleList([nn.Conv2d(coarse, middle, 1), nn.Conv2d(middle, fine, 1)])
        self.decoders = nn.ModuleList(
            nn.ModuleList([_Block(width, config.embedding) for _ in range(2)]) for width in (middle, fine)
        )
        self.head = nn.Conv2d(fine, _PATCH**2 + 8, 3, padding=1)
        nn.init.zeros_(self.head.weight)
        self.guesser, self.to_moustache = _Encoder(config), nn.Linear(coarse, 1)

    def forward(self, noisy: Tensor, time: Tensor, evidence: Evidence, known: Tensor) -> tuple[Tensor, Tensor]:
        """Predict the clean luma (N, 1, H, W), and the chroma at half its size, (N, 2, H / 2, W / 2).

        In the hole, `noisy` is (1 - time) * luma + time * NOISE * noise. `known` is what `encoder.read` returned.
        """
        embedding = self.encoder.embedding(time, evidence)
        # At time 1 there is nothing to see, so the prediction there is the mean, whatever the noise.
        gain = 2 * (1 - time) / ((1 - time) ** 2 + (NOISE * time) ** 2 / 2).sqrt()
        seen = functional.pixel_unshuffle(noisy * evidence.holes[:, :1] * gain.view(-1, 1, 1, 1), _PATCH)
        features = known + self.from_noisy(seen.contiguous(memory_format=torch.channels_last))
        *skips, features = self.encoder(features, embedding)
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
        known, ones = self.encoder.read(evidence), torch.ones_like(evidence.pose[:, 0])
        luma, chroma = self(torch.zeros_like(evidence.context), ones, evidence, known)
        for time, noise in zip(times, noises, strict=True):
            luma, chroma = self(torch.lerp(luma, NOISE * noise, time), time * ones, evidence, known)
        return torch.cat([luma, functional.interpolate(chroma, scale_factor=2, mode="bilinear")], 1)

    def moustache_logit(self, evidence: Evidence) -> Tensor:
        """Return the (N,) log odds that mouths, whose lip is UNTOLD, have a moustache."""
        embedding = self.guesser.embedding(torch.ones_like(evidence.pose[:, 0]), evidence)
        return self.to_moustache(self.guesser(self.guesser.read(evidence), embedding)[-1].mean((2, 3)))[:, 0].float()


class _Encoder(nn.Module):
    """The way down of the U-Net. A second one, tuned from the first, guesses at moustaches."""

    def __init__(self, config: FeatureConfig) -> None:
        super().__init__()
        fine, middle, coarse = config.widths
        size = config.embedding
        self.embed = nn.Sequential(
            nn.Linear(2 * _TIME_WAVES + 10 + _KINDS + 2, size), nn.SiLU(), nn.Linear(size, size), nn.SiLU()
        )
        self.from_evidence = nn.Conv2d(4 * _PATCH**2 + 6, fine, 3, padding=1)
        self.positions = nn.Parameter(torch.zeros(_KINDS + 1, HEIGHT * WIDTH // _PATCH**2 * fine))
        self.blocks = nn.ModuleList([_Block(fine, size), _Block(middle, size)])
        self.downs = nn.ModuleList([nn.Conv2d(fine, middle, 2, 2), nn.Conv2d(middle, coarse, 2, 2)])
        self.bottom = nn.ModuleList([_Block(coarse, size), _Block(coarse, size)])

    def read(self, evidence: Evidence) -> Tensor:
        """Return the features of all that is known, which are the same at every step. No hole's content is seen."""
        own, mirrored, context = (view * (1 - evidence.holes[:, i : i + 1]) for i, view in enumerate(evidence[:3]))
        sharp = torch.cat([own[:, :1], mirrored[:, :1], context, evidence.holes[:, :1]], 1)
        soft = torch.cat([2 * own[:, 1:], 2 * mirrored[:, 1:], evidence.holes[:, 1:]], 1)
        inputs = torch.cat([functional.pixel_unshuffle(sharp, _PATCH), functional.avg_pool2d(soft, _PATCH)], 1)
        features = self.from_evidence(inputs.contiguous(memory_format=torch.channels_last))
        positions = _subject(evidence) @ self.positions
        return features + 4 * positions.view(len(inputs), *features.shape[2:], -1).permute(0, 3, 1, 2)

    def embedding(self, time: Tensor, evidence: Evidence) -> Tensor:
        angles = time[:, None] * torch.arange(1, _TIME_WAVES + 1, device=time.device) * 1.6
        facts = [angles.sin(), angles.cos(), 3 * evidence.pose, 2 * _subject(evidence), evidence.is_old[:, None]]
        return self.embed(torch.cat(facts, 1))

    def forward(self, features: Tensor, embedding: Tensor) -> list[Tensor]:
        """Return the features at strides 4, 8 and 16."""
        skips = []
        for block, down in zip(self.blocks, self.downs, strict=True):
            skips.append(features := block(features, embedding))
            features = down(features)
        for block in self.bottom:
            features = block(features, embedding)
        return [*skips, features]


def _subject(evidence: Evidence) -> Tensor:
    return torch.cat([functional.one_hot(evidence.kind.long(), _KINDS), evidence.lip[:, None]], 1).float()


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
