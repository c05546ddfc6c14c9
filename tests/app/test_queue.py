import numpy as np
import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest

from core_models.imaging import read_picture
from desktop_app.batch.item import Item
from desktop_app.snapshots.steps.clean import CleanStep
from desktop_app.snapshots.steps.color import ColorStep
from desktop_app.window.queue import rows
from desktop_app.window.queue.rows import AFTER, BEFORE, FILE, OUTCOME
from tests.app.studio import LEFT
from tests.pictures import gap, hills, mean_chroma, portrait, saved, small_photo
from tests.scans import scanner_bed

MAP = hills(128, 96)


@pytest.fixture
def queue(studio, tmp_path):
    for name in ("a.png", "sub/b.tif", "sub/c.png"):
        saved(tmp_path / "box" / name, small_photo(48))
    studio.drop(tmp_path / "box")
    studio.window.bench.batch.form.out.setText(str(tmp_path / "out"))
    return studio.window.bench.batch


def outcomes(queue):
    return [queue.rows.index(row, OUTCOME).data() for row in range(queue.rows.rowCount())]


def test_the_queue_runs_past_bad_files_and_leaves_colour_photos_alone(studio, queue, tmp_path):
    (tmp_path / "box" / "bad.png").write_text("no")
    saved(tmp_path / "box" / "colour.png", portrait())
    studio.push("Start")
    assert outcomes(queue) == [
        "Done",
        "Failed: bad.png is not an image in a format that Danqing reads.",
        "Skipped: colour.png already has colour, and was left alone.",
        "Done",
        "Done",
    ]
    assert mean_chroma(read_picture(tmp_path / "out" / "sub" / "b.tif").pixels) > 3


def test_the_queue_shows_time_left_stops_and_continues(studio, queue, tmp_path):
    shown = []

    def stop_after_one(done):
        if done == 1:
            queue.bar.valueChanged.disconnect(stop_after_one)
            QTimer.singleShot(
                0,
                lambda: (
                    shown.append(queue.summary.text()),
                    QTest.mouseClick(queue.cancel_button, Qt.MouseButton.LeftButton),
                ),
            )

    queue.bar.valueChanged.connect(stop_after_one)
    studio.push("Start")
    assert shown[0].startswith("2 to go; time left: 0:0")
    assert not (tmp_path / "out" / "sub" / "c.png").exists()
    studio.push("Start")
    assert outcomes(queue)[::2] == ["Kept from an earlier run", "Done"]


def run_queue(studio, job, inputs, out, sidecars=""):
    queue = studio.window.bench.batch
    studio.drop(inputs)
    queue.form.job.setCurrentText(job)
    queue.form.sidecars.setText(str(sidecars))
    queue.form.out.setText(str(out))
    queue.form.same_settings.setChecked(True)
    studio.push("Start")
    queue.hide()
    return read_picture(out / "a.png").pixels


def test_the_queue_colorizes_with_the_open_photos_sliders_and_reference(studio, tmp_path):
    studio.open("Colorize", saved(tmp_path / "box" / "a.png", small_photo()))
    plain = studio.export()
    studio.slide("Saturation", 140)
    studio.slide("Warmth", -30)
    studio.push("Take Colours from a Photo…", saved(tmp_path / "blue.png", portrait()[..., ::-1]))
    result = run_queue(studio, "Colorize", tmp_path / "box", tmp_path / "out")
    assert gap(result, studio.export()) <= 1 < 20 < gap(result, plain)


def test_the_queue_repairs_as_the_window_does(studio, tmp_path):
    studio.open("Repair", saved(tmp_path / "box" / "a.png", small_photo()))
    studio.drag((30, 30), (60, 40))
    studio.keys("Return")
    studio.choose("Save Mask…", tmp_path / "box" / "a-mask.png")
    result = run_queue(studio, "Repair", tmp_path / "box", tmp_path / "out", tmp_path / "box")
    assert np.array_equal(result, studio.export()) and gap(result[..., 0], small_photo()) > 5


