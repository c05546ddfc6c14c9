"""Trunks beneath each dab of vegetation, and the small growth that gives a mountain its scale."""

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.noise import Noise

_SPACING, _ROW = 9, 4
_PINE = ("0004000", "0058500", "0004000", "0489840", "0005000", "3889883", "0006000", "7896987", "2007002", "0007000")
_FIR = ("00200", "00600", "03730", "00700", "26862", "00700", "47874", "00600", "58785", "20602", "00600", "00500")
_SHRUB = ("0046400", "0587750", "4735674", "0260620", "0007000", "0006000")
_MOSS = ("373", "595")
_SPRAY = ("0057500", "0799970", "5976795", "3520253", "0000000")
_TIER = ("00005750000", "03689998630", "68753235786", "00000000000")
_SPRAY_CELL = (5, 4)


def draw_far_growth(noise: Noise, area: Bounds, ridges: np.ndarray) -> np.ndarray:
    """Ink in 0-1 for the moss dots and far trees that gather here and there along `ridges`, which are in 0-1."""
    odds = ridges * (0.35 + noise.smooth("groves", area, 16)).clip(0)
    # Trees of a kind stand together.
    firs = (0.5 + 1.5 * noise.smooth("stands", area, 24)).clip(0, 1)
    kinds = (_PINE, 0.12), (_FIR, 0.34 * firs), (_SHRUB, 0.22 * (1 - firs)), (_MOSS, 0.36)
    draws = 0.5 + 0.5 * noise.white("growth", area, len(kinds) + 1)
    ink = np.zeros_like(odds)
    for index, (rows, share) in enumerate(kinds):
        ink += _stamped((draws[..., index] < share * odds) * (0.55 + 0.45 * draws[..., -1]), rows, 1)
    return ink.clip(0, 1)


def draw_leaves(noise: Noise, area: Bounds, crowns: np.ndarray, freehand: np.ndarray) -> np.ndarray:
    """Ink in 0-1 for sprays of leaves, dark above and pale below, with gaps. Freehand ones lie in flat tiers."""
    draws = 0.5 + 0.5 * noise.white("sprays", area, 2)
    rows, columns = np.ogrid[area.slices]
    # One spray to a cell, somewhere in it: chance alone would leave bald patches.
    cell = noise.white("spray places", area.cells(*_SPRAY_CELL), 2)
    places = ((cell + 1) / 2 * _SPRAY_CELL).astype(int)
    across, down = _SPRAY_CELL
    place = places[rows // down - area.top // down, columns // across - area.left // across]
    seeds = (place[..., 0] == columns % across) & (place[..., 1] == rows % down) & (crowns > 0.3)
    strength = seeds * (0.55 + 0.45 * draws[..., 0])
    is_flat = draws[..., 1] < 0.1 + 0.8 * freehand
    ink = _stamped(strength * is_flat, _TIER, 2) + _stamped(strength * ~is_flat, _SPRAY, 2)
    return 1 - np.exp(-1.35 * ink)


def _stamped(seeds: np.ndarray, rows: tuple[str, ...], above_foot: int) -> np.ndarray:
    shape = np.array([list(map(int, row)) for row in rows], np.float32) / 9
    return cv2.filter2D(seeds.astype(np.float32), -1, shape[::-1], anchor=(shape.shape[1] // 2, above_foot))


def draw_trunks(noise: Noise, area: Bounds, crowns: np.ndarray) -> np.ndarray:
    """Ink in 0-1 for a forked trunk at spots along the underside of each crown."""
    cells = area.cells(_SPACING, _ROW)
    draws = noise.white("trunks", cells, 4)
    cell_rows, cell_columns = np.mgrid[cells.slices]
    sway = noise.white("trunk columns", Bounds(cells.left, 0, cells.right, 1))[..., 0]
    xs = cell_columns * _SPACING + (4.5 + 3.4 * sway).astype(int) - area.left
    ys = cell_rows * _ROW - area.top

    def crowned(down: int) -> np.ndarray:
        return crowns[(ys + down).clip(0, area.height - 1), xs.clip(0, area.width - 1)] > 0.5

    roots = crowned(0) & crowned(-4) & crowned(-8) & ~crowned(4) & ~crowned(8) & (draws[..., 0] > -0.6)
    ink = np.zeros(crowns.shape, np.uint8)
    for x, y, (_, lean, bend, length) in zip(xs[roots], ys[roots], draws[roots], strict=True):
        fork = (x + 1.5 * bend, y + 3)
        top = (x - 2 * lean, y - 7)
        trunk = [(x + 4 * lean, y + 14 + 3 * length), (x + 3 * lean - 1.5 * bend, y + 9), fork, top, (x + bend, y - 13)]
        boughs = [(x - 7, y - 5 + 2 * bend), (x - 4, y), fork, (x + 3, y - 1), (x + 7, y - 4 - 2 * length)]
        twigs = [(x - 6, y - 11), top, (x + 4, y - 12)]
        for line, strength in ((twigs, 150), (boughs, 190), (trunk, 255)):
            cv2.polylines(ink, [np.rint(np.array(line) * 16).astype(np.int32)], False, (strength,), 1, cv2.LINE_AA, 4)
    return ink.astype(np.float32) / 255
