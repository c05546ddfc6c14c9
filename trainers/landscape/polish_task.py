"""The later stages. The first saw only the layouts of real paintings; these paint sketches, as users will."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from core_models.landscape.classes import Label
from core_models.landscape.network import Painter, PainterConfig
from core_models.layers.conv import upsample
from core_models.runtime.weights import Network
from trainers.data import Source
from trainers.discriminators import Discriminators, mean_of
from trainers.landscape.sketch import sketch_of
from trainers.landscape.task import paint_with_noise
from trainers.landscape.unpaired import SketchesAndPaintings
from trainers.optimizers import muon_and_adam
from trainers.resnet import FrozenResNet
from trainers.task import Batch, Budget, Task, weighted_sum

_LUMA = (0.299, 0.587, 0.114)
_PIGMENTS = {Label.WARM: (0.4, -0.3), Label.COOL: (-0.27, 0.03)}
"""The shares by which each raises red and blue."""
_PALEST_FORM = 0.14
_SHIFT = 16
_SLICES, _SAMPLES = 96, 1024
_WEIGHTS = {"texture": 8, "tone": 6.5, "lines": 1.3, "paper": 30, "colour": 15}


class Preset(NamedTuple):
    budget: Budget
    rate: float
    weights: dict[str, float]


PRESETS = {
    "polish": Preset(Budget(6, images=15_000, averaging=2.5), 8e-4, _WEIGHTS | {"stipple": 0, "mottle": 0}),
    # Once the strokes are learned, the washes and the paper between them are smoothed.
    "calm": Preset(Budget(6, images=1800, averaging=4), 6e-4, _WEIGHTS | {"stipple": 15, "mottle": 40, "paper": 90}),
}


class PolishTask(Task):
    def __init__(self, sources: Sequence[Source], resnet: FrozenResNet, preset: Preset) -> None:
        super().__init__()
        self.network = Painter(PainterConfig()).eval()  # Batch norm keeps the first stage's statistics.
        self.discriminators = Discriminators(context_channels=0)
        self.resnet, self.preset, self.budget = resnet, preset, preset.budget
        self.examples = SketchesAndPaintings(sources)

    def make_optimizers(self) -> list[torch.optim.Optimizer]:
        return [
            *muon_and_adam(self.network, lr=self.preset.rate, weight_decay=0.02, momentum=0.6),
            self.discriminators.make_optimizer(),
        ]

    def forward(self, batch: Batch) -> tuple[Tensor, dict[str, Tensor]]:
        layout = batch["layout"]
        painted = paint_with_noise(self.network, layout)
        grey = _grey(painted)
        # The discriminators see ink alone, as few real paintings have the colours that a sketch asks for.
        real, fake = (_shifted(each).expand(-1, 3, -1, -1) for each in (batch["painting"], grey))
        real_features, fake_features = self.resnet.of_both(real, fake)
        losses = self.discriminators.losses([real, *real_features], [fake, *fake_features]) | {
            "texture": _distribution_gap(real_features, fake_features),
            "tone": _tone_gap(grey, layout),
            "lines": _lost_lines(grey, layout),
            "paper": _stray_ink(grey, layout),
            "stipple": _stipple(grey, layout),
            "mottle": functional.avg_pool2d(_bareness(layout) * (grey - upsample(_planned(layout))), 8).abs().mean(),
            "colour": (painted - grey - _tint(grey.detach(), layout)).abs().mean(),
        }
        return weighted_sum(losses, self.preset.weights), losses

    def evaluate(self, network: Network, batch: Batch) -> tuple[dict[str, float], list[Tensor]]:
        layout = batch["layout"]
        painted = paint_with_noise(network, layout)
        real, fake = (each.expand_as(painted) for each in (batch["painting"], _grey(painted)))
        sketch = sketch_of(layout[:, : len(Label)])
        scores = {"validation_texture": float(_distribution_gap(*self.resnet.of_both(real, fake)))}
        return scores, [sketch, _planned(layout).expand_as(sketch), painted, real]


def _grey(rgb: Tensor) -> Tensor:
    return (rgb * rgb.new_tensor(_LUMA)[:, None, None]).sum(1, keepdim=True)


def _shifted(images: Tensor) -> Tensor:
    """A random crop, or the painter would learn to stipple in step with the discriminators' strides."""
    top, left = torch.randint(_SHIFT + 1, (2,)).tolist()
    side = images.shape[3] - _SHIFT
    return images[..., top : top + side, left : left + side]


