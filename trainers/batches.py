"""Each step's batch follows from the seed, the step and the process, so that a resumed run repeats an unbroken one."""

import signal
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset

from trainers.task import Batch, Examples


def make_batch(examples: Examples, rng: np.random.Generator, size: int, validation: bool) -> Batch:
    """Draw `size` examples and stack each of their arrays."""
    drawn = [examples(rng, validation) for _ in range(size)]
    return {name: torch.from_numpy(np.stack([each[name] for each in drawn])) for name in drawn[0]}


def on_device(batch: Batch, device: torch.device) -> Batch:
    """Return the batch on the device as float32, with images as channels-last (N, C, H, W)."""
    moved = {name: stack.to(device, non_blocking=stack.is_pinned()).float() for name, stack in batch.items()}
    return {name: stack.permute(0, 3, 1, 2) if stack.ndim == 4 else stack for name, stack in moved.items()}


@dataclass(frozen=True)
class Steps(Dataset[tuple[int, Batch]]):
    examples: Examples
    seed: int
    rank: int
    size: int

    def __getitem__(self, step: int) -> tuple[int, Batch]:
        """Return a seed for torch's own randomness in this step, and the batch."""
        rng = np.random.default_rng([self.seed, step, self.rank])
        return int(rng.integers(2**62)), make_batch(self.examples, rng, self.size, validation=False)

    def load(self, steps: range, workers: int, device: torch.device) -> Iterator[tuple[int, Batch]]:
        pinned = device.type == "cuda"
        return iter(
            DataLoader(self, None, sampler=steps, num_workers=workers, pin_memory=pinned, worker_init_fn=ignore_sigint)
        )


def ignore_sigint(worker: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the loop's to handle.
