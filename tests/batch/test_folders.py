"""Batches on folders as people keep them. `label` stands for any verb, as it needs no model."""

import errno
import hashlib
import json
import os
import shutil
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pytest
import tifffile

from core_models.imaging import Metadata, read_picture
from core_models.imaging.xmp import marked
from desktop_app.batch.operations import Colorize
from tests.batch.outputs import files, report
from tests.pictures import ROOT, hills, saved, small_photo

PHOTO, MAP = small_photo(48), hills(96, 64)
MASK = np.eye(48, dtype=np.uint8) * 255
REPORT = "danqing-report.csv"


def outcomes(folder):
    return {Path(row["input"]).name: row["outcome"] for row in report(folder)}


def forbid(monkeypatch, owner, function, pattern):
    """Permissions do not stop root, who may be running the tests."""
    real = getattr(owner, function)

    def guarded(path, *arguments, **options):
        if Path(str(path)).match(pattern):
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        return real(path, *arguments, **options)

    monkeypatch.setattr(owner, function, guarded)


def test_every_photo_or_folder_that_cannot_be_read_is_named_and_reported(danqing, tmp_path, monkeypatch):
    for name in ("a.png", "locked.png", "private/b.png", "sub/c.png"):
        saved(tmp_path / "box" / name, PHOTO)
    unreadable = {"a.psd": b"8BPS\0\1" + bytes(40), "a.CR2": b"II*\0\x10\0\0\0CR\2\0", "d.heic": b"no", "e.jpg": b""}
    unreadable["f.xcf"] = b"gimp xcf v011"
    for name, data in unreadable.items():
        (tmp_path / "box" / name).write_bytes(data)
    forbid(monkeypatch, os, "scandir", "private")
    forbid(monkeypatch, Path, "open", "locked.png")
    status, said = danqing("label box -o out")
    failed = [*unreadable, "locked.png", "private"]
    assert status == 1 and all(f"Failed: {name}: " in said for name in failed)
    assert outcomes(tmp_path / "out") == {"a.png": "done", "c.png": "done"} | dict.fromkeys(failed, "failed")


def test_an_unreadable_folder_of_hints_fails_only_its_own_photos(danqing, tmp_path, monkeypatch):
    for name in ("a.png", "private/b.png"):
        saved(tmp_path / "box" / name, PHOTO)
    (tmp_path / "hints" / "private").mkdir(parents=True)
    forbid(monkeypatch, os, "scandir", "hints/private")
    assert danqing("colorize box -o out --hints hints --model colorize-global")[0] == 1
    assert outcomes(tmp_path / "out") == {"a.png": "done", "b.png": "failed"}


def test_overwrite_replaces_only_unedited_writable_results_and_empty_files(danqing, tmp_path):
    out = tmp_path / "out"
    for name in ("ours", "empty", "master", "locked", "edited"):
        saved(tmp_path / "box" / f"{name}.tif", PHOTO)
    danqing("label box -o out")
    (out / "empty.tif").write_bytes(b"")
    tifffile.imwrite(out / "master.tif", PHOTO)
    (out / "locked.tif").chmod(0o444)
    tifffile.imwrite(out / "edited.tif", PHOTO, extratags=[(700, 1, 0, read_picture(out / "edited.tif").metadata.xmp)])
    before = {path.stem: path.read_bytes() for path in out.glob("*.tif")}
    for path in (tmp_path / "box").iterdir():
        saved(path, PHOTO[::-1])
    status, said = danqing("label box -o out --overwrite")
    assert {path.stem for path in out.glob("*.tif") if path.read_bytes() != before[path.stem]} == {"ours", "empty"}
    assert status == 1
    for sentence in ("master.tif was not made by Danqing", "locked.tif is read-only", "edited.tif was changed"):
        assert sentence in said


@pytest.mark.parametrize("file_format", ["png", "tiff", "jpeg", "webp"])
@pytest.mark.parametrize("share", [0, 0.7, 0.99])
def test_a_half_copied_result_is_made_again(danqing, tmp_path, file_format, share):
    saved(tmp_path / "box" / "a.png", hills(256, 256))
    line = f"paint box -o out --format {file_format}"
    danqing(line)
    (result,) = (tmp_path / "out").glob("a.*")
    whole = read_picture(result).pixels
    os.truncate(result, int(result.stat().st_size * share))
    status, said = danqing(line)
    assert status == 0 and "1 done." in said
    assert np.array_equal(read_picture(result).pixels, whole)


