import cv2
import numpy as np
import pytest
from skimage import data

from core_models import hub
from core_models.bounds import Bounds
from core_models.colorize import spreading
from core_models.colorize.hints import GREY, Hint, Mark, read_hints, transformed, write_hints
from core_models.colorize.pipeline import Colorizer
from core_models.colorize.regions import mask as masks
from core_models.colorize.regions import selector
from core_models.colorize.regions.download import find_sam
from core_models.colorize.regions.sam import Sam
from core_models.colorize.regions.spill import without_spill
from core_models.colorize.rendering import render
from core_models.colorize.settings import ColorSettings
from core_models.imaging import Picture
from core_models.runtime.device import CPU
from tests.offline import go_offline
from tests.pictures import chroma_of, grey, lab, portrait, small_photo

RED, BLUE = "#b04030", "#4068b0"
PORTRAIT, COINS = Picture(grey(portrait())), Picture(data.coins())
SUIT, FACE = (185, 315), np.s_[90:150, 190:255]


def disc_and_bar():
    """A shaded disc and a bar on grainy ground, and where each is."""
    disc = cv2.circle(np.zeros((240, 320), np.uint8), (100, 120), 60, 1, -1) > 0
    bar = cv2.rectangle(np.zeros((240, 320), np.uint8), (220, 40), (270, 200), 1, -1) > 0
    tones = np.where(disc, np.linspace(90, 120, 320), np.where(bar, 70, 185))
    return Picture(np.uint8(tones + np.random.default_rng(0).normal(0, 2, tones.shape))), disc, bar


SHAPES, DISC, BAR = disc_and_bar()


def changed(colorizer, picture, *hints):
    plain, hinted = (colorizer.colorize(picture, ColorSettings(each)).pixels.astype(int) for each in ((), hints))
    return np.abs(plain - hinted).max(2) > 12


def overlap(first, second):
    return (first & second).sum() / (first | second).sum()


def test_a_click_changes_its_object_and_not_one_value_elsewhere(colorizer):
    plain, hinted = (colorizer.colorize(SHAPES, ColorSettings(each)).pixels for each in ((), (Hint(80, 120, RED),)))
    outside = cv2.dilate(np.uint8(DISC), np.ones((7, 7))) == 0
    assert np.array_equal(plain[outside], hinted[outside])
    assert overlap(lab(hinted)[..., 1] > 30, DISC) > 0.97


def test_part_thing_and_whole_grow(colorizer):
    part, thing, whole = (changed(colorizer, PORTRAIT, Hint(*SUIT, BLUE, each)) for each in ("part", "thing", "whole"))
    assert 0 < part.sum() < thing.sum() < whole.sum()
    assert not thing[FACE].any() and not whole[FACE].any()


def test_further_clicks_add_and_take_away(colorizer):
    bar = Mark("click", ((245, 120),))
    assert overlap(changed(colorizer, SHAPES, Hint(80, 120, RED, "thing", (bar,))), DISC | BAR) > 0.95
    both = Mark("lasso", ((5, 5), (315, 5), (315, 235), (5, 235)))
    result = changed(colorizer, SHAPES, Hint(5, 5, RED, "drawn", (both, Mark("click", bar.points, removes=True))))
    assert result[DISC].all() and result[BAR].mean() < 0.01


class Boxes:
    """A skirt, a bodice and the belt between them. Thing on the belt is the dress, with a hat that floats above."""

    SKIRT, BELT, BODICE, HAT = (
        np.s_[140:220, 60:140],
        np.s_[120:140, 60:140],
        np.s_[60:120, 60:140],
        np.s_[9:30, 60:140],
    )

    def object_at(self, point, extent, span, apart_from=None):
        coverage = np.zeros((240, 320), np.uint8)
        box = next(each for each in (self.SKIRT, self.BELT, self.BODICE) if each[0].start <= point[1] < each[0].stop)
        if extent == "part":
            coverage[box][:, :40] = 255
        else:
            for each in (self.SKIRT, self.BELT, self.BODICE, self.HAT) if box == self.BELT else (box,):
                coverage[each] = 255
        return masks.Mask(Bounds(0, 0, 320, 240), coverage)

    def piece_at(self, point, span, region, kept):
        return None

    def objects_like(self, mask):
        return []

    def up_to_hands(self, mask, click, region):
        return mask


