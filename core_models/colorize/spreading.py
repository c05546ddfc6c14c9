"""Spreading a hint over its object, and no farther."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from core_models.colorize.head import bin_colors, chroma_std
from core_models.colorize.prediction import Prediction
from core_models.colorize.smoothing import EdgeSmoother
from core_models.runtime.device import CPU, from_batch


@dataclass(frozen=True)
class _Walk:
    """The cost of the cheapest path from a hint: a geodesic distance, which grows at edges."""

    across_photo: float = 0.5
    """For crossing a featureless photo."""
    lightness_step: float = 7
    """The step in L* that costs 1."""
    color_step: float = 22
    """The step in ab that costs 1."""
    longest: float = 5
    """Longer walks are slow to find, and their exact length hardly matters."""
    usual_far: float = 9
    """Stands in for those."""


@dataclass(frozen=True)
class _Odds:
    """The log odds that a spot shares a hint's colour, and what moves them. Fitted on photos held out of training."""

    base: float = 2.05
    per_log_walk: float = 0.16
    per_log_distance: float = 0.19
    per_lightness: float = 0.028
    per_chroma: float = 0.033
    per_other_object: float = 1.8
    per_other_texture: float = 1.28
    per_log_unlikelier: float = 0.83
    per_log_uncertainty: float = 0.78
    per_log_vividness: float = 0.17
    on_smooth_surface: float = 3.6
    """The least odds beside the hint, whatever the features say."""
    per_smooth_walk: float = 4
    kinship: float = 0.6
    """Patches with this share of the best likeness to the hint's count as its kin."""


@dataclass(frozen=True)
class _Blend:
    """Plain odds hedge with a faint tint over half the photo. That suits a slight correction, but someone who asks for
    quite another colour wants one object, in full colour."""

    slight: float = 15
    """Up to this distance in ab from the model's colour, a hint is a slight correction."""
    firm: float = 40
    """From this distance it is firm."""
    decisiveness: float = 1.2
    """How much steeper a firm hint's odds are."""
    least_weight: float = 0.5
    """What a firm hint's weight must pass to have any effect."""
    kept_variation: float = 0.48
    """The share of the model's variation in colour that stays within a hinted object."""
    shading: float = 0.33
    """Chroma follows lightness to this power."""


_WALK, _ODDS, _BLEND = _Walk(), _Odds(), _Blend()
_SPARE_WEIGHTS = 128
"""Weights kept beyond those of the present hints, for undo."""

Spot = tuple[int, int]
_Key = tuple[Spot, float, float]


