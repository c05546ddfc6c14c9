"""The shapes that a mountain is painted in: all of it at once, or a nearer hill before a farther one."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import blur, disc, distance_to
from core_models.landscape.drawing.curves import lengths_along, ramp, resampled
from core_models.landscape.drawing.outlines import box_of, mask_of, outlines_of
from core_models.landscape.manners.quarry import around

TUCK = 27
"""A hill runs on for so many pixels behind a nearer one."""
STEP = 2
"""The distance between the points of a rim."""
_BEYOND = 20
"""Likewise past the canvas's edge."""
_RAISED = 3
"""A crest lies this far above the outline, as a hut that is sunk looks better than one that floats."""
_LOW = 36
"""The ends of land that is thinner than this are tapered."""


class Rim(NamedTuple):
    """The edge of a shape, all round from its lowest point. Each is (N,)."""

    points: np.ndarray
    normals: np.ndarray
    """These two are complex. The normals point outwards."""
    crest: np.ndarray
    """1 where it is a skyline."""
    foot: np.ndarray
    """1 where it faces down. Where it is hidden, both are 0."""

    def every(self, step: int) -> "Rim":
        return Rim(*(each[::step] for each in self))


@dataclass(frozen=True, eq=False)
class Hill:
    box: Bounds
    """About the mountain's origin."""
    shape: np.ndarray
    nearer: np.ndarray
    """What nearer hills hide."""
    beyond: np.ndarray
    """What is off the canvas. These three are bool over the box."""

    @staticmethod
    def of(outline: np.ndarray, seen: Bounds) -> "Hill":
        box = box_of(outline).grown(_BEYOND).clipped(seen.grown(_BEYOND)).grown(4)
        shape, beyond = mask_of(outline, box) > 0, np.ones((box.height, box.width), bool)
        # A low hill that ended in an upright step would look sawn off.
        columns, feet = np.arange(box.left, box.right), box.height - shape[::-1].argmax(0)
        tallest = 4 + 0.7 * np.minimum(columns - outline[:, 0].min(), outline[:, 0].max() - columns)
        shape &= (feet - np.arange(box.height)[:, None] <= tallest) | (shape.sum(0) > _LOW)
        # A slope runs on below the canvas's edge, or it would turn straight down just above it.
        for row in range(seen.bottom - box.top, min(outline[:, 1].max() - box.top, box.height)):
            shape[row] |= cv2.dilate(shape[row - 1 : row].view(np.uint8), np.ones((1, 3)))[0] > 0
        shape[:4] = shape[-4:] = shape[:, :4] = shape[:, -4:] = False
        beyond[seen.grown(2).clipped(box).inside(box).slices] = False
        whole = Hill(box, shape, np.zeros_like(shape), beyond)
        return whole.part(shape, whole.nearer)

    def part(self, shape: np.ndarray, nearer: np.ndarray) -> "Hill":
        """Return a hill of these masks over this one's box, in a box of its own."""
        box = (Bounds.around(shape) or Bounds.of(shape)).grown(4)
        return Hill(box.moved(*self.box[:2]), *(around(each, box) for each in (shape, nearer, self.beyond)))

    @cached_property
    def shown(self) -> np.ndarray:
        return self.shape & ~self.nearer & ~self.beyond

    @cached_property
    def area(self) -> int:
        return int(self.shown.sum())

    @cached_property
    def weights(self) -> np.ndarray:
        """How much each pixel counts in choosing its passage, float32. The eye goes to the skyline."""
        near_sky = 1 + ramp(self.shape.cumsum(0), 70, 10)
        return (self.shape * near_sky * (1 - 0.7 * self.nearer)).astype(np.float32)

    @cached_property
    def rim(self) -> Rim:
        outline = max(outlines_of(self.shape.view(np.uint8)), key=cv2.contourArea)
        outline = np.roll(outline, -outline[:, 1].argmax(), 0)
        closed = np.vstack([outline, outline[:1]]).astype(float)
        even = resampled(closed, int(lengths_along(closed)[-1] / STEP) + 13)[:-1]
        columns, rows = even.round().astype(int).T
        shows = smoothed_round(1.0 - (self.nearer | self.beyond)[rows, columns], 2)
        points = even @ (1, 1j) + complex(*self.box[:2])
        broad = smoothed_round(points, min(12, len(points) / 12))
        normals = 1j * (ahead := np.roll(broad, -1) - np.roll(broad, 1)) / (np.abs(ahead) + 1e-9)
        foot = ramp(normals.imag, 0.15, 0.6)
        points = smoothed_round(points, 1.5) - 1j * _RAISED * (-normals.imag).clip(0)
        return Rim(points, normals, shows * (1 - foot), shows * foot)

    def halves(self, rng: np.random.Generator) -> "tuple[Hill, Hill] | None":
        """Return a farther hill and a nearer one, whose crest is short and leaves the skyline at a saddle if it can."""
        columns = np.flatnonzero(self.shown.any(0))
        tops, feet = self.shown.argmax(0)[columns], len(self.shown) - self.shown[::-1].argmax(0)[columns]
        height, width = feet.max() - tops.min(), len(columns)
        at = rng.integers(width, size=(200, 1))
        summits = tops[at] + (feet[at] - tops[at]) * rng.uniform(-0.5, 0.6, at.shape)
        slopes = np.clip(2.4 * (feet - tops).max() / width, 0.45, 1.3) * rng.uniform(0.7, 1.3, (2, *at.shape))
        away, blunt = columns - columns[at], 0.08 * width
        # With no shoulders, it would be a ruled triangle.
        pitches, phases = width * rng.uniform(0.04, 0.065, at.shape), rng.uniform(0, 2 * np.pi, at.shape)
        descents = np.hypot(away, blunt) - blunt + 0.65 * pitches * np.sin(away / pitches + phases)
        crests = summits + np.where(away < 0, *slopes) * descents
        shares = (feet - crests.clip(tops, feet)).sum(1) / (feet - tops).sum()
        is_inner = (crests > tops) & (crests < feet)
        saddles = (blur(tops[None].astype(np.float32), 4) - blur(tops[None].astype(np.float32), 30))[0, 1:] / 30
        slivers = (is_inner & (crests < tops + 0.12 * height)).sum(1) / width
        merits = (np.diff(crests > tops) * saddles).sum(1) - 4 * np.abs(shares - 0.45) - 2 * slivers
        merits -= 5 * (crests[:, tops.argmin()] < tops.min() + 0.3 * height)
        best = (np.interp(np.arange(self.box.width), columns, crests[each]) for each in np.argsort(-merits)[:40:3])
        return next(filter(None, map(self._parted, best)), None)

    def _parted(self, crest: np.ndarray) -> "tuple[Hill, Hill] | None":
        """Return what lies above and below a crest, which has a row for each column, unless one is a scrap."""
        above = self.shown & (np.arange(self.box.height)[:, None] < crest)
        if (farther := _largest(above)) is None:
            return None
        # What is out of sight goes with the hill that it lies beside.
        is_farther = distance_to(farther) < distance_to(self.shown & ~farther)
        if (front := _largest(self.shape & ~is_farther)) is None:
            return None
        back = self.shape & (distance_to(self.shape & ~front) < TUCK)
        pair = self.part(back, self.nearer | front), self.part(front, self.nearer)
        return pair if min(each.area for each in pair) > 0.12 * self.area else None


def smoothed_round(values: np.ndarray, sigma: float) -> np.ndarray:
    """Blur values (N,) that run all round a rim."""
    from scipy.ndimage import gaussian_filter1d  # SciPy is slow to import.

    return gaussian_filter1d(values, sigma, mode="wrap")


def _largest(mask: np.ndarray) -> np.ndarray | None:
    """Return the largest piece of a mask, less its threads."""
    count, pieces, stats, _ = cv2.connectedComponentsWithStats(
        cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, disc(2))
    )
    return pieces == 1 + stats[1:, cv2.CC_STAT_AREA].argmax() if count > 1 else None
