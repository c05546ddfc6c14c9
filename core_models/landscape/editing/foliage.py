"""Turning foliage warm, cool or neutral, touch by touch. Every stroke stays where it is.

Each dab of the brush is laid again in one pigment, as thick as the dab was dark, but some stay ink. Needles and
outlines keep most of their ink, and are washed over, as a painter would. Images are float32 RGB in 0-1.
"""

from typing import NamedTuple

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import disc, wide_blur
from core_models.imaging.picture import as_float, quantise
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.editing.edits import Foliage
from core_models.landscape.editing.leaves import Leaves
from core_models.landscape.editing.shapes import median_of, mottling
from core_models.landscape.editing.study import Study


class _Palette(NamedTuple):
    """Chosen by eye on ink, light-colour and blue-green scrolls."""

    pigments: tuple[tuple[float, float, float], ...]
    """The optical density of a full dab of each, in red, green and blue. Neighbours in the list are mixed."""
    ink: float
    """The share of the dabs that stay ink."""


_PALETTES: dict[Foliage, _Palette] = {
    # Rouge, cinnabar, cinnabar with ochre, ochre, and gamboge.
    "warm": _Palette(
        ((0.42, 1.25, 1.3), (0.22, 1.05, 1.35), (0.16, 0.8, 1.3), (0.2, 0.62, 1.2), (0.12, 0.4, 1.1)), 0.16
    ),
    # Indigo, malachite, and the sap green that indigo makes with gamboge.
    "cool": _Palette(((1.35, 0.9, 0.65), (1.15, 0.62, 0.62), (0.9, 0.52, 0.7), (0.65, 0.45, 0.9)), 0.3),
}
_KEYS = 0.5, 0.88, 0.15, 0.68
"""Where in its list of pigments a grove's colours centre, for one variation after another."""
_VIVID = 34
"""A painting whose strongest chroma is less than this gets its pigments dulled with ink."""
_PALEST = 0.56
"""On a darker silk than this, pigment is given body, as the mineral colours have."""


def recolored(
    study: Study, area: Bounds, image: np.ndarray, mask: np.ndarray, foliage: Foliage, seed: int, strength: float = 1
) -> np.ndarray:
    """Return `image`, an area of the painting, with the foliage under the mask in new colours. The rest stays exact."""
    if not mask.any():
        return image
    unit, paper, original = study.unit, study.paper(area), study.original.within(area)
    leaves = Leaves(image, paper, mask, study.close_up(area, quantise(image, np.uint8)), unit)
    # What stays ink must not keep the colour of an earlier season.
    faded = np.maximum(np.abs(image - as_float(original.pixels)).max(2) > 1e-3, leaves.crowns * (foliage == "neutral"))
    image = _greyed(study, image, paper, faded * leaves.inside * ramp(wide_blur(leaves.depth, unit), 0.05, 0.3))
    if foliage == "neutral":
        return image
    brush = _Brush(study, paper, leaves, _PALETTES[foliage], seed, strength)
    return brush.overlaid(image) if study.palette.is_mineral else brush.redabbed(brush.washed(image))


