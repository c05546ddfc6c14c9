"""Turning foliage warm, cool or neutral, touch by touch. Every stroke stays where it is.

Each dab of the brush is laid again in one pigment, as thick as the dab was dark, but some stay ink. Lines stay ink too,
and where they crowd into needles or outlined leaves, colour is dabbed among them. Images are float32 RGB in 0-1.
"""

from typing import NamedTuple

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import disc, wide_blur
from core_models.imaging.picture import as_float
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.editing.edits import Foliage
from core_models.landscape.editing.shapes import carried_on, depth_in, lengthened, mottling, soft, touches_of
from core_models.landscape.editing.study import Study
from core_models.landscape.reading.parts import Part, resized, size_with_area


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
_VIVID = 34
"""A painting whose strongest chroma is less than this gets its pigments dulled with ink."""
_FAINTEST = 0.4
"""On rock, a stroke of less optical density than this is the rock's own, and no moss dot or treetop."""
_PALEST = 0.56
"""On a darker silk than this, pigment is given body, as the mineral colours have."""


def recolored(
    study: Study, area: Bounds, image: np.ndarray, mask: np.ndarray, foliage: Foliage, seed: int, strength: float = 1
) -> np.ndarray:
    """Return `image`, an area of the painting, with the foliage under the mask in new colours. The rest stays exact."""
    if not mask.any():
        return image
    unit, rng, paper = study.unit, np.random.default_rng(seed), study.paper(area)
    # The ground is what shows between the leaves. A solid crown has none, so its surroundings stand in.
    smooth = wide_blur(image, 0.5 * unit)
    near = wide_blur(cv2.morphologyEx(smooth, cv2.MORPH_CLOSE, disc(round(4 * unit))), unit).clip(0.02)
    around = carried_on(near, ~mask, 12 * unit) if not mask.all() else paper
    solid = ramp(1 - near.mean(2) / around.mean(2), 0.12, 0.3)[..., None]
    ground = near + solid * (0.92 * around - near)
    density = np.log(ground.mean(2) / image.mean(2).clip(0.02))
    inked = density[mask & (density > 0.15)]
    full = max(float(np.quantile(inked, 0.75)), 0.2) if inked.size else 0.2
    depth = wide_blur(density, 0.5 * unit) / full
    is_faint = (study.original.within(area).parts == Part.ROCK) & (full * depth < _FAINTEST)
    inside = ramp(depth_in(mask), 0, 2 * unit)
    # What stays ink must not keep the colour of an earlier season.
    faded = (np.abs(image - as_float(study.original.within(area).pixels)).max(2) > 1e-3) | (foliage == "neutral")
    grey = paper * (image.mean(2) / paper.mean(2))[..., None]
    image = image + (faded * inside * ramp(wide_blur(depth, unit), 0.05, 0.3))[..., None] * (grey - image)
    if foliage == "neutral":
        return image

    palette, touches = _PALETTES[foliage], touches_of(depth, unit)
    weight = depth.clip(0.01) ** 2

    def of_touch(values: np.ndarray) -> np.ndarray:
        sums = np.bincount(touches.ravel(), (values * weight).ravel())
        return (sums / np.bincount(touches.ravel(), weight.ravel()).clip(1e-6)).astype(np.float32)[touches]

    def by_chance() -> np.ndarray:
        return rng.standard_normal(touches.max() + 1, np.float32)[touches]

    # A rock's contour is pale and alone, and a trunk runs on upright. Neither is a leaf.
    crowded = ramp(wide_blur(depth.clip(0, 1), 3.5 * unit), 0.22, 0.42)
    woody = _woody(depth, unit)
    woody = np.maximum(woody, _underfoot(mask, study.original.within(area).parts, unit))
    leaf = ramp(
        of_touch(np.maximum(ramp(depth, 0.3, 0.6), crowded * 0.8) * inside * (1 - woody) * ~is_faint), 0.35, 0.5
    )
    contrast = np.log(near.mean(2) / smooth.mean(2).clip(0.02)) / full
    blackness = of_touch((contrast + depth) / 2)
    # Each crown has its accents: the blackest tree of a grove does not take them all.
    blackness += 0.2 * by_chance() - 0.8 * wide_blur(blackness * weight, 10 * unit) / wide_blur(weight, 10 * unit)
    leaves = (leaf > 0.5) & (depth > 0.3)
    if not leaves.any():
        return image
    chosen = leaf * (blackness < np.quantile(blackness[leaves], 1 - palette.ink**strength))

    def of_crown(values: np.ndarray, reach: float) -> np.ndarray:
        ink = ramp(depth, 0.2, 0.6) * mask + np.float32(1e-4)
        return wide_blur(values * ink, reach * unit) / wide_blur(ink, reach * unit)

    # A leaf is among leaves. One that is alone is a knot, a root or a crack in the rock.
    chosen *= ramp(of_touch(of_crown(leaf, 9)), 0.33, 0.45)
    # Where wet strokes have run together, as in a fir, the crown is tinted as one, or stays ink as one.
    merged = ramp(
        of_crown(cv2.morphologyEx(ramp(depth, 0.25, 0.45), cv2.MORPH_OPEN, disc(round(3.5 * unit))), 7), 0.25, 0.5
    )
    level = of_crown(_level(depth.clip(0, 1), unit), 8)
    is_fir = ramp(level, 0.08, 0.25) * ramp(wide_blur(depth.clip(0, 1), 6 * unit), 0.2, 0.35)
    merged = np.maximum(merged, is_fir)
    tint = 0.7 * ramp(of_crown(depth, 9), 1.05, 0.7) * ramp(of_crown(leaf, 12), 0.1, 0.4) * ~is_faint
    tint *= np.maximum(
        ramp(of_crown(woody, 5), 0.45, 0.2) * ramp(level, -0.25, -0.05), is_fir
    )  # Or it is a broad trunk.
    colored = (
        wide_blur(chosen + merged * (tint - chosen), 0.4 * unit) * inside * ramp(woody * (1 - 0.4 * is_fir), 0.9, 0.5)
    )
    # A painter keeps to one pigment for a tree, and dips into the next now and then.
    trees = cv2.resize(mottling((len(mask) // 2 + 1, mask.shape[1]), 30 * unit, rng), mask.shape[::-1])
    choice = (
        0.5
        + 0.2 * of_touch(trees - trees[mask].mean())
        + 0.17 * by_chance() * (1 - merged)
        - 0.2 * (of_touch(depth).clip(max=1.2) - 0.7)
    )
    stops = np.linspace(0, 1, len(palette.pigments))
    pigment = np.dstack([np.interp(choice, stops, each) for each in np.transpose(palette.pigments)]).astype(np.float32)
    dulled = np.interp(study.strongest_chroma, (_VIVID / 2, _VIVID), (0.3, 0.15))
    pigment = wide_blur(pigment + np.float32(dulled) * (pigment.mean(2, keepdims=True) - pigment), 0.4 * unit)

    # What is finer than a dab keeps part of its ink: needles, veins, outlines and the grain of the stroke.
    body = cv2.morphologyEx(depth, cv2.MORPH_OPEN, disc(max(round(0.9 * unit), 1))).clip(0)
    lines = 0.45 * full * (depth - 0.6 * body).clip(0) + 0.7 * (density - full * depth)
    enclosed = ramp(cv2.morphologyEx(depth, cv2.MORPH_CLOSE, disc(round(2 * unit))), 0.25, 0.55) * crowded
    thickness = np.maximum(np.tanh(1.25 * (body + depth.clip(0)) / 2), 0.55 * enclosed * (1 - solid[..., 0] * 0.5))
    cover = ramp(thickness, 0.08, 0.45)[..., None]
    light = paper.mean(2, keepdims=True)
    light = light + (_PALEST - light).clip(0) * ramp(thickness, 0.1, 0.8)[..., None]
    shade = np.sqrt((ground.mean(2) / paper.mean(2)).clip(max=1))[..., None]
    base = light * shade * (paper / paper.mean(2, keepdims=True)) ** np.float32(0.6)
    made = base * np.exp(-(strength**0.5) * pigment * thickness[..., None] - lines[..., None])
    return image + colored[..., None] * cover * (made - image)


def _woody(depth: np.ndarray, unit: float) -> np.ndarray:
    """From 0 among leaves to 1 on trunks, limbs and contours: ink that runs on, is narrow, and does not lie level."""
    small = resized(depth.clip(0, 1), size_with_area(depth, depth.size / unit**2))
    runs = np.zeros_like(small)
    for blur, length, width, leans in ((0.5, 15, 6, range(-60, 61, 15)), (0.9, 27, 9, range(-20, 21, 10))):
        smooth = wide_blur(small, blur)
        for lean in leans:
            along = cv2.morphologyEx(smooth, cv2.MORPH_OPEN, _line(length, lean))
            runs = np.maximum(runs, cv2.morphologyEx(along, cv2.MORPH_TOPHAT, _line(width, lean + 90)))
    # The trunk of a far fir is hidden by level strokes, which make it seem one column.
    level, smooth = _level(small, 1), wide_blur(small, 0.5)
    twigs = np.zeros_like(small)
    for lean in range(-90, 90, 15):
        along = cv2.morphologyEx(smooth, cv2.MORPH_OPEN, _line(12, lean))
        twigs = np.maximum(twigs, cv2.morphologyEx(along, cv2.MORPH_TOPHAT, _line(3, lean + 90)))
    twigs = ramp(cv2.dilate(twigs, disc(1)), 0.25, 0.42) * ramp(wide_blur(small, 5), 0.6, 0.45)
    woody = np.maximum(ramp(runs, 0.18, 0.38) * ramp(level, 0.1, -0.1), ramp(level, -0.45, -0.7))
    return resized(np.maximum(woody, twigs), depth.shape[::-1])


def _level(depth: np.ndarray, unit: float) -> np.ndarray:
    """From -1 where all strokes are upright to 1 where all lie level."""
    smooth = wide_blur(depth, 0.7 * unit)
    across, down = (wide_blur(cv2.Sobel(smooth, -1, *way) ** 2, 4 * unit) for way in ((1, 0), (0, 1)))
    return (down - across) / (down + across + 1e-6)


def _underfoot(mask: np.ndarray, parts: np.ndarray, unit: float) -> np.ndarray:
    """From 0 to 1 on what trees stand on, with its roots and moss: the rock at the bottom of the mask."""
    is_rock = parts == Part.ROCK
    below = lengthened(mask & (parts == Part.TREES), len(mask)) & is_rock
    ground = lengthened((below & ~lengthened(~is_rock[::-1], round(25 * unit))[::-1])[::-1], round(12 * unit))[::-1]
    return soft(ground, 2 * unit)


def _line(reach: int, lean: float) -> np.ndarray:
    """Return a kernel that is a line through its middle, so many degrees from upright."""
    x, y = (round(reach * each(np.radians(lean))) for each in (np.sin, np.cos))
    half = cv2.line(np.zeros((2 * reach + 1,) * 2, np.uint8), (reach, reach), (reach + x, reach + y), (1,))
    return np.maximum(half, half[::-1, ::-1])
