"""DDColor and LaMa through the real loading code, with random weights in the published files' layouts."""

import argparse
import collections
import functools

import numpy as np
import pytest
import safetensors.torch
import torch
from spandrel.architectures.LaMa import LaMa
from spandrel_extra_arches.architectures.DDColor import DDColor

from core_models import hub
from core_models.catalog import PUBLISHED_MODELS, find_model, model_names
from core_models.colorize.pipeline import Colorizer
from core_models.community import ddcolor
from core_models.errors import ModelError
from core_models.imaging import Picture, read_picture
from core_models.repair.pipeline import Repairer
from desktop_app.cli.main import main
from tests.core.test_contract import check_repair
from tests.pictures import lab, saved, small_photo


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    torch.manual_seed(0)
    network = DDColor(encoder_name="convnext-t", num_output_channels=2, last_norm="Spectral", num_queries=100)
    with torch.no_grad():
        for _ in range(3):  # Spectral norms need their power iterations, or the colours are infinite.
            network(torch.rand(1, 3, 64, 64))
    torch.save({"params": network.state_dict()}, path := tmp_path_factory.mktemp("weights") / "ddcolor_paper_tiny.pth")
    return path, network.eval()


@pytest.fixture(scope="module")
def lama():
    torch.manual_seed(0)
    return LaMa(in_nc=4).state_dict()


def test_ddcolor_gives_its_own_colours_and_keeps_16_bit_lightness(tiny):
    path, network = tiny
    photo = Picture(small_photo(ddcolor.SIDE).astype(np.uint16) * 257)
    colorizer = Colorizer(path, "cpu")
    with torch.inference_mode():
        theirs = network(torch.from_numpy(photo.pixels / np.float32(65535)).permute(2, 0, 1)[None].repeat(1, 3, 1, 1))
        ours = colorizer._loaded.predict(photo).chroma
    assert (ours - theirs).abs().max() < 0.02 * theirs.std()
    result = colorizer.colorize(photo)
    assert result.pixels.dtype == np.uint16 and b"ddcolor_paper_tiny@" in result.metadata.xmp
    assert np.abs(lab(result.pixels) - lab(photo.pixels))[..., 0].max() < 0.05


def test_a_published_name_is_downloaded_once_and_runs_from_the_command_line(tiny, tmp_path, monkeypatch):
    asked = []
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(hub, "_request", lambda url, start: asked.append(url) or [tiny[0].read_bytes()])
    assert set(PUBLISHED_MODELS["colorize"]) < set(model_names("colorize"))
    photo = saved(tmp_path / "a.png", small_photo())
    for name in ("b.png", "c.png"):
        assert main(["colorize", str(photo), "-o", str(tmp_path / name), "--model", "ddcolor-tiny"]) == 0
    assert [url.split("/", 3)[3] for url in asked] == ["piddnad/DDColor-models/resolve/main/ddcolor_paper_tiny.pth"]
    assert b"ddcolor_paper_tiny@" in read_picture(tmp_path / "c.png").metadata.xmp
    assert find_model("colorize", "ddcolor-tiny").license == "Apache 2.0"


def test_lama_meets_the_repair_contract(lama, tmp_path):
    safetensors.torch.save_file(lama, tmp_path / "lama.safetensors")
    check_repair(tmp_path / "lama.safetensors")


def test_a_training_checkpoint_loads_and_none_of_its_code_runs(lama, tmp_path):
    tensors = {name.replace("model.model", "generator.model"): each for name, each in lama.items()}
    settings = argparse.Namespace(cache=collections.defaultdict(dict, a=1), call=functools.partial(print, 1))
    checkpoint = {"state_dict": tensors | {"discriminator.weight": torch.ones(1)}, "hyper_parameters": settings}
    torch.save(checkpoint | {"callbacks": Trap(tmp_path / "ran")}, tmp_path / "best.ckpt")
    torch.save(lama, tmp_path / "plain.pth")
    photo, hole = Picture(small_photo()), np.zeros((96, 96), bool)
    hole[5:30, 5:30] = True
    first, second = (Repairer(tmp_path / name, "cpu").repair(photo, hole, []) for name in ("best.ckpt", "plain.pth"))
    assert np.array_equal(first.pixels, second.pixels) and not (tmp_path / "ran").exists()


@pytest.mark.filterwarnings("ignore:.*torch.jit")
def test_a_wrong_file_is_refused_with_its_cause(tiny, tmp_path):
    torch.jit.save(torch.jit.trace(torch.nn.Linear(2, 2), torch.ones(2)), tmp_path / "program.pt")
    (tmp_path / "cut.pth").write_bytes(tiny[0].read_bytes()[:5000])
    for path, cause in (
        (tiny[0], "no LaMa model"),
        (tmp_path / "program.pt", "TorchScript"),
        (tmp_path / "cut.pth", "damaged"),
    ):
        with pytest.raises(ModelError, match=cause):
            Repairer(path, "cpu")
