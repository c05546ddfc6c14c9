"""Each compact preset trains, lowers its loss, and works in its pipeline."""

import json

import numpy as np
import pytest
import torch

from core_models.bounds import Bounds
from core_models.colorize.pipeline import Colorizer
from core_models.imaging import Picture
from core_models.landscape.pipeline import Landscaper
from core_models.landscape.settings import PaintSettings
from core_models.repair.pipeline import Repairer
from desktop_app.cli.main import main as danqing
from tests.pictures import gap, hills, mean_chroma, saved, small_photo
from tests.training.running import history, train
from trainers.colorize_dense.__main__ import main as train_dense
from trainers.colorize_global.__main__ import main as train_global
from trainers.evaluate import main as evaluate
from trainers.face.__main__ import main as train_face
from trainers.landscape.__main__ import main as train_landscape

COMPACT = ("--preset", "compact")


def learn(main, photos, out, loss, *more):
    assert train(main, photos, out, *COMPACT, "--save-every", 20, *more, steps=60, batch=2) == 0
    first, _, last = history(out, loss)
    assert last < 0.8 * first
    return out / "model.safetensors"


@pytest.mark.parametrize(("main", "loss"), [(train_global, "l1"), (train_dense, "colour")])
def test_the_colorizers(photos, tmp_path, main, loss):
    assert mean_chroma(Colorizer(learn(main, photos, tmp_path, loss)).colorize(Picture(small_photo())).pixels) > 3


def test_the_face_model_with_a_folder_of_masks(photos, tmp_path):
    hole = np.zeros((96, 96), bool)
    hole[30:50, 30:60] = True
    masks = saved(tmp_path / "masks" / "a.png", np.uint8(255 * hole)).parent
    repairer = Repairer(learn(train_face, photos, tmp_path, "l1", "--masks", masks))
    repaired = repairer.repair(Picture(small_photo() | np.uint8(255 * hole)), hole).pixels[..., 0]
    assert np.array_equal(repaired[~hole], small_photo()[~hole])
    assert 40 < repaired[hole].mean() < 220


def test_the_landscape_model_paints_any_size_without_seams(photos, tmp_path):
    model, labels = learn(train_landscape, photos, tmp_path, "l1"), hills(300, 70)
    landscaper, part = Landscaper(model), Bounds(131, 7, 190, 50)
    whole = landscaper.paint(labels)
    assert gap(landscaper.paint(labels, part=part), whole[part.slices]) <= 1
    assert gap(landscaper.paint(labels, PaintSettings(seed=1), part), whole[part.slices]) > 1
    labels[:, :20] = 5
    changed = (landscaper.paint(labels) != whole).any((0, 2))
    assert changed[:20].any() and not changed[20 + landscaper.reach :].any()
    line = ["paint", saved(tmp_path / "a.png", labels), "-o", tmp_path / "b.png", "--model", model, "--style", "ink"]
    assert danqing(list(map(str, line))) == 2


@pytest.mark.parametrize(
    ("main", "switches", "absent"),
    [
        (train_global, "--no-fusion --no-attention", ("fuse", "attend")),
        (train_global, "--no-attention", ("attend",)),
        (train_global, "--no-gan", ("critic",)),
        (train_face, "--discriminator patch", ("laterals",)),
    ],
)
def test_each_ablation_leaves_its_part_out(photos, tmp_path, main, switches, absent):
    def parts(*more):
        assert train(main, photos, tmp_path / str(len(more)), *COMPACT, *more, steps=1) == 0
        return {
            part for name in torch.load(tmp_path / str(len(more)) / "checkpoint.pt")["task"] for part in name.split(".")
        }

    whole, ablated = parts(), parts(*switches.split())
    assert {"fuse", "attend", "critic", "laterals"} & (whole - ablated) == set(absent)


def test_three_classes_paint_all_vegetation_alike(photos, tmp_path):
    assert train(train_landscape, photos, tmp_path, *COMPACT, "--classes", 3) == 0
    landscaper = Landscaper(tmp_path / "model.safetensors")
    rock, freehand, cool = (landscaper.paint(np.full((8, 8), label, np.uint8)) for label in (1, 2, 5))
    assert np.array_equal(freehand, cool) and not np.array_equal(rock, cool)


def test_the_users_label_maps_take_the_place_of_algorithm_one(photos, tmp_path, capsys):
    for path in photos.rglob("*.jpg"):
        saved(tmp_path / "maps" / path.relative_to(photos).with_suffix(".png"), np.full((40, 40), 4, np.uint8))
    assert train(train_landscape, photos, tmp_path / "run", *COMPACT, "--labels", tmp_path / "maps") == 0
    assert {label for path in tmp_path.glob("run/cache/*/*") for label in np.unique(np.load(path)["labels"])} == {4}
    assert train(train_landscape, photos, tmp_path / "other", *COMPACT, "--labels", tmp_path / "maps" / "things") == 1
    assert "has the name of a painting" in capsys.readouterr().err


def evaluated(capsys, *line):
    assert evaluate(list(map(str, line))) == 0
    return json.loads(capsys.readouterr().out)


def test_one_command_prints_each_papers_metrics(photos, tmp_path, capsys):
    grey = saved(tmp_path / "grey" / "a.png", small_photo()).parent
    colour = evaluated(capsys, "colorize", "--data", grey, photos, "--model", "colorize-dense", "--limit", 3)
    assert colour["images"] == 2 and 0.7 < colour["ssim"] < 1 and 6 < colour["entropy"] < 8
    assert 0 < colour["colourfulness"] < colour["colourfulness_of_truth"]
    mask = np.zeros((40, 40), np.uint8)
    mask[:6] = 255
    repair = evaluated(capsys, "repair", "--data", photos, "--masks", saved(tmp_path / "masks" / "m.png", mask).parent)
    assert 0 < repair["l1_percent 10-20% masked"] == repair["l1_percent"] < 5 and 20 < repair["psnr"] < 50
    paint = evaluated(capsys, "paint", "--data", photos, "--limit", 1)
    assert all(2 <= paint[f"coarseness {content}"] <= 32 for content in ("cloud", "rock", "vegetation"))
