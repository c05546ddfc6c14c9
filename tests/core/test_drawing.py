"""The scene's drawing, before any network."""

from dataclasses import replace

import cv2
import msgspec
import numpy as np
import pytest

from core_models.bounds import Bounds
from core_models.landscape import edits
from core_models.landscape.classes import Label
from core_models.landscape.drawing import changed_bounds, rasterize
from core_models.landscape.drawing.marks import Clip, Sketch, occlusion, rasterize_figures
from core_models.landscape.drawing.masses import survey
from core_models.landscape.drawing.mountains.terrain import Terrain
from core_models.landscape.drawing.outlines import is_a_bank, mask_of
from core_models.landscape.drawing.ridge import mountain_mask
from core_models.landscape.drawing.tracing import is_traced
from core_models.landscape.labelling import label_painting
from core_models.landscape.scene import InkStroke, Layer, Mass, Scene, Waterfall
from core_models.landscape.settings import PaintSettings
from desktop_app.documents.landscape.items import Placement
from desktop_app.documents.landscape.layers import placed_mass

PEAK = [(40, 170), (90, 110), (130, 40), (170, 100), (230, 170)]
KNOLL = [(350, 190), (385, 150), (420, 190)]
LEFT, RIGHT = Bounds(0, 0, 280, 280), Bounds(330, 0, 480, 280)


def blank(**settings):
    return Scene.of(np.zeros((280, 480), np.uint8), PaintSettings(**settings))


def mountains(**settings):
    return edits.add_mountain(edits.add_mountain(blank(**settings), 0, PEAK), 0, KNOLL)


def picture(scene, bounds=None, scale=1):
    return rasterize(scene, bounds or scene.bounds, scale).flat()


def difference(first, second, bounds=None):
    return np.abs(picture(first, bounds) - picture(second, bounds)).max(2)


def dabbed(scene, center, radius, label):
    return edits.with_labels(scene, 0, cv2.circle(scene.layers[0].labels.copy(), center, radius, int(label), -1))


@pytest.fixture(scope="module")
def scene():
    return mountains()


def test_a_stroke_is_as_wide_as_asked_at_any_scale_and_lifts_at_its_end():
    sketch = Sketch()
    sketch.strokes([(10, 20), (100, 20), (190, 20)], 4, dry=0)
    for scale in (1, 4):
        widths = rasterize_figures([sketch.finish()], Bounds(0, 0, 200 * scale, 40 * scale), scale).ink.sum(0) / scale
        assert 2.5 < widths[30 * scale : 100 * scale].mean() < 4.5
        assert 0 < widths[185 * scale] < 1.5


def stroke_ink(width=12, **touch):
    sketch = Sketch()
    sketch.strokes([(10, 20), (100, 20), (190, 20)], width, 0.7, shape="even", **touch)
    return rasterize_figures([sketch.finish()], Bounds(0, 0, 800, 160), 4).ink


def test_a_dry_brush_runs_out_and_a_tilted_one_has_a_dark_edge():
    wet, dry, tilted = stroke_ink(dry=0), stroke_ink(dry=0.55), stroke_ink(dry=0.2, tilt=1)
    assert wet[68:92, 60:740].min() > 0.3
    assert 0.6 * dry[68:92, 60:250].mean() > dry[68:92, 550:740].mean() > 0
    assert tilted[60:72, 60:740].mean() > 1.5 * tilted[88:100, 60:740].mean()


def test_dots_differ_and_those_of_a_pool_run_together():
    def ink(centers, **touch):
        sketch = Sketch()
        sketch.dots(centers, 9, 6, 0.4, **touch)
        return rasterize_figures([sketch.finish()], Bounds(0, 0, 160, 80), 4).ink

    first, second = np.hsplit(ink([(10, 10), (30, 10)]) > 0.1, 2)
    assert (first ^ second).sum() > 0.1 * first.sum()
    heap = [(20, 10), (21, 10), (20, 11)]
    assert ink(heap, pool=True)[36:44, 76:84].mean() < 0.5 < ink(heap)[36:44, 76:84].mean()


