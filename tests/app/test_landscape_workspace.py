"""Landscape in the real window: what is drawn reaches the screen, and the export is the screen."""

import threading

import cv2
import numpy as np
import pytest
from psd_tools import PSDImage
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QDoubleSpinBox, QListWidget, QScrollArea, QSpinBox, QWidget

from core_models.catalog import ARCHITECTURES
from core_models.imaging import read_picture
from core_models.landscape.classes import PALETTE, Label
from core_models.landscape.label_maps import read_labels
from core_models.landscape.pipeline import Landscaper
from core_models.landscape.settings import PaintSettings
from desktop_app.canvas.tools import TOOLS
from desktop_app.cli.main import main
from desktop_app.documents.landscape.cuttings import Selection
from desktop_app.documents.regions import polygon
from desktop_app.projects.files import read_project, write_project
from desktop_app.projects.starters import STARTERS
from desktop_app.snapshots.landscape import LandscapeSnapshot, PrintOptions
from desktop_app.workspaces.landscape import sheets
from tests.app.studio import LEFT
from tests.pictures import ROOT, error, gap, hills, lab, portrait, saved

MAP = hills()
RIDGE = (30, 120), (70, 40), (110, 120)


@pytest.fixture
def opened(studio, tmp_path):
    studio.open("Landscape", saved(tmp_path / "hills.png", PALETTE[MAP]))
    return studio


@pytest.fixture
def blank(studio):
    studio.choose("Other Size…", (320, 160))
    return studio


def shown(studio):
    return studio.document.painting.pixels.copy()


def test_a_first_scribble_is_a_mountain_and_the_export_is_the_screen(blank, landscaper):
    paper = shown(blank)
    blank.drag(*RIDGE)
    assert blank.canvas is blank.workspace.painting_canvas
    assert lab(shown(blank))[70:120, 55:85, 0].mean() < lab(paper)[..., 0].mean() - 8
    blank.push("Trees")
    blank.push("Warm foliage")
    blank.drag((250, 70))
    assert np.array_equal(blank.export(), shown(blank))
    assert gap(shown(blank), landscaper.render(blank.document.scene)) <= 2
    assert lab(shown(blank))[50:90, 230:270, 1].mean() > lab(paper)[..., 1].mean() + 4
    blank.keys("Ctrl+Z", "Ctrl+Z")
    assert gap(blank.export(), paper) <= 1


def test_the_drawing_shows_under_the_brush_while_the_model_is_busy(blank, monkeypatch):
    gate, render, paper = threading.Event(), Landscaper.render, shown(blank)
    monkeypatch.setattr(Landscaper, "render", lambda *arguments: gate.wait(60) and render(*arguments))
    blank.keys("K")
    blank.drag((10, 10), (60, 10), wait=False)
    QTest.mousePress(blank.canvas, LEFT, pos=blank.on_canvas((200, 80)).toPoint())
    QTest.mouseMove(blank.canvas, blank.on_canvas((260, 80)).toPoint())
    try:
        blank.wait_until(lambda: gap(shown(blank)[80, 220:230], paper[80, 220:230]) > 80)
        assert len(blank.document.scene.strokes) == 1
    finally:
        gate.set()
    QTest.mouseRelease(blank.canvas, LEFT)
    assert len(blank.document.scene.strokes) == 2


def test_only_what_changed_is_painted_again(blank, monkeypatch):
    blank.drag(*RIDGE)
    areas, render = [], Landscaper.render
    monkeypatch.setattr(Landscaper, "render", lambda *given: areas.append(given[2]) or render(*given))
    blank.keys("K")
    blank.drag((280, 20), (290, 24))
    assert areas and all(area.left > 220 and area.bottom < 90 for area in areas)


def test_style_paper_hues_and_variation_reach_the_export(opened, landscaper):
    for name in ("Blue-green", "Aged silk", "Next Variation"):
        opened.push(name)
    opened.slide("Warm foliage hue", 30)
    opened.slide("Cool foliage hue", -20)
    assert gap(opened.export(), landscaper.paint(MAP, PaintSettings(1, "blue-green", "#c9ad78", 30, -20))) <= 2
    opened.keys(*["Ctrl+Z"] * 5)
    assert gap(opened.export(), landscaper.paint(MAP)) <= 2


def test_enter_in_the_seed_box_gives_the_keyboard_back(blank):
    blank.find(QSpinBox, "Variation").setFocus()
    blank.keys("Ctrl+A", "4", "2", "Return", "5")
    assert (blank.document.settings.seed, blank.editor.label) == (42, Label.WARM)


