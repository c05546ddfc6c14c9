import dataclasses
from typing import Self

from core_models.imaging import Picture
from core_models.imaging.xmp import marked
from core_models.progress import Progress
from core_models.repair.cloning import Affine, clone
from core_models.settings import tr_noop
from desktop_app.runtime.engines import Engines
from desktop_app.snapshots.steps.patch import PatchStep


class CloneStep(PatchStep, frozen=True, kw_only=True, tag="clone"):
    title, action = tr_noop("Clone stroke"), "retouched"
    activity = tr_noop("Repairing…")
    to_source: Affine = ((1, 0, 0), (0, 1, 0))
    heal: bool = False

    def computed(self, picture: Picture, engines: Engines, model: str | None, progress: Progress) -> Self:
        area = self.mask.area.grown(8).clipped(self.mask.bounds)  # Healing reads the rim.
        pixels = clone(picture.pixels, area, self.mask.dense(area=area), self.to_source, self.heal)
        return self.with_patch_from(pixels, area)

    def apply(self, picture: Picture, progress: Progress) -> Picture:
        return dataclasses.replace(picture, metadata=marked(picture.metadata, self.action, "the clone tool", None))
