"""Brings a garment's edge to the hands that lie on it. The probability of skin is a blur, and so is SAM's hole."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.ndimage import binary_fill_holes

from core_models.bounds import Bounds
from core_models.colorize.hints import Point
from core_models.colorize.regions.mask import (
    Mask,
    combined,
    grid_size,
    lightness_in,
    resampled,
    softened,
    to_cells,
    without_scraps,
)
from core_models.colorize.regions.outline import Outline
from core_models.colorize.regions.removal import depth_in
from core_models.imaging import Picture
from core_models.imaging.filters import disc, distance_to
from core_models.repair.frame import Frame


@dataclass(frozen=True)
class _Tuning:
    """Chosen by eye, on old portraits, groups and a street. A spot's size is the square root of its area."""

    least_skin: float = 0.2
    over_garment: float = 2
    """A spot has at least the probability of skin above, and this many times the garment's median."""
    least_peak: float = 0.3
    on_skin: float = 0.6
    """A click with this share of a spot's probability is on skin too."""
    least_contrast: float = 12
    """In L*. A hand that differs from the cloth by more is told from it by tone."""
    cloth_side: float = 0.5
    """How far from the cloth's tone towards the hand's a cell is still cloth."""
    parted: float = 0.35
    """SAM has found the edge of a hand if it took less than this share of it."""
    reach: float = 0.9
    """How far from a hand cloth is taken back, in sizes of its spot."""
    hollow: float = 0.2
    """The radius of the widest hollow that is a hole in a region, as a share of the square root of its area."""
    like_click: float = 13
    """In L*. A click in a hole fills what differs from it by less."""


_TUNING = _Tuning()
_CELLS = 400**2


def fitted_to_hands(
    mask: Mask,
    click: Point,
    picture: Picture,
    belief: Outline,
    faces: Sequence[Frame],
    *,
    cuts: bool,
    beside: Mask | None = None,
) -> Mask:
    """Return a mask with the cloth round each hand and, if it `cuts`, without the skin that the click is not on.

    `belief` is the probability of skin. `beside` is the region that the mask will join: a hand may lie between them.
    """
    view = mask.bounds.grown(max(mask.bounds.width, mask.bounds.height) // 6).clipped(belief.view)
    size = grid_size(view, _CELLS)
    if not (inside := mask.over(view, size) > 127).any():
        return mask
    odds = resampled(belief.logits, belief.view, view, size)
    if not (spots := list(_spots(odds, inside, belief.at(click)))):
        return without_scraps(mask, click) if cuts else mask
    garment = inside | (beside.over(view, size) > 127) if beside else inside
    lightness = lightness_in(picture, view, size)
    tones, hollows = cv2.GaussianBlur(lightness, (0, 0), 0.7), _hollows(garment)
    skin, cloth = np.zeros_like(inside), np.zeros_like(inside)
    heads = [Mask(face.bounds(0.6), np.full((1, 1), 255, np.uint8)).over(view, size) > 0 for face in faces]
    for spot in spots:
        near = distance_to(spot) < _TUNING.reach * np.sqrt(spot.sum())
        if not (around := near & garment & ~spot).any():
            continue
        core = spot & (odds >= np.median(odds[spot]))
        if any((head & core).any() for head in heads):  # Tone cannot tell: half of a face may lie in shadow.
            skin |= spot & cuts
            continue
        # The blur takes in cloth, so the hand's own tone is the quartile further from the cloth's.
        own = np.median(tones[around])
        contrast = max(np.quantile(tones[core], (0.25, 0.75)) - own, key=abs)
        if abs(contrast) > _TUNING.least_contrast:
            is_cloth = (tones - own) / contrast < _TUNING.cloth_side
            spot = binary_fill_holes(cv2.morphologyEx((spot & ~is_cloth).astype(np.uint8), cv2.MORPH_CLOSE, disc(1)))
            if spot.any() and (hollows | garment)[spot].mean() > 0.5:
                cloth |= near & hollows & is_cloth & (abs(tones - own) < abs(contrast)) & ~spot
        if cuts and (spot & inside).sum() > _TUNING.parted * spot.sum():
            skin |= spot
    parts = [(mask, False)]
    if (cloth := _joined_to(cloth & ~skin, garment)).any():
        seam = garment & (cv2.dilate(cloth.astype(np.uint8), disc(3)) > 0)
        parts.append((softened(view, lightness, cloth | seam, 1), False))
    if (skin & inside).any():
        parts.append((softened(view, lightness, skin, 1), True))
    if (result := combined(parts)) is None:
        return mask
    return without_scraps(result, click) if cuts else result


def hole_at(point: Point, region: Mask, picture: Picture) -> Mask | None:
    """Return what has the tone of a point in a hole of the region, as far as that hole goes. None if it is in none."""
    view = region.bounds.grown(2).clipped(Bounds.of(picture.pixels))
    size = grid_size(view, _CELLS)
    inside = region.over(view, size) > 127
    if Outline(view, hollows := _hollows(inside)).at(point) <= 0:
        return None
    lightness, (column, row) = lightness_in(picture, view, size), to_cells(point, view, size).astype(int)
    tones = cv2.medianBlur(lightness, 5)
    is_like = hollows & (abs(tones - tones[row, column]) < _TUNING.like_click)
    is_like &= abs(lightness - tones[row, column]) < 3 * _TUNING.like_click  # The median rounds off fingertips.
    is_like[row, column] = True
    pieces = cv2.connectedComponents(is_like.astype(np.uint8))[1]
    hole = pieces == pieces[row, column]
    return softened(view, lightness, hole | (inside & (cv2.dilate(hole.astype(np.uint8), disc(3)) > 0)), 1)


def _spots(odds: np.ndarray, inside: np.ndarray, clicked: float) -> Iterator[np.ndarray]:
    level = max(_TUNING.least_skin, _TUNING.over_garment * float(np.median(odds[inside])), clicked / _TUNING.on_skin)
    spots = cv2.connectedComponents((odds > level).astype(np.uint8))[1]
    return (spots == each for each in np.unique(spots[odds > _TUNING.least_peak]) if each)


def _hollows(inside: np.ndarray) -> np.ndarray:
    """Return the holes and narrow bays of a boolean shape."""
    radius = _TUNING.hollow * np.sqrt(inside.sum())
    margin = int(radius) + 2
    closed = depth_in(distance_to(np.pad(inside, margin)) <= radius) > radius + 1
    return closed[margin:-margin, margin:-margin] & ~inside


def _joined_to(cells: np.ndarray, body: np.ndarray) -> np.ndarray:
    pieces = cv2.connectedComponents(cells.astype(np.uint8))[1]
    return cells & np.isin(pieces, pieces[distance_to(body) < 2])
