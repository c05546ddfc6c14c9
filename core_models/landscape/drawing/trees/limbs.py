"""How a tree grows: the trunk, the limbs that fork from it, and their twigs."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from core_models.landscape.drawing.trees.tree import UP, Brush, arcs, unit

_KNOTS = 7
_ALONG = np.linspace(0, 1, _KNOTS)


@dataclass(frozen=True)
class Habit:
    """How a kind of tree grows. Chosen by eye beside the scrolls of Xie Shichen and Lan Ying."""

    rise: float = 0.75
    """The slope at which limbs like to leave their parent: upwards if positive."""
    sag: float = 0.09
    """How far a limb's middle hangs below the straight way, as a share of its length. Negative arches it."""
    kink: float = 0.06
    """The size of a limb's elbows, as a share of its length."""
    sway: float = 0.07
    """How far the trunk winds, as a share of the crown's height."""
    girth: float = 1.0
    leader: float = 0.92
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
    start = 1j * brush.bottom + rng.normal(0, 0.04) * brush.width + 0.6 * brush.tree.lean
    if len(targets):  # The trunk ends among the leaves.
        summit = (summit + targets[np.argmin(np.abs(targets - summit))] * 3) / 4
    else:
        summit = 1j * brush.top + 0.5 * start.real
    along = np.linspace(0, 1, 10)
    wind = np.sin(along * rng.uniform(4, 7.5) + rng.uniform(0, 6.3)) + rng.normal(0, 0.28, 10)
    stem = start + (summit - start) * habit.leader * along + habit.sway * brush.height * wind
    girth = habit.girth * (0.9 + 0.048 * brush.height**0.5 * (2 * brush.radius) ** 0.5)

    nodes = np.concatenate([stem, np.empty(len(targets) * (_KNOTS - 1), complex)])
    widths = np.concatenate([girth * (1 - 0.9 * along**1.3), np.empty(len(nodes) - 10)])
    travelled = np.zeros(len(nodes))
    limbs, limb_widths, used = [], [], 10
    # The farthest go first, and so become the boughs from which the nearer ones fork.
    gaps = np.abs(targets[:, None] - stem).min(1)
    kinks = rng.normal(0, habit.kink, (len(targets), _KNOTS)) * 0.45 + 0.9 * rng.normal(
        0, habit.kink, (len(targets), 1)
    ) * np.sin(6.3 * _ALONG)
    kinks[:, [0, -1]] = 0
    for target, kink in zip(targets[np.argsort(-gaps * brush.vary(1, len(gaps)))], kinks, strict=True):
        ways = target - nodes[:used]
        # A limb likes to be short, to leave at its own slope, and not to hang from a long chain of others.
        off_slope = 0.72 * np.abs(ways.imag + habit.rise * np.abs(ways.real)) + 0.55 * habit.rise * ways.imag
        fork = int(np.argmin(np.abs(ways) + off_slope + 0.32 * travelled[:used]))
        way = ways[fork]
        if abs(way) < 0.6 * brush.leaf:
            continue
        limb = nodes[fork] + way * (_ALONG + 1j * kink) + 1j * habit.sag * abs(way.real) * np.sin(np.pi * _ALONG)
        base = min(0.78 * widths[fork], 0.5 * brush.line + 0.1 * habit.girth * abs(way))
        width = base + (0.75 * brush.line - base) * _ALONG**1.1
        nodes[used : used + _KNOTS - 1], widths[used : used + _KNOTS - 1] = limb[1:], width[1:]
        travelled[used : used + _KNOTS - 1] = travelled[fork] + abs(way) * _ALONG[1:]
        used += _KNOTS - 1
        limbs.append(limb)
        limb_widths.append(width)

    # Only the bole depends on the ground, so the crown is the same wherever the tree stands.
    way = stem[0] - brush.tree.foot
    share = np.array([0, 0.1, 0.3, 0.55, 0.8])
    bole = brush.tree.foot + way.real * share**0.9 + 1j * way.imag * share
    # It leaves the slope sideways and then turns up to the light, so that it is never a straight pole.
    bole += np.copysign(0.045, way.real) * abs(way) * np.sin(np.pi * share**0.8)
    bole += girth * rng.normal(0, 0.13, 5)
    flare = girth * np.array([1.35, 1.2, 1.1, 1.05, 1])
    trunk_widths = brush.vary(np.append(flare, widths[:10]), 15, 0.13)
    return Wood(
        np.append(bole, stem), trunk_widths, np.reshape(limbs, (-1, _KNOTS)), np.reshape(limb_widths, (-1, _KNOTS))
    )


def draw_twigs(brush: Brush, wood: Wood, claws: bool, count: int = 3) -> None:
    """End the limbs in twigs that rise like a deer's horns (鹿角), or hook down like a crab's claws (蟹爪)."""
    rng, limbs = brush.rng, np.vstack([wood.limbs, wood.trunk[-_KNOTS:]])
    rows, knots = np.repeat(np.arange(len(limbs)), count), rng.integers(2, _KNOTS, count * len(limbs))
    starts, ways = limbs[rows, knots], unit(limbs[rows, knots] - limbs[rows, knots - 2])
    for size in (1.6, 0.8):
        sides = rng.choice([-1, 1], len(starts))
        ways = unit(ways * np.exp(0.7j * sides) + (-0.55 if claws else 0.6) * UP)
        reaches = ways * brush.vary(size * brush.leaf, len(starts), 0.45)
        paths = arcs(starts, reaches, np.sign(ways.real) * (0.2 if claws else -0.07))
        tone, widths = (brush.vary(each, len(starts), 0.35) for each in (0.6 * brush.ink, brush.line))
        brush.sketch.strokes(paths, widths * (0.62 + 0.2 * size), tone, shape="nail", dry=0.28, smooth=1)
        starts = paths[:, 1] @ [1, 1j]
