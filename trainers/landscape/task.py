"""Train the brush network to paint real brushwork back from its tracing."""

from collections.abc import Mapping

import torch
from torch import Tensor
from torch.nn import functional

from core_models.landscape.painting.brush_net import CONDITIONS, NOISE, BrushConfig, BrushNet, flat_tone, wetted
from core_models.landscape.settings import STYLES
from core_models.runtime.weights import Network
from trainers.discriminators import Discriminators, feature_gap, texture_gap
from trainers.optimizers import muon_and_adam
from trainers.resnet import FrozenResNet
from trainers.task import Batch, Budget, Examples, Task, psnr, weighted_sum

_STAGES = 2
_SHIFT = 8
_WEIGHTS = {
    "tone": 4,
    "features": 0.5,
    "texture": 3,
    "adversarial": 1.8,
    "drawing": 9,
    "lines": 14,
    "stipple": 16,
    "beads": 12,
    "combing": 20,
}
"""Chosen by eye. Held to the drawing's tones alone, the network stipples; held to nothing, it embosses."""
_LINE = 0.04
"""The contrast from which a mark in the drawing counts wholly as a line."""
_STRICTNESS = {1: 0.7, 2: 1.5, 4: 1.1}
"""How firmly it is held at each scale. At 1 the drawing shows no brush of its own, so the network must add most."""
_STRICTER_ON_SILK = 3.0
"""Added for blue-green at scale 1, whose ripples it would otherwise rub into smudges."""
_FREE_GRAIN = {1: 0.008, 2: 0.014, 4: 0.03}
"""How far one pixel may stray from its neighbours, at each scale. Enlarged, real ink shows the paper's tooth. If the
network may not paint that, it gives the discriminators their texture as coarser beads."""
_FREE_MOTTLE = 0.02
"""How far a few pixels together may stray, among marks. A plain wash gets none, or it would take a grain like cloth."""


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
        for name, amounts in _departures(painted[half:], planes[half:], conditions[half:]).items():
            losses[name] = amounts.mean((1, 2, 3)).sum() / half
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


def _departures(painted: Tensor, planes: Tensor, conditions: Tensor) -> dict[str, Tensor]:
    """Return the ways in which paintings may not stray from their drawings, each (N, 1, H, W) or smaller."""
    flat = flat_tone(planes)
    change = painted - flat
    is_1, is_4 = conditions[:, -2:, None, None].split(1, 1)
    free_grain, strictness = (
        is_1 * at[1] + (1 - is_1 - is_4) * at[2] + is_4 * at[4] for at in (_FREE_GRAIN, _STRICTNESS)
    )
    strictness = strictness + _STRICTER_ON_SILK * is_1 * conditions[:, STYLES.index("blue-green"), None, None, None]
    # Enlarged, the drawing has a grain of its own. Taken for lines, that would be made ever stronger.
    marks, swell = (_detail(_mean(each, 3), 9) for each in (flat, change))
    lines = (marks.lerp(_detail(flat, 5), is_1) / _LINE).clamp(-1, 1)
    off_lines, busy = 1 - 0.8 * lines.abs(), (3 * _mean(lines.abs(), 9)).clamp(max=1)
    plainness = 5 - 4 * busy
    departures = {
        # A line may break here and there, but over a short way it keeps its contrast.
        "lines": functional.avg_pool2d(-lines * swell.lerp(_detail(change, 5), is_1), 8, 4).relu(),
        "stipple": off_lines * plainness * (_detail(change, 3).abs() - free_grain).relu(),
        "beads": off_lines * plainness * (swell.abs() - busy * _FREE_MOTTLE / strictness).relu(),
        # Nor may it add streaks of its own, which would comb every level stroke into upright teeth.
        "combing": (_streaks(change) - _streaks(flat) - free_grain / 3).relu(),
    }
    # Its broad tones are held alike at every scale, so that an enlargement is the same picture.
    tones = functional.avg_pool2d(plainness * change, 4, 2).abs()
    return {"drawing": tones} | {name: strictness * amounts for name, amounts in departures.items()}


def _streaks(tone: Tensor) -> Tensor:
    """Return the contrast of upright and of level streaks in square crops, as two channels."""
    both = functional.avg_pool2d(torch.cat([tone, tone.mT], 1), (4, 1), (2, 1))
    return (both[..., 2:] - both[..., :-2]).abs() / 2


def _mean(tone: Tensor, side: int) -> Tensor:
    across = functional.avg_pool2d(tone, (1, side), 1, (0, side // 2), count_include_pad=False)
    return functional.avg_pool2d(across, (side, 1), 1, (side // 2, 0), count_include_pad=False)


def _detail(tone: Tensor, side: int) -> Tensor:
    return tone - _mean(tone, side)


def _shifted_rgb(*tones: Tensor) -> list[Tensor]:
    """Crop all alike at random, or the network would learn to stipple in step with the discriminators' strides."""
    top, left = torch.randint(_SHIFT + 1, (2,)).tolist()
    side = tones[0].shape[3] - _SHIFT
    crops = (tone[..., top : top + side, left : left + side].expand(-1, 3, -1, -1) for tone in tones)
    return [crop.contiguous(memory_format=torch.channels_last) for crop in crops]
