"""From the network's opinion of each pixel to a score for each whole mark. Levels are a damage map's uint8."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from core_models.damage.ground import busyness
from core_models.damage.masks import EVEN_ODDS, LEVELS_PER_LOGIT

_NEIGHBORS = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class Scoring:
    """In log-odds and pixels. Chosen on held-out training photos, sound and with drawn damage."""

    faintest: float = -1.0
    gap: int = 3
    """A mark is the pixels above `faintest`, joined across such gaps."""
    lengths: tuple[float, float] = (18, 36)
    """A mark is a speck or a short hair up to the first, a line from the second, and between them partly each."""
    trace: float = -2.4
    """A speck that a line of such pixels runs through is no speck, but a link of a chain or the end of a rope."""
    busy: tuple[float, float] = (0.02, 0.08)
    """Likewise, the `busyness` up to which its ground is calm, and from which it is busy."""
    stretch: int = 21
    """A line is judged by its mean over this far: a chain has a few links that look just like dust."""
    sure_speck: float = 1.0
    sure_line: float = 0.6
    """Sound photos seldom have a mark that the network is this sure of."""
    dust_benefit: float = 3.1
    """Added to specks on calm ground in a photo with many sure ones, since its doubtful ones are then likely dust."""
    crack_benefit: float = 3.2
    """Added to any mark in a photo with many other sure lines. Dust earns none of it: most old photos have some."""
    caution: float = 0.6
    """Taken off lines and marks on busy ground, as an erased rope or leaf costs more than an erased pebble."""
    chance_marks: float = 5
    pixels_per_chance_mark: float = 40_000
    """So many sure marks, and one more for each such area, earn half of the dust's benefit."""
    chance_length: float = 0.9
    """Sure lines of this length in all, as a share of the photo's side, earn half of the cracks' benefit."""
    rim_offset: float = 5.0
    rim_slope: float = 2.5
    """A mark spreads over pixels whose log-odds x slope + offset reach the threshold: its rim and faint parts."""
    reach: int = 8
    """How far it spreads. At 32 it ran from a crack along an ear, a collar or an eyelid."""
    coarse_doubts: tuple[float, ...] = (0.75, 1.25, 0.25)
    """Taken off at 1/2, 1/4, and 1/8 or less, where buttons and glints look more like dust. A scan large enough
    for the last is soft, and shows much of its damage only there."""
    overview_side: int = 500
    """A halving smaller than this shows wide cracks, but eyes and buttons are the size of dust: only lines count."""
    blob_width: int = 7
    """A mark this wide there is a thing in the scene, and no crack."""


SCORING = Scoring()
_LOGITS = (np.arange(256) - EVEN_ODDS) / LEVELS_PER_LOGIT


def as_levels(logit: np.ndarray) -> np.ndarray:
    """Log-odds to uint8 levels."""
    return (EVEN_ODDS + 0.5 + LEVELS_PER_LOGIT * logit).clip(0, 255).astype(np.uint8)


def damage_map(scales: Sequence[np.ndarray], greys: Sequence[np.ndarray], scoring: Scoring = SCORING) -> np.ndarray:
    """Join the network's levels at full size, half size and so on, given the uint8 greys it saw, into one map."""
    found = _score_marks(scales[0], greys[0], 0, scoring)
    for index, (levels, grey) in enumerate(zip(scales[1:], greys[1:], strict=True)):
        if max(levels.shape) < scoring.overview_side:
            coarse = _wide_cracks(levels, grey, scales[index], scoring)
        else:
            doubt = scoring.coarse_doubts[min(index, len(scoring.coarse_doubts) - 1)]
            coarse = _score_marks(levels, grey, doubt, scoring)
        np.maximum(found, cv2.resize(coarse, found.shape[::-1]), out=found)
    return cv2.dilate(found, _NEIGHBORS)


