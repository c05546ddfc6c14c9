"""A workspace's whole work at one moment. Nothing changes a snapshot, so the worker may hold one."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from core_models.bounds import Bounds
from core_models.colorize.rendering import ColorField, render
from core_models.colorize.settings import ColorSettings
from core_models.imaging import Picture
from core_models.landscape.label_maps import painting_picture
from core_models.landscape.settings import PaintSettings
from core_models.progress import Progress
from core_models.repair.frame import Frame
from desktop_app.engines import Engines
from desktop_app.tiles import Tiles


@dataclass(frozen=True, eq=False, kw_only=True)
class Snapshot:
    task: ClassVar[str]
    name: str
    source_path: str | None = None
    """The file that the work began from, which an export must never replace."""
    model: str | None = None
    """A bundled model's name or a weights file; None for the default."""

    def finished(self, engines: Engines, progress: Progress) -> "Snapshot":
        """With its result brought up to date. A result that is current is kept, whatever weights made it."""
        return self

    def result(self, progress: Progress) -> Picture:
        """The picture to export, as far as it has been worked out."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False, kw_only=True)
class ColorizeSnapshot(Snapshot):
    task = "colorize"
    source: Picture
    settings: ColorSettings
    field: ColorField | None = None

    def finished(self, engines: Engines, progress: Progress) -> "ColorizeSnapshot":
        return replace(self, field=self.field or engines.colorizer(self.model).color_field(self.source, self.settings))

    def result(self, progress: Progress) -> Picture:
        return render(self.source, self.field, progress) if self.field else self.source


@dataclass(frozen=True, eq=False, kw_only=True)
class RepairSnapshot(Snapshot):
    task = "repair"
    source: Picture
    repaired: Picture
    mask: Tiles
    invented: Tiles
    faces: tuple[Frame, ...] | None = None
    """None leaves finding them to the model."""

    def result(self, progress: Progress) -> Picture:
        return self.repaired


@dataclass(frozen=True, eq=False, kw_only=True)
class LandscapeSnapshot(Snapshot):
    task = "landscape"
    labels: np.ndarray
    settings: PaintSettings
    painting: np.ndarray
    outdated: Bounds | None
    """The part of `painting` that the labels and settings have left behind."""
    painted_by: str = ""
    locked: frozenset[int] = frozenset()

    @staticmethod
    def unpainted(name: str, labels: np.ndarray, source_path: str | None = None) -> "LandscapeSnapshot":
        settings = PaintSettings()
        return LandscapeSnapshot(
            name=name,
            source_path=source_path,
            labels=labels,
            settings=settings,
            painting=blank_paper(labels.shape, settings),
            outdated=Bounds.of(labels),
        )

    def finished(self, engines: Engines, progress: Progress) -> "LandscapeSnapshot":
        if self.outdated is None:
            return self
        landscaper, painting = engines.landscaper(self.model), self.painting.copy()
        painting[self.outdated.slices] = landscaper.paint(self.labels, self.settings, self.outdated, progress)
        return replace(self, painting=painting, outdated=None, painted_by=landscaper.model.name)

    def result(self, progress: Progress) -> Picture:
        return painting_picture(self.painting, self.painted_by)


def blank_paper(shape: tuple[int, ...], settings: PaintSettings) -> np.ndarray:
    return np.full((*shape, 3), list(bytes.fromhex(settings.paper[1:])), np.uint8)
