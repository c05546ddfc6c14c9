"""A whole mountain, from back to front."""

from functools import lru_cache

import cv2
import numpy as np

from core_models.landscape.drawing.curves import ramp
from core_models.landscape.drawing.marks import Figure, Sketch
from core_models.landscape.drawing.masses import box_of, mask_of, outlines_of
from core_models.landscape.drawing.mountains import feet
from core_models.landscape.drawing.mountains.brushwork import paint_form
from core_models.landscape.drawing.mountains.hand import Hand
from core_models.landscape.drawing.mountains.layout import lay_out
from core_models.landscape.drawing.mountains.terrain import Terrain
from core_models.landscape.drawing.mountains.washes import rock_cells

_FOREGROUND, _BACKGROUND = 0.1, 0.6
_SHORE_DISTANCE = 0.33
"""Nearer mountains stand in water, and farther ones in mist."""


@lru_cache(256)
def draw_mountain(outline: bytes, seed: int, hand: Hand, largest: float) -> tuple[Figure, ...]:
    """`outline` is an int32 polygon (N, 2). It and the figures are counted from the mass's anchor.

    Rock that is taller than `largest` is drawn as one range behind another.
    """
    polygon = np.frombuffer(outline, np.int32).reshape(-1, 2)
    body = _beneath_a_line(polygon)
    terrain = Terrain(polygon if body is None else body, largest)
    size = 2 ** (round(2 * np.log2(terrain.size.max() + 1)) / 2)
    boldness = 1.5 if hand.distance <= _FOREGROUND else 1 if hand.distance < _BACKGROUND else 2.2
    figures = [feet.mist_behind(terrain, size), _ground(terrain, size, hand)]
    figures += [paint_form(form, hand) for form in lay_out(terrain, seed, boldness)]
    has_shore = hand.distance < _SHORE_DISTANCE and body is None
    figures.append(
        feet.mist_at_foot(
            terrain, seed, size, 0.12 if has_shore else max(0.25 + 0.5 * hand.distance, 0.7 * (body is not None))
        )
    )
    if has_shore:
        figures += feet.shore(terrain, seed, size, hand)
    return tuple(figures)


def _beneath_a_line(outline: np.ndarray) -> np.ndarray | None:
    """A thin stroke that rises and falls is meant as a ridge. Return it with a body beneath, or None for other rock."""
    width, height = np.ptp(outline, axis=0) + 1
    thickness = 2 * cv2.contourArea(outline) / (cv2.arcLength(outline, True) + 1) + 1
    if thickness > 0.22 * min(width, height):
        return None
    drop = int(min(0.5 * height, 0.3 * width))
    box = box_of(outline).grown(drop)
    swept = cv2.dilate(mask_of(outline, box), np.ones((drop + 1, 1), np.uint8), anchor=(0, drop))
    return max(outlines_of(swept, box[:2]), key=len)


def _ground(terrain: Terrain, size: float, hand: Hand) -> Figure:
    """The rock that shows between the forms."""
    sketch = Sketch()
    fall = 0.35 + 0.4 * terrain.above[::4, ::4] / size
    cells = rock_cells(hand, fall, 0.3, 1)
    cells[..., :3] *= ramp(terrain.depth[::4, ::4], 0.02 * size, 0.08 * size)[..., None]
    sketch.graded_wash(terrain.edge, cells, (*terrain.corner, 4 * terrain.step), rock=True)
    return sketch.finish()
