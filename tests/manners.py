"""A manner, taken from a painting that the tests make, and a scene in it."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from core_models.landscape.edits import add_mountain
from core_models.landscape.manners import painter
from core_models.landscape.manners.making import in_manner, make_manner
from core_models.landscape.manners.manner import Exemplar, encoded
from core_models.landscape.manners.palette import Leaf, Palette
from core_models.landscape.manners.passages import passages_of
from core_models.landscape.manners.pieces import pieces_of
from core_models.landscape.reading import Part
from core_models.landscape.scene import Scene
from tests.pictures import violet_painting

RIDGE = (10, 130), (50, 50), (75, 70), (110, 20), (150, 80), (190, 130)


@cache
def manner():
    rgb, parts = violet_painting()
    return make_manner("Violet", [Exemplar(encoded(rgb, "WEBP"), encoded(parts, "PNG"), 1.5)])


@cache
def scene():
    return in_manner(add_mountain(Scene.of(np.zeros((160, 400), np.uint8)), 0, RIDGE), manner())


def forget():
    painter.palette_of.cache_clear()


def difference(first, second):
    return np.abs(first.astype(int) - second).max(2)


def manner_of(rgb, parts):
    return make_manner("Other", [Exemplar(encoded(rgb, "WEBP"), encoded(parts, "PNG"), 1.5)])


def passages(scene, palette):
    return [passages_of(piece, palette, lambda _: None) for piece in pieces_of(scene) if piece.land]


@cache
def three_peaks():
    """A palette of three peaks, of which the first is the boldest and the last the palest."""
    rows, columns = np.indices((130, 480))
    is_rock = (rows > 25 + 1.05 * np.abs(columns % 160 - 80)) & (rows < 110)
    spots = cv2.GaussianBlur(np.random.default_rng(0).normal(size=rows.shape), (0, 0), 1.2)
    grey = np.where(is_rock, 110 + 30 * (columns // 160) + 70 * spots, 230).clip(0, 255).astype(np.uint8)
    return Palette([Leaf.of(np.dstack([grey] * 3), (is_rock * Part.ROCK).astype(np.uint8), 1)])


@cache
def peaks(count):
    row = Scene.of(np.zeros((110, 140 * count), np.uint8))
    for left in range(0, row.width, 140):
        row = add_mountain(row, 0, ((left + 10, 85), (left + 70, 22), (left + 130, 85)))
    return replace(row, layers=(replace(row.layers[0], distance=0.3),))
