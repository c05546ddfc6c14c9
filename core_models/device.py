import numpy as np
import torch
from torch import Tensor

from core_models.errors import ModelError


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


def to_batch(image: np.ndarray, device: torch.device) -> Tensor:
    """(H, W) or (H, W, C) to float32 (1, C, H, W), laid out channels-last."""
    return torch.from_numpy(np.array(np.atleast_3d(image), np.float32, order="C"))[None].permute(0, 3, 1, 2).to(device)


def from_batch(batch: Tensor) -> np.ndarray:
    """(1, C, H, W) to float32 (H, W, C)."""
    return batch[0].permute(1, 2, 0).float().contiguous().cpu().numpy()
