from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from core_models.landscape.classes import Label
from core_models.landscape.network import LAYOUT_CHANNELS, NOISE_CHANNELS, NOISE_STRIDES, Painter, PainterConfig
from core_models.runtime.weights import Network
from trainers.data import Source
from trainers.discriminators import Discriminators, feature_gap, texture_gap
from trainers.landscape.examples import SketchedCrops
from trainers.landscape.labeller import Labeller
from trainers.landscape.sketch import sketch_of
from trainers.optimizers import muon_and_adam
from trainers.resnet import FrozenResNet
from trainers.task import Batch, Budget, Task, psnr, weighted_sum


class LandscapeTask(Task):
    budget = Budget(images=48_000, batch_size=8)

    def __init__(self, sources: Sequence[Source], labeller: Labeller, resnet: FrozenResNet, cache: Path) -> None:
        super().__init__()
        self.network = Painter(PainterConfig())
        self.discriminators = Discriminators(context_channels=LAYOUT_CHANNELS)
        self.resnet = resnet
        self.examples = SketchedCrops(sources, labeller, cache)

    def make_optimizers(self) -> list[torch.optim.Optimizer]:
        return [
            *muon_and_adam(self.network, lr=1.2e-3, weight_decay=0.02, momentum=0.6),
            self.discriminators.make_optimizer(),
        ]

    def forward(self, batch: Batch) -> tuple[Tensor, dict[str, Tensor]]:
        real, layout = batch["painting"], batch["layout"]
        fake = paint_with_noise(self.network, layout)
        real_features, fake_features = self.resnet.of_both(real, fake)
        losses = self.discriminators.losses([real, *real_features], [fake, *fake_features], layout) | {
            "tone": functional.avg_pool2d(fake - real, 4).abs().mean(),
            "features": feature_gap(real_features, fake_features),
            "texture": texture_gap(real_features, fake_features),
        }
        return weighted_sum(losses, {"tone": 8, "texture": 4}), losses

    def evaluate(self, network: Network, batch: Batch) -> tuple[dict[str, float], list[Tensor]]:
        real, layout = batch["painting"], batch["layout"]
        fake = paint_with_noise(network, layout)
        scores = {"psnr": psnr(fake, real), "validation_texture": float(texture_gap(*self.resnet.of_both(real, fake)))}
        sketch = sketch_of(layout[:, : len(Label)])
        tone = (1 - layout[:, len(Label), None] / 2).expand_as(sketch)
        return scores, [sketch, tone, fake, real]


def paint_with_noise(network: Network, layout: Tensor) -> Tensor:
    side = 2 * layout.shape[3]
    shapes = [(len(layout), side // stride, side // stride, NOISE_CHANNELS) for stride in NOISE_STRIDES]
    return network(layout, [2 * torch.rand(shape, device=layout.device).permute(0, 3, 1, 2) - 1 for shape in shapes])
