"""Styles made from pictures, in the window and on the command line."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton

from core_models.imaging import read_picture
from core_models.landscape.classes import PALETTE
from core_models.landscape.manners.making import in_manner
from core_models.landscape.reading import Part
from core_models.landscape.scene import Scene
from core_models.progress import no_progress
from desktop_app.cli.main import main
from desktop_app.editors.landscape.manners import title_of
from desktop_app.editors.landscape.sketching import sketch_changes
from desktop_app.projects.files import write_project
from desktop_app.projects.manners import MannerFolder
from desktop_app.workspaces.landscape.manners.dialog import MannerDialog
from desktop_app.workspaces.landscape.workspace import LandscapeWorkspace
from tests.app.studio import LEFT
from tests.manners import manner
from tests.pictures import hills, saved, violet_painting

RIDGE = (30, 120), (70, 40), (110, 120)


@pytest.fixture
def painting(tmp_path):
    return saved(tmp_path / "violet.png", violet_painting()[0])


def is_violet(pixels):
    return (pixels[..., 2].astype(int) - pixels[..., 1] > 8).mean() > 0.01


def test_a_style_is_made_corrected_kept_and_carried(start, painting, tmp_path, landscaper):
    studio, blank = start(), saved(tmp_path / "blank.png", np.full((300, 300, 3), 240, np.uint8))
    studio.choose("Other Size…", (320, 160))
    studio.document.commit(replace(studio.document.scene, settings=replace(studio.document.settings, seed=2)))
    studio.push("Style from Pictures…", [painting, blank])
    dialog = studio.window.findChild(MannerDialog)
    assert "blank.png is blank" in dialog.message.text() and dialog.name.text() == "violet"
    assert dialog.view.height() > 0.6 * dialog.height()
    spot = QPointF(0.7 * dialog.view.viewport.picture.width(), dialog.view.viewport.picture.height() / 2)
    dialog.view.viewport.zoom(3, spot)
    QTest.mouseClick(dialog.view, LEFT, pos=dialog.view.to_widget().map(spot).toPoint())
    dialog.name.setText("Mine & <b>")
    studio.push("Save Style")
    made = studio.document.scene.manner
    assert studio.document.settings.seed == 0
    parts = made.paintings[0].parts()
    assert parts[len(parts) // 2, parts.shape[1] * 7 // 10] == Part.WRITING and made.paintings[0].name == "violet.png"
    assert MannerFolder(tmp_path / "home").read() == ([made], [])

    studio.drag(*RIDGE)
    studio.drag((100, 120), (125, 85), (150, 120))
    shown = studio.document.painting.pixels.copy()
    assert is_violet(shown) and np.abs(shown.astype(int) - landscaper.render(studio.document.scene)).max() <= 1
    write_project(studio.document.snapshot(), tmp_path / "work.ora")
    studio.push("Remove This Style", 0)
    assert MannerFolder(tmp_path / "home").read() == ([], []) and not is_violet(studio.document.painting.pixels)

    shutil.rmtree(tmp_path / "home" / "styles")
    painting.unlink()
    elsewhere = start()
    elsewhere.open("Landscape", tmp_path / "work.ora")
    assert elsewhere.find(QAbstractButton, "Mine & <b>").isChecked()
    elsewhere.push("Ink")
    assert elsewhere.document.scene.manner is None
    elsewhere.choose("Undo")
    elsewhere.push("Keep This Style")
    assert MannerFolder(tmp_path / "home").read() == ([made], [])
    assert np.abs(shown.astype(int) - landscaper.render(elsewhere.document.scene)).max() <= 1


def test_a_kept_style_is_changed_in_place_and_a_damaged_one_is_named(start, tmp_path):
    studio, folder = start(), MannerFolder(tmp_path / "home")
    folder.add(manner())
    (tmp_path / "home" / "styles" / "cut.style").write_bytes(b"\x85\xa4na")
    studio.choose("Other Size…", (160, 160))
    assert "cut.style is damaged" in studio.message
    tabs = studio.window.findChild(LandscapeWorkspace).tabs
    places = set()
    for tool in "Vary", "Mountain":
        studio.push(tool)
        places.add(tabs.y())
    assert len(places) == 1
    studio.push("Violet")
    studio.push("Change This Style…")
    studio.slide("This picture's scale", 50)
    dialog = studio.window.findChild(MannerDialog)
    assert "Painting a sample" in dialog.sample.text()
    studio.wait_until(dialog.sample.isEnabled)
    sample = dialog.sample.pixmap().toImage()
    assert is_violet(np.array([sample.pixelColor(x, 75).getRgb() for x in range(sample.width())]))
    studio.push("Save Style")
    (kept,), _ = folder.read()
    assert kept == studio.document.scene.manner and kept.paintings[0].zoom == 2 and is_violet(kept.picture())


def test_a_style_from_numbered_scans_is_named_after_their_folder(tmp_path):
    assert title_of(tmp_path / "Lan Ying" / "03.png") == "Lan Ying"


def test_paint_like(painting, tmp_path, capsys):
    sketch, out = saved(tmp_path / "hills.png", PALETTE[hills()]), tmp_path / "out.png"
    assert main(["paint", str(sketch), "-o", str(out), "--like", str(painting)]) == 0
    assert is_violet(read_picture(out).pixels)
    before = painting.read_bytes()
    assert main(["paint", str(sketch), "-o", str(painting), "--overwrite", "--like", str(painting)]) != 0
    assert "never replaced" in capsys.readouterr().err and painting.read_bytes() == before


def test_the_old_picture_stands_in_while_a_style_is_painted():
    plain = Scene.of(hills())
    sketched = sketch_changes(plain, lambda: in_manner(plain, manner()), False, no_progress)
    assert (sketched.parts, sketched.touched) == ([], [plain.bounds])
