"""A new hill in the painter's brushwork: small passages of his own rock, mirrored, bent and set one before another.

Lengths are in the pixels of the painting's palette, and paint is a density: the logarithm of paint over its paper.
"""

from collections.abc import Iterable
from copy import copy
from typing import NamedTuple
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import wide_blur
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.drawing.marks.figure import Land, Subject
from core_models.landscape.drawing.outlines import box_of, outlines_of
from core_models.landscape.editing.crests import edged
from core_models.landscape.editing.shapes import depth_in, grown, mottling
from core_models.landscape.editing.study import Study
from core_models.landscape.manners.contours import ZOOM
from core_models.landscape.manners.mountains import mountain
from core_models.landscape.manners.palette import Palette
from core_models.landscape.manners.passages import passages_of
from core_models.landscape.manners.pieces import Piece
from core_models.landscape.manners.quarry import CELL, around, in_cells
from core_models.landscape.manners.washes import density_of
from core_models.landscape.reading.parts import Part, resized
from core_models.progress import Progress, no_progress

_BEYOND = 20
"""A hill runs on so far past the painting's edge."""
_TILT = 0.03, 0.11
"""The chief passage is sheared by a slope within these. Trees stay upright, but its forms are no longer the same."""
_TRIES, _SOUND = 3, 0.18
"""A shape is painted up to so many times, until less than this share of it is bare, astray or a telltale."""
_SPOILT = 0.35
"""A spur that is worse than this is left out."""
_WAYS = 3
"""So many seeds in a row take different rock."""
_FOOTHILLS = (0.24, 0.52, 0.02), (-0.22, 0.32, 0.08)
"""How far each stands to one side, how tall it is and how far forward, as shares of the hill's size."""
_latest: WeakKeyDictionary[Study, tuple[object, tuple[np.ndarray, np.ndarray]]] = WeakKeyDictionary()
"""The last hill, as a slider asks for it again and again."""


class _Coat(NamedTuple):
    piece: Piece
    paint: np.ndarray
    hides: np.ndarray
    fault: float


