"""What a tree stands on: a ledge of the rock that is there, or a bank of its own."""

from functools import lru_cache

import numpy as np

from core_models.landscape.drawing.marks import Figure, Sketch
from core_models.landscape.drawing.pigments import Pigments
from core_models.landscape.drawing.trees.tree import arcs, xy


@lru_cache(2048)
def draw_ground(seed: int, radius: float, ink: float, is_bank: bool, pigments: Pigments) -> Figure:
    """Return the ground for a crown of this radius, with the tree's foot at the origin."""
    sketch, rng = Sketch(seed), np.random.default_rng([seed, 1])
    line, side = 0.45 * radius**0.33, rng.choice([-1, 1])
    half = (1.5 if is_bank else 0.7) * radius * rng.uniform(0.8, 1.25)
    across = np.array([-0.8, -0.62, -0.4, -0.15, 0.12, 0.4, 0.7, 1.05, 1.5])
    down = np.array([0.25, 0.1, 0.02, -0.04, -0.02, 0.07, 0.13, 0.22, 0.26]) + rng.normal(0, 0.016, 9)
    crest = half * (side * across + 1j * down)
    body = xy(np.append(crest, half * (side * np.array([0.8, 0, -0.6]) + 0.3j)))
    fade = (0, 0.1 * half), (0, (0.42 if is_bank else 0.3) * half)
    sketch.wash(body, 0.5 * ink, pigments.ochre, hide=0.9 if is_bank else 0.5, soft=0.6, fade=fade)
    sketch.wash(body, 0.45 * ink, pigments.malachite, soft=0.6, fade=((0, 0), (0, 0.22 * half)))
    sketch.strokes(xy([crest[4::-1], crest[4:]]), 1.15 * line, 0.62 * ink, dry=0.35)
    starts = np.interp(rng.uniform(1, 6, 7), range(9), crest) + 0.03j * half
    reaches = (0.5 * starts.real + side * 0.2 * half + 0.7j * (0.28 * half - starts.imag)) * rng.uniform(0.5, 1, 7)
    sketch.strokes(arcs(starts, reaches, -0.08 * side), 0.9 * line, rng.uniform(0.15, 0.4, 7) * ink, dry=0.45)
    if is_bank:
        shore = half * (rng.uniform(-1.4, 0.3, 4) * side + 1j * np.array([0.27, 0.29, 0.35, 0.43]))
        lines = arcs(shore, side * half * rng.uniform(0.7, 1.5, 4), rng.normal(0, 0.012, 4))
        sketch.strokes(
            lines, line * np.array([1.2, 2.5, 0.8, 0.7]), ink * np.array([0.5, 0.2, 0.3, 0.2]), shape="leaf", dry=0.3
        )
    moss = np.repeat(np.interp(rng.uniform(0.5, 7, 3), range(9), crest), 3) + rng.normal(0, 1.6 * line, 9)
    sketch.dots(
        xy(moss),
        rng.uniform(1.4, 2.6, 9) * line,
        1.25 * line,
        rng.uniform(0.5, 0.9, 9) * ink,
        angle=rng.normal(1.5, 0.3, 9),
    )
    return sketch.finish()
