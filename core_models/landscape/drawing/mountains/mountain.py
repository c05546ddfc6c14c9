"""A whole mountain, from back to front."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from core_models.landscape.drawing.curves import ramp
from core_models.landscape.drawing.marks import Figure
from core_models.landscape.drawing.mountains import feet, lowland
from core_models.landscape.drawing.mountains.brushwork import paint_form
from core_models.landscape.drawing.mountains.forms import Form
from core_models.landscape.drawing.mountains.hand import Hand
from core_models.landscape.drawing.mountains.layout import lay_out, stepped
from core_models.landscape.drawing.mountains.revision import revise
from core_models.landscape.drawing.mountains.silhouette import silhouette
from core_models.landscape.drawing.mountains.spurs import BACKGROUND, FOREGROUND, MIDDLE_DISTANCE, Detail, Spur
from core_models.landscape.drawing.mountains.terrain import Terrain
from core_models.landscape.drawing.mountains.washes import rock_cells
from core_models.landscape.drawing.outlines import box_of, is_a_bank, is_a_line, mask_of, outlines_of

_LOFTY = 240
"""A mountain taller than this, in pixels, rises out of cloud unless it is near."""
_GIRDLED = 200
"""One taller than this has cloud round its waist, behind its lower spurs."""


@lru_cache(64)
def draw_mountain(
    outline: bytes, plan: bytes, *, seed: int, hand: Hand, largest: float, has_foot: bool
) -> tuple[Figure, ...]:
    """`outline` and `plan` (see `Mass`) are int32 polygons (N, 2), counted from the mass's anchor as the figures are.

    Rock that is taller than `largest` is drawn as one range behind another. Rock that runs off the bottom of
    the paper has no foot, and so no shore.
    """
    if is_a_bank(_polygon(plan)):
        return lowland.sandbar(Terrain(_polygon(outline), plan=Terrain(_polygon(plan))), seed, hand)
    detail = FOREGROUND if hand.distance <= 0.1 else MIDDLE_DISTANCE if hand.distance < 0.5 else BACKGROUND
    rugged, brush = hand.manner.rugged, hand.manner.brush
    detail = replace(
        detail,
        spacing=detail.spacing * brush * (1.5 - 0.35 * rugged),
        pen=detail.pen * brush,
        stones=detail.stones * rugged,
    )
    terrain, spurs, is_line = _planned(plan, seed, detail, largest)
    planned = terrain
    size, forms = float(stepped(terrain.size.max())) + 1, [form for spur in spurs for form in spur.forms]
    if outline != plan:
        edited = Terrain(_beneath_a_line(_polygon(outline)) if is_line else _polygon(outline), largest, terrain)
        terrain, forms = edited, revise(terrain, spurs, edited, lay_out(edited, seed, detail))
    is_near = hand.distance < 0.23
    has_water = has_foot and not is_line and (is_near or size < _LOFTY or hand.manner.water > 0)
    has_shore = has_water and hand.distance < hand.manner.shores
    mist = 0.7 if is_line else 0.12 if is_near or has_shore else 0.28 + 0.45 * hand.distance
    if hand.lines:
        body = [_ground(terrain, size, hand), *(paint_form(form, _wetted(hand, seed, form)) for form in forms)]
        if size > _GIRDLED and detail.has_mist and has_foot and not is_line and not hand.manner.water:
            level = planned.extent[1, 1] // 16 * 16 - 0.42 * size
            lower = {form for spur in spurs if spur.order > level for form in spur.forms}
            place = next((index for index, form in enumerate(forms) if form in lower), None)
            if place is not None:
                body.insert(place + 1, feet.mist_at_waist(terrain, seed, size, level))
                mist = min(mist, 0.28)
    else:
        body = [silhouette(terrain, size, hand, seed)]
    return (
        feet.mist_behind(terrain, size, hand),
        *body,
        feet.mist_at_foot(terrain, seed, size, mist),
        *([lowland.waves(planned, seed, hand)] if has_foot and not is_line and hand.manner.water else ()),
        *(lowland.spits(terrain, seed, size, hand) if has_water else ()),
        *(feet.shore(terrain, seed, size, hand) if has_shore else ()),
    )


@lru_cache(16)
def _planned(plan: bytes, seed: int, detail: Detail, largest: float) -> tuple[Terrain, list[Spur], bool]:
    outline = _polygon(plan)
    is_line = is_a_line(outline)
    terrain = Terrain(_beneath_a_line(outline) if is_line else outline, largest)
    return terrain, lay_out(terrain, seed, detail), is_line


def _wetted(hand: Hand, seed: int, form: Form) -> Hand:
    """The brush is wet over some stretches of a range, and dry over others."""
    x, y = form.flanks[0, 0]
    return replace(hand, wetness=round(1 + math.sin(x / 70 + y / 130 + seed % 44)) / 2)


def _polygon(packed: bytes) -> np.ndarray:
    return np.frombuffer(packed, np.int32).reshape(-1, 2)


def _beneath_a_line(outline: np.ndarray) -> np.ndarray:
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
    fall = 0.35 + np.minimum(1.5 * terrain.depth[::4, ::4] / size, 0.3)
    cells = rock_cells(hand, fall, 0.3, 1)
    cells[..., [0, 1, 2, 6]] *= ramp(terrain.depth[::4, ::4], 0.02 * size, 0.08 * size)[..., None] * (1, 0.6, 0.6, 0)
    return terrain.lay_wash(cells, 4, rock=True)
