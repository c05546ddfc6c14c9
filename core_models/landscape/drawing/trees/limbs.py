"""How a tree grows: the trunk, the limbs that fork from it, and their twigs."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from core_models.landscape.drawing.curves import wander
from core_models.landscape.drawing.trees.tree import UP, Brush, arcs, unit

_KNOTS = 7
_ALONG = np.linspace(0, 1, _KNOTS)
_ELBOWS = np.array(
    [np.interp(range(_KNOTS), (0, *knots, _KNOTS - 1), (0, 1, -0.8, 0)) for knots in ((1, 3), (2, 3), (2, 4), (3, 5))]
)
"""A limb runs straight from one elbow to the next."""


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
    summit = brush.outline[10:15][np.argmin(brush.outline.imag[10:15] + rng.normal(0, 0.1 * brush.width, 5))]
    # It crosses the crown on a slant.
    start = 1j * brush.bottom + (rng.normal(0, 0.05) * brush.width - 0.3 * summit.real) * bool(len(targets))
    start += 0.6 * brush.tree.lean
    # The trunk ends among the leaves.
    summit = targets[np.argmin(np.abs(targets - summit))] if len(targets) else 1j * brush.top + 0.5 * start.real
    along = np.linspace(0, 1, 10)
    wind = np.sin(along * rng.uniform(4, 7.5) + rng.uniform(0, 6.3)) + 0.9 * wander(rng, 10, 4)
    stem = start + (summit - start) * habit.leader * along + habit.sway * brush.height * wind
    girth = habit.girth * (0.9 + 0.048 * brush.height**0.5 * (2 * brush.radius) ** 0.5)

    nodes = np.concatenate([stem, np.empty(len(targets) * (_KNOTS - 1), complex)])
    widths = np.concatenate([girth * (1 - 0.9 * along**1.3), np.empty(len(nodes) - 10)])
    travelled = np.zeros(len(nodes))
    limbs, limb_widths, used = [], [], 10
    # The farthest go first, and so become the boughs from which the nearer ones fork.
    gaps = np.abs(targets[:, None] - stem).min(1)
    kinks = _ELBOWS[rng.integers(len(_ELBOWS), size=len(targets))]
    kinks *= habit.kink * brush.vary(rng.choice([-1.3, 1.3], (len(targets), 1)), (len(targets), 1), 0.5)
    for target, kink in zip(targets[np.argsort(-gaps * brush.vary(1, len(gaps)))], kinks, strict=True):
        ways = target - nodes[:used]
        # A limb likes to be short, to leave at its own slope, and not to hang from a long chain of others.
        off_slope = 0.72 * np.abs(ways.imag + habit.rise * np.abs(ways.real)) + 0.55 * habit.rise * ways.imag
        fork = int(np.argmin(np.abs(ways) + off_slope + 0.32 * travelled[:used]))
        way = ways[fork]
        if abs(way) < 0.6 * brush.leaf:
            continue
        limb = nodes[fork] + way * (_ALONG + 1j * kink) + 1j * habit.sag * abs(way.real) * np.sin(np.pi * _ALONG)
        base = min(0.78 * widths[fork], 0.7 * brush.line + 0.095 * habit.girth * abs(way))
        width = base + (0.55 * brush.line - base) * _ALONG**0.9
        width *= 0.85 + 0.3 * np.abs(kink) / np.abs(kink).max()  # The brush pauses at each elbow.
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


def draw_twigs(brush: Brush, wood: Wood, claws: bool, counts: tuple[float, ...] = (1, 1)) -> None:
    """End the limbs in twigs that rise like a deer's horns (鹿角), or hook down like a crab's claws (蟹爪).

    They fork as often as there are `counts`, each of which is the number of twigs to a parent.
    """
    rng, parents = brush.rng, np.vstack([wood.limbs, wood.trunk[-_KNOTS:]])[:, 2:]
    for order, count in enumerate(counts):
        rows = np.resize(rng.permutation(len(parents)), max(round(count * len(parents)), 1))
        knots, size = rng.integers(1, parents.shape[1], len(rows)), 0.62**order
        starts, ways = parents[rows, knots], unit(parents[rows, knots] - parents[rows, knots - 1])
        turns = rng.choice([-1, 1], len(rows)) * rng.uniform(0.4, 1, len(rows))
        ways = unit(ways * np.exp(1j * turns) + (-0.3 - 0.4 * order if claws else 0.5) * UP)
        reaches = ways * brush.vary(size * min(2 * brush.leaf, 0.25 * brush.radius), len(rows), 0.55)
        paths = arcs(starts, reaches, np.sign(ways.real) * brush.vary(0.17 if claws else -0.1, len(rows), 0.8))
        tone = brush.vary((0.4 + 0.3 * size) * brush.ink, len(rows), 0.45)
        widths = brush.vary(brush.line * (0.3 + 0.55 * size), len(rows), 0.3)
        brush.sketch.strokes(paths, widths, tone, shape="nail", dry=0.2, smooth=1, pointed=True)
        parents = paths @ [1, 1j]