def test_an_opaque_wash_hides_what_is_behind_and_clips_what_follows():
    sketch = Sketch()
    sketch.strokes([(0, 10), (60, 10)], 4, shape="even", dry=0)
    opaque = np.float32([[[1, 0, 0, 1, 1, 1, 0]]])
    sketch.graded_wash([(20, 0), (40, 0), (40, 40), (20, 40)], opaque, (0, 0, 1), rock=True)
    sketch.clip = Clip.BODY
    sketch.strokes([(0, 30), (60, 30)], 4, shape="even", dry=0)
    ink = rasterize_figures([sketch.finish()], Bounds(0, 0, 60, 40)).ink
    assert ink[[10, 10, 30, 30], [10, 30, 10, 30]].round().tolist() == [1, 0, 0, 1]


@pytest.mark.parametrize("scale", [1, 4])
def test_tiles_join_exactly(scene, scale):
    area = Bounds(60, -10, 220, 130)
    whole = picture(scene, area, scale)
    for tile in area.tiles(67, 53):
        part = Bounds(*(edge * scale for edge in tile.inside(area)))
        assert np.array_equal(picture(scene, tile, scale), whole[part.slices])


def test_skipping_what_nearer_rock_hides_changes_nothing(scene, monkeypatch):
    quick = picture(scene, LEFT, 2)
    monkeypatch.setattr(occlusion, "note_rock", lambda *_: None)
    assert np.abs(picture(scene, LEFT, 2) - quick).max() < 0.01


def test_an_enlargement_is_the_same_picture(scene):
    small = picture(scene, LEFT)
    reduced = cv2.resize(picture(scene, LEFT, 2), small.shape[1::-1], interpolation=cv2.INTER_AREA)
    assert np.corrcoef(small.ravel(), reduced.ravel())[0, 1] > 0.99


def test_the_seed_and_the_texture_stroke_change_the_rock(scene):
    for settings in ({"seed": 1}, {"texture": "axe-cut"}, {"texture": "mi-dots"}):
        assert (difference(scene, mountains(**settings)) > 0.1).mean() > 0.02


def test_each_manner_has_its_own_pigments():
    ink, crimson, blue_green = (picture(mountains(style=style)) for style in ("ink", "light-crimson", "blue-green"))
    assert ink.min() < 0.08
    assert np.ptp(ink, axis=2).max() < 0.06
    assert (crimson[..., 0] - crimson[..., 2] > 0.06).mean() > 0.02
    assert (blue_green[..., 2] - blue_green[..., 0] > 0.18).mean() > 0.003


def test_a_ridge_gets_a_mountain_beneath_it():
    box, mask = mountain_mask(PEAK, blank().bounds)
    assert [mask[y - box.top, 130 - box.left] for y in (39, 50, 170)] == [False, True, True]


@pytest.mark.parametrize("ridge", [[(200, 100)], [(200, 60), (200, 160)], [(90, 90), (200, 40), (80, 60), (220, 99)]])
def test_any_scribble_gives_a_mountain(ridge):
    assert (picture(edits.add_mountain(blank(), 0, ridge)).mean(2) < 0.9).sum() > 100


def test_a_ridge_off_the_canvas_changes_nothing(scene):
    assert edits.add_mountain(scene, 0, [(-900, 50), (-800, 20)]) is scene


def test_a_ridge_drawn_over_another_is_a_separate_nearer_mountain(scene):
    after = edits.add_mountain(scene, 0, [(90, 170), (140, 130), (200, 175)])
    far, near = (mass for mass in survey(after.layers[0]).masses if mass.anchor[0] < 280)
    assert far in survey(scene.layers[0]).masses
    assert near.distance <= far.distance
    assert not difference(scene, after, Bounds(0, 0, 280, 90)).any()


