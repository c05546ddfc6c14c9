"""The fast paths give what the plain ones do, and a full GPU is survived."""

from functools import partial
from types import SimpleNamespace
from unittest.mock import Mock

import cv2
import numpy as np
import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

from core_models.catalog import find_model
from core_models.colorize import pipeline as colorize
from core_models.colorize.dinov2 import Dinov2Model
from core_models.colorize.hints import Hint
from core_models.colorize.settings import ColorSettings
from core_models.errors import ModelError
from core_models.imaging import Picture
from core_models.landscape.painting import brush_net
from core_models.landscape.painting.brush import BrushModel
from core_models.landscape.painting.quick_brush import QuickBrush
from core_models.landscape.pipeline import Landscaper
from core_models.layers import fused
from core_models.repair import pipeline as repair
from core_models.repair.inpainting import Inpainter
from core_models.runtime import pipeline as runtime
from core_models.runtime.device import (
    CPU,
    choose_device,
    has_native_bf16,
    narrowest_float,
    safe_layouts,
    usable_devices,
)
from core_models.runtime.weights import load_weights
from tests.pictures import FACE, error, gap, grey, hills, portrait, small_photo

PRETEND_GPU = torch.device("cpu", 0)
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")


@pytest.mark.parametrize(
    ("is_fused", "is_half", "gap"), [(True, False, 1e-4), (False, False, 1e-4), (True, True, 3 / 255)]
)
def test_the_quick_brush_is_the_trained_one(monkeypatch, is_fused, is_half, gap):
    if not is_half:
        monkeypatch.setattr("core_models.runtime.device.has_native_bf16", lambda _: False)
    if not is_fused:
        monkeypatch.setattr(torch.backends.mkldnn, "is_available", lambda: False)
    network = load_weights(find_model("landscape").path, [brush_net.BrushNet], CPU)
    torch.manual_seed(0)
    noise = [torch.rand(1, channels, 140 // stride, 76 // stride) for stride, channels in brush_net.NOISE]
    inputs = torch.rand(1, 2, 140, 76) ** 12, torch.tensor([brush_net.conditions_of("ink", 4)]), noise
    inner = slice(brush_net.REACH, -brush_net.REACH)
    assert torch.allclose(QuickBrush(network)(*inputs), network(*inputs)[..., inner, inner], atol=gap)


@pytest.mark.parametrize(("generation", "wanted"), [(6, torch.float32), (9, torch.float16)])
def test_a_gpu_gets_fp16_only_with_tensor_cores(monkeypatch, generation, wanted):
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda _: (generation, 0))
    assert narrowest_float(torch.device("cuda")) == wanted


@pytest.mark.parametrize("operator", ["_reorder_convolution_weight", "_convolution_pointwise"])
def test_a_torch_whose_private_operators_have_changed_still_convolves(monkeypatch, operator):
    weight, bias, features = torch.randn(4, 3, 3, 3), torch.randn(4), torch.randn(1, 3, 9, 9)
    assert fused._operators_work() or not torch.backends.mkldnn.is_available()
    monkeypatch.setattr(fused, "_operators_work", fused._operators_work.__wrapped__)
    monkeypatch.setattr(torch.ops.mkldnn, operator, lambda takes_one: None, raising=False)
    wanted = torch.conv2d(features, weight, bias).relu()
    assert torch.allclose(fused.FusedConv(weight, bias, torch.float32, slope=0)(features), wanted, atol=1e-5)


def pretend_gpus(monkeypatch, *gpus):
    """Each is "good", "full", "old" or "mps". An old one is listed by torch, and fails at its first kernel."""
    ones, cards = torch.ones, [each for each in gpus if each != "mps"]

    def ones_on(*shape, device):
        if device.type == "cuda" and cards[device.index] == "old":
            raise RuntimeError("CUDA error: no kernel image is available for execution on the device\nCompile with")
        if device.type == "cuda" and cards[device.index] == "full":
            raise RuntimeError("CUDA error: out of memory")
        return ones(*shape)

    monkeypatch.setattr(torch, "ones", lambda *a, **k: ones_on(*a, **k) if k.get("device") else ones(*a, **k))
    monkeypatch.setattr(torch.cuda, "is_available", lambda: bool(cards))
    monkeypatch.setattr(torch.cuda, "device_count", lambda: len(cards))
    monkeypatch.setattr(torch.cuda, "get_device_name", lambda device: cards[device.index])
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: "mps" in gpus)


