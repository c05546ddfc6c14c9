"""Water: ripples and falls."""

import numpy as np

from core_models.landscape.drawing.curves import Rng
from core_models.landscape.drawing.marks import Figure, Sketch
from core_models.landscape.drawing.mountains.hand import Hand


def ripples(rng: Rng, hand: Hand, shore: np.ndarray, reach: float, pen: float) -> Figure:
    """A breath of wash under a shore, and a few level lines that thin out with distance from it."""
    sketch, along = Sketch(int(rng.integers(251))), np.linspace(-1, 1, 7)
    count = rng.integers(2, 6)
    out = rng.exponential(0.16, (count, 1)).clip(max=0.5)
    xs = rng.normal(0, 0.4, (count, 1)) + along * rng.uniform(0.25, 0.8, (count, 1))
    ys = out + 0.012 * np.sin(along * 5 + rng.uniform(0, 6, (count, 1)))
    paths = shore + reach * np.dstack([xs, ys])
    color = hand.pigments.indigo
    sketch.strokes(paths[:2], 0.14 * reach, 0.2 * hand.body, shape="leaf", dry=0.2, soft=0.06 * reach, color=color)
    sketch.strokes(paths, 0.9 * pen, hand.lines * (0.42 - 0.5 * out[:, 0]), shape="leaf", dry=hand.manner.dry)
    return sketch.finish()
