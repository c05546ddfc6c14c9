"""What each verb does to one file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

from core_models.bounds import Bounds
from core_models.colorize.hints import read_hints
from core_models.colorize.rendering import has_real_colour
from core_models.colorize.settings import ColorSettings
from core_models.errors import DanqingError, InputError
from core_models.imaging import Metadata, Picture, count_pages, read_picture
from core_models.imaging.reading import IMAGE_SUFFIXES
from core_models.imaging.xmp import marked
from core_models.landscape.classes import PALETTE
from core_models.landscape.label_maps import read_labels, trace_painting
from core_models.landscape.settings import Style
from core_models.progress import Progress
from core_models.repair.masks import read_mask
from desktop_app.batch.folders import identity
from desktop_app.batch.item import Item, Note, UsageError
from desktop_app.engines import Engines
from desktop_app.projects.files import read_project
from desktop_app.projects.openraster import SUFFIX
from desktop_app.projects.snapshots import LandscapeSnapshot


class SkippedError(DanqingError):
    """A file left alone on purpose."""


@dataclass(frozen=True)
class BatchResult:
    picture: Picture
    model: str
    notes: tuple[Note, ...] = ()
    """Remarks for the report and the terminal."""


@dataclass(frozen=True)
class Operation:
    action: ClassVar[str]
    """What a result's metadata calls this step."""
    earlier_weights: ClassVar[Sequence[str]] = ()
    """The checksums of earlier releases' default weights, whose results a rerun keeps."""
    suffixes: ClassVar[Sequence[str]] = IMAGE_SUFFIXES
    sidecar_suffixes: ClassVar[Sequence[str]] = ()
    is_exact: ClassVar[bool] = False
    """Every pixel value matters, so that a result is a JPEG only if the user asks for one."""
    is_parallel: ClassVar[bool] = False
    """Several files may be worked on at once."""
    model: str | None = None
    sidecars: Path | None = None
    """The mask or hints file, or a folder of them."""

    def load(self, engines: Engines) -> str:
        """Load the model, so that a bad one stops the batch once, and return its name."""
        raise NotImplementedError

    def apply(self, engines: Engines, item: Item, sidecar: Path | None, progress: Progress) -> BatchResult:
        raise NotImplementedError

    def options(self) -> list[str]:
        """The choices that shape a result, for the report. A rerun keeps a result only if these are the same."""
        return []


@dataclass(frozen=True)
class Colorize(Operation):
    action = "colorized"
    earlier_weights = ("d0d8ed04a4d9",)
    sidecar_suffixes = (".json",)
    is_parallel = True
    recolour: bool = True
    saturation: float = 1.0
    warmth: float = 0.0

    def load(self, engines: Engines) -> str:
        return engines.colorizer(self.model).model.name

    def apply(self, engines: Engines, item: Item, sidecar: Path | None, progress: Progress) -> BatchResult:
        picture = read_picture(item.source, item.page or 0)
        has_color = has_real_colour(picture)
        if has_color and not self.recolour:
            raise SkippedError("{name} already has colour, and was left alone.", name=item.label)
        settings = ColorSettings(read_hints(sidecar, picture.size) if sidecar else (), self.saturation, self.warmth)
        notes = (Note("already had colour, which the result replaces"),) if has_color else ()
        return BatchResult(
            engines.colorizer(self.model).colorize(picture, settings, progress), self.load(engines), notes
        )

    def options(self) -> list[str]:
        return [f"saturation={self.saturation:g}", f"warmth={self.warmth:g}"]


@dataclass(frozen=True)
class Repair(Operation):
    action = "repaired"
    earlier_weights = ("1462f53e8025",)
    sidecar_suffixes = IMAGE_SUFFIXES
    is_exact = True

    def load(self, engines: Engines) -> str:
        return engines.repairer(self.model).model.name

    def apply(self, engines: Engines, item: Item, sidecar: Path | None, progress: Progress) -> BatchResult:
        if sidecar is None:
            raise InputError("{name} has no mask of the same name in {folder}.", name=item.label, folder=self.sidecars)
        picture = read_picture(item.source, item.page or 0)
        page = item.page if item.page is not None and count_pages(sidecar) == count_pages(item.source) else None
        hole = read_mask(sidecar, picture, page)
        repaired = engines.repairer(self.model).repair(picture, hole, progress=progress)
        if repaired is picture:
            repaired = replace(picture, metadata=marked(picture.metadata, "copied", "an empty mask", None))
        return BatchResult(repaired, self.load(engines))


@dataclass(frozen=True)
class Paint(Operation):
    action = "painted"
    earlier_weights = ("81e0d0f22fd8",)
    suffixes = (*IMAGE_SUFFIXES, SUFFIX)
    seed: int | None = None
    style: Style | None = None

    def load(self, engines: Engines) -> str:
        landscaper = engines.landscaper(self.model)
        if self.style and not landscaper.model.honors("style"):
            raise UsageError("{name} paints in one style only.", name=landscaper.model.path.name)
        return landscaper.model.name

    def apply(self, engines: Engines, item: Item, sidecar: Path | None, progress: Progress) -> BatchResult:
        if item.source.suffix.lower() != SUFFIX:
            work = LandscapeSnapshot.unpainted(item.source.stem, read_labels(item.source, item.page or 0))
        elif isinstance(project := read_project(item.source), LandscapeSnapshot):
            work = project
        else:
            raise InputError("{name} is not a landscape project.", name=item.label)
        if work.source_path and identity(Path(work.source_path)) == (identity(item.output) or ()):
            raise InputError("{name} is an input, and an input is never replaced.", name=item.output)
        seed = work.settings.seed if self.seed is None else self.seed
        settings = replace(work.settings, seed=seed, style=self.style or work.settings.style)
        if self.model or settings != work.settings:
            work = replace(work, settings=settings, model=self.model or work.model, outdated=Bounds.of(work.labels))
        work = work.finished(engines, progress)
        return BatchResult(work.result(progress), work.painted_by)

    def options(self) -> list[str]:
        return [f"{name}={value}" for name, value in (("seed", self.seed), ("style", self.style)) if value is not None]


@dataclass(frozen=True)
class Trace(Operation):
    action = "labelled"
    is_exact = True

    def load(self, engines: Engines) -> str:
        return "algorithm-1"

    def apply(self, engines: Engines, item: Item, sidecar: Path | None, progress: Progress) -> BatchResult:
        labels = trace_painting(read_picture(item.source, item.page or 0), item.source.name)
        metadata = marked(Metadata(), "labelled", self.load(engines), None)
        return BatchResult(Picture(PALETTE[labels], metadata=metadata), self.load(engines))
