"""Soft masks over part of a photo, whose edges follow the scan's."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.colorize.hints import Point
from core_models.colorize.smoothing import fit_to_lightness
from core_models.imaging import Picture
from core_models.imaging.filters import disc, shrunk
from core_models.imaging.lab import lightness_of

_MOST_CELLS = 1024**2
"""A mask with more pixels than this is kept smaller, and fitted to the scan's edges as it is drawn."""
_OVERSAMPLING = 1.5
"""A huge scan's reduced copy serves a grid if it has this many pixels across each cell."""
_EDGE_GAIN = 2.5
"""The guided filter blurs where the photo has no edge. This narrows the blur again."""
_WIDE_RADIUS = 2.5
"""A wider guided filter is fitted at half the size, and applied at the full one (He and Sun 2015)."""
_THREAD = 1 / 150
"""Half the width of the thinnest gap that counts as one, as a share of its object's longer side."""
_SCRAP = 0.04
"""A piece with less than this share of the largest one's area."""


@dataclass(frozen=True, eq=False)
class Mask:
    bounds: Bounds
    coverage: np.ndarray
    """uint8 (h, w), stretched over the bounds. 255 is inside."""

    @cached_property
    def area(self) -> float:
        """In the photo's pixels."""
        return float(self.coverage.mean()) / 255 * self.bounds.width * self.bounds.height

    def holds(self, point: Point) -> bool:
        column, row = np.floor(to_cells(point, self.bounds, self.coverage.shape[::-1])).astype(int)
        rows, columns = self.coverage.shape
        return 0 <= row < rows and 0 <= column < columns and self.coverage[row, column] > 127

    def over(self, bounds: Bounds, size: Sequence[int]) -> np.ndarray:
        """Return the coverage on another grid: one of (width, height) `size` that is stretched over `bounds`."""
        corners = to_cells(np.reshape(self.bounds, (2, 2)), bounds, size).round().astype(int)
        coverage, box = self.coverage, Bounds(*corners.ravel().tolist())
        if box.width < coverage.shape[1]:  # Warping alone would skip pixels.
            coverage = shrunk(coverage, (max(box.width, 1), max(box.height, 1)))
        shown, result = box.clipped(Bounds(0, 0, *size)), np.zeros(size[::-1], np.uint8)
        if not shown.is_empty:
            result[shown.slices] = resampled(coverage, box, shown, (shown.width, shown.height))
        return result

    def outlines(self) -> list[np.ndarray]:
        """Return closed polylines (N, 2) of `Point`s."""
        contours = cv2.findContours((self.coverage > 127).astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
        cell = np.divide((self.bounds.width, self.bounds.height), self.coverage.shape[::-1])
        return [(cv2.approxPolyDP(contour, 0.9, True)[:, 0] + 0.5) * cell + self.bounds[:2] for contour in contours]


def combined(parts: Sequence[tuple[Mask, bool]]) -> Mask | None:
    """Add masks in order, or where their flag is set take them away. Return None if nothing is left."""
    added = [mask for mask, removes in parts if not removes]
    if len(parts) < 2 or not added:
        return added[0] if added else None
    bounds = reduce(Bounds.joined, (mask.bounds for mask in added))
    size = grid_size(bounds)
    coverage = np.zeros(size[::-1], np.uint8)
    for mask, removes in parts:
        if not mask.bounds.clipped(bounds).is_empty:
            part = mask.over(bounds, size)
            # Two outlines of one edge never quite agree, and the difference would be left as a thread of colour.
            coverage = cv2.subtract(coverage, cv2.dilate(part, np.ones((3, 3)))) if removes else cv2.add(coverage, part)
    return Mask(bounds, coverage) if coverage.max() > 127 else None


def intersection(first: Mask, second: Mask, most_cells: int = _MOST_CELLS) -> Mask | None:
    if (both := first.bounds.clipped(second.bounds)).is_empty:
        return None
    size = grid_size(both, most_cells)
    return Mask(both, np.minimum(first.over(both, size), second.over(both, size)))


def shared_area(first: Mask, second: Mask) -> float:
    """In the photo's pixels."""
    return both.area if (both := intersection(first, second, 256**2)) else 0


def without(mask: Mask, other: Mask) -> Mask:
    return Mask(mask.bounds, cv2.subtract(mask.coverage, other.over(mask.bounds, mask.coverage.shape[::-1])))


def gap_at(point: Point, thing: Mask, region: Mask) -> Mask | None:
    """Return the one piece of `thing` outside `region` that holds the point, with a seam that overlaps the region."""
    size = thing.coverage.shape[::-1]
    is_new = ((thing.coverage > 127) & (region.over(thing.bounds, size) <= 127)).astype(np.uint8)
    # Two outlines of one edge differ by a thread, which would join all the gaps.
    reach = max(round(_THREAD * max(size)), 1)
    column, row = np.floor(to_cells(point, thing.bounds, size)).astype(int).clip(0, np.subtract(size, 1))
    for candidates in (cv2.morphologyEx(is_new, cv2.MORPH_OPEN, disc(reach)), is_new):
        if candidates[row, column]:
            pieces = cv2.connectedComponents(candidates)[1]
            kept = thing.coverage * cv2.dilate(
                (pieces == pieces[row, column]).astype(np.uint8), disc(reach), iterations=2
            )
            return _trimmed(Mask(thing.bounds, kept))
    return None


def without_scraps(mask: Mask, click: Point) -> Mask:
    """Return a mask less the small pieces that a cut has left, such as an ear beside a face that was taken out."""
    pieces = cv2.connectedComponents((mask.coverage > 127).astype(np.uint8))[1]
    areas = np.bincount(pieces.ravel())
    is_kept = areas >= _SCRAP * areas[1:].max()
    if mask.holds(click):
        column, row = to_cells(click, mask.bounds, pieces.shape[::-1]).astype(int)
        is_kept[pieces[row, column]] = True
    is_kept[0] = False
    return Mask(mask.bounds, mask.coverage * cv2.dilate(is_kept[pieces].astype(np.uint8), disc(3)))


def _trimmed(mask: Mask) -> Mask | None:
    if (cells := Bounds.around(mask.coverage > 0)) is None:
        return None
    cell = np.divide((mask.bounds.width, mask.bounds.height), mask.coverage.shape[::-1])
    bounds = box_around(np.reshape(cells, (2, 2)) * cell + mask.bounds[:2], 0).clipped(mask.bounds)
    return Mask(bounds, mask.over(bounds, grid_size(bounds)))


def fitted_mask(picture: Picture, view: Bounds, logits: np.ndarray) -> Mask | None:
    """Return where coarse `logits`, stretched over `view`, are positive, with the edge moved to the scan's own."""
    if (cells := Bounds.around(logits > 0)) is None:
        return None
    cell = np.divide((view.width, view.height), logits.shape[::-1])
    bounds = box_around(np.reshape(cells, (2, 2)) * cell + view[:2], 2 * cell.max()).clipped(view)
    size = grid_size(bounds)
    inside = resampled(logits, view, bounds, size) > 0
    lightness = lightness_in(picture, bounds, size, is_guide=True)
    return softened(bounds, lightness, inside, 0.6 * cell.max() * size[0] / bounds.width)


def softened(bounds: Bounds, lightness: np.ndarray, inside: np.ndarray, radius: float) -> Mask:
    """Return the boolean `inside` as a mask whose edge follows any edge of the lightness within `radius` cells."""
    size, step = lightness.shape[::-1], 2 if radius > _WIDE_RADIUS else 1
    coarse = [-(-side // step) for side in size]
    guide, target = (cv2.resize(each, coarse) for each in (lightness, inside.astype(np.float32)))
    line = fit_to_lightness(guide, target, max(round((radius + 0.5) / step - 0.5), 1))
    slope, offset = (cv2.resize(each, size) for each in line)
    return Mask(bounds, cv2.convertScaleAbs(sharpened(slope * lightness + offset), alpha=255))


def sharpened(coverage: np.ndarray) -> np.ndarray:
    return (0.5 + _EDGE_GAIN * (coverage - 0.5)).clip(0, 1)


def grid_size(bounds: Bounds, most_cells: int = _MOST_CELLS) -> tuple[int, int]:
    scale = min(math.sqrt(most_cells / (bounds.width * bounds.height)), 1)
    return max(round(bounds.width * scale), 1), max(round(bounds.height * scale), 1)


def box_around(points: np.ndarray, margin: float) -> Bounds:
    return Bounds(*map(math.floor, points.min(0) - margin), *map(math.ceil, points.max(0) + margin))


def to_cells(points: np.ndarray | Point, bounds: Bounds, size: Sequence[int]) -> np.ndarray:
    """Return `Point`s as they lie on a grid of (width, height) `size` that is stretched over `bounds`."""
    return np.subtract(points, bounds[:2]) * size / (bounds.width, bounds.height)


def resampled(values: np.ndarray, source: Bounds, target: Bounds, size: Sequence[int]) -> np.ndarray:
    """Return the `target` part, at (width, height) `size`, of values that are stretched over `source`."""
    first, last = to_cells(np.reshape(target, (2, 2)), source, values.shape[1::-1])
    step = (last - first) / size
    matrix = np.column_stack([np.diag(step), first + step / 2 - 0.5])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(values, matrix, tuple(size), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def lightness_in(picture: Picture, bounds: Bounds, size: Sequence[int], is_guide: bool = False) -> np.ndarray:
    """Return the L* of part of a picture, at (width, height) `size`. A filter's guide may keep a little more grain."""
    pixels, reduced = picture.pixels[bounds.slices], picture.reduced
    corners = to_cells(np.reshape(bounds, (2, 2)), Bounds.of(picture.pixels), reduced.shape[1::-1])
    if (corners[1] - corners[0] >= _OVERSAMPLING * np.array(size)).all():
        pixels = reduced[Bounds(*corners.round().astype(int).ravel().tolist()).slices]
    small = shrunk(pixels, size) if is_guide else cv2.resize(pixels, tuple(size), interpolation=cv2.INTER_AREA)
    return lightness_of(Picture(small, None, picture.profile), Bounds(0, 0, *size))
