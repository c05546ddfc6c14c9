"""Ranges that touch in a flat map are told apart by the notch where one's crest runs in under the other's foot."""

import cv2
import numpy as np

from core_models.landscape.drawing.curves import resampled, xy
from core_models.landscape.drawing.outlines import box_of, is_a_line, mask_of, outlines_of

_LEAST_SHARE = 0.04
"""A cut that would leave a part with less than this share of the area is not made."""
_MOST_CUTS = 4


def separate_ranges(outline: np.ndarray, cuts: int = _MOST_CUTS) -> list[np.ndarray]:
    """Return the outlines of the mountains that a piece of rock is made of, from far to near. They overlap."""
    notches = _notches(outline) if cuts else []
    for notch in notches:
        if parts := _cut(outline, notch, _hidden_crest(outline, notch, notches)):
            return [mountain for part in parts for mountain in separate_ranges(part, cuts - 1)]
    return [outline]


def _notches(outline: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """Each notch's tip, and the way that the crest under it runs in, from the lowest notch up."""
    from scipy.ndimage import maximum_filter1d  # SciPy is slow to import.

    depth = max(0.05 * np.ptp(outline, axis=0).min(), 14)
    if len(outline) < 7 or np.ptp(outline, axis=0).min() < 3 * depth:
        return []
    ring = np.roll(outline, -int(outline[:, 0].argmin()), axis=0)
    ring = resampled(np.vstack([ring, ring[:1]]).astype(float), int(cv2.arcLength(outline, True) / 2))
    found = []
    for side in (-1, 1):
        inwards = side * ring[:, 0]
        is_tip = (inwards == maximum_filter1d(inwards, 2 * int(depth) + 1, mode="wrap")) & (
            inwards > np.roll(inwards, 1)
        )
        for index in np.flatnonzero(is_tip):
            tip, legs = ring[index], ring[(index + np.array([-1, 1]) * int(depth)) % len(ring)]
            is_deep = (side * (tip - legs)[:, 0]).min() > 0.5 * depth
            if is_deep and cv2.pointPolygonTest(outline, (tip + xy(4 * side, 0)).tolist(), False) > 0:
                way = tip - legs[legs[:, 1].argmax()]
                found.append((tip, xy(side, np.clip(way[1] / (abs(way[0]) + 1), -1.5, -0.2))))
    return sorted(found, key=lambda notch: -notch[0][1])


def _hidden_crest(
    outline: np.ndarray, notch: tuple[np.ndarray, np.ndarray], notches: list[tuple[np.ndarray, np.ndarray]]
) -> np.ndarray:
    """Carry the crest on over a summit, to a notch that faces it or else down until it leaves the rock."""
    tip, way = notch
    width, height = np.ptp(outline, axis=0)
    facing = [other for other, back in notches if back[0] != way[0] and (other - tip)[0] * way[0] > 0]
    facing = [other for other in facing if abs((other - tip)[1]) < 0.6 * abs((other - tip)[0]) + 10]
    if facing:
        end = min(facing, key=lambda other: abs(other[0] - tip[0]))
        rise = min(-0.4 * way[1] * abs(end[0] - tip[0]), 0.14 * height)
        along = np.linspace(0, 1, 9)[:, None]
        arch = tip + along * (end - tip) - xy(0, rise) * np.sin(np.pi * along) ** 1.2
        return np.vstack([tip - xy(4 * way[0], 0), arch, end + xy(4 * way[0], 0)])
    if (saddle := _saddle(outline, tip, way)) is not None:
        along = np.linspace(0, 1, 9)[:, None]
        arch = tip + (saddle - tip) * np.hstack([along, 1 - (1 - along) ** 1.8])
        return np.vstack([tip - xy(4 * way[0], 0), arch, saddle + xy(3 * way[0], -6)])
    run, steepness = 0.1 * height / (1 - way[1]), max(-way[1], 0.35)
    steps = np.array([(0, 0), (1, way[1]), (1.6, 1.25 * way[1]), (2.3, way[1]), (4, 0.3 * steepness)])
    line = tip + steps * xy(way[0], 1) * run
    return np.vstack([tip - xy(4 * way[0], 0), line, line[-1] + xy(way[0], 0.7 * steepness) * width])


def _saddle(outline: np.ndarray, tip: np.ndarray, way: np.ndarray) -> np.ndarray | None:
    """The sharpest dip in the skyline that a hidden crest could rise to, where it comes out from before the other."""
    corners = cv2.approxPolyDP(outline, 2.5, True)[:, 0] @ [1, 1j]
    before, after = corners - np.roll(corners, 1), np.roll(corners, -1) - corners
    # An outline runs anticlockwise, so along the skyline it runs to the left, and turns clockwise in a dip.
    turns, ahead = np.angle(after / before) * (before.real + after.real < 0), corners - complex(*tip)
    run = ahead.real * way[0]
    turns *= (-ahead.imag > 0.1 * run) & (-ahead.imag < -1.2 * way[1] * run)
    return xy(corners.real[turns.argmax()], corners.imag[turns.argmax()]) if turns.max() > 0.5 else None


def _cut(outline: np.ndarray, notch: tuple[np.ndarray, np.ndarray], crest: np.ndarray) -> list[np.ndarray]:
    """The rock above and below a crest. The upper part goes on behind the lower, as far down as the notch."""
    box = box_of(outline)
    whole = mask_of(outline, box)
    parted = cv2.polylines(whole.copy(), [(crest - box[:2]).round().astype(np.int32)], False, 0, 2)
    parts = [part for part in outlines_of(parted, box[:2]) if cv2.contourArea(part) > _LEAST_SHARE * whole.sum()]
    if len(parts) != 2 or any(map(is_a_line, parts)):
        return []
    under = (crest[len(crest) // 3] + xy(0, 4)).tolist()
    near = max(parts, key=lambda part: cv2.pointPolygonTest(part, under, True))
    behind = whole & ~mask_of(near, box)
    level = int(notch[0][1]) - box.top
    behind[:level] = whole[:level]
    return [max(outlines_of(behind, box[:2]), key=cv2.contourArea), near]
