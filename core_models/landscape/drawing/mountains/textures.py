"""皴: the strokes that model a form's face."""

from collections.abc import Callable

import numpy as np

from core_models.landscape.drawing.curves import Rng, at_shares, ramp, xy
from core_models.landscape.drawing.marks import Sketch
from core_models.landscape.drawing.mountains.forms import Form
from core_models.landscape.drawing.mountains.hand import Hand
from core_models.landscape.drawing.mountains.washes import rock_cells
from core_models.landscape.settings import TextureStroke

_KNOTS = np.linspace(0, 1, 6)


def texture_form(sketch: Sketch, rng: Rng, form: Form, hand: Hand) -> None:
    """Crease the face, and gather washes and texture strokes on the shaded side of each crease. The rest stays bare."""
    creases = _Creases(rng, form)
    _shade(sketch, rng, form, hand, creases)
    # A small stone is mostly its outline.
    ink = hand.manner.texture * hand.lines * form.tone * min(0.45 + form.girth / (90 * form.pen), 1)
    if ink <= 0:
        return
    if form.hue < 0.35 and not form.is_boulder:
        ink *= 0.5  # A sunlit face is left nearly bare, to rest the eye between the crowded ones.
    _STROKES[hand.stroke](sketch, rng, form, hand, creases, ink)
    if hand.stroke != "mi-dots":
        lines = creases.lines()
        widths = hand.manner.breadth * form.pen * rng.uniform(0.65, 1.05, (creases.count, 1))
        widths = widths * rng.uniform(0.55, 1.4, lines.shape[:2])
        darks = ink * rng.uniform(0.9, 1.7, creases.count)
        sketch.strokes(lines, widths, darks, dry=hand.manner.dry, smooth=1 if hand.stroke == "axe-cut" else 3)
    if hand.stroke == "hemp-fibre":
        _knuckles(sketch, rng, form, hand, ink)
    if hand.stroke != "mi-dots" and not form.is_boulder:
        _ribs(sketch, rng, form, hand, ink)


class _Creases:
    """Lines that peel away from a flank and run down the face. Most are on one side, which is the shaded one."""

    def __init__(self, rng: Rng, form: Form) -> None:
        self.rng, self.form = rng, form
        self.count = count = min(int(form.girth / (16 * form.pen) + rng.uniform(1, 2)), 10)
        self.side = np.where(rng.random(count) < 0.7, 1, -1) * rng.choice([-1, 1])
        self.start = 0.02 + 0.6 * ((np.arange(count) + rng.random(count)) / count) ** 1.4
        self.end = np.minimum(self.start + rng.uniform(0.3, 0.65, count), 1)
        self.inset = rng.uniform(0.75, 1.1, count) * (0.56 - 0.55 * self.start)

    def place(self, which: np.ndarray, along: np.ndarray) -> np.ndarray:
        """Points (S, N, 2) at shares `along` (S, N) of creases `which` (S,)."""
        start, end, inset, side = (values[which, None] for values in (self.start, self.end, self.inset, self.side))
        down = start + along * (end - start)
        inwards = inset * (1 - start / np.maximum(down, 1e-3)).clip(0) ** 0.8 * (0.75 + 0.25 * along)
        return self.form.surface(0.5 + side * (0.5 - inwards), down)

    def lines(self) -> np.ndarray:
        lines = self.place(np.arange(self.count), np.linspace(0, 1, 8)[None])
        return lines + self.rng.normal(0, 0.006 * self.form.girth + 0.3, lines.shape)

    def scatter(self, count: int, length: np.ndarray | float, spread: float = 0.08) -> np.ndarray:
        """Paths (count, 6, 2), about `length` pixels long, that lie beside the creases and lean a little off them."""
        rng, form = self.rng, self.form
        which = rng.integers(self.count, size=count)
        span = np.minimum(length / ((self.end - self.start)[which] * max(form.height, 0.5 * form.width)), 0.9)
        paths = self.place(which, (rng.random(count) * (1.1 - span))[:, None] + span[:, None] * _KNOTS)
        way = paths[:, -1] - paths[:, 0]
        outwards = self.side[which, None] * way[:, ::-1] * (1, -1) / (np.hypot(*way.T)[:, None] + 1e-6)
        offset = rng.normal(0.35, 0.9, (count, 1)) + rng.normal(0, 0.4, (count, 1)) * span[:, None] * (_KNOTS - 0.3)
        offset += rng.normal(-0.1, 0.35, (count, 1)) * np.sin(np.pi * _KNOTS) * span[:, None]
        return paths + outwards[:, None] * (offset * (spread * form.girth + 0.8))[..., None]


