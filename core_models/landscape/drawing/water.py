"""Water: ripples and falls."""

from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

import numpy as np

from core_models.landscape.drawing.curves import (
    Rng,
    at_shares,
    lengths_along,
    normals,
    ramp,
    resampled,
    rng_of,
    wander,
    xy,
)
from core_models.landscape.drawing.marks import Clip, Figure, Sketch
from core_models.landscape.drawing.marks.figure import Subject
from core_models.landscape.drawing.mountains.boulders import Heap, paint_heap, strew
from core_models.landscape.drawing.mountains.brushwork import paint_form
from core_models.landscape.drawing.mountains.forms import Form, flank, wall
from core_models.landscape.drawing.mountains.growth import thicket
from core_models.landscape.drawing.mountains.hand import Hand
from core_models.landscape.drawing.mountains.washes import rock_cells
from core_models.landscape.scene import Waterfall

_SHELL = 0.8, 0.84, 0.76
"""蛤粉, shell white."""


def ripples(rng: Rng, hand: Hand, shore: np.ndarray, reach: float, pen: float) -> Figure:
    """A breath of wash under a shore, and a few level lines that thin out with distance from it."""
    sketch, along = Sketch(int(rng.integers(251))), np.linspace(-1, 1, 7)
    count = rng.integers(2, 6)
    out = rng.exponential(0.16, (count, 1)).clip(max=0.5)
    xs = rng.normal(0, 0.4, (count, 1)) + along * rng.uniform(0.25, 0.8, (count, 1))
    ys = out + 0.012 * np.sin(along * 5 + rng.uniform(0, 6, (count, 1)))
    paths = shore + reach * np.dstack([xs, ys])
    color = hand.pigments.indigo
    sketch.strokes(paths[:2], 0.14 * reach, 0.2 * hand.body, shape="leaf", dry=0.2, soft=0.06 * reach, color=color)
    sketch.strokes(paths, 0.9 * pen, hand.lines * (0.42 - 0.5 * out[:, 0]), shape="leaf", dry=hand.manner.dry)
    return sketch.finish()


@lru_cache(64)
def draw_waterfall(fall: Waterfall, hand: Hand) -> tuple[Figure, ...]:
    """A fall is bare paper between dark walls. It issues from a cleft, and drops in steps into stones and spray."""
    points = np.array(fall.points, float).reshape(-1, 2)
    if len(points) < 2 or (length := lengths_along(points)[-1]) < 4:
        return ()
    points = points if points[0, 1] <= points[-1, 1] else points[::-1]
    count, width = int(length / 5) + 6, fall.width
    rng, course = rng_of("fall", count), resampled(points - points[0], count)
    pen = round(float(np.clip((width / 10) ** 0.4, 0.7, 2)) * hand.manner.brush**0.5, 1)
    hand = replace(hand, distance=min(hand.distance, 0.55))
    # The steps are short at the top, and the last is the long drop.
    drops = rng.uniform(0.6, 1.3, min(int(length / (5 * width)) + 1, 3 + int(length / (25 * width))))
    drops[-1] *= 3
    cuts, side, rock = np.append(0, drops.cumsum()) / drops.sum(), int(rng.choice([-1, 1])), Subject(False, count)
    # Crags stand on either side in turn, and never opposite each other.
    crags = np.arange(rng.uniform(0.2, 0.7) * width, 0.72 * length, max(3.3 * width, length / 8))
    walls = [
        _wall(rng, hand, at_shares(course, start / length), side * (-1) ** index, width, length - start, pen)
        for index, start in enumerate(crags)
    ]
    gorge, water, stones = Sketch(count), Sketch(count), []
    _darken(gorge, rng, hand, course, width)
    _headwater(water, rng_of("source", count), hand, course[0], width)
    for start, end in pairwise(cuts):
        side, breadth = -side, width * (0.42 + 0.78 * end)
        tier = at_shares(course, np.linspace(start, end, 14)) + xy(0.3 * side * width * (end < 1), 0)
        _pour(water, rng, hand, tier, breadth, side, pen, is_last=end == 1)
        stones.append(_lip(rng, hand, tier[0] - xy(0.3 * side * breadth, 0), side, 1.15 * width, pen).of(rock))
    # Bushes hang over the cleft, so that the stream has come from somewhere.
    roots = course[0] + width * rng.normal((0, -0.2), (0.8, 0.2), (22, 2))
    roots[:, 0] += np.sign(roots[:, 0]) * 0.7 * width
    thicket(water, rng, hand, roots, 0.6 * rng.random(22), 0.8 * pen)
    figures = [
        _backing(hand, course, width).of(rock),
        *(wall.of(rock) for wall in walls),
        *stones,
        gorge.finish(),
        water.finish(),
    ]
    figures += _pool(rng, hand, course[-1], width, pen, rock)
    return tuple(figure.moved(*points[0]) for figure in figures)