def dress(extent, *clicks):
    marks = tuple(Mark("click", ((70, y),), removes=removes) for y, removes in clicks)
    hint = Hint(70, 200, RED, extent, marks)
    (region,) = selector.Selector(SHAPES, Boxes()).regions([hint], [0], lambda _: None)
    return region.mask.over(Bounds(0, 0, 320, 240), (320, 240)) > 127, region.lab


def test_a_click_in_a_gap_fills_that_gap_and_leaves_the_shade():
    (skirt, shade), (filled, same_shade) = dress("thing"), dress("thing", (80, False), (130, False))
    assert filled[60:220, 60:140].all() and not filled[Boxes.HAT].any()
    assert filled[skirt].all() and same_shade == shade


def test_a_part_grows_by_parts():
    assert dress("part", (80, False))[0].sum() == (80 + 60) * 40


def test_a_right_click_never_takes_the_region_itself():
    left = dress("thing", (130, False), (130, True))[0]
    assert left[142:220, 60:140].all() and left[60:118, 60:140].all() and not left[130, 70]


class Blind(Boxes):
    """It sees the belt and the bodice as one, whatever the extent."""

    def object_at(self, point, extent, span, apart_from=None):
        coverage = np.zeros((240, 320), np.uint8)
        coverage[self.SKIRT if point[1] >= 140 else np.s_[60:140, 60:140]] = 255
        return masks.Mask(Bounds(0, 0, 320, 240), coverage)


def test_each_correction_keeps_the_earlier_ones():
    # The belt's object takes in the bodice, which a right-click has taken away.
    left = dress("thing", (80, False), (80, True), (130, False))[0]
    assert left[122:220, 60:140].all() and not left[60:118].any()
    photo = np.full((240, 320), 200, np.uint8)
    photo[Boxes.BELT] = 60
    clicks = (130, False), (70, True), (100, False)
    marks = tuple(Mark("click", ((100, y),), removes=removes) for y, removes in clicks)
    for count, bodice in ((2, [False] * 3), (3, [False, True, True])):
        hint = Hint(70, 200, RED, "thing", marks[:count])
        (region,) = selector.Selector(Picture(photo), Blind()).regions([hint], [0], lambda _: None)
        assert [region.mask.holds((100, y)) for y in (70, 100, 115, 123, 137)] == [*bodice, True, True]


def test_a_vivid_colour_leaves_no_rim_round_a_region():
    inside = np.zeros((60, 60), np.uint8)
    inside[20:, 20:40] = 255
    red = cv2.GaussianBlur(np.float32(inside > 0), (0, 0), 1)[..., None] * np.float32([45, 25])
    red[:10] = (45, 25)
    whole = Bounds(0, 0, 60, 60)
    cleaned = without_spill(red, [masks.Mask(whole, inside)], whole)
    assert red[40, 19, 0] > 12 and np.abs(cleaned[30:][inside[30:] == 0]).max() < 2
    assert np.array_equal(cleaned[:18], red[:18])
    assert np.array_equal(without_spill(red / 5, [masks.Mask(whole, inside)], whole), red / 5)


def test_all_like_this_takes_the_other_coins_and_not_the_table(colorizer):
    one, every = (changed(colorizer, COINS, Hint(155, 128, BLUE, "thing", alike=each)) for each in (False, True))
    assert cv2.connectedComponents(np.uint8(one))[0] == 2
    assert every[80:][data.coins()[80:] > 130].mean() > 0.9 and every[data.coins() < 70].mean() < 0.06


def test_a_flag_of_twenty_pixels_in_a_large_scan(colorizer):
    scan = cv2.resize(data.camera(), (4000, 4000), interpolation=cv2.INTER_CUBIC)
    flag = cv2.fillPoly(np.zeros_like(scan), [np.array([(3300, 500), (3320, 503), (3319, 516), (3300, 513)])], 1) > 0
    scan[flag] = 110
    picture = Picture(scan)
    for span in (0, 400):
        (region,) = colorizer.color_field(picture, ColorSettings((Hint(3310, 508, RED, "thing", span=span),))).regions
        assert overlap(region.mask.over(Bounds.of(scan), scan.shape) > 127, flag) > 0.7


