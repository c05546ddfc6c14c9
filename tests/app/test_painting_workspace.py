"""Editing a real painting, in the window and from the command line."""

import threading

import cv2
import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtWidgets import QComboBox, QLabel, QPushButton, QSlider

from core_models.bounds import Bounds
from core_models.errors import DownloadError, InputError
from core_models.imaging import read_picture
from core_models.landscape.classes import PALETTE, Label
from desktop_app.cli.main import main
from desktop_app.documents.regions import capsule
from desktop_app.editors import painting as editor
from desktop_app.projects.files import read_project, write_project
from desktop_app.snapshots import painting
from tests.app.studio import RIGHT
from tests.app.test_monkey import run_monkey
from tests.pictures import hills, lab, saved
from tests.scrolls import GROVE, HILL, SEAL, SKY, TREE, around, known_close_up, scroll

RGB, READING = scroll()


def left_tree(work, folder, x, y, progress):
    """In place of SAM, which sees one tree in the left of the grove."""
    tree = capsule(*[(GROVE[0] - 22, GROVE[1])] * 2, 18, 18, Bounds.of(RGB))
    return tree if tree.contains(x, y) else None


@pytest.fixture
def known_scroll(tmp_path, monkeypatch):
    monkeypatch.setattr(painting, "read_painting", lambda *_: READING)
    monkeypatch.setattr(painting.Study, "close_up", known_close_up)
    monkeypatch.setattr(editor, "find_sam", lambda _: tmp_path)
    monkeypatch.setattr(editor, "_sam_in", lambda _: None)
    monkeypatch.setattr(editor, "_tree_at", left_tree)
    return saved(tmp_path / "scroll.png", RGB)


@pytest.fixture
def opened(studio, known_scroll):
    studio.choose("From a Painting…", known_scroll)
    return studio


def shown(studio):
    return studio.editor.after.levels[0]


def redness(image, point):
    return around(lab(image), point, 18)[..., 1].mean()


def test_a_grove_turns_a_tree_goes_and_a_hill_comes(opened, tmp_path):
    assert np.array_equal(shown(opened), RGB)
    opened.drag(GROVE)
    opened.push("Warm foliage (autumn)")
    opened.drag(TREE)
    opened.keys("Del", "A")
    opened.drag((180, 70), (220, 30), (260, 70))
    result = opened.export()
    assert np.array_equal(result, shown(opened))
    assert redness(result, GROVE) > redness(RGB, GROVE) + 8
    assert around(result, TREE, 15).min() > around(RGB, TREE, 15).min() + 30
    assert around(result, (220, 55), 12).mean() < around(RGB, (220, 55), 12).mean() - 8
    assert np.array_equal(around(result, SEAL, 20), around(RGB, SEAL, 20)) and np.array_equal(
        result[:, :60], RGB[:, :60]
    )
    xmp = read_picture(tmp_path / "export.png").metadata.xmp
    assert b"altered with patch search" in xmp and b"compositeWithTrainedAlgorithmicMedia" in xmp
    opened.keys("N")
    assert not np.array_equal(shown(opened), result)
    opened.keys(*["Ctrl+Z"] * 4)
    assert np.array_equal(shown(opened), RGB)


def test_an_earlier_edit_is_adjusted_or_taken_back_under_later_ones(opened, tmp_path):
    opened.drag(GROVE)
    opened.keys("5", "O")
    opened.drag((GROVE[0], GROVE[1] - 25))
    full = shown(opened).copy()
    opened.find(QComboBox, "Edit to change").activated.emit(0)
    opened.slide("Colour strength", 30)
    assert redness(RGB, GROVE) < redness(shown(opened), GROVE) < redness(full, GROVE) - 3
    work = opened.document.snapshot()
    assert np.array_equal(replace(work, patches=()).finished(opened.editor.engines).result().pixels, shown(opened))
    write_project(work, tmp_path / "work.ora")
    assert read_project(tmp_path / "work.ora").edits[0].settings.strength == 0.3
    opened.push("Take It Back")
    assert np.array_equal(shown(opened), RGB) and [each.action for each in opened.document.edits] == ["restore"]
    opened.keys("Ctrl+Z", "Ctrl+Z")
    assert np.array_equal(shown(opened), full)


