import signal

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from core_models.catalog import find_model
from core_models.colorize.pipeline import Colorizer
from core_models.imaging import Picture
from core_models.repair.frame import Frame
from core_models.repair.network import RepairConfig, RepairNetwork
from core_models.repair.pipeline import Repairer
from core_models.runtime.weights import save_weights
from tests.pictures import error, lab, portrait, saved, small_photo
from tests.training.running import history, train, weights
from trainers.colorize.__main__ import main as train_colorize
from trainers.data import list_sources, split
from trainers.face.__main__ import main as train_face
from trainers.face.task import FaceTask


def scratch_repaired(run, faces):
    """Return what the run's weights put in place of a white scratch along the diagonal."""
    hole = np.eye(96, dtype=bool)
    scratched = Picture(small_photo() | np.uint8(255 * hole))
    return Repairer(run / "model.safetensors").repair(scratched, hole, faces).pixels[hole][:, 0]


def test_colorize_learns_the_colours_of_its_photos(photos, tmp_path):
    assert train(train_colorize, photos, tmp_path, "--save-every", "40", steps=80) == 0
    first, last = history(tmp_path, "loss")
    assert last < first - 0.2
    colorizer = Colorizer(tmp_path / "model.safetensors")
    for source in split(list_sources([photos]))[0]:
        truth = source.read()
        result, wanted = lab(colorizer.colorize(Picture(truth)).pixels)[..., 1:], lab(truth)[..., 1:]
        assert np.square(result - wanted).mean() < 0.7 * np.square(wanted).mean()


def test_ctrl_c_saves_and_a_resumed_run_ends_like_an_unbroken_one(photos, tmp_path, monkeypatch):
    assert train(train_face, photos, tmp_path / "whole", steps=3) == 0
    forward = FaceTask.forward
    with monkeypatch.context() as patch:
        patch.setattr(FaceTask, "forward", lambda *given: (signal.raise_signal(signal.SIGINT), forward(*given))[1])
        assert train(train_face, photos, tmp_path / "broken", steps=3) == 130
    assert weights(tmp_path / "broken") != weights(tmp_path / "whole")
    with pytest.raises(SystemExit, match="2"):
        train(train_face, photos, tmp_path / "broken", steps=3)
    assert train(train_face, photos, tmp_path / "broken", "--resume", steps=3) == 0
    assert weights(tmp_path / "broken") == weights(tmp_path / "whole")
    assert error(scratch_repaired(tmp_path / "whole", []), small_photo().diagonal()) < 15


def test_a_loss_that_is_not_finite_leaves_the_checkpoint_alone(photos, tmp_path, monkeypatch, capsys):
    train(train_face, photos, tmp_path, steps=1)
    good = (tmp_path / "checkpoint.pt").read_bytes()
    monkeypatch.setattr(
        FaceTask, "forward", lambda *_: (nan := torch.tensor(torch.nan, requires_grad=True), {"fill": nan})
    )
    assert train(train_face, photos, tmp_path, "--resume") == 1
    assert "stopped being finite" in capsys.readouterr().err
    assert (tmp_path / "checkpoint.pt").read_bytes() == good


def test_a_folder_without_images_is_refused_before_training(tmp_path, capsys):
    assert train(train_face, tmp_path, tmp_path / "run") == 1
    assert "holds no images" in capsys.readouterr().err
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("part", [0, 1], ids=["training", "held out"])
def test_an_unreadable_image_is_skipped_and_named(tmp_path, caplog, part):
    for number in range(3):
        saved(tmp_path / "data" / f"{number}.png", portrait()[:256, :256])
    broken = split(list_sources([tmp_path / "data"]))[part][0].name
    (tmp_path / "data" / broken).write_text("no")
    assert train(train_face, tmp_path / "data", tmp_path / "run", steps=6) == 0
    assert f"Skipping {broken}" in caplog.text


def test_weights_that_hold_a_refiner_can_be_trained_on(photos, tmp_path):
    start = find_model("repair", "repair-rn").path
    assert train(train_face, photos, tmp_path, "--start", start, steps=1) == 0
    assert {name.partition(".")[0] for name in load_file(start).keys() - weights(tmp_path).keys()} == {"refiner"}
    assert error(scratch_repaired(tmp_path, [Frame(48, 48, 90)]), small_photo().diagonal()) < 15


def test_weights_of_another_size_are_refused_as_a_start(photos, tmp_path, capsys):
    save_weights(RepairNetwork(RepairConfig(width=8)), tmp_path / "narrow.safetensors", {})
    assert train(train_face, photos, tmp_path / "run", "--start", tmp_path / "narrow.safetensors") == 1
    assert "another size" in capsys.readouterr().err


def test_the_worn_stage_keeps_a_share_of_the_weights_it_began_with(photos, tmp_path):
    start = find_model("colorize").path
    assert train(train_colorize, photos, tmp_path, "--preset", "worn", "--start", start, steps=8, batch=2) == 0
    assert list(tmp_path.glob("cache/worn/*"))
    began, trained = (
        load_file(start)["classify.weight"],
        torch.load(tmp_path / "checkpoint.pt")["average"]["classify.weight"],
    )
    saved_weight = load_file(tmp_path / "model.safetensors")["classify.weight"]
    assert not torch.equal(saved_weight, trained.half())
    assert torch.equal(saved_weight, trained.lerp(began.float(), 0.25).half())


def test_the_affinity_stage_learns_and_leaves_the_head_as_it_was(photos, tmp_path):
    assert train(train_colorize, photos, tmp_path / "base", steps=1, batch=2) == 0
    start = tmp_path / "base" / "model.safetensors"
    options = "--preset", "affinity", "--start", start, "--save-every", "15"
    assert train(train_colorize, photos, tmp_path / "last", *options, steps=30, batch=2) == 0
    first, last = history(tmp_path / "last", "loss")
    assert last < first - 0.05
    trained = load_file(tmp_path / "last" / "model.safetensors")
    assert all(torch.equal(trained[name], tensor) for name, tensor in load_file(start).items())