def test_a_rerun_keeps_a_retouched_result_and_spares_a_damaged_master(danqing, tmp_path):
    result, master = tmp_path / "out" / "a.tif", tmp_path / "out" / "b.png"
    saved(tmp_path / "box" / "a.tif", PHOTO)
    danqing("label box -o out")
    tifffile.imwrite(result, PHOTO, extratags=[(700, 1, 0, read_picture(result).metadata.xmp)])
    master.write_bytes(saved(tmp_path / "box" / "b.png", PHOTO).read_bytes()[:-400])
    before = result.read_bytes(), master.read_bytes()
    assert "1 kept from an earlier run, 1 failed" in danqing("label box -o out")[1]
    assert (result.read_bytes(), master.read_bytes()) == before


def test_results_in_the_input_folder_do_not_multiply(danqing, tmp_path):
    saved(tmp_path / "box" / "a.png", PHOTO)
    saved(tmp_path / "mask.png", MASK)

    for line in ("repair box --mask mask.png -o box/one", "label box -o box/two", "label box -o box/three"):
        assert danqing(line)[0] == 0
    assert danqing("label box/a.png -o box/final.png")[0] == danqing("label box -o box/four")[0] == 0
    assert files(tmp_path / "box" / "three") == files(tmp_path / "box" / "four") == ["a.png", REPORT]


def test_a_folder_of_repaired_results_can_be_colorized_with_or_without_undamaged_photos(danqing, tmp_path):
    saved(tmp_path / "box" / "a.png", PHOTO)
    saved(tmp_path / "mask.png", MASK)
    danqing("repair box --mask mask.png -o repaired")
    assert danqing("colorize repaired -o repaired/one --model colorize-global")[0] == 0
    assert danqing("colorize repaired -o repaired/two --model colorize-global")[0] == 0
    assert files(tmp_path / "repaired" / "two") == ["a.png", REPORT]
    saved(tmp_path / "repaired" / "b.png", PHOTO)
    assert danqing("colorize repaired -o three --model colorize-global")[0] == 0
    assert files(tmp_path / "three") == ["a.png", "b.png", REPORT]


@pytest.mark.parametrize("inputs", ["box", "box/?.*"])
def test_writing_beside_the_photos_and_their_masks_can_be_resumed(danqing, tmp_path, inputs):
    box, line = tmp_path / "box", f"repair {inputs} --mask box -o box"
    for name in "abc":
        saved(box / f"{name}.jpg", PHOTO)
        saved(box / f"{name}-mask.png", MASK)
    assert danqing(line)[0] == 0
    finished = files(box)
    (box / "b.png").unlink()
    (box / "c.png").write_bytes(b"")
    status, said = danqing(line)
    assert status == 0 and "2 done, 1 kept" in said
    assert files(box) == finished


@pytest.mark.parametrize("masks", ["box", "box/masks", "masks"])
def test_masks_match_by_their_usual_names_and_are_never_photos(danqing, tmp_path, masks):
    for name in ("a.png", "b.tif", "death_mask.png"):
        saved(tmp_path / "box" / name, PHOTO)
    holes = {"a-mask.png": MASK, "B_Mask.png": MASK[::-1]}
    for name, hole in holes.items():
        saved(tmp_path / masks / name, hole)
    status, said = danqing(f"repair box --mask {masks} -o out")
    assert status == 1 and "death_mask.png has no mask" in said
    assert outcomes(tmp_path / "out") == {"a.png": "done", "b.tif": "done", "death_mask.png": "failed"}
    for name, hole in zip(("a.png", "b.tif"), holes.values(), strict=True):
        changed = read_picture(tmp_path / "out" / name).pixels[..., 0] != PHOTO
        assert changed.any() and hole[changed].all()


def test_a_copy_of_a_photo_beside_it_is_not_its_mask(danqing, tmp_path):
    for name in ("a.tif", "a.jpg"):
        saved(tmp_path / "box" / name, PHOTO)
    assert "a.tif has no mask" in danqing("repair box/a.tif --mask box -o a.png")[1]


