"""From a scene to brushwork on paper."""

import tracemalloc
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from core_models.bounds import Bounds
from core_models.errors import InputError
from core_models.imaging.filters import blur
from core_models.landscape import edits
from core_models.landscape.classes import Label
from core_models.landscape.drawing import changed_bounds, rasterize
from core_models.landscape.painting.quick_brush import QuickBrush
from core_models.landscape.painting.sheet import scaled
from core_models.landscape.pipeline import Landscaper
from core_models.landscape.scene import InkStroke, Layer, Scene
from core_models.landscape.settings import STYLES, PaintSettings
from core_models.landscape.writing import Seal
from core_models.landscape.writing.imprint import encode
from tests.pictures import error, gap, hills, lab, mean_chroma

MAP = hills()
ON_WHITE = PaintSettings(paper="#ffffff")
SEAL = Seal(png=encode(np.ones((8, 8))), color="#b02818", x=230, y=20, height=16)
SCENE = replace(Scene.of(MAP), seals=(SEAL,))


def core(label):
    return cv2.erode(np.uint8(label == MAP), np.ones((9, 9))) > 0


def blurred(picture, sigma):
    return cv2.GaussianBlur(np.float32(picture), (0, 0), sigma)


def stacked(ground, *layers):
    picture = Image.fromarray(ground).convert("RGBA")
    for layer in layers:
        picture.alpha_composite(Image.fromarray(layer))
    return np.asarray(picture)[..., :3]


def test_each_class_looks_like_itself(landscaper):
    cloud, rock, freehand, neutral, warm, cool = (lab(landscaper.render(SCENE))[core(label)] for label in Label)
    assert cloud[:, 0].mean() > rock[:, 0].mean() + 8
    assert cloud[:, 0].mean() > freehand[:, 0].mean() + 20
    assert cool[:, 1].mean() + 4 < neutral[:, 1].mean() < warm[:, 1].mean() - 7


def test_a_seed_repeats_and_another_differs(landscaper):
    first, again, other = (landscaper.paint(MAP, PaintSettings(seed)) for seed in (7, 7, 8))
    assert np.array_equal(first, again)
    assert error(first, other) > 5


@pytest.mark.parametrize("shape", [(1, 1), (3, 201), (131, 7)])
def test_any_size(landscaper, shape):
    assert landscaper.paint(np.ones(shape, np.uint8)).shape == (*shape, 3)


@pytest.mark.parametrize("scale", [1, 2, 4])
def test_tiles_have_no_seams_and_any_part_matches_the_whole(landscaper, monkeypatch, scale):
    scene, part = Scene.of(MAP, PaintSettings(origin=(-13, 6))), Bounds(37, 61, 190, 143)
    whole = landscaper.render(scene, scale=scale)
    assert whole.shape == (192 * scale, 256 * scale, 3)
    monkeypatch.setattr(landscaper, "_tile", 128)
    assert gap(landscaper.render(scene, part, scale), whole[scaled(part, scale).slices]) <= 1


@pytest.mark.parametrize("scale", [2, 4])
def test_a_larger_scale_is_the_same_picture_with_finer_brushwork(landscaper, scale):
    small, large = landscaper.render(SCENE), landscaper.render(SCENE, scale=scale)
    shrunk = cv2.resize(large, (256, 192), interpolation=cv2.INTER_AREA)
    assert error(blurred(shrunk, 1.5), blurred(small, 1.5)) < 4
    resampled = cv2.resize(small, None, fx=scale, fy=scale, interpolation=cv2.INTER_LANCZOS4)
    ours, theirs = (np.abs(each - blurred(each, 0.8)).mean() for each in (large, resampled))
    assert ours > 1.3 * theirs


@pytest.mark.parametrize("style", STYLES)
def test_the_network_keeps_the_drawing_s_tones_and_adds_grain(landscaper, style):
    scene = Scene.of(MAP, replace(ON_WHITE, style=style))
    flat, painted = 255 * rasterize(scene, scene.bounds, 4).flat(), landscaper.render(scene, scale=4)
    rock = core(Label.ROCK).repeat(4, 0).repeat(4, 1)
    assert error(blurred(painted, 8)[rock], blurred(flat, 8)[rock]) < 8
    assert error(painted[rock], flat[rock]) > 3
    bare = cv2.erode(np.uint8(flat.min(2) == 255), np.ones((9, 9)), borderValue=0) > 0
    if style != "blue-green":  # Its sky and water are washed.
        assert bare.mean() > 0.1 and painted[bare].min() == 255


@pytest.mark.parametrize("scale", [2, 4])
def test_a_pale_wash_does_not_break_into_beads(landscaper, scale):
    far = Layer(np.zeros((160, 200), np.uint8), distance=0.9)
    ridge, part = [(20, 100), (100, 20), (180, 100)], Bounds(70, 40, 130, 90)
    scene = edits.add_mountain(Scene(200, 160, replace(ON_WHITE, style="ink"), (far,)), 0, ridge)
    change = np.float32(landscaper.render(scene, part, scale) - 255 * rasterize(scene, part, scale).flat()).mean(2)
    assert np.std(blur(change, 1) - blur(change, 4)) < 1.5  # Weights that beaded gave over 2.


