"""What each verb does to one file: it makes a snapshot, and runs that as the window does."""

import dataclasses
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import msgspec
from msgspec.structs import replace

from core_models.colorize.hints import read_hints
from core_models.errors import DanqingError, InputError, Note
from core_models.imaging import Metadata, Picture, count_pages, read_picture
from core_models.imaging.reading import IMAGE_SUFFIXES
from core_models.imaging.xmp import marked
from core_models.landscape.classes import PALETTE
from core_models.landscape.label_maps import read_labels, trace_painting
from core_models.landscape.manners.making import in_manner
from core_models.landscape.manners.manner import Manner
from core_models.progress import Progress
from core_models.repair.masks import read_mask
from core_models.settings import settings_of
from desktop_app.batch.item import Item, UsageError
from desktop_app.batch.splitting import Splitter, print_name
from desktop_app.projects.files import read_project
from desktop_app.projects.manners import digest_of
from desktop_app.projects.opening import Opened, open_picture, open_project
from desktop_app.projects.openraster import SUFFIX
from desktop_app.runtime.engines import Engines
from desktop_app.snapshots.landscape import LandscapeSnapshot, PrintOptions
from desktop_app.snapshots.photo import PhotoSnapshot, in_order
from desktop_app.snapshots.snapshot import Original, Snapshot
from desktop_app.snapshots.steps import AnyStep
from desktop_app.snapshots.steps.color import ColorStep
from desktop_app.snapshots.steps.geometry import GeometryStep
from desktop_app.snapshots.steps.repair import RepairStep
from desktop_app.snapshots.tiles import Tiles

AnySnapshot = TypeVar("AnySnapshot", bound=Snapshot)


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
    earlier_weights: ClassVar[Sequence[str]] = ()
    """The checksums of earlier releases' default weights, whose results a rerun keeps."""
    suffixes: ClassVar[Sequence[str]] = IMAGE_SUFFIXES
    sidecar_suffixes: ClassVar[Sequence[str]] = ()
    is_exact: ClassVar[bool] = False
    """Every pixel value matters, so that a result is a JPEG only if the user asks for one."""
    is_parallel: ClassVar[bool] = False
    """Several files may be worked on at once."""
    models: Mapping[str, str] = field(default_factory=dict)
    """For each task that does not use its default model, a bundled name or a weights file."""
    sidecars: Path | None = None
    """The mask or hints file, or a folder of them."""
    references: Sequence[Path] = field(default=(), kw_only=True)
    """Other files that were read for it, which no result may replace."""
    splitter: Splitter | None = field(default=None, kw_only=True)
    """With one, each print on a scan gets a result of its own."""

    @property
    def action(self) -> str:
        """What a result's metadata calls its last step."""
        raise NotImplementedError

    @property
    def tasks(self) -> Sequence[str]:
        """The tasks whose models it needs."""
        return ()

    def load(self, engines: Engines) -> str:
        """Load the models, so that a bad one stops the batch once, and return their names."""
        return " ".join(engines.pipeline(task, self.models.get(task)).model.name for task in self.tasks)

    def apply(self, engines: Engines, item: Item, sidecar: Path | None, progress: Progress) -> BatchResult:
        raise NotImplementedError

    def open(self, item: Item, sidecar: Path | None) -> Opened:
        """Return the document that the item's result is made from, for the user to correct."""
        if item.source.suffix.lower() == SUFFIX:
            return open_project(item.source)
        picture, task = read_picture(item.source, item.page or 0), next(iter(self.tasks), None)
        return open_picture(picture, item.source.stem, task, item.source, item.page or 0)

    def options(self) -> list[str]:
        """The choices that shape a result, for the report. A rerun keeps a result only if these are the same."""
        return []


