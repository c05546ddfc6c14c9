"""A picture made ready for the screen, at every zoom."""

from dataclasses import dataclass

import cv2
import numpy as np

from core_models.imaging import Picture


@dataclass(frozen=True, eq=False)
class Pyramid:
    levels: list[np.ndarray]
    """uint8 sRGB or sRGBA, each half the size of the one before."""

    @staticmethod
    def of(picture: Picture) -> "Pyramid":
        levels = [picture.srgb8()]
        if picture.alpha is not None:
            levels = [np.dstack([levels[0], (picture.alpha >> 8 * (picture.alpha.itemsize - 1)).astype(np.uint8)])]
        while max(levels[-1].shape[:2]) > 512:
            height, width = levels[-1].shape[:2]
            levels.append(cv2.resize(levels[-1], ((width + 1) // 2, (height + 1) // 2), interpolation=cv2.INTER_AREA))
        return Pyramid(levels)

    def level_for(self, width: float) -> np.ndarray:
        """The smallest level that is at least this wide."""
        return next((level for level in reversed(self.levels) if level.shape[1] >= width), self.levels[0])
