"""One form, painted in the painter's order: the hollow behind it, its washes, texture, contour and dots."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from core_models.landscape.drawing.curves import Rng, at_shares, lengths_along, normals, ramp, resampled, rng_of, wander
from core_models.landscape.drawing.marks import Clip, Figure, Sketch
from core_models.landscape.drawing.mountains import growth, washes
from core_models.landscape.drawing.mountains.forms import Form, weathered
from core_models.landscape.drawing.mountains.hand import Hand
from core_models.landscape.drawing.mountains.textures import texture_form

_ROUGHNESS = {"slope": 1.0, "cliff": 1.3, "terrace": 0.45, "boulder": 0.55, "stone": 0.55, "bank": 0.5}
_STROKE_ROUGHNESS = {"hemp-fibre": 1.0, "axe-cut": 1.45, "mi-dots": 0.6}
_BREATH = np.linspace(0, 1, 12)


@lru_cache(6000)
def paint_form(form: Form, hand: Hand) -> Figure:
    rng, sketch = rng_of(form.seed), Sketch(form.seed)
    roughness = _ROUGHNESS[form.kind] * _STROKE_ROUGHNESS[hand.stroke] * (0.3 + 0.7 * hand.manner.rugged)
    left, right = (weathered(rng, form.flanks[k], 2 * k - 1, form.girth, form.pen, roughness) for k in (0, 1))
    crest = np.vstack([left[:0:-1], right])
    if form.misty:
        washes.mist_behind(sketch, rng, form, hand, crest)
    else:
        sketch.clip = Clip.ROCK
        washes.shade_behind(sketch, rng, form, hand, crest)
    sketch.clip = Clip.ANYWHERE
    if form.kind != "bank" and form.cleft > 0.4:
        growth.scrub(sketch, rng, form, hand, crest)
    washes.wash_form(sketch, rng, form, hand, crest)
    if hand.style == "light-crimson" and form.kind in ("slope", "cliff"):
        washes.wash_flanks(sketch, rng, form, hand, crest)
    sketch.clip = Clip.ANYWHERE if hand.stroke == "mi-dots" else Clip.BODY  # Dots make the edge themselves.
    if form.kind != "bank":
        texture_form(sketch, rng_of(form.seed, "texture"), form, hand)
    if form.kind != "bank" and not form.is_boulder:
        growth.woods(sketch, rng, form, hand)
    sketch.clip = Clip.ANYWHERE
    contour(sketch, rng, hand, {-1: left, 1: right}, form.pen, form.tone, fades=not form.is_in_water)
    if form.kind == "stone":
        base = left[-1] + np.array([[-0.15], [0.2], [0.55], [0.9]]) * (right[-1] - left[-1])
        base[:, 1] += 0.1 * form.height * np.array([0.2, 1, 1.1, 0.8])
        sketch.strokes(base, 1.3 * form.pen, 0.5 * hand.lines, shape="leaf", dry=hand.manner.dry)
    if form.kind == "terrace":
        _table(sketch, rng, form, hand, crest)
    if form.kind == "bank":
        _waterline(sketch, rng, form, hand)
    else:
        growth.moss(sketch, rng, form, hand, crest)
    return sketch.finish()


def contour(
    sketch: Sketch, rng: Rng, hand: Hand, lines: Mapping[int, np.ndarray], pen: float, tone: float, fades: bool
) -> None:
    """勾: each line in several breaths. Each stroke bites in, lifts, and is overlapped or just missed by the next.

    A line's key is 1 if the rock lies to the right of the way that it runs, and -1 if to the left.
    """
    manner, breaths = hand.manner, []
    for side, line in lines.items():
        length = lengths_along(line)[-1] + 1e-6
        cuts = np.append(0, rng.uniform(0.35, 1.65, int(length * (0.4 + manner.rugged) / (26 * pen)) + 1).cumsum())
        cuts /= cuts[-1]
        ends = cuts[1:] + rng.uniform(-1, 8, len(cuts) - 1) * pen / length
        shares = cuts[:-1, None] + (ends - cuts[:-1])[:, None] * _BREATH
        breaths.append((shares, at_shares(np.hstack([line, -side * normals(line)]), shares), np.full(len(ends), side)))
    shares, placed, sides = map(np.concatenate, zip(*breaths, strict=True))
    # As it lifts, the brush turns in to the rock, and so begins a crease.
    count, inwards = len(sides), placed[..., 2:]
    paths = placed[..., :2] + inwards * (manner.rugged * pen * rng.normal(1.5, 2.2, (count, 1)) * _BREATH**4)[..., None]
    pressure = np.exp(0.55 * manner.rugged * wander(rng, shares.size, 4 * count)).reshape(shares.shape)
    breadth = manner.breadth * pen * (1.1 - 0.4 * hand.distance)
    darks = manner.outline * hand.lines * tone**0.8 * (0.4 if hand.stroke == "mi-dots" else 1)
    darks = darks * (1 - 0.75 * fades * ramp(shares, 0.65, 1))
    # The side of the brush first, pale and rubbed inwards. Then its tip restates the edge, firmly only here and there.
    broad, soft = breadth * rng.uniform(1.2, 3.6, count), 0.5 * pen * hand.wetness * rng.random(count)
    first, dry = paths + inwards * 0.3 * broad[:, None, None], manner.dry * (1.4 - 0.8 * hand.wetness)
    sketch.strokes(first, broad, 0.36 * darks, shape="leaf", dry=dry, tilt=0.9 * sides, soft=soft, smooth=1)
    force = rng.uniform(0, 1, (count, 1))
    widths, darks = breadth * (0.6 + 0.55 * force**2) * pressure, darks * (0.5 + 0.9 * force) * pressure**0.4
    sketch.strokes(paths, widths, darks, dry=manner.dry * rng.uniform(0.1, 1, count), tilt=0.3 * sides, smooth=1)


def _waterline(sketch: Sketch, rng: Rng, form: Form, hand: Hand) -> None:
    """The dark, level touches where a bank is wet."""
    count = 4
    paths = form.surface(rng.uniform(0, 0.65, (count, 1)) + np.linspace(0, 0.35, 4), rng.uniform(0.6, 1, (count, 1)))
    paths += rng.normal(0, 0.4, paths.shape)
    darks = hand.body * hand.manner.shade * rng.uniform(0.12, 0.3, count)
    sketch.strokes(paths, 0.3 * form.height, darks, shape="leaf", dry=0.4, soft=0.5, wash=True)
    sketch.strokes(paths[:2], 1.1 * form.pen, 0.55 * hand.lines, shape="leaf", dry=hand.manner.dry)


def _table(sketch: Sketch, rng: Rng, form: Form, hand: Hand, crest: np.ndarray) -> None:
    """The level top of a terrace, seen from above, and the joints that fall from its near edge."""
    first, last = (int(np.hypot(*(crest - corner).T).argmin()) for corner in form.flanks[:, 7])
    back = crest[first : last + 1]
    if len(back) < 4:
        return
    along = np.sort(np.concatenate([[0, 1], rng.uniform(0.1, 0.9, 4)]))[:, None]
    front = back[0] + along * (back[-1] - back[0])
    front[1:-1, 1] += form.width * rng.uniform(0, 0.09, 4)
    front = resampled(front, 24)
    heads = at_shares(front, rng.random((9, 1)))
    drops = form.height * rng.uniform(0.2, 0.7, (9, 1, 1)) * np.linspace((0, 0), (0, 1), 4)
    joints = heads + drops + rng.normal(0, 0.6 * form.pen, drops.shape)
    shade = 0.22 * hand.manner.shade * hand.body
    sketch.strokes(joints, 0.12 * form.width, shade, shape="wedge", dry=0.3, soft=0.6, wash=True)
    sketch.strokes(joints, 1.3 * form.pen, hand.lines * rng.uniform(0.25, 0.65, 9), shape="nail", dry=hand.manner.dry)
    # Only its outer lip is drawn. The other end runs into the slope, under bushes.
    front = front[:: rng.choice([-1, 1])]
    contour(sketch, rng, hand, {1: front}, form.pen, 1, fades=True)
    growth.thicket(sketch, rng, hand, at_shares(front, rng.uniform(0.65, 1, 36)), rng.random(36), form.pen)