class _Brush:
    def __init__(
        self, study: Study, paper: np.ndarray, leaves: Leaves, palette: _Palette, seed: int, strength: float
    ) -> None:
        self._paper, self._leaves, self._strength, self._unit = paper, leaves, strength, study.unit
        self._rng, self._ink_share = np.random.default_rng(seed), palette.ink**strength
        self._study = study
        self._black = 1.06 * study.palette.paper * study.palette.ink
        self._tooth = (1 + 2.5 * leaves.grain).clip(0.6, 1.4)
        pigments = np.array(palette.pigments)
        # On yellow silk, a yellow would not be seen, and a red would glare.
        silk = ramp(float(np.mean(paper[..., 0] - paper[..., 2])), 0.15, 0.3)
        self._last, self._wash = 1 - 0.38 * silk, 0.42 + 0.06 * silk
        dulled = np.interp(study.strongest_chroma, (_VIVID / 2, _VIVID), (0.2, 0.08)) + 0.1 * silk
        self._pigments = strength**0.5 * (pigments + dulled * (pigments.mean(1, keepdims=True) - pigments))
        # A painter keeps to one pigment for a kind of tree, and dips into the next now and then.
        drift = 0.17 * (-1) ** (seed // 4) * leaves.kinds.clip(-0.7, 1.6)
        self._key = _KEYS[seed % len(_KEYS)] + drift + 0.05 * mottling(paper.shape, 25 * study.unit, self._rng)

    def redabbed(self, image: np.ndarray) -> np.ndarray:
        """Lay most of the painter's dabs again, with their grain, in pigment."""
        leaves, depth, unit = self._leaves, self._leaves.depth, self._unit
        if not (is_dab := (leaves.strokes * leaves.inside > 0.5) & (depth > 0.3)).any():
            return image
        chances = self._rng.standard_normal((3, leaves.touches.max() + 1), np.float32)[:, leaves.touches]
        blackness = (own := leaves.of_touch(depth)) + 0.22 * chances[0] - 0.8 * leaves.of_crown(own, 10)
        accents = blackness > np.quantile(blackness[is_dab], 1 - self._ink_share)
        choice = leaves.of_touch(self._key) + 0.11 * chances[1] - 0.2 * (own.clip(max=1.2) - 0.7)
        # A pale tree stays the paler.
        thickness = np.tanh(1.05 * depth.clip(0)) * np.interp(leaves.full, (0.2, 0.8), (0.68, 1.05)).astype(np.float32)
        thickness *= wide_blur(1 + 0.12 * chances[2], 0.6 * unit)
        made = self._laid(wide_blur(choice, 0.6 * unit), thickness, thickness)
        made *= np.exp(-0.8 * leaves.grain - 0.14 * depth.clip(0, 1.6) ** 2 * leaves.full.clip(max=0.7))[..., None]
        share = wide_blur(leaves.strokes * (1 - 0.88 * accents) * (1 - leaves.twigs), 0.5 * unit)
        share *= 1 - 0.7 * leaves.fine
        return image + (share * leaves.inside * ramp(depth, 0.08, 0.4))[..., None] * (made - image)

    def washed(self, image: np.ndarray) -> np.ndarray:
        """Lay a wash along needles and strands, and within outlined leaves. Their lines show through it."""
        leaves, unit = self._leaves, self._unit
        lines = ramp(leaves.depth, 0.25, 0.6) * leaves.strokes
        tufts = wide_blur(cv2.morphologyEx(lines, cv2.MORPH_CLOSE, disc(round(2.5 * unit))), 1.8 * unit)
        load = ramp(tufts + 0.07 * mottling(lines.shape, 3 * unit, self._rng), 0.08, 0.7) * leaves.inside
        load *= (0.25 + 0.75 * leaves.fine) * ramp(wide_blur(lines, 4 * unit), 0.08, 0.25) * leaves.crowns
        # Any other green would show through.
        redness = wide_blur(np.log(image.clip(0.02) / self._paper) @ np.array((1, -1, 0), np.float32), unit)
        clashes = ramp(redness * np.sign(self._pigments[2, 0] - self._pigments[2, 1]), 0.04, 0.12)
        image = _greyed(self._study, image, self._paper, clashes * ramp(load, 0, 0.3))
        wet, hue = (mottling(load.shape, 5 * unit, self._rng) for _ in range(2))
        thickness = self._wash * min(self._strength**0.35, 1) * load * self._tooth * (1 + 0.35 * wet).clip(0.25)
        black = np.minimum(self._black, 0.9 * image)  # Nothing in a scan is darker than its blackest ink.
        through = ((image - black) / (leaves.ground - black).clip(0.05)).clip(0.02, 1.1)
        made = black + (self._laid(self._key + 0.1 + 0.13 * hue, thickness, 1.6 * thickness) - black).clip(0) * through
        return image + ramp(load, 0, 0.7)[..., None] * (made - image)

    def overlaid(self, image: np.ndarray) -> np.ndarray:
        """Go over the leaves themselves in body colour. On minerals and dark silk, a wash would be lost."""
        leaves, unit = self._leaves, self._unit
        depth = leaves.depth.clip(0, 2)
        crowns = wide_blur(depth.clip(0, 1) * leaves.strokes, 1.5 * unit)
        share = ramp(crowns, 0.2, 0.45) * ramp(leaves.depth, -0.15, 0.45) * leaves.strokes * (1 - leaves.twigs)
        # Beside flakes of pale green, bare silk and ripples are dark too, but no darker than most of what is there.
        tone = image.mean(2)
        usual = median_of(tone, min(round(30 * unit), 127))
        share *= ramp(wide_blur(tone, 1.2 * unit) / usual.clip(0.02), 0.97, 0.86)
        # Ochre would be lost on the hills behind.
        choice = 0.25 + 0.5 * self._key + 0.15 * mottling(depth.shape, 5 * unit, self._rng)
        made = (
            self._laid(choice, 0.68 + 0.18 * depth, depth + 1) * np.exp(-0.26 * depth - 0.7 * leaves.grain)[..., None]
        )
        return image + (0.9 * min(self._strength**0.7, 1.1) * share * leaves.inside)[..., None] * (made - image)

    def _laid(self, choice: np.ndarray, thickness: np.ndarray, body: np.ndarray) -> np.ndarray:
        """Return pigment on the bare ground. `choice` runs from 0 to 1 through the palette."""
        stops, light = np.linspace(0, 1, len(self._pigments)), self._paper.mean(2, keepdims=True)
        pigment = np.dstack(
            [np.interp(choice.clip(max=1.1) * self._last, stops, each) for each in self._pigments.T]
        ).astype(np.float32)
        shade = (self._leaves.ground.mean(2, keepdims=True) / light).clip(max=1) ** 0.35 * (self._paper / light) ** 0.6
        light = light + (_PALEST - light).clip(0) * ramp(body, 0.1, 0.6)[..., None]
        return light * shade * np.exp(-pigment * thickness[..., None])


def _greyed(study: Study, image: np.ndarray, paper: np.ndarray, share: np.ndarray) -> np.ndarray:
    """Return the image as the painter's ink alone would have made it."""
    ink = study.palette.paper * (study.palette.ink + study.palette.ink.mean()) / 2
    grey = ink + (paper - ink) * ((image - ink).mean(2) / (paper - ink).mean(2).clip(0.02))[..., None]
    return image + share[..., None] * (grey - image)
