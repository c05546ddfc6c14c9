"""没骨: a far range, in washes with no line."""

import numpy as np

from core_models.landscape.drawing.curves import ramp, rng_of, xy
from core_models.landscape.drawing.marks import Clip, Figure, Sketch
from core_models.landscape.drawing.marks.figure import CELL_CHANNELS
from core_models.landscape.drawing.mountains.hand import Hand
from core_models.landscape.drawing.mountains.terrain import Terrain
from core_models.landscape.drawing.mountains.washes import mineral_of
from core_models.landscape.noise import Noise


def silhouette(terrain: Terrain, size: float, hand: Hand, seed: int) -> Figure:
    """One wet wash that is deepest along its crest, and over it the side of the brush, drawn down each slope."""
    noise, sketch, color = Noise(seed), Sketch(seed), hand.pigments.indigo

    def swell(period: float) -> np.ndarray:
        places = terrain.edge[:, 0] / (period * size + 2)
        knots = np.arange(int(places.min()) - 1, int(places.max()) + 2)
        return period * np.interp(places, knots, noise.at(f"crest {period}", np.column_stack([knots, 0 * knots])))

    outline = terrain.edge + terrain.facing * size * (0.3 * swell(0.2) + 0.4 * swell(0.07) + 0.3 * swell(0.02))[:, None]
    upper = 1 - ramp(terrain.spread(terrain.above)[::4, ::4], 0, 0.6 * size)
    cells = np.zeros((*upper.shape, CELL_CHANNELS), np.float32)
    cells[..., 0], cells[..., 1], cells[..., 3:6] = 1, 0.03 * upper, color
    cells[..., 2] = hand.body * (0.2 + 0.3 * upper)
    cells[..., 6] = 0.7 * hand.body * upper**2 * (hand.style == "blue-green")
    grid, mineral = (terrain.corner[0], terrain.corner[1], 4 * terrain.step), mineral_of(hand, 0.55)
    sketch.graded_wash(outline[::2], cells, grid, mottle=1, grain=0.1 * size + 1, mineral=mineral, rock=True)
    deeper, steps = np.multiply(color, 0.85), np.array([(0, 0), (0.3, 0.25), (0.6, 0.62), (1, 1)])
    sketch.clip, is_crest = Clip.BODY, terrain.facing[1:, 1] < -0.2
    for index in np.flatnonzero(np.diff(outline[:, 0] // (0.14 * size + 9)) * is_crest):
        rng = rng_of(seed, "sweep", int(terrain.edge[index, 0]))
        run, tilt = terrain.lie(outline[index], 0.4 * size)
        side = 1 if tilt + rng.normal(0, 0.5) > 0 else -1
        width, strength = size * rng.uniform(0.1, 0.3), hand.body * rng.uniform(0.15, 0.6)
        # Some run along the crest, and make its edge. The rest start under it, and are nearer shoulders.
        start = outline[index] + xy(0, 0.3 * width + size * max(rng.uniform(-0.3, 0.4), 0))
        way = xy(side * min(run, 2.5) * rng.uniform(0.5, 1), 1) * size * rng.uniform(0.3, 0.6) / max(run, 1) ** 0.5
        path = start + way * steps + rng.normal(0, 0.02 * size, (4, 2))
        soft = 0.25 * width * max(rng.uniform(-1.5, 1), 0)
        sketch.strokes(
            path, width, strength, shape="wedge", dry=0.45 * rng.random() ** 2, tilt=side, soft=soft, color=deeper
        )
        if rng.random() < 0.25:  # A second, wet brushful leaves a knoll that stands a little proud.
            sketch.clip, heads = Clip.ANYWHERE, outline[index] + width * rng.normal((0, 0.35), 0.15, (3, 1, 2))
            drops = width * np.dstack(
                [rng.normal(0.6 * tilt, 0.4, (3, 1)) * steps[:, 0], rng.uniform(1, 2.5, (3, 1)) * steps[:, 1]]
            )
            sketch.strokes(
                heads + drops,
                0.7 * width,
                [0.5 * strength * np.array([1, 1, 0.6, 0])] * 3,
                shape="even",
                pool=True,
                color=color,
            )
            sketch.clip = Clip.BODY
    return sketch.finish()