def _planned(layout: Tensor) -> Tensor:
    return 1 - layout[:, len(Label), None] / 2


def _tone_gap(grey: Tensor, layout: Tensor) -> Tensor:
    """The underpainting holds the large forms, and is only a suggestion for the small."""
    error = functional.avg_pool2d(grey, 2) - _planned(layout)
    return (0.5 * functional.avg_pool2d(error, 2).abs().mean()) + functional.avg_pool2d(error, 8).abs().mean()


def _lost_lines(grey: Tensor, layout: Tensor) -> Tensor:
    """Where the underpainting has a soft line, the painting must have a dark one near it, however thin."""
    planned = _planned(layout)
    line = (functional.avg_pool2d(planned, 5, 1, 2, count_include_pad=False) - planned - 0.015).relu()
    darkest = -functional.max_pool2d(-grey, 4, 2, 1)
    return (line * (darkest - planned + 4 * line.clamp_max(0.06)).relu()).sum() / (line.sum() + 1)


def _bareness(layout: Tensor) -> Tensor:
    return upsample((1 - functional.max_pool2d(1 - _planned(layout), 3, 1, 1) / _PALEST_FORM).relu())


def _stipple(grey: Tensor, layout: Tensor) -> Tensor:
    """The root makes many faint specks dearer than a few strong lines."""
    specks = (grey - functional.avg_pool2d(grey, 3, 1, 1, count_include_pad=False)).abs()
    return ((1 - 1.3 * _bareness(layout)).relu() * (specks + 0.005).sqrt()).mean()


def _stray_ink(grey: Tensor, layout: Tensor) -> Tensor:
    """Marks on cloud, water and mist. The paper's grain is free, and a smudge is dear."""
    marks = (grey - upsample(_planned(layout))).abs()
    return (_bareness(layout) * ((marks - 0.01).relu() + 2 * (marks - 0.035).relu())).mean()


def _tint(grey: Tensor, layout: Tensor) -> Tensor:
    """What the wash and the foliage's pigments should add to the grey. Black ink and bare paper take none."""
    layout = functional.interpolate(functional.avg_pool2d(layout, 3, 1, 1), scale_factor=2, mode="bilinear")
    foliage = sum(layout[:, label, None] * layout.new_tensor(tint)[:, None, None] for label, tint in _PIGMENTS.items())
    red, blue = (layout[:, -2:] / 5 + foliage * ((1 - grey) / 0.45).clamp(0, 1)).split(1, 1)
    return grey.clamp(0, 1) * torch.cat([red, -(_LUMA[0] * red + _LUMA[2] * blue) / _LUMA[1], blue], 1)


def _distribution_gap(real: Sequence[Tensor], fake: Sequence[Tensor]) -> Tensor:
    """The sliced Wasserstein distance between the batch's real and painted features, wherever they lie."""
    gaps = []
    for stages in zip(real, fake, strict=True):
        directions = functional.normalize(torch.randn(_SLICES, stages[0].shape[1], device=stages[0].device))
        spots = [stage.permute(0, 2, 3, 1).flatten(0, 2) for stage in stages]
        chosen = torch.randperm(len(spots[0]))[:_SAMPLES]
        theirs, ours = ((directions @ each[chosen].T).sort().values for each in spots)
        gaps.append((theirs - ours).abs().mean())
    return mean_of(gaps)
