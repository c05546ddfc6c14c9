"""染: the ink and colour washes on rock."""

import numpy as np

from core_models.landscape.drawing.curves import Rng, at_shares, mixed, normals, ramp, resampled, wander, xy
from core_models.landscape.drawing.marks import Sketch
from core_models.landscape.drawing.marks.figure import CELL_CHANNELS
from core_models.landscape.drawing.marks.sketch import Color
from core_models.landscape.drawing.mountains.folds import Folds
from core_models.landscape.drawing.mountains.forms import Form
from core_models.landscape.drawing.mountains.hand import Hand
from core_models.landscape.drawing.mountains.minerals import UMBER, mineral_cells, mineral_of

_BELLY = np.array([(0.06, 0.4), (0.2, 0.7), (0.35, 1), (0.5, 0.9), (0.65, 1), (0.8, 0.7), (0.94, 0.4)])
"""A form's lower edge: how far across, and how far it sags."""


def rock_cells(hand: Hand, fall: np.ndarray, hue: float, tone: float) -> np.ndarray:
    """Opaque wash cells for rock, where `fall` (H, W) is 0 at a top and 1 at a foot."""
    if hand.style == "blue-green":
        return mineral_cells(hand, fall, hue, tone)
    pigments, cells = hand.pigments, np.zeros((*fall.shape, CELL_CHANNELS), np.float32)
    upper = 1 - ramp(fall, 0, 0.85)
    if hand.style == "light-crimson":
        cool = mixed(pigments.malachite, pigments.indigo, np.array(0.7 * hue))
        coolness = 0.75 * ramp(hue + 0.45 * hand.wetness, 0.5, 1.3) * (1 - ramp(fall, 0, 0.6 + 0.45 * hand.wetness))
        color = mixed(pigments.ochre, cool, coolness)
        strength, ink = 0.14 + (0.14 + 0.12 * hand.wetness) * upper, 0.015 + 0.015 * upper
    else:
        color, strength, ink = np.ones(3), 0 * fall, 0.03 + (0.1 + 0.2 * hand.wetness) * hue**2 * upper**1.5
    if hand.stroke == "mi-dots":
        ink, strength = 0.5 * ink + 0.5 * hand.manner.shade * upper**3, 0.9 * strength * upper
    cells[..., 0], cells[..., 1], cells[..., 2] = 1, ink * tone * hand.body, strength * hand.body
    cells[..., 3:6] = mixed(color, pigments.indigo, 0.8 * hand.haze * upper)
    if hand.style == "ink":
        cells[..., 1] += 0.2 * hand.haze * upper
    return cells


class Face:
    """The grid of cells that a form's wash is graded on."""

    def __init__(self, rng: Rng, form: Form, crest: np.ndarray, has_base: bool = False) -> None:
        (left, top), (right, bottom) = crest.min(0), crest.max(0)
        self._form, sag, ends = form, 0.12 * form.height, crest[[0, -1]]
        belly = crest[-1] + _BELLY[:, :1] * (crest[0] - crest[-1])
        belly[:, 1] += sag * _BELLY[:, 1] * rng.uniform(0.6, 1.1, len(belly))
        step = max(form.girth / 16, (right - left) / 50, 2)
        self._outline, self._grid = np.vstack([crest[:-1:2], crest[-1:], belly]), (left, top, step)
        xs, ys = np.arange(left, right + step, step), np.arange(top, bottom + sag + step, step)[:, None]
        under_crest = ys - np.interp(xs, np.maximum.accumulate(crest[:, 0]), crest[:, 1])
        self.fall = (0.6 * (ys - top) + 0.6 * under_crest) / form.height + 0.06 * wander(rng, len(xs), len(xs) / 2)
        """0 at its top, and about 1 at its foot."""
        # The wash has melted away before it reaches its own lower edge, which would show as a ruled line.
        lower = np.interp(xs, *np.vstack([ends[:1], belly[::-1], ends[1:]]).T)
        # Where a flank thins out it melts later, or its contour would be left with no rock under it.
        melting = np.minimum(0.3 * form.height, 0.6 * (lower - ys + under_crest)[0].clip(0)) + step
        self._kept = np.maximum(ramp((lower - ys - 0.5 * step) / melting, 0, 1), has_base)
        self.base = self._outline[-len(belly) - 1 :]

    def lay(self, sketch: Sketch, cells: np.ndarray, mottle: float, grain: float, mineral: Color) -> None:
        cells[..., [0, 1, 2, 6]] *= self._kept[..., None]
        stretch = min(max(self._form.width / (2 * self._form.height), 0.4), 2)
        sketch.graded_wash(
            self._outline, cells, self._grid, mottle=mottle, grain=grain, stretch=stretch, mineral=mineral, rock=True
        )


