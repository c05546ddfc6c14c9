"""A real painting and the edits made to it."""

import dataclasses
from functools import lru_cache
from typing import Self

import numpy as np
from msgspec.structs import replace

from core_models.bounds import Bounds
from core_models.imaging import Picture
from core_models.imaging.xmp import ALTERED_PHOTO, marked, with_source_checksum
from core_models.landscape.editing.edits import Edit, Patch, pasted
from core_models.landscape.editing.study import Study, in_color
from core_models.landscape.label_maps import check_canvas
from core_models.landscape.reading import Part, Reading, read_painting
from core_models.landscape.reading.reader import ENCODER
from core_models.progress import Progress, no_progress, part_of
from desktop_app.runtime.engines import Engines
from desktop_app.snapshots.snapshot import Layer, Original, Snapshot

METHOD = "patch search"
"""What an export's metadata and a batch's report name in place of a model."""
_study = lru_cache(1)(Study)


class PaintingSnapshot(Snapshot, frozen=True, kw_only=True, tag="painting"):
    source: Picture
    reading: Reading | None = None
    edits: tuple[Edit, ...] = ()
    patches: tuple[Patch, ...] = ()
    """What the edits made, for as many of the first as are done."""

    @staticmethod
    def of(picture: Picture, name: str, original: Original | None = None) -> "PaintingSnapshot":
        check_canvas(name, *picture.size)
        return PaintingSnapshot(name=name, original=original, source=in_color(picture))

    @property
    def is_pending(self) -> bool:
        return len(self.patches) < len(self.edits)

    @property
    def result_name(self) -> str:
        return "altered"

    def read(self, engines: Engines, progress: Progress = no_progress) -> Self:
        """Return the snapshot with a reading."""
        if self.reading:
            return self
        return replace(self, reading=read_painting(self.source.srgb8(), progress, engines.encoder(ENCODER)))

    def advanced(self, engines: Engines, progress: Progress = no_progress) -> Self:
        """Carry out the first edit that is pending."""
        from core_models.landscape.editing.pipeline import carry_out  # It loads SciPy.

        work = self.read(engines, progress)
        now = work.within(Bounds.of(self.source.pixels))
        marks = tuple(edit for edit in self.edits if edit.action == "mark")  # Later ones too.
        if (edit := self.edits[len(self.patches)]).foliage or edit.action == "remove":
            engines.encoder(ENCODER)  # These look at the passage again, and the project may come from another machine.
        patch = carry_out(_study(self.source, work.reading, marks, engines.encoder_folder), now, edit, progress)
        return replace(work, patches=(*self.patches, patch))

    def finished(self, engines: Engines, progress: Progress = no_progress) -> Self:
        work, count = self, len(self.edits) - len(self.patches)
        for done in range(count):
            work = work.advanced(engines, part_of(progress, done / count, (done + 1) / count))
        return work

    def within(self, area: Bounds) -> Patch:
        """Return the pixels and parts of an area as they are now. The painting must have been read."""
        assert self.reading
        return pasted(Patch(area, self.source.pixels[area.slices], self.reading.parts[area.slices]), self.patches)

    def result(self, progress: Progress = no_progress) -> Picture:
        pixels = self.within(Bounds.of(self.source.pixels)).pixels if self.patches else self.source.pixels
        metadata = marked(self.source.metadata, "altered", METHOD, ALTERED_PHOTO)
        if self.original:
            metadata = with_source_checksum(metadata, self.original.sha256)
        return dataclasses.replace(self.source, pixels=pixels, metadata=metadata)

    def layers(self, progress: Progress, quick: bool) -> list[Layer]:
        if quick or not self.patches:
            return [Layer("source", self.source)]
        return [Layer("result", self.result(progress)), Layer("source", self.source, False)]

    def check(self) -> None:
        pixels, alpha, whole = self.source.pixels, self.source.alpha, Bounds.of(self.source.pixels)
        if pixels.shape[2] != 3 or (alpha is not None and alpha.shape != pixels.shape[:2]):
            raise ValueError("the source is not a colour picture")
        if len(self.patches) > (len(self.edits) if self.reading else 0):
            raise ValueError("a patch has no edit or no reading")
        if self.reading and not 1 <= self.reading.zoom <= max(whole):
            raise ValueError("the reading has an impossible zoom")
        maps = [(edit.area, edit.mask) for edit in self.edits] + [(patch.area, patch.parts) for patch in self.patches]
        for area, values in maps + ([(whole, self.reading.parts)] if self.reading else []):
            fits = area.clipped(whole) == area and values.shape == (area.height, area.width)
            if not fits or values.dtype != np.uint8 or values.max() >= len(Part):
                raise ValueError("a mask or a map of parts does not fit the painting")
        if any(
            (each.pixels.shape, each.pixels.dtype) != ((*each.parts.shape, 3), pixels.dtype) for each in self.patches
        ):
            raise ValueError("a patch does not fit its area")
