"""A tree's wood: the trunk, the limbs that fork from it, their twigs, and the roots."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from core_models.landscape.classes import Label
from core_models.landscape.drawing.trees.tree import UP, Brush, arcs, unit, xy

_KNOTS = 7
_ALONG = np.linspace(0, 1, _KNOTS)


@dataclass(frozen=True)
class Habit:
    """How a kind of tree grows. Chosen by eye beside the scrolls of Xie Shichen and Lan Ying."""

    rise: float = 0.75
    """The slope at which limbs like to leave their parent: upwards if positive."""
    sag: float = 0.13
    """How far a limb's middle hangs below the straight way, as a share of its length. Negative arches it."""
    kink: float = 0.06
    """The size of a limb's elbows, as a share of its length."""
    sway: float = 0.07
    """How far the trunk winds, as a share of the crown's height."""
    girth: float = 1.0
    leader: float = 0.85
    """How far up the crown the trunk itself goes."""
    bark: Literal["plain", "scales"] = "plain"


@dataclass(frozen=True)
class Wood:
    trunk: np.ndarray
    """Complex (N,), from the foot up."""
    trunk_widths: np.ndarray
    limbs: np.ndarray
    """Complex (L, K), from the fork out."""
    limb_widths: np.ndarray


def grow(brush: Brush, targets: np.ndarray, habit: Habit) -> Wood:
    """Raise a trunk through the crown, and reach each target with a limb from the wood that is already there."""
    rng = brush.rng
    summit = brush.outline[10:15][np.argmin(brush.outline.imag[10:15] + rng.normal(0, 0.06 * brush.height, 5))]
    start = 1j * brush.bottom + rng.normal(0, 0.06) * brush.width
    along = np.linspace(0, 1, 10)
    wind = np.sin(along * rng.uniform(4, 7.5) + rng.uniform(0, 6.3)) + rng.normal(0, 0.28, 10)
    stem = start + (summit - start) * habit.leader * along + habit.sway * brush.height * wind
    girth = habit.girth * (0.9 + 0.052 * brush.height**0.5 * (2 * brush.radius) ** 0.5)

    nodes = np.concatenate([stem, np.empty(len(targets) * (_KNOTS - 1), complex)])
    widths = np.concatenate([girth * (1 - 0.8 * along**1.25), np.empty(len(nodes) - 10)])
    limbs, limb_widths, used = [], [], 10
    # The farthest go first, and so become the boughs from which the nearer ones fork.
    gaps = np.abs(targets[:, None] - stem).min(1)
    kinks = rng.normal(0, habit.kink, (len(targets), _KNOTS)) * 0.6 + habit.kink * 0.45 * (-1) ** np.arange(_KNOTS)
    kinks[:, [0, -1]] = 0
    for target, kink in zip(targets[np.argsort(-gaps * brush.vary(1, len(gaps)))], kinks, strict=True):
        ways = target - nodes[:used]
        fork = int(
            np.argmin(
                np.abs(ways)
                + 0.9 * np.abs(ways.imag + habit.rise * np.abs(ways.real)) * 0.8
                + 0.55 * habit.rise * ways.imag
            )
        )
        way = ways[fork]
        if abs(way) < 0.6 * brush.leaf:
            continue
        limb = nodes[fork] + way * (_ALONG + 1j * kink) + 1j * habit.sag * abs(way.real) * np.sin(np.pi * _ALONG)
        base = min(0.78 * widths[fork], 0.5 * brush.line + 0.085 * habit.girth * abs(way))
        width = base + (0.55 * brush.line - base) * _ALONG**0.85
        nodes[used : used + _KNOTS - 1], widths[used : used + _KNOTS - 1] = limb[1:], width[1:]
        used += _KNOTS - 1
        limbs.append(limb)
        limb_widths.append(width)

    # Only the bole depends on the ground, so the crown is the same wherever the tree stands.
    way = stem[0] - brush.tree.foot
    share = np.array([0, 0.1, 0.3, 0.55, 0.8])
    bole = brush.tree.foot + way.real * share**0.75 + 1j * way.imag * share
    bole += girth * rng.normal(0, 0.13, 5)
    flare = girth * np.array([1.75 if brush.tree.is_rooted else 1.1, 1.25, 1.1, 1.05, 1])
    trunk_widths = brush.vary(np.append(flare, widths[:10]), 15, 0.09)
    return Wood(
        np.append(bole, stem), trunk_widths, np.reshape(limbs, (-1, _KNOTS)), np.reshape(limb_widths, (-1, _KNOTS))
    )