class Spreader:
    """Knows which spots of one photo belong together."""

    def __init__(self, lightness: np.ndarray, chroma: np.ndarray, prediction: Prediction) -> None:
        """L* (H, W) and the predicted ab (H, W, 2). The prediction is on its own coarser grids."""
        self._chroma = chroma
        self._objects, self._textures = from_batch(prediction.object_features), from_batch(prediction.texture_features)
        self._probabilities, self._bins = from_batch(prediction.logits.softmax(1)), bin_colors(CPU).numpy()
        self._log_uncertainty = np.log(from_batch(chroma_std(prediction.logits))[..., 0] / 12)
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
            length * _WALK.across_photo / max(self._shape)
            + np.square((smooth[one] - smooth[other]) / _WALK.lightness_step)
            + np.linalg.norm(chroma[one] - chroma[other], axis=2) / _WALK.color_step
            for one, other, length in neighbours
        ]
        starts = np.concatenate([index[one].ravel() for one, _, _ in neighbours])
        ends = np.concatenate([index[other].ravel() for _, other, _ in neighbours])
        graph = coo_array((np.concatenate([cost.ravel() for cost in costs]), (starts, ends)), shape=(index.size,) * 2)
        self._graph = (graph + graph.T).tocsr()
        self._known_weights: dict[_Key, np.ndarray] = {}

    def apply(self, chroma: np.ndarray, spots: Sequence[Spot], wanted: np.ndarray) -> np.ndarray:
        """Blend `chroma` with the `wanted` ab of the hints at (row, column) `spots`. Each is exact at its own spot."""
        shade = ((self._lightness + 16) ** _BLEND.shading)[..., None]
        weights = self._weights([(spot, a, b) for spot, (a, b) in zip(spots, wanted.tolist(), strict=True)])
        # Each hint's colour, the model's colour there, and 1, each summed over the hints by weight.
        terms = np.array([(*(ab / shade[spot]), *chroma[spot], 1) for spot, ab in zip(spots, wanted, strict=True)])
        sums = np.zeros((5, shade.size), np.float32)
        for start in range(0, len(weights), 32):
            stacked = np.stack(weights[start : start + 32]).reshape(-1, shade.size)
            sums += terms[start : start + 32].T.astype(np.float32) @ stacked
        unshaded, at_hints, total = np.split(sums.T.reshape(*self._shape, 5), [2, 4], axis=2)
        return (chroma + unshaded * shade + _BLEND.kept_variation * (total * chroma - at_hints)) / (1 + total)

    def _weights(self, hints: Sequence[_Key]) -> list[np.ndarray]:
        """Those of the present hints are always kept, so that moving one hint never walks the others again."""
        known = self._known_weights  # It is replaced and never changed, so threads may share it.
        present = {key: known[key] if key in known else self._measure_weight(*key) for key in dict.fromkeys(hints)}
        earlier = [(key, weight) for key, weight in known.items() if key not in present]
        self._known_weights = dict(earlier[-_SPARE_WEIGHTS:]) | present
        return [present[key] for key in hints]

    def _measure_weight(self, spot: Spot, a: float, b: float) -> np.ndarray:
        """Float32 (H, W): the hint's say at each spot, where the model's own colour has 1."""
        walk = dijkstra(self._graph, indices=spot[0] * self._shape[1] + spot[1], limit=_WALK.longest)
        walk = walk.reshape(self._shape).clip(0, _WALK.usual_far).astype(np.float32)
        rows, columns = np.ogrid[: self._shape[0], : self._shape[1]]
        distance = np.sqrt(((rows - spot[0]) ** 2 + (columns - spot[1]) ** 2) / walk.size, dtype=np.float32)
        vividness = np.hypot(a, b)
        near_bins = np.exp(-np.square(self._bins - (a, b)).sum(1) / (2 * (6 + 0.15 * vividness) ** 2))

        def shortfall(coarse: np.ndarray) -> np.ndarray:
            values = cv2.resize(coarse.astype(np.float32), self._shape[::-1])
            return (values[spot] - values).clip(0)

        odds = (
            _ODDS.base
            - _ODDS.per_log_walk * np.log1p(walk)
            - _ODDS.per_log_distance * np.log(distance + 0.03)
            - _ODDS.per_lightness * np.abs(self._lightness - self._lightness[spot])
            - _ODDS.per_chroma * cv2.magnitude(*cv2.split(self._chroma - self._chroma[spot]))
            - _ODDS.per_other_object * shortfall(self._kinship(spot))
            - _ODDS.per_other_texture * shortfall(self._likeness(self._textures, spot))
            - _ODDS.per_log_unlikelier
            * shortfall(np.log(self._probabilities @ near_bins.clip(1e-9).astype(np.float32) + 1e-4))
            + _ODDS.per_log_uncertainty * cv2.resize(self._log_uncertainty, self._shape[::-1])
            - _ODDS.per_log_vividness * np.log(vividness / 20 + 0.2)
        )
        # Patches that straddle an outline are unlike either side, and would leave a halo round each head.
        odds = np.maximum(
            self._smoother(odds.clip(-4)[..., None])[..., 0], _ODDS.on_smooth_surface - _ODDS.per_smooth_walk * walk
        )
        firmness = float(np.interp(np.linalg.norm(self._chroma[spot] - (a, b)), (_BLEND.slight, _BLEND.firm), (0, 1)))
        # Close by, a hint outweighs any other on the same object.
        nearness = 1 + 0.02 / (np.square(walk) + 1e-5)
        weight = np.exp((1 + _BLEND.decisiveness * firmness) * odds) - _BLEND.least_weight * firmness
        return (weight.clip(0) * nearness).astype(np.float32)

    def _kinship(self, spot: Spot) -> np.ndarray:
        """How much each patch resembles those like the spot: a sleeve is like the coat, if not like its lapel."""
        direct = self._likeness(self._objects, spot)
        kin = np.tensordot((direct - _ODDS.kinship * direct.max()).clip(0) ** 0.5, self._objects)
        return self._objects @ kin / np.linalg.norm(kin)

    def _likeness(self, features: np.ndarray, spot: Spot) -> np.ndarray:
        down, across = (
            (1 - np.abs(np.arange(cells) - np.clip((at + 0.5) * cells / side - 0.5, 0, cells - 1))).clip(0)
            for at, cells, side in zip(spot, features.shape, self._shape, strict=False)
        )
        return features @ np.tensordot(np.outer(down, across).astype(np.float32), features)
