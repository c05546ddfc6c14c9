"""A mountain that takes no passage. It is drawn afresh, and painted stroke by stroke."""

from functools import lru_cache

import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.manners.glazing import NEAR
from core_models.landscape.manners.palette import UNIT, Palette
from core_models.landscape.manners.pieces import Piece
from core_models.landscape.manners.strokes.forms import draw_hill, zoom_for
from core_models.landscape.manners.strokes.rockwork import Rockwork
from core_models.landscape.painting.sheet import scaled

_DISTANCES = 0, 0.3, 0.55, 0.8
_STRENGTHS = 1, 0.95, 0.75, 0.6
_FLATNESS = 0, 0, 0.35, 0.8
"""At those distances, the share of its paint that gives way to one flat wash."""


def afresh(piece: Piece, area: Bounds, scale: int, palette: Palette) -> tuple[np.ndarray, np.ndarray]:
    """Return its paint as a density, and how far it hides what is behind it: float32 over `area`."""
    assert piece.land
    shapes = (each.astype(np.int32).tobytes() for each in (piece.outline, piece.plan))
    work, sample, box = (
        _planned(*shapes, piece.land.distance < NEAR, piece.land.seed, palette),
        palette.sample,
        scaled(area, scale),
    )
    paint, hides = work.painted(box, ratio := scale * UNIT / sample.unit)
    strength, flatness = (float(np.interp(piece.land.distance, _DISTANCES, each)) for each in (_STRENGTHS, _FLATNESS))
    if flatness:
        flat = palette.glaze.far_wash
        grain = sample.grain(np.full_like(hides, -flat.mean()), box, ratio)
        paint += flatness * (hides[..., None] * (flat - 0.6 * grain[..., None]) - paint)
    return (min(strength, 1) if palette.is_mineral else strength) * paint, hides


@lru_cache(64)
def _planned(outline: bytes, plan: bytes, is_near: bool, seed: int, palette: Palette) -> Rockwork:
    zoom = zoom_for(sample := palette.sample, is_near)
    shape, planned = (
        np.frombuffer(each, np.int32).reshape(-1, 2) * sample.unit / UNIT / zoom for each in (outline, plan)
    )
    return Rockwork(draw_hill(shape, planned, sample, False, seed), zoom, sample, seed)
