"""`danqing restore` with the steps that need no model."""

import cv2
import numpy as np
import pytest

from core_models.imaging import Metadata, read_picture
from desktop_app.cli.main import main
from tests.batch.outputs import report
from tests.pictures import error, saved, small_photo
from tests.scans import negative_of

PHOTOS = [small_photo(120) // 2, np.rot90(small_photo(120)) // 3, cv2.resize(small_photo(), (90, 140)) // 2]


def bed(photos, lid=240):
    pixels = np.full((260, 520), lid, photos[0].dtype)
    for index, photo in enumerate(photos):
        pixels[40 : 40 + photo.shape[0], 30 + 160 * index :][:, : photo.shape[1]] = photo
    return pixels


def restore(*arguments):
    return main(["restore", *map(str, arguments)])


def names(folder):
    return sorted(path.name for path in folder.glob("*.png"))


def test_each_print_gets_a_result_and_a_row_and_one_photo_stays_one(tmp_path):
    for name, pixels in {"a": bed(PHOTOS), "b": bed(PHOTOS[:1]), "c": small_photo()}.items():
        saved(tmp_path / "in" / f"{name}.png", pixels, metadata=Metadata((600, 600)))
    (tmp_path / "in/bad.png").write_bytes((tmp_path / "in/a.png").read_bytes()[:3000])
    out = tmp_path / "out"
    assert restore(tmp_path / "in", "-o", out, "--split") == 1
    assert names(out) == ["a-print1.png", "a-print2.png", "a-print3.png", "b.png", "c.png"]
    for name, truth in zip(names(out), [*PHOTOS, PHOTOS[0], small_photo()], strict=True):
        result = read_picture(out / name)
        assert np.array_equal(result.pixels[..., 0], truth) and result.metadata.ppi == pytest.approx((600, 600), 1e-3)
    assert [row["outcome"] for row in report(out)] == ["done"] * 4 + ["failed", "done"]
    assert "kept whole" in report(out)[-1]["note"]


def test_a_rerun_makes_only_what_is_missing_and_then_decodes_nothing(tmp_path, monkeypatch):
    arguments = saved(tmp_path / "a.png", bed(PHOTOS)), "-o", (out := tmp_path / "out"), "--split", "--tone"
    assert restore(*arguments) == 0
    (out / "a-print2.png").unlink()
    assert restore(*arguments) == 0
    monkeypatch.delattr("desktop_app.batch.splitting.read_picture")
    assert restore(*arguments) == 0
    assert [row["outcome"] for row in report(out)[3:]] == ["kept", "done", "kept", "kept", "kept", "kept"]
    assert restore(*arguments, "--midtones", "1.2") == 1


def test_prints_beside_their_scan_are_not_split_again(tmp_path):
    saved(tmp_path / "a.tif", bed(PHOTOS))
    for _ in range(2):
        assert restore(tmp_path, "-o", tmp_path, "--split", "--format", "png") == 0
    assert names(tmp_path) == ["a-print1.png", "a-print2.png", "a-print3.png"]


def test_no_print_takes_the_name_of_another_result_or_of_an_input(tmp_path):
    scan, other = saved(tmp_path / "a.png", bed(PHOTOS)), saved(tmp_path / "a-print2.png", small_photo())
    assert restore(scan, other, "-o", tmp_path / "out", "--split") == 2 and not (tmp_path / "out").exists()
    mine = saved(tmp_path / "x-print1.png", bed(PHOTOS))
    assert restore(mine, "-o", tmp_path / "x.png", "--split", "--overwrite") == 1
    assert read_picture(tmp_path / "x-print1.png").size == (520, 260)


def test_each_negative_on_a_sheet_is_measured_alone_and_no_model_is_claimed(tmp_path):
    film = negative_of(small_photo(120))[..., 0]
    scan = saved(tmp_path / "a.tif", bed([film, film // 2], 65000))
    assert restore(scan, "-o", tmp_path / "out.tif", "--split", "--negative", "--tone") == 0
    for number in (1, 2):
        result = read_picture(tmp_path / f"out-print{number}.tif")
        assert result.pixels.dtype == np.uint16 and error(result.pixels[..., 0] / 257, small_photo(120)) < 20
        xmp = result.metadata.xmp.decode()
        assert xmp.index("cropped by") < xmp.index("inverted by") < xmp.index("toned by")
        assert "DigitalSourceType" not in xmp
