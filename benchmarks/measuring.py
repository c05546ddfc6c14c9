import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

FRAME, MOUSE_RATE = 1 / 60, 125
_AT_ONCE = 0.1


class Setting(NamedTuple):
    folder: Path
    device: str


class Row(NamedTuple):
    case: str
    ours: str
    baseline: str
    result: str
    aim: str
    is_met: bool | None
    """None where there is no aim."""


def user_environment(setting: Setting) -> dict[str, str]:
    """For a new process. Containers often forbid cached bytecode, and every start would then compile our source."""
    return os.environ | {"DANQING_HOME": str(setting.folder), "PYTHONDONTWRITEBYTECODE": ""}


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def command_seconds(setting: Setting, verb: list[str], path: Path) -> float:
    """`verb` is followed by its flags."""
    command = [sys.executable, "-m", "desktop_app", verb[0], str(path), *verb[1:], "-o", str(path.with_stem("out"))]
    command += ["--device", setting.device, "--overwrite"]
    return seconds(lambda: subprocess.run(command, check=True, capture_output=True, env=user_environment(setting)))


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


def at_once(case: str, ours: float) -> Row:
    return Row(case, duration(ours), "", "", f"≤ {duration(_AT_ONCE)}", ours <= _AT_ONCE)


def mostly_within(case: str, times: Sequence[float], baseline: str, limit: float, least: float) -> Row:
    share = sum(each <= limit for each in times) / len(times)
    ours = f"median {duration(median(times))}, longest {duration(max(times))}"
    return Row(case, ours, baseline, f"{share:.1%} of {len(times)} events", f"≥ {least:.0%}", share >= least)
