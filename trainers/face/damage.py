"""Random holes: scratches, brush strokes, flakes and tears."""

import cv2
import numpy as np

_FEATURES = np.array([(-0.11, 0.01), (0.11, 0.01), (0, 0.14), (0, 0.25)])
"""Eyes, nose and mouth, from the centre of a frame, in its sides."""


def random_hole(rng: np.random.Generator, size: int, most: float = 0.6) -> np.ndarray:
    """Return a boolean (size, size) hole that covers from 3% up to a share of about `most`."""
    target = rng.uniform(0.03, most) * size * size
    hole = np.zeros((size, size), np.uint8)
    if rng.random() < 0.4:
        hole |= _flakes(rng, size, target * rng.uniform(0.3, 1))
    thickest = rng.choice([0.025, 0.06, 0.12, 0.22]) * size
    for _ in range(80):
        if np.count_nonzero(hole) >= target:
            break
        headings = rng.uniform(0, 2 * np.pi) + rng.normal(0, rng.uniform(0.1, 1), rng.integers(1, 9)).cumsum()
        strides = np.stack([np.cos(headings), np.sin(headings)], 1) * rng.uniform(0.03, 0.14) * size
        points = rng.uniform(0, size, 2) + np.vstack([[0, 0], strides.cumsum(0)])
        cv2.polylines(hole, [points.astype(np.int32)], False, (1,), 1 + int(thickest * rng.random() ** 1.5))
    return hole > 0


def hole_of(mask: np.ndarray, size: int) -> np.ndarray:
    """Return an RGB mask, white in the hole, as a boolean (size, size) hole."""
    return cv2.resize(mask[..., 0], (size, size), interpolation=cv2.INTER_NEAREST_EXACT) > 127


def feature_hole(rng: np.random.Generator, size: int, frame: np.ndarray) -> np.ndarray:
    """Return a hole over a whole eye, nose or mouth. Users mask these, and random holes seldom do."""
    hole = np.zeros((size, size), np.uint8)
    for feature in rng.choice(_FEATURES, rng.integers(1, 3), p=(0.33, 0.33, 0.12, 0.22)):
        centre = frame[:2] + frame[2] * rng.normal(feature, 0.02)
        axes = frame[2] * rng.uniform((0.12, 0.08), (0.3, 0.22))
        cv2.ellipse(hole, (centre.tolist(), axes.tolist(), rng.normal(0, 20)), (1,), cv2.FILLED)
    return hole > 0


def _flakes(rng: np.random.Generator, size: int, area: float) -> np.ndarray:
    field = np.zeros((size, size), np.float32)
    for cells, strength in ((rng.integers(3, 9, 2), 1), (rng.integers(12, 40, 2), rng.uniform(0.1, 0.7))):
        field += strength * cv2.resize(
            rng.standard_normal(cells, np.float32), field.shape, interpolation=cv2.INTER_CUBIC
        )
    return field > np.quantile(field[::4, ::4], 1 - area / size**2)