def test_the_styles_pictures_differ_on_a_blank_canvas(blank):
    images = [tile.icon().pixmap(66, 42).toImage() for tile in blank.workspace.look.styles.values()]
    pixels = [np.array(image.constBits()).astype(int) for image in images]
    assert all(np.abs(pixels[index] - pixels[index - 1]).mean() > 2 for index in range(3))


def test_every_tools_panel_fits_a_small_screen(blank):
    blank.window.resize(1276, 684)
    (panel,) = blank.workspace.findChildren(QScrollArea)
    for kind in TOOLS["landscape"]:
        blank.workspace.choose_tool(kind)
        blank.document.select(Selection(polygon(RIDGE, blank.document.scene.bounds), is_lasso=True))
        blank.settle()
        QApplication.processEvents()
        assert (blank.window.height(), panel.verticalScrollBar().maximum()) == (684, 0), kind


def test_controls_that_the_model_ignores_are_gone(blank, monkeypatch):
    def offered():
        return {each.accessibleName() for each in blank.workspace.findChildren(QWidget) if each.isVisible()}

    blank.keys("T")
    controls = {"Blue-green", "Aged silk", "Warm foliage hue", "Texture stroke", "Kind of tree"}
    assert controls <= offered()
    paper_network = next(each for each in ARCHITECTURES if each.name == "landscape-uspa-net")
    monkeypatch.setattr(blank.editor, "ignored_settings", lambda _: paper_network.ignores)
    blank.keys("N")
    assert "Variation" in offered() and not controls & offered()


def test_layers_hide_pale_and_change_places(blank):
    def darkness():
        return 100 - lab(shown(blank))[60:120, 50:90, 0].mean()

    bare, layers = darkness(), blank.workspace.layers.findChild(QListWidget)
    blank.workspace.tabs.setCurrentIndex(1)
    blank.push("Add Nearer")
    blank.drag(*RIDGE)
    near = darkness()
    assert [layer.labels.any() for layer in blank.document.scene.layers] == [False, True]
    blank.slide("Distance", 95)
    assert bare + 1 < darkness() < near - 3
    layers.item(1).setCheckState(Qt.CheckState.Unchecked)
    blank.settle()
    assert darkness() == pytest.approx(bare, abs=0.1)
    blank.push("Send Farther")
    assert [layers.item(row).text() for row in (0, 1)] == ["Layer 2", "Layer 1"]
    blank.drag((250, 100))
    assert blank.document.scene.layers[0].visible and darkness() > bare + 1
    blank.push("Remove Layer")
    assert darkness() == pytest.approx(bare, abs=0.1)


def test_the_three_views(opened):
    sky, painting = (230, 20), opened.workspace.painting_canvas
    paper = shown(opened)[20, 230]
    assert opened.canvas is painting and gap(opened.seen(sky), paper) < 5
    opened.keys("F6")
    assert gap(opened.seen(sky), 0.6 * paper + 0.4 * PALETTE[Label.CLOUD]) < 5
    opened.keys("F5", "Ctrl+=")
    assert opened.canvas.to_widget().m11() == painting.to_widget().m11()
    opened.keys("Ctrl+0", "6")
    assert gap(opened.seen(sky), PALETTE[Label.CLOUD]) == 0
    opened.drag(sky)
    assert opened.document.layer.labels[20, 230] == Label.COOL


def test_zooming_in_shows_the_brushwork_of_a_larger_export(studio, landscaper):
    studio.choose("Other Size…", (96, 64))
    studio.drag((20, 50), (45, 10), (70, 50))
    easel = studio.editor.easel
    easel.detail_timer.start(0)
    studio.wait_until(lambda: easel.details)
    assert gap(easel.details[studio.document.scene.bounds], landscaper.render(studio.document.scene, scale=4)) <= 2
    easel.detail_timer.setInterval(10**9)
    studio.keys("Ctrl+Z")
    assert not easel.details


def test_a_size_is_given_in_centimetres_or_as_a_sheet(start):
    def answer(fill):
        QTimer.singleShot(0, lambda: (fill(dialog := QApplication.activeModalWidget()), dialog.accept()))
        return sheets.ask_size(studio.window)

    def choose_a2(dialog):
        dialog.findChild(QComboBox).textActivated.emit("A2 upright")

    studio = start(real_dialogs=True)
    assert answer(choose_a2) == [2480, 3508]
    assert answer(lambda dialog: dialog.findChild(QDoubleSpinBox).setValue(25.4))[0] == 1500


@pytest.mark.parametrize(("name", "size"), [("Hanging Scroll", (512, 1152)), ("Other Size…", (8192, 16))])
def test_canvas_sizes(studio, name, size):
    studio.choose(name, *([size] if name.endswith("…") else []))
    assert studio.export().shape[1::-1] == size


