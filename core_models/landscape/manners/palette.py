"""A manner made ready for search: its paintings on one paper, side by side on one sheet."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import blur, disc
from core_models.landscape.manners.guides import Guide, guides_of, lots_of, ripples_of, strengths_of
from core_models.landscape.manners.washes import Gamut, wash_of
from core_models.landscape.painting.sheet import LUMA, scaled
from core_models.landscape.reading import Part, paper_of
from core_models.landscape.reading.parts import resized
from core_models.landscape.settings import Style
from core_models.patches import Source

_GRID = 16
_FEWEST = 2500
"""Pixels of rock or of trees, below which they are too few to paint with."""
_MOST_PIXELS = 2 * 10**6
"""Of the sheet, at the canvas's scale. Past that, each painting gives its fullest part."""
_LONGEST = 1400
"""Of one painting on the sheet. A hanging scroll beside a handscroll would leave most of it empty."""


class Leaf(NamedTuple):
    """One painting at the canvas's scale."""

    rgb: np.ndarray
    parts: np.ndarray
    paper: np.ndarray
    original: np.ndarray
    """At its own resolution."""

    @staticmethod
    def of(rgb: np.ndarray, parts: np.ndarray, zoom: float) -> "Leaf":
        """`rgb` is uint8 sRGB (H, W, 3), `parts` its reading at any size, and `zoom` as in `Reading`."""
        size = max(round(rgb.shape[1] / zoom), 1), max(round(rgb.shape[0] / zoom), 1)
        small, parts = resized(rgb, size), cv2.resize(parts, size, interpolation=cv2.INTER_NEAREST_EXACT)
        return Leaf(small, parts, paper_of(small, parts), rgb)

    @property
    def paper_color(self) -> np.ndarray:
        """That of its brighter paper: the rest is washed or soiled."""
        is_sheet = self.parts[::4, ::4] < Part.WRITING
        colors = self.paper[::4, ::4][is_sheet | ~is_sheet.any()]
        tones = colors @ LUMA
        return colors[tones >= np.quantile(tones, 0.6)].mean(0)


