"""The one place where a device, a precision and a memory layout are chosen."""

import logging
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.overrides import TorchFunctionMode

from core_models.errors import ModelError
from core_models.runtime.memory import is_out_of_memory

CPU = torch.device("cpu")
Warn = Callable[[ModelError], object]
log_warning: Warn = logging.getLogger(__name__).warning


def choose_device(name: str = "auto", warn: Warn = log_warning, training: bool = False) -> torch.device:
    """Resolve `auto` (CUDA, else MPS, else the CPU), `cpu`, `cuda[:N]` or `mps` to a device that works.

    A GPU that is present but fails is passed over, and `warn` hears of it. For training, `auto` never takes MPS, whose
    backward passes are unsound, and a named GPU that fails is an error: on the CPU the run would take weeks.
    """
    if name == "cpu":
        return CPU
    if name == "auto":
        candidates = [gpu for gpu in _gpus() if not (training and gpu.type == "mps")]
    else:
        kind, _, index = name.partition(":")
        candidates = [each for each in (*_gpus(), CPU) if (each.type, str(each.index or 0)) == (kind, index or "0")]
        if not candidates:
            raise ModelError("This machine has no device “{name}” that torch can use; try auto or cpu.", name=name)
    for device in candidates:
        if (cause := _failure_of(device)) is None:
            return device
        problem = ModelError(
            "The GPU {name} does not work with this build of torch ({cause}), so Danqing is not using it.",
            name=device,
            cause=cause,
        )
        if training and name != "auto":
            raise problem
        warn(problem)
    return CPU


def usable_devices() -> dict[str, str]:
    """Return the label of each device that works, best first, by the name that `choose_device` takes."""
    return {str(each): device_label(each) for each in (*_gpus(), CPU) if _failure_of(each) is None}


def device_label(device: torch.device) -> str:
    return f"CUDA: {torch.cuda.get_device_name(device)}" if device.type == "cuda" else device.type.upper()


def _gpus() -> list[torch.device]:
    count = torch.cuda.device_count() if torch.cuda.is_available() else 0
    found = [torch.device("cuda", index) for index in range(count)]
    return [*found, torch.device("mps")] if torch.backends.mps.is_available() else found


def _failure_of(device: torch.device) -> str | None:
    """A GPU that torch has no kernels for still reports as available; only running one tells."""
    try:
        ones = torch.ones(1, 1, 4, 4, device=device)
        (functional.conv2d(ones, ones, padding=1) @ ones[0, 0, :3]).cpu()
    except (RuntimeError, torch.cuda.DeferredCudaCallError) as error:
        if not is_out_of_memory(error):  # A GPU that is only full has a fallback and a message of its own.
            return str(error).partition("\n")[0]
    return None


def narrowest_float(device: torch.device) -> torch.dtype:
    """Return the precision for inference: fp16 on a GPU with tensor cores. Emulated, it is far slower than fp32."""
    is_native = device.type == "cuda" and torch.cuda.get_device_capability(device)[0] >= 7
    return torch.float16 if is_native else torch.float32


def half_precision(device: torch.device) -> AbstractContextManager[object]:
    """Return a context in which networks run in `narrowest_float`."""
    return torch.autocast("cuda", torch.float16) if narrowest_float(device) == torch.float16 else nullcontext()


def has_native_bf16(device: torch.device) -> bool:
    """Return whether the device has bf16 instructions. Emulated, bf16 is slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    has_instructions = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)  # Private, so it may go.
    return device.type == "cpu" and torch.backends.mkldnn.is_available() and has_instructions()


def quickest_float(device: torch.device) -> torch.dtype:
    """Return the precision for networks that need few digits. With a CPU's own bf16 they are twice as fast."""
    return torch.bfloat16 if device.type == "cpu" and has_native_bf16(device) else narrowest_float(device)


def quick_precision(device: torch.device) -> AbstractContextManager[object]:
    """Return a context in which networks run in `quickest_float`."""
    dtype = quickest_float(device)
    return nullcontext() if dtype == torch.float32 else torch.autocast(device.type, dtype)


def cast_weights(network: nn.Module, device: torch.device) -> None:
    """Convert now the weights that `quick_precision` would convert at every call. The results are the same."""
    for layer in network.modules():
        if isinstance(layer, nn.Linear | nn.Conv2d | nn.ConvTranspose2d):
            layer.to(quickest_float(device))


def safe_layouts(device: torch.device) -> AbstractContextManager[object]:
    """Return the context for running any network on the device.

    Up to torch 2.11, MPS reads a cropped channels-last view as if it were packed, and gives wrong values without an
    error (pytorch#180984). There, the operators at fault get contiguous copies.
    """
    return _ContiguousInputs() if device.type == "mps" else nullcontext()


class _ContiguousInputs(TorchFunctionMode):
    _AFFECTED = (functional.conv2d, functional.batch_norm, functional.avg_pool2d, functional.adaptive_avg_pool2d)

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Sequence[Any] = (), kwargs: Mapping[str, Any] | None = None
    ) -> Any:
        if func in self._AFFECTED:
            args = [each.contiguous() if isinstance(each, Tensor) else each for each in args]
        return func(*args, **(kwargs or {}))


def to_batch(image: np.ndarray, device: torch.device) -> Tensor:
    """Convert (H, W) or (H, W, C) to float32 (1, C, H, W) on the device, laid out channels-last."""
    pixels, is_cuda = torch.from_numpy(np.array(np.atleast_3d(image), np.float32, order="C")), device.type == "cuda"
    return (pixels.pin_memory() if is_cuda else pixels).to(device, non_blocking=is_cuda)[None].permute(0, 3, 1, 2)


def from_batch(batch: Tensor) -> np.ndarray:
    """Convert (1, C, H, W) to float32 (H, W, C)."""
    return batch[0].permute(1, 2, 0).float().contiguous().cpu().numpy()