@dataclass(frozen=True)
class Restore(Operation):
    """Run steps on each photo. A project is exported as it was saved."""

    suffixes = (*IMAGE_SUFFIXES, SUFFIX)
    is_exact = True
    steps: tuple[AnyStep, ...] = ()
    recolor: bool = True
    """Whether a photo that has colour already is colorized, or skipped."""

    @property
    def action(self) -> str:
        return in_order(self.steps)[-1].action if self.steps else GeometryStep.action * bool(self.splitter)

    @property
    def tasks(self) -> Sequence[str]:
        return [step.task for step in in_order(self.steps) if step.task]

    def apply(self, engines: Engines, item: Item, sidecar: Path | None, progress: Progress) -> BatchResult:
        photo, notes = self._photo(item, sidecar)
        photo = photo.finished(engines, progress)
        notes += map(Note, dict.fromkeys(note for step in photo.shown_steps for note in step.notes))
        made_by = " ".join(dict.fromkeys(step.made_by for step in photo.shown_steps if step.made_by))
        return BatchResult(photo.result(progress), made_by, tuple(notes))

    def open(self, item: Item, sidecar: Path | None) -> Opened:
        if item.source.suffix.lower() == SUFFIX:
            return super().open(item, sidecar)
        photo, _ = self._photo(item, sidecar, may_skip=False)
        is_colorized = any(isinstance(step, ColorStep) for step in photo.steps)
        return Opened(replace(photo, original=Original.of(item.source)), "colorize" if is_colorized else "repair")

    def _photo(self, item: Item, sidecar: Path | None, may_skip: bool = True) -> tuple[PhotoSnapshot, list[Note]]:
        """Return the item's document, with its models' work still to do."""
        notes = []
        if item.source.suffix.lower() == SUFFIX:
            photo = _read_project(item, PhotoSnapshot, InputError("{name} is not a photo project.", name=item.label))
            photo = replace(photo, models={**photo.models, **self.models}) if photo.is_pending else photo
            return photo, [Note("has a brushed mask that was never repaired")] * bool(photo.mask)
        source, crop = self.splitter.read(item) if self.splitter else (read_picture(item.source, item.page or 0), None)
        notes += [Note("shows no separate prints, and was kept whole")] * bool(self.splitter and not crop)
        steps = in_order([*self.steps_for(source, item, sidecar), *([GeometryStep(settings=crop)] if crop else [])])
        name = item.source.stem if item.page is None else f"{item.source.stem}-p{item.page + 1}"
        name = print_name(name, item.part) if item.parts > 1 else name
        photo = PhotoSnapshot(name=name, models=dict(self.models), source=source, steps=steps)
        if any(isinstance(step, ColorStep) for step in steps) and photo.has_own_color:
            if self.recolor:
                notes.append(Note("already had colour, which the result replaces"))
            elif steps := tuple(step for step in steps if not isinstance(step, ColorStep)):
                notes.append(Note("kept its own colours"))
            elif may_skip:
                raise SkippedError("{name} already has colour, and was left alone.", name=item.label)
        return replace(photo, steps=steps), notes

    def steps_for(self, source: Picture, item: Item, sidecar: Path | None) -> Sequence[AnyStep]:
        if not (self.steps or self.splitter):
            raise InputError("{name} is not a project, and no step was named for it.", name=item.label)
        return self.steps

    def options(self) -> list[str]:
        words = [word for step in in_order(self.steps) for word in (step.flag, *_described(step.settings))]
        return words + ["keep-own-colours"] * (not self.recolor and ColorStep.flag in words)


@dataclass(frozen=True)
class Colorize(Restore):
    earlier_weights = ("d0d8ed04a4d9",)
    suffixes, sidecar_suffixes = IMAGE_SUFFIXES, (".json",)
    is_exact, is_parallel = False, True
    steps: tuple[AnyStep, ...] = (ColorStep(),)

    def steps_for(self, source: Picture, item: Item, sidecar: Path | None) -> Sequence[AnyStep]:
        (step,), hints = self.steps, read_hints(sidecar, source.size) if sidecar else ()
        return [replace(step, settings=dataclasses.replace(step.settings, hints=hints))]

    def options(self) -> list[str]:
        return _described(self.steps[0].settings, always=("saturation", "warmth"))


@dataclass(frozen=True)
class Repair(Restore):
    earlier_weights = ("1462f53e8025",)
    suffixes = sidecar_suffixes = IMAGE_SUFFIXES
    seed: int = 0

    @property
    def tasks(self) -> Sequence[str]:
        return [RepairStep.task]

    @property
    def action(self) -> str:
        return super().action or RepairStep.action

    def steps_for(self, source: Picture, item: Item, sidecar: Path | None) -> Sequence[AnyStep]:
        """With both, the mask goes first, so that the detector sees the photo without its worst damage."""
        if sidecar is None and self.steps:
            return self.steps
        if sidecar is None:
            raise InputError("{name} has no mask of the same name in {folder}.", name=item.label, folder=self.sidecars)
        page = item.page if item.page is not None and count_pages(sidecar) == count_pages(item.source) else None
        mask = Tiles.of(read_mask(sidecar, source, page))
        return [RepairStep(mask=mask, seed=self.seed), *self.steps] if mask.held else self.steps

    def options(self) -> list[str]:
        return super().options() + [f"seed={self.seed}"] * bool(self.seed)


