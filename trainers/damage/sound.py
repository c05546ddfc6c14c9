"""Crops of sound photos, as they might have been printed."""

from collections.abc import Sequence

import cv2
import numpy as np

from core_models.damage.detector import Detector
from trainers.damage.drawing import log_uniform
from trainers.damage.mining import Spot, false_alarms
from trainers.damage.props import with_prop
from trainers.data import Arrays, Pool, Source, split_pools

CROP = 160
_LONGEST_SIDE = 512
_KINDS = {"old": 0.12, "face": 0.14, "mined": 0.17, "mosaic": 0.25, "prop": 0.08, "scene": 0.24}
"""How often each is drawn."""
_INVERTED_SHARE = 0.12
_WORST_ALARM = 30
"""A spot is drawn more often the worse its alarm, and at most this many times as often as the mildest."""


def _read_grey(source: Source) -> Arrays:
    grey = cv2.cvtColor(source.read(), cv2.COLOR_RGB2GRAY)
    scale = _LONGEST_SIDE / max(grey.shape)
    return {"grey": cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA) if scale < 1 else grey}


class SoundCrops:
    def __init__(self, photos: Sequence[Source], faces: Sequence[Source], old: Sequence[Source]) -> None:
        self._photos, self._faces, self._old = (
            split_pools(each or photos, _read_grey) for each in (photos, faces, old)
        )
        self._spots: list[Spot] = []

    def mine(self, detector: Detector) -> None:
        """From now on, often show the places in the training scenes that this detector takes for damage."""
        spots = false_alarms(detector, self._photos[0])
        self._spots = [spot for spot in spots for _ in range(round(min(spot.alarm**1.25, _WORST_ALARM)))]

    def __call__(self, rng: np.random.Generator, validation: bool) -> tuple[np.ndarray, str]:
        """Return a float32 crop in 0-255, and its kind."""
        kind, scenes = str(rng.choice(list(_KINDS), p=list(_KINDS.values()))), self._photos[validation]
        if kind == "mined" and self._spots and not validation:
            spot = self._spots[rng.integers(len(self._spots))]
            grey = (scenes.get(scenes.sources[spot.photo]) or scenes.draw(rng))["grey"]
            crop = _framed(rng, ~grey if spot.is_inverted else grey, spot)
        elif kind in ("old", "face"):
            crop = _framed(rng, (self._old if kind == "old" else self._faces)[validation].draw(rng)["grey"])
        else:
            crop = _mosaic(rng, scenes) if kind == "mosaic" else _framed(rng, scenes.draw(rng)["grey"])
            crop = ~crop if rng.random() < _INVERTED_SHARE else crop
        printed = _printed(rng, crop)
        return with_prop(rng, printed) if kind == "prop" else printed, kind


def _framed(rng: np.random.Generator, grey: np.ndarray, spot: Spot | None = None) -> np.ndarray:
    """A uint8 crop, which holds the `spot`."""
    shortest, pick = min(grey.shape), rng.random()
    scale = 1 if pick < 0.3 else log_uniform(rng, 0.6, 1) if pick < 0.55 else log_uniform(rng, 1, 3)
    if spot:
        scale = spot.scale * (1 if pick < 0.2 else log_uniform(rng, 0.7, 1.8))
    side = min(round(CROP / scale), shortest)
    room = np.subtract(grey.shape, side)
    top, left = rng.integers(0, room + 1)
    if spot:
        top, left = ((spot.row, spot.column) - side * rng.uniform(0.2, 0.8, 2)).astype(int).clip(0, room)
    return _resized(rng, grey[top : top + side, left : left + side], CROP)


def _mosaic(rng: np.random.Generator, scenes: Pool) -> np.ndarray:
    """Four photos, much reduced. Their detail is as fine and crisp as dust, as a sharp scan's is."""
    side = int(rng.integers(CROP // 2 + 8, CROP))
    greys = [scenes.draw(rng)["grey"] for _ in range(4)]
    parts = [_resized(rng, grey[: min(grey.shape), : min(grey.shape)], side) for grey in greys]
    top, left = rng.integers(0, 2 * side - CROP + 1, 2)
    return np.block([parts[:2], parts[2:]])[top : top + CROP, left : left + CROP].copy()


def _resized(rng: np.random.Generator, square: np.ndarray, side: int) -> np.ndarray:
    """Mirrored or turned too, at random."""
    method = cv2.INTER_AREA if len(square) > side * rng.uniform(1, 2.5) else cv2.INTER_CUBIC
    square = cv2.resize(square, (side, side), interpolation=method)
    square = np.rot90(square, rng.choice(4)) if rng.random() < 0.2 else square
    return np.ascontiguousarray(square[:, :: rng.choice((1, -1))])


def _printed(rng: np.random.Generator, crop: np.ndarray) -> np.ndarray:
    """Float32 in 0-255, in another tone curve, and at times with the print's margin or the scanner's lid."""
    if rng.random() < 0.04:
        edge, width = np.rot90(crop, rng.choice(4)), int(log_uniform(rng, 1, 30))
        edge[:width] = rng.integers(200, 256) if rng.random() < 0.75 else rng.integers(40)
    curve = np.linspace(0, 1, 256, dtype=np.float32) ** log_uniform(rng, 0.65, 1.7)
    if rng.random() < 0.2:  # Hard paper, on which highlights stand alone on black.
        curve = 0.5 + np.tanh((curve - rng.uniform(0.35, 0.6)) * rng.uniform(2.2, 5)) / 2
    return cv2.LUT(crop, 255 * curve)
