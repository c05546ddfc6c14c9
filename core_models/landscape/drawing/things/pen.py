"""A brush for small things, in hundredths of the thing's size from where it stands, with y up.

A path is a string of points as SVG writes them, "0,0 10,5", in which "|" starts a new stroke. Strokes that are
worked out are a sequence of complex points each.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from core_models.landscape.drawing.marks import Sketch
from core_models.landscape.drawing.marks.sketch import Color, Shape
from core_models.landscape.drawing.pigments import Pigments
from core_models.landscape.scene import Thing

Path = str | Sequence[ArrayLike]
_CLOSEST = 1.7
"""Hatching that is closer than this many pixels would clog, so a small thing has less of it."""


@dataclass(frozen=True)
class Pen:
    sketch: Sketch
    rng: np.random.Generator
    pigments: Pigments
    origin: np.ndarray
    unit: np.ndarray
    """A hundredth, in canvas pixels along x and y."""
    waves: np.ndarray
    """(4, 5): the frequency in x and y, the phase and the push in x and y of the slow drifts of an unruled hand."""
    is_ruled: bool
    """界画: the court painter's fine, steady line and dark roofs, which go with mineral colour."""

    @staticmethod
    def for_thing(thing: Thing, pigments: Pigments, is_ruled: bool) -> "Pen":
        unit = np.array([-1 if thing.flipped else 1, -1]) * thing.size / 100
        rng = np.random.default_rng(thing.seed % 2**32)
        pace, push = 0.075 / unit, (0.25 if is_ruled else 0.7) * unit
        waves = rng.normal(0, 1, (4, 5)) * [*pace, 3, *push]
        return Pen(Sketch(thing.seed), rng, pigments, np.zeros(2), unit, waves, is_ruled)

    @property
    def width(self) -> float:
        """The usual line, in canvas pixels. It thickens more slowly than the thing grows."""
        return float((1.15 if self.is_ruled else 1.8) * abs(self.unit[1]) ** 0.62)

    def at(self, x: float, y: float, size: float, flipped: bool = False) -> "Pen":
        """Return a pen for a part that stands at (x, y) and is `size` of these hundredths large."""
        unit = self.unit * size / 100 * (-1 if flipped else 1, 1)
        return replace(self, origin=self.origin + self.unit * (x, y), unit=unit)

    def line(self, paths: Path, weight: float = 1, tone: float = 0.7, shape: Shape = "line") -> None:
        """Draw each stroke as a curve through its points, a little unsteadily."""
        for path in _strokes(paths):
            points = self._placed(curve(path, 4 if len(path) == 2 else 2 * len(path) - 1))
            points += self.rng.normal(0, min(0.2 * self.width, 0.025 * np.ptp(points, axis=0).max()), points.shape)
            # Each stroke is set down by eye, so that it bows, and corners gape or cross.
            bow = (points[-1] - points[0])[::-1] * (1, -1) * self.rng.normal(0, 0.007 if self.is_ruled else 0.022)
            points += np.sin(np.linspace(0, np.pi, len(points)))[:, None] * bow
            points[[0, -1]] += (points[[0, -1]] - points[[1, -2]]) * self.rng.uniform(-0.25, 0.2, (2, 1))
            widths = self.width * weight * self.rng.uniform(0.65, 1.35, (1, len(points))) * self.rng.uniform(0.65, 1.15)
            tones = tone * self.rng.uniform(0.55, 1.12) * self.rng.uniform(0.75, 1.15, widths.shape)
            self.sketch.strokes(points, widths, tones, shape=shape, dry=self.rng.uniform(0.05, 0.4), pointed=True)

    def fill(self, sides: Path, color: Color | None = None, strength: float = 0.0, hide: float = 1.0) -> None:
        """Hide what lies behind the shape that these strokes go round, and wash it with a pigment or with ink."""
        outline = self._outline(sides)
        self.sketch.wash(outline, hide=hide, soft=0.25)
        if self.is_ruled:  # Bare silk would glare among the mineral colours.
            self.sketch.wash(outline, 0.16 * hide, soft=0.25)
        # The wash is laid loosely, with some ink in it, and thins as it goes down.
        outline = outline + self.rng.normal(0, 0.55 * self.width, 2)
        top, bottom = outline[:, 1].min(), outline[:, 1].max()
        fade = (0, top), (0, top + (bottom - top) * self.rng.uniform(1.3, 2.4))
        for pigment, share in ((color, 0.58), (None, 0.16)) if color else ((None, 1.0),):
            self.sketch.wash(outline, share * strength, pigment, soft=0.5, fade=fade, mottle=1, grain=6 * self.width)

    def roof(self, sides: Path, is_tiled: bool) -> None:
        """Fill a slope of tiles or thatch, which weather darkens from the ridge down."""
        self.fill(sides, self.pigments.indigo if is_tiled else self.pigments.ochre, 0.8)
        outline = self._outline(sides)
        top, bottom = outline[:, 1].min(), outline[:, 1].max()
        # On a small roof the wash says what the lines of its tiles no longer can.
        depth = 0.64 if self.is_ruled else float(np.interp(abs(self.unit[1]), (0.2, 0.6), (0.45, 0.26)))
        fade = (0, top), (0, top + (bottom - top) * (4 if self.is_ruled else 1.5))
        self.sketch.wash(outline, depth * (1 if is_tiled else 0.8), soft=0.3, fade=fade, mottle=0.6, grain=4)

    def shape(self, sides: Path, color: Color | None = None, strength: float = 0.0, weight: float = 1) -> None:
        """Fill a shape, and draw its sides."""
        self.fill(sides, color, strength)
        self.line(sides, weight)

    def hatch(
        self, first: Path, second: Path, count: int, weight: float = 0.55, tone: float = 0.45, ragged: float = 0.1
    ) -> None:
        """Draw strokes from places along one curve to the same places along another: thatch, tiles, planks."""
        span = np.hypot(*np.ptp(_strokes(second)[0] * self.unit, axis=0))
        count = int(np.clip(span / _CLOSEST, 2, count * (1.5 if self.is_ruled and count > 9 else 1)))
        starts, ends = (curve(_strokes(side)[0], count + 2)[1:-1] for side in (first, second))
        cuts = np.abs(self.rng.normal(0, ragged, (count, 2, 1))).clip(0, 0.45) * [[1], [-1]] + [[0], [1]]
        # They crowd and part, as a hand's do.
        slips = self.rng.normal(0, min(2 * ragged, 0.4), (count, 1))
        starts, ends = (side + slips * np.gradient(side, axis=0) for side in (starts, ends))
        paths = self._placed(starts[:, None] + (ends - starts)[:, None] * cuts)
        paths += self.rng.normal(0, 0.3 * self.width, paths.shape)
        self.sketch.strokes(paths, self.width * weight, tone * self.rng.uniform(0.3, 1.1, count), dry=0.3, pointed=True)

    def dot(self, x: float, y: float, size: float, tone: float = 0.9) -> None:
        side = size * abs(self.unit[1])
        self.sketch.dots(self._placed(np.array([x, y])), 1.15 * side, side, tone, angle=1.2)

    def ripples(self, left: float, right: float) -> None:
        """Suggest the water below the origin."""
        for depth in (0.8, 3.2, 6):
            start = self.rng.uniform(left, 0.75 * left + 0.25 * right) + 2 * depth
            across = np.linspace(start, start + (right - left) * self.rng.uniform(0.55, 0.9) - 4 * depth, 6)
            self.line([across + 1j * (0.35 * (-1) ** np.arange(6) - depth)], 0.65, 0.38 - 0.03 * depth, "leaf")

    def shrubs(self, places: Path) -> None:
        """Tufts of dots, which tie a building to its ground."""
        for place in _strokes(places)[0]:
            points = self._placed(place + self.rng.normal(0, (3, 1.8), (16, 2)))
            size, angles = self.width * self.rng.uniform(1.2, 1.9, 16), self.rng.normal(0.2, 0.5, 16)
            self.sketch.dots(points, 3 * size, 2 * size, 0.25, soft=0.5, pool=True, color=self.pigments.indigo)
            self.sketch.dots(points, 1.7 * size, size, np.linspace(0.12, 0.5, 16), angle=angles)

    def _outline(self, sides: Path) -> np.ndarray:
        return self._placed(np.concatenate([curve(side, 3 * len(side)) for side in _strokes(sides)]))

    def _placed(self, points: np.ndarray) -> np.ndarray:
        placed = self.origin + points * self.unit
        return placed + np.sin(placed @ self.waves[:, :2].T + self.waves[:, 2]) @ self.waves[:, 3:]


def curve(points: np.ndarray, count: int) -> np.ndarray:
    """Return `count` points on a smooth curve through (N, 2)."""
    from scipy.interpolate import make_interp_spline  # It would slow the window's launch.

    along = np.append(0, np.cumsum(np.sqrt(np.hypot(*np.diff(points, axis=0).T))))
    return make_interp_spline(along, points, k=min(len(points) - 1, 2))(np.linspace(0, along[-1], count))


def _strokes(paths: Path) -> list[np.ndarray]:
    if not isinstance(paths, str):
        return [np.column_stack([np.real(stroke), np.imag(stroke)]) for stroke in paths]
    return [np.array([point.split(",") for point in stroke.split()], float) for stroke in paths.split("|")]
