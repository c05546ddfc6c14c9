"""What the pipelines share: a registered model on a device, and what to do when a GPU runs out of memory."""

import pkgutil
from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

from core_models import hub
from core_models.catalog import find_model
from core_models.errors import ModelError
from core_models.progress import Progress, no_progress
from core_models.runtime.device import CPU, Warn, choose_device, device_label, log_warning, safe_layouts
from core_models.runtime.memory import is_host_memory_full, is_out_of_memory, release_cached_memory

Result = TypeVar("Result")
Interface = TypeVar("Interface")

__all__ = ["Pipeline", "Warn", "log_warning"]


class Pipeline(Generic[Interface]):
    """Loads whichever architecture the weights hold. A subclass uses it through its task's interface alone."""

    _loaded: Interface

    def __init__(
        self,
        task: str,
        model: str | Path | None,
        device: str,
        warn: Warn,
        download_folder: Path | None = None,
        download_progress: Progress = no_progress,
    ) -> None:
        self.model, self.device, self._warn = find_model(task, model), choose_device(device, warn), warn
        if self.model.origin:
            hub.fetch(self.model.origin, download_progress)
        needed = self.model.architecture.downloads
        self._downloads = [hub.fetch(each, download_progress, download_folder) for each in needed]
        _ = self.model.name  # Now, as a trainer may go on to rewrite the file.
        self._within_memory(self._load)

    @property
    def device_name(self) -> str:
        return device_label(self.device)

    def _load(self) -> None:
        load = pkgutil.resolve_name(self.model.architecture.loader)
        self._loaded = load(self.model.path, self.device, *self._downloads)

    def _use_smaller_tiles(self) -> bool:
        """Make the work need less memory, or return False if it cannot."""
        return False

    def _within_memory(self, work: Callable[[], Result]) -> Result:
        """Run `work`, again if memory runs out. It must leave nothing half done, and look up `_loaded` each time."""
        while True:
            tried = self.device  # Another thread may move the model meanwhile.
            try:
                with safe_layouts(tried):
                    return work()
            except Exception as error:
                if not is_out_of_memory(error):
                    raise
                if tried == CPU or is_host_memory_full(error):
                    raise ModelError(
                        "This computer ran out of memory. Close other programs, or use a smaller picture."
                    ) from error
            release_cached_memory(tried)  # Only here has the exception let go of its tensors.
            if work != self._load and self._use_smaller_tiles():
                self._warn(ModelError("The GPU ran out of memory, so Danqing now works in smaller tiles."))
            else:
                self.device = CPU
                self._within_memory(self._load)
                self._warn(ModelError("The GPU ran out of memory, so this model now runs on the CPU."))
