import json

import numpy as np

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


def test_faces_without_landmarks_are_refused(tmp_path, capsys, caplog):
    data = faces(tmp_path / "faces", {})
    (data / "landmarks.json").unlink()
    assert train(train_features, data, tmp_path / "run") == 1
    assert "landmarks.json" in capsys.readouterr().err + caplog.text
