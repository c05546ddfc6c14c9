"""The six classes of a label map (Lin, Chen and Ye)."""

from enum import IntEnum

import numpy as np


class Label(IntEnum):
    CLOUD = 0
    ROCK = 1
    FREEHAND = 2
    NEUTRAL = 3
    WARM = 4
    COOL = 5


PALETTE = np.array(
    [(225, 240, 255), (160, 120, 80), (30, 30, 30), (128, 128, 128), (230, 70, 40), (30, 160, 110)], np.uint8
)


def one_hot(labels: np.ndarray) -> np.ndarray:
    """(H, W) to float32 (H, W, 6)."""
    return np.eye(len(Label), dtype=np.float32).take(labels, axis=0)


def half_size_shares(labels: np.ndarray) -> np.ndarray:
    """(2H, 2W) to each class's share, float32 (H, W, 6)."""
    first, second, third, fourth = (one_hot(labels[row::2, column::2]) for row in (0, 1) for column in (0, 1))
    return (first + second + third + fourth) / 4
