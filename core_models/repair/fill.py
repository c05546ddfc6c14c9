from collections.abc import Sequence

import cv2
import numpy as np

_KNOWN_SHARE = 0.5
_RELAXATIONS = 3


def smooth_fill(image: np.ndarray, hole: np.ndarray) -> np.ndarray:
    """Stretch a membrane over the hole of a float32 (H, W, C) image. What the hole held has no effect."""
    if hole.all():
        return np.full_like(image, 0.5)
    if not hole.any():
        return image.copy()
    height, width = hole.shape
    coarse, coarse_known = shrink_known(image, hole, ((width + 1) // 2, (height + 1) // 2))
    estimate = cv2.resize(smooth_fill(coarse, coarse_known == 0), (width, height))
    known = (~hole).view(np.uint8)
    for _ in range(_RELAXATIONS):
        estimate = cv2.blur(cv2.copyTo(image, known, estimate), (3, 3))
    return cv2.copyTo(image, known, estimate).reshape(image.shape)


def shrink_damaged(image: np.ndarray, hole: np.ndarray, size: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
    """The image and its hole at (width, height). A pixel is sound if at least half of it was."""
    small, known = shrink_known(image, hole, (size[0], size[1]))
    return small, known < _KNOWN_SHARE


def shrink_known(image: np.ndarray, hole: np.ndarray, size: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
    """Resize to (width, height) from the known pixels alone. Also return the share of each pixel that was known."""
    method = cv2.INTER_AREA if size[0] <= hole.shape[1] else cv2.INTER_LINEAR
    if not hole.any():
        return np.atleast_3d(cv2.resize(image, size, interpolation=method)), np.ones(size[::-1], np.float32)
    known = (~hole).view(np.uint8)
    share = cv2.resize(known.astype(np.float32), size, interpolation=method)
    total = cv2.resize(cv2.copyTo(image, known, np.zeros_like(image)), size, interpolation=method)
    return np.atleast_3d(total) / np.maximum(share, 1e-6)[..., None], share
