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
