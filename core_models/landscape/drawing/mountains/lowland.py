"""平远: sandbars, and the spits and shallows that run out from a mountain's foot."""

from dataclasses import replace

import numpy as np

from core_models.landscape.drawing.curves import Rng, at_shares, ramp, resampled, rng_of, wander, xy
from core_models.landscape.drawing.marks import Clip, Figure, Sketch
from core_models.landscape.drawing.mountains import growth
from core_models.landscape.drawing.mountains.brushwork import contour
from core_models.landscape.drawing.mountains.hand import Hand
from core_models.landscape.drawing.mountains.terrain import Terrain
from core_models.landscape.drawing.mountains.washes import mineral_of, rock_cells

_STRETCH = 46
"""A sandbar has a tongue of land and a chance of trees every so many pixels."""


def sandbar(terrain: Terrain, seed: int, hand: Hand) -> tuple[Figure, ...]:
    """Flat land: a wash under a slack line, with tongues that lap over one another, and dots and far trees on it."""
    if hand.lines:  # It has little but its line, so that stays firm.
        hand = replace(hand, distance=min(hand.distance, 0.35))
    sketch, pen = Sketch(seed), 0.95 - 0.4 * hand.distance
    _lay_land(sketch, hand, terrain.edge[::2], 0.6, soft=1.5)
    figures, tongues = [sketch.finish()], []
    for crest in terrain.crests:
        columns = (crest[:, 0] // _STRETCH).astype(int)
        for column in np.unique(columns):
            rng, line = rng_of(seed, "bar", column), crest[columns == column]
            if len(line) < 6:
                continue
            sketch, middle = Sketch(seed + int(column)), line[rng.integers(len(line))]
            depth = float(terrain.at(terrain.below, middle + xy(0, 2 * terrain.step))) + 2
            if hand.lines:
                if rng.random() < 0.55:  # A line all along its top would close it into a lens.
                    contour(sketch, rng, hand, {1: resampled(line, 12)}, pen, rng.uniform(0.3, 0.8), fades=True)
                _plant(sketch, rng, hand, line, pen)
            figures.append(sketch.finish())
            for down in rng.uniform((0.2, 0.9), (0.8, 1.5)):
                place = middle + xy(rng.normal(0, 0.45 * _STRETCH), down * depth)
                length = _STRETCH * rng.uniform(0.9, 2.2)
                tongues.append(
                    (place[1], _tongue(rng, hand, place, length, min(0.3 * depth + 1, 4) * rng.uniform(0.6, 1.7), pen))
                )
    return (*figures, *(figure for _, figure in sorted(tongues, key=lambda entry: entry[0])))


def waves(plan: Terrain, seed: int, hand: Hand) -> Figure:
    """Drifts of ripples on the water before a foot."""
    rng, sketch = rng_of(seed, "river"), Sketch(seed)
    (left, top), (right, foot) = plan.extent
    reach = min(1.3 * (foot - top), 200)
    middle, half = xy((left + right) / 2, foot), (right - left) / 2 + 0.9 * reach
    drifts = middle + rng.uniform((-0.9 * half, 0.08 * reach), (0.9 * half, 0.65 * reach), (int(half / 45) + 1, 1, 2))
    starts = (drifts + rng.normal(0, (18, 4), (len(drifts), 9, 2))).reshape(-1, 1, 2)
    crests = np.column_stack([np.linspace(-1, 1, 7), 0.05 * (-1) ** np.arange(7)])
    paths = starts + crests * rng.uniform(7, 20, (len(starts), 1, 1))
    sketch.strokes(paths, 0.7, hand.lines * rng.uniform(0.06, 0.2, len(paths)), shape="leaf", dry=0.2, smooth=2)
    return sketch.finish()


def spits(terrain: Terrain, seed: int, size: float, hand: Hand) -> list[Figure]:
    """Tongues of land that step out from each end of a foot. They pass behind any rock that is in their way."""
    foot = terrain.edge[(terrain.facing[:, 1] > 0.6) & (terrain.edge[:, 1] > terrain.edge[:, 1].max() - 0.3 * size)]
    if len(foot) < 8:
        return []
    figures, reach = [], min(9 * round(size**0.5), 0.45 * np.ptp(foot[:, 0]) // 8 * 8 + 8)
    for side in (-1, 1):
        root = foot[(side * foot[:, 0]).argmax()] // 4 * 4
        rng = rng_of(seed, "spit", side, int(root[0] // 64))
        for step in range(rng.integers(1, 4)):
            place = root + reach * xy(side * (rng.uniform(-0.25, 0.3) + 0.2 * step), 0.03 + 0.1 * step)
            length = reach * rng.uniform(0.9, 1.7) * 0.8**step
            figures.append(
                _tongue(rng, hand, place, length, 0.04 * length + 0.5, 0.85 - 0.3 * hand.distance, Clip.OPEN)
            )
    return figures


def _tongue(
    rng: Rng, hand: Hand, middle: np.ndarray, length: float, height: float, pen: float, clip: Clip = Clip.ANYWHERE
) -> Figure:
    """A low strip of land: a hump at one end, from which wet, level strokes are drawn out into the shallows."""
    sketch, along, side = Sketch(int(rng.integers(251))), np.linspace(0, 1, 24), rng.choice([-1, 1])
    sketch.clip, head = clip, rng.uniform(0.06, 0.25)
    rise = ramp(along, -0.02, head) * (1 - 0.9 * ramp(along, head, 0.85))
    xs = side * length * (along - 0.5)
    top = middle + np.column_stack([xs, -height * rise * (1 + 0.6 * wander(rng, 24, 9))])
    base = middle + np.column_stack([xs, 0.35 * height * (1 + 0.6 * wander(rng, 24, 5))])
    _lay_land(sketch, hand, np.vstack([top[:18], base[17::-1]]), rng.uniform(0.5, 0.9), soft=0.5)
    starts = middle + np.column_stack([side * length * rng.uniform(-0.55, 0, 4), height * rng.uniform(-0.4, 1.1, 4)])
    runs = side * length * rng.uniform(0.35, 0.8, (4, 1)) * np.linspace(0, 1, 6)
    drags = starts[:, None] + np.dstack([runs, rng.normal(0, 0.1 * height, runs.shape)])
    widths, dry = (height + 1) * rng.uniform(0.3, 0.9, 4), rng.uniform(0, 0.4, 4)
    darks = hand.body * hand.manner.shade * rng.uniform(0.25, 0.7, 4)
    sketch.strokes(drags, widths, darks, dry=dry, tilt=0.6 * side, soft=0.3, wash=True, smooth=2)
    if hand.lines:
        shares = np.linspace((0, 0.2), rng.uniform((0.3, 0.5), (0.5, 0.8)), 8).T
        paths = at_shares(top, shares) + np.array([[(0, 0)], [(0, 0.5 * height)]])
        darks = hand.lines**0.5 * hand.manner.outline * rng.uniform((0.5, 0.2), (1, 0.6))
        sketch.strokes(paths, 1.1 * hand.manner.breadth * pen, darks, dry=hand.manner.dry, tilt=0.5 * side, smooth=2)
        if rng.random() < 0.6:
            _plant(sketch, rng, hand, top[:12], 0.9 * pen)
    return sketch.finish()


def _lay_land(sketch: Sketch, hand: Hand, outline: np.ndarray, strength: float, soft: float) -> None:
    """Green along its top, and bare earth towards the water."""
    (left, top), (_, bottom) = outline.min(0), outline.max(0)
    cells = rock_cells(hand, np.array([[0.0], [0.5], [1]]), 0.2, 1)
    cells[..., 1] += 0.25 * hand.manner.shade * hand.body * np.array([[1], [0.4], [0.2]])
    if hand.manner.water:  # Against washed water it needs a full coat and a firm edge.
        cells[..., 1], cells[..., 6], strength, soft = 0.02, 1.5 * cells[..., 6], 0.9, 0
    cells[..., [1, 2, 6]] *= strength
    grid, mineral = (left, top, (bottom - top) / 2 + 0.1), mineral_of(hand, 0.1)
    sketch.graded_wash(outline, cells, grid, soft=soft, mottle=1, grain=10, stretch=5, mineral=mineral, rock=True)


def _plant(sketch: Sketch, rng: Rng, hand: Hand, line: np.ndarray, pen: float) -> None:
    """A few dots along a line, and now and then a row of far trees."""
    count = rng.integers(3, 9)
    roots = at_shares(line, rng.normal(rng.uniform(0.3, 0.7), 0.11, count))
    if rng.random() < 0.3:
        growth.grove(sketch, rng, hand, roots, pen)
    else:
        growth.thicket(sketch, rng, hand, roots, 0.3 * rng.random(count), 1.1 * pen)
