"""皴: the strokes that model a form's face."""

from collections.abc import Callable

import numpy as np

from core_models.landscape.drawing.curves import Rng, ramp
from core_models.landscape.drawing.marks import Sketch
from core_models.landscape.drawing.mountains.folds import Folds
from core_models.landscape.drawing.mountains.forms import Form
from core_models.landscape.drawing.mountains.hand import Hand
from core_models.landscape.drawing.mountains.washes import wash_folds
from core_models.landscape.settings import TextureStroke


def texture_form(sketch: Sketch, rng: Rng, form: Form, hand: Hand) -> None:
    """Crease the face, and gather washes and texture strokes behind each crease. The rest stays bare."""
    # A sunlit face is left nearly bare, to rest the eye between the crowded ones.
    spacing = hand.manner.folds * form.pen * (1.4 if form.hue < 0.2 else 1)
    crookedness = (0.04 if hand.stroke == "axe-cut" else 0.025) * (0.3 + 0.7 * hand.manner.rugged)
    folds = Folds(rng, form, spacing, crookedness, hand.manner.ridged)
    if hand.stroke != "mi-dots" and form.girth > 17 * form.pen:
        wash_folds(sketch, rng, form, hand, folds)
    # A small stone is mostly its outline.
    ink = hand.manner.texture * hand.lines * form.tone * min(0.55 + form.girth / (90 * form.pen), 1)
    _STROKES[hand.stroke](sketch, rng, form, hand, folds, ink)


def _rub(sketch: Sketch, rng: Rng, form: Form, hand: Hand, folds: Folds, ink: float) -> None:
    """擦: the side of a nearly dry brush, dragged behind the folds."""
    if form.girth < 22 * form.pen or hand.distance > 0.5 or hand.manner.dry < 0.2:  # It would not show.
        return
    breadth = min(0.07 * form.girth + 1, 6 * form.pen)
    paths, sides, weights = folds.bundles(2.6 * hand.manner.dry, 0.3, 1.5 * breadth)
    widths = breadth * rng.uniform(0.7, 1.7, len(paths))
    sketch.strokes(paths, widths, 0.7 * ink * weights, shape="leaf", dry=0.62, tilt=-0.5 * sides, smooth=2, merge=0)


def _crease(sketch: Sketch, rng: Rng, form: Form, hand: Hand, folds: Folds, ink: float, knots: int) -> None:
    widths = hand.manner.breadth * form.pen * rng.uniform(0.35, 1.15, (folds.count, knots))
    dry, darks = hand.manner.dry * rng.uniform(0.2, 1.1, folds.count), 1.45 * ink * folds.weight**2
    sketch.strokes(folds.lines(knots=knots), widths, darks, dry=dry, tilt=-0.5 * folds.side, smooth=2)


def _hemp_fibre(sketch: Sketch, rng: Rng, form: Form, hand: Hand, folds: Folds, ink: float) -> None:
    """披麻: long, slack lines, like combed-out hemp, pale ones first and a few dark ones over them."""
    _rub(sketch, rng, form, hand, folds, ink)
    spread = min(0.09 * form.girth + 1.5, 8 * form.pen)
    paths, _, weights = folds.bundles(min(2 + form.girth / (16 * form.pen), 5) * hand.manner.folds / 12, 0.3, spread)
    fineness = rng.random(len(paths))
    widths = hand.manner.breadth * form.pen * (1.2 - 0.65 * fineness)
    dry = hand.manner.dry * rng.uniform(0.2, 1.3, len(paths))
    sketch.strokes(paths, widths, ink * weights * (0.4 + 0.75 * fineness), shape="leaf", dry=dry, smooth=2, merge=0.3)
    _crease(sketch, rng, form, hand, folds, ink, 9)


def _axe_cut(sketch: Sketch, rng: Rng, form: Form, hand: Hand, folds: Folds, ink: float) -> None:
    """斧劈: the side of the brush, pressed on a fold and swept off it, in ranks like the marks of an axe."""
    rank, which = np.arange(4), np.arange(0, folds.count, 1 + (folds.count > 5))
    count = len(which)
    size = form.pen * rng.uniform(1.6, 2.7, (count, 1)) ** 2 * min(form.girth / 90 + 0.25, 1.1)
    along = (
        rng.uniform(0, 0.7, (count, 1)) + size * (rank + rng.normal(0, 0.2, (count, 4))) / folds.lengths[which, None]
    )
    heads = folds.at(which, along.clip(max=1.1), rng.uniform(-0.3, 1.2, (count, 1)) * size)
    # All the cuts on one side fall the same way, as its strata do.
    angle = np.pi / 2 + folds.side[which, None] * rng.uniform(0.1, 0.6) + rng.normal(0, 0.08, (count, 4))
    sweep = np.dstack([np.cos(angle), np.sin(angle)]) * (size * rng.uniform(1.6, 4.2, (count, 4)))[..., None]
    darks = 1.5 * ink * folds.weight[which, None] * rng.uniform(0.5, 1.15, (count, 4))
    paths, dry = np.stack([heads, heads + sweep], 2), rng.uniform(0, 1.2, count).repeat(4) * hand.manner.dry + 0.1
    tilt = 0.7 * folds.side[which].repeat(4)
    sketch.strokes(paths, 1.15 * size.repeat(4), darks.ravel(), shape="wedge", dry=dry, tilt=tilt, smooth=4)
    _crease(sketch, rng, form, hand, folds, 1.1 * ink, 7)


def _mi_dots(sketch: Sketch, rng: Rng, form: Form, hand: Hand, _: Folds, ink: float) -> None:
    """米点: wet, level dots, heaped on the tops and thinning downwards, dark ones dropped into pale."""
    top, count = form.flanks[0, 0, 1], min(int((form.girth / form.pen) ** 1.45 / 12) + 2, 320)
    for size, dark, bleed, reach in ((1.8, 0.4, 1.1, 0.1), (1, 1.3, 0.45, 0.035)):
        down = np.abs(rng.normal(0, 0.3, count)).clip(max=1)
        centers = form.surface(rng.beta(0.35, 0.35, count), down)
        centers[:, 1] += rng.exponential(reach * form.girth, count) + size
        lengths = size * form.pen**0.7 * rng.uniform(3.5, 8, count)
        darks = ink * dark * rng.uniform(0.4, 1.5, count) * (1 - 0.8 * ramp(centers[:, 1] - top, 0, 0.7 * form.height))
        angle, soft = rng.normal(0, 0.1, count), bleed * form.pen * rng.uniform(0, 2, count)
        sketch.dots(centers, lengths, 0.42 * lengths, darks, angle=angle, soft=soft, dry=0, wash=dark < 1, merge=0.6)


_STROKES: dict[TextureStroke, Callable[[Sketch, Rng, Form, Hand, Folds, float], None]] = {
    "hemp-fibre": _hemp_fibre,
    "axe-cut": _axe_cut,
    "mi-dots": _mi_dots,
}
