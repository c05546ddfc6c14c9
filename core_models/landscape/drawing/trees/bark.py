"""Inks a tree's wood: the two outlines (双勾), the roots, and the bark between them."""

from copy import copy

import numpy as np

from core_models.landscape.classes import Label
from core_models.landscape.drawing.trees.limbs import Habit, Wood
from core_models.landscape.drawing.trees.tree import Brush, arcs, unit, xy

_POINTS = 43
"""Along the trunk."""
_STROKE = 9
"""How many of those points one stroke of its outline passes."""


def draw_wood(brush: Brush, wood: Wood, habit: Habit) -> None:
    # With chance of its own, the wood can change with the ground and leave the leaves alone.
    brush = copy(brush)
    brush.rng = np.random.default_rng([brush.tree.seed, 2])
    spine, widths = (_dense(values) for values in (wood.trunk, wood.trunk_widths))
    presence = np.ones(_POINTS) if brush.tree.is_rooted else np.minimum(np.arange(_POINTS) / 15, 1)
    if brush.tree.is_rooted and brush.tree.seed % 3 == 0:
        _draw_snags(brush, spine, widths)
    # Even a freehand painter outlines a pine, and any trunk that is too broad for one stroke.
    is_loose = brush.tree.label == Label.FREEHAND and habit.bark != "scales"
    if widths[9] < (3 if is_loose else 2) * brush.line:
        _draw_boneless(brush, wood, spine, widths, presence)
        return
    ochre = np.array(brush.pigments.ochre)
    grey = brush.rng.uniform(0.15, 0.4) if habit.bark == "scales" else brush.rng.uniform(0.3, 0.8)
    color = (ochre + grey * (ochre.mean() - ochre)) * brush.rng.uniform(0.8, 1)
    _draw_limbs(brush, wood, color)

    aside = 0.5j * unit(np.gradient(spine)) * widths
    edges = np.array([spine - aside, spine + aside])
    edges += aside * brush.rng.normal(0, 0.07, edges.shape)
    toes = _spread_roots(brush, edges, widths[2]) if brush.tree.is_rooted else np.empty(0)
    outline = xy(np.concatenate([edges[0], edges[1, ::-1], toes]))
    fade = None if brush.tree.is_rooted else (xy(spine[15]), xy(spine[0]))
    brush.sketch.wash(outline, 0.36 * brush.ink, tuple(color), hide=1, fade=fade, mottle=0.8, grain=1.5 * widths[9])
    brush.sketch.wash(outline, 0.07 * brush.ink, fade=fade, mottle=1, grain=widths[9])
    if len(toes):
        brush.sketch.strokes(xy([toes[2::-1], toes[2:]]), brush.line, 0.7 * brush.ink, dry=0.3, smooth=2)
        # Each root's ridge runs on up the trunk.
        starts = np.concatenate([toes, edges[:, 1]])
        ridges = arcs(
            starts, 0.3 * (starts.real - spine[0].real) + spine[7] - starts, 0.15 * np.sign(starts.real - spine[0].real)
        )
        brush.sketch.strokes(ridges, brush.vary(0.22 * widths[2], 7, 0.6), 0.36 * brush.ink, shape="leaf", dry=0.45)

    # The outline is a chain of strokes, and opens where a limb leaves.
    limbs = wood.limbs[wood.limb_widths[:, 0] > 2 * brush.line]
    joints = limbs[:, :1] + unit(limbs[:, 1:2] - limbs[:, :1]) * widths[20] * np.array([0.3, 0.6])
    clear = np.abs(edges[..., None] - joints.ravel()).min(-1, initial=np.inf) > 0.3 * widths
    for edge, is_clear, weight in zip(edges, clear, (1.0, 1.25), strict=True):
        starts = (np.arange(0, _POINTS - 2, 6) + brush.rng.integers(-1, 2, 7)).clip(0, _POINTS - _STROKE)
        starts[0] = 0
        spans = starts[:, None] + np.arange(_STROKE)[::-1]
        paths = edge[spans] + brush.scatter(7, 0.3 * brush.line, 0)[:, None]
        pressure = brush.vary(weight * brush.line, spans.shape, 0.45) * (0.6 + 0.5 * widths[spans] / widths[9])
        tone = brush.vary(0.56 * brush.ink, (7, 1), 0.45) * (presence * (0.25 + 0.75 * is_clear))[spans]
        brush.sketch.strokes(xy(paths), pressure, tone, dry=0.36, smooth=1)
    _draw_bark(brush, spine, widths, habit)


