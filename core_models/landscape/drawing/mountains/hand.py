"""How a manner handles the brush on rock, at a given distance. The figures were set by eye beside the scrolls."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from core_models.landscape.drawing.curves import ramp
from core_models.landscape.drawing.pigments import Pigments, pigments_for
from core_models.landscape.settings import PaintSettings, Style, TextureStroke


@dataclass(frozen=True)
class Manner:
    outline: float
    """How dark a contour is."""
    breadth: float
    """How wide a contour is, in pixels, with a pen of 1."""
    texture: float
    """How dark a texture stroke is."""
    folds: float
    """About how many pixels apart the folds of a face lie."""
    ridged: float
    """The share of those that branch from a form's spine."""
    mottle: float
    """How unevenly a wash dries."""
    shade: float
    """How dark the ink washes are."""
    dry: float
    """How much the brush skips."""
    growth: float
    """How many dots and small trees there are."""
    tiers: int
    """How many level dots make a far tree."""
    sparseness: int
    """How thinly those stand: 1 for a hedge."""
    wooded: float
    """How much of a slope is dotted over with woods."""
    rugged: float
    """How broken the rock is: 1 for crags and boulders, and less for long, smooth folds."""
    sweep: float
    """How long and sharp its slopes are, from 1 up. There are fewer of them then."""
    brush: float
    """How large its marks and forms are. A freer manner says the same with fewer and larger ones."""
    guests: float
    """The odds of a lesser range behind each flank."""
    shore_distance: float
    """Mountains nearer than this stand on a shore, and farther ones in mist."""
    has_water: bool
    """Whether water and sky are washed. The literati manners leave them bare."""


_MANNERS: dict[Style, Manner] = {
    "ink": Manner(
        outline=0.58,
        breadth=1.8,
        texture=0.38,
        folds=12,
        ridged=0.3,
        mottle=0.9,
        tiers=8,
        sparseness=5,
        shade=0.42,
        dry=0.36,
        growth=1.7,
        wooded=0.5,
        rugged=0.8,
        sweep=1,
        brush=1.6,
        guests=0.55,
        shore_distance=0.23,
        has_water=False,
    ),
    "light-crimson": Manner(
        outline=0.5,
        breadth=1.8,
        texture=0.34,
        folds=12,
        ridged=0.3,
        mottle=0.7,
        tiers=8,
        sparseness=5,
        shade=0.33,
        dry=0.35,
        growth=1.7,
        wooded=0.6,
        rugged=1,
        sweep=1,
        brush=1.58,
        guests=0.55,
        shore_distance=0.23,
        has_water=False,
    ),
    "blue-green": Manner(
        outline=0.33,
        breadth=0.95,
        texture=0.22,
        folds=7,
        ridged=0.7,
        mottle=0.4,
        tiers=8,
        sparseness=5,
        shade=0.25,
        dry=0.16,
        growth=1.1,
        wooded=0.2,
        rugged=0.5,
        sweep=1.35,
        brush=0.95,
        guests=0.9,
        shore_distance=math.inf,
        has_water=True,
    ),
}


@dataclass(frozen=True)
class Hand:
    style: Style
    stroke: TextureStroke
    distance: float
    wetness: float = 0
    """From 0 to 1. One stretch of rock is drawn dry and warm, and the next into a wet blue wash."""
    shores: bool = False

    @property
    def manner(self) -> Manner:
        return _MANNERS[self.style]

    @property
    def pigments(self) -> Pigments:
        return _rock_pigments(self.style)

    @property
    def lines(self) -> float:
        """The share of their darkness that lines keep. The farthest hills have none."""
        kept = float(np.interp(self.distance, (0, 0.2, 0.4, 0.55, 0.69, 0.7), (1, 0.95, 0.76, 0.48, 0.3, 0)))
        return kept**0.55 if self.style == "blue-green" else kept  # Its fine lines would be lost in the colour.

    @property
    def body(self) -> float:
        """The share of their strength that washes keep."""
        return float(np.interp(self.distance, (0, 0.2, 0.4, 0.7, 1), (1, 1, 0.88, 0.6, 0.3)))

    @property
    def haze(self) -> float:
        """How far colours have turned to the blue of distance."""
        return float(ramp(self.distance, 0.35, 0.8))


@cache
def _rock_pigments(style: Style) -> Pigments:
    return pigments_for(PaintSettings(style=style))
