from dataclasses import replace
from itertools import takewhile
from weakref import WeakKeyDictionary

from core_models.bounds import Bounds
from core_models.landscape.editing.edits import Edit, Patch
from core_models.landscape.editing.study import unit_of
from desktop_app.documents.document import Document
from desktop_app.snapshots.painting import PaintingSnapshot


class PaintingDocument(Document[PaintingSnapshot]):
    """An edit is replaced when what lies under it changes, so the patch that one has made stays right for it."""

    def __init__(self, snapshot: PaintingSnapshot) -> None:
        super().__init__(snapshot)
        self.source, self.reading, self.edits = snapshot.source, snapshot.reading, snapshot.edits
        self._patches: WeakKeyDictionary[Edit, Patch] = WeakKeyDictionary()
        self.take_work(snapshot)

    @property
    def size(self) -> tuple[int, int]:
        return self.source.size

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
        self._patches[edit] = self.snapshot().within(Bounds(0, 0, 1, 1).moved(*edit.area[:2]))

    def add(self, edit: Edit) -> None:
        self.change(size=self._size_of([edit]), edits=(*self.edits, edit))

    def revise(self, index: int, edit: Edit | None, gesture: object = None) -> None:
        """Put an edit in the place of another, or take that back. Later ones that lie over it are painted again."""
        unit = unit_of(self.reading) if self.reading else 1
        stale, edits = [self.edits[index]], [*self.edits[:index], *filter(None, [edit])]
        for later in self.edits[index + 1 :]:
            if any(later.reach(unit).meets(each.reach(unit)) for each in stale):
                stale.append(later := replace(later))
            edits.append(later)
        self.change(gesture, self._size_of(stale), edits=tuple(edits))

    def _size_of(self, edits: list[Edit]) -> int:
        return sum(edit.mask.size for edit in edits) * (2 + 3 * self.source.pixels.itemsize)
