"""What a right-click takes from a region.

The object under the click is often half of the region itself, as where two dark coats touch. So SAM is asked in
several ways, and its answers vote.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.special import expit

from core_models.imaging.filters import disc, distance_to

Cell = tuple[int, int]
"""A row and a column."""


@dataclass(frozen=True)
class _Tuning:
    """The weights are a logistic regression on 74 simulated clicks on model-labelled things in training photos."""

    base: float = 0.7
    per_answer: tuple[float, ...] = (1.4, -0.8, 1.8, 1.7)
    per_nearness: float = 1.5
    least_belief: float = 0.7
    """Taking too much is worse than taking too little, which another click mends."""
    least_depth: float = 0.35
    """Users aim at the middle of what is wrong. The click is at least this deep in a piece, as a share of the most."""
    sure_share: float = 0.9
    """That is not asked of a piece that has this share of its cells past a logit of 2."""
    lobe: float = 1.6
    """What sticks out of the region is narrower than this many times the click's distance from the edge."""
    scrap: float = 0.03
    """What a piece would leave behind goes with it, if under this share of the region."""


_TUNING = _Tuning()


def unwanted_piece(region: np.ndarray, click: Cell, kept: list[Cell], answers: list[np.ndarray]) -> np.ndarray | None:
    """Return the piece of a boolean `region` that holds the `click` and none of the `kept` cells, or None.

    `answers` are logits on its grid, positive for what should go: the Part and the Thing at the click, and the
    opposites of the region's own object, as SAM draws it afresh without the click and as it redraws the region.
    """
    rows, columns = np.indices(region.shape)
    to_click, *to_kept = (np.hypot(rows - row, columns - column) + 2 for row, column in (click, *kept))
    nearest = np.min(to_kept, 0)
    odds = _TUNING.base + _TUNING.per_nearness * (nearest - to_click) / (nearest + to_click)
    odds += np.tensordot(_TUNING.per_answer, np.tanh(np.array(answers) / 2), 1)
    worth = expit(odds) - _TUNING.least_belief

    radius = _TUNING.lobe * depth_in(region)[click] + 1
    body = depth_in(region) > radius
    lobes = np.where(cv2.distanceTransform((~body).astype(np.uint8), cv2.DIST_L2, 3) > radius + 1, 1, -1)
    pieces = []
    for logits in (*answers, lobes):
        piece = _piece_at(click, region, logits > 0, kept)
        if piece is not None and not any(piece[cell] for cell in kept):
            depth, is_sure = depth_in(piece), (logits[piece] > 2).mean() > _TUNING.sure_share
            is_aimed_at = depth[click] >= _TUNING.least_depth * depth.max()
            pieces.append((is_aimed_at or (is_sure and worth[piece].sum() > 0), worth[piece].sum(), piece))
    return max(pieces, key=lambda each: each[:2])[2] if pieces else None


def depth_in(inside: np.ndarray) -> np.ndarray:
    """Return each cell's distance from the nearest one that is not `inside`."""
    return distance_to(np.pad(inside, 1) == 0)[1:-1, 1:-1]


def _piece_at(click: Cell, region: np.ndarray, taken: np.ndarray, kept: list[Cell]) -> np.ndarray | None:
    """Two outlines of one edge differ by a thread, which must neither join two pieces nor be left behind."""
    pieces = cv2.connectedComponents(_opened(region & taken))[1]
    if not (near := pieces[tuple(slice(max(at - 1, 0), at + 2) for at in click)].max()):
        return None
    piece = pieces == near
    rest = cv2.connectedComponents(_opened(region & ~piece))[1]
    is_body = np.bincount(rest.ravel()) > _TUNING.scrap * region.sum()
    is_body[[rest[cell] for cell in kept]], is_body[0] = True, False
    loose = region & (piece | (cv2.dilate(is_body[rest].astype(np.uint8), disc(1)) == 0))
    joined = cv2.connectedComponents(loose.astype(np.uint8))[1]
    return joined == joined[piece].max()


def _opened(inside: np.ndarray) -> np.ndarray:
    return cv2.morphologyEx(inside.astype(np.uint8), cv2.MORPH_OPEN, disc(1))