@pytest.mark.parametrize("style", STYLES)
def test_the_artist_s_line_survives_and_is_black(landscaper, style):
    stroke = InkStroke(tuple((x, 32, 1) for x in range(10, 120, 10)), width=6, darkness=1)
    painted = landscaper.render(Scene(128, 64, replace(ON_WHITE, style=style), strokes=(stroke,)), scale=2)
    assert np.median(painted[62:66, 40:200]) < 50
    assert painted[:40].min() == 255


def test_an_edit_changes_the_painting_only_within_reach_of_the_drawing_s_change(landscaper):
    before = Scene.of(hills(400, 300))
    after = edits.with_labels(before, 0, cv2.circle(before.layers[0].labels.copy(), (120, 110), 12, Label.WARM, -1))
    changed = np.abs(landscaper.render(after).astype(int) - landscaper.render(before)).max(2) > 1
    assert 0 < changed.mean() < 0.1
    for box in changed_bounds(before, after):
        changed[box.grown(landscaper.reach).clipped(before.bounds).slices] = False
    assert not changed.any()


def test_styles_wash_the_rock_differently(landscaper):
    ink, crimson, green = (landscaper.paint(MAP, replace(ON_WHITE, style=style)) for style in STYLES)
    rock = core(Label.ROCK)
    assert mean_chroma(ink[rock][None]) < 4
    assert (lab(crimson)[rock][:, 2] > 4).mean() > 0.15
    assert lab(green)[rock][:, 1].mean() < -4


@pytest.mark.parametrize(
    ("setting", "turned", "other"), [("warm_hue", Label.WARM, Label.COOL), ("cool_hue", Label.COOL, Label.WARM)]
)
def test_a_hue_turns_its_own_foliage_alone(landscaper, setting, turned, other):
    labels = np.zeros((96, 320), np.uint8)
    cv2.circle(labels, (50, 40), 24, turned, -1)
    cv2.circle(labels, (270, 40), 24, other, -1)
    before, after = (landscaper.paint(labels, replace(ON_WHITE, **{setting: degrees})) for degrees in (0, 40))
    chromas = [lab(each)[labels == turned][:, 1:].mean(0) @ (1, 1j) for each in (before, after)]
    assert 20 < np.angle(chromas[1] / chromas[0], deg=True) < 85
    assert gap(after[:, 160:], before[:, 160:]) == 0


def test_bare_paper_has_its_tone_needs_no_network_and_takes_no_more_memory_than_its_pixels(landscaper, monkeypatch):
    monkeypatch.delattr(QuickBrush, "__call__")
    scene = Scene(800, 800, PaintSettings(paper="#dfc9a0"))
    landscaper.render(scene, Bounds(0, 0, 8, 8), 4)
    tracemalloc.start()
    sheet = landscaper.render(scene, scale=4)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < sheet.nbytes + 40e6
    assert sheet[::7, ::7].mean((0, 1)) == pytest.approx([0xDF, 0xC9, 0xA0], abs=1.5)
    assert 1 < sheet[::7, ::7, 1].std() < 6


def test_mineral_colour_covers_dark_silk_and_its_layers_stack_up(landscaper):
    scene = Scene.of(MAP, PaintSettings(style="blue-green", paper="#806030"))
    painted = landscaper.render(scene)
    assert (painted[core(Label.ROCK), 2] > 2 * 0x30).mean() > 0.05
    assert error(stacked(*landscaper.render_layers(scene)), painted) < 1


def test_layers_stack_up_to_the_painting(landscaper):
    layers = landscaper.render_layers(SCENE, scale=2)
    assert error(stacked(*layers), landscaper.render(SCENE, scale=2)) < 1
    assert np.array_equal(layers.paper, landscaper.render(Scene(256, 192), scale=2))
    assert not layers.ink[..., :3].any() and layers.ink[..., 3].max() > 200
    assert mean_chroma(stacked(layers.paper, layers.color)) > mean_chroma(stacked(layers.paper, layers.ink)) + 1
    assert Bounds.around(layers.inscription[..., 3] > 0) == scaled(SEAL.bounds, 2)


def test_without_paper_it_is_clear_and_gives_the_painting_on_white(landscaper):
    clear, on_white = landscaper.render(SCENE, paper=False), landscaper.render(replace(SCENE, settings=ON_WHITE))
    assert not clear[:8, :8, 3].any()
    assert gap(stacked(np.full_like(on_white, 255), clear), on_white) <= 2


@pytest.mark.parametrize(("side", "scale", "message"), [(8, 3, "1, 2 or 4"), (6000, 4, "smaller scale")])
def test_an_impossible_scale_is_refused(landscaper, side, scale, message):
    with pytest.raises(InputError, match=message):
        landscaper.render(Scene(side, side), scale=scale)


def test_format_1_weights_paint_the_new_drawing():
    old = Landscaper(Path(__file__).parents[1] / "fixtures" / "v1-landscape.safetensors", "cpu")
    scene, part = Scene.of(MAP, ON_WHITE), Bounds(37, 61, 190, 143)
    painted, flat = old.render(scene), 255 * rasterize(scene, scene.bounds, 1).flat()
    assert error(blurred(painted, 3), blurred(flat, 3)) < 10
    assert lab(painted)[core(Label.WARM)][:, 1].mean() > lab(painted)[core(Label.COOL)][:, 1].mean() + 5
    assert gap(old.render(scene, part, 2), old.render(scene, scale=2)[scaled(part, 2).slices]) <= 1
