"""Training the mender: to be right in tone, so that no band is left, and to pass for a photo, so that grain goes on."""

import torch
from torch import Tensor
from torch.nn import functional

from core_models.damage.mender import MenderConfig, MenderNet
from core_models.runtime.weights import Network
from trainers.discriminators import Discriminators, feature_gap
from trainers.optimizers import muon_and_adam
from trainers.resnet import FrozenResNet
from trainers.task import Batch, Budget, Examples, Task, psnr, weighted_sum

_LOSS_WEIGHTS = {"pixels": 30.0, "tone": 30.0, "perceptual": 3.0, "adversarial": 0.8}
_STAGES = 2


class MendingTask(Task):
    budget = Budget(batch_size=96, images=1_500_000, save_every=2000)

    def __init__(self, examples: Examples, resnet: FrozenResNet) -> None:
        super().__init__()
        self.network, self.examples, self.resnet = MenderNet(MenderConfig()), examples, resnet
        self.discriminators = Discriminators(1, _STAGES, pixel_width=32)

    def make_optimizers(self) -> list[torch.optim.Optimizer]:
        return [*muon_and_adam(self.network, lr=1.2e-3, weight_decay=0.1), self.discriminators.make_optimizer()]

    def forward(self, batch: Batch) -> tuple[Tensor, dict[str, Tensor]]:
        mended, truth, hole = self.network(batch["seen"]), batch["truth"], batch["hole"]
        # So that a crop with a few specks counts for nearly as much as a ruined one.
        area = hole.mean((1, 2, 3), keepdim=True) + 0.04
        error, (real, fake) = (mended - truth) / area, (each.expand(-1, 3, -1, -1) for each in (truth, mended))
        theirs, ours = self.resnet.of_both(real, fake, _STAGES)
        losses = {
            "pixels": error.abs().mean(),
            "tone": functional.avg_pool2d(error, 6, 2).abs().mean(),
            "perceptual": feature_gap(theirs, ours),
            **self.discriminators.losses([real, *theirs], [fake, *ours], hole, hole),
        }
        return weighted_sum(losses, _LOSS_WEIGHTS), losses

    def evaluate(self, network: Network, batch: Batch) -> tuple[dict[str, float], list[Tensor]]:
        mended, grey, truth = network(batch["seen"]), batch["seen"][:, :1], batch["truth"]
        scores = {"gain_db": psnr(mended, truth) - psnr(grey, truth)}
        return scores, [row.expand(-1, 3, -1, -1) for row in (grey, batch["hole"], mended, truth)]
