import json

import numpy as np
import pytest
import tifffile
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QIcon
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QListWidget, QScrollArea

from core_models import hub
from core_models.colorize.hints import Hint, Mark
from core_models.imaging import read_picture
from core_models.prepare.geometry import Geometry
from desktop_app.editors import outlines
from desktop_app.editors.hints import SKIN_TONES
from desktop_app.projects.files import read_project, write_project
from tests.app.studio import LEFT, MIDDLE, RIGHT
from tests.offline import go_offline
from tests.pictures import chroma_of, deepened, gap, grey, lab, mean_chroma, portrait, saved

PHOTO = grey(portrait())
SUIT, CHEEK, HELMET, BLUE = (185, 315), (202, 127), (400, 420), "#405979"


def at(pixels, point):
    return lab(pixels)[point[1], point[0], 1:]


def is_dyed(chroma, color):
    """It has the swatch's hue, and much of its strength."""
    ratio = complex(*chroma) / complex(*chroma_of(color))
    return abs(np.angle(ratio, deg=True)) < 8 and 0.55 < abs(ratio) < 1.2


@pytest.fixture
def opened(studio, tmp_path):
    studio.open("Colorize", saved(tmp_path / "老 照片.PNG", PHOTO))
    return studio


def test_a_deep_scan_is_colorized_hinted_and_exported(studio, tmp_path):
    studio.open("Colorize", saved(tmp_path / "scan.tif", deepened(PHOTO)))
    plain = studio.export("plain.tif")
    assert (plain.dtype, plain.shape) == (np.uint16, (512, 512, 3))
    assert np.abs(lab(plain) - lab(deepened(PHOTO)))[..., 0].max() < 0.02
    assert (at(plain, CHEEK) > 5).all()
    studio.push("Indigo")
    studio.drag(SUIT)
    hinted = studio.export()
    assert is_dyed(at(hinted, SUIT), BLUE)
    assert gap(studio.seen((170, 330)), hinted[330, 170] >> 8) < 25
    studio.keys("Ctrl+Z")
    assert np.array_equal(studio.export(), plain)
    studio.keys("Ctrl+Shift+Z")
    assert np.array_equal(studio.export(), hinted)


def test_the_divider_shows_the_original_on_its_left(studio):
    studio.push("Try a Sample")
    assert np.ptp(studio.seen(CHEEK)) == 0
    handle_row = 512 - 48 / studio.workspace.viewport.scale
    studio.drag((256, handle_row), (100, handle_row))
    assert np.ptp(studio.seen(CHEEK)) > 15
    assert np.ptp(studio.seen((50, 330))) == 0
    assert studio.editor.hints.all == ()


