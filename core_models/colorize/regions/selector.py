"""From a photo's hints to their regions."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Protocol

import numpy as np

from core_models.bounds import Bounds
from core_models.colorize.hints import Extent, Hint, Mark, Point
from core_models.colorize.regions.mask import Mask, combined, grid_size, lightness_in
from core_models.colorize.regions.region import Region
from core_models.colorize.regions.strokes import stroke_mask
from core_models.imaging import Picture
from core_models.imaging.lab import to_lab
from core_models.progress import Progress

_RIVAL_DISTANCE = 20
"""In ab. Two plain hints that differ by more are meant for different objects."""
_CACHED_MASKS = 128


class Finder(Protocol):
    """See `objects.ObjectFinder`."""

    def object_at(self, point: Point, extent: Extent, span: float, apart_from: Point | None = None) -> Mask | None: ...
    def objects_like(self, mask: Mask) -> list[Mask]: ...


class Selector:
    """Remembers one photo's masks, so that a change to one hint leaves the others' alone."""

    def __init__(self, picture: Picture, finder: Finder) -> None:
        self._picture = picture
        self._mask = lru_cache(_CACHED_MASKS)(self._make_mask)
        self._object = lru_cache(_CACHED_MASKS)(finder.object_at)
        self._objects_like = lru_cache(8)(finder.objects_like)
        self._stroke = lru_cache(4 * _CACHED_MASKS)(lambda mark: stroke_mask(picture, mark))
        self._usual_lightness = lru_cache(_CACHED_MASKS)(self._median_lightness)

    def regions(self, hints: Sequence[Hint], chosen: Sequence[int], progress: Progress) -> tuple[Region, ...]:
        """Return the regions of the hints whose indices are `chosen`, from the bottom up."""
        regions: list[Region] = []
        for done, index in enumerate(chosen):
            progress(done / len(chosen))
            hint = hints[index]
            if (mask := self._mask_among(hint, hints)) is None:
                continue
            if hint.extent:
                lightness = self._usual_lightness(mask)
            else:
                spot = Bounds(hint.x, hint.y, hint.x + 1, hint.y + 1).grown(2).clipped(Bounds.of(self._picture.pixels))
                lightness = float(lightness_in(self._picture, spot, (1, 1))[0, 0])
            a, b = chroma_of(hint).tolist()
            regions.insert(_place(regions, hint, mask), Region(index, mask, (lightness, a, b)))
        return tuple(regions)

    def _mask_among(self, hint: Hint, hints: Sequence[Hint]) -> Mask | None:
        """A plain hint leaves out the objects on which other plain hints ask for quite another colour."""
        shape = hint._replace(color="")
        mask = self._mask(shape)
        for other in () if hint.extent else hints:
            is_inside = mask and not other.extent and other.spot != hint.spot and mask.holds(other.spot)
            if is_inside and np.linalg.norm(chroma_of(other) - chroma_of(hint)) > _RIVAL_DISTANCE:
                shape = shape._replace(marks=(*shape.marks, Mark("click", (other.spot,), removes=True)))
                mask = self._mask(shape) or mask
        return mask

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


def chroma_of(hint: Hint) -> np.ndarray:
    return to_lab(np.array([[list(bytes.fromhex(hint.color[1:]))]], np.float32) / 255)[0, 0, 1:]


def _place(regions: Sequence[Region], hint: Hint, mask: Mask) -> int:
    """A new region goes on top, but a click on a coat leaves the colour of a tie that has one already."""
    for index, region in enumerate(() if hint.extent == "drawn" else regions):
        is_within = not region.mask.bounds.clipped(mask.bounds).is_empty and region.mask.area < mask.area / 2
        if is_within and not region.mask.holds(hint.spot):
            return index
    return len(regions)
