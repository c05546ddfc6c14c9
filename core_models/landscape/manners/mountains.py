"""Lays a mountain's passages from far to near, at any scale, and lets its foot go into mist."""

from functools import lru_cache

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import blur, disc, distance_to, wide_blur
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.drawing.outlines import mask_of
from core_models.landscape.manners.afresh import afresh
from core_models.landscape.manners.contours import DEEP, ZOOM
from core_models.landscape.manners.glazing import FAR
from core_models.landscape.manners.hills import TUCK, Hill
from core_models.landscape.manners.palette import Palette
from core_models.landscape.manners.passages import Passage, passages_of
from core_models.landscape.manners.pieces import Piece
from core_models.landscape.manners.quarry import grid_of, sampled
from core_models.landscape.manners.renewal import renewed
from core_models.landscape.manners.washes import strengthened
from core_models.landscape.noise import Noise
from core_models.landscape.painting.sheet import LUMA
from core_models.progress import Progress

_DISTANCES = 0, 0.3, 0.6, 0.85
_MISTS = 0, 0.22, 0.45, 0.6
"""The share of a mountain's height that is in mist at those distances."""
_CONTOURS = 1, 1, 0.6, 0.1
"""And the strength of a contour that is added."""
_PALING = 0.56
"""The share of its paint that a hill loses as it goes behind a nearer one, so that that stands out."""
_KEENNESS = 0.5
"""The power of the unsharp mask. Silk gets less, or its weave would look embossed."""
_CREST = 34
"""A hill's wash is strongest within about so many pixels of its skyline."""


