"""The further clicks that a user would make when SAM takes a skirt with its blouse, or one half of an open jacket."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import torch
from scipy.special import expit

from core_models.bounds import Bounds
from core_models.colorize.affinity import log_affinity
from core_models.colorize.hints import Point
from core_models.colorize.regions.mask import resampled, to_cells
from core_models.colorize.regions.outline import Outline, tidied
from core_models.runtime.device import from_batch

Click = tuple[Point, bool]
"""A point, and whether it is on the object."""


@dataclass(frozen=True)
class _Tuning:
    """The weights are a logistic regression on 101 model-labelled garments, in photos that the affinity never saw."""

    base: float = 3.5
    per_own_logit: float = 0.92
    per_whole_logit: float = 0.56
    per_affinity: float = 0.6
    per_likeness: float = 10.8
    reach: float = 0.25
    """What lies this near the click stands for the object, as a share of the square root of its area."""
    samples: int = 48
    temperature: float = 3
    least_error: float = 0.06
    """A smaller disagreement than a disc of this radius, in the same unit, is left alone."""
    least_patches: float = 5
    """The features are too coarse to judge a thing that covers fewer."""
    most_clicks: int = 2


_TUNING = _Tuning()


class Corrector:
    """Says where SAM's mask is unlike what was clicked, and has SAM draw it again. The edges stay SAM's own."""

    def __init__(
        self,
        whole: Bounds,
        features: np.ndarray,
        affinity: torch.Tensor,
        propose: Callable[[Bounds, Sequence[Click]], np.ndarray],
    ) -> None:
        """`features` (h, w, C) and the `affinity` embedding are stretched over the `whole` photo."""
        self._whole, self._features, self._affinity, self._propose = whole, features, from_batch(affinity), propose

    def corrected(self, outline: Outline, options: np.ndarray, click: Point) -> Outline:
        """Return a better outline if there is one. `options` are SAM's three masks for the click."""
        view, clicks = outline.view, [(click, True)]
        patch_area = self._whole.width * self._whole.height / np.prod(self._features.shape[:2])
        if outline.area < _TUNING.least_patches * patch_area:
            return outline
        wanted = tidied(Outline(view, self._log_odds(outline, options, click)), click).logits
        belief = expit(wanted)

        def overlap(logits: np.ndarray) -> float:
            return float(belief[logits > 0].sum() / np.maximum(belief, logits > 0).sum())

        for _ in range(_TUNING.most_clicks):
            inside = outline.logits > 0
            errors = inside & (wanted < -1), ~inside & (wanted > 1)
            depths = np.stack([cv2.distanceTransform(each.astype(np.uint8), cv2.DIST_L2, 3) for each in errors])
            if depths.max() < _TUNING.least_error * np.sqrt(inside.sum()):
                break
            is_missed, row, column = np.unravel_index(depths.argmax(), depths.shape)
            x, y = (np.array([column, row]) + 0.5) / len(inside) * (view.width, view.height) + view[:2]
            clicks.append(((x, y), bool(is_missed)))
            redrawn = tidied(Outline(view, max(self._propose(view, clicks), key=overlap)), click)
            if overlap(redrawn.logits) <= overlap(outline.logits) or redrawn.at(click) <= 0:
                break
            outline = redrawn
        return outline

    def _log_odds(self, outline: Outline, options: np.ndarray, click: Point) -> np.ndarray:
        """Return the log odds, on the outline's grid, that each spot belongs to what was clicked."""
        view, size, inside = outline.view, outline.logits.shape[::-1], outline.logits > 0
        (x, y), (rows, columns) = to_cells(click, view, size), np.indices(inside.shape)
        nearness = np.exp(-((columns - x) ** 2 + (rows - y) ** 2) / (2 * _TUNING.reach**2 * inside.sum()))
        weights = np.cumsum((nearness + 1e-9) * inside * (0.2 + (options[0] > 0)))
        picks = np.searchsorted(weights, (np.arange(_TUNING.samples) + 0.5) / _TUNING.samples * weights[-1])
        points = (np.column_stack([columns.flat[picks], rows.flat[picks]]) + 0.5) / size * (view.width, view.height)

        def samples_of(values: np.ndarray) -> np.ndarray:
            across, down = to_cells(points + view[:2], self._whole, values.shape[1::-1]).astype(int).T
            return values[down, across]

        pairs = log_affinity(torch.from_numpy(self._affinity), torch.from_numpy(samples_of(self._affinity)))
        affinity = (pairs / _TUNING.temperature).logsumexp(-1).numpy()
        affinity = cv2.GaussianBlur((affinity - samples_of(affinity).mean()).clip(-20), (0, 0), 1.2)
        likeness = self._features @ samples_of(self._features).mean(0)
        likeness = likeness / samples_of(likeness).mean() - 1
        return (
            _TUNING.base
            + _TUNING.per_own_logit * outline.logits.clip(-6, 6)
            + _TUNING.per_whole_logit * options[-1].clip(-6, 2)
            + _TUNING.per_affinity * resampled(affinity, self._whole, view, size)
            + _TUNING.per_likeness * resampled(likeness, self._whole, view, size)
        )
