"""Edge-aware smoothing, so that a coarse field changes only where the photo does."""

from collections.abc import Callable

import cv2
import numpy as np

_ROUNDS = (16 / 42, 4 / 42, 1 / 42)
"""Each round's share of the smoothing: a quarter of the one before, as in the paper."""
_FLAT_VARIANCE = 12.0
"""The guided filter's epsilon: ground whose L* varies less than this counts as flat."""


class EdgeSmoother:
    """Weighted least squares along rows and columns in turn (Min et al. 2014).

    Over flat ground a value carries about `reach` pixels; a step of `contrast` in L* cuts the link to a third.
    """

    def __init__(self, lightness: np.ndarray, reach: float, contrast: float) -> None:
        from scipy.linalg import lapack  # SciPy is slow to import.

        guide = cv2.bilateralFilter(lightness, 5, 4, 1.5)
        links = [np.exp(-np.abs(np.diff(rows, append=np.inf)) / contrast).ravel() for rows in (guide, guide.T)]
        # The floor keeps the solver clear of denormal numbers, which are slow.
        pulls = (share * reach**2 * link + 1e-4 * (link > 0) for share in _ROUNDS for link in links)
        self._solve = lapack.dpttrs
        self._factors = [lapack.dpttrf(1 + pull + np.roll(pull, 1), -pull[:-1])[:2] for pull in pulls]

    def __call__(self, values: np.ndarray) -> np.ndarray:
        """Smooth values of (H, W, C), the size of the lightness. Return them as float32."""
        layers = np.moveaxis(values, 2, 0)
        for diagonal, beside in self._factors:
            solved = self._solve(diagonal, beside, layers.reshape(len(layers), -1).T)[0]
            layers = solved.T.reshape(layers.shape).swapaxes(1, 2)
        return np.ascontiguousarray(np.moveaxis(layers, 0, 2), np.float32)


def fit_to_lightness(lightness: np.ndarray, chroma: np.ndarray, radius: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the guided filter's slope and offset: near each pixel, chroma ≈ slope × lightness + offset."""

    def mean(values: np.ndarray) -> np.ndarray:
        return np.atleast_3d(cv2.blur(values, (2 * radius + 1,) * 2))

    lightness, chroma = lightness[..., None], np.atleast_3d(chroma)
    mean_lightness, mean_chroma = mean(lightness), mean(chroma)
    variance = mean(lightness * lightness) - mean_lightness**2
    slope = (mean(lightness * chroma) - mean_lightness * mean_chroma) / (variance + _FLAT_VARIANCE)
    return mean(slope), mean(mean_chroma - slope * mean_lightness)


def local_mean(values: np.ndarray, weights: np.ndarray, blur: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """Return the weighted mean of values (H, W, C) within the `blur`'s reach of each cell: 0 where nothing weighs."""
    sums = blur(np.dstack([values * weights[..., None], weights]).astype(np.float32))
    return sums[..., :-1] / sums[..., -1:].clip(1e-12)


def slope_of(values: np.ndarray) -> np.ndarray:
    """Return how much values (H, W) change from cell to cell, less their grain."""
    smooth = cv2.GaussianBlur(values, (0, 0), 0.8)
    return cv2.magnitude(*(cv2.Sobel(smooth, -1, *axis, scale=1 / 8) for axis in ((1, 0), (0, 1))))
