import cv2
import numpy as np
import pytest

from core_models import hub
from core_models.bounds import Bounds
from core_models.colorize.regions.sam import Sam
from core_models.errors import InputError
from core_models.imaging import Picture
from core_models.landscape.classes import Label
from core_models.landscape.editing import outlines
from core_models.landscape.editing.edits import Edit, Patch, pasted
from core_models.landscape.editing.from_map import edits_between
from core_models.landscape.editing.masses import Masses
from core_models.landscape.editing.pipeline import carry_out
from core_models.landscape.editing.single_trees import tree_at
from core_models.landscape.editing.strays import with_strays
from core_models.landscape.editing.study import Study
from core_models.landscape.labelling import label_painting
from core_models.landscape.reading import Part, Reading
from core_models.landscape.reading.close_up import CloseUp
from core_models.runtime.device import CPU
from tests.pictures import lab
from tests.scrolls import GROVE, HILL, PAPER, SEAL, SKY, TREE, around, known_close_up, scroll

RGB, READING = scroll()
STUDY = Study(Picture(RGB), READING)


@pytest.fixture(autouse=True)
def _known_close_ups(monkeypatch):
    monkeypatch.setattr(Study, "close_up", known_close_up)


def disc(centre, radius):
    return cv2.circle(np.zeros(RGB.shape[:2], np.uint8), centre, radius, 1, -1)


def edited(action, mask, study=STUDY, before=None, **fields):
    area, before = Bounds.around(mask), before or study.original
    return pasted(before, [carry_out(study, before, Edit(action, area, mask[area.slices], **fields))])


def grain(image):
    return cv2.Laplacian(image.mean(2), -1).std()


def test_a_click_selects_one_mass():
    masses = Masses(STUDY.original, 1)
    area, mask = masses.at(*GROVE)
    assert mask.sum() == pytest.approx(disc(GROVE, 38).sum(), rel=0.1) and area.left > 240
    assert len({masses.number_at(*point) for point in (GROVE, TREE, HILL, SEAL, SKY)}) == 5
    assert masses.at(*SKY) is None and masses.at(-1, 500) is None


def test_foliage_changes_colour_and_keeps_its_strokes():
    warm = edited("recolor", disc(GROVE, 34), foliage="warm")
    cool, neutral = (edited("recolor", disc(GROVE, 34), before=warm, foliage=each) for each in ("cool", "neutral"))
    was, *now = (around(lab(each.pixels), GROVE, 24) for each in (STUDY.original, warm, cool, neutral))
    redness = [each[..., 1][was[..., 0] < 40].mean() for each in now]
    assert redness[0] > 8 and redness[1] < -2 and abs(redness[2]) < 5
    assert all(np.corrcoef(each[..., 0].ravel(), was[..., 0].ravel())[0, 1] > 0.9 for each in now)


def test_on_a_blue_green_painting_the_leaves_turn_and_the_ground_between_them_does_not():
    rgb, parts = np.full_like(RGB, (95, 110, 60)), READING.parts
    rgb[parts == Part.ROCK] = 40, 110, 150
    leaves = (np.random.default_rng(0).random((70, 100)) < 0.3).repeat(4, 0).repeat(4, 1) & (disc(GROVE, 30) > 0)
    rgb[leaves] = 40, 50, 30
    study = Study(Picture(rgb), READING)
    redness = lab(edited("recolor", disc(GROVE, 36), study, foliage="warm").pixels)[..., 1] - lab(rgb)[..., 1]
    assert study.palette.is_mineral and redness[leaves].mean() > 10
    assert redness[~leaves & (disc(GROVE, 36) > 0)].mean() < 0.3 * redness[leaves].mean()


