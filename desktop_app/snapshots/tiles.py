"""A mask as the tiles that hold any of it, so that handing a huge one to another thread copies next to nothing."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, reduce
from itertools import accumulate, pairwise

import numpy as np

from core_models.bounds import Bounds

_SIDE = 256


class Tiles:
    def __init__(self, bounds: Bounds, held: Mapping[Bounds, np.ndarray] | None = None) -> None:
        self.bounds = bounds
        self.held = dict(sorted((held or {}).items()))
        """uint8 arrays of 0 and 1 that nothing changes, in a fixed order. All else is zero."""

    @staticmethod
    def of(values: np.ndarray, area: Bounds | None = None, bounds: Bounds | None = None) -> "Tiles":
        """Tile a whole mask, or the `area` of one of size `bounds`, which must lie on the tiles' grid."""
        area = area or Bounds.of(values)
        parts = {tile: values[tile.inside(area).slices] for tile in tiles_over(area, area)}
        return Tiles(bounds or area, {tile: (part > 0).view(np.uint8) for tile, part in parts.items() if part.any()})

    @staticmethod
    def union(bounds: Bounds, masks: Iterable["Tiles"]) -> "Tiles":
        held: dict[Bounds, np.ndarray] = {}
        for mask in masks:
            held |= {tile: part | held[tile] if tile in held else part for tile, part in mask.held.items()}
        return Tiles(bounds, held)

    @property
    def area(self) -> Bounds:
        """The box around the tiles that hold anything. For an empty mask it is the first tile."""
        return reduce(Bounds.joined, self.held or [next(tiles_over(self.bounds, self.bounds))])

    @cached_property
    def spans(self) -> dict[Bounds, slice]:
        """Where each tile's set pixels come in a list of them all."""
        ends = accumulate((int(np.count_nonzero(part)) for part in self.held.values()), initial=0)
        return {tile: slice(*span) for tile, span in zip(self.held, pairwise(ends), strict=True)}

    def without(self, other: "Tiles") -> "Tiles":
        """Return the pixels that `other` lacks: this very mask if the two do not overlap."""
        cut = {tile: self.held[tile] > other.held[tile] for tile in self.held.keys() & other.held}
        if all(np.array_equal(part, self.held[tile]) for tile, part in cut.items()):
            return self
        held = self.held | {tile: part.view(np.uint8) for tile, part in cut.items()}
        return Tiles(self.bounds, {tile: part for tile, part in held.items() if tile not in cut or part.any()})

    def updated(self, values: np.ndarray, changed: set[Bounds]) -> "Tiles":
        held = {tile: part for tile, part in self.held.items() if tile not in changed}
        copies = {tile: values[tile.slices].astype(np.uint8) for tile in changed}
        held |= {tile: part for tile, part in copies.items() if np.count_nonzero(part)}
        return Tiles(self.bounds, held)

    def dense(self, dtype: type = bool, area: Bounds | None = None) -> np.ndarray:
        """Return the whole mask, or an `area` that holds all its tiles."""
        area = area or self.bounds
        values: np.ndarray = np.zeros((area.height, area.width), dtype)
        for tile, part in self.held.items():
            values[tile.inside(area).slices] = part
        return values


def tiles_over(area: Bounds, whole: Bounds) -> Iterator[Bounds]:
    return area.on_grid(_SIDE).clipped(whole).tiles(_SIDE, _SIDE)
