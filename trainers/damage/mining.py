"""Hard negatives: the places in sound photos that an earlier detector takes for damage."""

from dataclasses import dataclass

import cv2
import numpy as np

from core_models.damage.detector import Detector
from trainers.data import Pool

_SCALES = (1, 1, 1, 1.43)
_INVERTED_EVERY = 3
_TENT = np.bartlett(43)


@dataclass(frozen=True)
class Spot:
    photo: int
    """Its index in the pool."""
    row: int
    column: int
    scale: float
    """By how much the photo was enlarged when it misled the detector."""
    is_inverted: bool
    """Few photos have sunlit twigs, which look like cracks. The negative of any bare tree does."""
    alarm: float
    """The change of grey that a repair would make, weighted by its likelihood and summed around the spot."""


def false_alarms(detector: Detector, pool: Pool) -> list[Spot]:
    """Return the worst spot of each photo. The pool's arrays are uint8 `grey`."""
    spots = []
    for index, source in enumerate(pool.sources):
        if (arrays := pool.get(source)) is None:
            continue
        scale = _SCALES[index % len(_SCALES)]
        grey = cv2.resize(arrays["grey"], None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
        is_inverted = index % _INVERTED_EVERY == _INVERTED_EVERY - 1
        logit, change = detector((255 - grey if is_inverted else grey) / np.float32(255))
        harm = (np.tanh(logit / 2) / 2 + 0.35).clip(0) * np.abs(change)
        _, alarm, _, (column, row) = cv2.minMaxLoc(
            cv2.sepFilter2D(harm, -1, _TENT, _TENT, borderType=cv2.BORDER_CONSTANT)
        )
        spots.append(Spot(index, int(row / scale), int(column / scale), scale, is_inverted, alarm))
    return spots
