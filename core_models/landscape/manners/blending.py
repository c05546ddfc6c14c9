"""How one piece's drawing and its copied brushwork become paint."""

from dataclasses import dataclass
from functools import lru_cache, reduce

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import blur, disc
from core_models.landscape.drawing.marks import rasterize_figures
from core_models.landscape.manners.guides import tone_of
from core_models.landscape.manners.palette import Palette
from core_models.landscape.manners.pieces import Drawn, Piece
from core_models.landscape.manners.search import Searcher, typical_pieces
from core_models.landscape.manners.washes import Gamut, density_of, recolored, wash_of, without_lines
from core_models.landscape.painting.sheet import LUMA, scaled
from core_models.landscape.raster import covered
from core_models.landscape.reading.parts import resized
from core_models.landscape.settings import Style


@dataclass(frozen=True)
class _Blend:
    """How the drawing and the copied brushwork are joined. Chosen by eye on four painters."""

    softness: float = 0.42
    """The blur that makes a drawn line as soft as a scanned one."""
    crispness: float = 0.7
    """How much copied strokes are sharpened, as overlapping patches soften them."""
    drawn_cover: float = 0.5
    """How far a mineral colour that is drawn, and not copied, hides the paper. Old pigment has worn thin."""
    dark_paper: float = 0.62
    """On a darker ground than this, trees and things get body colour and blacker ink, or they would be lost."""
    copied_wash: float = 0.2
    """The share of rock's broad tone and colour that is the patches'. With much more, their joins show as stains."""
    copied_hue: float = 0.15
    """The share of its own hue that a copied stroke keeps. In a scan, much of that is noise."""
    lines: float = 1.1
    """The strength of the drawing's contours over rock. They lead, and the copied strokes follow."""
    faintest_line: float = 0.1
    """Drawn lines that are fainter are texture, which is left to the painter."""
    mineral_lines: float = 1.5
    """How many times stronger they are over opaque colour, for which they are drawn fine."""
    leaves: float = 1.6
    """The strength of the painter's leaves in a crown."""
    faintest_leaf: float = 0.16
    """The density below which a copied mark is haze, and no leaf."""
    tint: float = 0.5
    """The share of a tree's hue that is the painter's."""
    most_tint: float = 0.08
    """It changes no density by more, so autumn foliage stays warm."""
    tree_strokes: float = 1.25
    """How much bolder than drawn a tree's strokes are. In a real painting the trees are the darkest notes."""
    thinning: float = 0.15
    """The share by which the wash under a crown is thinned, as the painter's strokes add to it."""


_BLEND = _Blend()


