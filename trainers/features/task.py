"""Training the flow: the clean crop is predicted from a noisy one, and judged in pixels and by ResNet-18's features."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from core_models.repair.features.candidates import SAMPLING
from core_models.repair.features.choices import Feature
from core_models.repair.features.crops import HEIGHT, WIDTH
from core_models.repair.features.network import NOISE, UNTOLD, Evidence, FeatureConfig, FeatureFlow
from core_models.runtime.device import CPU, has_native_bf16
from core_models.runtime.weights import Network
from trainers.discriminators import Discriminators, feature_gap, texture_gap
from trainers.optimizers import muon_and_adam
from trainers.resnet import FrozenResNet
from trainers.task import Batch, Budget, Examples, Task, weighted_sum

_LOSS_WEIGHTS = {"chroma": 0.5, "perceptual": 2, "texture": 2, "adversarial": 0.35}
_PURE_NOISE_SHARE = 0.08
_JUDGED = 48, 80
"""The height and width of the middle of a crop, which is all that ResNet-18 sees. That halves its cost."""


class FeatureTask(Task):
    budget = Budget(batch_size=24, images=90_000, save_every=500)
    network: FeatureFlow
    learning_rate = 2e-3
    loss_weights = _LOSS_WEIGHTS
    middle_time = 0.0
    """The logit of the median time that is trained on."""

    def __init__(self, examples: Examples, resnet: Path | None) -> None:
        super().__init__()
        self.network, self.examples = FeatureFlow(FeatureConfig()), examples
        self.resnet = FrozenResNet(resnet)
        for guessing in (self.network.guesser, self.network.to_moustache):
            guessing.requires_grad_(False)

    def make_optimizers(self) -> list[torch.optim.Optimizer]:
        drawing = nn.ParameterList(each for each in self.network.parameters() if each.requires_grad)
        muon, adam = muon_and_adam(drawing, self.learning_rate, weight_decay=0.05, momentum=0.93)
        # In fp32 on a CPU, Muon's own arithmetic takes a quarter of each step.
        in_bf16 = torch.autocast("cpu", torch.bfloat16, has_native_bf16(CPU), cache_enabled=False)
        muon.step = in_bf16(muon.step)  # type: ignore[method-assign]
        return [muon, adam]

    def forward(self, batch: Batch) -> tuple[Tensor, dict[str, Tensor]]:
        evidence = _evidence(batch)
        truth, hole = evidence.own[:, :1].contiguous(), evidence.holes[:, :1].contiguous()
        time = (self.middle_time + 1.2 * torch.randn(len(truth), device=truth.device)).sigmoid()
        untold = (evidence.kind == Feature.MOUTH.kind) & (evidence.lip == UNTOLD)  # Only its mean is ever wanted.
        time = time.masked_fill(untold | (torch.rand_like(time) < _PURE_NOISE_SHARE), 1)
        noisy = torch.lerp(truth, NOISE * torch.randn_like(truth), time.view(-1, 1, 1, 1))
        luma, chroma = self.network(noisy, time, evidence, self.network.encoder.read(evidence))
        # A rim of sound pixels counts too, so that a seam can be measured there.
        near = functional.interpolate(functional.avg_pool2d(hole, 4), scale_factor=4).ceil()
        half_chroma, half_hole = (functional.avg_pool2d(each, 2) for each in (evidence.own[:, 1:], hole))
        losses = {
            "luma": _root_mean_square(luma - truth, near),
            "chroma": _root_mean_square(chroma - half_chroma, half_hole),
        }
        losses |= self._judge(torch.lerp(truth, luma, hole), truth, evidence, time)
        return weighted_sum(losses, self.loss_weights), losses

    def _judge(self, drawn: Tensor, truth: Tensor, evidence: Evidence, time: Tensor) -> dict[str, Tensor]:
        window = _judged_window()
        return {"perceptual": feature_gap(*self.resnet.of_both(_as_rgb(truth[window]), _as_rgb(drawn[window]), 2))}

    def evaluate(self, network: Network, batch: Batch) -> tuple[dict[str, float], list[Tensor]]:
        assert isinstance(network, FeatureFlow)
        evidence = _evidence(batch)
        truth, hole = evidence.own[:, :1], evidence.holes[:, :1]
        noises = torch.randn(len(SAMPLING.times), *truth.shape, device=truth.device)
        mean, drawn = (
            torch.lerp(truth, network.sample(evidence, SAMPLING.times[:steps], noises[:steps])[:, :1], hole)
            for steps in (0, None)
        )
        features = self.resnet.of_both(_as_rgb(truth), _as_rgb(drawn), 2)
        scores = {
            "mean_error": float(_root_mean_square(mean - truth, hole)),
            "sample_error": float(_root_mean_square(drawn - truth, hole)),
            "sample_perceptual": float(feature_gap(*features)),
            "sample_texture": float(texture_gap(*features)),
        }
        return scores, [_as_rgb(row) for row in (truth * (1 - hole), mean, drawn, truth)]


class SharpenTask(FeatureTask):
    """The second stage. A flow this small leaves lids and whiskers soft, so discriminators judge its predictions."""

    budget = Budget(batch_size=16, images=120_000, save_every=500, averaging=10)
    learning_rate = 1e-3
    middle_time = 0.9
    loss_weights = _LOSS_WEIGHTS | {"perceptual": 4}

    def __init__(self, examples: Examples, resnet: Path | None) -> None:
        super().__init__(examples, resnet)
        self.discriminators = Discriminators(context_channels=7)

    def make_optimizers(self) -> list[torch.optim.Optimizer]:
        return [*super().make_optimizers(), self.discriminators.make_optimizer()]

    def _judge(self, drawn: Tensor, truth: Tensor, evidence: Evidence, time: Tensor) -> dict[str, Tensor]:
        window = _judged_window()
        # The prediction from pure noise must stay the mean.
        drawn = torch.where(time.view(-1, 1, 1, 1) < 1, drawn, truth)
        images = _as_rgb(truth[window]), _as_rgb(drawn[window])
        real, fake = self.resnet.of_both(*images)
        hole = evidence.holes[:, :1]
        rows, columns = (torch.linspace(-2, 2, side, device=hole.device) for side in hole.shape[2:])
        kind = functional.one_hot(evidence.kind.long(), 3)[..., None, None].expand(-1, -1, *hole.shape[2:])
        lip = evidence.lip.view(-1, 1, 1, 1).expand_as(hole)
        context = torch.cat([hole, kind, lip, rows[:, None].expand_as(hole), columns.expand_as(hole)], 1)[window]
        where = hole[window] * (time < 1).view(-1, 1, 1, 1)
        losses = self.discriminators.losses([images[0], *real], [images[1], *fake], context, where)
        return losses | {"perceptual": feature_gap(real, fake), "texture": texture_gap(real, fake)}


class MoustacheTask(Task):
    """The last stage: a copy of the flow's encoder learns whether a hidden lip has a moustache."""

    budget = Budget(batch_size=32, images=32_000)
    network: FeatureFlow

    def __init__(self, examples: Examples) -> None:
        super().__init__()
        self.network, self.examples = FeatureFlow(FeatureConfig()).requires_grad_(False), examples
        for guessing in (self.network.guesser, self.network.to_moustache):
            guessing.requires_grad_(True)

    def start_from(self, weights: Path) -> None:
        super().start_from(weights)
        self.network.guesser.load_state_dict(self.network.encoder.state_dict())

    def make_optimizers(self) -> list[torch.optim.Optimizer]:
        weights = [each for each in self.network.parameters() if each.requires_grad]
        return [torch.optim.AdamW(weights, 3e-4, weight_decay=0.05)]

    def forward(self, batch: Batch) -> tuple[Tensor, dict[str, Tensor]]:
        logits = self.network.moustache_logit(_evidence(batch))
        loss = functional.binary_cross_entropy_with_logits(logits, batch["has_moustache"].float())
        return loss, {"moustache": loss}

    def evaluate(self, network: Network, batch: Batch) -> tuple[dict[str, float], list[Tensor]]:
        """The sheet shows what it saw, its chance as a grey, and the truth."""
        assert isinstance(network, FeatureFlow)
        evidence = _evidence(batch)
        chance, truth = network.moustache_logit(evidence).sigmoid(), evidence.own[:, :1]
        right = (chance > SAMPLING.moustache_above) == batch["has_moustache"].bool()
        seen = _as_rgb(truth * (1 - evidence.holes[:, :1]))
        return {"right": float(right.float().mean())}, [seen, chance.view(-1, 1, 1, 1).expand_as(seen), _as_rgb(truth)]


def _evidence(batch: Batch) -> Evidence:
    return Evidence(*(batch[name] for name in Evidence._fields))


def _judged_window() -> tuple[slice, ...]:
    """It moves, or the strides of ResNet-18 would print their grid on the result."""
    starts = (torch.tensor([HEIGHT, WIDTH]) - torch.tensor(_JUDGED)) // 2 + torch.cat(
        [torch.randint(-9, 8, (1,)), torch.randint(-12, 13, (1,))]
    )
    return slice(None), slice(None), *(slice(at, at + side) for at, side in zip(starts.tolist(), _JUDGED, strict=True))


def _as_rgb(luma: Tensor) -> Tensor:
    return (0.45 + 0.2 * luma).expand(-1, 3, -1, -1).contiguous(memory_format=torch.channels_last)


def _root_mean_square(error: Tensor, region: Tensor) -> Tensor:
    """Taken for each example, so that the noisiest times and the grainiest prints do not drown out the others."""
    return ((error.square() * region).sum((1, 2, 3)) / (region.sum((1, 2, 3)) + 64) + 1e-3).sqrt().mean()
