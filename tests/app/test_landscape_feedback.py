"""What the window tells a painter, and what it lets them choose, while they work."""

import threading

import pytest
from PySide6.QtCore import QPoint, QPointF, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QLabel, QPlainTextEdit, QRadioButton, QSlider, QToolButton

from core_models.imaging import read_picture
from desktop_app.canvas.tool import Pointer
from desktop_app.canvas.tools.landscape.drawing import MountainTool
from desktop_app.scheduling.scheduler import Lane
from desktop_app.snapshots.landscape import PrintOptions
from desktop_app.workspaces.landscape import sheets
from tests.app.studio import LEFT

RIDGE = (20, 70), (55, 20), (90, 70)


@pytest.fixture
def blank(studio):
    studio.choose("Other Size…", (128, 96))
    return studio


@pytest.fixture
def hold(blank):
    """Keep a lane busy until the event that is returned is set."""
    gate = threading.Event()
    yield lambda lane: blank.scheduler.submit(lane, lambda _: gate.wait(60), id, channel="held") or gate
    gate.set()


def test_the_status_bar_tells_of_a_drawing_that_is_waiting(blank, hold):
    gate = hold(Lane.SCREEN)
    blank.drag(*RIDGE, wait=False)
    assert blank.window.status.activity.text() == "Painting…"
    gate.set()
    blank.settle()
    assert blank.window.status.activity.text() == ""


@pytest.mark.parametrize("tool", ["Mountain", "Trees", "Ink Brush"])
def test_a_stroke_shows_roughly_until_its_full_drawing_comes(blank, hold, tool):
    def tone():
        return min(blank.seen((55, y)).mean() for y in range(23, 28))

    blank.push(tool)
    bare, roughs, gate = tone(), blank.editor.easel.roughs, hold(Lane.SCREEN)
    blank.drag((20, 70), (45, 24), (65, 24), (90, 70), wait=False)
    blank.wait_until(lambda: roughs.shown and not blank.editor.is_busy("rough"))
    assert tone() < bare - 10 and blank.document.painting.scene is not blank.document.scene
    gate.set()
    blank.settle()
    assert not roughs.shown


def test_a_stroke_is_drawn_in_full_while_the_pen_rests(blank):
    tool, document = MountainTool(blank.editor), blank.document
    tool.press(Pointer(*RIDGE[0]))
    for point in RIDGE[1:]:
        tool.drag(Pointer(*point))
        blank.wait_until(lambda: document.painting.scene is document.draft())
        assert not blank.editor.easel.roughs.shown and not document.layer.masses
    tool.release(Pointer(*RIDGE[-1]))
    assert document.scene is document.painting.scene


def test_an_export_can_be_cancelled(blank, hold, tmp_path):
    gate = hold(Lane.MODELS)
    blank.answers.append(tmp_path / "a.png")
    blank.workspace.export_flow(4)
    QTimer.singleShot(0, gate.set)
    blank.push("Cancel Export")
    assert "cancelled" in blank.message and not (tmp_path / "a.png").exists()


def test_only_the_dialog_remembers_a_scale_and_only_for_one_painting(blank, monkeypatch, tmp_path):
    offered = []
    monkeypatch.setattr(sheets, "ask_print", lambda _, size, last, old: offered.append(last.scale) or PrintOptions(2))
    blank.choose("Export at 4× for Print…", None)
    blank.push("Export…", None)
    blank.push("Export…", None)
    blank.choose("Other Size…", (64, 64))
    blank.push("Export…", None)
    assert offered == [4, 2, 4]


def test_the_first_export_is_offered_at_300_ppi_and_a_sheet_keeps_its_size():
    assert sheets.usual_print(sheets.CANVASES["Hanging Scroll"]) == PrintOptions(4, enlargement=2)
    assert sheets.usual_print((874, 1240)) == PrintOptions(2)


