"""A drawing in two parts: its washes as pixels, and its lines as paths still to be inked."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.drawing.curves import Rng, lengths_along, resampled, rng_of, runs
from core_models.landscape.drawing.marks import Clip, Figure, rasterize_figures
from core_models.landscape.drawing.marks.figure import Kind
from core_models.landscape.manners.pieces import Piece
from core_models.landscape.manners.quarry import sampled
from core_models.landscape.painting.sheet import scaled
from core_models.landscape.raster import Raster

_SHORTEST = 5
"""A stroke of fewer pixels of the drawing is a dot."""
_PROBED = 3
"""The scale at which lines are drawn to find what hides them."""
_OVERVIEW = 300**2


class Line(NamedTuple):
    """A stroke, or a stretch of one that is in view."""

    path: np.ndarray
    """Evenly spaced."""
    radii: np.ndarray
    loads: np.ndarray
    """From 0 to 1: how dark the drawing has it at each point."""
    is_contour: bool

    @property
    def length(self) -> float:
        return float(np.abs(np.diff(self.path)).sum())

    def rng(self, seed: int) -> Rng:
        """Return chance that is its own, so that it stays as it is when other lines change."""
        return rng_of(seed, *(round(each) for point in self.path[[0, -1]] for each in (point.real, point.imag)))


class Underdrawing:
    """`zoom` is the sample's pixels to one of the figures', which have the same origin. There must be some."""

    def __init__(self, figures: Sequence[Figure], zoom: float) -> None:
        self._washes, self._zoom = Piece([each.only(~_is_line(each)) for each in figures], None), zoom
        box, probes = reduce(Bounds.joined, (each.bounds for each in figures)), [_probe(each) for each in figures]
        probed = scaled(box, _PROBED)
        seen = np.empty((probed.height, probed.width), np.uint8)
        for tile in probed.tiles(1024, 1024):
            seen[tile.inside(probed).slices] = 255 * rasterize_figures(probes, tile, _PROBED).ink.clip(0, 1)
        self.lines = [line for each in figures for line in _lines(each, seen, probed, zoom)]
        scale = min((_OVERVIEW / (box.width * box.height)) ** 0.5, 1)
        raster, kept = self._washes.drawn(Bounds(*(round(edge * scale) for edge in box)).grown(1), scale)
        self.overview = raster, kept <= kept.min() + 0.1
        """All its washes, drawn small, and where they lie on its body."""
        self.area = float((1 - kept).sum()) * (zoom / scale) ** 2

    def washes(self, area: Bounds, ratio: float) -> tuple[Raster, np.ndarray]:
        """Return all but its lines, and how far it hides what is behind it."""
        raster, kept = self._washes.drawn(area, self._zoom * ratio)
        return raster, 1 - kept


def _is_line(figure: Figure) -> np.ndarray:
    return (
        (figure.marks["kind"] == Kind.INK_STROKE) & (figure.marks["length"] >= _SHORTEST) & (figure.marks["leaf"] == 0)
    )


def _probe(figure: Figure) -> Figure:
    """Return a figure whose lines are fine and black, so that they show just where nothing hides them."""
    marks, points, lines = figure.marks.copy(), figure.points.copy(), _is_line(figure)
    points[lines.repeat(marks["count"]), 2:] = 0.45, 1
    for quality in ("dry", "tilt", "soft"):
        marks[quality][lines] = 0
    return replace(figure, marks=marks, points=points).only(lines | (marks["kind"] > Kind.PIGMENT_STROKE))


def _lines(figure: Figure, seen: np.ndarray, box: Bounds, zoom: float) -> list[Line]:
    lines, strokes = [], np.split(figure.points, figure.marks["count"].cumsum())
    # A contour is first rubbed in with the side of the brush. The painter's own line needs none of that.
    for number in np.flatnonzero(_is_line(figure) & (np.abs(figure.marks["tilt"]) < 0.8)):
        x, y, radii, loads = resampled(strokes[number], round(lengths_along(strokes[number])[-1]) + 2).T
        path, is_contour = x + figure.x + 1j * (y + figure.y), bool(figure.marks["clip"][number] == Clip.ANYWHERE)
        shown = sampled(seen, _PROBED * path[:, None] - complex(*box[:2]) - (0.5 + 0.5j)) / np.float32(255)
        shown = cv2.morphologyEx(shown, cv2.MORPH_OPEN, np.ones((3, 1)))[:, 0]  # Not where it only crosses another.
        loads *= (shown / 0.8).clip(max=1) ** 2
        for run in runs((shown > 0.4) & (loads * radii > 0)):
            if run.stop - run.start >= _SHORTEST:
                lines.append(Line(zoom * path[run], zoom * radii[run], loads[run], is_contour))
    return lines
