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
    noise, unit = Noise(seed), max(int(size / terrain.step), 16)
    drift = noise.smooth("mist", _cells(terrain), unit // 2, unit // 6)
    drift += _brushed(terrain, seed, size)
    # What pokes out past the outline takes the mist of the nearest rock.
    lift = terrain.spread(
        terrain.below / np.clip(terrain.below + np.minimum(terrain.above, 0.4 * size), 0.6 * size, size)
    )
    lift = cv2.blur(lift, (unit // 8 | 1, 3))
    shares = 1 - ramp(lift / height * np.exp(0.5 * drift), 0.06, 0.9)
    return veil(terrain, shares * _reach(terrain))


def mist_at_waist(terrain: Terrain, seed: int, size: float, level: float) -> Figure:
    """Cloud that swallows the upper mountain at about the height `level`, more on one side than the other."""
    (left, top), (rows, columns) = terrain.corner, terrain.mask.shape
    ys, xs = np.ogrid[
        top : top + rows * terrain.step : terrain.step, left : left + columns * terrain.step : terrain.step
    ]
    thickness = ramp(np.sin(3.2 * xs / size + seed % 44), -0.9, 0.5).astype(np.float32)
    depth = ramp((ys - level).astype(np.float32) / size + 0.04 * _brushed(terrain, seed, size), -0.1, 0.12)
    return veil(terrain, 0.95 * thickness * depth * _reach(terrain))


def _brushed(terrain: Terrain, seed: int, size: float) -> np.ndarray:
    """How far the brush ran on into the mist at each cell, about ±1: level wisps, and the tails of downward strokes."""
    cells, noise, unit = _cells(terrain), Noise(seed), max(int(size / terrain.step), 32)
    return 0.7 * noise.smooth("wisps", cells, unit // 5, unit // 24 + 1) + 0.45 * noise.smooth(
        "tails", cells, unit // 32 + 2, unit // 6
    )


def _cells(terrain: Terrain) -> Bounds:
    return Bounds.of(terrain.mask).moved(*(terrain.corner // terrain.step).tolist())


def _reach(terrain: Terrain) -> np.ndarray:
    """Mist covers what pokes out past the outline. Any farther, it would take the body out of the guest peaks."""
    return ramp(terrain.depth, -0.4 * terrain.margin - 6, -0.12 * terrain.margin - 4)
