from typing import Self

import numpy as np
from msgspec.structs import replace

from core_models.bounds import Bounds
from core_models.imaging import Picture
from core_models.landscape.classes import PALETTE, Label
from core_models.landscape.label_maps import painting_picture
from core_models.landscape.settings import PaintSettings, canvas_fits
from core_models.progress import Progress, no_progress
from desktop_app.runtime.engines import Engines
from desktop_app.snapshots.snapshot import Layer, Original, Snapshot


class LandscapeSnapshot(Snapshot, frozen=True, kw_only=True, tag="landscape"):
    labels: np.ndarray
    settings: PaintSettings
    painting: np.ndarray
    outdated: Bounds | None
    """The part of `painting` that no longer follows from the labels and settings."""
    painted_by: str = ""
    locked: frozenset[Label] = frozenset()

    @staticmethod
    def unpainted(name: str, labels: np.ndarray, original: Original | None = None) -> "LandscapeSnapshot":
        settings = PaintSettings()
        return LandscapeSnapshot(
            name=name,
            original=original,
            labels=labels,
            settings=settings,
            painting=blank_paper(labels.shape, settings),
            outdated=Bounds.of(labels),
        )

    @property
    def is_pending(self) -> bool:
        return self.outdated is not None

    @property
    def result_name(self) -> str:
        return "painting"

    def finished(self, engines: Engines, progress: Progress = no_progress) -> Self:
        if self.outdated is None:
            return self
        landscaper, painting = engines.landscaper(self.models.get("landscape")), self.painting.copy()
        painting[self.outdated.slices] = landscaper.paint(self.labels, self.settings, self.outdated, progress)
        return replace(self, painting=painting, outdated=None, painted_by=landscaper.model.name)

    def result(self, progress: Progress = no_progress, scale: int = 1) -> Picture:
        return painting_picture(self.painting, self.painted_by, scale)

    def layers(self, progress: Progress, quick: bool) -> list[Layer]:
        return [Layer("painting", self.result()), Layer("labels", Picture(PALETTE[self.labels]))]

    def check(self) -> None:
        labels, whole = self.labels, Bounds.of(self.labels)
        if self.painting.shape != (*labels.shape, 3) or labels.max() >= len(Label) or not canvas_fits(*whole[2:]):
            raise ValueError("the labels do not fit the painting")
        if self.outdated and self.outdated.clipped(whole) != self.outdated:
            raise ValueError("the outdated part lies outside the canvas")


def blank_paper(shape: tuple[int, ...], settings: PaintSettings) -> np.ndarray:
    return np.full((*shape, 3), list(bytes.fromhex(settings.paper[1:])), np.uint8)
