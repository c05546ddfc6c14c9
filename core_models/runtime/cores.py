"""Giving each job one core, which suits small networks and the NumPy round them better than torch's threads."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import torch

from core_models.progress import Progress
from core_models.runtime.device import CPU
from core_models.runtime.parallel import THREADS

Part = TypeVar("Part")
Result = TypeVar("Result")


def one_core_pool(workers: int, name: str) -> ThreadPoolExecutor:
    """Return a pool in whose threads torch uses one core."""
    usual, turn = torch.get_num_threads(), threading.Lock()

    def use_one_core() -> None:
        with turn:
            torch.get_num_threads()  # This thread must take its inherited count first, or that would replace ours.
            torch.set_num_threads(1)
            # New threads inherit the last count that was set.
            restorer = threading.Thread(target=torch.set_num_threads, args=[usual])
            restorer.start()
            restorer.join()

    return ThreadPoolExecutor(workers, name, use_one_core)


def map_on_cores(
    work: Callable[[Part], Result], parts: Sequence[Part], device: torch.device, progress: Progress
) -> list[Result]:
    """Return `work` of each part, on the cores that torch may use here. `progress` is called on this thread."""
    cores = min(torch.get_num_threads(), THREADS) if device == CPU else 1  # A GPU's fallbacks assume one thread.
    if cores == 1 or len(parts) < cores:
        return _gathered(map(work, parts), len(parts), progress)
    pool = one_core_pool(cores, "tiles")
    try:
        return _gathered(pool.map(work, parts), len(parts), progress)
    finally:
        pool.shutdown(cancel_futures=True)


def _gathered(results: Iterator[Result], count: int, progress: Progress) -> list[Result]:
    gathered = []
    for done in range(count):
        progress(done / count)
        gathered.append(next(results))
    return gathered
