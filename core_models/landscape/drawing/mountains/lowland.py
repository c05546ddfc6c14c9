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
    _lay_land(sketch, hand, terrain.edge[::2], 1)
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
                contour(sketch, rng, hand, resampled(line, 12), 0.9 * pen, rng.uniform(0.4, 1), fades=False)
                _plant(sketch, rng, hand, line, pen)
            figures.append(sketch.finish())
            for down in rng.uniform((0.4, 0.9), (0.8, 1.5)):
                place = middle + xy(rng.normal(0, 0.3 * _STRETCH), down * depth)
                length = _STRETCH * rng.uniform(0.9, 2.2)
                tongues.append((place[1], _tongue(rng, hand, place, length, min(0.3 * depth + 1, 4), pen)))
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
    """A low strip of land with a level waterline, blunt at one end and drawn out to nothing at the other."""
    sketch, along = Sketch(int(rng.integers(251))), np.linspace(0, 1, 24)
    sketch.clip, head = clip, rng.uniform(0.05, 0.45)
    rise = (ramp(along, 0, head) * (1 - ramp(along, head, 1.05)))[:: rng.choice([-1, 1])]
    xs = length * (along - 0.5)
    top = middle + np.column_stack([xs, -height * rise * (1 + 0.7 * wander(rng, 24, 7))])
    # The waterline goes in and out, in coves and points.
    base = middle + np.column_stack([xs, 0.3 * height * rise**0.5 * (1 + 0.6 * wander(rng, 24, 5))])
    base[:, 0] += 0.09 * length * rise**0.5 * wander(rng, 24, 9)
    _lay_land(sketch, hand, np.vstack([top, base[::-1]]), rng.uniform(0.6, 1))
    # The side of the brush is dragged along it, and runs on past its ends into the shallows.
    drags = (
        middle
        + rng.normal(0, (0.16 * length, 0.6 * height), (3, 1, 2))
        + np.outer(np.linspace(-1, 1, 4), (0.4, 0)) * length
    )
    darks = hand.body * hand.manner.shade * rng.uniform(0.15, 0.4, 3)
    sketch.strokes(
        drags[:, :: rng.choice([-1, 1])], height * rng.uniform(0.4, 1, 3), darks, dry=0.4, tilt=0.6, wash=True
    )
    if hand.lines:
        starts = rng.uniform((0, 0.35, 0.1), (0.15, 0.55, 0.5))
        shares = starts[:, None] + np.linspace(0, rng.uniform(0.3, 0.5, 3), 8).T
        paths = [*at_shares(top, shares[:2]), at_shares(base, shares[2])]
        darks = hand.lines**0.5 * hand.manner.outline * rng.uniform(0.5, 1.1, 3)
        sketch.strokes(paths, 0.8 * hand.manner.breadth * pen, darks, shape="leaf", dry=hand.manner.dry, smooth=2)
        if rng.random() < 0.6:
            _plant(sketch, rng, hand, top[5:-5], 0.8 * pen)
    return sketch.finish()


def _lay_land(sketch: Sketch, hand: Hand, outline: np.ndarray, strength: float) -> None:
    """Green along its top, and bare earth towards the water."""
    (left, top), (_, bottom) = outline.min(0), outline.max(0)
    cells = rock_cells(hand, np.array([[0.0], [0.5], [1]]), 0.2, 1)
    cells[..., 1] += 0.25 * hand.manner.shade * hand.body * np.array([[1], [0.4], [0.2]])
    cells[..., [1, 2, 6]] *= strength
    grid, mineral = (left, top, (bottom - top) / 2 + 0.1), mineral_of(hand, 0.1)
    sketch.graded_wash(outline, cells, grid, mottle=1, grain=10, stretch=5, mineral=mineral, rock=True)


def _plant(sketch: Sketch, rng: Rng, hand: Hand, line: np.ndarray, pen: float) -> None:
    """A few dots along a line, and now and then a row of far trees."""
    count = rng.integers(2, 8)
    roots = at_shares(line, rng.normal(rng.uniform(0.3, 0.7), 0.16, count))
    if rng.random() < 0.4:
        growth.grove(sketch, rng, hand, roots, pen)
    else:
        growth.thicket(sketch, rng, hand, roots, 0.3 * rng.random(count), 0.9 * pen)
