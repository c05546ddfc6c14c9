"""From a label map of any size to a painting."""

from pathlib import Path
from typing import Protocol

import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.settings import PaintSettings
from core_models.progress import Progress, no_progress
from core_models.runtime.pipeline import Pipeline, Warn, log_warning


class LandscapeModel(Protocol):
    """The interface that every landscape model has."""

    def paint(self, labels: np.ndarray, settings: PaintSettings, part: Bounds, progress: Progress) -> np.ndarray:
        """Paint `part` of uint8 labels (H, W) in 0-5, as uint8 sRGB of the part's size."""

    def use_smaller_tiles(self) -> bool:
        """Paint with less memory from now on, or return False if that cannot be done."""


class Landscaper(Pipeline[LandscapeModel]):
    def __init__(self, model: str | Path | None = None, device: str = "auto", warn: Warn = log_warning) -> None:
        super().__init__("landscape", model, device, warn)

    def paint(
        self,
        labels: np.ndarray,
        settings: PaintSettings | None = None,
        part: Bounds | None = None,
        progress: Progress = no_progress,
    ) -> np.ndarray:
        """Labels (H, W) in 0-5 to uint8 sRGB (H, W, 3), or just that `part` of it."""
        part, settings = part or Bounds.of(labels), settings or PaintSettings()
        return self._within_memory(lambda: self._loaded.paint(labels, settings, part, progress))

    def _use_smaller_tiles(self) -> bool:
        return self._loaded.use_smaller_tiles()
