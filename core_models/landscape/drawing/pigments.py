"""Each manner's pigments, chosen by eye beside the scrolls with their silk's colour divided out."""

import colorsys
from dataclasses import dataclass, replace
from functools import lru_cache

from core_models.landscape.drawing.marks.sketch import Color
from core_models.landscape.settings import PaintSettings, Style


@dataclass(frozen=True)
class Pigments:
    ochre: Color
    """赭石: earth, trunks, walls and boats."""
    indigo: Color
    """花青: shade, distance and water."""
    malachite: Color
    """石绿: slopes."""
    azurite: Color
    """石青: summits."""
    cinnabar: Color
    """朱砂: a robe or a railing."""
    warm: Color
    """Autumn leaves."""
    cool: Color
    """Green leaves."""
    neutral: Color
    """The wash under leaves that are drawn in ink."""


_MANNERS: dict[Style, Pigments] = {
    "ink": Pigments(
        ochre=(0.80, 0.79, 0.78),
        indigo=(0.55, 0.57, 0.59),
        malachite=(0.68, 0.69, 0.69),
        azurite=(0.50, 0.52, 0.54),
        cinnabar=(0.55, 0.53, 0.52),
        warm=(0.80, 0.62, 0.52),
        cool=(0.52, 0.555, 0.56),
        neutral=(0.58, 0.59, 0.60),
    ),
    "light-crimson": Pigments(
        ochre=(0.83, 0.68, 0.53),
        indigo=(0.46, 0.57, 0.63),
        malachite=(0.60, 0.70, 0.60),
        azurite=(0.46, 0.60, 0.66),
        cinnabar=(0.80, 0.33, 0.24),
        warm=(0.8, 0.485, 0.35),
        cool=(0.36, 0.565, 0.51),
        neutral=(0.55, 0.55, 0.57),
    ),
    "blue-green": Pigments(
        ochre=(0.83, 0.71, 0.5),
        indigo=(0.33, 0.52, 0.62),
        malachite=(0.5, 0.7, 0.6),
        azurite=(0.3, 0.56, 0.84),
        cinnabar=(0.82, 0.28, 0.18),
        warm=(0.83, 0.39, 0.25),
        cool=(0.22, 0.52, 0.42),
        neutral=(0.47, 0.52, 0.50),
    ),
}


@lru_cache(64)
def pigments_for(settings: PaintSettings) -> Pigments:
    """The manner's pigments, with the foliage's hues and strength applied to `warm` and `cool`."""
    pigments, strength = _MANNERS[settings.style], settings.foliage_strength / 100
    return replace(
        pigments,
        warm=_adjusted(pigments.warm, settings.warm_hue, strength),
        cool=_adjusted(pigments.cool, settings.cool_hue, strength),
    )


def _adjusted(color: Color, degrees: float, strength: float) -> Color:
    hue, lightness, saturation = colorsys.rgb_to_hls(*color)
    return colorsys.hls_to_rgb((hue + degrees / 360) % 1, lightness, min(saturation * strength, 1))
