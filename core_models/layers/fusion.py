"""The two blocks that Wan et al. add to a colorizing U-Net."""

from torch import Tensor, nn


class GlobalFusion(nn.Module):
    """Mix one vector for the whole image into every position of a feature map."""

    def __init__(self, channels: int, global_channels: int) -> None:
        super().__init__()
        self.project = nn.Linear(global_channels, channels)
        # The paper's 2C-to-C matrix, in halves, so that the vector need not be tiled first.
        self.mix_local = nn.Conv2d(channels, channels, 1)
        self.mix_global = nn.Linear(channels, channels, bias=False)

    def forward(self, features: Tensor, summary: Tensor) -> Tensor:
        return self.mix_local(features) + self.mix_global(self.project(summary))[..., None, None]


class ChannelAttention(nn.Module):
    """Weigh each channel by what the whole feature map holds."""

    def __init__(self, channels: int, reduction: int = 16) -> None:
        super().__init__()
        hidden = max(channels // reduction, 1)
        self.gate = nn.Sequential(nn.Linear(channels, hidden), nn.ReLU(), nn.Linear(hidden, channels), nn.Sigmoid())

    def forward(self, features: Tensor) -> Tensor:
        return features * self.gate(features.mean((2, 3)))[..., None, None]
