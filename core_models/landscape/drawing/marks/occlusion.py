"""Finds the pixels that nearer rock will hide, so that the rasteriser need not paint what lies behind them."""

import math

import numpy as np
from numba import njit

from core_models.landscape.drawing.marks.figure import Clip, Kind

_RIM = 1.5
"""Rock is taken to be opaque only this many canvas pixels inside its ragged outline."""


@njit(inline="always", error_model="numpy")
def _inside(points: np.ndarray, y: float) -> tuple[float, float]:
    """The stretch of a row that lies in a closed polygon. It is empty unless there is just one."""
    count, low, high = 0, 1e9, -1e9
    for index in range(1, len(points)):
        x0, y0, x1, y1 = points[index - 1, 0], points[index - 1, 1], points[index, 0], points[index, 1]
        if (y0 <= y) != (y1 <= y):
            x = x0 + (y - y0) * (x1 - x0) / (y1 - y0)
            count, low, high = count + 1, min(low, x), max(high, x)
    return (low + _RIM, high - _RIM) if count == 2 else (1e9, -1e9)


@njit(cache=True, nogil=True, error_model="numpy")
def note_rock(
    front: np.ndarray,
    number: int,
    marks: np.ndarray,
    points: np.ndarray,
    cells: np.ndarray,
    view: tuple[float, float, float],
) -> None:
    """Write a figure's `number` in `front`, int (H, W), wherever its rock is wholly opaque."""
    left, top, scale = view
    point, cell = 0, 0
    for mark in marks:
        first_point, first_cell, height, width = point, cell, mark["rows"], mark["columns"]
        point, cell = point + mark["count"], cell + height * width
        if mark["kind"] != Kind.ROCK_FILL or mark["clip"] != Clip.ANYWHERE:
            continue
        outline, (corner_x, corner_y, step) = points[first_point:point], mark["grid"]
        for row in range(max(int(mark["box"][1] * scale - top), 0), min(int(mark["box"][3] * scale - top), len(front))):
            y = (row + top + 0.5) / scale
            above, below = _inside(outline, y - _RIM), _inside(outline, y + _RIM)
            low, high = max(above[0], below[0]), min(above[1], below[1])
            level = math.floor((y - corner_y) / step)
            if low >= high or not 0 <= level < height - 1:
                continue
            for column in range(
                max(int((low - corner_x) / step), 0), min(int((high - corner_x) / step) + 1, width - 1)
            ):
                at = first_cell + level * width + column
                if min(cells[at, 0], cells[at + 1, 0], cells[at + width, 0], cells[at + width + 1, 0]) == 1:
                    start, end = max(corner_x + column * step, low), min(corner_x + (column + 1) * step, high)
                    front[row, max(math.ceil(start * scale - left), 0) : max(math.ceil(end * scale - left), 0)] = number
