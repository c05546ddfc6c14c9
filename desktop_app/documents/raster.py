"""A mask or label map that is drawn on in place, and remembers each stroke as a small difference."""

import zlib
from collections.abc import Callable
from functools import reduce

import numpy as np

from core_models.bounds import Bounds
from desktop_app.documents.history import Edit

_TILE = 256


class Raster:
    def __init__(self, values: np.ndarray, on_change: Callable[[Bounds], None]) -> None:
        self.values = values.astype(np.uint8)
        self.bounds = Bounds.of(values)
        self._on_change = on_change
        self._before: dict[Bounds, np.ndarray] = {}

    @property
    def in_stroke(self) -> bool:
        return bool(self._before)

    def write(self, area: Bounds, where: np.ndarray, value: int | np.ndarray) -> None:
        """Set the pixels of `area`, which lies within the raster, that `where` marks."""
        where = where & (self.values[area.slices] != value)
        if (changed := Bounds.around(where)) is None:
            return
        changed = changed.moved(area.left, area.top)
        grid = Bounds(changed.left // _TILE * _TILE, changed.top // _TILE * _TILE, changed.right, changed.bottom)
        for corner in grid.tiles(_TILE, _TILE):
            tile = Bounds(0, 0, _TILE, _TILE).moved(corner.left, corner.top).clipped(self.bounds)
            if tile not in self._before:
                self._before[tile] = self.values[tile.slices].copy()
        np.copyto(self.values[area.slices], value, "unsafe", where)
        self._on_change(changed)

    def end_stroke(self) -> Edit | None:
        """All writes since the last call, as one step."""
        differences = {tile: before ^ self.values[tile.slices] for tile, before in self._before.items()}
        packed = {tile: zlib.compress(each.tobytes(), 1) for tile, each in differences.items() if each.any()}
        self._before = {}
        if not packed:
            return None
        touched = [(Bounds.around(differences[tile]) or tile).moved(tile.left, tile.top) for tile in packed]
        changed = reduce(Bounds.joined, touched)

        def toggle() -> None:
            for tile, data in packed.items():
                self.values[tile.slices] ^= np.frombuffer(zlib.decompress(data), np.uint8).reshape(tile.height, -1)
            self._on_change(changed)

        return Edit(toggle, toggle, sum(map(len, packed.values())))
