import json

import numpy as np
import pytest
import tifffile

from core_models import hub
from core_models.colorize.hints import Hint
from core_models.imaging import read_picture
from tests.app.studio import RIGHT
from tests.offline import go_offline
from tests.pictures import chroma_of, deepened, gap, grey, lab, mean_chroma, portrait, saved

PHOTO = grey(portrait())
SUIT, CHEEK, BLUE = (185, 315), (202, 127), "#35598f"


def at(pixels, point):
    return lab(pixels)[point[1], point[0], 1:]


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
    studio.push(BLUE)
    studio.drag(SUIT)
    hinted = studio.export()
    assert at(hinted, SUIT) == pytest.approx(chroma_of(BLUE), abs=5)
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
    opened.push("#4f7f3f")
    assert at(opened.export(), SUIT) == pytest.approx(chroma_of("#4f7f3f"), abs=6)
    opened.push("Suggestion 2")
    assert only_hint().color == opened.editor.hints.suggestions[1]
    opened.keys("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert only_hint()[:2] == pytest.approx((300, 300), abs=1)
    opened.drag((300, 300), button=RIGHT)
    assert opened.editor.hints.all == ()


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
    assert json.loads((tmp_path / "h.json").read_text()) == [{"x": 185, "y": 315, "color": "#b23a2e"}]
    opened.choose("Delete All Hints")
    opened.choose("Load Hints…", tmp_path / "h.json")
    (tmp_path / "<b>far.json").write_text('[{"x": 900, "y": 1, "color": "#ffffff"}]')
    opened.choose("Load Hints…", tmp_path / "<b>far.json")
    assert opened.message.startswith("Hint 1 in <b>far.json is at (900, 1), outside")
    assert opened.editor.hints.all == (Hint(*SUIT, "#b23a2e"),)


def test_sliders_and_a_reference_reach_the_export(opened, tmp_path):
    opened.push("Take Colours from a Photo…", saved(tmp_path / "blue.png", portrait()[..., ::-1]))
    assert at(opened.export(), SUIT)[1] < -15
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
    assert studio.window.model_picker.currentText() == name
    assert mean_chroma(studio.export()) > 3
    studio.push(BLUE)
    studio.drag(SUIT)
    assert at(studio.export(), SUIT) == pytest.approx(chroma_of(BLUE), abs=5)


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