def wash_form(sketch: Sketch, rng: Rng, form: Form, hand: Hand, crest: np.ndarray) -> None:
    """Hide what is behind a form and colour it. Its foot melts into the rock that it stands on."""
    face = Face(rng, form, crest, form.has_base)
    cells = rock_cells(
        hand, face.fall * (0.55 if form.kind == "bank" and hand.manner.has_water else 1), form.hue, form.tone
    )
    cells[..., 1] += (
        hand.manner.shade * hand.body * form.tone * (0.25 if form.has_base else 0.16) * ramp(face.fall, 0.2, 0.9)
    )
    face.lay(sketch, cells, hand.manner.mottle, 6 * form.pen, mineral_of(hand, form.hue))
    if form.has_base:  # The dark, level touches where it is wet.
        paths = at_shares(face.base, rng.uniform(-0.1, 0.65, (5, 1)) + np.linspace(0, 0.4, 5))
        paths += rng.normal(0, (0.06 * form.width, 0.5), (5, 1, 2))
        darks = hand.lines * hand.manner.outline * rng.uniform(0.3, 0.9, 5)
        sketch.strokes(paths, hand.manner.breadth * form.pen, darks, shape="leaf", dry=hand.manner.dry, smooth=2)


def wash_flanks(sketch: Sketch, rng: Rng, form: Form, hand: Hand, crest: np.ndarray) -> None:
    """A full brush, swept down each flank by eye. It meets the contour here, and stops short of it there."""
    line, width = resampled(crest, 32), min(0.17 * form.girth + 1, 16 * form.pen)
    shares = 0.5 + np.array([[-1], [1]]) * (rng.uniform(-0.06, 0.1, (2, 1)) + np.linspace(0, 0.34, 7))
    inset = 0.52 * width + form.pen * rng.normal(0, 0.8, (2, 7, 1))
    placed = at_shares(np.hstack([line, normals(line)]), shares)
    paths = placed[..., :2] - placed[..., 2:] * inset
    color = mixed(hand.pigments.ochre, hand.pigments.indigo, ramp(np.array(form.hue + hand.haze), 0.55, 1.2))
    darks = hand.body * rng.uniform(0.14, 0.38, 2)
    sketch.strokes(paths, width, darks, dry=rng.uniform(0, 0.3, 2), soft=0.4, color=0.95 * color, smooth=2)


