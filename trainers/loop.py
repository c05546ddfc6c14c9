"""The one training loop."""

import copy
import math
import pickle
import signal
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from core_models.atomic import atomic_write
from core_models.errors import DanqingError
from core_models.runtime.memory import is_out_of_memory
from core_models.runtime.weights import Network, save_weights
from trainers.batches import Steps, make_batch, on_device
from trainers.processes import DistributedContext
from trainers.records import Records
from trainers.task import Batch, Task

CHECKPOINT = "checkpoint.pt"
WEIGHTS = "model.safetensors"
_WARM_UP_STEPS = 50
_COOL_DOWN_SHARE = 0.35
_VALIDATION_EXAMPLES = 96
_MAX_VALIDATION_BATCHES = 8
_RENAMED_MODULES = {"verdict": "to_logit"}
"""Their names in the checkpoints of Danqing 0.1.0."""
_NOT_FINITE = "The loss stopped being finite at step {step}; the last checkpoint is unharmed."


@dataclass(frozen=True)
class Run:
    out: Path
    steps: int
    minutes: float | None
    batch_size: int
    """Over all processes, and a multiple of their number."""
    seed: int
    save_every: int
    workers: int
    bf16: bool
    provenance: Mapping[str, object]
    data_digests: Mapping[str, str] = field(default_factory=dict)
    """For each option that gives images, a hash of them."""


