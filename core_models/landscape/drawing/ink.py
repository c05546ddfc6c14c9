"""The artist's own ink strokes. A brush is a row of tufts, each of which carries its own ink and runs dry by itself."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from core_models.landscape.drawing.curves import Rng, lengths_along, normals, ramp, seed_of, wander
from core_models.landscape.drawing.marks import Figure, Sketch
from core_models.landscape.scene import InkStroke

_STILL_WET = 3
"""How many strokes back the ink is still wet enough to run together with a new one."""


class _Track(NamedTuple):
    """Where the brush went, in even steps from the stroke's first point."""

    path: np.ndarray
    places: np.ndarray
    """The distance travelled at each point."""
    widths: np.ndarray
    tones: np.ndarray
    seed: int


def draw_strokes(strokes: Sequence[InkStroke]) -> list[Figure]:
    """Return a figure for each stroke that has points, with a start and a lift even where a mouse gave no pressure."""
    drawn = [stroke for stroke in strokes if stroke.points]
    figures = []
    for index, stroke in enumerate(drawn):
        recent = drawn[max(index - _STILL_WET, 0) : index] if _pooling(stroke) else []
        figures.append(_draw(stroke, tuple(other for other in recent if _pooling(other))))
    return figures


def _pooling(stroke: InkStroke) -> float:
    """How far the stroke is a pool of water rather than a line, from 0 to 1."""
    return float(ramp(stroke.wetness, 0.2, 0.7) * ramp(stroke.width, 4, 12))


@lru_cache(64)
def _track(stroke: InkStroke) -> _Track:
    points, width = np.array(stroke.points, float), stroke.width
    points[:, :2] = (points[:, :2] - points[0, :2]).round(3)
    seed = seed_of(len(points), width, *points[-1, :2].round().astype(int))
    if np.ptp(points[:, :2], axis=0).max() < 0.3 * width:  # A dot is a short press, down and to the right.
        points = np.column_stack([np.outer([-1, 1], [0.5 * width + 0.5, 0.3 * width + 0.3]), [points[:, 2].max()] * 2])
    lengths = lengths_along(points)
    places = np.linspace(0, lengths[-1], max(int(lengths[-1] / max(0.1 * width, 1.5)) + 2, 9))
    line = np.array([np.interp(places, lengths, column) for column in points.T]).T
    line[1:-1] = (line[:-2] + 2 * line[1:-1] + line[2:]) / 4  # A mouse moves in whole pixels.
    rng, length, pressure = np.random.default_rng(seed), lengths[-1], line[:, 2]
    widths = width * (0.15 + 0.85 * pressure) * (0.88 + 0.16 * wander(rng, len(places), length / (3 * width + 14)))
    lift = min(5 * width + 14, 0.55 * length)
    head, tail = (np.sqrt(1 - (1 - np.minimum(0.02 + way / (0.55 * width), 1)) ** 2) for way in (places, places[::-1]))
    taper = 0.85 * ramp(places[::-1], lift, -0.25 * lift) * ramp(length, 0.5 * width, 3 * width)
    widths *= np.minimum(head, tail) * (1 - taper)
    # Ink gathers where the brush lands. It then runs low, though a long line is never left without.
    spent = 1 - np.exp(-places / (5 * width + 70))
    tones = (1.1 + 0.25 * np.exp(-places / width) - 0.24 * spent) * (0.75 + 0.25 * pressure)
    tones *= stroke.darkness * (1 + 0.1 * wander(rng, len(places), length / (1.5 * width + 8)))
    return _Track(line[:, :2], places, widths, tones, seed)


