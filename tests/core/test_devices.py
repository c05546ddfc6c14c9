"""The fast paths give what the plain ones do, and a full GPU is survived."""

import numpy as np
import pytest
import torch

from core_models.catalog import find_model
from core_models.colorize import pipeline as colorize
from core_models.colorize.dinov2 import Dinov2Model
from core_models.colorize.hints import Hint
from core_models.colorize.settings import ColorSettings
from core_models.imaging import Picture
from core_models.landscape import network, quick_painter
from core_models.landscape.painters import SpadeModel
from core_models.landscape.pipeline import Landscaper
from core_models.repair import pipeline as repair
from core_models.repair.inpainting import Inpainter
from core_models.runtime.device import CPU, narrowest_float
from core_models.runtime.weights import load_weights
from tests.pictures import FACE, error, gap, grey, hills, portrait, small_photo

PRETEND_GPU = torch.device("cpu", 0)
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")


@pytest.mark.parametrize("is_fused", [True, False])
def test_the_quick_painter_is_the_trained_one(monkeypatch, is_fused):
    monkeypatch.setattr(quick_painter, "_BAND_PIXELS", 1)
    if not is_fused:
        monkeypatch.setattr(torch.backends.mkldnn, "is_available", lambda: False)
    painter = load_weights(find_model("landscape").path, [network.Painter], CPU)
    torch.manual_seed(0)
    layout = torch.rand(1, network.LAYOUT_CHANNELS, 140, 76)
    noise = [torch.rand(1, 3, 280 // stride, 152 // stride) for stride in network.NOISE_STRIDES]
    wanted = painter(layout, noise)[..., network.REACH : -network.REACH, network.REACH : -network.REACH]
    assert torch.allclose(quick_painter.QuickPainter(painter)(layout, noise), wanted, atol=1e-4)


@pytest.mark.parametrize(("generation", "wanted"), [(6, torch.float32), (9, torch.float16)])
def test_a_gpu_gets_fp16_only_with_tensor_cores(monkeypatch, generation, wanted):
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda _: (generation, 0))
    assert narrowest_float(torch.device("cuda")) == wanted


@pytest.mark.parametrize(
    ("room", "steps", "ends_on"), [(400, ["tiles"], PRETEND_GPU), (0, ["tiles", "tiles", "CPU"], CPU)]
)
def test_a_full_gpu_paints_smaller_tiles_and_then_on_the_cpu(monkeypatch, landscaper, room, steps, ends_on):
    wanted, warnings, paint_tile = landscaper.paint(hills(500, 40)), [], SpadeModel._paint_tile

    def cramped(self, labels, settings, tile):
        if on_gpu.device == PRETEND_GPU and tile.width > room:
            raise torch.OutOfMemoryError
        return paint_tile(self, labels, settings, tile)

    monkeypatch.setattr(SpadeModel, "_paint_tile", cramped)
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
    with pytest.raises(torch.OutOfMemoryError):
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
        assert error(on_gpu.paint(hills()), landscaper.paint(hills())) < 1.5
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert on_gpu.device_name == "CPU"
