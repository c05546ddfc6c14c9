"""The drawing of a hill that is added to a painting: its washes as pixels, and its lines as paths still to be inked."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.drawing.curves import lengths_along, resampled, runs
from core_models.landscape.drawing.marks import Clip, Figure, rasterize_figures
from core_models.landscape.drawing.marks.figure import Kind
from core_models.landscape.drawing.masses import past_the_edges
from core_models.landscape.drawing.mountains.hand import Hand, Manner
from core_models.landscape.drawing.mountains.mountain import draw_mountain
from core_models.landscape.drawing.outlines import box_of, outlines_of
from core_models.landscape.manners.pieces import Piece
from core_models.landscape.manners.quarry import sampled
from core_models.landscape.raster import Raster
from core_models.landscape.reading.parts import resized
from core_models.landscape.settings import Style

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


class HillDrawing(NamedTuple):
    raster: Raster
    """Its ink has only the dots."""
    hides: np.ndarray
    lines: list[Line]

    @property
    def body(self) -> np.ndarray:
        return self.hides >= 0.9 * self.hides.max()


@dataclass(frozen=True)
class _BareHand(Hand):
    """Draws the rock alone, as our trees would give it away."""

    linear: float = 1

    @property
    def manner(self) -> Manner:
        manner = replace(super().manner, guests=0, growth=0, wooded=0)
        if self.style == "blue-green":
            return manner
        return replace(manner, rugged=0.4 + 0.55 * self.linear, sweep=1.23 - 0.21 * self.linear, folds=9)

    def keeps(self, figure: Figure, hill: Bounds) -> bool:
        rocks, (left, _, right, _) = (figure.marks["kind"] == Kind.ROCK_FILL).sum(), figure.bounds
        if figure.subject:  # Of its shore, the spits that run far out would be of another scale than the painting's.
            return rocks > 0 and abs(left + right - hill.left - hill.right) < 0.65 * hill.width
        return rocks < 2 or self.linear > 0.3  # Without firm lines, a heap of boulders is a heap of blots.


def draw_hill(
    mask: np.ndarray, zoom: float, is_mineral: bool, linear: float, has_shore: bool, seed: int
) -> HillDrawing:
    """Draw a hill in the shape of a mask, which has `zoom` pixels to one of the drawing. `linear` is as in `Rock`."""
    area = Bounds.of(mask)
    shape = shrunk_mask(mask, (max(round(area.width / zoom), 1), max(round(area.height / zoom), 1)))
    outline = past_the_edges(max(outlines_of(shape.view(np.uint8)), key=cv2.contourArea), Bounds.of(shape))
    # Light crimson serves for ink too, as its colours only say which faces are warm and which are cool.
    style: Style = "blue-green" if is_mineral else "light-crimson"
    hand = _BareHand(style, "hemp-fibre", 0.2 if is_mineral else 0.1, linear=round(linear, 1))
    packed, has_foot = outline.astype(np.int32).tobytes(), has_shore and not shape[-1].any()
    drawn = draw_mountain(packed, packed, seed=seed, hand=hand, largest=np.inf, has_foot=has_foot, open_sides=(-1, 1))
    # Over bare paper, the first figure is the mist behind it.
    figures = [each for each in drawn[not hand.manner.has_water :] if hand.keeps(each, box_of(outline))]
    raster, kept = Piece([_only(each, ~_is_line(each)) for each in figures], None).drawn(area, zoom)
    seen = rasterize_figures(
        map(_probe, figures), Bounds(0, 0, _PROBED * shape.shape[1], _PROBED * len(shape)), _PROBED
    )
    return HillDrawing(raster, 1 - kept, [line for each in figures for line in _lines(each, seen.ink, zoom)])


def shrunk_mask(mask: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Return a mask at another width and height. However small, it does not vanish."""
    small = resized(mask.astype(np.float32), size)
    return small >= 0.5 * small.max()


def _is_line(figure: Figure) -> np.ndarray:
    return (figure.marks["kind"] == Kind.INK_STROKE) & (figure.marks["length"] >= _SHORTEST)


def _only(figure: Figure, kept: np.ndarray) -> Figure:
    """Return a figure with some of its marks, which must include all its fills."""
    points = figure.points[kept.repeat(figure.marks["count"])]
    return Figure.pack([figure.marks[kept]], [points], [figure.cells]).moved(figure.x, figure.y)


def _probe(figure: Figure) -> Figure:
    """Return a figure whose lines are fine and black, so that they show just where nothing hides them."""
    marks, points, is_line = figure.marks.copy(), figure.points.copy(), _is_line(figure)
    points[is_line.repeat(marks["count"]), 2:] = 0.45, 1
    for quality in ("dry", "tilt", "soft"):
        marks[quality][is_line] = 0
    return _only(replace(figure, marks=marks, points=points), is_line | (marks["kind"] > Kind.PIGMENT_STROKE))


def _lines(figure: Figure, seen: np.ndarray, zoom: float) -> list[Line]:
    lines, strokes = [], np.split(figure.points, figure.marks["count"].cumsum())
    # A contour is first rubbed in with the side of the brush. The painter's own line needs none of that.
    for number in np.flatnonzero(_is_line(figure) & (np.abs(figure.marks["tilt"]) < 0.8)):
        x, y, radii, loads = resampled(strokes[number], round(lengths_along(strokes[number])[-1]) + 2).T
        path, is_contour = x + figure.x + 1j * (y + figure.y), bool(figure.marks["clip"][number] == Clip.ANYWHERE)
        shown = sampled(seen, _PROBED * path[:, None] - (0.5 + 0.5j))
        shown = cv2.morphologyEx(shown, cv2.MORPH_OPEN, np.ones((3, 1)))[:, 0]  # Not where it only crosses another.
        loads *= (shown / 0.8).clip(max=1) ** 2
        for run in runs((shown > 0.4) & (loads > 0)):
            if run.stop - run.start >= _SHORTEST:
                lines.append(Line(zoom * path[run] - (0.5 + 0.5j), zoom * radii[run], loads[run], is_contour))
    return lines