def test_the_queue_cleans_a_box_that_has_no_masks(studio, queue):
    queue.form.job.setCurrentText("Repair")
    studio.push("Start")
    assert queue.summary.text().startswith("Choose a folder of masks") and outcomes(queue) == []
    studio.push("Find and remove dust and scratches")
    studio.push("Start")
    double_click(studio, 0)
    assert outcomes(queue) == ["Done"] * 3 and list(map(type, studio.document.steps)) == [CleanStep]


def test_the_queue_gives_each_print_on_a_scan_a_row_that_opens_with_its_crop(studio, tmp_path):
    prints = [(portrait()[:300, :240], 220, 260, 4), (portrait()[200:, 200:], 560, 820, -3)]
    saved(tmp_path / "box" / "a.png", scanner_bed(prints, 240))
    saved(tmp_path / "box" / "b.png", small_photo())
    studio.drop(tmp_path / "box")
    queue = studio.window.bench.batch
    queue.form.job.setCurrentText("Restore with a recipe")
    queue.form.out.setText(str(tmp_path / "out"))
    studio.push("Split scans of several prints")
    studio.push("Start")
    assert [queue.rows.index(row, FILE).data() for row in range(3)] == ["a.png #1", "a.png #2", "b.png"]
    assert outcomes(queue)[:2] == ["Done"] * 2 and queue.bar.value() == queue.bar.maximum() == 3
    double_click(studio, 1)
    assert np.array_equal(studio.export(), read_picture(tmp_path / "out" / "a-print2.png").pixels)


def test_the_queue_paints_as_the_window_does(studio, tmp_path):
    studio.open("Landscape", saved(tmp_path / "box" / "a.png", MAP))
    studio.push("Blue-green")
    studio.push("Aged silk")
    assert gap(run_queue(studio, "Landscape", tmp_path / "box", tmp_path / "out"), studio.export()) <= 1


def thumbnail(studio, row, column):
    queue = studio.window.bench.batch
    queue.queue.grab()
    studio.settle()
    image = queue.queue.viewport().grab(queue.queue.visualRect(queue.rows.index(row, column))).toImage()
    image.convertTo(image.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[12:60, 12:60, :3]


def double_click(studio, row):
    table = studio.window.bench.batch.queue
    for click in (QTest.mouseClick, QTest.mouseDClick):
        click(table.viewport(), LEFT, pos=table.visualRect(table.model().index(row, FILE)).center())
    studio.settle()


def test_a_row_shows_before_and_after_and_opens_as_a_document_with_its_steps(studio, queue, tmp_path):
    studio.push("Start")
    before, after = thumbnail(studio, 1, BEFORE), thumbnail(studio, 1, AFTER)
    assert before.std() > 20 and mean_chroma(before) < 0.5 < 3 < mean_chroma(after)
    double_click(studio, 1)
    assert studio.workspace.task == "colorize" and list(map(type, studio.document.steps)) == [ColorStep]
    assert gap(studio.export(), read_picture(tmp_path / "out" / "sub" / "b.tif").pixels) <= 1
    assert studio.suggested == tmp_path / "out" / "sub" / "b-colorized.tif"
    studio.push("Export…", tmp_path / "box" / "sub" / "b.tif")
    assert "is an input" in studio.message


def test_thousands_of_rows_read_only_the_thumbnails_in_view_and_keep_few(studio, queue, tmp_path, monkeypatch):
    read = []
    monkeypatch.setattr(rows, "MOST_THUMBNAILS", 20)
    monkeypatch.setattr(rows, "_read_small", lambda path, page: read.append(path.name) or portrait()[:8, :8].copy())
    paths = [tmp_path / f"{number}.png" for number in range(5000)]
    queue.rows.start([Item(path, path, None, path) for path in paths])
    for row in range(0, 5000, 500):
        queue.queue.scrollTo(queue.rows.index(row, FILE))
        assert thumbnail(studio, row, BEFORE).std() > 5
    assert "4500.png" in read and len(read) == len(set(read)) < 100 and len(queue.rows.thumbnails.held) == 20
