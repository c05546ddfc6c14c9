"""点: moss dots, scrub, and the small trees that stand on crests."""

import numpy as np

from core_models.landscape.drawing.curves import Rng, at_shares, lengths_along, normals, xy
from core_models.landscape.drawing.marks import Sketch
from core_models.landscape.drawing.mountains.forms import Form
from core_models.landscape.drawing.mountains.hand import Hand


def moss(sketch: Sketch, rng: Rng, form: Form, hand: Hand, crest: np.ndarray) -> None:
    """苔点: the darkest ink of all, in twos and threes that straddle the contour."""
    length = lengths_along(crest)[-1]
    clusters = rng.poisson(hand.manner.growth * length / (60 * form.pen))
    middles = rng.normal(0.5, 0.17, clusters).repeat(rng.integers(1, 6, clusters))
    places = at_shares(crest, middles + rng.normal(0, 5 * form.pen / length, len(middles)))
    count = len(places)
    places = places + rng.normal((0, 1.2 * form.pen), 1.2 * form.pen, (count, 2))
    sizes = form.pen * hand.manner.breadth**0.4 * rng.uniform(0.78, 1.35, count) ** 2
    angle = rng.choice([0.15, 1.3]) + rng.normal(0, 0.35, count)
    lengths, darks = sizes * rng.uniform(1.1, 2, count), hand.lines * rng.uniform(0.45, 1.05, count)
    sketch.dots(places, lengths, sizes, darks, angle=angle, dry=rng.uniform(0, 0.4, count))


def woods(sketch: Sketch, rng: Rng, form: Form, hand: Hand) -> None:
    """Drifts of level dots on a form's upper slopes, dropped into a puddle of indigo while it is wet."""
    drifts = rng.poisson(
        hand.manner.wooded * min(form.girth / (30 * form.pen), 7) * (1.5 + 2 * hand.wetness) * form.hue**2
    )
    if not drifts:
        return
    down = np.abs(rng.normal(0.05, 0.22, (drifts, 1))) + rng.normal(0, 7 * form.pen / form.girth, (drifts, 26))
    places = form.surface(rng.beta(0.5, 0.5, (drifts, 1)), down).reshape(-1, 2)
    count = len(places)
    places += rng.normal((0, 2 * form.pen), (3.2 * form.pen, 1.6 * form.pen), (count, 2))
    _tint(sketch, hand, places[::3], 6 * form.pen)
    sizes = form.pen * hand.manner.breadth**0.6 * rng.uniform(0.7, 1.5, count)
    darks, soft = hand.lines * rng.uniform(0.5, 0.97, count) ** 2, (0.2 + 0.5 * hand.wetness) * rng.random(count)
    sketch.dots(places, 2.1 * sizes, sizes, darks, angle=rng.normal(0, 0.25, count), soft=soft)


def scrub(sketch: Sketch, rng: Rng, form: Form, hand: Hand, crest: np.ndarray) -> None:
    """Thickets, groves and grass that rise from the hollow behind a form."""
    length = lengths_along(crest)[-1]
    # Little grows on a sheer wall.
    footing = np.maximum(-normals(crest)[:, 1], 0.05) ** 2 * np.hanning(len(crest) + 2)[1:-1] ** 0.5
    for _ in range(rng.poisson(hand.manner.growth * form.cleft * min(max(length / (70 * form.pen) - 0.4, 0), 4))):
        middle = rng.choice(len(crest), p=footing / footing.sum()) / (len(crest) - 1)
        sides = rng.normal(0, 1, rng.integers(20, 48)).clip(-2, 2)
        roots, luck = at_shares(crest, middle + sides * rng.uniform(5, 13) * form.pen / length), rng.random()
        if luck > 0.62:
            thicket(sketch, rng, hand, roots, np.exp(-(sides**2) / 2), form.pen)
        elif hand.distance <= 0.1:  # A far tree on a near rock would turn that rock into a mountain.
            _grass(sketch, rng, hand, roots[::2], form.pen)
        else:  # Their feet are behind the crest, or they would seem to hover over it.
            grove(sketch, rng, hand, roots[:: hand.manner.sparseness] + xy(0, 2.5 * form.pen), form.pen)