@dataclass(frozen=True)
class Paint(Operation):
    action = "painted"
    earlier_weights = ("81e0d0f22fd8",)
    suffixes = (*IMAGE_SUFFIXES, SUFFIX)
    changes: Mapping[str, Any] = field(default_factory=dict)
    """The settings that replace a project's own, or the defaults."""
    scale: int = 1
    manner: Manner | None = None
    """It replaces a project's style and paper. Without it, a `style` in `changes` replaces a project's manner."""

    @property
    def tasks(self) -> Sequence[str]:
        return ["landscape"]

    def load(self, engines: Engines) -> str:
        model = engines.landscaper(self.models.get("landscape")).model
        if ignored := [name for name in [*self.changes, *["style"] * bool(self.manner)] if not model.honors(name)]:
            raise UsageError("{name} has no choice of {setting}.", name=model.path.name, setting=ignored[0])
        return model.name

    def apply(self, engines: Engines, item: Item, sidecar: Path | None, progress: Progress) -> BatchResult:
        work = self._work(item)
        done = work.printed(PrintOptions(self.scale)).finished(engines, progress)
        notes = (Note("was painted by Danqing 0.1, and so was resampled"),) * (work.is_format_1 and self.scale > 1)
        return BatchResult(done.result(progress), work.credit(done.painted_by or work.painted_by), notes)

    def open(self, item: Item, sidecar: Path | None) -> Opened:
        if item.source.suffix.lower() == SUFFIX:
            return super().open(item, sidecar)
        return Opened(replace(self._work(item), original=Original.of(item.source)), "landscape")

    def options(self) -> list[str]:
        words = [f"{name}={value}" for name, value in self.changes.items()] + [f"scale={self.scale}"] * (self.scale > 1)
        return [*words, f"like={digest_of(self.manner)}"] if self.manner else words

    def _work(self, item: Item) -> LandscapeSnapshot:
        if item.source.suffix.lower() == SUFFIX:
            wrong_kind = InputError("{name} is not a landscape project.", name=item.label)
            work = _read_project(item, LandscapeSnapshot, wrong_kind)
        else:
            work = LandscapeSnapshot.unpainted(item.source.stem, read_labels(item.source, item.page or 0))
        scene = in_manner(work.scene, self.manner) if self.manner else work.scene
        settings = dataclasses.replace(scene.settings, **self.changes)
        manner = self.manner if "style" in self.changes else scene.manner
        if not self.models and (settings, manner) == (work.scene.settings, work.scene.manner):
            return work
        scene = dataclasses.replace(scene, settings=settings, manner=manner)
        return work.with_scene(scene, {**work.models, **self.models})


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


def _read_project(item: Item, kind: type[AnySnapshot], wrong_kind: InputError) -> AnySnapshot:
    if not isinstance(project := read_project(item.source), kind):
        raise wrong_kind
    if project.original and project.original.is_at(item.output):
        raise InputError("{name} is an input, and an input is never replaced.", name=item.output)
    return project


def _described(settings: Any, always: Sequence[str] = ()) -> list[str]:
    """Return `name=value` for the settings that differ from their defaults, so that a new one changes no old text."""
    values = {
        setting.name: (getattr(settings, setting.name), setting.default) for setting in settings_of(type(settings))
    }
    words = [
        f"{name}={value:g}" if isinstance(value, float) else f"{name}={value}"
        for name, (value, default) in values.items()
        if value != default or name in always
    ]
    for other in dataclasses.fields(settings):  # A reference photo or a curve goes by its checksum.
        if other.name not in values and (value := getattr(settings, other.name)) != other.default:
            data = value.pixels.tobytes() if isinstance(value, Picture) else msgspec.json.encode(value)
            words.append(f"{other.name}={hashlib.sha256(data).hexdigest()[:12]}")
    return words
