"""Masters and saved work are never lost, and saving waits for nothing."""

import hashlib
import json
import shutil
import threading
import zipfile

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox

from core_models import hub
from core_models.catalog import find_model
from core_models.errors import OutputError
from core_models.imaging import read_picture
from desktop_app.projects.files import read_project
from desktop_app.scheduling.scheduler import Lane
from desktop_app.window import recovery
from desktop_app.window.export.dialog import ExportDialog
from tests.app.test_projects import altered
from tests.pictures import exiftool, hills, mean_chroma, saved, small_photo

PHOTO = small_photo(64)


@pytest.fixture
def brushed(studio, tmp_path):
    studio.open("Repair", saved(tmp_path / "Client Smith" / "scan.png", PHOTO))
    studio.drag((20, 20))
    studio.keys("Return")
    return studio


def test_the_scan_is_known_after_its_folder_is_renamed_and_in_a_later_run(start, brushed, tmp_path):
    brushed.push("Save Project", tmp_path / "a.ora")
    moved = (tmp_path / "Client Smith").rename(tmp_path / "box 7") / "scan.png"
    later = start()
    later.drop(tmp_path / "a.ora")
    later.push("Export…", moved)
    assert later.message == "scan.png is an input, and an input is never replaced."
    later.choose("Save Mask…", moved)
    assert np.array_equal(read_picture(moved).pixels[..., 0], PHOTO)


def test_an_export_replaces_our_own_result_and_no_other_picture(brushed, tmp_path):
    brushed.export("ours.png")
    brushed.export("ours.png")
    Image.new("L", (4, 4), 9).save(tmp_path / "master.png")
    brushed.push("Export…", tmp_path / "master.png")
    assert brushed.message.endswith("master.png was not made by Danqing, and is never replaced.")
    assert Image.open(tmp_path / "master.png").size == (4, 4)


def test_no_other_save_replaces_a_master_and_each_offers_another_name(brushed, tmp_path):
    Image.new("L", (4, 4), 9).save(tmp_path / "master.png")
    altered(tmp_path / "krita.ora", {"danqing.json": None})
    for item, name in (("Save Mask…", "master.png"), ("Save Project As…", "krita.ora")):
        before = (tmp_path / name).read_bytes()
        brushed.choose(item, tmp_path / name)
        assert "was not made by Danqing" in brushed.message and (tmp_path / name).read_bytes() == before
        brushed.push("Choose Another Name", ours := tmp_path / f"our {name}")
        brushed.choose(item, ours)
        assert not brushed.message and ours.exists()


def test_an_export_names_its_scan_by_checksum(brushed, tmp_path):
    brushed.export("out.tif")
    checksum = hashlib.sha256((tmp_path / "Client Smith" / "scan.png").read_bytes()).hexdigest()
    assert exiftool(tmp_path / "out.tif")["XMP-danqing:SourceSHA256"] == checksum


def test_recovered_work_still_belongs_to_its_project(start, brushed, tmp_path):
    brushed.push("Save Project", tmp_path / "box 7.ora")
    brushed.drag((40, 40))
    recoveries = tmp_path / "home" / "recovery"
    brushed.wait_until(lambda: list(recoveries.glob("*/photo.json")))
    shutil.copytree(next(recoveries.glob("*/")), recoveries / "crashed")
    later = start()
    later.answers.append(0)
    later.window.bench.files.offer_recovery()
    later.settle()
    assert "box 7.ora" in later.questions[0] and later.window.windowTitle().startswith("box 7.ora")
    later.keys("Ctrl+S")
    assert read_project(tmp_path / "box 7.ora").mask.dense()[40, 40]


def test_a_message_goes_with_the_next_edit(brushed):
    brushed.keys("Return")
    assert brushed.message == "Brush over the damage first."
    brushed.drag((40, 40))
    assert not brushed.message


def test_a_project_names_no_folder_and_its_weights_are_found_again(start, brushed, tmp_path):
    weights = shutil.copy(find_model("repair").path, tmp_path / "Client Smith" / "mine.safetensors")
    brushed.choose("Load Weights…", weights)
    brushed.push("Save Project", tmp_path / "a.ora")
    assert b"Client" not in (tmp_path / "a.ora").read_bytes()
    later = start()
    later.drop(tmp_path / "a.ora")
    assert later.document.models == {"repair": str(weights)}
    weights.unlink()
    later.drop(tmp_path / "a.ora")
    later.export()
    later.drag((40, 40))
    later.keys("Return")
    assert later.message.startswith("This work was made with the weights mine@")


def test_a_format_1_project_keeps_its_guard_and_loses_its_paths(studio, tmp_path):
    scan = saved(tmp_path / "Client Smith" / "map.png", hills(48, 32))
    studio.drop(altered(tmp_path / "old.ora", source_path=str(scan), model=r"C:\Client Smith\model.safetensors"))
    studio.push("Export…", scan)
    assert "is an input" in studio.message
    studio.keys("Ctrl+S")
    with zipfile.ZipFile(tmp_path / "old.ora") as archive:
        state = archive.read("danqing.json")
    assert json.loads(state)["version"] == 3 and b"Client" not in state


def test_saving_over_a_project_that_another_window_saved_asks(start, brushed, tmp_path):
    brushed.push("Save Project", path := tmp_path / "a.ora")
    other = start()
    other.drop(path)
    other.drag((40, 40))
    other.keys("Return", "Ctrl+S", "Ctrl+S")
    other.answers += [None, 0, tmp_path / "b.ora"]  # The dialogs now come to the latest window's helper.
    for _ in range(2):
        brushed.window.menus.save.trigger()
        brushed.settle()
    assert other.questions[0] == "a.ora was changed by something else since it was opened."
    assert [len(read_project(tmp_path / name).steps) for name in ("a.ora", "b.ora")] == [2, 1]


