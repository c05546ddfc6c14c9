"""From a photo's hints to their regions."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple, Protocol

import numpy as np

from core_models.bounds import Bounds
from core_models.colorize.hints import EXTENTS, Extent, Hint, Mark, Point, lab_of
from core_models.colorize.regions.hands import hole_at
from core_models.colorize.regions.mask import Mask, combined, gap_at, grid_size, lightness_in, shared_area
from core_models.colorize.regions.region import Region, dyed
from core_models.colorize.regions.sparing import sparing
from core_models.colorize.regions.strokes import stroke_mask
from core_models.imaging import Picture
from core_models.progress import Progress

_RIVAL_DISTANCE = 15
"""In ab. Two plain hints that differ by more are meant for different objects."""
_MOST_RIVALS = 8
_SAME_OBJECT = 0.25
"""An added object that shares more with the region, of the smaller one's area, is no neighbour of it."""
_CACHED_MASKS = 128


class _Shape(NamedTuple):
    mask: Mask
    first: Mask
    """The click or stroke that began it. That alone sets its shade and its place, so further ones change neither."""
    lightness: float
    """The scan's L* at a plain hint's spot, or its median over any other's `first`."""
    like_objects: int


class Finder(Protocol):
    """See `objects.ObjectFinder`."""

    def object_at(self, point: Point, extent: Extent, span: float, apart_from: Point | None = None) -> Mask | None: ...
    def piece_at(self, point: Point, span: float, region: Mask, kept: Sequence[Point]) -> Mask | None: ...
    def objects_like(self, mask: Mask) -> list[Mask]: ...
    def up_to_hands(self, mask: Mask, click: Point, region: Mask | None) -> Mask: ...


