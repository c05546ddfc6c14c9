"""A run's logs: a line of JSON and a sample sheet at each checkpoint, and with the train extra, TensorBoard curves."""

import json
import logging
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path

import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional

from core_models.atomic import atomic_write

LOG = "log.jsonl"
SAMPLES = "samples.png"
_SHEET_COLUMNS = 10
_SHEET_CELL = 160
log = logging.getLogger(__name__)


class Records:
    def __init__(self, out: Path, first_step: int) -> None:
        self._out, self._board = out, None
        if find_spec("tensorboard"):
            from torch.utils.tensorboard import SummaryWriter

            self._board = SummaryWriter(out / "tensorboard", purge_step=first_step + 1)

    def add_losses(self, step: int, losses: Mapping[str, float]) -> None:
        self._add_curves("training", step, losses)

    def add_checkpoint(
        self, step: int, training: Mapping[str, float], scores: Mapping[str, float], rows: Sequence[Tensor]
    ) -> None:
        """The line comes last, so that whoever follows the log finds the rest in place."""
        cells = [functional.interpolate(row[:_SHEET_COLUMNS], _SHEET_CELL, mode="bilinear") for row in rows]
        sheet = torch.cat([torch.cat(list(row), 2) for row in cells], 1).clamp(0, 1).mul(255).byte().cpu()
        with atomic_write(self._out / SAMPLES) as file:
            Image.fromarray(sheet.permute(1, 2, 0).numpy()).save(file, "PNG")
        self._add_curves("validation", step, scores)
        if self._board:
            self._board.add_image("samples", sheet, step)
        line = json.dumps({name: round(value, 4) for name, value in {**training, **scores}.items()})
        with (self._out / LOG).open("a") as history:
            print(line, file=history)
        log.info(line)

    def close(self) -> None:
        if self._board:
            self._board.close()

    def _add_curves(self, group: str, step: int, values: Mapping[str, float]) -> None:
        if self._board:
            for name, value in values.items():
                self._board.add_scalar(f"{group}/{name}", value, step)