def test_a_larger_print_gets_the_pixels_that_it_needs(start):
    def choose_largest():
        dialog = QApplication.activeModalWidget()
        dialog.findChild(QComboBox).setCurrentText("34.7 × 78.0 cm")
        dialog.accept()

    window = start(real_dialogs=True).window
    QTimer.singleShot(0, choose_largest)
    assert sheets.ask_print(window, (512, 1152), PrintOptions(), False) == PrintOptions(4, enlargement=4)


def test_fewer_pixels_get_a_smaller_print(start):
    def choose_fewest():
        dialog = QApplication.activeModalWidget()
        dialog.findChild(QRadioButton).click()
        dialog.accept()

    window = start(real_dialogs=True).window
    QTimer.singleShot(0, choose_fewest)
    assert sheets.ask_print(window, (512, 1152), PrintOptions(4, enlargement=2), False) == PrintOptions(1)


def test_an_enlarged_export_says_how_large_it_prints(blank, tmp_path):
    assert blank.export("a.tif", PrintOptions(4, enlargement=2)).shape == (384, 512, 3)
    assert read_picture(tmp_path / "a.tif").metadata.ppi == (300, 300)


def test_a_far_mountain_stands_behind_a_near_one_that_it_was_drawn_over(blank):
    blank.push("Near")
    blank.drag(*RIDGE)
    blank.push("Far")
    blank.drag((40, 75), (70, 45), (110, 75))
    assert [mass.distance for mass in blank.document.layer.masses] == [0.9, 0]


def test_a_mountain_goes_on_the_layer_at_its_distance(blank):
    document = blank.document
    document.adjust_layer(0, distance=0.0)
    document.add_layer("behind", is_nearer=False)
    document.choose_layer(1)
    blank.push("Far")
    blank.drag(*RIDGE)
    assert [bool(layer.labels.any()) for layer in document.scene.layers] == [True, False]


def test_a_press_on_a_track_jumps_there_and_is_one_step_with_its_drag(blank):
    bar, before = blank.find(QSlider, "Foliage colour"), blank.document.settings
    QTest.mousePress(bar, LEFT, pos=QPoint(bar.width() - 2, 10))
    assert bar.value() == bar.maximum()
    QTest.mouseMove(bar, QPoint(2, 10))
    QTest.mouseRelease(bar, LEFT, pos=QPoint(2, 10))
    assert blank.document.settings.foliage_strength == 0
    blank.keys("Ctrl+Z")
    assert blank.document.settings == before


def test_the_sample_stroke_follows_the_ink(blank):
    def lightness():
        return blank.find(QLabel, "Sample stroke").pixmap().toImage().pixelColor(114, 32).lightness()

    blank.push("Ink Brush")
    blank.slide("Brush size", 20)
    dark = lightness()
    blank.slide("Darkness", 10)
    assert lightness() > dark + 50


def test_typing_goes_on_in_the_seal_after_an_inscription(blank):
    blank.push("Inscription")
    blank.find(QPlainTextEdit, "Inscription").setFocus()
    QTest.mousePress(seal := blank.find(QToolButton, "Seal"), LEFT)
    QTest.mouseRelease(seal, LEFT, pos=QPoint(900, 0))  # The hand is already on its way to the panel.
    assert QApplication.focusWidget() is blank.find(QPlainTextEdit, "Seal")


def test_a_handscroll_opens_at_full_height_from_its_right_end(studio):
    studio.choose("Other Size…", (1600, 160))
    canvas = studio.canvas
    corner = canvas.to_widget().map(QPointF(1600, 160))
    assert corner.toTuple() == pytest.approx((canvas.width() - 20, canvas.height() - 20), abs=45)
    assert canvas.to_picture(QPointF()).x() > 800


def test_the_edit_menu_names_what_it_copies(blank):
    blank.drag(*RIDGE)
    blank.keys("V")
    blank.drag((55, 55))
    blank.choose("Copy Selection")
    assert blank.editor.cutting
    blank.keys("Esc")
    blank.choose("Copy Result")
    assert QApplication.clipboard().image().width() == 128
