from collections.abc import Iterator, Sequence
from typing import Annotated, NamedTuple, Self

import numpy as np
from msgspec import Meta
from msgspec.structs import replace

from core_models.bounds import Bounds
from core_models.imaging import Picture
from core_models.progress import Progress, part_of
from core_models.repair.features.choices import OTHER_EYE, Feature, has_other_eye, lost_features
from core_models.repair.frame import Frame, faces_touching
from core_models.settings import tr_noop
from desktop_app.runtime.engines import Engines
from desktop_app.snapshots.steps.patch import PatchStep

_NO_FACE = tr_noop("No face was found at the damage, so it was filled from its surroundings.")
_DREW_FEATURES = tr_noop("An eye, nose or mouth was invented, so check the likeness.")


class FacePart(NamedTuple):
    face: int
    """Its index in the step's `repaired_faces`."""
    feature: Feature


class RepairStep(PatchStep, frozen=True, kw_only=True, tag="repair"):
    title, task, action = tr_noop("Brushed repair"), "repair", "repaired"
    activity = tr_noop("Repairing…")
    faces: tuple[Frame, ...] | None = None
    """The user's frames. None leaves finding them to the model."""
    seed: Annotated[int, Meta(ge=0)] = 0
    """The candidate of every feature that is not in `choices`."""
    repaired_faces: tuple[Frame, ...] = ()
    """The faces that it knew of, with the landmarks that it went by. Empty if its model offers no candidates."""
    choices: tuple[tuple[FacePart, Annotated[int, Meta(ge=OTHER_EYE)]], ...] = ()
    """The candidates that the user has put in since."""
    found_no_face: bool = False
    drew_features: bool = False

    @property
    def notes(self) -> tuple[str, ...]:
        return (_NO_FACE,) * self.found_no_face + (_DREW_FEATURES,) * self.drew_features

    def computed(self, picture: Picture, engines: Engines, model: str | None, progress: Progress) -> Self:
        repairer, hole = engines.repairer(model), self.mask.dense()
        faces = repairer.find_faces(picture, hole, part_of(progress, 0, 0.2)) if self.faces is None else self.faces
        faces = tuple(repairer.with_landmarks(picture, hole, face) for face in faces)
        kept = self._choices_among(faces, hole)
        choices = {(face, feature): choice for (face, feature), choice in kept}
        step = self.with_patch_from(repairer.fill(picture, hole, faces, progress, self.seed, choices))
        found_no_face = self.faces is None and not faces_touching(faces, hole)
        faces = faces if repairer.painter else ()
        step = replace(step, made_by=repairer.made_by(hole, faces), repaired_faces=faces, choices=kept if faces else ())
        return replace(step, found_no_face=found_no_face, drew_features=bool(step.rebuilt_parts()))

    def to_redo(self, faces: tuple[Frame, ...] | None) -> "RepairStep":
        """Return a pending step for the same mask and the same choices, by these faces."""
        step = RepairStep(mask=self.mask, number=self.number, seed=self.seed, faces=faces)
        return replace(step, repaired_faces=self.repaired_faces, choices=self.choices)

    def _choices_among(self, faces: Sequence[Frame], hole: np.ndarray) -> tuple[tuple[FacePart, int], ...]:
        """Return the choices that still apply, by the indices of these faces, which may have moved or changed order."""
        kept = {}
        for (index, feature), choice in self.choices if faces else ():
            for was in self.repaired_faces[index : index + 1]:
                now = int(np.argmin([np.hypot(face.x - was.x, face.y - was.y) for face in faces]))
                can_be_had = choice != OTHER_EYE or has_other_eye(faces[now], hole, feature)
                if faces[now].overlaps(was) and feature in lost_features(faces[now], hole) and can_be_had:
                    kept[FacePart(now, feature)] = choice
        return tuple(kept.items())

    def rebuilt_parts(self) -> list[FacePart]:
        """Return the eyes, noses and mouths that it drew anew, and that so have candidates."""
        if self.is_pending or not self.repaired_faces:
            return []
        faces, hole = self.repaired_faces, self.mask.dense()
        return [FacePart(index, feature) for index, face in enumerate(faces) for feature in lost_features(face, hole)]

    def choice_for(self, part: FacePart) -> int:
        return dict(self.choices).get(part, self.seed)

    def candidates(
        self, picture: Picture, engines: Engines, model: str | None, part: FacePart, wanted: Sequence[int]
    ) -> Iterator[tuple[Bounds, Picture]]:
        """Yield the surroundings of `part` with each wanted choice in its place. `picture` is as for `computed`."""
        choices = {(face, feature): choice for (face, feature), choice in self.choices}
        faces, hole = self.repaired_faces, self.mask.dense()
        return engines.repairer(model).candidates(picture, hole, faces, *part, wanted, self.seed, choices)

    def with_choice(self, part: FacePart, choice: int, pixels: np.ndarray, area: Bounds) -> Self:
        """Return the step with one of its `candidates` put in."""
        return replace(self.overwritten(pixels, area), choices=tuple((dict(self.choices) | {part: choice}).items()))

    def check(self, source: Picture) -> None:
        super().check(source)
        check_faces((*(self.faces or ()), *self.repaired_faces), source)


def check_faces(faces: Sequence[Frame], source: Picture) -> None:
    """Raise ValueError if a face that was read from a file cannot be one of this picture."""
    reach = 10 * max(source.size)
    for face in faces:
        if not (8 <= face.side <= reach and np.abs(face.points).max() <= reach and Frame.of(face.points).side >= 4):
            raise ValueError("a face has an impossible size")
