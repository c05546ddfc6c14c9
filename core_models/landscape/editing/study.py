"""What is worked out once about a painting, and serves all its edits."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging import Picture
from core_models.imaging.lab import to_lab
from core_models.imaging.picture import quantise
from core_models.imaging.profiles import SRGB
from core_models.landscape.editing.edits import Edit, Patch
from core_models.landscape.manners.palette import UNIT, Palette
from core_models.landscape.reading import Part, Reading, paper_of
from core_models.landscape.reading.close_up import CloseUp, read_closely
from core_models.landscape.reading.parts import land_of, resized, size_with_area

_PAPER_PIXELS = 500_000


def in_color(picture: Picture) -> Picture:
    """Return a grey scan as RGB at its own depth, since its foliage may be given a colour. RGB stays as it is."""
    if picture.pixels.shape[2] == 3:
        return picture
    return replace(picture, pixels=quantise(picture.srgb(), picture.pixels.dtype), profile=picture.profile and SRGB)


def unit_of(reading: Reading) -> float:
    """Return the width of the painting's finer lines, in its pixels. The sizes of edits are counted in these."""
    return max(UNIT * reading.zoom, 1)


class Study:
    """Brushwork is always copied from the original, and never from an earlier edit."""

    def __init__(
        self, picture: Picture, reading: Reading, marks: tuple[Edit, ...] = (), encoder_folder: Path | None = None
    ) -> None:
        """`marks` are the user's corrections of the reading, which say what may be copied."""
        self.original = Patch(Bounds.of(picture.pixels), picture.pixels, reading.parts)
        self.reading, self._marks, self._encoder_folder = reading, marks, encoder_folder
        self._close_ups: dict[tuple[Bounds, int], CloseUp] = {}
        self.unit = unit_of(reading)
        self.scale = max(round(reading.zoom), 1)
        """The painting's pixels to one of its palette. It is whole, so that strokes are resampled only once."""

    @cached_property
    def rgb(self) -> np.ndarray:
        """uint8, in the painting's own colour space."""
        return Picture(self.original.pixels).srgb8()

    @cached_property
    def sources(self) -> np.ndarray:
        """The original's parts, as corrected."""
        parts = self.reading.parts.copy()
        for mark in self._marks:
            parts[mark.area.slices][mark.mask > 0] = mark.part
        return parts

    @cached_property
    def palette(self) -> Palette:
        return Palette.of_picture(self.rgb, self.sources, self.scale)

    @cached_property
    def strongest_chroma(self) -> float:
        """In Lab, of the boldest passages of rock and trees."""
        size = self._small_paper.shape[1::-1]
        land = land_of(cv2.resize(self.reading.parts, size, interpolation=cv2.INTER_NEAREST))
        lab = to_lab(resized(self.rgb, size) / np.float32(255))[land]
        return float(np.quantile(np.hypot(*lab.T[1:]), 0.995)) if land.any() else 0

    def close_up(self, area: Bounds, pixels: np.ndarray) -> CloseUp:
        """Read the pixels of an area again, more finely. The user's corrections stand."""
        if (key := (area, hash(pixels.tobytes()))) in self._close_ups:  # An edit is often tried several ways.
            return self._close_ups[key]
        seen = read_closely(Picture(pixels).srgb8(), self.unit, self._encoder_folder)
        for mark in self._marks:
            marked = mark.over(self.original.area)[area.slices] * np.float32(1)
            seen.odds[resized(marked, seen.wood.shape[::-1]) > 0.5] = np.eye(len(Part))[mark.part]
        self._close_ups = dict([*self._close_ups.items(), (key, seen)][-2:])
        return seen

    def paper(self, area: Bounds) -> np.ndarray:
        """Return the smooth colour of the bare paper under an area: float32 (H, W, 3) in 0-1, never 0."""
        small, whole = self._small_paper, self.original.area
        across, down = small.shape[1] / whole.width, small.shape[0] / whole.height
        to_small = np.array([[across, 0, (area.left + 0.5) * across - 0.5], [0, down, (area.top + 0.5) * down - 0.5]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(small, to_small, (area.width, area.height), None, flags, cv2.BORDER_REPLICATE)

    @cached_property
    def _small_paper(self) -> np.ndarray:
        size = size_with_area(self.rgb, min(_PAPER_PIXELS, self.reading.parts.size))
        return paper_of(resized(self.rgb, size), cv2.resize(self.reading.parts, size, interpolation=cv2.INTER_NEAREST))