def _backing(hand: Hand, course: np.ndarray, width: float) -> Figure:
    """The back of the gorge, so that a fall which runs past its mountain's foot still has rock behind it."""
    sketch, half = Sketch(), normals(course) * 2.2 * width
    cells = rock_cells(hand, np.ones((6, 1)), 0.5, 1)
    cells[..., 0] = 0.99  # Its edge is soft, so the rasteriser must not skip what lies behind it.
    cells[..., 1] += 0.25 * hand.manner.shade * hand.body
    cells[[0, -1], :, :3] = 0
    grid = 0, course[0, 1], max(np.ptp(course[:, 1]), 1) / 4.6
    sketch.graded_wash(np.vstack([course - half, (course + half)[::-1]]), cells, grid, soft=1.1 * width, rock=True)
    return sketch.finish()


def _darken(sketch: Sketch, rng: Rng, hand: Hand, course: np.ndarray, width: float) -> None:
    """The wet rock to either side, which alone makes the water show."""
    count = len(course)
    fading = 1 - (0.3 if hand.distance < hand.manner.shore_distance else 0.8) * ramp(np.linspace(0, 1, count), 0.6, 1)
    darks = hand.body * hand.manner.shade**0.5 * (0.95 + 0.25 * wander(rng, count, count / 4)) * fading
    widths = width * (2.9 + 0.8 * wander(rng, count, count / 3))
    sketch.clip = Clip.ROCK
    sketch.strokes(course, [widths], [0.6 * darks], shape="even", dry=0, soft=0.4 * width, wash=True, smooth=1)
    # Over that the side of the brush, pressed against the water and drawn down.
    sides, starts = rng.choice([-1, 1], count), rng.uniform(-0.05, 0.8, (count, 1))
    paths = at_shares(course, starts + np.linspace(0, 1, 4) * rng.uniform(3, 6, (count, 1)) / count)
    paths[..., 0] += width * (sides[:, None] * rng.uniform(0.3, 1.2, (count, 1)) + rng.normal(0, 0.12, (count, 4)))
    darks = np.interp(starts[:, 0], np.linspace(0, 1, count), darks) * rng.uniform(0.3, 0.8, count)
    sketch.strokes(paths, width * rng.uniform(0.5, 1.2, count), darks, shape="wedge", dry=0.25, tilt=-sides, wash=True)
    shares = rng.uniform(0, 0.8, 2 * count)
    aside = rng.choice([-1, 1], 2 * count) * width * (0.5 + rng.exponential(0.45, 2 * count))
    heads = at_shares(course, shares) + np.outer(aside, (1, 0))
    tails = heads + width * np.column_stack([rng.normal(0, 0.15, 2 * count), rng.uniform(0.8, 2.4, 2 * count)])
    widths, darks = 0.3 * width * rng.uniform(0.3, 1, 2 * count), rng.uniform(0.3, 1, 2 * count) * (1 - 0.7 * shares)
    sketch.strokes(np.stack([heads, tails], 1), widths, darks * hand.lines * hand.manner.outline, shape="nail", dry=0.4)


