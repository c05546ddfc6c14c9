"""Cropping, turning, inverting, toning and splitting in the window."""

import cv2
import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QListWidget

from core_models.bounds import Bounds
from core_models.colorize.hints import Hint, Mark
from core_models.imaging import read_picture
from core_models.prepare.geometry import Geometry
from desktop_app.cli.main import main
from desktop_app.snapshots.steps.color import ColorStep
from desktop_app.snapshots.steps.tone import ToneStep
from tests.app.studio import LEFT, RIGHT
from tests.batch.test_split import PHOTOS, bed
from tests.pictures import error, gap, lab, portrait, saved, small_photo
from tests.scans import faded, negative_of

PHOTO = cv2.resize(small_photo(160), (160, 120), interpolation=cv2.INTER_AREA)
FADED = np.uint8(90 + 0.4 * PHOTO)
SCRATCH = (20, 100), (60, 110)


def opened(studio, pixels):
    studio.open("Repair", saved(studio.folder / "scan.png", pixels))
    studio.slide("Brush size", 7)
    return studio


def titles(studio):
    return [step.title for step in studio.document.steps]


def repair(studio, *points):
    studio.drag(*points)
    studio.keys("Return")


def test_a_crop_is_drawn_resized_moved_and_undone_exactly(studio):
    opened(studio, PHOTO).keys("K")
    studio.drag((29.5, 19.5), (60, 60), (129.5, 99.5))
    studio.drag((129.5, 60), (119.5, 60))
    studio.drag((70, 60), (-50, 65))
    studio.keys("Return")
    assert not studio.workspace.is_cropping and not studio.message
    assert np.array_equal(studio.export()[..., 0], PHOTO[25:105, :90])
    studio.push("Rotate Right")
    studio.push("Flip Vertically")
    assert np.array_equal(studio.export()[..., 0], np.rot90(PHOTO[25:105, :90], -1)[::-1])
    assert studio.workspace.viewport.picture.toTuple() == (80, 90)
    studio.keys(*["Ctrl+Z"] * 5)
    assert titles(studio) == [] and studio.workspace.viewport.picture.toTuple() == (160, 120)


def test_the_crop_tool_leaves_the_photo_still_and_draws_from_just_inside_an_edge(studio):
    corner = opened(studio, PHOTO).canvas.mapTo(studio.window, studio.on_canvas((0, 0)))
    studio.keys("K")
    assert studio.canvas.mapTo(studio.window, studio.on_canvas((0, 0))) == corner
    studio.drag((1.5, 29.5), (60, 60), (99.5, 89.5))  # Eight pixels inside, on screen.
    assert studio.document.framing.size == (98, 60)


def test_a_drag_from_just_outside_the_scan_draws_a_crop_that_reaches_its_edge(studio):
    opened(studio, PHOTO).keys("K")
    studio.drag((-2, 29.5), (60, 60), (99.5, 89.5))
    assert studio.document.framing.size == (100, 60)


def test_the_tone_controls_leave_find_damage_in_sight_on_a_small_screen(studio):
    studio.window.resize(1280, 660)
    opened(studio, FADED).push("Tone")
    graph = studio.workspace.steps.tone.graph
    studio.wait_until(lambda: graph.visibleRegion().boundingRect() == graph.rect())
    assert not studio.find(QAbstractButton, "Find Damage").visibleRegion().isEmpty()


def test_a_line_along_the_horizon_straightens_and_a_shape_is_kept(studio):
    opened(studio, PHOTO).push("Flip Horizontally")
    studio.keys("K")
    studio.drag((20, 40), (140, 52), button=RIGHT)
    framing = studio.document.framing
    assert framing.to_result(20, 40)[1] == pytest.approx(framing.to_result(140, 52)[1], abs=0.5)
    studio.find(QComboBox, "Proportions").setCurrentText("1:1")
    corner = studio.document.framing.corners[2] - 0.5
    studio.drag(corner, corner + np.array([15, -30]))
    width, height = studio.document.framing.size
    assert width == height < framing.size[1] - 10


