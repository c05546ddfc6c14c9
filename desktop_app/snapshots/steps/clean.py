import dataclasses
from typing import Self

import numpy as np
from msgspec.structs import replace

from core_models.bounds import Bounds
from core_models.damage.masks import DamageSettings, mask
from core_models.imaging import Picture
from core_models.prepare.geometry import Framing
from core_models.progress import Progress, part_of
from core_models.settings import tr_noop
from desktop_app.runtime.engines import Engines
from desktop_app.snapshots.steps.patch import PatchStep
from desktop_app.snapshots.tiles import Tiles

_UNCHECKED = tr_noop("Marks were removed unattended. Check fine light lines, such as chains and wires.")


class CleanStep(PatchStep, frozen=True, kw_only=True, tag="clean"):
    """Removes dust and scratches. With an empty mask, it finds them first."""

    title, task, flag, action = tr_noop("Dust and scratches"), "repair", "clean", "cleaned"
    activity = tr_noop("Repairing…")
    settings: DamageSettings = DamageSettings()
    area: Bounds | None = None
    """Where it looks for them. None is everywhere."""
    is_unchecked: bool = False
    """Whether it removed marks that nobody had looked at."""

    @property
    def notes(self) -> tuple[str, ...]:
        return (_UNCHECKED,) * self.is_unchecked

    def placed(self, framing: Framing) -> Self:
        return replace(self, area=framing.area)

    def damage_map(self, picture: Picture, engines: Engines, progress: Progress) -> np.ndarray:
        """Return the detector's uint8 (H, W) map, which is 0 outside the area."""
        inside, found = (self.area or Bounds.of(picture.pixels)).slices, np.zeros(picture.pixels.shape[:2], np.uint8)
        alpha = None if picture.alpha is None else picture.alpha[inside]
        part = dataclasses.replace(picture, pixels=picture.pixels[inside], alpha=alpha)
        found[inside] = engines.damage_finder().find(part, progress)
        return found

    def computed(self, picture: Picture, engines: Engines, model: str | None, progress: Progress) -> Self:
        finder, repairer, found = engines.damage_finder(), engines.repairer(model), self.mask
        if not found.held:
            found = Tiles.of(mask(self.damage_map(picture, engines, part_of(progress, 0, 0.5)), self.settings))
        cleaned = finder.clean(picture, found.dense(), repairer, progress=part_of(progress, 0.5, 1))
        made_by = f"{finder.made_by} and {repairer.model.name}" if found.held else ""
        is_unchecked = self.is_unchecked or bool(found.held and not self.mask.held)
        return replace(self, mask=found, made_by=made_by, is_unchecked=is_unchecked).with_patch_from(cleaned.pixels)
