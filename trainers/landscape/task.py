from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils import parametrize

from core_models.landscape.classes import Label
from core_models.landscape.network import NOISE_CHANNELS, NOISE_STRIDES, Painter, PainterConfig
from core_models.weights import Network
from trainers.adversarial import frozen
from trainers.data import Source
from trainers.landscape.discriminator import Discriminator
from trainers.landscape.examples import CROP, SketchedCrops
from trainers.landscape.labeller import Labeller
from trainers.landscape.sketch import sketch_of
from trainers.optimizers import muon_and_adam
from trainers.resnet import FrozenResNet
from trainers.task import Batch, Budget, Task, psnr


class LandscapeTask(Task):
    budget = Budget(images=48_000, batch_size=8)

    def __init__(self, sources: Sequence[Source], labeller: Labeller, resnet: FrozenResNet, cache: Path) -> None:
        super().__init__()
        self.network = Painter(PainterConfig())
        self.discriminator = Discriminator()
        self.resnet = resnet
        self.examples = SketchedCrops(sources, labeller, cache)

    def make_optimizers(self) -> list[torch.optim.Optimizer]:
        judging = torch.optim.Adam(self.discriminator.parameters(), 1.5e-3, betas=(0.0, 0.99))
        return [*muon_and_adam(self.network, lr=1.2e-3, weight_decay=0.02, momentum=0.6), judging]

    def forward(self, batch: Batch) -> tuple[Tensor, dict[str, Tensor]]:
        real, layout = batch["painting"], batch["layout"]
        fake = _paint(self.network, layout)
        real_features, fake_features = self._features(real, fake)
        judge = self.discriminator
        with parametrize.cached():
            on_real = judge.train()(real, real_features, layout)
            on_fake = judge(fake.detach(), [stage.detach() for stage in fake_features], layout)
        with frozen(judge):
            verdicts = judge.eval()(fake, fake_features, layout)  # Or its spectral norms would take a second step.
        losses = {
            "judge": _mean(
                [(1 - r).relu().mean() + (1 + f).relu().mean() for r, f in zip(on_real, on_fake, strict=True)]
            ),
            "fooling": _mean([-verdict.mean() for verdict in verdicts]),
            "tone": functional.avg_pool2d(fake - real, 4).abs().mean(),
            "features": _mean([(f - r).abs().mean() for r, f in zip(real_features, fake_features, strict=True)]),
            "texture": _texture_gap(real_features, fake_features),
        }
        painting_loss = losses["fooling"] + 8 * losses["tone"] + losses["features"] + 4 * losses["texture"]
        return painting_loss + losses["judge"], losses

    def evaluate(self, network: Network, batch: Batch) -> tuple[dict[str, float], list[Tensor]]:
        real, layout = batch["painting"], batch["layout"]
        fake = _paint(network, layout)
        scores = {"psnr": psnr(fake, real), "validation_texture": float(_texture_gap(*self._features(real, fake)))}
        sketch = sketch_of(layout[:, : len(Label)])
        tone = (1 - layout[:, len(Label), None] / 2).expand_as(sketch)
        return scores, [sketch, tone, fake, real]

    def _features(self, real: Tensor, fake: Tensor) -> tuple[list[Tensor], list[Tensor]]:
        """ResNet's features of both, each stage in units of its size on the real paintings."""
        real_features = self.resnet(real)
        sizes = [stage.square().mean().sqrt() for stage in real_features]
        real_scaled, fake_scaled = (
            [stage / size for stage, size in zip(stages, sizes, strict=True)]
            for stages in (real_features, self.resnet(fake))
        )
        return real_scaled, fake_scaled


def _paint(network: Network, layout: Tensor) -> Tensor:
    shapes = [(len(layout), CROP // stride, CROP // stride, NOISE_CHANNELS) for stride in NOISE_STRIDES]
    return network(layout, [2 * torch.rand(shape, device=layout.device).permute(0, 3, 1, 2) - 1 for shape in shapes])


def _texture_gap(real: Sequence[Tensor], fake: Sequence[Tensor]) -> Tensor:
    """How far apart each crop's feature means and magnitudes are, wherever in the crop the strokes fall."""

    def moments(stage: Tensor) -> Tensor:
        return torch.cat([stage.mean((2, 3)), (stage.square().mean((2, 3)) + 1e-3).sqrt()])

    return _mean([(moments(r) - moments(f)).abs().mean() for r, f in zip(real, fake, strict=True)])


def _mean(losses: list[Tensor]) -> Tensor:
    return torch.stack(losses).mean()
