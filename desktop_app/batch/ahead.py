"""Working on the next few files while this one is written.

Each gets one core from start to finish, as most of one file's steps cannot use more.
"""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial

from core_models.runtime.parallel import THREADS
from desktop_app.batch.operations import BatchResult
from desktop_app.batch.plan import Item

LANES = min(THREADS, 4)
_LARGEST_FILE = 8 * 2**20
"""Larger scans go one at a time, so that memory is needed for one only."""


class Ahead:
    """It only computes, so that a batch which is stopped leaves nothing behind."""

    def __init__(self, make: Callable[[Item], BatchResult]) -> None:
        import torch

        self._make = make
        self._pool = ThreadPoolExecutor(LANES, initializer=partial(_use_one_core, torch.get_num_threads()))
        self._started: dict[Item, Future[BatchResult]] = {}

    def start(self, items: Sequence[Item], overwrite: bool) -> None:
        for item in items:
            with suppress(OSError):  # It is reported when its own turn comes.
                is_due = item not in self._started and (overwrite or not item.output.exists())
                if is_due and item.source.stat().st_size <= _LARGEST_FILE:
                    self._started[item] = self._pool.submit(self._make, item)

    def take(self, item: Item) -> Future[BatchResult] | None:
        return self._started.pop(item, None)


def _use_one_core(usual: int) -> None:
    """torch keeps a count for each thread, and gives a new thread the last that any has set."""
    import torch

    torch.get_num_threads()  # This thread must take its inherited count first, or that would replace ours.
    torch.set_num_threads(1)
    restorer = threading.Thread(target=torch.set_num_threads, args=[usual])
    restorer.start()
    restorer.join()
