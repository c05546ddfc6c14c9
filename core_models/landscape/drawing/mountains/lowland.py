"""平远: flat land. Sandbars, and the ground that a mountain stands on and the spits that run out from it."""

from dataclasses import replace

import numpy as np

from core_models.landscape.drawing.curves import Rng, at_shares, ramp, resampled, rng_of, wander, xy
from core_models.landscape.drawing.marks import Clip, Figure, Sketch
from core_models.landscape.drawing.marks.figure import CELL_CHANNELS
from core_models.landscape.drawing.mountains import growth
from core_models.landscape.drawing.mountains.hand import Hand
from core_models.landscape.drawing.mountains.minerals import EARTH, turf_of
from core_models.landscape.drawing.mountains.terrain import Terrain

_STRETCH = 64
"""A sandbar has a flat of its own every so many pixels."""


def sandbar(terrain: Terrain, seed: int, hand: Hand) -> tuple[Figure, ...]:
    """Flats that lap over one another, with dots and far trees on them."""
    if hand.lines:  # It has little but its line, so that stays firm.
        hand = replace(hand, distance=min(hand.distance, 0.35))
    flats, pen = [], 0.95 - 0.4 * hand.distance
    for crest in terrain.crests:
        columns = (crest[:, 0] // _STRETCH).astype(int)
        for column in np.unique(columns):
            rng, line = rng_of(seed, "bar", column), crest[columns == column]
            if len(line) < 4:
                continue
            middle = line[len(line) // 2]
            depth = float(terrain.at(terrain.below, middle + xy(0, 2 * terrain.step))) + 2
            top, length = middle + xy(0, rng.uniform(-0.2, 0.15) * depth), np.ptp(line[:, 0]) * rng.uniform(1.6, 2.2)
            flats.append((top[1], flat(rng, hand, top, length + 12, depth * rng.uniform(0.8, 1.3), pen, 0.85)))
    return tuple(figure for _, figure in sorted(flats, key=lambda entry: entry[0]))


def apron(terrain: Terrain, seed: int, size: float, hand: Hand) -> list[Figure]:
    """The level ground under a foot, which the slopes run down to."""
    reach, pen = 9 * size**0.5, 0.85 - 0.3 * hand.distance
    return [
        flat(
            rng,
            hand,
            place - xy(0, 0.07 * reach),
            reach * rng.uniform(1.5, 2.3),
            reach * rng.uniform(0.13, 0.22),
            pen,
            0.5,
        )
        for place, rng in sorted(terrain.along_foot(seed, "apron", 0.95 * reach), key=lambda entry: entry[0][1])
    ]


def spits(terrain: Terrain, seed: int, size: float, sides: tuple[int, ...], hand: Hand) -> list[Figure]:
    """Tongues of land that step out from each end of a foot."""
    figures, reach = [], 8 * min(size, 300) ** 0.5
    for side, root in terrain.ends(sides):
        rng = rng_of(seed, "spit", side, int(root[0] // 64))
        for step in range(rng.integers(hand.distance < hand.manner.shore_distance, 3)):
            place = root + reach * xy(side * (rng.uniform(-0.3, 0.1) + 0.45 * step), 0.08 * step - 0.07)
            length = reach * rng.uniform(1, 1.6) * 0.7**step
            figures.append(flat(rng, hand, place, length, 0.07 * length + 2, 0.85 - 0.3 * hand.distance, 0.6))
    return figures


def flat(rng: Rng, hand: Hand, top: np.ndarray, length: float, depth: float, pen: float, wooded: float = 0) -> Figure:
    """A piece of level land below `top`. It is opaque, so its lines and those of the next never cross."""
    sketch, (outline, banks) = Sketch(int(rng.integers(251))), _shoreline(rng, length, depth)
    outline, banks, is_colored = outline + top, banks + top, hand.style == "blue-green"
    step, left = depth / 2, outline[:, 0].min()
    cells = np.zeros((3, int(np.ptp(outline[:, 0]) / step) + 2, CELL_CHANNELS), np.float32)
    # The brush is full at one end, and has run out by the other.
    load = (np.linspace(1.25, 0, cells.shape[1]) + 0.3 * wander(rng, cells.shape[1], 6)).clip(0)[:: rng.choice([-1, 1])]
    # Short of 1, or the rasteriser would take its narrow bays for rock, and skip what lies behind them.
    cells[..., 0], shade = 0.995, hand.manner.shade * hand.body
    if is_colored:
        cells[..., 1], cells[..., 2], cells[..., 3:6] = np.outer((0.14, 0.08, 0.03), load), 0.8 * hand.body, EARTH
        cells[..., 6] = rng.uniform(0.6, 0.95) * np.outer((0.8, 1, 0.6), 1.1 - 0.25 * load)
    else:
        cells[..., 1] = shade * np.outer((0.75, 0.25, 0.05), load)
        cells[..., 2] = 0.2 * hand.body * (hand.style != "ink") * np.outer((1, 0.9, 0.3), load)
        cells[..., 3:6] = hand.pigments.ochre if hand.lines else hand.pigments.indigo
    grid, turf = (left, top[1], step), turf_of(hand, rng.random())
    sketch.graded_wash(outline, cells, grid, mottle=0.7, grain=9, stretch=6, mineral=turf, rock=True)
    # The side of the brush is drawn along each bank, and on out into the shallows.
    count = len(banks)
    widths = min(0.25 * depth + 1.2, 4.5) * rng.uniform(0.5, 1.4, count)
    if is_colored:
        sketch.clip = Clip.BODY
        sketch.strokes(banks, widths, 0.8, shape="leaf", dry=0.1, soft=0.5, color=np.multiply(EARTH, 0.92))
        sketch.clip = Clip.ANYWHERE
    else:
        drags = banks + np.column_stack([rng.normal(0, 0.13 * length, count), rng.uniform(-1, 2, count)])[:, None]
        darks = shade * rng.uniform(0.2, 0.75, count)
        sketch.strokes(drags, widths, darks, shape="leaf", dry=0.15, tilt=0.5, soft=0.4, wash=True, smooth=2)
    if hand.lines:
        darks = hand.lines**0.5 * hand.manner.outline * rng.random(count) ** 2
        sketch.strokes(banks, 0.8 * hand.manner.breadth * pen, darks, shape="leaf", dry=hand.manner.dry, smooth=2)
        for _ in range(rng.poisson(wooded * length / (40 if is_colored else 60)) if hand.manner.growth else 0):
            _plant(sketch, rng, hand, resampled(outline[:9], 12) + xy(0, rng.uniform(0.15, 0.6) * depth), pen)
    return sketch.finish()


def _shoreline(rng: Rng, length: float, depth: float) -> tuple[np.ndarray, np.ndarray]:
    """Seen low, a shore runs out and back in long points. Return it (N, 2), and its near edges (S, 6, 2)."""
    along, points = np.linspace(0, 1, 6), min(int(depth / 9 + rng.uniform(0.7, 1.4)) or 1, 3)
    sides, banks = [], []
    for side in (1, -1):
        levels = np.append(0, rng.uniform(0.5, 1.5, 2 * points).cumsum())
        xs = np.empty(len(levels))
        xs[1::2] = rng.uniform(0.28, 0.6, points)
        xs[::2] = rng.uniform(0.08, 0.28, points + 1)
        corners = np.column_stack([side * length * xs, depth * levels / levels[-1]])
        steps = np.diff(corners, axis=0)[:, None]
        edges = corners[:-1, None] + steps * along[:, None]
        # Its points and bays are blunt.
        edges[..., 0] = corners[:-1, None, 0] + steps[..., 0] * (0.4 * along + 0.6 * ramp(along, 0, 1))
        edges[:, 1:-1, 1] += rng.normal(0, 0.16 * depth / len(levels), (len(edges), 4))
        sides.append(edges[:, :-1].reshape(-1, 2)[::side])
        banks.append(edges[1::2])
    back = np.linspace(sides[1][-1], sides[0][0], 9)
    back[1:-1, 1] -= min(0.35 * depth, 3.5) * (0.5 + wander(rng, 7, 5))
    front = np.linspace(banks[0][-1, -1], banks[1][-1, -1], 6)
    front[1:-1, 1] += rng.normal(0.04 * depth, 0.04 * depth, 4)
    return np.vstack([back, sides[0], front, sides[1]]), np.vstack([*banks, front[None]])


def _plant(sketch: Sketch, rng: Rng, hand: Hand, line: np.ndarray, pen: float) -> None:
    """A few dots along a line, or a row of far trees."""
    count, is_fine = rng.integers(4, 11), hand.style == "blue-green"
    spread = (14 if is_fine else 8) / (np.ptp(line[:, 0]) + 1)
    roots = at_shares(line, rng.normal(rng.uniform(0.25, 0.75), spread, count)) + rng.normal(0, 0.8, (count, 2))
    if is_fine or rng.random() < 0.4:
        growth.grove(sketch, rng, replace(hand, distance=max(hand.distance, 0.45)), roots, 1.15 * pen)
    if not is_fine:
        growth.thicket(sketch, rng, hand, roots, 0.4 * rng.random(count), 1.25 * pen)
