from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from msgspec import Meta

from core_models.settings import HEX_COLOR, tr_noop

Style = Literal["ink", "light-crimson", "blue-green"]
STYLES: tuple[Style, ...] = get_args(Style)
TextureStroke = Literal["hemp-fibre", "axe-cut", "mi-dots"]
SEEDS = 2**31
PRINT_PPI = 150
MAX_SIDE = 16384
MAX_MEGAPIXELS = 40
MAX_EXPORT_MEGAPIXELS = 320
"""Of a painting at any scale: about a gigabyte of pixels."""

_STYLE_LABELS = tr_noop("Ink"), tr_noop("Light crimson"), tr_noop("Blue-green")
_TEXTURE_LABELS = tr_noop("Hemp-fibre"), tr_noop("Axe-cut"), tr_noop("Mi dots")


@dataclass(frozen=True)
class PaintSettings:
    seed: Annotated[int, Meta(ge=0, le=SEEDS - 1, title="Seed")] = 0
    style: Annotated[Style, Meta(title="Style", extra={"labels": _STYLE_LABELS})] = "light-crimson"
    paper: Annotated[str, Meta(pattern=HEX_COLOR, title="Paper", extra={"color": True})] = "#efe6d2"
    warm_hue: Annotated[int, Meta(ge=-45, le=45, title="Warm foliage hue", extra={"unit": "°"})] = 0
    """Degrees by which warm foliage turns, from crimson (negative) to yellow."""
    cool_hue: Annotated[int, Meta(ge=-60, le=90, title="Cool foliage hue", extra={"unit": "°"})] = 0
    """Degrees by which cool foliage turns, from olive (negative) to blue."""
    origin: tuple[int, int] = (0, 0)
    """Where the canvas's corner lies in the seed's endless noise, so that it can grow left or up and stay the same."""
    foliage_strength: Annotated[int, Meta(ge=0, le=200, title="Foliage colour", extra={"unit": "%"})] = 100
    """How much pigment warm and cool foliage takes. At 0 it is ink alone."""
    texture: Annotated[TextureStroke, Meta(title="Texture stroke", extra={"labels": _TEXTURE_LABELS})] = "hemp-fibre"
    """The stroke that models rock (皴法)."""
    shores: Annotated[bool, Meta(title="Hills stand in water")] = False
    """Low hills end in shoals and stones, where they would else fade into mist."""


def canvas_fits(width: int, height: int) -> bool:
    return min(width, height) > 0 and max(width, height) <= MAX_SIDE and width * height <= MAX_MEGAPIXELS * 10**6
