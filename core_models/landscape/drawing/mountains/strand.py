"""水脚: what ties a foot to the water. Shoals, stones and level strokes on bare paper, and wooded banks on silk."""

import numpy as np

from core_models.landscape.drawing.curves import Rng, at_shares, xy
from core_models.landscape.drawing.marks import Figure, Sketch
from core_models.landscape.drawing.mountains import growth
from core_models.landscape.drawing.mountains.boulders import Heap, paint_heap, strew
from core_models.landscape.drawing.mountains.brushwork import paint_form
from core_models.landscape.drawing.mountains.forms import Form, flank
from core_models.landscape.drawing.mountains.hand import Hand
from core_models.landscape.drawing.mountains.lowland import flat
from core_models.landscape.drawing.mountains.terrain import Terrain

_SAG = 0.08
"""A level foot rises by at most this share of its length."""


def is_level(terrain: Terrain) -> bool:
    """Water lies level. Under rock that is rounded or aslant, a shore would climb its sides."""
    xs, ys = terrain.edge.T
    return bool(np.ptp(xs[ys > ys.max() - _SAG * np.ptp(xs)]) > 0.95 * np.ptp(xs))


def strand(terrain: Terrain, seed: int, size: float, hand: Hand, lift: float) -> list[Figure]:
    """The water's edge, from back to front. It lies `lift` pixels above the foot, where mist still leaves rock."""
    reach, pen, figures = 6 * size**0.5, 1.05 - 0.4 * hand.distance, []
    for place, rng in sorted(terrain.along_foot(seed, "strand", 0.6 * reach), key=lambda entry: entry[0][1]):
        place = place - xy(0, lift + reach * rng.uniform(-0.02, 0.06))
        figures.append(_shallows(rng, hand, place + xy(0, 0.04 * reach), reach, pen))
        if not hand.lines:
            continue
        length = reach * rng.uniform(0.7, 1.5)
        figures.append(flat(rng, hand, place - xy(0, 0.03 * reach), length, 0.09 * length + 1, pen, 0.2))
        if rng.random() < 0.6:
            figures.append(_stones(rng, hand, place + xy(rng.normal(0, 0.15 * reach), 0), 0.19 * reach, pen))
    return figures


def banks(terrain: Terrain, seed: int, size: float, hand: Hand) -> list[Figure]:
    """Long, low banks that lie across a foot, each with a belt of trees behind its brow. From back to front."""
    reach, pen, figures = 7 * size**0.5, round(1 - 0.4 * hand.distance, 1), []
    for place, rng in sorted(terrain.along_foot(seed, "bank", 1.3 * reach), key=lambda entry: entry[0][1]):
        height, side = reach * rng.uniform(0.08, 0.14), rng.choice([-1, 1])
        apex = place + xy(0, 0.13 * reach - height)
        long, short = (flank(rng, apex, run * side * reach * rng.uniform(0.7, 1.2), height, 0) for run in (0.9, -0.4))
        packed, hue = Form.pack(*(short, long)[::side]), round(rng.choice([0.15, 0.3, 0.9]), 1)
        belt, count = Sketch(int(rng.integers(251))), int(0.12 * reach) + 1
        roots = at_shares(np.vstack([short[4:0:-2], long[:13]]), (np.arange(count) + rng.random(count)) / count)
        growth.grove(belt, rng, hand, roots + xy(0, 1), 1.5 * pen)
        bank = Form("bank", int(rng.integers(2**31)), packed, pen, 1, 0.4, hue)
        figures += [belt.finish(), paint_form(bank, hand)]
    return figures


def _shallows(rng: Rng, hand: Hand, shore: np.ndarray, reach: float, pen: float) -> Figure:
    """The side of the brush, drawn level under a shore. The strokes shorten and pale as they step out from it."""
    sketch, count, along = Sketch(int(rng.integers(251))), 4, np.linspace(-1, 1, 5)
    out = ((np.arange(count) + rng.random(count)) / count)[:, None] ** 1.5
    xs = rng.normal(0, 0.1 + 0.3 * out) + along * (0.65 - 0.45 * out) * rng.uniform(0.6, 1.2, (count, 1))
    paths = shore + reach * np.dstack([xs, 0.17 * out + rng.normal(0, 0.005, xs.shape)])
    widths, load = reach * rng.uniform(0.03, 0.08, count), (1 - 0.6 * out[:, 0]) * rng.uniform(0.6, 1.1, count)
    darks = (0.1 + 0.38 * hand.body) * load
    sketch.strokes(paths, widths, darks, shape="leaf", dry=0.15, tilt=0.6, soft=0.5, color=hand.pigments.indigo)
    if hand.lines:
        darks = hand.lines * hand.manner.outline * load
        sketch.strokes(paths[::2] - xy(0, 1), 1.2 * pen, darks[::2], shape="leaf", dry=hand.manner.dry, smooth=2)
    return sketch.finish()


def _stones(rng: Rng, hand: Hand, shore: np.ndarray, unit: float, pen: float) -> Figure:
    """A few stones on the bank, and pebbles that step out from them."""
    count, side = int(rng.integers(2, 6)), rng.choice([-1, 1])
    line = shore + unit * np.array([(-0.2 * side * count, 0), (0.2 * side * count, 0.3)])
    pebbles = strew(rng, line + unit * xy(1.3 * side, 0.6), 0.38 * unit, 2, 0.5, 0.65)
    stones = Heap.pack(np.vstack([strew(rng, line, unit, count, 0.14, 0.62), pebbles]))
    return paint_heap(Heap(int(rng.integers(2**31)), stones, pen, 1.1, 0.5, -0.15 * side, is_in_water=True), hand)
