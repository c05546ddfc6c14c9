"""The export dialog's products, the caption, and recipes, from the window."""

import random

import numpy as np
import pytest
from PIL import Image
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QComboBox, QLabel, QSlider

from core_models.imaging import read_picture
from core_models.imaging.metadata.caption import Caption, read_caption
from core_models.imaging.xmp import ALTERED_PHOTO
from core_models.prepare.geometry import Geometry
from core_models.settings import settings_of
from desktop_app.batch.recipes import read_recipe
from desktop_app.projects.files import read_project
from desktop_app.snapshots.steps import STEPS
from desktop_app.snapshots.steps.color import ColorStep
from desktop_app.snapshots.steps.negative import NegativeStep
from desktop_app.snapshots.steps.tone import ToneStep
from desktop_app.window.export.products import PRODUCTS
from tests.pictures import deepened, exiftool, gap, lab, mean_chroma, saved, small_photo
from tests.psd import psd_layers

SCAN = deepened(small_photo(96))[:80]
DISCARD = 1


@pytest.fixture
def worked(studio, tmp_path):
    studio.open("Repair", saved(tmp_path / "scan.tif", SCAN))
    studio.drag((20, 20), (60, 30))
    studio.keys("Return")
    return studio


def export(studio, title, name, fill=lambda dialog: None):
    studio.forms.append(lambda dialog: (dialog.choices[title].click(), fill(dialog)))
    studio.push("Export…", studio.folder / name)
    return studio.folder / name


def write(text="", credit="", date=""):
    def fill(dialog):
        for field, typed in ((dialog.text, text), (dialog.credit, credit), (dialog.date, date)):
            field.selectAll()
            QTest.keyClicks(field, typed)

    return fill


def test_a_caption_is_undone_saved_and_exported(worked, tmp_path):
    caption = Caption("Ann <b>& Bo</b>", "Smith family", "1923-06")
    worked.forms.append(write(caption.text, caption.credit, "1923/6"))
    worked.choose("Caption, Credit and Date…")
    worked.choose("Save Project", tmp_path / "a.ora")
    assert read_project(tmp_path / "a.ora").caption == caption
    for keys, expected in (((), caption), (["Ctrl+Z"], Caption()), (["Ctrl+Y"], caption)):
        worked.keys(*keys)
        worked.export()
        assert read_caption(read_picture(tmp_path / "export.png").metadata) == expected
    assert not worked.document.is_modified


def test_a_date_that_is_none_keeps_the_dialog_open(worked):
    seen = []
    worked.forms.append(
        lambda dialog: (write(date="June")(dialog), dialog.accept(), seen.append(dialog.problem.text()))
    )
    worked.push("Export…")
    assert "“June” is not a date" in seen[0] and worked.document.caption is None


def test_a_sharing_copy_follows_its_options_and_the_next_export_is_archival_again(studio, tmp_path):
    exiftool(scan := saved(tmp_path / "scan.tif", deepened(small_photo(1200))[:600]), "-GPSLatitude=51.5")
    studio.open("Repair", scan)

    def fill(dialog):
        dialog.findChild(QComboBox).activated.emit(0)
        dialog.findChild(QSlider).setValue(50)

    small = export(studio, "Sharing copy", "a.jpg", fill)
    assert studio.suggested.name == "scan-shared.jpg" and "GPS:GPSLatitude" not in exiftool(small)
    with Image.open(small) as image:
        assert image.size == (1024, 512) and image.quantization[0][0] == 16  # The standard table, which is quality 50.
    lettered = export(studio, "Sharing copy", "b.png", lambda d: (write("Ann")(d), d.findChild(QCheckBox).click()))
    band = read_picture(lettered).pixels[512:]
    assert band.shape[1] == 1024 and band.min() < 128 and band[:, :400].min() == 255
    assert studio.export("c.tif").dtype == np.uint16 and exiftool(tmp_path / "c.tif")["GPS:GPSLatitude"] == 51.5


def test_the_comparison_the_map_and_the_layers_agree_with_the_result(worked):
    repaired, invented = worked.export(), worked.document.snapshot().invented.dense()
    worked.document.adjust(ColorStep)
    result = worked.export()
    pair = read_picture(path := export(worked, "Before and after", "pair.png")).pixels
    assert gap(pair[:80, :96], SCAN[..., None] / 257) <= 1 and gap(pair[:80, -96:], result / 257) <= 1
    assert exiftool(path)["XMP-iptcExt:DigitalSourceType"] == ALTERED_PHOTO and pair[80:].min() < 128
    assert np.array_equal(
        read_picture(export(worked, "Map of invented pixels", "m.png")).pixels[..., 0], invented * 255
    )
    layers = psd_layers(export(worked, "Layers", "a.psd"))
    assert {name: mode for name, (mode, _) in layers.items()} == {
        "Scan": "NORMAL",
        "Repairs": "NORMAL",
        "Colour": "COLOR",
    }
    scan, repairs, color = (samples for _, samples in layers.values())
    assert np.array_equal(scan[..., 1], SCAN) and np.array_equal(repairs[..., 3], invented * 65535)
    assert np.array_equal(np.where(invented, repairs[..., 1], SCAN), repaired[..., 0])
    assert np.array_equal(color[..., :3], result) and mean_chroma(result) > 3


