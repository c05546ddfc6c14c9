"""A whole mountain, from back to front."""

from functools import lru_cache

import numpy as np

from core_models.landscape.drawing.curves import ramp
from core_models.landscape.drawing.marks import Figure
from core_models.landscape.drawing.mountains import feet
from core_models.landscape.drawing.mountains.brushwork import paint_form
from core_models.landscape.drawing.mountains.hand import Hand
from core_models.landscape.drawing.mountains.layout import lay_out
from core_models.landscape.drawing.mountains.revision import revise
from core_models.landscape.drawing.mountains.spurs import BACKGROUND, FOREGROUND, MIDDLE_DISTANCE, Detail, Spur
from core_models.landscape.drawing.mountains.terrain import Terrain
from core_models.landscape.drawing.mountains.washes import rock_cells
from core_models.landscape.drawing.outlines import box_of, is_a_line, mask_of, outlines_of

_SHORE = 0.33
"""Nearer mountains stand in water, and farther ones in mist."""


@lru_cache(64)
def draw_mountain(outline: bytes, plan: bytes, *, seed: int, hand: Hand, largest: float) -> tuple[Figure, ...]:
    """`outline` and `plan` (see `Mass`) are int32 polygons (N, 2), counted from the mass's anchor as the figures are.

    Rock that is taller than `largest` is drawn as one range behind another.
    """
    detail = FOREGROUND if hand.distance <= 0.1 else MIDDLE_DISTANCE if hand.distance < 0.6 else BACKGROUND
    terrain, spurs, is_line = _planned(plan, seed, detail, largest)
    size, forms = float(terrain.size.max()) + 1, [form for spur in spurs for form in spur.forms]
    if outline != plan:
        edited = Terrain(_beneath_a_line(_polygon(outline)) if is_line else _polygon(outline), largest, terrain)
        terrain, forms = edited, revise(terrain, spurs, edited, lay_out(edited, seed, detail))
    has_shore = hand.distance < _SHORE and not is_line
    mist = 0.12 if has_shore else 0.7 if is_line else 0.25 + 0.5 * hand.distance
    return (
        feet.mist_behind(terrain, size),
        _ground(terrain, size, hand),
        *(paint_form(form, hand) for form in forms),
        feet.mist_at_foot(terrain, seed, size, mist),
        *(feet.shore(terrain, seed, size, hand) if has_shore else ()),
    )


@lru_cache(16)
def _planned(plan: bytes, seed: int, detail: Detail, largest: float) -> tuple[Terrain, list[Spur], bool]:
    outline = _polygon(plan)
    is_line = is_a_line(outline)
    terrain = Terrain(_beneath_a_line(outline) if is_line else outline, largest)
    return terrain, lay_out(terrain, seed, detail), is_line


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
    cells[..., :3] *= ramp(terrain.depth[::4, ::4], 0.02 * size, 0.08 * size)[..., None]
    cells[..., 1:3] *= 0.6
    return terrain.lay_wash(cells, 4, rock=True)
