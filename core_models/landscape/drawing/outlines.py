"""Between masks and their outlines, which are polygons of whole pixels (N, 2)."""

from collections.abc import Sequence

import cv2
import numpy as np

from core_models.bounds import Bounds


def as_points(outline: np.ndarray) -> tuple[tuple[int, int], ...]:
    return tuple(map(tuple, outline.tolist()))


def box_of(outline: np.ndarray) -> Bounds:
    return Bounds(*outline.min(0).tolist(), *(outline.max(0) + 1).tolist())


def mask_of(outline: np.ndarray, box: Bounds) -> np.ndarray:
    """uint8 (H, W): 1 where a polygon covers the box."""
    mask = np.zeros((box.height, box.width), np.uint8)
    return cv2.fillPoly(mask, [outline.astype(np.int32)], 1, offset=(-box.left, -box.top))


def outlines_of(mask: np.ndarray, corner: Sequence[int] = (0, 0)) -> list[np.ndarray]:
    """The outer outline (N, 2) of each piece of a uint8 mask, islands in holes included."""
    contours, tree = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE, offset=corner)
    return [contour[:, 0] for index, contour in enumerate(contours) if tree[0, index, 3] < 0]


def is_a_bank(outline: np.ndarray) -> bool:
    """Whether it is so long and low that it is flat land, rather than a hill."""
    width, height = np.ptp(outline, axis=0) + 1
    return bool(height < 0.15 * width and cv2.contourArea(outline) / width < min(0.085 * width + 2, 18))


def is_a_line(outline: np.ndarray) -> bool:
    """Whether it is a thin stroke that rises and falls, rather than a body."""
    thickness = 2 * cv2.contourArea(outline) / (cv2.arcLength(outline, True) + 1) + 1
    return bool(thickness < 0.17 * np.ptp(outline, axis=0).min())
