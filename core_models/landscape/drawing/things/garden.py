"""The small trees among which a building is sunk, as those of the Thousand Li scroll are."""

from core_models.landscape.classes import Label
from core_models.landscape.drawing.curves import rng_of
from core_models.landscape.drawing.marks import Figure
from core_models.landscape.drawing.pigments import Pigments
from core_models.landscape.drawing.trees.grove import draw_tree
from core_models.landscape.drawing.trees.tree import Tree
from core_models.landscape.scene import Thing

_PLACES = ((-0.82, -0.12, 0.3), (-0.45, -0.22, 0.42), (0.7, -0.16, 0.33), (-0.98, 0.06, 0.19), (0.9, 0.1, 0.15))
"""Where each stands and the radius of its crown, as shares of half the ground's width."""


def draw_garden(thing: Thing, half: float, pigments: Pigments) -> tuple[list[Figure], list[Figure]]:
    """Return the trees behind a building and those before it, on ground that reaches `half` pixels to each side."""
    rng, side = rng_of(thing.seed, "garden"), -1 if thing.flipped != bool(thing.seed % 2) else 1
    behind: list[Figure] = []
    before: list[Figure] = []
    for index, (across, down, share) in enumerate(_PLACES):
        radius = max(round(share * half * rng.uniform(0.85, 1.15)), 3)
        foot = complex(round(rng.normal(0, 0.25) * radius), round(radius * (1.5 if down > 0 else 2.5)))
        species, label = "pine" if index == 1 else "broadleaf", Label.COOL if down > 0 else Label.NEUTRAL
        tree = Tree(species, label, int(rng.integers(2**31)), (radius,) * 16, foot, foot.real, 0.95, True)
        place = complex(thing.x + side * across * half, thing.y + down * half) - foot
        (before if down > 0 else behind).append(draw_tree(tree, pigments, 0).moved(place.real, place.imag))
    return behind, before
