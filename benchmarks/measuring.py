import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import NamedTuple


class Setting(NamedTuple):
    folder: Path
    device: str


class Row(NamedTuple):
    case: str
    ours: str
    baseline: str
    result: str
    aim: str
    is_met: bool


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def medians(rounds: int, *trials: Callable[[], float]) -> list[float]:
    """The trials take turns, so that a slow spell hits them alike. A first round warms up, and is dropped."""
    times = [[trial() for trial in trials] for _ in range(rounds + 1)]
    return [median(column) for column in zip(*times[1:], strict=True)]


def duration(value: float) -> str:
    return f"{value:.2f} s" if value >= 1 else f"{1000 * value:.3g} ms"


def faster(case: str, ours: float, baseline: str, theirs: float, least: float) -> Row:
    ratio = theirs / ours
    return Row(
        case, duration(ours), f"{baseline}: {duration(theirs)}", f"{ratio:.2f}× faster", f"≥ {least}", ratio >= least
    )


def within(case: str, ours: float, baseline: str, theirs: float, most: float) -> Row:
    ratio = ours / theirs
    return Row(
        case, duration(ours), f"{baseline}: {duration(theirs)}", f"{ratio:.2f}× the time", f"≤ {most}", ratio <= most
    )
