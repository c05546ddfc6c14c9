"""Which spots of a photo belong together, and nudging them towards a hint that is close to the model's own colour."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import dijkstra

from core_models.colorize.head import chroma_std
from core_models.colorize.hints import MAX_HINTS
from core_models.colorize.prediction import Prediction
from core_models.colorize.smoothing import EdgeSmoother
from core_models.runtime.device import from_batch

Spot = tuple[int, int]
"""A row and a column."""


@dataclass(frozen=True)
class _Walk:
    """What the cheapest path from a hint to a spot pays."""

    across_photo: float = 0.5
    edge_contrast: float = 7
    """The step in L* that costs 1."""
    color_step: float = 22
    """The step in ab that costs 1."""
    longest: float = 5
    """Longer walks are slow to find, and their exact length hardly matters."""
    usual_far: float = 9
    """What they count as."""


@dataclass(frozen=True)
class _Odds:
    """The log odds that a spot shares a hint's colour, and what moves them. Fitted on photos held out of training."""

    base: float = 2.05
    per_log_walk: float = 0.16
    per_log_distance: float = 0.19
    per_lightness: float = 0.028
    per_chroma: float = 0.033
    per_other_thing: float = 1.8
    per_other_texture: float = 1.28
    per_log_doubt: float = 0.78
    on_smooth_ground: float = 3.6
    """The least odds at the end of a walk that costs nothing."""
    per_smooth_walk: float = 4
    kinship: float = 0.6
    """Patches at least this like the hint's own, as a share of the best, stand for its object."""


@dataclass(frozen=True)
class _Nudge:
    kept_variation: float = 0.55
    """How much of the model's own differences in colour a nudged object keeps."""
    color_reach: float = 18
    """A spot whose own ab lies this far from the hint's spot is not moved, so that a backdrop leaves faces alone."""


_WALK, _ODDS, _NUDGE = _Walk(), _Odds(), _Nudge()


