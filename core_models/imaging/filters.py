"""Blurs, a quick reduction, and the morphology that several pipelines share."""

from collections.abc import Sequence

import cv2
import numpy as np


def blur(image: np.ndarray, sigma: float) -> np.ndarray:
    return cv2.GaussianBlur(image, (0, 0), sigma)


def wide_blur(image: np.ndarray, sigma: float, step: int = 0) -> np.ndarray:
    """A Gaussian blur of a float32 image, in its shape, on a copy `step` times smaller: by default a third of sigma."""
    height, width = image.shape[:2]
    step = step or max(int(sigma / 3), 1)
    small = cv2.resize(image, (-(-width // step), -(-height // step)), interpolation=cv2.INTER_AREA)
    return cv2.resize(cv2.GaussianBlur(small, (0, 0), sigma / step), (width, height)).reshape(image.shape)


def shrunk(image: np.ndarray, size: Sequence[int]) -> np.ndarray:
    """Nearly OpenCV's area resize to (width, height) `size`, which is several times slower unless it halves."""
    while (ratios := np.divide(image.shape[1::-1], size)).min() >= 2:
        image = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.resize(image, tuple(size), interpolation=cv2.INTER_LINEAR if ratios.max() < 2 else cv2.INTER_AREA)


def boundary(cells: np.ndarray) -> np.ndarray:
    """Return the cells on both sides of the edge of the boolean (H, W) `cells`."""
    return cv2.morphologyEx(cells.astype(np.uint8), cv2.MORPH_GRADIENT, disc(1)) > 0


def disc(radius: int) -> np.ndarray:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2)


def distance_to(cells: np.ndarray) -> np.ndarray:
    """Return each cell's distance from the nearest true one of the boolean (H, W) `cells`."""
    return cv2.distanceTransform((~cells).astype(np.uint8), cv2.DIST_L2, 3)
