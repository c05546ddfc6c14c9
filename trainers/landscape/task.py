"""Train the brush network to paint real brushwork back from its tracing."""

from collections.abc import Mapping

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
_WEIGHTS = {"tone": 4, "features": 0.5, "texture": 3, "drawing": 3, "lines": 40, "stipple": 30, "halo": 8}
"""Chosen by eye. Held to the drawing's tones alone, the network stipples; held to nothing, it embosses."""
_FREE_GRAIN = 0.02


class BrushTask(Task):
    budget = Budget(images=80_000, batch_size=8, save_every=500)
    config = BrushConfig()
    loss_weights: Mapping[str, float] = _WEIGHTS

    def __init__(self, examples: Examples, resnet: FrozenResNet) -> None:
        super().__init__()
        self.network = BrushNet(self.config)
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
        }
        if "hand" in self.loss_weights:  # Our drawings take on the statistics of the real crops beside them.
            losses["hand"] = texture_gap(*([stage[half:] for stage in each] for each in (real_features, fake_features)))
        for name, amounts in _departures(painted, planes).items():
            losses[name] = amounts[half:].mean((1, 2, 3)).sum() / half
        return weighted_sum(losses, self.loss_weights), losses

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


def _departures(painted: Tensor, planes: Tensor) -> dict[str, Tensor]:
    """Return the ways in which paintings may not stray from their drawings, each (N, 1, H, W) or smaller."""
    flat = flat_tone(planes)
    change = painted - flat
    lines = (_detail(flat, 5) / _FREE_GRAIN).clamp(-1, 1)
    off_strokes = (1 - 4 * planes[:, :1]).relu()  # A dry stroke may skip, but a wash has no pale holes or rims.
    return {
        "drawing": functional.avg_pool2d(change, 8, 4).abs(),
        # A line may break here and there, but over a short way it keeps its contrast.
        "lines": functional.avg_pool2d(-lines * _detail(change, 5), 8, 4).relu(),
        "stipple": (1 - 0.7 * lines.abs()) * (_detail(change, 3).abs() - _FREE_GRAIN / 2).relu(),
        "halo": off_strokes * (change - 2 * _FREE_GRAIN).relu(),
    }


def _detail(tone: Tensor, side: int) -> Tensor:
    return tone - functional.avg_pool2d(tone, side, 1, side // 2, count_include_pad=False)


def _shifted_rgb(*tones: Tensor) -> list[Tensor]:
    """Crop all alike at random, or the network would learn to stipple in step with the discriminators' strides."""
    top, left = torch.randint(_SHIFT + 1, (2,)).tolist()
    side = tones[0].shape[3] - _SHIFT
    crops = (tone[..., top : top + side, left : left + side].expand(-1, 3, -1, -1) for tone in tones)
    return [crop.contiguous(memory_format=torch.channels_last) for crop in crops]
