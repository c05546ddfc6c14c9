"""How a mountain ends: in mist, or on a shore."""

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.drawing.curves import ramp, rng_of, runs, xy
from core_models.landscape.drawing.marks import Figure
from core_models.landscape.drawing.marks.figure import CELL_CHANNELS
from core_models.landscape.drawing.mountains.brushwork import paint_form
from core_models.landscape.drawing.mountains.forms import block, flank
from core_models.landscape.drawing.mountains.hand import Hand
from core_models.landscape.drawing.mountains.spurs import SHORE, Spur, pen_for
from core_models.landscape.drawing.mountains.terrain import Terrain
from core_models.landscape.drawing.water import ripples
from core_models.landscape.noise import Noise


def veil(terrain: Terrain, shares: np.ndarray) -> Figure:
    """Mist that hides these shares (one for each of the terrain's cells) of what is there so far."""
    cells = np.zeros((*shares[::2, ::2].shape, CELL_CHANNELS), np.float32)
    cells[..., 0] = shares[::2, ::2].round(2)
    return terrain.lay_wash(cells, 2)


def mist_behind(terrain: Terrain, size: float, hand: Hand) -> Figure:
    """Farther mountains pale as they near this one's crest."""
    return veil(terrain, 0.8 * hand.manner.mist * ramp(terrain.depth, -min(0.22 * size, terrain.margin), 0) ** 1.5)


def mist_at_foot(terrain: Terrain, seed: int, size: float, height: float) -> Figure:
    """Mist that rises from the foot to the share `height` of the mountain."""
    cells = Bounds.of(terrain.mask).moved(*(terrain.corner // terrain.step).tolist())
    noise, unit = Noise(seed), max(int(size / terrain.step), 16)
    drift = noise.smooth("mist", cells, unit // 2, unit // 6)
    drift += 0.5 * noise.smooth("wisps", cells, unit // 5, unit // 16)
    # What pokes out past the outline takes the mist of the nearest rock.
    lift = terrain.spread(
        terrain.below / np.clip(terrain.below + np.minimum(terrain.above, 0.4 * size), 0.25 * size, size)
    )
    lift = cv2.blur(lift, (unit // 8 | 1, 3))
    shares = 1 - ramp(lift / height + 0.3 * drift * ramp(lift / height, 0, 0.3), 0.02, 1)
    return veil(terrain, shares * ramp(terrain.depth, -terrain.margin, -0.45 * terrain.margin))


def mist_at_waist(terrain: Terrain, seed: int, size: float, level: float) -> Figure:
    """Cloud that swallows the upper mountain at about the height `level`, more on one side than the other."""
    (left, top), (rows, columns) = terrain.corner, terrain.mask.shape
    ys, xs = np.ogrid[
        top : top + rows * terrain.step : terrain.step, left : left + columns * terrain.step : terrain.step
    ]
    thickness = ramp(np.sin(3.2 * xs / size + seed % 44), -0.9, 0.5).astype(np.float32)
    depth = ramp((ys - level).astype(np.float32) / size, -0.12, 0.13)
    return veil(terrain, 0.95 * thickness * depth * ramp(terrain.depth, -terrain.margin, -0.45 * terrain.margin))


def shore(terrain: Terrain, seed: int, size: float, hand: Hand) -> list[Figure]:
    """Low banks and stones along the foot, with ripples off them."""
    spacing, spurs, figures = 2.6 * size**0.54, [], []
    for run in runs(terrain.facing[:, 1] > 0.6):
        foot = terrain.edge[run]
        columns = (foot[:, 0] // spacing).astype(int)
        for index in np.flatnonzero(np.diff(columns)):
            rng = rng_of(seed, "shore", columns[index], int(foot[index, 1] // (4 * spacing)))
            if terrain.at(terrain.size, foot[index] - xy(0, 3 * terrain.step)) < 0.025 * size:
                continue
            base = foot[index] + rng.uniform(-0.3, 0.3, 2) * (spacing, 0.55 * spacing)
            spurs.append(_bank(Spur(terrain, SHORE, rng, size, base[1]), base, spacing))
            figures.append(ripples(rng, hand, base + xy(0, 0.1 * spacing), spacing, pen_for(size)))
    return figures + [paint_form(form, hand) for spur in sorted(spurs, key=lambda s: s.order) for form in spur.forms]


def _bank(spur: Spur, base: np.ndarray, spacing: float) -> Spur:
    rng = spur.rng
    for rise in (0.22, 0.02)[rng.integers(2) :]:
        height = spacing * rng.uniform(0.1, 0.24)
        apex = base + xy(rng.uniform(-0.4, 0.4) * spacing, -height - rise * spacing)
        left, right = (flank(rng, apex, side * spacing * rng.uniform(0.5, 1.3), height, 0) for side in (-1, 1))
        spur.add("bank", left, right, 0.6, 0.8, 0.4 * rng.random())
    count = rng.choice([0, 0, 0, 0, 2, 4])
    widths = np.sort(spacing * rng.uniform(0.35, 0.75, count) ** 2)[::-1]
    for order, width in enumerate(widths):
        height = width * rng.uniform(0.55, 0.9)
        apex = base + xy(rng.normal(0, 0.13 * spacing), 0.04 * spacing * order - height)
        spur.add("stone", *block(rng, apex, 1.2 * width, height, rng.uniform(-0.3, 0.3)), 1.1, 0.4, rng.random())
    return spur
