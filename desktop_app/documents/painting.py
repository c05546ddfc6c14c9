from dataclasses import replace
from itertools import takewhile
from weakref import WeakKeyDictionary

from core_models.bounds import Bounds
from core_models.landscape.editing.edits import Edit, Patch
from desktop_app.documents.document import Document
from desktop_app.snapshots.painting import PaintingSnapshot


class PaintingDocument(Document[PaintingSnapshot]):
    """Edits come and go at the end of the list only, so the patch that one has made stays right for it."""

    def __init__(self, snapshot: PaintingSnapshot) -> None:
        super().__init__(snapshot)
        self.source, self.reading, self.edits = snapshot.source, snapshot.reading, snapshot.edits
        self._patches: WeakKeyDictionary[Edit, Patch] = WeakKeyDictionary()
        self.take_work(snapshot)

    @property
    def size(self) -> tuple[int, int]:
        return self.source.size

    @property
    def can_vary(self) -> bool:
        return bool(self.edits) and self.edits[-1].is_random

    def snapshot(self) -> PaintingSnapshot:
        return PaintingSnapshot(
            name=self.name,
            original=self.original,
            source=self.source,
            reading=self.reading,
            edits=self.edits,
            patches=tuple(self._patches[edit] for edit in takewhile(self._patches.__contains__, self.edits)),
        )

    def take_work(self, snapshot: PaintingSnapshot) -> None:
        """Keep what has been worked out for a snapshot. That is no undo step."""
        self.reading = snapshot.reading
        self._patches.update(zip(snapshot.edits, snapshot.patches, strict=False))

    def pass_over(self, edit: Edit) -> None:
        """Give the first pending edit a patch that changes nothing."""
        self._patches[edit] = self.snapshot().within(Bounds(0, 0, 1, 1))

    def add(self, edit: Edit) -> None:
        self._set_last(self.edits, edit)

    def vary(self) -> None:
        """Paint the last edit another way."""
        if self.can_vary:
            self._set_last(self.edits[:-1], replace(self.edits[-1], seed=self.edits[-1].seed + 1))

    def _set_last(self, earlier: tuple[Edit, ...], edit: Edit) -> None:
        self.change(size=edit.mask.size * (2 + 3 * self.source.pixels.itemsize), edits=(*earlier, edit))