def _shade(sketch: Sketch, rng: Rng, form: Form, hand: Hand, creases: _Creases) -> None:
    """Sweeps of dilute ink and of colour, one over another, and then rubbing with a nearly dry brush (擦)."""
    breadth, count = min(0.09 * form.girth + 1.5, 12 * form.pen), 2 * creases.count
    strength = hand.manner.shade * hand.body * form.tone * (1 - 0.35 * hand.haze)
    paths, widths = creases.scatter(count, 0.7 * form.girth, 0.05), breadth * rng.uniform(0.5, 1.5, count)
    darks = strength * rng.uniform(0.07, 0.2, count)
    sketch.strokes(paths, widths, darks, shape="leaf", dry=0.15, soft=widths * rng.uniform(0, 0.3, count), wash=True)
    if hand.style == "ink" and form.hue > 0.7 and not form.is_boulder and hand.stroke != "mi-dots":
        # 破墨: loaded dabs along the top, which bleed into the wet wash.
        count = creases.count + 2
        places = form.surface(rng.beta(0.5, 0.5, count), np.abs(rng.normal(0, 0.2, count)))
        sizes, darks = breadth * rng.uniform(0.7, 1.8, count), strength * rng.uniform(0.1, 0.4, count)
        sketch.dots(places, 1.8 * sizes, sizes, darks, angle=rng.normal(1.3, 0.5, count), soft=0.3 * sizes, wash=True)
    elif hand.style == "light-crimson":
        pigments, count = hand.pigments, creases.count
        color = pigments.indigo if form.hue > 0.75 else np.multiply(pigments.ochre, (0.92, 0.85, 0.8))
        paths, darks = creases.scatter(count, 0.5 * form.girth), (1 - hand.haze) * rng.uniform(0.1, 0.3, count)
        sketch.strokes(paths, 1.4 * breadth, darks, shape="leaf", dry=0.3, soft=0.1 * breadth, color=color)
    elif hand.style == "blue-green" and not form.is_boulder:
        # Each brushful carries the colour of where it starts some way up or down the slope.
        count = 2 * creases.count
        paths, darks = creases.scatter(count, 0.8 * form.girth, 0.12), rng.uniform(0.15, 0.45, count)
        fall = (paths[:, 2, 1] - form.flanks[0, 0, 1]) / form.height + rng.normal(-0.05, 0.17, count)
        cells = rock_cells(hand, fall, form.hue, 1)
        colors = 1 - cells[:, 2:3] * (1 - cells[:, 3:]) * rng.uniform(0.75, 1.12, (count, 1))
        sketch.strokes(paths, breadth * rng.uniform(0.4, 1.2, count), darks, shape="leaf", dry=0.35, color=colors)
    if hand.lines and hand.stroke != "mi-dots" and not form.is_boulder:
        count = _amount(form, 0.25 * hand.manner.dry)
        paths = creases.scatter(count, form.pen * rng.uniform(8, 30, count), 0.11)
        darks = hand.lines * hand.manner.texture * form.tone * rng.uniform(0.2, 0.5, count)
        sketch.strokes(paths, form.pen * rng.uniform(4, 9, count), darks, shape="leaf", dry=0.6, smooth=2)


def _knuckles(sketch: Sketch, rng: Rng, form: Form, hand: Hand, ink: float) -> None:
    """Small arches, one under another, where the form's own ridge comes down towards us."""
    count = rng.poisson(min(form.girth / (22 * form.pen), 7)) if form.girth > 26 else 0
    if not count:
        return
    down = np.sort(rng.uniform(0.05, 0.5, count))[:, None]
    spine = rng.uniform(0.3, 0.7) + 0.25 * np.sin(rng.uniform(0, 6) + 9 * down) + rng.normal(0, 0.08, (count, 1))
    tops = form.surface(spine, down)
    reach = np.minimum(form.pen * rng.uniform(7, 24, (count, 1)) / form.girth, 0.35) * (0.7, 0.35, 0.1, 0.12, 0.4, 1)
    flips = rng.random(count) < 0.5
    reach[flips] = reach[flips, ::-1]
    echo = np.hstack([at_shares(form.flanks[0], reach[:, :3]), at_shares(form.flanks[1], reach[:, 3:])])
    arches = tops + (echo - form.flanks[0, 0]) * (0.7, 1) + rng.normal(0, 0.7 * form.pen, echo.shape)
    shade = 0.2 * hand.manner.shade * hand.body
    sketch.strokes(arches - xy(0, 2.5 * form.pen), 5.5 * form.pen, shade, shape="leaf", soft=1.2, dry=0.3, wash=True)
    widths = hand.manner.breadth * form.pen * rng.uniform(0.45, 1.2, (count, 6))
    sketch.strokes(arches, widths, ink * rng.uniform(1, 1.9, count), shape="leaf", dry=hand.manner.dry, smooth=2)


