import zlib
from dataclasses import replace
from functools import reduce

import numpy as np
from PySide6.QtCore import QSignalBlocker

from core_models.bounds import Bounds, union
from core_models.imaging import Metadata, Picture
from desktop_app.documents.document import Document
from desktop_app.documents.history import Edit
from desktop_app.documents.raster import Mask
from desktop_app.projects.snapshots import RepairSnapshot
from desktop_app.tiles import Tiles


class RepairDocument(Document[RepairSnapshot]):
    def __init__(self, snapshot: RepairSnapshot) -> None:
        super().__init__(snapshot)
        self.source, self.repaired, self.faces = snapshot.source, snapshot.repaired, snapshot.faces
        self.mask = Mask(snapshot.mask, lambda _: self.changed.emit())
        self.invented = Mask(snapshot.invented, lambda _: None)
        self.unshown: Bounds | None = None
        """Where `repaired` has changed since the workspace last cleared this."""

    @property
    def size(self) -> tuple[int, int]:
        return self.source.size

    def snapshot(self) -> RepairSnapshot:
        return RepairSnapshot(
            name=self.name,
            source_path=self.source_path,
            model=self.model,
            source=self.source,
            repaired=self.repaired,
            mask=self.mask.tiles,
            invented=self.invented.tiles,
            faces=self.faces,
        )

    def draw(self, area: Bounds, where: np.ndarray, value: int | np.ndarray) -> None:
        self.mask.write(area, where, value)

    def end_stroke(self) -> None:
        self._end_stroke_on(self.mask)

    def replace_mask(self, mask: Tiles) -> None:
        self.end_stroke()
        with QSignalBlocker(self):  # The stroke's end says it once.
            for tile in {*self.mask.tiles.held, *mask.held}:
                self.draw(tile, np.ones((tile.height, tile.width), bool), mask.held.get(tile, 0))
        self.end_stroke()

    def accept_repair(self, repaired: Picture) -> None:
        """Take the result of repairing the present mask, which is then spent. Undo brings both back."""
        self.end_stroke()
        if not self.mask.tiles.held:
            return
        area = reduce(Bounds.joined, self.mask.tiles.held)
        where = self.mask.values[area.slices] > 0
        packed = zlib.compress(np.packbits(where).tobytes(), 1)
        before, after = ((each.pixels[area.slices][where], each.metadata) for each in (self.repaired, repaired))
        self.repaired, self.unshown = repaired, union(self.unshown, area)
        self.invented.write(area, where, 1)
        self.mask.write(area, where, 0)
        strokes = [edit for raster in (self.invented, self.mask) if (edit := raster.end_stroke())]

        def restore(values: np.ndarray, metadata: Metadata) -> None:
            bits = np.unpackbits(np.frombuffer(zlib.decompress(packed), np.uint8), count=area.width * area.height)
            pixels = self.repaired.pixels.copy()
            pixels[area.slices][bits.view(bool).reshape(area.height, area.width)] = values
            self.repaired = replace(self.repaired, pixels=pixels, metadata=metadata)
            self.unshown = union(self.unshown, area)
            for stroke in strokes:
                stroke.undo()  # A stroke's difference is its own inverse.

        size = 2 * before[0].nbytes + len(packed) + sum(stroke.size for stroke in strokes)
        self._record(Edit(lambda: restore(*before), lambda: restore(*after), size))
