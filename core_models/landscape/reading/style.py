"""Which of the bundled styles a real painting is nearest to."""

import numpy as np

from core_models.landscape.reading.parts import resized, size_with_area
from core_models.landscape.settings import Style

_BARE = 0.1
"""What is nearer than this to the paper is no paint."""
_MINERAL, _MINERAL_SHARE = 0.2, 0.06
"""Azurite and malachite are this much more blue or green than red, and cover this share of the paint."""
_TINTED = 0.035
"""Red less blue varies more than this in a painting with any colour."""


def style_of(on_white: np.ndarray) -> Style:
    """`on_white` is the painting divided by its paper, float32 (H, W, 3)."""
    small = resized(on_white, size_with_area(on_white, min(on_white[..., 0].size / 4, 400**2)))
    red, green, blue = small[np.abs(small - 1).max(2) > _BARE].T
    if not len(red):
        return "ink"
    # Ink on yellow silk is bluer too, but violet.
    if ((np.maximum(green, blue) - red > _MINERAL) & (green - red > 0.4 * _MINERAL)).mean() > _MINERAL_SHARE:
        return "blue-green"
    return "light-crimson" if np.std(red - blue) > _TINTED else "ink"
