"""How a manner handles the brush on rock, at a given distance. The figures were set by eye beside the scrolls."""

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
    shade: float
    """How dark the ink washes are."""
    dry: float
    """How much the brush skips."""
    growth: float
    """How many dots and small trees there are."""
    wooded: float
    """How much of a slope is dotted over with woods."""


_MANNERS: dict[Style, Manner] = {
    "ink": Manner(outline=1.0, breadth=2.4, texture=0.37, shade=1.15, dry=0.48, growth=1.15, wooded=0.6),
    "light-crimson": Manner(outline=0.66, breadth=2.35, texture=0.24, shade=0.92, dry=0.45, growth=1.45, wooded=0.95),
    "blue-green": Manner(outline=0.72, breadth=1.3, texture=0.25, shade=0.5, dry=0.15, growth=0.7, wooded=0.3),
}


@dataclass(frozen=True)
class Hand:
    style: Style
    stroke: TextureStroke
    distance: float

    @property
    def manner(self) -> Manner:
        return _MANNERS[self.style]

    @property
    def pigments(self) -> Pigments:
        return _rock_pigments(self.style)

    @property
    def lines(self) -> float:
        """The share of their darkness that lines keep. The farthest hills have none."""
        return float(np.interp(self.distance, (0, 0.35, 0.6, 0.78), (1, 0.85, 0.5, 0)))

    @property
    def body(self) -> float:
        """The share of their strength that washes keep."""
        return float(np.interp(self.distance, (0, 0.4, 0.75, 1), (1, 0.92, 0.6, 0.3)))

    @property
    def haze(self) -> float:
        """How far colours have turned to the blue of distance."""
        return float(ramp(self.distance, 0.3, 0.8))


@cache
def _rock_pigments(style: Style) -> Pigments:
    return pigments_for(PaintSettings(style=style))
