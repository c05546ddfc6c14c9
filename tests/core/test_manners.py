"""Painting whole scenes in a manner, and the pictures that will not serve for one."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from skimage import data

from core_models import hub
from core_models.bounds import Bounds
from core_models.errors import DownloadError, InputError
from core_models.imaging import Picture
from core_models.landscape.classes import Label
from core_models.landscape.drawing import changed_bounds
from core_models.landscape.edits import add_mountain, with_labels
from core_models.landscape.manners.making import check_rock, exemplar_of, in_manner
from core_models.landscape.manners.pieces import changed_pieces
from core_models.landscape.reading import Part, read_painting
from core_models.landscape.scene import InkStroke
from tests.manners import difference, forget, manner_of, scene
from tests.offline import go_offline
from tests.pictures import hills, violet_painting


def test_rock_and_paper_are_the_paintings_and_its_seals_are_never_copied(landscaper):
    painting, is_rock = landscaper.render(scene()).astype(int), scene().layers[0].labels == Label.ROCK
    red, green, blue = painting[is_rock].mean(0)
    assert blue > green + 8 and red > green + 8
    assert np.abs(painting[:, 300:].mean((0, 1)) - violet_painting()[0][0, 0]).max() < 8
    assert (painting[..., 1] - painting[..., 0]).max() < 25


def test_a_stain_on_the_painting_is_not_copied(landscaper):
    rgb, parts = violet_painting()
    grey = rgb.mean(2, keepdims=True).repeat(3, 2)
    for top, left in ((120, 240), (250, 150), (260, 400)):
        grey[top : top + 26, left : left + 26] *= 0.7, 0.9, 1.1
    painting = landscaper.render(in_manner(scene(), manner_of(grey.clip(0, 255).astype(np.uint8), parts))).astype(int)
    assert (painting[..., 2] - painting[..., 0]).max() < 20


def test_another_seed_differs(landscaper):
    first = landscaper.render(scene())
    other = landscaper.render(replace(scene(), settings=replace(scene().settings, seed=1)))
    assert (difference(first, other) > 10).mean() > 0.05


@pytest.mark.parametrize("scale", [2, 4])
def test_a_larger_export_is_the_same_picture(landscaper, scale):
    part = Bounds(40, 20, 168, 120)
    small, large = landscaper.render(scene(), part), landscaper.render(scene(), part, scale)
    # Grain as fine as a pixel depends on how it was resampled.
    small, large = (cv2.resize(each, (64, 50), interpolation=cv2.INTER_AREA) for each in (small, large))
    assert difference(large, small).mean() < 3.5


def test_a_part_is_the_whole(landscaper):
    part = Bounds(70, 50, 150, 110)
    whole = landscaper.render(scene())
    forget()
    assert difference(whole[part.slices], landscaper.render(scene(), part)).max() <= 1


def test_an_edit_changes_only_its_neighbourhood(landscaper):
    before = landscaper.render(scene())
    labels = scene().layers[0].labels.copy()
    cv2.circle(labels, (168, 84), 16, (Label.ROCK,), -1)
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


def test_what_is_erased_from_a_mountain_is_bare_and_the_rest_stays(landscaper):
    labels = scene().layers[0].labels.copy()
    cv2.circle(labels, (150, 72), 20, (Label.CLOUD,), -1)
    before, after = landscaper.render(scene()), landscaper.render(with_labels(scene(), 0, labels))
    bite = np.s_[72:80, 136:144]
    assert before[bite].mean() < after[bite].mean() - 10 and abs(after[bite].mean() - after[:, 300:].mean()) < 6
    assert difference(before, after)[:, :70].mean() < 0.5
