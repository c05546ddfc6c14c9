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

    sure: float = 2.5
    """Sound photos seldom have any mark that the network is this sure of."""
    gap: int = 9
    """Sure pixels this close are one mark, or a single mistaken line would count as many."""
    most_benefit: float = 2.5
    """Added to the marks of a photo that has many sure ones, since its doubtful ones are then likely damage too."""
    chance_marks: float = 5
    pixels_per_chance_mark: float = 40_000
    """So many sure marks, and one more for each such area, earn half of that benefit."""
    rim_offset: float = 5.0
    rim_slope: float = 2.5
    """A mark spreads over pixels whose log-odds x slope + offset reach the threshold: its rim and faint parts."""
    reach: int = 8
    """How far it spreads. At 32 it ran from a crack along an ear, a collar or an eyelid."""
    coarse_doubts: tuple[float, ...] = (1.5, 1.5, 0.25)
    """Taken off at 1/2, 1/4, and 1/8 or less, where buttons and glints look more like dust. A scan large enough for
    the last is soft, and shows much of its damage only there."""


SCORING = Scoring()
_LOGITS = (np.arange(256) - EVEN_ODDS) / LEVELS_PER_LOGIT


def as_levels(logit: np.ndarray) -> np.ndarray:
    """Log-odds to uint8 levels."""
    return (EVEN_ODDS + 0.5 + LEVELS_PER_LOGIT * logit).clip(0, 255).astype(np.uint8)


def damage_map(scales: Sequence[np.ndarray], scoring: Scoring = SCORING) -> np.ndarray:
    """Join the network's levels at full size, half size and so on into one map at full size."""
    found = _score_marks(scales[0], 0, scoring)
    for index, levels in enumerate(scales[1:]):
        coarse = _score_marks(levels, scoring.coarse_doubts[min(index, len(scoring.coarse_doubts) - 1)], scoring)
        np.maximum(found, cv2.resize(coarse, found.shape[::-1]), out=found)
    return found


def _score_marks(levels: np.ndarray, doubt: float, scoring: Scoring) -> np.ndarray:
    """Hysteresis thresholding for every threshold at once (a grey reconstruction), so that a slider only compares."""
    score = cv2.LUT(levels, as_levels(_LOGITS - doubt + _benefit(levels, scoring)))
    ceiling = cv2.LUT(levels, as_levels(_LOGITS * scoring.rim_slope + scoring.rim_offset - doubt))
    for _ in range(scoring.reach):
        np.minimum(cv2.dilate(score, _NEIGHBORS), ceiling, out=score)
    return cv2.dilate(score, _NEIGHBORS)


def _benefit(levels: np.ndarray, scoring: Scoring) -> float:
    pixels = (levels > as_levels(np.array(scoring.sure))).view(np.uint8)
    sure = cv2.dilate(pixels, np.ones((scoring.gap, scoring.gap), np.uint8))
    count = len(cv2.findContours(sure, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0])
    return scoring.most_benefit * count / (count + scoring.chance_marks + levels.size / scoring.pixels_per_chance_mark)
