"""Trunks beneath each dab of vegetation, and the small growth that gives a mountain its scale."""

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.noise import Noise, cells_of

_SPACING, _ROW = 9, 4
_PINE = ("0004000", "0058500", "0004000", "0489840", "0005000", "3889883", "0006000", "7896987", "2007002", "0007000")
_MOSS = ("373", "595")


def draw_far_growth(noise: Noise, area: Bounds, ridges: np.ndarray) -> np.ndarray:
    """Ink in 0-1 for the moss dots and far pines that gather here and there along `ridges`, which are in 0-1."""
    odds = ridges * (0.2 + noise.smooth("groves", area, 16)).clip(0)
    draws = 0.5 + 0.5 * noise.white("growth", area, 2)
    ink = np.zeros_like(odds)
    for index, (rows, share) in enumerate(((_PINE, 0.08), (_MOSS, 0.2))):
        shape = np.array([list(map(int, row)) for row in rows], np.float32) / 9
        roots = (draws[..., index] < share * odds).astype(np.float32)
        ink += cv2.filter2D(roots, -1, shape[::-1], anchor=(shape.shape[1] // 2, 1))
    return ink.clip(0, 1)


def draw_trunks(noise: Noise, area: Bounds, crowns: np.ndarray) -> np.ndarray:
    """Ink in 0-1 for a forked trunk at spots along the underside of each crown."""
    cells = cells_of(area, _SPACING, _ROW)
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
        trunk = [(x + 3 * lean, y + 13 + 3 * length), (x + 2 * lean - bend, y + 8), fork, (x - 2 * lean, y - 7)]
        boughs = [(x - 5, y - 4 + 2 * bend), fork, (x + 5, y - 3 - 2 * length)]
        for line, strength in ((boughs, 170), (trunk, 255)):
            cv2.polylines(ink, [np.rint(np.array(line) * 16).astype(np.int32)], False, (strength,), 1, cv2.LINE_AA, 4)
    return ink.astype(np.float32) / 255
