"""Spreading a hint over its object, and no farther."""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from core_models.colorize.smoothing import smooth_within_edges

# What a walk pays for crossing the photo, and the steps in L* and ab that cost 1.
_COST_ACROSS_PHOTO, _EDGE_CONTRAST, _COLOUR_STEP = 0.5, 7, 22
# The log odds that a spot shares a hint's colour, and what lowers them. Set on photos held out of training.
_ODDS, _PER_LOG_WALK, _PER_UNLIKENESS, _PER_LIGHTNESS, _PER_CHROMA = 3.6, 0.6, 5.5, 1 / 25, 1 / 40
_PER_SMOOTH_WALK, _KINSHIP = 4, 0.6
_KEPT_VARIATION = 0.3
# Plain odds hedge with a faint tint over half the photo. People want one object, in full colour.
_DECISIVENESS, _LEAST_HOLD = 2.2, 0.5


class Spreader:
    """Knows which spots of one photo belong together."""

    def __init__(self, lightness: np.ndarray, chroma: np.ndarray, features: np.ndarray) -> None:
        """L* (H, W), the predicted ab (H, W, 2), and the encoder's unit vectors on their own coarser grid."""
        self._features, self._chroma = features, chroma
        self._shape = lightness.shape
        self._lightness = smooth = cv2.bilateralFilter(lightness, 5, 6, 1.5)
        index = np.arange(lightness.size).reshape(self._shape)
        before, after, whole = slice(-1), slice(1, None), slice(None)
        neighbours = [
            ((whole, before), (whole, after), 1),
            ((before, whole), (after, whole), 1),
            ((before, before), (after, after), 2**0.5),
            ((before, after), (after, before), 2**0.5),
        ]
        costs = [
            length * _COST_ACROSS_PHOTO / max(self._shape)
            + np.square((smooth[one] - smooth[other]) / _EDGE_CONTRAST)
            + np.linalg.norm(chroma[one] - chroma[other], axis=2) / _COLOUR_STEP
            for one, other, length in neighbours
        ]
        starts = np.concatenate([index[one].ravel() for one, _, _ in neighbours])
        ends = np.concatenate([index[other].ravel() for _, other, _ in neighbours])
        weights = np.concatenate([cost.ravel() for cost in costs])
        self._graph = coo_array((weights, (starts, ends)), shape=(index.size, index.size)).tocsr()
        # Cached, so that moving one hint does not walk the others again.
        self._hold = lru_cache(256)(self._measure_hold)

    def apply(self, chroma: np.ndarray, spots: Sequence[tuple[int, int]], wanted: np.ndarray) -> np.ndarray:
        """Blend `chroma` with the `wanted` ab of the hints at (row, column) `spots`. Each is exact at its own spot."""
        total, weights = chroma.copy(), np.ones((*self._shape, 1), np.float32)
        for spot, colour in zip(spots, wanted, strict=True):
            hold = self._hold(spot)[..., None]
            total += hold * (colour + _KEPT_VARIATION * (chroma - chroma[spot]))
            weights += hold
        return total / weights

    def _measure_hold(self, spot: tuple[int, int]) -> np.ndarray:
        walk = dijkstra(self._graph, directed=False, indices=spot[0] * self._shape[1] + spot[1]).reshape(self._shape)
        likeness = cv2.resize(self._likeness(spot), self._shape[::-1])
        odds = (
            _ODDS
            - _PER_LOG_WALK * np.log1p(walk)
            - _PER_UNLIKENESS * (likeness[spot] - likeness).clip(0)
            - _PER_LIGHTNESS * np.abs(self._lightness - self._lightness[spot])
            - _PER_CHROMA * np.linalg.norm(self._chroma - self._chroma[spot], axis=2)
        )
        # Patches that straddle an outline are unlike either side, and would leave a halo round each head.
        odds = smooth_within_edges(odds.clip(-2)[..., None], self._lightness, len(walk) / 4, 1.5)[..., 0]
        odds = np.maximum(odds, _ODDS - _PER_SMOOTH_WALK * walk)
        # Close by, a hint outweighs any other on the same object.
        nearness = 1 + 0.02 / (np.square(walk) + 1e-5)
        return ((np.exp(_DECISIVENESS * odds) - _LEAST_HOLD).clip(0) * nearness).astype(np.float32)

    def _likeness(self, spot: tuple[int, int]) -> np.ndarray:
        """How much each patch resembles those like the spot: a sleeve is like the coat, if not like its lapel."""
        down, across = (
            (1 - np.abs(np.arange(cells) - np.clip((at + 0.5) * cells / side - 0.5, 0, cells - 1))).clip(0)
            for at, cells, side in zip(spot, self._features.shape, self._shape, strict=False)
        )
        direct = self._features @ np.einsum("i,j,ijc->c", down, across, self._features)
        kin = np.einsum("ij,ijc->c", (direct - _KINSHIP * direct.max()).clip(0) ** 0.5, self._features)
        return (self._features @ kin / np.linalg.norm(kin)).astype(np.float32)