def blended(
    piece: Piece, area: Bounds, scale: int, palette: Palette, searcher: Searcher
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return its paint on white, the share of what lies behind that it keeps, and how far it hides the paper."""
    if not piece.subject or piece.part not in palette.strengths:
        drawn = piece.drawn(scaled(area, scale), scale)
        cover = _BLEND.drawn_cover * drawn.cover
        lift = _lift(drawn.flat, palette, scale) * ((1 - drawn.kept) * (1 - drawn.cover))[..., None]
        return _covering(_inked(drawn.flat, palette, scale), cover, palette) * (1 + lift), drawn.kept, cover
    drawn = piece.drawn(area)
    flat = drawn.flat if scale == 1 else rasterize_figures(piece.figures, scaled(area, scale), scale).flat()
    size, body = flat.shape[1::-1], piece.body(drawn)
    found, kept = searcher.picture(piece, area, scale) / (255 * palette.paper), resized(drawn.kept, size)
    if piece.is_tree:
        paint = _tree(_inked(flat, palette, scale), found, body, scale)
        return paint * (1 + _lift(flat, palette, scale)), kept, np.zeros_like(kept)
    wash = recolored(_drawn_wash(drawn, palette), _our_gamut(searcher.style, palette), palette.gamut)
    # In mineral colours, land has a ground of its own, whatever the colour of the water round it.
    cover = 0.7 * palette.is_mineral * blur(cv2.erode(body, disc(3)), 2)
    return _rock(flat, found, wash, body, palette), kept, resized(cover, size)


def _inked(flat: np.ndarray, palette: Palette, scale: int) -> np.ndarray:
    """Return a drawing on white as it would look in the painter's ink."""
    ink = palette.ink * min(float(palette.paper @ LUMA) / _BLEND.dark_paper, 1) ** 3
    return blur(ink + (1 - ink) * flat, _BLEND.softness * scale**0.5)


def _covering(paint: np.ndarray, cover: np.ndarray, palette: Palette) -> np.ndarray:
    return paint * covered(palette.paper, cover) / palette.paper


def _lift(flat: np.ndarray, palette: Palette, scale: int) -> np.ndarray:
    """Return by what share to lighten a drawing, (H, W, 3): its colours on dark silk, and nothing on light paper."""
    need = np.clip(3.5 * (_BLEND.dark_paper - palette.paper @ LUMA), 0, 0.6)
    soft = blur(flat, _BLEND.softness * scale**0.5)
    return need * ((soft - reduce(np.minimum, cv2.split(soft))[..., None]) / 0.3).clip(0, 1)


def _drawn_wash(drawn: Drawn, palette: Palette) -> np.ndarray:
    return wash_of(_covering(drawn.flat, drawn.cover, palette))


@lru_cache(2)
def _our_gamut(style: Style, palette: Palette) -> Gamut:
    rocks = ((drawn, piece.body(drawn) > 0.8) for piece, drawn in typical_pieces(style) if not piece.is_tree)
    return Gamut.of(np.concatenate([_drawn_wash(drawn, palette)[body] for drawn, body in rocks]))


def _rock(flat: np.ndarray, found: np.ndarray, wash: np.ndarray, body: np.ndarray, palette: Palette) -> np.ndarray:
    """Return the copied strokes over the drawing's `wash`, under its contours. `wash` and `body` are at 1×."""
    size, scale = flat.shape[1::-1], len(flat) // len(body)
    small = resized(found, body.shape[::-1])
    their_wash = blur(wash_of(small), 3)
    # Strokes fade where the drawing does, so that none is left lying in mist or water.
    share = (1.3 * blur(tone_of(np.exp(wash)), 2) / (blur(tone_of(np.exp(their_wash)), 2) + 0.02)).clip(0.3, 1)
    share *= blur(cv2.dilate(body, disc(1)), 1)
    wash = wash + _BLEND.copied_wash * share[..., None] * (their_wash - blur(wash, 3))
    strokes = _crisp(density_of(found), scale) - resized(their_wash, size)
    tone = (strokes @ LUMA)[..., None]
    strokes = tone.clip(max=0.06) + _BLEND.copied_hue * (strokes - tone)  # What is lighter is a crease or a flake.
    paint = np.exp(resized(wash, size) + resized(share, size)[..., None] * strokes)
    grey = blur(flat @ LUMA, _BLEND.softness * scale**0.5)
    lines = (1 - grey / without_lines(grey, 2 * scale).clip(0.02)) * (_BLEND.mineral_lines if palette.is_mineral else 1)
    lines = (_BLEND.lines * (lines - _BLEND.faintest_line)).clip(0, 0.9)
    return paint + lines[..., None] * (np.minimum(palette.ink, paint) - paint)


def _crisp(density: np.ndarray, scale: int) -> np.ndarray:
    """Deepen the strokes, but not the paper's grain, and leave no light rims."""
    return (soft := blur(density, 0.25 * scale)) + _BLEND.crispness * (soft - blur(density, 1.5 * scale)).clip(max=0)


def _tree(inked: np.ndarray, found: np.ndarray, body: np.ndarray, scale: int) -> np.ndarray:
    """Keep the drawn limbs and leaves, which patches would shred, and set the painter's leaves among them."""
    ours, theirs = density_of(inked), _crisp(density_of(found), scale)
    our_wash, their_wash = (blur(without_lines(each, 5 * scale // 2), 1.5 * scale) for each in (ours, theirs))
    tint = blur(theirs - ours, 2 * scale)
    tint = (_BLEND.tint * (tint - (tint @ LUMA)[..., None])).clip(-_BLEND.most_tint, _BLEND.most_tint)
    crown = body * blur(cv2.dilate(cv2.erode(body, disc(4)), disc(6)), 1)
    body, crown = (resized(each, inked.shape[1::-1]) for each in (body, crown))
    strokes = _BLEND.tree_strokes * (ours - our_wash)
    leaves = _BLEND.leaves * crown * ((theirs - their_wash) @ LUMA + _BLEND.faintest_leaf).clip(max=0)
    strokes += (leaves - strokes @ LUMA).clip(max=0)[..., None]  # Whichever is darker: their sum would be mud.
    return np.exp(strokes + (1 - _BLEND.thinning) * our_wash + body[..., None] * tint)
