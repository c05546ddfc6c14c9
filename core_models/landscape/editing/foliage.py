"""Turning foliage warm, cool or neutral. Every stroke stays where it is, and takes another pigment."""

from typing import NamedTuple

import cv2
import numpy as np

from core_models.imaging.lab import from_lab, to_lab
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.editing.edits import Foliage
from core_models.landscape.editing.shapes import depth_in, mottling
from core_models.repair.fill import smooth_fill, wide_blur


class _Pigment(NamedTuple):
    """Chosen by eye on ink, light-colour and blue-green scrolls."""

    hues: tuple[float, float]
    """The range of its hue in Lab, in degrees. A painter reloads the brush, so no two clumps are alike."""
    chroma: float
    lift: float
    """The share of a stroke's darkness that it gives up, as no pigment is as dark as ink."""
    wash: float
    """How much of it lies between the leaves."""
    thinned: float = 0
    """How its hue moves along its range as it pales, since pale red would be pink."""


_PIGMENTS: dict[Foliage, _Pigment] = {
    "warm": _Pigment((38, 64), 34, 0.16, 0.5, 0.07),
    "cool": _Pigment((145, 195), 17, 0.05, 0.5),
    "neutral": _Pigment((0, 0), 0, 0, 0.9),
}


def recolored(
    image: np.ndarray, paper: np.ndarray, mask: np.ndarray, foliage: Foliage, unit: float, seed: int
) -> np.ndarray:
    """Return float32 RGB with the foliage under the mask in a new colour. `paper` is the bare paper's, as large."""
    if not mask.any():
        return image
    pigment, lab, bare, rng = _PIGMENTS[foliage], to_lab(image), to_lab(paper), np.random.default_rng(seed)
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
    made = from_lab(np.dstack([lightness, lab[..., 1:] + amount[..., None] * (tint - lab[..., 1:])]))
    return np.where(edge[..., None] > 0, made, image)


def _woody(darkness: np.ndarray, unit: float) -> np.ndarray:
    """From 0 among leaves to 1 on trunks and on the contours of rock, where all edges run one way."""
    smooth = wide_blur(darkness, 1.2 * unit)
    across, down = cv2.Sobel(smooth, -1, 1, 0), cv2.Sobel(smooth, -1, 0, 1)
    xx, yy, xy = (wide_blur(each, 5 * unit) for each in (across * across, down * down, across * down))
    # Layers of needles lie level, and trunks stand upright.
    coherence = (np.hypot(xx - yy, 2 * xy) + 0.35 * (xx - yy)) / (xx + yy + 1e-6)
    return ramp(coherence, 0.4, 0.8)
