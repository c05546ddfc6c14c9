import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from core_models.progress import Progress

Part = TypeVar("Part")
THREADS = min(os.cpu_count() or 1, 8)
"""Past this, threads of numpy work mostly wait for the GIL."""


def for_each(parts: Sequence[Part], work: Callable[[Part], object], progress: Progress) -> None:
    """Call `work` on each part, on several threads. `progress` is called on this one, and may raise to stop."""
    pool = ThreadPoolExecutor(THREADS)
    try:
        for done, _ in enumerate(pool.map(work, parts)):
            progress(done / len(parts))
    finally:
        pool.shutdown(cancel_futures=True)
