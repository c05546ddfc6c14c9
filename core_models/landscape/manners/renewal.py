"""New rock, by patch search, for the parts of a passage that were copied before or must never be."""

from dataclasses import dataclass, replace
from functools import lru_cache

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import blur, disc, wide_blur
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.manners.contours import DEEP, ZOOM, Cut
from core_models.landscape.manners.glazing import FAR
from core_models.landscape.manners.palette import Palette
from core_models.landscape.manners.quarry import CELL, around, grid_of, sampled
from core_models.landscape.painting.sheet import LUMA, scaled
from core_models.landscape.reading import Part
from core_models.patches import Matches, Search, Source, find_matches

_SEARCH = Search(patch=9, halvings=2, coarse_guides=0.5, fine_guides=0.05, boldness=0.35, coherence=0.6)
_REACH = 260
"""The patches come from within so many pixels of the passage."""
_RIM = 4
"""So many pixels within its contour stay the painter's own."""
_SPECK = 30
_LEAST = 3000
"""With fewer pixels of rock to copy from, one patch would repeat all over."""


@dataclass(frozen=True, eq=False)
class Renewal:
    box: Bounds
    window: Bounds
    """These two are on the sheet: the passage, and where its patches are from."""
    matches: Matches
    share: np.ndarray
    """float32 over the box: 1 in the new rock, and falling off round it."""
    wash: np.ndarray
    """The density that it takes its hue from, (H, W, 3): that of the rock beside it."""


def renewal_of(
    cut: Cut, used: np.ndarray, density: np.ndarray, distance: float, palette: Palette, seed: int
) -> Renewal | None:
    """`used` has the cells that were copied before, and `density` is the passage's mean."""
    box, quarry, depth = cut.box, palette.quarry, cut.planes[::ZOOM, ::ZOOM, 1] * (DEEP / 255)
    cells = (grid_of(box) + (0.5 + 0.5j)) / CELL - (0.5 + 0.5j)
    # Groves, roofs and mist belong on a mountain in the middle distance, but not in a far wash.
    is_flawed = (sampled(quarry.worth, cells) < -1) & (distance > FAR) | (around(quarry.clearance, box) < 6)
    is_stale = (sampled(used, cells) > 0.5) & (distance < FAR) & (depth > _RIM)
    is_stale = cv2.morphologyEx(is_stale.view(np.uint8), cv2.MORPH_OPEN, disc(9)) > 0  # A thin overlap is no repeat.
    if (wanted := is_stale | is_flawed & (depth > _RIM)).sum() < _SPECK:
        return None
    window = box.grown(_REACH).clipped(Bounds.of(palette.parts))
    allowed = (palette.parts[window.slices] == Part.ROCK) & (quarry.clearance[window.slices] > 4)
    allowed &= (sampled(quarry.worth, grid_of(window) / CELL - (0.5 + 0.5j)) > 0) & ~around(wanted, window.inside(box))
    # The new strokes keep to the old light and shade.
    shade = palette.glaze.planes[window.slices][..., :3] @ LUMA
    source, search = Source(palette.sheet(1)[window.slices], blur(shade, 4), allowed), replace(_SEARCH, seed=seed)
    if allowed.sum() < _LEAST or not source.has_patches(search.patch):
        return None
    guide = blur(np.where(is_flawed, density @ LUMA, around(shade, box.inside(window))).astype(np.float32), 4)
    matches = find_matches(source, around(palette.sheet(1), box), wanted, guide, search)
    kept = (around(quarry.land, box) * (depth > 0) * ~wanted)[..., None]
    sums = wide_blur(np.dstack([kept * around(quarry.density, box), kept]), 9)
    wash = ((sums[..., :3] + 0.03 * density) / (sums[..., 3:] + 0.03)).astype(np.float32)
    return Renewal(box, window, matches, ramp(blur(wanted.astype(np.float32), 5), 0.05, 0.75), wash)


@lru_cache(16)
def renewed(renewal: Renewal, palette: Palette, scale: int) -> np.ndarray:
    """Return the sheet over the renewal's box, with the new rock: uint8 at a scale."""
    sheet = palette.sheet(scale)
    return renewal.matches.render(
        sheet[scaled(renewal.window, scale).slices], around(sheet, scaled(renewal.box, scale)), scale
    )