def test_a_save_and_an_export_do_not_wait_for_a_model(brushed, tmp_path):
    gate = threading.Event()
    brushed.scheduler.submit(Lane.MODELS, lambda _: gate.wait(120), lambda _: None, channel="long")
    brushed.answers += [tmp_path / "a.ora", tmp_path / "a.png"]
    brushed.window.menus.save.trigger()
    brushed.window.menus.export.trigger()
    brushed.wait_until(lambda: not brushed.scheduler.is_writing)
    assert brushed.scheduler.is_busy("long") and (tmp_path / "a.ora").exists() and (tmp_path / "a.png").exists()
    gate.set()


def test_a_failed_autosave_is_tried_again(brushed, tmp_path, monkeypatch):
    def disk_full(*_, **__):
        raise OutputError("{name} could not be written: {cause}.", name="photo.ora", cause="No space left")

    with monkeypatch.context() as patch:
        patch.setattr(recovery, "write_project", disk_full)
        brushed.drag((40, 40))
        brushed.wait_until(lambda: brushed.message)
    assert brushed.message.startswith("Autosave failed")
    autosaves = (tmp_path / "home" / "recovery").glob
    brushed.wait_until(lambda: any(read_project(path).mask for path in autosaves("*/photo.ora")))


@pytest.fixture
def slow_download(monkeypatch):
    """The encoder is missing until `finish` is set. `starts` counts the downloads begun."""
    hub.fetch(hub.DINOV2)
    finish, starts, fetch, cached = threading.Event(), [], hub.fetch, hub.cached

    def slow(download, progress, folder=None):
        starts.extend([download] * (not finish.is_set()))
        while not finish.wait(0.01):
            progress(0.5)
        return fetch(download)

    monkeypatch.setattr(hub, "fetch", slow)
    monkeypatch.setattr(hub, "cached", lambda download: cached(download) if finish.is_set() else None)
    return finish, starts


def test_a_download_survives_a_slider_and_holds_up_no_save(studio, tmp_path, slow_download):
    finish, starts = slow_download
    studio.window.open_dropped([saved(tmp_path / "a.png", PHOTO)])
    studio.wait_until(lambda: studio.window.status.activity.text().startswith("Downloading"))
    for value in (120, 150):
        studio.slide("Saturation", value, wait=False)
        studio.wait_until(lambda: not studio.scheduler.is_running(Lane.MODELS))
    studio.answers.append(tmp_path / "a.ora")
    studio.window.menus.save.trigger()
    studio.wait_until(lambda: not studio.document.is_modified)
    assert read_project(tmp_path / "a.ora").steps[0].settings.saturation == 1.5
    finish.set()
    assert mean_chroma(studio.export()) > 3 and starts == [hub.DINOV2]


def test_a_download_is_cancelled_and_tried_again(studio, tmp_path, slow_download):
    studio.window.open_dropped([saved(tmp_path / "a.png", PHOTO)])
    studio.wait_until(lambda: studio.window.status.activity.text().startswith("Downloading"))
    studio.push("Cancel Download")
    assert studio.message == "The download was cancelled."
    slow_download[0].set()
    studio.push("Try Again")
    assert np.ptp(studio.seen((50, 30))) > 5


def answer_real_dialogs(*replies):
    """Type a path into each file dialog that opens, and press the named button of each message box.

    The export dialog gets Return.
    """
    replies, seen, timer = list(replies), [], QTimer(interval=10)

    def reply():
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QMessageBox):
            seen.append(dialog.text())
            name = replies.pop(0)
            next(button for button in dialog.buttons() if button.text().replace("&", "") == name).click()
        elif isinstance(dialog, ExportDialog):
            QTimer.singleShot(0, lambda: QTest.keyClick(dialog.focusWidget(), Qt.Key.Key_Return))
        elif isinstance(dialog, QFileDialog):
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(name := replies.pop(0)))
            QTimer.singleShot(0, dialog.accept if name else dialog.reject)
        if not replies:
            timer.stop()

    timer.timeout.connect(reply)
    timer.start()
    return seen


def test_the_real_dialogs_guard_against_overwriting_and_name_an_unknown_type(start, tmp_path):
    studio = start(real_dialogs=True)
    studio.push("Repair")
    answer_real_dialogs(saved(tmp_path / "scan.png", PHOTO))
    studio.push("Open…")
    answer_real_dialogs(tmp_path / "St. Mary")
    studio.push("Export…")
    first = (result := tmp_path / "St. Mary.png").read_bytes()
    for replies in ((result, "No", ""), (tmp_path / "St. Mary", "Cancel")):
        seen = answer_real_dialogs(*replies)
        studio.push("Export…")
        assert "already exists" in seen[0] and result.read_bytes() == first
    answer_real_dialogs(result, "Yes")
    studio.push("Export…")
    assert result.read_bytes() != first
    seen = answer_real_dialogs(tmp_path / "scroll.psd", "Choose Another Name", tmp_path / "scroll.tif")
    studio.push("Export…")
    assert seen[0].startswith("This cannot be saved as a .psd file, only as PNG, TIFF, JPEG, WebP.")
    assert [path.name for path in tmp_path.glob("scroll*")] == ["scroll.tif"]
