"""A scene's pieces, each in the painter's brushwork, laid over each other from far to near."""

from dataclasses import dataclass
from functools import lru_cache, reduce

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.drawing.marks import rasterize_figures
from core_models.landscape.manners.guides import blur, disc, tone_of
from core_models.landscape.manners.manner import Exemplar
from core_models.landscape.manners.palette import Leaf, Palette
from core_models.landscape.manners.pieces import MARGIN, Piece, pieces_of
from core_models.landscape.manners.search import ROCK, Searcher
from core_models.landscape.painting.sheet import LUMA, Brushwork, scaled
from core_models.landscape.raster import covered
from core_models.landscape.reading.parts import resized
from core_models.landscape.scene import Scene
from core_models.progress import Progress, no_progress


@dataclass(frozen=True)
class _Blend:
    """How the drawing and the copied brushwork are joined. Chosen by eye on four painters."""

    softness: float = 0.38
    """The blur that makes a drawn line as soft as a scanned one."""
    opaque: float = 0.4
    """The tone from which a mineral colour hides the paper."""
    drawn_cover: float = 0.5
    """How far a mineral colour that is drawn, and not copied, hides the paper. Old pigment has worn thin."""
    relief: float = 0.7
    """How far rock takes on the drawing's light and shade."""
    lines: float = 0.65
    """The strength of the drawing's firmest lines over rock. They tie the copied passages together."""
    water: float = 0.6
    """The strength of the drawn ripples and river."""
    touch: float = 0.35
    """The share of a tree's strokes that is the painter's. With much more, they turn to mud."""
    tint: float = 0.5
    """The same of its hue. The rest keeps autumn foliage warm."""
    tree_strokes: float = 1.4
    """How much bolder than drawn they are. In a real painting the trees are the darkest notes."""
    thinning: float = 0.15
    """The share by which the wash under a crown is thinned, as the painter's strokes add to it."""


_BLEND = _Blend()


@lru_cache(2)
def palette_of(paintings: tuple[Exemplar, ...]) -> Palette:
    return Palette([Leaf.of(each.rgb(), each.parts(), each.zoom) for each in paintings])


def paint(scene: Scene, tile: Bounds, scale: int, palette: Palette, progress: Progress = no_progress) -> Brushwork:
    """Paint `tile` of the canvas at 1, 2 or 4 times its size. `progress` is called only so that it can cancel."""
    return _painted(scene, tile, scale, palette, progress)[0]


def paint_over(
    ground: np.ndarray,
    scene: Scene,
    bounds: Bounds,
    scale: int,
    palette: Palette,
    paper: np.ndarray | None = None,
    progress: Progress = no_progress,
) -> np.ndarray:
    """Return `ground`, float32 sRGB (H, W, 3) showing `bounds` at `scale`, with the scene painted in front of it.

    Where the scene hides the ground, `paper` shows instead: like `ground`, and by default the palette's colour. Pixels
    that the scene does not touch stay exact.
    """
    work, kept = _painted(scene, bounds, scale, palette, progress)
    behind = ground + ((palette.paper if paper is None else paper) - ground) * (1 - kept[..., None])
    return np.where(np.abs((result := work.on(behind)) - ground).max(2, keepdims=True) < 1e-3, ground, result)


def _painted(
    scene: Scene, tile: Bounds, scale: int, palette: Palette, progress: Progress
) -> tuple[Brushwork, np.ndarray]:
    """Return the brushwork, and the share of what lies behind the scene that still shows."""
    searcher = Searcher(palette, scene.settings.style, lambda _: progress(0))
    kept = np.ones((scale * tile.height, scale * tile.width), np.float32)
    on_white, cover = cv2.merge([kept] * 3), np.zeros_like(kept)
    for piece in pieces_of(scene):
        own = tile.moved(-piece.x, -piece.y)
        if (seen := piece.bounds.clipped(own)).is_empty:
            continue
        progress(0)
        area = seen.grown(MARGIN * bool(piece.subject) + 2).clipped(piece.bounds)
        here, there = (scaled(seen.inside(each), scale).slices for each in (own, area))
        paint, shows, mineral = (each[there] for each in _piece(piece, area, scale, palette, searcher))
        on_white[here] = (1 + (on_white[here] - 1) * shows[..., None]) * paint
        cover[here] = np.maximum(cover[here] * shows, mineral)
        kept[here] *= shows
    # What is lighter than the paper must hide it.
    lighter = reduce(np.maximum, cv2.split((on_white - 1) * (palette.paper / (1.001 - palette.paper))))
    cover = np.maximum(cover, lighter).clip(0, 1)
    return Brushwork.of(on_white * palette.paper / covered(palette.paper, cover))._replace(cover=cover), kept