def test_a_dab_of_foliage_leaves_the_mountain_alone(scene):
    # On the summit, where it hides the very point that the brushwork is tied to.
    after = dabbed(scene, (130, 40), 12, Label.COOL)
    assert survey(after.layers[0]).masses == survey(scene.layers[0]).masses
    changed = Bounds.around(difference(scene, after) > 0)
    assert changed.clipped(Bounds(90, 5, 170, 95)) == changed


def test_rock_is_inferred_under_the_foliage_of_a_flat_map(scene):
    labels = scene.layers[0].labels
    bare, wooded = Scene.of(labels), Scene.of(cv2.circle(labels.copy(), (130, 140), 14, int(Label.WARM), -1))
    assert survey(wooded.layers[0]).masses == survey(bare.layers[0]).masses
    assert not survey(wooded.layers[0]).clouds


@pytest.mark.parametrize("label", [Label.ROCK, Label.CLOUD])
def test_reshaping_a_flank_keeps_most_of_the_mountain_and_all_of_the_next(scene, label):
    after = dabbed(scene, (205, 140), 13, label)
    changed = difference(scene, after) > 0.05
    assert 100 < changed.sum() < 0.3 * (scene.layers[0].labels[LEFT.slices] > 0).sum()
    assert not changed[RIGHT.slices].any()


def test_changed_bounds_hold_every_changed_pixel(scene):
    stroke = InkStroke(((300, 30, 0.5), (340, 50, 1)))
    assert changed_bounds(scene, replace(scene)) == []
    for after in (
        dabbed(scene, (205, 140), 13, Label.ROCK),
        dabbed(scene, (130, 120), 12, Label.CLOUD),
        edits.vary(scene, 0, 385, 175),
        replace(scene, strokes=(stroke,)),
    ):
        changed, boxes = difference(scene, after) > 0, changed_bounds(scene, after)
        assert changed.any()
        for box in boxes:
            changed[box.slices] = False
        assert not changed.any()
        assert sum(box.width * box.height for box in boxes) < 0.6 * changed.size


def test_one_mountain_varies_and_the_rest_stay(scene):
    changed = difference(scene, edits.vary(scene, 0, 385, 175))
    assert changed[RIGHT.slices].max() > 0.3
    # Its spits reach across the water as far as the foot of the next.
    assert not changed[:170, : LEFT.right].any()
    assert not changed[:, :215].any()
    assert edits.vary(scene, 0, 300, 10) is scene


def test_a_mass_of_a_flat_map_keeps_its_brushwork_when_it_is_moved():
    flat = Scene.of(edits.add_mountain(blank(), 0, [(x + 40, y) for x, y in PEAK]).layers[0].labels)
    layer, area = flat.layers[0], Bounds(0, 0, 400, 280)
    masses = tuple(placed_mass(mass, Placement(1, 53, 0)) for mass in survey(layer).masses)
    moved = edits.with_layer(flat, 0, labels=np.roll(layer.labels, 53, axis=1), masses=masses)
    assert np.abs(picture(flat, area) - picture(moved, area.moved(53, 0))).max() < 1e-4


@pytest.mark.parametrize("label", [Label.ROCK, Label.CLOUD])
def test_a_new_summit_on_a_bare_map_keeps_the_other_end_of_the_range(label):
    ridge = [(30, 170), (90, 50), (160, 140), (260, 110), (360, 90), (450, 170)]
    labels = edits.add_mountain(blank(), 0, ridge).layers[0].labels
    changed = difference(Scene.of(labels), Scene.of(cv2.circle(labels.copy(), (90, 52), 9, int(label), -1))) > 0.08
    assert changed[:, :150].any() and changed[:, 300:].sum() < 0.05 * labels[:, 300:].sum()


def test_distance_pales_to_a_wash_and_a_nearer_layer_hides_a_farther(scene):
    near, far = (replace(scene.layers[0], distance=distance) for distance in (0.2, 0.9))
    alone = rasterize(replace(scene, layers=(far,)), scene.bounds)
    assert alone.ink.max() == 0
    assert 0.5 < alone.flat().min() < 0.9
    wall = Layer(np.ones_like(near.labels), 0.9)
    core = Bounds(115, 80, 145, 110)
    assert difference(replace(scene, layers=(wall, near)), replace(scene, layers=(near,)), core).mean() < 0.01
    assert picture(replace(scene, layers=(replace(near, visible=False),))).min() == 1