def test_a_mask_kept_smaller_than_the_scan_still_ends_at_its_edge(colorizer, monkeypatch):
    monkeypatch.setattr(masks.grid_size, "__defaults__", (40**2,))
    picture = Picture(SHAPES.pixels)
    field = colorizer.color_field(picture, ColorSettings((Hint(80, 120, RED),)))
    assert field.regions[0].mask.coverage.size <= 41**2
    assert overlap(lab(render(picture, field).pixels)[..., 1] > 30, DISC) > 0.98
    assert overlap(lab(render(picture.shrunk(160), field).pixels)[..., 1] > 30, DISC[::2, ::2]) > 0.93


def test_the_brush_and_the_lasso_cling_to_edges_and_keep_their_line_elsewhere(colorizer):
    def drawn(mark):
        return changed(colorizer, SHAPES, Hint(0, 0, RED, "drawn", (mark,)))

    along_edge = drawn(Mark("brush", ((232, 70), (232, 170)), 50))
    assert along_edge[70:170, 221:255].all() and not along_edge[:, :218].any()
    on_flat_ground = drawn(Mark("brush", ((190, 25),), 30))
    assert on_flat_ground.sum() == pytest.approx(np.pi * 15**2, rel=0.2)
    assert overlap(drawn(Mark("lasso", ((214, 35), (275, 44), (266, 206), (224, 196)), 9)), BAR) > 0.96
    assert not drawn(Mark("brush", ((-90, -90), (-60, -90)), 30)).any()


def test_a_click_on_a_large_thing_keeps_the_colour_of_a_small_one_on_it(colorizer):
    dot = Hint(110, 120, BLUE, "drawn", (Mark("brush", ((110, 120),), 20),))
    result = lab(colorizer.colorize(SHAPES, ColorSettings((dot, Hint(70, 120, RED, "thing")))).pixels)
    assert result[120, 110, 1:] == pytest.approx(chroma_of(BLUE), abs=4)
    assert result[90, 110, 1:] == pytest.approx(chroma_of(RED), abs=6)


def test_a_swatch_is_thinned_on_a_light_surface_and_dimmed_on_a_dark_one(colorizer):
    dot = ColorSettings((Hint(0, 0, RED, "drawn", (Mark("brush", ((16, 16),), 20),)),))
    dark, same, light = (
        np.hypot(*lab(colorizer.colorize(Picture(np.full((32, 32), tone, np.uint8)), dot).pixels)[16, 16, 1:])
        for tone in (45, 102, 190)
    )
    assert same == pytest.approx(np.hypot(*chroma_of(RED)), abs=2)
    assert 15 < dark < 0.5 * same and 15 < light < 0.55 * same


def test_no_part_of_a_dyed_garment_is_more_vivid_or_more_saturated_than_the_swatch(colorizer):
    folds = Picture(np.tile(np.uint8(np.linspace(15, 230, 64)), (64, 1)))
    hint = Hint(0, 0, "#4f7f3f", "drawn", (Mark("brush", ((32, 32),), 200),))
    lightness, a, b = lab(colorizer.colorize(folds, ColorSettings((hint,))).pixels)[32].T
    own, *chroma = selector.lab_of(hint)
    assert (np.hypot(a, b) < np.hypot(*chroma) * np.minimum((lightness + 4) / (own + 4), 1) + 1).all()
    assert np.hypot(a, b).max() > 0.85 * np.hypot(*chroma)


def test_changing_one_of_many_hints_works_out_only_that_one(colorizer, monkeypatch):
    photo, calls = Picture(small_photo(32)), []
    own = colorizer.colorize(photo).pixels
    nudges = [Hint(x, y, "#" + own[y, x].tobytes().hex()) for x in range(30) for y in range(10, 20)]
    dots = [Hint(0, 0, RED, "drawn", (Mark("brush", ((index / 10, 3),), 2),)) for index in range(200)]
    colorizer.color_field(photo, ColorSettings((*nudges, *dots)))
    for module, name in ((spreading, "dijkstra"), (selector, "stroke_mask")):
        work = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *what, work=work, **how: calls.append(work) or work(*what, **how))
    moved = Hint(31, 31, "#" + own[31, 31].tobytes().hex()), dots[0]._replace(marks=(Mark("brush", ((9, 9),), 2),))
    colorizer.color_field(photo, ColorSettings((*nudges[1:], *dots[1:], *moved)))
    assert len(calls) == len(set(calls)) == 2


