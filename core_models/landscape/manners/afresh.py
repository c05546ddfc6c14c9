"""A mountain that takes no passage. It is drawn afresh, and painted stroke by stroke."""

from functools import partial

import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.manners.glazing import NEAR
from core_models.landscape.manners.palette import UNIT, Palette
from core_models.landscape.manners.pieces import Piece
from core_models.landscape.manners.strokes.forms import draw_hill, zoom_for
from core_models.landscape.manners.strokes.rockwork import Rockwork
from core_models.landscape.manners.strokes.sample import Sample
from core_models.landscape.painting.sheet import scaled

_DISTANCES = 0, 0.3, 0.55, 0.8
_STRENGTHS = 1, 0.95, 0.75, 0.6
_FLATNESS = 0, 0, 0.35, 0.8
"""At those distances, the share of its paint that gives way to one flat wash."""


def afresh(piece: Piece, area: Bounds, scale: int, palette: Palette) -> tuple[np.ndarray, np.ndarray]:
    """Return its paint as a density, and how far it hides what is behind it: float32 over `area`."""
    assert piece.land
    land, sample, box = piece.land, palette.sample, scaled(area, scale)
    is_near = land.distance < NEAR
    key = land.outline, land.plan, is_near, land.seed
    work = palette.remembered(key, partial(_planned, piece, is_near, land.seed, sample))
    paint, hides = work.painted(box, ratio := scale * UNIT / sample.unit)
    strength, flatness = (float(np.interp(land.distance, _DISTANCES, each)) for each in (_STRENGTHS, _FLATNESS))
    if flatness:
        flat = palette.glaze.far_wash
        grain = sample.grain(np.full_like(hides, -flat.mean()), box, ratio)
        paint += flatness * (hides[..., None] * (flat - 0.6 * grain[..., None]) - paint)
    return strength * paint, hides


def _planned(piece: Piece, is_near: bool, seed: int, sample: Sample) -> Rockwork:
    zoom = zoom_for(sample, is_near)
    shape, planned = (each * sample.unit / UNIT / zoom for each in (piece.outline, piece.plan))
    return Rockwork(draw_hill(shape, planned, sample, False, seed), zoom, sample, seed)
