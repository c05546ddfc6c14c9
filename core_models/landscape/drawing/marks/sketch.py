"""The brush: strokes, dots and washes in canvas pixels, with x to the right and y down."""

from functools import cache
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from core_models.landscape.drawing.marks.figure import CELL_CHANNELS, MARK, Clip, Figure, Kind

Color = tuple[float, float, float]
"""What a pigment at full strength lets through of the paper, sRGB in 0-1."""
Shape = Literal["line", "nail", "leaf", "wedge", "dot", "even"]

_PROFILES: dict[Shape, tuple[tuple[float, ...], tuple[float, ...], tuple[float, ...]]] = {
    # The share of the way along, and the width and the strength there.
    "line": ((0, 0.08, 0.3, 0.7, 1), (0.55, 1.1, 0.95, 0.85, 0.2), (1, 1, 0.92, 0.85, 0.55)),
    "nail": ((0, 0.1, 0.4, 1), (0.9, 1.1, 0.7, 0.08), (1, 1, 0.9, 0.6)),
    "leaf": ((0, 0.2, 0.45, 0.75, 1), (0.15, 0.8, 1, 0.7, 0.08), (0.8, 1, 1, 0.9, 0.7)),
    "wedge": ((0, 0.15, 1), (0.8, 1, 0.45), (1, 0.9, 0.1)),
    "dot": ((0, 0.33, 0.67, 1), (0.45, 0.9, 1, 0.7), (1, 1, 0.95, 0.85)),
    "even": ((0, 1), (1, 1), (1, 1)),
}


