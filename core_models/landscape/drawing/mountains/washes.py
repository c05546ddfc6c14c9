"""染: the ink and colour washes on rock."""

import numpy as np

from core_models.landscape.drawing.curves import Rng, normals, ramp, resampled, wander, xy
from core_models.landscape.drawing.marks import Sketch
from core_models.landscape.drawing.mountains.forms import Form
from core_models.landscape.drawing.mountains.hand import Hand


def rock_cells(hand: Hand, fall: np.ndarray, hue: float, tone: float) -> np.ndarray:
    """Opaque wash cells for rock, where `fall` (H, W) is 0 at a top and 1 at a foot."""
    pigments, cells = hand.pigments, np.ones((*fall.shape, 6), np.float32)
    upper = 1 - ramp(fall, 0, 0.85)
    if hand.style == "blue-green":
        # A fold runs from blue at its top through green and ochre into the silk.
        blue = ramp(hue, 0.15, 0.75) * (1 - ramp(fall, 0.04 + 0.12 * hue, 0.2 + 0.3 * hue))
        mineral = _mixed(pigments.malachite, pigments.azurite, blue)
        color = _mixed(mineral, pigments.ochre, ramp(fall, 0.3, 0.78))
        strength, ink = 0.3 + (0.5 + 0.16 * hue) * (1 - ramp(fall, 0.15, 0.95)), 0.01 * upper
    elif hand.style == "light-crimson":
        cool = _mixed(pigments.malachite, pigments.indigo, np.array(0.7 * hue))
        coolness = 0.85 * ramp(hue + 0.45 * hand.wetness, 0.6, 1.1) * (1 - ramp(fall, 0, 0.5 + 0.45 * hand.wetness))
        color = _mixed(pigments.ochre, cool, coolness)
        strength, ink = 0.3 + (0.24 - 0.08 * hue) * upper, 0.015 * upper
    else:
        color, strength, ink = np.ones(3), 0 * fall, 0.015 + 0.1 * hue**3 * upper**2
    if hand.stroke == "mi-dots":
        ink, strength = 0.5 * ink + 0.24 * hand.manner.shade * upper**3, 0.9 * strength * upper
    cells[..., 1], cells[..., 2] = ink * tone * hand.body, strength * hand.body
    cells[..., 3:] = _mixed(color, pigments.indigo, 0.8 * hand.haze * upper)
    if hand.style == "ink":
        cells[..., 1] += 0.1 * hand.haze * upper
    return cells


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
        cells[..., :3] *= (1 - ramp(outwards, 0.3, 0.9) * (1 - ramp(under_crest, 0, 0.3 * form.girth)))[..., None]
        cells[..., :3] *= ramp(np.interp(xs, ends[:, 0], ends[:, 1]) - ys, -0.5 * sag, 0.22 * form.height)[..., None]
    elif form.kind == "bank":
        cells[..., 1] += 0.12 * hand.manner.shade * hand.body
        cells[..., 1:3] *= 1 - 0.85 * ramp(ys, top + 0.4 * form.height, bottom + sag)[..., None]
    else:
        cells[..., 1] += 0.2 * hand.manner.shade * hand.body * ramp(ys, top + 0.3 * form.height, bottom)
    outline = np.vstack([crest, belly])
    sketch.graded_wash(outline, cells, (left, top, step), mottle=0.45, grain=9 * form.pen, rock=True)


def shade_behind(sketch: Sketch, rng: Rng, form: Form, hand: Hand, crest: np.ndarray) -> None:
    """Darken the rock behind a form's edge, which is what makes the form stand out."""
    line = resampled(crest, 14)
    ends = ramp(np.minimum(np.arange(14), np.arange(14)[::-1]), 0, 3.5)
    strength = (
        form.cleft * hand.manner.shade * hand.body * (1 - 0.8 * hand.haze) * ends * (0.75 + 0.5 * wander(rng, 14, 4))
    )
    reach = min(0.13 * form.girth + 2, 22 * form.pen)
    widths = reach * (1 + 0.5 * wander(rng, 14, 5))
    sketch.strokes(line, [1.3 * widths], [0.33 * strength], shape="even", dry=0, soft=reach, wash=True, smooth=1)
    if not form.is_boulder:
        paths = line + normals(line) * (0.2 * widths)[:, None]
        sketch.strokes(paths, [0.7 * widths], [0.2 * strength], shape="even", dry=0.3, soft=0.7, wash=True, smooth=2)


def mist_behind(sketch: Sketch, rng: Rng, form: Form, crest: np.ndarray) -> None:
    """Mist that lies in the valley behind a form, and drifts out to either side."""
    middle = crest[len(crest) // 2] + xy(0, 0.12 * form.height)
    puffs = middle + rng.uniform(-1, 1, (3, 2)) * (0.45 * form.width, 0.08 * form.height)
    size = 0.25 * form.girth
    sketch.dots(puffs, 0.7 * form.width + size, size, 0.2, shape="even", dry=0, soft=size, hide=True)


def _mixed(first: np.ndarray | tuple, second: np.ndarray | tuple, share: np.ndarray) -> np.ndarray:
    return first + share[..., None] * np.subtract(second, first)
