"""Train the brush network to paint real brushwork back from its tracing."""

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
_WEIGHTS = {"tone": 4, "features": 0.5, "texture": 3, "drawing": 5}


class BrushTask(Task):
    budget = Budget(images=160_000, batch_size=8, save_every=500)

    def __init__(self, examples: Examples, resnet: FrozenResNet) -> None:
        super().__init__()
        self.network = BrushNet(BrushConfig())
        self.discriminators = Discriminators(context_channels=CONDITIONS, stages=_STAGES)
        self.resnet = resnet
        self.examples = examples

    def make_optimizers(self) -> list[torch.optim.Optimizer]:
        return [
            *muon_and_adam(self.network, lr=1.2e-3, weight_decay=0.02, momentum=0.6),
            self.discriminators.make_optimizer(),
        ]

    def forward(self, batch: Batch) -> tuple[Tensor, dict[str, Tensor]]:
        # Half the batch paints tracings, whose true brushwork is known. The rest paints our own drawings.
        half = (len(batch["tone"]) + 1) // 2
        planes, conditions = torch.cat([batch["traced"][:half], batch["drawn"][half:]]), batch["conditions"]
        real, painted = _real_tone(batch), paint_with_noise(self.network, planes, conditions)
        seen_real, seen_fake = _shifted_rgb(real, painted)
        real_features, fake_features = self.resnet.of_both(seen_real, seen_fake, _STAGES)
        paired = [stage[:half] for stage in real_features], [stage[:half] for stage in fake_features]
        context = conditions[:, :, None, None].expand(-1, -1, *seen_real.shape[2:])
        losses = self.discriminators.losses([seen_real, *real_features], [seen_fake, *fake_features], context) | {
            "tone": functional.avg_pool2d(painted[:half] - real[:half], 4).abs().mean(),
            "features": feature_gap(*paired),
            "texture": texture_gap(*paired),
            "drawing": _departure(painted, planes, conditions)[half:].sum() / half,
        }
        return weighted_sum(losses, _WEIGHTS), losses

    def evaluate(self, network: Network, batch: Batch) -> tuple[dict[str, float], list[Tensor]]:
        repainted, ours = (paint_with_noise(network, batch[name], batch["conditions"]) for name in ("traced", "drawn"))
        tones = flat_tone(batch["traced"]), repainted, _real_tone(batch), flat_tone(batch["drawn"]), ours
        rows = [tone.expand(-1, 3, -1, -1) for tone in tones]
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


def _departure(painted: Tensor, planes: Tensor, conditions: Tensor) -> Tensor:
    """Return how far each painting is from its drawing, (N,), once the grain of its scale is averaged out."""
    error = painted - flat_tone(planes)
    fine, medium, coarse = (functional.avg_pool2d(error, side, side // 2).abs().mean((1, 2, 3)) for side in (2, 4, 6))
    at_1, at_4 = conditions[:, -2], conditions[:, -1]
    return at_1 * fine + (1 - at_1 - at_4) * medium + at_4 * coarse


def _shifted_rgb(*tones: Tensor) -> list[Tensor]:
    """Crop all alike at random, or the network would learn to stipple in step with the discriminators' strides."""
    top, left = torch.randint(_SHIFT + 1, (2,)).tolist()
    side = tones[0].shape[3] - _SHIFT
    crops = (tone[..., top : top + side, left : left + side].expand(-1, 3, -1, -1) for tone in tones)
    return [crop.contiguous(memory_format=torch.channels_last) for crop in crops]
