"""Where a mountain's spurs stand.

Peaks and shoulders take their outer flanks from the crest that the artist drew. A main ridge winds down from each
peak, and spurs fill the rest. Each is seeded by its place and sized by the rock around it.
"""

import math
from collections.abc import Iterator

import numpy as np

from core_models.landscape.drawing.curves import (
    Rng,
    lengths_along,
    normals,
    ramp,
    resampled,
    rng_of,
    runs,
    xy,
)
from core_models.landscape.drawing.mountains.forms import ALONG, FLANK_POINTS, flank
from core_models.landscape.drawing.mountains.spurs import Detail, Spur
from core_models.landscape.drawing.mountains.terrain import Terrain
from core_models.landscape.noise import Noise

_SMALLEST = 7
"""Rock lower than this many pixels has no forms of its own."""


def lay_out(terrain: Terrain, seed: int, detail: Detail) -> list[Spur]:
    """Return the mountain's spurs from back to front."""
    layout = _Layout(terrain, seed, detail)
    spurs = [spur for crest in terrain.crests for spur in layout.along_crest(crest)]
    return sorted([*spurs, *layout.over_face()], key=lambda spur: spur.order)


class _Layout:
    def __init__(self, terrain: Terrain, seed: int, detail: Detail) -> None:
        self.terrain, self.seed, self.detail = terrain, seed, detail
        self._taken: list[np.ndarray] = []
        self._followed = np.zeros(0, bool)  # The points of the current crest that some flank runs along.

    def along_crest(self, crest: np.ndarray) -> Iterator[Spur]:
        self._followed = np.zeros(len(crest), bool)
        sizes = stepped(self.terrain.size_under(crest))
        spans = np.maximum(sizes / self.terrain.step, 14)
        # A level crest peaks in its middle.
        from_ends = np.minimum(np.arange(len(crest)), np.arange(len(crest))[::-1])
        peaks = _local_peaks(1e-4 * from_ends - crest[:, 1], 0.2 * spans + 3)
        for index in peaks:
            if sizes[index] >= _SMALLEST:
                yield self._peak(crest, index, sizes[index])
                yield from self._main_ridge(crest[index], sizes[index])
        luck = Noise(self.seed).at("shoulder", (crest / self.terrain.step).round().astype(int))
        gaps = (0.24 * spans + 26 / self.terrain.step) * self.detail.spacing**0.85
        taken = np.array(peaks, int)
        for index in np.argsort(-luck, kind="stable")[: len(crest) // 2 + 1].tolist():
            if sizes[index] >= _SMALLEST and (np.abs(taken - index) > gaps[index]).all():
                taken = np.append(taken, index)
                yield self._shoulder(crest, index, sizes[index])
        for run in runs(~self._followed):
            index = run.start + int(crest[run, 1].argmin())
            if run.stop - run.start > 0.03 * spans[index] + 5 and sizes[index] >= _SMALLEST:
                yield self._peak(crest, index, min(sizes[index], 1.5 * (run.stop - run.start) * self.terrain.step + 20))

    def over_face(self) -> Iterator[Spur]:
        """Each octave of sizes has its own jittered grid, which counts where the mountain is of that size."""
        terrain = self.terrain
        far_corner = terrain.corner + np.array(terrain.mask.shape[::-1]) * terrain.step
        largest = math.ceil(math.log2(terrain.size.max() + 1))
        for octave in range(max(largest - 3, 5), largest + 1):
            spacing = (xy(0.36, 0.24) * 2**octave + xy(42, 17)) * self.detail.spacing
            (left, top), (right, bottom) = terrain.corner // spacing, far_corner // spacing + 1
            cells = np.mgrid[int(left) : int(right), int(top) : int(bottom)].reshape(2, -1).T
            jitter = np.array([Noise(self.seed).at(f"spur {octave} {axis}", cells) for axis in "xy"]).T
            points = (cells + 0.5 + 0.42 * jitter + cells[:, ::-1] % 2 * (0.5, 0)) * spacing
            sizes = stepped(terrain.at(terrain.size, points))
            fits = (np.abs(np.log2(sizes) - octave) <= 0.5) & (terrain.at(terrain.depth, points) > 0.05 * sizes)
            fits &= terrain.at(terrain.below, points) > 0.1 * sizes
            taken = np.reshape(self._taken, (-1, 2))
            for point, size in zip(points[fits], sizes[fits], strict=True):
                if not (np.hypot(*(taken - point).T) < 0.2 * size + 6).any():
                    yield self._spur(point, size)

    def _start(self, name: str, apex: np.ndarray, size: float) -> Spur:
        rng = rng_of(self.seed, name, *(apex / 4).round().astype(int))
        return Spur(self.terrain, self.detail, rng, size, apex[1])

    def _peak(self, crest: np.ndarray, index: int, size: float) -> Spur:
        spur = self._start("peak", crest[index], size)
        self._taken.append(crest[index])
        height = 0.8 * size
        left, right = (self._down_crest(spur.rng, crest, index, side, height, 1.6 * size) for side in (-1, 1))
        spur.fold(spur.add("slope", left, right, 1.15, 0.4, spur.rng.uniform(0.6, 1)), int(spur.rng.integers(1, 3)))
        return spur

    def _shoulder(self, crest: np.ndarray, index: int, size: float) -> Spur:
        """A form that stands a little proud of the crest, and follows it down."""
        spur, terrain = self._start("shoulder", crest[index], size), self.terrain
        rng, side = spur.rng, 1 if crest[min(index + 3, len(crest) - 1), 1] > crest[max(index - 3, 0), 1] else -1
        height = min(
            rng.uniform(0.45, 0.7) * size + 10, float(terrain.at(terrain.below, crest[index] + (-side * 4, 4)))
        )
        height = max(height, 0.4 * size + 8)
        outer = self._down_crest(rng, crest, index, side, height, 1.1 * size + 50)
        proud = rng.uniform(0.04, 0.14) * size**0.75 + 1
        outer += normals(outer) * side * proud * (1 - 2.4 * ramp(ALONG, 0.1, 0.9))[:, None]
        run, _ = terrain.lie(outer[0], 0.5 * size)
        apex = outer[0] + (-side * rng.uniform(0.1, 0.25) * size**0.75, -0.04 * size**0.75)
        inner = flank(
            rng, apex, -side * height * min(max(run, 0.6), 1.5) * rng.uniform(0.3, 0.8), height, rng.uniform(0.1, 0.6)
        )
        outer, inner = np.vstack([apex, outer]), terrain.fit(inner, -proud)
        self._taken.append(apex)
        left, right = (inner, outer)[::side]
        if size > 70 and spur.has_stones(0.35):
            spur.heap(resampled(outer, FLANK_POINTS)[:6], side, 0)
        form = spur.add("slope", left, right, rng.uniform(0.8, 1.2), rng.uniform(0.3, 1), rng.random())
        spur.fold(form, int(rng.integers(2)))
        return spur

    def _down_crest(self, rng: Rng, crest: np.ndarray, index: int, side: int, drop: float, most: float) -> np.ndarray:
        """Follow the crest downhill. Where it rises again or ends, run on into the mountain."""
        line = crest[index::side]
        fallen = line[:, 1] - line[0, 1]
        stops = (fallen > drop) | (np.maximum.accumulate(fallen) - fallen > 1.5) | (lengths_along(line) > most)
        line = line[: stops.argmax()] if stops.any() else line
        line = line[: len(line) - line[::-1, 1].argmax()]
        self._followed[index::side][: len(line)] = True
        rest = drop - (line[-1, 1] - line[0, 1])
        if rest > 1 or len(line) < 2:
            run = min(abs(line[-1, 0] - line[0, 0]) / (drop - rest + 1) + 0.15, 1.3) if len(line) > 6 else 0.8
            onward = flank(rng, line[-1], side * rest * run * 0.7, max(rest, 1), 0)
            line = np.vstack([line, self.terrain.fit(onward[1:], 0)])
        return resampled(line, FLANK_POINTS)

    def _main_ridge(self, summit: np.ndarray, size: float) -> Iterator[Spur]:
        """龙脉: a chain of knolls that swings from side to side on its way down."""
        rng, terrain = self._start("ridge", summit, size).rng, self.terrain
        phase, sway = rng.uniform(0, 2 * np.pi), rng.uniform(0.07, 0.15) * size
        for share in (0.14, 0.32, 0.54) if size > 120 else (0.35,) if size > 60 else ():
            down = share + rng.uniform(-0.03, 0.03)
            point = summit + xy(sway * math.sin(phase + 8 * down) * min(down * 4, 1), down * size)
            if terrain.at(terrain.depth, point) > 0.03 * size and terrain.at(terrain.below, point) > 0.15 * size:
                self._taken.append(point)
                yield self._spur(point, size, 0.65 + down)

    def _spur(self, apex: np.ndarray, size: float, bulk: float = 1) -> Spur:
        spur = self._start("spur", apex, size)
        spur.rise(apex, bulk)
        return spur


def stepped(sizes: np.ndarray) -> np.ndarray:
    """Rounded to a fifth of an octave, so that a small edit far below changes nothing."""
    return 2 ** ((np.log2(np.maximum(sizes, 1), dtype=float) * 5).round() / 5)


def _local_peaks(values: np.ndarray, spans: np.ndarray) -> list[int]:
    """The indices whose value is the first greatest within their own span on either side."""
    padded = np.pad(values, 1, constant_values=-np.inf)
    found = []
    for index in np.flatnonzero((values > padded[:-2]) & (values >= padded[2:])).tolist():
        start = max(index - int(spans[index]), 0)
        if start + values[start : index + int(spans[index]) + 1].argmax() == index:
            found.append(index)
    return found
