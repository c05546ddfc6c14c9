"""What should go on behind a removed tree, as guides for the search. Sizes are in pixels of a `Passage`."""

from typing import NamedTuple

import cv2
import numpy as np

from core_models.imaging.filters import blur
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.editing.shapes import (
    closed,
    depth_in,
    grown,
    is_protected,
    median_of,
    mottling,
    soft,
    wash_of,
)
from core_models.landscape.reading import Part
from core_models.landscape.reading.parts import resized
from core_models.repair.fill import smooth_fill

_STROKE, _BLACK, _DARKEST_WASH = 0.86, 0.6, 0.66
"""The first two are shares of the tone of the wash round about, and the third of the paper's."""
_DISTINCT = 0.17
"""Washes that differ by this share of the paper's colour meet at an edge."""
_PLAIN, _WORKED = 0.1, 0.17
"""`Guides.marks` on paper, and on rock with texture strokes."""
_SLOT = 20, 14
"""A hole is a mere slot, such as a trunk leaves, as its depth falls from the first to the second."""
_FRINGE = 7
"""About how far the crown of a neighbour reaches into the clearing."""


class Guides(NamedTuple):
    """Each is float32 (H, W, C)."""

    color: np.ndarray
    """Of the ground, less the trees on it."""
    marks: np.ndarray
    """How much the ground is drawn on."""
    slant: np.ndarray
    """Which way those marks run: the cosine and sine of twice their angle, less where they have no one way."""
    leaves: np.ndarray
    """How thick they are, and how sharply drawn."""
    unwanted: np.ndarray
    """Trunks, which would be stumps, and pale flaws in the paper, which would be known again."""
    things: np.ndarray
    rock: np.ndarray

    def stacked(self) -> np.ndarray:
        """Return them as one array. A slightly wrong hue shows more than a slightly wrong tone."""
        return np.dstack([2 * self.color - self.color.mean(2, keepdims=True), *self[1:]])


