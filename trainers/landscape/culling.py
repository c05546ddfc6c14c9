"""Which paintings and crops are fit to train on: section 4.1 of Lin, Chen and Ye, with thresholds of our own."""

import cv2
import numpy as np

from core_models.landscape.classes import Label

_LEAST_DETAIL = 0.035
_LEAST_SHARES = 0.15, 0.15, 0.06
"""Of cloud and water, of rock, and of vegetation."""


def fault_of(on_white: np.ndarray, labels: np.ndarray) -> str | None:
    """Say why the paper would cull a painting, which is float RGB with its paper at 1, or return None."""
    if not is_balanced(labels):
        return "cloud, rock and vegetation are out of proportion"
    grey = cv2.cvtColor(on_white, cv2.COLOR_RGB2GRAY)
    detail = np.abs(grey - cv2.GaussianBlur(grey, (0, 0), 1.5))
    if detail[labels != Label.CLOUD].mean() < _LEAST_DETAIL:
        return "its rock and vegetation are blurred"
    # Algorithm 1 takes whatever is darkest for vegetation. If that is the smoother part, it is really rock.
    if detail[labels > Label.ROCK].mean() < detail[labels == Label.ROCK].mean():
        return "its rock is darker than its vegetation"
    return None


def is_balanced(labels: np.ndarray) -> bool:
    """Return whether a label map has enough of each of cloud, rock and vegetation."""
    counts = np.bincount(labels.ravel().clip(max=Label.FREEHAND), minlength=3)
    return bool((counts >= labels.size * np.array(_LEAST_SHARES)).all())
