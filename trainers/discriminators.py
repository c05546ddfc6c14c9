"""Patch discriminators on pixels and on frozen ResNet features. They learn within hundreds of steps."""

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
    """One for the pixels and one for each of ResNet's first `stages`.

    Each takes its own item of a list of views: RGB in 0-1, and then the stages' features. With `context_channels`,
    all are conditioned on a context map, such as the mask.
    """

    def __init__(self, context_channels: int, stages: int = 3, pixel_width: int = 24) -> None:
        super().__init__()
        entries = [(nn.Conv2d(3, pixel_width, 4, 2, 1), [2, 2])] + [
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
        """Return the hinge losses "discriminator" and, for the generator, "adversarial". `where` weights patches."""

        def mean(scores: Tensor) -> Tensor:
            if where is None:
                return scores.mean()
            weights = functional.adaptive_avg_pool2d(where, (scores.shape[2], scores.shape[3]))
            return (scores * weights).sum() / (weights.sum() + 1e-3)

        with parametrize.cached():
            on_real, on_fake = self.train()(real, context), self([view.detach() for view in fake], context)
        with frozen(self):
            for_generator = self.eval()(fake, context)  # Or the spectral norms would take a second step.
        hinges = [mean((1 - r).relu() + (1 + f).relu()) for r, f in zip(on_real, on_fake, strict=True)]
        return {"discriminator": mean_of(hinges), "adversarial": -mean_of([mean(scores) for scores in for_generator])}


def feature_gap(real: Sequence[Tensor], fake: Sequence[Tensor]) -> Tensor:
    """Return the perceptual loss: the L1 distance of features, averaged over stages."""
    return mean_of([(f - r).abs().mean() for r, f in zip(real, fake, strict=True)])


def texture_gap(real: Sequence[Tensor], fake: Sequence[Tensor]) -> Tensor:
    """Return a style loss: the L1 distance of each channel's mean and root mean square, which ignore position."""

    def moments(stage: Tensor) -> Tensor:
        return torch.cat([stage.mean((2, 3)), (stage.square().mean((2, 3)) + 1e-3).sqrt()])

    return feature_gap([moments(stage) for stage in real], [moments(stage) for stage in fake])


def mean_of(losses: list[Tensor]) -> Tensor:
    return torch.stack(losses).mean()
