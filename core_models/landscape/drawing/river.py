"""The washes on water and sky, in the manners that have them. They are laid first, and the land hides them."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.drawing.curves import mixed, ramp, rectangle, rng_of
from core_models.landscape.drawing.marks import Figure, Sketch
from core_models.landscape.drawing.marks.figure import CELL_CHANNELS
from core_models.landscape.noise import Noise

_SIDE, _STEP = 128, 16
"""They are drawn in squares of this side, so that an edit redraws only its own, from cells this far apart."""
_DEEPEST = 420
"""Water reaches at most this far to the side of a foot, and twice as far in front."""
_SKY = 150
"""The sky darkens upwards from this far below the top of the sheet as it was first cut."""
_SHALLOWS, _DEEPS, _ZENITH = (0.64, 0.69, 0.6), (0.46, 0.61, 0.61), (0.62, 0.69, 0.65)
_SILT = 0.27, 0.42, 0.36
"""A thin coat of malachite, which keeps the water green on brown silk."""
_ROWS, _WAVE = 72, 8
"""A square has so many rows of ripples, each of which is about so many pixels long."""


def draw_river(mountains: Iterable[Bounds], origin: tuple[int, int]) -> list[Figure]:
    """Return the water before mountains with these boxes, and the sky above. `origin` is that of `PaintSettings`."""
    squares = defaultdict(list)
    for box in (box.moved(*origin) for box in mountains):
        reach = _reach(box)
        areas = [Bounds(box.left - reach, box.bottom - reach // 6, box.right + reach, box.bottom + 2 * reach)]
        if _has_sky(box):
            areas.append(Bounds(box.left - _DEEPEST, min(origin[1], 0), box.right + _DEEPEST, _SKY))
        for at in {square[:2] for area in areas for square in area.cells(_SIDE, _SIDE).tiles(1, 1)}:
            squares[at[0] * _SIDE, at[1] * _SIDE].append(box)
    drawn = [_square(*at, tuple(boxes)) for at, boxes in sorted(squares.items())]
    return [figure.moved(-origin[0], -origin[1]) for figures in drawn for figure in figures]


def _reach(box: Bounds) -> int:
    return min(3 * box.height + 60, _DEEPEST)


def _has_sky(box: Bounds) -> bool:
    return box.top < 1.5 * _SKY and box.height > 60


@lru_cache(4096)
def _square(left: int, top: int, mountains: tuple[Bounds, ...]) -> tuple[Figure, ...]:
    ys, xs = np.ogrid[top : top + _SIDE + 1 : _STEP, left : left + _SIDE + 1 : _STEP]
    water, sky = np.zeros((2, len(ys), len(ys)))
    for box in mountains:
        outside, ahead = np.maximum(box.left - xs, xs - box.right), (ys - box.bottom) / _reach(box)
        water += 1.25 * ramp(outside / _reach(box), 1, 0) * ramp(ahead, -0.16, 0.06) * ramp(ahead, 2, 0.3)
        sky += _has_sky(box) * ramp(outside, _DEEPEST, 60) * ramp(ys, _SKY, -50)
    # Each levels off, so that one more mountain leaves what is already washed as it is.
    water, sky = ramp(0.3 + 0.7 * water, 0, 1) - ramp(0.3, 0, 1), np.minimum(sky, ramp(ys, _SKY, -50))
    return _washed(left, top, np.array([water / 0.784, sky]).round(2).tobytes())


@lru_cache(4096)
def _washed(left: int, top: int, packed: bytes) -> tuple[Figure, ...]:
    side = _SIDE // _STEP + 1
    water, sky = np.frombuffer(packed).reshape(2, side, side)
    noise, area = Noise(0), Bounds(left // _STEP, top // _STEP, left // _STEP + side, top // _STEP + side)
    depth = ramp(
        noise.smooth("deeps", area, 22, 9) + np.minimum(np.arange(area.top, area.bottom) / 24, 1)[:, None], -0.2, 1.9
    )
    cells, sketch = np.zeros((side, side, CELL_CHANNELS), np.float32), Sketch()
    # The brush was drawn down the silk in bands, and no two are alike.
    cells[..., 2] = np.maximum(water, sky) * (
        0.86 + 0.07 * noise.smooth("bands", area, 1, 30) + 0.06 * noise.smooth("coats", area, 7, 2)
    )
    cells[..., 3:6] = mixed(_ZENITH, mixed(_SHALLOWS, _DEEPS, depth * water), water / (water + sky + 1e-6))
    cells[..., 6] = 0.3 * water * (0.3 + 0.7 * depth)
    outline = rectangle(left, top, left + _SIDE, top + _SIDE)
    sketch.graded_wash(
        outline, cells, (left, top, _STEP), mottle=0.12, grain=40, stretch=3, ragged=False, mineral=_SILT
    )
    strength = ramp(water, 0.35, 1) * (0.7 + 0.45 * noise.smooth("breeze", area, 9, 3))
    return (sketch.finish(), _net(left, top, strength)) if strength.any() else (sketch.finish(),)


def _net(left: int, top: int, strength: np.ndarray) -> Figure:
    """网巾水: rows of fine ripples, with each crest under a trough, so that they make a net."""
    rng, sketch, runs = rng_of("net", left, top), Sketch(left + top), _SIDE // (4 * _WAVE)
    rows, columns, knots = np.ogrid[:_ROWS, :runs, :9]
    xs = (4 * columns + knots / 2 + rows % 2 / 2) * _WAVE + rng.normal(0, 0.8, (_ROWS, runs, 9))
    ys = rows * _SIDE / _ROWS + (knots % 2 - 0.5) * rng.uniform(0.3, 1.5, xs.shape)
    darks = strength[(rows[..., 0] * len(strength)) // _ROWS, (2 * columns[..., 0] + 1) * len(strength) // (2 * runs)]
    darks = darks * rng.uniform(0.03, 0.11, darks.shape)
    # The rows drift and swell, as a hand's do.
    xs, ys = xs + left, ys + top
    paths = np.stack([xs + 5 * np.sin(ys / 11 + xs / 47), ys + 0.9 * np.sin(xs / 23 + ys / 17)], -1)
    sketch.strokes(paths[darks > 0.01], 0.5, darks[darks > 0.01], shape="even", dry=0, smooth=2)
    return sketch.finish()
