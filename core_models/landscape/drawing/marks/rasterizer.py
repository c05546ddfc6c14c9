"""Figures as pixels."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import partial

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.drawing.interruption import checkpoint
from core_models.landscape.drawing.marks import grain
from core_models.landscape.drawing.marks.figure import CELL_CHANNELS, Figure
from core_models.landscape.raster import Raster

_BARE_PAPER = np.array([0, 0, 1, 1, 1, 0, 0, 0], np.float32)
PLANES = len(_BARE_PAPER)
_SMALLEST_STRIP = 2500
"""In pixels. A smaller one is not worth a thread."""


def rasterize_figures(figures: Iterable[Figure], bounds: Bounds, scale: float = 1) -> Raster:
    """Lay figures down in order. `bounds` is in pixels of the scaled picture, and may reach past the canvas.

    A pixel depends on its position alone, so tiles join exactly.
    """
    return raster_of(lay_planes(figures, bounds, scale))


def raster_of(planes: np.ndarray) -> Raster:
    """Each part gets an array of its own, as arithmetic on interleaved planes is slow."""
    pigment = np.dstack([planes[..., channel] for channel in (2, 3, 4)])
    return Raster(planes[..., 0].copy(), planes[..., 1].copy(), pigment, planes[..., 5].copy())


def lay_planes(figures: Iterable[Figure], bounds: Bounds, scale: float = 1) -> np.ndarray:
    """Return the picture as the kernels hold it: float32 (H, W, PLANES)."""
    left, top, right, bottom = (edge / scale for edge in bounds.grown(2))
    figures = [
        each
        for each in figures
        if each.box[0] + each.x < right
        and each.box[2] + each.x > left
        and each.box[1] + each.y < bottom
        and each.box[3] + each.y > top
    ]
    planes = np.empty((bounds.height, bounds.width, PLANES), np.float32)
    cores = min(cv2.getNumThreads(), bounds.width * bounds.height // _SMALLEST_STRIP, len(figures))
    if cores < 2:
        _lay(figures, bounds, scale, planes)
    else:
        # Sky is quicker than rock, so a large area has more strips than there are cores.
        strips = bounds.tiles(bounds.width, min(-(-bounds.height // cores), max(bounds.height // (2 * cores), 96)))
        with ThreadPoolExecutor(cores) as pool:
            parts = (partial(_lay, figures, strip, scale, planes[strip.inside(bounds).slices]) for strip in strips)
            for job in [pool.submit(copy_context().run, part) for part in parts]:
                job.result()
    return planes


def _lay(figures: list[Figure], bounds: Bounds, scale: float, planes: np.ndarray) -> None:
    from core_models.landscape.drawing.marks.kernels import BATCH, LANES, Tile, lay_marks  # numba is slow to import.
    from core_models.landscape.drawing.marks.occlusion import note_rock

    planes.reshape(bounds.height, bounds.width * PLANES)[:] = np.tile(_BARE_PAPER, bounds.width)
    depth, place = np.zeros((2, bounds.height, bounds.width + LANES), np.float32)
    spans = np.tile([bounds.width, 0], (bounds.height, 1))
    lists = np.empty((depth.size + 1, 2), np.uint32), np.zeros(1, BATCH)
    noise = grain.surface(1 if scale < 1.5 else 2 if scale < 3 else 4), grain.clouds().ravel()
    top, bottom = (bounds.top - 2) / scale, (bounds.bottom + 2) / scale
    front, seen = np.zeros((bounds.height, bounds.width), np.int32), []
    for number, figure in enumerate(figures):
        box, x, y = figure.box, float(figure.x), float(figure.y)
        if box[1] + y < bottom and box[3] + y > top:
            view = bounds.left - x * scale, bounds.top - y * scale, float(scale)
            note_rock(front, number, figure.marks, figure.points, figure.cells, view)
            seen.append((number, figure, view))
    for number, figure, view in seen:
        checkpoint()
        room = np.empty(len(figure.points)), np.empty((len(figure.cells) + 1, CELL_CHANNELS), np.float32)
        tile = Tile(planes, depth, place, spans, front, number, *room, *lists, *noise)
        lay_marks(tile, figure.marks, figure.points, figure.cells, view)
