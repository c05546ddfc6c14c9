"""The hills that attend a mountain: guest peaks behind its flanks, and spurs and boulders that run out from its foot.

They lie outside the rock that the artist drew, and join it to its neighbours.
"""

import numpy as np

from core_models.landscape.drawing.curves import rng_of, xy
from core_models.landscape.drawing.mountains.boulders import strew
from core_models.landscape.drawing.mountains.forms import flank
from core_models.landscape.drawing.mountains.spurs import Detail, Part, Spur
from core_models.landscape.drawing.mountains.terrain import Terrain

_LARGEST = 260
"""They grow with a mountain until it is this many pixels high."""


def guests(
    plan: Terrain, terrain: Terrain, seed: int, size: float, sides: tuple[int, ...], detail: Detail, grounded: bool
) -> list[Part]:
    """客山: a lesser range behind each flank, which sinks as it draws away. From back to front."""
    forms: list[Part] = []
    for side, end in plan.ends(sides):
        rng, reach = rng_of(seed, "guests", side), min(size, _LARGEST)
        height = reach * min(rng.uniform(0.3, 0.55), 0.4 * detail.sweep)
        flanks = plan.edge[(plan.edge[:, 1] < end[1] - 0.6 * height) & (plan.facing[:, 1] < 0.3)]
        if not len(flanks):
            continue
        root = flanks[(side * flanks[:, 0]).argmax()] // 4 * 4
        if terrain.at(terrain.depth, root) < -8:
            continue
        run = min(max(plan.lie(root, 0.6 * size)[0], 0.8), 2)
        spur, base = Spur(plan, detail, rng, reach, 0), xy(root[0] + 0.3 * side * run * height, root[1] + 0.45 * height)
        for _ in range(rng.integers(2, 5)):
            _hill(spur, grounded, base, height, run, side)
            base = base + xy(side * run * rng.uniform(0.45, 0.8), rng.uniform(-0.14, 0.04)) * height
            height, run = height * rng.uniform(0.55, 0.85), run * 1.2
            if side * (base[0] - end[0]) + run * height > 0.5 * detail.sweep**2 * reach:
                break
        forms += [part for _, part in reversed(spur.parts)]
    return forms


def headlands(terrain: Terrain, seed: int, size: float, detail: Detail) -> list[Part]:
    """Knolls that come forward from the foot, aslant, and end in boulders at the water. From back to front."""
    reach, parts = min(size, _LARGEST), []
    for place, rng in terrain.along_foot(seed, "headland", 0.42 * reach + 22):
        bulk = min(float(terrain.at(terrain.above, place - xy(0, 3 * terrain.step))), reach) // 8 * 8
        side = 1 if place[0] - terrain.extent[:, 0].mean() + rng.normal(0, 0.4 * reach) > 0 else -1
        spur, height = Spur(terrain, detail, rng, reach, place[1]), rng.uniform(0.2, 0.42) * bulk
        base = place + xy(0, 0.04 * reach)
        for _ in range(rng.choice([0, 1, 1, 2, 3]) if height > 7 else 0):
            _hill(spur, True, base, height, rng.uniform(0.8, 1.5), side)
            base = base + xy(side * rng.uniform(0.6, 1.2), rng.uniform(0.1, 0.24)) * height
            spur.order, height = base[1], height * rng.uniform(0.55, 0.8)
        if rng.random() < 0.8:
            unit = 0.62 * spur.boulder * rng.uniform(0.7, 1.2)
            count = int(rng.integers(4, 13))
            line = base + unit * count * np.array([(-0.2 * side, -0.02), (0.16 * side, 0.03)])
            stones = strew(rng, line, unit, count, 0.16, 0.75)
            pebbles = strew(rng, line + unit * xy(side, 0.5), 0.5 * unit, count // 2, 0.3, 0.7)
            spur.add_heap(np.vstack([stones, pebbles]), -0.15 * side, rng.uniform(0.8, 1), is_in_water=True)
        parts += spur.parts
    return [part for _, part in sorted(parts, key=lambda entry: entry[0])]


def _hill(spur: Spur, grounded: bool, base: np.ndarray, height: float, run: float, side: int) -> None:
    rng, apex = spur.rng, base - xy(0, height)
    blunt = spur.detail.sweep**-2
    long = flank(rng, apex, side * run * height * rng.uniform(1, 1.4), height, rng.uniform(0, 0.3 * blunt), 0.2 * side)
    short = flank(
        rng, apex, -side * run * height * rng.uniform(0.6, 1), height, rng.uniform(0.1, 0.7 * blunt), 0.2 * side
    )
    left, right = (short, long)[::side]
    spur.add("slope", left, right, rng.uniform(0.8, 1.1), 0.6, rng.random(), grounded)
