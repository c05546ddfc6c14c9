from dataclasses import dataclass
from enum import IntEnum

import cv2
import numpy as np

from core_models.bounds import Bounds


class Part(IntEnum):
    PAPER = 0
    """Sky, mist and water too."""
    ROCK = 1
    TREES = 2
    THINGS = 3
    """Buildings, boats and people."""
    WRITING = 4
    """Seals too."""
    MOUNT = 5


@dataclass(frozen=True, eq=False)
class Reading:
    parts: np.ndarray
    """uint8 (H, W) of `Part`, the size of the picture. Writing has a margin."""
    zoom: float
    """How many of the picture's pixels make one of a canvas, on which a contour is about 1.5 wide. At least 1."""
    is_photograph: bool
    """It shows the world, and not a painting."""


def resized(image: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Return the image at (width, height): averaged if that is smaller, and otherwise interpolated."""
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if size[0] < image.shape[1] else cv2.INTER_LINEAR)


def size_with_area(image: np.ndarray, pixels: float) -> tuple[int, int]:
    """Return the (width, height) in the image's shape that has about this many pixels."""
    height, width = image.shape[:2]
    factor = (pixels / (width * height)) ** 0.5
    return max(round(width * factor), 1), max(round(height * factor), 1)


def land_of(parts: np.ndarray) -> np.ndarray:
    return (parts == Part.ROCK) | (parts == Part.TREES)


def densest(land: np.ndarray, width: int, height: int) -> Bounds:
    """Return the box of this size that holds the most of a mask, or of weights."""
    sums = cv2.integral(land.astype(np.float32))
    held = sums[height:, width:] - sums[:-height, width:] - sums[height:, :-width] + sums[:-height, :-width]
    top, left = divmod(int(held.argmax()), held.shape[1])
    return Bounds(0, 0, width, height).moved(left, top)
