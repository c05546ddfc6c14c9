"""Finds the place in the paintings whose rock and contour suit one hill best."""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from core_models.imaging.filters import blur
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.manners.contours import traced
from core_models.landscape.manners.glazing import FAR
from core_models.landscape.manners.hills import Hill, Rim
from core_models.landscape.manners.palette import Palette
from core_models.landscape.manners.quarry import CELL, Quarry, sampled
from core_models.landscape.reading.parts import resized

_PAD = 6
"""In cells: how far a passage's box may overhang the sheet."""
_OFF_SHEET = -9
"""The worth of a cell there."""


@dataclass(frozen=True)
class _Taste:
    """Chosen by eye on four painters. Plain rock with no contour is worth 1."""

    sizes: tuple[float, ...] = 0.72, 0.85, 1, 1.15, 1.32
    """How much a passage may be enlarged, in the middle distance."""
    blur: float = 1
    """The cost of enlarging it, which leaves it softer than the drawn trees."""
    builds: tuple[float, ...] = 0.91, 1, 1.1
    """And how much taller and narrower it may be made."""
    tried: int = 64
    """So many of the best places have their contours followed."""
    contour: float = 1.2
    """The worth of a contour all round."""
    skyline: float = 1.7
    """And of open sky above its crest."""
    breach: float = 2
    """The cost of a crest that is cut through marks all along, or runs over bare paper."""
    sawn: float = 0.14
    """The cost of each 4 pixels for which its edge is upright where the hill's is not."""
    bend: float = 0.025
    """The cost of each pixel by which it swerves from the rim within 40."""
    grain: float = 3.2
    """How much it counts that its strokes run as the hill does."""
    reuse: float = 4
    """The cost of what has been copied already."""
    chance: float = 0.07
    """Each mountain has its own liking for each place, so that another seed gives another picture."""


_TASTE = _Taste()


