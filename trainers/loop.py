"""The one training loop."""

import copy
import json
import logging
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch.nn import functional
from tqdm import tqdm

from core_models.atomic import atomic_write
from core_models.errors import DanqingError
from core_models.weights import Network, save_weights
from trainers.task import Batch, Task, collate

CHECKPOINT = "checkpoint.pt"
_WARM_UP_STEPS = 50
_COOL_DOWN_SHARE = 0.35
_VALIDATION_EXAMPLES = 96
_SHEET_COLUMNS, _SHEET_CELL = 10, 160
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Run:
    out: Path
    steps: int
    minutes: float | None
    batch_size: int
    seed: int
    save_every: int
    device: torch.device
    data_names: list[str]


class Trainer:
    def __init__(self, task: Task, run: Run) -> None:
        self.task = task.to(run.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.run = run
        self.optimizers = task.make_optimizers()
        self.full_rates = [group["lr"] for group in self._parameter_groups()]
        self.average: Network = copy.deepcopy(task.network).eval().requires_grad_(False)
        self.step = 0
        self.seconds = 0.0

    def train(self) -> bool:
        """Train to the end of the budget and return True, or to a Ctrl-C and return False. Both save."""
        losses: list[dict[str, float]] = []
        with _interruption() as stop, tqdm(total=self.run.steps, initial=self.step, disable=None) as bar:
            while self._share_done() < 1 and not stop.is_set():
                losses.append(self._take_step())
                bar.set_postfix(losses[-1], refresh=False)
                bar.update()
                if self.step % self.run.save_every == 0:
                    self._save(losses)
                    losses.clear()
            if losses:
                self._save(losses)
        return self._share_done() >= 1

    def resume(self) -> None:
        state = torch.load(self.run.out / CHECKPOINT, map_location=self.run.device, weights_only=True)
        self.task.load_state_dict(state["task"])
        self.average.load_state_dict(state["average"])
        for optimizer, saved in zip(self.optimizers, state["optimizers"], strict=True):
            optimizer.load_state_dict(saved)
        self.step, self.seconds = state["step"], state["seconds"]

    def _parameter_groups(self) -> list[dict[str, float]]:
        return [group for optimizer in self.optimizers for group in optimizer.param_groups]

    def _share_done(self) -> float:
        return max(self.step / self.run.steps, self.seconds / (60 * self.run.minutes) if self.run.minutes else 0)

    def _take_step(self) -> dict[str, float]:
        started = time.monotonic()
        # Seeding by step makes a resumed run repeat an unbroken one.
        rng = np.random.default_rng([self.run.seed, self.step])
        torch.manual_seed(int(rng.integers(2**62)))
        pace = min((self.step + 1) / _WARM_UP_STEPS, (1 - self._share_done()) / _COOL_DOWN_SHARE, 1)
        for group, full_rate in zip(self._parameter_groups(), self.full_rates, strict=True):
            group["lr"] = full_rate * pace
        self.task.zero_grad()
        batch = self._batch(rng, self.run.batch_size, validation=False)
        losses = {name: loss.item() for name, loss in self.task.backward(batch).items()}
        if not np.isfinite(list(losses.values())).all():
            raise DanqingError(
                "The loss stopped being finite at step {step}; the last checkpoint is unharmed.", step=self.step
            )
        for optimizer in self.optimizers:
            optimizer.step()
        self.step += 1
        self._update_average()
        self.seconds += time.monotonic() - started
        return losses

    def _batch(self, rng: np.random.Generator, size: int, validation: bool) -> Batch:
        return collate([self.task.example(rng, validation) for _ in range(size)], self.run.device)

    def _update_average(self) -> None:
        weight = max(20 / (self.step + 19), 0.002)
        pairs = zip(self.average.state_dict().values(), self.task.network.state_dict().values(), strict=True)
        for average, current in pairs:
            if average.is_floating_point():
                average.lerp_(current, weight)

    def _save(self, losses: list[dict[str, float]]) -> None:
        out = self.run.out
        state = {
            "task": self.task.state_dict(),
            "average": self.average.state_dict(),
            "optimizers": [optimizer.state_dict() for optimizer in self.optimizers],
            "step": self.step,
            "seconds": self.seconds,
        }
        with atomic_write(out / CHECKPOINT) as file:
            torch.save(state, file)
        progress = {"steps": self.step, "images": self.step * self.run.batch_size, "minutes": self.seconds / 60}
        provenance = {"data": self.run.data_names, "seed": self.run.seed, **progress}
        save_weights(self.average, out / "model.safetensors", provenance)
        means = {name: float(np.mean([each[name] for each in losses])) for name in losses[0]}
        line = json.dumps({name: round(value, 4) for name, value in (progress | means | self._validate()).items()})
        with (out / "log.jsonl").open("a") as history:
            print(line, file=history)
        log.info(line)

    @torch.no_grad()
    def _validate(self) -> dict[str, float]:
        torch.manual_seed(0)
        batch = self._batch(np.random.default_rng(0), min(_VALIDATION_EXAMPLES, 8 * self.run.batch_size), True)
        scores, rows = self.task.evaluate(self.average, batch)
        cells = [functional.interpolate(row[:_SHEET_COLUMNS], _SHEET_CELL, mode="bilinear") for row in rows]
        sheet = torch.cat([torch.cat(list(row), 2) for row in cells], 1).clamp(0, 1).mul(255).byte()
        Image.fromarray(sheet.permute(1, 2, 0).cpu().numpy()).save(self.run.out / "samples.png")
        return scores


@contextmanager
def _interruption() -> Iterator[threading.Event]:
    """Turn Ctrl-C into a flag, so that a step is never left half taken."""
    stop = threading.Event()
    previous = signal.signal(signal.SIGINT, lambda *_: stop.set())
    try:
        yield stop
    finally:
        signal.signal(signal.SIGINT, previous)
