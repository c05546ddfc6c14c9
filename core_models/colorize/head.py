"""Our head on the frozen encoder: it gives each spot a distribution over a grid of ab colours."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from core_models.colorize.affinity import AffinityNet
from core_models.colorize.encoder import FEATURES
from core_models.layers.conv import conv_block, upsample
from core_models.layers.fusion import ChannelAttention, GlobalFusion
from core_models.runtime.weights import Network

BINS_PER_AXIS = 16
CELLS_PER_PATCH = 2
_DETAIL_PER_PATCH = 8
_TEMPERATURE = 0.5
"""Of the annealed mean. Chosen on photos held out of training."""


@dataclass(frozen=True)
class HeadConfig:
    width: int = 128
    detail_width: int = 32
    global_width: int = 128
    affinity_width: int = 0
    """0 until the affinity stage has been trained."""


def _bin_levels(device: torch.device) -> Tensor:
    """The values that a and b can each take: closer near grey, where most colours and all skin lie."""
    even = torch.linspace(-1, 1, BINS_PER_AXIS, device=device)
    return 45 * even + 40 * even**3


def bin_colors(device: torch.device) -> Tensor:
    """Return each bin's ab, as (256, 2)."""
    return torch.cartesian_prod(_bin_levels(device), _bin_levels(device))


def is_red(chroma: Tensor) -> Tensor:
    """Return which of ab (..., 2) are red, crimson or purple. Skin is not."""
    a, b = chroma.unbind(-1)
    return (a > 20) & (a > b)


def soft_bins(chroma: Tensor) -> Tensor:
    """Encode ab (..., 2) as a distribution (..., 256) over the bins around it."""
    levels = _bin_levels(chroma.device)
    widths = 0.5 * torch.gradient(levels)[0]
    a, b = (-0.5 * ((chroma[..., None] - levels) / widths).square()).softmax(-1).unbind(-2)
    return (a[..., :, None] * b[..., None, :]).flatten(-2)


def decode_chroma(logits: Tensor, temperature: float = _TEMPERATURE) -> Tensor:
    """Return the annealed mean ab, (N, 2, H, W). A temperature of 1 gives the mean, and lower ones near the mode."""
    return torch.einsum("nkhw,kc->nchw", (logits / temperature).softmax(1), bin_colors(logits.device))


def chroma_std(logits: Tensor) -> Tensor:
    """Return the standard deviation of the predicted ab, (N, 1, H, W), at least 1."""
    squares = torch.einsum("nkhw,k->nhw", logits.softmax(1), bin_colors(logits.device).square().sum(1))
    return (squares - decode_chroma(logits, 1).square().sum(1)).clamp_min(1).sqrt()[:, None]


class ColorHead(Network):
    architecture = "colorize-dinov2-head"
    config_type = HeadConfig

    def __init__(self, config: HeadConfig) -> None:
        super().__init__(config)
        width, detail, half = config.width, config.detail_width, config.width // 2
        self.summarise = nn.Sequential(nn.Dropout(0.5), nn.Linear(FEATURES, config.global_width), nn.GELU())
        self.embed = nn.Sequential(
            nn.Dropout2d(0.3), nn.Conv2d(FEATURES, 2 * width, 1), nn.GELU(), nn.Conv2d(2 * width, width, 1)
        )
        self.fuse_patches = GlobalFusion(width, config.global_width)
        self.context = conv_block(width, width)
        # Self-attention among the patches. Weights files store the name.
        self.confer = nn.TransformerEncoderLayer(width, 4, 2 * width, 0, "gelu", batch_first=True, norm_first=True)
        self.narrow = nn.Conv2d(width, half, 1)
        self.detail = nn.Sequential(conv_block(1, detail // 2, stride=2), conv_block(detail // 2, detail, stride=2))
        self.fuse_detail = GlobalFusion(detail, config.global_width)
        self.attend = ChannelAttention(half + detail)
        self.refine = conv_block(half + detail, half)
        self.classify = nn.Conv2d(half, BINS_PER_AXIS**2, 1)
        self.affinity = AffinityNet(config.affinity_width) if config.affinity_width else None

    def forward(self, patches: Tensor, summary: Tensor, lightness: Tensor) -> Tensor:
        """Map the encoder's outputs and its input to logits (N, 256, 2h, 2w)."""
        summary = self.summarise(summary)
        features = self.fuse_patches(self.embed(patches), summary)
        tokens = (features + self.context(features)).permute(0, 2, 3, 1)
        features = upsample(self.narrow(self.confer(tokens.flatten(1, 2)).view_as(tokens).permute(0, 3, 1, 2)))
        size = [side * _DETAIL_PER_PATCH for side in patches.shape[2:]]
        detail = self.detail(functional.interpolate(lightness, size, mode="bilinear") * 2 - 1)
        joined = self.attend(torch.cat([features, self.fuse_detail(detail, summary)], 1))
        return self.classify(features + self.refine(joined))
