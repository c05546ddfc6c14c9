"""Train the brush network to paint real brushwork back from what the drawing code would have made of it."""

from collections.abc import Mapping
from types import MappingProxyType

import torch
from torch import Tensor
from torch.nn import functional

from core_models.landscape.painting.brush_net import CONDITIONS, NOISE, BrushConfig, BrushNet, flat_tone, wetted
from core_models.runtime.weights import Network
from trainers.discriminators import Discriminators, feature_gap, texture_gap
from trainers.optimizers import muon_and_adam
from trainers.resnet import FrozenResNet
from trainers.task import Batch, Budget, Examples, Task, psnr, weighted_sum

_STAGES = 2
_SHIFT = 8
Features = tuple[list[Tensor], list[Tensor]]
"""ResNet's stages for the real crops, and for the painted ones."""


class BrushTask(Task):
    budget = Budget(images=600_000, batch_size=48, save_every=2000)
    loss_weights: Mapping[str, float] = MappingProxyType({"tone": 4, "features": 0.5, "texture": 3, "adversarial": 1.8})
    pixel_discriminator_width = 48

    def __init__(self, examples: Examples, resnet: FrozenResNet) -> None:
        super().__init__()
        self.network = BrushNet(BrushConfig())
        self.discriminators = Discriminators(CONDITIONS, _STAGES, self.pixel_discriminator_width)
        self.resnet = resnet
        self.examples = examples

    def make_optimizers(self) -> list[torch.optim.Optimizer]:
        return [
            *muon_and_adam(self.network, lr=1.2e-3, weight_decay=0.02, momentum=0.6),
            self.discriminators.make_optimizer(),
        ]

    def forward(self, batch: Batch) -> tuple[Tensor, dict[str, Tensor]]:
        painted = paint_with_noise(self.network, batch["traced"], batch["conditions"])
        losses, _ = self.judge(batch, painted, len(painted))
        return weighted_sum(losses, self.loss_weights), losses

    def judge(self, batch: Batch, painted: Tensor, paired: int) -> tuple[dict[str, Tensor], Features]:
        """Compare paintings with the batch's real crops. The first `paired` were painted from those crops' tracings."""
        real = _real_tone(batch)
        seen_real, seen_fake = _shifted_rgb(real, painted)
        real_features, fake_features = self.resnet.of_both(seen_real, seen_fake, _STAGES)
        pairs = [stage[:paired] for stage in real_features], [stage[:paired] for stage in fake_features]
        context = batch["conditions"][:, :, None, None].expand(-1, -1, *seen_real.shape[2:])
        losses = self.discriminators.losses([seen_real, *real_features], [seen_fake, *fake_features], context) | {
            "tone": functional.avg_pool2d(painted[:paired] - real[:paired], 4).abs().mean(),
            "features": feature_gap(*pairs),
            "texture": texture_gap(*pairs),
        }
        return losses, (real_features, fake_features)

    def evaluate(self, network: Network, batch: Batch) -> tuple[dict[str, float], list[Tensor]]:
        repainted = paint_with_noise(network, batch["traced"], batch["conditions"])
        rows = [tone.expand(-1, 3, -1, -1) for tone in (flat_tone(batch["traced"]), repainted, _real_tone(batch))]
        texture = texture_gap(*self.resnet.of_both(rows[2], rows[1], _STAGES))
        return {"psnr": psnr(rows[1], rows[2]), "validation_texture": float(texture)}, rows


def paint_with_noise(network: Network, planes: Tensor, conditions: Tensor) -> Tensor:
    count, _, height, width = planes.shape
    shapes = [(count, height // stride, width // stride, channels) for stride, channels in NOISE]
    noise = [2 * torch.rand(shape, device=planes.device).permute(0, 3, 1, 2) - 1 for shape in shapes]
    return network(planes, conditions, noise)


def _real_tone(batch: Batch) -> Tensor:
    """The real crop, with its paper wiped clean where the network may not paint."""
    flat = flat_tone(batch["traced"])
    return flat.lerp(batch["tone"], wetted(flat))


def _shifted_rgb(*tones: Tensor) -> list[Tensor]:
    """Crop all alike at random, or the network would learn to stipple in step with the discriminators' strides."""
    top, left = torch.randint(_SHIFT + 1, (2,)).tolist()
    side = tones[0].shape[3] - _SHIFT
    crops = (tone[..., top : top + side, left : left + side].expand(-1, 3, -1, -1) for tone in tones)
    return [crop.contiguous(memory_format=torch.channels_last) for crop in crops]
