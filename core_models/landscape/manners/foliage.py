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
from core_models.landscape.manners.palette import Palette
from core_models.landscape.manners.pieces import Piece
from core_models.landscape.manners.quarry import grid_of, sampled
from core_models.landscape.manners.washes import without_lines
from core_models.landscape.painting.sheet import LUMA
from core_models.landscape.reading import Part

_LEAST = 30**2
"""With less good foliage than this in the paintings, trees keep their drawn leaves."""
_TRIED, _PROBES = 250, 120
"""So many places are tried for a crown, each at so many points."""
_RADII, _SIZES = (8, 40), (0.88, 1)
"""On crowns of these radii, the painter's leaves are this large."""
_SCRUB = 14
"""A crown of a smaller radius is only a clump of touches, which reaches down to its ground."""
_BEAMS = ((11, 1), (5, 4)), ((1, 13), (4, 5))
"""An upright or level line holds the first box of its pair, and is too thin for the second."""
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


class _Crown(NamedTuple):
    center: complex
    place: complex
    """Where its centre lies on the sheet."""
    stretch: complex
    """As in a mountain's passage."""
    undercoat: float
    limbs: float
    """The strengths that are left to the drawn leaves, and to the rest of the drawing."""
    planes: np.ndarray
    """float32 (H, W, 4) over the tree's bounds at `_ZOOM`: the pigment of its leaves, and how far each touch shows."""

    def places(self, points: np.ndarray) -> np.ndarray:
        """Return where points of the tree lie on the sheet."""
        away = points - self.center
        return self.place + away.real * self.stretch.real + 1j * away.imag * self.stretch.imag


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
    worth = np.where(trees, leafy, np.float32(-0.6))
    rows, columns = np.nonzero(wide_blur(worth, 6) > 0.35)
    return _Woods(ground, depth * trees + 1e4 * ~trees, worth, columns + 1j * rows) if len(rows) >= _LEAST else None


def _opened(marks: np.ndarray, height: int, width: int) -> np.ndarray:
    return cv2.morphologyEx(marks, cv2.MORPH_OPEN, np.ones((height, width)))


def _uprightness(marks: np.ndarray) -> np.ndarray:
    across, down = (wide_blur(np.square(cv2.Sobel(marks, -1, *way)), 6) for way in ((1, 0), (0, 1)))
    return ((across - down) / (across + down + 0.05)).clip(0)


def undercoated(piece: Piece, palette: Palette) -> Piece:
    """Return a tree whose drawn leaves are only a pale first coat. The thinner the painter's, the more they say."""
    if not (crown := _crown_of(piece, palette)):
        return piece
    return replace(piece, figures=[_weighted(figure, crown.undercoat, crown.limbs) for figure in piece.figures])


def _weighted(figure: Figure, leaves: float, others: float) -> Figure:
    """Return a figure with its leaves and its other marks at these strengths."""
    weights = np.where(figure.marks["leaf"] > 0, leaves, others)
    points, each = figure.points.copy(), np.repeat(weights, figure.marks["count"])
    points[:, 3] *= each
    return Figure.pack([figure.marks[weights > 0]], [points[each > 0]], [figure.cells]).moved(figure.x, figure.y)


def leaves_of(piece: Piece, area: Bounds, scale: int, palette: Palette, ink: np.ndarray) -> np.ndarray:
    """Return the painter's leaves where a tree's drawn ones were, on white: float32 (H, W, 3) over `area`."""
    if not (crown := _crown_of(piece, palette)):
        return np.ones((scale * area.height, scale * area.width, 3), np.float32)
    grid = grid_of(area, scale)
    planes = sampled(crown.planes, _ZOOM * (grid - complex(*piece.bounds[:2]) + 0.5 + 0.5j) - 0.5 - 0.5j)
    load = ramp(_ink_at(crown, grid, scale, palette), 0.08, 0.9) ** 0.9 * planes[..., 3]
    return 1 - load[..., None] * (1 - ink) * (1 - planes[..., :3])


