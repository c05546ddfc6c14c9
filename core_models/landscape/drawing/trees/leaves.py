"""The manual's leaf patterns. Each puts one group of marks at every point, with that point's tone in 0-1."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from core_models.landscape.classes import Label
from core_models.landscape.drawing.marks.sketch import Shape
from core_models.landscape.drawing.trees.tree import Brush, arcs, xy


@dataclass(frozen=True)
class Pattern:
    groups: Callable[[Brush, np.ndarray, np.ndarray], None]
    across: float
    down: float
    """How far apart the groups lie, in leaves."""

    def draw(self, brush: Brush, points: np.ndarray, tones: np.ndarray) -> None:
        brush.sketch.is_leaf = True
        self.groups(brush, points, tones)
        brush.sketch.is_leaf = False


def touch(brush: Brush, paths: np.ndarray, width: float, tones: ArrayLike, shape: Shape, soft: float = 0) -> None:
    """Lay leaves (S, N, 2) in ink. On a coloured tree they are in pigment, and ink is dropped into the darker ones."""
    count = len(paths)
    tones = brush.vary(np.repeat(tones, count // max(np.size(tones), 1)), count, 0.18)
    # No group is complete or regular: the brush skips one touch, and presses or drags the next.
    widths = width * brush.rng.lognormal(0, 0.24, count).clip(max=1.6) * (brush.rng.random(count) > 0.1)
    paths = paths + brush.rng.normal(0, 0.25 * width, (count, 1, 2)) + brush.rng.normal(0, 0.07 * width, paths.shape)
    # Pale ink is wetter, and spreads.
    bleed = soft + 0.14 * width * (0.6 - tones).clip(0)
    if brush.is_colored:
        strength, colors = (0.27 + 0.52 * tones) * brush.ink, brush.tints(count, 0.3)
        brush.sketch.strokes(paths, widths, strength, shape=shape, soft=bleed, color=colors, smooth=2, pointed=True)
        # The duller the pigment, the more the ink must say.
        tones = (tones - min(1.2 * np.ptp(brush.color) + 0.16 * (brush.tree.label == Label.COOL), 0.5)) * 1.1
    inked = tones > 0.1
    strength, dry = 0.93 * tones[inked] * brush.ink, 0.06 + 0.36 * brush.rng.random(inked.sum()) ** 3
    brush.sketch.strokes(
        paths[inked],
        widths[inked],
        strength,
        shape=shape,
        soft=bleed[inked],
        dry=dry,
        merge=0.7,
        smooth=2,
        pointed=True,
    )


def fans(brush: Brush, points: np.ndarray, angles: ArrayLike, length: float, gap: float = 0.15) -> np.ndarray:
    """Return strokes that radiate from each point. Angles run clockwise from straight down."""
    shape = len(points), np.size(angles)
    turns = np.asarray(angles) + brush.rng.normal(0, 0.27, (len(points), 1)) + brush.rng.normal(0, 0.14, shape)
    reaches = 1j * np.exp(1j * turns) * brush.vary(length, shape, 0.35) * brush.vary(1, (len(points), 1), 0.3)
    return arcs(points[:, None] + gap * reaches, reaches, -0.09 * np.sin(turns))


def needles(brush: Brush, points: np.ndarray, tones: np.ndarray, lengths: np.ndarray) -> None:
    """松针: tufts from a narrow sheaf to most of a wheel, none of them whole. Their needles do not quite meet."""
    rng, tufts, length = brush.rng, (len(points), 1), lengths[:, None]
    shape = len(points), int(np.clip(2 * brush.leaf, 5, 11))
    spreads = 0.75 + 1.55 * rng.random(tufts) ** 1.4
    turns = np.linspace(-1, 1, shape[1]) * spreads + rng.normal(0, 0.1, shape)
    ways = -1j * np.exp(1j * (turns + rng.normal(0.2 * np.sign(points.real)[:, None], 0.3, tufts)))
    reaches = (ways.real + 0.75j * ways.imag) * brush.vary(length, tufts, 0.3) * brush.vary(0.95, shape, 0.3)
    starts = points[:, None] + 0.3j * length + reaches * rng.uniform(0.1, 0.4, shape)
    starts += 0.16 * length * turns / spreads  # They spring from along a twig, and not from one point.
    paths = arcs(starts, 0.85 * reaches, rng.normal(0, 0.07, shape))
    loads = (brush.vary(tones[:, None], tufts, 0.35) * np.linspace(1.1, 0.7, shape[1])).ravel()
    wetness = np.repeat(rng.random(len(points)) ** 2, shape[1]) + (0.6 - loads).clip(0)
    widths = brush.vary(0.38 * brush.line * (0.85 + 0.6 * wetness), len(paths), 0.3)
    strength = brush.vary(loads, len(paths), 0.3) * brush.ink * 0.72 * (rng.random(len(paths)) > 0.12)
    brush.sketch.is_leaf = True
    if brush.is_colored:  # The colour follows the needles, in a wetter brush.
        wet = paths[::2]
        brush.sketch.strokes(
            wet, 1.5 * brush.line, 0.34 * brush.ink, soft=0.5, color=brush.tints(len(wet), 0.45), smooth=1
        )
    soft = 0.45 * (0.7 - loads).clip(0)
    brush.sketch.strokes(paths, widths, strength, shape="line", dry=0.22, soft=soft, smooth=2, merge=0.6, pointed=True)
    brush.sketch.is_leaf = False


def _pepper(brush: Brush, points: np.ndarray, tones: np.ndarray) -> None:
    """胡椒点: close small dots, each with the point where the tip landed."""
    reaches = brush.vary(0.5 * brush.leaf, len(points), 0.45) * np.exp(1j * brush.rng.normal(1.1, 0.45, len(points)))
    touch(brush, arcs(points, reaches), 0.37 * brush.leaf, tones, "petal")


def _upturned(brush: Brush, points: np.ndarray, tones: np.ndarray) -> None:
    """仰头点: short arcs that turn up at both ends."""
    reaches = brush.vary(1.3 * brush.leaf, len(points), 0.4) * np.exp(1j * brush.rng.normal(0, 0.2, len(points)))
    touch(brush, arcs(points - reaches / 2, reaches, -0.22), 0.27 * brush.leaf, tones, "leaf")


def _paulownia(brush: Brush, points: np.ndarray, tones: np.ndarray) -> None:
    """梧桐点: broad leaves that hang in threes."""
    touch(brush, fans(brush, points, [-0.8, 0, 0.8], 0.85 * brush.leaf, 0.2), 0.42 * brush.leaf, tones, "petal")


def _jie(brush: Brush, points: np.ndarray, tones: np.ndarray) -> None:
    """介字点: four falling strokes, like the character 介."""
    paths = fans(brush, points - 0.5j * brush.leaf, [-1.05, -0.33, 0.3, 1.0], 1.15 * brush.leaf)
    touch(brush, paths, 0.3 * brush.leaf, tones, "leaf")


def _chrysanthemum(brush: Brush, points: np.ndarray, tones: np.ndarray) -> None:
    """菊花点: a rosette."""
    touch(
        brush,
        fans(brush, points, np.linspace(-2.3, 2.3, 6), 0.76 * brush.leaf, 0.22),
        0.28 * brush.leaf,
        tones,
        "petal",
    )


def _level(brush: Brush, points: np.ndarray, tones: np.ndarray) -> None:
    """平头点: level dashes, one above another."""
    reaches = brush.vary(1.5 * brush.leaf, len(points), 0.4) * np.exp(1j * brush.rng.normal(0, 0.09, len(points)))
    touch(brush, arcs(points - reaches / 2, reaches, -0.07), 0.3 * brush.leaf, tones, "leaf")


def _hanging(brush: Brush, points: np.ndarray, tones: np.ndarray) -> None:
    """垂叶点: long leaves that hang side by side."""
    paths = fans(brush, points - 0.8j * brush.leaf, [-0.28, 0, 0.28], 1.25 * brush.leaf, 0.45)
    touch(brush, paths - [0, 0.4 * brush.leaf], 0.27 * brush.leaf, tones, "petal")


def _wet(brush: Brush, points: np.ndarray, tones: np.ndarray) -> None:
    """混点: wet ovals from the side of the brush, which run together."""
    reaches = brush.vary(1.1 * brush.leaf, len(points), 0.45) * np.exp(1j * brush.rng.normal(0.05, 0.18, len(points)))
    touch(brush, arcs(points - reaches / 2, reaches), 0.56 * brush.leaf, 0.9 * tones, "petal", 0.03 * brush.leaf)


def _outlined(brush: Brush, rings: np.ndarray, width: float, tones: np.ndarray, smooth: int) -> None:
    """夹叶: each leaf (S, N) is outlined and filled. They go on in turns, so that the later hide the earlier."""
    tones = np.repeat(tones, len(rings) // max(len(tones), 1))
    for turn in range(2):
        leaves, tone = rings[turn::2], tones[turn::2]
        spines = arcs(0.75 * leaves[:, 0] + 0.25 * leaves.mean(1), 1.5 * (leaves.mean(1) - leaves[:, 0]))
        brush.sketch.strokes(spines, width, 0.85, shape="dot", dry=0, hide=True, smooth=1)
        fill = brush.vary((0.45 if brush.is_colored else 0.2) * brush.ink, len(leaves), 0.8)
        spines = spines + brush.rng.normal(0, 0.25 * width, (len(leaves), 1, 2))  # The colour is dabbed in loosely.
        brush.sketch.strokes(spines, 1.15 * width, fill, shape="dot", color=brush.tints(len(leaves)), smooth=1)
        brush.sketch.strokes(xy(leaves), 0.5 * brush.line, (0.12 + 0.45 * tone) * brush.ink, dry=0.2, smooth=smooth)


def _outlined_rounds(brush: Brush, points: np.ndarray, tones: np.ndarray) -> None:
    # Each is an egg that hangs from its narrow end, and is not quite closed there.
    egg = np.array([-0.5j, 0.3 - 0.1j, 0.27 + 0.3j, 0.45j, -0.29 + 0.27j, -0.27 - 0.12j, -0.08 - 0.4j])
    turns = np.exp(1j * brush.rng.normal(0, 0.6, (len(points), 1))) * brush.vary(brush.leaf, (len(points), 1))
    _outlined(brush, points[:, None] + turns * brush.vary(egg, (len(points), 7), 0.15), 0.58 * brush.leaf, tones, 2)


def _outlined_triangles(brush: Brush, points: np.ndarray, tones: np.ndarray) -> None:
    turns = np.exp(1j * brush.rng.normal(0, 0.25, (len(points), 1))) * brush.vary(0.78 * brush.leaf, (len(points), 1))
    corners = brush.vary([-0.55j, -0.55 + 0.36j, 0.55 + 0.36j, -0.5j], (len(points), 4), 0.15)
    _outlined(brush, points[:, None] + turns * corners, 0.55 * brush.leaf, tones, 2)


def _outlined_jie(brush: Brush, points: np.ndarray, tones: np.ndarray) -> None:
    spines = fans(brush, points - 0.6j * brush.leaf, [-1.15, -0.4, 0.4, 1.15], 1.25 * brush.leaf, 0.08) @ [1, 1j]
    rings = spines[:, :1] + (spines[:, 2:] - spines[:, :1]) * [0, 0.55 + 0.19j, 1, 0.55 - 0.19j, 0.05]
    _outlined(brush, rings, 0.42 * brush.leaf, tones, 2)


WET = Pattern(_wet, 1.15, 0.68)
DOTTED = (
    Pattern(_pepper, 0.56, 0.56),
    Pattern(_upturned, 1.15, 0.5),
    Pattern(_paulownia, 1.25, 1.05),
    Pattern(_jie, 1.4, 1.0),
    Pattern(_chrysanthemum, 1.35, 1.25),
    Pattern(_level, 1.3, 0.45),
    Pattern(_hanging, 0.95, 1.2),
)
OUTLINED = (
    Pattern(_outlined_rounds, 0.6, 0.6),
    Pattern(_outlined_triangles, 0.72, 0.6),
    Pattern(_outlined_jie, 1.4, 0.95),
)
