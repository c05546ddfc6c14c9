"""From the network's opinion of each pixel to a score for each whole mark. Levels are a damage map's uint8."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from core_models.damage.masks import EVEN_ODDS, LEVELS_PER_LOGIT

_NEIGHBORS = np.ones((3, 3), np.uint8)


class Survey(NamedTuple):
    """What the network made of a photo at one scale, each (H, W)."""

    levels: np.ndarray
    is_light: np.ndarray
    """Whether damage there would be lighter than the photo."""


@dataclass(frozen=True)
class Scoring:
    """In log-odds and pixels. Chosen on photos outside the training set, sound and with drawn damage."""

    faintest: float = -1.0
    gap: int = 3
    """A mark is the pixels above `faintest`, joined across such gaps."""
    motes: tuple[float, float] = (5, 9)
    faintest_mote: float = -1.5
    """A mote is a speck up to the first length, and partly one up to the second. It counts from these log-odds."""
    lengths: tuple[float, float] = (12, 28)
    """A mark is a speck or a short hair up to the first, a line from the second, and between them partly each."""
    stretch: int = 21
    """A line is judged by its mean over this far: a chain has a few links that look just like dust."""
    sure_speck: float = 1.2
    sure_line: float = 1.2
    """Sound photos seldom have a mark that the network is this sure of."""
    dust_benefit: float = 2.3
    """Added to specks in a photo with many sure ones, since its doubtful ones are then likely dust."""
    mote_benefit: float = 3.4
    """Likewise for motes. Only a third of those that this lets in are dust, but the loss of the rest hardly shows."""
    hair_benefit: float = 2.4
    hairs: tuple[float, float] = (60, 160)
    """Likewise for lines up to the first length, and partly to the second, but only among very much dust. One in
    seven marks on dusty film is a hair."""
    crack_benefit: float = 2.5
    """Added to any mark in a photo with many other sure lines."""
    caution: float = 0.8
    """Taken off lines, as an erased rope costs more than an erased pebble."""
    chance_marks: float = 5
    pixels_per_chance_mark: float = 40_000
    """So many sure marks, and one more for each such area, earn half of the dust's benefit."""
    chance_length: float = 0.9
    """Sure lines of this length in all, as a share of the photo's side, earn half of the cracks' benefit."""
    rim_offset: float = 2.2
    rim_slope: float = 1.7
    """A mark spreads over pixels whose log-odds x slope + offset reach the threshold: its rim and faint parts."""
    reach: int = 6
    """How far it spreads. At 32 it ran from a crack along an ear, a collar or an eyelid."""
    coarse_doubts: tuple[float, ...] = (0.5, 0.5, 0.25)
    """Taken off at 1/2, 1/4, and 1/8 or less, where buttons and glints look more like dust. A scan large enough
    for the last is soft, and shows much of its damage only there."""
    overview_side: int = 500
    trace: float = -5.0
    """A smaller halving's outlines are too broad, so it counts only where the scale above sees this much."""


SCORING = Scoring()
_LOGITS = (np.arange(256) - EVEN_ODDS) / LEVELS_PER_LOGIT


def as_levels(logit: np.ndarray) -> np.ndarray:
    """Log-odds to uint8 levels."""
    return (EVEN_ODDS + 0.5 + LEVELS_PER_LOGIT * logit).clip(0, 255).astype(np.uint8)


def damage_map(surveys: Sequence[Survey], scoring: Scoring = SCORING) -> np.ndarray:
    """Join the surveys at full size, half size and so on into one uint8 map."""
    found = _score_marks(surveys[0], 0, scoring)
    for index, (finer, survey) in enumerate(pairwise(surveys)):
        coarse = _score_marks(survey, scoring.coarse_doubts[min(index, len(scoring.coarse_doubts) - 1)], scoring)
        if max(survey.levels.shape) < scoring.overview_side:
            coarse = cv2.resize(coarse, finer.levels.shape[::-1]) * _above(finer.levels, scoring.trace)
        np.maximum(found, cv2.resize(coarse, found.shape[::-1]), out=found)
    return cv2.dilate(found, _NEIGHBORS)


