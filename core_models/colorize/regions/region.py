"""A mask with its colour, as a project keeps it. Needs no model."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.colorize.regions.mask import Mask, lightness_in, resampled, sharpened
from core_models.colorize.smoothing import fit_to_lightness
from core_models.imaging import Picture

_SHADING = 0.6
"""Under dimmer light a surface's a* and b* fall as L* + 16 does. An old print's tones are less true than that."""
_MOST_GAIN = 1.15
"""A highlight is paler than its surface, not more vivid."""

Painter = Callable[[Bounds, np.ndarray, np.ndarray, np.ndarray], None]
"""Takes a strip of the picture with its L*, a* and b*, and changes the last two in place."""


@dataclass(frozen=True, eq=False)
class Region:
    hint: int
    """The index of the hint that made it."""
    mask: Mask
    lab: tuple[float, float, float]
    """Where the scan has this L*, it gets this a* and b*. Shadows get less."""
    like_objects: int = 0
    """How many further objects a hint that asks for all like its own has found."""

    def painter(self, picture: Picture, size: tuple[int, int]) -> Painter:
        """Prepare to paint on a picture that is the photo of (width, height) `size`, or a smaller copy of it."""
        corners = np.reshape(self.mask.bounds, (2, 2)) * picture.size / np.array(size)
        box = Bounds(*corners.round().astype(int).ravel().tolist())
        if box.is_empty:
            return lambda *_: None
        coverage_of = self._coverage(picture, box)

        def paint(strip: Bounds, lightness: np.ndarray, *chroma: np.ndarray) -> None:
            if not (part := box.clipped(strip)).is_empty:
                where = part.inside(strip).slices
                coverage = coverage_of(part, lightness[where])
                shade = np.minimum(cv2.pow((lightness[where] + 16) / (self.lab[0] + 16), _SHADING), _MOST_GAIN)
                for plane, wanted in zip(chroma, self.lab[1:], strict=True):
                    plane[where] += coverage * (wanted * shade - plane[where])

        return paint

    def _coverage(self, picture: Picture, box: Bounds) -> Callable[[Bounds, np.ndarray], np.ndarray]:
        """Return a function from a part of `box`, and its L*, to its coverage in 0-1."""
        stored = self.mask.coverage
        if stored.shape[1] >= box.width:
            shrunk = cv2.resize(stored, (box.width, box.height), interpolation=cv2.INTER_AREA)
            return lambda part, _: shrunk[part.inside(box).slices] / np.float32(255)
        line = np.dstack(fit_to_lightness(lightness_in(picture, box, stored.shape[::-1]), stored / np.float32(255), 1))

        def follow_edges(part: Bounds, lightness: np.ndarray) -> np.ndarray:
            slope, offset = cv2.split(resampled(line, box, part, (part.width, part.height)))
            return sharpened(slope * lightness + offset)

        return follow_edges
