"""Region Normalization (Yu et al. 2020), with statistics per image: a hole must not skew its surround's."""

import torch
from torch import Tensor, nn
from torch.nn import functional

_EPSILON = 1e-4
_LEARNED_THRESHOLD = 0.8


def normalise_regions(features: Tensor, region: Tensor, scale: Tensor, shift: Tensor) -> Tensor:
    """Standardise each channel inside and outside `region` (N, 1, H, W; 0 or 1) apart.

    `scale` and `shift` broadcast to (2, C): inside, then outside.
    """
    pixels = features.permute(0, 2, 3, 1).flatten(1, 2).float()
    members = torch.cat([region, 1 - region], 1).flatten(2).float()
    shares = members / members.sum(2, keepdim=True).clamp_min(1)
    with torch.autocast(features.device.type, enabled=False):  # bf16 would round the variance away.
        mean = shares @ pixels
        gain = scale * ((shares @ (pixels * pixels) - mean.square()).clamp_min(0) + _EPSILON).rsqrt()
        normalised = torch.addcmul(members.mT @ (shift - mean * gain), members.mT @ gain, pixels)
    return normalised.unflatten(1, features.shape[2:]).permute(0, 3, 1, 2)


class BasicRegionNorm(nn.Module):
    """RN-B: the regions are the hole and its surround, each with its own scale and shift."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.scale = nn.Parameter(torch.ones(2, channels))
        self.shift = nn.Parameter(torch.zeros(2, channels))

    def forward(self, features: Tensor, hole: Tensor) -> Tensor:
        region = functional.interpolate(hole, features.shape[2:], mode="nearest")
        return normalise_regions(features, region, self.scale, self.shift)


class LearnedRegionNorm(nn.Module):
    """RN-L: the regions, and a scale and shift for each pixel, come from the features themselves."""

    def __init__(self) -> None:
        super().__init__()
        self.respond = nn.Conv2d(2, 1, 7, padding=3)
        self.modulate = nn.Conv2d(1, 2, 3, padding=1)

    def forward(self, features: Tensor) -> Tensor:
        pixels = features.permute(0, 2, 3, 1)
        pooled = torch.stack([pixels.mean(3), pixels.max(3).values], 3).permute(0, 3, 1, 2)
        response = self.respond(pooled).sigmoid()
        region = (response > _LEARNED_THRESHOLD).to(features.dtype)
        scale, shift = self.modulate(response).chunk(2, 1)
        normalised = normalise_regions(features, region, features.new_ones(1), features.new_zeros(1))
        return torch.addcmul(shift, normalised, 1 + scale)
