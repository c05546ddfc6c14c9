from collections.abc import Callable

Progress = Callable[[float], None]
"""Called with the share of the work that is done. It may raise to stop the work."""


def no_progress(share: float) -> None:
    """The Progress of a caller who does not watch."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    return lambda share: progress(start + (end - start) * share)