def test_hints_are_moved_recoloured_and_deleted(opened):
    def only_hint():
        (hint,) = opened.editor.hints.all
        return hint

    opened.drag((300, 300))
    opened.drag((300, 300), (250, 310), SUIT)
    assert only_hint()[:2] == pytest.approx(SUIT, abs=1)
    opened.pen(SUIT)
    opened.push("Indigo")
    assert is_dyed(at(opened.export(), SUIT), BLUE)
    opened.push("Suggestion 2")
    assert only_hint().color == opened.editor.hints.suggestions[1]
    opened.keys("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert only_hint()[:2] == pytest.approx((300, 300), abs=1)
    opened.drag((300, 300), button=RIGHT)
    assert opened.editor.hints.all == ()


def test_a_dragged_pin_keeps_its_region_until_it_leaves_or_is_let_go(opened):
    hints, gesture = opened.editor.hints, object()
    opened.pen(SUIT)
    steps, near = opened.document.steps, (SUIT[0] + 6, SUIT[1] + 6)
    hints.drag(*near, gesture)
    assert opened.document.steps == steps and hints.pins[0][:2] == near and not opened.editor.is_busy("step")
    hints.drag(*CHEEK, gesture)
    hints.drag(*SUIT, gesture)  # This waits for the cheek's outline.
    assert hints.all[0][:2] == CHEEK
    opened.settle()
    assert hints.all[0][:2] == SUIT and hints.masks[0].holds(SUIT)
    opened.drag(SUIT, near)
    assert hints.all[0][:2] == pytest.approx(near, abs=1)


def test_pointing_outlines_an_object_and_changes_nothing(opened):
    steps, before = opened.document.steps, opened.screen()
    QTest.mouseMove(opened.window.windowHandle(), opened.canvas.mapTo(opened.window, opened.on_canvas(CHEEK)).toPoint())
    opened.wait_until(lambda: opened.editor.hints.outlines.under(CHEEK, "thing", 0))
    rows = np.nonzero(np.abs(opened.screen() - before).max(2) > 60)[0]
    assert len(rows) > 200 and rows.max() < opened.on_canvas(SUIT).y()
    assert opened.document.steps == steps


def test_a_region_is_resized_added_to_listed_and_saved_with_no_need_of_a_model(opened, tmp_path):
    hints, plain = opened.editor.hints, opened.export()
    opened.pen(CHEEK)
    opened.push("Whole")
    whole = hints.masks[0].area
    opened.keys(",")
    assert hints.current.extent == "thing" and hints.masks[0].area < whole
    spot = opened.canvas.mapTo(opened.window, opened.on_canvas(HELMET)).toPoint()
    QTest.mouseClick(opened.window.windowHandle(), LEFT, Qt.KeyboardModifier.ShiftModifier, spot)
    opened.settle()
    assert len(hints.all) == 1 and hints.masks[0].holds(HELMET)
    opened.drag(HELMET, button=RIGHT)
    assert hints.masks[0].holds(CHEEK) and not hints.masks[0].holds(HELMET)
    opened.keys("Esc")
    regions = opened.find(QListWidget, "Regions")
    QTest.mouseClick(regions.viewport(), LEFT, pos=regions.visualItemRect(regions.item(0)).center())
    opened.push("Skin tone 5")
    result = opened.export()
    assert is_dyed(at(result, CHEEK), SKIN_TONES[4])
    write_project(opened.document.snapshot(), tmp_path / "work.danqing")
    assert np.array_equal(read_project(tmp_path / "work.danqing").result().pixels, result)
    opened.push("Delete Region")
    assert np.array_equal(opened.export(), plain)


def test_a_right_click_waits_for_the_regions_shows_its_mark_and_is_taken_back(opened):
    hints = opened.editor.hints
    hints.paint(Mark("lasso", ((5, 5), (505, 5), (505, 505), (5, 505))), BLUE)
    assert not hints.masks
    hints.remove_object(HELMET, 0)
    assert [click.removes for click in hints.clicks] == [True]
    opened.settle()
    assert hints.masks[0].holds(CHEEK) and not hints.masks[0].holds(HELMET)
    opened.drag(HELMET, button=RIGHT)
    assert hints.masks[0].holds(HELMET) and not hints.clicks


def test_all_like_this_says_when_there_is_nothing_more(opened):
    opened.pen(CHEEK)
    opened.push("All like this")
    assert opened.message.startswith("Nothing else like this")
    opened.push("Dismiss")


def test_the_list_uses_the_spare_height_and_a_row_shows_its_colour(opened):
    opened.window.resize(1280, 1000)
    opened.settle()
    hints, below = opened.editor.hints, opened.find(QAbstractButton, "Earthy")
    place = below.mapTo(opened.window, QPoint())
    for color in SKIN_TONES[:6]:
        hints.paint(Mark("brush", ((50, 50),), 9), color)
    hints.select(1)
    opened.settle()
    regions = opened.find(QListWidget, "Regions")
    assert regions.verticalScrollBar().maximum() == 0 and below.mapTo(opened.window, QPoint()) == place
    assert regions.item(1).text() == "2. Skin tone 2 · Drawn" and hints.suggestions
    chip = regions.item(1).icon().pixmap(16, QIcon.Mode.Selected)
    large = opened.find(QAbstractButton, "Choose Colour…").icon().pixmap(16)
    assert {each.toImage().pixelColor(8, 8).name() for each in (chip, large)} == {SKIN_TONES[1]}


def test_without_sam_strokes_work_and_a_click_stays_near_until_it_arrives(opened, tmp_path, monkeypatch):
    plain = opened.export()
    with monkeypatch.context() as patch:
        go_offline(patch, tmp_path / "cache")
        opened.push("Indigo")
        opened.keys("L")
        opened.drag((440, 20), (500, 20), (500, 100), (440, 100))
        opened.keys("P")
        opened.drag((170, 330), (200, 330))
        assert [mark.kind for mark in opened.editor.hints.current.marks] == ["lasso", "brush"]
        opened.keys("E")
        opened.drag((450, 40), (490, 40))
        erased = opened.export()
        assert at(erased, (470, 80))[1] < -8 and at(erased, (185, 330))[1] < -8
        assert np.array_equal(erased[40, 470], plain[40, 470])
        opened.push("Erase to grey")
        opened.drag(CHEEK)
        assert np.abs(at(opened.export(), CHEEK)).max() < 1
        assert opened.find(QListWidget, "Regions").item(1).text() == "2. Erased to grey"
        opened.keys("B")
        opened.drag((150, 400))
        assert "could not be downloaded" in opened.message and "only what is near it" in opened.message
        assert opened.document.steps[0].notes and opened.editor.hints.masks[2].bounds.width < 0.35 * 512
        patch.undo()
    monkeypatch.setattr(outlines, "_fetch", lambda progress: True)
    opened.push("Try Again")
    assert not opened.document.steps[0].notes


def test_regions_are_made_and_erased_in_their_place_on_a_turned_photo(opened):
    opened.document.reframe(Geometry(turns=1))
    opened.push("Indigo")
    opened.pen(SUIT)
    turned = tuple(map(int, opened.document.framing.to_result(*SUIT)))
    assert is_dyed(at(opened.export(), turned), BLUE)
    assert opened.editor.hints.suggestions
    opened.keys("E")
    opened.pen(SUIT)
    assert not opened.editor.hints.masks[0].holds(turned)


def test_the_next_colour_recolours_only_a_region_that_was_selected_and_the_swatches_stay_put(opened):
    def place():
        return opened.find(QAbstractButton, "Indigo").mapTo(opened.window, QPoint())

    before = place()
    opened.pen(SUIT)
    for color, point in (("Bottle green", HELMET), ("Ochre", CHEEK)):
        opened.push(color)
        opened.pen(point)
    assert place() == before
    hints, regions = opened.editor.hints, opened.find(QListWidget, "Regions")
    assert [regions.item(row).text() for row in range(3)] == ["1. Madder red", "2. Bottle green", "3. Ochre"]
    opened.pen(SUIT)
    opened.push("Indigo")
    hints.add_object((150, 400), 0)
    opened.push("Mauve")
    assert hints.all[0].color == BLUE and hints.latest == 0


def test_a_regions_strength_scales_its_colour_and_a_banner_moves_nothing(opened):
    opened.pen(SUIT)
    full, place = at(opened.export(), SUIT), opened.canvas.mapTo(opened.window, opened.on_canvas(SUIT))
    opened.slide("Strength", 50)
    assert at(opened.export(), SUIT) == pytest.approx(full / 2, abs=1.5)
    opened.drag((460, 60), button=RIGHT)
    assert opened.message.startswith("No region")
    assert opened.canvas.mapTo(opened.window, opened.on_canvas(SUIT)) == place
    assert opened.window.childAt(opened.canvas.mapTo(opened.window, QPoint(3, 3))) is opened.window.banner
    opened.push("Dismiss")


def test_the_panel_fits_a_small_screen(opened):
    opened.window.resize(1280, 690)
    opened.keys("E")
    opened.push("Erase to grey")
    for color in ("#b23a2e", BLUE, "#4f7f3f"):
        opened.editor.hints.paint(Mark("brush", ((50, 50),), 9), color)
    opened.keys("B")
    panel = opened.workspace.findChild(QScrollArea)
    assert panel.verticalScrollBar().maximum() == 0 and panel.widget().width() <= panel.viewport().width()


def test_tone_takes_the_place_of_the_colouring_controls_until_the_user_goes_back(opened):
    opened.window.resize(1280, 684)
    panel, regions = opened.workspace.findChild(QScrollArea), opened.find(QListWidget, "Regions")
    for go_back in (lambda: opened.push("Back to Colouring"), lambda: opened.drag(SUIT)):
        opened.push("Tone")
        assert not regions.isVisible() and panel.verticalScrollBar().maximum() == 0
        go_back()
        assert regions.isVisible() and panel.verticalScrollBar().maximum() == 0


def test_the_eyedropper_carries_a_colour_to_the_next_hint(opened):
    opened.slide("Before / after", 0)
    cheek = at(opened.export(), CHEEK)
    opened.keys("I")
    opened.pen(CHEEK)
    opened.pen((460, 60))
    assert chroma_of(opened.editor.hints.all[0].color) == pytest.approx(cheek, abs=1.5)


def test_hints_save_and_load(opened, tmp_path):
    opened.pen(SUIT)
    opened.choose("Save Hints…", tmp_path / "h.json")
    assert json.loads((tmp_path / "h.json").read_text()) == [
        {"x": 185, "y": 315, "color": "#974e47", "extent": "thing"}
    ]
    opened.choose("Delete All Regions")
    opened.choose("Load Hints…", tmp_path / "h.json")
    (tmp_path / "<b>far.json").write_text('[{"x": 900, "y": 1, "color": "#ffffff"}]')
    opened.choose("Load Hints…", tmp_path / "<b>far.json")
    assert opened.message.startswith("Hint 1 in <b>far.json is at (900, 1), outside")
    assert opened.editor.hints.all == (Hint(*SUIT, "#974e47", "thing"),)


def test_sliders_and_a_reference_reach_the_export(opened, tmp_path):
    opened.push("Take Colours from a Photo…", saved(tmp_path / "blue.png", portrait()[..., ::-1]))
    assert at(opened.export(), SUIT)[1] < -15
    opened.push("Remove Reference")
    likely = lab(opened.export())[..., 2].mean()
    opened.push("Cool")
    assert lab(opened.export())[..., 2].mean() < likely - 1.5
    opened.slide("Saturation", 0)
    assert mean_chroma(opened.export()) < 0.1
    opened.slide("Warmth", 100)
    assert at(opened.export(), SUIT)[1] > 8


def test_a_colour_photo_is_recoloured_only_on_request(studio, tmp_path):
    path = saved(tmp_path / "today.png", portrait())
    studio.open("Colorize", path, None)
    assert studio.questions == ["today already has colour. Replace its colours with the model's?"]
    assert not studio.editor.has_document
    studio.open("Colorize", path, 0)
    assert gap(studio.export(), portrait()) > 30


def test_the_pages_of_a_tiff_are_offered(studio, tmp_path):
    with tifffile.TiffWriter(tmp_path / "album.tif") as tiff:
        tiff.write(PHOTO[:64, :64])
        tiff.write(PHOTO[:40, :80])
    studio.open("Colorize", tmp_path / "album.tif", 1)
    assert (studio.document.name, studio.export().shape) == ("album-p2", (40, 80, 3))


def test_an_export_never_replaces_the_input(opened, tmp_path):
    (tmp_path / "link.png").hardlink_to(tmp_path / "老 照片.PNG")
    for name in ("老 照片.PNG", "link.png"):
        opened.push("Export…", tmp_path / name)
        assert opened.message == f"{name} is an input, and an input is never replaced."
        assert np.array_equal(read_picture(tmp_path / name).pixels[..., 0], PHOTO)


@pytest.mark.parametrize("name", ["colorize-global", "colorize-dense"])
def test_without_the_encoder_the_papers_models_are_offered_and_obey_hints(studio, tmp_path, monkeypatch, name):
    go_offline(monkeypatch, tmp_path / "cache")
    studio.push("Try a Sample")
    studio.push(f"Use {name}")
    studio.open("Colorize", saved(tmp_path / "next.png", PHOTO), 1)
    assert studio.window.status.model.text() == name
    assert mean_chroma(studio.export()) > 3
    studio.push("Indigo")
    studio.drag(SUIT)
    assert "only what is near it" in studio.message
    studio.push("Dismiss")
    assert is_dyed(at(studio.export(), SUIT), BLUE)


def test_without_the_encoder_the_rest_works_and_a_folder_puts_it_right(studio, tmp_path, monkeypatch):
    folder = hub.find_encoder().parent
    go_offline(monkeypatch, tmp_path / "cache")
    studio.push("Try a Sample")
    assert "danqing models fetch --to FOLDER" in studio.message
    studio.push("Landscape")
    studio.push("High peak")
    assert np.ptp(studio.export()) > 150
    studio.push("Colorize")
    studio.choose("Choose Encoder Folder…", folder)
    assert mean_chroma(studio.export()) > 5


def test_what_a_pan_scrolls_is_what_a_whole_redraw_would_show(opened):
    opened.workspace.viewport.zoom(3)
    opened.settle()
    handle, corner = opened.window.windowHandle(), opened.canvas.mapTo(opened.window, QPoint())
    QTest.mousePress(handle, MIDDLE, pos=corner + QPoint(200, 200))
    for spot in (QPoint(200, 200), QPoint(230, 160), QPoint(260, 100)):
        QTest.mouseMove(handle, corner + spot)
        opened.settle()
    shown = handle.screen().grabWindow(handle.winId()).copy(QRect(corner, opened.canvas.size())).toImage()
    shown.convertTo(shown.Format.Format_RGBA8888)
    scrolled = np.array(shown.constBits()).reshape(shown.height(), shown.width(), 4)[..., :3]
    assert np.quantile(np.abs(scrolled - opened.screen()), 0.9999) < 12
    QTest.mouseRelease(handle, MIDDLE, pos=corner + spot)
