"""The second stage: it redraws the generator's soft fill at twice the size, guided by the far side of the face."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from core_models.layers.conv import pixel_shuffle
from core_models.repair.face_map import mirrored, place_face_map

_SEARCH = 4
"""How far a feature may be from its mirrored place, in quarter-size pixels."""
# Channels of the refiner's input.
_HOLE = 6
_FAR_DETAIL = 7


def gather_evidence(image: Tensor, hole: Tensor, soft: Tensor, frames: Tensor, noise: Tensor) -> Tensor:
    """Return the refiner's input (N, 11, H, W), from the photo and the `soft` fill, both RGB in 0-1.

    `hole` is 1 where to fill, and what the photo holds there has no effect.
    """
    detail = torch.where(hole > 0, 0, image - soft)
    grey, grey_detail = soft.mean(1, keepdim=True), detail.mean(1, keepdim=True)
    shape = grey - _blurred(grey, 4)
    far = mirrored(torch.cat([shape + grey_detail, 1 - hole], 1), frames)
    far_shape, far_known = _aligned(far, shape + grey_detail).split(1, 1)
    far_detail = 8 * (far_shape - shape) * far_known
    return torch.cat([4 * soft - 2, 16 * detail, hole, far_detail, far_known, 8 * shape, noise], 1).contiguous(
        memory_format=torch.channels_last
    )


def _blurred(image: Tensor, step: int) -> Tensor:
    small = functional.avg_pool2d(functional.avg_pool2d(image, step), 3, 1, 1, count_include_pad=False)
    return functional.interpolate(small, scale_factor=step, mode="bilinear")


def _aligned(far: Tensor, near: Tensor) -> Tensor:
    """Warp the mirror image so that its features fall on the face's own: no head is level or quite symmetrical."""
    ours, theirs = (functional.avg_pool2d(each[:, :1].contiguous(), 4) for each in (near, far))
    reach = torch.arange(-_SEARCH, _SEARCH + 1, device=far.device, dtype=far.dtype)
    shifts = torch.cartesian_prod(reach, reach).flip(1)
    shifted = functional.unfold(theirs, len(reach), padding=_SEARCH).unflatten(2, ours.shape[2:])
    cost = functional.avg_pool2d((shifted - ours).square().contiguous(memory_format=torch.channels_last), 2)
    cost = functional.avg_pool2d(functional.avg_pool2d(cost, 3, 1, 1), 3, 1, 1)
    weights = (-25 * cost / (cost.mean(1, keepdim=True) + 2e-5)).softmax(1)
    flow = functional.interpolate(torch.einsum("nkhw,kc->nchw", weights, 4 * shifts), scale_factor=8, mode="bilinear")
    height, width = far.shape[2:]
    rows, columns = (torch.arange(side, device=far.device) + 0.5 for side in (height, width))
    grid = torch.stack([(flow[:, 0] + columns) / width, (flow[:, 1] + rows[:, None]) / height], -1)
    return functional.grid_sample(far, 2 * grid - 1, align_corners=False)


class _Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.first, self.second = (nn.Conv2d(channels, channels, 3, padding=1) for _ in range(2))

    def forward(self, features: Tensor) -> Tensor:
        return features + self.second(self.first(features).relu_())


class Refiner(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.down1 = nn.Conv2d(11, width, 4, 2, 1)
        self.down2, self.down3 = (nn.Conv2d(level * width, (level + 1) * width, 3, 2, 1) for level in (1, 2))
        self.face_map = nn.Parameter(0.1 * torch.randn(1, 8, 32, 32))
        self.read_face_map = nn.Conv2d(8, 2 * width, 1, bias=False)
        self.eighth, self.quarter, self.half_size = (_Residual(level * width) for level in (3, 2, 1))
        self.up2, self.up1 = (nn.Conv2d((level + 1) * width, 4 * level * width, 1) for level in (2, 1))
        self.finish = nn.Conv2d(width, 4 * 8, 3, padding=1)
        nn.init.normal_(self.finish.weight, std=1e-3)
        nn.init.zeros_(self.finish.get_parameter("bias"))

    def forward(self, evidence: Tensor, frames: Tensor) -> tuple[Tensor, Tensor]:
        """Return two RGB additions to the soft fill, both zero outside the hole: a correction, and a texture.

        The first is the mean of all that may have been there, and so is smooth. The second is one sample of it.
        """
        half = functional.leaky_relu(self.down1(evidence), 0.1)
        quarter = self.down2(half)
        quarter = functional.leaky_relu(
            quarter + self.read_face_map(place_face_map(self.face_map, frames, quarter)), 0.1
        )
        features = self.quarter(pixel_shuffle(self.up2(self.eighth(self.down3(quarter)))) + quarter)
        features = self.half_size(pixel_shuffle(self.up1(features)) + half)
        correction, texture, correction_gate, texture_gate = pixel_shuffle(self.finish(features)).split([3, 3, 1, 1], 1)
        hole, far_detail = evidence[:, _HOLE, None], evidence[:, _FAR_DETAIL, None]
        return 0.06 * hole * (correction + correction_gate * far_detail), 0.06 * hole * (
            texture + texture_gate * far_detail
        )
