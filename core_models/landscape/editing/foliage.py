"""Turning foliage warm, cool or neutral. Every stroke stays where it is.

Leaves that were dabbed in colour take another pigment. Of leaves in ink, the blackest stay, and the rest are colour.
"""

from typing import NamedTuple

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import disc, wide_blur
from core_models.imaging.lab import from_lab, to_lab
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.editing.edits import Foliage
from core_models.landscape.editing.shapes import depth_in, grown, mottling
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
    shade: float = 0
    """The share of the paper's lightness that a full dab takes."""
    thinned: float = 0
    """How its hue moves along its range as it pales, since pale red would be pink."""


_PIGMENTS: dict[Foliage, _Pigment] = {
    "warm": _Pigment((38, 64), 34, 0.16, 0.5, 0.4, 0.07),
    "cool": _Pigment((145, 195), 17, 0.05, 0.5, 0.5),
    "neutral": _Pigment((0, 0), 0, 0, 0.9),
}
_INK, _COLOR = 5, 9
"""Leaves are ink up to the first `Coloring.leaves`, and colour from the second. Shitao's have 4, and Lan Ying's 11."""
_FAINTEST = 20
"""The chroma that a painting with no colour of its own is allowed."""
_TIP = 24
"""In the painting's units: how far a crown may stick out of its mass."""
_BLACKEST = 0.7
"""Of the way from a grove's palest leaves to its blackest: those beyond stay ink."""


def with_tips(study: Study, area: Bounds, image: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """Return the mask with the clumps of leaves that its edge cuts through. A contour is too thin to be one."""
    unit = study.unit
    tone = wide_blur((image / study.paper(area)).mean(2), unit)
    dark = tone < np.quantile(tone[mask], 0.4)
    clumps = grown(depth_in(dark) > 1.2 * unit, 2 * unit)
    pieces = cv2.connectedComponents((clumps & ~mask).view(np.uint8))[1]
    touching, going_on = np.unique(pieces[grown(mask, 1.5)]), np.unique(pieces[~grown(mask, _TIP * unit)])
    tips = np.isin(pieces, np.setdiff1d(touching, [0, *going_on]))
    return mask | grown(tips, 5 * unit)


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
    if pigment.chroma:
        # Rock that shows through a grove has only pale strokes. Leaves that have run together would be a blot.
        amount *= ramp(wide_blur(cv2.dilate(darkness, disc(round(2 * unit))), 2 * unit), 0.45 * full, 0.8 * full)
        solid = ramp(wide_blur(darkness, 3 * unit), 0.85 * full, 1.1 * full)
        amount *= 1 - 0.85 * solid * ramp(darkness - wide_blur(darkness, 3 * unit), -0.15 * full, 0)
    lightness = lab[..., 0] + edge * leafy * pigment.lift * darkness * ground
    drift = mottling(mask.shape, 22 * unit, rng) + pigment.thinned * (lightness - 45).clip(0)
    hue = np.radians(np.interp(drift, (-1.5, 1.5), pigment.hues)).astype(np.float32)
    # Pigment is seen through the paper's own tone, and dies away in the blackest ink.
    strength = pigment.chroma * ramp(lightness, -5, 45) * (1 - 0.55 * ramp(darkness, 0.9 * full, 1.4 * full))
    tint = np.dstack([strength * np.cos(hue), strength * np.sin(hue)])
    tint += bare[..., 1:] * (lightness / bare[..., 0]).clip(0, 1)[..., None] * (0.4 if pigment.chroma else 1)
    tint *= strongest / np.linalg.norm(tint, axis=2, keepdims=True).clip(strongest)
    dabbed = np.dstack([lightness, lab[..., 1:] + amount[..., None] * (tint - lab[..., 1:])])
    leaves = edge * (1 - _woody(darkness, 3 * unit, upright=True))  # A near trunk is as wide as a far tree.
    muted = pigment._replace(chroma=pigment.chroma * np.clip(strongest / _PIGMENTS["warm"].chroma, 0.75, 1))
    among = _among_ink(lab, bare, strokes, leaves, hue, muted, unit, rng) if pigment.chroma else dabbed
    made = among + np.interp(study.coloring.leaves, (_INK, _COLOR), (0, 1)) * (dabbed - among)
    return np.where(edge[..., None] > 0, from_lab(made.astype(np.float32)), image)


def _among_ink(
    lab: np.ndarray,
    bare: np.ndarray,
    strokes: np.ndarray,
    leaves: np.ndarray,
    hue: np.ndarray,
    pigment: _Pigment,
    unit: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return Lab in which paler leaves are clean colour and the blackest stay ink. Between the two would be rust."""
    tone, where = 1 - wide_blur(lab[..., 0], 0.4 * unit) / bare[..., 0], strokes * leaves
    if not (where > 0.5).any():
        return lab
    pale, black = np.quantile(tone[where > 0.5], (0.1, 0.95))
    rank = (tone - pale) / max(black - pale, 0.2)
    clumps = wide_blur(rank * where, 1.5 * unit) / wide_blur(where, 1.5 * unit).clip(1e-3)
    is_ink = ramp((rank + clumps) / 2 + 0.1 * mottling(tone.shape, 8 * unit, rng), _BLACKEST - 0.08, _BLACKEST + 0.08)
    is_ink = np.maximum(is_ink, ramp(tone, 0.5, 0.6) * ramp(wide_blur(tone, 3 * unit), 0.5, 0.6))
    # The painter's own touches, each a little to one side, are the dabs between them.
    rows, columns = np.indices(tone.shape, np.float32)
    shifts = (5 * unit * np.tanh(3 * mottling(tone.shape, 40 * unit, rng)) for _ in range(2))
    echo = cv2.remap(ramp(where, 0.45, 0.8), columns + next(shifts), rows + next(shifts), cv2.INTER_LINEAR)
    # The soft edge of a black stroke is as pale as a leaf, and would be a red rim.
    beside = ramp(wide_blur(is_ink * where, 1.2 * unit), 0.12, 0.4)
    amount = (
        np.maximum(ramp(strokes, 0.15, 0.7) * (1 - beside), 0.75 * echo * (1 - 0.4 * beside)) * leaves * (1 - is_ink)
    )
    thickness = (0.45 + 0.75 * rank).clip(0.2, 1.1)
    grain = lab[..., 0] - wide_blur(lab[..., 0], 0.4 * unit)
    lightness = bare[..., 0] * (1 - pigment.shade * thickness) + grain
    chroma = pigment.chroma * (0.55 + 0.45 * thickness)
    hue = hue + np.radians(14) * (0.9 - thickness) * np.sign(pigment.thinned)
    colored = np.dstack([np.maximum(lightness, lab[..., 0] - 8), chroma * np.cos(hue), chroma * np.sin(hue)])
    return lab + amount[..., None] * (colored - lab)


def _woody(darkness: np.ndarray, unit: float, upright: bool = False) -> np.ndarray:
    """From 0 among leaves to 1 on trunks and on the contours of rock, where all edges run one way; or only upwards."""
    smooth = wide_blur(darkness, 1.2 * unit)
    across, down = cv2.Sobel(smooth, -1, 1, 0), cv2.Sobel(smooth, -1, 0, 1)
    xx, yy, xy = (wide_blur(each, 5 * unit) for each in (across * across, down * down, across * down))
    # Layers of needles lie level, and trunks stand upright.
    coherence = ((xx - yy if upright else np.hypot(xx - yy, 2 * xy)) + 0.35 * (xx - yy)) / (xx + yy + 1e-6)
    return ramp(coherence, 0.4, 0.8)
