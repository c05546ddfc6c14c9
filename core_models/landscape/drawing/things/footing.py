"""The ground that a building stands on: a ledge that juts from the rock, or a low bank where there is none."""

from functools import lru_cache

import numpy as np

from core_models.landscape.drawing.curves import at_shares, wander
from core_models.landscape.drawing.marks import Figure, Sketch
from core_models.landscape.drawing.pigments import Pigments, pigments_for
from core_models.landscape.scene import Thing
from core_models.landscape.settings import PaintSettings, Style

_COATS: dict[Style, tuple[float, float]] = {
    "ink": (0.3, 0.2),
    "light-crimson": (0.13, 0.14),
    "blue-green": (0.12, 0.95),
}
"""The strength of the ink wash and of the green on a ledge, matched by eye to each manner's rock."""


def draw_footing(thing: Thing, half: float, land: np.ndarray | None, settings: PaintSettings) -> Figure:
    """Return ground that reaches `half` pixels to each side of a thing, and down to the `land`, bool (H, W)."""
    drops = [0.0, 0.0]
    if land is not None:
        top = int(np.clip(thing.y, 0, len(land) - 1))
        for side, x in enumerate((thing.x - 0.9 * half, thing.x + 0.9 * half)):
            below = land[top : top + int(1.1 * half) + 1, int(np.clip(x, 0, land.shape[1] - 1))]
            drops[side] = round(0.45 + (below.argmax() / half if below.any() else 0.6), 1)
    figure = _draw(thing.seed % 2**32, half, (drops[0], drops[1]), settings.style, pigments_for(settings))
    return figure.moved(thing.x, thing.y)


@lru_cache(256)
def _draw(seed: int, half: float, drops: tuple[float, float], style: Style, pigments: Pigments) -> Figure:
    """`drops` is the height of the face at its left and right ends, as shares of `half`. A bank has none."""
    sketch, rng = Sketch(seed), np.random.default_rng([seed, 3])
    (shade, green), line, is_bank = _COATS[style], 0.42 * half**0.3, not any(drops)
    across = np.linspace(-1, 1, 25)
    rim = np.column_stack([across, 0.14 - 0.26 * np.abs(across) ** 4 + 0.085 * wander(rng, 25, 7)])
    rim *= (1.55 * half if is_bank else half, half)

    # The face is a row of buttresses, the outer ones first. Each melts into whatever lies below it.
    cuts = [0, *(np.array([5, 10, 14, 19]) + rng.integers(-1, 2, 4)), 24]
    for index in (0, 4, 1, 3, 2):
        crest = rim[max(cuts[index] - 1, 0) : cuts[index + 1] + 1].copy()
        if 0 < index < 4:  # The inner ones are boulders of unequal height.
            crest[:, 1] += half * (rng.uniform(-0.06, 0.08) + 0.16 * np.linspace(-1, 1, len(crest)) ** 2)
        height = half * max(np.interp(index, (0, 4), drops), 0.2) * rng.uniform(0.85, 1.25)
        down = np.linspace(0, 1, 6)
        flanks = []
        for corner, outwards in ((crest[0], -1), (crest[-1], 1)):
            spread = (0.3 * corner[0] / half + 0.12 * outwards) * (3 if is_bank else rng.uniform(1, 2.2))
            way = np.column_stack([spread * down**0.7 + 0.05 * wander(rng, 6, 4) * (down > 0), down])
            flanks.append(corner + height * way)
        body, top = np.vstack([crest, flanks[1], flanks[0][::-1]]), crest[:, 1].min()
        fade = (0, top + 0.45 * height), (0, top + height)
        sketch.wash(body, 0.42, pigments.ochre, hide=0.95, soft=0.4, fade=fade, mottle=0.7)
        sketch.wash(body, green, pigments.malachite, fade=((0, top + 0.15 * height), fade[1]), mottle=0.6)
        sketch.wash(body, shade * rng.uniform(0.8, 1.6), fade=((0, top), fade[1]), mottle=1, grain=4 * line)
        sketch.strokes(flanks, line * rng.uniform(1, 1.6, 2), 0.4 if is_bank else 0.7, shape="nail", dry=0.35, smooth=2)
        shares = rng.beta(0.6, 0.6, (9, 1, 1))
        folds = at_shares(flanks[0], rng.uniform(0, 0.35, (9, 1)) + np.linspace(0, 0.55, 4))
        folds += shares * (flanks[1][1] - flanks[0][1])
        sketch.strokes(folds, line * rng.uniform(0.7, 3, 9), rng.uniform(0.12, 0.36, 9), shape="nail", dry=0.45)

    if is_bank:  # Level strokes at the waterline tie it to the paper.
        starts = half * np.column_stack([rng.uniform(-2.3, 0.6, 7), np.linspace(0.12, 0.55, 7)])
        shore = starts[:, None] + half * rng.uniform(1, 2, (7, 1, 1)) * [(0, 0), (0.5, 0.02), (1, 0)]
        sketch.strokes(shore, line * rng.uniform(0.7, 3.5, 7), rng.uniform(0.1, 0.28, 7), shape="leaf", dry=0.35)

    level = np.vstack([rim, rim[::-4] * (0.92, -0.4) - (0, 0.23 * half)])
    sketch.wash(level, 0.4, pigments.ochre, hide=0.95, soft=0.5, mottle=0.7)
    sketch.wash(level, 0.6 * green, pigments.malachite, soft=0.5, mottle=1)
    sketch.wash(level, 0.7 * shade, soft=0.5, fade=((0, -0.25 * half), (0, 0.2 * half)), mottle=1)
    # The front edge is left open: a whole rim would make the ledge a drum.
    for edge in (rim[:6], rim[20:], level[24:28], level[:-4:-1]):
        sketch.strokes(edge, line * rng.uniform(1, 1.5), rng.uniform(0.55, 0.75), dry=0.35, smooth=2)
    moss = np.repeat(rim[[1, *cuts[1:5], 23]], 4, 0) + rng.normal(0, (2.4 * line, line), (24, 2))
    sketch.dots(moss, line * rng.uniform(1.5, 3, 24), 1.3 * line, rng.uniform(0.3, 0.9, 24), angle=0.2)
    return sketch.finish()
