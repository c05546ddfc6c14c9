import cv2
import numpy as np
import pytest

from core_models.bounds import Bounds
from core_models.errors import InputError
from core_models.imaging import Picture
from core_models.landscape.classes import Label
from core_models.landscape.editing.edits import Edit, pasted
from core_models.landscape.editing.from_map import edits_between
from core_models.landscape.editing.masses import Masses
from core_models.landscape.editing.pipeline import carry_out
from core_models.landscape.editing.study import Study
from core_models.landscape.labelling import label_painting
from core_models.landscape.reading import Part, Reading
from tests.pictures import lab
from tests.scrolls import GROVE, HILL, PAPER, SEAL, SKY, TREE, around, scroll

RGB, READING = scroll()
STUDY = Study(Picture(RGB), READING)


def disc(centre, radius):
    return cv2.circle(np.zeros(RGB.shape[:2], np.uint8), centre, radius, 1, -1)


def edited(action, mask, study=STUDY, before=None, **fields):
    area, before = Bounds.around(mask), before or study.original
    return pasted(before, [carry_out(study, before, Edit(action, area, mask[area.slices], **fields))])


def grain(image):
    return cv2.Laplacian(image.mean(2), -1).std()


def test_a_click_selects_one_mass():
    masses = Masses(STUDY.original)
    area, mask = masses.at(*GROVE)
    assert mask.sum() == pytest.approx(disc(GROVE, 34).sum(), rel=0.1) and area.left > 240
    assert len({masses.number_at(*point) for point in (GROVE, TREE, HILL, SEAL, SKY)}) == 5
    assert masses.at(*SKY) is None and masses.at(-1, 500) is None


def test_foliage_changes_colour_and_keeps_its_strokes():
    warm = edited("recolor", disc(GROVE, 34), foliage="warm")
    cool, neutral = (edited("recolor", disc(GROVE, 34), before=warm, foliage=each) for each in ("cool", "neutral"))
    was, *now = (around(lab(each.pixels), GROVE, 24) for each in (STUDY.original, warm, cool, neutral))
    redness = [each[..., 1][was[..., 0] < 40].mean() for each in now]
    assert redness[0] > 10 and redness[1] < -3 and abs(redness[2]) < 5
    assert all(np.corrcoef(each[..., 0].ravel(), was[..., 0].ravel())[0, 1] > 0.98 for each in now)


def test_what_is_erased_becomes_the_paper_with_its_grain():
    result = edited("erase", disc(HILL, 36))
    middle = around(result.pixels, HILL, 18)
    assert np.abs(middle.mean((0, 1)) - PAPER).max() < 3
    assert grain(middle) == pytest.approx(grain(around(RGB, SKY, 30)), rel=0.2)
    assert (result.pixels == RGB)[disc(HILL, 36) == 0].all() and result.parts[HILL[::-1]] == Part.PAPER


@pytest.mark.parametrize(("tree", "like", "part"), [(GROVE, SKY, Part.PAPER), (TREE, HILL, Part.ROCK)])
def test_a_removed_tree_leaves_what_stood_behind_it(tree, like, part):
    result = edited("remove", disc(tree, 36) & (READING.parts == Part.TREES))
    now, wanted = around(result.pixels, tree, 20), around(RGB, like, 20)
    assert np.abs(now.mean((0, 1)) - wanted.mean((0, 1))).max() < 6
    assert now.mean(2).std() == pytest.approx(wanted.mean(2).std(), rel=0.35)
    assert result.parts[tree[::-1]] == part


@pytest.mark.parametrize(("action", "part"), [("hill", Part.ROCK), ("trees", Part.TREES)])
def test_what_is_added_is_painted_like_its_kind(action, part):
    result = edited(action, disc((240, 70), 32))
    now, own = around(result.pixels, (240, 64), 18), RGB[READING.parts == part]
    assert now.mean() < PAPER.mean() - 0.4 * (PAPER.mean() - own.mean())
    assert now.mean(2).std() > 0.5 * own.mean(1).std() and result.parts[64, 240] == part
    assert (now[..., 0] / now[..., 1]).max() < 1.6, "the seal's red was copied"
    assert (edited(action, disc((240, 70), 32), seed=1).pixels != result.pixels).any()


@pytest.mark.parametrize("action", ["recolor", "erase", "remove", "hill", "trees"])
def test_a_deep_scan_stays_exact_on_its_seal_and_away_from_the_edit(action):
    deep = RGB * np.uint16(256) + np.random.default_rng(0).integers(0, 256, RGB.shape, np.uint16)
    result = edited(action, disc((325, 45), 40), Study(Picture(deep), READING), foliage="warm").pixels
    changed = (result != deep).any(2)
    assert result.dtype == np.uint16 and changed.any()
    assert not changed[READING.parts == Part.WRITING].any() and not changed[:, :240].any()


def test_an_edit_on_a_seal_alone_is_refused_until_the_reading_is_corrected():
    with pytest.raises(InputError, match="left alone"):
        edited("erase", disc(SEAL, 15))
    corrected = edited("mark", disc(SEAL, 30), part=Part.ROCK)
    assert (corrected.pixels == RGB).all()
    assert around(edited("erase", disc(SEAL, 30), before=corrected).pixels, SEAL, 15)[..., 1].min() > 150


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
