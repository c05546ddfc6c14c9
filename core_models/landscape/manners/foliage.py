"""A painter's own foliage: a stretch of a crown is lifted off its paper, touch by touch, and set on a drawn tree."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import blur, disc, distance_to, wide_blur
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.drawing.marks import Figure, rasterize_figures
from core_models.landscape.drawing.marks.figure import Kind
from core_models.landscape.manners.palette import Palette
from core_models.landscape.manners.pieces import Piece
from core_models.landscape.manners.quarry import grid_of, sampled
from core_models.landscape.manners.washes import without_lines
from core_models.landscape.painting.sheet import LUMA, scaled
from core_models.landscape.reading import Part

_LEAST = 30**2
"""With less good foliage than this in the paintings, trees keep their drawn leaves."""
_TRIED, _PROBES = 200, 60
"""So many places are tried for a spray, each at so many points."""
_RADII, _SIZES = (8, 40), (0.88, 1)
"""On crowns of these radii, the painter's leaves are this large."""
_SMALLEST = 11
"""A crown of a smaller radius keeps its drawn leaves. The painter's would make it a clump with no trunk."""
_SPRAY = 850
"""A crown is lifted in sprays of about this many pixels, as the paintings seldom have a whole one that fits."""
_GROVE = 45
"""The sprays of one crown come from within about this distance, so they are of one kind."""
_PLOT, _ALLOTTED = 40, 0.14
"""Each tree begins in its own share of the plots of this size, or all would take the one best spray."""
_BEAMS = ((11, 1), (5, 4)), ((1, 13), (4, 5))
"""An upright or level line holds the first box of its pair, and is too thin for the second."""
_OCHRE = 0.66, 0.5, 0.36
_ZOOM = 2
"""Touches are told apart at this many pixels to one of the canvas."""


class _Woods(NamedTuple):
    """The planes are float32 over the palette's sheet."""

    ground: np.ndarray
    """The grey between the leaves, in 0-255."""
    depth: np.ndarray
    """How much darker the darkest of them are."""
    worth: np.ndarray
    """Up to 1 for crisp, close leaves. Trunks have less, and all that is no tree less than 0."""
    places: np.ndarray
    """The middles that a crown may have, complex."""


class _Spray(NamedTuple):
    box: Bounds
    """About the tree's origin."""
    center: complex
    place: complex
    """Where its centre lies on the sheet."""
    stretch: complex
    """As in a mountain's passage."""
    planes: np.ndarray
    """float32 (H, W, 4) over the box at `_ZOOM`: the pigment of its leaves, and how far each touch shows."""

    def places(self, points: np.ndarray) -> np.ndarray:
        """Return where points of the tree lie on the sheet."""
        away = points - self.center
        return self.place + away.real * self.stretch.real + 1j * away.imag * self.stretch.imag


class _Crown(NamedTuple):
    sprays: list[_Spray]
    undercoat: float
    """The strength that is left to the drawn leaves."""


@lru_cache(2)
def woods_of(palette: Palette) -> _Woods | None:
    """Return None if the paintings have no foliage that can be lifted as ink."""
    # Past the sheet's edge, its last pixels would be drawn out into streaks.
    clearance = distance_to(np.pad(palette.parts >= Part.THINGS, 1, constant_values=True))[1:-1, 1:-1]
    trees = (palette.parts == Part.TREES) & (clearance > 13)
    # In mineral colours the leaves are lighter than their ground, so the ink would be the gaps and the boughs.
    if palette.is_mineral or trees.sum() < _LEAST:
        return None
    grey = cv2.cvtColor(palette.sheet(1), cv2.COLOR_RGB2GRAY).astype(np.float32)
    ground = blur(without_lines(blur(grey, 0.7), 5), 1.5)
    ink = (ground - grey).clip(0)
    full = max(float(np.quantile(ink[trees][::3], 0.97)), 12)
    depth = wide_blur(cv2.dilate(ink, np.ones((13, 13))), 6).clip(0.75 * full)
    marks = ramp(ink / full, 0.3, 0.8)
    # Trunks and the beams of a hut are thin and straight, and a row of firs is upright when its needles are blurred.
    ruled = np.maximum(*(_opened(marks, *long) - _opened(marks, *wide) for long, wide in _BEAMS))
    upright = np.maximum(_uprightness(marks), _uprightness(3 * cv2.GaussianBlur(marks, (0, 0), 1.5, sigmaY=3)) - 0.55)
    leafy = np.tanh(4 * wide_blur(marks, 3)) * (1 - 1.8 * upright) - 3 * blur(ramp(ruled, 0.4, 0.9), 3)
    # Leaves that end at a pale trunk would look sawn off without it.
    sawn = np.abs(cv2.GaussianBlur(cv2.Sobel(marks, -1, 1, 0), (0, 0), 0.7, sigmaY=5))
    leafy -= 1.2 * blur(cv2.dilate(ramp(sawn, 1.3, 1.9), np.ones((5, 7))), 2)
    worth = np.where(trees, leafy, np.float32(-0.6))
    rows, columns = np.nonzero(wide_blur(worth, 6) > 0.35)
    return _Woods(ground, depth, worth, columns + 1j * rows) if len(rows) >= _LEAST else None


