"""The artist's own ink strokes."""

from functools import lru_cache

import numpy as np

from core_models.landscape.drawing.curves import lengths_along, ramp, seed_of
from core_models.landscape.drawing.marks import Figure, Sketch
from core_models.landscape.scene import InkStroke


@lru_cache(8192)
def draw_stroke(stroke: InkStroke) -> Figure:
    """The line as it was drawn, with a start and a lift even where a mouse gave no pressure."""
    points = np.array(stroke.points, float).reshape(-1, 3)
    if not len(points):
        return Sketch().finish()
    origin, lengths = points[0, :2], lengths_along(points)
    places = np.linspace(0, lengths[-1], int(lengths[-1] / max(0.4 * stroke.width, 2)) + 2)
    line = np.array([np.interp(places, lengths, column) for column in points.T]).T
    line[1:-1] = (line[:-2] + 2 * line[1:-1] + line[2:]) / 4  # A mouse moves in whole pixels.
    widths = stroke.width * (0.15 + 0.85 * line[:, 2])
    if lengths[-1] > 2 * stroke.width:
        lift = min(6 * stroke.width, 0.4 * lengths[-1])
        widths *= (0.6 + 0.4 * ramp(places, 0, stroke.width)) * (0.2 + 0.8 * ramp(places[::-1], -0.2 * lift, lift))
    sketch, path = Sketch(seed_of(stroke.points[0][2], stroke.width)), line[:, :2] - origin
    bleed, dry = float(ramp(stroke.wetness, 0.5, 1)), 0.8 * max(1 - stroke.wetness / 0.65, 0)
    if bleed:
        halo, soft = 0.4 * bleed * stroke.darkness, (0.3 * stroke.width + 1) * bleed
        sketch.strokes(path, [1.5 * widths], halo, shape="even", dry=0, soft=soft, wash=True, smooth=1)
    darks = stroke.darkness * (0.75 + 0.25 * line[:, 2])
    sketch.strokes(path, [widths], [darks], shape="even", dry=dry, soft=0.12 * bleed * stroke.width, smooth=1)
    return sketch.finish().moved(*origin)
