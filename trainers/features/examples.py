"""Aligned crops of faces with landmarks, under the holes that a user would paint."""

import csv
import json
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path

import cv2
import numpy as np

from core_models.errors import InputError
from core_models.repair.features.choices import Feature, face_unit
from core_models.repair.features.crops import MIRRORED_ORDER, UNIT, Crop, crop_feature
from core_models.repair.features.network import BARE, MOUSTACHE, UNTOLD
from trainers.data import Arrays, Pool, Source, split_pools

LANDMARKS = "landmarks.json"
WHISKERS = Path(__file__).with_name("whiskers.csv")
_OLD_SHARE = 0.7
_FEATURE_SHARES = 0.22, 0.22, 0.05, 0.51
_UNTOLD_SHARE = 0.16
"""Of mouths. One that is only partly hidden gets the mean, with its lip untold."""
_HAIR_SHARES = {"moustache": 0.42, "beard": 0.25}
"""In turn, the chance that a mouth is drawn from these faces alone. Hair is the hardest thing to draw."""
_GUESSED_HAIR_SHARES = {"moustache": 0.12, "beard": 0.1}
_TURNED_SHARE = 0.4
"""So often, the more turned of two faces is taken."""
_HOLE_RADII = np.array([[0.31, 0.19], [0.27, 0.27], [0.46, 0.22]])
"""Of a hole that just covers an eye, a nose or a mouth, in units."""
_FACES_IN_MEMORY = 8192


class FeatureExamples:
    """`whiskers` is what `read_whiskers` returns."""

    def __init__(self, modern: Sequence[Source], old: Sequence[Source], whiskers: Mapping[str, str]) -> None:
        def hair_of(source: Source) -> str:
            return whiskers.get(f"{source.root.name}/{source.name}", "")

        def read(source: Source) -> Arrays | None:
            face = _read_face(source)
            return face and face | {"has_moustache": np.array(hair_of(source) == "moustache")}

        self._pools = [split_pools(sources, read) for sources in (modern, old) if sources]
        self._whiskered = [
            {hair: Pool([each for each in training.sources if hair_of(each) == hair], read) for hair in _HAIR_SHARES}
            for training, _ in self._pools
        ]

    def __call__(self, rng: np.random.Generator, validation: bool) -> Arrays:
        feature = Feature(rng.choice(len(Feature), p=_FEATURE_SHARES))
        is_told = feature is Feature.MOUTH and rng.random() > _UNTOLD_SHARE
        is_old, pool = self._pool(rng, validation, _HAIR_SHARES if is_told else {})
        face = pool.draw(rng)
        if rng.random() < _TURNED_SHARE:
            face = max(face, pool.draw(rng), key=lambda each: _turn(each["points"]))
        rgb, points = _maybe_mirrored(face, rng)
        hole = _draw_hole(rgb.shape[:2], points, feature, rng)
        crop = crop_feature(_varied(rgb, is_old, rng), hole, _as_found(points, feature, rng), feature)
        return _example(crop, is_old, UNTOLD if not is_told else MOUSTACHE if face["has_moustache"] else BARE)

    def hidden_lip(self, rng: np.random.Generator, validation: bool) -> Arrays:
        """An example for guessing at a moustache. Its points are as far off as the finder's, or they would tell."""
        is_old, pool = self._pool(rng, validation, _GUESSED_HAIR_SHARES)
        rgb, points = _maybe_mirrored(face := pool.draw(rng), rng)
        hole, unit = np.zeros(rgb.shape[:2], np.uint8), face_unit(points)
        radii = _HOLE_RADII[Feature.MOUTH.kind] * (1, rng.uniform(0.9, 1.4)) * unit
        _blot(hole, Feature.MOUTH.center(points) + rng.normal(0, 0.025 * unit, 2), radii, rng)
        found = _as_found(points, Feature.MOUTH, rng)
        found[3:] += unit * (rng.normal((0, -0.015), 0.025) + np.array([[-1, 0], [1, 0]]) * rng.normal(0, 0.02))
        crop = crop_feature(_varied(rgb, is_old, rng), hole.view(bool), found, Feature.MOUTH)
        return _example(crop, is_old, UNTOLD) | {"has_moustache": face["has_moustache"]}

    def _pool(self, rng: np.random.Generator, validation: bool, hair_shares: Mapping[str, float]) -> tuple[bool, Pool]:
        """Return whether to draw from the old portraits, and the faces to draw from."""
        is_old = len(self._pools) > 1 and (validation or rng.random() < _OLD_SHARE)
        for hair, share in hair_shares.items():
            if not validation and rng.random() < share and (pool := self._whiskered[is_old][hair]).sources:
                return is_old, pool
        return is_old, self._pools[is_old][validation]


def _example(crop: Crop, is_old: bool, lip: int) -> Arrays:
    arrays = {name: getattr(crop, name) for name in ("own", "mirrored", "context", "holes", "pose")}
    return arrays | {"kind": np.array(crop.feature.kind), "is_old": np.array(is_old), "lip": np.array(lip)}


def _maybe_mirrored(face: Arrays, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    rgb, points = face["rgb"], face["points"]
    if rng.random() < 0.5:
        return cv2.flip(rgb, 1), points[MIRRORED_ORDER] * (-1, 1) + (rgb.shape[1] - 1, 0)
    return rgb, points


def read_whiskers(path: Path) -> dict[str, str]:
    """Read a CSV file's rows: "pack/file", and then "moustache", or "beard" for one under a shaven lip."""
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        rows = [[cell.strip() for cell in row] for row in csv.reader(file) if row]
    if any(len(row) != 2 or row[1] not in _HAIR_SHARES for row in rows):
        raise InputError("Each line of {path} needs a face's file, a comma, and “moustache” or “beard”.", path=path)
    return {row[0]: row[1] for row in rows}


def _turn(points: np.ndarray) -> float:
    """How far the nose lies to one side of the eyes' middle, in units."""
    return abs(points[2, 0] - points[:2, 0].mean()) / face_unit(points)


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
        _blot(hole, center + rng.normal(0, 0.035 * unit, 2), radii * rng.uniform(0.95, (1.15, 1.35)), rng)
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