def two_trees():
    """A study in ink of a bare tree, whose limb crosses a far ridge and passes behind a pine's crown."""
    tone, parts = np.ones(RGB.shape[:2], np.float32), np.zeros(RGB.shape[:2], np.uint8)
    tone[110:150, :190], parts[110:150, :190] = 0.8, Part.ROCK
    cv2.line(tone, (100, 100), (260, 170), 0.5, 9)
    for end in (60, 140), (90, 160), (140, 75), (70, 80):
        cv2.line(tone, (100, 100), end, 0.4, 3)
    cv2.circle(tone, (270, 170), 45, 0.25, -1)
    for angle in np.arange(0, 6.28, 0.2):
        cv2.line(tone, (270, 170), (round(270 + 53 * np.cos(angle)), round(170 + 53 * np.sin(angle))), 0.25, 2)
    parts[(disc((125, 120), 80) | disc((270, 170), 80)) > 0] = Part.TREES
    rgb = tone[..., None] * np.random.default_rng(0).normal(1, 0.01, (*tone.shape, 1)) * (215, 205, 185)
    return Study(Picture(rgb.astype(np.uint8)), Reading(parts, 1.0, False))


def clicked(study, point):
    area, mask = Masses(study.original, 1).at(*point)
    return Edit("mark", area, mask).over(study.original.area).astype(np.uint8)


def test_autumn_has_several_pigments_and_keeps_trunks_accents_and_paper(monkeypatch):
    monkeypatch.undo()  # The encoder itself finds the trunk.
    tone, parts = np.ones(RGB.shape[:2], np.float32), disc((200, 140), 110) * np.uint8(Part.TREES)
    dabs = np.mgrid[126:280:12, 80:150:12].reshape(2, -1).T + np.random.default_rng(0).integers(-2, 3, (78, 2))
    for x, y in dabs.tolist():
        cv2.circle(tone, (x, y), 3, 0.4, -1)
    cv2.line(tone, (200, 160), (206, 235), 0.4, 5)
    study = Study(Picture((tone[..., None] * (215, 205, 185)).astype(np.uint8)), Reading(parts, 1.0, False))
    was, now = lab(study.original.pixels), lab(edited("recolor", disc((200, 140), 110), study, foliage="warm").pixels)
    _, a, b = now[dabs[:, 1], dabs[:, 0]].T
    hues = np.degrees(np.arctan2(b, a))[a > 5]
    assert 0.5 < len(hues) / len(dabs) < 0.9 and np.ptp(hues) > 25
    assert np.abs(now - was)[165:230].max() < 1, "the trunk was coloured"
    assert np.abs(now - was)[cv2.erode(tone, np.ones((7, 7))) == 1].max() < 1, "a stain between the leaves"


