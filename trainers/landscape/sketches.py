"""Random sketches of ranges, banks, dabs and ink strokes, and what the drawing code makes of them."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import get_args

import cv2
import numpy as np

from core_models.atomic import atomic_write
from core_models.bounds import Bounds
from core_models.imaging.picture import quantise
from core_models.landscape.classes import Label
from core_models.landscape.drawing import rasterize
from core_models.landscape.painting.brush import planes_of
from core_models.landscape.scene import InkStroke, Scene
from core_models.landscape.settings import STYLES, PaintSettings, Style, TextureStroke
from trainers.data import Arrays

SIDE = 512
SKETCHES = 4
"""For each manner."""


def drawn_planes(rng: np.random.Generator, style: Style, scale: int, folder: Path) -> np.ndarray:
    """Return the ink and wash of a random sketch's drawing, uint8 (H, W, 2). Drawings are kept in `folder`."""
    return _stored(style, int(rng.integers(SKETCHES)), folder)[f"at {scale}"]


@cache
def _stored(style: Style, number: int, folder: Path) -> Arrays:
    if not (path := folder / f"{style}-{number}.npz").exists():
        folder.mkdir(parents=True, exist_ok=True)
        with atomic_write(path) as file:
            np.savez(file, allow_pickle=False, **_drawing(style, number))
    with np.load(path) as stored:
        return dict(stored)


def _drawing(style: Style, number: int) -> Arrays:
    rng = np.random.default_rng([STYLES.index(style), number])
    textures = get_args(TextureStroke)
    settings = PaintSettings(number, style, texture=textures[number % (len(textures) + 1) % len(textures)])
    scene = replace(Scene.of(random_sketch(rng), settings), strokes=(_ink_stroke(rng), _ink_stroke(rng)))
    parts = {1: scene.bounds, 2: Bounds(0, SIDE // 4, SIDE, SIDE), 4: Bounds(0, SIDE // 2, SIDE * 3 // 4, SIDE)}
    return {f"at {s}": quantise(planes_of(rasterize(scene, part, s)), np.uint8) for s, part in parts.items()}


def _ink_stroke(rng: np.random.Generator) -> InkStroke:
    path = rng.uniform(0, SIDE, 2) + rng.normal(0, 4, (16, 2)).cumsum(0).cumsum(0) / 2
    points = tuple((x, y, rng.uniform(0.6, 1)) for x, y in path.tolist())
    return InkStroke(points, rng.uniform(2, 12), rng.random(), rng.uniform(0.4, 1))


def random_sketch(rng: np.random.Generator) -> np.ndarray:
    labels = np.zeros((SIDE, SIDE), np.uint8)
    for foot, tallest in ((rng.uniform(200, 290), 210), (rng.uniform(330, 410), 230), (SIDE + 20, 170)):
        for _ in range(rng.integers(1, 4)):
            crest = _draw_mountain(rng, labels, foot + rng.normal(0, 15), tallest)
            for _ in range(rng.integers(4)):
                spot = crest[rng.integers(len(crest))] + (0, rng.choice([0, rng.uniform(0, 60)]))
                _draw_grove(rng, labels, spot, rng.uniform(0.015, 0.05) * foot)
    if rng.random() < 0.3:
        points = rng.uniform(0, SIDE, 2) + rng.normal(0, (50, 15), (5, 2)).cumsum(0)
        label, width = int(rng.integers(len(Label))), int(rng.integers(3, 16))
        cv2.polylines(labels, [points.astype(np.int32)], False, (label,), width)
    return labels


def _draw_mountain(rng: np.random.Generator, labels: np.ndarray, foot: float, tallest: float) -> np.ndarray:
    """Return the points of its crest."""
    centre, half_width, height = rng.uniform(0, SIDE), rng.uniform(70, 230), rng.uniform(0.25, 1) * tallest
    across = np.linspace(-1, 1, 64)
    knots = 1 + 0.22 * rng.standard_normal((1, rng.integers(5, 16)))
    bumps = cv2.resize(knots, (len(across), 1), interpolation=rng.choice([cv2.INTER_LINEAR, cv2.INTER_CUBIC]))[0]
    rise = (1 - np.abs(across) ** rng.uniform(1, 2.5)) * bumps
    crest = np.stack([centre + half_width * across, foot - height * rise], 1)
    cv2.fillPoly(labels, [np.vstack([crest, (centre, foot + rng.uniform(0, 20))]).astype(np.int32)], (Label.ROCK,))
    return crest


def _draw_grove(rng: np.random.Generator, labels: np.ndarray, spot: np.ndarray, radius: float) -> None:
    label = int(rng.integers(Label.FREEHAND, len(Label)))
    for _ in range(rng.integers(1, 7)):
        centre, axes = spot + rng.normal(0, (radius, 0.6 * radius)), 2 * radius * rng.uniform(0.6, 1.3, 2)
        cv2.ellipse(labels, (centre.tolist(), axes.tolist(), 0), (label,), cv2.FILLED)
