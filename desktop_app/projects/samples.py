"""Something to try each workspace on. The photos are scikit-image's public-domain ones."""

import cv2
import numpy as np

from core_models.imaging import Picture
from desktop_app.projects.opening import Opened, open_picture
from desktop_app.projects.starters import STARTERS
from desktop_app.snapshots.landscape import LandscapeSnapshot
from desktop_app.snapshots.photo import PhotoSnapshot
from desktop_app.snapshots.tiles import Tiles

_SCRATCHES = (((150, 40), (196, 96), (222, 128), (262, 150), (330, 235)), ((262, 58), (250, 84), (236, 118)))


def _grey_portrait() -> np.ndarray:
    """Eileen Collins, by NASA."""
    from skimage import data

    return cv2.cvtColor(data.astronaut(), cv2.COLOR_RGB2GRAY)


def grey_photo(name: str) -> Opened:
    return open_picture(Picture(_grey_portrait()), name, "colorize")


def scratched_photo(name: str) -> Opened:
    """Its mask is already brushed."""
    photo = _grey_portrait()
    mask, lines = np.zeros_like(photo), [np.array(points, np.int32) for points in _SCRATCHES]
    cv2.polylines(photo, lines, False, (245,), 3, cv2.LINE_AA)
    cv2.polylines(mask, lines, False, (1,), 8)
    return Opened(PhotoSnapshot(name=name, source=Picture(photo), mask=Tiles.of(mask)), "repair")


def starter_scene(key: str, name: str) -> Opened:
    return Opened(LandscapeSnapshot.unpainted(name, STARTERS[key].scene()), "landscape")


def blank_canvas(name: str, width: int, height: int) -> Opened:
    return Opened(LandscapeSnapshot.unpainted(name, np.zeros((height, width), np.uint8)), "landscape")
