"""Colorize's transformers run in 16 bits wherever that is native. With a CPU's bf16 they are over twice as fast."""

from contextlib import AbstractContextManager, nullcontext

import torch

from core_models.runtime.device import has_native_bf16, narrowest_float


def quickest_float(device: torch.device) -> torch.dtype:
    return torch.bfloat16 if device.type == "cpu" and has_native_bf16(device) else narrowest_float(device)


def quick_precision(device: torch.device) -> AbstractContextManager[object]:
    """Return a context in which networks run in `quickest_float`."""
    dtype = quickest_float(device)
    return nullcontext() if dtype == torch.float32 else torch.autocast(device.type, dtype)
