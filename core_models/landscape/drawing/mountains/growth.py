"""点: moss dots, scrub, and the small trees that stand on crests."""

import numpy as np

from core_models.landscape.drawing.curves import Rng, at_shares, lengths_along, normals, xy
from core_models.landscape.drawing.marks import Sketch
from core_models.landscape.drawing.mountains.forms import Form
from core_models.landscape.drawing.mountains.hand import Hand


def moss(sketch: Sketch, rng: Rng, form: Form, hand: Hand, crest: np.ndarray) -> None:
    """苔点: the darkest ink of all, jabbed down in runs across the contour. The brush empties as each run goes on."""
    if hand.style == "blue-green" and hand.distance > 0.1:
        fringe(sketch, rng, crest, form.pen, 0.85 * hand.lines)
        return
    length = lengths_along(crest)[-1]
    runs = rng.geometric(0.2, rng.poisson(hand.manner.growth * length / (85 * form.pen))).clip(max=14)
    if not (count := int(runs.sum())):
        return
    turn = np.arange(count) - (runs.cumsum() - runs).repeat(runs)
    places = at_shares(
        crest,
        rng.normal(0.5, 0.13, len(runs)).clip(0.25, 0.75).repeat(runs) + rng.normal(0, 3 * form.pen / length, count),
    )
    # A long run spills down the face, as none may hover above it.
    places = places + form.pen * np.column_stack([rng.normal(0, 0.7, count), rng.random(count) * (1 + 0.8 * turn)])
    sizes = form.pen * hand.manner.breadth**0.4 * rng.uniform(0.75, 1.3, count) ** 2
    angle = np.where(rng.random(len(runs)) < 0.35, 0.2, 1.35).repeat(runs) + rng.normal(0, 0.3, count)
    lengths, darks = sizes * rng.uniform(1, 1.6, count) ** 2, hand.lines * rng.uniform(0.7, 1.05, count) * 0.94**turn
    sketch.dots(places, lengths, sizes, darks, angle=angle, dry=rng.uniform(0.05, 0.3, count) + 0.02 * turn)


def fringe(sketch: Sketch, rng: Rng, crest: np.ndarray, pen: float, ink: float, is_wash: bool = False) -> None:
    """The woods on a far crest, as the court painters gave them: a close band of the finest dots."""
    length = lengths_along(crest)[-1] + 1
    if not (bands := rng.poisson(min(length / (75 * pen), 3))):
        return
    along = rng.uniform(-1, 1, (bands, 44))
    shares = rng.normal(0.5, 0.09, (bands, 1)) + along * rng.uniform(4, 12, (bands, 1)) * pen / length
    places = at_shares(crest, shares)
    places[..., 1] += pen * (0.6 - (3.6 - 2.4 * along**2) * rng.random(along.shape) ** 1.5)
    sizes, darks = pen * rng.uniform(0.6, 1.05, along.size), ink * rng.uniform(0.3, 0.8, along.size)
    sketch.dots(places, 1.7 * sizes, sizes, darks, angle=rng.choice([0, 1.5], along.size), wash=is_wash)


def woods(sketch: Sketch, rng: Rng, form: Form, hand: Hand) -> None:
    """Drifts of level dots on a form's upper slopes, dropped into a puddle of indigo while it is wet."""
    drifts = rng.poisson(
        hand.manner.wooded * min(form.girth / (30 * form.pen), 7) * (1.5 + 2 * hand.wetness) * form.hue**2
    )
    if not drifts:
        return
    down = np.abs(rng.normal(0.05, 0.22, (drifts, 1))) + rng.normal(0, 4 * form.pen / form.girth, (drifts, 26))
    places = form.surface(rng.beta(0.5, 0.5, (drifts, 1)), down).reshape(-1, 2)
    count = len(places)
    places += rng.normal((0, 2 * form.pen), (2.4 * form.pen, 1.2 * form.pen), (count, 2))
    _tint(sketch, hand, places[::5], 6 * form.pen)
    sizes = form.pen * hand.manner.breadth**0.6 * rng.uniform(0.7, 1.5, count)
    # Most are pale and run together. Only a few dark ones can be counted.
    load = rng.random(count) ** 3
    darks, soft = hand.lines * (0.28 + 0.65 * load), (0.3 + 0.5 * hand.wetness) * (1 - load)
    lengths = sizes * rng.uniform(1.3, 3, count)
    sketch.dots(
        places, lengths, sizes * (1.25 - 0.5 * load), darks, angle=rng.normal(0.1, 0.3, count), soft=soft, merge=0.95
    )


