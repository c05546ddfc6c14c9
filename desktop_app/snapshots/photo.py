"""A photo is its source and a list of steps."""

import dataclasses
from collections.abc import Callable, Iterable, Sequence
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np
from msgspec import field
from msgspec.structs import replace

from core_models.bounds import Bounds
from core_models.colorize.rendering import has_real_colour
from core_models.damage.masks import DamageSettings
from core_models.imaging import Picture
from core_models.imaging.metadata.caption import Caption, with_caption
from core_models.imaging.xmp import marked, with_source_checksum
from core_models.prepare.geometry import Framing, Geometry
from core_models.prepare.negative import Film
from core_models.prepare.tables import inverse_of, look_up, table_for
from core_models.progress import Progress, no_progress, part_of
from core_models.repair.frame import Frame
from desktop_app.runtime.engines import Engines
from desktop_app.snapshots.snapshot import Layer, Snapshot
from desktop_app.snapshots.steps import AnyStep
from desktop_app.snapshots.steps.geometry import GeometryStep
from desktop_app.snapshots.steps.negative import NegativeStep
from desktop_app.snapshots.steps.patch import PatchStep
from desktop_app.snapshots.steps.repair import check_faces
from desktop_app.snapshots.steps.step import Stage, Step
from desktop_app.snapshots.tiles import Tiles

PREVIEW_SIDE = 1100


class RenderCache:
    """What the snapshots of one document share, so that nothing is worked out twice. It is never saved."""

    def __init__(self) -> None:
        self.computed: WeakKeyDictionary[AnyStep, AnyStep] = WeakKeyDictionary()
        """The finished form of each pending step."""
        self._pictures: dict[str, tuple[object, Picture]] = {}

    def resolved(self, steps: Iterable[AnyStep]) -> tuple[AnyStep, ...]:
        return tuple(self.computed.get(step, step) for step in steps)

    def picture(self, slot: str, key: object, make: Callable[[], Picture]) -> Picture:
        """Each slot keeps its latest picture only, since one may be a huge scan."""
        if (held := self._pictures.get(slot)) is None or held[0] != key:
            held = self._pictures[slot] = key, make()
        return held[1]


