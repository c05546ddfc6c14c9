"""Which spots of a photo have one colour, whatever that colour is.

The head guesses each spot's colour apart, so one coat can come out plum at a shoulder and grey at the cuff. That two
spots match is far easier to learn than their colour.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from core_models.colorize.encoder import FEATURES
from core_models.layers.conv import conv_block, upsample

SPOTS_PER_PATCH = 4


class AffinityNet(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.embed = nn.Sequential(nn.Dropout2d(0.1), nn.Conv2d(FEATURES, 160, 1), nn.GELU(), nn.Conv2d(160, 48, 1))
        self.fine_detail = nn.Sequential(conv_block(1, 16, stride=2), conv_block(16, 16))
        self.coarse_detail = conv_block(16, 32, stride=2)
        self.coarse = nn.Sequential(conv_block(48 + 32, 48), nn.Conv2d(48, 48, 1))
        self.narrow = nn.Conv2d(48, width, 1)
        self.fine = nn.Sequential(conv_block(width + 16, 32), nn.Conv2d(32, width, 1))

    def forward(self, patches: Tensor, lightness: Tensor) -> Tensor:
        """Map the encoder's patches and its input to an embedding (N, width, 4h, 4w). See `log_affinity`."""
        size = [2 * SPOTS_PER_PATCH * side for side in patches.shape[2:]]
        detail = self.fine_detail(functional.interpolate(lightness, size, mode="bilinear") * 4 - 2)
        features = upsample(self.embed(patches))
        features = features + self.coarse(torch.cat([features, self.coarse_detail(detail)], 1))
        features = upsample(self.narrow(features))
        return features + self.fine(torch.cat([features, detail], 1))


def log_affinity(queries: Tensor, keys: Tensor) -> Tensor:
    """Return minus half the squared distances (..., Q, K) between embeddings (..., Q, C) and (..., K, C)."""
    products = queries @ keys.mT
    return products.sub_(queries.square().sum(-1)[..., None] / 2).sub_(keys.square().sum(-1)[..., None, :] / 2)
