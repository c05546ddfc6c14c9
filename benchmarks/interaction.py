"""What a user waits for in the window, from the mouse event to the result on screen."""

import itertools
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from PySide6.QtWidgets import QApplication

from benchmarks.driver import MIDDLE, Driver, open_window
from benchmarks.inputs import label_map, portrait, saved_scan
from benchmarks.measuring import Row, Setting, duration, faster, seconds, within
from core_models.landscape.classes import Label
from core_models.landscape.label_maps import write_labels
from desktop_app.projects.files import ProjectFile

_FRAME, _MOUSE_RATE = 1 / 60, 125


def dab(setting: Setting) -> Iterator[Row]:
    with open_window(setting) as driver:
        workspace = driver.window.landscape

        def dab_at(x: int) -> None:
            driver.press(x, 256)
            driver.release(x, 256)
            driver.settle()

        def dabs_on(width: int, height: int) -> float:
            write_labels(label_map(width, height), False, path := setting.folder / "map.png")
            driver.open(path, "landscape")
            workspace.viewport.fit()
            workspace.classes.choosers[Label.COOL].trigger()
            times = []
            for x in range(200, 320, 15):
                driver.give_up_work()
                driver.rest()
                times.append(seconds(partial(dab_at, x)))
            return median(times)

        def redraw() -> None:
            workspace.editor.document.choose_model("landscape", None)
            driver.settle()

        small, large = dabs_on(512, 512), dabs_on(4096, 1024)
        dabbed = workspace.editor.document.painting.pixels.astype(np.int16)
        yield faster("One dab on a 4096 × 1024 canvas", large, "redrawing it", seconds(redraw), 10)
        yield within("The same", large, "at 512 × 512", small, 1.3)
        gap = np.abs(workspace.editor.document.painting.pixels - dabbed).max()
        yield Row("The same, against the redraw", "", "", f"{gap} levels apart", "≤ 2", gap <= 2)


def moved_hint(setting: Setting) -> Iterator[Row]:
    path = saved_scan(portrait(6000, 4000), setting.folder / "photo.tif")
    with open_window(setting) as driver:
        workspace = driver.window.colorize
        firsts = [seconds(partial(driver.open, path, "colorize")) for _ in range(6)]

        def move(x: int) -> None:
            shown = workspace.editor.preview.after
            driver.move(x, 2500)
            driver.wait_until(lambda: workspace.editor.preview.after is not shown)

        workspace.editor.compare(0)
        driver.press(2000, 2500)
        driver.settle()
        moves = []
        for x in range(2060, 2960, 60):
            moves.append(seconds(partial(move, x)))
            driver.settle()
        yield faster("Moving a hint on 24 MP", median(moves), "opening it to the first preview", median(firsts[1:]), 5)


def repair_stroke(setting: Setting) -> Iterator[Row]:
    crop = portrait(1000, 1000)
    scan = np.pad(crop, 4500, "edge")
    with open_window(setting) as driver:
        workspace = driver.window.repair

        def repair() -> None:
            workspace.repair.trigger()
            driver.settle()

        def strokes_on(pixels: np.ndarray, corner: int) -> float:
            driver.open(saved_scan(pixels, setting.folder / "scan.tif"), "repair")
            workspace.editor.brush_size = 30
            times = []
            for y in range(corner + 190, corner + 215, 5):
                driver.press(corner + 370, y)
                driver.move(corner + 430, y)
                driver.release(corner + 430, y)
                driver.give_up_work()
                driver.rest()
                times.append(seconds(repair))
            return median(times)

        small, large = strokes_on(crop, 0), strokes_on(scan, 4500)
        yield within("Repairing an eye on a 100 MP scan", large, "on a 1 MP crop", small, 1.5)


def stalls(setting: Setting) -> Iterator[Row]:
    """Each event is timed with all that the UI thread does before it can take the next, repainting included."""
    path = saved_scan(portrait(10_000, 10_000), setting.folder / "scan.tif")
    with open_window(setting) as driver:
        for activity, turns in _turns_of_work(driver, path).items():
            share = float(np.mean(np.array(turns) <= _FRAME))
            ours = f"longest {duration(max(turns))}"
            yield Row(
                f"{activity} 100 MP",
                ours,
                "a 60 Hz frame",
                f"{share:.1%} of {len(turns)} events",
                "≥ 99%",
                share >= 0.99,
            )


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
        viewport = window.repair.viewport
        for _ in range(5):
            yield partial(driver.press, *viewport.centre.toTuple(), MIDDLE)
            for step in range(100):
                offset = 200 * np.sin(step / 8) / viewport.scale
                yield partial(driver.move, viewport.centre.x() + offset, viewport.centre.y())
            yield partial(driver.release, *viewport.centre.toTuple(), MIDDLE)
            yield partial(viewport.zoom, 1.8)

    def save() -> None:
        window.photo_editor.document.project = ProjectFile(path.with_suffix(".ora"))
        window.files.saver.save(window.photo_editor)

    window.stack.switch_to("repair")
    opening = in_background(partial(window.files.open, path, "repair"))
    return {
        "Opening": opening,
        "Brushing on": _turns(strokes()),
        "Panning": _turns(pans()),
        "Saving": in_background(save),
    }


def _turns(events: Iterator[Callable[[], object]]) -> list[float]:
    turns = []
    for event in events:
        turns.append(seconds(event) + seconds(QApplication.processEvents))
        time.sleep(max(1 / _MOUSE_RATE - turns[-1], 0))
    return turns
