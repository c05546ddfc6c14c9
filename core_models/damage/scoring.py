"""From the network's opinion of each pixel to a score for each whole mark. Levels are a damage map's uint8."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from core_models.damage.masks import EVEN_ODDS, LEVELS_PER_LOGIT

_NEIGHBORS = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class Scoring:
    """In log-odds and pixels. Chosen on held-out training photos, and by eye on real cracked prints."""

    slack: float = 3.0
    """How much less sure the network may be of a mark's rim and faint stretches than of its surest pixel."""
    reach: int = 16
    """How far that pixel vouches for them."""
    coarse_doubt: float = 1.5
    """Taken off at reduced sizes, where buttons and glints look more like dust."""


SCORING = Scoring()


def as_levels(logit: np.ndarray) -> np.ndarray:
    return (EVEN_ODDS + 0.5 + LEVELS_PER_LOGIT * logit).clip(0, 255).astype(np.uint8)


def damage_map(scales: Sequence[np.ndarray], scoring: Scoring = SCORING) -> np.ndarray:
    """Join the network's levels at full size, half size and so on into one map at full size."""
    found = _score_marks(scales[0], scoring)
    for levels in scales[1:]:
        coarse = _shifted(_score_marks(levels, scoring), -scoring.coarse_doubt)
        np.maximum(found, cv2.resize(coarse, found.shape[::-1]), out=found)
    return found


def _score_marks(levels: np.ndarray, scoring: Scoring) -> np.ndarray:
    """Hysteresis thresholding for every threshold at once (a grey reconstruction), so that a slider only compares."""
    ceiling = _shifted(levels, scoring.slack)
    for _ in range(scoring.reach):
        levels = np.minimum(cv2.dilate(levels, _NEIGHBORS), ceiling)
    return cv2.dilate(levels, _NEIGHBORS)


def _shifted(levels: np.ndarray, logit: float) -> np.ndarray:
    return cv2.LUT(levels, (np.arange(256) + round(LEVELS_PER_LOGIT * logit)).clip(0, 255).astype(np.uint8))