def scrub(sketch: Sketch, rng: Rng, form: Form, hand: Hand, crest: np.ndarray) -> None:
    """Thickets, groves and grass that rise from the hollow behind a form."""
    length = lengths_along(crest)[-1]
    # Little grows on a sheer wall.
    footing = np.maximum(-normals(crest)[:, 1], 0.05) ** 2
    # Nor where the flanks melt away, as it would be left floating.
    footing *= np.abs(np.linspace(-1, 1, len(crest))) < 0.55
    for _ in range(
        rng.poisson(
            hand.manner.growth
            * form.cleft
            * min(max(length / (60 * form.pen) - 0.4, 0), 4)
            * (0.3 + 0.7 * hand.manner.rugged)
        )
    ):
        middle = rng.choice(len(crest), p=footing / footing.sum()) / (len(crest) - 1)
        sides = rng.normal(0, 1, rng.integers(20, 48)).clip(-2, 2)
        roots, luck = at_shares(crest, middle + sides * rng.uniform(5, 13) * form.pen / length), rng.random()
        if luck > 0.55 and hand.style != "blue-green":
            thicket(sketch, rng, hand, roots, np.exp(-(sides**2) / 2), form.pen)
        elif hand.distance <= 0.1:  # A far tree on a near rock would turn that rock into a mountain.
            _grass(sketch, rng, hand, roots[np.abs(roots[:, 1] - roots[0, 1]) < 3 * form.pen][::2], form.pen)
        else:  # Their feet are behind the crest, or they would seem to hover over it.
            grove(sketch, rng, hand, roots[:: hand.manner.sparseness] + xy(0, 2.5 * form.pen), form.pen)


def thicket(sketch: Sketch, rng: Rng, hand: Hand, roots: np.ndarray, heights: np.ndarray, pen: float) -> None:
    """Bushes: dots over each of `roots` (N, 2), as high as its share (N,) of their tallest."""
    count = 2 * len(roots)
    rise = rng.random(count) ** 1.5 * (0.2 + heights.repeat(2)) * pen * rng.uniform(4, 8)
    places = roots.repeat(2, 0) + np.array([rng.normal(0, 1.8 * pen, count), -rise]).T
    _tint(sketch, hand, places[::6], 4.5 * pen)
    if blot := hand.wetness * hand.manner.dry * hand.lines:  # 破墨: the heart of a wet bush is one puddle of ink.
        sizes = pen * rng.uniform(2, 4.5, len(places[::3]))
        sketch.dots(places[::3] + xy(0, 2 * pen), 1.5 * sizes, sizes, 0.7 * blot, soft=0.4 * pen, pool=True, wash=True)
    sizes = pen * rng.uniform(1, 2.1, count)
    # Mostly grey, so that each dot still shows, with a few black ones dropped in.
    darks = hand.lines * np.where(rng.random(count) < 0.15, 0.9, rng.uniform(0.22, 0.5, count))
    angle, soft = rng.normal(rng.choice([0, 0.6, 1.4]), 0.35, count), 0.5 * hand.wetness * rng.random(count) ** 2
    sketch.dots(places, sizes * rng.uniform(1.2, 2, count), sizes, darks, angle=angle, soft=soft, merge=0.95)


