"""青绿: azurite and malachite over ochre. The colours were matched to the Thousand Li scroll."""

import numpy as np

from core_models.landscape.drawing.curves import mixed, ramp
from core_models.landscape.drawing.marks.figure import CELL_CHANNELS
from core_models.landscape.drawing.marks.sketch import Color
from core_models.landscape.drawing.mountains.hand import Hand

EARTH = 0.82, 0.75, 0.6
"""赭石, which every slope ends in."""
UMBER = 0.62, 0.47, 0.33
"""赭墨, ochre with ink, for hollows."""
_PLANT_GREEN = 0.56, 0.64, 0.54
"""汁绿, the transparent green that is laid under the stone colours."""
_RECIPES = np.array(
    [
        # A form's hue, the stone colour, how thick that is, and how far down it reaches.
        (0.0, 0.45, 0.5, 0.35, 0.4, 0.55),
        (0.12, 0.5, 0.6, 0.42, 0.8, 0.8),
        (0.3, 0.57, 0.71, 0.53, 1, 0.9),
        (0.45, 0.5, 0.66, 0.52, 1, 0.9),
        (0.6, 0.42, 0.57, 0.53, 0.9, 0.85),
        (0.75, 0.33, 0.5, 0.57, 0.9, 0.7),
        (0.9, 0.27, 0.49, 0.64, 1, 0.7),
        (1.0, 0.21, 0.45, 0.66, 1.05, 0.8),
    ]
)
"""From a slope in plant green and ink alone, through the grades of malachite, to the deepest azurite."""


def _recipe(hand: Hand, hue: float) -> list[float]:
    """The foreground and dry stretches are mostly green, and the rest bluer."""
    grade = hue ** (1.25 - 0.55 * hand.wetness + 2.5 * max(0.2 - hand.distance, 0))
    return [float(np.interp(grade, _RECIPES[:, 0], column)) for column in _RECIPES.T[1:]]


def mineral_of(hand: Hand, hue: float) -> Color:
    red, green, blue, *_ = _recipe(hand, hue)
    return red, green, blue


def turf_of(hand: Hand, hue: float) -> Color:
    """The malachite of level ground, which is paler far off."""
    red, green, blue = mixed((0.33, 0.45, 0.26), (0.5, 0.66, 0.46), np.array(min(0.7 * hue + 0.7 * hand.distance, 1)))
    return red, green, blue


def mineral_cells(hand: Hand, fall: np.ndarray, hue: float, tone: float) -> np.ndarray:
    """The stone colour lies on a plant green, which gives way to ochre. See `washes.rock_cells`."""
    *_, thickness, reach = _recipe(hand, hue)
    cells, upper = np.empty((*fall.shape, CELL_CHANNELS), np.float32), ramp(fall, reach + 0.25, 0.35 * reach)
    cells[..., 0], cells[..., 2] = 1, hand.body * (0.8 + 0.2 * upper) * (1 - 0.3 * hand.haze * (1 - upper))
    cells[..., 1] = tone * hand.body * (0.02 + 0.05 * upper + 0.3 * max(1 - thickness, 0) * ramp(fall, 0.5, 0))
    cells[..., 3:6] = mixed(EARTH, _PLANT_GREEN, upper)
    cells[..., 6] = thickness * (1 - 0.3 * hand.haze) * ramp(fall, 0.85 * reach, 0.02)
    return cells
