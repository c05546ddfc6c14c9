"""Landscape's network beside the same weights in plain torch and in two other runtimes."""

import os
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from benchmarks.inputs import label_map
from benchmarks.measuring import Row, Setting, faster, medians, seconds, within
from core_models.landscape.drawing.marks import forget_rasters
from core_models.landscape.painting.brush_net import NOISE, REACH, BrushNet, conditions_of
from core_models.landscape.painting.quick_brush import QuickBrush
from core_models.landscape.pipeline import Landscaper
from core_models.runtime.device import CPU
from core_models.runtime.weights import load_weights

_SIDE = 512


def whole_landscape(setting: Setting) -> Iterator[Row]:
    times = frame_times(setting.device)
    yield faster("512 × 512 landscape, the network", times["ours"], "eager fp32 torch", times["eager"], 2.5)
    for name in ("OpenVINO", "ONNX Runtime"):
        yield within("The same", times["ours"], f"{name}, CPU", times[name], 1.25)
    yield faster("The same with the drawing", times["whole"], "the eager network alone", times["eager"], 2.5)


@cache
def frame_times(device: str) -> dict[str, float]:
    """All get the rim of context that a seamless picture needs, and give the same pixels."""
    landscaper, side = Landscaper(device=device), _SIDE + 2 * REACH
    shapes = [(1, 2), *NOISE]
    inputs = [torch.rand(1, channels, side // stride, side // stride) for stride, channels in shapes]
    conditions = torch.tensor([conditions_of("ink", 1)], device=landscaper.device)
    plain, packed = (
        [each.to(landscaper.device, memory_format=layout) for each in inputs]
        for layout in (torch.contiguous_format, torch.channels_last)
    )
    quick = QuickBrush(load_weights(landscaper.model.path, [BrushNet], landscaper.device))
    eager = _eager(landscaper.model.path, landscaper.device)
    runs: dict[str, Callable[[], object]] = {
        "ours": lambda: quick(packed[0], conditions, packed[1:]).cpu(),
        "whole": partial(_paint_afresh, landscaper, label_map(_SIDE, _SIDE)),
        "eager": lambda: eager(plain[0], conditions, plain[1:]).cpu(),
        **_other_runtimes(_eager(landscaper.model.path, CPU), [inputs[0], conditions.cpu(), *inputs[1:]]),
    }
    # One at a time: each runtime's idle threads spin for a while, and would slow the next.
    return {name: medians(15, partial(seconds, run))[0] for name, run in runs.items()}


def _paint_afresh(landscaper: Landscaper, labels: np.ndarray) -> None:
    forget_rasters()
    landscaper.paint(labels)


def _eager(weights: Path, device: torch.device) -> BrushNet:
    return load_weights(weights, [BrushNet], device).to(memory_format=torch.contiguous_format)  # type: ignore[call-overload]


def _other_runtimes(network: BrushNet, inputs: list[Tensor]) -> dict[str, Callable[[], object]]:
    # Both report to their makers unless stopped before they load.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
    import onnxruntime
    import openvino

    # The exporter lacks Tensor.mT, which the network uses on a kernel.
    torch.onnx.register_custom_op_symbolic(
        "aten::mT", lambda graph, x: graph.op("Transpose", x, perm_i=[0, 1, 3, 2]), 9
    )
    with warnings.catch_warnings(action="ignore"), tempfile.NamedTemporaryFile() as file:
        torch.onnx.export(network, (inputs[0], inputs[1], inputs[2:]), file.name, dynamo=False)
        exported = file.read()
    arrays = [each.numpy() for each in inputs]
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    session = onnxruntime.InferenceSession(exported, options, providers=["CPUExecutionProvider"])
    feed = {entry.name: array for entry, array in zip(session.get_inputs(), arrays, strict=True)}
    return {
        "OpenVINO": partial(openvino.compile_model(openvino.Core().read_model(exported), "CPU"), arrays),
        "ONNX Runtime": partial(session.run, None, feed),
    }
