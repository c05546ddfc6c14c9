"""Rock whose forms are drawn afresh, in the painter's lines, dots and washes."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import blur
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.drawing.marks import Figure
from core_models.landscape.manners.strokes.dots import dotted, runs_of
from core_models.landscape.manners.strokes.inking import inked, strokes_of
from core_models.landscape.manners.strokes.sample import Sample
from core_models.landscape.manners.strokes.underdrawing import Underdrawing
from core_models.landscape.manners.washes import density_of
from core_models.landscape.painting.sheet import LUMA
from core_models.landscape.raster import Raster

_OUR_RANKS, _HIS_RANKS = (0.12, 0.35, 0.65, 0.9), (0.04, 0.26, 0.6, 0.9)
"""Our washes at the first ranks take the tones of his at the second, which are paler as lines are still to come."""
_PIGMENTS = np.array([(0, -1, 1), (-0.2, 1, 0), (1, 0, -1)], np.float32)
"""How azurite, malachite and ochre are told by their densities."""


class Rockwork:
    """It is planned once, and any part can then be painted at any size. `zoom` is as in `Underdrawing`."""

    def __init__(self, figures: Sequence[Figure], zoom: float, sample: Sample, seed: int) -> None:
        self._drawing, self._sample = Underdrawing(figures, zoom), sample
        self._strokes = strokes_of(self._drawing, sample, seed)
        self._dots = (
            [] if sample.is_mineral else runs_of(self._drawing, sample.dots, sample.dottedness, sample.unit, seed)
        )
        self._colors = (_Minerals if sample.is_mineral else _Washes)(*self._drawing.overview, sample)

    def painted(self, area: Bounds, ratio: float) -> tuple[np.ndarray, np.ndarray]:
        """Return its paint, and how far it hides what is behind it. Within six units of the edge, they may be off."""
        sample, colors, unit = self._sample, self._colors, self._sample.unit * ratio
        (raster, hides), ink = self._drawing.washes(area, ratio), inked(self._strokes, area, ratio, unit)
        if isinstance(colors, _Minerals):
            paint = colors.paint(raster, hides, unit)
            return paint - (ink + hides * sample.grain(-paint @ LUMA, area, ratio))[..., None], hides
        # Rubbed strokes are broad, and would be a fringe round the skyline.
        tone = colors.tone(raster, hides, unit) + ink * np.maximum(blur(hides, unit), 0.3 + 0.7 * sample.linear)
        tone += np.maximum(hides, 0.7 * ramp(tone, 0, 0.15)) * sample.grain(tone, area, ratio)
        tone = np.maximum(tone, 0.6 * tone + dotted(self._dots, area, ratio))
        hues = sample.hue_at(tone) + hides[..., None] * colors.tint(raster, unit)
        return np.maximum(hides, ramp(tone, 0, 0.15))[..., None] * hues - tone[..., None], hides


class _Washes:
    """Gives a drawing's washes the light and shade of the painter's, and makes its faces as warm and as cool."""

    def __init__(self, raster: Raster, body: np.ndarray, sample: Sample) -> None:
        ours = np.quantile(_tone_of(raster)[body], _OUR_RANKS)
        theirs = np.maximum(np.quantile(sample.shades, _HIS_RANKS), 0.3 * ours)
        # A steep stretch would give a faint wash a hard edge.
        theirs = theirs[2] + (theirs - theirs[2]).clip(*np.sort([0 * ours, 1.8 * (ours - ours[2])], 0))
        theirs[:2] *= 1 - (1 - sample.linear) * np.array([0.75, 0.4])  # A rubbing brush leaves its lights bare.
        self._tones = [0, *ours, ours[-1] + 1], [0, *theirs, theirs[-1] + 0.6]
        self._coolness = np.quantile(_coolness_of(raster)[body], (0.02, 0.5, 0.98))
        self._axis, self._tints = sample.tints

    def tone(self, raster: Raster, hides: np.ndarray, unit: float) -> np.ndarray:
        tone = blur(_tone_of(raster), unit / 4)
        return tone + hides * (np.interp(tone, *self._tones).astype(np.float32) - tone)

    def tint(self, raster: Raster, unit: float) -> np.ndarray:
        tints = np.interp(blur(_coolness_of(raster), 2 * unit), self._coolness, self._tints)
        return tints.astype(np.float32)[..., None] * self._axis


def _tone_of(raster: Raster) -> np.ndarray:
    return -density_of(1 - raster.wash) - 0.6 * cv2.transform(density_of(raster.pigment), LUMA[None])


def _coolness_of(raster: Raster) -> np.ndarray:
    return density_of(raster.pigment[..., 2]) - density_of(raster.pigment[..., 0])


class _Minerals:
    """Gives a drawing the painter's azurite, malachite and ochre for ours."""

    def __init__(self, raster: Raster, body: np.ndarray, sample: Sample) -> None:
        self._silk, his = sample.near_paper, sample.colors
        self._ours = _purest(density_of(self._on_white(raster))[body], 0.8)
        self._shifts, self._brightest = _purest(his, 0.83) - self._ours, np.quantile(his, 0.99, 0).clip(0)

    def paint(self, raster: Raster, hides: np.ndarray, unit: float) -> np.ndarray:
        paint = density_of(blur(self._on_white(replace(raster, ink=0 * raster.ink)), unit / 2.5))
        # Our coats have hard edges, and his are graded.
        graded = blur(paint * hides[..., None], 1.8 * unit) / blur(hides, 1.8 * unit).clip(0.01)[..., None]
        paint += (0.45 * hides)[..., None] * (graded - paint)
        weights = np.dstack([(np.square(paint - each).sum(2) + 0.03) ** -2 for each in self._ours])
        moved = paint + weights @ self._shifts / weights.sum(2, keepdims=True)
        moved -= 0.7 * (moved - self._brightest).max(2, keepdims=True).clip(0)
        # The shallows are only a tint. Any deeper, they would be its shadow.
        paint = 0.4 * paint + hides[..., None] * (moved - 0.4 * paint)
        return (paint + 0.7 * density_of(1 - raster.ink)[..., None]).astype(np.float32)

    def _on_white(self, raster: Raster) -> np.ndarray:
        return raster.flat(np.broadcast_to(self._silk, raster.pigment.shape)) / self._silk


def _purest(colors: np.ndarray, rank: float) -> np.ndarray:
    return np.array([colors[each >= np.quantile(each, rank)].mean(0) for each in _PIGMENTS @ colors.T])
