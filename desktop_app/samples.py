"""Something to try each workspace on. The photos are scikit-image's public-domain ones."""

from dataclasses import replace

import cv2
import numpy as np

from core_models.catalog import asset
from core_models.imaging import Picture
from core_models.landscape.label_maps import read_labels
from core_models.progress import Progress
from desktop_app.engines import Engines
from desktop_app.jobs import Opened, open_picture
from desktop_app.language import tr_noop
from desktop_app.projects.snapshots import LandscapeSnapshot, RepairSnapshot
from desktop_app.tiles import Tiles

STARTER_MAPS = {
    "autumn-shore": tr_noop("Autumn shore"),
    "misty-gorge": tr_noop("Misty gorge"),
    "high-peak": tr_noop("High peak"),
    "long-river": tr_noop("Long river"),
}
_SCRATCHES = (((150, 40), (196, 96), (222, 128), (262, 150), (330, 235)), ((262, 58), (250, 84), (236, 118)))


def _grey_portrait() -> np.ndarray:
    """Eileen Collins, by NASA."""
    from skimage import data

    return cv2.cvtColor(data.astronaut(), cv2.COLOR_RGB2GRAY)


def grey_photo(engines: Engines, progress: Progress) -> Opened:
    return open_picture(Picture(_grey_portrait()), "sample", None, "colorize", engines, progress)


def scratched_photo(engines: Engines, progress: Progress) -> Opened:
    """With its mask already brushed."""
    photo = _grey_portrait()
    mask, lines = np.zeros_like(photo), [np.array(points, np.int32) for points in _SCRATCHES]
    cv2.polylines(photo, lines, False, (245,), 3, cv2.LINE_AA)
    cv2.polylines(mask, lines, False, (1,), 8)
    snapshot = open_picture(Picture(photo), "sample", None, "repair", engines, progress).snapshot
    assert isinstance(snapshot, RepairSnapshot)
    return Opened(replace(snapshot, mask=Tiles.of(mask)))


def starter_map(name: str, engines: Engines, progress: Progress) -> Opened:
    return Opened(LandscapeSnapshot.unpainted(name, read_labels(asset("samples", f"{name}.png"))))


def blank_canvas(width: int, height: int, engines: Engines, progress: Progress) -> Opened:
    return Opened(LandscapeSnapshot.unpainted("landscape", np.zeros((height, width), np.uint8)))
