"""Whether the window keeps up with the mouse on a 100-megapixel scan."""

import itertools
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication

from benchmarks.driver import MIDDLE, Driver, open_window
from benchmarks.inputs import portrait, saved_scan
from benchmarks.measuring import FRAME, MOUSE_RATE, Row, Setting, mostly_within, seconds
from desktop_app.projects.files import ProjectFile
from desktop_app.snapshots.tiles import Tiles


def stalls(setting: Setting) -> Iterator[Row]:
    """Each event is timed with all that the UI thread does before it can take the next, repainting included."""
    path = saved_scan(portrait(10_000, 10_000), setting.folder / "scan.tif")
    with open_window(setting) as driver:
        for activity, turns in _turns_of_work(driver, path).items():
            yield mostly_within(f"{activity} 100 MP", turns, "a 60 Hz frame", FRAME, 0.99)


def _turns_of_work(driver: Driver, path: Path) -> dict[str, list[float]]:
    window = driver.window

    def hover(step: int) -> None:
        driver.move(5000 + 3000 * np.cos(step / 70), 5000 + 3000 * np.sin(step / 45))

    def in_background(start: Callable[[], object]) -> list[float]:
        steps = itertools.takewhile(lambda _: window.scheduler.is_busy(), itertools.count())
        return _turns(itertools.chain([start], (partial(hover, step) for step in steps)))

    def strokes() -> Iterator[Callable[[], object]]:
        for first in range(0, 600, 100):
            yield partial(driver.press, 5000 + 3000 * np.cos(first / 70), 5000 + 3000 * np.sin(first / 45))
            yield from (partial(hover, step) for step in range(first, first + 100))
            yield partial(driver.release, 5000, 5000)

    def pans() -> Iterator[Callable[[], object]]:
        viewport = window.stack.workspace("repair").viewport
        for _ in range(5):
            yield partial(driver.press, *viewport.centre.toTuple(), MIDDLE)
            for step in range(100):
                offset = 200 * np.sin(step / 8) / viewport.scale
                yield partial(driver.move, viewport.centre.x() + offset, viewport.centre.y())
            yield partial(driver.release, *viewport.centre.toTuple(), MIDDLE)
            yield partial(viewport.zoom, 1.8)

    def undos() -> list[float]:
        window.bench.photo_editor.document.replace_mask(Tiles(window.bench.photo_editor.document.mask.bounds))
        for x in range(4000, 6000, 500):
            driver.stroke((x, 5000), (x + 200, 5100))
            window.bench.photo_editor.repair()
            driver.settle()
        commands = [window.bench.photo_editor.undo] * 8 + [window.bench.photo_editor.redo] * 8
        return [turn for command in commands for turn in in_background(command)]

    def save() -> None:
        window.bench.photo_editor.document.project = ProjectFile(path.with_suffix(".ora"))
        window.bench.files.saver.save(window.bench.photo_editor)

    window.stack.switch_to("repair")
    opening = in_background(partial(window.bench.files.open, path, "repair"))
    return {
        "Opening": opening,
        "Brushing on": _turns(strokes()),
        "Panning": _turns(pans()),
        "Undoing and redoing on": undos(),
        "Saving": in_background(save),
    }


def _turns(events: Iterator[Callable[[], object]]) -> list[float]:
    turns = []
    for event in events:
        turns.append(seconds(event) + seconds(QApplication.processEvents))
        time.sleep(max(1 / MOUSE_RATE - turns[-1], 0))
    return turns
