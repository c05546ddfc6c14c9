"""The forms of rock and water, and the faults that a painter would see in them."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from core_models.bounds import Bounds
from core_models.landscape import edits
from core_models.landscape.drawing import rasterize
from core_models.landscape.drawing.composition import draw_scenery
from core_models.landscape.drawing.curves import rng_of, xy
from core_models.landscape.drawing.marks import Sketch, rasterize_figures
from core_models.landscape.drawing.masses import mass_at, survey
from core_models.landscape.drawing.mountains import growth, lowland
from core_models.landscape.drawing.mountains.boulders import Heap, paint_heap
from core_models.landscape.drawing.mountains.brushwork import contour, paint_form
from core_models.landscape.drawing.mountains.forms import Form, flank
from core_models.landscape.drawing.mountains.hand import Hand
from core_models.landscape.drawing.mountains.mountain import draw_mountain
from core_models.landscape.drawing.mountains.spurs import MIDDLE_DISTANCE, Spur
from core_models.landscape.drawing.mountains.terrain import Terrain
from core_models.landscape.drawing.picking import mountain_at
from core_models.landscape.drawing.water import draw_waterfall
from core_models.landscape.scene import Layer, Mass, Scene, Waterfall
from core_models.landscape.settings import PaintSettings

INK = Hand("ink", "hemp-fibre", 0.2)
SEEDS = range(6)


def light(figures, bounds):
    return rasterize_figures(figures, bounds).flat().mean(2)


def slope(seed):
    rng = rng_of(seed)
    flanks = (flank(rng, xy(100, 30), reach, 100, 0.3) for reach in (-80, 80))
    return Form("slope", seed, Form.pack(*flanks), 1, 1, 1, 0.5)


def boulders(seed, *stones):
    return paint_heap(Heap(seed, Heap.pack(np.array(stones, float)), 1, 1, 0.5, -0.01, is_in_water=True), INK)


def test_a_boulder_has_a_lit_top_and_a_shaded_side():
    seen = np.mean([light([boulders(seed, (50, 90, 70, 70))], Bounds(0, 0, 100, 100)) for seed in SEEDS], 0)
    top, front, side = seen[30:40, 40:55].mean(), seen[55:75, 30:45].mean(), seen[55:75, 63:78].mean()
    assert top > front + 0.03 > side + 0.1


def test_a_nearer_boulder_hides_a_farther_one_in_the_same_heap():
    near, window = (50, 90, 90, 80), Bounds(35, 25, 62, 45)
    alone, before_a_small_one = (
        np.mean([rasterize_figures([boulders(seed, near, far)], window).ink.mean() for seed in SEEDS])
        for far in ((500, 42, 16, 14), (48, 42, 16, 14))
    )
    assert before_a_small_one == pytest.approx(alone, abs=0.002)


def test_a_ridge_is_a_chain_of_knolls_each_on_the_flank_of_the_last():
    terrain = Terrain(np.array([(0, 300), (300, 0), (600, 300)]))
    for seed in SEEDS:
        tops = np.array(Spur(terrain, MIDDLE_DISTANCE, rng_of(seed), 300, 0).descend(xy(300, 40), 1, 4, 0))
        steps = np.diff(tops, axis=0)
        assert len(tops) >= 3 and (steps[:, 1] > 0).all() and np.hypot(*steps.T).max() < 130


def test_a_contour_gives_out_where_its_rock_melts():
    for seed in SEEDS:
        ink = rasterize_figures([paint_form(slope(seed), INK)], Bounds(0, 0, 200, 150)).ink
        assert ink[:100].max() > 0.5 and ink[127:].max() < 0.15


def test_a_contour_never_strays_off_its_rock():
    sketch = Sketch()
    for seed in range(20):
        contour(sketch, rng_of(seed), INK, {1: np.linspace((0, 20), (300, 20), 40)}, 1.6, 1, fades=False)
    assert light([sketch.finish()], Bounds(0, 0, 300, 16)).min() > 0.9


def test_grass_and_bushes_grow_only_where_there_is_rock_under_them():
    for seed in SEEDS:
        sketch, form = Sketch(), slope(seed)
        for _ in range(5):
            growth.scrub(sketch, rng_of(seed, _), form, replace(INK, distance=0), form.weathered(rng_of(seed), 1)[2])
        assert 30 < sketch.finish().box[3] < 115


def test_no_thimble_of_rock_stands_alone_in_the_mist():
    outline = np.int32([(0, 200), (20, 175), (35, 140), (50, 180), (130, 170), (220, 0), (300, 200)]).tobytes()
    for seed in SEEDS:
        hand = replace(INK, distance=0.45)
        figures = draw_mountain(outline, outline, seed=seed, hand=hand, largest=1e9, has_foot=True, open_sides=())
        assert light(figures, Bounds(15, 125, 55, 165)).min() > 0.7


def test_a_far_range_keeps_its_lesser_peak():
    outline = np.int32([(0, 150), (90, 70), (170, 125), (270, 0), (380, 150)]).tobytes()
    for seed in SEEDS:
        hand = replace(INK, distance=0.85)
        figures = draw_mountain(outline, outline, seed=seed, hand=hand, largest=1e9, has_foot=True, open_sides=())
        assert light(figures, Bounds(80, 78, 100, 90)).mean() < 0.93


def test_a_sandbar_hides_the_lines_of_the_one_behind_it():
    line, window = Sketch(), Bounds(90, 20, 110, 26)
    line.strokes([(0, 23), (200, 23)], 2, shape="even", dry=0)
    for seed in SEEDS:
        flat = lowland.flat(rng_of(seed), INK, xy(100, 18), 160, 12, 1)
        assert np.abs(light([line.finish(), flat], window) - light([flat], window)).max() < 0.02


def test_a_hill_on_the_face_of_another_has_no_spits():
    def reach(scene):
        scene = edits.with_layer(scene, 0, distance=0.3)
        figures = draw_scenery(edits.add_mountain(scene, 0, [(260, 200), (300, 130), (340, 200)]))
        return np.ptp([x for figure in figures if figure.subject is figures[-1].subject for x in figure.bounds[::2]])

    water = Scene.of(np.zeros((400, 600), np.uint8), PaintSettings(style="blue-green"))
    assert reach(edits.add_mountain(water, 0, [(20, 300), (150, 60), (450, 60), (580, 300)])) < reach(water) - 20


def test_the_water_neither_tints_a_hill_nor_shows_its_squares():
    scene = Scene.of(np.zeros((300, 400), np.uint8), PaintSettings(style="blue-green"))
    for ridge in ([(100, 70), (200, 10), (300, 70)], [(120, 200), (200, 120), (280, 200)]):
        scene = edits.add_mountain(scene, 0, ridge)
    hill = Bounds(180, 150, 220, 200)
    assert np.abs(rasterize(scene, hill).flat() - rasterize_figures(draw_scenery(scene), hill).flat()).max() < 0.03
    water = rasterize(scene, Bounds(-200, 300, 600, 700)).pigment[..., 0]
    assert water.min() < 0.6 and max(np.abs(np.diff(water, axis=axis).mean(1 - axis)).max() for axis in (0, 1)) < 0.02


def test_a_fall_is_bare_paper_that_comes_from_a_narrow_cleft():
    seen = light(draw_waterfall(Waterfall(((60, 30), (60, 210)), 12), INK), Bounds(48, 0, 72, 220))
    widths = (cv2.blur(seen, (1, 5)) > 0.8).sum(1)
    assert 0 < np.median(widths[36:56]) < 0.75 * np.median(widths[140:180])
    assert np.median(seen[140:180, 9:15]) > 0.9


def test_a_hill_in_the_middle_distance_may_have_a_water_s_edge():
    outline, hand = np.int32([(0, 150), (150, 0), (300, 150)]).tobytes(), replace(INK, distance=0.4)
    for seed, shores in ((0, True), (1, True), (2, True), (0, False)):
        hand = replace(hand, shores=shores)
        figures = draw_mountain(outline, outline, seed=seed, hand=hand, largest=1e9, has_foot=True, open_sides=(-1, 1))
        assert ((light(figures, Bounds(60, 145, 240, 165)).min(0) < 0.85).mean() > 0.7) == shores


def test_a_boulder_on_land_melts_before_its_base():
    for seed in SEEDS:
        heap = Heap(seed, Heap.pack(np.array([(50.0, 90, 70, 70)])), 1, 1, 0.5, -0.01)
        assert np.median(light([paint_heap(heap, INK)], Bounds(25, 89, 50, 91))) > 0.95


def test_only_a_hole_inside_one_mountain_is_cloud():
    boxes = (10, 10, 90, 30), (10, 25, 30, 75), (70, 25, 90, 75), (10, 70, 90, 90)
    outlines, labels = [((a, b), (a, d), (c, d), (c, b)) for a, b, c, d in boxes], np.zeros((100, 100), np.uint8)
    for outline in outlines:
        cv2.fillPoly(labels, [np.int32(outline)], 1)
    assert len(survey(Layer(labels)).clouds) == 1
    assert not survey(Layer(labels, masses=tuple(Mass(outline, (0, 0), 0, 0.3) for outline in outlines))).clouds


def test_a_shore_picks_its_owner_and_not_the_mountain_behind():
    scene = Scene.of(np.zeros((300, 400), np.uint8), PaintSettings(style="blue-green"))
    for ridge in ([(10, 250), (110, 40), (290, 40), (390, 250)], [(150, 190), (200, 130), (250, 190)]):
        before, scene = scene, edits.add_mountain(scene, 0, ridge)
    (far, near), layer = survey(scene.layers[0]).masses, scene.layers[0]
    change = np.abs(light(draw_scenery(scene), scene.bounds) - light(draw_scenery(before), scene.bounds))
    change[cv2.dilate(cv2.fillPoly(np.zeros_like(layer.labels), [np.int32(near.outline)], 1), np.ones((9, 9))) > 0] = 0
    y, x = np.unravel_index(cv2.blur(change, (5, 5)).argmax(), change.shape)
    assert mass_at(layer, x, y) is far and mountain_at(scene, [0], x, y) == (0, near)
    assert mountain_at(scene, [0], 200, 70) == (0, far) and mountain_at(scene, [0], 5, 5) is None
