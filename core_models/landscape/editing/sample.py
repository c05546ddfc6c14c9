"""What the painter's rock or trees lend to new ones: their lines and dots, and their washes' tones, hues and grain.

Paint is a density: the logarithm of paint over its paper. Ink is the same as a positive tone. Sizes are in `unit_of`.
"""

from functools import cached_property

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.errors import InputError
from core_models.imaging.filters import blur, disc, wide_blur
from core_models.imaging.picture import as_float
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.editing.dots import Dot, dots_of
from core_models.landscape.editing.ribbons import Ribbon, ribbons_of
from core_models.landscape.editing.shapes import depth_in, grown
from core_models.landscape.editing.study import Study
from core_models.landscape.manners.washes import density_of
from core_models.landscape.painting.sheet import LUMA
from core_models.landscape.reading import Part
from core_models.landscape.reading.parts import densest, land_of, resized
from core_models.patches import Search, Source, synthesize
from core_models.progress import Progress

_SAMPLE = 700
"""The side of the part of the painting that the hand is taken from."""
_FINEST = 3.5
"""A scan with more pixels to the unit shows only the paper's fibres in them, so it is worked on at this many."""
_LEAST = 20
"""Less than a square of this side is too little to go by."""
_PATCH = 7
_NEAREST = 0.22
"""The share of a sample whose tones and hues are taken."""
_COHERENT, _LINED = (0.26, 0.36), (0.016, 0.042)
"""From rock that is rubbed and washed to rock that is drawn in lines: its edges' coherence, and its lines' mean ink."""
_TONE_RANKS = np.array([0.15, 0.35, 0.55, 0.75, 0.9, 0.97, 0.995])