def _headwater(sketch: Sketch, rng: Rng, hand: Hand, lip: np.ndarray, width: float) -> None:
    """The stream above the lip, which winds out of a dark notch in ever longer reaches."""
    bends = np.array([(0, 0.3), (0, -0.15), (0.5, -0.55), (0.1, -1), (0.55, -1.5), (0.8, -1.8)])
    course = lip + width * (bends * (rng.choice([-1, 1]), 1) + rng.normal(0, 0.06, bends.shape))
    sketch.clip, dark = Clip.ROCK, 0.7 * hand.body * hand.manner.shade**0.5
    sketch.strokes(course[1:], 1.5 * width, dark, shape="nail", dry=0.1, soft=0.2 * width, wash=True)
    widths = width * np.linspace(0.42, 0.1, len(course))
    sketch.strokes(course, [widths], [np.linspace(0.95, 0.3, len(course))], shape="even", dry=0.1, hide=True)
    sketch.clip = Clip.ANYWHERE


def _pour(
    sketch: Sketch, rng: Rng, hand: Hand, tier: np.ndarray, width: float, side: int, pen: float, is_last: bool
) -> None:
    """One step: the water arches out from behind a stone, and spreads as it drops. It has no outline of its own."""
    fallen = lengths_along(tier)[-1] * np.linspace(0, 1, 20) ** 1.7
    along = fallen / fallen[-1]
    course = at_shares(tier, along) - np.outer(np.exp(-fallen / (0.6 * width)), (0.75 * side * width, 0))
    half = normals(course) * (width / 2 * (0.3 + 0.4 * ramp(fallen, 0, width) + 0.5 * along))[:, None]
    edges = (course + way * half * (1 + 0.16 * wander(rng, 20, 6))[:, None] for way in (-1, 1))
    outline = np.vstack([next(edges), next(edges)[::-1]])
    cells = np.tile([1, 0, 0, 1, 1, 1, 0.2 * hand.manner.has_water], (6, 1, 1))
    # The rock shows through it at the lip, and on silk all the way down.
    cells[..., 0] = np.array([[0.7], [0.9], [1], [1], [0.95], [0.6]]) * (0.55 if hand.manner.has_water else 1)
    cells[-1, :, [0, 6]] *= not is_last
    grid = 0, course[0, 1], max(np.ptp(course[:, 1]), 1) / 5
    sketch.graded_wash(outline, cells, grid, soft=0.09 * width, mottle=0.9, stretch=0.15, mineral=_SHELL)
    _fray(sketch, rng_of("fray", *tier[0].round()), hand, course, half, width)
    if hand.manner.has_water:  # Bare silk is too dark for water, so it is combed with white.
        strands = course[::2] + np.multiply.outer(rng.uniform(-0.9, 0.9, 6), half[::2])
        widths = width * rng.uniform(0.08, 0.26, 6)
        sketch.strokes(strands, widths, rng.uniform(0.25, 0.7, 6), shape="leaf", dry=0.4, color=_SHELL, cover=1)
    # A few threads follow it over the lip, and give out. The rest is paper.
    shares = rng.uniform(0, 0.4, (5, 1)) + np.linspace(0, 1, 6) * rng.uniform(0.25, 0.6, (5, 1))
    lanes = np.linspace(-0.7, 0.7, 5) + rng.normal(0, 0.14, 5)
    paths = at_shares(course, shares) + at_shares(half, shares) * lanes[:, None, None]
    sketch.strokes(paths, 0.6 * pen, hand.lines * rng.uniform(0.1, 0.3, 5), shape="leaf", dry=0.35)
    # Wet stones stand in the lip.
    stones = course[[0, 1, 3]] + width * (np.array([(-0.2 * side, 0.1), (0.5 * side, 0), (-0.45 * side, 0.3)]))
    sizes = width * rng.uniform(0.3, 0.5, 3)
    sketch.dots(stones, 1.5 * sizes, sizes, 0.75 * hand.lines, angle=rng.normal(1, 0.6, 3), dry=0.25)


