"""The tables of noise that the rasteriser looks up: the paper's surface, and the unevenness of brush and water."""

from functools import cache

import cv2
import numpy as np

SIDE = 512
"""Each table repeats after this many of its finest cells."""
FEATURE = 8
"""About how many cells of `clouds` lie between a rise and the next fall."""


@cache
def clouds() -> np.ndarray:
    """Fractal noise, float32 (SIDE, SIDE), with a deviation of 1 and within ±2.5."""
    return _field(0, {3.4: 1, 1.5: 0.42})


@cache
def surface(scale: int) -> np.ndarray:
    """The paper at scale 1, 2 or 4, float32 (N, N, 2): its tooth, and how readily water creeps along its fibres.

    The coarser ones are averages of the finest, so an enlargement shows more of the same grain.
    """
    if scale == 4:
        return np.dstack([_field(1, {0.55: 1, 1.3: 0.75, 3: 0.3}), _field(2, {0.7: 0.6, 1.6: 0.9, 4: 0.9})])
    return cv2.resize(surface(4), None, fx=scale / 4, fy=scale / 4, interpolation=cv2.INTER_AREA)


def _field(seed: int, octaves: dict[float, float]) -> np.ndarray:
    """Noise that joins itself on every side. `octaves` gives the weight of each radius of blur."""
    white, rim = np.random.default_rng(seed).standard_normal((SIDE, SIDE), np.float32), 16
    total = np.zeros_like(white)
    for index, (radius, weight) in enumerate(octaves.items()):
        wrapped = np.pad(np.roll(white, 97 * index, 0), rim, "wrap")
        total += weight * radius * cv2.GaussianBlur(wrapped, (0, 0), radius)[rim:-rim, rim:-rim]
    return (total / total.std()).clip(-2.5, 2.5)