def test_hints_beside_the_photos_match_by_their_usual_names(danqing, tmp_path):
    expected = []
    for x, name in enumerate(("a.json", "b-hints.json", "c_hints.json")):
        saved(tmp_path / "box" / f"{name[0]}.png", PHOTO)
        (tmp_path / "box" / name).write_text(text := json.dumps([{"x": x, "y": 20, "color": "#b0c8e8"}]))
        expected.append(hashlib.sha256(text.encode()).hexdigest()[:12])
    assert danqing("colorize box --hints box -o out --model colorize-global")[0] == 0
    assert [row["options"].partition("with=")[2] for row in report(tmp_path / "out")] == expected


def test_a_batch_of_the_first_release_is_continued_even_with_new_default_weights(danqing, tmp_path, monkeypatch):
    for folder, name in (("box", "source"), ("out", "result")):
        (tmp_path / folder).mkdir()
        shutil.copy(ROOT / f"tests/fixtures/v1-batch/{name}.png", tmp_path / folder / "a.png")
    header = "input,page,output,input_sha256,output_sha256,model,options,outcome,note"
    (tmp_path / "out" / REPORT).write_bytes(f'{header}\r\n外婆.png,,,,,,,failed,"a,\nb"\r\n'.encode("utf-8-sig"))
    monkeypatch.setattr(Colorize, "load", lambda *_: "colorize-new@0123456789ab")
    assert danqing("colorize box -o out")[0] == 0
    old, new = report(tmp_path / "out")
    assert list(old) == list(new) == [*header.split(","), "date"]
    assert (old["input"], old["note"], old["date"], new["outcome"]) == ("外婆.png", "a,\nb", "", "kept")
    assert abs((datetime.now(UTC) - datetime.fromisoformat(new["date"])).total_seconds()) < 60
    assert "already exists" in danqing("colorize box -o out --model colorize-global")[1]


def test_a_result_is_out_of_date_once_its_photos_captions_change(danqing, tmp_path):
    saved(tmp_path / "box" / "a.png", PHOTO)
    captions = marked(Metadata(), "one", "two", None).xmp
    (tmp_path / "box" / "a.xmp").write_bytes(captions)
    assert danqing("label box -o out")[0] == danqing("label box -o out")[0] == 0
    (tmp_path / "box" / "a.xmp").write_bytes(captions.replace(b"two", b"six"))
    assert "already exists" in danqing("label box -o out")[1]


def test_a_file_of_many_pages_is_hashed_once(danqing, tmp_path, monkeypatch):
    tifffile.imwrite(tmp_path / "album.tif", np.stack([PHOTO] * 6), photometric="minisblack")
    hashed, real = [], hashlib.file_digest
    monkeypatch.setattr(hashlib, "file_digest", lambda file, kind: hashed.append(file.name) or real(file, kind))
    assert "6 done" in danqing("label album.tif -o out/")[1]
    assert hashed.count("album.tif") == 1


def test_a_drive_that_numbers_every_file_zero_loses_no_subfolder(danqing, tmp_path, monkeypatch):
    def unnumbered(*arguments, **options):
        kind, (fields, extras) = real(*arguments, **options).__reduce__()
        return kind((fields[0], 0, *fields[2:]), extras)

    for name in ("a.png", "one/b.png", "two/c.png"):
        saved(tmp_path / "box" / name, PHOTO)
    (tmp_path / "box" / "two" / "loop").symlink_to(tmp_path / "box")
    real = os.stat
    monkeypatch.setattr(os, "stat", unnumbered)
    assert tmp_path.stat().st_ino == 0
    assert "3 done." in danqing("label box -o out")[1]
    assert "3 kept" in danqing("label box -o out")[1]
    assert "an input is never replaced" in danqing("label box -o box --overwrite")[1]


def test_wildcards_that_the_shell_left_are_expanded(danqing, tmp_path):
    for name in ("a.png", "b.png", "c.tif"):
        saved(tmp_path / "box[1]" / name, PHOTO)
    assert danqing("label box[1]/*.png -o out")[0] == 0
    assert files(tmp_path / "out") == ["a.png", "b.png", REPORT]
    assert danqing("label box[1]/*.jpg -o out")[0] == 2
