import json
import subprocess
import sys
import zipfile

import imagecodecs
import numpy as np
import pyora
import pytest
from msgspec.structs import replace
from PIL import Image

from core_models.colorize.hints import Hint
from core_models.errors import InputError
from core_models.imaging import read_picture
from core_models.landscape.classes import PALETTE
from core_models.landscape.edits import vary
from core_models.landscape.scene import Scene
from core_models.landscape.settings import PaintSettings
from core_models.repair.frame import Frame
from desktop_app.cli.main import main
from desktop_app.projects.files import read_project, write_project
from desktop_app.snapshots.landscape import LandscapeSnapshot
from tests.manners import peaks
from tests.pictures import ROOT, deepened, gap, hills, mean_chroma, noise, saved, small_photo

FIXTURES = ROOT / "tests" / "fixtures"
MAP = hills(128, 96)


def work_on(studio, tab):
    studio.open(tab, saved(studio.folder / "in.png", MAP if tab == "Landscape" else deepened(small_photo())))
    studio.keys(*["B"] * (tab == "Landscape"))
    studio.drag((40, 10), (60, 12))
    if tab == "Repair":
        studio.keys("Return")
        studio.drag((20, 80))


@pytest.mark.parametrize(
    ("tab", "layers"),
    [
        ("Colorize", {"result", "source"}),
        ("Repair", {"invented", "result", "source"}),
        ("Landscape", {"painting", "labels"}),
    ],
)
def test_a_saved_project_reopens_exactly_and_an_independent_reader_opens_it(start, tmp_path, tab, layers):
    first, path = start(), tmp_path / "作品 1.ora"
    work_on(first, tab)
    as_it_is = [1] * (tab == "Repair")
    result = first.export("a.png", *as_it_is)
    first.push("Save Project", path)
    first.choose("Quit")
    (tmp_path / "in.png").unlink()
    second = start()
    second.drop(path)
    assert np.array_equal(second.export("b.png", *as_it_is), result)

    project = pyora.Project.load(path)
    assert {layer.name for layer in project.iter_layers} == layers
    assert project.dimensions == result.shape[1::-1]
    if tab == "Landscape":
        assert np.array_equal(np.asarray(project.get_image_data(use_original=False).convert("RGB")), result)
        assert np.array_equal(
            np.asarray(project["labels"].get_image_data().convert("RGB")), PALETTE[second.document.layer.labels]
        )
    assert path.read_bytes()[30:54] == b"mimetypeimage/openraster"
    with zipfile.ZipFile(path) as archive:
        assert {"mergedimage.png", "Thumbnails/thumbnail.png"} <= set(archive.namelist())


