"""皴: the strokes that model a form's face."""

from collections.abc import Callable

import numpy as np

from core_models.landscape.drawing.curves import Rng, ramp
from core_models.landscape.drawing.marks import Sketch
from core_models.landscape.drawing.mountains.forms import Form
from core_models.landscape.drawing.mountains.hand import Hand
from core_models.landscape.settings import TextureStroke

_KNOTS = np.linspace(0, 1, 6)


def texture_form(sketch: Sketch, rng: Rng, form: Form, hand: Hand) -> None:
    """Crease the face, and gather texture strokes on the shaded side of each crease. The rest stays bare."""
    creases = _Creases(rng, form)
    ink = hand.manner.texture * hand.lines * form.tone
    lines = creases.lines()
    breadth = min(0.085 * form.girth + 1, 13 * form.pen)
    shade = 0.15 * hand.manner.shade * hand.body * form.tone * rng.uniform(0.4, 1.4, creases.count)
    beside = lines + creases.side[:, None, None] * (0.4 * breadth, 0)
    sketch.strokes(beside, breadth, shade, shape="leaf", dry=0.3, soft=0.25 * breadth, wash=True, smooth=2)
    if ink <= 0:
        return
    _STROKES[hand.stroke](sketch, rng, form, hand, creases, ink)
    if hand.stroke != "mi-dots":
        widths = hand.manner.breadth * form.pen * rng.uniform(0.55, 0.95, creases.count)
        darks = ink * rng.uniform(1, 1.8, creases.count)
        sketch.strokes(lines, widths, darks, dry=hand.manner.dry, smooth=1 if hand.stroke == "axe-cut" else 3)


class _Creases:
    """Lines that leave a flank, or the apex, and run down the face."""

    def __init__(self, rng: Rng, form: Form) -> None:
        self.rng, self.form = rng, form
        self.count = count = min(int(form.girth / (17 * form.pen) + rng.uniform(1, 2)), 9)
        self.side = np.where(rng.random(count) < rng.choice([0.25, 0.75]), -1, 1)
        self.start = rng.uniform(0.03, 0.5, count)
        self.end = np.minimum(self.start + rng.uniform(0.35, 0.7, count), 1)
        self.inset = rng.uniform(0.12, 0.55, count)

    def place(self, which: np.ndarray, along: np.ndarray, outwards: np.ndarray | float) -> np.ndarray:
        """Points (S, N, 2) at shares `along` (S, N) of creases `which` (S,), moved towards their flanks."""
        start, end, inset, side = (values[which, None] for values in (self.start, self.end, self.inset, self.side))
        inwards = inset * np.maximum(along, 0) ** 0.6 * (1 - outwards)
        return self.form.surface(0.5 + side * (0.5 - inwards), start + along * (end - start))

    def lines(self) -> np.ndarray:
        lines = self.place(np.arange(self.count), _KNOTS[None], 0)
        return lines + self.rng.normal(0, 0.011 * self.form.girth, lines.shape)

    def scatter(self, count: int, span: np.ndarray, spread: float = 0.5) -> np.ndarray:
        """Paths (count, 6, 2) that run beside the creases, each for a share `span` of one."""
        rng = self.rng
        along = (rng.uniform(0.05, 1.1, count) * (1 - span))[:, None] + span[:, None] * _KNOTS
        outwards = rng.normal(0.3, spread, (count, 1)) + rng.normal(0, 0.16, (count, 1)) * (_KNOTS - 0.5)
        return self.place(rng.integers(self.count, size=count), along, outwards)


def _amount(form: Form, density: float) -> int:
    return min(int(density * (form.girth / form.pen) ** 1.45 / 10) + 2, 260)


def _hemp_fibre(sketch: Sketch, rng: Rng, form: Form, hand: Hand, creases: _Creases, ink: float) -> None:
    """披麻: long, slack lines, like combed-out hemp, pale ones first and a few dark ones over them."""
    count = _amount(form, 0.8)
    paths = creases.scatter(count, rng.uniform(0.25, 0.7, count) * min(110 * form.pen / form.girth, 1))
    paths += rng.normal(0, 0.55 * form.pen, paths.shape)
    weight = rng.random(count) ** 2
    widths = hand.manner.breadth * form.pen * (1.15 - 0.6 * weight) * rng.uniform(0.7, 1.2, count)
    dry = hand.manner.dry + 0.25 * (1 - weight)
    sketch.strokes(paths, widths, ink * (0.45 + 0.9 * weight), shape="leaf", dry=dry)


def _axe_cut(sketch: Sketch, rng: Rng, form: Form, hand: Hand, creases: _Creases, ink: float) -> None:
    """斧劈: the side of the brush, pressed and swept off, in ranks like the marks of an axe."""
    count, rank = _amount(form, 0.2), np.arange(4)
    heads = creases.scatter(count, np.full(count, 0.3), 0.3)
    way = heads[:, -1] - heads[:, 0]
    way /= np.hypot(*way.T)[:, None] + 1e-6
    size = form.pen * rng.uniform(2.2, 5.2, (count, 1)) * min(form.girth / 50 + 0.35, 1.2)
    starts = heads[:, :1] + way[:, None] * (1.15 * size * (rank + rng.uniform(-0.3, 0.3, (count, 4))))[..., None]
    angle = np.pi / 2 + np.where(way[:, :1] > 0, 0.45, -0.45) + rng.normal(0, 0.1, (count, 4))
    sweep = np.dstack([np.cos(angle), np.sin(angle)]) * (size * rng.uniform(2.2, 5, (count, 4)))[..., None]
    darks = ink * rng.uniform(0.7, 1.7, (count, 1)) * rng.uniform(0.5, 1.1, (count, 4))
    paths = np.stack([starts, starts + sweep], 2).reshape(-1, 2, 2)
    sketch.strokes(paths, size.repeat(4), darks.ravel(), shape="wedge", dry=hand.manner.dry + 0.12, smooth=5)
    ledges = heads[:, :1] + rng.normal(0, 0.7, (count, 3, 2)) + way[:, None] * (size * (-0.6, 1.6, 3.8))[..., None]
    sketch.strokes(ledges, hand.manner.breadth * form.pen * 0.8, 1.6 * darks[:, 0], shape="nail", smooth=2)


def _mi_dots(sketch: Sketch, rng: Rng, form: Form, hand: Hand, creases: _Creases, ink: float) -> None:
    """米点: wet, level dots, heaped on the tops and thinning downwards, dark ones dropped into pale."""
    for density, size, dark, bleed, lowest in ((1.3, 1.35, 0.5, 1.1, 0.85), (1.3, 1, 1.25, 0.35, 0.55)):
        count = _amount(form, density)
        down = rng.random(count) ** 0.85 * lowest
        centers = form.surface(rng.beta(0.55, 0.55, count), down)
        lengths = size * form.pen * rng.uniform(4.5, 9, count)
        darks = ink * dark * rng.uniform(0.5, 1.4, count) * (1 - 0.7 * ramp(down, 0.1, lowest))
        angle = rng.normal(0, 0.1, count)
        sketch.dots(centers, lengths, 0.4 * lengths, darks, angle=angle, soft=bleed * form.pen, wash=bleed > 1)


_STROKES: dict[TextureStroke, Callable[[Sketch, Rng, Form, Hand, _Creases, float], None]] = {
    "hemp-fibre": _hemp_fibre,
    "axe-cut": _axe_cut,
    "mi-dots": _mi_dots,
}
