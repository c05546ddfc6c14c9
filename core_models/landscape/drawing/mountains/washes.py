"""染: the ink and colour washes on rock."""

import numpy as np

from core_models.landscape.drawing.curves import Rng, at_shares, normals, ramp, resampled, wander, xy
from core_models.landscape.drawing.marks import Sketch
from core_models.landscape.drawing.marks.figure import CELL_CHANNELS
from core_models.landscape.drawing.marks.sketch import Color
from core_models.landscape.drawing.mountains.folds import Folds
from core_models.landscape.drawing.mountains.forms import Form
from core_models.landscape.drawing.mountains.hand import Hand

_MINERALS = np.array(
    [
        (0.6, 0.66, 0.45),
        (0.5, 0.63, 0.47),
        (0.42, 0.58, 0.47),
        (0.33, 0.53, 0.56),
        (0.28, 0.52, 0.68),
        (0.22, 0.45, 0.64),
    ]
)
"""The grades of ground stone, from the palest malachite to the deepest azurite. Matched to the Thousand Li scroll."""
_PLANT_GREEN = 0.5, 0.62, 0.46
"""汁绿, the transparent green that is laid under them."""


def rock_cells(hand: Hand, fall: np.ndarray, hue: float, tone: float) -> np.ndarray:
    """Opaque wash cells for rock, where `fall` (H, W) is 0 at a top and 1 at a foot."""
    pigments, cells = hand.pigments, np.zeros((*fall.shape, CELL_CHANNELS), np.float32)
    upper = 1 - ramp(fall, 0, 0.85)
    if hand.style == "blue-green":
        # The mineral lies on a plant green, which gives way to ochre and then to the silk.
        color = _mixed(pigments.ochre, _PLANT_GREEN, 1 - ramp(fall, 0.35 + 0.2 * hue, 0.8 + 0.2 * hue))
        strength, ink = 0.6 + 0.3 * upper, 0.03 + 0.04 * fall.clip(0, 1)
        thickness = (0.25 + 0.75 * ramp(hue, -0.1, 0.6)) * hand.body**0.5 * (1 - 0.6 * hand.haze)
        cells[..., 6] = thickness * (1 - ramp(fall, 0.1 + 0.16 * hue, 0.48 + 0.22 * tone))
    elif hand.style == "light-crimson":
        cool = _mixed(pigments.malachite, pigments.indigo, np.array(0.7 * hue))
        coolness = 0.75 * ramp(hue + 0.45 * hand.wetness, 0.5, 1.3) * (1 - ramp(fall, 0, 0.6 + 0.45 * hand.wetness))
        color = _mixed(pigments.ochre, cool, coolness)
        strength, ink = 0.14 + (0.14 + 0.12 * hand.wetness) * upper, 0.015 + 0.015 * upper
    else:
        color, strength, ink = np.ones(3), 0 * fall, 0.03 + (0.06 + 0.18 * hand.wetness) * hue**2 * upper**1.5
    if hand.stroke == "mi-dots":
        ink, strength = 0.5 * ink + 0.5 * hand.manner.shade * upper**3, 0.9 * strength * upper
    cells[..., 0], cells[..., 1], cells[..., 2] = 1, ink * tone * hand.body, strength * hand.body
    cells[..., 3:6] = _mixed(color, pigments.indigo, 0.8 * hand.haze * upper)
    if hand.style == "ink":
        cells[..., 1] += 0.1 * hand.haze * upper
    return cells


def mineral_of(hand: Hand, hue: float) -> Color:
    """The foreground and dry stretches are mostly green, the rest bluer, and each form has a grade of its own."""
    grade = hue ** (1.15 - 0.5 * hand.wetness + 8 * max(0.2 - hand.distance, 0)) * (len(_MINERALS) - 1)
    red, green, blue = (np.interp(grade, range(len(_MINERALS)), channel) for channel in _MINERALS.T)
    return red, green, blue


