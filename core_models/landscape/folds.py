"""An endless field of overlapping crags, from which a mountain takes its inner ridges."""

from typing import NamedTuple

import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.noise import Noise

_ACROSS, _DOWN = 30, 21
_HALF_WIDTH, _HEIGHT, _CLEFT = 56, 84, 14


class Folds(NamedTuple):
    depth: np.ndarray
    """How far each pixel is below the crest of its own crag."""
    cleft: np.ndarray
    """1 where a nearer crag is about to hide this one, fading to 0 away from it."""
    streaks: np.ndarray
    """In ±1: bands that run down each crag beside its outline, as hemp-fibre strokes do."""
    weight: np.ndarray
    """In ±1: one value for each crag."""


def make_folds(noise: Noise, area: Bounds, needed: np.ndarray) -> Folds:
    """Over `area`, and right wherever `needed` is set."""
    rows, columns = np.mgrid[area.slices].astype(np.float32)
    columns += 4.5 * noise.rough("fold sway", area, 20)
    rows += 3.5 * noise.rough("fold lift", area, 12)
    within_reach = Bounds(area.left - _HALF_WIDTH, area.top - _HEIGHT, area.right + _HALF_WIDTH, area.bottom + 24)
    cells = within_reach.cells(_ACROSS, _DOWN)
    draws = noise.white("crags", cells, 6).reshape(-1, 6).T
    cell_rows, cell_columns = np.mgrid[cells.slices].reshape(2, -1)
    xs, ys = (cell_columns + 0.5 + 0.5 * draws[0]) * _ACROSS, (cell_rows + 0.5 + 0.5 * draws[1]) * _DOWN
    steepness, lean, weight, phase = draws[2:]
    depths, cleft = np.full(rows.shape, _HEIGHT, np.float32), np.full(rows.shape, -_CLEFT, np.float32)
    owner = np.full(rows.shape, -1)
    for crag in np.lexsort((xs, ys)):  # From the back to the front.
        x, y = float(xs[crag]), float(ys[crag])
        box = Bounds(int(x) - _HALF_WIDTH + 1, int(y) - 22, int(x) + _HALF_WIDTH - 1, int(y) + _HEIGHT - 1)
        window = box.clipped(area).inside(area).slices
        if not needed[window].any():
            continue
        down = rows[window] - y
        across = columns[window] - x - 0.3 * lean[crag] * down
        depth = down - (1.7 + 0.6 * steepness[crag]) * (np.sqrt(across * across + 36) - 6)
        covered = depth > 0
        np.maximum(cleft[window], depth, out=cleft[window])
        for field, value in ((depths, depth), (cleft, -_CLEFT), (owner, crag)):
            np.copyto(field[window], value, where=covered)
    down, leaning, is_crag = rows - ys.astype(np.float32)[owner], lean[owner], owner >= 0
    fan = (columns - xs.astype(np.float32)[owner] - 0.3 * leaning * down) / (down.clip(0) + 22)
    streaks = np.sin(34 * fan + 9 * phase[owner]) * np.cos(13 * fan + 0.07 * down + 5 * leaning)
    return Folds(depths, np.square(1 + cleft / _CLEFT), streaks * is_crag, weight[owner] * is_crag)
