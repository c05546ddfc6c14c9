"""After a small edit, a mountain keeps its forms. It trims those that were cut, and takes new ones for new rock."""

from dataclasses import replace

import numpy as np

from core_models.landscape.drawing.mountains.forms import Form
from core_models.landscape.drawing.mountains.spurs import Spur
from core_models.landscape.drawing.mountains.terrain import Terrain

_SLACK = 3
"""How many pixels farther outside the rock a form may come to lie."""


def revise(plan: Terrain, planned: list[Spur], terrain: Terrain, fresh: list[Spur]) -> list[Form]:
    """Return forms for `terrain`, from back to front, chosen from its own layout and from that of its plan."""

    def strays(form: Form, own: Terrain, other: Terrain) -> np.ndarray:
        """Which of its points lie on rock that only its own terrain has."""
        return other.at(other.depth, form.flanks) < np.minimum(own.at(own.depth, form.flanks), 0) - _SLACK

    chosen = []
    for spur in planned:
        for form in spur.forms:
            is_cut = strays(form, plan, terrain)
            if not is_cut.any():
                chosen.append((spur.order, form))
            elif is_cut.mean() < 0.7:
                flanks = form.flanks.copy()
                flanks[is_cut] = terrain.confine(flanks[is_cut], 0)
                chosen.append((spur.order, replace(form, packed=flanks.astype(np.float32).round(1).tobytes())))
    for spur in fresh:
        for form in spur.forms:
            is_new = strays(form, terrain, plan)
            if is_new.any():
                # Unless it rises from the new rock, it goes behind the rest, and so shows only there.
                chosen.append((spur.order - (0 if is_new[0, 0] else 1e6), form))
    return [form for _, form in sorted(chosen, key=lambda entry: entry[0])]
