"""A mask with its colour, as a project keeps it. Needs no model."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.colorize.regions.mask import Mask, lightness_in, resampled, sharpened
from core_models.colorize.smoothing import fit_to_lightness
from core_models.imaging import Picture
from core_models.imaging.filters import shrunk
from core_models.imaging.lab import from_lab, to_lab

_SHADING = 0.6
"""Under dimmer light a surface's a* and b* fall as L* + 16 does. An old print's tones are less true than that."""
_MOST_GAIN = 1.15
"""A highlight is paler than its surface, not more vivid."""
_BLACK, _WHITE = -4, 108
"""The L* at which a dye would vanish. They lie past 0 and 100, so that black and white cloth still take a tint."""
_MOST_TURN = np.radians(7)
"""How far thinning may turn a dye's hue. It must still be the swatch's colour."""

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
    is_dye: bool = False
    """Whether it is a swatch, and no colour seen in the photo. Nothing then gets more than its chroma or its C*/L*."""
    outlined_by: str = ""
    """A checksum of the clicks and strokes that made the mask. While they stay as they are, so does the mask."""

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
                shade = self._shade(lightness[where])
                for plane, wanted in zip(chroma, self.lab[1:], strict=True):
                    plane[where] += coverage * (wanted * shade - plane[where])

        return paint

    def _shade(self, lightness: np.ndarray) -> np.ndarray:
        own = self.lab[0]
        if self.is_dye:
            return np.minimum((lightness - _BLACK) / (own - _BLACK), (_WHITE - lightness) / (_WHITE - own))
        return np.minimum(cv2.pow((lightness + 16) / (own + 16), _SHADING), _MOST_GAIN)

    def _coverage(self, picture: Picture, box: Bounds) -> Callable[[Bounds, np.ndarray], np.ndarray]:
        """Return a function from a part of `box`, and its L*, to its coverage in 0-1."""
        stored = self.mask.coverage
        if stored.shape[1] >= box.width:
            small = shrunk(stored, (box.width, box.height))
            return lambda part, _: small[part.inside(box).slices] / np.float32(255)
        line = np.dstack(fit_to_lightness(lightness_in(picture, box, stored.shape[::-1]), stored / np.float32(255), 1))

        def follow_edges(part: Bounds, lightness: np.ndarray) -> np.ndarray:
            slope, offset = cv2.split(resampled(line, box, part, (part.width, part.height)))
            return sharpened(slope * lightness + offset)

        return follow_edges


def dyed(lightness: float, swatch: np.ndarray) -> tuple[float, float, float]:
    """Return `Region.lab` for a swatch's Lab on a surface of this L*. On a lighter one it is a thinner dye."""
    own, a, b = swatch.tolist()
    if lightness <= own:
        return own, a, b
    # Less dye raises each channel to a power (Beer's law). At Lab's own hue, brown would turn salmon and blue lilac.
    density = np.log((min(lightness, 95) + 16) / 116) / np.log((min(own, 95) + 16) / 116)
    thin = to_lab(from_lab(swatch[None, None]).clip(0.02, 1) ** np.float32(density))[0, 0, 1:]
    turn = np.clip(np.angle(complex(*thin) * complex(a, -b)), -_MOST_TURN, _MOST_TURN)
    color = complex(a, b) * np.exp(1j * turn) * (_WHITE - lightness) / (_WHITE - own)
    return lightness, float(color.real), float(color.imag)
