"""Damaged views of faces, framed as badly as the finder frames them, and of things that are no face."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from core_models.repair.frame import face_axis
from core_models.repair.landmarks import MIRRORED, UNIT, VIEW, between_middles, similarity, view_to_photo
from trainers.data import Arrays
from trainers.face.damage import random_hole
from trainers.landmarks.tiles import Tile


@dataclass(frozen=True)
class _Shares:
    decoy: float = 0.16
    misframed: float = 0.09
    """A face upside down or on its side, or a part of one, which counts as no face."""
    rough: float = 0.42
    """Of the faces: framed as by the finder. The rest are framed as by the network's own first look."""
    lost_feature: float = 0.72
    scratched: float = 0.3


_SHARES = _Shares()
_SCRATCHES = 1000


class DamagedViews:
    """`faces` and `decoys` each hold the training tiles and then the validation ones."""

    def __init__(self, faces: Sequence[Sequence[Tile]], decoys: Sequence[Sequence[Tile]]) -> None:
        self._faces, self._decoys = faces, decoys
        self._chances = [np.cumsum([1 + 5 * _turn_of(tile.points) for tile in tiles]) for tiles in faces]
        rng = np.random.default_rng(0)
        self._scratches = [random_hole(rng, 2 * VIEW, 0.55) for _ in range(_SCRATCHES)]

    def __call__(self, rng: np.random.Generator, validation: bool) -> Arrays:
        kind, chances, decoys = rng.random(), self._chances[validation], self._decoys[validation]
        is_decoy, is_face = bool(decoys) and kind < _SHARES.decoy, kind > _SHARES.decoy + _SHARES.misframed
        if is_decoy:
            tile = decoys[int(rng.integers(len(decoys)))]
        else:
            tile = self._faces[validation][chances.searchsorted(rng.random() * chances[-1])]
        is_rough = rng.random() < _SHARES.rough
        error = _framing_error(rng, 1 if is_rough else 0.22) if is_face or is_decoy else _misframing(rng)
        grey, points = _view(rng, tile, error)
        hole = np.zeros((VIEW, VIEW), np.uint8)
        if rng.random() < _SHARES.lost_feature:
            _lose_features(rng, hole, points if is_face or is_decoy else rng.uniform(0.2, 0.8, (5, 2)) * VIEW)
        if rng.random() < _SHARES.scratched:
            top, left = rng.integers(VIEW, size=2)
            hole |= self._scratches[rng.integers(_SCRATCHES)][top : top + VIEW, left : left + VIEW]
        facts = np.array([is_face, is_rough], np.float32)
        return {"grey": grey[..., None], "hole": hole[..., None], "points": points.astype(np.float32), "facts": facts}


def _turn_of(points: np.ndarray) -> float:
    """How far the nose is off the face's axis. Turned heads are rare in the data, and common in archives."""
    eyes, (across, down) = face_axis(points)
    return min(abs((points[2] - eyes) @ (down, -across)) / (across**2 + down**2), 0.4)


def _framing_error(rng: np.random.Generator, size: float) -> np.ndarray:
    angle, zoom, across, down, stretch, shear = rng.standard_normal(6).clip(-2.3, 2.3).tolist()
    error = similarity(0.33 * size * angle, math.exp(0.17 * size * zoom), 0.2 * size * across, 0.18 * size * down)
    # A narrower or skewed face stands in for another person's.
    error[0] += np.array([0.07 * stretch, 0.04 * shear]) @ [(1, 0, -VIEW / 2), (0, 1, -VIEW / 2)]
    return error


def _misframing(rng: np.random.Generator) -> np.ndarray:
    if rng.random() < 0.6:
        return similarity(rng.uniform(1.35, 2 * math.pi - 1.35), math.exp(rng.normal(0, 0.15)), *rng.normal(0, 0.2, 2))
    return similarity(rng.uniform(0, 2 * math.pi), rng.uniform(0.25, 0.5), *rng.uniform(-1, 1, 2))


def _view(rng: np.random.Generator, tile: Tile, error: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    # Trimmed at random, or the tile's edges would tell where its face is.
    left, top, right, bottom = (rng.random(4) ** 2 * 0.14 * min(tile.grey.shape)).astype(int).tolist()
    grey, points = tile.grey[top : -bottom or None, left : -right or None], tile.points - (left, top)
    matrix = view_to_photo(points) @ error
    border = cv2.BORDER_REPLICATE if rng.random() < 0.6 else cv2.BORDER_REFLECT
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    view = cv2.warpAffine(grey, between_middles(matrix), (VIEW, VIEW), flags=flags, borderMode=border)
    if rng.random() < 0.25:
        view = cv2.GaussianBlur(view, (7, 7), rng.uniform(0.4, 1.5))
    inverse = cv2.invertAffineTransform(matrix)
    points = points @ inverse[:, :2].T + inverse[:, 2]
    return (view, points) if rng.random() < 0.5 else (view[:, ::-1], points[MIRRORED] * (-1, 1) + (VIEW, 0))


def _lose_features(rng: np.random.Generator, hole: np.ndarray, points: np.ndarray) -> None:
    """Blots over whole features: some brushed neatly round one, and some that only happen to cover it."""
    for _ in range(1 + (rng.random() < 0.25)):
        feature = (0, 0, 0, 1, 1, 1, 2, 3, 3, 3)[rng.integers(10)]
        centre = points[feature] if feature < 3 else (points[3] + points[4]) / 2
        wide, high, off = rng.random(3).tolist()
        size = UNIT * (0.45 + 0.7 * wide**2 + 0.4 * (feature == 3)), UNIT * (0.28 + 0.75 * high**2)
        centre = centre - 0.5 + rng.standard_normal(2) * size * (0.03 + 0.25 * off**2)
        cv2.ellipse(hole, (centre.tolist(), size, rng.normal(0, 20)), (1,), cv2.FILLED)
        if rng.random() < 0.35:
            ends = (centre + rng.normal(0, 0.25 * UNIT, (2, 2))).astype(int).tolist()
            cv2.line(hole, ends[0], ends[1], (1,), int(rng.integers(2, UNIT // 2)))
