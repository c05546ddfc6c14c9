"""Spreading a hint over its object, and no farther."""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from core_models.colorize.head import bin_colors, chroma_std
from core_models.colorize.prediction import Prediction
from core_models.colorize.smoothing import EdgeSmoother
from core_models.runtime.device import CPU, from_batch

# What a walk pays for crossing the photo, and the steps in L* and ab that cost 1.
_COST_ACROSS_PHOTO, _EDGE_CONTRAST, _COLOUR_STEP = 0.5, 7, 22
# Longer walks are slow to find, and their exact length hardly matters.
_LONGEST_WALK, _USUAL_FAR_WALK = 5, 9
# The log odds that a spot shares a hint's colour, and what moves them. Fitted on photos held out of training.
_ODDS, _PER_LOG_WALK, _PER_LOG_DISTANCE, _PER_LIGHTNESS, _PER_CHROMA = 2.05, 0.16, 0.19, 0.028, 0.033
_PER_OTHER_THING, _PER_OTHER_TEXTURE, _PER_LOG_UNLIKELIER, _PER_LOG_DOUBT, _PER_LOG_VIVID = 1.8, 1.28, 0.83, 0.78, 0.17
_SMOOTH_ODDS, _PER_SMOOTH_WALK, _KINSHIP = 3.6, 4, 0.6
_KEPT_VARIATION, _SHADING = 0.48, 0.33
# Plain odds hedge with a faint tint over half the photo. That suits a slight correction, but someone who asks for
# quite another colour wants one object, in full colour.
_SLIGHT, _FIRM, _DECISIVENESS, _LEAST_HOLD = 15, 40, 1.2, 0.5

Spot = tuple[int, int]


class Spreader:
    """Knows which spots of one photo belong together."""

    def __init__(self, lightness: np.ndarray, chroma: np.ndarray, guess: Prediction) -> None:
        """L* (H, W) and the predicted ab (H, W, 2). The guess is on its own coarser grids."""
        self._chroma = chroma
        self._things, self._textures = from_batch(guess.object_features), from_batch(guess.texture_features)
        self._chances, self._bins = from_batch(guess.logits.softmax(1)), bin_colors(CPU).numpy()
        self._log_doubt = np.log(from_batch(chroma_std(guess.logits))[..., 0] / 12)
        self._smoother = EdgeSmoother(lightness, len(lightness) / 4, 1.5)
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
        graph = coo_array((np.concatenate([cost.ravel() for cost in costs]), (starts, ends)), shape=(index.size,) * 2)
        self._graph = (graph + graph.T).tocsr()
        # Cached, so that moving one hint does not walk the others again.
        self._hold = lru_cache(256)(self._measure_hold)

    def apply(self, chroma: np.ndarray, spots: Sequence[Spot], wanted: np.ndarray) -> np.ndarray:
        """Blend `chroma` with the `wanted` ab of the hints at (row, column) `spots`. Each is exact at its own spot."""
        shade = (self._lightness + 16) ** _SHADING
        layers = np.moveaxis(chroma, 2, 0).copy()
        total, weights = layers.copy(), np.ones(self._shape, np.float32)
        for spot, colour in zip(spots, wanted, strict=True):
            hold = self._hold(spot, *colour)
            variation = _KEPT_VARIATION * (layers - chroma[spot][:, None, None])
            total += hold * ((colour / shade[spot])[:, None, None] * shade + variation)
            weights += hold
        return np.dstack(total / weights)

    def _measure_hold(self, spot: Spot, a: float, b: float) -> np.ndarray:
        walk = dijkstra(self._graph, indices=spot[0] * self._shape[1] + spot[1], limit=_LONGEST_WALK)
        walk = walk.reshape(self._shape).clip(0, _USUAL_FAR_WALK).astype(np.float32)
        rows, columns = np.ogrid[: self._shape[0], : self._shape[1]]
        distance = np.sqrt(((rows - spot[0]) ** 2 + (columns - spot[1]) ** 2) / walk.size, dtype=np.float32)
        vividness = np.hypot(a, b)
        near_bins = np.exp(-np.square(self._bins - (a, b)).sum(1) / (2 * (6 + 0.15 * vividness) ** 2))

        def shortfall(coarse: np.ndarray) -> np.ndarray:
            values = cv2.resize(coarse.astype(np.float32), self._shape[::-1])
            return (values[spot] - values).clip(0)

        odds = (
            _ODDS
            - _PER_LOG_WALK * np.log1p(walk)
            - _PER_LOG_DISTANCE * np.log(distance + 0.03)
            - _PER_LIGHTNESS * np.abs(self._lightness - self._lightness[spot])
            - _PER_CHROMA * cv2.magnitude(*cv2.split(self._chroma - self._chroma[spot]))
            - _PER_OTHER_THING * shortfall(self._kinship(spot))
            - _PER_OTHER_TEXTURE * shortfall(self._likeness(self._textures, spot))
            - _PER_LOG_UNLIKELIER * shortfall(np.log(self._chances @ near_bins.clip(1e-9).astype(np.float32) + 1e-4))
            + _PER_LOG_DOUBT * cv2.resize(self._log_doubt, self._shape[::-1])
            - _PER_LOG_VIVID * np.log(vividness / 20 + 0.2)
        )
        # Patches that straddle an outline are unlike either side, and would leave a halo round each head.
        odds = np.maximum(self._smoother(odds.clip(-4)[..., None])[..., 0], _SMOOTH_ODDS - _PER_SMOOTH_WALK * walk)
        firmness = float(np.interp(np.linalg.norm(self._chroma[spot] - (a, b)), (_SLIGHT, _FIRM), (0, 1)))
        # Close by, a hint outweighs any other on the same object.
        nearness = 1 + 0.02 / (np.square(walk) + 1e-5)
        return (np.exp((1 + _DECISIVENESS * firmness) * odds) - _LEAST_HOLD * firmness).clip(0) * nearness

    def _kinship(self, spot: Spot) -> np.ndarray:
        """How much each patch resembles those like the spot: a sleeve is like the coat, if not like its lapel."""
        direct = self._likeness(self._things, spot)
        kin = np.tensordot((direct - _KINSHIP * direct.max()).clip(0) ** 0.5, self._things)
        return self._things @ kin / np.linalg.norm(kin)

    def _likeness(self, features: np.ndarray, spot: Spot) -> np.ndarray:
        down, across = (
            (1 - np.abs(np.arange(cells) - np.clip((at + 0.5) * cells / side - 0.5, 0, cells - 1))).clip(0)
            for at, cells, side in zip(spot, features.shape, self._shape, strict=False)
        )
        return features @ np.tensordot(np.outer(down, across).astype(np.float32), features)
