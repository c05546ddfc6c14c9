"""A painting cut into the masses that a person would point at: a grove, a mountain, a hut."""

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import blur, disc
from core_models.landscape.editing.edits import Patch
from core_models.landscape.editing.shapes import closed, depth_in, grown
from core_models.landscape.editing.strays import with_strays
from core_models.landscape.reading import Part
from core_models.landscape.reading.parts import resized, size_with_area

_SIDE = 420
"""Masses are found on a copy with the area of a square of this side. The sizes below are in its pixels."""
_NECK = {Part.ROCK: 1.8, Part.TREES: 2.0, Part.THINGS: 4, Part.WRITING: 8}
"""Two masses of a part are told apart where it narrows by this much between them."""
_CONTOUR = 5
"""A strong contour between two rocks counts as a narrowing of this much."""
_SMALLEST = 12
_STROKE, _SOLID = 0.4, 0.68
"""Of the way from the palest to the blackest among trees: where a stroke begins, and solid ink. Chosen by eye."""
_BARE, _GROVE = 0.6, 220
"""Ground with less than this share of the strokes that trees have is bare; the least area of a grove. Chosen by eye."""
_CROWN = 100
"""The least area of solid ink that is a crown, and not a knot in a trunk."""
_LIMB = 40
"""How far a limb is followed into the next mass."""
_TOP, _LAST_LEAVES = 8, 28
"""In the painting's units: how much of a treetop the reading may cut off, and of a grove's edge a border."""
_NEEDLE = 8
"""How far a crown's black strokes stick out of it."""


