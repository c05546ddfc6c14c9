"""A photo's grey as the detector was trained to see it, whatever the file's depth and profile."""

import cv2
import numpy as np

from core_models.imaging import Picture
from core_models.imaging.profiles import to_srgb

_LEVELS = 256


def luma(pixels: np.ndarray) -> np.ndarray:
    """(H, W, 1 or 3) to (H, W), of the same type."""
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY) if pixels.shape[2] == 3 else pixels[..., 0]


class ToneCurve:
    """Between a picture's stored grey and sRGB grey. A linear scan would else hide its damage in the shadows."""

    def __init__(self, picture: Picture) -> None:
        dtype, channels = picture.pixels.dtype, picture.pixels.shape[2]
        stored = np.arange(np.iinfo(dtype).max + 1, dtype=dtype).reshape(-1, _LEVELS, 1).repeat(channels, 2)
        self._shown = np.maximum.accumulate(to_srgb(stored, picture.profile)[..., 1].ravel())

    def shown(self, stored: np.ndarray) -> np.ndarray:
        """Integers of the picture's type to float32 sRGB grey in 0-1."""
        return self._shown[stored]

    def stored(self, shown: np.ndarray) -> np.ndarray:
        """sRGB grey to the picture's own grey, both in 0-1."""
        return np.interp(shown, self._shown, np.linspace(0, 1, len(self._shown)))