def _opened(marks: np.ndarray, height: int, width: int) -> np.ndarray:
    return cv2.morphologyEx(marks, cv2.MORPH_OPEN, np.ones((height, width)))


def _uprightness(marks: np.ndarray) -> np.ndarray:
    across, down = (wide_blur(np.square(cv2.Sobel(marks, -1, *way)), 6) for way in ((1, 0), (0, 1)))
    return ((across - down) / (across + down + 0.05)).clip(0)


def undercoated(piece: Piece, palette: Palette) -> Piece:
    """Return a tree whose drawn leaves are only a pale first coat. The thinner the painter's, the more they say."""
    if not (crown := _crown_of(piece, palette)):
        return piece
    return replace(piece, figures=[_weighted(figure, crown.undercoat, 1) for figure in piece.figures])


def in_minerals(figure: Figure, green: np.ndarray) -> Figure:
    """Return a tree whose leaves are in a blue-green painter's own green, or nearer to his ochre if they are warm."""
    marks = figure.marks.copy()
    colors, is_paint = marks["color"], marks["kind"] == Kind.PIGMENT_STROKE
    is_warm = colors[:, 0] > colors[:, 1] + 0.1
    colors[is_paint & is_warm, :3] += 0.5 * (_OCHRE - colors[is_paint & is_warm, :3])
    is_green = is_paint & ~is_warm & ((marks["leaf"] > 0) | (marks["length"] == 0))
    colors[is_green] = *green, 1
    marks["soft"][is_green] *= 0.5
    return Figure.pack([marks], [figure.points], [figure.cells]).moved(figure.x, figure.y)


def _weighted(figure: Figure, leaves: float, others: float) -> Figure:
    """Return a figure with its leaves and its other marks at these strengths."""
    marks = figure.marks
    # The wet coats under the leaves go with them, or they would be a grey halo.
    is_wet = np.isin(marks["kind"], (Kind.WASH_STROKE, Kind.PIGMENT_STROKE)) & (marks["length"] == 0)
    weights = np.where(marks["leaf"] > 0, leaves, np.where(is_wet, others * (0.4 + 0.6 * leaves), others))
    points = figure.points.copy()
    points[:, 3] *= np.repeat(weights, marks["count"])
    return replace(figure, points=points).only(weights > 0)


def leaves_of(piece: Piece, area: Bounds, scale: int, palette: Palette, ink: np.ndarray) -> np.ndarray:
    """Return the painter's leaves where a tree's drawn ones were, on white: float32 (H, W, 3) over `area`."""
    leaves, crown = np.ones((scale * area.height, scale * area.width, 3), np.float32), _crown_of(piece, palette)
    for spray in crown.sprays if crown else ():
        if not (seen := spray.box.clipped(area)).is_empty:
            grid, part = grid_of(seen, scale), leaves[scaled(seen.inside(area), scale).slices]
            planes = sampled(spray.planes, _ZOOM * (grid - complex(*spray.box[:2]) + 0.5 + 0.5j) - 0.5 - 0.5j)
            load = ramp(_ink_at(spray, grid, scale, palette), 0.08, 0.9) ** 0.9 * 0.9 * planes[..., 3]
            np.minimum(part, 1 - load[..., None] * (1 - ink) * (1 - planes[..., :3]), out=part)
    return leaves


def _ink_at(spray: _Spray, grid: np.ndarray, scale: int, palette: Palette) -> np.ndarray:
    """Return the painter's ink at places of the tree, about 1 in the darkest touches."""
    woods = woods_of(palette)
    assert woods
    places = spray.places(grid)
    grey = sampled(palette.sheet(scale), scale * (places + 0.5 + 0.5j) - 0.5 - 0.5j, cv2.INTER_CUBIC) @ LUMA
    return (sampled(woods.ground, places) - grey) / sampled(woods.depth, places)


