"""The papers' measures, on uint8 images."""

import cv2
import numpy as np
from skimage.color import rgb2lab
from skimage.measure import shannon_entropy

_COARSEST = 5


def luma(rgb: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)


def chroma_entropy(rgb: np.ndarray) -> float:
    """Return the entropy, in bits, of the pixels' (a, b) pairs rounded to integers."""
    a, b = np.moveaxis(rgb2lab(rgb)[..., 1:].round().astype(int), 2, 0)
    return float(shannon_entropy(1000 * a + b))


def colorfulness(rgb: np.ndarray) -> float:
    """Return Hasler and Süsstrunk's colourfulness."""
    opponents = rgb.reshape(-1, 3) @ np.array([[1, -1, 0], [0.5, 0.5, -1]]).T
    return float(np.linalg.norm(opponents.std(0)) + 0.3 * np.linalg.norm(opponents.mean(0)))


def coarseness(grey: np.ndarray) -> np.ndarray:
    """Return Tamura's coarseness at each pixel: the size, from 2 to 32, at which neighbouring windows differ most."""
    margin = 2**_COARSEST
    padded = np.pad(grey.astype(np.float64), margin, "reflect")
    contrasts = []
    for side in (2**power for power in range(1, _COARSEST + 1)):
        means = cv2.blur(padded, (side, side))
        steps = (np.abs(np.roll(means, side // 2, axis) - np.roll(means, -side // 2, axis)) for axis in (0, 1))
        contrasts.append(np.maximum(*steps)[margin:-margin, margin:-margin].round(6))
    return 2 ** (_COARSEST - np.argmax(contrasts[::-1], 0))  # A tie takes the largest: bare paper is coarse.
