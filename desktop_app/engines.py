"""The pipelines, each loaded when first asked for. torch loads with the first, on the thread that asks."""

import copy
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from core_models.errors import DanqingError
from core_models.progress import Progress, no_progress

if TYPE_CHECKING:
    from core_models.colorize.pipeline import Colorizer
    from core_models.landscape.pipeline import Landscaper
    from core_models.repair.pipeline import Repairer


class Engines:
    def __init__(self, device: str = "auto", encoder_folder: Path | None = None) -> None:
        self.device = device
        self.encoder_folder = encoder_folder
        self.download_progress: Progress = no_progress
        self.warn: Callable[[DanqingError], object] = lambda _: None
        self._latest: Any = None
        self._loaded: dict[str, tuple[str | None, Any]] = {}

    @property
    def device_in_use(self) -> str:
        return self._latest.device_name if self._latest else ""

    def colorizer(self, model: str | None) -> "Colorizer":
        from core_models.colorize.pipeline import Colorizer

        return self._get(
            "colorize",
            model,
            lambda: Colorizer(model, self.device, self.encoder_folder, self.download_progress, self.warn),
        )

    def repairer(self, model: str | None) -> "Repairer":
        from core_models.repair.pipeline import Repairer

        return self._get("repair", model, lambda: Repairer(model, self.device, self.warn))

    def landscaper(self, model: str | None) -> "Landscaper":
        from core_models.landscape.pipeline import Landscaper

        return self._get("landscape", model, lambda: Landscaper(model, self.device, self.warn))

    def pinned(self) -> "Engines":
        """A copy that keeps the models which are loaded now, whatever the window goes on to choose."""
        twin = copy.copy(self)
        twin._loaded = dict(self._loaded)
        return twin

    def reload(self, task: str, model: str | None) -> None:
        """Read the weights afresh: a trainer may have rewritten the file."""
        self._loaded.pop(task, None)
        {"colorize": self.colorizer, "repair": self.repairer, "landscape": self.landscaper}[task](model)

    def _get(self, task: str, model: str | None, load: Callable[[], Any]) -> Any:
        if task not in self._loaded or self._loaded[task][0] != model:
            self._loaded[task] = model, load()
        self._latest = self._loaded[task][1]
        return self._latest
