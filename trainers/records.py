"""A run's logs: a line of JSON, TensorBoard curves and a sample sheet at each checkpoint."""

import json
import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional

LOG = "log.jsonl"
SAMPLES = "samples.png"
_SHEET_COLUMNS = 10
_SHEET_CELL = 160
log = logging.getLogger(__name__)


class Records:
    def __init__(self, out: Path, first_step: int) -> None:
        from torch.utils.tensorboard import SummaryWriter

        self._out = out
        self._board = SummaryWriter(out / "tensorboard", purge_step=first_step + 1)

    def add_losses(self, step: int, losses: Mapping[str, float]) -> None:
        for name, value in losses.items():
            self._board.add_scalar(f"training/{name}", value, step)

    def add_checkpoint(
        self, step: int, training: Mapping[str, float], scores: Mapping[str, float], rows: Sequence[Tensor]
    ) -> None:
        line = json.dumps({name: round(value, 4) for name, value in {**training, **scores}.items()})
        with (self._out / LOG).open("a") as history:
            print(line, file=history)
        log.info(line)
        for name, value in scores.items():
            self._board.add_scalar(f"validation/{name}", value, step)
        cells = [functional.interpolate(row[:_SHEET_COLUMNS], _SHEET_CELL, mode="bilinear") for row in rows]
        sheet = torch.cat([torch.cat(list(row), 2) for row in cells], 1).clamp(0, 1).mul(255).byte().cpu()
        self._board.add_image("samples", sheet, step)
        Image.fromarray(sheet.permute(1, 2, 0).numpy()).save(self._out / SAMPLES)

    def close(self) -> None:
        self._board.close()