def draw_wood(brush: Brush, wood: Wood, habit: Habit) -> None:
    """Outline both sides of all that is thick enough (双勾), and leave the rest as single lines."""
    sketch, line, ink = brush.sketch, brush.line, brush.ink
    fade = np.ones((1, 15)) if brush.tree.is_rooted else np.minimum(np.arange(15) / 4, 1)[None]
    parts = [
        (wood.trunk[None], wood.trunk_widths[None], fade),
        (wood.limbs, wood.limb_widths, np.ones(wood.limbs.shape)),
    ]
    if brush.tree.is_rooted:
        parts.append(_roots(brush, wood))
    if brush.tree.label == Label.FREEHAND:
        for paths, widths, strength in parts:
            sketch.strokes(xy(paths), 0.75 * widths, 0.75 * ink * strength, shape="even", dry=0.35, smooth=2)
        return
    for paths, widths, strength in parts:
        if len(paths):
            aside = 0.5j * unit(np.gradient(paths, axis=1)) * np.maximum(widths - 0.6 * line, 0)
            for side, weight in ((-1, 0.95), (1, 1.25)):
                pressure = np.minimum(brush.vary(line * weight, paths.shape, 0.5), widths)
                tone = brush.vary(0.74 * ink, paths.shape) * strength
                sketch.strokes(xy(paths + side * aside), pressure, tone, shape="even", dry=0.25, smooth=2)
    # Clearing the inside of all the wood at once opens the outlines where a limb joins.
    bark = np.array(brush.pigments.ochre) ** brush.rng.uniform(0.8, 1.5) * brush.rng.uniform(0.8, 0.97)
    for paths, widths, strength in parts:
        thick = widths.max(1, initial=0) > 1.7 * line
        inside, core = xy(paths[thick]), np.maximum(widths[thick] - 1.5 * line, 0)
        sketch.strokes(inside, core, strength[thick], shape="even", dry=0, hide=True, smooth=2)
        sketch.strokes(inside, core * 1.2, 0.7 * ink * strength[thick], shape="even", color=bark, smooth=2)
    _draw_bark(brush, wood, habit)


def draw_twigs(brush: Brush, wood: Wood, claws: bool, count: int = 3) -> None:
    """End the limbs in twigs that rise like a deer's horns (鹿角), or hook down like a crab's claws (蟹爪)."""
    rng, limbs = brush.rng, np.vstack([wood.limbs, wood.trunk[-_KNOTS:]])
    rows, knots = np.repeat(np.arange(len(limbs)), count), rng.integers(2, _KNOTS, count * len(limbs))
    starts, ways = limbs[rows, knots], unit(limbs[rows, knots] - limbs[rows, knots - 2])
    for size in (2.1, 1.15):
        sides = rng.choice([-1, 1], len(starts))
        ways = unit(ways * np.exp(0.75j * sides) + (-0.55 if claws else 0.6) * UP)
        reaches = ways * brush.vary(size * brush.leaf, len(starts), 0.45)
        paths = arcs(starts, reaches, np.sign(ways.real) * (0.24 if claws else -0.14))
        tone = brush.vary(0.78 * brush.ink, len(starts))
        brush.sketch.strokes(paths, brush.line * (0.5 + 0.2 * size), tone, shape="nail", smooth=2)
        starts = paths[:, 1] @ [1, 1j]


def _roots(brush: Brush, wood: Wood) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    girth = wood.trunk_widths[2]
    spread = brush.vary(np.array([-1.7, 1.6, 0.3]) * girth, 3, 0.35)[:, None]
    drop = brush.vary(np.array([0.3, 0.35, 0.75]) * girth, 3, 0.6)[:, None]
    paths = (
        wood.trunk[0]
        + spread * [0.08, 0.35, 0.7, 1]
        + 1j * (girth * np.array([-0.9, -0.2, 0, 0]) + drop * [0, 0.2, 0.4, 1])
    )
    return paths, np.tile(girth * np.array([0.8, 0.62, 0.42, 0.12]), (3, 1)), np.ones((3, 4))


def _draw_bark(brush: Brush, wood: Wood, habit: Habit) -> None:
    rng, sketch, line = brush.rng, brush.sketch, brush.line
    first, girth = 0 if brush.tree.is_rooted else 3, wood.trunk_widths[3]
    count = int(1.9 * brush.height / girth)
    places = rng.uniform(first + 0.3, 11, count)
    centers, widths = (np.interp(places, range(15), values) for values in (wood.trunk, wood.trunk_widths))
    ways = unit(np.interp(places, range(15), np.gradient(wood.trunk)))
    shade = wood.trunk[first:12] + 0.24 * wood.trunk_widths[first:12]
    sketch.strokes(xy(shade), 0.4 * wood.trunk_widths[None, first:12], 0.3 * brush.ink, dry=0.45, soft=0.3, wash=True)
    if girth < 3 * line:
        return
    sides, tone = rng.uniform(-1, 1, count), brush.vary(0.5 * brush.ink, count, 0.4)
    centers = centers + 0.3j * ways * widths * sides
    if habit.bark == "scales":
        ring = np.exp(1j * (np.linspace(0, 4.8, 6) + rng.uniform(0, 6.3, (count, 1))))
        scales = centers[:, None] + (ways * brush.vary(widths, count))[:, None] * (0.27 * ring.real + 0.17j * ring.imag)
        sketch.strokes(xy(scales), 0.6 * line, tone, dry=0.25, smooth=2)
    else:
        furrows = arcs(centers, ways * brush.vary(1.3 * widths, count, 0.6), 0.08 * sides)
        sketch.strokes(furrows, 0.6 * line, 0.8 * tone, dry=0.4)
        knot = centers[0] + ways[0] * widths[0] * np.array([0.4, 0.2j, -0.35, -0.2j, 0.25])
        sketch.strokes(xy(knot), 0.9 * line, 0.75 * brush.ink)
    # Moss dots on the outline.
    moss = (centers + 0.35j * ways * widths * np.sign(sides))[: count // 3]
    sketch.dots(xy(moss), 1.9 * line, 1.4 * line, 0.85 * brush.ink, angle=rng.normal(0, 0.5, len(moss)))
