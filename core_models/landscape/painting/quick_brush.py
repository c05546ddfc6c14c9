"""The brush network, arranged for speed: norms folded in, operators fused, and each layer run only where needed.

No convolution here is padded, so each eats into a rim round the picture, and the costly last ones have almost none.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from core_models.landscape.painting.brush_net import REACH, SLOPE, BrushNet, inputs_of, tone_of
from core_models.layers.conv import upsample
from core_models.layers.fused import FusedConv
from core_models.layers.spade import SpadeBlock
from core_models.runtime.device import quickest_float


class QuickBrush:
    def __init__(self, network: BrushNet) -> None:
        """In half precision it computes only the change to the drawing, which stays in fp32."""
        self._dtype = dtype = quickest_float(network.device)
        self._read_fine, self._down1, self._finish = (
            _fused(conv, dtype, SLOPE) for conv in (network.read_fine, network.down1, network.finish)
        )
        self._down2, self._narrow1, self._narrow0, self._to_tone = (
            _fused(conv, dtype) for conv in (network.down2, network.narrow1, network.narrow0, network.to_tone)
        )
        self._deep = [_QuickBlock(block, dtype) for block in network.deep.children()]
        self._up1 = _QuickBlock(network.up1, dtype)

    def __call__(self, planes: Tensor, conditions: Tensor, noise: Sequence[Tensor]) -> Tensor:
        """Return what BrushNet does, less its REACH all round."""
        at_full, at_half, at_quarter = (each.to(self._dtype) for each in inputs_of(planes, conditions, noise))
        fine = self._read_fine(at_full)
        half = self._down1(fine)
        features = self._down2(half)
        for block in self._deep:
            features = block(features, _middle(at_quarter, features, 1))
        features = _with_skip(self._narrow1(features), half)
        features = self._narrow0(self._up1(features, _middle(at_half, features, 1)))
        features = self._finish(functional.leaky_relu_(_with_skip(features, fine), SLOPE))
        change = functional.pad(self._to_tone(features), [4] * 4)  # The bleed needs its own small rim.
        return _inner(tone_of(_inner(planes, REACH - 4), change), 4)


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
        self._first, self._second = _fused(block.first, dtype, SLOPE), _fused(block.second, dtype)

    def __call__(self, features: Tensor, layout: Tensor) -> Tensor:
        hidden = self._read(layout)
        modulated = self._shift.added_to(self._scale(hidden).mul_(features), hidden)
        return self._second.added_to(_inner(features, 2), self._first(functional.leaky_relu_(modulated, SLOPE)))


def _fused(conv: nn.Module, dtype: torch.dtype, slope: float | None = None) -> FusedConv:
    assert isinstance(conv, nn.Conv2d) and conv.bias is not None
    return FusedConv(conv.weight, conv.bias, dtype, conv.stride[0], slope=slope)


def _with_skip(coarse: Tensor, skip: Tensor) -> Tensor:
    features = _inner(upsample(coarse), 1)
    return features + _middle(skip, features, 0)


def _middle(wider: Tensor, like: Tensor, rim: int) -> Tensor:
    return _inner(wider, (wider.shape[3] - like.shape[3]) // 2 - rim)


def _inner(features: Tensor, rim: int) -> Tensor:
    return features[..., rim : features.shape[2] - rim, rim : features.shape[3] - rim]
