"""How a manner chooses, cuts and finishes its rock and leaves."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from core_models.bounds import Bounds
from core_models.imaging.filters import distance_to
from core_models.landscape.classes import Label
from core_models.landscape.drawing.trees import with_species
from core_models.landscape.edits import add_mountain, vary
from core_models.landscape.manners import painter
from core_models.landscape.manners.contours import at_the_rim
from core_models.landscape.manners.foliage import _crown_of, woods_of
from core_models.landscape.manners.hills import Hill
from core_models.landscape.manners.making import in_manner
from core_models.landscape.manners.palette import Leaf, Palette
from core_models.landscape.manners.passages import eased, passages_of
from core_models.landscape.manners.pieces import pieces_of
from core_models.landscape.manners.quarry import around
from core_models.landscape.manners.renewal import renewed
from core_models.landscape.manners.washes import strengthened
from core_models.landscape.reading import Part
from core_models.landscape.reading.style import style_of
from core_models.landscape.scene import InkStroke, Layer, Scene
from core_models.landscape.settings import PaintSettings
from desktop_app.projects.starters import STARTERS
from tests.manners import manner, passages, peaks, scene, three_peaks
from tests.pictures import violet_painting


@pytest.fixture(autouse=True)
def _with_passages(monkeypatch):
    """The rock that these tests make is only noise, and so would all be drawn afresh."""
    monkeypatch.setattr("core_models.landscape.manners.passages._LINEAR", 0)
    monkeypatch.setattr("core_models.landscape.manners.passages._POOR", -9)


def middling(ridge):
    peak = add_mountain(Scene.of(np.zeros((160, 220), np.uint8)), 0, ridge)
    return replace(peak, layers=(replace(peak.layers[0], distance=0.25),))


def test_a_mountain_has_the_painters_contour_and_none_of_the_sky_behind_it():
    rows, columns = np.indices((300, 400))
    height = rows - (50 + 1.1 * np.abs(columns - 200) + 4 * np.sin(columns / 9))
    rgb = np.where(height[..., None] > 0, (150, 150, 150), (230, 230, 230)).astype(np.uint8)
    rgb[(height > 0) & (height < 4)] = 60
    parts = np.where(height > -6, Part.ROCK, Part.PAPER).astype(np.uint8)
    peak = middling(((10, 130), (110, 25), (210, 130)))
    grey = painter.paint(peak, peak.bounds, 1, Palette.of_picture(rgb, parts, 1)).on_white()[:, 80:140, 1]
    skyline = (grey < 0.9).argmax(0)
    assert np.abs(skyline - peak.layers[0].labels[:, 80:140].argmax(0)).mean() < 6
    assert np.median(grey[skyline + np.arange(5)[:, None], np.arange(60)].min(0)) < 0.45


def test_a_mountain_fills_its_outline():
    is_painted = (
        painter.paint(scene(), scene().bounds, 1, painter.palette_of(manner().paintings)).on_white().min(2) < 0.97
    )
    is_rock = scene().layers[0].labels == Label.ROCK
    assert is_painted[:100][is_rock[:100]].mean() > 0.85
    assert is_painted[:100][distance_to(is_rock)[:100] > 12].mean() < 0.01


@pytest.mark.parametrize("species", ["broadleaf", "pine"])
def test_a_tree_has_the_painters_leaves_unless_it_has_needles(species):
    def dashes(reach):
        rgb, parts = np.full((240, 240, 3), 220, np.uint8), np.full((240, 240), Part.TREES, np.uint8)
        for y, x in np.argwhere(parts[::6, ::12]).tolist():
            middle = 12 * x + 6 * (y % 2)
            cv2.line(rgb, (middle - reach, 6 * y), (middle + reach, 6 * y), (40, 40, 40), 2)
        return Palette.of_picture(cv2.GaussianBlur(rgb, (0, 0), 0.7), parts, 1)

    labels = cv2.circle(np.zeros((150, 120), np.uint8), (60, 55), 36, (Label.NEUTRAL,), -1)
    layer = Layer(labels, 0)
    tree = Scene(120, 150, layers=(replace(layer, trees=with_species(layer, labels > 0, species)),))
    level, round_ = (painter.paint(tree, tree.bounds, 1, dashes(length)).ink[20:85, 25:95] for length in (3, 0))
    level, round_ = (np.diff(each, axis=0).std() / np.diff(each, axis=1).std() for each in (level, round_))
    assert (level > 1.1 * round_) == (species == "broadleaf")


@pytest.mark.parametrize("kind", ["firs", "beams"])
def test_rows_of_firs_and_ruled_lines_are_not_taken_for_leaves(kind):
    rgb, (rows, columns) = np.full((240, 240, 3), 220, np.uint8), np.indices((240, 240))
    rgb[(rows % 4 < 2) & (columns % 16 < 8) if kind == "firs" else (rows % 9 < 2) | (columns % 14 < 2)] = 40
    assert woods_of(Palette.of_picture(rgb, np.full((240, 240), Part.TREES, np.uint8), 1)) is None


def test_leaves_are_not_taken_from_the_sheets_edge_or_from_mineral_colour():
    def dots(ground):
        rgb, (rows, columns) = np.full((240, 240, 3), 220, np.uint8), np.indices((240, 240))
        rgb[:180] = ground
        rgb[(rows % 6 < 3) & ((columns + rows // 6 * 3) % 7 < 4) & (rows < 180)] = 40
        return Palette.of_picture(rgb, np.where(rows < 180, Part.TREES, Part.PAPER).astype(np.uint8), 1)

    worth = woods_of(dots(220)).worth
    assert worth[90, 120] > 0 and max(worth[0].max(), worth[:, 0].max(), worth[:, -1].max()) < 0
    assert woods_of(dots((50, 140, 190))) is None


def test_a_figure_on_the_rock_leaves_no_hole():
    rows, columns = np.indices((150, 240))
    is_rock, is_figure = rows > 20 + 1.05 * np.abs(columns - 120), np.hypot(rows - 85, columns - 120) < 5
    rgb = np.where(is_figure[..., None], (200, 0, 0), np.where(is_rock[..., None], 140, 230)).astype(np.uint8)
    palette = Palette([Leaf.of(rgb, np.where(is_figure, Part.THINGS, is_rock * Part.ROCK).astype(np.uint8), 1)])
    peak = middling(((20, 130), (110, 35), (200, 130)))
    body = painter.paint(peak, peak.bounds, 1, palette).on_white()[75:105, 95:125]
    assert body.max() < 0.85 and np.ptp(body, axis=2).max() < 0.05


def test_a_real_peak_is_preferred_to_one_cut_from_a_rock_face():
    rows, columns = np.indices((300, 700))
    is_rock = (columns > 350) | (rows > 60 + 1.05 * np.abs(columns - 170))
    spots = cv2.GaussianBlur(np.random.default_rng(0).normal(size=rows.shape), (0, 0), 1.5)
    grey = np.where(is_rock, 150 + spots * np.where(columns > 350, 130, 100), 230).clip(0, 255).astype(np.uint8)
    palette = Palette([Leaf.of(np.dstack([grey] * 3), (is_rock * Part.ROCK).astype(np.uint8), 1)])
    peak = middling(((10, 130), (110, 25), (210, 130)))
    (passage,) = passages_of(next(piece for piece in pieces_of(peak) if piece.land), palette, lambda _: None)
    assert passage.cut.box.right < 350 and passage.cut.box.top < 80


def test_a_bend_is_spread_until_it_smears_nothing():
    shifts = np.zeros((20, 30), complex)
    shifts[:, 15:] = 12 + 5j
    bent = eased(shifts, 1.5)
    assert np.abs(np.diff(bent)).max() < 1.6 and np.allclose(bent[:, [0, -1]], shifts[:, [0, -1]])


def test_a_dot_on_a_cut_is_taken_whole_and_an_outline_stops_at_it():
    depth, ink = (np.indices((80, 120), np.float32)[0] - 40) / 2, np.zeros((80, 120), np.float32)
    cv2.circle(ink, (30, 38), 7, (0.7,), -1)
    cv2.line(ink, (80, 60), (90, 26), (0.7,), 2)
    taken, _ = at_the_rim(ink, depth, np.ones(ink.shape, bool))
    assert taken[33:40, 28:33].min() > 0.9 and taken[:32, 60:].max() < 0.1


@pytest.mark.parametrize(
    ("colors", "style"),
    [
        ([(1, 1, 1)], "ink"),
        ([(0.3, 0.3, 0.3), (0.7, 0.7, 0.7)], "ink"),
        ([(0.9, 0.75, 0.6), (0.6, 0.62, 0.7)], "light-crimson"),
        ([(0.5, 0.5, 0.8), (0.7, 0.7, 0.7)], "light-crimson"),
        ([(0.3, 0.7, 1.2), (0.7, 0.7, 0.7)], "blue-green"),
    ],
)
def test_a_paintings_style_is_told_however_much_paper_is_bare(colors, style):
    on_white = np.ones((200, 200, 3), np.float32)
    on_white[:10, :100], on_white[:10, 100:] = colors[0], colors[-1]
    assert style_of(on_white) == style


def test_water_and_sky_are_the_paintings_even_in_a_style_that_washes_them():
    washed = replace(scene(), settings=replace(scene().settings, style="blue-green"))
    work = painter.paint(washed, Bounds(330, 0, 400, 160), 1, painter.palette_of(manner().paintings))
    assert work.on_white().min() > 0.99


@pytest.mark.parametrize(("tone", "rows"), [(240, np.s_[:]), (240, np.s_[120:280]), (40, np.s_[:])])
def test_a_fold_in_the_paper_is_not_copied(tone, rows):
    rgb, parts = violet_painting()
    folded = rgb.copy()
    folded[rows, 270:273] = tone
    plain, mended = (Palette.of_picture(each, parts, 1.5).sheet(1).mean((0, 2)) for each in (rgb, folded))
    assert np.abs(mended - plain).max() < 0.5 * np.abs(folded.mean((0, 2)) - rgb.mean((0, 2))).max()


def test_a_dark_stroke_is_carried_across_the_worn_band_of_a_fold():
    rgb = np.random.default_rng(0).normal(170, 3, (240, 200, 1)).repeat(3, 2).astype(np.uint8)
    rgb[100:124] -= 90
    rgb[100:124, 95:106] += 70
    rgb[:, 100] = 230
    palette = Palette.of_picture(rgb, np.full((240, 200), Part.ROCK, np.uint8), 1)
    assert np.ptp(palette.sheet(1)[106:118, 80:120].mean((0, 2))) < 25


def test_level_strokes_are_taken_for_water_even_in_a_narrow_band():
    def worth(slope):
        rgb, (rows, columns) = np.full((200, 200, 3), 220, np.uint8), np.indices((200, 200))
        rgb[40:] = np.random.default_rng(0).normal(150, 8, (160, 200, 1))
        rgb[((rows + slope * columns) % 10 < 5) & (np.abs(rows - 116) < 10)] = 120
        parts = np.where(rows < 40, Part.PAPER, Part.ROCK).astype(np.uint8)
        return Palette.of_picture(rgb, parts, 1).quarry.worth[14, 8:16].mean()

    assert worth(0.1) < worth(0.7) - 4


def test_trees_do_not_all_take_the_best_spray():
    rgb, (rows, columns) = np.full((240, 240, 3), 220, np.uint8), np.indices((240, 240))
    rgb[(rows % 6 < 3) & ((columns + rows // 6 * 3) % 7 < 4)] = 40
    palette = Palette.of_picture(rgb, np.full((240, 240), Part.TREES, np.uint8), 1)
    woods_of(palette).worth[:240, :240] = np.where(np.hypot(rows - 120, columns - 120) < 30, 0.95, 0.75)
    layer = Layer(cv2.circle(np.zeros((90, 80), np.uint8), (40, 35), 18, (Label.NEUTRAL,), -1), 0)
    layer = replace(layer, trees=with_species(layer, layer.labels > 0, "broadleaf"))
    tree = next(each for each in pieces_of(Scene(80, 90, layers=(layer,))) if each.is_tree)
    crowns = (_crown_of(replace(tree, subject=replace(tree.subject, seed=seed)), palette) for seed in range(12))
    assert np.std([each.sprays[0].place for each in crowns]) > 30


def test_three_equal_mountains_share_no_passage():
    cuts = (each.cut.box for (each,) in passages(peaks(3), three_peaks()))
    assert sorted((box.left + box.right) // 320 for box in cuts) == [0, 1, 2]


def test_varying_a_mountain_leaves_the_others_be():
    twins = vary(in_manner(peaks(2), manner()), 0, 210, 60)
    before, after = (
        painter.paint(each, each.bounds, 1, painter.palette_of(manner().paintings)).ink
        for each in (twins, vary(twins, 0, 70, 60))
    )
    changed = np.abs(before - after) > 0.03
    assert changed[:, :140].mean() > 0.1 and not changed[:65, 160:].any()  # Its spits run on below that.


def test_the_next_variation_has_another_main_peak():
    scenes = (replace(peaks(1), settings=PaintSettings(seed)) for seed in range(3))
    cuts = (passages(each, three_peaks())[0][0].cut.box for each in scenes)
    assert {(box.left + box.right) // 320 for box in cuts} == {0, 1, 2}


def test_pale_and_dark_passages_come_out_alike_and_a_far_one_is_a_wash():
    row = peaks(3)
    whole = painter.paint(row, row.bounds, 1, three_peaks()).ink.reshape(-1, 3, 140)
    grey = whole[42:62, :, 58:82]
    # The wash from a crest runs down unevenly, so the tone is that of the whole body.
    assert np.ptp(whole[42:72, :, 50:90].mean((0, 2))) < 0.12  # In the painting they are 0.26 apart.
    row = replace(row, layers=(replace(row.layers[0], distance=0.85),))
    far = painter.paint(row, Bounds(58, 36, 82, 50), 1, three_peaks()).ink
    assert far.max() < 0.92 and np.diff(far).std() < 0.4 * np.diff(grey).std()


def test_rock_that_was_copied_before_is_made_anew(monkeypatch):
    monkeypatch.setattr("core_models.landscape.manners.passages._STALE", 9)
    palette = Palette(three_peaks().leaves)
    *_, (last,) = sorted(passages(peaks(4), palette), key=lambda each: bool(each[0].renewal))
    new, old = renewed(last.renewal, palette, 1), around(palette.sheet(1), last.renewal.box)
    new, old = (each[last.renewal.matches.wanted, 0] for each in (new, old))
    assert len(new) > 1000 and np.corrcoef(new, old)[0, 1] < 0.5 and new.std() > 0.6 * old.std()


def test_near_land_and_a_mountain_with_no_new_rock_left_are_drawn_afresh():
    assert sorted(map(len, passages(peaks(4), three_peaks()))) == [0, 1, 1, 1]
    near = replace(peaks(1), layers=(replace(peaks(1).layers[0], distance=0),))
    assert passages(near, three_peaks()) == [[]]
    assert painter.paint(near, near.bounds, 1, three_peaks()).ink[45:75, 60:80].mean() < 0.8


def test_a_steep_mountain_can_always_be_divided():
    scene = STARTERS["misty-gorge"].scene()
    outlines = (np.array(mass.outline, np.int32) for layer in scene.layers for mass in layer.masses)
    hill = Hill.of(max(outlines, key=cv2.contourArea), scene.bounds)
    assert all(hill.halves(np.random.default_rng(seed)) for seed in range(6))


def test_drawn_lines_are_as_broad_as_the_painters():
    def ink(width):
        rgb = np.full((96, 96, 3), 230, np.uint8)
        rgb[:, np.arange(96) % 12 < width] = 40
        palette = Palette.of_picture(rgb, np.full((96, 96), Part.TREES, np.uint8), 1)
        line = Scene(60, 20, strokes=(InkStroke(((5, 10, 1), (30, 10, 1), (55, 10, 1)), 1, 0.6, 1),))
        return (1 - painter.paint(line, line.bounds, 2, palette).ink).sum()

    assert ink(4) > 1.1 * ink(1)


def test_the_largest_mountain_of_a_starter_chooses_first():
    masses = [mass for layer in STARTERS["autumn-shore"].scene().layers for mass in layer.masses]
    masses.sort(key=lambda mass: -cv2.contourArea(np.array(mass.outline)))
    assert [mass.serial for mass in masses] == list(range(8))


def test_stronger_paint_is_darker_and_no_more_colourful():
    paint = np.full((1, 1, 3), (0.8, 0.6, 0.9), np.float32)
    gain = strengthened(paint, np.full((1, 1), 1.5, np.float32)) / paint
    assert gain.max() < 0.9 and np.ptp(gain) < 1e-5


def test_rock_is_used_again_before_bare_paper_is():
    rgb, parts = np.full((200, 300, 3), 230, np.uint8), np.zeros((200, 300), np.uint8)
    rgb[90:180, 20:150], parts[90:180, 20:150] = 140, Part.ROCK
    painted = painter.paint(peaks(3), Bounds(340, 45, 360, 60), 1, Palette([Leaf.of(rgb, parts, 1)])).on_white()
    assert painted.mean() < 0.85


def test_flaked_azurite_is_worth_less_than_sound():
    rng, rgb = np.random.default_rng(0), np.full((200, 300, 3), (150, 125, 75), np.uint8)
    rgb[60:] = 50, 100, 140
    rgb[60:, 220:][rng.random((140, 80)) < 0.15] = 90, 150, 190
    worth = Palette.of_picture(rgb, (rgb[..., 2] > 100) * np.uint8(Part.ROCK), 1).quarry.worth
    assert worth[16, 32] < worth[16, 12] - 2
