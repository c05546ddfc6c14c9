"""The brush network's trainer."""

import zipfile

import cv2
import numpy as np
import pytest

from core_models.catalog import find_model
from core_models.landscape.pipeline import Landscaper
from core_models.landscape.settings import STYLES, PaintSettings
from tests.pictures import error, hills, saved
from trainers.data import Source
from trainers.landscape import sketches
from trainers.landscape.__main__ import main
from trainers.landscape.scrolls import prepare_painting
from trainers.landscape.tracing import Tracing, trace


@pytest.fixture(autouse=True)
def one_sketch(monkeypatch):
    monkeypatch.setattr(sketches, "SKETCHES", 1)


@pytest.fixture
def scans(tmp_path, landscaper):
    with zipfile.ZipFile(tmp_path / "scans.zip", "w") as pack:
        for width in (200, 220, 240):
            pack.write(saved(tmp_path / "p.png", landscaper.paint(hills(width))), f"山/{width}.png")
    return tmp_path / "scans.zip"


def train(data, out, *options):
    return main(list(map(str, ["--data", data, "--out", out, "--steps", 2, "--batch-size", 2, *options])))


def test_tracing_keeps_a_stroke_s_place_width_and_darkness_and_drops_its_grain():
    clean = np.ones((120, 200), np.float32)
    clean[70:] = 0.75
    clean[30:37, 20:180] = 0.3
    grain = np.random.default_rng(0).normal(0, 0.06, clean.shape)
    ink, wash = cv2.split(trace(np.float32(clean + grain).clip(0, 1), Tracing()))
    assert ink[33, 40:160].mean() == pytest.approx(0.7, abs=0.08) and ink[33, 40:160].std() < 0.03
    assert (ink[:, 40:160] > 0.35).sum(0).mean() == pytest.approx(7, abs=1.5)
    assert wash[90:].mean() == pytest.approx(0.25, abs=0.02) and wash[90:].std() < 0.01
    assert ink[90:].max() < 0.05 and wash[:55].max() < 0.06


@pytest.mark.parametrize("style", STYLES)
def test_a_plain_scan_s_manner_is_told_from_its_colour(tmp_path, landscaper, style):
    saved(tmp_path / "a.png", landscaper.paint(hills(), PaintSettings(style=style)))
    assert STYLES[prepare_painting({}, Source(tmp_path, "a.png"))["style"]] == style


def test_plain_scans_fine_tune_the_bundled_brush_with_no_other_flag(scans, tmp_path, landscaper):
    assert train(scans, tmp_path / "run") == 0
    assert 0 < error(Landscaper(tmp_path / "run" / "model.safetensors").paint(hills()), landscaper.paint(hills())) < 3


def test_regions_choose_the_scans_and_their_boxes(scans, tmp_path, landscaper, capsys):
    listing = tmp_path / "regions.csv"
    options = "--preset", "base", "--regions", listing, "--start", find_model("landscape").path
    for text, message in (
        ("name\n山/201.png", "names 山/201.png, which is not in the data"),
        ("name,style\n山/200.png,oil", "not a list of regions"),
        ("name,left,right\n山/200.png,0.8,0.2", "not a list of regions"),
        ("山/200.png\n山/220.png", "not a list of regions"),
        ("name", "at least two images"),
    ):
        listing.write_text(text, "utf-8")
        assert train(scans, tmp_path / "run", *options) == 1
        assert message in capsys.readouterr().err
    listing.write_bytes(
        "name,style,left,right\r\n山\\200.png,ink,0,0.6\r\n\r\n山/240.png,,0.5,1\r\n".encode("utf-8-sig")
    )
    assert train(scans, tmp_path / "run", *options) == 0
    assert [np.load(path)["at 1"].shape[1] for path in tmp_path.glob("run/cache/brush-*/*")] == [120, 120]
    assert 0 < error(Landscaper(tmp_path / "run" / "model.safetensors").paint(hills()), landscaper.paint(hills())) < 3
