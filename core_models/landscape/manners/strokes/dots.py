"""The painter's moss dots (苔点), lifted one by one and set along new crests."""

from typing import NamedTuple

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import blur, disc, distance_to
from core_models.landscape.drawing.curves import Rng, ramp
from core_models.landscape.manners.quarry import around
from core_models.landscape.manners.strokes.underdrawing import Underdrawing
from core_models.landscape.manners.washes import without_lines
from core_models.landscape.reading.parts import resized

_LONGEST = 17
_FAINTEST = 0.3
"""The least ink by which a dot stands out."""
_FEWEST = 6
"""With fewer found, the painter makes none."""
_RUN = 3, 11
_MOST_USES, _GLANCE = 1.2, 170
"""Each dot is used so many times in a square of that side. More would look stamped."""
_MOST_COVER = 0.17
"""The share of a hill that the boxes of its dots may take."""
_SPACING = np.array([21.0, 14.0])
"""A hill has a dot to a square of between these sides."""


class Dot(NamedTuple):
    ink: np.ndarray
    """A positive density, float32 (H, W), with 0 at its edges."""
    place: complex


def dots_of(ink: np.ndarray, allowed: np.ndarray, unit: float) -> list[Dot]:
    """Return the small, plump marks that are far darker than what is round them."""
    soft = blur(ink, 0.6 * unit)
    ground = blur(-without_lines(-soft, round(6 * unit)), 2 * unit)
    contrast = soft - ground
    darkest = cv2.dilate(contrast, disc(round(3 * unit)))
    least = max(_FAINTEST, 0.8 * float(np.quantile(contrast[allowed], 0.995)))
    is_dark = ((contrast > 0.62 * darkest) & (darkest > least)).view(np.uint8)
    is_plump = cv2.morphologyEx(is_dark, cv2.MORPH_OPEN, disc(round(0.7 * unit)))
    _, marks, stats, middles = cv2.connectedComponentsWithStats(is_plump)
    dots = []
    for number, (left, top, width, height, area) in enumerate(stats.tolist()[1:], 1):
        box = Bounds(left, top, left + width, top + height).grown(round(2 * unit) + 1)
        if max(width, height) > _LONGEST * unit or area < 3 * unit**2 or not around(allowed, box).all():
            continue
        own, near = around(marks, box) == number, around(contrast, box)
        away = distance_to(own) / unit
        outline = cv2.convexHull(cv2.findNonZero(own.view(np.uint8)))
        rim = (away > 1.2) & (away < 2)
        is_convex = area > 0.92 * (cv2.contourArea(outline) + cv2.arcLength(outline, True) / 2)
        is_oval = 0.66 < area / np.prod(np.add(cv2.minAreaRect(outline)[1], 1)) < 0.92
        if is_convex and is_oval and np.quantile(near[rim], 0.8) < 0.45 * near[own].mean():
            lifted = (around(ink, box) - np.median(around(soft, box)[rim])).clip(0) * ramp(away, 1.5, 0.7)
            dots.append(Dot(lifted.astype(np.float32), complex(*middles[number])))
    return dots