def test_an_ink_stroke_lies_where_it_was_drawn_and_follows_its_pressure():
    stroke = InkStroke(tuple((x, 50, 0.2 if x < 150 else 1) for x in range(50, 300, 5)), width=8, wetness=0.65)
    ink = rasterize(replace(blank(), strokes=(stroke,)), Bounds(0, 0, 320, 100)).ink
    assert ink[50, 170:230].min() > 0.6
    assert ink[:, 170:230].sum() > 2 * ink[:, 70:130].sum() > 0
    assert not ink[:40].any()


def test_a_waterfall_is_paler_than_its_walls(scene):
    light = picture(replace(scene, waterfalls=(Waterfall(((130, 80), (130, 175)), 12),))).mean(2)[95:140]
    assert light[:, 128:133].mean() > light[:, [120, 121, 139, 140]].mean() + 0.2


@pytest.mark.parametrize("shape", [(1, 1), (2, 300), (300, 3), (120, 120)])
def test_a_canvas_of_rock_alone_is_drawn(shape):
    drawn = picture(Scene.of(np.ones(shape, np.uint8)))
    assert np.isfinite(drawn).all()
    assert drawn.std() > 0.05 or min(shape) < 10


def test_the_map_of_a_painting_is_traced_and_a_sketch_is_not(scene):
    painting = picture(mountains(style="ink"), Bounds(20, 20, 260, 220))
    labels = label_painting(painting)
    assert is_traced(labels)
    assert not is_traced(scene.layers[0].labels)
    tones = (cv2.GaussianBlur(rgb.mean(2), (0, 0), 1.5).ravel() for rgb in (painting, picture(Scene.of(labels))))
    assert np.corrcoef(*tones)[0, 1] > 0.9


def test_masses_read_back_from_json_draw_the_same(scene):
    edited = dabbed(dabbed(scene, (205, 140), 13, Label.ROCK), (130, 40), 12, Label.COOL)
    layer = edited.layers[0]
    masses = msgspec.json.decode(msgspec.json.encode(layer.masses), type=tuple[Mass, ...])
    assert not difference(edited, replace(edited, layers=(Layer(layer.labels.copy(), masses=masses),))).any()


def test_ranges_that_touch_in_a_flat_map_are_two_mountains():
    labels = np.zeros((280, 480), np.uint8)
    for corners in ([(30, 150), (180, 20), (380, 150)], [(90, 270), (260, 120), (450, 270)]):
        cv2.fillPoly(labels, [np.int32(corners)], 1)
    far, near = survey(Layer(labels)).masses
    assert far.distance > near.distance
    assert np.hypot(*np.subtract(min(near.outline, key=lambda point: point[1]), (260, 120))) < 20


def test_the_nearer_of_two_touching_hills_keeps_its_bulk():
    far, near = np.zeros((2, 320, 320), np.uint8)
    for labels, foot in ((far, (120, 200)), (near, (210, 260))):
        cv2.ellipse(labels, foot, (100, 110), 0, 180, 360, 1, cv2.FILLED)
    found = mask_of(survey(Layer(far | near)).outlines[-1], Bounds.of(near))
    assert (found & near).sum() > 0.9 * (found | near).sum()


@pytest.mark.parametrize("seed", [0, 1])
def test_a_canvas_of_rock_has_few_blank_patches(seed):
    scene = Scene.of(np.ones((320, 320), np.uint8), PaintSettings(seed))
    inked = rasterize(scene, scene.bounds).ink.reshape(8, 40, 8, 40).mean((1, 3)) > 0.005
    assert inked.mean() > 0.88


