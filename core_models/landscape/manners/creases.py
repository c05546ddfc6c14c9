"""Carries a painting's strokes across its creases by patch search, as Repair does across a crack."""

from typing import NamedTuple

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import blur, distance_to
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.painting.sheet import scaled
from core_models.landscape.reading.paper import creases_of
from core_models.landscape.reading.parts import Part, resized
from core_models.patches import Matches, Search, Source, find_matches

_CREASE, _BESIDE = 6, 30
"""A crease is mended within the first distance, with paint from within the second."""
_SEARCH = Search(patch=5, halvings=1, fine_guides=1, reuse=0.1, boldness=0.4)


class Mend(NamedTuple):
    box: Bounds
    matches: Matches

    def apply(self, pixels: np.ndarray, scale: int) -> None:
        """Mend the crop that it was found in, which is uint8 at a scale."""
        part = pixels[scaled(self.box, scale).slices]
        wanted = resized(self.matches.wanted.astype(np.float32), part.shape[1::-1])
        share = ramp(blur(wanted, 0.7 * scale), 0.5, 0.95)
        part[:] = cv2.blendLinear(self.matches.render(part, part, scale), part, share, 1 - share)


def mends_of(rgb: np.ndarray, parts: np.ndarray, crop: Bounds) -> list[Mend]:
    """`rgb` and its reading are a whole painting at the canvas's scale."""
    away, rgb, parts = distance_to(creases_of(rgb)[crop.slices]), rgb[crop.slices], parts[crop.slices]
    mends, strips = [], cv2.connectedComponentsWithStats((away < _BESIDE).view(np.uint8))[2][1:]
    for left, top, width, height, _ in strips.tolist():
        box = Bounds(left, top, left + width, top + height)
        strip, wanted = rgb[box.slices], away[box.slices] < _CREASE
        # Only the grain is left to the search, or the mend would be a band of other strokes.
        guide = cv2.medianBlur(strip, 7) / np.float32(255)
        # Paint wears off beside the line, so the tone is taken from further out.
        guide[wanted] = _bridged(guide, wanted)[wanted]
        if (source := Source(strip, guide, ~wanted & (parts[box.slices] < Part.THINGS))).has_patches(_SEARCH.patch):
            mends.append(Mend(box, find_matches(source, strip, wanted, guide, _SEARCH)))
    return mends


def _bridged(paint: np.ndarray, gap: np.ndarray) -> np.ndarray:
    """Return paint that is carried level across an upright gap."""
    known = np.dstack([paint, np.ones_like(paint[..., 0])]) * ~gap[..., None]
    known = cv2.GaussianBlur(known, (0, 0), 0.6 * _CREASE, sigmaY=1)
    return known[..., :3] / known[..., 3:].clip(1e-6)
