"""One tree, and the brush that draws it. Points are complex numbers x + iy from the crown's centre, with y down."""

from copy import copy
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from core_models.landscape.classes import Label
from core_models.landscape.drawing.marks import Clip, Sketch
from core_models.landscape.drawing.pigments import Pigments

UP = -1j
RAYS = np.exp(2j * np.pi * np.arange(16) / 16)


@dataclass(frozen=True)
class Tree:
    """All that a tree's marks depend on, besides the pigments."""

    species: str
    label: Label
    seed: int
    reach: tuple[float, ...]
    """How far the crown extends along each of `RAYS`."""
    foot: complex
    lean: float
    """How far to the side of the crown its foot would be on open ground."""
    ink: float
    """1 for the darkest trees of the foreground, and less for those behind them."""
    is_rooted: bool
    """Whether its foot shows. Inside a wood, the trunk fades out instead."""
    mist: int | None = None
    """How far below the crown's centre it has melted away, in a wood that stands on nothing."""


class Brush:
    """A tree being drawn: its sketch, its chance, and the sizes that follow from its crown."""

    def __init__(self, tree: Tree, pigments: Pigments) -> None:
        self.tree, self.pigments, self.ink = tree, pigments, tree.ink
        self.sketch, self.rng = Sketch(tree.seed), np.random.default_rng(tree.seed)
        self.outline = RAYS * tree.reach
        self.top, self.bottom = float(self.outline.imag.min()), float(self.outline.imag.max())
        self.width, self.height = float(np.ptp(self.outline.real)), self.bottom - self.top
        self.radius = float(np.sqrt(np.mean(np.square(tree.reach))))
        # A painter keeps the same brush for a larger tree, and makes more marks with it.
        self.leaf = 1.92 * self.radius**0.27
        self.line = 0.66 * self.radius**0.22
        self.is_colored = tree.label in (Label.WARM, Label.COOL)
        color = {Label.WARM: pigments.warm, Label.COOL: pigments.cool}.get(tree.label, pigments.neutral)
        # No two trees get quite the same mixture: some have more gamboge, and some more rouge or indigo.
        lean = self.rng.uniform(-1, 1) * np.ptp(color)
        self.color = np.clip(
            color + lean * np.array([0.02, 0.06, -0.04] if tree.label == Label.WARM else [0.1, 0.05, -0.22]), 0, 1
        )

    def with_leaf(self, share: float) -> "Brush":
        """Return a brush for the same sketch whose leaves are this many times as large."""
        other = copy(self)
        other.leaf *= share
        return other

    def lopsided(self, points: np.ndarray) -> np.ndarray:
        """Open two bays in a crown's points, and push out a bough below one of them, so that it is no ball."""
        side, rng = self.rng.choice([-1, 1]), self.rng
        ways, depths = unit(side * points.real + 1j * points.imag), self.depth(points)
        upper, lower, bough = np.exp(1j * rng.normal([-0.4, 2.5, 0.35], 0.22))
        is_lost = (np.minimum(np.abs(ways - upper), np.abs(ways - lower)) < 0.36) & (depths > 0.48)
        return (points * (1 + 0.16 * np.exp(-4 * np.abs(ways - bough) ** 2)))[~is_lost | (len(points) < 5)]

    def depth(self, points: np.ndarray) -> np.ndarray:
        """Return how far out in the crown the points lie: 0 at its centre and 1 at its edge."""
        return np.abs(points) / np.interp(np.angle(points), np.angle(RAYS), self.tree.reach, period=2 * np.pi)

    def scatter(self, count: int, across: float = 1, down: float = 1) -> np.ndarray:
        """Return points spread evenly over an ellipse of these radii."""
        points = np.sqrt(self.rng.random(count)) * np.exp(2j * np.pi * self.rng.random(count))
        return across * points.real + 1j * down * points.imag

    def spread(self, across: float, down: float, limit: float = 0.9) -> np.ndarray:
        """Return points that fill the crown out to the depth `limit`, about this far apart."""
        extent = max(self.tree.reach)
        points = self.scatter(int(7 * extent**2 / (across * down)) + 12, extent, extent)
        points = np.append(points[self.depth(points) < limit], 0)
        return points[spaced(points.real / across + 1j * points.imag / down)]

    def vary(self, value: ArrayLike, count: int | tuple[int, ...], share: float = 0.25) -> np.ndarray:
        return np.multiply(value, self.rng.uniform(1 - share, 1 + share, count))

    def tints(self, count: int, darkness: float = 0) -> np.ndarray:
        """Return (count, 3) of the leaves' pigment, mixed afresh for each touch and with some ink in it."""
        # Autumn leaves run from gamboge to rouge on one tree.
        turned = self.rng.uniform(-1, 1, (count, 1)) * np.ptp(self.color) * (self.tree.label == Label.WARM)
        color = np.clip(self.color + turned * [0.07, 0.2, -0.08], 0, 1)
        return color ** self.vary(1 + 0.3 * darkness, (count, 1), 0.25) * (
            1 - self.vary(0.45 * darkness, (count, 1), 0.6)
        )

    def underwash(
        self, centers: np.ndarray, across: ArrayLike, down: ArrayLike, strength: float = 1, bleed: float = 1
    ) -> None:
        """Reserve the paper under masses of leaves, and tint it with a few wet touches for each."""
        count = len(centers)
        across, down = (np.broadcast_to(size, count) for size in (across, down))
        reserve = partial(
            self.sketch.dots, xy(centers), 2.1 * across, 2 * down, 0.5, soft=0.45 * down.mean(), pool=True
        )
        clip = self.sketch.clip
        # Colour is taken only from rock. Taken from washed water, it would leave blotches of bare silk.
        self.sketch.clip = Clip.OPEN if self.is_colored else clip
        reserve(lift=True)
        if self.is_colored:
            self.sketch.clip = Clip.ROCK
            reserve(hide=True)
        self.sketch.clip = clip
        strength *= (0.37 if self.is_colored else 0.2) * (0.2 + 0.8 * self.ink)
        # Each coat is a few wet touches to a mass, which run into one puddle.
        for color, size in zip(self.tints(2, 0.25), (1.55, 1.0), strict=True):
            touches = self.scatter(2 * count).reshape(2, count) * 0.7
            touches = (centers + touches.real * across + 1j * touches.imag * down).ravel()
            lengths, widths = (self.vary(size * np.tile(each, 2), 2 * count, 0.4) for each in (1.15 * across, down))
            angle, soft = self.rng.normal(0, 0.3, 2 * count), bleed * self.rng.uniform(0.14, 0.34) * down.mean()
            self.sketch.dots(xy(touches), lengths, widths, strength, angle=angle, soft=soft, pool=True, color=color)


def xy(points: ArrayLike) -> np.ndarray:
    """Return complex points as (..., 2), for a `Sketch`."""
    return np.array(points, complex, order="C")[..., None].view(float)


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.abs(vectors), 1e-6)


def arcs(starts: ArrayLike, reaches: ArrayLike, bends: ArrayLike = 0) -> np.ndarray:
    """Return (S, 3, 2) paths from `starts` to `starts + reaches`, bowed clockwise by the share `bends` of that."""
    middles = np.multiply(reaches, 0.5 - np.multiply(1j, bends)) + starts
    paths = np.empty((*np.shape(middles), 3), complex)
    paths[..., 0], paths[..., 1], paths[..., 2] = starts, middles, np.add(starts, reaches)
    return xy(paths.reshape(-1, 3))


def spaced(points: np.ndarray) -> np.ndarray:
    """Return the indices of those points that lie at least 1 from every earlier one that is kept."""
    from core_models.landscape.drawing.marks import paths  # numba takes long to import.

    return paths.spaced(points)
