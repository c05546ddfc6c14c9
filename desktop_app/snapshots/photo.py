"""A photo is its source and a list of steps."""

import dataclasses
from collections.abc import Callable, Iterable, Sequence
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np
from msgspec import field
from msgspec.structs import replace

from core_models.bounds import Bounds
from core_models.imaging import Picture
from core_models.imaging.metadata.caption import Caption, with_caption
from core_models.imaging.xmp import marked
from core_models.progress import Progress, no_progress, part_of
from core_models.repair.frame import Frame
from desktop_app.runtime.engines import Engines
from desktop_app.snapshots.snapshot import Layer, Snapshot
from desktop_app.snapshots.steps import AnyStep
from desktop_app.snapshots.steps.patch import PatchStep
from desktop_app.snapshots.steps.step import Step
from desktop_app.snapshots.tiles import Tiles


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
    def invented(self) -> Tiles:
        return Tiles.union(Bounds.of(self.source.pixels), (step.mask for step in self.patches))

    @property
    def result_name(self) -> str:
        names = {step.action for step in self.shown_steps} or {"copy"}
        return names.pop() if len(names) == 1 else "restored"

    def advanced(self, engines: Engines, progress: Progress = no_progress) -> Self:
        """Run the model of the first pending step."""
        if (step := self.next_pending) and step not in self.cache.computed:
            model = self.models.get(step.task)
            self.cache.computed[step] = step.computed(self.input_of(step), engines, model, progress)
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
            picture = dataclasses.replace(picture, metadata=marked(picture.metadata, "copied", "no change", None))
        if self.caption:
            picture = dataclasses.replace(picture, metadata=with_caption(picture.metadata, self.caption))
        return picture

    def input_of(self, step: Step) -> Picture:
        """Return the result of the steps before `step`. It is the same object each time, as models cache by that."""
        before = tuple(each for each in self.steps[: self.steps.index(step)] if not each.hidden)
        return self.cache.picture("input", before, lambda: self._render(before, no_progress))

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
        invented = [Layer("invented", Picture(self.invented.dense() * np.uint8(255)), False)] if self.patches else []
        return [*invented, Layer("result", self.result(progress)), Layer("source", self.source, False)]

    def check(self) -> None:
        source, stages = self.source, [step.stage for step in self.steps]
        is_alpha_wrong = source.alpha is not None and source.alpha.shape != source.pixels.shape[:2]
        if stages != sorted(stages) or is_alpha_wrong or (self.mask and self.mask.bounds != Bounds.of(source.pixels)):
            raise ValueError("the steps, the alpha or the mask do not fit the source")
        if not all(8 <= face.side <= 10 * max(source.size) for face in self.faces or ()):
            raise ValueError("a face's frame has an impossible size")
        for step in self.steps:
            step.check(source)

    def _render(self, steps: Sequence[AnyStep], progress: Progress, longest: int | None = None) -> Picture:
        picture, whole = self.source, Bounds.of(self.source.pixels)
        if patches := _patches(steps):
            picture = self.cache.picture("retouched", patches, lambda: self.retouched(whole, patches))
        if longest:
            picture = self.cache.picture("small", (patches, longest), lambda: picture.shrunk(longest))
        for step in steps:
            picture = step.apply(picture, progress)
        return picture


def in_order(steps: Iterable[AnyStep]) -> tuple[AnyStep, ...]:
    return tuple(sorted(steps, key=lambda step: step.stage))


def _patches(steps: Iterable[Step]) -> tuple[PatchStep, ...]:
    return tuple(step for step in steps if isinstance(step, PatchStep) and step.patch is not None)