class Sample:
    """The painter's rock or trees near an area. Raises InputError if there are none."""

    def __init__(self, study: Study, near: Bounds, part: Part = Part.ROCK) -> None:
        self.unit, self.part, self.is_mineral = min(study.unit, _FINEST), part, study.palette.is_mineral
        self.shrink = study.unit / self.unit
        size = self.size_of(area := _fullest(study, near, part))
        self._parts = cv2.resize(study.sources[area.slices], size, interpolation=cv2.INTER_NEAREST)
        if (self._parts == part).sum() < (_LEAST * self.unit) ** 2:
            if part == Part.TREES:
                raise InputError("This painting has no trees to paint others from.")
            raise InputError("This painting has no rock to paint a hill from.")
        paper = study.palette.paper if self.is_mineral else resized(study.paper(area), size)
        self.paint = density_of(as_float(resized(study.original.pixels[area.slices], size)) / paper)
        self.ink = -self.paint @ LUMA
        square = np.ones((2 * round(2.5 * self.unit) + 1,) * 2)
        self.wash = blur(cv2.morphologyEx(blur(self.paint, self.unit), cv2.MORPH_CLOSE, square), self.unit)
        self.is_own, self.is_free = self._usable()
        rows, columns = np.ogrid[: size[1], : size[0]]
        across, down = (np.add(near[:2], near[2:]) / 2 - area[:2]) / self.shrink
        away = np.hypot(columns - across, 2 * (rows - down))  # What is at the same height is as far off.
        self.is_near = self.is_own & (away <= np.quantile(away[self.is_own][::7], _NEAREST))
        self.near_paper = np.broadcast_to(paper, self.paint.shape)[self.is_near].mean(0)

    def _usable(self) -> tuple[np.ndarray, np.ndarray]:
        """Return where it is surely of its kind, and that with the contours round it, clear of other things."""
        is_read, unit = self._parts == self.part, self.unit
        is_free = grown(is_read, 4 * unit) & ~grown(~is_read & (self._parts != Part.PAPER), 3 * unit)
        is_own = is_free & (depth_in(is_read) > 5 * unit)
        if is_own.sum() < (_LEAST * unit) ** 2:
            is_own = is_free = is_read
        if self.is_mineral and self.part == Part.ROCK:  # The reading takes the green of the marshes for rock too.
            stone = wide_blur(self.paint[..., 2], 2 * unit)
            is_own = is_free = is_own & grown(stone >= np.quantile(stone[is_own], 0.6), 6 * unit)
        return is_own, is_free

    def size_of(self, area: Bounds) -> tuple[int, int]:
        """Return the width and height at which an area of the painting is worked on."""
        return max(round(area.width / self.shrink), 1), max(round(area.height / self.shrink), 1)

    @cached_property
    def ribbons(self) -> list[Ribbon]:
        # Among leaves there are few clean lines, and rock was drawn with the same brush.
        return ribbons_of(self.ink, self.is_free if self.part == Part.ROCK else land_of(self._parts), self.unit)

    @cached_property
    def dots(self) -> list[Dot]:
        return dots_of(self.ink, land_of(self._parts), self.unit)

    @property
    def dottedness(self) -> float:
        return len(self.dots) / land_of(self._parts).sum()

    @cached_property
    def strokes(self) -> np.ndarray:
        """The ink that is not wash."""
        return (blur(self.ink, self.unit) + self.wash @ LUMA).clip(0)

    @property
    def boldness(self) -> float:
        """How dark the nearest lines are, beside those of all the sample."""
        near, usual = (np.quantile(self.strokes[each][::3], 0.95) + 0.01 for each in (self.is_near, self.is_own))
        return float(np.clip(near / usual, 0.45, 1))

    @cached_property
    def linear(self) -> float:
        """From 0, where rock is rubbed and washed, to 1 where it is drawn in firm, fine lines."""
        if self.part == Part.TREES or self.is_mineral:
            return 1
        fine = blur(self.ink, 0.7 * self.unit)
        slope = cv2.Sobel(fine, -1, 1, 0) + 1j * cv2.Sobel(fine, -1, 0, 1)
        turn = slope**2 / (np.abs(slope) + 1e-6)
        real, imaginary, whole = (
            wide_blur(each.astype(np.float32), 3 * self.unit)[self.is_own] for each in (turn.real, turn.imag, abs(turn))
        )
        coherence = np.hypot(real, imaginary).sum() / (whole.sum() + 1e-6)
        return float(ramp(coherence, *_COHERENT) * ramp(self.strokes[self.is_own].mean(), *_LINED))

    def paint_of(self, tone: np.ndarray) -> np.ndarray:
        """Return his usual paint at these tones. In a photograph, ink has a hue that changes as it darkens."""
        colors = blur(self.paint, 0.6 * self.unit)[self.is_near]
        bins = np.split(colors[np.argsort(-colors @ LUMA)], (len(colors) * _TONE_RANKS).astype(int))
        steps = np.array([each.mean(0) for each in bins if len(each)])
        tones = -steps @ LUMA
        return np.dstack([np.interp(tone, tones, hue) - tone for hue in steps.T + tones]).astype(np.float32)

    def grain(self, tone: np.ndarray, where: np.ndarray, seed: int, progress: Progress) -> np.ndarray:
        """Return how unevenly his washes of these tones took to the paper, as ink to add to them."""
        unit, grain = self.unit, np.zeros((*where.shape, 1), np.float32)
        # Where rock is rubbed, or of a flaking mineral, more of what is on it is grain.
        linear = 0 if self.is_mineral else self.linear
        fine, broad = blur(self.ink, 1.1 * unit), wide_blur(self.ink, (5 - 2.5 * linear) * unit)
        strokes = cv2.dilate(np.abs(fine - broad), disc(round(unit))) / (0.25 + broad.clip(0))
        plain = self.is_free & (strokes <= np.quantile(strokes[self.is_own][::5], 0.8 - 0.25 * linear))
        source = Source((self.ink - broad)[..., None], 0.4 * broad, plain)
        if source.has_patches(_PATCH):
            coarse = int(np.log2(unit))
            search = Search(
                _PATCH, coarse + 2, fine_guides=1, reuse=1, boldness=0.6, unsearched=coarse, seed=seed, coherence=1
            )
            grain = synthesize(source, grain, where, 0.4 * wide_blur(tone, 1.5 * unit), search, progress)
        return grain[..., 0]


def _fullest(study: Study, near: Bounds, part: Part) -> Bounds:
    """Return a square of the painting that has much of a part, and of those one that is close by."""
    whole, side, step = study.original.area, round(_SAMPLE * study.unit), round(4 * study.unit)
    is_part = study.sources[::step, ::step] == part
    rows, columns = np.indices(is_part.shape) * step
    away = np.hypot(rows - (near.top + near.bottom) / 2, columns - (near.left + near.right) / 2)
    width, height = (min(side // step, each) for each in is_part.shape[::-1])
    return Bounds(*(step * edge for edge in densest(is_part / (1 + away / side), width, height))).clipped(whole)
