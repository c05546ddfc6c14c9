"""Inks a hill's drawing, each of its lines with one of the painter's. Ink is a positive density."""

import numpy as np

from core_models.imaging.filters import blur
from core_models.landscape.drawing.curves import ramp, wander
from core_models.landscape.editing.ribbons import Ribbon, lay
from core_models.landscape.editing.sample import Sample
from core_models.landscape.editing.underdrawing import Line, Underdrawing
from core_models.landscape.manners.quarry import sampled
from core_models.landscape.reading import Part

_ON_MINERALS = 0.65
"""Lines there are finer and paler by this. Those that can be lifted are the boldest, between one hill and the next."""
_BESIDE = 0.6 * np.array([0, 1, -1, 1j, -1j])


def inked(drawing: Underdrawing, sample: Sample, rng: np.random.Generator) -> np.ndarray:
    """Return the contours, and texture strokes until there is about as much line on the hill as on his rock."""
    ink, lines, ribbons = np.zeros_like(drawing.hides), drawing.lines, sample.ribbons
    if not (ribbons and lines):
        return ink
    lengths, darknesses, breadths = np.array([(len(each.ink), each.darkness, each.breadth) for each in ribbons]).T
    fineness, rank = (_ON_MINERALS, 0.45) if sample.is_mineral else (1, 0.5 + 0.2 * sample.linear)
    his_darkness, his_breadth = (
        fineness * sample.boldness * np.quantile(darknesses, rank),
        fineness * np.median(breadths),
    )
    our_load = np.quantile([line.loads.max() for line in lines], 0.85)
    our_radius = np.median([np.median(line.radii) for line in lines])
    usual = float(sample.strokes[sample.is_near].mean() * drawing.hides.sum())
    spare = 1.3 * fineness * usual
    for line in sorted(lines, key=lambda each: -each.is_contour - each.loads.max() * rng.uniform(0.6, 1.4)):
        darkness = his_darkness * min((line.loads.max() / our_load) ** 0.5, 1.1)
        breadth = his_breadth * (np.median(line.radii) / our_radius) ** 0.5
        if line.is_contour:  # A painter of washes finds an edge, and loses it again.
            darkness *= 1 - (1 - sample.linear) * rng.uniform(0, 0.75)
        elif spare < 0:
            continue
        crowded = (sampled(ink, line.path[:, None] + breadth * _BESIDE).max(1) > 0.4 * darkness).mean()
        if crowded > (0.85 if line.is_contour else 0.5):  # Lines that ran together would be a smudge.
            continue
        length = np.abs(np.diff(line.path)).sum()
        spare -= (0.4 if line.is_contour else 1) * length * darkness * breadth * line.loads.mean() / line.loads.max()
        misfit = np.log(length / lengths).clip(0) + 0.6 * np.abs(np.log(darknesses / darkness))
        misfit += np.abs(np.log(breadths / breadth)) + 0.5 * rng.random(len(ribbons))
        _stroke(ink, ribbons[misfit.argmin()], line, darkness, breadth, rng)
    if sample.part == Part.ROCK and not sample.is_mineral:  # Where he has few lines, even the contours must be faint.
        ink *= np.clip(2.2 * usual / (ink.sum() + 1), 0.45, 1)
    # Resampled twice, they would look soft.
    return (ink + 0.6 * (blur(ink, 0.35 * sample.unit) - blur(ink, 0.9 * sample.unit))).clip(0)


def _stroke(
    ink: np.ndarray, ribbon: Ribbon, line: Line, darkness: float, breadth: float, rng: np.random.Generator
) -> None:
    """Lay a stretch of a ribbon along a line, either way round. It swells and lifts as the line does."""
    length, steps = int(np.abs(np.diff(line.path)).sum()) + 2, np.arange(len(line.path))
    start = rng.integers(max(len(ribbon.ink) - length, 1))
    strip = np.ascontiguousarray(ribbon.ink[start : start + length][:: rng.choice((-1, 1)), :: rng.choice((-1, 1))])
    ends = ramp(np.minimum(steps, steps[::-1]), -0.5, 2)
    widths = (line.radii / np.median(line.radii)).clip(0.35, 1.15) * np.clip(breadth / ribbon.breadth, 0.6, 1)
    loads = (line.loads / line.loads.max()) ** 0.6 * np.clip(darkness / ribbon.darkness, 0.3, 1.3)
    pressure = 1 + 0.3 * wander(rng, len(steps), len(steps) / 12)
    lay(ink, strip, line.path, widths * pressure * (0.4 + 0.6 * ends), loads * pressure**0.5 * ends)