@pytest.mark.parametrize(
    ("gpus", "to_run", "to_train", "listed"),
    [
        (["good", "good"], "cuda:0", "cuda:0", {"cuda:0": "CUDA: good", "cuda:1": "CUDA: good", "cpu": "CPU"}),
        (["old", "good"], "cuda:1", "cuda:1", {"cuda:1": "CUDA: good", "cpu": "CPU"}),
        (["old"], "cpu", "cpu", {"cpu": "CPU"}),
        (["full"], "cuda:0", "cuda:0", {"cuda:0": "CUDA: full", "cpu": "CPU"}),
        (["mps"], "mps", "cpu", {"mps": "MPS", "cpu": "CPU"}),
        ([], "cpu", "cpu", {"cpu": "CPU"}),
    ],
)
def test_auto_takes_the_first_device_that_works(monkeypatch, gpus, to_run, to_train, listed):
    pretend_gpus(monkeypatch, *gpus)
    warnings = []
    assert (str(choose_device("auto", warnings.append)), str(choose_device(training=True))) == (to_run, to_train)
    assert len(warnings) == gpus.count("old")
    assert usable_devices() == listed
    assert [str(choose_device(name)) for name in listed] == list(listed)
    with pytest.raises(ModelError, match="no device “cuda:2”"):
        choose_device("cuda:2")


def test_a_named_gpu_that_torch_cannot_use_gives_way_to_the_cpu_but_not_in_training(monkeypatch):
    pretend_gpus(monkeypatch, "old")
    warnings = []
    assert colorize.Colorizer("colorize-dense", "cuda", warn=warnings.append).device_name == "CPU"
    assert "no kernel image is available for execution on the device)" in str(warnings[0])
    with pytest.raises(ModelError, match="does not work with this build of torch"):
        choose_device("cuda", training=True)


@pytest.mark.parametrize("has_it", [True, False])
def test_a_cpu_trains_in_bf16_only_with_its_instructions(monkeypatch, has_it):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: has_it)
    monkeypatch.setattr(torch.backends.mkldnn, "is_available", lambda: True)
    assert (has_native_bf16(CPU), has_native_bf16(torch.device("mps"))) == (has_it, False)


class MpsBeforeItsFix(TorchDispatchMode):
    """Reads a cropped channels-last view as if it were packed."""

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        if any(name in func.__name__ for name in ("convolution.", "batch_norm", "avg_pool2d")):
            view = args[0]
            if view.ndim == 4 and view.stride(1) == 1 and not view.is_contiguous():
                _, channels, height, width = view.shape
                packed = (height * width * channels, 1, width * channels, channels)
                args = (view.as_strided(view.shape, packed), *args[1:])
        return func(*args, **(kwargs or {}))


def test_mps_is_never_handed_a_view_that_it_misreads(monkeypatch):
    image = torch.rand(1, 3, 8, 8).contiguous(memory_format=torch.channels_last)
    layers = torch.nn.BatchNorm2d(3).eval(), torch.nn.AvgPool2d(2), torch.nn.AdaptiveAvgPool2d(2)
    layers = *layers, torch.nn.Conv2d(3, 2, 3)
    monkeypatch.setattr(runtime, "safe_layouts", lambda _: safe_layouts(torch.device("mps")))
    pipeline, crop = colorize.Colorizer("colorize-dense", "cpu"), image[..., 1:7, 1:7]
    for layer in layers:
        wanted = layer(crop)
        with MpsBeforeItsFix():
            assert not torch.allclose(layer(crop), wanted, atol=1e-5)
            assert torch.allclose(pipeline._within_memory(partial(layer, crop)), wanted, atol=1e-5)


def failing_once(failure):
    """Return a Colorizer on a pretend GPU whose first prediction raises, and the warnings that it gives."""
    warnings = []
    colorizer = colorize.Colorizer("colorize-dense", "cpu", warn=warnings.append)
    colorizer.device, colorizer._loaded = PRETEND_GPU, SimpleNamespace(predict=lambda _: failure())
    return colorizer, warnings


@pytest.mark.parametrize(
    "message",
    [
        "MPS backend out of memory (MPS allocated: 8.9 GB, other allocations: 160 MB, max allowed: 9.07 GB)",
        "Invalid buffer size: 14.40 GB",
        "CUDA error: out of memory",
        "CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`",
        "CUDA error: CUBLAS_STATUS_NOT_INITIALIZED when calling `cublasCreate(handle)`",
        "cuDNN error: CUDNN_STATUS_ALLOC_FAILED",
    ],
)
def test_every_way_a_gpu_says_it_is_full_moves_the_model(message):
    colorizer, warnings = failing_once(Mock(side_effect=RuntimeError(message)))
    colorizer.colorize(Picture(small_photo()))
    assert colorizer.device == CPU and len(warnings) == 1


