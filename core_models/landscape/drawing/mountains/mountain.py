"""A whole mountain, from back to front."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from core_models.landscape.drawing.curves import ramp, rng_of
from core_models.landscape.drawing.marks import Figure
from core_models.landscape.drawing.marks.figure import Subject
from core_models.landscape.drawing.mountains import feet, lowland, outliers
from core_models.landscape.drawing.mountains.boulders import Heap, paint_heap
from core_models.landscape.drawing.mountains.brushwork import paint_form
from core_models.landscape.drawing.mountains.forms import Form
from core_models.landscape.drawing.mountains.hand import Hand
from core_models.landscape.drawing.mountains.layout import lay_out, stepped
from core_models.landscape.drawing.mountains.revision import revise
from core_models.landscape.drawing.mountains.silhouette import paint_silhouette
from core_models.landscape.drawing.mountains.spurs import BACKGROUND, FOREGROUND, MIDDLE_DISTANCE, Detail, Part
from core_models.landscape.drawing.mountains.strand import banks, is_level, strand
from core_models.landscape.drawing.mountains.terrain import Terrain
from core_models.landscape.drawing.mountains.washes import rock_cells
from core_models.landscape.drawing.outlines import box_of, is_a_bank, is_a_line, mask_of, outlines_of

_LOFTY = 240
"""A mountain taller than this, in pixels, rises out of cloud unless it is near."""
_STRANDED = 280
"""One lower than this, with a level foot and open water beside it, has a water's edge under its mist."""
_ATTENDED = 130
"""One taller than this may have guest peaks behind it, unless it is near. Over washed water a low one has, too."""
_GIRDLED = 200
"""One taller than this has cloud round its waist, behind its lower spurs."""


@lru_cache(64)
def draw_mountain(
    outline: bytes, plan: bytes, *, seed: int, hand: Hand, largest: float, has_foot: bool, open_sides: tuple[int, ...]
) -> tuple[Figure, ...]:
    """`outline` and `plan` (see `Mass`) are int32 polygons (N, 2), counted from the mass's anchor as the figures are.

    Rock that is taller than `largest` is drawn as one range behind another. Rock that runs off the bottom of
    the paper has no foot, and so no shore. Spits and guest peaks run out on its `open_sides`, -1 for the left and 1
    for the right.
    """
    if is_a_bank(_polygon(plan)):
        return lowland.sandbar(Terrain(_polygon(outline), plan=Terrain(_polygon(plan))), seed, hand)
    detail = _detail_of(hand)
    planned, parts, is_line = _planned(plan, seed, detail, largest)
    terrain, size = planned, float(stepped(planned.size.max())) + 1
    if outline != plan:
        terrain = Terrain(beneath_a_line(_polygon(outline)) if is_line else _polygon(outline), largest, planned)
        parts = revise(planned, parts, terrain, lay_out(terrain, seed, detail))
    has_foot, is_near, manner = has_foot and not is_line, hand.distance < 0.23, hand.manner
    has_spits = has_foot and (is_near or size < _LOFTY or manner.has_water)
    has_shore = has_spits and (bool(open_sides) or manner.has_water) and hand.distance < manner.shore_distance
    mist = 0.7 if is_line else 0.12 if is_near else 0.28 + 0.45 * hand.distance
    if has_foot and not has_shore:
        heights = terrain.spread(terrain.below)
        parts = [entry for entry in parts if _clears(entry[1], terrain, heights, min(mist, 0.42) * size)]
    if has_shore:
        parts = [(order, _grounded(part, terrain, size)) for order, part in parts]
    body = [_paint(part, hand, seed) for _, part in parts]
    if size > _GIRDLED and detail.has_mist and has_foot:
        level = planned.extent[1, 1] // 16 * 16 - 0.42 * size
        # The cloud lies behind the first of the lower slopes. Boulders before it would have nothing to lie on.
        lower = (index for index, (order, part) in enumerate(parts) if order > level and isinstance(part, Form))
        if (place := next(lower, None)) is not None:
            body.insert(place, feet.mist_at_waist(terrain, seed, size, level))
            mist = min(mist, 0.28)
    # Mist would leave a halo on washed water, and make opaque colour look faded.
    figures = [] if manner.has_water else [feet.mist_behind(terrain, size)]
    if has_foot and not is_near and (size > 50 if manner.has_water else size > _ATTENDED and hand.lines):
        # They keep their lines if it has any. In flat wash they would seem cut from another picture.
        farther = replace(hand, distance=max(hand.distance, min(round(hand.distance + 0.3 - 0.2 * has_shore, 2), 0.6)))
        sides = tuple(side for side in open_sides if rng_of(seed, "has guests", side).random() < manner.guests)
        guests = outliers.guests(planned, terrain, seed, size, sides, detail, has_shore)
        figures += [_paint(form, farther, seed) for form in guests]
    shore = partial(_as_shore, Subject(False, seed))
    spits = shore(lowland.spits(terrain, seed, size, open_sides, hand)) if has_spits else []
    if has_shore and open_sides:
        figures += [*spits, *shore(lowland.apron(terrain, seed, size, hand))]
    figures += [_ground(terrain, size, hand), *body] if hand.lines else body
    if has_shore and not hand.lines:
        return tuple(figures)
    if has_shore:
        if manner.has_water and open_sides:  # Before the headlands, which come farther forward.
            figures += shore(banks(terrain, seed, size, hand))
        return *figures, *(_paint(part, hand, seed) for part in outliers.headlands(terrain, seed, size, detail))
    if not (hand.shores and has_foot and open_sides and size < _STRANDED and is_level(planned)):
        return *figures, feet.mist_at_foot(terrain, seed, size, mist), *spits
    mist *= 0.5 if hand.lines else 0.8
    edge = strand(terrain, seed, size, hand, 0.3 * mist * size)
    return *figures, feet.mist_at_foot(terrain, seed, size, mist), *spits, *shore(edge)


