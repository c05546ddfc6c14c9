import io
import shutil
import subprocess
import sys
import time
import zipfile
from unittest.mock import Mock

import h5py
import imagecodecs
import numpy as np
import pytest
import torch
from PIL import ExifTags, Image
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from core_models.errors import InputError
from tests.pictures import ROOT, noise, saved
from tests.training.running import arguments, history, train, weights
from trainers import command, processes
from trainers.colorize_dense.__main__ import main as train_dense
from trainers.colorize_dense.task import DenseTask
from trainers.colorize_global.__main__ import main as train_global
from trainers.data import list_sources, split
from trainers.face.__main__ import main as train_face


def test_a_run_killed_and_resumed_ends_like_an_unbroken_one_with_or_without_workers(photos, tmp_path):
    given = arguments(photos, tmp_path / "killed", "--save-every", 5, steps=30)
    with subprocess.Popen([sys.executable, "-m", "trainers.colorize_global", *given], cwd=ROOT) as running:
        while running.poll() is None and not (tmp_path / "killed" / "checkpoint.pt").exists():
            time.sleep(0.01)
        running.kill()
    assert torch.load(tmp_path / "killed" / "checkpoint.pt")["step"] < 30
    assert train_global([*given[2:], "--resume", "--workers", "1"]) == 0
    assert train(train_global, photos, tmp_path / "whole", steps=30) == 0
    assert weights(tmp_path / "killed") == weights(tmp_path / "whole")


WATCHED = """
import os, sys, torch
from trainers.colorize_global.__main__ import main
from trainers.colorize_global.task import GlobalTask

forward, seen = GlobalTask.forward, {"batches": [], "penalties": []}

def watched(task, batch):
    total, losses = forward(task, batch)
    seen["batches"].append(batch["lab"])
    seen["penalties"].append(losses["penalty"].item())
    seen["weights"] = dict(task.named_parameters())
    seen.setdefault("first", {name: weight.clone() for name, weight in task.named_parameters()})
    return total, losses

GlobalTask.forward = watched
assert main(sys.argv[2:]) == 0
torch.save(seen, os.path.join(sys.argv[1], os.environ["RANK"]))
"""


def test_two_processes_see_different_batches_and_end_with_equal_weights(photos, tmp_path):
    (tmp_path / "watched.py").write_text(WATCHED)
    launch = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--rdzv-backend=c10d"]
    launch += ["--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1", tmp_path / "watched.py", tmp_path]
    subprocess.run([*launch, *arguments(photos, tmp_path / "run", steps=3, batch=6)], cwd=ROOT, check=True, timeout=300)
    first, second = (torch.load(tmp_path / rank) for rank in "01")
    assert [len(batch) for batch in first["batches"]] == [3] * 3
    assert not any(map(torch.equal, first["batches"], second["batches"]))
    assert all(0 < ours != theirs for ours, theirs in zip(first["penalties"], second["penalties"], strict=True))
    assert all(torch.equal(weight, second["weights"][name]) for name, weight in first["weights"].items())
    assert not torch.equal(first["weights"]["critic.0.weight"], first["first"]["critic.0.weight"])
    assert history(tmp_path / "run", "images") == [18]


def test_curves_and_samples_reach_tensorboard_and_bf16_stays_near_fp32(photos, tmp_path):
    for precision in ("fp32", "bf16"):
        assert train(train_global, photos, tmp_path / precision, "--precision", precision) == 0
    board = EventAccumulator(str(tmp_path / "fp32" / "tensorboard")).Reload()
    curve = [event.value for event in board.Scalars("training/l1")]
    assert (len(curve), np.mean(curve)) == (2, pytest.approx(history(tmp_path / "fp32", "l1")[0], abs=1e-3))
    assert board.Scalars("validation/psnr") and board.Images("samples")[0].height == 3 * 160
    assert history(tmp_path / "bf16", "l1") == pytest.approx(history(tmp_path / "fp32", "l1"), rel=0.03)
    assert weights(tmp_path / "bf16") != weights(tmp_path / "fp32")


def test_minutes_end_a_run_and_other_switches_cannot_resume_it(photos, tmp_path, capsys):
    assert train(train_global, photos, tmp_path, "--minutes", 1e-6, steps=1000) == 0
    assert history(tmp_path, "steps") == [1]
    assert train(train_global, photos, tmp_path, "--resume", "--no-fusion") == 1
    assert "another trainer, preset or choice of switches" in capsys.readouterr().err
    assert train(train_global, photos / "things", tmp_path, "--resume") == 1
    assert f"has data ['{photos.name}'], not ['things']" in capsys.readouterr().err


@pytest.mark.parametrize("change", ["replaced", "added", "scenes"])
def test_other_images_in_a_folder_of_the_same_name_cannot_resume_a_run(photos, tmp_path, capsys, change):
    first, moved = (shutil.copytree(photos, tmp_path / place / "photos") for place in "ab")
    assert train(train_face, first, tmp_path / "run", "--scenes", photos, steps=1) == 0
    assert train(train_face, moved, tmp_path / "run", "--scenes", photos, "--resume", steps=2) == 0
    shutil.copy(moved / "people" / "a.jpg", moved / ("e.jpg" if change == "added" else "d.jpg"))
    data, scenes, option = (first, moved, "scenes") if change == "scenes" else (moved, photos, "data")
    assert train(train_face, data, tmp_path / "run", "--scenes", scenes, "--resume", steps=3) == 1
    assert f"began with other images for --{option}" in capsys.readouterr().err


