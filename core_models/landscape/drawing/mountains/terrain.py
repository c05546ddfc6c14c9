"""The measurements of one mass's shape that its forms are laid out by."""

import math
from functools import cached_property

import cv2
import numpy as np

from core_models.landscape.drawing.curves import Rng, lengths_along, normals, rectangle, rng_of, runs
from core_models.landscape.drawing.marks import Figure, Sketch

_MOST_CELLS = 90_000
_OVERHANG = 0.42
"""An edge that faces down by more than this (the sine of its angle) is a foot. Any other is a crest."""


class Terrain:
    """Positions are canvas pixels from the mass's anchor. Its grid is tied to the anchor, so edits stay local."""

    step: int
    margin: int
    """How far the grid reaches past the outline."""
    extent: np.ndarray
    """The corners of the outline's box, and of its plan's."""

    def __init__(self, outline: np.ndarray, largest: float = math.inf, plan: "Terrain | None" = None) -> None:
        """An edited outline shares the grid of its `plan`, as far as it can."""
        corners = np.vstack([outline, plan.extent]) if plan else outline
        low, high = self.extent = np.array([corners.min(0), corners.max(0)])
        if plan:
            self.step, self.margin = plan.step, plan.margin
        else:
            self.step = 2 ** max(math.ceil(math.log(np.prod(high - low + 1.0) / _MOST_CELLS, 4)), 0)
            self.margin = 4 * self.step * math.ceil(1.5 + (high - low).min() / 18 / self.step)
        self.corner = low // (4 * self.step) * 4 * self.step - self.margin
        columns, rows = (high + self.margin - self.corner) // self.step + 1
        self.mask = np.zeros((rows, columns), np.uint8)
        cv2.fillPoly(self.mask, [((outline - self.corner) * 16 // self.step).astype(np.int32)], 1, shift=4)
        inside, outside = (cv2.distanceTransform(mask, cv2.DIST_L2, 5) for mask in (self.mask, 1 - self.mask))
        self.depth = cv2.GaussianBlur(inside - outside, (5, 5), 0) * self.step
        """How far inside the outline each cell is. Negative outside."""
        self._inwards = np.dstack([np.gradient(self.depth, self.step, axis=axis) for axis in (1, 0)])
        self.above = _run_lengths(self.mask) * self.step
        self.below = _run_lengths(self.mask[::-1])[::-1] * self.step
        across = (_run_lengths(self.mask.T) + _run_lengths(self.mask.T[::-1])[::-1]).T * self.step
        self.size = np.minimum(self.above + self.below, 2.6 * across).clip(max=largest)
        """How large the mountain is at each cell."""
        self.edge = self._edge()
        """The smoothed outline, clockwise from its lowest point."""
        self.facing = normals(self.edge)
        self.crests = [self.edge[run] for run in runs(self.facing[:, 1] < _OVERHANG) if run.stop - run.start > 3]
        self._crest_points = np.concatenate([np.empty((0, 2)), *(crest[1:] for crest in self.crests)])
        self._crest_steps = np.concatenate([np.empty((0, 2)), *(np.diff(crest, axis=0) for crest in self.crests)])

    def lay_wash(self, cells: np.ndarray, stride: int, rock: bool = False) -> Figure:
        """A wash over the whole grid, from cells (H, W, CELL_CHANNELS) for every `stride`-th row and column."""
        sketch, far_corner = Sketch(), self.corner + np.array(self.mask.shape[::-1]) * self.step
        left, top = self.corner
        outline, grid = rectangle(left, top, *far_corner), (left, top, stride * self.step)
        sketch.graded_wash(outline, cells, grid, mottle=0.9, grain=14, stretch=3, ragged=False, rock=rock)
        return sketch.finish()

    def at(self, field: np.ndarray, points: np.ndarray) -> np.ndarray:
        """A field's values at the cells nearest to points (..., 2)."""
        cells = np.maximum(((points - self.corner) / self.step + 0.5).astype(int), 0)
        return field[np.minimum(cells[..., 1], len(field) - 1), np.minimum(cells[..., 0], field.shape[1] - 1)]

    def spread(self, field: np.ndarray) -> np.ndarray:
        """The field, with each cell outside the rock taking the value of the nearest one inside."""
        return field[self._nearest]

    @cached_property
    def _nearest(self) -> tuple[np.ndarray, ...]:
        from scipy.ndimage import distance_transform_edt  # SciPy is slow to import.

        return tuple(distance_transform_edt(self.mask == 0, return_distances=False, return_indices=True))

    def size_under(self, points: np.ndarray) -> np.ndarray:
        """How large the mountain is beneath points on its crest."""
        inner = points + 2 * self.step * self.at(self._inwards, points)
        return self.at(self.size, inner + self.at(self.below, inner)[..., None] * (0, 0.4))

    def confine(self, points: np.ndarray, inset: np.ndarray | float) -> np.ndarray:
        """Move the points that are less than `inset` inside the outline to that depth."""
        points = points.clip(self.corner, self.corner + (np.array(self.mask.shape[::-1]) - 1) * self.step)
        for _ in range(2):
            lack = np.maximum(inset - self.at(self.depth, points), 0)
            points = points + lack[:, None] * self.at(self._inwards, points)
        return points

    def fit(self, flank: np.ndarray, inset: float) -> np.ndarray:
        """Confine a flank, and end it where it would leap a gap in the rock."""
        fitted = self.confine(flank, inset)
        leaps = np.diff(lengths_along(fitted)) > 2.5 * np.diff(lengths_along(flank)) + 6 * self.step
        if leaps.any():
            fitted[leaps.argmax() + 1 :] = fitted[leaps.argmax()]
        return fitted

    def lie(self, point: np.ndarray, reach: float) -> tuple[float, float]:
        """How the crest runs within `reach`: its run for each unit of rise, and its tilt, from -1 (left) to 1."""
        weights = np.maximum(1 - np.square(self._crest_points - point).sum(1) / reach**2, 0) ** 2
        run, rise = weights @ np.abs(self._crest_steps) + 0.07 * reach
        return round(run / rise, 1), round(weights @ self._crest_steps[:, 1] / rise, 1)

    def ends(self, sides: tuple[int, ...]) -> list[tuple[int, np.ndarray]]:
        """The ends of the foot on these sides, -1 for the left and 1 for the right."""
        foot = self._foot
        return [(side, foot[(side * foot[:, 0]).argmax()] // 4 * 4) for side in sides if len(foot) >= 8]

    def along_foot(self, seed: int, name: str, spacing: float) -> list[tuple[np.ndarray, Rng]]:
        """Places on the foot about `spacing` apart, each with chance of its own."""
        columns, places = (self._foot[:, 0] // spacing).astype(int), []
        for column in np.unique(columns):
            rng, stretch = rng_of(seed, name, column), self._foot[columns == column]
            gaps = np.abs(stretch[:, 0] - (column + rng.uniform(0.2, 0.8)) * spacing)
            if gaps.min() < 0.25 * spacing:
                places.append((stretch[gaps.argmin()].round(), rng))
        return places

    @cached_property
    def _foot(self) -> np.ndarray:
        is_low = self.edge[:, 1] > self.edge[:, 1].max() - 0.4 * self.size.max()
        return self.edge[(self.facing[:, 1] > 0.6) & is_low]

    def _edge(self) -> np.ndarray:
        from scipy.ndimage import gaussian_filter1d  # SciPy is slow to import.

        contours, _ = cv2.findContours(self.mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
        edge = max(contours, key=len)[::-1, 0].astype(float)
        edge = np.roll(edge, -int(edge[:, 1].argmax()), axis=0) * self.step + self.corner
        return gaussian_filter1d(edge, 2, axis=0, mode="wrap").round(3)


def _run_lengths(mask: np.ndarray) -> np.ndarray:
    """How many set cells lie in an unbroken line above each one, itself included."""
    rows = np.arange(len(mask), dtype=np.float32)[:, None]
    return rows - np.maximum.accumulate(rows * (mask == 0), axis=0)