def test_the_landscape_tab_holds_both_a_painting_and_a_scene(opened):
    window = opened.window
    opened.keys("F2", "F4")
    assert opened.workspace is window.stack.workspace("painting") and window.menus.tabs["landscape"].isChecked()
    opened.keys("Ctrl+N")
    assert opened.workspace is window.stack.workspace("landscape")
    opened.keys("Shift+F4")
    assert opened.workspace is window.stack.workspace("painting") and np.array_equal(shown(opened), RGB)


def test_a_button_leads_back_to_the_scenes(opened):
    opened.push("Draw a Landscape Instead")
    assert opened.workspace is opened.window.stack.workspace("landscape")


def test_the_panel_says_what_the_selection_was_read_as(opened):
    def says(words):
        return any(words in each.text() and each.isVisible() for each in opened.workspace.findChildren(QLabel))

    opened.drag(GROVE)
    assert says("Read as: Trees.")
    opened.push("Rock")
    assert not says("Read as")
    opened.drag(GROVE)
    assert says("Read as: Rock.")


def test_no_key_means_another_thing_than_in_a_scene(opened):
    scene, page = (
        {each.shortcut().toString(): each.text() for each in [*workspace.tool_actions.values(), *workspace.commands]}
        for workspace in (opened.window.stack.workspace("landscape"), opened.window.stack.workspace("painting"))
    )
    keys = [each.shortcut().toString() for each in opened.workspace.tool_actions.values()]
    assert all(scene.get(key, page[key]) == page[key] for key in keys)


def test_the_selection_grows_and_shrinks(opened):
    opened.drag(GROVE)
    opened.drag((180, 40), (220, 40), (220, 80), (180, 80))
    assert all(opened.editor.selection.contains(*point) for point in (GROVE, SKY))
    opened.drag(GROVE, button=RIGHT)
    assert not opened.editor.selection.contains(*GROVE)
    opened.keys("Esc")
    assert opened.editor.selection is None


@pytest.mark.parametrize(("centre", "radius", "up"), [(-22, 18, 0), (0, 60, 0), (0, 60, 42)])
def test_further_clicks_on_a_tree_add_what_was_offered_and_never_let_go(opened, monkeypatch, centre, radius, up):
    """The tree is a part of its grove, or all of it, or is clicked where it was read as paper."""
    whole, spot = Bounds.of(RGB), (GROVE[0] + centre, GROVE[1] - up)
    tree = capsule(*[(spot[0], GROVE[1])] * 2, radius, radius, whole)
    monkeypatch.setattr(editor, "_tree_at", lambda *_: tree)
    assert opened.editor.offered_at(*spot) is None
    opened.drag(spot)
    offered = opened.editor.offered_at(*spot)
    assert (offered is None) == (radius == 60)
    for _ in range(2):
        opened.drag(spot)
        assert np.array_equal(opened.editor.selection.over(whole), tree.over(whole) | (offered or tree).over(whole))
        assert opened.editor.offered_at(*spot) is None
    opened.drag(SKY)
    assert opened.editor.selection is None


def test_no_control_of_an_edit_moves_with_the_tool_or_the_selection(opened):
    def places():
        controls = [opened.find(QComboBox, "Edit to change"), opened.find(QSlider, "Colour strength")]
        return [each.mapTo(opened.window, each.rect().topLeft()).y() for each in controls]

    opened.drag(GROVE)
    first = places()
    for key in "5", "A", "T", "E", "M":
        opened.keys(key)
        assert places() == first


@pytest.mark.parametrize(("keys", "edits"), [(["Del"], ["remove"]), (["Del", "Esc"], [])])
def test_a_key_pressed_straight_after_a_click_waits_for_the_tree(opened, monkeypatch, keys, edits):
    done = threading.Event()
    monkeypatch.setattr(editor, "_tree_at", lambda *args: done.wait(20) and left_tree(*args))
    opened.drag((GROVE[0] - 22, GROVE[1]), wait=False)
    opened.keys(*keys, wait=False)
    done.set()
    opened.settle()
    assert [each.action for each in opened.document.edits] == edits and opened.editor.selection is None
    assert all(each.area.right < GROVE[0] for each in opened.document.edits)


