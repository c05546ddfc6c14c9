"""Computing the next few results while this one is written.

Each gets one core from start to finish, as most of one file's steps cannot use more.
"""

from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError, Future, wait

from core_models.errors import InputError
from core_models.imaging import count_pixels
from core_models.progress import Progress
from core_models.runtime.parallel import THREADS
from desktop_app.batch.item import Item
from desktop_app.batch.operations import BatchResult

WORKERS = min(THREADS, 4)
PIXEL_BUDGET = 50_000_000
"""The most pixels under way at once: four phone photos, or about one large scan. File sizes say nothing of memory."""


class Prefetcher:
    """Computes results in the background. It writes nothing, so a batch that is stopped leaves no stray file."""

    def __init__(self, compute: Callable[[Item, Progress], BatchResult]) -> None:
        from core_models.runtime.cores import one_core_pool

        self._compute = compute
        self._pool = one_core_pool(WORKERS, "prefetch")
        self._started: dict[Item, tuple[Future[BatchResult], int]] = {}
        self._is_closed = False

    def start(self, items: Iterable[Item]) -> None:
        """Start on `items` in order, as far as the budget allows.

        A picture over half the budget would run alone, so it is left to the caller, who can give it every core.
        """
        for item in items:
            if item in self._started:
                continue
            try:
                pixels = count_pixels(item.source, item.page or 0)
            except InputError:
                continue  # It is reported in its turn.
            if pixels > min(PIXEL_BUDGET // 2, PIXEL_BUDGET - sum(held for _, held in self._started.values())):
                return
            self._started[item] = self._pool.submit(self._compute, item, self._stop_if_closed), pixels

    def result(self, item: Item, progress: Progress) -> BatchResult | None:
        """Wait for an item's result; None if it was not started. `progress` can end the wait by raising."""
        if item not in self._started:
            return None
        future, _ = self._started[item]
        while wait([future], timeout=0.1).not_done:
            progress(0)
        return future.result()

    def release(self, item: Item) -> None:
        """Forget an item whose turn is over, and return its pixels to the budget."""
        self._started.pop(item, None)

    def close(self) -> None:
        """Abandon the work under way, and wait for the threads to end."""
        self._is_closed = True
        self._pool.shutdown(cancel_futures=True)
        self._started.clear()

    def _stop_if_closed(self, _share: float) -> None:
        if self._is_closed:
            raise CancelledError