def _ink_at(crown: _Crown, grid: np.ndarray, scale: int, palette: Palette) -> np.ndarray:
    """Return the painter's ink at places of the tree, about 1 in the darkest touches."""
    woods = woods_of(palette)
    assert woods
    places = crown.places(grid)
    grey = sampled(palette.sheet(scale), scale * (places + 0.5 + 0.5j) - 0.5 - 0.5j, cv2.INTER_CUBIC) @ LUMA
    return (sampled(woods.ground, places) - grey) / sampled(woods.depth, places)


@lru_cache(128)
def _crown_of(piece: Piece, palette: Palette) -> _Crown | None:
    woods = woods_of(palette)
    assert piece.subject and woods
    leaves = [_weighted(figure, 1, 0) for figure in piece.figures if figure.marks["leaf"].any()]
    box, rng = piece.bounds, np.random.default_rng(piece.subject.seed)
    drawn = 1 - rasterize_figures(leaves, box, 1).flat() if leaves else np.zeros((1, 1, 3))
    least = max(0.22 * np.quantile(mass := blur(drawn.max(2), 1.3), 0.99), 0.04)
    rows, columns = np.nonzero(shape := mass > least)
    if len(rows) < 4:
        return None
    points = columns + 1j * rows + complex(*box[:2])
    center, probes = points.mean(), rng.choice(points, _PROBES)
    size = np.interp(1.3 * points.std(), _RADII, _SIZES)
    tallest = max(figure.box[3] - figure.box[1] for figure in piece.figures)
    if is_scrub := 1.3 * points.std() < _SCRUB and np.ptp(rows) > 0.55 * tallest:
        drawn, mass = (cv2.dilate(each, disc(2), anchor=(2, 4)) for each in (drawn, mass))
        shape = mass > least
    stretch, tried = complex(rng.choice([-1, 1]), 1) / size, rng.choice(woods.places, _TRIED)
    away = (probes - center).real * stretch.real + 1j * (probes - center).imag * stretch.imag
    worths = sampled(woods.worth, tried[:, None] + away).mean(1) + 0.05 * rng.standard_normal(_TRIED)
    undercoat = float(np.interp(worths.max(), (0.5, 0.95), (1, 0.2)))
    crown, grid = (
        _Crown(center, tried[worths.argmax()], stretch, undercoat, undercoat if is_scrub else 1, np.empty(0)),
        grid_of(box, _ZOOM),
    )
    # A touch is taken whole or not at all, by where its darkest point falls.
    ink = blur(_ink_at(crown, grid, _ZOOM, palette).astype(np.float32), 1.2)
    is_peak = (ink == cv2.dilate(ink, disc(3))) & (ink > 0.2)
    near, touches = cv2.distanceTransformWithLabels((~is_peak).view(np.uint8), cv2.DIST_L2, 3)
    is_taken, local = np.zeros(touches.max() + 1, np.float32), grid - complex(*box[:2])
    # They thin out towards the edge of the crown, and of the painter's good leaves.
    chances = sampled(blur(shape.astype(np.float32), 2), local) * ramp(
        sampled(woods.worth, crown.places(grid)), -0.3, 0.3
    )
    is_taken[touches[is_peak]] = chances[is_peak] > rng.uniform(0.3, 0.75, is_peak.sum())
    shows = blur(is_taken[touches] * ramp(near, 4 * _ZOOM, 2.5 * _ZOOM), 0.8)
    # The drawing's dark and pale sprays, and its colour, are kept.
    broad = blur(drawn, 3) / (blur(drawn.max(2), 3)[..., None] + 1e-4)
    strength = (blur(mass * shape, 3) / (blur(shape.astype(np.float32), 3) + 1e-3) / 0.4).clip(0.55, 1)
    planes = sampled(np.dstack([1 - broad, strength]).astype(np.float32), local)
    planes[..., 3] *= shows * ramp(undercoat, 1, 0.5)
    return crown._replace(planes=planes)
