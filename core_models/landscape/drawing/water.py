"""Water: ripples and falls."""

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
from core_models.landscape.drawing.mountains.brushwork import contour, paint_form
from core_models.landscape.drawing.mountains.forms import Form, flank
from core_models.landscape.drawing.mountains.growth import thicket
from core_models.landscape.drawing.mountains.hand import Hand
from core_models.landscape.scene import Waterfall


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
    """A fall is bare paper between darkened walls. It drops in stages, past rocks, into its spray and a pool."""
    points = np.array(fall.points, float).reshape(-1, 2)
    if len(points) < 2 or (length := lengths_along(points)[-1]) < 4:
        return ()
    points = points if points[0, 1] <= points[-1, 1] else points[::-1]
    count, width = int(length / 5) + 6, fall.width
    rng, course, along = rng_of("fall", count), resampled(points - points[0], count), np.linspace(0, 1, count)
    pen = float(np.clip((width / 10) ** 0.4, 0.7, 2))
    # Crags stand on either side in turn. The gorge is darkened over them, or the water would be lost among them.
    places = [0, 0.16, *np.arange(0.4, 0.7, max(7 * width / length, 0.25))]
    rock = Subject(False, count)
    crags = [
        _crag(rng, hand, at_shares(course, np.array(place)), (-1) ** index, width, 0.6 * length, pen).of(rock)
        for index, place in enumerate(places)
    ]
    sketch = Sketch()
    sketch.clip = Clip.ROCK
    darks = [0.44 * hand.body * (1 + 0.5 * wander(rng, count, length / 40)) * ramp(along, -0.05, 0.1)]
    sketch.strokes(course, 2.8 * width, darks, shape="even", dry=0, soft=0.6 * width, wash=True, smooth=1)
    # The wet walls of the gorge are cut with strokes that lean in towards the water.
    banks, sides = at_shares(course, rng.uniform(0, 0.85, count)), rng.choice([-1, 1], count)
    heads = banks + np.column_stack([sides * width * rng.uniform(0.9, 2.2, count), np.zeros(count)])
    tails = heads + width * np.column_stack([-0.5 * sides, rng.uniform(1, 2.6, count)])
    tones = hand.lines * rng.uniform(0.15, 0.5, count)
    sketch.strokes(
        np.stack([heads, tails], 1), 0.35 * width * rng.uniform(0.4, 1, count), tones, shape="nail", dry=0.35
    )
    sketch.clip = Clip.ANYWHERE
    # It falls in tiers, each of which starts narrow, a little to one side, and spreads.
    tiers = int(length / (7 * width)) + 1
    cuts = np.concatenate([[0], np.sort(rng.uniform(0.35, 1.9, tiers)).cumsum()])
    for start, end in reversed(list(pairwise(cuts / cuts[-1]))):
        shares = np.linspace(max(start - 0.8 * width / length, 0), end, count // tiers + 4)
        _tier(sketch, rng, hand, at_shares(course, shares), width * (0.6 + 0.9 * end), pen)
    _source(sketch, rng, hand, course[0], width, pen)
    figures = [*crags, sketch.finish()]
    spray = Sketch()
    puffs = course[-1] + rng.normal(0, (1.1 * width, 0.3 * width), (5, 2))
    spray.dots(puffs, 5 * width, 2 * width, 0.95, pool=True, soft=1.8 * width, hide=True)
    pool = ripples(rng, hand, course[-1] + xy(0, 0.9 * width), 4 * width, pen)
    return tuple(figure.moved(*points[0]) for figure in (*figures, spray.finish(), pool))


def _source(sketch: Sketch, rng: Rng, hand: Hand, lip: np.ndarray, width: float, pen: float) -> None:
    """水口: the stream winds out of a dark, wooded gully, and comes over the lip between stones."""
    steps = np.array([(1.5, -1.9), (0.75, -1.65), (0.7, -1.05), (0.1, -0.75), (0, -0.1), (0, 0.6)])
    stream = lip + width * steps * (rng.choice([-1, 1]), 1)
    sketch.clip = Clip.ROCK
    sketch.strokes(stream, 2.2 * width, 0.4 * hand.body, shape="leaf", dry=0, soft=0.6 * width, wash=True)
    sketch.strokes(stream, [width * np.linspace(0.15, 0.5, 6)], [np.linspace(0.4, 1, 6)], shape="even", hide=True)
    sketch.strokes(stream + rng.normal(0, 0.07 * width, (3, 6, 2)), 0.7 * pen, 0.35 * hand.lines, shape="leaf", dry=0.4)
    stones = stream[1:5] + (stream[:4] - stream[1:5]) * (1.1, 0) + rng.normal(0, 0.08 * width, (4, 2))
    sizes = width * rng.uniform(0.3, 0.5, 4)
    sketch.dots(stones, 1.6 * sizes, sizes, 0.65 * hand.lines, angle=rng.normal(0, 0.4, 4), dry=0.3)
    thicket(sketch, rng, hand, stream[0] + rng.normal(0, (0.8 * width, 0.2 * width), (36, 2)), rng.random(36), pen)
    sketch.clip = Clip.ANYWHERE


def _crag(rng: Rng, hand: Hand, water: np.ndarray, side: int, width: float, tallest: float, pen: float) -> Figure:
    size = width * rng.uniform(1.6, 2.6)
    apex, height = (
        water + xy(0.85 * side * size + 0.5 * side * width, -0.5 * size),
        min(size * rng.uniform(3, 4.5), tallest),
    )
    # Each turns a wall to the water, and slopes back into the mountain.
    flanks = (
        flank(rng, apex, way * size * 2.2, 0.7 * height, 0.1)
        if way == side
        else flank(rng, apex, way * size * 0.75, height, 1.05)
        for way in (-1, 1)
    )
    return paint_form(
        Form("cliff", int(rng.integers(2**31)), Form.pack(*flanks), pen, 1.2, 0.9, round(rng.random(), 1)), hand
    )


def _tier(sketch: Sketch, rng: Rng, hand: Hand, course: np.ndarray, width: float, pen: float) -> None:
    count, length = len(course), lengths_along(course)[-1]
    fallen = np.linspace(0, length, count)
    course = course + xy(rng.uniform(-0.6, 0.6) * width, 0) * (1 - ramp(fallen, 0, 1.5 * width))[:, None]
    spread = 0.25 + 0.6 * ramp(fallen, 0, 1.1 * width) + 0.4 * fallen / length
    spread *= 1 + 0.2 * wander(rng, count, length / (2 * width))
    course = course + xy(0.08 * width, 0) * wander(rng, count, length / (1.5 * width))[:, None]
    half = normals(course) * (width / 2 * spread)[:, None]
    sketch.wash(np.vstack([course - half, (course + half)[::-1]]), hide=1, soft=0.5)
    # Lines of water start at the lip and part as they fall. The darkest split it into strands.
    threads = int(width / (2.8 * pen)) + 2
    starts = rng.uniform(-0.2, 0.4, (threads, 1)).clip(0)
    shares = starts + np.linspace(0, 1, 8) * (1 - starts) * rng.uniform(0.6, 1, (threads, 1))
    lanes = np.linspace(-0.8, 0.8, threads) + rng.normal(0, 0.08, threads)
    paths = at_shares(course, shares) + at_shares(half, shares) * lanes[:, None, None]
    sketch.strokes(paths[::2], 0.2 * width, 0.1 * hand.body, shape="leaf", soft=0.5, color=hand.pigments.indigo)
    sketch.strokes(paths, 0.9 * pen, hand.lines * rng.uniform(0.1, 0.42, threads), shape="leaf", dry=0.4)
    contour(sketch, rng, hand, {1: course - half, -1: course + half}, 0.9 * pen, 0.9, fades=True)
    # It comes over the lip between wet stones, which hide where one tier ends and the next begins.
    lip = course[0] + width * (np.array([(-0.42, 0.1), (0.45, 0.2), (-0.6, 0.45)]) + rng.normal(0, 0.07, (3, 2)))
    sketch.dots(lip, 0.6 * width, width * rng.uniform(0.25, 0.4, 3), 0.6 * hand.lines, angle=(2.2, 0.9, 1.9), dry=0.25)
    stones = course[-1] + rng.normal(0, (0.45 * width, 0.12 * width), (4, 2))
    sizes = width * rng.uniform(0.2, 0.45, 4)
    sketch.dots(stones, 1.5 * sizes, sizes, 0.75 * hand.lines, angle=rng.normal(0, 0.4, 4), dry=0.3)
    sketch.dots(at_shares(course, np.array(0.9)), 2.6 * width, 0.8 * width, 0.5, dry=0, soft=0.8 * width, hide=True)
