from collections.abc import Callable

Progress = Callable[[float], None]
"""Called with the share of the work that is done. It may raise to stop the work."""


def no_progress(share: float) -> None:
    """A Progress that does nothing."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """Return the Progress of a step that takes the whole from share `start` to share `end`."""
    return lambda share: progress(start + (end - start) * share)
