"""What the two papers' colorizers have in common: L in, ab out, at one square size, with nothing to download."""

from torch import Tensor

from core_models.weights import Network

LAB_ZERO, LAB_UNIT = (50, 0, 0), (50, 32, 32)
"""These networks take and give (Lab - LAB_ZERO) / LAB_UNIT."""


class DirectColorizer(Network):
    def predict(self, lightness: Tensor) -> tuple[Tensor, Tensor]:
        """L (N, 1, size, size) to ab at that size, and a map of features by which to tell like things."""
        raise NotImplementedError
