"""After a small edit, a mountain keeps its forms. It trims those that were cut, and takes new ones for new rock."""

from dataclasses import replace

import numpy as np

from core_models.landscape.drawing.mountains.boulders import Heap
from core_models.landscape.drawing.mountains.forms import Form
from core_models.landscape.drawing.mountains.spurs import Part
from core_models.landscape.drawing.mountains.terrain import Terrain

_SLACK = 3
"""How many pixels farther outside the rock a form may come to lie."""


def revise(
    plan: Terrain, planned: list[tuple[float, Part]], terrain: Terrain, fresh: list[tuple[float, Part]]
) -> list[tuple[float, Part]]:
    """Return parts for `terrain`, as `lay_out` does, chosen from its own layout and from that of its plan."""

    def strays(part: Part, own: Terrain, other: Terrain) -> np.ndarray:
        """Which of its points, or of its boulders, lie on rock that only its own terrain has."""
        points = part.flanks if isinstance(part, Form) else part.stones[:, :2] - part.stones[:, 3:] * (0, 0.5)
        return other.at(other.depth, points) < np.minimum(own.at(own.depth, points), 0) - _SLACK

    chosen: list[tuple[float, Part]] = []
    for order, part in planned:
        is_cut = strays(part, plan, terrain)
        if not is_cut.any():
            chosen.append((order, part))
        elif is_cut.mean() >= 0.7:
            continue
        elif isinstance(part, Heap):
            chosen.append((order, replace(part, packed=Heap.pack(part.stones[~is_cut]))))
        else:
            flanks = part.flanks.copy()
            flanks[is_cut] = terrain.confine(flanks[is_cut], 0)
            chosen.append((order, replace(part, packed=flanks.astype(np.float32).round(1).tobytes())))
    for order, part in fresh:
        is_new = strays(part, terrain, plan)
        if is_new.any():
            # Unless it rises from the new rock, it goes behind the rest, and so shows only there.
            chosen.append((order - (0 if is_new.flat[0] else 1e6), part))
    return sorted(chosen, key=lambda entry: entry[0])