class Sketch:
    """Collects marks. Later ones lie over earlier ones. One call with many strokes is far quicker than many calls."""

    def __init__(self, seed: int = 0) -> None:
        self.clip = Clip.ANYWHERE
        """Where the marks that follow may fall."""
        self._seed = seed % 251
        self._marks: list[np.ndarray] = []
        self._points: list[np.ndarray] = []
        self._cells: list[np.ndarray] = []

    def strokes(
        self,
        paths: ArrayLike,
        width: ArrayLike,
        strength: ArrayLike = 1.0,
        *,
        shape: Shape = "line",
        dry: ArrayLike = 0.15,
        soft: ArrayLike = 0.0,
        color: Color | np.ndarray | None = None,
        wash: bool = False,
        hide: bool = False,
        lift: bool = False,
        smooth: int = 3,
    ) -> None:
        """Lay one stroke (N, 2) or many (S, N, 2), through the points, with `smooth` steps from each to the next.

        `width` and `strength` (0-1) are numbers, (S,) for each stroke or (S, N) for each point; `shape` gives them a
        start and a lift. `dry` (0-1) breaks the stroke into bristle marks, and `soft` is how many pixels its edge
        bleeds: numbers or (S,). The stroke is crisp ink, unless it has a `color` (one, or (S, 3)), is an ink `wash`,
        or is there to `hide` what lies behind it or to `lift` only the ink there.
        """
        paths = np.asarray(paths, np.float32)
        if not paths.size:
            return
        paths = paths.reshape(-1, *paths.shape[-2:])
        count, knots = paths.shape[:2]
        curve, widths, strengths = _resampling(knots, smooth, shape)
        points = np.empty((count, len(curve), 4), np.float32)
        points[..., :2] = curve @ paths
        points[..., 2] = np.maximum(_along(width, curve) * widths / 2, 0)
        points[..., 3] = np.minimum(np.maximum(_along(strength, curve) * strengths, 0), 1)
        inked = Kind.LIFTING_STROKE if lift else Kind.WASH_STROKE if wash else Kind.INK_STROKE
        marks = self._new(count, Kind.HIDING_STROKE if hide else inked if color is None else Kind.PIGMENT_STROKE)
        radius = points[..., 2].max(1)
        marks["count"], marks["dry"], marks["soft"] = len(curve), dry, soft
        marks["grain"] = np.maximum(0.5 * np.sqrt(radius), 0.35)
        marks["color"] = 0 if color is None else color
        reach = (1.5 * radius + marks["soft"])[:, None]
        marks["box"] = np.hstack([points[..., :2].min(1) - reach, points[..., :2].max(1) + reach])
        self._points.append(points.reshape(-1, 4))

    def dots(
        self,
        centers: ArrayLike,
        length: ArrayLike,
        width: ArrayLike,
        strength: ArrayLike = 1.0,
        *,
        angle: ArrayLike = 0.0,
        shape: Shape = "dot",
        dry: ArrayLike = 0.05,
        soft: ArrayLike = 0.0,
        color: Color | np.ndarray | None = None,
        wash: bool = False,
        hide: bool = False,
        lift: bool = False,
    ) -> None:
        """Touch the brush down at `centers` (S, 2). `angle` is in radians, clockwise from the right."""
        centers, angle = np.reshape(centers, (-1, 1, 2)), np.asarray(angle)
        travel = np.maximum(np.subtract(length, np.multiply(width, 0.6)), 0.1) / 2
        half = np.stack([travel * np.cos(angle), travel * np.sin(angle)], -1).reshape(-1, 1, 2)
        paths = centers + half * [[-1], [1]]
        self.strokes(
            paths, width, strength, shape=shape, dry=dry, soft=soft, color=color, wash=wash, hide=hide, lift=lift
        )

    def wash(
        self,
        outline: ArrayLike,
        strength: float = 0.0,
        color: Color | None = None,
        *,
        hide: float = 0.0,
        soft: float = 0.0,
        fade: tuple[ArrayLike, ArrayLike] | None = None,
        mottle: float = 0.25,
        grain: float = 6.0,
    ) -> None:
        """Fill a polygon (N, 2) with a pigment, or with dilute ink if there is no `color`.

        It first takes away the share `hide` of what lies behind: 1 makes it opaque. Its edge is blurred by `soft`
        pixels each way. It is whole at the first point of `fade` and gone at the second. `mottle` (0-1) makes it
        uneven, in blotches `grain` pixels across.
        """
        cell = (hide, strength, 0, 1, 1, 1) if color is None else (hide, 0, strength, *color)
        self.graded_wash(outline, np.reshape(cell, (1, 1, -1)), (0, 0, 1), soft=soft, mottle=mottle, grain=grain)
        if fade is not None:
            start, way = np.asarray(fade[0], float), np.subtract(fade[1], fade[0])
            slope = way / max(way @ way, 1e-6)
            self._marks[-1]["fade"] = *slope, -slope @ start

    def graded_wash(
        self,
        outline: ArrayLike,
        cells: np.ndarray,
        grid: tuple[float, float, float],
        *,
        soft: float = 0.0,
        mottle: float = 0.25,
        grain: float = 6.0,
        rock: bool = False,
    ) -> None:
        """Fill a polygon from `cells` (H, W, CELL_CHANNELS), blended. `grid` is the first one's x, y and their step.

        With `rock`, what it hides becomes rock, and this figure's body, for later marks to be clipped to.
        """
        outline = np.asarray(outline, np.float32)
        marks = self._new(1, Kind.ROCK_FILL if rock else Kind.FILL)
        marks["count"], marks["rows"], marks["columns"] = len(outline), *cells.shape[:2]
        marks["soft"], marks["dry"], marks["grain"], marks["grid"] = soft, mottle, grain, grid
        marks["box"] = *(outline.min(0) - soft), *(outline.max(0) + soft)
        self._points.append(np.hstack([outline, np.zeros_like(outline)]))
        self._cells.append(cells.reshape(-1, CELL_CHANNELS))

    def finish(self) -> Figure:
        return Figure.pack(self._marks, self._points, self._cells)

    def _new(self, count: int, kind: Kind) -> np.ndarray:
        marks = np.zeros(count, MARK)
        marks["kind"], marks["clip"] = kind, self.clip
        marks["seed"] = (self._seed + 17.3 * len(self._marks) + 7.13 * np.arange(count)) % 256
        self._marks.append(marks)
        return marks


def _along(values: ArrayLike, curve: np.ndarray) -> np.ndarray:
    values = np.asarray(values, np.float32)
    return values @ curve.T if values.ndim == 2 else values[..., None]


def _resampling(knots: int, steps: int, shape: Shape) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    curve = _catmull_rom(knots, steps) if knots <= 64 else _catmull_rom.__wrapped__(knots, steps)
    return curve, *_profile(len(curve), shape)


@cache
def _profile(count: int, shape: Shape) -> tuple[np.ndarray, np.ndarray]:
    shares, widths, strengths = _PROFILES[shape]
    along = np.linspace(0, 1, count)
    return np.interp(along, shares, widths), np.interp(along, shares, strengths)


@cache
def _catmull_rom(knots: int, steps: int) -> np.ndarray:
    """The matrix that takes a path's knots to points on a spline through them."""
    if knots == 1:
        return np.ones((2, 1), np.float32)
    along = np.linspace(0, knots - 1, (knots - 1) * steps + 1)
    index = np.minimum(along.astype(int), knots - 2)
    t = along - index
    weights = (-t * (1 - t) ** 2, 2 - 5 * t**2 + 3 * t**3, t + 4 * t**2 - 3 * t**3, t**2 * (t - 1))
    matrix = np.zeros((len(along), knots), np.float32)
    for offset, weight in enumerate(weights):
        matrix[np.arange(len(along)), (index + offset - 1).clip(0, knots - 1)] += weight / 2
    return matrix