@pytest.mark.parametrize("side", [5, 12, 40])
def test_a_small_rock_in_a_corner_is_drawn(side):
    labels = np.zeros((200, 200), np.uint8)
    cv2.fillPoly(labels, [np.int32([(0, 199 - side), (side, 199 - side), (side, 199), (2, 199), (0, 197)])], 1)
    assert picture(Scene.of(labels))[-side:, :side].min() < 0.95


@pytest.mark.parametrize("style", ["ink", "light-crimson", "blue-green"])
def test_a_nearly_level_stroke_gives_a_sandbar(style):
    level = [(150, 150), (210, 146), (275, 151)]
    _, mask = mountain_mask(level, blank().bounds)
    assert mask.any(1).sum() < 18
    light = picture(edits.add_mountain(blank(style=style), 0, level)).mean(2)
    assert light[148:156, 170:250].mean() < 0.95
    assert light[:125].min() == light[175:].min() == 1


@pytest.mark.parametrize("texture", ["hemp-fibre", "axe-cut"])
def test_ink_rock_is_pale_with_black_accents_and_pales_with_distance(texture):
    scene = mountains(style="ink", texture=texture)
    near, middle = (
        picture(replace(scene, layers=(replace(scene.layers[0], distance=distance),))).mean(2)[
            scene.layers[0].labels > 0
        ]
        for distance in (0.15, 0.55)
    )
    assert np.median(near) > 0.65
    assert 0 < (near < 0.2).mean() < 0.05
    assert 1 - middle.mean() < 0.65 * (1 - near.mean())


def test_light_crimson_is_mostly_ochre():
    scene = mountains(style="light-crimson")
    red, _, blue = picture(scene)[scene.layers[0].labels > 0].T
    assert (red > blue + 0.03).mean() > 0.6


def test_a_flank_far_outside_its_mountain_is_brought_back_into_it():
    terrain = Terrain(np.array([(0, 100), (100, 0), (200, 100)]))
    confined = terrain.confine(np.array([(600.0, 90), (-400, 90)]), 0)
    assert terrain.at(terrain.depth, confined).min() > -5 and np.abs(confined[:, 0] - 100).max() < 110


def test_blue_green_water_is_washed_and_rippled_under_a_bare_horizon():
    scene = edits.add_mountain(blank(style="blue-green"), 0, [(180, 190), (240, 130), (300, 190)])
    drawn = rasterize(scene, Bounds(0, 0, 480, 400))
    red = drawn.flat()[..., 0]
    assert red[260:300, 190:290].mean() < 0.75 and red[:10].mean() < 0.85 and red[150:160, :60].min() > 0.98
    assert 0.2 < (rasterize(scene, Bounds(200, 270, 280, 300), 4).ink > 0.01).mean() < 0.6


def test_a_tree_leaves_no_halo_on_the_water():
    scene = edits.add_mountain(blank(style="blue-green"), 0, [(120, 90), (240, 20), (360, 90)])
    crown = Bounds(200, 170, 280, 215)
    paler = picture(dabbed(scene, (240, 200), 24, Label.NEUTRAL), crown) - picture(scene, crown)
    assert (paler[..., 0] > 0.05).mean() < 0.08


def test_blue_green_water_reaches_a_near_bank():
    far = edits.add_mountain(blank(style="blue-green"), 0, [(120, 130), (240, 30), (360, 130)])
    both = edits.add_mountain(far, 0, [(120, 275), (240, 200), (360, 275)])
    bank = np.uint8(both.layers[0].labels != far.layers[0].labels)
    beside = cv2.dilate(bank, np.ones((17, 17))) > cv2.dilate(bank, np.ones((7, 7)))
    before, after = (np.median(1 - picture(scene)[beside, 0]) for scene in (far, both))
    assert before > 0.03 and after > 0.9 * before


def test_a_long_low_ridge_is_a_hill_and_not_a_sandbar():
    ridge, bar = (np.array([(0, high), (100, 0), (200, 0), (300, high)]) for high in (34, 14))
    assert is_a_bank(bar) and not is_a_bank(ridge)
