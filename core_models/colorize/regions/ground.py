"""SAM's outline of a road, a wall or the sky fades out short of what stands before it, which would keep a grey halo."""

from dataclasses import dataclass

import cv2
import numpy as np
from skimage.segmentation import watershed

from core_models.colorize.regions.mask import lightness_in
from core_models.colorize.regions.outline import Outline
from core_models.colorize.smoothing import slope_of
from core_models.imaging import Picture
from core_models.imaging.filters import boundary


@dataclass(frozen=True)
class _Tuning:
    """Chosen by eye on old family groups. Lengths are in shares of the photo, and slopes in L* for each cell."""

    least_area: float = 0.03
    """Ground covers this much, and runs out of the photo."""
    reach: float = 0.025
    sure_logit: float = -2.5
    """What SAM is this sure of is never added, though it be as narrow as a foot."""
    clear_edge: float = 2.5
    steeper: float = 1.8
    """The outline moves only to an edge that is clear, and this many times as steep as where it lay."""


_TUNING = _Tuning()
_CELLS = 384


def up_to_edges(outline: Outline, picture: Picture) -> Outline:
    """Return an outline of the whole photo, grown to the clear edges just outside it if it is ground."""
    inside = outline.logits > 0
    if inside.mean() < _TUNING.least_area or inside[2:-2, 2:-2].sum() == inside.sum():
        return outline
    logits = cv2.resize(outline.logits, (_CELLS, _CELLS))
    slope = slope_of(lightness_in(picture, outline.view, (_CELLS, _CELLS)))
    inside, reach = logits > 0, _TUNING.reach * _CELLS
    distance = cv2.distanceTransform((~inside).astype(np.uint8), cv2.DIST_L2, 3)
    rim = boundary(inside)
    is_other = (distance > reach) | (logits < _TUNING.sure_logit)
    grown = watershed(slope, inside + 2 * is_other, mask=(rim | ~inside) & (distance < reach + 2)) == 1

    def along(edge: np.ndarray) -> np.ndarray:
        total, count = (cv2.GaussianBlur(each, (0, 0), reach / 2) for each in (slope * edge, edge.astype(np.float32)))
        return total / (count + 1e-4)

    is_better = along(boundary(grown | inside)) > np.maximum(_TUNING.clear_edge, _TUNING.steeper * along(rim))
    added = cv2.GaussianBlur(((grown & is_better) | inside).astype(np.float32), (0, 0), 0.8)
    return Outline(outline.view, 2 * added - 1) if is_better.any() else outline
