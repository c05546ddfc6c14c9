"""没骨: a far range, in washes with no line."""

from functools import lru_cache

import numpy as np

from core_models.landscape.drawing.curves import at_shares, mixed, ramp, rng_of
from core_models.landscape.drawing.marks import Clip, Figure, Sketch
from core_models.landscape.drawing.marks.figure import CELL_CHANNELS
from core_models.landscape.drawing.mountains.forms import Form
from core_models.landscape.drawing.mountains.growth import fringe
from core_models.landscape.drawing.mountains.hand import Hand
from core_models.landscape.drawing.mountains.minerals import EARTH, mineral_of
from core_models.landscape.drawing.mountains.washes import Face


@lru_cache(2000)
def paint_silhouette(form: Form, hand: Hand) -> Figure:
    """One wet wash that is deepest along its crest, and over it the side of the brush, drawn down the slopes."""
    rng, sketch = rng_of(form.seed), Sketch(form.seed)
    crest = form.weathered(rng, 0.9)[2]
    face, is_colored = Face(rng, form, crest), hand.style == "blue-green"
    upper, color = ramp(face.fall, 1.05, -0.1), (0.42, 0.52, 0.5) if is_colored else hand.pigments.indigo
    cells = np.zeros((*upper.shape, CELL_CHANNELS), np.float32)
    cells[..., 0], cells[..., 1], cells[..., 3:6] = (
        1 if is_colored else 0.9,
        (0.07 + 0.2 * is_colored * (1 - form.hue)) * hand.body * upper**3,
        color,
    )
    cells[..., 2] = hand.body * (0.12 + (0.35 + 0.3 * form.hue) * upper) * form.tone
    if is_colored:
        cells[..., 2] = 0.4 + 0.35 * hand.body
        cells[..., 3:6] = mixed(EARTH, color, upper)
        cells[..., 6] = min(1.4 * hand.body, 0.8) * form.hue**1.5 * upper**1.5
    face.lay(sketch, cells, 0.5 if is_colored else 0.8, 0.15 * form.girth + 2, mineral_of(hand, form.hue**0.5))
    sketch.clip, count = Clip.BODY, 4
    across = np.array([[0.04], [0.96], [0.3], [0.7]]) + rng.normal(0, 0.06, (count, 1))
    paths = form.surface(across, rng.uniform(0, 0.2, (count, 1)) + np.linspace(0, 0.5, 4))
    widths, darks = form.girth * rng.uniform(0.08, 0.22, count), hand.body * rng.uniform(0.15, 0.6, count)
    dry, soft = 0.4 * rng.random(count) ** 2, 0.2 * widths * rng.random(count) ** 3
    sketch.strokes(
        paths, widths, darks, shape="leaf", dry=dry, soft=soft, tilt=0.7, color=np.multiply(color, 0.85), smooth=2
    )
    if is_colored:
        sketch.clip = Clip.ANYWHERE
        fringe(sketch, rng, crest, 0.7 * form.pen, 0.8 * hand.body, is_wash=True)
    else:  # A few wet dots are all that shows of its woods.
        count = rng.poisson(0.25 * form.girth / form.pen * form.hue**2)
        places = at_shares(crest, rng.normal(rng.uniform(0.42, 0.58), 0.05, count))
        places[:, 1] += rng.exponential(2.5 * form.pen, count)
        sizes, darks = form.pen * rng.uniform(1.2, 2.4, count), hand.body * rng.uniform(0.1, 0.35, count)
        sketch.clip = Clip.ANYWHERE
        sketch.dots(places, 2.2 * sizes, sizes, darks, soft=0.6, wash=True)
    return sketch.finish()
