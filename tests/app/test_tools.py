"""The canvas and its tools, on a label map, with the mouse and the pen."""

import os
import subprocess
import sys

import cv2
import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core_models.landscape.classes import PALETTE, Label
from tests.app.studio import LEFT, MIDDLE, NO_BUTTON, NO_KEYS, RIGHT
from tests.pictures import ROOT, gap, saved

MAP = np.zeros((128, 160), np.uint8)
MAP[80:, :] = Label.ROCK
MAP[90:110, 10:30] = MAP[90:110, 120:140] = Label.NEUTRAL
MAP[90:110, 30:40] = Label.FREEHAND
ROWS, COLUMNS = np.indices(MAP.shape)


@pytest.fixture
def opened(studio, tmp_path):
    studio.open("Landscape", saved(tmp_path / "map.png", MAP))
    studio.keys("B", "F5")
    studio.slide("Brush size", 21)
    return studio


@pytest.fixture(params=["drag", "pen"])
def draw(request, opened):
    return getattr(opened, request.param)


def labels(studio):
    return studio.document.layer.labels


def test_a_fast_stroke_is_unbroken_pure_and_one_undo_step(opened, draw):
    opened.keys("5")
    draw((15, 30), (145, 30))
    distance = np.hypot(ROWS - 30, COLUMNS - COLUMNS.clip(15, 145))
    assert (labels(opened)[distance < 10] == Label.WARM).all()
    assert np.array_equal(labels(opened)[distance > 11], MAP[distance > 11])
    assert set(np.unique(labels(opened)[:80])) == {Label.CLOUD, Label.WARM}
    opened.keys("Ctrl+Z")
    assert np.array_equal(labels(opened), MAP)


def test_a_fast_thin_curve_is_round_and_unbroken(opened):
    opened.slide("Brush size", 1)
    opened.keys("3")
    angles = np.linspace(0, 2 * np.pi, 11)
    opened.pen(*zip(80 + 55 * np.cos(angles), 64 + 55 * np.sin(angles), strict=True))
    drawn = (labels(opened) != MAP) | (MAP == Label.FREEHAND)
    areas = cv2.connectedComponents(np.uint8(~drawn), connectivity=4)[1]
    assert areas[64, 80] != areas[0, 0]
    # Straight joins would lie 1.8 px inside the circle on average.
    assert np.hypot(ROWS - 64, COLUMNS - 80)[labels(opened) != MAP].mean() > 53.9


def test_pressure_sets_the_size_and_the_pens_other_end_erases(opened):
    opened.pen((20, 30), (60, 30), (100, 30), (140, 30), pressures=[0.25, 0.25, 1, 1])
    assert [np.count_nonzero(labels(opened)[:80, column]) for column in (40, 120)] == [5, 21]
    opened.pen((120, 10), (120, 50), eraser=True)
    assert not labels(opened)[:80, 112:128].any()


def test_the_eraser_and_the_right_button_erase(opened, draw):
    opened.drag((100, 100), button=RIGHT)
    opened.keys("E")
    opened.slide("Brush size", 21)
    draw((70, 100))
    assert labels(opened)[100, [70, 85, 100]].tolist() == [Label.CLOUD, Label.ROCK, Label.CLOUD]


def test_fill_takes_one_connected_area(opened, draw):
    opened.keys("G", "6")
    draw((20, 100))
    assert np.array_equal(labels(opened), np.where((MAP == Label.NEUTRAL) & (COLUMNS < 50), Label.COOL, MAP))


def test_lasso_fills_what_it_encloses(opened, draw):
    opened.keys("L")
    draw((20, 10), (80, 10), (20, 70))
    assert labels(opened)[[15, 30, 60], [25, 40, 70]].tolist() == [Label.ROCK, Label.ROCK, Label.CLOUD]
    assert np.count_nonzero(labels(opened)[:80]) == pytest.approx(1800, rel=0.08)


def test_the_picker_takes_a_class_and_returns_to_the_brush(opened, draw):
    opened.keys("I")
    draw((35, 100))
    draw((80, 30))
    assert labels(opened)[30, 80] == Label.FREEHAND


def test_a_selection_moves_and_its_surroundings_close_over_the_gap(opened, draw):
    opened.keys("M")
    draw((116, 86), (144, 86), (144, 114), (116, 114))
    draw((130, 100), (100, 100), (80, 100))
    assert (labels(opened)[80:, 110:] == Label.ROCK).all()
    assert np.argwhere(labels(opened)[:, 50:] == Label.NEUTRAL).mean(0) == pytest.approx((99.5, 29.5), abs=1)
    opened.keys("Ctrl+Z")
    assert np.array_equal(labels(opened), MAP)


def test_what_would_land_on_a_locked_class_stays_put(opened):
    opened.push("Lock Rock")
    opened.keys("M")
    opened.pen((116, 86), (144, 86), (144, 114), (116, 114))
    opened.pen((130, 100), (130, 80))
    assert np.count_nonzero(labels(opened)[:, 100:] == Label.NEUTRAL) == 400
    assert labels(opened)[[75, 85, 105], 130].tolist() == [Label.NEUTRAL, Label.ROCK, Label.NEUTRAL]