def test_extending_keeps_the_painting(blank):
    blank.drag((110, 100), (150, 40), (190, 100))
    blank.keys("T")
    blank.drag((215, 70))
    blank.keys("P")
    blank.drag((260, 120))
    before = blank.export()
    blank.choose("Extend Canvas…", [37, 0, 0, 0])
    after = blank.export()
    assert after.shape == (160, 357, 3) and gap(after[:, 37:], before) <= 2
    blank.keys("Ctrl+Z")
    assert gap(blank.export(), before) <= 2
    blank.choose("Extend Canvas…", [16384, 0, 0, 0])
    assert "up to 16384 pixels a side" in blank.message


@pytest.fixture
def small(studio):
    studio.choose("Other Size…", (128, 96))
    studio.drag((20, 70), (55, 20), (90, 70))
    return studio


@pytest.mark.parametrize("times", [2, 4])
def test_a_print_export_is_the_same_picture_painted_finer(small, tmp_path, landscaper, times):
    small.choose(f"Export at {times}× for Print…", tmp_path / "print.tif")
    large = read_picture(tmp_path / "print.tif")
    assert large.metadata.ppi == (150 * times,) * 2
    assert np.array_equal(large.pixels, landscaper.render(small.document.scene, scale=times))
    assert (
        error(*(cv2.resize(each, (32, 24), interpolation=cv2.INTER_AREA) for each in (large.pixels, shown(small)))) < 6
    )
    small.push("Save Project", tmp_path / "a.ora")
    assert main(["paint", str(tmp_path / "a.ora"), "-o", str(tmp_path / "b.png"), "--scale", str(times)]) == 0
    assert np.array_equal(read_picture(tmp_path / "b.png").pixels, large.pixels)


def test_a_format_1_painting_is_resampled_for_print(tmp_path):
    old = ROOT / "tests/fixtures/v1-landscape.ora"
    assert main(["paint", str(old), "-o", str(tmp_path / "a.png"), "--scale", "2"]) == 0
    assert np.array_equal(read_picture(tmp_path / "a.png").pixels, np.full((64, 96, 3), (10, 20, 30)))


def test_an_export_without_paper_is_clear(small, tmp_path):
    small.export("clear.png", PrintOptions(paper=False))
    alpha = read_picture(tmp_path / "clear.png").alpha
    assert alpha[:5, -10:].max() == 0 and alpha[45:65, 45:65].mean() > 30


@pytest.mark.parametrize("paper", [True, False])
def test_layers_are_exported_and_add_up_to_the_painting(small, tmp_path, paper):
    small.push("Export…", PrintOptions(paper=paper, layers=True), tmp_path / "a.psd")
    layers = list(PSDImage.open(tmp_path / "a.psd"))
    assert [layer.name for layer in layers] == ["paper"] * paper + ["color", "ink", "inscription"]
    if paper:
        total = layers[0].topil().convert("RGBA")
        for layer in layers[1:]:
            if image := layer.topil():
                total.alpha_composite(image.convert("RGBA"), layer.offset)
        assert gap(np.asarray(total)[..., :3], shown(small)) <= 6


def test_a_saved_project_exports_without_its_model(small, tmp_path, monkeypatch):
    small.push("Save Project", tmp_path / "a.ora")
    before = shown(small)
    monkeypatch.setattr(small.scheduler.engines, "landscaper", None)
    small.drop(tmp_path / "a.ora")
    assert np.array_equal(small.export(), before) and small.window.windowTitle().startswith("a.ora")


@pytest.mark.parametrize("name", STARTERS)
def test_a_starter_has_distances_things_and_writing_and_can_be_saved(name, tmp_path):
    write_project(LandscapeSnapshot.unpainted(name, STARTERS[name].scene()), tmp_path / "a.ora")
    scene = read_project(tmp_path / "a.ora").scene
    assert [bool(layer.masses) for layer in scene.layers] == [True] * 3
    assert scene.things and scene.inscriptions and scene.seals


@pytest.mark.parametrize("item", ["Export Layout…", "Export Layout for Other Programs…"])
def test_the_label_map_is_exported(opened, tmp_path, item):
    opened.choose(item, tmp_path / "out.png")
    assert np.array_equal(read_labels(tmp_path / "out.png"), MAP)


def test_a_photo_dropped_on_a_landscape_leaves_it_alone(opened, tmp_path):
    opened.drop(saved(tmp_path / "photo.png", portrait()))
    assert opened.message.startswith("photo.png is not a label map")
    assert np.array_equal(opened.document.layer.labels, MAP)
