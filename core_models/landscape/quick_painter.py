"""The Painter, arranged for speed: norms folded in, operators fused, and each layer run only where it is needed.

No convolution here is padded, so each eats into a rim round the picture, and the costly last ones have almost none.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import fuse_conv_bn_weights

from core_models.landscape.network import REACH, Painter, conditions_of
from core_models.layers.conv import upsample
from core_models.layers.fused import FusedConv
from core_models.layers.spade import SpadeBlock
from core_models.runtime.device import narrowest_float

_SLOPE = 0.2
_BAND_PIXELS = 2**16
"""The last layers go band by band on a CPU, so that their features stay in its cache."""


class QuickPainter:
    def __init__(self, painter: Painter) -> None:
        self._dtype = dtype = narrowest_float(painter.narrow0.weight.device)
        self._downs = [_with_norm(block, dtype) for block in (painter.down1, painter.down2, painter.down3)]
        self._deep = [_QuickBlock(block, dtype) for block in painter.deep.children()]
        self._up2, self._up1 = _QuickBlock(painter.up2, dtype), _QuickBlock(painter.up1, dtype)
        self._narrow2, self._narrow1, self._narrow0, self._to_rgb = (
            _fused(conv, dtype) for conv in (painter.narrow2, painter.narrow1, painter.narrow0, painter.finish[3])
        )
        self._finish = _fused(painter.finish[1], dtype, _SLOPE)

    def __call__(self, layout: Tensor, noise: Sequence[Tensor]) -> Tensor:
        """What the Painter gives, less its REACH all round."""
        at_half, at_quarter, at_eighth = (each.to(self._dtype) for each in conditions_of(layout, noise))
        half = self._downs[0](at_half)
        quarter = self._downs[1](half)
        features = self._downs[2](quarter)
        for block in self._deep:
            features = block(features, _middle(at_eighth, features, 1))
        features = _joined(self._narrow2(features), quarter, 2)
        features = self._narrow1(self._up2(features, _middle(at_quarter, features, 1)))

        height, width = (2 * (side - REACH) for side in layout.shape[2:])
        rows = max(_BAND_PIXELS // width // 4, 16) * 4 if layout.is_cpu else height
        bands = []
        for top in range(0, height, rows):
            below = max(height - top - rows, 0)
            band, skip, condition = (
                each[:, :, top // stride : each.shape[2] - below // stride]
                for each, stride in ((features, 4), (half, 2), (at_half, 2))
            )
            band = _joined(band, skip, 1)
            band = self._narrow0(self._up1(band, _middle(condition, band, 1)))
            bands.append(self._to_rgb(self._finish(_inner(functional.leaky_relu_(upsample(band), _SLOPE), 1))))
        return torch.cat(bands, 2).float().mul_(0.5).add_(0.7)


class _QuickBlock:
    def __init__(self, block: nn.Module, dtype: torch.dtype) -> None:
        assert isinstance(block, SpadeBlock)
        spade = block.spade
        mean, variance = spade.norm.running_mean, spade.norm.running_var
        assert mean is not None and variance is not None and spade.scale.bias is not None
        gain = (variance + spade.norm.eps).rsqrt()
        weight, bias = gain[:, None, None, None] * spade.scale.weight, gain * (1 + spade.scale.bias)
        self._read = _fused(spade.read, dtype, 0)
        self._scale = FusedConv(weight, bias, dtype)
        self._shift = FusedConv(
            spade.shift.weight - mean[:, None, None, None] * weight,
            spade.shift.get_parameter("bias") - mean * bias,
            dtype,
        )
        self._first, self._second = _fused(block.first, dtype, _SLOPE), _fused(block.second, dtype)

    def __call__(self, features: Tensor, layout: Tensor) -> Tensor:
        hidden = self._read(layout)
        modulated = self._shift.added_to(self._scale(hidden).mul_(features), hidden)
        return self._second.added_to(_inner(features, 2), self._first(functional.leaky_relu_(modulated, _SLOPE)))


def _fused(conv: nn.Module, dtype: torch.dtype, slope: float | None = None) -> FusedConv:
    assert isinstance(conv, nn.Conv2d) and conv.bias is not None
    return FusedConv(conv.weight, conv.bias, dtype, slope=slope)


def _with_norm(block: nn.Sequential, dtype: torch.dtype) -> FusedConv:
    conv, norm, _ = block
    assert isinstance(conv, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d)
    assert norm.running_mean is not None and norm.running_var is not None
    folded = fuse_conv_bn_weights(
        conv.weight, None, norm.running_mean, norm.running_var, norm.eps, norm.weight, norm.bias
    )
    return FusedConv(*folded, dtype, conv.stride[0], slope=0)


def _joined(coarse: Tensor, skip: Tensor, trim: int) -> Tensor:
    features = _inner(upsample(coarse), trim)
    return features + _middle(skip, features, 0)


def _middle(wider: Tensor, like: Tensor, rim: int) -> Tensor:
    return _inner(wider, (wider.shape[3] - like.shape[3]) // 2 - rim)


def _inner(features: Tensor, rim: int) -> Tensor:
    return features[..., rim : features.shape[2] - rim, rim : features.shape[3] - rim]
