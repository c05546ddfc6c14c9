"""Find Damage: the detector's marks in the brushed mask, at a sensitivity that the user can change."""

import dataclasses
from functools import partial

import numpy as np
from msgspec.structs import replace

from core_models.bounds import Bounds
from core_models.damage.masks import DamageSettings, mask
from core_models.progress import Progress
from desktop_app.config.language import tr
from desktop_app.documents.photo import PhotoDocument
from desktop_app.editors.editor import Editor
from desktop_app.runtime.engines import Engines
from desktop_app.scheduling.scheduler import Lane
from desktop_app.snapshots.photo import PhotoSnapshot, in_order
from desktop_app.snapshots.steps.clean import CleanStep
from desktop_app.snapshots.steps.step import Stage
from desktop_app.snapshots.tiles import Tiles, tiles_over

_LOOSEST = DamageSettings(sensitivity=100)


class DamageEditor:
    def __init__(self, editor: Editor[PhotoDocument]) -> None:
        self._editor = editor
        self.reset()

    def reset(self) -> None:
        self._map: dict[Bounds, np.ndarray] | None = None
        """The tiles of the damage map in which any sensitivity finds something."""
        self._added = self._erased = Tiles(Bounds(0, 0, 1, 1))
        """The user's corrections, which outlast a change of sensitivity."""

    @property
    def settings(self) -> DamageSettings | None:
        """The settings of the marks in the mask, if these can be changed."""
        return None if self._map is None else self._editor.document.found_with

    @property
    def added(self) -> Tiles | None:
        """What the user has brushed beyond the found marks, if those are known."""
        return None if self.settings is None else self._brushed_beyond(self._found(self.settings))

    def find(self) -> None:
        job = partial(_damage_map, self._editor.document.snapshot(), self._editor.engines)
        self._editor.submit(Lane.MODELS, "damage", job, self._show, tr("Looking for damage…"))

    def adjust(self, gesture: object, **changes: int) -> None:
        if settings := self.settings:
            self._mark(dataclasses.replace(settings, **changes), gesture)

    def _show(self, damage_map: dict[Bounds, np.ndarray]) -> None:
        self._editor.document.end_stroke()
        if self.settings is None:
            self.reset()
        self._map = damage_map
        settings = self.settings or DamageSettings()
        self._mark(settings)
        if not self._found(settings).held:
            self._editor.noticed.emit(tr("No damage was found. A higher sensitivity finds fainter marks."), [])

    def _found(self, settings: DamageSettings | None) -> Tiles:
        found = {tile: mask(part, settings) for tile, part in (self._map or {}).items()} if settings else {}
        held = {tile: part.view(np.uint8) for tile, part in found.items() if part.any()}
        return Tiles(self._editor.document.mask.bounds, held)

    def _brushed_beyond(self, found: Tiles) -> Tiles:
        return self._editor.document.brushed.without(found.without(self._added))

    def _mark(self, settings: DamageSettings, gesture: object = None) -> None:
        document = self._editor.document
        brushed, found, union = document.brushed, self._found(self.settings), partial(Tiles.union, document.mask.bounds)
        self._added = self._brushed_beyond(found)
        self._erased = union([self._erased, found]).without(brushed)
        document.replace_mask(union([self._added, self._found(settings).without(self._erased)]), settings, gesture)


def _damage_map(photo: PhotoSnapshot, engines: Engines, progress: Progress) -> dict[Bounds, np.ndarray]:
    """Look at the photo as the next repair would get it."""
    probe = CleanStep()
    photo = replace(photo, steps=tuple(step for step in photo.steps if step.stage <= Stage.NEGATIVE)).finished(engines)
    probed = replace(photo, steps=in_order([*photo.steps, probe]))
    found = probe.placed(photo.framing).damage_map(probed.input_of(probe), engines, progress)
    whole = Bounds.of(found)
    return {tile: part.copy() for tile in tiles_over(whole, whole) if mask(part := found[tile.slices], _LOOSEST).any()}
