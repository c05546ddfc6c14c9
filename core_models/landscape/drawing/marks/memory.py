"""Pixels that were rasterised before. An edit leaves most of them as they were, even under the network's rim."""

import threading
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.drawing.marks.figure import Figure
from core_models.landscape.drawing.marks.rasterizer import PLANES, lay_planes, raster_of
from core_models.landscape.raster import Raster

_CELL = 16
_BLOCK = 16
"""In cells. A block takes 2 MB."""
_MIXER = np.int64(0x5851F42D4C957F2D)
_lock = threading.Lock()


def rasterize_changed(figures: Sequence[Figure], bounds: Bounds) -> Raster:
    """Return what `rasterize_figures` does at scale 1. Cells under the same figures as last time are not laid again."""
    cells, area = bounds.cells(_CELL, _CELL), bounds.on_grid(_CELL)
    figures = [figure for figure in figures if figure.bounds.meets(area)]
    keys = np.ones((cells.height, cells.width), np.int64)
    for figure in figures:
        under = keys[figure.bounds.cells(_CELL, _CELL).clipped(cells).inside(cells).slices]
        under *= _MIXER
        under += figure.fingerprint
    planes, is_stale = np.empty((area.height, area.width, PLANES), np.float32), np.empty(keys.shape, bool)
    with _lock:
        for (old_keys, old_planes), there, here in _blocks_under(cells):
            is_stale[here.slices] = old_keys[there.slices] != keys[here.slices]
            if not is_stale[here.slices].all():
                planes[_pixels(here).slices] = old_planes[_pixels(there).slices]
    if stale := Bounds.around(is_stale):
        planes[_pixels(stale).slices] = part = lay_planes(figures, _pixels(stale).moved(*area[:2]))
        with _lock:
            for (old_keys, old_planes), there, here in _blocks_under(stale.moved(*cells[:2])):
                old_keys[there.slices] = keys[stale.slices][here.slices]
                old_planes[_pixels(there).slices] = part[_pixels(here).slices]
    return raster_of(planes[bounds.inside(area).slices])


def forget_rasters() -> None:
    _block.cache_clear()


def _blocks_under(cells: Bounds) -> list[tuple[tuple[np.ndarray, np.ndarray], Bounds, Bounds]]:
    """Return each block with the cells that it shares with these, counted from its corner and from theirs."""
    return [
        (_block(*block[:2]), block.clipped(cells).inside(block), block.clipped(cells).inside(cells))
        for block in cells.on_grid(_BLOCK).tiles(_BLOCK, _BLOCK)
    ]


@lru_cache(48)
def _block(left: int, top: int) -> tuple[np.ndarray, np.ndarray]:
    """A hash of the figures that each cell shows, which is 0 until it has been drawn, and its pixels."""
    return np.zeros((_BLOCK, _BLOCK), np.int64), np.empty((_BLOCK * _CELL, _BLOCK * _CELL, PLANES), np.float32)


def _pixels(cells: Bounds) -> Bounds:
    return Bounds(*(_CELL * edge for edge in cells))
