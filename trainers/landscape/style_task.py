"""Fine-tune the brush network to one painter's hand."""

from types import MappingProxyType

import torch
from torch import Tensor
from torch.nn import functional

from core_models.landscape.painting.brush_net import flat_tone
from core_models.runtime.weights import Network
from trainers.discriminators import texture_gap
from trainers.landscape.task import BrushTask, paint_with_noise
from trainers.task import Batch, Budget, weighted_sum

_LINE = 0.04
"""The contrast from which a mark in the drawing counts wholly as a line."""
_STRICTNESS = {1: 0.7, 2: 1.5, 4: 1.1}
"""How firmly a painting is held to its drawing at each scale."""
_FREE_GRAIN = {1: 0.008, 2: 0.014, 4: 0.03}
"""How far one pixel may stray from its neighbours, at each scale. Enlarged, real ink shows the paper's tooth."""


class StyleTask(BrushTask):
    """Half of each batch paints our own drawings. From pairs alone, every hand would come out much alike."""

    budget = Budget(images=80_000, batch_size=8, minutes=20, save_every=30)
    loss_weights = MappingProxyType(
        {"tone": 1, "features": 0.2, "texture": 2, "hand": 8, "drawing": 0.5, "lines": 6, "stipple": 3}
    )
    pixel_discriminator_width = 24

    def forward(self, batch: Batch) -> tuple[Tensor, dict[str, Tensor]]:
        half = (len(batch["tone"]) + 1) // 2
        planes, conditions = torch.cat([batch["traced"][:half], batch["drawn"][half:]]), batch["conditions"]
        painted = paint_with_noise(self.network, planes, conditions)
        losses, features = self.judge(batch, painted, half)
        # Our drawings take on the statistics of the real crops beside them.
        losses["hand"] = texture_gap(*([stage[half:] for stage in each] for each in features))
        for name, amounts in _departures(painted[half:], planes[half:], conditions[half:]).items():
            losses[name] = amounts.mean((1, 2, 3)).sum() / half
        return weighted_sum(losses, self.loss_weights), losses

    def evaluate(self, network: Network, batch: Batch) -> tuple[dict[str, float], list[Tensor]]:
        """The sheet is for the painter: their brushwork, a drawing, and that drawing as it is now painted."""
        scores, (_, _, real) = super().evaluate(network, batch)
        tones = flat_tone(batch["drawn"]), paint_with_noise(network, batch["drawn"], batch["conditions"])
        rows = real, *(tone.expand_as(real) for tone in tones)
        busiest = (real.std((1, 2, 3)) * tones[0].std((1, 2, 3))).argsort(descending=True)
        return scores, [row[busiest] for row in rows]


def _departures(painted: Tensor, planes: Tensor, conditions: Tensor) -> dict[str, Tensor]:
    """Return the ways in which paintings may not stray from their drawings, each (N, 1, H, W) or smaller."""
    flat = flat_tone(planes)
    change = painted - flat
    is_1, is_4 = conditions[:, -2:, None, None].split(1, 1)
    free_grain, strictness = (
        is_1 * at[1] + (1 - is_1 - is_4) * at[2] + is_4 * at[4] for at in (_FREE_GRAIN, _STRICTNESS)
    )
    # Enlarged, the drawing has a grain of its own. Taken for lines, that would be made ever stronger.
    marks, swell = (_detail(_mean(each, 3), 9).lerp(_detail(each, 5), is_1) for each in (flat, change))
    lines = (marks / _LINE).clamp(-1, 1)
    plainness = 5 - 4 * (3 * _mean(lines.abs(), 9)).clamp(max=1)
    return {
        # Its broad tones are held alike at every scale, so that an enlargement is the same picture.
        "drawing": functional.avg_pool2d(plainness * change, 4, 2).abs(),
        # A line may break here and there, but over a short way it keeps its contrast.
        "lines": strictness * functional.avg_pool2d(-lines * swell, 8, 4).relu(),
        "stipple": strictness * (1 - 0.8 * lines.abs()) * plainness * (_detail(change, 3).abs() - free_grain).relu(),
    }


def _mean(tone: Tensor, side: int) -> Tensor:
    across = functional.avg_pool2d(tone, (1, side), 1, (0, side // 2), count_include_pad=False)
    return functional.avg_pool2d(across, (side, 1), 1, (side // 2, 0), count_include_pad=False)


def _detail(tone: Tensor, side: int) -> Tensor:
    return tone - _mean(tone, side)
