"""What the papers' `bundled` presets add: culled paintings, varied photos, and Muon."""

import numpy as np
import pytest
import torch

from core_models.catalog import find_model
from core_models.imaging.filters import blur
from core_models.landscape.classes import Label
from core_models.runtime.weights import read_tensors
from tests.pictures import saved
from tests.training.running import train
from trainers.colorize_dense.__main__ import main as train_dense
from trainers.colorize_global.__main__ import main as train_global
from trainers.data import list_sources
from trainers.lab_photos import LabPhotos
from trainers.landscape.__main__ import main as train_landscape
from trainers.landscape.culling import fault_of
from trainers.optimizers import Muon


def banded(rock_grain, vegetation_grain, heights=(40, 40, 40)):
    labels = np.repeat(np.uint8([Label.CLOUD, Label.ROCK, Label.FREEHAND]), heights)[:, None].repeat(60, 1)
    grain = np.array([0, rock_grain, vegetation_grain])[labels] * np.random.default_rng(0).normal(size=labels.shape)
    return np.float32(np.array([1, 0.6, 0.3])[labels] + grain)[..., None].repeat(3, 2), labels


def test_each_of_the_paper_s_three_faults_culls_a_painting():
    painting, labels = banded(0.06, 0.1)
    assert fault_of(painting, labels) is None
    assert "blurred" in fault_of(blur(painting, 2), labels)
    assert "darker" in fault_of(*banded(0.1, 0.03))
    assert "proportion" in fault_of(*banded(0.06, 0.1, (100, 15, 5)))


def test_photos_vary_for_training_and_not_for_validation(photos):
    examples, rng = LabPhotos(list_sources([photos]), 32, varies=True), np.random.default_rng(0)
    training, validation = ({examples(rng, held)["lab"].tobytes() for _ in range(20)} for held in (False, True))
    assert (len(training), len(validation)) == (20, 1)


@pytest.mark.parametrize(("main", "name"), [(train_global, "colorize-global"), (train_dense, "colorize-dense")])
def test_a_colorizer_s_bundled_preset_trains_the_network_that_ships(photos, tmp_path, main, name):
    assert train(main, photos, tmp_path, "--preset", "bundled", steps=1, batch=2) == 0
    trained, shipped = (
        {key: tensor.shape for key, tensor in read_tensors(path).items() if "classify" not in key}
        for path in (tmp_path / "model.safetensors", find_model("colorize", name).path)
    )
    assert trained == shipped


def test_the_bundled_u_spa_net_trains_on_what_is_not_culled(tmp_path):
    for name, grains in {"a": (0.06, 0.1), "b": (0.05, 0.1), "blurred": (0, 0)}.items():
        painting, labels = (np.tile(each, (3, 5, 1)[: each.ndim]) for each in banded(*grains))
        saved(tmp_path / "data" / f"{name}.png", np.uint8(255 * painting.clip(0, 1)))
        saved(tmp_path / "labels" / f"{name}.png", labels)
    options = "--preset", "bundled", "--labels", tmp_path / "labels"
    options += "--start", find_model("landscape", "landscape-uspa").path
    assert train(train_landscape, tmp_path / "data", tmp_path / "run", *options, steps=1, batch=4) == 0
    assert len(list(tmp_path.glob("run/cache/*/*"))) == 2


def test_muon_moves_weights_of_one_shape_as_it_would_each_alone():
    def stepped(groups):
        torch.manual_seed(0)
        weights = [torch.randn(shape, requires_grad=True) for shape in ((16, 4, 3, 3), (16, 4, 3, 3), (40, 16))]
        for size, weight in enumerate(weights, 1):
            weight.grad = size * torch.randn_like(weight)
        for group in groups:
            Muon([weights[index] for index in group], lr=0.1, weight_decay=0.1, momentum=0.9).step()
        return torch.cat([weight.flatten() for weight in weights])

    together = stepped([(0, 1, 2)])
    assert torch.allclose(together, stepped([(0,), (1,), (2,)]), atol=1e-5)
    assert (together - stepped([])).abs().mean() > 0.01