class Masses:
    def __init__(self, painting: Patch, unit: float) -> None:
        from scipy.ndimage import maximum  # These take long to import.
        from skimage.morphology import h_maxima
        from skimage.segmentation import watershed

        self._painting, self._parts, self._unit = painting, painting.parts, unit
        oblong = max(self._parts.shape) / min(self._parts.shape)
        size = size_with_area(self._parts, min(_SIDE**2 * oblong, self._parts.size))
        parts = cv2.resize(self._parts, size, interpolation=cv2.INTER_NEAREST_EXACT)
        tone = np.log(resized(painting.pixels, size).mean(2, dtype=np.float32) + 1)
        lines = cv2.Laplacian(cv2.GaussianBlur(tone, (0, 0), 1.5), -1).clip(0)
        lines /= np.quantile(lines, 0.97) + 1e-6
        self._numbers: np.ndarray = np.zeros(parts.shape, np.int32)
        for part, neck in _NECK.items():
            if not (mask := parts == part).any():
                continue
            contours = _CONTOUR * lines.clip(0, 1) * (part == Part.ROCK)
            height = 4 * np.sqrt(depth_in(mask)) - contours
            coarse = h_maxima(cv2.GaussianBlur(height, (0, 0), 2.5)[::2, ::2], neck)  # It takes most of the time.
            summits = (coarse.repeat(2, 0).repeat(2, 1)[: size[1], : size[0]] > 0) & mask
            pieces = watershed(-height, cv2.connectedComponents(summits.view(np.uint8))[1], mask=mask)
            # Those borders are straight. Grown again from their cores, they follow the painting.
            cores = pieces * (height > np.r_[0, maximum(height, pieces, np.arange(pieces.max()) + 1)][pieces] - neck)
            if part == Part.ROCK:
                pieces = watershed(cv2.GaussianBlur(lines, (0, 0), 1), cores, mask=mask)
            else:
                pieces = _along_strokes(tone, pieces, cores)
            if part == Part.TREES:
                pieces = _parted_by_water(tone, pieces)
            # A piece too small to have a summit is a mass too.
            rest = cv2.connectedComponents((mask & (pieces == 0)).view(np.uint8))[1]
            pieces = np.where(rest > 0, rest + pieces.max(), pieces)
            self._numbers[mask] = pieces[mask] + self._numbers.max()
        self._numbers[(np.bincount(self._numbers.ravel()) < _SMALLEST)[self._numbers]] = 0
        self._groves = np.argwhere((parts == Part.TREES) & (self._numbers > 0))[:, ::-1]

    def number_at(self, x: int, y: int) -> int:
        """Return a number that all pixels of one mass share, or 0 where there is none."""
        (height, width), (rows, columns) = self._parts.shape, self._numbers.shape[:2]
        if not (0 <= x < width and 0 <= y < height):
            return 0
        return int(self._numbers[y * rows // height, x * columns // width])

    def in_grove(self, x: int, y: int, tree: Bounds) -> tuple[int, int] | None:
        """Return the nearest pixel in a tree's box that is in a grove. Its top is often read as rock or paper."""
        spots = ((self._groves + 0.5) * np.divide(self._parts.shape, self._numbers.shape)[::-1]).astype(int)
        spots = spots[((spots >= tree[:2]) & (spots < tree[2:])).all(1)]
        return tuple(spots[np.hypot(*(spots - (x, y)).T).argmin()].tolist()) if len(spots) else None

    def may_be_tree(self, x: int, y: int) -> bool:
        whole = self._painting.area
        if (spot := Bounds(x, y, x + 1, y + 1)).clipped(whole).is_empty or self._parts[y, x] > Part.TREES:
            return False
        return Part.TREES in self._parts[spot.grown(round(_TOP * self._unit)).clipped(whole).slices]

    def at(self, x: int, y: int) -> tuple[Bounds, np.ndarray] | None:
        """Return the mass at a pixel, with its twigs, as a box and a boolean mask within it."""
        if not (number := self.number_at(x, y)):
            return None
        whole, reach = self._painting.area, _LAST_LEAVES * self._unit
        mass = resized((self._numbers == number) * np.uint8(255), whole[2:]) > 100
        area = (Bounds.around(mass) or whole).grown(round(3 * reach)).clipped(whole)
        mass, near = mass[area.slices], self._painting.within(area)
        if self._parts[y, x] == Part.WRITING:
            return area, mass
        pieces = cv2.connectedComponents((rest := (near.parts == Part.TREES) & ~mass).view(np.uint8))[1]
        others = np.isin(pieces, pieces[rest & ~grown(mass, reach)]) & ~grown(~rest & ~mass, 3 * self._unit)
        return with_strays(near, mass, others, self._unit)


def _parted_by_water(tone: np.ndarray, pieces: np.ndarray) -> np.ndarray:
    """Return the pieces cut where a river or mist runs through them, which the reading takes in with the trees."""
    from skimage.segmentation import watershed

    strokes = blur(cv2.morphologyEx(blur(tone, 0.7), cv2.MORPH_BLACKHAT, disc(4)), 1.5)
    for number in np.flatnonzero(np.bincount(pieces.ravel())[1:] > 2 * _GROVE) + 1:
        piece = pieces == number
        leafy = piece & (strokes > _BARE * np.quantile(strokes[piece], 0.75))
        shores = cv2.connectedComponents(grown(leafy, 1).view(np.uint8))[1] * leafy
        shores *= (np.bincount(shores.ravel()) > _GROVE)[shores]
        if len(np.unique(shores)) > 2:
            parted = watershed(depth_in(shores == 0), shores, mask=piece)
            pieces = np.where(parted > 0, parted + pieces.max(), pieces)
    return pieces


def _along_strokes(tone: np.ndarray, pieces: np.ndarray, cores: np.ndarray) -> np.ndarray:
    """Return the pieces parted between their strokes. A limb stays with its tree until it passes behind a crown."""
    from skimage.segmentation import watershed

    if not (mask := pieces > 0).any():
        return pieces
    black, pale = np.quantile(tone[mask], (0.05, 0.9))
    darkness = (pale - tone) / max(pale - black, 1e-3)
    strokes, density = closed(darkness > _STROKE, 1.5) & mask, cv2.GaussianBlur(darkness, (0, 0), 4)
    solid = cv2.connectedComponents((strokes & (density > _SOLID)).view(np.uint8))[1]
    crowns = np.zeros(mask.shape, np.float32)
    for number in np.flatnonzero(np.bincount(solid.ravel())[1:] > _CROWN) + 1:
        if (shares := np.bincount(pieces[solid == number])).max() > 0.9 * shares.sum():  # Or two groves share it.
            crowns[solid == number] = shares.argmax()
    borders = mask & (cv2.dilate(pieces.astype(np.float32), np.ones((3, 3))) != pieces)
    seeds = np.where(grown(borders, _LIMB) & (cores == 0), crowns, pieces)
    # Pale ink is flooded first, so borders lie on the crowns. The wash round a crown must not lead past it.
    inked = watershed(cv2.dilate(density, disc(5)), seeds.astype(np.int32), mask=strokes)
    for _ in range(_NEEDLE):
        np.copyto(crowns, cv2.dilate(crowns, np.ones((3, 3))), where=(crowns == 0) & (darkness > _SOLID))
    inked = np.where((crowns > 0) & (cores == 0), crowns, inked).astype(np.int32)
    return watershed(depth_in(inked == 0), inked, mask=mask)
