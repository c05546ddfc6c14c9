"""`danqing paint MAP --from PAINTING`."""

from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from core_models.errors import InputError, Note
from core_models.imaging import read_picture
from core_models.imaging.reading import IMAGE_SUFFIXES
from core_models.landscape.editing.from_map import edits_between, is_blurred
from core_models.landscape.label_maps import read_labels, trace_painting
from core_models.progress import Progress, part_of
from desktop_app.batch.item import Item
from desktop_app.batch.operations import BatchResult, Operation
from desktop_app.runtime.engines import Engines
from desktop_app.snapshots.painting import METHOD, PaintingSnapshot
from desktop_app.snapshots.snapshot import Original

_MOST_CHANGED = 0.5
"""A map that differs from the painting's own in a larger share of its pixels is taken to be another's."""


@dataclass(frozen=True)
class Alter(Operation):
    """The inputs are edited label maps, and the sidecars their paintings."""

    action = "altered"
    sidecar_suffixes = IMAGE_SUFFIXES
    is_exact = True
    seed: int = 0

    def load(self, engines: Engines) -> str:
        return METHOD

    def options(self) -> list[str]:
        return [f"seed={self.seed}"]

    def apply(self, engines: Engines, item: Item, sidecar: Path | None, progress: Progress) -> BatchResult:
        if sidecar is None:
            raise InputError("No painting has the name of {name}.", name=item.label)
        picture, labels = read_picture(sidecar), read_labels(item.source, item.page or 0)
        if labels.shape != picture.pixels.shape[:2]:
            raise InputError(
                "{name} is not the size of {painting}; edit the map that “danqing label” makes of it.",
                name=item.label,
                painting=sidecar.name,
            )
        if is_blurred(read_picture(item.source, item.page or 0).pixels):
            raise InputError(
                "The colours of {name} are blurred, which hides its changes; use a hard brush, and save it as PNG.",
                name=item.label,
            )
        own = trace_painting(picture, sidecar.name)
        if (own != labels).mean() > _MOST_CHANGED:
            raise InputError(
                "Most of {name} differs from the map of {painting}; edit the map that “danqing label” makes of it.",
                name=item.label,
                painting=sidecar.name,
            )
        work = PaintingSnapshot.of(picture, sidecar.name, Original.of(sidecar)).read(engines, part_of(progress, 0, 0.2))
        assert work.reading
        work = replace(work, edits=tuple(edits_between(own, labels, work.reading, self.seed)))
        notes = () if work.edits else (Note("asks for no change outside writing and seals"),)
        return BatchResult(work.finished(engines, part_of(progress, 0.2, 1)).result(), METHOD, notes)