def _fray(sketch: Sketch, rng: Rng, hand: Hand, course: np.ndarray, half: np.ndarray, width: float) -> None:
    """Strands part from a step's edges, dark rock shows between them, and it lands in spray."""
    shares = rng.uniform(0.15, 0.65, (6, 1)) + np.linspace(0, 1, 5) * rng.uniform(0.25, 0.45, (6, 1))
    lanes = (-1) ** np.arange(6)[:, None] * (0.7 + np.linspace(0, 1, 5) * rng.uniform(0.3, 1.2, (6, 1)))
    middle, aside = at_shares(course, shares), at_shares(half, shares) * lanes[..., None]
    sketch.strokes(middle + aside, width * rng.uniform(0.1, 0.24, 6), 0.8, shape="leaf", dry=0.35, hide=True)
    darks = hand.body * hand.manner.shade * rng.uniform(0.5, 1.1, 4)
    sketch.strokes((middle + 0.55 * aside)[:4], 0.14 * width, darks, shape="leaf", dry=0.35, wash=True)
    puffs, sketch.clip = course[-1] + width * rng.normal((0, -0.3), (0.45, 0.25), (4, 2)), Clip.ROCK
    sketch.dots(puffs, 1.3 * width, 0.8 * width, 0.4, pool=True, soft=0.5 * width, hide=True)
    sketch.clip = Clip.ANYWHERE


def _wall(rng: Rng, hand: Hand, water: np.ndarray, side: int, width: float, drop: float, pen: float) -> Figure:
    """A crag that turns its wall to the water, and slopes back into the mountain."""
    reach, height = min(width * rng.uniform(1, 2.2), 0.6 * drop), min(1.05 * drop, width * rng.uniform(5, 9))
    apex = water + xy(side * (reach + 0.3 * width), 0)
    flanks = (
        wall(rng, apex, -side * reach, height),
        flank(rng, apex, side * (reach + rng.uniform(0.1, 0.4) * height), 0.9 * height, 0.3),
    )
    packed = Form.pack(*flanks[::side])
    return paint_form(Form("cliff", int(rng.integers(2**31)), packed, pen, 1.3, 0.4, round(rng.random(), 1)), hand)


def _lip(rng: Rng, hand: Hand, lip: np.ndarray, side: int, width: float, pen: float) -> Figure:
    """水口: the stones that a step comes out between, which hide the foot of the one above."""
    stones = np.array([(1, 0.35, 1.1, 0.95), (-0.75, 1.05, 1.25, 1.15), (-1.5, 1.3, 0.9, 0.7), (-0.4, 1.45, 0.5, 0.5)])
    stones = width * stones * rng.uniform(0.85, 1.15, (4, 4)) * (side, 1, 1, 1) + (*lip, 0, 0)
    return paint_heap(Heap(int(rng.integers(2**31)), Heap.pack(stones), 0.9 * pen, 1.3, 0.6, 0.1 * side), hand)


def _pool(rng: Rng, hand: Hand, foot: np.ndarray, width: float, pen: float, rock: Subject) -> list[Figure]:
    """Spray, and where the mountain has a shore, the stones that the water breaks on."""
    spray, has_shore = Sketch(), hand.distance < hand.manner.shore_distance
    reach = width * (0.55 if has_shore else 1.1)
    puffs = foot + rng.normal((0, -0.3 * reach), (1.2 * reach, 0.3 * reach), (5, 2))
    spray.clip = Clip.ROCK
    spray.dots(puffs, 5 * reach, 2 * reach, 0.95, pool=True, soft=1.8 * reach, hide=True)
    if not has_shore:
        return [spray.finish()]
    if hand.manner.has_water:
        spray.clip, basin = Clip.ANYWHERE, foot + width * rng.normal((0, 0.45), (0.9, 0.15), (4, 2))
        spray.dots(basin, 4 * width, 0.8 * width, 0.8, pool=True, soft=0.5, color=(0.36, 0.46, 0.35), cover=1)
    lines = (foot + width * np.array([(0.6 * side, -0.1), (2.8 * side, 0.3)]) for side in (-1, 1))
    stones = np.vstack([strew(rng, line, 0.9 * width, 6, 0.25, 0.8) for line in lines])
    heap = Heap(int(rng.integers(2**31)), Heap.pack(stones), pen, 1.2, 0.9, 0.1, is_in_water=True)
    return [
        spray.finish(),
        ripples(rng, hand, foot + xy(0, 0.6 * width), 3 * width, pen),
        paint_heap(heap, hand).of(rock),
    ]
