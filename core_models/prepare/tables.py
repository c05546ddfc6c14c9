"""Curves as lookup tables, at a picture's own depth and in its own colour space.

A curve works on tones: values from 0 to 1 on sRGB's scale, (N, channels), whatever gamma the file is stored with.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging import Picture
from core_models.imaging.profiles import to_srgb
from core_models.progress import Progress, no_progress
from core_models.runtime.parallel import for_each

Curve = Callable[[np.ndarray], np.ndarray]
SAMPLE_SIDE = 256
"""Tones are measured at this size: enough for a small highlight, and too coarse for dust and grain."""
_MARGIN = 0.06
"""The share of each side that is not measured. It holds white borders, mounts, film holders and the scanner's lid."""


def inner_sample(picture: Picture) -> Picture:
    """Return a small copy to measure, without its margins and its thin cracks."""
    small = picture.shrunk(SAMPLE_SIDE)
    across, down = (int(side * _MARGIN) for side in small.size)
    inner = Bounds(across, down, small.size[0] - across, small.size[1] - down).slices
    alpha = None if small.alpha is None else small.alpha[inner]
    return replace(small, pixels=cv2.medianBlur(small.pixels[inner], 3), alpha=alpha)


def tones_of(picture: Picture) -> np.ndarray:
    """Return the tones of a small picture's pixels, less any that are transparent."""
    levels, pixels = _tones_of_levels(picture), picture.pixels.reshape(-1, picture.pixels.shape[2])
    if picture.alpha is not None and picture.alpha.any():
        pixels = pixels[picture.alpha.ravel() > picture.alpha.max() // 2]
    return np.take_along_axis(levels, pixels.astype(np.intp), 0)


def table_for(picture: Picture, curve: Curve) -> np.ndarray:
    """Return the new value for each stored value, (levels, channels), of the picture's type."""
    tones = _tones_of_levels(picture)
    levels = np.arange(len(tones))
    columns = [np.interp(new, old, levels) for new, old in zip(curve(tones).T, tones.T, strict=True)]
    return np.stack(columns, 1).round().astype(picture.pixels.dtype)


def inverse_of(table: np.ndarray) -> np.ndarray:
    """Return the table that undoes one which only rises or only falls."""
    levels, columns = np.arange(len(table)), []
    for column in table.T:
        values, groups, counts = np.unique(column, return_inverse=True, return_counts=True)
        sources = np.bincount(groups, levels) / counts
        if len(values) > 2:  # Many levels are clipped to each end. The likely one lies next to those that are not.
            sources[0] = _nearest(levels[groups == 0], sources[1])
            sources[-1] = _nearest(levels[groups == len(values) - 1], sources[-2])
        columns.append(np.interp(levels, values, sources))
    return np.stack(columns, 1).round().astype(table.dtype)


def look_up(pixels: np.ndarray, table: np.ndarray, progress: Progress = no_progress) -> np.ndarray:
    """Return (H, W, channels) `pixels` with each value replaced by the table's."""
    result, columns = np.empty(pixels.shape, pixels.dtype), np.ascontiguousarray(table.T)

    def look_up_strip(strip: Bounds) -> None:
        for channel, column in enumerate(columns):
            result[strip.slices][..., channel] = column.take(pixels[strip.slices][..., channel])

    for_each(Bounds.of(pixels).strips(), look_up_strip, progress)
    return result


def with_curve(picture: Picture, curve: Curve, progress: Progress = no_progress) -> Picture:
    return replace(picture, pixels=look_up(picture.pixels, table_for(picture, curve), progress))


def _nearest(levels: np.ndarray, target: float) -> int:
    return levels[abs(levels - target).argmin()]


def _tones_of_levels(picture: Picture) -> np.ndarray:
    return _grey_ramp(picture.profile, picture.pixels.dtype, picture.pixels.shape[2])


@lru_cache(4)
def _grey_ramp(profile: bytes | None, dtype: np.dtype, channels: int) -> np.ndarray:
    """It rises strictly, even where the profile is flat, so that a curve which changes nothing keeps every level."""
    levels = np.arange(np.iinfo(dtype).max + 1, dtype=dtype)
    shown = to_srgb(levels.reshape(-1, 16, 1).repeat(channels, 2), profile).reshape(-1, 3)[:, :channels]
    return np.maximum.accumulate(shown.astype(float)) * (1 - 1e-6) + np.linspace(0, 1e-6, len(levels))[:, None]
