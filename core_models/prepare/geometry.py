"""Cropping, straightening, turning and flipping. Points count from the top left corner: a pixel's centre is at 0.5."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated

import cv2
import numpy as np
from msgspec import Meta
from numpy.typing import ArrayLike

from core_models.bounds import Bounds
from core_models.imaging import Picture, transform_regions
from core_models.progress import Progress, no_progress
from core_models.runtime.parallel import for_each

_Coordinate = Annotated[float, Meta(ge=-1e6, le=1e6)]
Box = tuple[_Coordinate, _Coordinate, _Coordinate, _Coordinate]
"""The x and y of its centre in the scan, and its width and height before any quarter turn."""

_TILE = 1024
"""OpenCV warps nothing over 32,767 pixels a side, and tiles also run on all cores."""
_LEAST_PREVIEW_DETAIL = 0.7
"""A preview is cut from the scan's reduced copy if that has this share of the pixels a side that were asked for."""
_SLACK = 1e-6


@dataclass(frozen=True)
class Geometry:
    """The scan is mirrored, then turned and straightened, and `box` is cut from it."""

    angle: Annotated[
        float, Meta(ge=-45, le=45, title="Straighten", description="Clockwise, in degrees.", extra={"unit": "°"})
    ] = 0.0
    turns: Annotated[int, Meta(ge=0, le=3)] = 0
    """Clockwise quarter turns."""
    mirrored: bool = False
    box: Box | None = None
    """None is the whole scan. It shrinks about its centre as far as the angle demands."""

    def turned(self, turns: int) -> "Geometry":
        return replace(self, turns=(self.turns + turns) % 4)

    def flipped(self) -> "Geometry":
        """Return the geometry that gives this one's result with left and right exchanged."""
        return replace(self, mirrored=not self.mirrored, turns=-self.turns % 4, angle=0.0 - self.angle)

    def cropped_to(self, other: "Geometry") -> "Geometry":
        """Return this one's turn and mirror, with the box and angle of `other`, which is not mirrored."""
        return replace(self, box=other.box, angle=0.0 - other.angle if self.mirrored else other.angle)


