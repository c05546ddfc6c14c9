"""Turning foliage warm, cool or neutral, touch by touch. Every stroke stays where it is.

Each dab of the brush is laid again in one pigment, as thick as the dab was dark, but some stay ink. Needles, outlines
and black masses stay ink too, and new dabs are laid among them, as a painter would. Images are float32 RGB in 0-1.
"""

from typing import NamedTuple

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import wide_blur
from core_models.imaging.picture import as_float
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.editing.edits import Foliage
from core_models.landscape.editing.leaves import Leaves
from core_models.landscape.editing.shapes import mottling
from core_models.landscape.editing.study import Study
from core_models.landscape.manners.quarry import sampled


class _Palette(NamedTuple):
    """Chosen by eye on ink, light-colour and blue-green scrolls."""

    pigments: tuple[tuple[float, float, float], ...]
    """The optical density of a full dab of each, in red, green and blue. Neighbours in the list are mixed."""
    ink: float
    """The share of the dabs that stay ink."""


_PALETTES: dict[Foliage, _Palette] = {
    # Rouge, cinnabar, cinnabar with ochre, ochre, and gamboge.
    "warm": _Palette(
        ((0.42, 1.25, 1.3), (0.22, 1.05, 1.35), (0.16, 0.8, 1.3), (0.2, 0.62, 1.2), (0.12, 0.4, 1.1)), 0.2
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
    leaves = Leaves(image, paper, mask, original.parts, unit)
    # What stays ink must not keep the colour of an earlier season.
    faded = (np.abs(image - as_float(original.pixels)).max(2) > 1e-3) | (foliage == "neutral")
    image = _greyed(study, image, paper, faded * leaves.inside * ramp(wide_blur(leaves.depth, unit), 0.05, 0.3))
    if foliage == "neutral":
        return image
    brush = _Brush(study, paper, leaves, _PALETTES[foliage], seed, strength)
    image = brush.redabbed(image)
    return brush.overlaid(image) if study.palette.is_mineral else brush.dotted(brush.washed(image))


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
        self._last, self._wash = 1 - 0.42 * silk, 0.5 - 0.1 * silk
        dulled = np.interp(study.strongest_chroma, (_VIVID / 2, _VIVID), (0.2, 0.08)) + 0.1 * silk
        self._pigments = strength**0.5 * (pigments + dulled * (pigments.mean(1, keepdims=True) - pigments))
        # A painter keeps to one pigment for a tree, and dips into the next now and then.
        trees = cv2.resize(
            mottling((len(paper) // 2 + 1, paper.shape[1]), 40 * study.unit, self._rng), paper.shape[1::-1]
        )
        self._key = _KEYS[seed % len(_KEYS)] + 0.16 * (trees - np.average(trees, weights=leaves.inside))

    def redabbed(self, image: np.ndarray) -> np.ndarray:
        """Lay most of the painter's dabs again, with their grain, in pigment."""
        leaves, depth = self._leaves, self._leaves.depth
        if not (is_dab := (leaves.dabs > 0.5) & (depth > 0.3)).any():
            return image
        chances = self._rng.standard_normal((2, leaves.touches.max() + 1), np.float32)[:, leaves.touches]
        # Each crown has its accents: the blackest tree of a grove does not take them all.
        blackness = (own := leaves.of_touch(depth)) + 0.3 * chances[0] - 0.8 * leaves.of_crown(own, 10)
        chosen = leaves.dabs * (blackness <= np.quantile(blackness[is_dab], 1 - self._ink_share))
        choice = leaves.of_touch(self._key) + 0.14 * chances[1] - 0.2 * (own.clip(max=1.2) - 0.7)
        thickness = np.tanh(1.25 * depth.clip(0))
        made = self._laid(wide_blur(choice, 0.4 * self._unit), thickness, thickness)
        made *= np.exp(-0.6 * leaves.grain - 0.06 * depth)[..., None]
        share = wide_blur(chosen, 0.4 * self._unit) * leaves.inside * ramp(thickness, 0.08, 0.45)
        return image + share[..., None] * (made - image)

    def washed(self, image: np.ndarray) -> np.ndarray:
        """Lay broad, wet dabs among needles and outlines, which show through them."""
        leaves, unit = self._leaves, self._unit
        load, hue = _dabs(leaves.tufts * min(self._strength**0.35, 1), 14 * self._unit, 7, self._rng)
        near = wide_blur(leaves.needles, 2.2 * unit) * np.exp(0.7 * mottling(load.shape, 6 * unit, self._rng))
        load *= leaves.inside * ramp(near, 0.07, 0.42) * self._tooth * (1 - leaves.trunks)
        # Any other green would show through.
        redness = wide_blur(np.log(image.clip(0.02) / self._paper) @ np.array((1, -1, 0), np.float32), unit)
        clashes = ramp(redness * np.sign(self._pigments[2, 0] - self._pigments[2, 1]), 0.06, 0.16)
        image = _greyed(self._study, image, self._paper, clashes * leaves.inside * ramp(near, 0.05, 0.2))
        # It is wet, so it has no rim. It stains the strokes too.
        load = (load + 2 * wide_blur(load, 1.5 * unit)) / 3 * leaves.inside
        thickness = self._wash * np.tanh(0.65 * load)
        black = np.minimum(self._black, 0.9 * image)  # Nothing in a scan is darker than its blackest ink.
        lines = ((image - black) / (leaves.ground - black).clip(0.05)).clip(0.02, 1.1) ** 0.7
        made = black + (self._laid(self._key + 0.1 * hue, thickness, 1.6 * thickness) - black).clip(0) * lines
        stain = 0.4 * min(self._strength, 1) * ramp(leaves.depth, 0.3, 0.9) * ramp(load, 0.3, 1.5)
        made += stain[..., None] * (self._laid(self._key, 0.6 + 0.5 * leaves.depth.clip(0, 1.5), thickness) - made)
        return image + ramp(load, 0, 0.6)[..., None] * (made - image)

    def overlaid(self, image: np.ndarray) -> np.ndarray:
        """Go over the fine leaves themselves in body colour. On minerals and dark silk, dabs among them are a rash."""
        leaves, unit = self._leaves, self._unit
        crowns = wide_blur(leaves.depth.clip(0, 1) * leaves.tufts, 1.5 * unit)
        share = ramp(crowns, 0.12, 0.32) * ramp(leaves.depth, -0.15, 0.45) * (1 - leaves.trunks) * (1 - leaves.dabs)
        depth = leaves.depth.clip(0, 2)
        # Ochre would be lost on the hills behind.
        choice = 0.25 + 0.5 * self._key + 0.15 * mottling(depth.shape, 5 * unit, self._rng)
        made = (
            self._laid(choice, 0.68 + 0.18 * depth, depth + 1) * np.exp(-0.26 * depth - 0.7 * leaves.grain)[..., None]
        )
        return image + (0.9 * min(self._strength**0.7, 1.1) * share * leaves.inside)[..., None] * (made - image)

    def dotted(self, image: np.ndarray) -> np.ndarray:
        """On a black mass a wash would be lost, so that is dotted with body colour."""
        leaves = self._leaves
        odds = 0.85 * self._strength * leaves.masses * ramp(mottling(image.shape, 9 * self._unit, self._rng), -1, 0.2)
        load, hue = _dabs(odds, 7.5 * self._unit, 3, self._rng)
        made = self._laid(self._key + 0.15 * hue, 0.76 * load.clip(1, 1.3) * self._tooth, np.ones_like(load))
        return image + (0.85 * ramp(load, 0, 0.8) * leaves.inside)[..., None] * (made - image)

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


def _dabs(odds: np.ndarray, side: float, layers: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Lay oval dabs with these odds, and return how thick they lie and a normal value for each.

    Each layer is a grid of squares with this side, turned its own way, and a square holds one dab at most.
    """
    rows, columns = (
        each / side + 0.045 * mottling(odds.shape, side / 3.5, rng) for each in np.indices(odds.shape, np.float32)
    )
    places, load, hue = columns + 1j * rows, np.zeros_like(odds), np.zeros_like(odds)
    for _ in range(layers if odds.any() else 0):
        turn = complex(np.exp(2j * np.pi * rng.random()))
        turned = places * turn
        corner = complex(turned.real.min() - rng.random(), turned.imag.min() - rng.random())
        turned -= corner
        cells = turned.real.astype(int), turned.imag.astype(int)
        grid = cells[0].max() + 1, cells[1].max() + 1
        middles = np.tensordot((1, 1j), np.indices(grid) + rng.uniform(0.4, 0.6, (2, *grid)), 1).astype(np.complex64)
        is_laid = sampled(odds, (middles + corner) / turn * side) > rng.uniform(0.25, 1.1, grid)
        lean = np.exp(1j * rng.normal(0, 0.6, grid)) / rng.uniform(0.7, 1, grid) / turn
        offset = (turned - middles[cells]) * lean.astype(np.complex64)[cells]
        away = np.hypot(offset.real / 0.42, offset.imag / (0.27 + 0.2 * offset.real).clip(0.1))
        dab = ramp(away, 1.08, 0.85) * is_laid[cells]
        # Pigment gathers at the edge as it dries.
        load += dab * (0.85 + 0.25 * away) * rng.uniform(0.6, 1.1, grid).astype(np.float32)[cells]
        hue += dab * (rng.standard_normal(grid, np.float32)[cells] - hue)
    return load, hue
