"""Trees, falls, ink, things, writing and selections, with the mouse and the keys."""

import cv2
import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QPlainTextEdit, QSlider

from core_models.landscape.classes import Label
from core_models.landscape.drawing import rasterize
from core_models.landscape.drawing.masses import survey
from tests.app.studio import RIGHT
from tests.pictures import gap, saved

RIDGE = (40, 100), (70, 40), (100, 100)
AROUND = (2, 20), (150, 20), (150, 150), (2, 150)


@pytest.fixture
def blank(studio):
    studio.choose("Other Size…", (320, 160))
    return studio


@pytest.fixture
def peak(blank):
    blank.drag(*RIDGE)
    return blank


def labels(studio):
    return studio.document.layer.labels


def drawing(studio):
    return np.rint(255 * rasterize(studio.document.scene, studio.document.scene.bounds).flat())


def type_in(studio, name, text):
    for character in text:
        studio.find(QPlainTextEdit, name).insertPlainText(character)
    studio.settle()


def test_a_dab_takes_the_chosen_species_and_the_right_button_leaves_the_rock(peak):
    before = labels(peak)
    peak.keys("T")
    peak.find(QComboBox, "Kind of tree").setCurrentText("Willow")
    peak.slide("Brush size", 30)
    peak.drag((75, 70))
    assert labels(peak)[70, 75] == Label.COOL and [tree.species for tree in peak.document.layer.trees] == ["willow"]
    peak.slide("Brush size", 50)
    peak.drag((75, 70), button=RIGHT)
    assert np.array_equal(labels(peak), before)


def test_a_fall_is_drawn_and_erased_without_harming_its_mountain(peak):
    before = drawing(peak)
    peak.keys("W")
    peak.drag((70, 60), (70, 105))
    assert len(peak.document.scene.waterfalls) == 1 and gap(drawing(peak), before) > 40
    peak.keys("E")
    peak.drag((70, 80), (90, 80))
    assert gap(drawing(peak), before) == 0


def test_erasing_what_is_on_another_layer_says_so_and_chooses_it(peak):
    peak.document.add_layer("near", True)
    peak.keys("E")
    peak.drag((70, 80))
    assert "another layer" in peak.message and labels(peak)[80, 70] == Label.ROCK
    peak.drag((70, 80))
    assert labels(peak)[80, 70] == Label.CLOUD


def test_the_ink_brush_keeps_pressure_and_wetness(blank):
    blank.keys("K")
    blank.slide("Brush size", 16)
    blank.slide("Wetness", 70)
    blank.pen((20, 80), (100, 80), (140, 80), (300, 80), pressures=[0.2, 0.2, 1, 1])
    dark = (blank.export().mean(2) < 130).sum(0)
    assert 0 < dark[60] <= 0.5 * dark[170] and blank.document.scene.strokes[0].wetness == 0.7
    blank.drag((200, 40), (200, 120), button=RIGHT)
    assert not blank.document.scene.strokes


def test_a_thing_is_placed_moved_scaled_flipped_copied_and_deleted(blank):
    blank.keys("P")
    blank.push("Pavilion")
    blank.drag((80, 100), (90, 100), (100, 110))
    (thing,) = blank.document.scene.things
    assert (thing.kind, thing.x, thing.y) == ("pavilion", 100, 110)
    box = blank.document.selection.bounds(blank.document.settings)
    blank.drag((box.right, box.top), (box.right + box.width / 2, box.top - box.height / 2))
    blank.push("Flip")
    (larger,) = blank.document.scene.things
    assert larger.flipped and larger.size == pytest.approx(1.5 * thing.size, rel=0.03)
    blank.keys("Ctrl+C", "Ctrl+V", "Ctrl+D")
    assert len(blank.document.scene.things) == 3
    blank.keys("Del")
    assert len(blank.document.scene.things) == 2
    blank.keys(*["Ctrl+Z"] * 6)
    assert not blank.document.history.can_undo and not blank.document.scene.things


def test_an_inscription_is_typed_moved_edited_and_sealed(blank, landscaper):
    blank.keys("C")
    blank.drag((200, 30))
    assert QApplication.focusWidget() is blank.find(QPlainTextEdit, "Inscription")
    type_in(blank, "Inscription", "山高")
    (first,) = blank.document.scene.inscriptions
    assert first.settings.text == "山高" and first.x == pytest.approx(200, abs=3)
    blank.drag((200, 40), (150, 40), (100, 40))
    type_in(blank, "Inscription", "水")
    (second,) = blank.document.scene.inscriptions
    assert second.settings.text == "山高水" and second.bounds[:2] == first.bounds.moved(-100, 0)[:2]
    blank.push("Seal")
    type_in(blank, "Seal", "丹青")
    (seal,) = blank.document.scene.seals
    assert second.coverage(seal.bounds).max() < 0.1 < second.coverage(seal.bounds.moved(0, -20)).max()
    assert seal.x == pytest.approx(second.x, abs=2) and not blank.find(QAbstractButton, "Flip").isEnabled()
    assert gap(blank.export(), landscaper.render(blank.document.scene)) <= 1
    blank.keys("Ctrl+Z", "Ctrl+Z")
    assert not blank.document.scene.seals and blank.document.scene.inscriptions[0].settings.text == "山高"


