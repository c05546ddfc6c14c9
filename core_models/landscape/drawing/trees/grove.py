"""Stands a layer's trees on their ground, and draws them from far to near."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

import numpy as np

from core_models.landscape.classes import Label
from core_models.landscape.drawing.marks import Figure
from core_models.landscape.drawing.pigments import Pigments, pigments_for
from core_models.landscape.drawing.site import Site
from core_models.landscape.drawing.trees.choices import find_patches
from core_models.landscape.drawing.trees.ground import draw_ground, draw_mist, draw_reserve
from core_models.landscape.drawing.trees.planting import SIGNS, Plot, plant
from core_models.landscape.drawing.trees.species import DRAWERS
from core_models.landscape.drawing.trees.tree import Brush, Tree

Ground = Literal["rock", "bank", "hidden"]
"""What is at a foot: rock, nothing so that a bank is needed, or other foliage."""
_FAR = 0.7
"""Beyond this distance, a tree that is left to the seed is only a sign."""


def draw_trees(site: Site) -> list[Figure]:
    """Return the figures for all of a layer's foliage, from far to near. Unchanged trees come from a cache."""
    pigments, placed = pigments_for(site.settings), []
    for patch in find_patches(site.labels):
        choice = patch.choice(site.choices)
        for plot in plant(patch, choice, site.settings):
            x, y = patch.bounds.left + plot.x, patch.bounds.top + plot.y
            if plot.bank:  # Guests follow their host, which comes first.
                step, ground = _find_ground(site, plot, x, y)
            foot = plot.foot + step
            distance = round(site.distance_at(x + foot.real, y + foot.imag) * 8) / 8
            species = _species(plot, ground, is_far=distance > _FAR and choice.species == "auto")
            ink = round(plot.ink * (1 - 0.6 * distance**2), 2)
            tree = Tree(species, patch.label, plot.seed, plot.reach, foot, plot.foot.real, ink, ground != "hidden")
            placed += [(y + level, x, figure.moved(x, y)) for level, figure in _figures(tree, plot, ground, pigments)]
    return [figure for *_, figure in sorted(placed, key=lambda entry: entry[:2])]


def _species(plot: Plot, ground: Ground, is_far: bool) -> str:
    if plot.species == "dots":  # Dots are moss or scrub, and cannot stand by themselves.
        return "distant" if ground == "bank" and plot.bank > 2 else "dots"
    return "distant" if is_far else plot.species if plot.species in DRAWERS else "broadleaf"


def _figures(tree: Tree, plot: Plot, ground: Ground, pigments: Pigments) -> Iterator[tuple[float, Figure]]:
    """Yield a tree and what goes with it, each with the height on the canvas that decides its turn."""
    x, y = tree.foot.real, tree.foot.imag
    yield -np.inf, draw_reserve(tree.reach, tree.foot)
    yield y, _draw_tree(tree, pigments)
    needs_ground = tree.species != "dots" if ground == "bank" else ground == "rock" and tree.species not in SIGNS
    if plot.in_mist:
        yield y + 0.45 * plot.bank, draw_mist(plot.bank).moved(0, y)
    elif plot.bank and needs_ground:
        yield y - 0.6 * plot.bank, draw_ground(tree.seed, plot.bank, tree.ink, ground == "bank", pigments).moved(x, y)


@lru_cache(4096)
def _draw_tree(tree: Tree, pigments: Pigments) -> Figure:
    brush = Brush(tree, pigments)
    DRAWERS[tree.species](brush)
    return brush.sketch.finish()


def _find_ground(site: Site, plot: Plot, x: int, y: int) -> tuple[complex, Ground]:
    """Return how far the foot must move, and what it then stands on."""
    usual, tall = plot.foot, plot.reach[4] + plot.reach[12]
    bole = max(usual.imag - plot.reach[4], 0)
    height, width = site.labels.shape
    column, row = int(np.clip(x + usual.real, 0, width - 1)), int(y + usual.imag)
    if row >= height or site.labels[row, column] >= Label.FREEHAND:
        return 0, "hidden"
    if site.land[row, column]:
        return 0, "rock"
    # The trunk stretches, shortens or leans out from a cliff to reach rock that is near.
    offsets = np.add.outer(np.linspace(-0.45, 0.45, 13) * tall, 1j * np.linspace(-0.4 * bole, 0.5 * tall, 12)).ravel()
    feet = (usual + offsets[np.argsort(np.abs(offsets + 0.5 * offsets.real), kind="stable")]).round()
    columns, rows = (x + feet.real).astype(int).clip(0, width - 1), (y + feet.imag).astype(int).clip(0, height - 1)
    firm = site.land[rows, columns] & site.land[(rows - 2).clip(0), columns]
    return (complex(feet[firm.argmax()]) - usual, "rock") if firm.any() else (0, "bank")
