"""Figures as pixels."""

from collections.abc import Iterable

import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.drawing.marks import grain
from core_models.landscape.drawing.marks.figure import CELL_CHANNELS, Figure
from core_models.landscape.raster import Raster

_BARE_PAPER = np.array([0, 0, 1, 1, 1, 0, 0, 0], np.float32)


def rasterize_figures(figures: Iterable[Figure], bounds: Bounds, scale: float = 1) -> Raster:
    """Lay figures down in order. `bounds` is in pixels of the scaled picture, and may reach past the canvas.

    A pixel depends on its position alone, so tiles join exactly.
    """
    from core_models.landscape.drawing.marks.kernels import Tile, lay_marks  # numba takes long to import.
    from core_models.landscape.drawing.marks.occlusion import note_rock

    planes = np.empty((bounds.height, bounds.width, len(_BARE_PAPER)), np.float32)
    planes.reshape(bounds.height, bounds.width * len(_BARE_PAPER))[:] = np.tile(_BARE_PAPER, bounds.width)
    depth, place = np.zeros((2, bounds.height, bounds.width), np.float32)
    spans = np.tile([bounds.width, 0], (bounds.height, 1))
    noise = grain.surface(1 if scale < 1.5 else 2 if scale < 3 else 4), grain.clouds()
    left, top, right, bottom = (edge / scale for edge in bounds.grown(2))
    front, seen = np.zeros((bounds.height, bounds.width), np.int32), []
    for number, figure in enumerate(figures):
        box, x, y = figure.box, float(figure.x), float(figure.y)
        if box[0] + x < right and box[2] + x > left and box[1] + y < bottom and box[3] + y > top:
            view = bounds.left - x * scale, bounds.top - y * scale, float(scale)
            note_rock(front, number, figure.marks, figure.points, figure.cells, view)
            seen.append((number, figure, view))
    for number, figure, view in seen:
        room = np.empty(len(figure.points)), np.empty((len(figure.cells) + 1, CELL_CHANNELS), np.float32)
        tile = Tile(planes, depth, place, spans, front, number, *room, *noise)
        lay_marks(tile, figure.marks, figure.points, figure.cells, view)
    return Raster(planes[..., 0], planes[..., 1], planes[..., 2:5], planes[..., 5])