@pytest.mark.parametrize(
    ("failure", "raised", "words"),
    [
        (lambda: torch.empty(2**58, dtype=torch.uint8), ModelError, "This computer ran out of memory"),
        (lambda: np.empty(2**58, np.uint8), ModelError, "This computer ran out of memory"),
        (lambda: cv2.resize(np.ones((2, 2)), (2**27, 2**27)), ModelError, "This computer ran out of memory"),
        (lambda: torch.ones(2) @ torch.ones(3), RuntimeError, "size"),
    ],
)
def test_the_hosts_memory_gets_a_clear_message_and_other_errors_are_left_alone(failure, raised, words):
    colorizer, warnings = failing_once(failure)
    with pytest.raises(raised, match=words):
        colorizer.colorize(Picture(small_photo()))
    assert colorizer.device == PRETEND_GPU and not warnings


@pytest.mark.parametrize(
    ("room", "steps", "ends_on"), [(400, ["tiles"], PRETEND_GPU), (0, ["tiles", "tiles", "CPU"], CPU)]
)
def test_a_full_gpu_paints_smaller_tiles_and_then_on_the_cpu(monkeypatch, landscaper, room, steps, ends_on):
    wanted, warnings, paint_tile = landscaper.paint(hills(500, 40)), [], BrushModel.paint

    def cramped(self, scene, tile, scale):
        if on_gpu.device == PRETEND_GPU and tile.width > room:
            raise torch.OutOfMemoryError
        return paint_tile(self, scene, tile, scale)

    monkeypatch.setattr(BrushModel, "paint", cramped)
    on_gpu = Landscaper(device="cpu", warn=warnings.append)
    on_gpu.device = PRETEND_GPU
    assert gap(on_gpu.paint(hills(500, 40)), wanted) <= 2
    assert on_gpu.device == ends_on
    assert all(step in str(warning) for step, warning in zip(steps, warnings, strict=True))


@pytest.mark.parametrize(
    ("module", "step", "kind", "run"),
    [
        (Dinov2Model, "predict", colorize.Colorizer, lambda model, photo: model.colorize(photo)),
        (Inpainter, "inpaint", repair.Repairer, lambda model, photo: model.repair(photo, np.eye(96, dtype=bool), [])),
    ],
)
def test_photos_move_to_the_cpu_which_has_nowhere_else_to_go(monkeypatch, module, step, kind, run):
    failures, warnings, working = [], [], getattr(module, step)

    def cramped(*given):
        if failures:
            raise failures.pop()
        return working(*given)

    monkeypatch.setattr(module, step, cramped)
    model = kind(device="cpu", warn=warnings.append)
    wanted = run(model, Picture(small_photo())).pixels
    model.device = PRETEND_GPU
    failures.append(torch.OutOfMemoryError())
    assert np.array_equal(run(model, Picture(small_photo())).pixels, wanted)
    assert [str(warning) for warning in warnings] == ["The GPU ran out of memory, so this model now runs on the CPU."]
    failures.append(torch.OutOfMemoryError())
    with pytest.raises(ModelError, match="This computer ran out of memory"):
        run(model, Picture(small_photo()))


@pytest.mark.cuda
@needs_gpu
def test_a_gpu_gives_the_cpu_results(colorizer, repairer, landscaper):
    photo, hole = Picture(grey(portrait())), np.zeros((512, 512), bool)
    hole[90:112, 190:220] = True
    faces = repair.Repairer(device="cuda").find_faces(photo, hole)
    assert len(faces) == 1 and abs(faces[0].x - FACE[0]) < 15
    for pipeline, run in (
        (colorizer, lambda model: model.colorize(photo, ColorSettings((Hint(185, 315, "#5080c0"),))).pixels),
        (repairer, lambda model: model.repair(photo, hole, faces).pixels[hole]),
        (landscaper, lambda model: model.paint(hills())),
    ):
        assert error(run(type(pipeline)(device="cuda")), run(pipeline)) < 1.5


@pytest.mark.cuda
@needs_gpu
def test_a_gpu_that_is_really_full_hands_over_to_the_cpu(landscaper):
    on_gpu = Landscaper(device="cuda")
    torch.cuda.empty_cache()
    torch.cuda.set_per_process_memory_fraction(0.0)
    try:
        ballast = []
        with pytest.raises(torch.OutOfMemoryError):  # Small tiles would still fit in the blocks that torch holds.
            while True:
                ballast.append(torch.empty(4096, device="cuda"))
        assert error(on_gpu.paint(hills()), landscaper.paint(hills())) < 1.5
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert on_gpu.device_name == "CPU"
