"""A mask that is drawn on in place, and remembers each stroke as a small difference."""

import zlib
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from core_models.bounds import Bounds
from desktop_app.documents.history import Edit
from desktop_app.snapshots.tiles import Tiles, tiles_over


class Mask:
    """0 and 1 on a scan of any size. What it costs depends on how much is brushed."""

    def __init__(self, tiles: Tiles, on_change: Callable[[], None] = lambda: None) -> None:
        self.values, self.bounds = tiles.dense(np.uint8), tiles.bounds
        self._on_change = on_change
        self._before: dict[Bounds, np.ndarray] = {}
        """The tiles that the stroke has touched, as they were, at a bit to a pixel."""
        self.levels = [self.values]
        """For the screen: each half the size of the one before, with every speck kept."""
        while max(self.levels[-1].shape) > 256:
            self.levels.append(np.zeros([-(-side // 2) for side in self.levels[-1].shape], np.uint8))
        self._tiles = tiles
        self._changed: set[Bounds] = set()
        for tile in tiles.held:
            self._shrink(tile)

    @property
    def in_stroke(self) -> bool:
        return bool(self._before)

    def write(self, area: Bounds, where: np.ndarray, value: int | np.ndarray) -> None:
        """Set the pixels of `area`, which lies within the mask, that `where` marks."""
        where = where & (self.values[area.slices] != value)
        if (changed := Bounds.around(where)) is None:
            return
        changed = changed.moved(area.left, area.top)
        for tile in tiles_over(changed, self.bounds):
            if tile not in self._before:
                self._before[tile] = np.packbits(self.values[tile.slices], 1)
        np.copyto(self.values[area.slices], value, "unsafe", where)
        self._wrote(changed)
        self._on_change()

    def end_stroke(self) -> Edit | None:
        """All writes since the last call, as one step. Whoever undoes or redoes it announces the change."""
        differences = {tile: before ^ np.packbits(self.values[tile.slices], 1) for tile, before in self._before.items()}
        packed = {tile: pack_runs(each) for tile, each in differences.items() if each.any()}
        self._before = {}

        def toggle() -> None:
            for tile, data in packed.items():
                bits = np.frombuffer(zlib.decompress(data), np.uint8).reshape(tile.height, -1)
                self.values[tile.slices] ^= np.unpackbits(bits, 1, tile.width)
                self._wrote(tile)

        return Edit(toggle, toggle, sum(map(len, packed.values()))) if packed else None

    @property
    def tiles(self) -> Tiles:
        if self._changed:
            self._tiles, self._changed = self._tiles.updated(self.values, self._changed), set()
        return self._tiles

    def replace(self, tiles: Tiles) -> None:
        """Take on another mask, outside any stroke and without calling `on_change`."""
        old, self._tiles = self.tiles.held, tiles
        for tile in {*old, *tiles.held}:
            if old.get(tile) is not tiles.held.get(tile):
                self.values[tile.slices] = tiles.held.get(tile, 0)
                self._shrink(tile)

    def _wrote(self, area: Bounds) -> None:
        self._changed.update(tiles_over(area, self.bounds))
        self._shrink(area)

    def _shrink(self, area: Bounds) -> None:
        for below, level in pairwise(self.levels):
            pixels, area = below[area.on_grid(2).slices], area.cells(2, 2)
            cells = level[area.slices]
            cells[:] = pixels[::2, ::2]
            for others in (pixels[1::2, ::2], pixels[::2, 1::2], pixels[1::2, 1::2]):
                cells[: others.shape[0], : others.shape[1]] |= others


def pack_runs(values: np.ndarray) -> bytes:
    """Return the values as zlib data, packed quickly by their runs alone."""
    packer = zlib.compressobj(1, strategy=zlib.Z_RLE)
    return packer.compress(values.tobytes()) + packer.flush()
