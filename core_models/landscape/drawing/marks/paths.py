"""From the knots of strokes to their points. A tree or a rock takes dozens of small calls, too many for NumPy."""

import math

import numpy as np
from numba import njit


@njit(cache=True, nogil=True, error_model="numpy")
def sample(knots: np.ndarray, steps: int, profile: np.ndarray, tremor: np.ndarray, tip: float) -> np.ndarray:
    """Return (S, P, 4) x, y, radius and strength on splines through knots (S, N, 4) of x, y, width and strength.

    `profile` (2, P) scales the radius and the strength, and `tremor`, unless it is empty, the radius at each knot.
    """
    count, last = knots.shape[0], knots.shape[1] - 1
    points = np.zeros((count, profile.shape[1], 4), np.float32)
    for place in range(profile.shape[1]):
        index = max(min(place // steps, last - 1), 0)
        t = place / steps - index
        weights = (-t * (1 - t) ** 2, 2 - 5 * t**2 + 3 * t**3, t + 4 * t**2 - 3 * t**3, t**2 * (t - 1))  # Catmull-Rom
        for stroke in range(count):
            point, pressure = points[stroke, place], 1.0
            for offset in range(4):
                knot = min(max(index + offset - 1, 0), last)
                for channel in range(4):
                    point[channel] += weights[offset] / 2 * knots[stroke, knot, channel]
                if len(tremor):
                    pressure += weights[offset] * 0.18 * tremor[stroke * (last + 1) + knot]
            width = max(point[2], 0)
            point[2] = max(width * profile[0, place] * pressure, min(0.36 * width, tip))
            point[3] = min(max(point[3] * profile[1, place], 1e-4), 1)
    return points


@njit(cache=True, nogil=True, error_model="numpy")
def measure(points: np.ndarray, steps: int, swell: float, margins: np.ndarray) -> np.ndarray:
    """Return (S, 6) for points (S, P, 4): the box that each stroke can touch, its hairs' width, and its length."""
    result = np.empty((len(points), 6), np.float32)
    for stroke in range(len(points)):
        own, length = points[stroke], 0.1
        for place in range(steps, len(own), steps):
            length += math.hypot(own[place, 0] - own[place - steps, 0], own[place, 1] - own[place - steps, 1])
        radius = own[:, 2].max()
        reach = swell * radius + margins[stroke]
        for axis in range(2):
            result[stroke, axis], result[stroke, 2 + axis] = own[:, axis].min() - reach, own[:, axis].max() + reach
        result[stroke, 4], result[stroke, 5] = max(0.5 * math.sqrt(radius), 0.35), length
    return result


@njit(cache=True, nogil=True)
def spaced(points: np.ndarray) -> np.ndarray:
    """Return the indices of those complex points that lie at least 1 from every earlier one that is kept."""
    kept, count = np.empty(len(points), np.int64), 0
    for index in range(len(points)):
        for other in kept[:count]:
            gap = points[index] - points[other]
            if gap.real**2 + gap.imag**2 < 1:
                break
        else:
            kept[count], count = index, count + 1
    return kept[:count]
