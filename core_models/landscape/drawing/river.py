"""The wash on the water, in the manners that have one. It is laid last, round all the rock, so it leaves no halos."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.drawing.curves import ramp, rectangle
from core_models.landscape.drawing.marks import Clip, Figure, Sketch
from core_models.landscape.drawing.marks.figure import CELL_CHANNELS
from core_models.landscape.drawing.mountains.hand import Hand

_SIDE, _STEP = 256, 16
"""The water is drawn in squares of this side, so that an edit redraws only its own, from cells this far apart."""
_DEEPEST = 420
"""Water reaches at most this far in front of a foot."""


def draw_river(mountains: Iterable[Bounds], hand: Hand, origin: tuple[int, int]) -> list[Figure]:
    """Return the water before the feet of mountains with these boxes. `origin` is that of `PaintSettings`."""
    squares = defaultdict(list)
    for box in (box.moved(*origin) for box in mountains):
        reach = _reach(box)
        wet = Bounds(box.left - reach, box.bottom - reach // 6, box.right + reach, box.bottom + reach)
        for square in wet.cells(_SIDE, _SIDE).tiles(1, 1):
            squares[square.left * _SIDE, square.top * _SIDE].append(box)
    return [_square(*at, tuple(boxes), hand).moved(-origin[0], -origin[1]) for at, boxes in sorted(squares.items())]


def _reach(box: Bounds) -> int:
    return min(3 * box.height, _DEEPEST)


@lru_cache(1024)
def _square(left: int, top: int, mountains: tuple[Bounds, ...], hand: Hand) -> Figure:
    ys, xs = np.ogrid[top : top + _SIDE + 1 : _STEP, left : left + _SIDE + 1 : _STEP]
    bare = np.ones((len(ys), len(ys)))
    for box in mountains:
        aside, ahead = np.maximum(box.left - xs, xs - box.right) / _reach(box), (ys - box.bottom) / _reach(box)
        bare *= 1 - 0.8 * ramp(aside, 1, -0.2) * ramp(ahead, -0.16, 0.02) * ramp(ahead, 1, 0.1)
    cells, sketch = np.zeros((*bare.shape, CELL_CHANNELS), np.float32), Sketch()
    cells[..., 2] = (hand.manner.water * (1 - bare)).round(3)
    cells[..., 3:6] = np.add(hand.pigments.indigo, hand.pigments.malachite) / 2
    sketch.clip, outline = Clip.OPEN, rectangle(left, top, left + _SIDE, top + _SIDE)
    sketch.graded_wash(outline, cells, (left, top, _STEP), mottle=0.35, grain=70, stretch=9, ragged=False)
    return sketch.finish()