def _piece(
    piece: Piece, area: Bounds, scale: int, palette: Palette, searcher: Searcher
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return its paint on white, the share of what lies behind that it keeps, and how far it hides the paper."""
    if not piece.subject or piece.part not in palette.strengths:
        drawn = piece.drawn(scaled(area, scale), scale)
        cover = _BLEND.drawn_cover * drawn.cover
        return _inked(drawn.flat, palette, scale) * covered(palette.paper, cover) / palette.paper, drawn.kept, cover
    drawn = piece.drawn(area)
    flat = drawn.flat if scale == 1 else rasterize_figures(piece.figures, scaled(area, scale), scale).flat()
    inked, kept = _inked(flat, palette, scale), resized(drawn.kept, flat.shape[1::-1])
    found, body = searcher.picture(piece, area, scale) / (255 * palette.paper), piece.body(drawn)
    if piece.is_tree:
        return _tree(inked, found, body, scale), kept, np.zeros_like(kept)
    paint, cover = _rock(inked, found, body, tone_of(drawn.flat) * searcher.tone_gain(piece), palette)
    return paint, kept, cover


def _inked(flat: np.ndarray, palette: Palette, scale: int) -> np.ndarray:
    """Return a drawing on white as it would look in the painter's ink."""
    return blur(palette.ink + (1 - palette.ink) * flat, _BLEND.softness * scale**0.5)


def _without_lines(paint: np.ndarray, radius: int) -> np.ndarray:
    return cv2.morphologyEx(paint, cv2.MORPH_CLOSE, np.ones((2 * radius + 1,) * 2, np.uint8))  # A square is quickest.


def _rock(
    inked: np.ndarray, found: np.ndarray, body: np.ndarray, tone: np.ndarray, palette: Palette
) -> tuple[np.ndarray, np.ndarray]:
    """Return the paint and its cover. The drawing's `body` and `tone` are at the canvas's scale."""
    size, scale = inked.shape[1::-1], len(inked) // len(body)
    reach = blur(cv2.dilate(body, disc(ROCK.spill - 1)), 1)
    asked, given = blur(tone, 2.5), tone_of(resized(found, body.shape[::-1]))
    if palette.is_mineral:  # Land has a ground of its own, whatever the colour of the water round it.
        cover = np.maximum(reach * (given / _BLEND.opaque).clip(0, 1), 0.7 * blur(cv2.erode(body, disc(4)), 2))
    else:  # Copied passages are evenly dark. The drawing's light and shade give them the mountain's large forms.
        relief = ((0.85 * blur(asked, 2) + 0.04) / (blur(given, 4) + 0.04)).clip(0.3, 1.5) ** _BLEND.relief
        found, cover = found.clip(0.02) ** resized(relief, size)[..., None], np.zeros_like(body)
    # Where the search left rock bare, the drawing shows through, or a summit would be lost and its trees would float.
    wanting = (1.2 - 2 * blur(given, 2.5) / (asked + 0.02)).clip(0, 0.8)
    shown = resized(np.maximum((1 - reach) * _BLEND.water, wanting * reach), size)
    paint = (1 + (found - 1) * resized(reach, size)[..., None]) * (1 + (inked - 1) * shown[..., None])
    lines = 1 - (inked / _without_lines(inked, 2 * scale).clip(0.02)) @ LUMA
    lines = _BLEND.lines * (lines - 0.1).clip(0) * (1 - shown)
    hue = (1 - palette.ink) / ((1 - palette.ink) @ LUMA)
    return paint * (1 - lines[..., None] * hue), resized(cover, size)


def _tree(inked: np.ndarray, found: np.ndarray, body: np.ndarray, scale: int) -> np.ndarray:
    """Keep the drawn limbs and leaves, which patches would shred, and work the painter's touch and colour into them."""
    ours, theirs = (np.log(each.clip(0.02)) for each in (inked, found))
    our_wash, their_wash = (blur(_without_lines(each, 5 * scale // 2), 1.5 * scale) for each in (ours, theirs))
    tint = blur(theirs - ours, 2 * scale)
    tint -= (tint @ LUMA)[..., None]
    body = resized(body, inked.shape[1::-1])[..., None]
    touch = (theirs - their_wash) - (ours - our_wash)
    strokes = _BLEND.tree_strokes * (ours - our_wash)
    return np.exp(strokes + (1 - _BLEND.thinning) * our_wash + body * (_BLEND.touch * touch + _BLEND.tint * tint))
