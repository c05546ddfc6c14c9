"""Shapes as sets of whole pixels: a label is never blended with its neighbour."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.classes import Label

Point = tuple[float, float]
_MARK_MARGINS = (64, 256, 1024)


class Region(NamedTuple):
    area: Bounds
    where: np.ndarray

    def contains(self, x: int, y: int) -> bool:
        area = self.area
        return area.left <= x < area.right and area.top <= y < area.bottom and self.where[y - area.top, x - area.left]

    def over(self, area: Bounds) -> np.ndarray:
        """Return the region's pixels within any other area, as bool (H, W)."""
        where, shared = np.zeros((area.height, area.width), bool), self.area.clipped(area)
        if not shared.is_empty:
            where[shared.inside(area).slices] = self.where[shared.inside(self.area).slices]
        return where

    @staticmethod
    def of(mask: np.ndarray) -> "Region | None":
        area = Bounds.around(mask)
        return Region(area, mask[area.slices].copy()) if area else None


def capsule(start: Point, end: Point, start_radius: float, end_radius: float, limits: Bounds) -> Region:
    """The pixels whose centres a round brush passes over on a straight line."""
    area = _box(np.array([start, end]), max(start_radius, end_radius), limits)
    x = np.arange(area.left, area.right, dtype=np.float32) + (0.5 - start[0])
    y = np.arange(area.top, area.bottom, dtype=np.float32)[:, None] + (0.5 - start[1])
    across, down = end[0] - start[0], end[1] - start[1]
    along = ((x * across + y * down) / max(across**2 + down**2, 1e-9)).clip(0, 1)
    radius = np.maximum(start_radius + along * (end_radius - start_radius), 0.71)  # Any less can fall between pixels.
    return Region(area, np.square(x - along * across) + np.square(y - along * down) <= np.square(radius))


def polygon(points: Sequence[Point], limits: Bounds) -> Region:
    area = _box(np.array(points), 0, limits)
    inside = np.zeros((area.height, area.width), np.uint8)
    if not area.is_empty:
        corners = np.rint((np.array(points) - (area.left + 0.5, area.top + 0.5)) * 16).astype(np.int32)
        cv2.fillPoly(inside, [corners], (1,), cv2.LINE_8, 4)
    return Region(area, inside > 0)


def connected(members: np.ndarray, x: int, y: int) -> Region:
    """The members that can be reached from (x, y) without crossing a corner."""
    marks = members.astype(np.uint8)
    left, top, width, height = cv2.floodFill(marks, None, (x, y), (2,))[3]
    area = Bounds(left, top, left + width, top + height)
    return Region(area, marks[area.slices] == 2)


def marks_under(mask: np.ndarray, spot: Region) -> Region | None:
    """The connected parts of a uint8 mask that a spot touches. To stay quick, it looks only so far round the spot."""
    if spot.area.is_empty or not mask[spot.area.slices][spot.where].any():
        return None
    for margin in _MARK_MARGINS:
        window = spot.area.grown(margin).clipped(Bounds.of(mask))
        count, parts = cv2.connectedComponents(mask[window.slices])
        is_touched = np.bincount(parts[spot.over(window)], minlength=count) > 0
        is_touched[0] = False
        where = is_touched[np.asarray(parts, int)]
        box = Bounds.around(where)
        assert box
        marks = Region(box.moved(window.left, window.top), where[box.slices].copy())
        if marks.area.clipped(spot.area.grown(margin - 1)) == marks.area:
            break
    return marks


def surroundings(labels: np.ndarray, gap: Region) -> np.ndarray | int:
    """For each pixel of the gap's area, the nearest label outside the gap."""
    window = gap.area.grown(1).clipped(Bounds.of(labels))
    open_pixels = np.zeros((window.height, window.width), np.uint8)
    open_pixels[gap.area.inside(window).slices] = gap.where
    if open_pixels.all():
        return Label.CLOUD
    _, nearest = cv2.distanceTransformWithLabels(open_pixels, cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL)
    return labels[window.slices][open_pixels == 0][nearest - 1][gap.area.inside(window).slices]


def _box(points: np.ndarray, margin: float, limits: Bounds) -> Bounds:
    low, high = np.floor(points.min(0) - margin - 1).astype(int), np.ceil(points.max(0) + margin + 1).astype(int)
    return Bounds(*low.tolist(), *high.tolist()).clipped(limits)
