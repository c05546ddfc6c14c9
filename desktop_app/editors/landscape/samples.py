"""What Train a Style shows: the paintings that it found, and one scene as any weights paint it."""

import math
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.errors import InputError
from core_models.imaging.reading import IMAGE_SUFFIXES, read_picture
from core_models.progress import Progress
from desktop_app.batch.folders import walk
from desktop_app.projects.starters import STARTERS
from desktop_app.runtime.engines import Engines

WIDTH, HEIGHT = 336, 384
_SCALE = 2
_VIEW = Bounds(0, 0, WIDTH // _SCALE, HEIGHT // _SCALE).moved(40, 310)
_SHORT_SIDE = 400 * _SCALE
"""The trainer takes a painting to be this large at the sample's scale."""
_MOST_SHOWN = 3


class Found(NamedTuple):
    paintings: int
    details: np.ndarray | None
    """Of the first few, one above another."""


def find_paintings(folder: Path, progress: Progress) -> Found:
    paths = [path for path, _ in walk(folder) if path.suffix.lower() in IMAGE_SUFFIXES]
    shown: list[np.ndarray] = []
    for path in islice(paths, _MOST_SHOWN):
        progress(0)  # It may have been cancelled.
        with suppress(InputError):  # The trainer skips it too.
            shown.append(read_picture(path).srgb8())
    return Found(len(paths), np.vstack([_detail(rgb, HEIGHT // len(shown)) for rgb in shown]) if shown else None)


def paint_sample(engines: Engines, weights: Path | None, progress: Progress) -> np.ndarray:
    """The weights are read afresh, and the open landscape keeps its own."""
    engines, model = engines.pinned(), str(weights) if weights else None
    engines.load("landscape", model)
    return engines.landscaper(model).render(STARTERS["autumn-shore"].scene(), _VIEW, _SCALE, progress)


def _detail(rgb: np.ndarray, height: int) -> np.ndarray:
    """Return the part with most brushwork, clear of the edges, where the mount is."""
    size = [math.ceil(side * _SHORT_SIDE / min(rgb.shape[:2])) for side in rgb.shape[1::-1]]
    rgb = cv2.resize(rgb, size, interpolation=cv2.INTER_AREA)
    strokes = np.abs(cv2.Laplacian(cv2.blur(rgb[..., 1], (3, 3)), cv2.CV_32F)).clip(0, 8)
    inner = Bounds.of(rgb).grown(-_SHORT_SIDE // 10)
    busyness = cv2.blur(strokes[inner.slices], (WIDTH, height), anchor=(0, 0))[:-height, :-WIDTH]
    left, top = cv2.minMaxLoc(busyness)[3]
    return rgb[inner.slices][top : top + height, left : left + WIDTH]