def wash_folds(sketch: Sketch, rng: Rng, form: Form, hand: Hand, folds: Folds) -> None:
    """Sweeps of dilute ink behind the folds, and then of colour, each dry before the next is laid."""
    breadth = min(0.08 * form.girth + 1.5, 9 * form.pen) * hand.manner.folds / 12
    strength = hand.manner.shade * hand.body * form.tone * (1 - 0.35 * hand.haze)
    widths, sides = breadth * rng.uniform(0.6, 1.6, folds.count), folds.side
    soft = widths * rng.random(folds.count) ** 2 * (0.1 + 0.2 * hand.wetness)
    paths, darks = (
        folds.lines(0.4 * widths[:, None], 4),
        (0.42 if hand.style == "blue-green" else 0.27) * strength * folds.weight,
    )
    sketch.strokes(paths, widths, darks, shape="leaf", dry=0.06, tilt=-sides, soft=soft, wash=True, smooth=2, merge=0.6)
    # A few of the folds are gullies, deep in shade, which part the face into ribs.
    deep = np.flatnonzero(rng.random(folds.count) < min(0.045 * form.girth / form.pen / folds.count, 0.35))
    if len(deep):
        widths = min(0.14 * form.girth, 15 * form.pen) * rng.uniform(0.6, 1.2, len(deep))
        paths = folds.at(deep, np.linspace(0, 1.1, 5)[None], 0.45 * widths[:, None])
        darks, soft = strength * rng.uniform(0.3, 0.65, len(deep)), 0.12 * widths
        sketch.strokes(paths, widths, darks, shape="leaf", dry=0.1, tilt=-sides[deep], soft=soft, wash=True, smooth=2)
    if hand.style == "ink":
        paths = folds.bundles(0.4, 0.5, 1.3 * breadth)[0]
        widths = breadth * rng.uniform(0.9, 2, len(paths))
        # 破墨: a loaded brush, which runs into one puddle.
        darks = strength * (0.08 + (0.25 + 0.5 * hand.wetness) * form.hue**2)
        sketch.strokes(paths, widths, darks, shape="leaf", soft=hand.wetness, pool=True, wash=True, smooth=2, merge=0)
    elif hand.style == "blue-green" and form.girth > 24 * form.pen:
        # The second coat of stone is brushed on the lit side of the upper folds.
        paths, color = (
            folds.lines(-0.6 * breadth, 5),
            np.add(mineral_of(hand, form.hue + rng.normal(0, 0.1) ** 2), (0.06, 0.08, 0.05)),
        )
        darks = (
            0.6 * hand.body * (1 - hand.haze) * (1 - ramp(paths[..., 1] - form.flanks[0, 0, 1], 0, 0.7 * form.height))
        )
        sketch.strokes(paths, 0.9 * breadth, darks, shape="leaf", dry=0.55, color=color, cover=1, smooth=2)
        if form.girth > 45 * form.pen:
            _coats(sketch, rng, form, hand)
        _knuckles(sketch, rng, form, hand, color)


def _coats(sketch: Sketch, rng: Rng, form: Form, hand: Hand) -> None:
    """Thick coats of deeper and paler stone, drawn down the slope side by side. Each runs dry in the ochre."""
    count = min(int(form.girth / (14 * form.pen)) + 1, 7)
    across = ((np.arange(count) + rng.random(count)) / count)[:, None]
    down = rng.uniform(0.03, 0.2, (count, 1)) + rng.uniform(0.3, 0.55, (count, 1)) * np.linspace(0, 1, 5)
    shades = np.where(np.arange(count) % 2, 1.16, 0.7)[:, None] ** np.array([1.3, 1, 0.6])
    colors = (mineral_of(hand, form.hue) * shades).clip(max=1)
    widths, darks = form.girth * rng.uniform(0.06, 0.13, count), hand.body * rng.uniform(0.45, 0.8, count)
    paths, tilt = form.surface(across, down), np.where(across[:, 0] > 0.5, -0.7, 0.7)
    sketch.strokes(paths, widths, darks, shape="wedge", dry=0.3, tilt=tilt, color=colors, cover=1, smooth=2)
    # Umber is drawn up from the foot between them, so that the two colours lock like fingers.
    down = 1 - rng.uniform(0.3, 0.6, (count, 1)) * np.linspace(0, 1, 4)
    paths, darks = form.surface(across + 0.5 / count, down), darks * (0.55 if form.has_base else 0.3)
    color = mixed(UMBER, (0.5, 0.46, 0.36), rng.random(count))
    sketch.strokes(paths, 0.7 * widths, darks, shape="nail", soft=0.1 * widths, tilt=-tilt, color=color, smooth=2)


