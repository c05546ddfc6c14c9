"""What the three pipelines share: a model on a device, and what to do when a GPU runs out of memory."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import torch

from core_models.catalog import find_model
from core_models.device import CPU, choose_device
from core_models.errors import ModelError

Result = TypeVar("Result")
Warn = Callable[[ModelError], object]
log_warning: Warn = logging.getLogger(__name__).warning


class Pipeline:
    def __init__(self, task: str, model: str | Path | None, device: str, warn: Warn) -> None:
        self.model, self.device, self._warn = find_model(task, model), choose_device(device), warn
        self._within_memory(self._load)

    @property
    def device_name(self) -> str:
        return (
            f"CUDA: {torch.cuda.get_device_name(self.device)}"
            if self.device.type == "cuda"
            else self.device.type.upper()
        )

    def _load(self) -> None:
        """Put the networks on `self.device`."""
        raise NotImplementedError

    def _use_smaller_tiles(self) -> bool:
        """False if there are none."""
        return False

    def _within_memory(self, work: Callable[[], Result]) -> Result:
        """`work` may be started again, so it must leave nothing half done."""
        while True:
            tried = self.device  # Another thread may move the model meanwhile.
            try:
                return work()
            except torch.OutOfMemoryError:
                if tried == CPU:
                    raise
            torch.cuda.empty_cache()  # Only here has the exception let go of its tensors.
            if work != self._load and self._use_smaller_tiles():
                self._warn(ModelError("The GPU ran out of memory, so Danqing now works in smaller tiles."))
            else:
                self.device = CPU
                self._load()
                self._warn(ModelError("The GPU ran out of memory, so this model now runs on the CPU."))
