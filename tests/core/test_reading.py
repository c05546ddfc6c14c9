"""Reading paintings, on one that Danqing paints and mounts."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest
from skimage import data

from core_models.landscape.classes import Label
from core_models.landscape.pipeline import Landscaper
from core_models.landscape.reading import Part, paper_of, read_painting
from core_models.landscape.reading.reader import zoom_of
from desktop_app.projects.starters import STARTERS
from desktop_app.snapshots.landscape import flat_labels

MOUNT = 40


@cache
def mounted():
    scene = STARTERS["autumn-shore"].scene()
    scene = replace(scene, settings=replace(scene.settings, paper="#dfc9a0"))
    rgb = cv2.copyMakeBorder(Landscaper(device="cpu").render(scene), *[MOUNT] * 4, cv2.BORDER_CONSTANT, value=[238] * 3)
    return scene, rgb, read_painting(rgb)


def test_a_painting_is_sorted_into_its_parts():
    scene, rgb, reading = mounted()
    parts, labels = reading.parts[MOUNT:-MOUNT, MOUNT:-MOUNT], flat_labels(scene)
    assert reading.parts.shape == rgb.shape[:2] and not reading.is_photograph
    for wanted, part in ((labels == Label.CLOUD, Part.PAPER), (labels == Label.ROCK, Part.ROCK)):
        assert (parts[wanted] == part).mean() > 0.55
    assert (parts[labels > Label.ROCK] == Part.TREES).mean() > 0.55
    assert (reading.parts[: MOUNT - 8] >= Part.WRITING).mean() > 0.95
    for imprint in (*scene.inscriptions, *scene.seals):
        assert (parts[imprint.coverage(scene.bounds) > 0.3] >= Part.WRITING).all()


def test_the_paper_runs_on_under_paint_and_mount():
    _, rgb, reading = mounted()
    assert np.abs(255 * paper_of(rgb, reading.parts) - (0xDF, 0xC9, 0xA0)).mean() < 7


def test_a_handscroll_has_the_stroke_width_of_its_sections():
    rgb = np.full((700, 900, 3), 220, np.uint8)
    rgb[::20], rgb[1::20] = 60, 60
    parts = np.full(rgb.shape[:2], Part.ROCK, np.uint8)
    assert zoom_of(np.hstack([rgb] * 12), np.hstack([parts] * 12)) == pytest.approx(zoom_of(rgb, parts), rel=0.1)


def test_a_photograph_is_known_for_one():
    assert read_painting(data.rocket()).is_photograph


@pytest.mark.parametrize("shape", [(1, 1), (3, 20)])
def test_a_sliver_is_read(shape):
    rgb = np.full((*shape, 3), 200, np.uint8)
    parts = read_painting(rgb).parts
    assert parts.shape == shape and paper_of(rgb, parts).shape == rgb.shape
