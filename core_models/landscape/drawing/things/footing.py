"""The ground that a building stands on: a shoulder of the rock, or a low bank where there is none."""

from functools import lru_cache

import numpy as np

from core_models.landscape.drawing.curves import rng_of, xy
from core_models.landscape.drawing.marks import Figure
from core_models.landscape.drawing.marks.figure import Subject
from core_models.landscape.drawing.mountains.brushwork import paint_form
from core_models.landscape.drawing.mountains.forms import Form, FormKind, flank
from core_models.landscape.drawing.mountains.hand import Hand
from core_models.landscape.drawing.water import ripples
from core_models.landscape.scene import Thing


def draw_footing(thing: Thing, half: float, land: np.ndarray | None, hand: Hand) -> list[Figure]:
    """Return ground that reaches `half` pixels to each side of a thing, and down to the `land`, bool (H, W)."""
    drops = [0.0, 0.0]
    if land is not None:
        top = int(np.clip(thing.y, 0, len(land) - 1))
        for side, x in enumerate((thing.x - 0.9 * half, thing.x + 0.9 * half)):
            below = land[top : top + int(1.1 * half) + 1, int(np.clip(x, 0, land.shape[1] - 1))]
            drops[side] = round(0.4 + (below.argmax() / half if below.any() else 0.8), 1)
    return [figure.moved(thing.x, thing.y) for figure in _draw(thing.seed, max(half, 4), (drops[0], drops[1]), hand)]


@lru_cache(256)
def _draw(seed: int, half: float, drops: tuple[float, float], hand: Hand) -> list[Figure]:
    """`drops` is the height of the face at its left and right ends, as shares of `half`. A bank has none."""
    rng, is_bank, pen = rng_of(seed, "footing"), not any(drops), round(max(0.36 * half**0.3, 0.6), 1)
    kind: FormKind = "bank" if is_bank else "slope"
    height, outwards = half * max(*drops, 0.35), 1 if drops[1] > drops[0] else -1
    subject = Subject(False, seed)

    def fold(left: np.ndarray, right: np.ndarray) -> Figure:
        form = Form(kind, int(rng.integers(2**31)), Form.pack(left, right), pen, 1.1, 0.6, rng.uniform(0.3, 0.7))
        return paint_form(form, hand).of(subject)

    # A level top runs behind the building, and falls away more steeply on the side that faces out.
    flanks = []
    for side in (-1, 1):
        run = 1.2 if is_bank else 0.55 if side == outwards else 1.0
        top = half * np.array([(0, -0.28), (0.65, -0.25), (0.97, -0.1)])
        face = xy(half, 0) + np.array([(0.12, 0.1), (0.4, 0.5), (1, 1)]) * (run * max(height, half), height)
        flanks.append(np.vstack([top, face]) * (side, 1))
    figures = [fold(*flanks)]
    # Folds that lean one way cross its face. Lines that spread from its top would make it a stump.
    for across, down in ((-0.75, 0.08), (0.2, 0.55)):
        apex = xy(outwards * (across + rng.uniform(-0.15, 0.15)) * half, 0.08 * half + down * height)
        reaches = (side * half * (1.7 if side == outwards else 0.55) for side in (-1, 1))
        figures.append(fold(*(flank(rng, apex, reach, 0.8 * height, 0.45) for reach in reaches)))
    return [*figures, ripples(rng, hand, xy(0, 1.3 * height), 1.5 * half, pen)] if is_bank else figures
