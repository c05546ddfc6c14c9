"""How one piece's drawing and the painter's forms and leaves become paint."""

from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import NamedTuple

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import blur, disc
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.drawing.marks import rasterize_figures
from core_models.landscape.manners.forms import WINDOW, around
from core_models.landscape.manners.palette import Palette
from core_models.landscape.manners.pieces import Drawn, Piece
from core_models.landscape.manners.stacking import Placed, stacked, typical_rocks
from core_models.landscape.manners.touches import leafless, leaves_of, touches_of
from core_models.landscape.manners.washes import (
    Gamut,
    looks_of,
    recolored,
    strengthened,
    tone_of,
    wash_of,
    without_lines,
)
from core_models.landscape.painting.sheet import LUMA, scaled
from core_models.landscape.raster import covered
from core_models.landscape.reading.parts import resized
from core_models.landscape.settings import Style
from core_models.progress import Progress


@dataclass(frozen=True)
class _Blend:
    """Chosen by eye on four painters."""

    softness: float = 0.33
    """The blur that makes a drawn line as soft as a scanned one."""
    drawn_cover: float = 0.5
    """How far a mineral colour that is drawn, and not copied, hides the paper. Old pigment has worn thin."""
    dark_paper: float = 0.62
    """On a darker ground than this, trees and things get body colour and blacker ink, or they would be lost."""
    boldness: float = 1.2
    """The power to which a drawn tree is raised. In a real painting the trees are the darkest notes."""
    shading: float = 0.45
    """The power of the drawing's tone by which forms are strengthened."""
    vague: tuple[float, float] = 0.025, 0.06
    """Forms with fewer lines than the first, as in `looks_of`, get the drawing's. With the second they get none."""
    bones: float = 0.8
    """The strength of those lines in the foreground."""
    mist: float = 0.7
    """Forms fade where the drawing's tone is less than this share of what is usual on its rock."""


_BLEND = _Blend()
_COLORFULNESS: dict[Style, float] = {"ink": 0.55, "light-crimson": 0.75, "blue-green": 1}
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
    if piece.subject and not piece.is_tree and palette.forms:
        return _rock(piece, stacked(piece, palette, style, progress), area, scale, palette, style)
    has_touches = piece.is_tree and bool(touches_of(palette))
    drawn = (leafless(piece) if has_touches else piece).drawn(scaled(area, scale), scale)
    flat = drawn.flat**_BLEND.boldness if piece.is_tree else drawn.flat
    paint, cover = _inked(flat, palette, scale), _BLEND.drawn_cover * drawn.cover
    if has_touches:
        leaves = leaves_of(piece, area, scale, palette, _ink(palette))
        paint, flat = np.maximum(paint * leaves, _ink(palette)), flat * leaves
    if piece.is_tree:
        grey = (paint @ LUMA)[..., None]
        paint = grey + _COLORFULNESS[palette.style] * (paint - grey)
    lift = _lift(flat, palette, scale) * ((1 - drawn.kept) * (1 - drawn.cover))[..., None]
    return Coat(_covering(paint, cover, palette) * (1 + lift), drawn.kept, cover)


def _rock(piece: Piece, placed: list[Placed], area: Bounds, scale: int, palette: Palette, style: Style) -> Coat:
    """Lay the forms, in the drawing's mist and shade. What is too slight for one, like a spit, is as drawn."""
    drawn, (forms, share) = piece.drawn(area), _laid(placed, area, scale, palette)
    size, body = share.shape[::-1], piece.body(drawn)
    tone = tone_of(drawn.flat) * body / _our_washes(style, palette)[1]
    # A form may stand a little above the drawn skyline, and must not fade there.
    presence = ramp(blur(cv2.dilate(blur(tone, 4), np.ones((17, 17)), anchor=(8, 0)), 2), 0.02, _BLEND.mist) ** 0.7
    # Against the sky, a form that fades away would look out of focus. There it ends as a wash does.
    is_skyline = resized(blur(cv2.dilate(body, np.ones((18, 9)), anchor=(4, 0)) - cv2.erode(body, disc(11)), 3), size)
    hidden = (share + is_skyline * (ramp(share, 0.12, 0.7) - share)) * resized(presence, size)
    # The drawing's broad light and shade make one mountain of many forms.
    broad = (0.2 + sum(blur(tone, sigma) / (blur(body, sigma) + 0.01) for sigma in (4, 11)) / 2) / 1.2
    shade = resized(np.clip(broad, 0.45, 1 if palette.is_mineral else 1.3) ** _BLEND.shading, size)
    paint = strengthened(forms / share[..., None].clip(1e-3), hidden * shade)
    slight = 1 - ramp(blur(cv2.dilate(resized(hidden, body.shape[::-1]), np.ones((25, 25))), 7), 0, 0.6)
    redrawn, lines = _redrawn(piece, drawn, area, scale, palette, style)
    # Near rock that the forms leave as a mere wash would be fog, so there the drawn lines show.
    vague = 1 - ramp(blur(looks_of(resized(paint, body.shape[::-1]))[..., 1], 7), *_BLEND.vague)
    vague *= (1 - slight) * np.interp(piece.subject.distance if piece.subject else 0, (0, 0.5), (_BLEND.bones, 0))
    vague *= not palette.is_in_view  # Beside the painter's own washes, they would be another hand.
    paint += (lines * hidden * resized(vague, size))[..., None] * (np.minimum(palette.ink, paint) - paint)
    paint *= 1 + (redrawn - 1) * resized(slight, size)[..., None]
    # In mineral colours, land has a ground of its own, whatever the colour of the water round it.
    return Coat(paint, np.minimum(resized(drawn.kept, size), 1 - hidden), 0.7 * palette.is_mineral * hidden)


