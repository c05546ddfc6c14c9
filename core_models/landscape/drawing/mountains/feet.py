"""The mist behind a mountain, round its waist and at its foot."""

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.drawing.marks import Figure
from core_models.landscape.drawing.marks.figure import CELL_CHANNELS
from core_models.landscape.drawing.mountains.terrain import Terrain
from core_models.landscape.noise import Noise


def veil(terrain: Terrain, shares: np.ndarray) -> Figure:
    """Mist that hides these shares (one for each of the terrain's cells) of what is there so far."""
    cells = np.zeros((*shares[::2, ::2].shape, CELL_CHANNELS), np.float32)
    cells[..., 0] = shares[::2, ::2].round(2)
    return terrain.lay_wash(cells, 2)


def mist_behind(terrain: Terrain, size: float) -> Figure:
    """Farther mountains pale as they near this one's crest."""
    return veil(terrain, 0.8 * ramp(terrain.depth, -min(0.22 * size, terrain.margin), 0) ** 1.5)


def mist_at_foot(terrain: Terrain, seed: int, size: float, height: float) -> Figure:
    """Mist that rises from the foot to the share `height` of the mountain."""
    cells = Bounds.of(terrain.mask).moved(*(terrain.corner // terrain.step).tolist())
    noise, unit = Noise(seed), max(int(size / terrain.step), 16)
    drift = noise.smooth("mist", cells, unit // 2, unit // 6)
    drift += 0.5 * noise.smooth("wisps", cells, unit // 5, unit // 16)
    # What pokes out past the outline takes the mist of the nearest rock.
    lift = terrain.spread(
        terrain.below / np.clip(terrain.below + np.minimum(terrain.above, 0.4 * size), 0.6 * size, size)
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