def wash_form(sketch: Sketch, rng: Rng, form: Form, hand: Hand, crest: np.ndarray) -> None:
    """Hide what is behind a form and colour it. Its foot melts into the rock that it stands on."""
    (left, top), (right, bottom) = crest.min(0), crest.max(0)
    sag = 0.12 * form.height
    belly = crest[-1] + np.array([[0.2], [0.5], [0.8]]) * (crest[0] - crest[-1]) + (0, sag)
    step = max(form.girth / 16, (right - left) / 50, 2)
    xs, ys = np.arange(left, right + step, step), np.arange(top, bottom + sag + step, step)[:, None]
    under_crest = ys - np.interp(xs, np.maximum.accumulate(crest[:, 0]), crest[:, 1])
    fall = (0.6 * (ys - top) + 0.55 * under_crest) / form.height + 0.1 * wander(rng, len(xs), len(xs) / 1.5)
    cells = rock_cells(hand, fall * (0.6 if form.is_boulder else 1), form.hue, form.tone)
    if not form.is_in_water:
        ends = crest[[0, -1]]
        # Where the contour gives out, so does the edge of the wash, or it would show as a blank band.
        outwards = np.interp(xs, ends[:, 0] + (0, 1e-3), (-1, 1)) ** 2
        kept = 1 - ramp(outwards, 0.3, 0.9) * (1 - ramp(under_crest, 0, 0.3 * form.girth))
        kept *= ramp(np.interp(xs, ends[:, 0], ends[:, 1]) - ys, -0.5 * sag, 0.22 * form.height)
        cells[..., [0, 1, 2, 6]] *= kept[..., None]
    elif form.kind == "bank":
        cells[..., 1] += 0.12 * hand.manner.shade * hand.body
        cells[..., [1, 2, 6]] *= 1 - 0.85 * ramp(ys, top + 0.4 * form.height, bottom + sag)[..., None]
    else:
        cells[..., 1] += 0.2 * hand.manner.shade * hand.body * ramp(ys, top + 0.3 * form.height, bottom)
    outline, grid, mineral = np.vstack([crest[:-1:2], crest[-1:], belly]), (left, top, step), mineral_of(hand, form.hue)
    mottle, stretch = hand.manner.mottle, min(max(form.width / (2 * form.height), 0.4), 2)
    sketch.graded_wash(
        outline, cells, grid, mottle=mottle, grain=6 * form.pen, stretch=stretch, mineral=mineral, rock=True
    )


def wash_flanks(sketch: Sketch, rng: Rng, form: Form, hand: Hand, crest: np.ndarray) -> None:
    """A full brush, swept down each flank by eye. It runs over the contour here, and stops short of it there."""
    line, width = resampled(crest, 16), min(0.17 * form.girth + 1, 16 * form.pen)
    shares = 0.5 + np.array([[-1], [1]]) * (rng.uniform(-0.06, 0.1, (2, 1)) + np.linspace(0, 0.36, 4))
    inset = 0.42 * width + form.pen * rng.normal(0, 1.3, (2, 4, 1))
    placed = at_shares(np.hstack([line, normals(line)]), shares)
    paths = placed[..., :2] - placed[..., 2:] * inset
    color = _mixed(hand.pigments.ochre, hand.pigments.indigo, ramp(np.array(form.hue + hand.haze), 0.55, 1.2))
    darks = hand.body * rng.uniform(0.14, 0.38, 2)
    sketch.strokes(paths, width, darks, dry=rng.uniform(0, 0.3, 2), soft=0.4, color=0.95 * color, smooth=2)


