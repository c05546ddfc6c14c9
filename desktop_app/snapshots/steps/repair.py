from typing import Self

from msgspec.structs import replace

from core_models.imaging import Picture
from core_models.progress import Progress, part_of
from core_models.repair.frame import Frame, faces_touching
from core_models.settings import tr_noop
from desktop_app.runtime.engines import Engines
from desktop_app.snapshots.steps.patch import PatchStep

_NO_FACE = tr_noop("No face was found at the damage, so it was filled from its surroundings.")


class RepairStep(PatchStep, frozen=True, kw_only=True, tag="repair"):
    title, task, action = tr_noop("Repair"), "repair", "repaired"
    activity = tr_noop("Repairing…")
    faces: tuple[Frame, ...] | None = None
    """The user's frames. None leaves finding them to the model."""
    found_no_face: bool = False

    @property
    def notes(self) -> tuple[str, ...]:
        return (_NO_FACE,) * self.found_no_face

    def computed(self, picture: Picture, engines: Engines, model: str | None, progress: Progress) -> Self:
        repairer, hole = engines.repairer(model), self.mask.dense()
        faces = repairer.find_faces(picture, hole, part_of(progress, 0, 0.2)) if self.faces is None else self.faces
        step = self.with_patch_from(repairer.repair(picture, hole, faces, progress).pixels)
        found_no_face = self.faces is None and not faces_touching(faces, hole)
        return replace(step, made_by=repairer.model.name, found_no_face=found_no_face)
