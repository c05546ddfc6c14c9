"""Inks a drawing, each of its lines with one of the painter's."""

from typing import NamedTuple

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import blur
from core_models.landscape.drawing.curves import Rng, ramp, wander
from core_models.landscape.manners.strokes.ribbons import Ribbon, lay
from core_models.landscape.manners.strokes.sample import Sample
from core_models.landscape.manners.strokes.underdrawing import Line, Underdrawing
from core_models.landscape.reading import Part
from core_models.landscape.reading.parts import resized

_ON_MINERALS = 0.65
"""Lines there are finer and paler by this. Those that can be lifted are the boldest, between one hill and the next."""
_RUBBED = 0.9
"""Where rock is rubbed, strokes are broader by this share. A ribbon holds only the middle of one."""


class Stroke(NamedTuple):
    """As `lay` takes them."""

    strip: np.ndarray
    path: np.ndarray
    widths: np.ndarray
    loads: np.ndarray


def strokes_of(drawing: Underdrawing, sample: Sample, seed: int) -> list[Stroke]:
    """Return the contours, and texture strokes until the drawing has about as much line as the painter's work."""
    lines, ribbons = drawing.lines, sample.ribbons
    if not (ribbons and lines):
        return []
    lengths, darknesses, breadths = np.array([(len(each.ink), each.darkness, each.breadth) for each in ribbons]).T
    fineness, rank = (_ON_MINERALS, 0.45) if sample.is_mineral else (1, 0.5 + 0.2 * sample.linear)
    his_darkness, his_breadth = sample.boldness * np.quantile(darknesses, rank), np.median(breadths)
    our_load = np.quantile([line.loads.max() for line in lines], 0.85)
    our_radius = np.median([np.median(line.radii) for line in lines])
    usual, used, crowd, strokes = sample.line_ink * drawing.area, [0.0, 0.0], _Crowd(lines, sample.unit), []
    chances = [(line, line.rng(seed)) for line in lines]
    for line, rng in sorted(chances, key=lambda e: -e[0].is_contour - e[0].loads.max() * e[1].uniform(0.6, 1.4)):
        darkness = fineness * his_darkness * min((line.loads.max() / our_load) ** 0.5, 1.1)
        breadth = fineness * his_breadth * (np.median(line.radii) / our_radius) ** 0.5
        if line.is_contour:  # A painter of washes finds an edge, and loses it again.
            darkness *= 1 - (1 - sample.linear) * rng.uniform(0, 0.75)
        elif used[0] + 0.4 * used[1] > 1.3 * fineness**3 * usual:
            continue
        if crowd.admits(line, darkness, breadth):
            used[line.is_contour] += line.length * darkness * breadth * line.loads.mean() / line.loads.max()
            misfit = np.log(line.length / lengths).clip(0) + 0.6 * np.abs(np.log(darknesses / darkness))
            misfit += np.abs(np.log(breadths / breadth)) + 0.5 * rng.random(len(ribbons))
            strokes.append(_stroke(ribbons[misfit.argmin()], line, darkness, breadth, rng))
    if sample.part == Part.TREES or sample.is_mineral:
        return strokes
    faintness = np.clip(2.8 * usual / (sum(used) + 1), 0.45, 1)  # Where he has few lines, even the contours are faint.
    broad = 1 + _RUBBED * (1 - sample.linear)
    return [each._replace(widths=broad * each.widths, loads=faintness / broad**0.5 * each.loads) for each in strokes]


def inked(strokes: list[Stroke], area: Bounds, ratio: float, unit: float) -> np.ndarray:
    """Return the strokes' ink. `unit` is in the area's pixels."""
    ink = np.zeros((area.height, area.width), np.float32)
    for strip, path, widths, loads in strokes:
        breadth = strip.shape[1] * ratio
        if ratio < 1:
            strip = resized(strip, (max(round(breadth), 3), max(round(len(strip) * ratio), 2)))
        lay(ink, strip, ratio * path - complex(*area[:2]) - (0.5 + 0.5j), widths * breadth / strip.shape[1], loads)
    # Resampled twice, they would look soft.
    return (ink + 0.6 * (blur(ink, 0.35 * unit) - blur(ink, 0.9 * unit))).clip(0)


class _Crowd:
    """Where there are lines so far. Those that ran together would be a smudge."""

    def __init__(self, lines: list[Line], unit: float) -> None:
        points = np.concatenate([line.path for line in lines])
        self._corner, self._unit = complex(points.real.min(), points.imag.min()), unit
        self._darkness = np.zeros([int(np.ptp(each) / unit) + 2 for each in (points.imag, points.real)], np.uint8)

    def admits(self, line: Line, darkness: float, breadth: float) -> bool:
        """Note a line, unless most of it lies by others."""
        cells = ((line.path - self._corner) / self._unit)[:, None].view(float).astype(np.int32)
        if (self._darkness[cells[:, 1], cells[:, 0]] > 40 * darkness).mean() > (0.85 if line.is_contour else 0.4):
            return False
        cv2.polylines(self._darkness, [cells], False, (100 * darkness,), max(round(1.2 * breadth / self._unit), 1))
        return True


def _stroke(ribbon: Ribbon, line: Line, darkness: float, breadth: float, rng: Rng) -> Stroke:
    """Return a stretch of a ribbon along a line, either way round. It swells and lifts as the line does."""
    length, steps = int(line.length) + 2, np.arange(len(line.path))
    start = rng.integers(max(len(ribbon.ink) - length, 1))
    strip = np.ascontiguousarray(ribbon.ink[start : start + length][:: rng.choice((-1, 1)), :: rng.choice((-1, 1))])
    ends, pressure = ramp(np.minimum(steps, steps[::-1]), -0.5, 2), 1 + 0.3 * wander(rng, len(steps), len(steps) / 12)
    widths = (line.radii / np.median(line.radii)).clip(0.35, 1.15) * np.clip(breadth / ribbon.breadth, 0.6, 1)
    loads = (line.loads / line.loads.max()) ** 0.6 * np.clip(darkness / ribbon.darkness, 0.3, 1.3)
    return Stroke(strip, line.path, widths * pressure * (0.4 + 0.6 * ends), loads * pressure**0.5 * ends)
