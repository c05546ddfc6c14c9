"""What the painter's rock lends to a new hill: its lines, its dots, and the tones, hues and grain of its washes.

Paint is a density: the logarithm of paint over its paper. Ink is the same as a positive tone. Sizes are in `unit_of`.
"""

from functools import cached_property

import cv2
import numpy as np

from core_models.bounds import Bounds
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
from core_models.landscape.reading.parts import densest, resized
from core_models.patches import Search, Source, synthesize
from core_models.progress import Progress

_SAMPLE = 700
"""The side of the part of the painting that the hand is taken from."""
_FINEST = 3.5
"""A scan with more pixels to the unit shows only the paper's fibres in them, so it is worked on at this many."""
_PATCH = 7
_NEAREST = 0.22
"""The share of that rock whose tones and hues a hill takes."""
_LINEAR = 0.26, 0.36
"""Rock is rubbed and washed if its edges' coherence is below the first, and drawn in lines if above the second."""
_TONE_RANKS = np.array([0.15, 0.35, 0.55, 0.75, 0.9, 0.97, 0.995])


class Rock:
    """The painter's rock near an area. There must be some."""

    def __init__(self, study: Study, near: Bounds) -> None:
        self.unit = min(study.unit, _FINEST)
        self.shrink = study.unit / self.unit
        sample = study.original.within(area := _rockiest(study, near))
        size = self.size_of(area)
        parts = cv2.resize(study.sources[area.slices], size, interpolation=cv2.INTER_NEAREST)
        self.is_mineral = study.palette.is_mineral
        paper = study.palette.paper if self.is_mineral else resized(study.paper(area), size)
        self.paint = density_of(as_float(resized(sample.pixels, size)) / paper)
        self.ink = -self.paint @ LUMA
        self.is_free = ~grown(parts > Part.ROCK, 3 * self.unit) & grown(parts == Part.ROCK, 4 * self.unit)
        self.is_rock = self.is_free & (depth_in(parts == Part.ROCK) > 5 * self.unit)
        if self.is_rock.sum() < (20 * self.unit) ** 2:
            self.is_rock = self.is_free = parts == Part.ROCK
        if self.is_mineral:  # The reading takes the green of the marshes for rock too.
            stone = wide_blur(self.paint[..., 2], 2 * self.unit)
            self.is_rock &= grown(stone >= np.quantile(stone[self.is_rock], 0.6), 6 * self.unit)
            self.is_free = self.is_rock
        rows, columns = np.ogrid[: size[1], : size[0]]
        across, down = (np.add(near[:2], near[2:]) / 2 - area[:2]) / self.shrink
        # Rock at the same height in the picture is as far off.
        away = np.hypot(columns - across, 2 * (rows - down))
        self.is_near = self.is_rock & (away <= np.quantile(away[self.is_rock][::7], _NEAREST))
        self.paper = np.broadcast_to(paper, self.paint.shape)[self.is_near].mean(0)
        """The colour under the nearest rock."""
        square = np.ones((2 * round(2.5 * self.unit) + 1,) * 2)
        self.wash = blur(cv2.morphologyEx(blur(self.paint, self.unit), cv2.MORPH_CLOSE, square), self.unit)

    def size_of(self, area: Bounds) -> tuple[int, int]:
        """Return the width and height at which an area of the painting is worked on."""
        return max(round(area.width / self.shrink), 1), max(round(area.height / self.shrink), 1)

    @cached_property
    def ribbons(self) -> list[Ribbon]:
        return ribbons_of(self.ink, self.is_free, self.unit)

    @cached_property
    def dots(self) -> list[Dot]:
        return dots_of(self.ink, self.is_free, self.unit)

    @property
    def dottedness(self) -> float:
        return len(self.dots) / self.is_rock.sum()

    @cached_property
    def strokes(self) -> np.ndarray:
        """The ink that is not wash."""
        return (blur(self.ink, self.unit) + self.wash @ LUMA).clip(0)

    @property
    def boldness(self) -> float:
        """How dark the nearest lines are, beside those of all the rock."""
        near, usual = (np.quantile(self.strokes[each][::3], 0.95) + 0.01 for each in (self.is_near, self.is_rock))
        return float(np.clip(near / usual, 0.5, 1))

    @cached_property
    def linear(self) -> float:
        """From 0, where rock is rubbed and washed, to 1 where it is drawn in firm, fine lines."""
        fine = blur(self.ink, 0.7 * self.unit)
        slope = cv2.Sobel(fine, -1, 1, 0) + 1j * cv2.Sobel(fine, -1, 0, 1)
        turn = slope**2 / (np.abs(slope) + 1e-6)
        real, imaginary, whole = (
            wide_blur(each.astype(np.float32), 3 * self.unit)[self.is_rock]
            for each in (turn.real, turn.imag, abs(turn))
        )
        return float(ramp(float(np.hypot(real, imaginary).sum() / (whole.sum() + 1e-6)), *_LINEAR))

    def paint_of(self, tone: np.ndarray) -> np.ndarray:
        """Return his usual paint at these tones. In a photograph, ink has a hue that changes as it darkens."""
        colors = blur(self.paint, 0.6 * self.unit)[self.is_near]
        colors = colors[np.argsort(-colors @ LUMA)]
        steps = np.array(
            [each.mean(0) for each in np.split(colors, (len(colors) * _TONE_RANKS).astype(int)) if len(each)]
        )
        tones = -steps @ LUMA
        return np.dstack([np.interp(tone, tones, hue) - tone for hue in steps.T + tones]).astype(np.float32)

    def grain(self, tone: np.ndarray, where: np.ndarray, seed: int, progress: Progress) -> np.ndarray:
        """Return how unevenly his washes of these tones took to the paper, as ink to add to them."""
        unit, grain = self.unit, np.zeros((*where.shape, 1), np.float32)
        # Where rock is rubbed, or of a flaking mineral, more of what is on it is grain.
        linear = 0 if self.is_mineral else self.linear
        fine, broad = blur(self.ink, 1.1 * unit), wide_blur(self.ink, (5 - 2.5 * linear) * unit)
        strokes = cv2.dilate(np.abs(fine - broad), disc(round(unit))) / (0.25 + broad.clip(0))
        plain = self.is_free & (strokes <= np.quantile(strokes[self.is_rock][::5], 0.8 - 0.25 * linear))
        source = Source((self.ink - broad)[..., None], 0.4 * broad, plain)
        if source.has_patches(_PATCH):
            coarse = int(np.log2(unit))
            search = Search(
                _PATCH, coarse + 2, fine_guides=1, reuse=1, boldness=0.6, unsearched=coarse, seed=seed, coherence=1
            )
            grain = synthesize(source, grain, where, 0.4 * wide_blur(tone, 1.5 * unit), search, progress)
        return grain[..., 0]


def _rockiest(study: Study, near: Bounds) -> Bounds:
    """Return a square of the painting that has much rock, and of those one that is close by."""
    whole, side = study.original.area, round(_SAMPLE * study.unit)
    step = max(round(4 * study.unit), 1)
    is_rock = study.sources[::step, ::step] == Part.ROCK
    rows, columns = np.indices(is_rock.shape) * step
    away = np.hypot(rows - (near.top + near.bottom) / 2, columns - (near.left + near.right) / 2)
    width, height = min(side, whole.width) // step, min(side, whole.height) // step
    box = densest(is_rock / (1 + away / side), max(width, 1), max(height, 1))
    return Bounds(*(step * edge for edge in box)).clipped(whole)