def test_the_pointer_does_not_take_the_keyboard_from_an_inscription(blank):
    blank.keys("C")
    blank.find(QPlainTextEdit, "Inscription").setFocus()
    for widget in (blank.workspace.tabs, blank.canvas):
        QTest.mouseMove(blank.window.windowHandle(), widget.mapTo(blank.window, widget.rect().center()))
    blank.keys("B", "E")
    assert blank.document.scene.inscriptions[0].settings.text == "be"


def test_a_size_slider_gives_small_sizes_their_room(blank):
    blank.keys("S")
    bar = blank.find(QSlider, "Seal size")
    QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.rect().center())
    assert bar.value() == pytest.approx((bar.minimum() * bar.maximum()) ** 0.5, abs=2)


def test_a_seal_is_imported_and_resized(blank, tmp_path):
    impression = np.full((80, 80, 3), 245, np.uint8)
    impression[20:60, 20:60] = (190, 30, 30)
    blank.keys("S")
    blank.push("Import…", saved(tmp_path / "seal.png", impression))
    blank.slide("Seal size", 50)
    (seal,) = blank.document.scene.seals
    assert seal.height == 50 and gap(blank.export()[int(seal.y), int(seal.x)], (190, 30, 30)) < 20


def test_one_mountain_is_varied_and_the_other_is_kept(peak):
    peak.drag((220, 100), (250, 40), (280, 100))
    before = drawing(peak)
    peak.keys("Q")
    peak.drag((250, 80))
    assert gap(drawing(peak)[:, :140], before[:, :140]) == 0 and gap(drawing(peak)[:, 180:], before[:, 180:]) > 60


def test_a_mountain_is_varied_by_a_click_on_what_is_drawn_outside_its_labels(peak):
    outside = cv2.dilate(labels(peak), np.ones((5, 5))) == 0
    darkness = (1 - rasterize(peak.document.scene, peak.document.scene.bounds).flat().mean(2)) * outside
    y, x = np.unravel_index(cv2.blur(darkness, (3, 3)).argmax(), darkness.shape)
    seed = survey(peak.document.layer).masses[0].seed
    peak.keys("Q")
    peak.drag((int(x), int(y)))
    assert outside[y, x] and survey(peak.document.layer).masses[0].seed != seed


def test_a_moved_mountain_keeps_its_brushwork_its_trees_and_its_place_among_the_others(peak):
    peak.keys("T")
    peak.slide("Brush size", 24)
    peak.drag((80, 60))
    before, seed = drawing(peak), survey(peak.document.layer).masses[0].seed
    peak.keys("V")
    peak.drag((60, 90), (100, 90), (220, 90))
    assert gap(drawing(peak)[:, 160:], before[:, :160]) <= 2 and not labels(peak)[:, :160].any()
    peak.keys("A")
    peak.drag((180, 140), (220, 100), (260, 140))
    peak.keys("V")
    peak.drag((228, 50), (218, 50))
    assert [mass.seed == seed for mass in survey(peak.document.layer).masses] == [True, False]


def test_a_selection_confines_painting_and_clears_with_delete(peak):
    peak.keys("M")
    peak.drag((70, 10), (200, 10), (200, 150), (70, 150))
    before = labels(peak)
    peak.keys("5")
    peak.drag((10, 30), (300, 30))
    peak.keys("A")
    peak.drag((120, 120), (200, 60), (280, 120))
    changed = np.flatnonzero((labels(peak) != before).any(0))
    assert (changed[0], changed[-1]) == pytest.approx((70, 200), abs=1)
    peak.keys("Del")
    assert not labels(peak)[12:148, 72:198].any() and np.array_equal(labels(peak)[:, :68], before[:, :68])


def test_a_selection_is_copied_flipped_and_scaled(blank):
    blank.drag((40, 100), (50, 40), (110, 100))
    original = labels(blank) > 0
    blank.keys("M")
    blank.drag(*AROUND)
    blank.keys("Ctrl+C", "Ctrl+V")
    blank.drag((90, 100), (150, 90), (226, 76))
    assert np.array_equal(labels(blank)[:, :160] > 0, original[:, :160])
    assert np.array_equal(labels(blank)[:, 160:] > 0, original[:, :160])
    blank.keys("H")
    assert np.argwhere(labels(blank)[:, 160:])[0, 1] == pytest.approx(152 - np.argwhere(original)[0, 1], abs=4)
    blank.keys(",", ",")
    assert np.count_nonzero(labels(blank)[:, 160:]) == pytest.approx(original.sum() / 1.15**4, rel=0.04)


def test_without_a_selection_copy_takes_the_result_and_paste_a_picture(peak):
    peak.keys("M")
    peak.drag(*AROUND)
    peak.keys("Ctrl+C", "Esc", "Ctrl+C")
    assert QApplication.clipboard().image().size().toTuple() == (320, 160)
    peak.keys("Ctrl+V")
    assert "is not a label map" in peak.message and len(survey(peak.document.layer).masses) == 1