def brushwork(
    study: Study, area: Bounds, mask: np.ndarray, is_near: bool, seed: int, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """Return the paint of a hill in the shape of a mask over the area, and how far it hides what is behind it."""
    key = area, mask.tobytes(), is_near, seed
    if study not in _latest or _latest[study][0] != key:
        _latest[study] = key, _painted(study, area, mask, is_near, seed, progress)
    return _latest[study][1]


def _painted(
    study: Study, area: Bounds, mask: np.ndarray, is_near: bool, seed: int, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    scale, rng = study.scale, np.random.default_rng([seed, *area])
    paint, hidden = np.zeros((*mask.shape, 3), np.float32), np.zeros(mask.shape, np.float32)
    if not (small := resized(mask.astype(np.float32), (-(-area.width // scale), -(-area.height // scale))) > 0.5).any():
        return paint, hidden
    palette, telltales = _spared(study.palette)
    worth = _worth(study, area, small, is_near) - 9 * in_cells(telltales)
    # The rock is ranked round a circle, and each seed and try favours another side of that.
    phase = np.arctan2(*(mottling(worth.shape, 22, np.random.default_rng(each)) for each in range(2)))

    def best(shape: np.ndarray, elders: tuple[Piece, ...], turn: int) -> _Coat:
        coats: list[_Coat] = []
        chance = np.random.default_rng([turn, len(elders), *area])
        while len(coats) < _TRIES - bool(elders) and not any(each.fault < _SOUND for each in coats):
            palette.quarry.worth = worth + 0.8 * np.cos(phase + 2.4 * turn + 1.1 * len(coats))
            tilt = 0 if elders else (-1) ** (turn + len(coats)) * chance.uniform(*_TILT)
            coats.append(_coat(shape, tilt, elders, palette, telltales, scale, chance, progress))
        return min(coats, key=lambda each: each.fault)

    # Asked for another way, it leaves alone the rock that the last ways took.
    for earlier in range(seed - seed % _WAYS, seed):
        worth -= 2 * in_cells(_taken([best(small, (), earlier).piece], palette))
    elders: tuple[Piece, ...] = ()
    for shape in [small, *_foothills(small, rng)[: 1 + is_near]]:
        piece, new, hides, fault = best(shape, elders, seed)
        if elders and fault > _SPOILT:
            continue
        new, hides, elders = new[: area.height, : area.width], hides[: area.height, : area.width], (*elders, piece)
        if not palette.is_mineral:
            new, hides = edged(new, hides, study.unit, rng)
        paling = 1 - 0.4 * ramp(depth_in(hides < 0.5), 14 * scale, 0)
        paint = paint * ((1 - hides) * paling)[..., None] + new
        hidden += hides * (1 - hidden)
    return paint, hidden


def _coat(
    shape: np.ndarray,
    tilt: float,
    elders: tuple[Piece, ...],
    palette: Palette,
    telltales: np.ndarray,
    scale: int,
    rng: np.random.Generator,
    progress: Progress,
) -> _Coat:
    """Paint a shape with rock that its elders have not taken."""
    outline = max(outlines_of(np.pad(shape, _BEYOND, "edge").view(np.uint8), (-_BEYOND, -_BEYOND)), key=len)
    # A ridge line is drawn smoothly, but rock rises in shoulders and knobs.
    left, tall = outline[:, 0].min(), min(float(shape.sum(0).max()), 110)
    knobs = np.abs(mottling((1, np.ptp(outline[:, 0]) + 1), 0.45 * tall + 1, rng))[0, outline[:, 0] - left]
    drop = 0.09 * tall * (0.8 - knobs.clip(max=1.5)) * ramp(outline[:, 1].max() - outline[:, 1], 0.1 * tall, 0.4 * tall)
    outline = (outline + np.outer(tilt * outline[:, 0] + drop, (0, 1))).round().astype(np.int32)
    seed = int(rng.integers(2**31))
    land = Land(outline.tobytes(), outline.tobytes(), box_of(outline), len(elders), 0.02, seed, seed)
    piece = Piece((), Subject(False, seed, land), elders=elders)
    on_white, hides, _ = mountain(piece, box := piece.bounds, scale, palette, progress)
    back = np.array([[1, 0, -scale * box.left], [tilt, 1, -scale * box.top]], float)
    size, flags = (scale * shape.shape[1], scale * len(shape)), cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    laid = cv2.warpAffine(np.dstack([density_of(on_white), hides]), back, size, None, flags)
    small = resized(laid, shape.shape[::-1])
    tone = np.abs(small[..., :3]).max(2)
    tone = wide_blur(cv2.morphologyEx(tone, cv2.MORPH_CLOSE, np.ones((5, 5))), 1)
    if palette.is_mineral:  # A summit is blue or green. What is ochre there is the sky of the painting.
        tone = (small[..., 1] - small[..., 0]).clip(0)
    bare = ramp(tone / (np.quantile(tone[shape], 0.7) + 0.02), 0.45, 0.2)
    upper = shape * ramp(shape.cumsum(0) / shape.sum(0).clip(1), 0.9, 0.3)
    fault = float(((bare * upper).sum() + 0.5 * small[..., 3][depth_in(~shape) > 5].sum()) / (upper.sum() + 1))
    own, taken = _taken([piece], palette), _taken(elders, palette)
    fault += float((taken | grown(palette.parts == Part.TREES, 8))[own].sum() / (own.sum() + 1))
    fault += float(5 * telltales[own].sum() / (own.sum() + 1))
    return _Coat(piece, laid[..., :3], laid[..., 3].clip(0, 1), fault)


def _spared(palette: Palette) -> tuple[Palette, np.ndarray]:
    """Return a palette for one hill, and in 0-1 over its sheet what was read as rock but would give a copy away."""
    _ = palette.glaze, palette.quarry  # Once, and not for each copy.
    palette, quarry, is_rock = copy(palette), copy(palette.quarry), palette.parts == Part.ROCK
    palette.quarry, palette.chosen = quarry, {}
    # Thin, level lines that lie close are far roofs, firs or steps. They show only at twice the sheet's size.
    tone = np.log(wide_blur(palette.sheet(2).mean(2, np.float32), 0.6) + 10)
    lines = cv2.morphologyEx(
        cv2.morphologyEx(tone, cv2.MORPH_BLACKHAT, np.ones((5, 1))), cv2.MORPH_OPEN, np.ones((1, 6))
    )
    lines = wide_blur(resized(lines.clip(0, 0.25), is_rock.shape[::-1]), 4.5)
    built = grown(is_rock & (lines > 2.3 * (np.median(lines[is_rock]) + 0.004)), 7) & (not palette.is_mineral)
    quarry.clearance, quarry.hazards = np.minimum(quarry.clearance, depth_in(~built)), quarry.hazards + 2.5 * built
    # A summit that stands out against the sky is what anyone would know again.
    summits = wide_blur(quarry.land * ramp(wide_blur(quarry.sky, 28), 0.3, 0.55), 8)
    # So is a mark that is far blacker than all round it.
    ink = wide_blur(tone := quarry.density.mean(2), 25) - wide_blur(tone, 3)
    landmarks = cv2.dilate(ramp(ink / (ink[is_rock].std() + 0.01), 2.5, 4), np.ones((2 * CELL + 1,) * 2))
    return palette, np.maximum.reduce([built, 0.25 * summits, 0.5 * landmarks])


def _taken(pieces: Iterable[Piece], palette: Palette) -> np.ndarray:
    """Return the pixels of the sheet that these have copied."""
    taken = np.zeros(palette.parts.shape, bool)
    for cut in (passage.cut for piece in pieces for passage in passages_of(piece, palette, no_progress)):
        taken |= around(cut.planes[::ZOOM, ::ZOOM, 1] > 64, Bounds.of(taken).inside(cut.box))
    return taken


def _foothills(mask: np.ndarray, rng: np.random.Generator) -> list[np.ndarray]:
    """Return the shapes of the spurs at the foot of a hill, from far to near."""
    box, (rows, columns) = Bounds.around(mask) or Bounds.of(mask), np.indices(mask.shape)
    side, shapes = rng.choice((-1, 1)), []
    for aside, tall, forward in _FOOTHILLS:
        middle = box.left + box.width * (0.5 + side * aside + rng.uniform(-0.07, 0.07))
        height, foot = min(box.height, box.width / 2) * tall * rng.uniform(0.8, 1.15), box.bottom + forward * box.height
        away = np.abs(columns - middle) / (height * np.where(columns < middle, *rng.permutation((1.15, 2))))
        rise = np.interp(away, (0, 0.15, 0.4, 0.7, 1), (1, 0.92, 0.58, 0.27, 0))
        rise *= 1 + 0.1 * mottling((1, mask.shape[1]), height / 2 + 1, rng)
        if (shape := (rows < foot) & (rows > foot - height * rise)).sum() > 400:
            shapes.append(shape)
    return shapes


def _worth(study: Study, area: Bounds, mask: np.ndarray, is_near: bool) -> np.ndarray:
    """Return the worth of the palette's cells to this hill, which will be seen beside them."""
    palette, quarry = study.palette, study.palette.quarry
    is_rock = in_cells(palette.parts == Part.ROCK) > 0
    corner = palette.crops[0].moved(-area.left // study.scale, -area.top // study.scale)
    covered = in_cells(around(mask, Bounds.of(quarry.land).moved(*corner[:2]))) > 0.5
    beside = ramp(CELL * depth_in(~covered), 130, 30) * covered.any()
    # Rock at the same height in the picture is as far off, so its forms are of the right size.
    rows = CELL * np.arange(len(covered))[:, None] + corner.top - (Bounds.around(mask) or Bounds.of(mask)).bottom
    aloof = np.abs(rows) * study.scale / study.original.area.height
    liking = (0.2 + 0.2 * is_near) * quarry.vigor - 0.8 * beside - 1.5 * aloof
    # Valued below its own worth, rock would be cut small and patched.
    liking += 1 - np.median(liking[is_rock])
    return (np.minimum(quarry.worth, 1.8 * quarry.worth) + liking).astype(np.float32)
