"""Stops a drawing that is no longer wanted. Its steps are cached by their arguments, so none can take a Progress."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from core_models.progress import Progress, no_progress

_progress: ContextVar[Progress] = ContextVar("progress", default=no_progress)


@contextmanager
def interruptible(progress: Progress) -> Iterator[None]:
    """Call `progress`, which may raise, between the small steps of whatever this thread draws meanwhile."""
    token = _progress.set(progress)
    try:
        yield
    finally:
        _progress.reset(token)


def checkpoint() -> None:
    _progress.get()(0)
