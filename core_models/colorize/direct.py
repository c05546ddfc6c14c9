"""What the two papers' colorizers have in common: L in, ab out, at one square size, with nothing to download."""

from torch import Tensor
from torch.nn import functional

from core_models.colorize.head import bin_colors
from core_models.colorize.prediction import Prediction
from core_models.colorize.rendering import small_lightness
from core_models.imaging import Picture
from core_models.runtime.device import CPU, to_batch
from core_models.runtime.weights import Network

LAB_ZERO = (50, 0, 0)
LAB_UNIT = (50, 32, 32)
"""These networks take and give (Lab - LAB_ZERO) / LAB_UNIT."""
_CHROMA_STD = 12
"""These networks give one colour, not a distribution. It is taken as the mean of a Gaussian this wide, in ab."""


class DirectColorizer(Network):
    """A network that is its own ColorModel."""

    def chroma_and_features(self, lightness: Tensor) -> tuple[Tensor, Tensor]:
        """Map L (N, 1, size, size) to ab at that size, and to a coarse map of features that tell things apart."""
        raise NotImplementedError

    def predict(self, picture: Picture) -> Prediction:
        lightness = (small_lightness(picture, (self.config.size,) * 2) - LAB_ZERO[0]) / LAB_UNIT[0]
        chroma, features = self.chroma_and_features(to_batch(lightness, self.device))
        return direct_prediction(LAB_UNIT[1] * chroma, features)


def direct_prediction(chroma: Tensor, features: Tensor) -> Prediction:
    """Return the Prediction of a network that gives ab (1, 2, H, W), and one coarse map of features (1, C, h, w)."""
    chroma, features = chroma.cpu(), features.cpu()
    gaps = (functional.adaptive_avg_pool2d(chroma, 32) - bin_colors(CPU)[..., None, None]).square().sum(1)
    features = functional.normalize(features - features.mean((2, 3), keepdim=True), dim=1)
    return Prediction(chroma, -gaps[None] / (2 * _CHROMA_STD**2), features, features, features)
