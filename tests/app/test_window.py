import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QMenu,
    QScrollBar,
)

from core_models.catalog import find_model
from core_models.imaging import read_picture
from core_models.landscape.pipeline import Landscaper
from desktop_app.application import switch_interval
from desktop_app.canvas.canvas import Canvas
from desktop_app.projects.files import read_project
from desktop_app.scheduling.scheduler import Lane
from desktop_app.window.model_menu import menu_name
from desktop_app.window.workspace_stack import PAGES
from tests.pictures import hills, saved, small_photo

MAP = hills(128, 96)


@pytest.fixture
def drawn(studio, tmp_path):
    studio.open("Landscape", saved(tmp_path / "hills.png", MAP))
    studio.keys("B")
    studio.drag((110, 10))
    return studio


def test_the_window_takes_input_while_a_model_is_busy(drawn, monkeypatch):
    gate, threads, paint = threading.Event(), set(), Landscaper.render

    def slow_paint(*arguments):
        threads.add(threading.get_ident())
        gate.wait(60)
        return paint(*arguments)

    monkeypatch.setattr(Landscaper, "render", slow_paint)
    drawn.drag((10, 10), wait=False)
    drawn.wait_until(lambda: threads)
    drawn.drag((60, 10), wait=False)
    assert drawn.document.layer.labels[10, 60] == 1 and drawn.scheduler.is_busy()
    gate.set()
    drawn.settle()
    assert len(threads) == 1 and threading.get_ident() not in threads


def test_only_the_newest_request_on_a_channel_answers(studio):
    results = []
    for number in range(5):
        studio.scheduler.submit(Lane.MODELS, lambda _, number=number: number, results.append, channel="count")
    studio.settle()
    assert results == [4]


def test_a_failure_is_a_sentence_and_the_work_goes_on(drawn, monkeypatch, landscaper):
    def exhausted(*_):
        raise MemoryError

    with monkeypatch.context() as patch:
        patch.setattr(Landscaper, "render", exhausted)
        drawn.drag((10, 10))
    assert drawn.message == "There is not enough memory for this picture."
    drawn.push("Dismiss")
    assert drawn.document.layer.labels[10, [10, 110]].all()
    assert np.array_equal(drawn.export(), landscaper.render(drawn.document.scene))


def test_quitting_in_mid_job_stops_it(studio):
    started, results = threading.Event(), []

    def endless(progress):
        while True:
            started.set()
            progress(0.5)

    studio.scheduler.submit(Lane.MODELS, endless, results.append, "", "endless", results.append)
    assert started.wait(30)
    assert studio.window.close()
    studio.settle()
    assert results == [] and not studio.window.isVisible()


def test_closing_over_unsaved_work_asks_and_a_failed_save_keeps_it_open(drawn, tmp_path):
    labels = drawn.document.layer.labels.copy()
    for answers in ([None], [0, None], [0, tmp_path / "no such folder" / "a.ora"]):
        drawn.choose("Quit", *answers)
        assert drawn.window.isVisible()
    assert drawn.message.startswith("a.ora could not be written")
    drawn.choose("Quit", 0, tmp_path / "a.ora")
    assert not drawn.window.isVisible()
    assert np.array_equal(read_project(tmp_path / "a.ora").scene.layers[0].labels, labels)


def test_opening_over_unsaved_work_asks(drawn):
    drawn.choose("High peak", None)
    assert (drawn.questions, drawn.document.name) == (["“hills” has unsaved work. Save it as a project?"], "hills")
    drawn.choose("High peak", 1)
    assert drawn.document.name == "High peak"


def test_the_next_start_remembers_layout_theme_and_recent_files(start, tmp_path):
    first = start()
    first.open("Landscape", saved(tmp_path / "R&D.png", MAP))
    light = first.screen()[0, 0].mean()
    first.keys("F7")
    first.choose("Dark")
    first.window.resize(first.window.width(), 600)
    first.choose("Quit")
    second = start()
    second.window.menus.recent.aboutToShow.emit()
    assert second.workspace.task == "landscape"
    second.choose("R&&D.png")
    assert second.canvas is second.workspace.painting_canvas
    assert second.screen()[0, 0].mean() < 40 < 200 < light
    assert second.window.height() == 600


def test_a_result_is_copied_and_pasted_into_another_workspace(drawn):
    painting = drawn.export()
    drawn.keys("Ctrl+C")
    drawn.keys("F3", "Ctrl+V")
    assert drawn.workspace.task == "repair"
    assert np.array_equal(drawn.export(), painting)
    QApplication.clipboard().clear()


