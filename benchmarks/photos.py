"""What a user waits for in Colorize and Repair, from the mouse event to the result on screen."""

from collections.abc import Iterator
from functools import partial
from statistics import median

import numpy as np
from PySide6.QtWidgets import QApplication

from benchmarks import peers
from benchmarks.driver import open_window
from benchmarks.inputs import portrait, saved_scan
from benchmarks.measuring import Row, Setting, at_once, faster, seconds, within
from desktop_app.snapshots.steps.tone import ToneStep
from desktop_app.workspaces.repair import RepairWorkspace


def moved_hint(setting: Setting) -> Iterator[Row]:
    path = saved_scan(portrait(6000, 4000), setting.folder / "photo.tif")
    with open_window(setting) as driver:
        workspace = driver.window.stack.workspace("colorize")
        firsts = [seconds(partial(driver.open, path, "colorize")) for _ in range(6)]

        def move(x: int) -> None:
            driver.move(x, 2500)
            driver.wait_until(lambda: not any(map(workspace.editor.is_busy, ("step", "preview"))))

        def move_and_let_go(x: int) -> None:
            shown = workspace.editor.preview.after
            driver.move(x, 2500)
            driver.release(x, 2500)
            driver.wait_until(lambda: workspace.editor.preview.after is not shown)

        workspace.editor.compare(0)
        for title, act in (("Moving a hint on 24 MP", move), ("The same, let go and outlined anew", move_and_let_go)):
            workspace.editor.hints.replace_all(())
            times: list[float] = []
            for x in range(2060, 2960, 60):
                if act is move_and_let_go or not times:
                    driver.press(x - 60, 2500)
                driver.settle()
                times.append(seconds(partial(act, x)))
                driver.settle()
            driver.release(x, 2500)
            yield faster(title, median(times), "opening it to the first preview", median(firsts[1:]), 5)


def repair_stroke(setting: Setting) -> Iterator[Row]:
    crop = portrait(1000, 1000)
    scan = np.pad(crop, 4500, "edge")
    with open_window(setting) as driver:
        workspace = driver.window.stack.workspace("repair")
        assert isinstance(workspace, RepairWorkspace)

        def repair() -> None:
            workspace.repair.trigger()
            driver.wait_until(lambda: not any(map(workspace.editor.is_busy, ("step", "preview"))))

        def strokes_on(pixels: np.ndarray, corner: int) -> float:
            driver.open(saved_scan(pixels, setting.folder / "scan.tif"), "repair")
            workspace.editor.brush_size = 30
            times = []
            for y in range(corner + 190, corner + 215, 5):
                driver.stroke((corner + 370, y), (corner + 430, y))
                driver.give_up_work()
                driver.rest()
                times.append(seconds(repair))
            return median(times)

        small, large = strokes_on(crop, 0), strokes_on(scan, 4500)
    yield faster("Rebuilding an eye on 1 MP, to the first candidate", small, *peers.lama(setting.device), 4)
    yield within("The same on a 100 MP scan", large, "on 1 MP", small, 1.5)


def outlines(setting: Setting) -> Iterator[Row]:
    with open_window(setting) as driver:
        driver.open(saved_scan(portrait(6000, 4000), setting.folder / "photo.tif"), "colorize")
        editor = driver.window.bench.photo_editor
        editor.compare(0)

        def hover(x: int) -> None:
            driver.move(x, 3000)
            QApplication.processEvents()
            driver.wait_until(lambda: not editor.is_busy("outline"))

        hover(500)
        driver.rest()
        hover(600)  # The photo is prepared at the first question.
        times = [seconds(partial(hover, x)) for x in range(900, 5700, 400)]
        yield at_once("Pointing at an object on 24 MP, to its outline", median(times))


def tone_slider(setting: Setting) -> Iterator[Row]:
    with open_window(setting) as driver:
        driver.open(saved_scan(portrait(10_000, 10_000), setting.folder / "scan.tif"), "repair")
        editor, gesture = driver.window.bench.photo_editor, object()
        editor.document.adjust(ToneStep)
        driver.rest()

        def slide(black: int) -> None:
            shown = editor.preview.after
            editor.document.adjust(ToneStep, gesture, black=black)
            driver.wait_until(lambda: editor.preview.after is not shown)

        times = [seconds(partial(slide, black)) for black in range(1, 16)]
        yield at_once("A tone slider on 100 MP", median(times))