def _dense(values: np.ndarray) -> np.ndarray:
    dense = np.interp(np.linspace(0, len(values) - 1, _POINTS), range(len(values)), values)
    dense[1:-1] = (dense[:-2] + 2 * dense[1:-1] + dense[2:]) / 4
    return dense


def _draw_snags(brush: Brush, spine: np.ndarray, widths: np.ndarray) -> None:
    """What is left of the lowest boughs, below the crown."""
    at, side = brush.rng.integers([8, 11], [11, 14]), brush.rng.choice([-1, 1])
    reaches = brush.vary(brush.radius * np.array([0.22, 0.42]), 2, 0.4) * [side, -side]
    paths = spine[at, None] + reaches[:, None] * [0, 0.35, 0.6, 1]
    paths += 1j * np.abs(reaches)[:, None] * brush.vary([0, -0.12, 0.2, 0.3], (2, 4), 0.9)
    twigs = arcs(paths[:, 2], 0.3 * reaches - 0.25j * np.abs(reaches), 0.2)
    brush.sketch.strokes(xy(paths), 0.36 * widths[at], 0.68 * brush.ink, shape="nail", dry=0.35, smooth=2)
    brush.sketch.strokes(twigs, 0.7 * brush.line, 0.6 * brush.ink, shape="nail", dry=0.3)


def _draw_boneless(brush: Brush, wood: Wood, spine: np.ndarray, widths: np.ndarray, presence: np.ndarray) -> None:
    """没骨: the wood is the stroke itself."""
    sketch, ink = brush.sketch, brush.ink
    knuckles, tones = brush.vary(wood.limb_widths, wood.limbs.shape, 0.2), brush.vary(0.6 * ink, len(wood.limbs))
    sketch.strokes(xy(wood.limbs), knuckles, tones, shape="even", dry=0.3, smooth=1)
    sketch.strokes(xy(spine), 0.75 * widths[None], 0.9 * presence[None], shape="even", dry=0, hide=True, smooth=1)
    presence = presence * np.minimum(0.3 + np.arange(_POINTS) / 4, 1)  # The brush lifts as it reaches the roots.
    for side, breadth, tone in ((0, 0.85, 0.56), (0.2, 0.45, 0.78)):
        strength = ink * presence * _dense(brush.vary(tone, 8, 0.4))
        sketch.strokes(
            xy(spine + side * widths), breadth * widths[None], strength[None], shape="even", dry=0.36, smooth=1
        )
    if brush.tree.is_rooted and brush.radius > 13:  # No painter draws the roots of a small, far tree.
        roots = arcs(
            spine[2], spine[0] - spine[2] + widths[0] * brush.vary(np.array([-1 + 0.4j, 1 + 0.3j]), 2), [-0.15, 0.15]
        )
        sketch.strokes(roots, 0.4 * widths[0], 0.5 * ink, shape="nail", dry=0.3)


def _draw_limbs(brush: Brush, wood: Wood, color: np.ndarray) -> None:
    """Outline both sides of what is thick enough. Thin limbs come out as single lines."""
    sketch, line, paths, widths = brush.sketch, brush.line, wood.limbs, wood.limb_widths
    aside = 0.5j * unit(np.gradient(paths, axis=1)) * np.maximum(widths - 0.6 * line, 0)
    for side, weight in ((-1, 0.85), (1, 1.1)):
        pressure = np.minimum(brush.vary(line * weight, paths.shape, 0.3), widths)
        tone = brush.vary(brush.vary(0.54 * brush.ink, (len(paths), 1), 0.35), paths.shape)
        sketch.strokes(xy(paths + side * aside), pressure, tone, shape="even", dry=0.24, smooth=1)
    # Clearing the inside of them all at once opens the outlines at each fork.
    thick = widths[:, 0] > 2.2 * line
    inside, core = xy(paths[thick]), (widths[thick] - 1.4 * line) * (widths[thick] > 2.2 * line)
    sketch.strokes(inside, core, 0.7, shape="even", dry=0.2, hide=True, smooth=1)
    sketch.strokes(inside, 1.3 * core, 0.45 * brush.ink, shape="even", dry=0.25, color=0.85 * color, smooth=1)


