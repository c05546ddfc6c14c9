"""How one piece's drawing and the painter's passages and leaves become paint."""

from dataclasses import replace
from functools import lru_cache, reduce
from typing import NamedTuple

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.classes import Label
from core_models.landscape.drawing.composition import draw_scenery
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.manners.foliage import in_minerals, leaves_of, undercoated
from core_models.landscape.manners.mountains import mountain
from core_models.landscape.manners.palette import Palette
from core_models.landscape.manners.pieces import Piece
from core_models.landscape.manners.touch import touched
from core_models.landscape.manners.washes import Gamut, density_of, recolored, tone_of, wash_of
from core_models.landscape.noise import Noise
from core_models.landscape.painting.sheet import LUMA, scaled, tooth
from core_models.landscape.raster import Raster, covered
from core_models.landscape.reading.parts import resized
from core_models.landscape.scene import Layer, Scene
from core_models.landscape.settings import PaintSettings, Style
from core_models.progress import Progress

_DRAWN_COVER = 0.5
"""How far a mineral colour that is drawn, and not copied, hides the paper. Old pigment has worn thin."""
_DARK_PAPER = 0.62
"""On a darker ground than this, trees and things get body colour, or they would be lost."""
_COLORFULNESS: dict[Style, float] = {"ink": 0.4, "light-crimson": 0.8, "blue-green": 0.85}
"""How much of a tree's colour suits a painter of each kind."""


class Coat(NamedTuple):
    """A piece's paint, in float32."""

    on_white: np.ndarray
    kept: np.ndarray
    """The share of what lies behind that still shows."""
    cover: np.ndarray
    """How far it hides the paper."""


def blended(piece: Piece, area: Bounds, scale: int, palette: Palette, style: Style, progress: Progress) -> Coat:
    """Paint `area` about the piece's origin. `style` is that of the drawing."""
    if piece.land and palette.has_rock:
        paint, hidden, inland = mountain(piece, area, scale, palette, progress)
        # In mineral colours, land has a ground of its own, whatever the colour of the water round it.
        coat = Coat(paint, 1 - hidden, 0.8 * palette.is_mineral * inland)
        return _woven(coat, area, scale, palette, 1.3 * coat.cover)
    if piece.is_tree:
        coat = _tree(piece, area, scale, palette)
    elif piece.subject and palette.has_rock:
        coat = _redrawn(piece, area, scale, palette, style)
    else:
        raster, kept = touched(piece, area, scale, palette)
        coat = _coat(palette.ink + (1 - palette.ink) * raster.flat(), raster, kept, palette)
    return _woven(coat, area, scale, palette, 2.4 * ramp(tone_of(coat.on_white), 0.03, 0.3))


def _woven(coat: Coat, area: Bounds, scale: int, palette: Palette, strength: np.ndarray) -> Coat:
    """Let the silk's weave show in mineral colours, where they have worn off its threads."""
    if not palette.is_mineral:
        return coat
    weave = 1 + strength * (tooth(palette.style, scaled(area, scale), scale) + 0.07 * _mottle(area, scale, 2, 1))
    return coat._replace(on_white=coat.on_white * weave[..., None])


def _tree(piece: Piece, area: Bounds, scale: int, palette: Palette) -> Coat:
    ink = palette.ink
    if palette.is_mineral and palette.has_rock:
        # As light as on the rock, it would be lost against the silk.
        green = palette.glaze.green**1.35 * (0.8, 1, 0.8) / covered(palette.paper, _DRAWN_COVER)
        ink = 0.8 * ink
        leafy = replace(piece, figures=[in_minerals(each, green.clip(0, 1)) for each in piece.figures])
    else:
        leafy = undercoated(piece, palette)
    raster, kept = touched(leafy, area, scale, palette)
    paint = np.maximum((ink + (1 - ink) * raster.flat()) * leaves_of(piece, area, scale, palette, ink), ink)
    grey = (paint @ LUMA)[..., None]
    return _coat(grey + _COLORFULNESS[palette.style] * (paint - grey), raster, kept, palette)


def _coat(paint: np.ndarray, raster: Raster, kept: np.ndarray, palette: Palette) -> Coat:
    cover = _DRAWN_COVER * (raster.cover + np.zeros_like(kept))
    lift = _lift(raster.flat(), palette) * ((1 - kept) * (1 - raster.cover))[..., None]
    return Coat(_covering(paint, cover, palette) * (1 + lift), kept, cover)


def _redrawn(piece: Piece, area: Bounds, scale: int, palette: Palette, style: Style) -> Coat:
    """Rock that is too slight for a passage, like a sandbar, is as drawn, in the painter's washes and ink."""
    raster, kept = touched(piece, area, scale, palette)
    bare = replace(raster, ink=np.zeros_like(raster.ink)).flat()
    washes = density_of(_covering(bare, raster.cover, palette))
    # A wash is dragged level, and soaks out at its edge.
    load = 1 + 1.8 * _mottle(area, scale, 26, 3) + _mottle(area, scale, 5, 1)
    wash = recolored(washes, _our_washes(style, palette), palette.gamut)
    # Low land is duller than the peaks, which gave the gamut. In ink it needs more body, or only its lines would show.
    if palette.is_mineral:
        wash = 0.75 * wash - 0.75 * wash.std(2, keepdims=True)
    else:
        wash = 0.75 * wash + 0.9 * (wash @ LUMA)[..., None]
        # Rock that hides something has a wash, or a hut would stand on an empty outline.
        wash = np.minimum(wash, -0.6 * np.median(palette.sample.shades) * (1 - kept[..., None]))
    paint = np.exp(wash * load[..., None])
    lines = raster.ink * load
    paint += lines.clip(0, 0.9)[..., None] * (np.minimum(palette.ink, paint) - paint)
    return Coat(paint, kept, np.zeros_like(lines))


def _mottle(area: Bounds, scale: int, width: int, height: int) -> np.ndarray:
    """Return blotches of that size, float32 about 0."""
    blotches = Noise(0).smooth("mottle", area, width, height).astype(np.float32)
    return 0.16 * resized(blotches, (scale * area.width, scale * area.height))


def _covering(paint: np.ndarray, cover: np.ndarray | float, palette: Palette) -> np.ndarray:
    return paint * covered(palette.paper, cover) / palette.paper


def _lift(flat: np.ndarray, palette: Palette) -> np.ndarray:
    """Return by what share to lighten a drawing, (H, W, 3): its colours on dark silk, and nothing on light paper."""
    need = np.clip(3.5 * (_DARK_PAPER - palette.paper @ LUMA), 0, 0.45)
    return need * ((flat - reduce(np.minimum, cv2.split(flat))[..., None]) / 0.26).clip(0, 1)


@lru_cache(2)
def _our_washes(style: Style, palette: Palette) -> Gamut:
    """Draw a mountain, and measure it as the painter's rock is."""
    labels = np.zeros((200, 300), np.uint8)
    cv2.fillPoly(labels, [np.array([(10, 180), (70, 60), (100, 80), (150, 15), (220, 95), (290, 180)])], (Label.ROCK,))
    scene = Scene(300, 200, PaintSettings(style=style), (Layer(labels, 0.25),))
    drawn = Piece(draw_scenery(scene), None).drawn(scene.bounds).raster
    return Gamut.of(wash_of(_covering(drawn.flat(), drawn.cover, palette))[:150][labels[:150] > 0])