def _wide_cracks(levels: np.ndarray, grey: np.ndarray, finer: np.ndarray, scoring: Scoring) -> np.ndarray:
    """The scores of an overview's thin lines, at the size of the `finer` levels and only where those show a trace.

    Its own outline is too broad: the hole would take in sound ground, and go to inpainting.
    """
    score = _score_marks(levels, grey, 0, scoring, lines_only=True)
    marked = (levels > as_levels(np.array(scoring.faintest))).view(np.uint8)
    blobs = cv2.erode(marked, np.ones((scoring.blob_width,) * 2, np.uint8))
    score[cv2.dilate(blobs, _NEIGHBORS, iterations=scoring.blob_width + scoring.reach) > 0] = 0
    return cv2.resize(score, finer.shape[::-1]) * (finer > as_levels(np.array(scoring.trace)))


def _score_marks(
    levels: np.ndarray, grey: np.ndarray, doubt: float, scoring: Scoring, lines_only: bool = False
) -> np.ndarray:
    """Hysteresis thresholding for every threshold at once (a grey reconstruction), so that a slider only compares."""
    marked = levels > as_levels(np.array(scoring.faintest))
    judged, is_line, faint_benefit = _judged(levels, grey, marked, scoring)
    score = cv2.LUT(levels, as_levels(_LOGITS + faint_benefit - doubt))
    score[marked] = as_levels(judged - doubt)
    if lines_only:
        score[~marked] = 0
        score[marked] *= is_line == 1
    ceiling = cv2.LUT(levels, as_levels(_LOGITS * scoring.rim_slope + scoring.rim_offset - doubt))
    for _ in range(scoring.reach):
        np.minimum(cv2.dilate(score, _NEIGHBORS), ceiling, out=score)
    return score


def _judged(
    levels: np.ndarray, grey: np.ndarray, marked: np.ndarray, scoring: Scoring
) -> tuple[np.ndarray, np.ndarray, float]:
    """The log-odds of the `marked` pixels, how much of a line each is part of, and what fainter pixels gain.

    A speck on calm ground is judged boldly. A line, and any mark on busy ground, is judged cautiously.
    """
    labels, boxes, line_shares = _marks(marked, scoring)
    mark, logit = labels[marked], _LOGITS[levels[marked]]
    is_line = line_shares[mark]
    traces, _, trace_shares = _marks(levels > as_levels(np.array(scoring.trace)), scoring)
    is_speck = 1 - trace_shares[traces[marked]]
    sure = levels > as_levels(np.array(scoring.sure_speck))
    is_calm = np.interp(busyness(grey, labels, boxes, sure), scoring.busy, (1, 0))[mark]
    # The mean of its ridge, or a crack's soft rim would count against it.
    ridge = cv2.dilate(levels, np.ones((5, 5), np.uint8)) * marked
    total, weight = (
        cv2.boxFilter(each, cv2.CV_32S, (scoring.stretch,) * 2, normalize=False)[marked]
        for each in (ridge, marked.view(np.uint8))
    )
    along = (total / weight - EVEN_ODDS) / LEVELS_PER_LOGIT

    sure_marks = len(np.unique(mark[sure[marked]]))
    dusty = sure_marks / (sure_marks + scoring.chance_marks + levels.size / scoring.pixels_per_chance_mark)
    on_outline = cv2.erode(marked.view(np.uint8), _NEIGHBORS)[marked] == 0
    sure_lengths = np.bincount(mark, is_line * (on_outline & (along > scoring.sure_line)), len(boxes)) / 2
    # A rope must not vouch for itself. Only a net of cracks is longer than the photo.
    others = sure_lengths.sum() - np.minimum(sure_lengths, levels.size**0.5)
    gains = scoring.crack_benefit * others**2 / (others**2 + scoring.chance_length**2 * levels.size) - scoring.caution
    cautious = logit + is_line * (along - logit) + gains[mark]
    bold = logit + max(scoring.dust_benefit * dusty, gains[0])
    return cautious + is_calm * is_speck * (bold - cautious), is_line, gains[0]


def _marks(pixels: np.ndarray, scoring: Scoring) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Join boolean pixels into marks: their labels, each one's box, and how much of a line each is, in 0-1."""
    joined = cv2.dilate(pixels.view(np.uint8), np.ones((scoring.gap, scoring.gap), np.uint8))
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(joined)
    lengths = np.hypot(boxes[:, cv2.CC_STAT_WIDTH], boxes[:, cv2.CC_STAT_HEIGHT]) - scoring.gap
    return labels, boxes[:, :4], np.interp(lengths, scoring.lengths, (0, 1))
