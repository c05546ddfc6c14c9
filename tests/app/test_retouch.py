"""Finding damage, cloning, healing and bringing the scan back, in the window."""

import cv2
import numpy as np
import pytest

from core_models.imaging import read_picture
from desktop_app.cli.main import main
from tests.app.studio import LEFT, RIGHT
from tests.pictures import deepened, error, grey, noise, portrait, saved

TRUTH = grey(portrait())[:256, 96:352]
SPECKS = [(225, 75), (215, 30), (230, 120), (22, 60)]
DUSTY = TRUTH.copy()
for speck in SPECKS:
    cv2.circle(DUSTY, speck, 2, 255 if TRUTH[speck[::-1]] < 128 else 0, -1, cv2.LINE_AA)
# Fine texture on a slope from dark to light.
CLOTH = deepened(np.uint8(np.linspace(40, 200, 300) + noise((80, 300)) // 16))


def specks_left(pixels):
    return [(x, y) for x, y in SPECKS if abs(int(pixels[y, x, 0]) - int(TRUTH[y, x])) > 35]


@pytest.fixture
def found(studio, tmp_path):
    studio.open("Repair", saved(tmp_path / "dusty.png", DUSTY))
    studio.push("Find Damage")
    return studio


def test_found_damage_is_repaired_as_the_command_line_cleans_it(found, tmp_path, capsys):
    marked = found.document.brushed.dense()
    found.keys("Return")
    result = found.export()
    assert specks_left(result) == [] and marked.mean() < 0.01
    assert np.array_equal(result[~marked, 0], DUSTY[~marked])
    for verb in ("repair", "restore"):
        assert main([verb, str(tmp_path / "dusty.png"), "--clean", "-o", str(tmp_path / f"{verb}.png")]) == 0
        assert np.array_equal(read_picture(tmp_path / f"{verb}.png").pixels, result)
        assert "removed unattended" in capsys.readouterr().err
    assert found.document.steps[0].notes == ()


def test_corrections_outlast_the_sensitivity_slider_and_undo_follows_it(found):
    found.slide("Brush size", 16)
    found.drag(SPECKS[0], button=RIGHT)
    found.drag((10, 10))
    corrected, counts = found.document.brushed.dense(), []
    for sensitivity in (0, 100):
        found.slide("Sensitivity", sensitivity)
        mask = found.document.mask.values
        assert mask[10, 10] and not mask[SPECKS[0][::-1]]
        counts.append(mask.sum())
    assert counts[0] < corrected.sum() < counts[1]
    found.keys("Ctrl+Z", "Ctrl+Z")
    assert np.array_equal(found.document.mask.values, corrected) and found.editor.damage.settings.sensitivity == 50
    found.keys("Return")
    assert specks_left(found.export()) == SPECKS[:1]


@pytest.mark.parametrize(("key", "button"), [("E", LEFT), ("B", RIGHT)])
def test_a_click_takes_a_whole_mark_out_and_a_drag_only_what_it_passes(found, key, button):
    before = found.document.brushed.dense()
    found.slide("Brush size", 3)
    found.drag((10, 240), (200, 240))
    found.keys(key)
    found.drag((100, 235), (100, 245), button=button)
    assert found.document.mask.values[240, [20, 100, 190]].tolist() == [1, 0, 1]
    found.keys("Ctrl+Z")
    found.drag((20, 240), button=button)
    assert np.array_equal(found.document.mask.values, before)
    found.keys("Ctrl+Z")
    assert found.document.mask.values[240, 10:200].all()


def test_found_marks_are_still_found_ones_when_the_project_is_opened_again(found, start, tmp_path):
    found.choose("Save Project", tmp_path / "marked.ora")
    later = start()
    later.drop(tmp_path / "marked.ora")
    later.keys("Return")
    assert [step.title for step in later.document.steps] == ["Dust and scratches"]


def test_cleaning_a_photo_with_nothing_wrong_changes_nothing(tmp_path):
    flat = saved(tmp_path / "flat.png", np.full((64, 64), 90, np.uint8))
    assert main(["repair", str(flat), "--clean", "-o", str(tmp_path / "out.png")]) == 0
    assert (read_picture(tmp_path / "out.png").pixels == 90).all()
    assert main(["repair", str(flat), "-o", str(tmp_path / "neither.png")]) == 2


def test_the_scan_is_brought_back_under_part_of_a_repair(found):
    found.keys("Return", "H")
    cleaned = found.export()
    found.slide("Brush size", 20)
    found.drag(SPECKS[1])
    result, near = found.export(), np.s_[18:42, 203:227]
    assert specks_left(result) == [SPECKS[1]] and not found.document.snapshot().invented.dense()[25:36, 210:221].any()
    result[near] = cleaned[near]
    assert np.array_equal(result, cleaned)


def test_each_stroke_can_be_repaired_as_it_ends(studio, tmp_path):
    studio.open("Repair", saved(tmp_path / "dusty.png", DUSTY))
    studio.push("Repair as each stroke ends")
    studio.slide("Brush size", 9)
    studio.drag(SPECKS[0])
    assert specks_left(studio.export()) == SPECKS[1:]


@pytest.fixture
def cloning(studio, tmp_path):
    studio.open("Repair", saved(tmp_path / "cloth.tif", CLOTH))
    studio.keys("S")
    studio.slide("Brush size", 30)
    studio.pen((50, 40))
    return studio


@pytest.mark.parametrize("mirror", [False, True])
def test_a_clone_is_an_exact_copy_inside_its_soft_edge(cloning, mirror):
    for name in ["Match the surrounding tone"] + ["Mirror the source"] * mirror:
        cloning.push(name)
    cloning.pen((240, 40), (260, 40))
    result = cloning.export("out.tif")[..., 0]
    assert np.array_equal(result[35:45, 240:260], CLOTH[35:45, 50:30:-1] if mirror else CLOTH[35:45, 50:70])
    assert np.array_equal(result[:, :224], CLOTH[:, :224])


def test_a_heal_takes_the_sources_texture_and_the_surrounding_tone(cloning):
    cloning.pen((240, 40), (260, 40))
    healed = cloning.export("out.tif")[32:48, 240:260, 0].astype(float)
    assert healed.mean() == pytest.approx(CLOTH[32:48, 240:260].mean(), rel=0.02)
    assert error(np.diff(healed), np.diff(CLOTH[32:48, 50:70].astype(float))) < 0.1 * np.diff(healed).std()