def test_a_run_inside_its_data_folder_resumes(photos, tmp_path):
    data = shutil.copytree(photos, tmp_path / "photos")
    assert train(train_dense, data, data / "run", steps=1) == 0
    assert train(train_dense, data, data / "run", "--resume") == 0


def test_a_checkpoint_as_0_1_0_wrote_it_resumes(photos, tmp_path):
    given = photos, tmp_path, "--preset", "compact"
    assert train(train_face, *given, steps=1) == 0
    state = torch.load(tmp_path / "checkpoint.pt")
    del state["data_digests"]
    state["task"] = {key.replace("to_logit", "verdict"): each for key, each in state["task"].items()}
    torch.save(state, tmp_path / "checkpoint.pt")
    assert train(train_face, *given, "--resume", steps=2) == 0
    assert history(tmp_path, "steps") == [1, 2]


@pytest.mark.parametrize(("is_native", "like"), [(True, "bf16"), (False, "fp32")])
def test_auto_precision_follows_the_device(photos, tmp_path, monkeypatch, is_native, like):
    monkeypatch.setattr(command, "has_native_bf16", lambda _: is_native)
    for precision in ("auto", like):
        assert train(train_dense, photos, tmp_path / precision, "--precision", precision) == 0
    assert weights(tmp_path / "auto") == weights(tmp_path / like)


@pytest.mark.parametrize(("has_nccl", "backend"), [(True, "nccl"), (False, "gloo")])
def test_gpus_without_nccl_talk_through_gloo(monkeypatch, has_nccl, backend):
    distributed = Mock(is_nccl_available=lambda: has_nccl)
    monkeypatch.setattr(processes, "distributed", distributed)
    monkeypatch.setattr(processes, "choose_device", lambda *_, **__: torch.device("cuda:1"))
    monkeypatch.setattr(torch.cuda, "set_device", Mock())
    monkeypatch.setenv("WORLD_SIZE", "2")
    monkeypatch.setenv("LOCAL_RANK", "1")
    with processes.join_process_group("auto"):
        distributed.init_process_group.assert_called_once_with(backend)


def test_running_out_of_memory_names_the_batch_size(photos, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(DenseTask, "forward", lambda *_: torch.empty(2**58, dtype=torch.uint8))
    assert train(train_dense, photos, tmp_path) == 1
    assert "smaller --batch-size" in capsys.readouterr().err


def test_images_are_read_through_their_profile_and_turned_upright(tmp_path):
    linear = imagecodecs.cms_profile("gray", whitepoint=(0.3127, 0.329, 1), gamma=1.0)
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    Image.new("L", (4, 2), 55).save(tmp_path / "a.png", icc_profile=linear, exif=exif)
    rgb = list_sources([tmp_path])[0].read()
    assert rgb.shape == (4, 2, 3) and (rgb == 128).all()  # sRGB's 128 is 55/255 of white's light.


def test_a_folder_of_grey_photos_is_refused_before_training(tmp_path, capsys):
    for name in "ab":
        saved(tmp_path / "data" / f"{name}.png", noise((16, 16)))
    assert train(train_dense, tmp_path / "data", tmp_path / "run") == 1
    assert "is readable and suitable" in capsys.readouterr().err
    assert not (tmp_path / "run").exists()


def test_the_split_is_by_source_image_whatever_the_order(photos):
    sources = list_sources([photos])
    training, validation = split(sources)
    assert (len(training), len(validation), {*training, *validation}) == (3, 1, set(sources))
    assert split(sources[::-1]) == (training, validation)
    assert sorted(source.label for source in sources) == ["", "people", "things", "things"]


@pytest.mark.parametrize("encoded", [False, True])
def test_hdf5_holds_pixels_or_files_with_labels(tmp_path, encoded):
    images = noise((3, 16, 16, 3))
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file["labels"] = [7, -1, 2]
        stored = (
            file.create_dataset("images", (3,), h5py.vlen_dtype("u1"))
            if encoded
            else file.create_dataset("images", data=images)
        )
        for index, image in enumerate(images if encoded else []):
            Image.fromarray(image).save(buffer := io.BytesIO(), "PNG")
            stored[index] = np.frombuffer(buffer.getvalue(), np.uint8)
    sources = list_sources([tmp_path / "a.h5"])
    assert [source.label for source in sources] == ["7", "", "2"]
    assert np.array_equal([source.read() for source in sources], images)
    assert train(train_dense, tmp_path / "a.h5", tmp_path / "run") == 0


def test_a_zip_that_cannot_be_unpacked_is_explained(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as pack:
        pack.writestr("a.png", b"")
        pack.getinfo("a.png").compress_type = 9
    with pytest.raises(InputError, match="Deflate64"):
        list_sources([tmp_path / "a.zip"])


def test_a_wrong_hdf5_file_is_explained(tmp_path):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file["images"] = np.zeros((3, 3, 16, 16), np.float32)
    with pytest.raises(InputError, match="N × H × W × 3 bytes"):
        list_sources([tmp_path / "a.h5"])
