"""The drawing of what is added to a painting: its washes as pixels, and its lines as paths still to be inked."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.drawing.curves import lengths_along, resampled, runs
from core_models.landscape.drawing.marks import Clip, Figure, rasterize_figures
from core_models.landscape.drawing.marks.figure import Kind
from core_models.landscape.manners.pieces import Piece
from core_models.landscape.manners.quarry import sampled
from core_models.landscape.raster import Raster

_SHORTEST = 5
"""A stroke of fewer pixels of the drawing is a dot."""
_PROBED = 4
"""The scale at which lines are drawn to find what hides them."""


class Line(NamedTuple):
    """A stroke, or a stretch of one that is in view."""

    path: np.ndarray
    """Complex pixels of the painting, evenly spaced."""
    radii: np.ndarray
    loads: np.ndarray
    """From 0 to 1: how dark the drawing has it at each point."""
    is_contour: bool


class Underdrawing(NamedTuple):
    raster: Raster
    """Its ink has only the dots and the leaves."""
    hides: np.ndarray
    lines: list[Line]

    @property
    def body(self) -> np.ndarray:
        return self.hides >= 0.9 * self.hides.max()


def underdrawing(figures: Sequence[Figure], area: Bounds, zoom: float) -> Underdrawing:
    """`area` starts at the figures' origin, and has `zoom` pixels to one of theirs."""
    raster, kept = Piece([only(each, ~is_line(each)) for each in figures], None).drawn(area, zoom)
    probed = Bounds(*(math.ceil(edge * _PROBED / zoom) for edge in area))
    seen = rasterize_figures(map(_probe, figures), probed, _PROBED)
    return Underdrawing(raster, 1 - kept, [line for each in figures for line in _lines(each, seen.ink, zoom)])


def is_line(figure: Figure) -> np.ndarray:
    return (
        (figure.marks["kind"] == Kind.INK_STROKE) & (figure.marks["length"] >= _SHORTEST) & (figure.marks["leaf"] == 0)
    )


def only(figure: Figure, kept: np.ndarray) -> Figure:
    """Return a figure with some of its marks, which must include all its fills."""
    points = figure.points[kept.repeat(figure.marks["count"])]
    return Figure.pack([figure.marks[kept]], [points], [figure.cells]).moved(figure.x, figure.y)


def _probe(figure: Figure) -> Figure:
    """Return a figure whose lines are fine and black, so that they show just where nothing hides them."""
    marks, points, lines = figure.marks.copy(), figure.points.copy(), is_line(figure)
    points[lines.repeat(marks["count"]), 2:] = 0.45, 1
    for quality in ("dry", "tilt", "soft"):
        marks[quality][lines] = 0
    return only(replace(figure, marks=marks, points=points), lines | (marks["kind"] > Kind.PIGMENT_STROKE))


def _lines(figure: Figure, seen: np.ndarray, zoom: float) -> list[Line]:
    lines, strokes = [], np.split(figure.points, figure.marks["count"].cumsum())
    # A contour is first rubbed in with the side of the brush. The painter's own line needs none of that.
    for number in np.flatnonzero(is_line(figure) & (np.abs(figure.marks["tilt"]) < 0.8)):
        x, y, radii, loads = resampled(strokes[number], round(lengths_along(strokes[number])[-1]) + 2).T
        path, is_contour = x + figure.x + 1j * (y + figure.y), bool(figure.marks["clip"][number] == Clip.ANYWHERE)
        shown = sampled(seen, _PROBED * path[:, None] - (0.5 + 0.5j))
        shown = cv2.morphologyEx(shown, cv2.MORPH_OPEN, np.ones((3, 1)))[:, 0]  # Not where it only crosses another.
        loads *= (shown / 0.8).clip(max=1) ** 2
        for run in runs((shown > 0.4) & (loads * radii > 0)):
            if run.stop - run.start >= _SHORTEST:
                lines.append(Line(zoom * path[run] - (0.5 + 0.5j), zoom * radii[run], loads[run], is_contour))
    return lines
