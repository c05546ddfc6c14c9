import dataclasses
from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np
from msgspec.structs import replace

from core_models.bounds import Bounds
from core_models.damage.masks import DamageSettings
from core_models.prepare.geometry import Framing, Geometry
from desktop_app.documents.document import Document
from desktop_app.documents.raster import Mask
from desktop_app.snapshots.photo import PhotoSnapshot, framing_of, with_step
from desktop_app.snapshots.steps import AnyStep
from desktop_app.snapshots.steps.clean import CleanStep
from desktop_app.snapshots.steps.geometry import GeometryStep
from desktop_app.snapshots.steps.patch import PatchStep
from desktop_app.snapshots.steps.repair import RepairStep
from desktop_app.snapshots.steps.step import Stage, Step
from desktop_app.snapshots.tiles import Tiles

Kind = TypeVar("Kind", bound=Step)
_STEP_BYTES = 2**18
"""About what a colour field takes."""


class PhotoDocument(Document[PhotoSnapshot]):
    """Undo swaps one tuple of frozen steps for another, and so never touches the scan."""

    def __init__(self, snapshot: PhotoSnapshot) -> None:
        super().__init__(snapshot)
        self.source, self.faces, self._steps = snapshot.source, snapshot.faces, snapshot.steps
        self.mask = Mask(snapshot.mask or Tiles(Bounds.of(self.source.pixels)), self.changed.emit)
        self.caption, self.found_with = snapshot.caption, snapshot.found_with
        self._cache = snapshot.cache

    @property
    def size(self) -> tuple[int, int]:
        return self.source.size

    @property
    def result_size(self) -> tuple[int, int]:
        return self.framing.size

    @property
    def framing(self) -> Framing:
        return framing_of(self.source, self._steps)

    @property
    def brushed(self) -> Tiles:
        """The mask that waits to be repaired."""
        return self.mask.tiles

    @brushed.setter
    def brushed(self, mask: Tiles) -> None:
        self.mask.replace(mask)

    @property
    def steps(self) -> tuple[AnyStep, ...]:
        """A pending step gives way to its finished form as soon as there is one, also after an undo or a redo."""
        return self._cache.resolved(self._steps)

    def snapshot(self) -> PhotoSnapshot:
        return PhotoSnapshot(
            name=self.name,
            original=self.original,
            models=self.models,
            source=self.source,
            steps=self.steps,
            mask=self.brushed if self.brushed.held else None,
            found_with=self.found_with,
            faces=self.faces,
            caption=self.caption,
            cache=self._cache,
        )

    def find(self, kind: type[Kind]) -> Kind | None:
        return next((step for step in self.steps if isinstance(step, kind)), None)

    def adjust(self, kind: type[AnyStep], gesture: object = None, **changes: Any) -> None:
        """Change the settings of the photo's one step of this kind, which is added or shown if need be."""
        old = self.find(kind)
        step: Any = old or kind()
        settings = dataclasses.replace(step.settings, **changes) if changes else step.settings
        if old is None or settings != step.settings:
            step = replace(step, hidden=False).adjusted(settings)
            self._change_steps(self._steps_with(old, step), gesture)
        elif old.hidden:
            self.set_hidden(self.steps.index(old), False)

    def reframe(self, geometry: Geometry, gesture: object = None) -> None:
        """Set the crop and the turn. A geometry that changes nothing leaves no step."""
        if geometry != self.framing.geometry:
            step = GeometryStep(settings=geometry) if geometry != Geometry() else None
            self._change_steps(self._steps_with(self.find(GeometryStep), step), gesture)

    def set_hidden(self, index: int, hidden: bool) -> None:
        """The other steps keep what their models made, so that a look at the photo without a step changes nothing.

        The exceptions are the geometry and the negative, without which that would be wrong.
        """
        steps = self.steps
        step = replace(steps[index], hidden=hidden)
        if step.stage in (Stage.GEOMETRY, Stage.NEGATIVE):
            self._change_steps(with_step(steps, steps[index], step))
        else:
            self._change_steps((*steps[:index], step, *steps[index + 1 :]))

    def remove(self, index: int) -> None:
        self._change_steps(self._steps_with(self.steps[index], None))

    def choose_model(self, task: str, model: str | None) -> None:
        steps = tuple(step.outdated() if step.task == task else step for step in self.steps)
        self.change(None, _STEP_BYTES, _steps=steps, models=self._models_with(task, model))

    def draw(self, area: Bounds, where: np.ndarray, value: int | np.ndarray) -> None:
        self.mask.write(area, where, value)

    def end_stroke(self) -> None:
        was_drawing = self.mask.in_stroke
        if edit := self.mask.end_stroke():
            self._record(edit)
        elif was_drawing:
            self.changed.emit()

    def replace_mask(self, mask: Tiles, found_with: DamageSettings | None = None, gesture: object = None) -> None:
        if mask.held or self.brushed.held or found_with != self.found_with:
            self._change_mask(mask, gesture, found_with=found_with)

    def repair(self, added: Tiles | None = None) -> None:
        """Turn the brushed mask into a step. Undo brings the mask back.

        What the user `added` to found marks gets a second step, which replaces it whatever it looks like.
        """
        self.end_stroke()
        if not (mask := self.brushed).held:
            return
        steps, by_hand = self.steps, mask
        if self.found_with:
            steps = self._with_new(steps, CleanStep(mask=mask, settings=self.found_with))
            by_hand = added or Tiles(mask.bounds)
        if by_hand.held:
            steps = self._with_new(steps, RepairStep(mask=by_hand, faces=self.faces))
        self._change_mask(Tiles(mask.bounds), found_with=None, _steps=steps)

    def add_patch(self, step: AnyStep) -> None:
        self._change_steps(self._steps_with(None, step))

    def swap_patch(self, old: AnyStep, new: AnyStep) -> None:
        """Put a patch in another's place among the steps."""
        steps = (new if step is old else step for step in self.steps)
        self._change_steps(step.outdated() if step.stage > PatchStep.stage else step for step in steps)

    def reopen(self, index: int) -> None:
        """Take a patch off, and add its mask to the brushed one, so that it can be corrected and repaired again."""
        self.end_stroke()
        if isinstance(step := self.steps[index], PatchStep):
            mask = Tiles.union(self.mask.bounds, [self.brushed, step.mask])
            found_with = step.settings if isinstance(step, CleanStep) else self.found_with
            self._change_mask(mask, found_with=found_with, _steps=self._steps_with(step, None))

    def revert(self, stroke: Tiles) -> None:
        """Bring the scan back under a stroke, by cutting that out of every patch that shows."""
        old = self.steps
        cut = [step.without(stroke) if isinstance(step, PatchStep) and not step.hidden else step for step in old]
        if tuple(cut) != old:
            self._change_steps(step.outdated() if step.stage > PatchStep.stage else step for step in cut if step)

    def _change_mask(self, mask: Tiles, gesture: object = None, **values: object) -> None:
        size = _STEP_BYTES + sum(part.nbytes for part in (*mask.held.values(), *self.brushed.held.values()))
        self.change(gesture, size, brushed=mask, **values)

    def _steps_with(self, old: AnyStep | None, new: AnyStep | None) -> tuple[AnyStep, ...]:
        if old is None:
            return self._with_new(self.steps, new)
        return with_step(self.steps, self._cache.resolved([old])[0], new)

    @staticmethod
    def _with_new(steps: tuple[AnyStep, ...], new: AnyStep | None) -> tuple[AnyStep, ...]:
        if isinstance(new, PatchStep):
            numbers = [step.number for step in steps if isinstance(step, type(new))]
            new = replace(new, number=max(numbers, default=0) + 1)
        return with_step(steps, None, new)

    def _change_steps(self, steps: Iterable[AnyStep], gesture: object = None) -> None:
        self.change(gesture, _STEP_BYTES, _steps=tuple(steps))
