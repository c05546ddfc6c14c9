"""Fine-tune the brush network to one painter's hand."""

from types import MappingProxyType

from torch import Tensor

from core_models.runtime.weights import Network
from trainers.landscape.task import BrushTask
from trainers.task import Batch, Budget


class StyleTask(BrushTask):
    budget = Budget(images=80_000, batch_size=8, minutes=20, save_every=100)
    loss_weights = MappingProxyType(
        {
            "tone": 1,
            "features": 0.2,
            "texture": 2,
            "hand": 8,
            "drawing": 0.5,
            "lines": 6,
            "stipple": 3,
            "beads": 0,
            "combing": 0,
        }
    )
    """Freer than the bundled network, or every hand would come out alike."""

    def evaluate(self, network: Network, batch: Batch) -> tuple[dict[str, float], list[Tensor]]:
        """The sheet is for the painter: their brushwork, a drawing, and that drawing as it is now painted."""
        scores, (_, _, real, drawn, painted) = super().evaluate(network, batch)
        return scores, [real, drawn, painted]