@dataclass(frozen=True)
class Framing:
    """A geometry on a scan of a given (width, height)."""

    source_size: tuple[int, int]
    geometry: Geometry = Geometry()
    may_overhang: bool = False
    """Whether the box may reach past the scan. This is for views only: `apply` would repeat the edge there."""

    @cached_property
    def axes(self) -> np.ndarray:
        """The 2 × 2 rotation or reflection from the scan to the result. Exact if the angle is 0."""
        radians, (cos, sin) = math.radians(self.geometry.angle), ((1, 0), (0, 1), (-1, 0), (0, -1))[self.geometry.turns]
        turn = np.array([[cos, -sin], [sin, cos]]) @ np.diag([-1 if self.geometry.mirrored else 1, 1])
        return np.array([[math.cos(radians), -math.sin(radians)], [math.sin(radians), math.cos(radians)]]) @ turn

    @property
    def size(self) -> tuple[int, int]:
        """The result's width and height."""
        return int(self._extent[1][0]), int(self._extent[1][1])

    @cached_property
    def matrix(self) -> np.ndarray:
        """The 2 × 3 affine map from the scan's points to the result's."""
        centre, size = self._extent
        return np.column_stack([self.axes, size / 2 - self.axes @ centre])

    @cached_property
    def inverse(self) -> np.ndarray:
        return np.column_stack([self.axes.T, -self.axes.T @ self.matrix[:, 2]])

    @property
    def is_identity(self) -> bool:
        return self.size == self.source_size and np.array_equal(self.matrix, np.eye(2, 3))

    @property
    def uncropped(self) -> "Framing":
        """The same turn, around all of the scan."""
        box = self.box_of(np.array(self.source_size) / 2, np.ceil(abs(self.axes) @ self.source_size))
        return Framing(self.source_size, replace(self.geometry, box=box), may_overhang=True)

    @property
    def corners(self) -> np.ndarray:
        """The result's corners in the scan, (4, 2), clockwise from its top left."""
        return _mapped(self.inverse, _corners(Bounds(0, 0, *self.size)))

    @property
    def area(self) -> Bounds:
        """The box of the scan that holds the result."""
        return _around(self.corners, 0, Bounds(0, 0, *self.source_size))

    def to_result(self, x: float, y: float) -> tuple[float, float]:
        return tuple(_mapped(self.matrix, (x, y)).tolist())

    def to_source(self, x: float, y: float) -> tuple[float, float]:
        return tuple(_mapped(self.inverse, (x, y)).tolist())

    def shows(self, x: float, y: float) -> bool:
        """Whether this point of the scan is in the result."""
        return all(0 <= at < side for at, side in zip(self.to_result(x, y), self.size, strict=True))

    def box_of(self, centre: np.ndarray, size: np.ndarray) -> Box:
        """Return the box with this centre in the scan, whose result has this width and height."""
        width, height = size[::-1] if self.geometry.turns % 2 else size
        return float(centre[0]), float(centre[1]), float(width), float(height)

    def fits(self, centre: np.ndarray, size: np.ndarray) -> bool:
        """Whether such a box lies within the scan."""
        return self._room(centre, size) >= 1 - _SLACK

    def apply(self, picture: Picture, progress: Progress = no_progress) -> Picture:
        """Frame a picture of the scan's size, at its own depth, with its alpha, resolution and face tags.

        If the angle is 0, every pixel keeps its value. Otherwise they are resampled once, bicubically.
        """
        if self.is_identity:
            return picture
        metadata = transform_regions(picture.metadata, self.matrix, self.source_size, self.size)
        if metadata.ppi and self.geometry.turns % 2:
            metadata = replace(metadata, ppi=metadata.ppi[::-1])
        method = cv2.INTER_CUBIC if self.geometry.angle else cv2.INTER_NEAREST
        alpha = None if picture.alpha is None else _warp(picture.alpha, self.inverse, self.size, method)
        pixels = _warp(picture.pixels, self.inverse, self.size, method, progress)
        return Picture(pixels, alpha, picture.profile, metadata)

    def preview(self, picture: Picture, longest: int) -> Picture:
        """As `apply`, at most `longest` pixels a side, and without framing a huge scan in full."""
        if self.is_identity or max(self.size) <= longest:
            return self.apply(picture).shrunk(longest)
        scale = longest / max(self.size)
        size = max(round(self.size[0] * scale), 1), max(round(self.size[1] * scale), 1)
        has_detail = picture.reduced.shape[1] >= _LEAST_PREVIEW_DETAIL * scale * picture.size[0]
        area = Bounds.of(picture.pixels) if has_detail else self.area
        small = max(round(area.width * scale), 1), max(round(area.height * scale), 1)
        inverse = self.inverse * [*np.divide(self.size, size), 1] - [[0, 0, area.left], [0, 0, area.top]]
        inverse *= np.divide(small, (area.width, area.height))[:, None]

        def framed(values: np.ndarray) -> np.ndarray:
            return _warp(cv2.resize(values, small, interpolation=cv2.INTER_AREA), inverse, size, cv2.INTER_LINEAR)

        alpha = None if picture.alpha is None else framed(picture.alpha[area.slices])
        return replace(
            picture, pixels=framed(picture.reduced if has_detail else picture.pixels[area.slices]), alpha=alpha
        )

    @cached_property
    def _extent(self) -> tuple[np.ndarray, np.ndarray]:
        """The box's centre in the scan and the result's size, once it is made to fit."""
        geometry, whole = self.geometry, np.array(self.source_size, float)
        centre, size = np.reshape(geometry.box, (2, 2)) if geometry.box else (whole / 2, whole)
        order = slice(None, None, -1 if geometry.turns % 2 else 1)
        if self.may_overhang:
            return centre, size[order]
        if not geometry.angle:
            low = np.floor(centre - size / 2 + 0.5).clip(0, whole - 1)
            high = np.floor(centre + size / 2 + 0.5).clip(low + 1, whole)
            return (low + high) / 2, (high - low)[order]
        centre, size = centre.clip(0.5, whole - 0.5), size[order].clip(1)
        return centre, np.floor(size * min(self._room(centre, size), 1) + 0.01).clip(1)

    def _room(self, centre: np.ndarray, size: np.ndarray) -> float:
        """How many times larger the box could be."""
        return float((np.minimum(centre, self.source_size - centre) / (abs(self.axes.T) @ size / 2)).min())


def _mapped(matrix: np.ndarray, points: ArrayLike) -> np.ndarray:
    return np.asarray(points) @ matrix[:, :2].T + matrix[:, 2]


def _corners(box: Bounds) -> np.ndarray:
    return np.array([(box.left, box.top), (box.right, box.top), (box.right, box.bottom), (box.left, box.bottom)])


def _around(points: np.ndarray, margin: int, limits: Bounds) -> Bounds:
    box = Bounds(*map(math.floor, points.min(0)), *map(math.ceil, points.max(0)))
    return box.grown(margin).clipped(limits)


def _warp(
    values: np.ndarray, inverse: np.ndarray, size: tuple[int, int], method: int, progress: Progress = no_progress
) -> np.ndarray:
    """Return a picture of `size` whose points `inverse` maps into `values`."""
    result = np.empty((size[1], size[0], *values.shape[2:]), values.dtype)

    def warp_tile(tile: Bounds) -> None:
        area = _around(_mapped(inverse, _corners(tile)), 3, Bounds.of(values))
        # OpenCV counts from the first pixel's centre.
        start = _mapped(inverse, (tile.left + 0.5, tile.top + 0.5)) - 0.5 - area[:2]
        result[tile.slices] = cv2.warpAffine(
            values[area.slices],
            np.column_stack([inverse[:, :2], start]),
            (tile.width, tile.height),
            flags=method | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        ).reshape(result[tile.slices].shape)

    for_each(list(Bounds.of(result).tiles(_TILE, _TILE)), warp_tile, progress)
    return result