def test_version_one_projects_open_whole():
    colorize, repair, landscape = (
        read_project(FIXTURES / f"v1-{task}.ora") for task in ("colorize", "repair", "landscape")
    )
    for photo in (colorize, repair):
        assert np.array_equal(photo.source.pixels[..., 0], np.arange(48 * 32).reshape(32, 48) * 42)
        assert (photo.source.metadata.ppi, photo.source.metadata.texts) == ((600, 600), {"Title": "外婆"})
    (color,), (patch,) = colorize.steps, repair.steps
    assert (color.settings.hints, color.settings.saturation, color.settings.warmth) == (
        (Hint(3, 4, "#aa3322"),),
        1.2,
        -0.3,
    )
    assert color.settings.reference.size == (6, 5)
    assert (color.field.model, color.field.chroma[0, 0].tolist()) == ("first@0123", [20, -10])
    assert (repair.mask.dense().sum(), repair.invented.dense().sum(), repair.faces) == (32, 48, (Frame(24, 16, 30),))
    assert np.array_equal(repair.result().pixels[..., 0] == 7, repair.invented.dense())
    assert not (color.is_pending or patch.is_pending)
    assert landscape.scene.settings == PaintSettings(9, "ink", "#dfc9a0", 10, -20, (-8, 0))
    assert np.array_equal(landscape.scene.layers[0].labels, np.arange(48 * 32).reshape(32, 48) // 256)
    assert (landscape.locked, landscape.painted_by, landscape.outdated) == ({1}, "first@0123", None)


@pytest.mark.parametrize(
    ("task", "layer"), [("portrait", "colorized"), ("repair", "repaired"), ("landscape", "painting")]
)
def test_version_one_projects_export_the_pixels_that_they_hold_also_once_saved_again(tmp_path, task, layer):
    old, verb = FIXTURES / f"v1-{task}.ora", "paint" if task == "landscape" else "restore"
    write_project(read_project(old), tmp_path / "new.ora")
    with zipfile.ZipFile(old) as archive:
        stored = np.atleast_3d(imagecodecs.png_decode(archive.read(f"data/{layer}.png")))
    for project in (old, tmp_path / "new.ora"):
        assert main([verb, str(project), "-o", str(out := tmp_path / f"{project.stem}.png")]) == 0
        assert np.array_equal(read_picture(out).pixels, stored)


def test_newer_weights_leave_finished_work_alone_until_it_is_edited(studio, landscaper):
    studio.drop(FIXTURES / "v1-colorize.ora")
    assert gap(studio.export()[16, 24] >> 8, [152, 117, 146]) < 12
    studio.drop(FIXTURES / "v1-landscape.ora")
    assert (studio.export() == [10, 20, 30]).all()
    studio.keys("N")
    studio.push("Dismiss")
    assert np.array_equal(studio.export(), landscaper.render(studio.document.scene))
    studio.keys("Ctrl+Z")
    assert (studio.export() == [10, 20, 30]).all()


@pytest.mark.parametrize("tab", ["Colorize", "Repair"])
def test_a_scan_that_lay_on_its_side_is_turned_only_once(studio, tmp_path, tab):
    xmp = b'<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description '
    xmp += b'xmlns:tiff="http://ns.adobe.com/tiff/1.0/" tiff:Orientation="6"/></rdf:RDF>'
    Image.fromarray(small_photo()[:64]).save(tmp_path / "a.jpg", xmp=xmp)
    studio.open(tab, tmp_path / "a.jpg")
    studio.push("Save Project", tmp_path / "a.ora")
    assert studio.document.size == (64, 96)
    assert np.array_equal(read_project(tmp_path / "a.ora").source.pixels, studio.document.source.pixels)


def test_reopening_the_open_project_and_saving_first_keeps_the_new_work(studio, tmp_path):
    work_on(studio, "Landscape")
    studio.push("Save Project", tmp_path / "a.ora")
    studio.drag((110, 10))
    studio.open("Landscape", tmp_path / "a.ora", 0)
    assert studio.document.layer.labels[10, 110] == 1


@pytest.mark.parametrize(("is_format_1", "cause"), [(True, "Danqing 0.1"), (False, "first@0123")])
def test_a_stored_painting_by_other_weights_stays_until_an_edit_repaints_it_all(
    studio, tmp_path, landscaper, is_format_1, cause
):
    old = read_project(FIXTURES / "v1-landscape.ora")
    old = replace(old, scene=Scene.of(hills(400, 64)), painting=noise((64, 400, 3)), is_format_1=is_format_1)
    write_project(old, tmp_path / "old.ora")
    studio.drop(tmp_path / "old.ora")
    studio.keys("Ctrl+0", "Q")
    studio.drag((2, 2))  # There is nothing to vary in the sky.
    assert np.array_equal(studio.export(), old.painting)
    studio.keys("K")
    studio.drag((10, 10))
    assert cause in studio.message
    studio.push("Dismiss")
    assert gap(studio.export(), landscaper.render(studio.document.scene)) <= 1
    studio.keys("Ctrl+Z")
    assert np.array_equal(studio.export(), old.painting)


def test_a_mountain_that_was_varied_in_format_2_stays_varied(tmp_path):
    scene = vary(peaks(2), 0, 70, 60)
    write_project(LandscapeSnapshot.unpainted("Old", scene), tmp_path / "new.ora")
    with zipfile.ZipFile(tmp_path / "new.ora") as archive:
        state = json.loads(archive.read("danqing.json")) | {"version": 2}
    for mass in state["scene"]["layers"][0]["masses"]:
        mass["is_varied"] = bool(mass.pop("varied"))
    masses = read_project(altered(tmp_path / "old.ora", of=tmp_path / "new.ora", **state)).scene.layers[0].masses
    assert masses == scene.layers[0].masses and sorted(mass.varied for mass in masses) == [0, 1]


def altered(path, entries=None, of=FIXTURES / "v1-landscape.ora", **state):
    with (
        zipfile.ZipFile(of) as source,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as target,
    ):
        contents = {name: source.read(name) for name in source.namelist()}
        contents["danqing.json"] = json.dumps(json.loads(contents["danqing.json"]) | state)
        for name, data in (contents | (entries or {})).items():
            if data is not None:
                target.writestr(name, data)
    return path


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"version": 4}, "newer Danqing"),
        ({"style": "cubist"}, "damaged"),
        ({"seed": "nine"}, "damaged"),
        ({"entries": {"data/labels.png": None}}, "damaged"),
        ({"entries": {"danqing.json": None}}, "not a Danqing project"),
        ({"entries": {"stack.xml": bytes(2**26 + 1)}}, "unpacks to far more"),
        ({"entries": {"data/labels.png": bytes(2**26 + 2**20)}}, "unpacks to far more"),
    ],
    ids=range(7),
)
def test_projects_that_cannot_be_used_are_explained(tmp_path, changes, cause):
    with pytest.raises(InputError, match=rf"^a\.ora .*{cause}"):
        read_project(altered(tmp_path / "a.ora", **changes))