def test_the_products_of_a_straightened_and_toned_photo_line_up(worked):
    worked.document.reframe(Geometry(angle=7.0, turns=1))
    worked.document.adjust(ToneStep, midtones=1.4)
    result = worked.export()[..., 0]
    invented = read_picture(export(worked, "Map of invented pixels", "m.png")).pixels[..., 0] > 0
    scan, toned, repairs = (samples for _, samples in psd_layers(export(worked, "Layers", "a.psd")).values())
    assert np.array_equal(np.where(repairs[..., 1], repairs[..., 0], toned[..., 0]), result)
    assert np.array_equal(invented, repairs[..., 1] > 0) and 0.01 < invented.mean() < 0.2 and gap(scan, toned) > 2000
    pair = read_picture(export(worked, "Before and after", "pair.png")).pixels
    assert result.shape[0] > result.shape[1] and gap(pair[: len(scan), : scan.shape[1]], scan[..., :1] / 257) <= 1


@pytest.mark.parametrize("product", PRODUCTS, ids=lambda product: product.title)
def test_every_product_replaces_itself_and_never_anothers_file(worked, tmp_path, product):
    name = "a" + (product.suffix or ".png")
    for _ in range(2):
        path = export(worked, product.title, name)
        assert path.exists() and not worked.message
    path.write_bytes(b"someone's work")
    export(worked, product.title, name)
    assert "is never replaced" in worked.message and path.read_bytes() == b"someone's work"


def test_a_photo_with_only_repairs_has_no_recipe(worked):
    worked.choose("Save Recipe…")
    assert "no step that would hold" in worked.message


def random_value(setting, rng):
    if setting.choices or setting.low is None:
        return rng.choice(list(setting.choices) or [False, True])
    # Near the default, or the picture would often come out blank, and equal for that reason alone.
    value = setting.default + (rng.uniform(setting.low, setting.high) - setting.default) / 2
    return type(setting.default)(value)


def test_for_any_run_of_recipe_steps_the_queue_gives_the_windows_pixels(studio, tmp_path):
    rng, kinds, form = random.Random(14), [kind for kind in STEPS if kind.flag], studio.window.bench.batch.form
    runs = [kinds, *([kind] for kind in kinds), *(rng.sample(kinds, rng.randint(2, len(kinds))) for _ in range(4))]
    studio.push("Repair")
    for number, run in enumerate(runs):
        pixels = small_photo(96)[: rng.randint(64, 96)].copy()
        pixels[30, 10:80] = 255
        scan = saved(tmp_path / str(number) / "a.tif", deepened(pixels) if number % 2 else pixels)
        studio.answers += [DISCARD] * (number > 0)
        studio.drop(scan)
        # Damage that was found stays marked, as the user may have corrected it; so a negative is named before that.
        for kind in sorted(run, key=lambda kind: kind is not NegativeStep):
            changes = {each.name: random_value(each, rng) for each in settings_of(kind.settings_type())}
            curve = {"curve": ((0.5, rng.uniform(0.3, 0.7)),)} if kind is ToneStep else {}
            studio.document.adjust(kind, **changes, **curve)
            studio.settle()
        expected = studio.export()
        studio.choose("Save Recipe…", recipe := scan.with_name("recipe.json"))
        assert set(map(type, read_recipe(recipe).steps)) == set(run) and lab(expected)[..., 0].std() > 3
        form.inputs.clear()
        studio.drop(scan.parent)
        form.job.setCurrentText("Restore with a recipe")
        form.recipe.setText(str(recipe) if number % 3 else "")
        form.recolor.setChecked(True)
        form.out.setText(str(scan.parent / "out"))
        studio.push("Start")
        studio.window.bench.batch.hide()
        assert np.array_equal(read_picture(scan.parent / "out" / "a.tif").pixels, expected), studio.document.steps


def test_the_export_dialog_clips_no_description(worked):
    def look(dialog):
        dialog.show()
        notes = [each for each in dialog.findChildren(QLabel) if each.wordWrap() and each.isVisible()]
        assert notes and all(each.height() >= each.heightForWidth(each.width()) for each in notes)

    worked.forms.append(look)
    worked.export()
