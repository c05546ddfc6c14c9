"""Editing a painting, and painting in its manner. The painting is a starter scene of our own, at two sizes."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from benchmarks.driver import Driver, open_window
from benchmarks.inputs import label_map, saved_scan
from benchmarks.measuring import Row, Setting, command_seconds, duration, seconds
from core_models.bounds import Bounds
from core_models.imaging import Picture
from core_models.landscape.classes import Label
from core_models.landscape.editing.edits import Action, Edit
from core_models.landscape.editing.pipeline import carry_out
from core_models.landscape.editing.study import Study
from core_models.landscape.label_maps import write_labels
from core_models.landscape.labelling import label_painting
from core_models.landscape.manners.making import in_manner
from core_models.landscape.reading import read_painting
from core_models.landscape.scene import Scene
from desktop_app.documents.regions import Region, polygon
from desktop_app.projects.manners import manner_like
from desktop_app.projects.starters import STARTERS

_EDITS: dict[Action, tuple[str, list[tuple[int, int]]]] = {
    "recolor": ("Autumn on a grove", [(0, 290), (150, 290), (150, 420), (0, 420)]),
    "remove": ("Removing a tree", [(250, 385), (300, 385), (300, 450), (250, 450)]),
    "hill": ("Adding a hill", [(440, 490), (530, 420), (620, 490)]),
    "trees": ("Adding a tree", [(360, 330), (400, 330), (400, 380), (360, 380)]),
}
"""Each has its outline on the starter's canvas."""


def real_paintings(setting: Setting) -> Iterator[Row]:
    with open_window(setting) as driver:
        landscaper, scene = driver.window.scheduler.engines.landscaper(None), STARTERS["autumn-shore"].scene()
        for scale in (2, 4):
            rgb = landscaper.render(scene, scale=scale)
            path = saved_scan(rgb, setting.folder / f"painting-{scale}.tif")
            yield from _edits(driver, path, rgb, scale)
            yield _from_a_map(setting, path, rgb, scale)
        yield _in_its_manner(setting, driver, path)


def _edits(driver: Driver, path: Path, rgb: np.ndarray, scale: int) -> Iterator[Row]:
    study, size = Study(Picture(rgb), read_painting(rgb)), "{1} × {0}".format(*rgb.shape)
    opening = seconds(partial(driver.open, path, "painting"))
    yield Row(f"Opening a painting of {size} in the window", duration(opening), "", "", "", None)

    def in_window(action: Action, region: Region) -> None:
        driver.window.bench.painting_editor.edit(action, region, "warm" if action == "recolor" else None)
        driver.settle()

    for action, (title, outline) in _EDITS.items():
        region = polygon((scale * np.array(outline)).tolist(), Bounds.of(rgb))
        # The drawing is remembered, so the API gets another seed.
        edit = Edit(action, region.area, region.where.astype(np.uint8), "warm" if action == "recolor" else None, seed=1)
        api = seconds(partial(carry_out, study, study.original, edit))
        window = seconds(partial(in_window, action, region))
        yield Row(f"{title} there", duration(window), f"API: {duration(api)}", "", "", None)


def _from_a_map(setting: Setting, path: Path, rgb: np.ndarray, scale: int) -> Row:
    labels = label_painting(rgb / np.float32(255))
    cv2.fillPoly(labels, [scale * np.array(_EDITS["hill"][1])], (Label.ROCK,))
    write_labels(labels, False, edited := setting.folder / "edited.png")
    took = command_seconds(setting, ["paint", "--from", str(path)], edited)
    return Row("Adding the hill from the command line", duration(took), "", "", "", None)


def _in_its_manner(setting: Setting, driver: Driver, path: Path) -> Row:
    engines, labels = driver.window.scheduler.engines, label_map(640, 512)
    write_labels(labels, False, sketch := setting.folder / "sketch.png")
    api = seconds(lambda: engines.landscaper(None).render(in_manner(Scene.of(labels), manner_like([path], engines))))
    command = f"command line: {duration(command_seconds(setting, ['paint', '--like', str(path)], sketch))}"
    return Row("Making a style from it, and painting 640 × 512, through the API", duration(api), command, "", "", None)