class Fit(NamedTuple):
    hill: Hill
    worth: float
    corner: complex
    """Where the corner of the hill's box lies on the sheet."""
    stretch: complex
    """How many of the sheet's pixels make one of the hill's, across and down. Mirrored, across is negative."""
    bends: np.ndarray
    """From every other point of the rim to the painter's contour, on the sheet."""
    used: np.ndarray
    """What had been copied before it."""

    def on_sheet(self, points: np.ndarray) -> np.ndarray:
        return self.corner + _stretched(points - complex(*self.hill.box[:2]), self.stretch)

    def contour(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the painter's contour on the sheet and its normals, for each point of the rim."""
        rim = self.hill.rim
        bends = np.interp(np.arange(len(rim.points)) / 2, np.arange(len(self.bends)), self.bends)
        return self.on_sheet(rim.points) + bends, _turned(rim.normals, self.stretch)

    def cells(self, shape: tuple[int, ...]) -> np.ndarray:
        """Return 1 in the sheet's cells that it copies, float32."""
        outline = self.on_sheet(self.hill.rim.points[::2]) + self.bends
        corners = (np.column_stack([outline.real, outline.imag]) / CELL).astype(np.int32)
        return cv2.fillPoly(np.zeros(shape, np.float32), [corners], (1,))


@dataclass(frozen=True)
class Fitter:
    """Fits the hills of one mountain."""

    palette: Palette
    distance: float
    rng: np.random.Generator
    is_varied: bool

    def fitted(self, hill: Hill, used: np.ndarray, shunned: np.ndarray, strangeness: np.ndarray) -> Fit | None:
        """Return the best place for a hill, unless it is too large for the sheet.

        The rest are in cells: how often each has been copied, 1 in those to treat as copied, and a further cost.
        """
        rim = hill.rim.every(2)
        if not (places := self._places(hill, self._worth(hill, used, shunned) - strangeness)):
            return None
        places = sorted(places, key=lambda each: -each[0])[: min(_TASTE.tried, 30000 // len(rim.points))]
        _, worths, corners, stretches = (np.array(each) for each in zip(*places, strict=True))
        points = corners[:, None] + _stretched(rim.points - complex(*hill.box[:2]), stretches[:, None])
        normals = _turned(rim.normals, stretches[:, None])
        # Trees and huts stand on near land, so that keeps closer to its outline.
        leeway = np.clip(0.11 * hill.area**0.5, 4, np.interp(self.distance, (0.05, 0.3, FAR), (13, 20, 7)))
        offsets, strengths = traced(self.palette.quarry, points, normals, rim, 2, leeway)
        weights = rim.crest + rim.foot * np.interp(self.distance, (0, 0.3), (0.6, 0.15)) + 1e-6
        swerves = np.abs(offsets - np.roll(offsets, 10, 1))
        worths += (_TASTE.contour * strengths.clip(max=0.9) - _TASTE.bend * swerves) @ weights / weights.sum()
        lines = points + offsets * normals
        worths += _skylines(self.palette.quarry, lines, normals, strengths, rim, self.distance)
        worths -= _TASTE.sawn * (_upright(lines) - _upright(points)).clip(0) @ (rim.crest + rim.foot)
        best = worths.argmax()
        return Fit(hill, worths[best], corners[best], stretches[best], (offsets * normals)[best], used)

    def _worth(self, hill: Hill, used: np.ndarray, shunned: np.ndarray) -> np.ndarray:
        """Return what each cell of the sheet is worth to the body of this hill."""
        quarry, rim, distance = self.palette.quarry, hill.rim.every(2), self.distance
        vigor = np.interp(distance, (0, 0.4, 0.8), (0.55, 0.45, 0))
        # A repeat is known by its size and its oddness, and less readily in a far wash.
        reuse = _TASTE.reuse * np.clip((hill.area / 12000) ** 0.5, 0.7, 1.6) * (1 if distance < FAR else 0.45)
        worth = quarry.worth + vigor * quarry.vigor
        worth -= reuse * (np.tanh(used + shunned) + 0.2 * used) * (0.6 + quarry.oddness)
        worth -= np.interp(distance, (0, 0.3, 0.6), (1.6, 0.6, 0)) * quarry.flimsiness
        # A cliff wants upright strokes, and a low hill level ones, unless it is near: those are flats seen from afar.
        steepness = np.abs(rim.normals.real) @ rim.crest / (rim.crest.sum() + 1)
        return worth + _TASTE.grain * max(steepness - 0.45, -0.5 * distance) * quarry.cells[..., 1]

    def _places(self, hill: Hill, worth: np.ndarray) -> list[tuple[float, float, complex, complex]]:
        """Return a few for each size and build: its score, the part of that for its body, its corner and stretch."""
        planes = np.dstack([worth.astype(np.float32) - _OFF_SHEET, self.palette.quarry.cells])
        planes = np.pad(planes, ((_PAD, _PAD), (_PAD, _PAD), (0, 0)))
        chance = _TASTE.chance * (2.5 if self.is_varied else 1)
        liking = blur(self.rng.standard_normal(planes.shape[:2], np.float32), 3) * 10 * chance
        hand = self.rng.choice([-1, 1])
        nearness, places = np.interp(self.distance, (0, 0.3, 0.8), (1.03, 1, 0.9)), []
        for size, build, side in product(_TASTE.sizes, _TASTE.builds, (-1, 1)):
            stretch = complex(side * build, 1 / build) / (size * nearness)
            kernel, corner = _kernel(hill, stretch)
            if len(kernel) > len(planes) or kernel.shape[1] > planes.shape[1]:
                continue
            cost = np.log(size / 0.92) ** 2 + _TASTE.blur * max(size - 1.05, 0)
            cost += _TASTE.chance * (1.5 * side * hand + self.rng.normal(0, 0.6))
            scores = cv2.matchTemplate(planes, kernel, cv2.TM_CCORR)
            scores += liking[: len(scores), : scores.shape[1]] - cost + _OFF_SHEET
            for _ in range(5):
                _, score, _, (column, row) = cv2.minMaxLoc(scores)
                cv2.circle(scores, (column, row), 4, (-99,), cv2.FILLED)
                body = (kernel[..., 0] * planes[row : row + len(kernel), column : column + kernel.shape[1], 0]).sum()
                place = corner + CELL * complex(column - _PAD, row - _PAD)
                places.append((score, body + _OFF_SHEET - cost + liking[row, column], place, stretch))
        return places


def _skylines(
    quarry: Quarry, lines: np.ndarray, normals: np.ndarray, strengths: np.ndarray, rim: Rim, distance: float
) -> np.ndarray:
    """Return the worth of K contours (K, N) as crests: with open sky above them, and solid rock below."""
    sky = (sampled(quarry.sky, lines + 7 * normals) + sampled(quarry.sky, lines + 16 * normals)) / 2
    inner = np.hstack([lines - 5 * normals, lines - 12 * normals])
    hollow, plain = (np.maximum(*np.hsplit(sampled(each, inner), 2)) for each in (1 - quarry.body, quarry.sky))
    # Near land must be solid, and not a far hill's flat wash.
    hollow += np.interp(distance, (0, 0.3, FAR), (0.8, 0.3, 0)) * np.maximum(3 * hollow, plain)
    # A cut that dodges a hut keeps the hut's shape.
    dodging = ramp(sampled(quarry.clearance, lines), 9, 2)
    breaches = np.maximum(hollow, ramp(strengths, 0.5, 0) * (1 - 0.5 * sky)) + dodging
    return (_TASTE.skyline * sky * (1 - 0.8 * plain) - _TASTE.breach * breaches) @ rim.crest / (rim.crest.sum() + 1)


def _kernel(hill: Hill, stretch: complex) -> tuple[np.ndarray, complex]:
    """Return what a hill asks of the worth and of `Quarry.cells`, and where the corner of its box lies in that."""
    size = np.ceil(np.abs([stretch.real * hill.box.width, stretch.imag * hill.box.height]) / CELL).astype(int)
    body = resized(hill.weights, tuple(size.tolist()))[:, :: 1 if stretch.real > 0 else -1]
    kernel, rim = np.zeros((size[1] + 6, size[0] + 6, 4), np.float32), hill.rim
    kernel[3:-3, 3:-3, 0] = body / body.sum()
    corner = CELL * (3 + 3j + size[0] * (stretch.real < 0))
    points = (corner + _stretched(rim.points - complex(*hill.box[:2]), stretch)) / CELL
    normals, weights = _turned(rim.normals, stretch), (rim.crest + 0.2 * rim.foot) / (rim.crest.sum() + 10)
    for plane, offset, values in (
        (1, 1.5, -1.5),
        (1, -1, 0.7),
        (2, 0, 0.9 * (normals**2).real),
        (3, 0, 0.9 * (normals**2).imag),
    ):
        cells = points + offset * normals
        np.add.at(kernel[..., plane], (cells.imag.astype(int), cells.real.astype(int)), weights * values)
    return kernel, corner


def _upright(lines: np.ndarray) -> np.ndarray:
    """Return 1 where closed lines, complex (K, N), run straight up or down for a few points."""
    chords = np.roll(lines, 2, 1) - np.roll(lines, -2, 1)
    return ramp(np.abs(chords.imag) / (np.abs(chords) + 1e-9), 0.93, 0.99)


def _stretched(points: np.ndarray, by: complex | np.ndarray) -> np.ndarray:
    return points.real * by.real + 1j * points.imag * by.imag


def _turned(normals: np.ndarray, by: complex | np.ndarray) -> np.ndarray:
    """Return the normals of a line that has been `_stretched`."""
    return (turned := normals.real / by.real + 1j * normals.imag / by.imag) / (np.abs(turned) + 1e-9)
