from pathlib import Path

import numpy as np

from core_models.bounds import Bounds
from core_models.errors import InputError
from core_models.imaging import Picture, count_pages, read_picture, write_picture
from core_models.imaging.picture import as_float


def read_mask(path: Path, size: tuple[int, int], page: int | None = None) -> np.ndarray:
    """True where the photo, of this (width, height), is to be repaired: from half grey up, seen over black."""
    if page is None and count_pages(path) > 1:
        raise InputError("The mask {name} has several pages, and it is not clear which to use.", name=path.name)
    picture = read_picture(path, page or 0)
    if picture.size != size:
        raise InputError(
            "The mask {name} is {found} pixels, and its photo is {wanted}.",
            name=path.name,
            found="{} × {}".format(*picture.size),
            wanted="{} × {}".format(*size),
        )
    hole = np.empty(picture.pixels.shape[:2], bool)
    for strip in Bounds.of(hole).strips():
        hole[strip.slices] = _brightness(picture, strip) >= 0.5
    if not hole.any() and _is_drawn_on(picture):
        raise InputError("The mask {name} is drawn, but not in white; only white marks damage.", name=path.name)
    return hole


def write_mask(hole: np.ndarray, path: Path) -> None:
    write_picture(Picture(hole * np.uint8(255)), path)


def _brightness(picture: Picture, strip: Bounds) -> np.ndarray:
    grey = as_float(picture.pixels[strip.slices]).mean(2)
    return grey if picture.alpha is None else grey * as_float(picture.alpha[strip.slices])


def _is_drawn_on(picture: Picture) -> bool:
    """Red on black, 1 on 0, or black on a clear layer: a mask that would repair nothing, and is not meant to."""
    return bool(np.ptp(picture.pixels) or (picture.alpha is not None and np.ptp(picture.alpha)))