def thicket(sketch: Sketch, rng: Rng, hand: Hand, roots: np.ndarray, heights: np.ndarray, pen: float) -> None:
    """Bushes: dots over each of `roots` (N, 2), as high as its share (N,) of their tallest."""
    count = 2 * len(roots)
    rise = rng.random(count) * (0.2 + heights.repeat(2)) * pen * rng.uniform(5, 11)
    places = roots.repeat(2, 0) + np.array([rng.normal(0, 1.8 * pen, count), -rise]).T
    _tint(sketch, hand, places[::4], 4 * pen)
    if blot := hand.wetness * hand.manner.dry * hand.lines:  # 破墨: the heart of a wet bush is one puddle of ink.
        sizes = pen * rng.uniform(2, 4.5, len(places[::3]))
        sketch.dots(places[::3] + xy(0, 2 * pen), 1.5 * sizes, sizes, 1.3 * blot, soft=0.4 * pen, pool=True, wash=True)
    sizes = pen * rng.uniform(1, 2.1, count)
    # Mostly grey, so that each dot still shows, with a few black ones dropped in.
    darks = hand.lines * np.where(rng.random(count) < 0.15, 0.9, rng.uniform(0.22, 0.5, count))
    angle, soft = rng.normal(rng.choice([0, 0.6, 1.4]), 0.35, count), 0.5 * hand.wetness * rng.random(count) ** 2
    sketch.dots(places, sizes * rng.uniform(1.2, 2, count), sizes, darks, angle=angle, soft=soft, merge=0.7)


def grove(sketch: Sketch, rng: Rng, hand: Hand, roots: np.ndarray, pen: float) -> None:
    """Far trees: an upright stroke each, crossed by level dots that narrow to the top. Pale ones stand behind dark."""
    count, tiers = len(roots), np.linspace(0.25, 0.93, hand.manner.tiers)
    shape = count, len(tiers)
    heights = pen * len(tiers) * rng.uniform(1.35, 2.1) * rng.uniform(0.55, 1.3, count)
    rise = np.array([rng.normal(0, 0.04, count), -np.ones(count)]).T * heights[:, None]
    darks = hand.lines * rng.uniform(0.5, 0.97, count) ** 2
    _tint(sketch, hand, roots + 0.45 * rise, 0.4 * heights)
    sketch.strokes(np.stack([roots + xy(0, 2), roots + 1.08 * rise], 1), 1.1 * pen, darks, shape="nail", dry=0.25)
    places = roots[:, None] + rise[:, None] * tiers[:, None] + rng.normal(0, (0.6 * pen, 0.3 * pen), (*shape, 2))
    lengths = (heights[:, None] * (0.42 - 0.3 * tiers) * rng.uniform(0.5, 1.35, shape)).ravel()
    darks = (darks[:, None] * rng.uniform(0.7, 1.1, shape)).ravel()
    widths = pen * rng.uniform(0.9, 1.5, len(darks))
    sketch.dots(places, lengths, widths, darks, angle=rng.normal(0, 0.15, len(darks)), soft=0.15 * hand.wetness)


def _grass(sketch: Sketch, rng: Rng, hand: Hand, roots: np.ndarray, pen: float) -> None:
    count = len(roots)
    blades = pen * rng.uniform(4, 12, (count, 1, 1)) * np.array([(0, 0.15), (0, -0.5), (0, -1)])
    blades[..., 0] = rng.normal(rng.normal(0, 0.3), 0.35, (count, 1)) * blades[..., 1] * (0, 0.5, 1)
    sketch.strokes(
        roots[:, None] + blades, 0.8 * pen, hand.lines * rng.uniform(0.3, 0.8, count), shape="nail", dry=0.25
    )


def _tint(sketch: Sketch, hand: Hand, places: np.ndarray, size: np.ndarray | float) -> None:
    sketch.dots(places, 1.3 * size, size, 0.3 * hand.lines, pool=True, soft=0.6, color=hand.pigments.indigo)