class Spreader:
    def __init__(self, lightness: np.ndarray, chroma: np.ndarray, prediction: Prediction) -> None:
        """Take L* (H, W) and the predicted ab (H, W, 2). The prediction is on its own coarser grids."""
        self.shape, self._chroma = lightness.shape, chroma
        self._things, self._textures = from_batch(prediction.object_features), from_batch(prediction.texture_features)
        self._log_doubt = cv2.resize(np.log(from_batch(chroma_std(prediction.logits)) / 12), self.shape[::-1])
        self._smoother = EdgeSmoother(lightness, len(lightness) / 4, 1.5)
        self._lightness = cv2.bilateralFilter(lightness, 5, 6, 1.5)
        self._graph = _graph_of(self._lightness, chroma)
        # Cached, so that moving one hint does not walk the others again.
        self._walk, self._hold = lru_cache(1)(self._measure_walk), lru_cache(MAX_HINTS + 1)(self._measure_hold)

    def nudge(self, chroma: np.ndarray, spots: Sequence[Spot], wanted: np.ndarray) -> np.ndarray:
        """Return what to add to `chroma` (H, W, 2) for hints of `wanted` ab (N, 2). Each is exact at its own spot."""
        layers = np.moveaxis(chroma, 2, 0).copy()
        total, weights = np.zeros_like(layers), np.ones(self.shape, np.float32)
        for spot, color in zip(spots, wanted, strict=True):
            own, hold = chroma[spot][:, None, None], self._hold(spot)
            total += hold * (color[:, None, None] - own - (1 - _NUDGE.kept_variation) * (layers - own))
            weights += hold
        return np.dstack(total / weights)

    def odds(self, spot: Spot) -> np.ndarray:
        """Return the log odds (H, W) that each spot has the colour of this one."""
        walk = self._walk(spot)
        rows, columns = np.ogrid[: self.shape[0], : self.shape[1]]
        distance = np.sqrt(((rows - spot[0]) ** 2 + (columns - spot[1]) ** 2) / walk.size, dtype=np.float32)

        def shortfall(coarse: np.ndarray) -> np.ndarray:
            values = cv2.resize(coarse.astype(np.float32), self.shape[::-1])
            return (values[spot] - values).clip(0)

        odds = (
            _ODDS.base
            - _ODDS.per_log_walk * np.log1p(walk)
            - _ODDS.per_log_distance * np.log(distance + 0.03)
            - _ODDS.per_lightness * np.abs(self._lightness - self._lightness[spot])
            - _ODDS.per_chroma * self._color_distance(spot)
            - _ODDS.per_other_thing * shortfall(self._kinship(spot))
            - _ODDS.per_other_texture * shortfall(self._likeness(self._textures, spot))
            + _ODDS.per_log_doubt * self._log_doubt
        )
        # Patches that straddle an outline are unlike either side, and would leave a halo round each head.
        smooth = self._smoother(odds.clip(-4)[..., None])[..., 0]
        return np.maximum(smooth, _ODDS.on_smooth_ground - _ODDS.per_smooth_walk * walk)

    def _measure_hold(self, spot: Spot) -> np.ndarray:
        likeness = (1 - np.square(self._color_distance(spot) / _NUDGE.color_reach)).clip(0)
        # Close by, a hint outweighs any other on the same object.
        return np.exp(self.odds(spot)) * likeness * (1 + 0.02 / (np.square(self._walk(spot)) + 1e-5))

    def _measure_walk(self, spot: Spot) -> np.ndarray:
        walk = dijkstra(self._graph, indices=spot[0] * self.shape[1] + spot[1], limit=_WALK.longest)
        return walk.reshape(self.shape).clip(0, _WALK.usual_far).astype(np.float32)

    def _color_distance(self, spot: Spot) -> np.ndarray:
        return cv2.magnitude(*cv2.split(self._chroma - self._chroma[spot]))

    def _kinship(self, spot: Spot) -> np.ndarray:
        """Return how much each patch resembles those like the spot: a sleeve is like the coat, if not its lapel."""
        direct = self._likeness(self._things, spot)
        kin = np.tensordot((direct - _ODDS.kinship * direct.max()).clip(0) ** 0.5, self._things)
        return self._things @ kin / np.linalg.norm(kin)

    def _likeness(self, features: np.ndarray, spot: Spot) -> np.ndarray:
        down, across = (
            (1 - np.abs(np.arange(cells) - np.clip((at + 0.5) * cells / side - 0.5, 0, cells - 1))).clip(0)
            for at, cells, side in zip(spot, features.shape, self.shape, strict=False)
        )
        return features @ np.tensordot(np.outer(down, across).astype(np.float32), features)


def _graph_of(lightness: np.ndarray, chroma: np.ndarray) -> csr_array:
    """Return the cost of the step from each cell to each of its eight neighbours."""
    index = np.arange(lightness.size).reshape(lightness.shape)
    before, after, whole = slice(-1), slice(1, None), slice(None)
    neighbors = [
        ((whole, before), (whole, after), 1),
        ((before, whole), (after, whole), 1),
        ((before, before), (after, after), 2**0.5),
        ((before, after), (after, before), 2**0.5),
    ]
    costs = [
        length * _WALK.across_photo / max(lightness.shape)
        + np.square((lightness[one] - lightness[other]) / _WALK.edge_contrast)
        + np.linalg.norm(chroma[one] - chroma[other], axis=2) / _WALK.color_step
        for one, other, length in neighbors
    ]
    starts = np.concatenate([index[one].ravel() for one, _, _ in neighbors])
    ends = np.concatenate([index[other].ravel() for _, other, _ in neighbors])
    graph = coo_array((np.concatenate([cost.ravel() for cost in costs]), (starts, ends)), shape=(index.size,) * 2)
    return (graph + graph.T).tocsr()