def test_an_outline_outlasts_a_change_to_the_photo_but_not_to_its_own_clicks(colorizer):
    def field(picture, hint, earlier=None):
        return colorizer.color_field(picture, ColorSettings((hint,)), earlier=earlier)

    hint = Hint(80, 120, RED, "thing")
    first, retouched = field(SHAPES, hint), Picture(np.roll(SHAPES.pixels, 25, 1))
    (kept,), (moved,) = (
        field(retouched, each, first).regions for each in (hint._replace(color=BLUE), hint._replace(x=99))
    )
    assert kept.mask is first.regions[0].mask and kept.lab[2] < 0
    assert moved.mask.bounds.left > kept.mask.bounds.left + 15


def test_grey_hints_on_a_backdrop_leave_the_face(colorizer):
    backdrop = [Hint(x, y, GREY) for x, y in ((120, 60), (330, 60), (330, 170))]
    plain, hinted = (lab(colorizer.colorize(PORTRAIT, ColorSettings(tuple(each))).pixels) for each in ((), backdrop))
    assert np.abs(hinted[60, 330, 1:]).max() < 2
    assert np.abs(hinted - plain)[FACE].mean() < 0.5


def test_without_sam_a_click_stays_near_and_the_download_is_tried_once(tmp_path, monkeypatch):
    go_offline(monkeypatch, tmp_path)
    warnings, flat = [], Picture(np.full((300, 400), 140, np.uint8))
    colorizer = Colorizer("colorize-global", "cpu", warn=warnings.append)
    rows, columns = np.nonzero(changed(colorizer, flat, Hint(200, 150, RED)))
    assert len(rows) > 2000 and np.hypot(columns - 200, rows - 150).max() < 0.16 * 400
    assert changed(colorizer, SHAPES, Hint(140, 120, RED))[~DISC].sum() < 60
    assert colorizer.color_field(flat, ColorSettings((Hint(200, 150, RED),))).lacks_outlines
    assert len(warnings) == 1 and hub.SAM2.repo in str(warnings[0])


def test_the_short_way_through_sam_s_decoder_gives_its_own_masks():
    sam, points, is_inside = Sam(lambda: find_sam(None), CPU), np.array([(0.36, 0.62), (0.44, 0.23)]), [True, False]
    embedding = sam.embed(PORTRAIT.pixels[..., 0] * np.float32(100 / 255))
    with sam._working_at(512):
        own = sam._model(image_embeddings=embedding, **sam._prompts(512, points, is_inside)).pred_masks[0, 0].float()
    own = own[(own > 0).sum((1, 2)).argsort()].numpy()
    assert (own > 0).mean() > 0.02 and np.abs(sam.propose(embedding, points, is_inside) - own).mean() < 0.05


def test_two_users_of_sam_share_one_network():
    first, second = (Sam(lambda: find_sam(None), CPU) for _ in range(2))
    assert first.load() and second.load() and first._model is second._model


def test_a_damaged_sam_is_reported_and_done_without(tmp_path):
    (folder := tmp_path / "sam2.1-hiera-tiny").mkdir()
    for name in hub.SAM2.files:
        (folder / name).write_text("<html>")
    warnings = []
    colorizer = Colorizer("colorize-global", "cpu", tmp_path, warn=warnings.append)
    assert colorizer.color_field(SHAPES, ColorSettings((Hint(80, 120, BLUE),))).lacks_outlines
    assert "is damaged" in str(warnings[0])


def test_regions_round_trip_through_a_hints_file(tmp_path):
    hints = (Hint(3, 4, RED, "part", (Mark("brush", ((1.5, 2), (70, -3)), 8, True),), True, 300), Hint(5, 6, BLUE))
    write_hints(hints, tmp_path / "h.json")
    assert read_hints(tmp_path / "h.json", (10, 10)) == hints


def test_a_hint_follows_a_turn_a_scale_and_a_crop():
    hint = Hint(10, 20, RED, "thing", (Mark("brush", ((0, 0), (30, 5)), 4),), span=100)
    doubled_and_turned = np.array([[0, 2, 0], [-2, 0, 200.0]])
    moved = Hint(41, 179, RED, "thing", (Mark("brush", ((0, 200), (10, 140)), 8),), span=200)
    assert transformed(hint, doubled_and_turned, (100, 200)) == moved
    assert transformed(hint, doubled_and_turned, (30, 200)) == moved._replace(x=29, extent="drawn")
