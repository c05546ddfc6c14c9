"""Makes passages from unlike places look like one sitting's work: one tone, hue and contrast for each distance."""

from dataclasses import dataclass

import cv2
import numpy as np

from core_models.imaging.filters import blur, wide_blur
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.manners.washes import density_of
from core_models.landscape.painting.sheet import LUMA

NEAR, FAR = 0.2, 0.7
"""Land within the first distance is at one's feet. Beyond the second, little is left of a passage but its skyline."""


@dataclass(frozen=True)
class _Tuning:
    """Chosen by eye on four painters."""

    distances: tuple[float, ...] = 0, 0.3, 0.55, 0.8
    tones: tuple[float, ...] = 1.2, 1, 0.62, 0.42
    """The mean density at those distances, as a share of that of the painter's darker rock."""
    marks: tuple[float, ...] = 1.25, 1.08, 0.7, 0.25
    """The strength of the strokes there."""
    flatness: tuple[float, ...] = 0, 0, 0.3, 0.76
    """And the share of the washes that gives way to one flat wash, as far hills are painted."""
    even_tone: float = 0.88
    even_hue: float = 0.75
    even_marks: float = 0.6
    """The shares by which a passage is brought to the common tone, hue and contrast."""


_TUNING = _Tuning()
_VIOLET = np.array([0.5, -1, 0.5], np.float32)
"""Scans differ most in this hue, which is no pigment's."""


class Glaze:
    """What is usual in a palette's rock. Colours are densities, and `scarcity` is the quarry's."""

    def __init__(
        self, on_white: np.ndarray, is_rock: np.ndarray, paper: np.ndarray, is_mineral: bool, scarcity: float
    ) -> None:
        self._is_mineral, self._scarcity, density = is_mineral, scarcity, density_of(on_white)
        # A median keeps the edges of forms, so stronger strokes get no halos.
        wash = blur(cv2.medianBlur(cv2.convertScaleAbs(density + 2.5, alpha=70), 9) / np.float32(70) - 2.5, 1)
        marks = np.sqrt(wide_blur(np.square(blur((density - wash) @ LUMA, 0.6)), 9)) + 0.01
        gain = (np.quantile(marks[is_rock][::5], 0.8) / marks) ** _TUNING.even_marks
        self.planes = np.dstack([wash, gain.clip(0.8, 1.35).astype(np.float32)])
        """float32 (H, W, 4) over the sheet: the wash under the strokes, and the gain that evens those."""
        washes = wash[is_rock][::7]
        tones, coolness = washes @ LUMA, washes[:, 2] - washes[:, 0]
        self._tone = min(float(np.quantile(tones, 0.22)), -0.05)
        hues = washes - tones[:, None]
        self._hue = np.median(hues, 0)
        self._strongest = float(np.quantile(np.linalg.norm(hues - self._hue, axis=1), 0.9)) + 0.01
        self._violet = float(np.quantile(hues @ _VIOLET, 0.7))
        self._warm, self._cool = (hues[each >= np.quantile(each, 0.85)].mean(0) for each in (-coolness, coolness))
        self._lightest = max(float(np.quantile(tones, 0.96)), 0)
        colors = paper * np.exp(washes)
        greenness = 2 * colors[:, 1] - colors[:, 0] - colors[:, [0, 2]].max(1)
        self.green = colors[greenness >= np.quantile(greenness, 0.95)].mean(0)
        """Its greenest wash, as sRGB."""
        self._far_hue = hues[coolness >= np.quantile(coolness, 0.5 if is_mineral else 0.7)].mean(0)
        self.far_wash = (0.75 * self._tone + self._far_hue).astype(np.float32)

    def laid(
        self, paint: np.ndarray, planes: np.ndarray, mean: np.ndarray, crest: np.ndarray, distance: float
    ) -> np.ndarray:
        """Return a passage's paint as a density.

        `planes` are this glaze's under it, `mean` is its mean density, and `crest` is 1 at its skyline and 0 far below.
        """
        tone, marks, flatness = (
            float(np.interp(distance, _TUNING.distances, each))
            for each in (_TUNING.tones, _TUNING.marks, _TUNING.flatness)
        )
        crest = crest[..., None]
        wash, own, wanted = planes[..., :3], min(float(mean @ LUMA), -0.01), tone * self._tone
        strokes, tones = density_of(paint) - wash, (wash @ LUMA)[..., None]
        grey, hues = (strokes @ LUMA)[..., None], wash - tones
        # Strokes lose the coloured blotches of a JPEG.
        strokes = marks * (planes[..., 3:] * grey + 0.85 * (strokes - grey))
        if self._is_mineral:
            strokes /= np.maximum(1.05 * marks * planes[..., 3:], 1)  # Any stronger, flaking colour looks embossed.
            # Azurite beside malachite is the painter's own contrast, and only the loudest is hushed.
            tones = np.minimum(tones, 0.5 * (tones + self._lightest)) + 0.5 * (tone * 0.4 * self._tone - own)
        else:
            hues -= _TUNING.even_hue * (mean - own - self._hue)
            tones, hues = self._modelled(tones, hues, own, wanted, crest, distance)
        hues -= 0.5 * (hues @ _VIOLET - self._violet).clip(0)[..., None] * (_VIOLET - _VIOLET @ LUMA)
        excess = np.linalg.norm(hues - self._hue, axis=2, keepdims=True) / self._strongest
        wash = tones + self._hue + (hues - self._hue) / (1 + excess**4) ** 0.13
        flat = (wanted + 0.7 * self._far_hue) * (0.85 + 0.5 * crest)
        return (wash + flatness * (flat - wash) + strokes).astype(np.float32)

    def _modelled(
        self, tones: np.ndarray, hues: np.ndarray, own: float, wanted: float, crest: np.ndarray, distance: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """Bring a wash from its own mean tone towards the wanted one, and shade it as every other hill is shaded."""
        # Made darker by a power alone, pale rock would get harsh.
        goal, depth = own + _TUNING.even_tone * (wanted - own), tones / own
        power = min(goal / own, 1.35)
        tones = power * tones + (goal - power * own) * (0.25 + 0.75 * crest) * ramp(depth, 0, 1)
        # Dark and cool at the crest, and pale and warm below. Across the painter's own forms, that would be a band.
        shading = (0.15 + 0.85 * self._scarcity) * np.interp(distance, (0, 0.3), (1, 0.6))
        tones += shading * (0.85 * crest - 0.4) * np.maximum(tones, goal)
        coolness = ramp(0.3 * depth + 0.2 + shading * (0.75 * crest - 0.2), 0.15, 0.95)
        tint = self._warm + coolness * (self._cool - self._warm)
        return tones, hues + (0.45 + 0.25 * self._scarcity) * ramp(depth, 0, 0.5) * (tint - 0.5 * hues)
