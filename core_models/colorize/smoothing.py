"""Levelling a coarse field within each of a photo's shapes, so that it changes where the photo does."""

import cv2
import numpy as np
from scipy.linalg import solveh_banded

_ROUNDS = (16 / 42, 4 / 42, 1 / 42)


def smooth_within_edges(values: np.ndarray, lightness: np.ndarray, reach: float, contrast: float) -> np.ndarray:
    """Weighted least squares along rows and columns in turn (Min et al. 2014), for (H, W, C) values.

    Over flat ground a value carries about `reach` pixels; a step of `contrast` in L* cuts the link to a third.
    """
    guide = cv2.bilateralFilter(lightness, 5, 4, 1.5)
    links = [np.exp(-np.abs(np.diff(rows, append=np.inf)) / contrast).ravel() for rows in (guide, guide.T)]
    for share in _ROUNDS:
        for link in links:
            pull = share * reach**2 * link
            bands = np.stack([1 + pull + np.roll(pull, 1), -pull])
            solved = solveh_banded(bands, values.reshape(link.size, -1), lower=True, check_finite=False)
            values = solved.reshape(values.shape).swapaxes(0, 1)
    return np.ascontiguousarray(values, np.float32)