def grove(sketch: Sketch, rng: Rng, hand: Hand, roots: np.ndarray, pen: float) -> None:
    """Far trees: an upright stroke each, and level dabs across it that shorten towards its tip."""
    if hand.style == "blue-green":
        _leafy_grove(sketch, rng, hand, roots, pen)
        return
    count = len(roots)
    shape = count, hand.manner.tiers
    heights = pen * rng.uniform(8, 14) * rng.uniform(0.55, 1.3, count)
    rise = np.array([rng.normal(0, 0.07, count), -np.ones(count)]).T * heights[:, None]
    darks = hand.lines * (0.3 + 0.7 * rng.permutation(np.linspace(1, 0, count)) ** 2)  # A dark one among pale ones.
    _tint(sketch, hand, roots + 0.6 * rise, 0.4 * heights)
    trunks = np.stack([roots + 0.95 * rise, roots + xy(0, 1.5)], 1)
    sketch.strokes(trunks, 0.33 * hand.manner.breadth * pen + 0.2, darks, dry=0.15, merge=0.95)
    tiers = 0.25 + 0.75 * (np.arange(shape[1]) + rng.normal(0.5, 0.35, shape)).clip(0) / shape[1]
    lengths = heights[:, None] * (0.56 - 0.46 * tiers) * rng.uniform(0.5, 1.25, shape)
    places = roots[:, None] + rise[:, None] * tiers[..., None]
    places[..., 0] += (aside := rng.normal(0, 0.2, shape)) * lengths
    widths = pen * hand.manner.breadth**0.6 * rng.uniform(0.65, 1, shape)
    darks, angle = darks[:, None] * rng.uniform(0.6, 1.2, shape), 0.5 * aside + rng.normal(0, 0.15, shape)
    sketch.dots(places, lengths.ravel(), widths.ravel(), darks.ravel(), angle=angle.ravel(), merge=0.95)


def _leafy_grove(sketch: Sketch, rng: Rng, hand: Hand, roots: np.ndarray, pen: float) -> None:
    """A belt of small trees whose crowns run together: a puddle of green, leaning trunks, and leaves dotted in."""
    count, leaves = len(roots), 9
    heights = pen * rng.uniform(8, 12) * rng.uniform(0.6, 1.25, (count, 1))
    crowns = roots + heights * np.column_stack([rng.normal(0, 0.14, count), np.full(count, -0.72)])
    spread = rng.uniform(-1, 1, (count, leaves, 2)) * (0.36, 0.25)
    spread[..., 1] += 0.9 * spread[..., 0] ** 2
    places = crowns[:, None] + heights[..., None] * spread
    sizes, green = 0.3 * heights.repeat(3), np.multiply(hand.pigments.cool, (1.1, 0.8, 0.7))
    sketch.dots(places[:, :3], 1.8 * sizes, sizes, 0.7 * hand.lines, pool=True, soft=0.5, color=green, cover=0.6)
    bends = 0.5 * (crowns + roots) + rng.normal(0, 0.05, (count, 2)) * heights
    sketch.strokes(np.stack([roots + xy(0, 1), bends, crowns], 1), 0.7 * pen, 0.55 * hand.lines, shape="nail", smooth=1)
    sizes, darks = pen * rng.uniform(0.7, 1.2, count * leaves), hand.lines * rng.uniform(0.15, 0.55, count * leaves)
    sketch.dots(places, 1.6 * sizes, sizes, darks, angle=rng.normal(0, 0.6, count * leaves), merge=0.9)


def _grass(sketch: Sketch, rng: Rng, hand: Hand, roots: np.ndarray, pen: float) -> None:
    count = len(roots)
    blades = pen * rng.uniform(2.5, 8, (count, 1, 1)) * np.array([(0, 0.3), (0, -0.5), (0, -1)])
    blades[..., 0] = rng.normal(rng.normal(0, 0.2), 0.3, (count, 1)) * blades[..., 1] * (0, 0.4, 1.2)
    darks = hand.lines * rng.uniform(0.25, 0.65, count)
    sketch.strokes(roots[:, None] + blades, 0.75 * pen, darks, shape="leaf", dry=0.25)


def _tint(sketch: Sketch, hand: Hand, places: np.ndarray, size: np.ndarray | float) -> None:
    sketch.dots(places, 1.3 * size, size, 0.24 * hand.lines, pool=True, soft=0.6, color=hand.pigments.indigo)