def _redrawn(
    piece: Piece, drawn: Drawn, area: Bounds, scale: int, palette: Palette, style: Style
) -> tuple[np.ndarray, np.ndarray]:
    """Return drawn rock on white, in the painter's washes and ink, and its lines in 0-1. `drawn` is the area at 1×."""
    flat = drawn.flat if scale == 1 else rasterize_figures(piece.figures, scaled(area, scale), scale).flat()
    wash = recolored(_drawn_wash(drawn, palette), _our_washes(style, palette)[0], palette.gamut)
    paint, grey = np.exp(resized(wash, flat.shape[1::-1])), blur(flat @ LUMA, _BLEND.softness * scale**0.5)
    lines = (1 - grey / without_lines(grey, 2 * scale).clip(0.02)).clip(0, 0.9)
    return paint + lines[..., None] * (np.minimum(palette.ink, paint) - paint), lines


def _laid(placed: list[Placed], area: Bounds, scale: int, palette: Palette) -> tuple[np.ndarray, np.ndarray]:
    """Return the forms on white, multiplied by the share of each pixel that they cover, and that share."""
    canvas = np.zeros((scale * area.height, scale * area.width, 4), np.float32)
    for each in placed:
        if (seen := each.bounds.clipped(area)).is_empty:
            continue
        form, part = palette.forms[each.form], canvas[scaled(seen.inside(area), scale).slices]
        pixels = around(palette.sheet(scale), scale * form.x, scale * form.y, scaled(WINDOW, scale))
        paint = _moved(pixels, scale, each, seen, scale, cv2.INTER_CUBIC) / (255 * palette.paper)
        masks = cv2.merge([form.cover, form.core, each.strength * form.load])
        cover, core, load = cv2.split(_moved(masks, 1, each, seen, scale, cv2.INTER_LINEAR))
        paint = (paint * palette.tint(each.form, each.looks)).clip(0.01, None if palette.is_mineral else 1.04)
        paint = strengthened(paint, load)
        # Its rim may hold a sliver of the painting's sky, so that only darkens what it lies on.
        darkest = np.minimum(paint, part[..., :3] + (1 - part[..., 3:]))
        paint = darkest + (core * part[..., 3] + 1 - part[..., 3])[..., None] * (paint - darkest)
        part += cover[..., None] * (np.dstack([paint, np.ones_like(cover)]) - part)
    return canvas[..., :3], canvas[..., 3].copy()


def _moved(window: np.ndarray, zoom: int, to: Placed, seen: Bounds, scale: int, method: int) -> np.ndarray:
    """Return what `seen` shows of a form's window. That has `zoom` pixels to one of the canvas, and this `scale`."""
    stretch = np.array([to.across, to.down])
    first = ((np.subtract(seen[:2], (to.x, to.y)) + 0.5 / scale) / stretch - WINDOW[:2]) * zoom - 0.5
    matrix, size = np.column_stack([np.diag(zoom / scale / stretch), first]), (scale * seen.width, scale * seen.height)
    return cv2.warpAffine(window, matrix, size, flags=method | cv2.WARP_INVERSE_MAP)


def _ink(palette: Palette) -> np.ndarray:
    return palette.ink * min(float(palette.paper @ LUMA) / _BLEND.dark_paper, 1) ** 3


def _inked(flat: np.ndarray, palette: Palette, scale: int) -> np.ndarray:
    """Return a drawing on white as it would look in the painter's ink."""
    return blur(_ink(palette) + (1 - _ink(palette)) * flat, _BLEND.softness * scale**0.5)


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
def _our_washes(style: Style, palette: Palette) -> tuple[Gamut, float]:
    """Return the gamut of the drawing's rock, and its usual tone."""
    rocks = [(drawn, piece.body(drawn) > 0.8) for piece, drawn in typical_rocks(style)]
    tone = float(np.concatenate([tone_of(drawn.flat)[body] for drawn, body in rocks]).mean())
    return Gamut.of(np.concatenate([_drawn_wash(drawn, palette)[body] for drawn, body in rocks])), tone
