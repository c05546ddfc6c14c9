"""点: moss dots, scrub, and the small trees that stand on crests."""

import numpy as np

from core_models.landscape.drawing.curves import Rng, at_shares, lengths_along, normals, xy
from core_models.landscape.drawing.marks import Sketch
from core_models.landscape.drawing.mountains.forms import Form
from core_models.landscape.drawing.mountains.hand import Hand


def moss(sketch: Sketch, rng: Rng, form: Form, hand: Hand, crest: np.ndarray) -> None:
    """苔点: the darkest ink of all, in twos and threes that straddle the contour."""
    length = lengths_along(crest)[-1]
    clusters = rng.poisson(hand.manner.growth * length / (55 * form.pen))
    if not clusters:
        return
    middles = rng.normal(0.5, 0.17, clusters).repeat(rng.integers(1, 6, clusters))
    count = len(middles)
    places = at_shares(crest, middles + rng.normal(0, 6 * form.pen / length, count))
    places += rng.normal((0, 0.8 * form.pen), 1.4 * form.pen, (count, 2))
    sizes = form.pen * rng.uniform(0.95, 1.5, count) ** 2
    angle = rng.choice([0.1, 1.45], p=(0.65, 0.35)) + rng.normal(0, 0.25, count)
    lengths, darks = sizes * rng.uniform(1.4, 2.4, count), hand.lines * rng.uniform(0.55, 1, count)
    sketch.dots(places, lengths, sizes, darks, angle=angle, shape="nail", dry=0.25)


def cover(sketch: Sketch, rng: Rng, form: Form, hand: Hand) -> None:
    """Drifts of level dots on a form's upper slopes, where it is wooded."""
    drifts = rng.poisson(hand.manner.wooded * min(form.girth / (30 * form.pen), 7) * 2.2 * form.hue**2)
    if not drifts:
        return
    across, down = rng.beta(0.5, 0.5, (drifts, 1)), np.abs(rng.normal(0.05, 0.25, (drifts, 1)))
    places = form.surface(across, down + rng.normal(0, 9 * form.pen / form.girth, (drifts, 24)))
    places = (places + rng.normal((0, 2 * form.pen), 2.6 * form.pen, places.shape)).reshape(-1, 2)
    count = len(places)
    _tint(sketch, hand, places[::5], 8 * form.pen)
    lengths, darks = form.pen * rng.uniform(2.2, 5.2, count), hand.lines * rng.uniform(0.45, 0.95, count) ** 2
    sketch.dots(places, lengths, 0.42 * lengths, darks, angle=rng.normal(0, 0.2, count), soft=0.25 + 0.6 * hand.wetness)


def scrub(sketch: Sketch, rng: Rng, form: Form, hand: Hand, crest: np.ndarray) -> None:
    """Thickets and groves that rise from the hollow behind a form."""
    length = lengths_along(crest)[-1]
    # Little grows on a sheer wall.
    footing = np.maximum(-normals(crest)[:, 1], 0.05) ** 2 * np.hanning(len(crest) + 2)[1:-1] ** 0.5
    for _ in range(rng.poisson(hand.manner.growth * form.cleft * min(max(length / (75 * form.pen) - 0.4, 0), 4))):
        middle = rng.choice(len(crest), p=footing / footing.sum()) / (len(crest) - 1)
        spread = rng.uniform(6, 16) * form.pen / length
        # A far tree on a near rock would turn that rock into a mountain.
        if rng.random() < 0.4 and hand.distance > 0.1:
            roots = at_shares(crest, rng.normal(middle, spread, rng.integers(2, 7)))
            # Their feet are behind the crest, or they would seem to hover over it.
            grove(sketch, rng, hand, roots + xy(0, 4.5 * form.pen), form.pen)
        else:
            sides = rng.normal(0, 1, rng.integers(18, 50)).clip(-2, 2)
            thicket(sketch, rng, hand, at_shares(crest, middle + spread * sides), np.exp(-(sides**2) / 2), form.pen)


def thicket(sketch: Sketch, rng: Rng, hand: Hand, roots: np.ndarray, heights: np.ndarray, pen: float) -> None:
    """Bushes: a dot over each of `roots` (N, 2), as high as its share (N,) of their tallest."""
    count = len(roots)
    rise = rng.random(count) * (0.2 + heights) * pen * rng.uniform(7, 15)
    places = roots + np.array([rng.normal(0, 1.6 * pen, count), -rise]).T
    _tint(sketch, hand, places[::4], 7 * pen)
    lengths = pen * rng.uniform(2.4, 5.5, count)
    # Mostly grey, so that each dot still shows, with a few black ones dropped in.
    darks = hand.lines * np.where(rng.random(count) < 0.18, 0.9, rng.uniform(0.3, 0.6, count))
    angle = rng.normal(rng.choice([0, 0, 0.5, -0.5]), 0.25, count)
    sketch.dots(places, lengths, rng.uniform(0.3, 0.45) * lengths, darks, angle=angle, soft=0.1 + 0.6 * hand.wetness)


def grove(sketch: Sketch, rng: Rng, hand: Hand, roots: np.ndarray, pen: float) -> None:
    """Far trees: an upright stroke each, crossed by level dots that narrow to the top."""
    count, tiers = len(roots), np.linspace(0.3, 0.95, 7)
    heights = pen * rng.uniform(10, 19) * rng.uniform(0.65, 1.3, count)
    rise = np.array([rng.normal(0, 0.05, count), -np.ones(count)]).T * heights[:, None]
    darks = hand.lines * rng.uniform(0.35, 0.8, count)
    _tint(sketch, hand, roots + 0.5 * rise, 7 * pen)
    sketch.strokes(np.stack([roots + xy(0, 2), roots + 1.05 * rise], 1), 1.1 * pen, darks, shape="nail")
    places = roots[:, None] + rise[:, None] * tiers[:, None] + rng.normal(0, (0.6 * pen, 0.35 * pen), (count, 7, 2))
    lengths = (heights[:, None] * (0.5 - 0.38 * tiers) * rng.uniform(0.6, 1.3, (count, 7))).ravel()
    darks = darks.repeat(7) * rng.uniform(0.7, 1.1, 7 * count)
    sketch.dots(places, lengths, 1.25 * pen, darks, angle=rng.normal(0, 0.18, 7 * count))


def _tint(sketch: Sketch, hand: Hand, places: np.ndarray, size: float) -> None:
    sketch.dots(places, 1.2 * size, size, 0.14 * hand.lines, dry=0, soft=0.4 * size, color=hand.pigments.indigo)