def _ribs(sketch: Sketch, rng: Rng, form: Form, hand: Hand, ink: float) -> None:
    """Strokes that turn in from both flanks all the way down, so that the lit side is not a blank."""
    count = min(int(max(form.height, 0.6 * form.width) / (11 * form.pen)), 16)
    if count < 3:
        return
    order = np.arange(count)[:, None]
    down = 0.8 * (order + rng.random((count, 1))) / count + rng.uniform(0.14, 0.3, (count, 1)) * _KNOTS
    inwards = rng.uniform(0, 0.16, (count, 1)) + rng.uniform(0.08, 0.24, (count, 1)) * _KNOTS**0.7
    paths = form.surface(np.where(order % 2, inwards, 1 - inwards), down)
    paths += rng.normal(0, 0.7 * form.pen * hand.manner.rugged, paths.shape)
    shade = hand.manner.shade * hand.body * rng.uniform(0.06, 0.2, count)
    sketch.strokes(paths - xy(0, 2 * form.pen), 6 * form.pen, shade, shape="leaf", dry=0.3, soft=0.8, wash=True)
    widths = hand.manner.breadth * form.pen * rng.uniform(0.5, 1.1, (count, 6))
    sketch.strokes(paths, widths, ink * rng.uniform(0.55, 1.25, count), dry=hand.manner.dry, smooth=2)


def _amount(form: Form, density: float) -> int:
    return min(int(density * (form.girth / form.pen) ** 1.45 / 10) + 2, int(400 * density) + 2)


def _hemp_fibre(sketch: Sketch, rng: Rng, form: Form, hand: Hand, creases: _Creases, ink: float) -> None:
    """披麻: long, slack lines, like combed-out hemp, pale ones first and a few dark ones over them."""
    count = _amount(form, 0.1 / hand.manner.rugged)
    paths = creases.scatter(count, form.pen * rng.uniform(18, 55, count), 0.1)
    paths += rng.normal(0, 0.8 * form.pen * hand.manner.rugged, paths.shape)
    weight = rng.random(count) ** 2
    widths = hand.manner.breadth * form.pen * (1.45 - 0.6 * weight)[:, None] * rng.uniform(0.65, 1.3, (count, 6))
    sketch.strokes(paths, widths, ink * (0.55 + 0.8 * weight), dry=hand.manner.dry + 0.15 * (1 - weight))


def _axe_cut(sketch: Sketch, rng: Rng, form: Form, hand: Hand, creases: _Creases, ink: float) -> None:
    """斧劈: the side of the brush, pressed and swept off, in ranks like the marks of an axe."""
    count, rank = _amount(form, 0.055), np.arange(4)
    heads = creases.scatter(count, 15 * form.pen, 0.09)
    way = heads[:, -1] - heads[:, 0]
    way /= np.hypot(*way.T)[:, None] + 1e-6
    size = form.pen * rng.uniform(1.9, 2.9, (count, 1)) ** 2 * min(form.girth / 80 + 0.25, 1.2)
    starts = heads[:, :1] + way[:, None] * (1.25 * size * (rank + rng.uniform(-0.3, 0.3, (count, 4))))[..., None]
    # All of a form's cuts fall the same way, as its strata do.
    angle = np.pi / 2 + rng.choice([-1, 1]) * rng.uniform(0.4, 0.8) + rng.normal(0, 0.08, (count, 4))
    sweep = np.dstack([np.cos(angle), np.sin(angle)]) * (size * rng.uniform(1.5, 3, (count, 4)))[..., None]
    darks = ink * rng.uniform(1, 1.9, (count, 1)) * rng.uniform(0.5, 1.1, (count, 4))
    paths = np.stack([starts, starts + sweep], 2).reshape(-1, 2, 2)
    sketch.strokes(paths, size.repeat(4), darks.ravel(), shape="wedge", dry=hand.manner.dry, smooth=5)
    ledges = heads[:, :1] + rng.normal(0, 1, (count, 3, 2)) + way[:, None] * (size * (-0.6, 1.4, 3.4))[..., None]
    sketch.strokes(ledges, hand.manner.breadth * form.pen * 0.9, 1.4 * darks[:, 0], shape="nail", smooth=2)


def _mi_dots(sketch: Sketch, rng: Rng, form: Form, hand: Hand, creases: _Creases, ink: float) -> None:
    """米点: wet, level dots, heaped on the tops and thinning downwards, dark ones dropped into pale."""
    top = form.flanks[0, 0, 1]
    for density, size, dark, bleed, reach in ((0.8, 2.2, 0.3, 2.2, 0.16), (0.8, 1.35, 1.4, 0.7, 0.06)):
        count = _amount(form, density)
        down = np.abs(rng.normal(0, 0.4, count)).clip(max=1)
        centers = form.surface(rng.beta(0.35, 0.35, count), down)
        centers[:, 1] += rng.exponential(reach * form.girth, count) - 2
        lengths = size * form.pen**0.7 * rng.uniform(3.5, 8, count)
        darks = ink * dark * rng.uniform(0.4, 1.5, count) * (1 - 0.8 * ramp(centers[:, 1] - top, 0, 0.7 * form.height))
        angle = rng.normal(0, 0.1, count)
        sketch.dots(centers, lengths, 0.4 * lengths, darks, angle=angle, soft=bleed * form.pen, wash=bleed > 1)


_STROKES: dict[TextureStroke, Callable[[Sketch, Rng, Form, Hand, _Creases, float], None]] = {
    "hemp-fibre": _hemp_fibre,
    "axe-cut": _axe_cut,
    "mi-dots": _mi_dots,
}
