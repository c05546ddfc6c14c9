"""Each kind of tree is one function that draws it, and a line in `DRAWERS`."""

from collections.abc import Callable

import numpy as np

from core_models.landscape.classes import Label
from core_models.landscape.drawing.trees import leaves
from core_models.landscape.drawing.trees.bark import draw_wood
from core_models.landscape.drawing.trees.leaves import fans, touch
from core_models.landscape.drawing.trees.limbs import Habit, draw_twigs, grow
from core_models.landscape.drawing.trees.tree import UP, Brush, arcs, spaced, unit, xy
from core_models.settings import tr_noop


def _fill(
    brush: Brush, masses: np.ndarray, across: np.ndarray, down: np.ndarray, gaps: tuple[float, float], droop: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return points at least `gaps` apart in sprays, the index of each one's spray, and how far out in it each lies.

    A spray is close at its heart and strays at its edge. It falls away from the trunk by the slope `droop`.
    """
    rng, counts = brush.rng, (5.5 * across * down / (gaps[0] * gaps[1])).astype(int) + 2
    owners = rng.permutation(np.repeat(np.arange(len(masses)), counts))
    offsets = brush.scatter(len(owners)) * (0.85 + 0.55 * rng.random(len(owners)) ** 4)
    outwards = offsets.real * np.sign(masses.real[owners])
    slopes = rng.normal(droop, 0.16, len(masses))[owners] + 0.15 * outwards
    points = masses[owners] + offsets.real * across[owners]
    points += 1j * (offsets.imag * down[owners] * (1 - 0.35 * outwards) + slopes * outwards * across[owners])
    kept = spaced(points.real / gaps[0] + 1j * points.imag / gaps[1])
    return points[kept], owners[kept], np.abs(offsets[kept])


def _broadleaf(brush: Brush) -> None:
    rng, label = brush.rng, brush.tree.label
    is_outlined = brush.radius > 15 and rng.random() < {Label.WARM: 0.35, Label.COOL: 0.2}.get(label, 0.08)
    patterns = (leaves.WET,) if label == Label.FREEHAND else leaves.OUTLINED if is_outlined else leaves.DOTTED
    pattern = patterns[rng.integers(len(patterns))]
    brush = brush.with_leaf(rng.uniform(0.85, 1.1))
    size, flat = 0.66 * brush.radius**0.68, rng.uniform(0.85, 1.2)
    masses = brush.lopsided(brush.spread(1.25 * size * flat, 1.02 * size / flat, 0.92))
    across, down = np.outer([1.15 * flat, 0.64 / flat], brush.vary(size, len(masses), 0.45))
    habit = Habit(rise=rng.uniform(0.4, 1), sag=0.04, sway=rng.uniform(0.015, 0.04), leader=0.82)
    wood = grow(brush, masses, habit)
    gaps, droop = (0.74 * pattern.across * brush.leaf, 0.74 * pattern.down * brush.leaf), rng.uniform(-0.25, 0.45)

    if label == Label.WARM:  # Boughs turn one by one, so each is washed by itself, and some hardly at all.
        for turn, strength in enumerate((1.25, 0.95, 0.55)[: len(masses)]):
            brush.underwash(masses[turn::3], 1.1 * across[turn::3], down[turn::3], strength, bleed=1.5)
    else:
        brush.underwash(masses, across, 1.2 * down)
    if pattern not in leaves.OUTLINED:  # The first coat is pale and wet, and the dark is dropped into it (破墨).
        aside = masses + brush.scatter(len(masses), size, size) * 0.6
        behind = _fill(brush, aside, across, down, gaps, droop)[0]
        pattern.draw(brush.with_leaf(1.12), behind, brush.vary(0.28, len(behind), 0.45))
    points, owners, out = _fill(brush, masses, across, down, gaps, droop)
    # The brush is dipped for one spray, and does a few more as it runs low.
    tones = (1.3 - 0.22 * (np.arange(len(masses)) % 4))[owners] * (1 - 0.3 * out)
    # The trunk shows through the crown, and only some of the upper masses cross it.
    in_front = (rng.random(len(masses)) < 0.4 + 0.7 * masses.imag / brush.top)[owners]
    pattern.draw(brush, points[~in_front], tones[~in_front])
    draw_wood(brush, wood, habit)
    draw_twigs(brush, wood, droop > 0.3, (0.6, 0.6))
    pattern.draw(brush, points[in_front], np.maximum(tones[in_front], 0.65))


def _pine(brush: Brush) -> None:
    rng, size = brush.rng, 0.68 * brush.radius**0.72
    pads = brush.lopsided(brush.spread(1.35 * size, 0.9 * size, 0.95))
    # An old pine is flat-topped, and has lost its lower boughs on one side.
    is_lost = (pads.imag > 0.3 * brush.bottom) & (pads.real * rng.choice([-1, 1]) > -0.12 * brush.width)
    pads = pads[~is_lost | (rng.random(len(pads)) < 0.25) | (pads.imag == pads.imag.min())]
    across, down = np.outer([1.2, 0.38], brush.vary(size, len(pads), 0.45))
    habit = Habit(rise=-0.3, sag=-0.05, kink=0.08, sway=rng.uniform(0.015, 0.045), leader=1, bark="scales")
    wood = grow(brush, pads + 1j * down, habit)
    needle = 1.05 * brush.leaf
    points, owners, out = _fill(brush, pads, across, down, (0.9 * needle, 0.48 * needle), rng.uniform(0.05, 0.3))
    points, owners = points[out < 1.1], owners[out < 1.1]
    # Each bough has its own load of ink and its own size of tuft, and thins towards its tip.
    tones = rng.uniform(0.5, 1.25, len(pads))[owners] * (1.1 - 0.35 * out[out < 1.1] ** 2)
    lengths = needle * rng.uniform(0.75, 1.2, len(pads))[owners]
    in_front = (rng.random(len(pads)) < 0.45 + 0.7 * pads.imag / brush.top)[owners]
    # A small pine has few needles, so its wash must say more.
    wash = float(np.interp(brush.radius, (15, 40), (1.25, 1)))
    brush.underwash(points[::2] - 0.15j * needle, 1.2 * needle, 0.6 * wash * needle, 0.7 * wash, bleed=2.2)
    shade = 0.17 * brush.ink
    brush.sketch.dots(xy(points), 2 * needle, 0.8 * needle, shade, soft=0.35 * needle, pool=True, wash=True)
    # A twig runs under the tufts, or the outer ones would hang in the air.
    forks, tips = (pads + 1j * down)[owners], points + 0.4j * needle
    is_far = np.abs(tips - forks) > 0.7 * across[owners]
    twigs = arcs(forks, tips - forks, -0.1 * np.sign((tips - forks).real))[is_far]
    brush.sketch.strokes(twigs, 0.6 * brush.line, 0.5 * brush.ink, shape="nail", dry=0.3, smooth=2)
    behind = points[::2] + brush.scatter(len(points[::2]), needle, 0.7 * needle)
    leaves.needles(brush, behind, np.full(len(behind), 0.34), np.full(len(behind), 1.1 * needle))
    leaves.needles(brush, points[~in_front], 0.9 * tones[~in_front], lengths[~in_front])
    draw_wood(brush, wood, habit)
    draw_twigs(brush, wood, claws=True)
    leaves.needles(brush, points[in_front], tones[in_front], lengths[in_front])


def _bare(brush: Brush) -> None:
    rng, size = brush.rng, 0.62 * brush.radius**0.66
    claws = bool(rng.random() < 0.4)
    habit = Habit(rise=0.5 if claws else 1.2, sag=-0.05 if claws else 0.04, kink=0.055, girth=1.15, leader=0.75)
    tips = brush.lopsided(brush.spread(1.2 * size, 1.25 * size, 0.9))
    wood = grow(brush, tips, habit)
    brush.underwash(tips, 1.3 * size, size, 0.7 if brush.is_colored else 0.3)
    draw_wood(brush, wood, habit)
    draw_twigs(brush, wood, claws, (3, 1.7, 0.8))
    if brush.is_colored:  # Blossom, or the first leaves.
        buds = np.repeat(tips, 12) + brush.scatter(12 * len(tips), 1.3 * size, size)
        leaves.DOTTED[0].draw(brush, buds, rng.uniform(0.1, 0.6, len(buds)))


def _willow(brush: Brush) -> None:
    rng, size = brush.rng, 0.62 * brush.radius**0.74
    heads = brush.spread(1.5 * size, 1.5 * size, 0.8)
    heads = heads[heads.imag <= max(0.1 * brush.bottom, heads.imag.min())]
    habit = Habit(rise=1.5, sag=0.1, kink=0.035, sway=0.045, girth=1.3, leader=0.5)
    wood = grow(brush, heads, habit)
    count = int(4 + 1.6 * size / brush.line**0.5)
    starts = np.repeat(heads, count) + brush.scatter(count * len(heads), 0.7 * size, 0.7 * size)
    out = rng.choice([-1, 1], len(starts)) * rng.uniform(0.35, 1.3, len(starts)) * size + 0.15 * starts.real
    fall = (brush.bottom * 1.15 - starts.imag) * rng.uniform(0.35, 1, len(starts))
    lift, wind = rng.uniform(0.15, 0.5, len(starts)) * np.abs(out), rng.normal(0, 0.06)
    drops = fall[:, None] * [0, 0, 0.02, 0.2, 0.55, 1]
    strands = starts[:, None] + out[:, None] * [0, 0.3, 0.7, 1.05, 1.25, 1.3] + 1j * drops
    strands += (wind + rng.normal(0, 0.05, (len(starts), 1))) * drops**2 / fall[:, None]
    strands += UP * lift[:, None] * [0, 0.8, 0.9, 0.3, 0, 0]

    brush.underwash(strands[::4, 3:5].ravel(), 0.5 * size, 0.6 * size, 0.22)
    veil = brush.vary(0.075 * brush.ink, len(strands))
    brush.sketch.strokes(xy(strands[:, 1:]), 0.9 * brush.leaf, veil, soft=0.3 * brush.leaf, color=brush.color)
    draw_wood(brush, wood, habit)
    brush.sketch.strokes(
        xy(strands), 0.45 * brush.line, rng.uniform(0.15, 0.55, len(strands)) * brush.ink, pointed=True
    )
    places = rng.uniform(2, 5, (len(strands), 9)) + 6 * np.arange(len(strands))[:, None]
    points = np.interp(places.ravel(), np.arange(strands.size), strands.ravel())
    blades = fans(brush, points, [0.0], 0.85 * brush.leaf, 0)
    touch(brush, blades, 0.19 * brush.leaf, rng.uniform(0.2, 0.6, len(points)), "leaf")


def _bamboo(brush: Brush) -> None:
    rng, foot, leaf = brush.rng, brush.tree.foot, brush.leaf
    count = int(3 + 0.42 * brush.width / leaf)
    across = (np.linspace(-0.42, 0.42, count) + rng.normal(0, 0.04, count)) * brush.width + brush.outline.real.mean()
    tops = across + 1j * (brush.top + brush.height * (rng.uniform(0, 0.3, count) + (across / brush.width) ** 2))
    feet = foot + 0.4 * across + rng.normal(0, 0.7 * leaf, count) + 1j * rng.normal(0, 0.3 * leaf, count)
    along = np.linspace(0, 1, 9)
    culms = feet[:, None] + (tops - feet).real[:, None] * along**2.2 + 1j * (tops - feet).imag[:, None] * along
    sprays = culms[:, 3:].ravel()
    brush.underwash(sprays, 1.7 * leaf, 1.3 * leaf, 0.38)
    tones = rng.uniform(0.4, 1, count)
    joints = arcs(culms[:, :-1], 0.94 * np.diff(culms))
    widths = np.tile(brush.line * (1.2 - along[:-1]), count)
    brush.sketch.strokes(joints, widths, np.repeat(0.8 * tones * brush.ink, 8), shape="even", smooth=1)
    each = int(np.clip(0.2 * brush.height / leaf, 2, 6))
    points = np.repeat(sprays, each) + brush.scatter(each * len(sprays), 1.8 * leaf, 0.07 * brush.height)
    # 个: three blades, all blown one way.
    blades = fans(brush, points, np.array([-0.6, 0, 0.7]) + rng.normal(0, 0.45), 1.2 * leaf)
    touch(brush, blades, 0.25 * leaf, np.repeat(tones, 6 * each), "leaf")


def _draw_spire(brush: Brush, top: complex, foot: complex, width: float, tone: float) -> None:
    """An upright stem, crossed by level dabs down most of its length."""
    rng, leaf, way = brush.rng, min(brush.leaf, 0.6 * width), foot - top
    rows = int(abs(way) * 0.75 / (0.33 * leaf)) + 2
    down = (np.linspace(0.05, 0.78, rows) + rng.normal(0, 0.4 / rows, rows)).clip(0)
    reaches = brush.vary(width * (0.25 + 0.8 * down**0.7), rows, 0.55) * np.exp(1j * rng.normal(0, 0.2, rows))
    centers = top + way * down + rng.normal(0, 0.2, rows) * np.abs(reaches)
    brush.underwash(centers[1::4], 0.6 * np.abs(reaches[1::4]), 0.9 * leaf, 0.9)
    strength = tone * brush.ink * np.array([[0.85, 0.7, 0.35 if brush.tree.is_rooted else 0.1]])
    stem = arcs(top, way, rng.normal(0, 0.02))
    brush.sketch.strokes(stem, brush.line * np.array([[0.6, 1.1, 1.2]]), strength, shape="even", dry=0.3)
    tones = tone * brush.vary(0.9 - 0.5 * down, rows, 0.35)
    touch(brush, arcs(centers - 0.4 * reaches, 0.9 * reaches, 0.05), 0.56 * leaf, tones, "petal")


def _fir(brush: Brush) -> None:
    """杉: a straight trunk, with short boughs in uneven tiers."""
    rng, leaf = brush.rng, 0.88 * brush.leaf
    habit = Habit(sway=0.008, girth=0.8, leader=1.05)
    wood = grow(brush, np.empty(0, complex), habit)
    count = int(3.6 * brush.height / leaf**1.15) + 4
    down = rng.permutation(np.linspace(0, 1, count))
    starts = np.interp(14 - 9 * down, range(15), wood.trunk)
    sides, swell = rng.choice([-1, 1], count), 1 + 0.3 * np.sin(down * rng.uniform(9, 16) + rng.uniform(0, 6))
    lengths = brush.vary(min(0.5 * brush.width, 0.25 * brush.height) * (0.18 + 0.85 * down**0.6) * swell, count, 0.4)
    boughs = sides * lengths * np.exp(1j * sides * rng.normal(rng.choice([-0.4, 0.2, 0.45]), 0.18, count))
    owners = np.repeat(np.arange(count), (1.3 * lengths / leaf).astype(int) + 1)
    points = (
        starts[owners] + boughs[owners] * rng.uniform(0, 0.9, len(owners)) + brush.scatter(len(owners), 0, 0.4 * leaf)
    )
    reaches = unit(boughs[owners]) * brush.vary(leaf, len(owners), 0.4) * np.exp(1j * rng.normal(0, 0.2, len(owners)))
    paths, tones = arcs(points, reaches), (rng.uniform(0.4, 1.15, count) * (1.05 - 0.3 * down))[owners]
    brush.underwash((starts + 0.5 * boughs)[::2], 0.7 * lengths[::2], leaf, 0.6)
    touch(brush, paths[tones < 0.7], 0.5 * leaf, tones[tones < 0.7], "petal")
    draw_wood(brush, wood, habit)
    touch(brush, paths[tones >= 0.7], 0.42 * leaf, tones[tones >= 0.7], "petal")


def _distant(brush: Brush) -> None:
    """远树: a few small spires, the pale behind the dark, among wet dots."""
    rng = brush.rng
    count = int(np.clip(0.85 * brush.width / brush.leaf**1.25, 1, 9))
    across = (rng.permutation(count) + rng.uniform(0.1, 0.9, count) - count / 2) * brush.width / count
    low = brush.tree.foot.imag
    bushes = 0.7j * low + brush.scatter(5 * count, 0.6 * brush.width, 0.3 * low)
    brush.underwash(bushes[:count], 1.6 * brush.leaf, 1.1 * brush.leaf)
    leaves.WET.draw(brush, bushes, rng.uniform(0.15, 0.6, len(bushes)))
    for x, tone in zip(across, np.linspace(rng.uniform(0.8, 1.15), 0.4, count)[::-1], strict=True):
        top, foot = x + 1j * brush.top * rng.uniform(-0.1, 1.35), x + 1j * low * rng.uniform(0.7, 1.1)
        _draw_spire(brush, top, foot, min(rng.uniform(1.7, 2.7) * brush.leaf, 0.6 * abs(foot - top)), tone)


def _dots(brush: Brush) -> None:
    """米点: wet dots alone, in drifts, the dark ones dropped into the pale."""
    drifts = brush.spread(2 * brush.leaf, 1.5 * brush.leaf, 0.95)
    brush.underwash(drifts, 1.4 * brush.leaf, brush.leaf)
    for tone, each in ((0.4, 6), (1.05, 3)):
        points = np.repeat(drifts, each) + brush.scatter(each * len(drifts), 1.5 * brush.leaf, 0.85 * brush.leaf)
        leaves.WET.draw(brush, points, brush.vary(tone, len(points), 0.3))


DRAWERS: dict[str, Callable[[Brush], None]] = {
    "pine": _pine,
    "willow": _willow,
    "bamboo": _bamboo,
    "broadleaf": _broadleaf,
    "bare": _bare,
    "fir": _fir,
    "distant": _distant,
    "dots": _dots,
}
SPECIES = {
    "auto": tr_noop("Any tree"),
    "pine": tr_noop("Pine"),
    "willow": tr_noop("Willow"),
    "bamboo": tr_noop("Bamboo"),
    "broadleaf": tr_noop("Broadleaf"),
    "bare": tr_noop("Bare tree"),
    "fir": tr_noop("Fir"),
}
"""What the artist can choose, with its label."""
