import json

import numpy as np
from safetensors.numpy import load_file

from core_models.catalog import asset
from core_models.imaging import Picture
from core_models.repair.pipeline import Repairer
from tests.core.test_features import COLOR, EYE, FACE, GREY, POINTS
from tests.pictures import error, saved
from tests.training.running import history, train
from trainers.features.__main__ import main as train_features


def faces(folder, landmarks):
    for name in ("a.png", "b.png"):
        saved(folder / name, COLOR)
    (folder / "landmarks.json").write_text(json.dumps(landmarks))
    return folder


def test_the_flow_learns_and_its_weights_repair(tmp_path):
    data = faces(tmp_path / "faces", dict.fromkeys(("a.png", "b.png"), POINTS.tolist()))
    assert train(train_features, data, tmp_path / "run", "--old", data, "--save-every", "15", steps=30) == 0
    first, last = history(tmp_path / "run", "mean_error")
    assert last < first
    trained = Repairer(feature_model=tmp_path / "run" / "model.safetensors")
    ours, bundled = (each.repair(Picture(GREY), EYE, [FACE]).pixels[EYE] for each in (trained, Repairer()))
    assert error(ours, GREY[EYE]) < 60 and not np.array_equal(ours, bundled)


def test_the_guesser_learns_its_labels_and_leaves_the_flow_alone(tmp_path):
    data = faces(tmp_path / "faces", dict.fromkeys(("a.png", "b.png"), POINTS.tolist()))
    (labels := tmp_path / "whiskers.csv").write_text("faces/a.png, moustache\r\nfaces/b.png,moustache\r\n", "utf-8-sig")
    start = asset("weights", "repair-features.safetensors")
    options = "--preset", "moustache", "--start", start, "--whiskers", labels, "--save-every", "20"
    assert train(train_features, data, tmp_path / "run", *options, steps=40) == 0
    assert history(tmp_path / "run", "right")[-1] == 1
    before, after = (load_file(each) for each in (start, tmp_path / "run" / "model.safetensors"))
    changed = {name.partition(".")[0] for name in before if not np.array_equal(before[name], after[name])}
    assert changed == {"guesser", "to_moustache"}


def test_a_wrong_list_of_whiskers_is_refused(tmp_path, capsys):
    (labels := tmp_path / "whiskers.csv").write_text("faces/a.png,goatee")
    assert train(train_features, faces(tmp_path / "faces", {}), tmp_path / "run", "--whiskers", labels) == 1
    assert "moustache" in capsys.readouterr().err


def test_faces_without_landmarks_are_refused(tmp_path, capsys, caplog):
    data = faces(tmp_path / "faces", {})
    (data / "landmarks.json").unlink()
    assert train(train_features, data, tmp_path / "run") == 1
    assert "landmarks.json" in capsys.readouterr().err + caplog.text
