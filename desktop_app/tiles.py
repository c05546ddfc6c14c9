"""A mask as the tiles that hold any of it, so that handing a huge one to the worker copies next to nothing."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from core_models.bounds import Bounds

_SIDE = 256


@dataclass(frozen=True, eq=False)
class Tiles:
    bounds: Bounds
    held: Mapping[Bounds, np.ndarray] = field(default_factory=dict)
    """Nothing changes these arrays. All else is zero."""

    @staticmethod
    def of(values: np.ndarray) -> "Tiles":
        whole = Bounds.of(values)
        return Tiles(whole).updated(values, set(tiles_over(whole, whole)))

    def updated(self, values: np.ndarray, changed: set[Bounds]) -> "Tiles":
        held = {tile: part for tile, part in self.held.items() if tile not in changed}
        held |= {tile: values[tile.slices].astype(np.uint8) for tile in changed if values[tile.slices].any()}
        return Tiles(self.bounds, held)

    def dense(self, dtype: type = bool) -> np.ndarray:
        values: np.ndarray = np.zeros((self.bounds.height, self.bounds.width), dtype)
        for tile, part in self.held.items():
            values[tile.slices] = part
        return values


def tiles_over(area: Bounds, whole: Bounds) -> Iterator[Bounds]:
    return area.on_grid(_SIDE).clipped(whole).tiles(_SIDE, _SIDE)
