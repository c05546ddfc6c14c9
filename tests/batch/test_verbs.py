import gc
import hashlib
import json
import os
import subprocess
import sys

import numpy as np
import pytest
import tifffile
from PIL import Image

from core_models import hub
from core_models.imaging import read_picture
from core_models.landscape.classes import PALETTE
from core_models.landscape.label_maps import read_labels
from core_models.landscape.settings import PaintSettings
from desktop_app.batch.operations import Repair
from desktop_app.batch.run import Batch
from desktop_app.projects.files import write_project
from desktop_app.runtime.engines import Engines
from desktop_app.snapshots.landscape import LandscapeSnapshot
from desktop_app.snapshots.snapshot import Original
from tests.batch.outputs import files, report
from tests.offline import go_offline
from tests.pictures import ROOT, chroma_of, deepened, hills, lab, mean_chroma, noise, portrait, saved, small_photo

PHOTO, MAP = small_photo(48), hills(96, 64)
MASK = np.eye(48, dtype=np.uint8) * 255


def test_colorize_one_deep_file_with_hints(danqing, tmp_path):
    saved(tmp_path / "in.tif", deepened(PHOTO))
    (tmp_path / "h.json").write_text(json.dumps([{"x": 44, "y": 20, "color": "#b0c8e8"}]))
    assert danqing("colorize in.tif -o out.png --hints h.json --device cpu")[0] == 0
    result = read_picture(tmp_path / "out.png").pixels
    assert result.dtype == np.uint16
    assert lab(result)[20, 44, 1:] == pytest.approx(chroma_of("#b0c8e8"), abs=4)


