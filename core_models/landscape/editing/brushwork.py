"""A new hill in the painter's brushwork. Paint is a density: the logarithm of paint over its paper."""

from weakref import WeakKeyDictionary

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.drawing.curves import ramp, seed_of
from core_models.landscape.drawing.outlines import outlines_of
from core_models.landscape.editing.sampling import sample_of
from core_models.landscape.editing.shapes import shrunk_mask
from core_models.landscape.editing.study import Study
from core_models.landscape.manners.strokes.forms import draw_hill, zoom_for
from core_models.landscape.manners.strokes.rockwork import Rockwork
from core_models.landscape.painting.sheet import LUMA
from core_models.progress import Progress

_BEYOND = 12
"""A hill runs on so many pixels of the drawing past the painting's edge."""
_latest: WeakKeyDictionary[Study, tuple[object, tuple[np.ndarray, np.ndarray]]] = WeakKeyDictionary()
"""The last hill, as a slider asks for it again and again."""


def brushwork(
    study: Study, area: Bounds, mask: np.ndarray, is_near: bool, has_shore: bool, seed: int, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """Return the paint of a hill in the shape of a mask over the area, and how far it hides what is behind it."""
    key = area, mask.tobytes(), is_near, has_shore, seed
    if study not in _latest or _latest[study][0] != key:
        _latest[study] = key, _painted(study, area, mask, is_near, has_shore, seed_of(seed, *area), progress)
    return _latest[study][1]


def _painted(
    study: Study, area: Bounds, mask: np.ndarray, is_near: bool, has_shore: bool, seed: int, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    sample = sample_of(study, area)
    zoom, ratio = zoom_for(sample, is_near), study.unit / sample.unit
    progress(0.3)
    shape = shrunk_mask(mask, zoom * ratio)
    outline = max(outlines_of(np.pad(shape, _BEYOND, "edge").view(np.uint8), (-_BEYOND,) * 2), key=cv2.contourArea)
    work = Rockwork(draw_hill(outline, outline, sample, has_shore and not shape[-1].any(), seed), zoom, sample, seed)
    progress(0.6)
    paint, hides = work.painted(Bounds.of(mask), ratio)
    if not sample.is_mineral:  # A scan is unevenly lit, so the same paint would have another hue here.
        cast = np.log(sample.near_paper / study.paper(area))
        paint += (hides * ramp(-paint @ LUMA, 0, 0.22))[..., None] * (cast - (cast @ LUMA)[..., None])
    return paint, hides
