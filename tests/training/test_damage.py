"""The damage detector's examples and trainer."""

import json
import zipfile

import cv2
import numpy as np
import pytest

from core_models.damage.pipeline import DamageFinder
from core_models.imaging import Picture
from tests.pictures import noise, small_photo
from tests.training.running import train
from trainers.damage.__main__ import main
from trainers.damage.examples import DamageExamples
from trainers.damage.mining import false_alarms
from trainers.damage.props import with_prop
from trainers.damage.sheets import Sheets
from trainers.damage.sound import SoundCrops
from trainers.data import Pool, list_sources


@pytest.fixture
def pack(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "damage.zip", "w") as file:
        file.writestr("outlines.json", json.dumps([{"points": [[0, 0], [8, 1], [7, 8], [1, 6]]}]))
        for name in ("stamps/hair/a.png", "stamps/lint/a.png", "textures/a.png"):
            file.writestr(name, cv2.imencode(".png", np.uint8(255 * (noise((64, 64)) > 245)))[1].tobytes())
    return path


def examples_of(photos):
    return DamageExamples(SoundCrops(list_sources([photos]), [], []), Sheets(None))


def test_every_kind_draws_marks(pack):
    for kind in Sheets(pack).kinds:
        assert 0 < np.mean([kind.draw(np.random.default_rng(seed)) for seed in range(3)]) < 128, kind


def test_labels_lie_where_the_photo_was_changed(photos):
    examples, rng = examples_of(photos), np.random.default_rng(0)
    drawn = [examples.to_find(rng, False) for _ in range(30)]
    change, damage = (np.stack([each[name] for each in drawn]) for name in ("change", "damage"))
    assert np.abs(change[damage == 1]).mean() > 10 * np.abs(change[damage == 0]).mean()
    assert 0 < damage.any((1, 2, 3)).sum() < len(drawn)


def test_the_mender_s_truth_differs_from_its_input_only_in_the_hole(photos):
    examples, rng = examples_of(photos), np.random.default_rng(0)
    drawn = [examples.to_mend(rng, False) for _ in range(10)]
    seen, hole, truth = (np.stack([each[name] for each in drawn]) for name in ("seen", "hole", "truth"))
    change = np.abs(truth - seen[..., :1])
    assert not change[~hole].any() and change[hole].max() > 0.2


def test_props_show_and_are_never_labelled_as_damage(photos, monkeypatch):
    rng, plain = np.random.default_rng(0), np.full((96, 96), 70, np.float32)
    assert np.mean([np.ptp(with_prop(rng, plain)) > 20 for _ in range(60)]) > 0.8
    monkeypatch.setattr("trainers.damage.sound._KINDS", {"prop": 1})
    monkeypatch.setattr("trainers.damage.examples._SOUND_SHARE_OF_DECOYS", 1)
    examples = examples_of(photos)
    assert not any(examples.to_find(rng, False)["damage"].any() for _ in range(10))


def test_mining_finds_where_a_detector_is_misled():
    grey = np.zeros((200, 200), np.uint8)
    grey[118:123, 58:63] = grey[0, 150:160] = 255
    pool = Pool([0, 1, 2], lambda _: {"grey": grey})
    spots = false_alarms(lambda grey: (20 * grey - 10, -grey), pool)
    assert [spot.is_inverted for spot in spots] == [False, False, True]
    assert all(abs(spot.row - 120) + abs(spot.column - 60) <= 2 for spot in spots[:2])


def test_the_trainer_s_weights_load_in_the_finder(photos, pack, tmp_path):
    assert train(main, photos, tmp_path / "run", "--damage", pack, "--old", photos) == 0
    assert DamageFinder(tmp_path / "run/model.safetensors", "cpu").find(Picture(small_photo())).shape == (96, 96)
    assert train(main, photos, tmp_path / "mined", "--start", tmp_path / "run/model.safetensors") == 0


def test_the_mender_s_weights_load_in_the_finder(photos, tmp_path):
    assert train(main, photos, tmp_path / "run", "--preset", "mender") == 0
    finder = DamageFinder(device="cpu", mending_model=tmp_path / "run/model.safetensors")
    assert "model" in finder.made_by and "mend-unet" not in finder.made_by


def test_photos_are_refused_as_a_damage_pack(photos, tmp_path, capsys):
    assert train(main, photos, tmp_path / "run", "--damage", photos) == 1
    assert "outlines.json" in capsys.readouterr().err