def test_a_cut_off_or_corrupt_project_is_named(tmp_path):
    whole = altered(tmp_path / "a.ora").read_bytes()
    with zipfile.ZipFile(tmp_path / "a.ora") as archive:
        state = archive.getinfo("danqing.json").header_offset + 42
    for damaged in (whole[:-99], whole[:state] + b"\xff" * 9 + whole[state + 9 :]):
        (tmp_path / "a.ora").write_bytes(damaged)
        with pytest.raises(InputError, match=r"a\.ora is cut off or damaged"):
            read_project(tmp_path / "a.ora")


CRASHING = """
import sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from tests.app.studio import Studio
from tests.app.test_projects import work_on

application, folder = QApplication([]), Path(sys.argv[1])
studio = Studio(folder)
work_on(studio, "Colorize")
work_on(studio, "Landscape")
studio.drag((110, 10), wait=False)
studio.window.bench.files.recovery._timer.timeout.connect(lambda: (studio.settle(), print("saved", flush=True)))
application.exec()
"""


def test_unsaved_work_survives_kill_9(start, tmp_path):
    with subprocess.Popen([sys.executable, "-c", CRASHING, tmp_path], cwd=ROOT, stdout=subprocess.PIPE) as crashing:
        try:
            assert crashing.stdout.readline().strip() == b"saved"
            studio = start()
            assert studio.window.bench.files.recovery.abandoned() == [], "a running window's autosave is its own"
        finally:
            crashing.kill()
    studio.answers.append(0)
    studio.window.bench.files.offer_recovery()
    studio.settle()
    landscape, colorize = studio.window.bench.landscape_editor.document, studio.window.bench.photo_editor.document
    assert landscape.layer.labels[10, [40, 110]].all() and landscape.is_modified
    assert np.array_equal(colorize.source.pixels[..., 0], deepened(small_photo()))
    assert len(colorize.steps[0].settings.hints) == 1
    studio.push("Colorize")
    assert mean_chroma(studio.export()) > 3
    studio.choose("Quit", 1, 1)
    assert start().window.bench.files.recovery.abandoned() == []
