"""Patch discriminators on pixels and on frozen ResNet features. These learn in hundreds of steps."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import parametrize
from torch.nn.utils.parametrizations import spectral_norm

from trainers.adversarial import frozen
from trainers.resnet import STAGE_CHANNELS

_WIDTHS_AND_STRIDES = ((48, 2), (96, 1), (128, 1))


class _Discriminator(nn.Module):
    def __init__(self, entry: nn.Conv2d, strides: Sequence[int], context_channels: int) -> None:
        super().__init__()
        width = entry.out_channels
        self.entry = spectral_norm(entry)
        self.read_context = spectral_norm(nn.Conv2d(context_channels, width, 1)) if context_channels else None
        layers: list[nn.Module] = []
        for stride in strides:
            layers += [nn.LeakyReLU(0.2), spectral_norm(nn.Conv2d(width, width * stride, 3, stride, 1))]
            width *= stride
        self.body = nn.Sequential(*layers, nn.LeakyReLU(0.2), nn.Conv2d(width, 1, 1))

    def forward(self, features: Tensor, context: Tensor | None) -> Tensor:
        features = self.entry(features)
        if self.read_context and context is not None:
            features = features + self.read_context(
                functional.avg_pool2d(context, context.shape[3] // features.shape[3])
            )
        return self.body(features)


class Discriminators(nn.Module):
    """One for the pixels and one for each of ResNet's first `stages`. A list of views is RGB in 0-1, then those."""

    def __init__(self, context_channels: int, stages: int = 3) -> None:
        super().__init__()
        entries = [(nn.Conv2d(3, 24, 4, 2, 1), [2, 2])] + [
            (nn.Conv2d(channels, width, 1), [stride])
            for channels, (width, stride) in zip(STAGE_CHANNELS[:stages], _WIDTHS_AND_STRIDES, strict=False)
        ]
        self.discriminators = nn.ModuleList(
            _Discriminator(entry, strides, context_channels) for entry, strides in entries
        )

    def make_optimizer(self) -> torch.optim.Optimizer:
        return torch.optim.Adam(self.parameters(), 1.5e-3, betas=(0.0, 0.99))

    def forward(self, views: Sequence[Tensor], context: Tensor | None) -> list[Tensor]:
        rgb, *features = views
        return [
            discriminator(seen, context)
            for discriminator, seen in zip(self.discriminators, [6 * rgb - 4, *features], strict=True)
        ]

    def losses(
        self, real: Sequence[Tensor], fake: Sequence[Tensor], context: Tensor | None = None, where: Tensor | None = None
    ) -> dict[str, Tensor]:
        """Return both sides' hinge losses. A patch counts as far as it lies on `where`."""

        def mean(verdict: Tensor) -> Tensor:
            if where is None:
                return verdict.mean()
            weights = functional.adaptive_avg_pool2d(where, (verdict.shape[2], verdict.shape[3]))
            return (verdict * weights).sum() / (weights.sum() + 1e-3)

        with parametrize.cached():
            on_real, on_fake = self.train()(real, context), self([view.detach() for view in fake], context)
        with frozen(self):
            verdicts = self.eval()(fake, context)  # Or the spectral norms would take a second step.
        misses = [mean((1 - r).relu() + (1 + f).relu()) for r, f in zip(on_real, on_fake, strict=True)]
        return {"discriminator": mean_of(misses), "fooling": -mean_of([mean(verdict) for verdict in verdicts])}


def feature_gap(real: Sequence[Tensor], fake: Sequence[Tensor]) -> Tensor:
    """The perceptual loss."""
    return mean_of([(f - r).abs().mean() for r, f in zip(real, fake, strict=True)])


def texture_gap(real: Sequence[Tensor], fake: Sequence[Tensor]) -> Tensor:
    """How far apart each crop's feature means and magnitudes are, wherever in the crop the strokes fall."""

    def moments(stage: Tensor) -> Tensor:
        return torch.cat([stage.mean((2, 3)), (stage.square().mean((2, 3)) + 1e-3).sqrt()])

    return feature_gap([moments(stage) for stage in real], [moments(stage) for stage in fake])


def mean_of(losses: list[Tensor]) -> Tensor:
    return torch.stack(losses).mean()