@lru_cache(8192)
def _draw(stroke: InkStroke, beneath: tuple[InkStroke, ...]) -> Figure:
    track, width, wetness = _track(stroke), stroke.width, stroke.wetness
    sketch, rng = Sketch(track.seed), np.random.default_rng([track.seed, 1])
    count, steps, length = int(np.clip(1.1 * width**0.8, 1, 18)), len(track.places), track.places[-1]
    pool, bleed = _pooling(stroke), float(ramp(wetness, 0.35, 1))

    # From -1 at the brush's heel to 1 at its tip, which runs along the upper edge and holds the darkest ink.
    sides = ((np.arange(count) + 0.5 + rng.uniform(-0.2, 0.2, count)) * 2 / count - 1)[:, None] * (count > 1)
    aside = normals(track.path) * (1 if track.path[-1, 0] >= track.path[0, 0] else -1)
    overlap = min(1.6 + 2.2 * pool, count)
    breadth = overlap / (count + overlap - 1)

    def drift(span: float) -> np.ndarray:
        return np.array([wander(rng, steps, length / span) for _ in range(count)])

    offsets = 0.5 * track.widths * (sides * (1 - breadth) + 0.5 * drift(width + 10) * (count > 1) / count)
    paths = track.path + aside * offsets[..., None]
    broad = float(ramp(width, 3, 14))
    shading = 0.55 * sides + 0.3 * sides.clip(0) ** 3 + (0.4 - 0.25 * bleed) * drift(2 * width + 10)
    # Water lies in puddles, each as broad as several tufts.
    puddles = np.sin(2.5 * sides + 4 * wander(rng, steps, length / (width + 4)))
    shading += 0.3 * pool * puddles * wander(rng, steps, length / (0.5 * width + 4))
    tones = track.tones * (1 + broad * (1 - 0.6 * stroke.darkness) * shading)
    for other in beneath:
        under = _tone_at(other, paths + np.subtract(stroke.points[0][:2], other.points[0][:2]))
        tones -= 0.85 * min(pool, _pooling(other)) * np.minimum(under, tones)

    # Flying white (飞白): tufts leave the paper, first at the heel and towards the lift.
    thirst = max(1 - wetness / 0.65, 0)
    spent = ramp(track.places, 0, min(length, 12 * width + 80))
    starved = thirst * (0.4 + 0.75 * spent - 0.25 * sides) + broad * (1 - bleed) * 0.45 * (track.places / length) ** 3
    flow = 0.85 + 0.55 * drift(3 * width + 12) + 0.3 * rng.uniform(-1, 1, (count, 1)) - starved * (0.6 + 0.4 * broad)
    early = broad * min(1.2 * width, 0.25 * length) * rng.random((count, 1))  # No two tufts lift together.
    contact = ramp(flow, -0.1, 0.3) * ramp(track.places[::-1] - early, -0.3 * width, 0.2 * width)
    strengths = (1 - (1 - tones.clip(0, 0.985)) ** (1 / overlap)) * contact
    if bleed:
        _bleed(sketch, rng, stroke, paths, tones, bleed)
    soft = breadth * width * (0.27 * pool * (0.7 - 0.45 * sides[:, 0]) + 0.12 * bleed**2)
    dry = (0.12 * (1 - bleed) + 0.55 * thirst) * (1 - pool) ** 2 * (1 - 0.3 * sides[:, 0])
    sketch.strokes(paths, breadth * track.widths[None], strengths, shape="even", dry=dry, soft=soft, smooth=1, merge=0)
    return sketch.finish().moved(*stroke.points[0][:2])


def _tone_at(stroke: InkStroke, points: np.ndarray) -> np.ndarray:
    """Return about how dark a wet stroke is at points (..., 2), measured from its first point."""
    from scipy.spatial import KDTree  # It would slow the window's launch.

    track = _track(stroke)
    gaps, nearest = KDTree(track.path).query(points)
    return track.tones[nearest].clip(0, 1) * ramp(gaps / track.widths[nearest], 0.62, 0.3)


def _bleed(sketch: Sketch, rng: Rng, stroke: InkStroke, paths: np.ndarray, tones: np.ndarray, bleed: float) -> None:
    """Water creeps from the outer tufts into the paper: far in some places, and in feathers along its fibres."""
    track, reach = _track(stroke), bleed * (1 + 0.55 * stroke.width**0.8)
    steps, length = len(track.places), track.places[-1]
    creep = np.array([0.65 + 0.5 * wander(rng, steps, length / (2.5 * reach + 4)) for _ in range(2)])
    creep *= reach * (track.widths / stroke.width) ** 0.5
    edges, tones = paths[[0, -1]], np.minimum(tones[[0, -1]], 0.7)
    sketch.strokes(edges, 2.4 * creep, 0.26 * bleed * tones, shape="even", dry=0, soft=0.7 * reach, wash=True, smooth=1)
    count = int(3 * length / reach**0.5 * bleed) + 4
    edge, at = rng.integers(2, size=count), rng.integers(steps, size=count)
    centers = edges[edge, at] + rng.normal(0, 0.55, (count, 2)) * creep[edge, at, None]
    sizes, angles = rng.uniform(0.3, 1, count) * reach**0.7, rng.uniform(0, np.pi, count)
    sketch.dots(centers, 2.4 * sizes, sizes, 0.09 * bleed * tones[edge, at], angle=angles, soft=0.4 * sizes, wash=True)