def test_in_a_turned_view_the_brush_lands_under_the_cursor_and_before_lines_up(studio):
    opened(studio, FADED).document.reframe(Geometry(10, 1, True, (70, 60, 100, 80)))
    studio.push("Tone")
    canvas, handle = studio.canvas, studio.window.windowHandle()
    QTest.mouseClick(handle, LEFT, pos=canvas.mapTo(studio.window, canvas.rect().center()))
    assert np.argwhere(studio.document.mask.values).mean(0)[::-1] + 0.5 == pytest.approx((70, 60), abs=0.7)
    studio.keys("Ctrl+Z")
    result, framing = studio.export()[..., 0], studio.document.framing
    studio.slide("Before / after", 50)
    left, right = framing.to_source(12.5, 20.5), framing.to_source(68.5, 20.5)
    assert studio.seen(np.subtract(left, 0.5))[0] == pytest.approx(FADED[int(left[1]), int(left[0])], abs=6)
    assert studio.seen(np.subtract(right, 0.5))[0] == pytest.approx(result[20, 68], abs=6)
    assert studio.editor.preview.color_at(*right, of_scan=False) == "#" + f"{result[20, 68]:02x}" * 3
    studio.drag(np.subtract(framing.to_source(40, 30), 0.5), np.subtract(framing.to_source(20, 30), 0.5))
    assert studio.editor.scan_share == pytest.approx(0.25, abs=0.02)


def test_a_hint_stays_on_its_spot_through_a_crop_and_a_turn(studio):
    document = opened(studio, PHOTO).document
    hint = Hint(40, 100, "#2040ff", "drawn", (Mark("brush", ((40.0, 100.0),), 14),))
    hints = hint, Hint(150, 5, "#35598f", "thing")  # The second is cropped away.
    document.adjust(ColorStep, hints=hints)
    document.reframe(Geometry(turns=1, box=(70, 75, 100, 90)))
    studio.settle()
    result = lab(studio.export())
    assert result.shape[:2] == (100, 90) and result[20, 19, 2] < -10 < result[80, 70, 2]
    assert document.find(ColorStep).settings.hints == hints
    document.adjust(ColorStep, hints=(hint,))
    document.set_hidden(0, True)
    assert lab(studio.export())[100, 40, 2] < -10


def test_a_negative_is_repaired_as_a_positive_whichever_comes_first(start):
    film = cv2.line(negative_of(PHOTO)[..., 0].copy(), *SCRATCH, 0, 2)
    first = opened(start(), film)
    first.push("Negative")
    scratched = first.export()[..., 0]
    repair(first, *SCRATCH)
    result, hole = first.export()[..., 0], first.document.steps[0].mask.dense()
    assert error(result[hole] / 257, PHOTO[hole]) < error(scratched[hole] / 257, PHOTO[hole]) / 2.5
    first.push("Negative")
    plain = first.export()[..., 0]
    assert np.array_equal(plain[~hole], film[~hole]) and plain[hole].min() > 10000
    second = opened(start(), film)
    repair(second, *SCRATCH)
    assert np.array_equal(second.export()[..., 0], plain)
    second.push("Negative")
    assert np.array_equal(second.export()[..., 0], result)
    photo = second.document.snapshot()
    assert np.corrcoef(photo.input_of(photo.steps[0]).pixels[~hole][:, 0], PHOTO[~hole])[0, 1] > 0.95