def wash_folds(sketch: Sketch, rng: Rng, form: Form, hand: Hand, folds: Folds) -> None:
    """Sweeps of dilute ink behind the folds, and then of colour, each dry before the next is laid."""
    breadth = min(0.08 * form.girth + 1.5, 9 * form.pen)
    strength = hand.manner.shade * hand.body * form.tone * (1 - 0.35 * hand.haze)
    widths, sides = breadth * rng.uniform(0.6, 1.6, folds.count), folds.side
    soft = widths * rng.random(folds.count) ** 2 * (0.1 + 0.2 * hand.wetness)
    paths, darks = folds.lines(0.4 * widths[:, None], 4), 0.27 * strength * folds.weight
    sketch.strokes(paths, widths, darks, shape="leaf", dry=0.06, tilt=-sides, soft=soft, wash=True, smooth=2, merge=0.6)
    if form.is_boulder:
        return
    if hand.style == "ink":
        paths = folds.bundles(0.4, 0.5, 1.3 * breadth)[0]
        widths = breadth * rng.uniform(0.9, 2, len(paths))
        # 破墨: a loaded brush, which runs into one puddle.
        darks = strength * (0.06 + (0.15 + 0.45 * hand.wetness) * form.hue**2)
        sketch.strokes(paths, widths, darks, shape="leaf", soft=hand.wetness, pool=True, wash=True, smooth=2, merge=0)
    elif hand.style == "blue-green":
        # The second coat of stone is brushed on the lit side of the upper folds.
        paths, color = (
            folds.lines(-0.6 * breadth, 5),
            np.add(mineral_of(hand, form.hue + rng.normal(0, 0.1) ** 2), (0.06, 0.09, 0.06)),
        )
        darks = (
            0.6 * hand.body * (1 - hand.haze) * (1 - ramp(paths[..., 1] - form.flanks[0, 0, 1], 0, 0.7 * form.height))
        )
        sketch.strokes(paths, 0.9 * breadth, darks, shape="leaf", dry=0.55, color=color, cover=1, smooth=2)


def shade_behind(sketch: Sketch, rng: Rng, form: Form, hand: Hand, crest: np.ndarray) -> None:
    """Darken the rock behind a form's edge, which is what makes the form stand out. It takes several sweeps."""
    strength = form.cleft * hand.manner.shade * hand.body * (1 - 0.8 * hand.haze)
    line, reach = resampled(crest, 16), min(0.11 * form.girth + 2, 15 * form.pen)
    count = 2 if form.is_boulder else 4
    # Each starts near the top and runs down one flank.
    sides, (start, span, breadth, dark) = (-1) ** np.arange(count), rng.random((4, count, 1))
    shares = 0.5 + sides[:, None] * (0.3 * start**2 - 0.08 + (0.2 + 0.25 * span) * np.linspace(0, 1, 5))
    widths = reach * (0.6 + 1.3 * breadth)
    paths = at_shares(line, shares) + at_shares(normals(line), shares) * 0.3 * widths[..., None]
    darks, soft = strength * (0.21 + 0.15 * hand.wetness + 0.3 * dark[:, 0]), 0.22 * widths[:, 0] * breadth[:, 0] ** 2
    sketch.strokes(
        paths, widths[:, 0], darks, shape="leaf", dry=0.08, tilt=-sides, soft=soft, wash=True, smooth=2, merge=0.65
    )
    if hand.style == "blue-green" and not form.is_boulder:
        # The stone colour of what is behind stops short of the hollow, which is left in ochre.
        earth = 1 - 0.7 * hand.body * (1 - _mixed(hand.pigments.ochre, _PLANT_GREEN, np.array(0.35)))
        path = line[1:-1:2] + 0.5 * reach * normals(line)[1:-1:2]
        sketch.strokes(
            path, 1.8 * reach, 0.6 * form.cleft, shape="leaf", dry=0, soft=0.8 * reach, color=earth, smooth=1
        )


def mist_behind(sketch: Sketch, rng: Rng, form: Form, hand: Hand, crest: np.ndarray) -> None:
    """Mist that lies in the valley behind a form, and drifts out to either side."""
    middle = crest[len(crest) // 2] + xy(0, 0.12 * form.height)
    puffs = middle + rng.uniform(-1, 1, (3, 2)) * (0.45 * form.width, 0.08 * form.height)
    size = 0.25 * form.girth
    sketch.dots(
        puffs, 0.7 * form.width + size, size, 0.6 * hand.manner.mist**2, shape="even", pool=True, soft=size, hide=True
    )


def _mixed(first: np.ndarray | tuple, second: np.ndarray | tuple, share: np.ndarray) -> np.ndarray:
    return first + share[..., None] * np.subtract(second, first)