class PhotoSnapshot(Snapshot, frozen=True, kw_only=True, tag="photo"):
    source: Picture
    steps: tuple[AnyStep, ...] = ()
    """In the order of their stages."""
    mask: Tiles | None = None
    """What is brushed and not yet repaired."""
    found_with: DamageSettings | None = None
    """The detector's settings, if the mask began with its marks."""
    faces: tuple[Frame, ...] | None = None
    """The user's frames for the next repair. None leaves finding them to the model."""
    caption: Caption | None = None
    """None keeps the scan's own."""
    cache: RenderCache = field(default_factory=RenderCache)

    @property
    def shown_steps(self) -> tuple[AnyStep, ...]:
        return tuple(step for step in self.steps if not step.hidden)

    @property
    def next_pending(self) -> AnyStep | None:
        return next((step for step in self.shown_steps if step.is_pending), None)

    @property
    def is_pending(self) -> bool:
        return self.next_pending is not None

    @property
    def patches(self) -> tuple[PatchStep, ...]:
        """The patches that show."""
        return _patches(self.shown_steps)

    @property
    def framing(self) -> Framing:
        """Where the result lies in the source."""
        return framing_of(self.source, self.steps)

    @property
    def has_own_color(self) -> bool:
        """Whether what the crop holds is a colour photo, or the negative of one."""
        return has_real_colour(self.positive(self.framing.preview(self.source, PREVIEW_SIDE)))

    @property
    def invented(self) -> Tiles:
        return Tiles.union(Bounds.of(self.source.pixels), (step.mask for step in self.patches))

    @property
    def result_name(self) -> str:
        names = {step.action for step in self.shown_steps} or {"copy"}
        return names.pop() if len(names) == 1 else "restored"

    def advanced(self, engines: Engines, progress: Progress = no_progress) -> Self:
        """Run the model of the first pending step."""
        if (step := self.next_pending) and step not in self.cache.computed:
            self.cache.computed[step] = self._computed(step, engines, progress)
        return replace(self, steps=self.cache.resolved(self.steps))

    def finished(self, engines: Engines, progress: Progress = no_progress) -> Self:
        photo, count = self, sum(step.is_pending for step in self.shown_steps)
        for done in range(count):
            photo = photo.advanced(engines, part_of(progress, done / count, (done + 1) / count))
        return photo

    def result(self, progress: Progress = no_progress, longest: int | None = None) -> Picture:
        """With `longest`, return a preview of at most that many pixels a side."""
        picture = self._render(self.shown_steps, progress, longest)
        if picture is self.source:
            picture = dataclasses.replace(picture, metadata=marked(picture.metadata, "copied", "", None))
        if self.original:
            picture = dataclasses.replace(
                picture, metadata=with_source_checksum(picture.metadata, self.original.sha256)
            )
        if self.caption:
            picture = dataclasses.replace(picture, metadata=with_caption(picture.metadata, self.caption))
        return picture

    def prepare_for_patch(self) -> None:
        """Paste the patches so far on a copy of the scan now, so that the next repair need not wait for that."""
        self._patched(self.patches)

    def input_of(self, step: Step) -> Picture:
        """Return what `step` is computed on: the result of the steps before it, and for any model a positive.

        It is the same object each time, as models cache by that.
        """
        before = tuple(each for each in self.steps[: self.steps.index(step)] if not each.hidden)
        if step.only_measures:
            return self._render(before, no_progress, PREVIEW_SIDE)
        if self._sees_positive(step):
            key = before, self.framing
            return self.cache.picture("input", key, lambda: self.positive(self._render(before, no_progress)))
        return self.cache.picture("input", before, lambda: self._render(before, no_progress))

    def positive(self, picture: Picture) -> Picture:
        """Return a picture that has the scan's own values as a model should see it: inverted if it is a negative."""
        if not is_negative(self.steps):
            return picture
        return dataclasses.replace(picture, pixels=look_up(picture.pixels, self._to_positive()))

    def as_scanned(self, pixels: np.ndarray) -> np.ndarray:
        """Return pixels that a model made for the `positive` in the scan's own values."""
        return look_up(pixels, inverse_of(self._to_positive())) if is_negative(self.steps) else pixels

    def surroundings(self) -> Picture:
        """Return a preview of the whole scan, uncropped and unturned, with the result's tones but not its colour."""
        picture = self.cache.picture(
            "surroundings", self.patches, lambda: self._patched(self.patches).shrunk(PREVIEW_SIDE)
        )
        for step in self.shown_steps:
            if Stage.GEOMETRY < step.stage < Stage.COLOR:
                picture = step.apply(picture, no_progress)
        return picture

    def retouched(self, area: Bounds, patches: Sequence[PatchStep]) -> Picture:
        """Return `area` of the source, which lies on the tiles' grid, with patches pasted on it."""
        source, pixels = self.source, self.source.pixels[area.slices].copy()
        for step in patches:
            step.paste(pixels, area)
        return dataclasses.replace(
            source, pixels=pixels, alpha=None if source.alpha is None else source.alpha[area.slices]
        )

    def layers(self, progress: Progress, quick: bool) -> list[Layer]:
        if quick or not self.shown_steps:
            return [Layer("source", self.source)]
        framing, layers = self.framing, []
        if self.patches:
            layers.append(Layer("invented", framing.apply(Picture(self.invented.dense() * np.uint8(255))), False))
        return [*layers, Layer("result", self.result(progress)), Layer("source", self.source, False)]

    def check(self) -> None:
        source, stages = self.source, [step.stage for step in self.steps]
        is_alpha_wrong = source.alpha is not None and source.alpha.shape != source.pixels.shape[:2]
        if stages != sorted(stages) or is_alpha_wrong or (self.mask and self.mask.bounds != Bounds.of(source.pixels)):
            raise ValueError("the steps, the alpha or the mask do not fit the source")
        kinds = [type(step) for step in self.steps if not isinstance(step, PatchStep)]
        if len(kinds) != len(set(kinds)):
            raise ValueError("only patches may come more than once")
        check_faces(self.faces or (), source)
        for step in self.steps:
            step.check(source)

    def _computed(self, step: AnyStep, engines: Engines, progress: Progress) -> AnyStep:
        picture, model = self.input_of(step), self.models.get(step.task)
        done = step.placed(self.framing).computed(picture, engines, model, progress)
        if isinstance(done, PatchStep) and done.patch is not None and self._sees_positive(step):
            return replace(done, patch=self.as_scanned(done.patch))
        return replace(done, settings=step.settings)

    def _sees_positive(self, step: Step) -> bool:
        return bool(step.task) and step.stage < Stage.NEGATIVE and is_negative(self.steps)

    def _to_positive(self) -> np.ndarray:
        """This is measured on the bare scan, since the Negative step's own measure waits for the patches."""
        return table_for(self.source, Film.of(self.framing.preview(self.source, PREVIEW_SIDE)).positive)

    def _patched(self, patches: Sequence[PatchStep]) -> Picture:
        if not patches:
            return self.source
        return self.cache.picture("retouched", patches, lambda: self.retouched(Bounds.of(self.source.pixels), patches))

    def _render(self, steps: Sequence[AnyStep], progress: Progress, longest: int | None = None) -> Picture:
        patches, framing = _patches(steps), framing_of(self.source, steps)
        picture = self._patched(patches)
        if longest:
            picture = self.cache.picture(
                "small", (patches, framing, longest), lambda: framing.preview(picture, longest)
            )
        elif not framing.is_identity:
            picture = self.cache.picture("framed", (patches, framing), lambda: framing.apply(picture, progress))
        for step in steps:
            picture = step.apply(picture, progress)
        return picture


def in_order(steps: Iterable[AnyStep]) -> tuple[AnyStep, ...]:
    return tuple(sorted(steps, key=lambda step: step.stage))


def framing_of(source: Picture, steps: Iterable[Step]) -> Framing:
    shown = (step.settings for step in steps if isinstance(step, GeometryStep) and not step.hidden)
    return Framing(source.size, next(shown, Geometry()))


def is_negative(steps: Iterable[Step]) -> bool:
    return any(isinstance(step, NegativeStep) and not step.hidden for step in steps)


def with_step(steps: Sequence[AnyStep], old: AnyStep | None, new: AnyStep | None) -> tuple[AnyStep, ...]:
    """Return the steps less `old` and with `new`. Whatever was worked out from the old state is pending again."""
    stage = min(step.stage for step in (old, new) if step)
    changed = in_order([*(step for step in steps if step is not old), *([new] if new else [])])
    is_inverted = is_negative(changed) != is_negative(steps)

    def followed(step: AnyStep) -> AnyStep:
        if step.stage > stage:
            return step.reframed() if stage is Stage.GEOMETRY else step.outdated()
        if is_inverted and isinstance(step, PatchStep) and step.task:
            return replace(step, patch=None, is_pending=True)  # Its model saw light and dark the wrong way round.
        return step

    return tuple(map(followed, changed))


def _patches(steps: Iterable[Step]) -> tuple[PatchStep, ...]:
    return tuple(step for step in steps if isinstance(step, PatchStep) and step.patch is not None)