class Trainer:
    def __init__(self, task: Task, run: Run, context: DistributedContext) -> None:
        self.task = task.to(context.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.run, self.context = run, context
        self.optimizers = task.make_optimizers()
        self.full_rates = [group["lr"] for group in self._parameter_groups()]
        self.average: Network = copy.deepcopy(task.network).eval().requires_grad_(False)
        self._start = copy.deepcopy(self.average) if task.budget.start_share else None
        self.step, self.seconds = 0, 0.0
        self._wrapped = context.wrap(self.task)
        self._size = run.batch_size // context.size
        # Drawn now, so that unusable data is refused before any training.
        rng = np.random.default_rng(0)
        count = min(math.ceil(_VALIDATION_EXAMPLES / self._size), _MAX_VALIDATION_BATCHES)
        self._validation = [make_batch(task.examples, rng, self._size, validation=True) for _ in range(count)]
        task.examples(rng, False)

    def train(self) -> bool:
        """Train to the end of the budget and return True, or to a Ctrl-C and return False. Both save."""
        run, context = self.run, self.context
        run.out.mkdir(parents=True, exist_ok=True)
        steps = Steps(self.task.examples, run.seed, context.rank, self._size)
        batches = steps.load(range(self.step, run.steps), run.workers, context.device)
        losses: list[dict[str, float]] = []
        with (
            _interruption() as interrupted,
            tqdm(total=run.steps, initial=self.step, disable=True if context.rank else None) as bar,
            nullcontext() if context.rank else closing(Records(run.out, self.step)) as records,
        ):
            stopping = self._share_done() >= 1
            while not stopping:
                started = time.monotonic()
                losses.append(self._take_step(*next(batches)))
                # All processes must keep one clock, and stop at one step.
                seconds, stop_requests = context.mean([time.monotonic() - started, interrupted.is_set()])
                self.seconds += seconds
                stopping = stop_requests > 0 or self._share_done() >= 1
                bar.set_postfix(losses[-1], refresh=False)
                bar.update()
                if records:
                    records.add_losses(self.step, losses[-1])
                if stopping or self.step % run.save_every == 0:
                    if records:
                        self._save(losses, records)
                    losses.clear()
        return self._share_done() >= 1

    def resume(self, keeps_budget: bool) -> None:
        """Load the checkpoint, or raise DanqingError if it is of another run."""
        path = self.run.out / CHECKPOINT
        try:
            state = torch.load(path, map_location=self.context.device, weights_only=True)
            self.task.load_state_dict({_current_name(key): tensor for key, tensor in state["task"].items()})
            self.average.load_state_dict(state["average"])
            for optimizer, saved in zip(self.optimizers, state["optimizers"], strict=True):
                optimizer.load_state_dict(saved)
            began_with = state["provenance"]
        except (RuntimeError, ValueError, KeyError, EOFError, pickle.UnpicklingError) as error:
            if is_out_of_memory(error):
                raise
            raise DanqingError(
                "{path} is damaged, or comes from another trainer, preset or choice of switches.", path=path
            ) from error
        for name, value in self.run.provenance.items():
            if began_with[name] != value:
                raise DanqingError(
                    "The run in {out} has {name} {theirs}, not {ours}.",
                    out=self.run.out,
                    name=name,
                    theirs=began_with[name],
                    ours=value,
                )
        for option, digest in state.get("data_digests", {}).items():  # Danqing 0.1.0 recorded none.
            if self.run.data_digests.get(option) != digest:
                raise DanqingError(
                    "The run in {out} began with other images for --{option}. To go on from its weights with these, "
                    "use --start and another --out.",
                    out=self.run.out,
                    option=option,
                )
        if keeps_budget:
            self.run = replace(self.run, steps=state["budget"][0], minutes=state["budget"][1])
        self.step, self.seconds = state["step"], state["seconds"]

    def _parameter_groups(self) -> list[dict[str, float]]:
        return [group for optimizer in self.optimizers for group in optimizer.param_groups]

    def _share_done(self) -> float:
        return max(self.step / self.run.steps, self.seconds / (60 * self.run.minutes) if self.run.minutes else 0)

    def _take_step(self, seed: int, batch: Batch) -> dict[str, float]:
        torch.manual_seed(seed)
        schedule = min((self.step + 1) / _WARM_UP_STEPS, (1 - self._share_done()) / _COOL_DOWN_SHARE, 1)
        for group, full_rate in zip(self._parameter_groups(), self.full_rates, strict=True):
            group["lr"] = full_rate * (schedule if self.task.budget.cools_down else 1)
        self.task.zero_grad()
        with torch.autocast(self.context.device.type, torch.bfloat16, self.run.bf16, cache_enabled=False):
            total, losses = self._wrapped(on_device(batch, self.context.device))
        total.backward()
        values = self.context.mean(torch.stack([loss.detach().float() for loss in losses.values()]).tolist())
        if not np.isfinite(values).all():
            raise DanqingError(_NOT_FINITE, step=self.step)
        for optimizer in self.optimizers:
            optimizer.step()
        self.step += 1
        self._update_average()
        return dict(zip(losses, values, strict=True))

    def _update_average(self) -> None:
        averaging = self.task.budget.averaging
        weight = max(averaging / (self.step + averaging - 1), 1e-4 * averaging)
        _move_towards(self.average, self.task.network, weight)

    def _save(self, losses: Sequence[dict[str, float]], records: Records) -> None:
        if not all(weight.isfinite().all() for weight in self.task.parameters()):
            raise DanqingError(_NOT_FINITE, step=self.step)
        state = {
            "task": self.task.state_dict(),
            "average": self.average.state_dict(),
            "optimizers": [optimizer.state_dict() for optimizer in self.optimizers],
            "step": self.step,
            "seconds": self.seconds,
            "provenance": dict(self.run.provenance),
            "data_digests": dict(self.run.data_digests),
            "budget": (self.run.steps, self.run.minutes),
        }
        progress = {"steps": self.step, "images": self.step * self.run.batch_size, "minutes": self.seconds / 60}
        result = self.average
        if self._start:
            _move_towards(result := copy.deepcopy(result), self._start, self.task.budget.start_share)
        # The weights go first: they must never be older than a checkpoint that says the run is over.
        save_weights(result, self.run.out / WEIGHTS, {**self.run.provenance, **progress})
        with atomic_write(self.run.out / CHECKPOINT) as file:
            torch.save(state, file)
        torch.manual_seed(0)
        with torch.no_grad():
            batches = (on_device(batch, self.context.device) for batch in self._validation)
            scores, sheets = zip(*(self.task.evaluate(result, batch) for batch in batches), strict=True)
        rows = [torch.cat(parts) for parts in zip(*sheets, strict=True)]
        records.add_checkpoint(
            self.step, progress | {"done": min(self._share_done(), 1)} | _means(losses), _means(scores), rows
        )


def _current_name(key: str) -> str:
    return ".".join(_RENAMED_MODULES.get(part, part) for part in key.split("."))


def _move_towards(network: Network, other: Network, share: float) -> None:
    ours, theirs = (
        [part for part in each.state_dict().values() if part.is_floating_point()] for each in (network, other)
    )
    torch._foreach_lerp_(ours, theirs, share)


def _means(figures: Sequence[dict[str, float]]) -> dict[str, float]:
    return {name: float(np.mean([each[name] for each in figures])) for name in figures[0]}


@contextmanager
def _interruption() -> Iterator[threading.Event]:
    """Turn Ctrl-C into a flag, so that a step is never left half taken."""
    stop = threading.Event()
    previous = signal.signal(signal.SIGINT, lambda *_: stop.set())
    try:
        yield stop
    finally:
        signal.signal(signal.SIGINT, previous)
