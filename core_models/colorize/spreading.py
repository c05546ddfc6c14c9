"""Spreading a hint over its object, and no farther."""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

# Set on photos held out of training. Costs add up along a path, and a hint's hold falls with the square of the sum.
COST_ACROSS_PHOTO = 1.2
EDGE_CONTRAST = 7.0
COLOUR_CHANGE = 22.0
UNLIKENESS = 1.2
KEPT_VARIATION = 0.6


class Spreader:
    """Knows how hard it is to walk between any two spots of one photo."""

    def __init__(self, lightness: np.ndarray, chroma: np.ndarray, features: np.ndarray) -> None:
        """L* (H, W), the predicted ab (H, W, 2), and the encoder's unit vectors on their own coarser grid."""
        self._features = features
        self._shape = lightness.shape
        smooth = cv2.bilateralFilter(lightness, 5, 6, 1.5)
        index = np.arange(lightness.size).reshape(self._shape)
        before, after, whole = slice(-1), slice(1, None), slice(None)
        neighbours = [
            ((whole, before), (whole, after), 1),
            ((before, whole), (after, whole), 1),
            ((before, before), (after, after), 2**0.5),
            ((before, after), (after, before), 2**0.5),
        ]
        costs = [
            length * COST_ACROSS_PHOTO / max(self._shape)
            + np.square((smooth[one] - smooth[other]) / EDGE_CONTRAST)
            + np.linalg.norm(chroma[one] - chroma[other], axis=2) / COLOUR_CHANGE
            for one, other, length in neighbours
        ]
        ends = [np.concatenate([index[pair[end]].ravel() for pair in neighbours]) for end in (0, 1)]  # type: ignore[index]
        weights = np.concatenate([cost.ravel() for cost in costs])
        self._graph = coo_array((weights, ends), shape=(index.size, index.size)).tocsr()
        # Cached, so that moving one hint does not walk the others again.
        self._hold = lru_cache(256)(self._measure_hold)

    def apply(self, chroma: np.ndarray, spots: Sequence[tuple[int, int]], wanted: np.ndarray) -> np.ndarray:
        """Blend `chroma` with the `wanted` ab of the hints at (row, column) `spots`. Each is exact at its own spot."""
        total, weights = chroma.copy(), np.ones((*self._shape, 1), np.float32)
        for spot, colour in zip(spots, wanted, strict=True):
            hold = self._hold(spot)[..., None]
            total += hold * (colour + KEPT_VARIATION * (chroma - chroma[spot]))
            weights += hold
        return total / weights

    def _measure_hold(self, spot: tuple[int, int]) -> np.ndarray:
        walk = dijkstra(self._graph, directed=False, indices=spot[0] * self._shape[1] + spot[1], limit=6)
        row, column = (
            int((at + 0.5) * cells / side)
            for at, cells, side in zip(spot, self._features.shape, self._shape, strict=False)
        )
        likeness = cv2.resize(self._features @ self._features[row, column], self._shape[::-1])
        distance = walk.reshape(self._shape) + UNLIKENESS * (likeness[spot] - likeness).clip(0)
        return (np.exp(-distance / 2) / (0.4 * np.square(distance) + 1e-3)).astype(np.float32)