class Selector:
    """Remembers one photo's masks, so that a change to one hint leaves the others' alone."""

    def __init__(self, picture: Picture, finder: Finder) -> None:
        self._picture, self._finder = picture, finder
        self._added = lru_cache(_CACHED_MASKS)(self._find_addition)
        self._removed = lru_cache(_CACHED_MASKS)(self._find_removal)
        self._object = lru_cache(_CACHED_MASKS)(finder.object_at)
        self._sparing = lru_cache(_CACHED_MASKS)(partial(sparing, picture, self._object))
        self._objects_like = lru_cache(8)(finder.objects_like)
        self._stroke = lru_cache(_CACHED_MASKS)(lambda mark: stroke_mask(picture, mark))
        self._shapes: dict[tuple[Hint, tuple[Point, ...]], _Shape | None] = {}
        """Those of the last call's hints, however many they were."""

    def regions(
        self, hints: Sequence[Hint], chosen: Sequence[int], progress: Progress, earlier: Sequence[Region] = ()
    ) -> tuple[Region, ...]:
        """Return the regions of the hints whose indices are `chosen`, from the bottom up.

        An unchanged hint keeps its `earlier` mask, as the least change of tone can make the finder choose another.
        """
        kept = {region.outlined_by: region for region in earlier}
        regions: list[Region] = []
        shapes: list[_Shape] = []
        labs, spots = np.array([lab_of(hint) for hint in hints]), np.array([hint.spot for hint in hints])
        chromas, is_plain, keys = labs[:, 1:], np.array([not hint.extent for hint in hints]), []
        for done, index in enumerate(chosen):
            progress(done / len(chosen))
            hint, distances = hints[index], np.linalg.norm(spots - spots[index], axis=1)
            differs = np.linalg.norm(chromas - chromas[index], axis=1) > _RIVAL_DISTANCE
            is_rival = is_plain[index] & is_plain & differs & (distances > 0)
            rivals = spots[is_rival][distances[is_rival].argsort()[:_MOST_RIVALS]]
            keys.append(key := (hint._replace(color="", strength=1), tuple(map(tuple, rivals.tolist()))))
            if key not in self._shapes:
                self._shapes[key] = self._shape(*key)
            shape, outlined_by = self._shapes[key], hashlib.blake2b(repr(key).encode(), digest_size=8).hexdigest()
            if old := kept.get(outlined_by):
                shape = shape or _Shape(old.mask, old.mask, self._median_lightness(old.mask), 0)
                shape = shape._replace(mask=old.mask, like_objects=old.like_objects)
            if shape:
                a, b = chromas[index].tolist()
                lab = dyed(shape.lightness, labs[index]) if hint.extent else (shape.lightness, a, b)
                place = _place(shapes, hint, shape.first)
                shapes.insert(place, shape)
                region = Region(index, shape.mask, lab, shape.like_objects, bool(hint.extent), outlined_by)
                regions.insert(place, region)
        self._shapes = {key: self._shapes[key] for key in keys}
        return tuple(regions)

    def _shape(self, hint: Hint, rivals: Sequence[Point]) -> _Shape | None:
        """A plain hint leaves out the objects on which other plain hints ask for quite another colour."""
        own = None if hint.extent == "drawn" else self._object(hint.spot, hint.extent or "thing", hint.span)
        others = self._objects_like(own) if own and hint.alike else []
        parts = [(each, False) for each in (own, *others) if each]
        made: list[Mark] = []
        for mark in hint.marks:
            if part := self._clicked(mark, hint, parts, made) if mark.kind == "click" else self._stroke(mark):
                parts.append((part, mark.removes))
                made.append(mark)
        if (mask := combined(parts)) is None:
            return None
        for rival in rivals:
            if mask.holds(rival) and (theirs := self._object(rival, "thing", 0, hint.spot)):
                mask = combined([(mask, False), (theirs, True)]) or mask
        if hint.extent:
            first = next(part for part, removes in parts if not removes)
            return _Shape(mask, first, self._median_lightness(first), len(others))
        spot = Bounds(hint.x, hint.y, hint.x + 1, hint.y + 1).grown(2).clipped(Bounds.of(self._picture.pixels))
        return _Shape(mask, mask, float(lightness_in(self._picture, spot, (1, 1))[0, 0]), len(others))

    def _clicked(self, mark: Mark, hint: Hint, parts: Sequence[tuple[Mask, bool]], made: Sequence[Mark]) -> Mask | None:
        """`made` are the marks that made the last of the `parts`."""
        (x, y), (width, height) = mark.points[0], self._picture.size
        if not (0 <= x < width and 0 <= y < height):
            return None
        if mark.removes:
            added = tuple(each.points[0] for each in made if each.kind == "click" and not each.removes)
            mask = self._removed((x, y), mark.size, None if hint.extent == "drawn" else hint.spot, added, tuple(parts))
        else:
            mask = self._added((x, y), "part" if hint.extent == "part" else "thing", mark.size, tuple(parts))
        return mask and self._sparing(mask, mark, tuple(parts), tuple(made))

    def _find_addition(
        self, point: Point, extent: Extent, span: float, parts: tuple[tuple[Mask, bool], ...]
    ) -> Mask | None:
        """A click in a gap of the region finds the region's own object again, and is meant for that gap alone."""
        thing, region = self._object(point, extent, span), combined(parts)
        if thing and region and shared_area(thing, region) > _SAME_OBJECT * min(thing.area, region.area):
            thing = gap_at(point, thing, region) if thing.holds(point) else None
        hole = region and hole_at(point, region, self._picture)
        if thing is None and hole is None and extent != "part":
            return self._find_addition(point, "part", span, parts)
        thing = thing and self._finder.up_to_hands(thing, point, region)
        return combined([(each, False) for each in (thing, hole) if each])

    def _find_removal(
        self,
        point: Point,
        span: float,
        spot: Point | None,
        added: tuple[Point, ...],
        parts: tuple[tuple[Mask, bool], ...],
    ) -> Mask | None:
        """`spot` is the region's own click, and `added` are the further ones before this."""
        if (region := combined(parts)) is None or not region.holds(point):
            return None
        # An added object may be the one that is clicked now. `sparing` then keeps its own click's share of it.
        kept = [spot] if spot else []
        kept += [each for each in added if not ((thing := self._object(each, "thing", span)) and thing.holds(point))]
        if spot and (piece := self._finder.piece_at(point, span, region, kept)):  # What was drawn is no one object.
            return piece
        for extent in EXTENTS[1::-1]:
            if (mask := self._object(point, extent, span)) and mask.holds(point) and not (spot and mask.holds(spot)):
                return mask
        return self._object(point, "thing", span, spot)

    def _median_lightness(self, mask: Mask) -> float:
        size = grid_size(mask.bounds, 128**2)
        step = max(mask.bounds.width // size[0] // 2, 1)  # A sample has the median of the whole.
        sample = Picture(self._picture.pixels[mask.bounds.slices][::step, ::step].copy(), None, self._picture.profile)
        coverage = mask.over(mask.bounds, size)
        return float(np.median(lightness_in(sample, Bounds.of(sample.pixels), size)[coverage >= coverage.max() / 2]))


def _place(shapes: Sequence[_Shape], hint: Hint, mask: Mask) -> int:
    """A new region goes on top, but a click on a coat leaves the colour of a tie that has one already."""
    for index, other in enumerate(() if hint.extent == "drawn" else shapes):
        is_within = other.first.area < mask.area / 2 and not other.mask.bounds.clipped(mask.bounds).is_empty
        if is_within and not other.mask.holds(hint.spot):
            return index
    return len(shapes)