def runs_of(drawing: Underdrawing, dots: list[Dot], dottedness: float, unit: float, seed: int) -> list[Dot]:
    """Return his dots in new places, in runs that gather on the higher brows. `dottedness` is in dots to a pixel."""
    crests = [line for line in drawing.lines if line.is_contour]
    if len(dots) < _FEWEST or not crests:
        return []
    heights = np.array([line.path.imag.mean() for line in crests])
    odds = np.array([(np.ptp(line.path.real) + 1) * line.loads.mean() for line in crests])
    odds *= (1.12 - ramp(heights, heights.min(), heights.max() + 1)) ** 2
    # Most of his dots touch others, and were not counted.
    count = drawing.area * np.clip(6 * dottedness, *(unit * _SPACING) ** -2)
    most_used = _MOST_USES * len(dots) * max(drawing.area / (_GLANCE * unit) ** 2, 1)
    count = min(count, most_used, _MOST_COVER * drawing.area / np.mean([dot.ink.size for dot in dots]))
    # The smallest are mostly the dark specks of broken marks, and the largest would be known again.
    dots = sorted(dots, key=lambda dot: dot.ink.sum())[len(dots) * 2 // 5 : -1 - len(dots) // 16]
    weights, placed = np.array([dot.ink.sum() for dot in dots], float), []
    chances = [crest.rng(seed + 1) for crest in crests]
    turns = np.argsort([rng.exponential() for rng in chances] / odds)
    for crest, rng in ((crests[k], chances[k]) for k in turns[: round(count / np.mean(_RUN))]):
        first, length = dots[rng.choice(len(dots), p=weights / weights.sum())], rng.integers(*_RUN)
        # Dots that were made together are of a kind.
        kin = sorted(dots, key=lambda dot: abs(dot.place - first.place))[: 2 * length]
        placed += _run([_varied(kin[k].ink, rng) for k in rng.permutation(len(kin))[:length]], crest.path, rng)
    return placed


def dotted(dots: list[Dot], area: Bounds, ratio: float) -> np.ndarray:
    ink = np.zeros((area.height, area.width), np.float32)
    for dot, place in dots:
        width, height = (max(round(side * ratio), 1) for side in dot.shape[::-1])
        box = Bounds(0, 0, width, height).moved(
            round(ratio * place.real - width / 2), round(ratio * place.imag - height / 2)
        )
        if not (seen := box.clipped(area)).is_empty:
            part = ink[seen.inside(area).slices]
            np.maximum(part, resized(dot, (width, height))[seen.inside(box).slices], out=part)
    return ink


def _varied(dot: np.ndarray, rng: Rng) -> np.ndarray:
    """Return a dot as the next jab of the brush might leave it."""
    # Those that can be lifted are the short ones, as the long ones run into others.
    height, width = dot.shape
    longer = 1 + (0.85 if 0.8 < height / width < 1.3 else 0.2) * rng.random() ** 1.5
    dot = cv2.resize(dot, (width, round(longer * height)), interpolation=cv2.INTER_CUBIC)
    dot = np.pad(dot[:, :: rng.choice((-1, 1))], 1) * np.float32(rng.uniform(0.95, 1.25))
    middle = dot.shape[1] / 2 - 0.5, len(dot) / 2 - 0.5
    turn = cv2.getRotationMatrix2D(middle, rng.normal(0, 9), rng.uniform(0.85, 1.15))
    return cv2.warpAffine(dot, turn, dot.shape[::-1], flags=cv2.INTER_CUBIC).clip(0)


def _run(inks: list[np.ndarray], crest: np.ndarray, rng: Rng) -> list[Dot]:
    """Jab dots across a crest. They spread along it and spill down the face, but do not pile up."""
    (height, width), middle = np.mean([ink.shape for ink in inks], 0) - 2, rng.choice(crest)
    run: list[Dot] = []
    for turn, ink in enumerate(inks):
        across = middle.real + rng.normal(0, 0.35 * width * (1 + turn) ** 0.7, 6)
        places = crest[np.abs(crest.real - across[:, None]).argmin(1)]
        places = places[np.abs(places - middle) < 1.3 * max(width, height)]  # Down a cliff they would be a necklace.
        places += 1j * height * (rng.exponential(0.08 + 0.13 * turn, len(places)) - 0.1)
        if width > 1.3 * height:  # Level dabs are piled up, as far firs are.
            places = middle + 0.15 * (across - middle.real) - 0.55j * height * (turn - 2)
        apart = places[:, None] - [dot.place for dot in run]
        if len(free := places[(np.hypot(apart.real / width, apart.imag / height) > 0.5).all(1)]):
            run.append(Dot(ink, free[0]))
    return run
