import cv2
import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSpinBox

from core_models.imaging import read_picture
from core_models.landscape.classes import PALETTE, Label
from core_models.landscape.label_maps import read_labels
from core_models.landscape.settings import REACH, PaintSettings
from tests.app.studio import LEFT
from tests.pictures import error, gap, hills, lab, portrait, saved

MAP = hills()


@pytest.fixture
def opened(studio, tmp_path):
    studio.open("Landscape", saved(tmp_path / "hills.png", PALETTE[MAP]))
    return studio


def test_a_landscape_is_drawn_with_the_mouse_and_exported_as_previewed(studio, landscaper):
    studio.push("Landscape")
    studio.push("Album Leaf")
    paper = studio.seen((250, 250), studio.workspace.painting_canvas)
    studio.push("Rock")
    for ends in (((60, 400), (250, 80)), ((250, 80), (450, 400)), ((450, 400), (60, 400))):
        studio.drag(*ends, wait=False)
    studio.push("Fill")
    studio.drag((250, 250))
    studio.push("Warm foliage")
    studio.keys("B")
    studio.drag((540, 200), (560, 200))
    assert gap(studio.seen((250, 250), studio.workspace.painting_canvas), paper) > 8
    preview, exported = studio.document.painting.copy(), studio.export()
    assert np.array_equal(exported, preview)
    assert gap(exported, landscaper.paint(studio.document.labels.values)) <= 2
    colours = lab(exported)
    assert colours[150:300, 220:280, 0].mean() < colours[:40, :100, 0].mean() - 10
    assert colours[190:210, 535:565, 1].mean() > 15
    studio.keys("Ctrl+Z")
    assert lab(studio.export())[190:210, 535:565, 1].mean() < 4


def test_style_paper_hues_and_variation_reach_the_export(opened, landscaper):
    for name in ("Blue-green", "Aged silk", "Variation 2"):
        opened.push(name)
    opened.slide("Warm foliage hue", 30)
    opened.slide("Cool foliage hue", -20)
    assert np.array_equal(opened.export(), landscaper.paint(MAP, PaintSettings(2, "blue-green", "#dfc9a0", 30, -20)))
    opened.keys(*["Ctrl+Z"] * 5)
    assert np.array_equal(opened.export(), landscaper.paint(MAP))


def test_a_seed_is_typed(opened, landscaper):
    opened.find(QSpinBox, "Seed").setFocus()
    opened.keys("Ctrl+A", "4", "2", "Return")
    assert np.array_equal(opened.export(), landscaper.paint(MAP, PaintSettings(42)))


def test_the_painting_follows_the_brush_before_the_stroke_ends(opened):
    opened.keys("5")
    QTest.mousePress(opened.canvas, LEFT, pos=opened.on_canvas((225, 30)).toPoint())
    opened.settle()
    assert lab(opened.document.painting)[24:36, 219:231, 1].mean() > 15
    QTest.mouseRelease(opened.canvas, LEFT)


def test_each_thumbnail_shows_what_it_would_give(opened, landscaper):
    look = opened.workspace.look
    opened.wait_until(lambda: look.variations[2].icon().availableSizes()[0].width() == 256)
    for tile, settings in ((look.styles[0], PaintSettings(style="ink")), (look.variations[2], PaintSettings(3))):
        image = tile.icon().pixmap(256, 192).toImage()
        assert image.pixelColor(80, 70).getRgb()[:3] == tuple(landscaper.paint(MAP, settings)[70, 80])


def test_the_three_views(opened):
    sky, painting = (230, 20), opened.workspace.painting_canvas
    paper = opened.document.painting[20, 230]
    assert gap(opened.seen(sky), PALETTE[Label.CLOUD]) == 0
    assert gap(opened.seen(sky, painting), paper) < 5
    opened.keys("Ctrl+=")
    assert opened.canvas.to_widget().m11() == painting.to_widget().m11()
    opened.keys("Ctrl+0", "F6")
    assert opened.canvas is painting
    assert gap(opened.seen(sky), 0.6 * paper + 0.4 * PALETTE[Label.CLOUD]) < 5
    opened.keys("F7", "6")
    opened.drag(sky)
    assert opened.document.labels.values[20, 230] == Label.COOL
    assert lab(opened.export())[14:26, 224:236, 1].mean() < -8


@pytest.mark.parametrize(("name", "size"), [("Hanging Scroll", (512, 1152)), ("Other Size…", (8192, 16))])
def test_canvas_sizes(studio, name, size):
    studio.choose(name, *([size] if name.endswith("…") else []))
    assert studio.export().shape[1::-1] == size


def test_extending_keeps_the_painting(studio, tmp_path, landscaper):
    labels = hills(400, 96)
    studio.open("Landscape", saved(tmp_path / "hills.png", labels))
    before = studio.export()
    studio.choose("Extend Canvas…", [37, 0, 0, 0])
    after = studio.export()
    assert after.shape == (96, 437, 3)
    assert gap(after[:, 37 + REACH :], before[:, REACH:]) <= 1
    assert gap(after, landscaper.paint(studio.document.labels.values, studio.document.settings)) <= 1
    studio.keys("Ctrl+Z")
    assert gap(studio.export(), before) <= 1
    studio.choose("Extend Canvas…", [16384, 0, 0, 0])
    assert "up to 16384 pixels a side" in studio.message


@pytest.mark.parametrize("times", [2, 4])
def test_a_print_export_is_the_same_picture(opened, tmp_path, times):
    opened.choose(f"Export at {times}× for Print…", tmp_path / "print.tif")
    large = read_picture(tmp_path / "print.tif")
    assert (large.size, large.metadata.ppi) == ((256 * times, 192 * times), (150 * times,) * 2)
    assert error(cv2.resize(large.pixels, (256, 192), interpolation=cv2.INTER_AREA), opened.export()) < 4


@pytest.mark.parametrize("item", ["Export Label Map…", "Export Label Map as Values 0-5…"])
def test_the_label_map_is_exported(opened, tmp_path, item):
    opened.choose(item, tmp_path / "out.png")
    assert np.array_equal(read_labels(tmp_path / "out.png"), MAP)


def test_a_painting_is_traced_edited_and_painted_anew(studio, tmp_path, landscaper):
    studio.open("Landscape", saved(tmp_path / "scroll.jpg", landscaper.paint(MAP)))
    assert studio.message.startswith("scroll.jpg is not a label map")
    studio.push("Treat It as a Painting")
    assert ((studio.document.labels.values > 0) == (MAP > 0)).mean() > 0.75
    studio.keys("5")
    studio.drag((230, 30))
    assert lab(studio.export())[24:36, 224:236, 1].mean() > 15


def test_a_photo_dropped_on_a_landscape_leaves_it_alone(opened, tmp_path):
    opened.drop(saved(tmp_path / "photo.png", portrait()))
    assert opened.message.startswith("photo.png is not a label map")
    assert np.array_equal(opened.document.labels.values, MAP)
