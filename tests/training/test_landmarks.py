import json

import cv2
import numpy as np

from tests.pictures import portrait, saved
from tests.training.running import history, train
from trainers.landmarks.__main__ import main
from trainers.landmarks.examples import DamagedViews
from trainers.landmarks.tiles import Tile

POINTS = [(67.5, 61.5), (111, 64), (88.5, 87), (66, 101), (109, 103.5)]


def test_an_examples_points_lie_on_its_features_with_the_left_eye_first():
    points, grey = np.array(POINTS) * 0.7, np.zeros((110, 120), np.uint8)
    for x, y in points - 0.5:
        cv2.circle(grey, (round(x), round(y)), 5, 255, -1)
    examples, rng = DamagedViews([[Tile(grey, points)]] * 2, [[], []]), np.random.default_rng(0)
    faces = [each for each in (examples(rng, False) for _ in range(60)) if each["facts"].tolist() == [1, 0]]
    assert len(faces) > 15
    for face in faces:
        columns, rows = face["points"].astype(int).T
        assert face["grey"][rows, columns].min() > 200 and columns[0] < columns[1] and columns[3] < columns[4]


def test_it_learns_from_labelled_faces_and_names_a_pack_without_labels(photos, tmp_path, capsys):
    for name in "abc":
        saved(tmp_path / "faces" / f"{name}.png", portrait()[40:200, 136:312])
    assert train(main, tmp_path / "faces", tmp_path / "run") == 1
    assert "needs a readable landmarks.json" in capsys.readouterr().err
    (tmp_path / "faces" / "landmarks.json").write_text(json.dumps({f"{name}.png": POINTS for name in "abc"}))
    options = "--scenes", str(photos), "--save-every", "20", "--batch-size", "8"
    assert train(main, tmp_path / "faces", tmp_path / "run", *options, steps=40) == 0
    first, last = history(tmp_path / "run", "points")
    assert last < 0.85 * first
