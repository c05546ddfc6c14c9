"""Painting in a manner, taken from a painting that the tests make."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest
from skimage import data

from core_models import hub
from core_models.bounds import Bounds
from core_models.errors import DownloadError, InputError
from core_models.imaging import Picture
from core_models.landscape.classes import Label
from core_models.landscape.drawing import changed_bounds, rasterize
from core_models.landscape.edits import add_mountain, with_labels
from core_models.landscape.manners import painter, search
from core_models.landscape.manners.guides import ripples_of
from core_models.landscape.manners.making import check_rock, exemplar_of, in_manner, make_manner
from core_models.landscape.manners.manner import Exemplar, encoded
from core_models.landscape.manners.pieces import changed_pieces
from core_models.landscape.reading import Part, read_painting
from core_models.landscape.scene import InkStroke, Scene
from tests.offline import go_offline
from tests.pictures import hills, violet_painting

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


def test_rock_and_paper_are_the_paintings_and_its_seals_are_never_copied(landscaper):
    painting, is_rock = landscaper.render(scene()).astype(int), scene().layers[0].labels == Label.ROCK
    red, green, blue = painting[is_rock].mean(0)
    assert blue > green + 8 and red > green + 8
    assert np.abs(painting[:, 300:].mean((0, 1)) - violet_painting()[0][0, 0]).max() < 8
    assert (painting[..., 1] - painting[..., 0]).max() < 25


def manner_of(rgb, parts):
    return make_manner("Other", [Exemplar(encoded(rgb, "WEBP"), encoded(parts, "PNG"), 1.5)])


def test_a_stain_on_the_painting_is_not_copied(landscaper):
    rgb, parts = violet_painting()
    grey = rgb.mean(2, keepdims=True).repeat(3, 2)
    for top, left in ((120, 240), (250, 150), (260, 400)):
        grey[top : top + 26, left : left + 26] *= 0.7, 0.9, 1.1
    painting = landscaper.render(in_manner(scene(), manner_of(grey.clip(0, 255).astype(np.uint8), parts))).astype(int)
    assert (painting[..., 2] - painting[..., 0]).max() < 20


def test_the_drawings_contours_lead(landscaper):
    drawn, painted = rasterize(scene(), scene().bounds).flat().mean(2), landscaper.render(scene()).mean(2) / 255
    ours, theirs = (1 - each / cv2.morphologyEx(each, cv2.MORPH_CLOSE, np.ones((5, 5))) for each in (drawn, painted))
    assert np.median(theirs[ours > 0.4] / ours[ours > 0.4]) > 0.7


def test_level_strokes_are_taken_for_water():
    ripples = np.ones((64, 64, 3), np.float32)
    ripples[::6] = 0.6
    assert ripples_of(ripples).min() > 0.9 and ripples_of(ripples.transpose(1, 0, 2).copy()).max() == 0


def test_the_thumbnail_shows_land_under_a_tall_sky():
    rgb, parts = violet_painting()
    rgb, parts = np.pad(rgb, ((600, 0), (0, 0), (0, 0)), "edge"), np.pad(parts, ((600, 0), (0, 0)))
    parts[:9, :9] = Part.ROCK
    assert (manner_of(rgb, parts).picture()[..., 1] < 200).mean() > 0.4


def test_two_equal_mountains_differ(landscaper):
    twins = add_mountain(scene(), 0, [(x + 200, y) for x, y in RIDGE])
    grey = landscaper.render(twins).mean(2).astype(np.float32)
    detail = grey - cv2.GaussianBlur(grey, (0, 0), 3)
    assert cv2.matchTemplate(detail[:, 200:], detail[60:108, 80:128], cv2.TM_CCOEFF_NORMED).max() < 0.75


def test_a_seed_repeats_and_another_differs(landscaper):
    first = landscaper.render(scene())
    forget()
    assert np.array_equal(landscaper.render(scene()), first)
    other = landscaper.render(replace(scene(), settings=replace(scene().settings, seed=1)))
    assert (difference(first, other) > 10).mean() > 0.05


@pytest.mark.parametrize("scale", [2, 4])
def test_a_larger_export_is_the_same_picture(landscaper, scale):
    part = Bounds(40, 20, 168, 120)
    small, large = landscaper.render(scene(), part), landscaper.render(scene(), part, scale)
    assert difference(cv2.resize(large, (128, 100), interpolation=cv2.INTER_AREA), small).mean() < 5


def test_a_part_is_the_whole_even_across_blocks(landscaper, monkeypatch):
    monkeypatch.setattr(search, "_BLOCK", 128)
    part = Bounds(70, 50, 150, 110)
    forget()
    alone = landscaper.render(scene(), part)
    forget()
    assert difference(landscaper.render(scene())[part.slices], alone).max() <= 1
    forget()


def test_an_edit_changes_only_its_neighbourhood(landscaper):
    before = landscaper.render(scene())
    labels = scene().layers[0].labels.copy()
    cv2.circle(labels, (165, 85), 14, (Label.ROCK,), -1)
    edited = add_mountain(with_labels(scene(), 0, labels), 0, ((320, 130), (350, 80), (385, 130)))
    changed = difference(landscaper.render(edited), before) > 3
    assert changed[70:100, 155:185].mean() > 0.3 and changed[90:130, 330:375].mean() > 0.5
    assert changed[:, :100].mean() < 0.01
    for box in changed_pieces(scene(), edited) + changed_bounds(scene(), edited):
        changed[box.clipped(edited.bounds).slices] = False
    assert not changed.any()


def test_the_artists_ink_survives(landscaper):
    inked = replace(scene(), strokes=(InkStroke(((60, 100, 1), (200, 100, 1), (340, 100, 1)), 8, 0.6, 1),))
    darkened = landscaper.render(scene())[100, 100:280].mean(1) - landscaper.render(inked)[100, 100:280].mean(1)
    assert np.median(darkened) > 50


def test_the_layers_make_up_the_painting(landscaper):
    paper, *others = landscaper.render_layers(scene())
    merged = paper.astype(float)
    for layer in others:
        merged += (layer[..., :3] - merged) * (layer[..., 3:] / 255)
    assert difference(merged, landscaper.render(scene())).mean() < 4


def test_painting_over_leaves_the_rest_exact():
    ground = np.random.default_rng(0).uniform(0.7, 0.8, (160, 400, 3)).astype(np.float32)
    result = painter.paint_over(ground, scene(), scene().bounds, 1, painter.palette_of(manner().paintings))
    assert np.array_equal(result[:, 330:], ground[:, 330:]) and result[60:100, 90:130].mean() < 0.68


@pytest.mark.parametrize(
    ("pixels", "why"),
    [
        (data.camera()[:200, :, None], "too small"),
        (np.full((300, 300, 3), 235, np.uint8), "is blank"),
        (data.rocket()[:300, 170:470], "photograph"),
    ],
)
def test_a_picture_that_will_not_serve_is_told_why(pixels, why):
    with pytest.raises(InputError, match=why):
        exemplar_of(Picture(pixels.copy()), "it.png")


@pytest.mark.parametrize(("part", "why"), [(Part.WRITING, "mostly writing"), (Part.TREES, "too little rock")])
def test_a_painting_needs_rock(part, why):
    with pytest.raises(InputError, match=why):
        check_rock(np.full((300, 300), part, np.uint8), "it.png")


def test_an_offline_machine_reads_a_painting_with_the_encoder_folder(landscaper, tmp_path, monkeypatch):
    folder, painting = hub.fetch(hub.DINOV2), landscaper.paint(hills())
    go_offline(monkeypatch, tmp_path)
    with pytest.raises(DownloadError):
        read_painting(painting)
    assert (read_painting(painting, encoder_folder=folder).parts == Part.ROCK).any()
