"""A painter's own peaks, slopes and boulders, each cut out along its contour and fading away below."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import blur, disc, distance_to
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.manners.washes import density_of, ripples_of, stains_of, without_lines
from core_models.landscape.painting.sheet import LUMA
from core_models.landscape.reading import Part

CELL = 4
"""Forms are found, and fitted to an outline, on a grid of this many canvas pixels."""
WINDOW = Bounds(-76, -16, 76, 96)
"""Every form lies within this box about the top of its crest."""
_RADII = 72, 50, 30
_SLOPES = 0.15, 0.55, 1.1, 2.4
"""How steeply a crest falls to either side."""
_POINTS, _LEEWAY = 48, 9
"""A contour is followed at so many points, and this far to either side of the crest that was looked for."""
_MOST = 360
_MOSS = 7
"""A stroke that reaches farther above a contour belongs to something behind it."""
_PALING = 0.42
"""The share of its paint that a form loses at its foot."""
_LEAST_ROCK = 0.8
"""The share of a form that must be rock. Trees and water count against it."""


@dataclass(frozen=True, eq=False)
class Form:
    x: int
    y: int
    """The top of its crest on the palette's sheet."""
    cover: np.ndarray
    """float32 in 0-1, over `WINDOW`."""
    load: np.ndarray
    """Likewise, the share of its paint that is used. It pales towards its foot, so that the next stands out."""
    flanks: np.ndarray
    """Likewise, where it ends to either side with no contour. In the open, it would look cut off there."""
    steepness: float
    """The mean angle of its two sides, in radians."""
    clarity: float
    """Up to 1: how far a contour of the painter's runs all along its edge, and stands out from the strokes within."""

    @cached_property
    def core(self) -> np.ndarray:
        """Like `cover`: 0 along its edge, and 1 inside."""
        return ramp(distance_to(self.cover < 0.1), 2, 4.5)

    @cached_property
    def depth(self) -> float:
        """How far below its top its middle lies."""
        return float(np.average(np.arange(WINDOW.top, WINDOW.bottom), weights=self.cover.sum(1)))


class _Crest(NamedTuple):
    """A shape to look for. Its points and their upward normals are complex."""

    radius: int
    points: np.ndarray
    normals: np.ndarray

    @staticmethod
    def of(radius: int, left: float, right: float) -> "_Crest":
        across = np.linspace(-radius, radius, 400)
        line = across + 1j * np.where(across < 0, left, right) * np.abs(across)
        line = line.real + 1j * blur(line.imag[None], 30)[0]
        line = line[_reach(line, radius) < 1]
        lengths = np.append(0, np.abs(np.diff(line)).cumsum())
        points = np.interp(np.linspace(0, lengths[-1], _POINTS), lengths, line)
        return _Crest(radius, points, -1j * np.gradient(points) / np.abs(np.gradient(points)))