def _score_marks(survey: Survey, doubt: float, scoring: Scoring) -> np.ndarray:
    """Hysteresis thresholding for every threshold at once (a grey reconstruction), so that a slider only compares."""
    levels = survey.levels
    marked, score = _above(levels, scoring.faintest), np.zeros_like(levels)
    labels, lengths = _marks(faint := _above(levels, scoring.faintest_mote), 1)
    marked[faint] |= lengths[labels[faint]] <= scoring.motes[1]
    score[marked] = as_levels(_judged(survey, marked, scoring) - doubt)
    ceiling = cv2.LUT(levels, as_levels(_LOGITS * scoring.rim_slope + scoring.rim_offset - doubt))
    np.maximum(ceiling, score, out=ceiling)
    for _ in range(scoring.reach):
        np.minimum(cv2.dilate(score, _NEIGHBORS), ceiling, out=score)
    return score


def _judged(survey: Survey, marked: np.ndarray, scoring: Scoring) -> np.ndarray:
    """The log-odds of the `marked` pixels.

    Like vouches for like: light dust for light specks, and light cracks for any light mark.
    """
    levels = survey.levels
    labels, lengths = _marks(marked, scoring.gap)
    cut_off = np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
    lengths[cut_off] = lengths[cut_off].clip(scoring.hairs[1])  # At the photo's edge, a speck may be a rope's end.
    mark, logit = labels[marked], _LOGITS[levels[marked]]
    is_line, is_light = np.interp(lengths, scoring.lengths, (0, 1))[mark], survey.is_light[marked]
    dust_benefit = np.interp(lengths, scoring.motes, (scoring.mote_benefit, scoring.dust_benefit))[mark]
    # The mean of its ridge, or a crack's soft rim would count against it.
    ridge = cv2.dilate(levels, np.ones((5, 5), np.uint8)) * marked
    total, weight = (
        cv2.boxFilter(each, cv2.CV_32S, (scoring.stretch,) * 2, normalize=False)[marked]
        for each in (ridge, marked.view(np.uint8))
    )
    along = (total / weight - EVEN_ODDS) / LEVELS_PER_LOGIT
    on_outline = cv2.erode(marked.view(np.uint8), _NEIGHBORS)[marked] == 0
    judged = logit + is_line * (along - logit)
    for alike in (is_light, ~is_light):
        sure_marks = len(np.unique(mark[alike & (logit > scoring.sure_speck)]))
        dusty = sure_marks / (sure_marks + scoring.chance_marks + levels.size / scoring.pixels_per_chance_mark)
        is_sure_line = alike & on_outline & (along > scoring.sure_line)
        sure_lengths = np.bincount(mark, is_line * is_sure_line, len(lengths)) / 2
        # A rope must not vouch for itself. Only a net of cracks is longer than the photo.
        others = sure_lengths.sum() - np.minimum(sure_lengths, levels.size**0.5)
        cracked = others**2 / (others**2 + scoring.chance_length**2 * levels.size)
        hairy = dusty**4 * np.interp(lengths, scoring.hairs, (1, 0))
        vouched = np.maximum(scoring.crack_benefit * cracked, scoring.hair_benefit * hairy)[mark]
        gain = vouched - scoring.caution * is_line
        judged += alike * (gain + (1 - is_line) * (dust_benefit * dusty - gain).clip(0))
    return judged


def _above(levels: np.ndarray, logit: float) -> np.ndarray:
    return levels > as_levels(np.array(logit))


def _marks(pixels: np.ndarray, gap: int) -> tuple[np.ndarray, np.ndarray]:
    """Join boolean pixels into marks: their labels, and the length of each."""
    joined = cv2.dilate(pixels.view(np.uint8), np.ones((gap, gap), np.uint8))
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(joined)
    return labels, np.hypot(boxes[:, cv2.CC_STAT_WIDTH], boxes[:, cv2.CC_STAT_HEIGHT]) - gap