@lru_cache(128)
def _crown_of(piece: Piece, palette: Palette) -> _Crown | None:
    woods = woods_of(palette)
    assert piece.subject
    # What is lifted is seldom needles, and they are what tells a pine.
    if not (woods and piece.subject.is_broadleaf):
        return None
    leaves = [_weighted(figure, 1, 0) for figure in piece.figures if figure.marks["leaf"].any()]
    box, rng = piece.bounds, np.random.default_rng(piece.subject.seed)
    drawn = 1 - rasterize_figures(leaves, box, 1).flat() if leaves else np.zeros((1, 1, 3))
    shape = (mass := blur(drawn.max(2), 1.3)) > max(0.22 * np.quantile(mass, 0.99), 0.04)
    points = np.argwhere(shape) @ (1j, 1) + complex(*box[:2])
    if len(points) < 4 or (radius := 1.3 * points.std()) < _SMALLEST:
        return None
    # The drawing's dark and pale sprays, and its colour, are kept.
    hues = 1 - blur(drawn, 3) / (blur(drawn.max(2), 3)[..., None] + 1e-4)
    strength = (blur(mass * shape, 3) / (blur(shape.astype(np.float32), 3) + 1e-3) / 0.35).clip(0.65, 1)
    colors, worths = np.dstack([hues, strength]).astype(np.float32), []
    sprays: list[_Spray] = []
    is_allotted = rng.random(np.array(woods.worth.shape) // _PLOT + 1) < _ALLOTTED
    for own in _in_sprays(points, rng):
        center, stretch = own.mean(), complex(rng.choice([-1, 1]), 1) / np.interp(radius, _RADII, _SIZES)
        area = Bounds(*(int(each(part)) for each in (np.min, np.max) for part in (own.real, own.imag))).grown(8)
        spray, tried = _Spray(area, center, 0, stretch, np.empty(0)), rng.choice(woods.places, _TRIED)
        worth = sampled(woods.worth, tried[:, None] + spray.places(rng.choice(own, _PROBES))).mean(1)
        merits = worth + 0.04 * rng.standard_normal(_TRIED)
        if sprays:
            away = np.abs(tried[:, None] - [each.place for each in sprays])
            merits -= 0.5 * ramp(away.min(1), _GROVE, 2 * _GROVE) + 0.15 * ramp(away, 10, 4).sum(1)
        else:
            merits += 0.45 * is_allotted[tried.imag.astype(int) // _PLOT, tried.real.astype(int) // _PLOT]
        worths.append(worth[merits.argmax()])
        spray = spray._replace(place=tried[merits.argmax()])
        planes = sampled(colors, grid_of(area, _ZOOM) - complex(*box[:2]))
        planes[..., 3] *= _touches(spray, own, palette, rng)
        sprays.append(spray._replace(planes=planes))
    worth = float(np.mean(worths))
    return _Crown(sprays, float(np.interp(worth, (0.5, 0.85), (0.7, 0.15)))) if worth > 0.5 else None


def _in_sprays(points: np.ndarray, rng: np.random.Generator) -> list[np.ndarray]:
    """Part a crown's complex points by k-means, the largest spray first."""
    centers = rng.choice(points, 1 + len(points) // _SPRAY, replace=False)
    for _ in range(4):
        owners = np.abs(points[:, None] - centers).argmin(1)
        sprays = [points[owners == each] for each in np.unique(owners)]
        centers = np.array([each.mean() for each in sprays])
    return sorted(sprays, key=len, reverse=True)


def _touches(spray: _Spray, points: np.ndarray, palette: Palette, rng: np.random.Generator) -> np.ndarray:
    """Return how far the painter's ink shows in a spray. A touch is taken whole or not at all, by its darkest point."""
    woods, grid = woods_of(palette), grid_of(spray.box, _ZOOM)
    assert woods
    shape, local = np.zeros((spray.box.height, spray.box.width), np.float32), points - complex(*spray.box[:2])
    shape[local.imag.astype(int), local.real.astype(int)] = 1
    ink = blur(_ink_at(spray, grid, _ZOOM, palette).astype(np.float32), 1.2)
    is_peak = (ink == cv2.dilate(ink, disc(3))) & (ink > 0.2)
    near, touches = cv2.distanceTransformWithLabels((~is_peak).view(np.uint8), cv2.DIST_L2, 3)
    # They thin out towards the edge of the spray, and of the painter's good leaves.
    chances = sampled(blur(shape, 2), grid - complex(*spray.box[:2]))
    chances *= ramp(sampled(woods.worth, spray.places(grid)), -0.3, 0.3)
    is_taken = np.zeros(touches.max() + 1, np.float32)
    is_taken[touches[is_peak]] = chances[is_peak] > rng.uniform(0.25, 0.6, is_peak.sum())
    return blur(is_taken[touches] * ramp(near, 4 * _ZOOM, 2.5 * _ZOOM), 0.8)
