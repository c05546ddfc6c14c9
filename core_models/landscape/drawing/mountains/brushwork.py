"""One form, painted in the painter's order: the hollow behind it, its washes, texture, contour and dots."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from core_models.landscape.drawing.curves import Rng, at_shares, lengths_along, normals, ramp, resampled, rng_of, wander
from core_models.landscape.drawing.marks import Clip, Figure, Sketch
from core_models.landscape.drawing.mountains import growth, washes
from core_models.landscape.drawing.mountains.forms import Form
from core_models.landscape.drawing.mountains.hand import Hand
from core_models.landscape.drawing.mountains.minerals import turf_of
from core_models.landscape.drawing.mountains.textures import texture_form

_ROUGHNESS = {"slope": 1.0, "cliff": 0.8, "terrace": 0.45, "bank": 0.5}
_STROKE_ROUGHNESS = {"hemp-fibre": 1.0, "axe-cut": 1.45, "mi-dots": 0.6}
_BREATH = np.linspace(0, 1, 12)


@lru_cache(6000)
def paint_form(form: Form, hand: Hand) -> Figure:
    rng, sketch = rng_of(form.seed), Sketch(form.seed)
    roughness = _ROUGHNESS[form.kind] * _STROKE_ROUGHNESS[hand.stroke] * (0.3 + 0.7 * hand.manner.rugged)
    left, right, crest = form.weathered(rng, roughness)
    if form.misty:
        washes.mist_behind(sketch, rng, form, crest)
    else:
        sketch.clip = Clip.ROCK
        washes.shade_behind(sketch, rng, form, hand, crest)
    sketch.clip = Clip.ANYWHERE
    if form.kind != "bank" and form.cleft > 0.4 and form.height > 16 * form.pen:
        growth.scrub(sketch, rng, form, hand, crest)
    washes.wash_form(sketch, rng, form, hand, crest)
    if hand.style == "light-crimson" and form.kind in ("slope", "cliff"):
        sketch.clip = Clip.BODY  # Spilt on the sky, it would be a ghost of the contour.
        washes.wash_flanks(sketch, rng, form, hand, crest)
    sketch.clip = Clip.ANYWHERE if hand.stroke == "mi-dots" else Clip.BODY  # Dots make the edge themselves.
    if form.kind != "bank":
        texture_form(sketch, rng_of(form.seed, "texture"), form, hand)
    if form.kind == "slope" and hand.distance > 0.1:
        growth.woods(sketch, rng, form, hand)
    if form.kind == "terrace":
        _table(sketch, rng, form, hand)
    sketch.clip = Clip.ANYWHERE
    contour(sketch, rng, hand, {-1: left, 1: right}, form.pen, form.tone, fades=not form.has_base)
    if form.kind != "bank":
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
    paths = (
        placed[..., :2] + inwards * (manner.rugged * pen * np.abs(rng.normal(1, 2, (count, 1))) * _BREATH**4)[..., None]
    )
    pressure = np.exp(0.55 * manner.rugged * wander(rng, shares.size, 4 * count)).reshape(shares.shape)
    breadth = manner.breadth * min(pen, pen**0.55) * (1.1 - 0.4 * hand.distance)
    darks = manner.outline * hand.lines * tone**0.8 * (0.4 if hand.stroke == "mi-dots" else 1)
    darks = darks * (1 - fades * ramp(shares, 0.65, 1))
    # The side of the brush first, pale and rubbed inwards. Then its tip restates the edge, firmly only here and there.
    if manner.breadth > 1:
        broad, soft = breadth * rng.uniform(1.2, 3.2, count), 0.5 * pen * hand.wetness * rng.random(count)
        first, dry = paths + inwards * 0.3 * broad[:, None, None], manner.dry * (1.4 - 0.8 * hand.wetness)
        sketch.strokes(first, broad, 0.3 * darks, shape="leaf", dry=dry, tilt=0.9 * sides, soft=soft, smooth=1)
    force = rng.uniform(0, 1, (count, 1))
    # A stroke is broad or it is black, as both would make a band.
    widths, darks = breadth * (1 - 0.25 * force) * pressure, darks * (0.55 + 0.85 * force)
    sketch.strokes(paths, widths, darks, dry=manner.dry * rng.uniform(0.1, 1, count), tilt=0.3 * sides, smooth=1)


def _table(sketch: Sketch, rng: Rng, form: Form, hand: Hand) -> None:
    """平台: the level top of a terrace, seen from above and left bare, over a dark wall of upright joints."""
    apex, drops = form.flanks[0, 0], form.flanks[:, 6, 1]
    side = 1 if drops[1] < drops[0] else -1
    outer = form.flanks[int(side > 0)]
    back = outer[: int((side * outer[:13, 0]).argmax()) + 1]
    reach = abs(back[-1, 0] - apex[0]) + 1
    corners = np.array([(0.8, 0.27), (0.6, 0.22), (0.45, 0.27), (0.15, 0.19), (-0.3, 0.12)])
    front = np.vstack([back[-1], apex + (corners + rng.normal(0, (0.05, 0.015), (5, 2))) * (side * reach, reach)])
    front = resampled(front, 24)
    heads = at_shares(front, rng.random((12, 1)))
    joints = heads + reach * rng.uniform(0.1, 0.55, (12, 1, 1)) * np.linspace((0, 0), (-0.35 * side, 1), 4)
    joints += rng.normal(0, 0.5 * form.pen, joints.shape)
    shade = hand.manner.shade * hand.body * rng.uniform(0.3, 1, 12)
    sketch.clip = Clip.BODY
    sketch.strokes(joints, 0.16 * reach, shade, shape="wedge", dry=0.25, soft=0.4, wash=True)
    sketch.strokes(
        joints,
        1.3 * form.pen,
        hand.lines * hand.manner.outline * rng.uniform(0.3, 1, 12),
        shape="nail",
        dry=hand.manner.dry,
    )
    # Its turf is thickest at the lip, and thins to bare earth under the slope behind.
    fall = np.linspace(0.75, 0, 4)[:, None] + np.linspace(0.3, -0.1, 16)[::side] + 0.2 * wander(rng, 16, 7)
    cells = washes.rock_cells(hand, fall.clip(0), 0.35, 0.3)
    cells[..., 2] *= 1.4 if hand.style == "light-crimson" else 1
    sketch.clip = Clip.ANYWHERE
    top, turf = np.vstack([back, front]), turf_of(hand, 0.5)
    grid = *top.min(0), np.ptp(top[:, 0]) / 15 + 0.1
    sketch.graded_wash(top, cells, grid, mottle=0.9, stretch=5, mineral=turf, rock=True)
    lanes = (
        at_shares(back, rng.random((4, 1)))
        + (0, 0.05 * reach)
        + np.linspace(0, -0.5 * side * reach, 3)[:, None] * (1, 0)
    )
    sketch.strokes(lanes, 0.05 * reach, shade[:4], shape="leaf", dry=0.4, wash=True)
    contour(sketch, rng, hand, {side: front}, 0.85 * form.pen, 1.1, fades=False)
    if hand.distance > 0.1:
        roots = at_shares(back, rng.normal(0.3, 0.14, 5)) + reach * rng.uniform((0, 0.03), (0, 0.1), (5, 2))
        growth.grove(sketch, rng, hand, roots, 0.9 * form.pen)
    if hand.style == "blue-green":
        growth.fringe(sketch, rng, front, form.pen, hand.lines)