def _as_shore(subject: Subject, figures: Iterable[Figure]) -> list[Figure]:
    """A manner paints the mountain anew, and keeps these."""
    return [figure.of(subject) for figure in figures]


def _grounded(part: Part, terrain: Terrain, size: float) -> Part:
    """A form whose flanks both come down to the foot stands on the shore."""
    if isinstance(part, Heap) or terrain.at(terrain.below, part.flanks[:, -1] - (0, 2)).max() > 0.1 * size:
        return part
    return replace(part, grounded=bool(np.ptp(part.flanks[:, -1, 1]) < 0.2 * part.width))


def _clears(part: Part, terrain: Terrain, heights: np.ndarray, mist: float) -> bool:
    """A narrow top that barely cleared the mist would float by itself, above all on the skyline."""
    if isinstance(part, Form) and part.width > 1.5 * mist:
        return True
    top = _top_of(part)
    return bool(terrain.at(heights, top) > (0.9 if terrain.at(terrain.depth, top) < 4 else 0.65) * mist)


def _top_of(part: Part) -> np.ndarray:
    return part.flanks[0, 0] if isinstance(part, Form) else part.stones[0, :2]


def _detail_of(hand: Hand) -> Detail:
    detail = FOREGROUND if hand.distance <= 0.1 else MIDDLE_DISTANCE if hand.distance < 0.55 else BACKGROUND
    rugged, brush, sweep = hand.manner.rugged, hand.manner.brush, hand.manner.sweep
    return replace(
        detail,
        spacing=detail.spacing * (1.22 * sweep**0.7 if hand.lines else 1.6),
        sweep=sweep,
        has_mist=detail.has_mist and not hand.manner.has_water,
        pen=detail.pen * brush,
        stones=detail.stones * rugged**1.5,
        boulder=detail.boulder * brush**0.7,
    )


@lru_cache(16)
def _planned(plan: bytes, seed: int, detail: Detail, largest: float) -> tuple[Terrain, list[tuple[float, Part]], bool]:
    outline = _polygon(plan)
    is_line = is_a_line(outline)
    terrain = Terrain(beneath_a_line(outline) if is_line else outline, largest)
    return terrain, lay_out(terrain, seed, detail), is_line


def _paint(part: Part, hand: Hand, seed: int) -> Figure:
    """The brush is wet over some stretches of a range, and dry over others."""
    x, y = _top_of(part)
    hand = replace(hand, wetness=round(1 + math.sin(x / 70 + y / 130 + seed % 44)) / 2)
    if isinstance(part, Heap):
        return paint_heap(part, hand)
    return paint_form(part, hand) if hand.lines else paint_silhouette(part, hand)


def _polygon(packed: bytes) -> np.ndarray:
    return np.frombuffer(packed, np.int32).reshape(-1, 2)


def beneath_a_line(outline: np.ndarray) -> np.ndarray:
    """A thin stroke that rises and falls is meant as a ridge. Return it with a body beneath."""
    width, height = np.ptp(outline, axis=0) + 1
    drop = int(min(0.5 * height, 0.3 * width))
    box = box_of(outline).grown(drop)
    swept = mask_of(outline, box)
    for shift in np.diff(np.minimum(2 ** np.arange(15), drop + 1)):
        swept[shift:] |= swept[: len(swept) - shift].copy()
    return max(outlines_of(swept, box[:2]), key=len)


def _ground(terrain: Terrain, size: float, hand: Hand) -> Figure:
    """The rock that shows between the forms."""
    below, depth = terrain.below[::4, ::4] / size, terrain.depth[::4, ::4] / size
    cells = rock_cells(hand, 0.35 + 0.65 * ramp(below, 0.5, 0), 0.3, 1)
    cells[..., 1] += 0.25 * hand.manner.shade * hand.body * ramp(below, 0.3, 0)
    # It keeps back from the skyline, which dips inside the outline, but runs down to the foot.
    cells[..., [0, 1, 2]] *= ramp(depth - 0.06 * ramp(below, 0.03, 0.2), 0, 0.04)[..., None]
    cells[..., 6] = 0
    return terrain.lay_wash(cells, 4, rock=True)
