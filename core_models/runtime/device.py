from contextlib import AbstractContextManager, nullcontext

import numpy as np
import torch
from torch import Tensor

from core_models.errors import ModelError

CPU = torch.device("cpu")


def choose_device(name: str = "auto") -> torch.device:
    """Resolve `auto` (CUDA, else MPS, else the CPU), `cpu`, `cuda[:N]` or `mps` to a device that exists."""
    gpus = torch.cuda.device_count() if torch.cuda.is_available() else 0
    present = {"cuda": gpus, "mps": int(torch.backends.mps.is_available()), "cpu": 1}
    if name == "auto":
        return torch.device(next(kind for kind, count in present.items() if count))
    kind, _, index = name.partition(":")
    if not (index or "0").isdecimal() or int(index or 0) >= present.get(kind, 0):
        raise ModelError("This machine has no device “{name}” that torch can use; try auto or cpu.", name=name)
    return torch.device(name)


def narrowest_float(device: torch.device) -> torch.dtype:
    """fp16 on a GPU with tensor cores. Where it is emulated, it is many times slower than fp32."""
    is_native = device.type == "cuda" and torch.cuda.get_device_capability(device)[0] >= 7
    return torch.float16 if is_native else torch.float32


def half_precision(device: torch.device) -> AbstractContextManager[object]:
    return torch.autocast("cuda", torch.float16) if narrowest_float(device) == torch.float16 else nullcontext()


def to_batch(image: np.ndarray, device: torch.device) -> Tensor:
    """(H, W) or (H, W, C) to float32 (1, C, H, W), laid out channels-last."""
    pixels, is_cuda = torch.from_numpy(np.array(np.atleast_3d(image), np.float32, order="C")), device.type == "cuda"
    return (pixels.pin_memory() if is_cuda else pixels).to(device, non_blocking=is_cuda)[None].permute(0, 3, 1, 2)


def from_batch(batch: Tensor) -> np.ndarray:
    """(1, C, H, W) to float32 (H, W, C)."""
    return batch[0].permute(1, 2, 0).float().contiguous().cpu().numpy()
