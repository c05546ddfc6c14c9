"""From a photo's hints to their regions."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol

import numpy as np

from core_models.bounds import Bounds
from core_models.colorize.hints import Extent, Hint, Mark, Point
from core_models.colorize.regions.mask import Mask, combined, grid_size, lightness_in
from core_models.colorize.regions.region import Region
from core_models.colorize.regions.strokes import stroke_mask
from core_models.imaging import Picture
from core_models.imaging.lab import to_lab
from core_models.progress import Progress

_RIVAL_DISTANCE = 15
"""In ab. Two plain hints that differ by more are meant for different objects."""
_MOST_RIVALS = 8
_WHITE = 108
"""The L* at which a thinned colour would vanish. It is past 100, so that white cloth still takes a tint."""
_CACHED_MASKS = 128


class _Shape(NamedTuple):
    mask: Mask
    lightness: float
    """The scan's L* at a plain hint's spot, or its median over any other's mask."""


class Finder(Protocol):
    """See `objects.ObjectFinder`."""

    def object_at(self, point: Point, extent: Extent, span: float, apart_from: Point | None = None) -> Mask | None: ...
    def objects_like(self, mask: Mask) -> list[Mask]: ...


class Selector:
    """Remembers one photo's masks, so that a change to one hint leaves the others' alone."""

    def __init__(self, picture: Picture, finder: Finder) -> None:
        self._picture = picture
        self._object = lru_cache(_CACHED_MASKS)(finder.object_at)
        self._objects_like = lru_cache(8)(finder.objects_like)
        self._stroke = lru_cache(_CACHED_MASKS)(lambda mark: stroke_mask(picture, mark))
        self._shapes: dict[tuple[Hint, tuple[Point, ...]], _Shape | None] = {}
        """Those of the last call's hints, however many they were."""

    def regions(self, hints: Sequence[Hint], chosen: Sequence[int], progress: Progress) -> tuple[Region, ...]:
        """Return the regions of the hints whose indices are `chosen`, from the bottom up."""
        regions: list[Region] = []
        labs, spots = np.array([lab_of(hint) for hint in hints]), np.array([hint.spot for hint in hints])
        chromas, is_plain, keys = labs[:, 1:], np.array([not hint.extent for hint in hints]), []
        for done, index in enumerate(chosen):
            progress(done / len(chosen))
            hint, distances = hints[index], np.linalg.norm(spots - spots[index], axis=1)
            differs = np.linalg.norm(chromas - chromas[index], axis=1) > _RIVAL_DISTANCE
            is_rival = is_plain[index] & is_plain & differs & (distances > 0)
            rivals = spots[is_rival][distances[is_rival].argsort()[:_MOST_RIVALS]]
            keys.append(key := (hint._replace(color=""), tuple(map(tuple, rivals.tolist()))))
            if key not in self._shapes:
                self._shapes[key] = self._shape(*key)
            if shape := self._shapes[key]:
                a, b = chromas[index].tolist()
                lab = _dyed(shape.lightness, labs[index]) if hint.extent else (shape.lightness, a, b)
                regions.insert(_place(regions, hint, shape.mask), Region(index, shape.mask, lab))
        self._shapes = {key: self._shapes[key] for key in keys}
        return tuple(regions)

    def _shape(self, hint: Hint, rivals: Sequence[Point]) -> _Shape | None:
        """A plain hint leaves out the objects on which other plain hints ask for quite another colour."""
        if (mask := self._make_mask(hint)) is None:
            return None
        for rival in rivals:
            if mask.holds(rival) and (theirs := self._object(rival, "thing", 0, hint.spot)):
                mask = combined([(mask, False), (theirs, True)]) or mask
        if hint.extent:
            return _Shape(mask, self._median_lightness(mask))
        spot = Bounds(hint.x, hint.y, hint.x + 1, hint.y + 1).grown(2).clipped(Bounds.of(self._picture.pixels))
        return _Shape(mask, float(lightness_in(self._picture, spot, (1, 1))[0, 0]))

    def _make_mask(self, hint: Hint) -> Mask | None:
        extent, parts = hint.extent or "thing", []
        if extent != "drawn" and (own := self._object(hint.spot, extent, hint.span)):
            parts = [(each, False) for each in (own, *(self._objects_like(own) if hint.alike else ()))]
        for mark in hint.marks:
            if mask := self._clicked(mark, hint) if mark.kind == "click" else self._stroke(mark):
                parts.append((mask, mark.removes))
        return combined(parts)

    def _clicked(self, mark: Mark, hint: Hint) -> Mask | None:
        (x, y), (width, height) = mark.points[0], self._picture.size
        if not (0 <= x < width and 0 <= y < height):
            return None
        return self._object((x, y), "thing", mark.size, hint.spot if mark.removes and hint.extent != "drawn" else None)

    def _median_lightness(self, mask: Mask) -> float:
        size = grid_size(mask.bounds, 128**2)
        coverage = mask.over(mask.bounds, size)
        return float(np.median(lightness_in(self._picture, mask.bounds, size)[coverage >= coverage.max() / 2]))


def lab_of(hint: Hint) -> np.ndarray:
    return to_lab(np.array([[list(bytes.fromhex(hint.color[1:]))]], np.float32) / 255)[0, 0]


def _dyed(lightness: float, swatch: np.ndarray) -> tuple[float, float, float]:
    """Return `Region.lab` for a swatch on a surface of another L*, where its whole strength would glow.

    On a darker surface it is as if in shadow, and on a lighter one as if thinned with white.
    """
    own, a, b = swatch.tolist()
    strength = min((_WHITE - lightness) / (_WHITE - own), 1)
    return max(lightness, own), strength * a, strength * b


def _place(regions: Sequence[Region], hint: Hint, mask: Mask) -> int:
    """A new region goes on top, but a click on a coat leaves the colour of a tie that has one already."""
    for index, region in enumerate(() if hint.extent == "drawn" else regions):
        is_within = region.mask.area < mask.area / 2 and not region.mask.bounds.clipped(mask.bounds).is_empty
        if is_within and not region.mask.holds(hint.spot):
            return index
    return len(regions)
