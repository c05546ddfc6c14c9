"""A painter's moss dots (苔点), lifted one by one to be set somewhere else."""

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import blur, disc
from core_models.landscape.manners.quarry import around

_DARK = 0.33


def dots_of(ink: np.ndarray, unit: float) -> list[np.ndarray]:
    """Return each small, round, dark mark by itself. `ink` is (H, W), and 0 where there is none."""
    _, marks, stats, _ = cv2.connectedComponentsWithStats((ink > _DARK).view(np.uint8))
    widths, heights, areas = stats[1:, 2:].T
    is_dot = (np.maximum(widths, heights) <= 9 * unit) & (areas > np.maximum(0.55 * widths * heights, 3 * unit**2))
    dots = []
    for number in np.flatnonzero(is_dot) + 1:
        left, top, width, height, _ = stats[number].tolist()
        box = Bounds(left, top, left + width, top + height).grown(round(unit))
        own = blur(cv2.dilate((around(marks, box) == number) * np.float32(1), disc(round(unit / 2))), 0.3 * unit)
        dots.append(around(ink, box) * own)
    return dots


def set_dot(ink: np.ndarray, dot: np.ndarray, x: float, y: float) -> None:
    """Set a dot in place, with its middle at a point. One that would be cut by the edge is left out."""
    box = Bounds.of(dot).moved(int(x - dot.shape[1] / 2), int(y - len(dot) / 2))
    if box == box.clipped(Bounds.of(ink)):
        ink[box.slices] = np.maximum(ink[box.slices], dot)