def test_tone_waits_to_be_asked_spares_patches_and_matches_the_command_line(studio, tmp_path):
    opened(studio, FADED)
    assert np.array_equal(studio.export()[..., 0], FADED)
    studio.push("Tone")
    assert main(["restore", str(tmp_path / "scan.png"), "-o", str(tmp_path / "out.png"), "--tone"]) == 0
    automatic = studio.export()
    assert automatic.std() > 2 * FADED.std() and np.array_equal(automatic, read_picture(tmp_path / "out.png").pixels)
    repair(studio, *SCRATCH)
    patch, graph = studio.document.steps[0], studio.workspace.steps.tone.graph
    assert graph.isVisible() and studio.editor.prepare.histogram.sum() == FADED.size
    for start, end in (((0, -0.05), (0.2, -0.05)), ((0.6, 0.5), (0.6, 0.7))):
        QTest.mousePress(graph, LEFT, pos=graph.position_of(*start).toPoint())
        QTest.mouseMove(graph, graph.position_of(*end).toPoint())
        QTest.mouseRelease(graph, LEFT)
    settings = studio.document.find(ToneStep).settings
    assert settings.black == pytest.approx(51, abs=1) and settings.curve[0] == pytest.approx((0.5, 0.7), abs=0.02)
    assert gap(studio.export(), automatic) > 30 and studio.document.steps[0] is patch
    studio.keys("Ctrl+Z", "Ctrl+Z")
    assert studio.document.find(ToneStep).settings == ToneStep().settings
    studio.find(QListWidget, "Steps").item(1).setCheckState(Qt.CheckState.Unchecked)
    assert np.array_equal(studio.export()[:90, :, 0], FADED[:90])


def test_prints_are_found_chosen_and_all_exported_with_the_steps(studio, tmp_path):
    opened(studio, bed(PHOTOS)).push("Find Prints")
    studio.drag((400, 100))
    studio.push("Done")
    assert np.array_equal(studio.export()[..., 0], PHOTOS[2])
    studio.push("Tone")
    (out := tmp_path / "out").mkdir()
    studio.push("Export All Prints…", out)
    assert main(["restore", str(tmp_path / "scan.png"), "-o", str(tmp_path / "cli"), "--split", "--tone"]) == 0
    for name in (f"scan-print{number}.png" for number in (1, 2, 3)):
        assert np.array_equal(read_picture(out / name).pixels, read_picture(tmp_path / "cli" / name).pixels)
    studio.push("Export All Prints…", out)
    assert "already exists" in studio.message


def test_a_faded_colour_print_opens_with_its_own_colours_to_be_toned(studio, tmp_path):
    truth = portrait()[::4, ::4]
    studio.open("Colorize", saved(tmp_path / "scan.png", faded(truth)), 1)
    studio.push("Tone")
    assert titles(studio) == ["Tone"] and error(studio.export(), truth) < error(faded(truth), truth) / 4


def test_what_is_brushed_beside_found_marks_is_replaced_in_a_step_of_its_own(studio, monkeypatch):
    found = np.zeros(PHOTO.shape, np.uint8)
    found[10:12, 10:40] = 255
    monkeypatch.setattr("core_models.damage.pipeline.DamageFinder.find", lambda *_: found)
    document = opened(studio, PHOTO).document
    studio.push("Find Damage")
    document.draw(stroke := Bounds(30, 60, 50, 70), np.ones((10, 20), bool), 1)
    studio.keys("Return")
    assert titles(studio) == ["Dust and scratches", "Brushed repair"]
    assert Bounds.around(document.steps[1].mask.dense()) == stroke
    document.undo()
    assert not document.steps and Bounds.around(document.mask.values) == (10, 10, 50, 70)


def test_damage_is_looked_for_only_in_the_crop_and_on_the_positive(studio, monkeypatch):
    seen = []

    def find(self, picture, progress):
        seen.append(picture.pixels[..., 0])
        return np.full(seen[-1].shape, 255, np.uint8)

    monkeypatch.setattr("core_models.damage.pipeline.DamageFinder.find", find)
    opened(studio, negative_of(PHOTO)).document.reframe(Geometry(turns=1, box=(70, 60, 100, 80)))
    studio.push("Negative")
    studio.push("Find Damage")
    assert Bounds.around(studio.document.mask.values) == (20, 20, 120, 100)
    assert np.corrcoef(seen[0].ravel(), PHOTO[20:100, 20:120].ravel())[0, 1] > 0.95