def test_without_sam_a_click_takes_the_grove_and_says_why(studio, known_scroll, monkeypatch):
    def offline(*_):
        raise DownloadError("There is no connection.")

    monkeypatch.setattr(editor, "find_sam", lambda _: None)
    monkeypatch.setattr(editor.hub, "fetch", offline)
    studio.choose("From a Painting…", known_scroll)
    assert not studio.message
    studio.drag((GROVE[0] - 22, GROVE[1]))
    assert studio.editor.is_selected(GROVE[0] + 28, GROVE[1]) and "whole grove" in studio.message


def test_an_edit_of_a_seal_says_so_and_holds_nothing_up(opened):
    opened.keys("E")
    opened.drag(SEAL)
    assert "left alone" in opened.message
    opened.drag(HILL)
    changed = (opened.export() != RGB).any(2)
    assert changed[HILL[::-1]] and not changed[:200].any()


def test_a_project_reopens_whole_and_finishes_what_was_pending(opened, tmp_path):
    opened.drag(GROVE)
    opened.keys("5", "E")
    opened.drag(HILL)
    result, work = shown(opened).copy(), opened.document.snapshot()
    opened.choose("Save Project", tmp_path / "work.ora")
    write_project(replace(work, patches=work.patches[:1]), tmp_path / "pending.ora")
    for name in ("work.ora", "pending.ora"):
        opened.open("Colorize", tmp_path / name)
        assert np.array_equal(shown(opened), result) and not opened.document.is_modified
    opened.keys("O")
    opened.drag(HILL)
    assert np.array_equal(shown(opened)[HILL[::-1]], RGB[HILL[::-1]])
    write_project(replace(work, edits=()), tmp_path / "bad.ora")
    with pytest.raises(InputError, match="damaged"):
        read_project(tmp_path / "bad.ora")


def test_random_actions_leave_a_screen_that_equals_the_export(opened):
    for each in opened.workspace.findChildren(QPushButton):
        if each.text() == "Draw a Landscape Instead":  # The monkey is to stay on this page.
            each.hide()
    run_monkey(opened, 0, ["landscape"], 50)
    assert np.array_equal(shown(opened), opened.export())


def test_a_grey_painting_dropped_on_landscape_is_really_read_and_edited(studio, tmp_path, landscaper):
    grey = cv2.cvtColor(landscaper.paint(hills()), cv2.COLOR_RGB2GRAY)
    studio.open("Landscape", saved(tmp_path / "scroll.png", grey))
    assert studio.message.startswith("scroll.png is not a label map")
    studio.push("Treat It as a Painting")
    assert (shown(studio) == grey[..., None]).all()
    assert ((studio.document.reading.parts > 0) == (hills() > 0)).mean() > 0.7
    studio.drag((5, 5), (250, 5), (250, 185), (5, 185))
    studio.keys("5")
    assert lab(studio.export())[..., 1].max() > 10


def test_the_command_line_takes_the_edited_map(known_scroll, tmp_path, capsys):
    def paint(labels, out, *flags):
        path = saved(tmp_path / f"map-{out}", labels)
        return main(["paint", str(path), "--from", str(known_scroll), "-o", str(tmp_path / out), *flags])

    assert main(["label", str(known_scroll), "-o", str(tmp_path / "map.png")]) == 0
    labels = read_picture(tmp_path / "map.png").pixels.copy()
    assert paint(labels, "same.png") == 0 and "no change" in capsys.readouterr().err
    assert np.array_equal(read_picture(tmp_path / "same.png").pixels, RGB)
    cv2.circle(labels, GROVE, 34, PALETTE[Label.WARM].tolist(), -1)
    assert paint(labels, "autumn.png") == 0
    result = read_picture(tmp_path / "autumn.png").pixels
    assert redness(result, GROVE) > redness(RGB, GROVE) + 8 and np.array_equal(result[:, :240], RGB[:, :240])
    assert paint(labels[::2, ::2], "small.png") == 1 and "not the size" in capsys.readouterr().err
    assert paint(0 * labels + PALETTE[Label.COOL], "other.png") == 1 and "Most of" in capsys.readouterr().err
    assert paint(labels, "lossy.jpg") == 1 and "save it as PNG" in capsys.readouterr().err
    assert paint(labels, "styled.png", "--style", "ink") == 2
    assert main(["paint", str(tmp_path / "map.png"), "--from", str(known_scroll), "-o", str(known_scroll)]) == 2
