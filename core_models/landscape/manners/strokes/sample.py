"""What a painter's rock or trees lend to new ones: their lines and dots, and their washes' tones, hues and grain."""

from functools import cached_property

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import blur, disc, distance_to, wide_blur
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.manners.strokes.dots import Dot, dots_of
from core_models.landscape.manners.strokes.grain import Grain
from core_models.landscape.manners.strokes.ribbons import Ribbon, ribbons_of
from core_models.landscape.manners.washes import density_of, without_lines
from core_models.landscape.painting.sheet import LUMA
from core_models.landscape.reading.parts import Part, land_of

LEAST = 20
"""Less than a square of this side is too little to go by."""
_NEAREST = 0.22
"""The share of a sample that counts as near to a place."""
_COHERENT, _LINED = (0.26, 0.36), (0.016, 0.042)
"""From rock that is rubbed and washed to rock that is drawn in lines: its edges' coherence, and its lines' mean ink."""
_TONE_RANKS = np.array([0.15, 0.35, 0.55, 0.75, 0.9, 0.97, 0.995])


class Sample:
    """`image` is float32 RGB, and `paper` its colour or a picture of it. `parts`, its reading, must have some `part`.

    `unit` is the width of its finer lines. Tones and hues are those `near` a point, if one is given.
    """

    def __init__(
        self,
        image: np.ndarray,
        paper: np.ndarray,
        parts: np.ndarray,
        unit: float,
        is_mineral: bool,
        part: Part = Part.ROCK,
        near: complex | None = None,
    ) -> None:
        self.unit, self.part, self.is_mineral, self._parts = unit, part, is_mineral, parts
        paint = density_of(image / paper)
        self._soft, self._ink = blur(paint, 0.8 * unit), -cv2.transform(paint, LUMA[None])
        self._wash = blur(without_lines(blur(self._soft, 0.6 * unit), round(2.5 * unit)), unit)
        self._is_own, self._is_free = self._usable()
        self._is_near = self._is_own
        if near is not None:
            rows, columns = np.ogrid[: len(parts), : parts.shape[1]]
            away = np.hypot(columns - near.real, 2 * (rows - near.imag))  # What is at the same height is as far off.
            self._is_near = self._is_own & (away <= np.quantile(away[self._is_own][::7], _NEAREST))
        self.near_paper = np.broadcast_to(paper, paint.shape)[self._is_near][::7].mean(0)

    def _usable(self) -> tuple[np.ndarray, np.ndarray]:
        """Return where it is surely of its kind, and that with the contours round it, clear of other things."""
        is_read, unit = self._parts == self.part, self.unit
        is_free = (distance_to(is_read) <= 4 * unit) & (distance_to(~is_read & (self._parts != Part.PAPER)) > 3 * unit)
        is_own = is_free & (distance_to(~is_read) > 5 * unit)
        if is_own.sum() < (LEAST * unit) ** 2:
            is_own = is_free = is_read
        if self.is_mineral and self.part == Part.ROCK:  # The reading takes the green of the marshes for rock too.
            stone = wide_blur(self._soft[..., 2], 2 * unit)
            is_own = is_free = is_own & (distance_to(stone >= np.quantile(stone[is_own], 0.6)) <= 6 * unit)
        return is_own, is_free

    @cached_property
    def ribbons(self) -> list[Ribbon]:
        # Among leaves there are few clean lines, and rock was drawn with the same brush.
        return ribbons_of(self._ink, self._is_free if self.part == Part.ROCK else land_of(self._parts), self.unit)

    @cached_property
    def dots(self) -> list[Dot]:
        return dots_of(self._ink, land_of(self._parts), self.unit)

    @cached_property
    def dottedness(self) -> float:
        return len(self.dots) / land_of(self._parts).sum()

    @cached_property
    def colors(self) -> np.ndarray:
        """Some of its paint, (N, 3)."""
        return self._soft[self._is_own][::7]

    @cached_property
    def darkest(self) -> float:
        """The ink of the darker touches."""
        return float(np.quantile(-self._soft[self._is_near] @ LUMA, 0.98))

    @cached_property
    def _strokes(self) -> np.ndarray:
        """The ink that is not wash."""
        return (blur(self._ink, self.unit) + cv2.transform(self._wash, LUMA[None])).clip(0)

    @cached_property
    def line_ink(self) -> float:
        """The mean ink of its strokes, without their wash."""
        return float(self._strokes[self._is_near].mean())

    @cached_property
    def boldness(self) -> float:
        """How dark the nearest lines are, beside those of all the sample."""
        near, usual = (np.quantile(self._strokes[each][::3], 0.95) + 0.01 for each in (self._is_near, self._is_own))
        return float(np.clip(near / usual, 0.45, 1))

    @cached_property
    def linear(self) -> float:
        """From 0, where rock is rubbed and washed, to 1 where it is drawn in firm, fine lines."""
        if self.part == Part.TREES or self.is_mineral:
            return 1
        fine = blur(self._ink, 0.7 * self.unit)
        across, down = cv2.Sobel(fine, -1, 1, 0), cv2.Sobel(fine, -1, 0, 1)
        slope = cv2.magnitude(across, down) + 1e-6
        turns = (across**2 - down**2) / slope, 2 * across * down / slope, slope
        real, imaginary, whole = (wide_blur(each, 3 * self.unit)[self._is_own] for each in turns)
        coherence = np.hypot(real, imaginary).sum() / whole.sum()
        return float(ramp(coherence, *_COHERENT) * ramp(self._strokes[self._is_own].mean(), *_LINED))

    @cached_property
    def washes(self) -> np.ndarray:
        """Some of the paint under its strokes, (N, 3)."""
        return self._wash[self._is_own][::7]

    @cached_property
    def shades(self) -> np.ndarray:
        """The tones of the washes that one hill might have, (N,)."""
        tones, own = -cv2.transform(self._wash, LUMA[None]), self._is_own.astype(np.float32)
        total, weight = (wide_blur(each, 16 * self.unit)[self._is_own][::7] for each in (tones * own, own))
        # His near rock differs from his far rock, but one hill must not have all that contrast.
        shades = -self.washes @ LUMA - (0.2 + 0.5 * self.linear) * ((broad := total / weight) - np.median(broad))
        return shades + min(0.7 * (np.median(tones[self._is_near][::7]) - np.median(shades)), 0.05)

    @cached_property
    def tints(self) -> tuple[np.ndarray, np.ndarray]:
        """The hue in which washes of one tone differ most, from warm to cool; and its least, usual and most."""
        hues = self.washes - (tones := self.washes @ LUMA)[:, None] - self.hue_at(-tones[None])[0]
        hues -= np.median(hues, 0)
        axis = np.linalg.eigh(hues.T @ hues)[1][:, -1]
        axis *= np.sign(axis[2] - axis[0])
        return axis, np.quantile(hues @ axis, (0.05, 0.5, 0.86))

    @cached_property
    def _hues(self) -> tuple[np.ndarray, np.ndarray]:
        colors = self._soft[self._is_near][::3]
        bins = np.split(colors[np.argsort(-colors @ LUMA)], (len(colors) * _TONE_RANKS).astype(int))
        steps = np.array([each.mean(0) for each in bins if len(each)])
        return -steps @ LUMA, steps.T - steps @ LUMA

    def hue_at(self, tone: np.ndarray) -> np.ndarray:
        """Return his usual paint at these tones, less the tones. In a photograph, ink changes hue as it darkens."""
        tones, hues = self._hues
        return np.dstack([np.interp(tone, tones, each).astype(np.float32) for each in hues])

    @cached_property
    def _grain(self) -> Grain:
        # Where rock is rubbed, or of a flaking mineral, more of what is on it is grain.
        linear, unit = 0 if self.is_mineral else self.linear, self.unit
        fine, broad = blur(self._ink, 1.1 * unit), wide_blur(self._ink, (5 - 2.5 * linear) * unit)
        strokes = cv2.dilate(np.abs(fine - broad), disc(round(unit))) / (0.25 + broad.clip(0))
        is_plain = self._is_free & (strokes <= np.quantile(strokes[self._is_own][::5], 0.8 - 0.25 * linear))
        return Grain(self._ink - broad, broad, is_plain, unit)

    def grain(self, tone: np.ndarray, area: Bounds, ratio: float) -> np.ndarray:
        """Return how unevenly his washes of these tones took to the paper, as ink to add to them."""
        return self._grain.of(tone, area, ratio)
