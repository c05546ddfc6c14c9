"""Training the damage detector, with its false alarms shown to it again."""

from functools import partial

import torch
from torch import Tensor, nn
from torch.nn import functional

from core_models.colorize.encoder import Encoder
from core_models.damage.detector import DamageConfig, DamageNet, describe_scene
from core_models.runtime.weights import Network
from trainers.damage.sound import CROP
from trainers.optimizers import muon_and_adam
from trainers.task import Batch, Budget, Examples, Task, psnr, weighted_sum

_LOSS_WEIGHTS = {"change": 12.0}
_REMEMBERED = 256
_REPLAYED_SHARE = 0.1
_UNDESCRIBED_SHARE = 0.17
"""Of a batch, the examples that go without DINOv2, as the first look at a photo does."""


class HardNegatives(nn.Module):
    """The examples with the worst false alarms lately. Buffers, so that a resumed run has them."""

    examples: Tensor
    alarms: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("examples", torch.zeros(_REMEMBERED, 6, CROP, CROP, dtype=torch.float16))
        self.register_buffer("alarms", torch.zeros(_REMEMBERED))

    def draw(self, count: int) -> tuple[Tensor, Tensor]:
        """Their slots, and the examples, mirrored or turned so that they are not learnt by heart."""
        slots = torch.multinomial(self.alarms.clamp_max(20).sqrt() + 1e-6, count)
        examples = self.examples[slots].float().flip([(3,), (3,), (2,), (2, 3)][int(torch.randint(4, ()))])
        return slots, examples.mT if torch.rand(()) < 0.3 else examples

    def update(self, slots: Tensor, fresh: Tensor, alarms: Tensor) -> None:
        """`alarms` are those of the replayed examples, and then of the `fresh` ones."""
        self.alarms[slots], alarms = alarms[: len(slots)], alarms[len(slots) :]
        self.alarms *= 0.998  # An old score overstates what the network would do now.
        worst, mildest = alarms.topk(len(slots)), self.alarms.topk(len(slots), largest=False)
        is_worse = (worst.values > mildest.values).view(-1, 1, 1, 1)
        self.examples[mildest.indices] = fresh[worst.indices].half().where(is_worse, self.examples[mildest.indices])
        self.alarms[mildest.indices] = worst.values.maximum(mildest.values)


class DamageTask(Task):
    budget = Budget(batch_size=192, images=4_000_000, save_every=2000)

    def __init__(self, examples: Examples, encoder: Encoder) -> None:
        super().__init__()
        self.network, self.examples = DamageNet(DamageConfig()), examples
        self._describe = partial(describe_scene, encoder)  # Not a submodule, so checkpoints leave it out.
        self.hard_negatives = HardNegatives()

    def make_optimizers(self) -> list[torch.optim.Optimizer]:
        parts = dict(self.network.named_children())
        return [
            *muon_and_adam(parts.pop("scene"), lr=2e-3, weight_decay=0.05, momentum=0.93),
            *muon_and_adam(nn.ModuleDict(parts), lr=1.2e-3, weight_decay=0.05, momentum=0.93),
        ]

    def forward(self, batch: Batch) -> tuple[Tensor, dict[str, Tensor]]:
        fresh = torch.cat([batch["medians"], batch["change"], batch["damage"]], 1)
        slots, replayed = self.hard_negatives.draw(max(round(_REPLAYED_SHARE * len(fresh)), 1))
        examples = torch.cat([replayed.contiguous(memory_format=torch.channels_last), fresh])
        medians = examples[:, :4].contiguous(memory_format=torch.channels_last)
        true_change, damage = examples[:, 4:].contiguous().split(1, 1)
        described = max(len(medians) - round(_UNDESCRIBED_SHARE * len(fresh)), len(slots) + 1)
        logit, change = self.network(medians, self._describe(medians[:described, :1]))
        near = _grown(damage)
        # A miss costs as much as the damage shows, and a false alarm as much as its repair would.
        cost = 0.4 + 14 * torch.lerp(change.detach().abs(), true_change.abs(), damage).clamp_max(0.25)
        # An old photo has dust of its own, so what the network finds there may well be right.
        is_old = 1 - functional.pad(batch["spotless"], (len(slots), 0), value=1).view(-1, 1, 1, 1)
        cost = cost * (1 - 0.9 * is_old * (1 - near) * (logit > -1))
        # Or a few ruined crops would drown out the lone specks in all the others.
        balance = (0.5 + 12 * damage.mean((1, 2, 3), keepdim=True)).rsqrt()
        mistakes = cost * functional.binary_cross_entropy_with_logits(logit, damage, reduction="none")
        misfit = functional.smooth_l1_loss(change, true_change, beta=0.04, reduction="none")
        losses = {"damage": (balance * mistakes).mean(), "change": (balance * misfit * (near + 0.05)).mean()}
        with torch.no_grad():
            alarms = ((logit.sigmoid() - 0.3).relu() * change.abs() * (1 - near)).sum((1, 2, 3))
            alarms[len(slots) :] *= batch["spotless"]
            alarms[described:] = 0
            self.hard_negatives.update(slots, fresh, alarms)
        return weighted_sum(losses, _LOSS_WEIGHTS), losses

    def evaluate(self, network: Network, batch: Batch) -> tuple[dict[str, float], list[Tensor]]:
        grey, damage = batch["medians"][:, :1], batch["damage"] > 0.5
        logit, change = network(batch["medians"], self._describe(grey))
        found, truth = logit > 0, grey + batch["change"]
        cleaned = grey + change * _grown(found.float())
        scores = {
            "precision": float((found & damage).sum() / found.sum().clamp_min(1)),
            "recall": float((found & damage).sum() / damage.sum().clamp_min(1)),
            "gain_db": psnr(cleaned, truth) - psnr(grey, truth),
        }
        return scores, [row.expand(-1, 3, -1, -1) for row in (grey, logit.sigmoid(), cleaned, truth)]


def _grown(mask: Tensor) -> Tensor:
    """A 3 x 3 dilation. max_pool2d takes ten times as long on one channel."""
    padded = functional.pad(mask, (1, 1, 1, 1))
    rows = padded[..., :-2, :].maximum(padded[..., 1:-1, :]).maximum(padded[..., 2:, :])
    return rows[..., :-2].maximum(rows[..., 1:-1]).maximum(rows[..., 2:])
