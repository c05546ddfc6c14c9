"""How one piece's drawing and the painter's passages and leaves become paint."""

from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from typing import NamedTuple

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import blur
from core_models.landscape.classes import Label
from core_models.landscape.drawing.composition import draw_scenery
from core_models.landscape.drawing.marks import rasterize_figures
from core_models.landscape.manners.foliage import leaves_of, undercoated, woods_of
from core_models.landscape.manners.mountains import mountain
from core_models.landscape.manners.palette import Palette
from core_models.landscape.manners.pieces import Piece
from core_models.landscape.manners.washes import Gamut, density_of, recolored, strengthened, wash_of
from core_models.landscape.noise import Noise
from core_models.landscape.painting.sheet import LUMA, scaled
from core_models.landscape.raster import covered
from core_models.landscape.reading.parts import resized
from core_models.landscape.scene import Layer, Scene
from core_models.landscape.settings import PaintSettings, Style
from core_models.progress import Progress


@dataclass(frozen=True)
class _Blend:
    """Chosen by eye on four painters."""

    softness: float = 0.35
    """The blur that makes a drawn line as soft as a scanned one."""
    mottle: float = 0.16
    """The share by which a drawn mark thins and thickens, as ink does on old paper."""
    drawn_cover: float = 0.5
    """How far a mineral colour that is drawn, and not copied, hides the paper. Old pigment has worn thin."""
    dark_paper: float = 0.62
    """On a darker ground than this, trees and things get body colour and blacker ink, or they would be lost."""
    boldness: float = 1.1
    """The power to which a drawn tree is raised. In a real painting the trees are the darkest notes."""


_BLEND = _Blend()
_COLORFULNESS: dict[Style, float] = {"ink": 0.4, "light-crimson": 0.62, "blue-green": 0.62}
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
        return Coat(paint, 1 - hidden, 0.55 * palette.is_mineral * inland)
    if piece.subject and not piece.is_tree and palette.has_rock:
        return _redrawn(piece, area, scale, palette, style)
    has_foliage = piece.is_tree and bool(woods_of(palette))
    drawn = (undercoated(piece, palette) if has_foliage else piece).drawn(scaled(area, scale), scale)
    flat = strengthened(drawn.flat, (_BLEND.boldness if piece.is_tree else 1) * (1 + _mottle(area, scale, 2, 2)))
    paint, cover = _inked(flat, palette, scale), _BLEND.drawn_cover * drawn.cover
    if has_foliage:
        leaves = leaves_of(piece, area, scale, palette, _ink(palette))
        paint, flat = np.maximum(paint * leaves, _ink(palette)), flat * leaves
    if piece.is_tree:
        grey = (paint @ LUMA)[..., None]
        paint = grey + _COLORFULNESS[palette.style] * (paint - grey)
    lift = _lift(flat, palette, scale) * ((1 - drawn.kept) * (1 - drawn.cover))[..., None]
    return Coat(_covering(paint, cover, palette) * (1 + lift), drawn.kept, cover)


def _redrawn(piece: Piece, area: Bounds, scale: int, palette: Palette, style: Style) -> Coat:
    """Rock that is too slight for a passage, like a sandbar, is as drawn, in the painter's washes and ink."""
    raster = rasterize_figures(piece.figures, scaled(area, scale), scale)
    bare = replace(raster, ink=np.zeros_like(raster.ink)).flat()
    washes = density_of(_covering(bare, raster.cover + np.zeros_like(raster.ink), palette))
    # A wash is dragged level, and soaks out at its edge.
    load = 1 + 1.8 * _mottle(area, scale, 26, 3) + _mottle(area, scale, 3, 2)
    wash = recolored(blur(washes, 0.45 * scale), _our_washes(style, palette), palette.gamut)
    if palette.is_mineral:  # Low land is duller than the peaks, which gave the gamut.
        wash = 0.75 * wash - 0.75 * wash.std(2, keepdims=True)
    paint = np.exp(wash * load[..., None])
    lines = blur(raster.ink, _BLEND.softness * scale**0.7) * load
    paint += lines.clip(0, 0.9)[..., None] * (np.minimum(palette.ink, paint) - paint)
    return Coat(paint, resized(piece.drawn(area).kept, lines.shape[::-1]), np.zeros_like(lines))


def _mottle(area: Bounds, scale: int, width: int, height: int) -> np.ndarray:
    """Return blotches of that size, float32 about 0."""
    blotches = Noise(0).smooth("mottle", area, width, height).astype(np.float32)
    return _BLEND.mottle * resized(blotches, (scale * area.width, scale * area.height))


def _ink(palette: Palette) -> np.ndarray:
    return palette.ink * min(float(palette.paper @ LUMA) / _BLEND.dark_paper, 1) ** 1.5


def _inked(flat: np.ndarray, palette: Palette, scale: int) -> np.ndarray:
    """Return a drawing on white as it would look in the painter's ink."""
    return blur(_ink(palette) + (1 - _ink(palette)) * flat, _BLEND.softness * scale**0.7)


def _covering(paint: np.ndarray, cover: np.ndarray, palette: Palette) -> np.ndarray:
    return paint * covered(palette.paper, cover) / palette.paper


def _lift(flat: np.ndarray, palette: Palette, scale: int) -> np.ndarray:
    """Return by what share to lighten a drawing, (H, W, 3): its colours on dark silk, and nothing on light paper."""
    need = np.clip(3.5 * (_BLEND.dark_paper - palette.paper @ LUMA), 0, 0.45)
    soft = blur(flat, _BLEND.softness * scale**0.7)
    return need * ((soft - reduce(np.minimum, cv2.split(soft))[..., None]) / 0.3).clip(0, 1)


@lru_cache(2)
def _our_washes(style: Style, palette: Palette) -> Gamut:
    """Draw a mountain, and measure it as the painter's rock is."""
    labels = np.zeros((200, 300), np.uint8)
    cv2.fillPoly(labels, [np.array([(10, 180), (70, 60), (100, 80), (150, 15), (220, 95), (290, 180)])], (Label.ROCK,))
    scene = Scene(300, 200, PaintSettings(style=style), (Layer(labels, 0.25),))
    drawn = Piece(draw_scenery(scene), None).drawn(scene.bounds)
    return Gamut.of(wash_of(_covering(drawn.flat, drawn.cover, palette))[:150][labels[:150] > 0])
