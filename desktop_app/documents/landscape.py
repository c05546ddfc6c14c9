from dataclasses import replace
from typing import Any

import numpy as np

from core_models.bounds import Bounds, union
from core_models.landscape.classes import Label
from core_models.landscape.settings import REACH, PaintSettings
from desktop_app.documents.document import Document
from desktop_app.documents.history import Edit
from desktop_app.documents.raster import Raster
from desktop_app.snapshots.landscape import LandscapeSnapshot, blank_paper

_NEAR = 32
_QUICK_AREA = 200**2


class LandscapeDocument(Document[LandscapeSnapshot]):
    def __init__(self, snapshot: LandscapeSnapshot) -> None:
        super().__init__(snapshot)
        self.labels = Raster(snapshot.labels.astype(np.uint8), self._labels_changed)
        self.settings, self.locked = snapshot.settings, snapshot.locked
        self.painting, self.painted_by = snapshot.painting.copy(), snapshot.painted_by
        self.outdated = snapshot.outdated
        self._as_opened = self.history.position, snapshot
        self._under_brush: Bounds | None = None
        self.being_painted: Bounds | None = None
        """The part that the worker has in hand. None again if its result would no longer fit."""

    @property
    def size(self) -> tuple[int, int]:
        return self.labels.bounds.width, self.labels.bounds.height

    @property
    def is_being_repainted(self) -> bool:
        return union(self.outdated, self.being_painted) == self.labels.bounds

    def snapshot(self) -> LandscapeSnapshot:
        return LandscapeSnapshot(
            name=self.name,
            original=self.original,
            models=self.models,
            labels=self.labels.values.copy(),
            settings=self.settings,
            painting=self.painting.copy(),
            outdated=union(self.outdated, self.being_painted),
            painted_by=self.painted_by,
            locked=self.locked,
        )

    def undo(self) -> None:
        super().undo()
        position, opened = self._as_opened
        if self.history.position is position and opened.outdated is None:
            # The weights that painted it may be gone.
            self.painting, self.painted_by = opened.painting.copy(), opened.painted_by
            self.outdated = self.being_painted = None
            self.changed.emit()

    def draw(self, area: Bounds, where: np.ndarray, value: int | np.ndarray) -> None:
        self.labels.write(area, where & self.unlocked(area), value)

    def unlocked(self, area: Bounds) -> np.ndarray:
        return np.array([label not in self.locked for label in Label])[self.labels.values[area.slices]]

    def end_stroke(self) -> None:
        self._end_stroke_on(self.labels)

    def adjust(self, gesture: object = None, **changes: Any) -> None:
        if (settings := replace(self.settings, **changes)) != self.settings:
            self.change(gesture, settings=settings)

    def toggle_lock(self, label: int) -> None:
        self.change(locked=self.locked ^ {Label(label)})

    def extend(self, left: int, top: int, right: int, bottom: int) -> None:
        """Add bare paper. What is painted stays as it is, away from the old edges."""
        self.end_stroke()
        old = self.labels.bounds
        grown = Bounds(-left, -top, old.right + right, old.bottom + bottom)
        self._reframe(grown)
        self._record(Edit(lambda: self._reframe(old.inside(grown)), lambda: self._reframe(grown)))

    def take_outdated(self, widest: int) -> Bounds | None:
        """Hand the worker the next piece, so that a long scroll appears bit by bit.

        What was just drawn comes first, being small and quick; its wider surroundings wait for the stroke's end.
        """
        near, self._under_brush = self._under_brush, None
        if near and self.outdated and (self.labels.in_stroke or near.width * near.height < _QUICK_AREA):
            self.being_painted = near.grown(_NEAR).clipped(self.outdated)
        elif self.outdated and not self.labels.in_stroke:
            cut = self.outdated.left + widest if self.outdated.width > 1.3 * widest else self.outdated.right
            self.being_painted, rest = self.outdated._replace(right=cut), self.outdated._replace(left=cut)
            self.outdated = None if rest.is_empty else rest
        return self.being_painted

    def labels_around(self, part: Bounds) -> tuple[np.ndarray, PaintSettings, Bounds]:
        """A copy of as much of the map as `part` depends on, with the settings and the part that go with that copy."""
        near, (x, y) = part.grown(REACH).clipped(self.labels.bounds), self.settings.origin
        settings = replace(self.settings, origin=(x + near.left, y + near.top))
        return self.labels.values[near.slices].copy(), settings, part.inside(near)

    def accept_piece(self, piece: np.ndarray, painted_by: str) -> None:
        if self.being_painted:
            self.painting[self.being_painted.slices], self.painted_by = piece, painted_by
            self.being_painted = None

    def give_back_piece(self) -> None:
        self.outdated, self.being_painted = union(self.outdated, self.being_painted), None

    def _assign(self, values: dict[str, object]) -> None:
        super()._assign(values)
        if values.keys() & {"settings", "models"}:
            self.outdated, self.being_painted = self.labels.bounds, None

    def _labels_changed(self, area: Bounds) -> None:
        self.outdated = union(self.outdated, area.grown(REACH).clipped(self.labels.bounds))
        self._under_brush = union(self._under_brush, area)
        self.changed.emit()

    def _reframe(self, frame: Bounds) -> None:
        self.give_back_piece()
        self._under_brush = None
        old, kept = self.labels.bounds, frame.clipped(self.labels.bounds)
        labels = np.zeros((frame.height, frame.width), np.uint8)
        painting = blank_paper(labels.shape, self.settings)
        labels[kept.inside(frame).slices] = self.labels.values[kept.slices]
        painting[kept.inside(frame).slices] = self.painting[kept.slices]
        self.labels.values, self.labels.bounds, self.painting = labels, Bounds.of(labels), painting
        x, y = self.settings.origin
        self.settings = replace(self.settings, origin=(x + frame.left, y + frame.top))
        moved = [REACH * (before != after) for before, after in zip(old, frame, strict=True)]
        unchanged = Bounds(kept.left + moved[0], kept.top + moved[1], kept.right - moved[2], kept.bottom - moved[3])
        stale = np.ones(labels.shape, bool)
        if self.outdated is None and not unchanged.is_empty:
            stale[unchanged.inside(frame).slices] = False
        self.outdated = Bounds.around(stale)