def test_needles_stay_ink_and_get_pigment_among_them_but_not_on_the_cliff(monkeypatch):
    monkeypatch.undo()
    tone, parts = np.ones(RGB.shape[:2], np.float32), disc((200, 140), 120) * np.uint8(Part.TREES)
    for x, y, turn in np.random.default_rng(0).uniform((130, 110, -1), (230, 140, 1), (260, 3)).tolist():
        cv2.line(tone, (int(x), int(y)), (int(x + 7 * turn), int(y - 7)), 0.25, 1)
    cv2.line(tone, (150, 190), (280, 160), 0.4, 2)
    study = Study(Picture((tone[..., None] * (215, 205, 185)).astype(np.uint8)), Reading(parts, 1.0, False))
    red, gold = (lab(edited("recolor", parts // 2, study, foliage="warm", seed=seed).pixels) for seed in (0, 1))
    crown, needles = red[110:132, 135:225], tone[110:132, 135:225] < 1
    assert np.median(np.linalg.norm(crown[~needles] - red[0, 0], axis=1)) > 6 and np.median(crown[needles, 0]) < 32
    assert np.abs(red - lab(study.original.pixels))[155:].max() < 1
    assert np.median(np.linalg.norm(red - gold, axis=2)[110:132, 135:225][~needles]) > 3.5


def test_a_pale_tree_turns_beside_a_black_one():
    tone, parts = np.ones(RGB.shape[:2], np.float32), disc((200, 140), 130) * np.uint8(Part.TREES)
    for x, y in np.mgrid[100:300:11, 100:180:11].reshape(2, -1).T.tolist():
        cv2.circle(tone, (x, y), 4, 0.2 if x < 200 else 0.85, -1)
    study = Study(Picture((tone[..., None] * (215, 205, 185)).astype(np.uint8)), Reading(parts, 1.0, False))
    redness = lab(edited("recolor", parts // 2, study, foliage="warm").pixels)[..., 1]
    assert (redness[:, 225:][tone[:, 225:] < 1] > 4).mean() > 0.6


def test_the_close_up_keeps_colour_off_a_hut_until_it_is_marked_as_trees(monkeypatch):
    def all_huts(rgb, *_):
        odds = np.tile(np.eye(len(Part), dtype=np.float32)[Part.THINGS], (40, 40, 1))
        return CloseUp(odds, odds[..., 0].copy(), odds.copy())

    monkeypatch.undo()
    monkeypatch.setattr("core_models.landscape.editing.study.read_closely", all_huts)
    with pytest.raises(InputError, match="No leaves"):
        edited("recolor", disc(GROVE, 34), Study(Picture(RGB), READING), foliage="warm")
    marks = (Edit("mark", Bounds.of(RGB), disc(GROVE, 36), part=Part.TREES),)
    now = edited("recolor", disc(GROVE, 34), Study(Picture(RGB), READING, marks), foliage="warm").pixels
    assert around(lab(now) - lab(RGB), GROVE, 20)[..., 1].mean() > 8


def test_a_tree_that_was_turned_to_autumn_leaves_no_colour_when_removed():
    study = two_trees()
    mask = clicked(study, (100, 100))
    result = edited("remove", mask, study, edited("recolor", mask, study, foliage="warm"))
    assert lab(result.pixels)[60:170, 40:200, 1].max() < lab(study.original.pixels)[..., 1].max() + 2


def test_a_click_takes_a_limb_as_far_as_the_crown_that_hides_it():
    mask = clicked(two_trees(), (100, 100))
    assert mask[135, 180] and mask[146, 205] and not mask[disc((270, 170), 43) > 0].any()


def test_a_removed_tree_leaves_the_wash_behind_it_and_its_neighbour():
    study = two_trees()
    result, crown = edited("remove", clicked(study, (100, 100)), study).pixels, disc((270, 170), 43) > 0
    assert np.abs(result[120:142, 40:125, 0] / 215 - 0.8).max() < 0.08
    assert result[60:170, 40:200, 0].min() > 0.72 * 215
    assert (result == study.original.pixels)[crown].all()


@pytest.mark.parametrize("part", [Part.ROCK, Part.PAPER, Part.THINGS, Part.WRITING])
def test_a_boat_or_a_seal_is_not_copied_by_a_removal_however_it_was_read(part):
    rgb = (np.random.default_rng(0).normal(1, 0.01, (*RGB.shape[:2], 1)) * PAPER).astype(np.uint8)
    tree, boats = disc((200, 140), 35), sum(disc((x, y), 6) for x in range(40, 400, 80) for y in (50, 230))
    rgb[tree > 0], rgb[boats > 0] = 0.3 * PAPER, 0.8 * PAPER
    marks = (Edit("mark", Bounds.of(rgb), boats, part=part),)
    study = Study(Picture(rgb), Reading(tree * np.uint8(Part.TREES), 1.0, False), marks)
    assert edited("remove", disc((200, 140), 38), study).pixels[tree > 0, 0].min() > 0.93 * PAPER[0]


def test_a_boat_that_a_trees_outline_cuts_across_stays_and_one_within_it_goes():
    tone, parts = np.ones(RGB.shape[:2], np.float32), disc((200, 100), 50) * np.uint8(Part.TREES)
    tone[disc((200, 100), 45) > 0] = tone[168:172, 120:200] = 0.3
    parts[160:180, 110:205] = Part.THINGS
    study = Study(Picture((tone[..., None] * PAPER).astype(np.uint8)), Reading(parts, 1.0, False))
    now = edited("remove", disc((200, 115), 70), study).pixels[..., 0] / PAPER[0]
    assert now[168:172, 120:200].max() < 0.35 and now[:150].min() > 0.9
    assert edited("remove", disc((180, 125), 95), study).pixels[..., 0].min() > 0.9 * PAPER[0]


def test_a_grove_ends_at_water_that_was_read_as_trees():
    tone, parts = np.ones(RGB.shape[:2], np.float32), disc((200, 140), 110) * np.uint8(Part.TREES)
    for x, y in np.mgrid[130:271:6, 70:211:6].reshape(2, -1).T.tolist():
        if abs(y - 140) > 12:
            cv2.circle(tone, (x, y), 2, 0.4, -1)
    mask = clicked(Study(Picture((tone[..., None] * PAPER).astype(np.uint8)), Reading(parts, 1.0, False)), (200, 100))
    assert mask[70:125, 135:265].all() and not mask[158:210, 135:265].any()


def test_a_tree_as_pale_as_a_wash_is_removed_too():
    rgb = RGB.copy()
    rgb[disc(GROVE, 36) > 0] = PAPER
    rgb[disc(GROVE, 25) > 0] = 0.85 * PAPER
    result = edited("remove", disc(GROVE, 34), Study(Picture(rgb), READING))
    assert np.abs(around(result.pixels, GROVE, 15).mean((0, 1)) - PAPER).max() < 6


def test_a_flaw_within_rock_is_removed_to_rock_and_a_narrow_erasure_keeps_its_wash():
    removed, erased = (edited(action, disc(HILL, size)) for action, size in (("remove", 12), ("erase", 6)))
    rock = around(RGB, HILL, 20).mean()
    assert removed.parts[HILL[::-1]] == Part.ROCK
    assert all(around(each.pixels, HILL, 5).mean() < (rock + PAPER.mean()) / 2 for each in (removed, erased))


@pytest.mark.parametrize("action", ["remove", "erase"])
def test_no_dab_of_a_neighbour_is_cut_in_half_or_left_in_a_smudge(action):
    tone, parts = np.ones(RGB.shape[:2], np.float32), disc((200, 140), 120) * np.uint8(Part.TREES)
    for x, y in np.mgrid[141:240:9, 90:190:9].reshape(2, -1).T.tolist():
        cv2.circle(tone, (x, y), 3, 0.5, -1)
    rgb, mask = (tone[..., None] * PAPER).astype(np.uint8), np.zeros_like(parts)
    mask[70:210, 186:260] = 1
    now = edited(action, mask, Study(Picture(rgb), Reading(parts, 1.0, False))).pixels[..., 0] / PAPER[0]
    assert (now[90:190:9, 188] < 0.6).mean() > 0.8 and now[90:190, 210:250].min() > 0.8
    between = now[70:210, 187:260][tone[70:210, 187:260] == 1]
    # Remove may finish the crown with new dabs.
    assert between.min() > 0.95 if action == "erase" else ((between > 0.65) & (between < 0.92)).mean() < 0.02


def test_a_click_takes_a_treetop_that_the_reading_cut_off():
    parts = READING.parts.copy()
    parts[: GROVE[1] - 16][disc(GROVE, 40)[: GROVE[1] - 16] > 0] = Part.ROCK
    mask = clicked(Study(Picture(RGB), Reading(parts, READING.zoom, False)), GROVE)
    assert mask[(disc(GROVE, 34) > 0) & (lab(RGB)[..., 0] < 40)].all()


@pytest.mark.parametrize("action", ["recolor", "remove"])
def test_nothing_changes_outside_the_selection(action):
    half = disc(TREE, 36)
    half[:, TREE[0] :] = 0
    changed = (edited(action, half, foliage="warm").pixels != RGB).any(2)
    assert changed.any() and not changed[half == 0].any()


def test_a_ridge_goes_on_crisply_behind_a_removed_tree():
    rows, columns = np.indices(RGB.shape[:2])
    below = rows - 120 - 12 * np.sin(columns / 40)
    tone, parts = np.where(below > 0, 0.7, 1), np.where(below > 0, Part.ROCK, Part.PAPER).astype(np.uint8)
    tone[disc((200, 110), 22) > 0], parts[disc((200, 110), 26) > 0] = 0.3, Part.TREES
    study = Study(Picture((tone[..., None] * (215, 205, 185)).astype(np.uint8)), Reading(parts, 1.0, False))
    now = edited("remove", disc((200, 110), 27), study).pixels[80:140, 185:215, 0] / 215
    assert now.min() > 0.6 and np.median((now[:-3] - now[3:]).max(0)) > 0.2


def test_a_click_takes_one_tree_of_a_grove_with_its_twig_and_its_root(monkeypatch):
    monkeypatch.setattr(outlines, "_SPOTS", 6)
    monkeypatch.setattr(outlines, "_PAIRS", 3)
    tone = np.ones(RGB.shape[:2], np.float32)
    for x, shade in ((150, 0.3), (240, 0.5)):
        cv2.ellipse(tone, ((x, 120), (70, 130), 0), shade, -1)
        cv2.line(tone, (x, 150), (x, 240), shade, 7)
    cv2.line(tone, (120, 110), (92, 95), 0.3, 2)
    parts = cv2.rectangle(np.zeros(tone.shape, np.uint8), (80, 40), (290, 245), int(Part.TREES), -1)
    painting = Patch(Bounds.of(tone), (tone[..., None] * (215, 205, 185)).astype(np.uint8), parts)
    area, mask = tree_at(Sam(lambda: hub.fetch(hub.SAM2), CPU), painting, 1, 150, 90)
    tree = Edit("mark", area, mask).over(painting.area)
    assert tree[tone == np.float32(0.3)].all() and not tree[tone == 0.5].any()


def test_a_long_bough_goes_with_its_trunk_and_a_neighbours_stays():
    tone, parts = np.ones(RGB.shape[:2], np.float32), np.full(RGB.shape[:2], Part.TREES, np.uint8)
    ours, theirs = (cv2.line(np.zeros_like(parts), (x, 60), (x, 220), 1, 9) > 0 for x in (170, 300))
    tone[ours | theirs] = tone[80:83, 15:170] = tone[120:123, 200:300] = 0.3
    area, mask = with_strays(Patch(Bounds.of(tone), (tone[..., None] * PAPER).astype(np.uint8), parts), ours, theirs, 1)
    tree = Edit("mark", area, mask).over(Bounds.of(tone))
    assert tree[80:83, 15:170].all() and not tree[:, 195:].any()


def test_a_tree_with_nothing_round_it_to_copy_gives_way_to_paper():
    result = edited(
        "remove", np.ones_like(READING.parts), Study(Picture(RGB), Reading(READING.parts * 0 + 2, 1.0, False))
    )
    assert around(result.pixels, GROVE, 20).min() > 0.8 * PAPER.min() and not result.parts.any()


def test_what_is_erased_becomes_the_paper_with_its_grain():
    result = edited("erase", disc(HILL, 36))
    middle = around(result.pixels, HILL, 18)
    assert np.abs(middle.mean((0, 1)) - PAPER).max() < 3
    assert grain(middle) == pytest.approx(grain(around(RGB, SKY, 30)), rel=0.2)
    assert (result.pixels == RGB)[disc(HILL, 36) == 0].all() and result.parts[HILL[::-1]] == Part.PAPER


@pytest.mark.parametrize(("tree", "like", "part"), [(GROVE, SKY, Part.PAPER), (TREE, HILL, Part.ROCK)])
def test_a_removed_tree_leaves_what_stood_behind_it(tree, like, part):
    wanted, contrasts = around(RGB, like, 20), []
    for seed in range(4):
        result = edited("remove", disc(tree, 36) & (READING.parts == Part.TREES), seed=seed)
        now = around(result.pixels, tree, 20)
        assert np.abs(now.mean((0, 1)) - wanted.mean((0, 1))).max() < 6 and result.parts[tree[::-1]] == part
        contrasts.append(now.mean(2).std() / wanted.mean(2).std())
    # The hill's own squares of this size have from 0.77 to 1.08. The search favours plain pieces, so a fill has less.
    assert np.mean(contrasts) == pytest.approx(1, abs=0.3) and min(contrasts) > 0.55


@pytest.mark.parametrize(("action", "part", "y"), [("hill", Part.ROCK, 225), ("trees", Part.TREES, 70)])
def test_what_is_added_nearby_is_painted_like_its_kind(action, part, y):
    bare = edited("erase", disc((240, y), 60)) if action == "hill" else None
    result, other = (edited(action, disc((240, y), 32), before=bare, seed=seed) for seed in (0, 1))
    now, own = around(result.pixels, (240, y - 6), 18), RGB[READING.parts == part]
    assert now.mean() < PAPER.mean() - 0.4 * (PAPER.mean() - own.mean())
    assert now.mean(2).std() > 0.4 * own.mean(1).std() and result.parts[y - 6, 240] == part
    assert (now[..., 0] / now[..., 1]).max() < 1.6, "the seal's red was copied"
    assert (other.pixels != result.pixels).any()


@pytest.mark.parametrize("action", ["recolor", "erase", "remove", "hill", "trees"])
def test_a_deep_scan_stays_exact_on_its_seal_and_away_from_the_edit(action):
    deep = RGB * np.uint16(256) + np.random.default_rng(0).integers(0, 256, RGB.shape, np.uint16)
    deep[35:65, 295:325] = around(deep, GROVE, 15)  # Leaves, for there to be something to recolour.
    reading = Reading(np.where(disc((310, 50), 15), np.uint8(Part.TREES), READING.parts), 1.0, False)
    result = edited(action, disc((325, 45), 40), Study(Picture(deep), reading), foliage="warm").pixels
    changed = (result != deep).any(2)
    assert result.dtype == np.uint16 and changed.any()
    assert not changed[READING.parts == Part.WRITING].any() and not changed[:, :240].any()


def test_an_edit_on_a_seal_alone_is_refused_until_the_reading_is_corrected():
    with pytest.raises(InputError, match="left alone"):
        edited("erase", disc(SEAL, 15))
    corrected = edited("mark", disc(SEAL, 30), part=Part.ROCK)
    assert (corrected.pixels == RGB).all()
    assert around(edited("erase", disc(SEAL, 30), before=corrected).pixels, SEAL, 15)[..., 1].min() > 150


def test_autumn_on_bare_paper_says_that_it_found_no_leaves():
    with pytest.raises(InputError, match="No leaves"):
        edited("recolor", disc(SKY, 20), foliage="warm")


def test_the_original_is_brought_back():
    result = edited("restore", disc(GROVE, 60), before=edited("erase", disc(GROVE, 40)))
    assert (result.pixels == RGB).all() and (result.parts == READING.parts).all()


@pytest.mark.parametrize(("action", "lacking"), [("hill", Part.ROCK), ("trees", Part.TREES)])
def test_what_the_painting_lacks_cannot_be_added(action, lacking):
    reading = Reading(np.where(READING.parts == lacking, 0, READING.parts), 1.0, False)
    with pytest.raises(InputError, match="no "):
        edited(action, disc(SKY, 30), Study(Picture(RGB), reading))


def test_a_changed_map_is_understood():
    before = label_painting(RGB / np.float32(255))
    after = before.copy()
    after[(disc(GROVE, 40) > 0) & (before >= Label.FREEHAND)] = Label.WARM
    strokes = [(TREE, 24, Label.ROCK), (HILL, 20, Label.CLOUD), (SKY, 25, Label.ROCK), ((60, 50), 20, Label.COOL)]
    for point, radius, label in [*strokes, (SEAL, 18, Label.CLOUD), ((300, 100), 1, Label.ROCK)]:
        after[disc(point, radius) > 0] = label
    edits = edits_between(before, after, READING)
    meant = [("erase", None), ("remove", None), ("recolor", "warm"), ("hill", None), ("trees", "cool")]
    assert [(edit.action, edit.foliage) for edit in edits] == meant
    for edit, (x, y) in zip(edits, (HILL, TREE, GROVE, SKY, (60, 50)), strict=True):
        assert edit.over(Bounds.of(RGB))[y, x]
    assert edits_between(before, before, READING) == []


def test_a_scrap_of_foliage_apart_from_the_grove_stays_ink_unless_it_is_selected_alone():
    rgb, parts, scrap = RGB.copy(), READING.parts.copy(), disc((290, 110), 7)
    rgb[scrap > 0], parts[scrap > 0] = np.roll(RGB, -80, 0)[scrap > 0], Part.TREES
    study = Study(Picture(rgb), Reading(parts, 1.0, False))
    both, alone = (edited("recolor", each, study, foliage="warm").pixels for each in (scrap | disc(GROVE, 34), scrap))
    assert np.abs(both.astype(int) - rgb)[scrap > 0].max() < 5 < np.abs(alone.astype(int) - rgb)[scrap > 0].mean()
