"""水脚: the wooded banks that tie a foot to washed water."""

import numpy as np

from core_models.landscape.drawing.curves import at_shares, xy
from core_models.landscape.drawing.marks import Figure, Sketch
from core_models.landscape.drawing.mountains import growth
from core_models.landscape.drawing.mountains.brushwork import paint_form
from core_models.landscape.drawing.mountains.forms import Form, flank
from core_models.landscape.drawing.mountains.hand import Hand
from core_models.landscape.drawing.mountains.terrain import Terrain


def banks(terrain: Terrain, seed: int, size: float, hand: Hand) -> list[Figure]:
    """Long, low banks that lie across a foot, each with a belt of trees behind its brow. From back to front."""
    reach, pen, figures = 7 * size**0.5, round(1 - 0.4 * hand.distance, 1), []
    for place, rng in sorted(terrain.along_foot(seed, "bank", 1.3 * reach), key=lambda entry: entry[0][1]):
        height, side = reach * rng.uniform(0.08, 0.14), rng.choice([-1, 1])
        apex = place + xy(0, 0.13 * reach - height)
        long, short = (flank(rng, apex, run * side * reach * rng.uniform(0.7, 1.2), height, 0) for run in (0.9, -0.4))
        packed, hue = Form.pack(*(short, long)[::side]), round(rng.choice([0.15, 0.3, 0.9]), 1)
        belt, count = Sketch(int(rng.integers(251))), int(0.12 * reach) + 1
        roots = at_shares(np.vstack([short[4:0:-2], long[:13]]), (np.arange(count) + rng.random(count)) / count)
        growth.grove(belt, rng, hand, roots + xy(0, 1), 1.5 * pen)
        bank = Form("bank", int(rng.integers(2**31)), packed, pen, 1, 0.4, hue)
        figures += [belt.finish(), paint_form(bank, hand)]
    return figures