class Palette:
    def __init__(self, leaves: Sequence[Leaf]) -> None:
        self.leaves = leaves
        self.paper = np.median([leaf.paper_color for leaf in leaves], 0).astype(np.float32)
        self._crops = [fullest(land_of(leaf.parts), _MOST_PIXELS / len(leaves), _LONGEST) for leaf in leaves]
        self._places, self._bounds = _packed(self._crops)
        self._sheets: dict[int, np.ndarray] = {}
        self.searches: dict[object, Any] = {}
        """What has been painted with it, the latest last."""
        self.grains: dict[int, np.ndarray | None] = {}
        """Its paper's, at each scale that has been asked for."""
        self.parts = self._gathered(1, lambda leaf, crop: leaf.parts[crop.slices], Part.MOUNT)

    @staticmethod
    def of_picture(rgb: np.ndarray, parts: np.ndarray, zoom: float) -> "Palette":
        return Palette([Leaf.of(rgb, parts, zoom)])

    def sheet(self, scale: int) -> np.ndarray:
        """uint8 (H, W, 3) at 1, 2 or 4 times the canvas's scale."""
        if scale not in self._sheets:
            self._sheets[scale] = self._gathered(scale, lambda leaf, crop: self._evened(leaf, crop, scale), 0)
        return self._sheets[scale]

    @cached_property
    def source(self) -> Source:
        on_white = self.sheet(1) / (255 * self.paper)
        on_white[self.parts >= Part.WRITING] = 1
        masks = (np.isin(self.parts, each) for each in ((Part.ROCK, Part.TREES, Part.THINGS), Part.TREES, Part.THINGS))
        land, trees, things = (mask.astype(np.float32) for mask in masks)
        guides = guides_of(on_white, land, trees, np.maximum(cv2.dilate(things, disc(3)), ripples_of(on_white)))
        guides[..., Guide.LOT_X :] = lots_of(on_white, land)
        # Paper far from land would only slow the search. The margin is more than resampling spreads a character.
        near = cv2.dilate(
            (self.parts != Part.PAPER).astype(np.uint8) * (self.parts < Part.WRITING), np.ones((97, 97), np.uint8)
        )
        banned = cv2.dilate((self.parts >= Part.WRITING).view(np.uint8), disc(2))
        return Source(self.sheet(1), guides.astype(np.float16), near > banned)

    @cached_property
    def style(self) -> Style:
        paint = self.sheet(1)[self.parts == Part.ROCK][::7] / (255 * self.paper)
        if not len(paint):
            return "ink"
        red, green, blue = paint.T
        if (np.maximum(green, blue) - red > 0.25).mean() > 0.15:
            return "blue-green"
        return "light-crimson" if np.std(red - blue) > 0.035 else "ink"

    @cached_property
    def bands(self) -> np.ndarray:
        """The paper's colour from top to bottom as shares of its usual one, (N, 3): a washed sky, or green water."""
        bands = []
        for leaf in self.leaves:
            sheet = Bounds.around(leaf.parts != Part.MOUNT) or Bounds.of(leaf.parts)
            bands.append(np.median(resized(leaf.paper[sheet.slices], (8, 48)), 1) / leaf.paper_color)
        return cv2.GaussianBlur(np.mean(bands, 0), (1, 0), 0, sigmaY=1.5)

    @property
    def is_mineral(self) -> bool:
        """Its colours are opaque, and may be lighter than its silk."""
        return self.style == "blue-green"

    @cached_property
    def strengths(self) -> dict[Part, np.ndarray]:
        """`strengths_of` its rock, and of its trees, each only if there is enough to paint with."""
        assert self.source.guides is not None
        if not self.source.has_patches(_GRID - 1):
            return {}
        found = {part: self.source.guides[::2, ::2][self.parts[::2, ::2] == part] for part in (Part.ROCK, Part.TREES)}
        return {part: strengths_of(guides) for part, guides in found.items() if len(guides) > _FEWEST / 4}

    @cached_property
    def gamut(self) -> Gamut:
        """That of the washes on its rock, of which it must have some."""
        return Gamut.of(wash_of(self.sheet(1) / (255 * self.paper))[self.parts == Part.ROCK][::5])

    @cached_property
    def ink(self) -> np.ndarray:
        """The share of light that its ink lets through, float32 (3,): a little less than its darkest strokes do."""
        paint = self.sheet(1)[land_of(self.parts)][::3] / (255 * self.paper)
        if not len(paint):
            return np.zeros(3, np.float32)
        return paint[paint @ LUMA <= np.quantile(paint @ LUMA, 0.001)].mean(0).clip(0, 0.6) * 0.8

    def _evened(self, leaf: Leaf, crop: Bounds, scale: int) -> np.ndarray:
        """Bring the leaf's paper to the palette's colour. Under paint that may be opaque, the hue is left alone."""
        whole = self.paper / leaf.paper_color
        local = self.paper / leaf.paper[crop.slices]
        inland = blur(land_of(leaf.parts[crop.slices]).astype(np.float32), 2)[..., None]
        is_washed = np.log(local / whole).std(2).mean() > 0.035
        gain = local + inland * (whole - local) if is_washed else local
        size = scaled(crop, scale).width, scaled(crop, scale).height
        zoom = np.divide(leaf.original.shape[1::-1], leaf.parts.shape[::-1])
        box = Bounds(*(np.array(crop) * np.tile(zoom, 2)).round().astype(int).tolist())
        method = cv2.INTER_AREA if size[0] < box.width else cv2.INTER_CUBIC
        pixels = cv2.resize(leaf.original[box.slices], size, interpolation=method)
        return cv2.multiply(pixels, resized(gain, size), dtype=cv2.CV_8U)

    def _gathered(self, scale: int, make: Callable[[Leaf, Bounds], np.ndarray], between: int) -> np.ndarray:
        sheet = None
        for leaf, crop, place in zip(self.leaves, self._crops, self._places, strict=True):
            pixels, whole = make(leaf, crop), scaled(self._bounds, scale)
            if sheet is None:
                sheet = np.full((whole.height, whole.width, *pixels.shape[2:]), between, np.uint8)
            sheet[scaled(place, scale).slices] = pixels
        assert sheet is not None
        return sheet


def land_of(parts: np.ndarray) -> np.ndarray:
    return (parts == Part.ROCK) | (parts == Part.TREES)


def fullest(land: np.ndarray, most_pixels: float, longest: int) -> Bounds:
    """Return the box round the land or, if that is too large, the stretch of it that holds the most."""
    box = (Bounds.around(land) or Bounds.of(land)).grown(3 * _GRID).clipped(Bounds.of(land))
    across = min(box.width, box.height, int(most_pixels**0.5), longest)
    along = min(max(box.width, box.height), int(most_pixels / across), longest)
    width, height = (along, across) if box.width > box.height else (across, along)
    return densest(land[box.slices], width, height).moved(box.left, box.top)


def densest(land: np.ndarray, width: int, height: int) -> Bounds:
    """Return the box of this size that holds the most of a bool mask."""
    sums = cv2.integral(land.astype(np.uint8))
    held = sums[height:, width:] - sums[:-height, width:] - sums[height:, :-width] + sums[:-height, :-width]
    top, left = divmod(int(held.argmax()), held.shape[1])
    return Bounds(0, 0, width, height).moved(left, top)


def _packed(boxes: Sequence[Bounds]) -> tuple[list[Bounds], Bounds]:
    """Lay boxes of these sizes on shelves, the tallest first. Return their places, and the whole."""
    width = max(max(box.width for box in boxes), 1.3 * sum(box.width * box.height for box in boxes) ** 0.5)
    places, whole, x, y = list(boxes), Bounds(0, 0, 0, 0), 0, 0
    for index in sorted(range(len(boxes)), key=lambda each: -boxes[each].height):
        if x + boxes[index].width > width:
            x, y = 0, whole.bottom
        places[index] = boxes[index].inside(boxes[index]).moved(x, y)
        whole = whole.joined(taken := places[index].grown(1).on_grid(_GRID).clipped(Bounds(0, 0, 2**30, 2**30)))
        x = taken.right
    return places, whole
