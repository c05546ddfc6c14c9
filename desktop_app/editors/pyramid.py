"""A picture made ready for the screen, at every zoom."""

from dataclasses import dataclass

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging import Picture


@dataclass(frozen=True, eq=False)
class Pyramid:
    levels: list[np.ndarray]
    """uint8 sRGB or sRGBA, each half the size of the one before."""

    @staticmethod
    def of(picture: Picture) -> "Pyramid":
        return Pyramid.over(_for_screen(picture))

    @staticmethod
    def over(pixels: np.ndarray) -> "Pyramid":
        """With these very pixels as its base."""
        levels = [pixels]
        while max(levels[-1].shape[:2]) > 512:
            levels.append(_halved(levels[-1]))
        return Pyramid(levels)

    def copy(self) -> "Pyramid":
        return Pyramid([level.copy() for level in self.levels])

    def redraw(self, area: Bounds, part: Picture) -> None:
        """Put `part`, which has the size of `area`, in its place."""
        self.levels[0][area.slices] = _for_screen(part)
        self.follow_base(area)

    def follow_base(self, area: Bounds) -> None:
        for below, level in zip(self.levels, self.levels[1:], strict=False):
            level[area.cells(2, 2).slices] = _halved(below[area.on_grid(2).slices])
            area = area.cells(2, 2)

    def level_for(self, width: float) -> np.ndarray:
        """The smallest level that is at least this wide."""
        return next((level for level in reversed(self.levels) if level.shape[1] >= width), self.levels[0])


def _for_screen(picture: Picture) -> np.ndarray:
    rgb = picture.srgb8()
    if picture.alpha is None:
        return rgb
    return np.dstack([rgb, (picture.alpha >> 8 * (picture.alpha.itemsize - 1)).astype(np.uint8)])


def _halved(pixels: np.ndarray) -> np.ndarray:
    down, across = (side % 2 for side in pixels.shape[:2])
    even = cv2.copyMakeBorder(pixels, 0, down, 0, across, cv2.BORDER_REPLICATE) if down or across else pixels
    return cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
