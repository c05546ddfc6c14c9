"""Weights files and the papers' blocks."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import safetensors
import safetensors.torch
import torch

from core_models.catalog import BUNDLED_MODELS, asset, find_model
from core_models.colorize.pipeline import Colorizer
from core_models.errors import ModelError
from core_models.landscape.pipeline import Landscaper
from core_models.layers.fusion import ChannelAttention, GlobalFusion
from core_models.layers.region_norm import BasicRegionNorm
from core_models.layers.spade import Spade


def test_shipped_weights_are_small_fp16_and_each_has_a_card():
    sizes = []
    for task, name in [(task, name) for task, names in BUNDLED_MODELS.items() for name in names]:
        model = find_model(task, name)
        sizes.append(model.path.stat().st_size / 2**20)
        tensors = safetensors.torch.load_file(model.path).values()
        assert {tensor.dtype for tensor in tensors if tensor.is_floating_point()} == {torch.float16}
        assert model.name in asset("weights", f"{name}.md").read_text(encoding="utf-8")
    assert max(sizes) < 6 and sum(sizes) < 24


def rewritten(path, poison=False, **changes):
    original = find_model("landscape").path
    with safetensors.safe_open(original, "pt") as file:
        metadata = {key: value for key, value in (file.metadata() | changes).items() if value}
    tensors = safetensors.torch.load_file(original)
    if poison:
        tensors["narrow0.bias"] = tensors["narrow0.bias"] * torch.nan
    safetensors.torch.save_file(tensors, path, metadata)
    return path


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"danqing_format": None}, "not made by a Danqing trainer"),
        ({"danqing_format": "2"}, "newer Danqing"),
        ({"architecture": "repair-region-norm"}, "holds a repair-region-norm model"),
        ({"config": '{"width": 100000}'}, "damaged"),
        ({"poison": True}, "not numbers"),
    ],
)
def test_wrong_weights_are_explained(tmp_path, changes, cause):
    with pytest.raises(ModelError, match=rf"w\.safetensors .*{cause}"):
        Landscaper(rewritten(tmp_path / "w.safetensors", **changes))


def test_a_pickle_is_never_loaded(tmp_path):
    torch.save({"a": torch.ones(1)}, tmp_path / "w.pt")
    with pytest.raises(ModelError, match="not a safetensors"):
        Landscaper(tmp_path / "w.pt")


@pytest.mark.skipif(not Path("/proc/self/maps").exists(), reason="needs Linux to list what is mapped")
def test_loaded_weights_leave_their_file_free_to_be_replaced(tmp_path):
    """On Windows a mapped file cannot be, which would stop a trainer whose weights are open in the window."""
    weights = shutil.copy(find_model("colorize", "colorize-global").path, tmp_path)
    colorizer = Colorizer(weights, "cpu")
    assert str(colorizer.model.path) not in Path("/proc/self/maps").read_text()


def test_fusion_is_one_matrix_over_the_local_and_global_vectors():
    fusion, features, summary = GlobalFusion(3, 5), torch.randn(1, 3, 2, 2), torch.randn(1, 5)
    matrix = torch.cat([fusion.mix_local.weight.flatten(1), fusion.mix_global.weight], 1)
    wanted = matrix @ torch.cat([features[0, :, 1, 0], fusion.project(summary)[0]]) + fusion.mix_local.bias
    assert torch.allclose(fusion(features, summary)[0, :, 1, 0], wanted, atol=1e-5)


def test_attention_gates_each_channel_by_the_pooled_map():
    attention = ChannelAttention(2, reduction=2)
    weights = {"0.weight": [[1.0, 0]], "0.bias": [0.0], "2.weight": [[1.0], [-1]], "2.bias": [0.0, 0]}
    attention.gate.load_state_dict({name: torch.tensor(values) for name, values in weights.items()})
    gated = attention(torch.tensor([[[[0, 2 * np.log(3)]], [[4, 8]]]], dtype=torch.float32))
    assert gated.flatten().tolist() == pytest.approx([0, 1.5 * np.log(3), 1, 2], abs=1e-5)


def test_region_norm_standardises_the_hole_and_its_surround_apart():
    features, hole = torch.tensor([[[[1.0, 3, 10, 30]]]]), torch.tensor([[[[1.0, 1, 0, 0]]]])
    assert BasicRegionNorm(1)(features, hole).flatten().tolist() == pytest.approx([-1, 1, -1, 1], abs=1e-3)


def test_spade_scales_and_shifts_by_the_layout():
    spade = Spade(1, 1).requires_grad_(False)
    for weight in spade.parameters():
        weight.zero_()
    spade.read.weight[0, 0, 1, 1], spade.scale.weight[0, 0], spade.shift.weight[0, 0] = 1, 2, 10
    result = spade(torch.tensor([[[[4.0, 8]]]]), torch.tensor([[[[0.0, 1]]]]))
    assert result.flatten().tolist() == pytest.approx([-1, 13], abs=1e-4)
