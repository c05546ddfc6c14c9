"""A whole mountain, from back to front."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from core_models.landscape.drawing.curves import ramp, rng_of, xy
from core_models.landscape.drawing.marks import Clip, Figure, Sketch
from core_models.landscape.drawing.mountains import feet, lowland
from core_models.landscape.drawing.mountains.brushwork import paint_form
from core_models.landscape.drawing.mountains.hand import Hand
from core_models.landscape.drawing.mountains.layout import lay_out
from core_models.landscape.drawing.mountains.revision import revise
from core_models.landscape.drawing.mountains.spurs import BACKGROUND, FOREGROUND, MIDDLE_DISTANCE, Detail, Spur
from core_models.landscape.drawing.mountains.terrain import Terrain
from core_models.landscape.drawing.mountains.washes import rock_cells
from core_models.landscape.drawing.outlines import box_of, is_a_bank, is_a_line, mask_of, outlines_of
from core_models.landscape.noise import Noise

_LOFTY = 240
"""A mountain taller than this, in pixels, rises out of cloud unless it is near."""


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
    hand = replace(hand, wetness=seed % 3 / 2)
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
    size, forms = float(terrain.size.max()) + 1, [form for spur in spurs for form in spur.forms]
    if outline != plan:
        edited = Terrain(_beneath_a_line(_polygon(outline)) if is_line else _polygon(outline), largest, terrain)
        terrain, forms = edited, revise(terrain, spurs, edited, lay_out(edited, seed, detail))
    is_near = hand.distance < 0.23
    has_water = has_foot and not is_line and (is_near or size < _LOFTY)
    has_shore = has_water and hand.distance < hand.manner.shores
    mist = 0.7 if is_line else 0.12 if is_near or has_shore else 0.42 + 0.45 * hand.distance
    if hand.lines:
        body = [_ground(terrain, size, hand), *(paint_form(form, hand) for form in forms)]
    else:
        body = [_silhouette(terrain, size, hand, seed)]
    return (
        feet.mist_behind(terrain, size, hand),
        *body,
        feet.mist_at_foot(terrain, seed, size, mist, hand),
        *([lowland.river(planned, seed, hand)] if has_foot and not is_line and hand.manner.water else ()),
        *(lowland.spits(terrain, seed, size, hand) if has_water else ()),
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


def _silhouette(terrain: Terrain, size: float, hand: Hand, seed: int) -> Figure:
    """没骨: a far range is one wet wash, deepest along its crest, with a second brushful under its shoulders."""
    noise, sketch = Noise(seed), Sketch(seed)

    def swell(name: str, period: float) -> np.ndarray:
        places = terrain.edge[:, 0] / period
        knots = np.arange(int(places.min()) - 1, int(places.max()) + 2)
        return np.interp(places, knots, noise.at(name, np.column_stack([knots, 0 * knots])))[:, None]

    rough = 0.055 * size * swell("shoulders", 0.16 * size + 4) + 0.022 * size * swell("notches", 0.04 * size + 2)
    outline = terrain.edge + terrain.facing * rough
    upper = 1 - ramp(terrain.above[::4, ::4], 0, 0.6 * size)
    cells, pigments = np.ones((*upper.shape, 6), np.float32), hand.pigments
    cells[..., 1] = 0.02 * upper
    cells[..., 2] = hand.body * (0.3 + 0.3 * upper)
    cells[..., 3:] = color = pigments.azurite if hand.style == "blue-green" else pigments.indigo
    grid = terrain.corner[0], terrain.corner[1], 4 * terrain.step
    sketch.graded_wash(outline[::2], cells, grid, soft=0.3, mottle=0.4, grain=0.22 * size + 1, rock=True)
    sketch.clip = Clip.BODY
    # The side of the brush is drawn down from the crest, and pigment gathers at the edge as it dries.
    deeper = np.multiply(color, 0.85)
    for crest in terrain.crests:
        for index in np.flatnonzero(np.diff(crest[:, 0] // (0.13 * size + 4))):
            rng = rng_of(seed, "sweep", int(crest[index, 0]))
            _, tilt = terrain.lie(crest[index], 0.4 * size)
            way = (
                xy(rng.choice([-0.6, 1], p=(0.3, 0.7)) * tilt + rng.normal(0, 0.25), 1) * size * rng.uniform(0.25, 0.6)
            )
            path = crest[index] + way * [(0, 0), (0.2, 0.35), (0.55, 0.7), (1, 1)] + rng.normal(0, 0.015 * size, (4, 2))
            width, strength = size * rng.uniform(0.05, 0.2), hand.body * rng.uniform(0.12, 0.45)
            sketch.strokes(
                path, width, strength, shape="wedge", dry=0.3, soft=rng.uniform(0, 0.1) * width, color=deeper
            )
    tide = 0.5 * hand.body * ramp(swell("tide", 0.3 * size + 4)[::2, 0], -0.6, 0.7) * (terrain.facing[::2, 1] < 0)
    sketch.strokes(outline[::2], 2.4, [tide], shape="even", dry=0.2, soft=0.4, color=deeper, smooth=1)
    second = outline + size * (0.2 + 0.24 * swell("second", 0.45 * size + 4)) * (0, 1)
    sketch.wash(second[::2], 0.17 * hand.body, color, soft=0.8, mottle=0.8, grain=0.3 * size + 1)
    return sketch.finish()


def _ground(terrain: Terrain, size: float, hand: Hand) -> Figure:
    """The rock that shows between the forms."""
    fall = 0.35 + np.minimum(1.5 * terrain.depth[::4, ::4] / size, 0.3)
    cells = rock_cells(hand, fall, 0.3, 1)
    cells[..., :3] *= ramp(terrain.depth[::4, ::4], 0.02 * size, 0.08 * size)[..., None]
    cells[..., 1:3] *= 0.6
    return terrain.lay_wash(cells, 4, rock=True)