class Passage:
    """A part of a painting at about a pixel to the unit. `zoom` must divide the sides of what is given."""

    def __init__(self, paint: np.ndarray, parts: np.ndarray, mass: np.ndarray, zoom: int) -> None:
        """`mass` is 1 on what is to go, though wide gaps in it may stay, and 2 on what must go."""
        self.parts = parts[zoom // 2 :: zoom, zoom // 2 :: zoom]
        self.paint = resized(paint, self.parts.shape[::-1])
        """The colour as a share of the paper's."""
        tone = blur(self.paint.mean(2), 0.6)
        usual, is_wooded = median_of(tone, 15), self.parts == Part.TREES
        wash = np.minimum(wash_of(tone, 1), 1.15 * usual)
        paler = tone / median_of(tone, 5).clip(0.02) - 1
        # Coarse silk and ripples are pale here and there all over, and that is no flaw.
        self._flaws = ramp(paler - 3 * median_of(8 * np.abs(paler), 15) / 8, 0.01, 0.035) * (self.parts == Part.PAPER)
        self.strokes = (tone < _STROKE * wash) | (tone < _DARKEST_WASH) & is_wooded
        self.mass, doomed = (resized((mass > each) * np.float32(1), tone.shape[::-1]) > 0 for each in (0, 1))
        self.hole = self.mass & ~self._open_ground() | doomed
        self.known = ~self.hole & ~is_protected(self.parts)
        # The reading takes small trees for rock, but they are blacker.
        leaves = self.strokes & is_wooded | (tone < _BLACK * wash) & (self.parts != Part.THINGS)
        self._trees = closed(grown(leaves & self.known, 1), 4) & self.known
        self._ground = self.known & ~self._trees
        round_about = blur(tone * self.known, 3) / soft(self.known, 3).clip(1e-3)
        self._marks = np.abs(tone - round_about) * (depth_in(self.known) > 1)

    def _open_ground(self) -> np.ndarray:
        """Return the wide gaps in the mass, such as a loop takes in. The wash round a thick crown is the tree's own."""
        strokes = self.strokes & self.mass
        if strokes.sum() < 0.04 * self.mass.sum():  # It is a far tree, itself as pale as a wash.
            return np.zeros_like(strokes)
        gaps = self.mass & ~grown(soft(strokes, 16) > 0.55, 30) & ~closed(grown(strokes, 5), 6)
        return gaps & grown(depth_in(gaps) > 6, 6)

    def spread(self) -> float:
        """A deep hole in worked rock is held only to the broad tone round it, or it would get no light and shade."""
        if not (ring := grown(self.hole, 25) & (depth_in(self.known) > 2) & self._ground).any():
            return 1
        is_worked = ramp(np.sqrt(self._marks[ring].mean()) - _WORKED, -0.015, 0.015)
        is_rock = ramp(float((self.parts[ring] == Part.ROCK).mean()), 0.5, 0.65)
        return float(1 + np.interp(depth_in(self.hole).max(), (12, 32), (0, 4)) * is_worked * is_rock)

    def guides(self, spread: float, bare: np.ndarray | None = None) -> Guides:
        """Return the guides of what is known, carried on smoothly over the rest.

        Colour and marks are those of `bare`, by default all ground, blurred by `spread`.
        """
        weight, inner = soft(self.known, 3).clip(1e-3), depth_in(self.known) > 2
        down, across = np.gradient(blur(self.paint.mean(2), 1))
        tensor = np.dstack([across**2 - down**2, 2 * across * down]) / blur(across**2 + down**2 + 2e-5, 3)[..., None]
        upright = np.abs(cv2.blur(across * inner, (1, 25))) * (self.parts == Part.TREES)
        leaves = self._trees * np.where(self.parts == Part.TREES, 1, 0.5)  # The rest may be moss on rock.
        bare = self._ground if bare is None else bare
        return Guides(
            _across(self.paint, bare, spread),
            np.sqrt(_across(self._marks, bare & inner, (3 + spread) / 4)),
            _across(tensor, self._ground & inner, 2.5),
            blur(np.dstack([leaves, 8 * leaves * self._marks]).astype(np.float32), 3) / weight[..., None],
            blur(ramp(upright, 0.012, 0.03) + self._flaws * self.known, 2)[..., None],
            soft(closed((self.parts == Part.THINGS) & self.known, 15), 2)[..., None],
            _across(self.parts == Part.ROCK, self.known & (self.parts <= Part.ROCK)),
        )

    def wishes(self, spread: float, plainest: float, rng: np.random.Generator) -> Guides:
        """Return the guides that the hole should have. No marks are wished for that are fainter than `plainest`."""
        # A roof, a neighbour's pale trunk and the wash in its crown do not go on, unless there is nothing else.
        bare = self._ground & ((self.parts <= Part.ROCK) | self.mass)
        guides = self.guides(spread, bare if bare.sum() > 0.2 * self._ground.sum() else None)
        depth = depth_in(self.hole)[..., None]
        is_slot, inward = ramp(cv2.dilate(depth, np.ones((9, 41))), *_SLOT)[..., None], ramp(depth, 0, 8)
        color, leaves = self._with_edges(guides.color), self._crowns(guides, is_slot, rng)
        # Halfway between paper and rock, the search would find a few strokes adrift.
        marks = guides.marks * (1 - 0.3 * inward * ramp(guides.marks, _WORKED, _PLAIN) * ramp(guides.rock, 0.9, 0.5))
        # Strokes come in clusters. An even wish would be met by the blank between them.
        marks *= (
            1 + 0.25 * inward * ramp(guides.rock, 0.5, 0.9) * mottling(depth.shape, 12, rng).clip(-0.6, 1)[..., None]
        )
        if (water := self._ground & (self.parts == Part.PAPER)).any():  # Ripples do go on.
            marks = np.maximum(marks, np.minimum(guides.marks, np.sqrt(_across(self._marks, water, 3))))
        return guides._replace(color=color, marks=marks.clip(plainest), leaves=leaves)

    def _crowns(self, guides: Guides, is_slot: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """A crown that the outline cuts goes on a little way, or it would end along it. In a wood it goes farther."""
        depth, leaves = depth_in(self.hole)[..., None], smooth_fill(guides.leaves, self.hole)
        wood = ramp(_across(self._trees & (self.parts == Part.TREES), self.known), 0.3, 0.7) * (1 - is_slot)
        lobes = 1 + 0.6 * mottling(depth.shape, 14, rng).clip(-1, 1.5)[..., None]
        fringe = ramp(depth / (_FRINGE * lobes * (1 + 3 * wood * ramp(depth.max(), 25, 50))), 1.3, 0.6)
        return leaves * np.maximum(fringe, is_slot * ramp(leaves[..., :1], 0.35, 0.55))

    def _with_edges(self, smooth: np.ndarray) -> np.ndarray:
        """Distinct washes each go on from their own side, and meet where glimpses through the crown say they do."""
        color, rim = blur(self.paint, 0.7), self._ground & ~self.strokes & grown(self.hole, 20)
        if len(washes := _washes(color[rim])) < 2:
            return smooth
        misfits = np.array([np.abs(color - each).max(2) for each in washes])
        glimpsed = rim | self.hole & ~grown(self.strokes, 1) & (misfits.min(0) < 0.05)
        sides = np.equal.outer(range(len(washes)), misfits.argmin(0))
        shares = np.array([_across(each, glimpsed) for each in sides]).clip(1e-3) ** 8
        edged = (shares * [_across(self.paint, each & rim) for each in sides]).sum(0) / shares.sum(0)
        return smooth + soft(self.hole, 2)[..., None] * (edged - smooth)


def _washes(colors: np.ndarray) -> list[np.ndarray]:
    """Return the few distinct colours that are common among (N, 3)."""
    left, washes = colors[:: len(colors) // 500 + 1], []
    fewest = 0.05 * len(left)
    while len(left):
        apart = np.abs(left[:, None] - left).max(2)
        if (votes := (apart < _DISTINCT / 2).sum(1)).max() < fewest:
            break
        washes.append(left[votes.argmax()])
        left = left[apart[votes.argmax()] > _DISTINCT]
    return washes


def _across(values: np.ndarray, known: np.ndarray, spread: float = 1) -> np.ndarray:
    """Return a blur of the known values, stretched over the rest. Washes lie level, so mostly from the sides."""
    height, width = known.shape
    weighted = np.dstack([np.atleast_3d(values) * known[..., None], known]).astype(np.float32)
    sums = resized(weighted, (-(-width // 5), -(-height // 2)))
    sums = cv2.GaussianBlur(sums, (0, 0), sigmaX=0.7 * spread, sigmaY=1.6 * spread)
    filled = smooth_fill(sums[..., :-1] / sums[..., -1:].clip(1e-3), sums[..., -1] < min(0.2, sums[..., -1].max() / 2))
    return np.atleast_3d(resized(filled, (width, height)))