def mountain(
    piece: Piece, area: Bounds, scale: int, palette: Palette, progress: Progress
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return its paint on white, how far it hides what is behind it, and how far it is inland: float32 over `area`."""
    assert piece.land
    presence = sampled(_presence(piece), grid_of(area.inside(piece.bounds), scale))
    if not (passages := passages_of(piece, palette, progress)):
        paint, hides = afresh(piece, area, scale, palette)
        return np.exp(paint * presence[..., None]), hides * ramp(presence, 0, 0.7), hides * presence
    canvas = np.zeros((scale * area.height, scale * area.width, 5), np.float32)
    for passage in passages:
        if not (seen := passage.box.clipped(area)).is_empty:
            left, top, right, bottom = (scale * edge for edge in seen.inside(area))
            _lay(canvas[top:bottom, left:right], passage, seen, scale, palette, piece.land.distance)
    share = canvas[..., 3]
    paint = (canvas[..., :3] + 1e-3) / (share[..., None] + 1e-3)
    # Resampled twice, strokes would look soft.
    grey = (paint @ LUMA).clip(0.02)[..., None]
    keenness = _KEENNESS * (0.3 if palette.is_mineral else 1)
    keener = (blur(grey, 0.3 * scale) / blur(grey, 0.85 * scale))[..., None] ** keenness
    # Meanwhile the colour loses the blotches of a JPEG.
    paint += ramp(share, 0.9, 1)[..., None] * (blur(paint / grey, 0.7 * scale) * grey * keener - paint)
    paint = np.minimum(paint, np.array((1.06, 9, 9) if palette.is_mineral else 1.02, np.float32))
    # A sliver of bare paper at its rim hides nothing, or it would be a halo.
    is_solid = np.maximum(ramp(canvas[..., 4], 0, 0.06), ramp(np.abs(1 - grey[..., 0]), 0.03, 0.25))
    return strengthened(paint, share * presence), share * is_solid * ramp(presence, 0, 0.7), canvas[..., 4] * presence


def _lay(canvas: np.ndarray, passage: Passage, area: Bounds, scale: int, palette: Palette, distance: float) -> None:
    """`canvas` has paint on white times the share of each pixel that it covers, that share, and how far inland."""
    places, cut, hill = passage.places(area, scale) + (0.5 + 0.5j), passage.cut, passage.hill
    planes = sampled(cut.planes, ZOOM * (places - complex(*cut.box[:2])) - (0.5 + 0.5j)) / np.float32(255)
    cover, depth, load, stroke = cv2.split(planes)
    core = ramp(DEEP * depth, 1, 3 if palette.is_mineral else 5)
    tucked, paling, crest = cv2.split(sampled(_shading(hill), grid_of(area.inside(hill.box), scale)))

    paint, under = _painters(passage, places, scale, palette)
    if passage.renewal:
        load = np.maximum(load, ramp(DEEP * depth, 4, 8))
    if distance > FAR:  # In a flat wash, the dots on a crest would be warts.
        cover = cover * ramp(DEEP * depth, 0, 1.6)
    density = palette.glaze.laid(paint, under, passage.density, crest, distance)
    paint = np.minimum(np.exp(density * (load * paling)[..., None]), 1 + core[..., None])
    if palette.is_mineral:  # With its blue cut off, the rim of azurite would be a green line.
        paint += ((1 - core) * (1 - canvas[..., 3]))[..., None] * ((paint @ LUMA)[..., None] - paint)
    stroke = stroke * paling * np.interp(distance, _DISTANCES, _CONTOURS).astype(np.float32)
    paint += stroke[..., None] * (np.minimum(palette.ink, paint) - paint)
    # Its rim may hold a sliver of the painting's sky, so that only darkens what it lies on.
    darkest = np.minimum(paint, canvas[..., :3] + (1 - canvas[..., 3:4]))
    paint = darkest + (core * canvas[..., 3] + 1 - canvas[..., 3])[..., None] * (paint - darkest)
    canvas += (cover * tucked)[..., None] * (
        np.dstack([paint, np.ones_like(cover), np.maximum(ramp(depth, 0.15, 1), canvas[..., 4])]) - canvas
    )


def _painters(passage: Passage, places: np.ndarray, scale: int, palette: Palette) -> tuple[np.ndarray, np.ndarray]:
    """Return a passage's paint on white at places of the sheet, and the glaze's planes there."""
    under = sampled(palette.glaze.planes, places - (0.5 + 0.5j))
    if not (renewal := passage.renewal):
        return _copied(palette.sheet(scale), places, scale, palette), under
    local = places - complex(*renewal.box[:2])
    paint = _copied(renewed(renewal, palette, scale), local, scale, palette)
    # New rock takes the hue beside it, as that of its patches would come in blotches.
    is_new = sampled(renewal.share, local - (0.5 + 0.5j))[..., None]
    under[..., :3] += is_new * (sampled(renewal.wash, local - (0.5 + 0.5j)) - under[..., :3])
    hue = np.exp(under[..., :3] - (under[..., :3] @ LUMA)[..., None])
    return paint + is_new * (hue * (paint @ LUMA)[..., None] - paint), under


def _copied(sheet: np.ndarray, places: np.ndarray, scale: int, palette: Palette) -> np.ndarray:
    """Return the paint at places of the sheet or a part of it, on white."""
    paint = sampled(sheet, scale * places - (0.5 + 0.5j), cv2.INTER_CUBIC) / (255 * palette.paper)
    if palette.is_mineral:  # Where it is redder than its silk, the colour has flaked to its white ground.
        paint /= blur(cv2.dilate(paint[..., 0], disc(scale)), scale).clip(1)[..., None]
    return paint


@lru_cache(32)
def _shading(hill: Hill) -> np.ndarray:
    """Return how much of a hill is left, how much of its paint, and how near its skyline is: float32 (H, W, 3)."""
    tucked = ramp(distance_to(hill.shape & ~hill.nearer), 1.3 * TUCK, 0.7 * TUCK)
    paling = 1 - _PALING * ramp(distance_to(hill.nearer).clip(max=99), 0.25 * min(hill.area, 20000) ** 0.5, 0)
    is_sky = ~np.maximum.accumulate(hill.shape)
    # An even band would look like a bevel, so the wash runs far down in places.
    noise = Noise(hill.area)
    runs = np.exp(0.55 * noise.smooth("runs", hill.box, 22, 60) + 0.2 * noise.smooth("ribs", hill.box, 6, 22))
    crest = ramp(distance_to(is_sky) / runs, min(_CREST, 0.36 * hill.area**0.5), 0).astype(np.float32)
    return cv2.merge([tucked, paling, blur(crest, 1.5)])


@lru_cache(16)
def _presence(piece: Piece) -> np.ndarray:
    """Return how far the mountain is clear of mist, float32 over its bounds. What was erased from its plan is not."""
    assert piece.land
    box, noise = piece.bounds, Noise(piece.land.seed)
    shape, plan = (mask_of(each, box) > 0 for each in (piece.outline, piece.plan))
    presence = np.ones(shape.shape, np.float32)
    mist = np.interp(piece.land.distance, _DISTANCES, _MISTS)
    if depth := float(mist * min(plan.sum(0).max(), 400)):
        rows = np.arange(box.height, dtype=np.float32)[:, None]
        feet = np.where(shape.any(0), box.height - shape[::-1].argmax(0), 0).astype(np.float32)
        feet = wide_blur(cv2.dilate(feet[None], np.ones((1, 61))), 10)
        wisps = noise.smooth("mist", box, 90, int(depth) + 20) + 0.35 * noise.smooth(
            "wisps", box, 37, int(depth) // 3 + 9
        )
        presence = ramp(feet - rows + (0.4 * depth + 3) * wisps, -0.05 * depth, depth).astype(np.float32)
    if piece.land.distance > FAR:  # A flat wash dries unevenly.
        presence *= 0.88 + 0.08 * noise.rough("puddles", box, 16) + 0.04 * noise.smooth("fibres", box, 2, 1)
    if (erased := plan & ~shape).any():
        presence *= 1 - ramp(distance_to(shape), 1, 5) * ramp(distance_to(erased).clip(max=99), 30, 20)
    return presence
