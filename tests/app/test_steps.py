"""One photo in both workspaces, and its steps."""

import cv2
import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QListWidget, QSlider

from core_models.imaging import read_picture
from desktop_app.cli.main import main
from tests.app.studio import LEFT
from tests.pictures import gap, lab, mean_chroma, saved, small_photo

DO_IT_FIRST, AS_IT_IS = 0, 1
FIRST, SECOND = ((20, 100), (60, 110)), ((80, 20), (110, 30))
SCAN = cv2.line(cv2.line(small_photo(128), *FIRST, 255, 2), *SECOND, 255, 2)


@pytest.fixture
def worked(studio, tmp_path):
    """Two repairs, then colour with a hint."""
    studio.open("Repair", saved(tmp_path / "scan.png", SCAN))
    studio.slide("Brush size", 7)
    for ends in (FIRST, SECOND):
        studio.drag(*ends)
        studio.keys("Return")
    studio.push("Send to Colorize")
    studio.drag((100, 120))
    return studio


def rows(studio):
    steps = studio.find(QListWidget, "Steps")
    return [steps.item(index) for index in range(steps.count())]


def click_row(studio, index, on_box=False):
    steps = studio.find(QListWidget, "Steps")
    box = steps.visualItemRect(steps.item(index))
    QTest.mouseClick(steps.viewport(), LEFT, pos=QPoint(box.left() + 10, box.center().y()) if on_box else box.center())
    studio.settle()


def is_scratched(pixels, ends):
    x, y = np.mean(ends, 0).astype(int)
    return lab(pixels)[y, x, 0] > 99


def test_going_back_to_repair_keeps_the_hints_and_before_is_the_scan(worked):
    hints = worked.editor.hints.all
    worked.keys("F3")
    worked.drag((10, 10))
    worked.keys("Return")
    worked.push("Send to Colorize")
    assert len(hints) == 1 and worked.editor.hints.all == hints and not worked.questions
    assert [row.text() for row in rows(worked)] == ["Brushed repair", "Brushed repair 2", "Brushed repair 3", "Colour"]
    assert worked.seen((40, 105)).max() < 250
    worked.keys("\\")
    assert worked.seen((40, 105)).tolist() == [255] * 3


def test_next_week_any_step_is_hidden_changed_or_removed(start, worked, tmp_path):
    result = worked.export()
    worked.push("Save Project", tmp_path / "a.ora")
    later = start()
    later.drop(tmp_path / "a.ora")
    assert later.window.windowTitle().startswith("a.ora")
    click_row(later, 0, on_box=True)
    assert rows(later)[0].checkState() == Qt.CheckState.Unchecked
    assert [is_scratched(later.export(), ends) for ends in (FIRST, SECOND)] == [True, False]
    click_row(later, 0, on_box=True)
    assert np.array_equal(later.export(), result)
    click_row(later, 2)
    later.push("Remove")
    assert later.export("grey.png", AS_IT_IS).shape[2] == 1
    click_row(later, 1)
    later.push("Back to Mask")
    assert later.workspace.task == "repair" and later.document.mask.values[25, 95]
    assert [is_scratched(later.export("a.png", AS_IT_IS), ends) for ends in (FIRST, SECOND)] == [False, True]
    later.keys("Ctrl+Z")
    click_row(later, 0)
    later.push("Remove")
    assert [row.text() for row in rows(later)] == ["Brushed repair 2"]
    later.keys("Ctrl+Z", "Ctrl+Z")
    assert np.array_equal(later.export(), result)


def test_looking_at_colorize_adds_no_colour(studio, tmp_path):
    studio.open("Repair", saved(tmp_path / "scan.png", SCAN))
    studio.keys("F2")
    assert np.array_equal(studio.export("grey.png", AS_IT_IS)[..., 0], SCAN) and not studio.document.is_modified
    assert studio.questions[0] == "This photo is not colorized yet."
    assert mean_chroma(studio.export("coloured.png", DO_IT_FIRST)) > 3
    studio.keys("Ctrl+Z")
    studio.push("Colorize This Photo")
    assert mean_chroma(studio.export()) > 3


def test_the_command_line_exports_a_project_as_the_window_does(worked, tmp_path):
    worked.push("Save Project", tmp_path / "a.ora")
    assert main(["restore", str(tmp_path / "a.ora"), "-o", str(tmp_path / "out.tif")]) == 0
    assert np.array_equal(read_picture(tmp_path / "out.tif").pixels, worked.export())


def test_a_drag_of_a_slider_is_one_undo_step(worked):
    before, slider = worked.export(), worked.find(QSlider, "Saturation")
    middle = slider.rect().center()
    QTest.mousePress(slider, LEFT, pos=middle)
    for offset in (20, 40, 70):
        QTest.mouseMove(slider, middle + QPoint(offset, 0))
        worked.settle()
    QTest.mouseRelease(slider, LEFT, pos=middle + QPoint(70, 0))
    assert slider.value() > 140 and gap(worked.export(), before) > 5
    worked.keys("Ctrl+Z")
    assert slider.value() == 100 and np.array_equal(worked.export(), before)


def test_dragging_the_divider_beside_its_knob_places_no_hint(worked):
    worked.slide("Before / after", 50)
    worked.drag((63.5, 20), (32, 20))
    assert worked.editor.scan_share == pytest.approx(0.25, abs=0.02) and len(worked.editor.hints.all) == 1


def test_a_hint_past_the_limit_is_refused_in_words(worked, monkeypatch):
    monkeypatch.setattr("desktop_app.editors.hints.MAX_HINTS", 1)
    worked.drag((30, 30))
    assert worked.message == "A photo can have up to 1 hints." and len(worked.editor.hints.all) == 1


def test_the_hidden_view_of_the_photo_does_not_set_the_zoom(studio, tmp_path):
    studio.open("Repair", saved(tmp_path / "scan.png", small_photo(400)))
    scale = studio.workspace.viewport.scale
    studio.window.grab()  # This lays the hidden workspaces out.
    assert studio.workspace.viewport.scale == scale > 1
