"""A painter's own leaves: single touches of the brush and small clusters, lifted whole and set on a drawn tree."""

from dataclasses import dataclass, replace
from functools import lru_cache

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import blur, disc
from core_models.landscape.drawing.marks import Figure
from core_models.landscape.drawing.marks.figure import Kind
from core_models.landscape.manners.forms import around
from core_models.landscape.manners.palette import Palette
from core_models.landscape.manners.pieces import Piece
from core_models.landscape.manners.washes import without_lines
from core_models.landscape.painting.sheet import LUMA, scaled
from core_models.landscape.reading import Part
from core_models.landscape.reading.parts import resized

_ZOOM = 2
"""Touches are found at this many pixels to one of the canvas. The next three sizes are in those pixels."""
_SMALLEST, _WIDEST, _MARGIN = 18, 36, 4
_MOST, _FEWEST = 500, 30
_KIN = 16
"""A tree's leaves are this many touches that are alike and lie close together in the painting."""
_SPACING = 0.62
"""How far apart touches lie, in their own widths."""


@dataclass(frozen=True, eq=False)
class Touch:
    box: Bounds
    """On the palette's sheet."""
    mask: np.ndarray
    """float32 over the box at `_ZOOM`."""
    ground: float
    """The grey that it lies on, in 0-255."""
    darkness: float
    size: float
    """The side of a square of its extent, in canvas pixels."""


@lru_cache(2)
def touches_of(palette: Palette) -> list[Touch]:
    """Return those that stand most clearly by themselves, or none if there are too few to make a crown of."""
    clear = cv2.erode((palette.parts < Part.THINGS).view(np.uint8), disc(_WIDEST // _ZOOM), borderValue=(0,)) > 0
    if not (box := Bounds.around(trees := (palette.parts == Part.TREES) & clear)):
        return []
    box = box.grown(_WIDEST // _ZOOM).clipped(Bounds.of(trees))
    grey = blur(
        cv2.cvtColor(palette.sheet(_ZOOM)[scaled(box, _ZOOM).slices], cv2.COLOR_RGB2GRAY).astype(np.float32), 0.8
    )
    ground, trees = blur(without_lines(grey, 10), 3).clip(1), trees[box.slices].repeat(_ZOOM, 0).repeat(_ZOOM, 1)
    darkness = 1 - grey / ground
    full, found = max(float(np.quantile(darkness[trees], 0.97)), 0.15), []
    for level in 0.5, 0.75:
        _, marks, stats, _ = cv2.connectedComponentsWithStats((darkness > level * full).view(np.uint8))
        for number, (left, top, width, height, count) in enumerate(stats.tolist()[1:], 1):
            # An upright one is a piece of a trunk.
            if count < _SMALLEST or max(width, height) > _WIDEST or height > 1.6 * width:
                continue
            if not trees[top + height // 2, left + width // 2]:
                continue
            own = Bounds(left, top, left + width, top + height).grown(_MARGIN).on_grid(_ZOOM)
            mark = marks[own.slices] == number
            edge, beyond = (cv2.dilate(mark.view(np.uint8), disc(radius)) for radius in (1, 3))
            depth = float(darkness[own.slices][mark].mean())
            place, under = own.cells(_ZOOM, _ZOOM).moved(*box[:2]), float(ground[own.slices][mark].mean())
            touch = Touch(place, blur(edge * np.float32(1), 0.6), under, depth, (width * height) ** 0.5 / _ZOOM)
            found.append((depth - darkness[own.slices][beyond > edge].mean() + 0.012 * touch.size, touch))
    found.sort(key=lambda each: -each[0])
    return [touch for _, touch in found[:_MOST]] if len(found) >= _FEWEST else []


def leafless(piece: Piece) -> Piece:
    """Return a tree without the leaves that `leaves_of` replaces."""
    return replace(piece, figures=[_without_leaves(figure) for figure in piece.figures])


def _without_leaves(figure: Figure) -> Figure:
    marks = figure.marks
    kept = marks["leaf"] == 0
    bare = Figure.pack([marks[kept]], [figure.points[np.repeat(kept, marks["count"])]], [figure.cells])
    return bare.moved(figure.x, figure.y)


def leaves_of(piece: Piece, area: Bounds, scale: int, palette: Palette, ink: np.ndarray) -> np.ndarray:
    """Return the painter's touches where a tree's drawn leaves were, on white: float32 (H, W, 3) over `area`."""
    assert piece.subject
    paint = np.ones((scale * area.height, scale * area.width, 3), np.float32)
    places, strengths, colors = (np.concatenate(each) for each in zip(*map(_drawn_leaves, piece.figures), strict=True))
    if not len(places):
        return paint
    rng = np.random.default_rng(piece.subject.seed)
    kin = _kin(touches_of(palette), float(np.ptp(places.real) * np.ptp(places.imag)) ** 0.25 * 0.7, rng)
    shapes = [_shape(touch, palette, scale) for touch in kin]
    free = np.argsort(rng.random(len(places)) - 0.4 * colors.any(1))  # Or the ink would crowd out the colour.
    while len(free):
        leaf, which = free[0], rng.integers(len(kin))
        free = free[np.abs(places[free] - places[leaf]) >= _SPACING * kin[which].size]
        shape, box = shapes[which][:, :: rng.choice([-1, 1])], kin[which].box
        box = box.inside(box).moved(round(places[leaf].real - box.width / 2), round(places[leaf].imag - box.height / 2))
        if not (seen := box.clipped(area)).is_empty:
            load = (shape[scaled(seen.inside(box), scale).slices] * min(1.15 * strengths[leaf], 0.85)).clip(max=1)
            part, new = (
                paint[scaled(seen.inside(area), scale).slices],
                1 - load[..., None] * (1 - ink) * (1 - colors[leaf]),
            )
            part[:] = 0.7 * np.minimum(part, new) + 0.3 * np.maximum(part * new, ink)  # Wet touches run together.
    return paint


def _drawn_leaves(figure: Figure) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each leaf's place as a complex number, its strength, and its pigment, which for ink is black."""
    marks = figure.marks
    is_leaf = (marks["leaf"] > 0) & np.isin(marks["kind"], (Kind.INK_STROKE, Kind.PIGMENT_STROKE))
    middles = figure.points[(marks["count"].cumsum() - 1 - marks["count"] // 2)[is_leaf]]
    return middles[:, :2] @ [1, 1j] + complex(figure.x, figure.y), np.abs(middles[:, 3]), marks["color"][is_leaf, :3]


def _kin(touches: list[Touch], size: float, rng: np.random.Generator) -> list[Touch]:
    """Choose the leaves of one of the painter's trees, of about this size."""
    sizes = np.log([touch.size for touch in touches])
    places = np.array([complex(*touch.box[:2]) for touch in touches])
    first = (np.abs(sizes - np.log(np.clip(size, 3, 7))) + 0.3 * rng.random(len(touches))).argmin()
    unlike = np.abs(places - places[first]) / 90 + np.abs(sizes - sizes[first])
    return [touches[index] for index in np.argsort(unlike, kind="stable")[:_KIN]]


def _shape(touch: Touch, palette: Palette, scale: int) -> np.ndarray:
    """Return how much ink it lays, float32 about 1 in its middle."""
    grey = around(palette.sheet(scale), 0, 0, scaled(touch.box, scale)) @ LUMA
    return (1 - grey / touch.ground).clip(0) / touch.darkness * resized(touch.mask, grey.shape[::-1])
