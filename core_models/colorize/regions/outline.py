"""SAM's coarse masks, and their tidying."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.colorize.hints import Point
from core_models.colorize.regions.mask import to_cells


@dataclass(frozen=True)
class _Tuning:
    """Chosen by eye, on clicks on garments in training photos and on old portraits."""

    sure_logit: float = 1.5
    """An island or a hole whose logits never pass this is noise."""
    unsure: tuple[float, float] = (1, 2.5)
    """An edge is smoothed fully where the logits round it are weaker than the first, and not past the second."""
    smoothing: float = 1 / 64
    """The sigma of that smoothing, as a share of the view."""
    stray_share: float = 0.12
    """A piece with less than this share of the largest one's area is a stray, unless it is near."""
    near: float = 0.12
    """As a share of the square root of the largest piece's area. A strap or a belt cuts a garment by less."""
    speck: float = 2.5
    """A near one is a stray all the same if SAM is sure of no cell that lies this many cells inside it."""


_TUNING = _Tuning()


class Outline(NamedTuple):
    view: Bounds
    logits: np.ndarray
    """Float32 (h, w), stretched over the view and positive inside."""

    @property
    def area(self) -> float:
        """In the photo's pixels."""
        return float((self.logits > 0).mean()) * self.view.width * self.view.height

    def at(self, point: Point) -> float:
        """Return the logit at a point, or -1 outside the view."""
        size = self.logits.shape[::-1]
        cell = np.floor(to_cells(point, self.view, size)).astype(int)
        return float(self.logits[cell[1], cell[0]]) if ((cell >= 0) & (cell < size)).all() else -1


def stability(logits: np.ndarray) -> float:
    """Return a mask's area at logit 1 over that at logit -1: near 1 if SAM is sure where it ends."""
    return int(np.count_nonzero(logits > 1)) / max(int(np.count_nonzero(logits > -1)), 1)


def tidied(outline: Outline, click: Point) -> Outline:
    """Smooth the edges that SAM is unsure of, and drop specks, pinholes and strays."""
    sigma = _TUNING.smoothing * len(outline.logits)
    fine = cv2.GaussianBlur(outline.logits, (0, 0), 0.6)
    # A vote, as blurring the logits themselves would let a sure background eat a faint sleeve.
    broad, strength = (cv2.GaussianBlur(each, (0, 0), sigma) for each in (2 * np.tanh(3 * fine), abs(fine)))
    logits = broad + np.interp(strength, _TUNING.unsure, (0, 1)).astype(np.float32) * (fine - broad)
    if logits.max() <= 0:  # A faint thing that is smaller than the smoothing.
        logits = fine
    for evidence in (fine, -fine):
        count, pieces = cv2.connectedComponents((logits > 0).astype(np.uint8))
        is_noise = np.arange(count) > 0
        is_noise[pieces[evidence >= evidence[logits > 0].max(initial=0).clip(max=_TUNING.sure_logit)]] = False
        logits = np.where(is_noise.take(pieces.astype(int)), logits, -logits)  # The second round is for holes.
    return _without_strays(Outline(outline.view, logits), click)


def _without_strays(outline: Outline, click: Point) -> Outline:
    view, logits = outline
    count, pieces = cv2.connectedComponents((logits > 0).astype(np.uint8))
    if count < 3:
        return outline
    areas = np.bincount(pieces.ravel())[1:]
    large = 1 + np.flatnonzero(areas >= _TUNING.stray_share * areas.max())
    is_body = (pieces > 0) & np.isin(pieces, [*large, Outline(view, pieces).at(click)])
    distance = cv2.distanceTransform((~is_body).astype(np.uint8), cv2.DIST_L2, 3)
    is_near = distance <= _TUNING.near * np.sqrt(areas.max())
    is_thick = cv2.distanceTransform((logits > 0).astype(np.uint8), cv2.DIST_L2, 3) > _TUNING.speck

    def holding(cells: np.ndarray) -> np.ndarray:
        return np.bincount(pieces[cells], minlength=count) > 0

    is_kept = holding(is_body) | (holding(is_near) & holding(is_thick & (logits > _TUNING.sure_logit)))
    return Outline(view, np.where(is_kept.take(pieces), logits, -abs(logits)))
