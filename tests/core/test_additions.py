import cv2
import numpy as np
import pytest

from core_models.bounds import Bounds
from core_models.errors import InputError
from core_models.imaging import Picture
from core_models.landscape.editing.depth import in_front
from core_models.landscape.editing.edits import Edit, EditSettings
from core_models.landscape.editing.study import Study
from core_models.landscape.manners.strokes.ribbons import lay, ribbons_of
from core_models.landscape.reading import Part, Reading
from tests.core.test_editing import READING, RGB, disc, edited
from tests.pictures import lab
from tests.scrolls import HILL, PAPER, around

NEAR = EditSettings("near")


def triangle(left, right, top, foot, shape=RGB.shape[:2]):
    corners = np.array([(left, foot), ((left + right) // 2, top), (right, foot)])
    return cv2.fillPoly(np.zeros(shape, np.uint8), [corners], 1)


def test_a_hill_ends_near_its_stroke():
    mask = cv2.fillPoly(np.zeros(RGB.shape[:2], np.uint8), [np.array([(160, 115), (225, 45), (290, 115)])], 1)
    result = edited("hill", mask).pixels
    assert around(result, (225, 85), 18).mean() < 0.95 * PAPER.mean()
    assert (result == RGB)[:, np.r_[:117, 333:400]].all()


def test_a_hill_stoops_under_writing_and_keeps_its_skyline():
    parts = READING.parts.copy()
    parts[:60, 200:] = Part.WRITING
    study = Study(Picture(RGB), Reading(parts, 1.0, False))
    change = RGB[..., 1] - edited("hill", triangle(170, 390, 35, 140), study, settings=NEAR).pixels[..., 1].astype(int)
    crests = (change[:, 255:305] > 8).argmax(0)
    assert crests.min() > 62 and np.median([change[y : y + 4, 255 + x].max() for x, y in enumerate(crests)]) > 35


def test_a_hill_is_in_front_of_a_far_shore_that_its_top_overlaps_and_behind_a_bank_at_its_foot():
    parts = np.zeros_like(READING.parts)
    parts[:70, 150:320] = parts[132:170, 150:220] = Part.ROCK
    paint, land = np.where(parts[..., None], 0.8, np.ones(3)).astype(np.float32), parts > 0
    front = in_front(paint, parts, land, triangle(170, 310, 35, 140) > 0, False, 1)
    assert not front[:70].any() and front[132:170, 150:220].all()


def test_a_near_hill_has_the_hue_of_the_rock_on_paper_of_another_colour():
    rgb = RGB.copy()
    rgb[:, 230:], parts = (205, 205, 150), np.where(np.arange(400) < 230, READING.parts, 0).astype(np.uint8)
    mask = cv2.fillPoly(np.zeros_like(parts), [np.array([(250, 270), (320, 190), (390, 270)])], 1)
    now = lab(edited("hill", mask, Study(Picture(rgb), Reading(parts, 1.0, False))).pixels)
    ours, theirs = around(now, (320, 240), 20), around(now, HILL, 20).mean((0, 1))
    # Its lights are the paper that is here.
    assert np.abs(ours[np.abs(ours[..., 0] - theirs[0]) < 3].mean(0) - theirs)[1:].max() < 2


def test_a_hill_is_paler_the_farther_it_is_and_only_a_near_one_hides_rock():
    mask = cv2.fillPoly(np.zeros(RGB.shape[:2], np.uint8), [np.array([(130, 160), (205, 75), (280, 160)])], 1)
    near, middle, far, pale = (
        edited("hill", mask, settings=EditSettings(*each)).pixels
        for each in (["near"], ["middle"], ["far"], ["far", 0.5])
    )
    tones = [around(each, (205, 115), 18).mean() for each in (near, middle, pale)]
    assert tones == sorted(tones) and around(far, (205, 115), 18).mean() < tones[-1] - 3
    assert around(middle, (205, 115), 18).mean(2).std() > 1.3 * around(far, (205, 115), 18).mean(2).std()
    assert all(
        (each == RGB)[(READING.parts == Part.ROCK) & (lab(RGB)[..., 0] < 60)].mean() > 0.97 for each in (middle, far)
    )
    assert (edited("hill", disc(HILL, 30), settings=EditSettings("near")).pixels != RGB)[215:235, 50:70].mean() > 0.8
    with pytest.raises(InputError, match="would be hidden"):
        edited("hill", disc(HILL, 30), settings=EditSettings("far"))


@pytest.mark.parametrize("foot", [115, 245])
def test_a_hill_repeats_no_landmark_and_each_seed_gives_another(foot):
    rgb, parts = RGB.copy(), READING.parts.copy()
    rgb[:, 150:], parts[:, 150:] = PAPER, Part.PAPER
    cv2.circle(rgb, HILL, 14, (0.35 * PAPER).tolist(), 3)
    study, outline = Study(Picture(rgb), Reading(parts, 1.0, False)), [(190, foot), (275, foot - 90), (360, foot)]
    mask = cv2.fillPoly(np.zeros_like(parts), [np.array(outline)], 1)
    hills = [
        edited("hill", mask, study, seed=seed, settings=EditSettings("near")).pixels[:, 170:, 1] for seed in (0, 1)
    ]
    ring = around(rgb, HILL, 18)[..., 1]
    assert max(cv2.matchTemplate(each, ring, cv2.TM_CCOEFF_NORMED).max() for each in hills) < 0.5
    first, second = (PAPER[1] - each.astype(float) for each in hills)
    assert np.abs(first - second).sum() > 0.25 * np.abs(first).sum()


def test_what_is_marked_as_writing_lends_no_colour():
    rgb, mask, village = RGB.copy(), triangle(150, 310, 60, 150), np.zeros_like(READING.parts)
    village[150:250, 10:85] = 1
    rgb[village > 0] = 200, 140, 140
    marks = (Edit("mark", Bounds.of(village), village, part=Part.WRITING),)
    marked, unmarked = (
        lab(edited("hill", mask, Study(Picture(rgb), READING, each), settings=NEAR).pixels)[..., 1][mask > 0]
        for each in (marks, ())
    )
    assert np.quantile(marked, 0.99) < 8 < np.quantile(unmarked, 0.99)


@pytest.mark.parametrize(("foot", "distance"), [(85, "far"), (160, "middle"), (260, "near")])
def test_a_hill_takes_its_distance_from_where_it_is_drawn(foot, distance):
    mask = triangle(190, 300, foot - 60, foot)
    assert (edited("hill", mask).pixels == edited("hill", mask, settings=EditSettings(distance)).pixels).all()


def test_a_middle_hill_whose_ridge_runs_onto_a_slope_leaves_that_slope_alone():
    change = edited("hill", triangle(70, 300, 50, 150), settings=EditSettings("middle")).pixels != RGB
    is_deep = cv2.erode((READING.parts == Part.ROCK).view(np.uint8), np.ones((5, 5))) > 0
    assert not change[is_deep].any() and change[70:110, 175:195].mean() > 0.8


def painter(breadth=2, dots=0):
    """A study whose rock has long lines of this breadth, and so many black dots."""
    rng, tone, parts = np.random.default_rng(1), np.ones((280, 640), np.float32), np.zeros((280, 640), np.uint8)
    tone[:, :330], parts[:, :330] = 0.9, Part.ROCK
    for x in range(10, 300, 30):
        for y in (10, 100, 190):
            cv2.line(tone, (x, y), (x + int(rng.integers(4, 20)), y + 75), 0.55, breadth, cv2.LINE_AA)
    for number in range(dots):
        cv2.circle(tone, (26 + 30 * (number % 10), 14 + 90 * (number // 10)), 2, 0.1, -1)
    rgb = cv2.GaussianBlur(tone, (0, 0), 0.6)[..., None] * rng.normal(1, 0.01, (*tone.shape, 1)) * PAPER
    return Study(Picture(rgb.astype(np.uint8)), Reading(parts, 1.0, False))


def hill_of(study):
    """The tone of a new hill, as a share of the paper's."""
    mask = triangle(380, 620, 40, 160, study.original.parts.shape)
    return edited("hill", mask, study, settings=NEAR).pixels[30:170, 370:, 1] / np.float32(PAPER[1])


def test_a_hills_lines_are_as_broad_as_the_painters():
    def breadth(tone):
        return np.median([each.breadth for each in ribbons_of(-np.log(tone), np.ones(tone.shape, bool), 1)])

    assert breadth(hill_of(painter(3))) > 1.25 * breadth(hill_of(painter(1)))


def test_a_hill_has_dots_only_if_the_painter_makes_them():
    assert (hill_of(painter(dots=30)) < 0.25).sum() > 40 and hill_of(painter()).min() > 0.25


def test_a_ribbon_holds_its_line_and_not_the_shade_beside_it():
    ink = np.zeros((120, 120), np.float32)
    cv2.circle(ink, (20, 60), 60, 0.15, -1)
    ink = cv2.GaussianBlur(ink + cv2.circle(np.zeros_like(ink), (20, 60), 60, 0.5, 2), (0, 0), 0.6)
    ribbon = ribbons_of(ink, np.ones(ink.shape, bool), 1)[0]
    assert ribbon.darkness == pytest.approx(0.5, abs=0.08) and ribbon.ink[:, [0, 1, -2, -1]].max() < 0.05
    lay(laid := np.zeros_like(ink), ribbon.ink, np.linspace(20, 100, 30) + 40j, np.ones(30), np.ones(30))
    assert laid[39:42, 25:95].max(0).min() > 0.35 and not laid[46:].any()


def test_a_hill_on_a_blue_green_painting_takes_its_pigments():
    def hill(blue):
        rgb = np.full_like(RGB, (140, 110, 50))
        rgb[READING.parts == Part.ROCK] = 80, 130, 90
        rgb[(READING.parts == Part.ROCK) & (np.arange(400) % 80 < 40)] = blue
        return edited("hill", triangle(190, 390, 60, 170), Study(Picture(rgb), READING), settings=NEAR).pixels

    for blue in ((30, 80, 160), (60, 100, 125)):
        assert np.quantile(hill(blue)[60:170, 230:350, 2], 0.97) == pytest.approx(blue[2], abs=17)


@pytest.mark.parametrize("distance", ["near", "middle", "far"])
@pytest.mark.parametrize("box", [np.s_[60:61, 250:251], np.s_[20:23, 150:320], np.s_[:90, 220:223], np.s_[200:, 330:]])
def test_a_hill_of_any_shape_can_be_painted(box, distance):
    mask = np.zeros_like(READING.parts)
    mask[box] = 1
    result = edited("hill", mask, settings=EditSettings(distance)).pixels
    assert result[READING.parts == Part.PAPER].min() > 20 and (result == RGB)[:, :80].all()


def test_a_new_hill_leaves_no_ripple_showing_through():
    rgb = cv2.line(RGB.copy(), (150, 95), (300, 95), (0.7 * PAPER).tolist(), 2)
    mask = cv2.fillPoly(np.zeros(RGB.shape[:2], np.uint8), [np.array([(160, 125), (225, 45), (290, 125)])], 1)
    with_ripple, without = (edited("hill", mask, Study(Picture(each), READING)).pixels for each in (rgb, RGB))
    assert without[95, 210:240].mean() - with_ripple[95, 210:240].mean() < 0.1 * PAPER.mean()


def test_a_new_tree_has_a_bank_only_where_there_is_no_land():
    def spread(centre):
        """The width of what was painted below the crown."""
        change = np.abs(edited("trees", disc(centre, 16)).pixels - RGB.astype(float)).max(2) > 25
        return change[centre[1] + 26 :].any(0).sum()

    assert spread((260, 50)) > 1.3 * spread((50, 170))
