"""A manner made ready to paint with: its paintings on one paper, side by side on one sheet."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import blur, distance_to
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.manners.creases import Mend, mends_of
from core_models.landscape.manners.glazing import Glaze
from core_models.landscape.manners.quarry import Quarry
from core_models.landscape.manners.strokes.sample import Sample
from core_models.landscape.manners.washes import Gamut, wash_of, without_violet
from core_models.landscape.painting.sheet import LUMA, scaled
from core_models.landscape.reading import Part, paper_of
from core_models.landscape.reading.paper import folds_of
from core_models.landscape.reading.parts import densest, land_of, resized
from core_models.landscape.reading.style import style_of
from core_models.landscape.settings import Style

_Plan = TypeVar("_Plan")
_REMEMBERED = 300
_GRID = 16
_LEAST_ROCK = 40**2
_MOST_PIXELS = 2 * 10**6
"""Of the sheet, at the canvas's scale. Past that, each painting gives its fullest part."""
UNIT = 0.7
"""The width of a painter's finer lines, in canvas pixels."""
_SAMPLED = 240_000
"""So many canvas pixels lend their lines and dots."""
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
    def __init__(self, leaves: Sequence[Leaf], is_in_view: bool = False) -> None:
        """`is_in_view` says that the paintings will be seen beside what is painted, so their ink keeps its cast."""
        self.leaves, self.is_in_view = leaves, is_in_view
        self.paper = np.median([leaf.paper_color for leaf in leaves], 0).astype(np.float32)
        self.crops = [fullest(land_of(leaf.parts), _MOST_PIXELS / len(leaves), _LONGEST) for leaf in leaves]
        self._places, self._bounds = _packed(self.crops)
        self._sheets: dict[int, np.ndarray] = {}
        self.chosen: dict[object, Any] = {}
        """What mountains have planned with it, the latest last."""
        self.parts = self._gathered(1, lambda leaf, crop: leaf.parts[crop.slices], Part.MOUNT)

    @staticmethod
    def of_picture(rgb: np.ndarray, parts: np.ndarray, zoom: float) -> "Palette":
        """For painting on the picture itself."""
        return Palette([Leaf.of(rgb, parts, zoom)], is_in_view=True)

    def remembered(self, key: object, make: Callable[[], _Plan]) -> _Plan:
        """Return a mountain's plan, which is made once. Kept here, it goes when the palette does."""
        self.chosen[key] = found = self.chosen.pop(key) if key in self.chosen else make()
        if len(self.chosen) > _REMEMBERED:
            del self.chosen[next(iter(self.chosen))]
        return found

    def sheet(self, scale: int) -> np.ndarray:
        """uint8 (H, W, 3) at 1 to 4 times the canvas's scale."""
        if scale not in self._sheets:
            self._sheets[scale] = self._gathered(scale, lambda leaf, crop: self._evened(leaf, crop, scale), 0)
        return self._sheets[scale]

    @cached_property
    def on_white(self) -> np.ndarray:
        """The sheet at 1× divided by its paper, float32 (H, W, 3), and bare where it has writing or a mount."""
        return np.where(self.parts[..., None] >= Part.WRITING, np.float32(1), self.sheet(1) / (255 * self.paper))

    @cached_property
    def has_rock(self) -> bool:
        return bool((self.parts == Part.ROCK).sum() >= _LEAST_ROCK)

    @cached_property
    def quarry(self) -> Quarry:
        """It must have rock."""
        return Quarry(self.on_white, self.parts, self._places, self.is_mineral)

    @cached_property
    def glaze(self) -> Glaze:
        """It must have rock."""
        return Glaze(self.on_white, self.parts == Part.ROCK, self.paper, self.is_mineral, self.quarry.scarcity)

    @cached_property
    def sample(self) -> Sample:
        """The rockiest part of each painting, side by side at their own resolution. It must have rock."""
        zoom = int(np.clip(round(np.median([len(each.original) / len(each.parts) for each in self.leaves])), 1, 4))
        side = round((_SAMPLED / len(self.leaves)) ** 0.5)
        parts = np.where(self.quarry.clearance > 0, self.parts, np.uint8(Part.THINGS))
        boxes = [
            densest(parts[each.slices] == Part.ROCK, min(side, each.width), min(side, each.height)).moved(*each[:2])
            for each in self._places
        ]
        places, whole = _packed(boxes)
        pixels = np.zeros((zoom * whole.height, zoom * whole.width, 3), np.float32) + self.paper
        reading = np.full((whole.height, whole.width), Part.MOUNT, np.uint8)
        for box, place in zip(boxes, places, strict=True):
            pixels[scaled(place, zoom).slices] = self.sheet(zoom)[scaled(box, zoom).slices] / np.float32(255)
            reading[place.grown(-2).slices] = parts[box.grown(-2).slices]
        return Sample(pixels, self.paper, reading.repeat(zoom, 0).repeat(zoom, 1), UNIT * zoom, self.is_mineral)

    @cached_property
    def style(self) -> Style:
        return style_of(np.where(land_of(self.parts)[..., None], self.on_white, np.float32(1)))

    @cached_property
    def bands(self) -> np.ndarray:
        """The paper's colour from top to bottom as shares of its usual one, (N, 3): a washed sky, or green water."""
        bands = []
        for leaf in self.leaves:
            sheet = Bounds.around(leaf.parts != Part.MOUNT) or Bounds.of(leaf.parts)
            bands.append(np.median(resized(leaf.paper[sheet.slices], (8, 48)), 1) / leaf.paper_color)
        return cv2.GaussianBlur(np.mean(bands, 0) ** 0.8, (1, 0), 0, sigmaY=1.5)

    @property
    def is_mineral(self) -> bool:
        """Its colours are opaque, and may be lighter than its silk."""
        return self.style == "blue-green"

    @cached_property
    def gamut(self) -> Gamut:
        """That of the washes on its rock, of which it must have some."""
        return Gamut.of(wash_of(self.on_white)[self.parts == Part.ROCK][::5])

    @cached_property
    def ink(self) -> np.ndarray:
        """The share of light that its ink lets through, float32 (3,): a little less than its darkest strokes do."""
        paint = self.on_white[land_of(self.parts)][::3]
        if not len(paint):
            return np.zeros(3, np.float32)
        return paint[paint @ LUMA <= np.quantile(paint @ LUMA, 0.001)].mean(0).clip(0, 0.6) * 0.8

    @cached_property
    def _mends(self) -> dict[int, list[Mend]]:
        """Those of each leaf's crop, by the leaf's identity."""
        pairs = zip(self.leaves, self.crops, strict=True)
        return {id(leaf): mends_of(leaf.rgb, leaf.parts, crop) for leaf, crop in pairs}

    def _evened(self, leaf: Leaf, crop: Bounds, scale: int) -> np.ndarray:
        """Bring the leaf's paper to the palette's colour. Under paint that may be opaque, the hue is left alone."""
        whole = self.paper / leaf.paper_color
        local = self.paper / leaf.paper[crop.slices]
        paint, depth = leaf.rgb[crop.slices] / (255 * leaf.paper[crop.slices]), distance_to(~land_of(leaf.parts))
        coolness = np.log(paint[..., 2].clip(0.02) / paint[..., 0].clip(0.02))
        # The reading takes a margin of sky with the land, and can take an ochre path for paper.
        inland = ramp(depth[crop.slices].clip(max=99) * (0.25 + 6 * coolness.clip(0)), 1.5, 7)
        inland = blur(np.maximum(inland, ramp(blur(coolness, 1.5), -0.2, -0.4)), 1)[..., None]
        is_washed = np.log(local / whole).std(2).mean() > 0.035
        gain = local + inland * (whole - local) if is_washed else local
        if not (is_washed or self.is_in_view):
            gain = gain * without_violet(blur(paint, 0.7), self.paper)
        size = scaled(crop, scale).width, scaled(crop, scale).height
        zoom = np.divide(leaf.original.shape[1::-1], leaf.parts.shape[::-1])
        box = Bounds(*(np.array(crop) * np.tile(zoom, 2)).round().astype(int).tolist())
        method = cv2.INTER_AREA if size[0] < box.width else cv2.INTER_CUBIC
        pixels = cv2.resize(leaf.original[box.slices], size, interpolation=method)
        for mend in self._mends[id(leaf)]:
            mend.apply(pixels, scale)
        if near := Bounds.around(fold := folds_of(resized(pixels, (crop.width, crop.height)))):
            near = near.grown(4).clipped(Bounds.of(fold))
            part, where = pixels[scaled(near, scale).slices], fold[near.slices].repeat(scale, 0).repeat(scale, 1)
            part[where] = np.minimum(part, cv2.medianBlur(part, 8 * scale + 1))[where]
        return cv2.multiply(pixels, resized(gain, size), dtype=cv2.CV_8U)

    def _gathered(self, scale: int, make: Callable[[Leaf, Bounds], np.ndarray], between: int) -> np.ndarray:
        sheet = None
        for leaf, crop, place in zip(self.leaves, self.crops, self._places, strict=True):
            pixels, whole = make(leaf, crop), scaled(self._bounds, scale)
            if sheet is None:
                sheet = np.full((whole.height, whole.width, *pixels.shape[2:]), between, np.uint8)
            sheet[scaled(place, scale).slices] = pixels
        assert sheet is not None
        return sheet


def fullest(land: np.ndarray, most_pixels: float, longest: int) -> Bounds:
    """Return the box round the land or, if that is too large, the stretch of it that holds the most."""
    box = (Bounds.around(land) or Bounds.of(land)).grown(3 * _GRID).clipped(Bounds.of(land))
    across = min(box.width, box.height, int(most_pixels**0.5), longest)
    along = min(max(box.width, box.height), int(most_pixels / across), longest)
    width, height = (along, across) if box.width > box.height else (across, along)
    return densest(land[box.slices], width, height).moved(box.left, box.top)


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