def _knuckles(sketch: Sketch, rng: Rng, form: Form, hand: Hand, color: np.ndarray) -> None:
    """Small brows that are piled down a summit's spine, each shaded behind and lit with the stone colour."""
    count = min(int((form.girth / (9 * form.pen)) ** 1.2), 18)
    down = 0.02 + 0.45 * rng.random(count) ** 1.4
    tops = form.surface(0.5 + 0.2 * np.sin(rng.uniform(0, 6) + 9 * down) + rng.normal(0, 0.13, count), down)
    steepness = min(max(1.6 * form.height / form.width, 0.5), 1.5)
    brows = np.array([(-1, 1.1), (-0.5, 0.3), (0, 0), (0.5, 0.3), (1, 1.1)]) + rng.normal(0, 0.14, (count, 5, 2))
    arms = rng.uniform(0.35, 1.7, (count, 2, 1))[:, [0, 0, 0, 1, 1]]
    paths = tops[:, None] + brows * (1, steepness) * arms * form.pen * rng.uniform(1.5, 3, (count, 1, 1)) ** 2
    width, darks = 2.6 * form.pen, hand.lines * rng.uniform(0.08, 0.26, count)
    sketch.strokes(paths - xy(0, 0.4 * width), width, darks, shape="leaf", dry=0, soft=0.6, wash=True, smooth=1)
    sketch.strokes(paths + xy(0, 0.5 * width), width, 0.6, shape="leaf", soft=0.4, color=color, cover=1, smooth=1)
    sketch.strokes(paths, 0.65 * form.pen, 1.3 * darks, shape="leaf", smooth=2)


def shade_behind(sketch: Sketch, rng: Rng, form: Form, hand: Hand, crest: np.ndarray) -> None:
    """Darken the rock behind a form's edge, which is what makes the form stand out. It takes several sweeps."""
    strength = form.cleft * hand.manner.shade * hand.body * (1 - 0.8 * hand.haze)
    line, reach = resampled(crest, 16), min(0.11 * form.girth + 2, 15 * form.pen)
    count = 4
    # Each starts near the top and runs down one flank.
    sides, (start, span, breadth, dark) = (-1) ** np.arange(count), rng.random((4, count, 1))
    shares = 0.5 + sides[:, None] * (0.3 * start**2 - 0.08 + (0.2 + 0.25 * span) * np.linspace(0, 1, 5))
    widths = reach * (0.6 + 1.3 * breadth)
    paths = at_shares(line, shares) + at_shares(normals(line), shares) * 0.3 * widths[..., None]
    darks, soft = strength * (0.21 + 0.15 * hand.wetness + 0.3 * dark[:, 0]), 0.22 * widths[:, 0] * breadth[:, 0] ** 2
    sketch.strokes(
        paths, widths[:, 0], darks, shape="leaf", dry=0.08, tilt=-sides, soft=soft, wash=True, smooth=2, merge=0.75
    )
    if hand.style == "blue-green":
        # The stone colour of what is behind stops short of the hollow, which is left in earth.
        paths = np.stack([line[6::-2], line[9::2]])
        color = 1 - hand.body * (1 - 0.6 * hand.haze) * (1 - np.array(UMBER))
        sketch.strokes(paths, 1.7 * reach, 0.7 * form.cleft, shape="leaf", dry=0, soft=0.7 * reach, color=color)


def mist_behind(sketch: Sketch, rng: Rng, form: Form, crest: np.ndarray) -> None:
    """Mist that lies in the valley behind a form, and drifts out to either side."""
    middle = crest[len(crest) // 2] + xy(0, 0.12 * form.height)
    puffs = middle + rng.uniform(-1, 1, (3, 2)) * (0.45 * form.width, 0.08 * form.height)
    size = 0.25 * form.girth
    sketch.dots(puffs, 0.7 * form.width + size, size, 0.6, shape="even", pool=True, soft=size, hide=True)