def test_swap_changes_one_class_in_a_grove_or_a_selection(opened, draw):
    opened.keys("R", "5")
    draw((20, 100))
    assert labels(opened)[100, [20, 35, 80, 130]].tolist() == [Label.WARM, Label.FREEHAND, Label.ROCK, Label.NEUTRAL]
    opened.keys("Ctrl+Z", "M")
    draw((2, 84), (157, 84), (157, 120), (2, 120))
    opened.keys("R", "6")
    draw((20, 100))
    assert np.array_equal(labels(opened), np.where(MAP == Label.NEUTRAL, Label.COOL, MAP))


def test_a_locked_class_is_not_painted_over(opened, draw):
    opened.push("Lock Ink foliage")
    opened.keys("6")
    draw((0, 100), (159, 100))
    assert np.array_equal(labels(opened)[100], np.where(MAP[100] == Label.NEUTRAL, Label.NEUTRAL, Label.COOL))


def test_the_cursor_shows_the_brush_outline_and_brackets_resize_it(opened):
    QTest.mouseMove(
        opened.window.windowHandle(), opened.canvas.mapTo(opened.window, opened.on_canvas((80, 40))).toPoint()
    )
    for keys, diameter in (([], 21), (["]"], 27), (["[", "["], 16)):
        opened.keys(*keys)
        first, last = opened.on_canvas((50, 40)).toPoint(), opened.on_canvas((110, 40)).toPoint()
        ring = np.flatnonzero((opened.screen()[first.y(), first.x() : last.x()] != PALETTE[0]).any(1))
        assert np.ptp(ring) == pytest.approx(diameter * opened.workspace.viewport.scale + 3, abs=2)


def test_the_wheel_and_a_pinch_zoom_at_the_cursor(opened):
    canvas, at = opened.canvas, opened.on_canvas((30, 100))
    wheel = QWheelEvent(at, at, QPoint(), QPoint(0, 240), NO_BUTTON, NO_KEYS, Qt.ScrollPhase.NoScrollPhase, False)
    pad = QPointingDevice.primaryPointingDevice()
    pinch = QNativeGestureEvent(Qt.NativeGestureType.ZoomNativeGesture, pad, 2, at, at, at, 0.4, QPointF())
    for event in (wheel, pinch):
        scale = canvas.viewport.scale
        QApplication.sendEvent(canvas, event)
        assert canvas.viewport.scale == pytest.approx(1.4 * scale, rel=0.05)
        assert opened.on_canvas((30, 100)).toTuple() == pytest.approx(at.toTuple())


def test_a_touchpad_on_windows_pans_and_its_pinch_zooms(opened, monkeypatch):
    """Windows sends both as a wheel with no phase: small steps for a scroll, and with Ctrl for a pinch."""

    def turn(step, keys=NO_KEYS):
        event = QWheelEvent(at, at, QPoint(), QPoint(0, step), NO_BUTTON, keys, Qt.ScrollPhase.NoScrollPhase, False)
        QApplication.sendEvent(opened.canvas, event)

    at, scale = opened.on_canvas((30, 100)), opened.canvas.viewport.scale
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        turn(-16)
        turn(-120)
        assert opened.canvas.viewport.scale == scale and opened.on_canvas((30, 100)).y() == pytest.approx(at.y() - 68)
        turn(16, Qt.KeyboardModifier.ControlModifier)
    assert opened.canvas.viewport.scale > scale


def test_space_and_the_middle_button_pan_and_ctrl_0_fits(opened):
    home, handle = opened.on_canvas((0, 0)), opened.window.windowHandle()
    opened.drag((80, 60), (90, 60), button=MIDDLE)
    QTest.keyPress(handle, Qt.Key.Key_Space)
    opened.drag((80, 60), (80, 70))
    QTest.keyRelease(handle, Qt.Key.Key_Space)
    assert opened.on_canvas((-10, -10)).toTuple() == pytest.approx(home.toTuple(), abs=1.5)
    assert np.array_equal(labels(opened), MAP)
    opened.keys("Ctrl+0")
    assert opened.on_canvas((0, 0)) == home


def test_a_dab_shows_under_the_cursor(opened):
    ratio = opened.window.devicePixelRatioF()
    assert ratio == float(os.environ.get("QT_SCALE_FACTOR", 1))
    opened.keys("5")
    spot = opened.canvas.rect().center() + QPoint(70, -60)
    QTest.mouseClick(opened.window.windowHandle(), LEFT, NO_KEYS, opened.canvas.mapTo(opened.window, spot))
    opened.keys("G")
    rows, columns = np.nonzero((opened.screen() == PALETTE[Label.WARM]).all(2))
    assert gap(np.array([columns.mean(), rows.mean()]) / ratio, spot.toTuple()) <= 1.5


@pytest.mark.parametrize("factor", ["1.75", "2"])
def test_and_so_it_does_when_the_display_is_scaled(factor):
    command = [sys.executable, "-m", "pytest", "-q", f"{__file__}::test_a_dab_shows_under_the_cursor"]
    result = subprocess.run(
        command, cwd=ROOT, env=os.environ | {"QT_SCALE_FACTOR": factor}, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout
