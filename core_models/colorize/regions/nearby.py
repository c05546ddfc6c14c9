"""What a click colours without SAM: the spots that belong with it, within a bounded reach."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.colorize.hints import Extent, Point
from core_models.colorize.regions.mask import Mask, fitted_mask, to_cells
from core_models.colorize.spreading import Spreader
from core_models.imaging import Picture

REACH = {"part": 0.05, "thing": 0.15, "whole": 0.3}
"""As a share of the photo's longer side, or of the click's span."""
_LEAST_ODDS = 0.6


class NearbyFinder:
    def __init__(self, picture: Picture, spreader: Callable[[], Spreader]) -> None:
        """The spreader takes a while to make, and is not asked for until there is a click."""
        self._picture, self._spreader = picture, spreader

    def object_at(self, point: Point, extent: Extent, span: float, apart_from: Point | None = None) -> Mask | None:
        whole, (rows, columns) = Bounds.of(self._picture.pixels), self._spreader().shape
        x, y = to_cells(point, whole, (columns, rows))
        spot, longest = (int(y), int(x)), max(self._picture.size)
        across, down = np.meshgrid((np.arange(columns) + 0.5 - x) / columns, (np.arange(rows) + 0.5 - y) / rows)
        distance = np.hypot(across * whole.width, down * whole.height) / (REACH[extent] * min(span or longest, longest))
        logits = np.minimum(self._spreader().odds(spot) - _LEAST_ODDS, 10 * (1 - distance)).astype(np.float32)
        logits[spot] = max(logits[spot], 1)
        pieces = cv2.connectedComponents((logits > 0).astype(np.uint8))[1]
        return fitted_mask(self._picture, whole, np.where(pieces == pieces[spot], logits, -np.abs(logits)))

    def piece_at(self, point: Point, span: float, region: Mask, kept: Sequence[Point]) -> Mask | None:
        return None

    def up_to_hands(self, mask: Mask, click: Point, region: Mask | None) -> Mask:
        return mask

    def objects_like(self, mask: Mask) -> list[Mask]:
        return []
