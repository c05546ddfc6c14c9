"""Turning foliage warm, cool or neutral. Every stroke stays where it is.

Leaves that were dabbed in colour take another pigment. Leaves in ink stay ink, with a wash over and between them.
"""

from typing import NamedTuple

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import wide_blur
from core_models.imaging.lab import from_lab, to_lab
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.editing.edits import Foliage
from core_models.landscape.editing.shapes import depth_in, mottling
from core_models.landscape.editing.study import Study
from core_models.repair.fill import smooth_fill


class _Pigment(NamedTuple):
    """Chosen by eye on ink, light-colour and blue-green scrolls."""

    hues: tuple[float, float]
    """The range of its hue in Lab, in degrees. A painter reloads the brush, so no two clumps are alike."""
    chroma: float
    lift: float
    """The share of a stroke's darkness that it gives up, as no pigment is as dark as ink."""
    wash: float
    """How much of it lies between the leaves."""
    thin_hue: float = 0
    """The hue that it leans to as a wash."""
    thinned: float = 0
    """How its hue moves along its range as it pales, since pale red would be pink."""


_PIGMENTS: dict[Foliage, _Pigment] = {
    "warm": _Pigment((38, 64), 34, 0.16, 0.5, 68, 0.07),
    "cool": _Pigment((145, 195), 17, 0.05, 0.5, 110),
    "neutral": _Pigment((0, 0), 0, 0, 0.9),
}
_INK, _COLOR = 5, 9
"""Leaves are ink up to the first `Coloring.leaves`, and colour from the second. Shitao's have 4, and Lan Ying's 11."""
_FAINTEST = 20
"""The chroma that a painting with no colour of its own is allowed."""
_WASH_SHADE = 0.86
"""A full wash leaves this share of the paper's lightness."""


def recolored(
    study: Study, area: Bounds, image: np.ndarray, mask: np.ndarray, foliage: Foliage, seed: int
) -> np.ndarray:
    """Return `image`, float32 RGB of an area of the painting, with the foliage under the mask in a new colour."""
    if not mask.any():
        return image
    pigment, unit, rng = _PIGMENTS[foliage], study.unit, np.random.default_rng(seed)
    lab, bare, strongest = to_lab(image), to_lab(study.paper(area)), max(study.coloring.strongest, _FAINTEST)
    # The ground is what shows between the leaves. A solid crown has none, so its surroundings stand in.
    gaps = wide_blur(cv2.dilate(wide_blur(lab[..., 0], 0.5 * unit), np.ones((2 * round(2 * unit) + 1,) * 2)), 2 * unit)
    around = smooth_fill(lab, mask) if not mask.all() else bare
    ground = np.maximum(0.96 * gaps, wide_blur(around[..., 0], 3 * unit))
    darkness = (1 - lab[..., 0] / ground.clip(1)).clip(0)
    full = max(float(np.quantile(darkness[mask], 0.85)), 0.15)
    strokes = ramp(darkness, 0.1 * full, 0.85 * full)
    leafy = ramp(wide_blur(strokes, 3 * unit), 0.15, 0.6)
    edge = ramp(depth_in(mask) + unit * mottling(mask.shape, 4 * unit, rng), unit, 5 * unit) * mask
    edge *= 1 - 0.85 * _woody(darkness, unit) * bool(pigment.chroma)
    amount = edge * np.maximum(strokes * (0.45 + 0.55 * leafy), pigment.wash * leafy)
    lightness = lab[..., 0] + edge * leafy * pigment.lift * darkness * ground
    drift = mottling(mask.shape, 22 * unit, rng) + pigment.thinned * (lightness - 45).clip(0)
    hue = np.radians(np.interp(drift, (-1.5, 1.5), pigment.hues)).astype(np.float32)
    # Pigment is seen through the paper's own tone, and dies away in the blackest ink.
    strength = pigment.chroma * ramp(lightness, -5, 45) * (1 - 0.55 * ramp(darkness, 0.9 * full, 1.4 * full))
    tint = np.dstack([strength * np.cos(hue), strength * np.sin(hue)])
    tint += bare[..., 1:] * (lightness / bare[..., 0]).clip(0, 1)[..., None] * (0.4 if pigment.chroma else 1)
    tint *= strongest / np.linalg.norm(tint, axis=2, keepdims=True).clip(strongest)
    dabbed = np.dstack([lightness, lab[..., 1:] + amount[..., None] * (tint - lab[..., 1:])])
    # A wash is brushed loosely round each clump, and is uneven as it dries.
    bark = _woody(darkness, 3 * unit, upright=True) * bool(
        pigment.chroma
    )  # A near tree's trunk is as wide as a far tree.
    clumps = wide_blur(strokes * edge * (1 - bark), 5.5 * unit) * (1 + 0.2 * mottling(mask.shape, 7 * unit, rng))
    cover = edge * (1 - bark) * ramp(clumps, 0.02, 0.36)
    diluted = pigment.chroma * min(strongest / _PIGMENTS["warm"].chroma, 1)
    washed = _washed(lab, bare, cover, (hue + np.radians(pigment.thin_hue)) / 2, diluted)
    made = washed + np.interp(study.coloring.leaves, (_INK, _COLOR), (0, 1)) * (dabbed - washed)
    return np.where(edge[..., None] > 0, from_lab(made.astype(np.float32)), image)


def _washed(lab: np.ndarray, bare: np.ndarray, cover: np.ndarray, hue: np.ndarray, chroma: float) -> np.ndarray:
    """Return Lab under a clear wash, which colours the paper and pale ink, and hardly shows on black."""
    light = (lab[..., 0] / bare[..., 0]).clip(0, 1)
    if chroma:
        shown = chroma * (0.18 + 0.82 * ramp(light, 0.4, 0.85))
        tint = np.dstack([shown * np.cos(hue), shown * np.sin(hue)])
    else:
        tint = bare[..., 1:] * light[..., None]
    shade = 1 - (1 - _WASH_SHADE) * ramp(light, 0.7, 1) * bool(chroma)
    return lab + cover[..., None] * (np.dstack([lab[..., 0] * shade, tint]) - lab)


def _woody(darkness: np.ndarray, unit: float, upright: bool = False) -> np.ndarray:
    """From 0 among leaves to 1 on trunks and on the contours of rock, where all edges run one way; or only upwards."""
    smooth = wide_blur(darkness, 1.2 * unit)
    across, down = cv2.Sobel(smooth, -1, 1, 0), cv2.Sobel(smooth, -1, 0, 1)
    xx, yy, xy = (wide_blur(each, 5 * unit) for each in (across * across, down * down, across * down))
    # Layers of needles lie level, and trunks stand upright.
    coherence = ((xx - yy if upright else np.hypot(xx - yy, 2 * xy)) + 0.35 * (xx - yy)) / (xx + yy + 1e-6)
    return ramp(coherence, 0.4, 0.8)
