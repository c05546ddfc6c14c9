"""Several GPUs or machines, as torchrun starts them."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import torch
from torch import distributed, nn

from core_models.runtime.device import choose_device


@dataclass(frozen=True)
class DistributedContext:
    device: torch.device
    rank: int = 0
    size: int = 1

    def wrap(self, module: nn.Module) -> nn.Module:
        """Return the module with its gradients averaged over all processes."""
        return nn.parallel.DistributedDataParallel(module) if self.size > 1 else module

    def mean(self, values: Sequence[float]) -> list[float]:
        """Return each value's mean over all processes."""
        if self.size == 1:
            return list(values)
        total = torch.tensor(values, device=self.device)
        distributed.all_reduce(total)
        return (total / self.size).tolist()


@contextmanager
def join_process_group(device_name: str) -> Iterator[DistributedContext]:
    """Choose this process's device, and join the others if torchrun started several."""
    device = choose_device(device_name, training=True)
    if int(os.environ.get("WORLD_SIZE", 1)) == 1:
        yield DistributedContext(device)
        return
    if device.type == "cuda":
        torch.cuda.set_device(device := choose_device(f"cuda:{os.environ['LOCAL_RANK']}", training=True))
    has_nccl = device.type == "cuda" and distributed.is_nccl_available()  # Windows has none.
    distributed.init_process_group("nccl" if has_nccl else "gloo")
    try:
        yield DistributedContext(device, distributed.get_rank(), distributed.get_world_size())
    finally:
        distributed.destroy_process_group()
