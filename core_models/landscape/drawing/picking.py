"""Which mountain is seen at a point. Its guest peaks and shores lie outside its labels, so the drawing is asked."""

from collections.abc import Iterable

import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.drawing.composition import draw_masses
from core_models.landscape.drawing.marks import Figure, rasterize_figures
from core_models.landscape.drawing.masses import mass_at
from core_models.landscape.scene import Mass, Scene

_FAINTEST = 0.015
"""A mountain that changes the paper's tone by less than this is not seen."""


def mountain_at(scene: Scene, indices: Iterable[int], x: float, y: float) -> tuple[int, Mass] | None:
    """Return the mountain of these layers that shows most at a point, with its layer's index.

    Where none shows, as in mist, it is the nearest whose outline holds the point.
    """
    window, layers = Bounds(int(x), int(y), int(x) + 1, int(y) + 1).grown(2), sorted(indices, reverse=True)
    found = next(((index, mass) for index in layers if (mass := mass_at(scene.layers[index], x, y))), None)
    nearer: list[Figure] = []
    seen, most = rasterize_figures(nearer, window).flat(), _FAINTEST
    for index in layers:
        for mass, _, figures in reversed(draw_masses(scene.layers[index], scene.settings)):
            nearer = [figure for figure in figures if figure.bounds.meets(window)] + nearer
            without, seen = seen, rasterize_figures(nearer, window).flat()
            if (change := float(np.abs(seen - without).max(2).mean())) > most:
                found, most = (index, mass), change
    return found
