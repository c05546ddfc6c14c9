"""Gives what is drawn, and not copied, the painter's breadth of line, unsteadiness and ragged edge."""

from dataclasses import replace
from functools import lru_cache

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import blur, disc
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.drawing.marks import Figure
from core_models.landscape.drawing.marks.figure import SWELL, Kind
from core_models.landscape.manners.palette import Palette
from core_models.landscape.manners.pieces import Drawn, Piece
from core_models.landscape.manners.quarry import grid_of, sampled
from core_models.landscape.manners.washes import density_of, without_lines
from core_models.landscape.noise import Noise
from core_models.landscape.painting.sheet import LUMA, scaled, tooth
from core_models.landscape.raster import Raster
from core_models.landscape.reading.parts import land_of, resized

_WIDTHS, _BREADTHS = (1.5, 2.2), (0.2, 0.62)
"""Where the painter's lines measure these widths, no drawn line has a radius of less than these."""
_COAT = 0.13
"""The density of one coat of wash. Each dries with an edge."""


@lru_cache(2)
def breadth_of(palette: Palette) -> float:
    """Return the radius of the painter's finest usual line, in canvas pixels."""
    grey = blur(cv2.cvtColor(palette.sheet(2), cv2.COLOR_RGB2GRAY), 0.8)
    ink = 1 - grey / without_lines(grey, 8).clip(1).astype(np.float32)
    darkest = cv2.dilate(ink, np.ones((7, 7)))
    depth = cv2.distanceTransform(((ink > 0.55 * darkest) & (darkest > 0.25)).view(np.uint8), cv2.DIST_L2, 5)
    spines = (depth == cv2.dilate(depth, disc(1))) & (depth > 0) & land_of(palette.parts).repeat(2, 0).repeat(2, 1)
    return float(np.interp(depth[spines].mean() if spines.any() else 0, _WIDTHS, _BREADTHS))


def touched(piece: Piece, area: Bounds, scale: int, palette: Palette) -> Drawn:
    """Draw `area`, about the piece's origin, with the painter's brush."""
    breadth, box, noise = breadth_of(palette), scaled(area, scale), Noise(0)
    figures = [_broadened(figure, breadth * (1 if piece.subject else 0.75)) for figure in piece.figures]
    # Cleared of opaque colour, the silk behind a tree would glow.
    raster, kept = replace(piece, figures=figures).drawn(box, scale, clears=not palette.is_mineral)
    if not (raster.ink.any() or raster.wash.any() or raster.pigment.min() < 1):
        return Drawn(raster, kept)

    def waves(name: str, size: int) -> np.ndarray:
        """At the canvas's scale, which is quicker."""
        return resized(noise.smooth(name, area, size), (box.width, box.height))

    shake = sum(
        share * 1.15 * breadth * scale * (waves(f"across {size}", size) + 1j * waves(f"down {size}", size))
        for size, share in ((9, 0.7), (2, 0.2))
    )
    places = grid_of(box.inside(box)) + shake
    ink, wash, pigment, cover, kept = (
        sampled(each, places, cv2.INTER_CUBIC).clip(0, 1)
        for each in (raster.ink, raster.wash, raster.pigment, raster.cover + np.zeros_like(kept), kept)
    )
    grain = tooth(palette.style, box, scale)
    grain = 0.6 * waves("fibres", 1) + grain * np.float32(0.5 / (0.005 + 0.0035 * scale))
    # A loaded brush leaves a flat tone, which ends sharply where the paper's fibres stop it.
    full = blur(cv2.dilate(ink, disc(scale)), 0.5 * scale).clip(1e-3)
    sharp = full * ramp(ink / full * (1 + 0.13 * grain), 0.12, 0.85)
    ink = blur(ink + min(0.4 * scale, 1.3 * breadth) * (sharp - ink), 0.24 * scale)
    # Rock from a pale scan is darkened, and trees would look faint on it.
    ink *= np.interp(palette.ink @ LUMA, (0.15, 0.28), (1, 1.22)) + 0.2 * waves("load", 7) + 0.05 * grain
    tone = -(density_of(pigment) @ LUMA) + wash + 1e-3
    coats = 2 * np.pi * (tone / _COAT + 0.09 * grain + 0.2 * waves("puddles", 4) * ramp(tone, 0, _COAT))
    load = (1 - 0.8 * _COAT / (2 * np.pi) * np.sin(coats) * ramp(tone, 0, 0.04) / tone + 0.06 * grain).clip(0.1, 1.5)
    return Drawn(Raster(ink.clip(0, 1), (wash * load).clip(0, 1), pigment ** load[..., None], cover), kept)


def _broadened(figure: Figure, breadth: float) -> Figure:
    """Return a figure with no line finer than the brush, whose pressure comes and goes."""
    marks, points = figure.marks.copy(), figure.points.copy()
    is_line = np.repeat(marks["kind"] == Kind.INK_STROKE, marks["count"])
    x, y, fine, _ = points[is_line].T
    broad = np.hypot(fine, breadth * (1 + 0.45 * np.sin(0.5 * x + 0.3 * y) * np.sin(0.43 * y - 0.21 * x)))
    points[is_line, 2] = broad
    points[is_line, 3] *= (fine / broad) ** 0.25
    marks["box"] += 1.5 * SWELL * breadth * np.array([-1, -1, 1, 1], np.float32)
    # A broad brush says the same with fewer touches, or a tuft of needles would be a blot.
    radii = np.maximum.reduceat(figure.points[:, 2], marks["count"].cumsum() - marks["count"]) if len(marks) else 0
    is_kept = (marks["leaf"] == 0) | (marks["seed"] % 1 < (radii / np.hypot(radii, breadth)) ** 1.5)
    return replace(figure, marks=marks, points=points).only(is_kept)