def test_a_box_keeps_its_paths_and_pages_and_passes_over_strays_and_failures(danqing, tmp_path, colorizer):
    box, out = tmp_path / "box", tmp_path / "out"
    saved(box / "1931 年" / "外婆 1.TIF", PHOTO)
    saved(box / "colour.png", portrait()[:256:2, :256:2])
    Image.fromarray(PHOTO).save(box / "old.bmp")
    tifffile.imwrite(box / "album.tif", np.stack([PHOTO, PHOTO // 2]), photometric="minisblack")
    for name in ("Thumbs.db", "notes.txt", "._album.tif", "=bad.jpg"):
        (box / name).write_text("no")
    status, said = danqing("colorize box -o out")
    assert status == 1
    assert files(out) == [
        "1931 年/外婆 1.TIF",
        "album-p1.tif",
        "album-p2.tif",
        "colour.png",
        "danqing-report.csv",
        "old.png",
    ]
    assert read_picture(out / "album-p2.tif").pixels.mean() < 0.6 * read_picture(out / "album-p1.tif").pixels.mean()
    assert "=bad.jpg is not an image" in said and " left]" in said
    assert "5 done, 1 failed, 2 passed over as not images." in said
    assert "Already had colour, which the result replaces: colour.png\n" in said
    failed, *done = report(out)
    assert (failed["outcome"], failed["note"][:9]) == ("failed", "'=bad.jpg")
    assert len(done) == 5
    for row in done:
        assert (row["outcome"], row["model"]) == ("done", colorizer.model.name)
        for side in ("input", "output"):
            assert row[f"{side}_sha256"] == hashlib.sha256((tmp_path / row[side]).read_bytes()).hexdigest()


def test_a_second_run_continues_and_replaces_only_on_request(danqing, tmp_path):
    saved(tmp_path / "box" / "a.png", PHOTO)
    danqing("colorize box -o out")
    first = (tmp_path / "out" / "a.png").stat().st_ino
    saved(tmp_path / "box" / "b.png", PHOTO)
    status, said = danqing("colorize box -o out")
    assert (status, (tmp_path / "out" / "a.png").stat().st_ino) == (0, first)
    assert "1 done, 1 kept from an earlier run." in said
    status, said = danqing("colorize box -o out --saturation 0")
    assert status == 1 and said.count("already exists") == 2
    assert danqing("colorize box -o out --saturation 0 --overwrite")[0] == 0
    assert mean_chroma(read_picture(tmp_path / "out" / "a.png").pixels) < 0.1


def test_someone_elses_file_is_neither_replaced_nor_counted_as_done(danqing, tmp_path):
    saved(tmp_path / "box" / "a.png", MAP)
    theirs = saved(tmp_path / "out" / "a.png", PHOTO).read_bytes()
    assert danqing("paint box -o out")[0] == danqing("paint box/a.png -o out/a.png")[0] == 1
    assert (tmp_path / "out" / "a.png").read_bytes() == theirs


def test_a_run_knows_its_own_results_from_those_of_another_verb_or_input(danqing, tmp_path):
    saved(tmp_path / "box" / "a.png", MAP)
    saved(tmp_path / "other" / "a.png", MAP[::-1])
    danqing("paint box/a.png -o out/")
    assert "1 kept" in danqing("paint box -o out")[1]
    assert danqing("label box -o out")[0] == danqing("paint other -o out")[0] == 1


def test_results_inside_the_input_folder_replace_only_results(danqing, tmp_path):
    saved(tmp_path / "box" / "a.png", MAP)
    master = saved(tmp_path / "box" / "more" / "a.png", MAP).read_bytes()
    assert danqing("paint box -o box/more --overwrite")[0] == 1
    assert (tmp_path / "box" / "more" / "a.png").read_bytes() == master
    assert danqing("paint box -o box/out")[0] == danqing("paint box -o box/out --overwrite")[0] == 0
    assert files(tmp_path / "box" / "out") == ["a.png", "danqing-report.csv", "more/a.png"]


def test_a_project_never_replaces_the_map_that_it_began_from(danqing, tmp_path):
    write_project(
        LandscapeSnapshot.unpainted("a", MAP, Original.of(saved(tmp_path / "a.png", MAP))), tmp_path / "a.ora"
    )
    assert "never replaced" in danqing("paint a.ora -o . --overwrite")[1]
    assert np.array_equal(read_labels(tmp_path / "a.png"), MAP)


def test_a_namesake_in_a_subfolder_does_not_take_the_top_mask(danqing, tmp_path):
    for name in ("a.png", "more/a.png", "more/b.png"):
        saved(tmp_path / "box" / name, PHOTO)
    for name in ("a.png", "b.png"):
        saved(tmp_path / "masks" / name, MASK)
    assert danqing("repair box --mask masks -o out")[0] == 1
    assert files(tmp_path / "out") == ["a.png", "danqing-report.csv", "more/b.png"]


def test_pages_take_the_pages_of_their_mask_and_continue_after_a_stop(danqing, tmp_path):
    for name, pages in (("album", [PHOTO, PHOTO]), ("mask", [MASK, MASK[::-1]])):
        tifffile.imwrite(tmp_path / f"{name}.tif", np.stack(pages), photometric="minisblack")
    assert danqing("repair album.tif --mask mask.tif -o out.tif")[0] == 0
    (tmp_path / "out-p2.tif").unlink()
    assert "1 done, 1 kept" in danqing("repair album.tif --mask mask.tif -o out.tif")[1]
    changed = read_picture(tmp_path / "out-p2.tif").pixels[..., 0] != PHOTO
    assert changed.any() and MASK[::-1][changed].all()
    assert "several pages" in danqing("repair out-p1.tif --mask mask.tif -o single.tif")[1]


@pytest.mark.parametrize("out", ["box/a.png", "box", "soft.png", "hard.png", "linked", "mask.png"])
def test_an_input_is_never_replaced(danqing, tmp_path, out):
    inputs = [saved(tmp_path / "box" / "a.png", PHOTO), saved(tmp_path / "mask.png", MASK)]
    before = [path.read_bytes() for path in inputs]
    (tmp_path / "soft.png").symlink_to(inputs[0])
    (tmp_path / "hard.png").hardlink_to(inputs[0])
    (tmp_path / "linked").symlink_to(tmp_path / "box")
    status, said = danqing(f"repair box/a.png --mask mask.png --overwrite -o {out}")
    assert status == 2 and "an input is never replaced" in said
    assert [path.read_bytes() for path in inputs] == before


@pytest.mark.parametrize(
    ("names", "line"), [(["box/a.png", "box/A.tif"], "box --format webp"), (["x/a.png", "y/a.png"], "x y")]
)
def test_two_inputs_with_one_output_name_stop_it_before_any_work(danqing, tmp_path, names, line):
    for name in names:
        saved(tmp_path / name, PHOTO)
    status, said = danqing(f"colorize {line} -o out")
    assert status == 2 and "would both become" in said
    assert not (tmp_path / "out").exists()


def test_repair_matches_masks_by_stem_and_names_those_that_fail(danqing, tmp_path):
    for name in ("a.tif", "b.png", "c.png"):
        saved(tmp_path / "box" / name, PHOTO | MASK)
    saved(tmp_path / "masks" / "a.png", MASK)
    saved(tmp_path / "masks" / "b.png", MASK[:9])
    status, said = danqing("repair box --mask masks -o out")
    assert status == 1
    assert "The mask b.png is 48 × 9 pixels, and its photo is 48 × 48." in said
    assert "c.png has no mask of the same name in masks." in said
    repaired = read_picture(tmp_path / "out" / "a.tif").pixels[..., 0]
    assert np.array_equal(repaired[MASK == 0], PHOTO[MASK == 0])
    assert np.abs(repaired.astype(int) - PHOTO)[MASK > 0].mean() < 20


def test_a_rerun_with_another_seed_does_not_pass_the_old_repair_off_as_its_own(danqing, tmp_path):
    saved(tmp_path / "box" / "a.png", PHOTO | MASK)
    saved(tmp_path / "mask.png", MASK)
    assert danqing("repair box --mask mask.png -o out --seed 1")[0] == 0
    assert "kept from an earlier run" in danqing("repair box --mask mask.png -o out --seed 1")[1]
    assert "kept from an earlier run" not in danqing("repair box --mask mask.png -o out --seed 2")[1]
    assert danqing("repair box --mask mask.png -o out --seed -1")[0] == 2


def test_by_default_a_repaired_jpeg_keeps_every_unmasked_pixel(danqing, tmp_path):
    scan = read_picture(saved(tmp_path / "box" / "a.jpg", portrait()[:48, :48])).pixels
    saved(tmp_path / "mask.png", MASK)
    assert danqing("repair box --mask mask.png -o out")[0] == 0
    assert np.array_equal(read_picture(tmp_path / "out" / "a.png").pixels[MASK == 0], scan[MASK == 0])
    assert danqing("repair box --mask mask.png -o small --format jpeg")[0] == 0
    assert files(tmp_path / "small") == ["a.jpg", "danqing-report.csv"]


def test_paint_takes_a_seed_a_style_and_a_project(danqing, tmp_path, landscaper):
    saved(tmp_path / "map.png", PALETTE[MAP])
    (tmp_path / "old.ora").write_bytes((ROOT / "tests/fixtures/v1-landscape.ora").read_bytes())
    assert danqing("paint map.png -o a.webp --seed 5 --style ink --model landscape-spade")[0] == 0
    assert np.array_equal(read_picture(tmp_path / "a.webp").pixels, landscaper.paint(MAP, PaintSettings(5, "ink")))
    assert danqing("paint old.ora -o .")[0] == 0
    assert (read_picture(tmp_path / "old.png").pixels == [10, 20, 30]).all()


def test_label_gives_a_map_that_paint_reads_even_from_a_jpeg(danqing, tmp_path, landscaper):
    saved(tmp_path / "box" / "a.jpg", landscaper.paint(hills()))
    assert danqing("label box -o out")[0] == 0
    labels = read_labels(tmp_path / "out" / "a.png")
    assert np.array_equal(PALETTE[labels], read_picture(tmp_path / "out" / "a.png").pixels)
    assert ((labels > 0) == (hills() > 0)).mean() > 0.75


@pytest.mark.parametrize(
    "line",
    [
        "colorize",
        "colorize gone.png -o a.png",
        "repair a.png -o b.png",
        "paint a.png -o b.png --style pop",
        "paint a.png -o b",
        "paint a.png -o b.png --device tpu",
        "colourise",
    ],
)
def test_wrong_usage_is_status_2(danqing, tmp_path, line):
    saved(tmp_path / "a.png", MAP)
    assert danqing(line)[0] == 2
    assert files(tmp_path) == ["a.png"]


def test_models_fetch_makes_a_folder_that_serves_an_offline_machine(danqing, tmp_path, monkeypatch):
    saved(tmp_path / "a.png", PHOTO)
    assert danqing("models fetch --to stick")[0] == 0
    go_offline(monkeypatch, tmp_path / "cache")
    status, said = danqing("colorize a.png -o b.png")
    assert status == 1 and "danqing models fetch --to FOLDER" in said
    assert danqing("colorize a.png -o b.png --encoder stick")[0] == 0
    assert danqing("colorize a.png -o c.png --model colorize-global")[0] == 0
    status, said = danqing("repair a.png -o d.png --clean")
    assert status == 1 and "Finding damage needs" in said
    assert danqing("repair a.png -o d.png --clean --encoder stick")[0] == 0
    (tmp_path / "h.json").write_text('[{"x": 9, "y": 9, "color": "#2040ff"}]')
    for name, flags in (("with", "--encoder stick"), ("without", "--model colorize-global")):
        assert danqing(f"colorize a.png b.png -o {name} --hints h.json {flags}")[0] == 0
        (report,) = (tmp_path / name).glob("*.csv")
        assert ("only what lies near it" in report.read_text("utf-8")) == (name == "without")


WATCHED = """
import sys
reached = []
sys.addaudithook(lambda event, details: event in ("socket.connect", "socket.getaddrinfo") and reached.append(details))
from desktop_app.cli.main import main
lines = ("models", "colorize a.png -o b.png", "repair a.png --mask mask.png --clean -o c.png", "paint map.png -o d.png")
print([main(line.split()) for line in lines], reached, bool({"PySide6", "torch._dynamo"} & set(sys.modules)))
"""


def test_once_the_encoder_is_here_the_verbs_use_no_network_qt_compiler_or_display(tmp_path):
    hub.find_encoder()
    for name, pixels in (("a", PHOTO), ("mask", MASK), ("map", MAP)):
        saved(tmp_path / f"{name}.png", pixels)
    environment = {name: value for name, value in os.environ.items() if not name.endswith("DISPLAY")}
    result = subprocess.run(
        [sys.executable, "-c", WATCHED], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    *models, _, outlines, verdict = result.stdout.splitlines()
    assert verdict == "[0, 0, 0, 0] [] False" and outlines.startswith("Outlines")
    assert [(line.split()[0], line.split()[-1]) for line in models] == [
        (name, "ready")
        for name in (
            "colorize-dinov2",
            "colorize-global",
            "colorize-dense",
            "repair-rn",
            "repair-features",
            "landscape-spade",
            "landscape-uspa",
            "damage-unet",
            "mend-unet",
        )
    ]


def test_memory_is_flat_from_a_hundred_files_to_a_thousand(tmp_path):
    photo, speck = saved(tmp_path / "photo.png", noise((16, 16, 3))), np.zeros((16, 16), np.uint8)
    speck[8, 8] = 255
    (tmp_path / "box").mkdir()
    for number in range(1000):
        (tmp_path / "box" / f"{number}.png").write_bytes(photo.read_bytes())
    batch = Batch(Repair({}, saved(tmp_path / "mask.png", speck)), [tmp_path / "box"], tmp_path / "out", Engines("cpu"))
    held = []
    for count in (100, 900):
        for _ in range(count):
            assert batch.step().status == "done"
        # CPython keeps a few thousand attribute names, which would look like a slow leak.
        (sys._clear_internal_caches if sys.version_info >= (3, 13) else sys._clear_type_cache)()
        gc.collect()
        held.append((len(gc.get_objects()), sys.getallocatedblocks()))
    # Keeping anything at all for each file would add 900 to one of these.
    assert (np.subtract(held[1], held[0]) < 450).all()
