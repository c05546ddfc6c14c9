"""Landscape's network beside the same weights in plain torch and in two other runtimes."""

import os
import sys
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import torch
from torch import Tensor

from benchmarks.inputs import label_map
from benchmarks.measuring import Row, Setting, faster, medians, seconds, within
from core_models.landscape.network import LAYOUT_CHANNELS, NOISE_CHANNELS, NOISE_STRIDES, REACH, Painter
from core_models.landscape.pipeline import Landscaper
from core_models.landscape.quick_painter import QuickPainter
from core_models.runtime.device import CPU
from core_models.runtime.weights import load_weights

_SIDE = 512


def whole_landscape(setting: Setting) -> Iterator[Row]:
    """All get the rim of context that a seamless picture needs, and give the same pixels."""
    landscaper, side = Landscaper(device=setting.device), _SIDE + 2 * REACH
    shapes = [(LAYOUT_CHANNELS, 2), *((NOISE_CHANNELS, stride) for stride in NOISE_STRIDES)]
    inputs = [torch.rand(1, channels, side // stride, side // stride) for channels, stride in shapes]
    plain, packed = (
        [each.to(landscaper.device, memory_format=layout) for each in inputs]
        for layout in (torch.contiguous_format, torch.channels_last)
    )
    quick = QuickPainter(load_weights(landscaper.model.path, [Painter], landscaper.device))
    eager = _eager(landscaper.model.path, landscaper.device)
    runs: dict[str, Callable[[], object]] = {
        "ours": lambda: quick(packed[0], packed[1:]).cpu(),
        "whole": partial(landscaper.paint, label_map(_SIDE, _SIDE)),
        "eager": lambda: eager(plain[0], plain[1:]).cpu(),
        **_other_runtimes(_eager(landscaper.model.path, CPU), inputs, setting.folder / "painter.onnx"),
    }
    # One at a time: each runtime's idle threads spin for a while, and would slow the next.
    times = {name: medians(15, partial(seconds, run))[0] for name, run in runs.items()}
    yield faster("512 × 512 landscape, the network", times["ours"], "eager fp32 torch", times["eager"], 2.5)
    for name in ("OpenVINO", "ONNX Runtime"):
        yield within("The same", times["ours"], f"{name}, CPU", times[name], 1.25)
    yield faster("The same with the underpainting", times["whole"], "the eager network alone", times["eager"], 2.5)


def _eager(weights: Path, device: torch.device) -> Painter:
    return load_weights(weights, [Painter], device).to(memory_format=torch.contiguous_format)  # type: ignore[call-overload]


def _other_runtimes(painter: Painter, inputs: list[Tensor], file: Path) -> dict[str, Callable[[], object]]:
    # Both report to their makers unless stopped before they load.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
    import onnxruntime
    import openvino

    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(painter, (inputs[0], inputs[1:]), file, dynamo=False)
    arrays = [each.numpy() for each in inputs]
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    session = onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
    feed = {entry.name: array for entry, array in zip(session.get_inputs(), arrays, strict=True)}
    return {
        "OpenVINO": partial(openvino.Core().compile_model(file, "CPU"), arrays),
        "ONNX Runtime": partial(session.run, None, feed),
    }
