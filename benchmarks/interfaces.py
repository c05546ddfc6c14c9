"""Each job from its file, through the Python API, the window and the command line, at two sizes."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from skimage import data

from benchmarks.driver import Driver, open_window
from benchmarks.inputs import dusty, label_map, saved_scan
from benchmarks.measuring import Row, Setting, command_seconds, duration, seconds
from benchmarks.pipelines import clean
from core_models.imaging import read_picture
from core_models.landscape.label_maps import read_labels, write_labels
from desktop_app.runtime.engines import Engines


class _Job(NamedTuple):
    title: str
    task: str
    verb: list[str]
    call: Callable[[Engines, Path], object]
    commands: Callable[[Driver], list[Callable[[], object]]] = lambda _: []
    """What the user presses once the file is open."""


_JOBS = (
    _Job(
        "Colorize", "colorize", ["colorize"], lambda engines, path: engines.colorizer(None).colorize(read_picture(path))
    ),
    _Job(
        "Find and repair damage",
        "repair",
        ["repair", "--clean"],
        lambda engines, path: clean(engines, read_picture(path)),
        lambda driver: [driver.window.bench.photo_editor.damage.find, driver.window.bench.photo_editor.repair],
    ),
    _Job("Paint", "landscape", ["paint"], lambda engines, path: engines.landscaper(None).paint(read_labels(path))),
)
_PHOTO_SIZES, _MAP_SIZES = ((600, 400), (4200, 2800)), ((500, 400), (3000, 1000))


def each_interface(setting: Setting) -> Iterator[Row]:
    with open_window(setting) as driver:
        engines = driver.window.scheduler.engines
        for job in _JOBS:
            sizes = _MAP_SIZES if job.task == "landscape" else _PHOTO_SIZES
            _in_window(driver, job, _input(setting, job, (320, 240), 0))
            for size in sizes:
                # The pipelines remember their last input, so each interface gets another.
                first, second = (_input(setting, job, size, variant) for variant in (0, 1))
                window = seconds(partial(_in_window, driver, job, first))
                driver.rest()
                api = seconds(partial(job.call, engines, second))
                others = f"API: {duration(api)}; command line: {duration(command_seconds(setting, job.verb, first))}"
                case = "{} {} × {} in the window".format(job.title, *size)
                yield Row(case, duration(window), others, f"{window / api:.2f}× the API's time", "", None)


def _in_window(driver: Driver, job: _Job, path: Path) -> None:
    driver.open(path, job.task)
    for command in job.commands(driver):
        command()
        driver.settle()


def _input(setting: Setting, job: _Job, size: tuple[int, int], variant: int) -> Path:
    flip = np.fliplr if variant else np.asarray
    if job.task == "landscape":
        write_labels(flip(label_map(*size)).copy(), False, path := setting.folder / f"{variant}.png")
        return path
    grey = cv2.resize(cv2.cvtColor(data.coffee(), cv2.COLOR_RGB2GRAY) * np.uint16(257), size)
    return saved_scan(flip(dusty(grey, 200)), setting.folder / f"{variant}.tif")
