"""Water: ripples and falls."""

from functools import lru_cache

import numpy as np

from core_models.landscape.drawing.curves import Rng, at_shares, lengths_along, normals, ramp, resampled, rng_of, wander
from core_models.landscape.drawing.marks import Clip, Figure, Sketch
from core_models.landscape.drawing.mountains.brushwork import contour, paint_form
from core_models.landscape.drawing.mountains.forms import Form, block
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
    """A fall is bare paper between darkened walls. It drops in stages, past rocks, into its own spray."""
    points = np.array(fall.points, float).reshape(-1, 2)
    if len(points) < 2 or (length := lengths_along(points)[-1]) < 4:
        return ()
    points = points if points[0, 1] <= points[-1, 1] else points[::-1]
    count, width = int(length / 5) + 6, fall.width
    rng, course, along = rng_of("fall", count), resampled(points - points[0], count), np.linspace(0, 1, count)
    pen = float(np.clip((width / 10) ** 0.4, 0.7, 2))
    half = normals(course) * (width / 2 * (0.6 + 0.7 * along) * (1 + 0.2 * wander(rng, count, length / 30)))[:, None]
    sketch = Sketch()
    sketch.clip = Clip.ROCK
    for side in (-1, 1):
        darks = [0.5 * hand.body * (1 + 0.5 * wander(rng, count, length / 40)) * ramp(along, -0.05, 0.08)]
        sketch.strokes(course + 1.3 * side * half, 1.2 * width, darks, shape="even", soft=0.8 * width, wash=True)
    sketch.clip = Clip.ANYWHERE
    sketch.wash(np.vstack([course - half, (course + half)[::-1]]), hide=1, soft=0.4)
    threads = int(length * width / (110 * pen**2)) + 3
    shares = rng.uniform(-0.1, 0.85, (threads, 1)) + np.linspace(0, min(60 * pen / length, 0.6), 6)
    paths = at_shares(course, shares) + at_shares(half, shares) * rng.uniform(-0.8, 0.8, (threads, 1, 1))
    sketch.strokes(paths, 0.9 * pen, hand.lines * rng.uniform(0.12, 0.4, threads), shape="leaf")
    for side in (-1, 1):
        contour(sketch, rng, hand, course + side * half, pen, 0.8, fades=True)
    figures = [sketch.finish()]
    # Rocks hide the source, and lean over the water from either side in turn.
    places = [0, 0, *np.arange(0.3, 0.8, max(5 * width / length, 0.16))]
    for index, place in enumerate(places):
        side, size = (-1) ** index, width * rng.uniform(1.1, 1.7)
        apex = at_shares(course + side * half, np.array(place)) + np.array([0.4 * side, -0.5]) * size
        packed = Form.pack(*block(rng, apex, size, 1.5 * size, 0.1 * side))
        figures.append(paint_form(Form("boulder", int(rng.integers(2**31)), packed, pen, 1.3, 0.6, 0.7), hand))
    spray = Sketch()
    puffs = course[-1] + rng.normal(0, (1.1 * width, 0.3 * width), (5, 2))
    spray.dots(puffs, 5 * width, 2 * width, 0.75, dry=0, soft=1.8 * width, hide=True)
    return tuple(figure.moved(*points[0]) for figure in (*figures, spray.finish()))
