"""An endless field of overlapping crags, from which a mountain takes its inner ridges."""

from typing import NamedTuple

import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.noise import Noise, cells_of

_ACROSS, _DOWN = 30, 21
_HALF_WIDTH, _HEIGHT = 56, 84


class Folds(NamedTuple):
    depth: np.ndarray
    """How far each pixel is below the crest of its own crag."""
    cleft: np.ndarray
    """1 where a nearer crag is about to hide this one, fading to 0 away from it."""
    streaks: np.ndarray
    """In ±1: bands that run down each crag beside its outline, as hemp-fibre strokes do."""
    weight: np.ndarray
    """In ±1: one value for each crag."""


def make_folds(noise: Noise, area: Bounds) -> Folds:
    shape = (area.height, area.width)
    folds = Folds(np.full(shape, _HEIGHT, np.float32), *np.zeros((3, *shape), np.float32))
    rows, columns = np.mgrid[area.slices].astype(np.float32)
    columns += 4.5 * noise.rough("fold sway", area, 20)
    rows += 3.5 * noise.rough("fold lift", area, 12)
    cells = cells_of(
        Bounds(area.left - _HALF_WIDTH, area.top - _HEIGHT, area.right + _HALF_WIDTH, area.bottom + 24), _ACROSS, _DOWN
    )
    draws = noise.white("crags", cells, 6)
    cell_rows, cell_columns = np.mgrid[cells.slices]
    xs, ys = (cell_columns + 0.5 + 0.5 * draws[..., 0]) * _ACROSS, (cell_rows + 0.5 + 0.5 * draws[..., 1]) * _DOWN
    crags = zip(ys.ravel().tolist(), xs.ravel().tolist(), draws.reshape(-1, 6)[:, 2:].tolist(), strict=True)
    for y, x, (steepness, lean, weight, phase) in sorted(crags):  # From the back to the front.
        box = Bounds(int(x) - _HALF_WIDTH + 1, int(y) - 22, int(x) + _HALF_WIDTH - 1, int(y) + _HEIGHT - 1).clipped(
            area
        )
        if box.is_empty:
            continue
        window = box.inside(area).slices
        down = rows[window] - y
        across = columns[window] - x - 0.3 * lean * down
        depth = down - (1.7 + 0.6 * steepness) * (np.sqrt(across * across + 36) - 6)
        np.maximum(folds.cleft[window], (1 + depth / 14).clip(0, 1) ** 2, out=folds.cleft[window])
        covered = depth > 0
        fan = across[covered] / (down[covered] + 22)
        folds.depth[window][covered] = depth[covered]
        folds.cleft[window][covered] = 0
        folds.streaks[window][covered] = np.sin(34 * fan + 9 * phase) * np.cos(
            13 * fan + 0.07 * down[covered] + 5 * lean
        )
        folds.weight[window][covered] = weight
    return folds
