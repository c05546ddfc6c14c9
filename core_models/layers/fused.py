"""Convolutions for inference, which apply their activation or their sum before the result leaves the CPU's cache."""

from functools import cache

import torch
from torch import Tensor
from torch.nn import functional


class FusedConv:
    """An unpadded convolution. With a `slope`, it ends in a leaky ReLU."""

    def __init__(
        self, weight: Tensor, bias: Tensor, dtype: torch.dtype, stride: int = 1, slope: float | None = None
    ) -> None:
        weight = weight.detach().to(dtype, memory_format=torch.channels_last)
        self._weight, self._bias, self._stride, self._slope = weight, bias.detach().to(dtype), stride, slope
        self._layout = [0, 0], [stride] * 2, [1, 1], 1
        self._is_fused = weight.device.type == "cpu" and torch.backends.mkldnn.is_available() and _operators_work()
        if self._is_fused:
            self._weight = torch.ops.mkldnn._reorder_convolution_weight(
                weight, *self._layout, [1, weight.shape[1], 64, 64]
            )

    def __call__(self, features: Tensor) -> Tensor:
        if self._is_fused:
            features = features.contiguous(memory_format=torch.channels_last)
            activation = ("none", []) if self._slope is None else ("leaky_relu", [self._slope])
            return torch.ops.mkldnn._convolution_pointwise(
                features, self._weight, self._bias, *self._layout, *activation, ""
            )
        result = functional.conv2d(features, self._weight, self._bias, self._stride)
        return result if self._slope is None else functional.leaky_relu_(result, self._slope)

    def added_to(self, total: Tensor, features: Tensor) -> Tensor:
        """Return `total` plus the convolution of `features`. `total` may be overwritten."""
        if not self._is_fused:
            return total.add_(self(features))
        total = total.contiguous(memory_format=torch.channels_last)
        return torch.ops.mkldnn._convolution_pointwise_.binary(
            total, features, self._weight, self._bias, *self._layout, "add", 1.0, None, [], None
        )


@cache
def _operators_work() -> bool:
    """These are what torch.compile would call, had we a C++ compiler. They are private, and any release may differ."""
    ones = torch.ones(1, 2, 3, 3).contiguous(memory_format=torch.channels_last)
    layout = [0, 0], [1, 1], [1, 1], 1
    try:
        weight = torch.ops.mkldnn._reorder_convolution_weight(-ones, *layout, [1, 2, 3, 3])
        total = torch.ops.mkldnn._convolution_pointwise(ones, weight, torch.zeros(1), *layout, "leaky_relu", [0.5], "")
        total = torch.ops.mkldnn._convolution_pointwise_.binary(
            total, ones, weight, torch.zeros(1), *layout, "add", 1.0, None, [], None
        )
        return total.item() == -9 - 18
    except (AttributeError, RuntimeError, TypeError):
        return False