def find_forms(on_white: np.ndarray, parts: np.ndarray) -> list[Form]:
    """Return the clearest forms of paint divided by its paper, (H, W, 3). None holds writing, a hut or a stain."""
    if not (is_rock := parts == Part.ROCK).any():
        return []
    unwanted = (parts >= Part.WRITING) | stains_of(on_white, is_rock)
    # Often only a part of a hut is read as one.
    banned = (distance_to(unwanted) <= 3) | (distance_to(parts == Part.THINGS) <= 12)
    edges, turning = _edges(blur(density_of(on_white), 1), banned)
    edges = np.tanh(edges / max(float(np.quantile(edges[is_rock], 0.9)), 0.15))
    worth = is_rock - 3 * (ripples_of(on_white) + (parts == Part.TREES) + banned)
    worth, aligned = _cells(worth.astype(np.float32)), [_cells(edges * each) for each in (turning.real, turning.imag)]
    grey = blur(on_white @ LUMA, 0.5)
    dots = ramp(1 - grey / without_lines(grey, 4).clip(0.02), 0.14, 0.3) * ~banned
    crests = [_Crest.of(r, *slopes) for r in _RADII for slopes in product(_SLOPES, repeat=2) if sum(slopes) > r / 55]
    forms: list[Form] = []
    for radius in _RADII:
        sized = [crest for crest in crests if crest.radius == radius]
        scores = np.array([_scores(crest, aligned, worth) for crest in sized])
        best, which = scores.max(0), scores.argmax(0)
        for _ in range(_MOST // len(_RADII)):
            row, column = np.unravel_index(best.argmax(), best.shape)
            if best[row, column] < -0.5:
                break
            cv2.circle(best, (int(column), int(row)), round(0.55 * radius / CELL) + 1, (-1,), cv2.FILLED)
            forms.append(
                _cut(sized[which[row, column]], int(column) * CELL, int(row) * CELL, edges, turning, dots, banned)
            )
    return [form for form in forms if form.cover.sum() > 200]


def around(image: np.ndarray, x: int, y: int, box: Bounds = WINDOW) -> np.ndarray:
    """Return `box` about a pixel, with zeros where it overhangs the image."""
    area = box.moved(x, y)
    part, shared = np.zeros((area.height, area.width, *image.shape[2:]), image.dtype), area.clipped(Bounds.of(image))
    if not shared.is_empty:
        part[shared.inside(area).slices] = image[shared.slices]
    return part


def _edges(density: np.ndarray, banned: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the strength of lines and steps, and their normal as a unit complex number at twice its angle."""
    across, down = (cv2.Sobel(density, -1, *way) for way in ((1, 0), (0, 1)))
    tensor = [blur(each.sum(2), 1.2) for each in (across * across - down * down, 2 * across * down)]
    strength = np.hypot(*tensor)
    return np.sqrt(strength) * ~banned, (tensor[0] + 1j * tensor[1]) / (strength + np.float32(1e-9))


def _cells(image: np.ndarray) -> np.ndarray:
    return blur(image, 0.6 * CELL)[::CELL, ::CELL]


def _reach(points: np.ndarray, radius: int) -> np.ndarray:
    """From 0 in the middle of a form to 1 where it has faded away."""
    return np.hypot(points.real, (points.imag - 0.35 * radius) / 0.95) / radius


def _grid(step: int) -> np.ndarray:
    return np.add.outer(1j * np.arange(WINDOW.top, WINDOW.bottom, step), np.arange(WINDOW.left, WINDOW.right, step))


def _beneath(line: np.ndarray, step: int) -> np.ndarray:
    """Return what of `WINDOW` lies under a line that runs from left to right, as float32 with pixels this large."""
    outline = np.append(line, [line[-1] + 200, line[-1] + 200 + 200j, line[0] - 200 + 200j, line[0] - 200])
    corners = (outline - complex(*WINDOW[:2])) / step
    mask = np.zeros((WINDOW.height // step, WINDOW.width // step), np.uint8)
    cv2.fillPoly(mask, [(16 * np.column_stack([corners.real, corners.imag])).astype(np.int32)], (255,), cv2.LINE_AA, 4)
    return mask / np.float32(255)


def _scores(crest: _Crest, aligned: list[np.ndarray], worth: np.ndarray) -> np.ndarray:
    """Return how well the painter's edges follow this crest at each cell, or -1 where what lies under it is no rock."""
    anchor = -WINDOW.left // CELL, -WINDOW.top // CELL
    body = _beneath(crest.points, CELL) * (_reach(_grid(CELL), crest.radius) < 0.9)
    turning, cells = np.zeros(body.shape, np.complex64), (crest.points - complex(*WINDOW[:2])) / CELL
    np.add.at(turning, (cells.imag.round().astype(int), cells.real.round().astype(int)), crest.normals**2 / _POINTS)
    # Strokes that only run the same way as the crest, all over, are texture.
    turning -= 0.7 * turning.sum() * body / body.sum()
    along, athwart, rock = (
        cv2.filter2D(image, -1, np.ascontiguousarray(kernel), anchor=anchor, borderType=cv2.BORDER_CONSTANT)
        for image, kernel in zip((*aligned, worth), (turning.real, turning.imag, body / body.sum()), strict=True)
    )
    return np.where(rock > _LEAST_ROCK, along + athwart + 0.3 * rock, -1)


def _cut(
    crest: _Crest, x: int, y: int, edges: np.ndarray, turning: np.ndarray, dots: np.ndarray, banned: np.ndarray
) -> Form:
    """Follow the painter's contour near a crest. Where there is none, the form's edge is soft."""
    offsets = np.linspace(-1, 1, 2 * _LEEWAY + 1) * _LEEWAY * (crest.radius / _RADII[1]) ** 0.5
    tried = crest.points[:, None] + crest.normals[:, None] * offsets
    rows = (tried.imag + y).round().astype(int).clip(0, len(edges) - 1)
    columns = (tried.real + x).round().astype(int).clip(0, edges.shape[1] - 1)
    agreement = (turning[rows, columns] * crest.normals[:, None].conj() ** 2).real
    strengths = edges[rows, columns] * (0.7 + 0.3 * agreement)
    path = np.arange(_POINTS), _best_path(strengths)
    line, strength = tried[path] + 1.6 * crest.normals, blur(strengths[path][None].astype(np.float32), 2)[0]
    line[1:-1] = (line[:-2] + 2 * line[1:-1] + line[2:]) / 4
    grid, beneath = _grid(1), _beneath(line, 1)
    softness = 1 - np.interp(grid[0].real, np.maximum.accumulate(line.real), ramp(strength, 0.2, 0.55))
    depth = distance_to(beneath < 0.5)
    cover = beneath * ramp(depth + 1, 0, 1.5 + 5 * softness)
    # Moss dots and the contour itself are taken whole, where the cut would slice them.
    marks = cv2.connectedComponents(((ink := around(dots, x, y)) * (1 - beneath) > 0.02).view(np.uint8))[1]
    outside = distance_to(beneath > 0.5)
    whole = np.isin(marks, np.setdiff1d(marks[outside < 1.5], np.append(marks[outside > _MOSS], 0)))
    cover = np.maximum(cover, ink * cv2.dilate(whole.view(np.uint8), disc(1)))
    faded = ramp(_reach(grid, crest.radius), 0.66, 1)
    flanks = (cover * 4 * faded * (1 - faded) * (1 - ramp(grid.imag / crest.radius, 0.45, 0.75))).astype(np.float32)
    cover *= 1 - faded
    uncut = cover.sum()
    cover *= ramp(distance_to(~around(~banned, x, y)), 0, 8)
    busy = (around(edges, x, y) * cover).sum() / (cover.sum() + 1)
    # Level strokes just under a crest are the water or the terrace behind it.
    upper = around(edges, x, y) * cover * (depth > 4) * (grid.imag < 0.4 * crest.radius)
    level = -(upper * around(turning, x, y).real).sum() / (upper.sum() + 1)
    clarity = np.quantile(strength, (0.15, 0.5)).mean() - 0.5 * busy - 1.2 * max(level - 0.2, 0)
    clarity -= 12 * (1 - cover.sum() / (uncut + 1e-3))  # The picture's edge would be a ruled line.
    load = 1.05 - _PALING * ramp(depth, 0.12 * crest.radius, 0.75 * crest.radius)
    steepness = float(np.abs(np.angle(1j * crest.normals)).mean())
    return Form(x, y, blur(cover.astype(np.float32), 0.5) * (cover > 0), load, flanks, steepness, float(clarity))


def _best_path(strengths: np.ndarray) -> np.ndarray:
    """Return the column in each row of the strongest path from the first row to the last. Swerving costs."""
    columns = np.arange(strengths.shape[1])
    cost, total, choices = 0.06 * np.subtract.outer(columns, columns) ** 2.0, strengths[0], []
    for row in strengths[1:]:
        choices.append((total - cost).argmax(1))
        total = row + (total - cost).max(1)
    path = [int(total.argmax())]
    for choice in reversed(choices):
        path.append(int(choice[path[-1]]))
    return np.array(path[::-1])