@pytest.mark.parametrize(("tab", "wrong"), [("Colorize", "repair"), ("Repair", "landscape"), ("Landscape", "colorize")])
def test_the_model_menu_loads_a_trained_file_and_names_a_wrong_one(studio, tmp_path, tab, wrong):
    mine = tmp_path / "mine" / "model.safetensors"
    mine.parent.mkdir()
    mine.write_bytes(find_model(tab.lower()).path.read_bytes())
    studio.open(tab, saved(tmp_path / "a.png", MAP if tab == "Landscape" else small_photo()))
    studio.choose("Load Weights…", mine)
    studio.choose("Load Weights…", find_model(wrong).path)
    assert f"holds a {wrong}-" in studio.message and studio.window.status.model.text() == "mine"
    assert studio.window.banner.objectName() == "error"
    studio.push("Dismiss")
    studio.drag((40, 40))
    studio.keys("Return")
    studio.export()
    assert b"with model@" in read_picture(tmp_path / "export.png").metadata.xmp
    for name, models in ((menu_name(find_model(tab.lower()).path.stem), {}), ("mine", {tab.lower(): str(mine)})):
        studio.window.model_menu.aboutToShow.emit()
        studio.choose(name)
        assert studio.document.models == models


def test_controls_have_names_tools_show_their_keys_and_labels_are_plain(drawn):
    window = drawn.window
    window.show_batch()
    for task in PAGES:
        window.stack.workspace(task)
    for kind in (QAbstractButton, QAbstractSlider, QComboBox, QLineEdit, Canvas):
        ours = [
            each
            for each in window.findChildren(kind)
            if not (isinstance(each, QScrollBar) or each.objectName().startswith("qt_"))
        ]
        assert ours and [each for each in ours if not each.accessibleName()] == []
    tips = {action.toolTip() for action in window.findChildren(QAction)}
    assert {"Brush (B)", "Eraser (E)", "Fill (G)", "Pick Subject (I)", "Cool foliage (6)", "Undo (Ctrl+Z)"} <= tips
    assert window.banner.message.textFormat() == Qt.TextFormat.PlainText
    assert {each.textFormat() for each in window.status.findChildren(QLabel)} == {Qt.TextFormat.PlainText}


def test_a_failed_load_of_weights_leaves_the_screen_equal_to_the_export(drawn, tmp_path):
    (tmp_path / "bad.safetensors").write_text("no")
    drawn.answers.append(tmp_path / "bad.safetensors")
    drawn.window.model_menu.choose_weights()
    drawn.workspace.look.styles["ink"].click()
    drawn.settle()
    assert drawn.message.startswith("bad.safetensors is damaged")
    drawn.push("Dismiss")
    shown = drawn.editor.easel.pyramid.levels[0].copy()
    assert drawn.document.settings.style == "ink" and np.array_equal(shown, drawn.export())


def test_the_device_is_chosen_in_the_window_and_remembered(start, tmp_path):
    first = start()
    first.window.model_menu.aboutToShow.emit()
    first.choose("CPU")
    assert first.scheduler.engines.device == start().scheduler.engines.device == "cpu"


def test_windows_waits_for_the_gil_in_whole_milliseconds():
    assert int(1000 * switch_interval("win32")) > 0


@pytest.mark.parametrize("tab", ["Colorize", "Repair", "Landscape"])
def test_no_two_commands_share_a_key(studio, tmp_path, tab):
    studio.open(tab, saved(tmp_path / "a.png", MAP if tab == "Landscape" else small_photo(32)))
    live = [each for each in studio.window.findChildren(QAction) if each.isEnabled() and is_reachable(each)]
    keys = [key.toString() for each in live for key in each.shortcuts()]
    assert len(keys) > 20 and {key for key in keys if keys.count(key) > 1} == set()


def is_reachable(action):
    return any(
        isinstance(holder, QMenu) or holder.isVisible()
        for holder in action.associatedObjects()
        if holder.isWidgetType()
    )


def test_help_shows_the_front_workspace_s_guide_and_keys(studio):
    studio.push("Repair")
    studio.choose("Guide to This Workspace")
    page = studio.window.menus.help.page
    assert "Find Damage" in page.toPlainText()
    page.anchorClicked.emit(QUrl("../assets/weights/repair-rn.md"))
    assert page.source().fileName() == "repair-rn.md"
    studio.choose("Keys")
    assert all(line in page.toPlainText() for line in ("S\nClone and Heal", "Ctrl+Z\nUndo", "F2\nColorize", "Ctrl+N"))
    page.backward()
    assert page.source().fileName() == "repair-rn.md"


def test_a_link_in_help_goes_to_its_heading(studio):
    studio.choose("Guide to This Workspace")
    help_ = studio.window.menus.help
    help_.page.anchorClicked.emit(QUrl("files.md#projects"))
    assert help_.page.cursorForPosition(QPoint(40, 12)).block().text() == "Projects"
    assert help_.contents.currentItem().text() == "Files"
