"""What a painter waits for in the window, from the mouse event to the result on screen."""

from collections.abc import Iterator
from functools import partial
from statistics import median

import numpy as np

from benchmarks.driver import Driver, open_window
from benchmarks.inputs import label_map
from benchmarks.measuring import FRAME, MOUSE_RATE, Row, Setting, duration, faster, mostly_within, seconds, within
from benchmarks.network import frame_times
from core_models.landscape.classes import Label
from core_models.landscape.drawing.marks import forget_rasters
from core_models.landscape.label_maps import write_labels
from desktop_app.canvas.tools.landscape.drawing import InkBrush, MountainTool, TreeTool
from desktop_app.workspaces.landscape.workspace import LandscapeWorkspace

_SMALL, _LARGE = (512, 512), (4096, 1024)


def stroke(setting: Setting) -> Iterator[Row]:
    with open_window(setting) as driver:
        workspace = driver.window.stack.workspace("landscape")
        editor = workspace.editor

        def is_shown() -> bool:
            roughs = editor.easel.roughs
            return roughs.drafts in (roughs.replaced, *(rough.draft for rough in roughs.shown.values()))

        def move(x: float, y: float) -> None:
            driver.move(x, y)
            driver.wait_until(is_shown)

        def lift(x: float, y: float) -> None:
            driver.release(x, y)
            driver.wait_until(lambda: editor.document.painting.scene is editor.document.scene)

        for tool in (InkBrush, TreeTool, MountainTool):
            times, lifts = [], []
            for size, zoom in ((_SMALL, 1), (_LARGE, 1), (_LARGE, 3)):
                _open_map(driver, setting, size)
                workspace.choose_tool(tool)
                driver.press(60 * zoom, 300 * zoom)
                for x in range(72, 420, 12):
                    y = 300 - 90 * np.sin((x - 60) / 115) + 12 * np.sin(x / 17)
                    times.append(seconds(partial(move, x * zoom, y * zoom)))
                    # The hand hesitates once, and goes on while the full drawing is being made.
                    driver.pass_time(0.15 if x == 240 else 1 / MOUSE_RATE)
                lifts.append(seconds(partial(lift, 420 * zoom, 300 * zoom)))
            yield mostly_within(f"A stroke, to its rough drawing: {tool.title}", times, "two frames", 2 * FRAME, 0.95)
            yield Row("The same, from its end to the full drawing", ", ".join(map(duration, lifts)), "", "", "", None)


def dab(setting: Setting) -> Iterator[Row]:
    with open_window(setting) as driver:
        workspace = driver.window.stack.workspace("landscape")
        assert isinstance(workspace, LandscapeWorkspace)

        def dab_at(x: int) -> None:
            driver.press(x, 256)
            driver.release(x, 256)
            driver.settle()

        def dabs_on(size: tuple[int, int]) -> float:
            _open_map(driver, setting, size)
            workspace.classes.choosers[Label.COOL].trigger()
            times = []
            for x in range(200, 320, 15):
                driver.give_up_work()
                driver.rest()
                times.append(seconds(partial(dab_at, x)))
            return median(times)

        def redraw() -> None:
            forget_rasters()
            workspace.editor.document.choose_model("landscape", None)
            driver.settle()

        small, large = dabs_on(_SMALL), dabs_on(_LARGE)
        dabbed = workspace.editor.document.painting.pixels.astype(np.int16)
        whole = seconds(redraw)
        gap = np.abs(workspace.editor.document.painting.pixels - dabbed).max()
    frame = frame_times(setting.device)["OpenVINO"]
    yield within("A dab at 512 × 512, to finished brushwork", small, "a frame in OpenVINO", frame, 1.5)
    yield faster("The same at 4096 × 1024", large, "redrawing it", whole, 10)
    yield within("The same", large, "at 512 × 512", small, 1.3)
    yield Row("The same, against the redraw", "", "", f"{gap} levels apart", "≤ 2", gap <= 2)


def _open_map(driver: Driver, setting: Setting, size: tuple[int, int]) -> None:
    write_labels(label_map(*size), False, path := setting.folder / "map.png")
    driver.open(path, "landscape")
    driver.window.stack.workspace("landscape").viewport.fit()
    driver.rest()
