"""What the trees of a layer need to know of it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core_models.landscape.drawing.marks import Figure
from core_models.landscape.drawing.masses import Survey
from core_models.landscape.scene import Thing, TreeChoice
from core_models.landscape.settings import PaintSettings

REACH = 40
"""What stands within this many pixels of a mountain shares its distance."""


@dataclass(frozen=True, eq=False)
class Site:
    labels: np.ndarray
    """uint8 (H, W) of `Label`."""
    land: np.ndarray
    """bool (H, W): the layer's rock, including what its foliage hides."""
    settings: PaintSettings
    choices: tuple[TreeChoice, ...]
    distance_at: Callable[[float, float], float]
    """How far away something that stands at (x, y) is, from 0 (the foreground) to 1 (a pale wash)."""
    buildings: tuple[tuple[Thing, list[Figure]], ...] = ()
    """Those that stand among these trees, each with its figures."""
    depths: tuple[float | None, Survey] | None = None
    """All that `distance_at` depends on: the layer's distance, and the mountains within `REACH` of the point. If it is
    given, the arrays must never change, and trees may be reused."""
