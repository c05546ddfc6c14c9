"""Damage has no rhythm. A line of marks that repeats evenly is a twisted rope, a chain, stitches or beads."""

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.damage.masks import LEVELS_PER_LOGIT, DamageSettings

_LIKELY = DamageSettings(sensitivity=85).threshold
_JOINED = np.ones((7, 7), np.uint8)
_STRETCH = 48
"""Pixels of a line that are judged at once: short enough that perspective hardly changes the beat."""
_BEATS = slice(3, 15)
"""How many repeats a stretch may hold."""
_EVEN = 0.62
"""The share of a stretch's variation in two neighbouring frequencies. Of 159 drawn and real cracks 97% stay below 0.56,
and of 60 drawn twisted ropes 95% pass 0.65."""
_DOUBT = 5 * LEVELS_PER_LOGIT


def spare_rhythmic(found: np.ndarray, grey: np.ndarray) -> None:
    """Lower, in a uint8 damage map, the lines along which the (H, W) `grey` beats evenly."""
    joined = cv2.dilate((found >= _LIKELY).view(np.uint8), _JOINED)
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(joined)
    for label, (left, top, width, height, _) in enumerate(boxes[1:].tolist(), 1):
        if max(width, height) >= _STRETCH:
            box = Bounds(left, top, left + width, top + height).slices
            line = labels[box] == label
            if _evenness(grey[box], line) > _EVEN:
                found[box][line] = found[box][line].clip(_DOUBT) - _DOUBT


def _evenness(grey: np.ndarray, line: np.ndarray) -> float:
    """The median, over stretches of the line's main direction, of the share of variation in the strongest beat."""
    points = np.argwhere(line).astype(np.float32)
    points -= points.mean(0)
    along = points @ np.linalg.eigh(points.T @ points)[1][:, -1]
    steps = (along - along.min() + 0.5).astype(np.intp)
    tones = grey[line].astype(np.float32)
    profile = np.bincount(steps, np.abs(tones - np.median(tones)) ** 2) / np.bincount(steps).clip(1)
    if len(profile) < _STRETCH:
        return 0
    stretches = np.lib.stride_tricks.sliding_window_view(np.sqrt(profile), _STRETCH)[:: _STRETCH // 4]
    power = np.abs(np.fft.rfft((stretches - stretches.mean(1, keepdims=True)) * np.hanning(_STRETCH))) ** 2
    beats = (power[:, :-1] + power[:, 1:])[:, _BEATS].max(1)
    return float(np.median(beats / (power[:, 2:].sum(1) + 1e-9)))
