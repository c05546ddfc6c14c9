"""Aligned crops of faces with landmarks, under the holes that a user would paint."""

import json
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import cv2
import numpy as np

from core_models.errors import InputError
from core_models.repair.features.choices import Feature, face_unit
from core_models.repair.features.crops import MIRRORED_ORDER, UNIT, crop_feature
from trainers.data import Arrays, Source, split_pools

LANDMARKS = "landmarks.json"
_OLD_SHARE = 0.58
_FEATURE_SHARES = 0.28, 0.28, 0.09, 0.35
_HOLE_RADII = np.array([[0.31, 0.19], [0.27, 0.27], [0.46, 0.22]])
"""Of a hole that just covers an eye, a nose or a mouth, in units."""
_FACES_IN_MEMORY = 8192


class FeatureExamples:
    def __init__(self, modern: Sequence[Source], old: Sequence[Source]) -> None:
        self._pools = [split_pools(sources, _read_face) for sources in (modern, old) if sources]

    def __call__(self, rng: np.random.Generator, validation: bool) -> Arrays:
        is_old = len(self._pools) > 1 and (validation or rng.random() < _OLD_SHARE)
        face = self._pools[is_old][validation].draw(rng)
        rgb, points = face["rgb"], face["points"]
        if rng.random() < 0.5:
            rgb, points = cv2.flip(rgb, 1), points[MIRRORED_ORDER] * (-1, 1) + (rgb.shape[1] - 1, 0)
        feature = Feature(rng.choice(len(Feature), p=_FEATURE_SHARES))
        hole = _draw_hole(rgb.shape[:2], points, feature, rng)
        crop = crop_feature(_varied(rgb, is_old, rng), hole, _as_found(points, feature, rng), feature)
        arrays = {name: getattr(crop, name) for name in ("own", "mirrored", "context", "holes", "pose")}
        return arrays | {"kind": np.array(feature.kind), "is_old": np.array(is_old)}


@cache
def pack_landmarks(root: Path) -> dict[str, list[list[float]]]:
    try:
        return json.loads(bytes(Source(root, LANDMARKS).stored()))
    except (KeyError, OSError, ValueError) as error:
        raise InputError("{root} needs a readable {name}.", root=root, name=LANDMARKS) from error


@lru_cache(_FACES_IN_MEMORY)
def _read_face(source: Source) -> Arrays | None:
    points = np.array(pack_landmarks(source.root).get(source.name, []), float)
    if points.shape != (5, 2) or not face_unit(points) > UNIT / 4:
        return None
    rgb, scale = source.read(), UNIT / face_unit(points)
    if scale < 0.9:
        rgb, points = cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), points * scale
    return {"rgb": rgb, "points": points}


def _varied(rgb: np.ndarray, is_old: bool, rng: np.random.Generator) -> np.ndarray:
    """Return float32 RGB with another tone curve. Modern faces are also made grey or soft, as old ones are."""
    if rng.random() < 0.35:
        mix = rng.dirichlet((2, 3, 2))  # Early plates saw mostly blue.
        rgb = cv2.cvtColor(cv2.transform(rgb, mix[None]), cv2.COLOR_GRAY2RGB)
    if not is_old and rng.random() < 0.4:
        rgb = cv2.GaussianBlur(rgb, (0, 0), rng.uniform(0.5, 1.5))
    return cv2.LUT(rgb, np.linspace(0, 1, 256, dtype=np.float32) ** float(np.exp(rng.normal(0, 0.2))))


def _as_found(points: np.ndarray, feature: Feature, rng: np.random.Generator) -> np.ndarray:
    """Return the points with a finder's errors, which are largest for what is hidden.

    They are smaller than the finder's real ones. The network cannot place a hidden eye better than the finder, and
    does best to draw it sharply where it is told.
    """
    errors = rng.normal(0, rng.uniform(0.002, 0.015), (5, 2))
    hidden = rng.normal(0, rng.uniform(0, 0.025), 2)
    if feature is Feature.MOUTH:
        errors[3:] += hidden + np.array([[-1, 0], [1, 0]]) * rng.normal(0, 0.03)
    else:
        errors[feature] += hidden
    return points + errors * face_unit(points)


def _draw_hole(shape: tuple[int, ...], points: np.ndarray, feature: Feature, rng: np.random.Generator) -> np.ndarray:
    hole, unit = np.zeros(shape, np.uint8), face_unit(points)
    center, radii = feature.center(points), _HOLE_RADII[feature.kind] * unit
    style = rng.random()
    if style < 0.55:
        _blot(hole, center + rng.normal(0, 0.035 * unit, 2), radii, rng)
    elif style < 0.7:
        _blot(hole, center + rng.normal(0, 0.08 * unit, 2), radii * rng.uniform(1.2, 2), rng)
    elif style < 0.82:
        _blot(hole, center + rng.uniform(-1, 1, 2) * radii, radii * rng.uniform(0.6, 1.1, 2), rng)
    else:
        _stroke(hole, center + rng.normal(0, 0.7, (rng.integers(2, 6), 2)) * radii, unit * rng.uniform(0.1, 0.35))
    if feature.is_eye and rng.random() < 0.1:
        _blot(hole, feature.fellow.center(points) + rng.normal(0, 0.08 * unit, 2), radii, rng)
    if rng.random() < 0.2:
        _stroke(hole, points[2] + rng.normal(0, 0.7 * unit, (rng.integers(2, 7), 2)), unit * rng.uniform(0.02, 0.2))
    return hole.view(bool)


def _blot(hole: np.ndarray, center: np.ndarray, radii: np.ndarray, rng: np.random.Generator) -> None:
    """An ellipse, a box or something ragged."""
    angles = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    outline = np.column_stack([np.cos(angles), np.sin(angles)])
    style = rng.random()
    if style < 0.15:
        outline /= np.abs(outline).max(1, keepdims=True)
    elif style < 0.5:
        waves = [rng.normal(0, 0.08) * np.sin(k * angles + rng.uniform(0, 7)) for k in (2, 3, 5)]
        outline *= 1 + np.sum(waves, 0)[:, None]
    tilt = rng.normal(0, 0.12)
    outline = outline * radii * np.exp(rng.normal(0, 0.13, 2)) @ [[1, tilt], [-tilt, 1]]
    cv2.fillPoly(hole, [(center + outline).round().astype(np.int32)], 1)


def _stroke(hole: np.ndarray, corners: np.ndarray, width: float) -> None:
    cv2.polylines(hole, [corners.round().astype(np.int32)], False, 1, max(round(width), 1))
