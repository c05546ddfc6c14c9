"""Colorizing from file to file, through the batch that the verb and the queue use."""

import re
import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np
import tifffile
import torch
from torch.nn.modules.module import register_module_forward_pre_hook

from benchmarks.inputs import portrait, saved_scan
from benchmarks.measuring import Row, Setting, medians, seconds, within
from core_models.colorize.affinity import AffinityNet
from core_models.colorize.encoder import PATCH, Encoder, load_encoder
from core_models.colorize.head import ColorHead
from core_models.hub import find_encoder
from core_models.imaging import read_picture
from core_models.repair.network import Finder
from core_models.runtime.device import half_precision, quick_precision
from core_models.runtime.weights import load_weights
from desktop_app.batch.operations import Colorize
from desktop_app.batch.run import Batch
from desktop_app.runtime.engines import Engines

_PHOTOS, _PHOTO_SIZE, _PHOTO_PATCHES = 200, (1024, 768), (14, 18)


def huge_scan(setting: Setting) -> Iterator[Row]:
    engines, out = Engines(setting.device), setting.folder / "out"
    grey = portrait(10_000, 10_000)
    for kind in ("grey", "sepia RGB"):
        pixels = grey if kind == "grey" else cv2.merge([cv2.multiply(grey, (gain,)) for gain in (1, 0.93, 0.8)])
        large = saved_scan(pixels, setting.folder / "large.tif")
        small = saved_scan(cv2.resize(pixels, (3162, 3162)), setting.folder / "small.tif")
        ours, tenth, plain = medians(
            3, *(partial(_colorize, engines, each, out) for each in (large, small)), partial(_plain, large, out)
        )
        yield within(f"100 MP 16-bit {kind} TIFF, file to file", ours, "tifffile and OpenCV", plain, 3)
        yield within("The same", ours, "10 MP", tenth, 13)
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            peak = fresh.submit(_peak_bytes, setting.device, large, out).result() / grey.size
        yield Row(
            "The same, memory at peak", f"{peak / 10:.2f} GB", "", f"{peak:.1f} bytes a pixel", "≤ 16", peak <= 16
        )


def folder(setting: Setting) -> Iterator[Row]:
    engines, photos = Engines(setting.device), setting.folder / "photos"
    photos.mkdir()
    for index in range(_PHOTOS):
        cv2.imwrite(str(photos / f"{index}.jpg"), cv2.convertScaleAbs(portrait(*_PHOTO_SIZE, index), alpha=1 / 257))
    colorizer = engines.colorizer(None)
    encoder, head = (
        load_encoder(find_encoder(), colorizer.device),
        load_weights(colorizer.model.path, [ColorHead], colorizer.device),
    )
    lightness = torch.rand(1, 1, *(PATCH * side for side in _PHOTO_PATCHES), device=colorizer.device)

    def one_pass() -> None:
        with half_precision(colorizer.device):
            head(*encoder(lightness), lightness).cpu()

    every_pass = _networks_alone(partial(colorizer.colorize, read_picture(photos / "0.jpg")), colorizer.device)

    def baselines(count: int) -> np.ndarray:
        return np.array([sum(seconds(each) for _ in range(count)) for each in (one_pass, every_pass)])

    baselines(3)
    before = baselines(_PHOTOS // 2)
    ours = _colorize(engines, photos, setting.folder / "out")
    one, every = (before + baselines(_PHOTOS // 2)).tolist()
    yield within("A folder of 200 JPEGs, 1024 × 768", ours, "one pass of its networks", one, 1.3)
    yield within("The same", ours, "all its networks' passes alone", every, 1.3)


def _networks_alone(work: Callable[[], object], device: torch.device) -> Callable[[], None]:
    """Do the work, and return what repeats just its calls of networks, each in the precision that it had."""
    calls = []

    def note(network: torch.nn.Module, inputs: tuple[torch.Tensor, ...]) -> None:
        if isinstance(network, Encoder | ColorHead | AffinityNet | Finder):
            calls.append((network, inputs, torch.is_autocast_enabled(device.type)))

    def repeat() -> None:
        for network, inputs, is_quick in calls:
            with torch.inference_mode(), quick_precision(device) if is_quick else nullcontext():
                result = network(*inputs)
        result.cpu()

    with register_module_forward_pre_hook(note):
        work()
    return repeat


def _colorize(engines: Engines, source: Path, out: Path) -> float:
    def run() -> None:
        batch = Batch(Colorize(), [source], out, engines, to_folder=True)
        while batch.remaining:
            if reason := batch.step().reason:
                raise reason

    took = seconds(run)
    shutil.rmtree(out)
    return took


def _plain(source: Path, out: Path) -> float:
    def run() -> None:
        pixels = tifffile.imread(source)
        grey = pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
        chroma = np.full(grey.shape, 9, np.float32)
        rgb = cv2.cvtColor(cv2.merge([grey * np.float32(100 / 65535), chroma, chroma]), cv2.COLOR_Lab2RGB)
        tifffile.imwrite(out, cv2.multiply(rgb, (65535,) * 4, dtype=cv2.CV_16U))

    took = seconds(run)
    out.unlink()
    return took


def _peak_bytes(device: str, source: Path, out: Path) -> int:
    """Above what the program holds once its model is loaded. Linux only."""

    def status(name: str) -> int:
        return 1024 * int(re.findall(rf"{name}:\s*(\d+)", Path("/proc/self/status").read_text())[0])

    (engines := Engines(device)).colorizer(None)
    before = status("VmRSS")
    _colorize(engines, source, out)
    return status("VmHWM") - before
