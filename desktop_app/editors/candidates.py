"""The other eyes, noses and mouths that a repair could have drawn, made one by one in the background."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QObject, Signal

from core_models.bounds import Bounds
from core_models.repair.features.choices import OTHER_EYE, has_other_eye
from core_models.repair.features.crops import crop_bounds, preview_bounds
from desktop_app.config.language import tr
from desktop_app.documents.photo import PhotoDocument
from desktop_app.editors.editor import Editor
from desktop_app.runtime.engines import Engines
from desktop_app.scheduling.scheduler import Lane
from desktop_app.snapshots.photo import PhotoSnapshot
from desktop_app.snapshots.steps.repair import FacePart, RepairStep

PAGE = 4
"""The candidates that are offered at a time."""
_THUMBNAIL_SIDE = 288
_CHANNEL = "candidates"


@dataclass(frozen=True, eq=False)
class Candidate:
    choice: int
    area: Bounds
    pixels: np.ndarray
    """That area with the candidate in it, in the scan's own values."""
    thumbnail: np.ndarray
    """uint8 sRGB, upright."""


class CandidateEditor(QObject):
    """Offers the candidates for one part of one repair. Putting one in needs no model."""

    changed = Signal()

    def __init__(self, editor: Editor[PhotoDocument]) -> None:
        super().__init__(editor)
        self._editor = editor
        self.reset()

    def reset(self) -> None:
        self.step: RepairStep | None = None
        self.parts: list[FacePart] = []
        self.part: FacePart | None = None
        self.made: dict[int, Candidate] = {}
        self.first = 0
        """The first candidate of the page on offer."""
        self._has_other_eye = False
        self._basis: object = None
        self._editor.cancel(_CHANNEL)
        self.changed.emit()

    @property
    def offered(self) -> list[int]:
        return [*range(self.first, self.first + PAGE), *[OTHER_EYE] * bool(self._has_other_eye)] if self.part else []

    @property
    def choice(self) -> int | None:
        """What the photo has now."""
        return self.step.choice_for(self.part) if self.step and self.part else None

    def offer_for(self, step: RepairStep | None) -> None:
        """None offers nothing. Call this whenever the document changes."""
        if step is not self.step:
            is_same_repair = step and self.step and step.mask is self.step.mask
            self.step, self.parts = step, step.rebuilt_parts() if step else []
            self.show_part(self.part if is_same_repair and self.part in self.parts else next(iter(self.parts), None))
        elif step and self._current_basis() != self._basis:
            self.show_part(self.part)

    def show_part(self, part: FacePart | None) -> None:
        self.part, step = part, self.step
        if (basis := self._current_basis()) != self._basis:
            self._editor.cancel(_CHANNEL)
            self._basis, self.made, self.first = basis, {}, 0
            if step and part:
                self._has_other_eye = has_other_eye(step.repaired_faces[part.face], step.mask.dense(), part.feature)
        choice = self.choice
        self.show_page(self.first if choice is None or choice == OTHER_EYE else choice - choice % PAGE)

    def show_page(self, first: int) -> None:
        if first != self.first:
            self._editor.cancel(_CHANNEL)
        self.first = first
        missing = [choice for choice in self.offered if choice not in self.made]
        if self.step and self.part and missing and not self._editor.is_busy(_CHANNEL):
            photo = self._editor.document.snapshot()
            self._make_next(_candidates(photo, self.step, self._editor.engines, self.part, missing))
        self.changed.emit()

    def choose(self, choice: int) -> None:
        if self.step and self.part and choice != self.choice and (made := self.made.get(choice)):
            self._editor.document.swap_patch(
                self.step, self.step.with_choice(self.part, choice, made.pixels, made.area)
            )
        self.changed.emit()

    def _current_basis(self) -> object:
        """All that the part's candidates follow from, which its own choice is not."""
        if not (self.step and self.part):
            return None
        step, photo = self.step, self._editor.document.snapshot()
        others = {part: choice for part, choice in step.choices if part != self.part}
        before = photo.steps[: photo.steps.index(step)]
        return self.part, step.mask, step.repaired_faces, others, before, photo.models.get(step.task)

    def _make_next(self, coming: Iterator[Candidate]) -> None:
        """One to a job, so that a new repair never waits for them all."""

        def show(made: Candidate | None) -> None:
            if made:
                self.made[made.choice] = made
                self._make_next(coming)
                self.changed.emit()

        self._editor.submit(Lane.MODELS, _CHANNEL, lambda _: next(coming, None), show, tr("Drawing candidates…"))


def _candidates(
    photo: PhotoSnapshot, step: RepairStep, engines: Engines, part: FacePart, wanted: list[int]
) -> Iterator[Candidate]:
    crops = step.candidates(photo.input_of(step), engines, photo.models.get(step.task), part, wanted)
    face = step.repaired_faces[part.face]
    for choice, (box, crop) in zip(wanted, crops, strict=True):
        area, shown = (bounds(face.points - 0.5, part.feature).clipped(box) for bounds in (crop_bounds, preview_bounds))
        preview = replace(crop, pixels=np.ascontiguousarray(crop.pixels[shown.inside(box).slices]))
        thumbnail = np.ascontiguousarray(np.rot90(preview.shrunk(_THUMBNAIL_SIDE).srgb8(), face.turns))
        yield Candidate(choice, area, photo.as_scanned(crop.pixels[area.inside(box).slices]), thumbnail)