def _spread_roots(brush: Brush, edges: np.ndarray, girth: float) -> np.ndarray:
    """Flare the foot of the left and right edges. Return the toes between them, from right to left."""
    foot = edges[:, 0].mean()
    tips = foot + girth * (brush.vary(np.array([-1.2, 1.2]), 2, 0.35) + 1j * brush.rng.uniform(0.2, 0.65, 2))
    edges[:, :5] += (tips - edges[:, 0])[:, None] * [1, 0.45, 0.18, 0.06, 0.01]
    toes = np.array([0.85 + 0.35j, 0.3, 0.3 + 0.55j, -0.2 + 0.05j, -0.85 + 0.4j])
    return foot + girth * (toes + brush.scatter(5, 0.14, 0.2))


def _draw_bark(brush: Brush, spine: np.ndarray, widths: np.ndarray, habit: Habit) -> None:
    rng, sketch, line = brush.rng, brush.sketch, brush.line
    count = int(4.4 * brush.height / widths[9])
    lengths = np.append(0, np.abs(np.diff(spine)).cumsum())
    # Counted from the top, so that they stay put when the trunk stretches to new ground.
    heights = lengths[-1] - rng.uniform(0.3, 1.7, count) * brush.height
    lowest = lengths[1 if brush.tree.is_rooted else 8]
    ink = brush.ink * (heights > lowest)
    heights = heights.clip(lowest)
    places = np.interp(heights, lengths, range(_POINTS))
    centers, girths, ways = (np.interp(places, range(_POINTS), v) for v in (spine, widths, unit(np.gradient(spine))))
    # Rubbed ink, heaviest towards the edges, rounds the trunk.
    sides = rng.choice([-1, 1], count) * rng.random(count) ** 0.5
    along = heights[:, None] + brush.vary(girths, count, 0.6)[:, None] * [0, 0.9, 1.8]
    aside = np.interp(along, lengths, 0.34j * unit(np.gradient(spine)) * widths)
    rubs = xy(np.interp(along, lengths, spine) + aside * sides[:, None])
    sketch.strokes(rubs, 0.3 * girths, brush.vary(0.17 * ink, count, 0.7), shape="leaf", dry=0.5, smooth=2)
    moss = (centers + 0.55j * ways * girths * np.sign(sides))[: count // 5]
    sketch.dots(
        xy(moss),
        brush.vary(1.8 * line, len(moss), 0.5),
        brush.vary(line, len(moss), 0.4),
        brush.vary(0.55 * ink[: len(moss)], len(moss), 0.6),
        angle=rng.normal(0, 0.6, len(moss)),
    )
    if widths[9] < (2.4 if habit.bark == "scales" else 3.4) * line:
        return
    tone = brush.vary(0.5 * ink, count, 0.4)
    if habit.bark == "scales":
        ring = np.exp(1j * (np.linspace(0, 4.6, 5) + rng.uniform(0, 6.3, (count, 1))))
        scales = (centers + 0.27j * ways * girths * sides)[:, None]
        scales = scales + (ways * brush.vary(girths, count))[:, None] * (0.34 * ring.real + 0.2j * ring.imag)
        sketch.strokes(xy(scales), 0.5 * line, tone, dry=0.3, smooth=2)
    else:
        sketch.strokes(rubs[::2], 0.6 * line, tone[::2], dry=0.4)
        knot = centers[0] + ways[0] * girths[0] * np.array([0.45, 0.2j, -0.35, -0.2j, 0.25])
        sketch.strokes(xy(knot), line, 0.75 * ink[0], dry=0.3)
        sketch.dots(xy(centers[0]), 0.35 * girths[0], 0.14 * girths[0], 0.7 * ink[0], angle=np.angle(ways[0]))
