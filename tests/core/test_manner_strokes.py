"""Mountains that are painted stroke by stroke."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from core_models.bounds import Bounds
from core_models.landscape.manners import painter
from core_models.landscape.manners.palette import Leaf, Palette
from core_models.landscape.reading import Part
from tests.manners import passages, peaks


@cache
def palette(is_lined):
    """A peak at twice the canvas's scale, which is drawn in lines or else rubbed and dotted."""
    rng, (rows, columns) = np.random.default_rng(0), np.indices((300, 400))
    grey = 180 + 40 * cv2.GaussianBlur(rng.normal(size=rows.shape), (0, 0), 1 if is_lined else 0.7) / (1 + 2 * is_lined)
    for x, y in rng.integers(0, 400, (260 if is_lined else 150, 2)).tolist():
        if is_lined:
            cv2.line(grey, (x, y), (x + (x - 200) // 8, y + 50), 100, 2)
        else:
            cv2.circle(grey, (x, y), 3, 50, -1)
    is_rock = rows > 40 + 1.05 * np.abs(columns - 200)
    rgb = np.dstack([np.where(is_rock, grey, 230).clip(0, 255).astype(np.uint8)] * 3)
    return Palette([Leaf.of(rgb, (is_rock * Part.ROCK).astype(np.uint8), 2)])


def test_only_rock_that_is_drawn_in_lines_lends_passages(monkeypatch):
    monkeypatch.setattr("core_models.landscape.manners.passages._POOR", -9)
    assert [len(passages(peaks(1), palette(is_lined))[0]) for is_lined in (True, False)] == [1, 0]


def test_equal_mountains_differ_and_have_the_painters_dots():
    ink = painter.paint(peaks(2), peaks(2).bounds, 2, palette(False)).ink
    first, second = (each[70:140, 100:180] for each in np.split(ink, 2, 1))
    assert np.corrcoef(*((each - cv2.blur(each, (15, 15))).ravel() for each in (first, second)))[0, 1] < 0.4
    assert (ink[:150] < 0.35).sum() > 100


@pytest.mark.parametrize("scale", [1, 4])
def test_it_is_the_same_picture_in_parts_and_at_every_scale(scale):
    scene, part = peaks(1), Bounds(60, 30, 110, 70)
    whole, usual = (painter.paint(scene, scene.bounds, each, palette(False)).ink for each in (scale, 2))
    alone = painter.paint(scene, part, scale, palette(False)).ink
    assert np.abs(whole[30 * scale : 70 * scale, 60 * scale : 110 * scale] - alone).max() < 0.01
    small = (cv2.resize(each, (140, 110), interpolation=cv2.INTER_AREA) for each in (whole, usual))
    assert np.abs(np.subtract(*small))[30:80, 50:90].mean() < 0.03


def test_a_far_mountain_is_a_flat_wash():
    near, far = (
        painter.paint(replace(peaks(1), layers=(layer,)), Bounds(58, 36, 82, 50), 1, palette(False)).ink
        for layer in (replace(peaks(1).layers[0], distance=each) for each in (0.3, 0.85))
    )
    assert near.mean() < far.mean() < 0.95 and far.std() < 0.5 * near.std()
