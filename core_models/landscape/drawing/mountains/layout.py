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
from core_models.landscape.drawing.mountains.spurs import Detail, Part, Spur
from core_models.landscape.drawing.mountains.terrain import Terrain
from core_models.landscape.noise import Noise

_SMALLEST = 7
"""Rock lower than this many pixels has no forms of its own."""


def lay_out(terrain: Terrain, seed: int, detail: Detail) -> list[tuple[float, Part]]:
    """Return the mountain's parts from back to front, each with its `Spur.order`."""
    layout = _Layout(terrain, seed, detail)
    spurs = [*(spur for crest in terrain.crests for spur in layout.along_crest(crest)), *layout.over_face()]
    return sorted((entry for spur in spurs for entry in spur.parts), key=lambda entry: entry[0])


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
                yield self._main_ridge(crest[index], sizes[index])
        luck = Noise(self.seed).at("shoulder", (crest / self.terrain.step).round().astype(int))
        gaps = (0.24 * spans + 20 / self.terrain.step) * self.detail.spacing**0.85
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
            for point, size in zip(points[fits], sizes[fits], strict=True):
                if not (np.hypot(*(np.reshape(self._taken, (-1, 2)) - point).T) < 0.22 * size + 6).any():
                    spur = self._start("spur", point, size)
                    side = 1 if terrain.lie(point, 0.75 * size)[1] + spur.rng.uniform(-0.7, 0.7) > 0 else -1
                    self._taken += spur.descend(point, side, 2, 0)[1:]
                    yield spur

    def _start(self, name: str, apex: np.ndarray, size: float) -> Spur:
        rng = rng_of(self.seed, name, *(apex / 4).round().astype(int))
        return Spur(self.terrain, self.detail, rng, size, apex[1])

    def _peak(self, crest: np.ndarray, index: int, size: float) -> Spur:
        spur = self._start("peak", crest[index], size)
        self._taken.append(crest[index])
        height = 0.8 * size
        rng = spur.rng
        left, right = (
            self._sunk(self._down_crest(rng, crest, index, side, height, 1.6 * size), side, size, proud, sunk, 2)
            for side, proud, sunk in zip((-1, 1), *rng.permutation([(0.035, 0.04), (0.005, 0.03)]).T, strict=True)
        )
        form = spur.add("slope", left, right, 1.15, 0.4, rng.uniform(0.6, 1))
        if size > 60 and spur.has_stones(0.55):
            side = rng.choice([-1, 1])
            spur.heap(form.flanks[int(side > 0), 2:8] + xy(-0.3 * side, 0.35) * spur.boulder, side, 0.25, tall=1.25)
        spur.fold(form, 1)
        return spur

    def _sunk(self, line: np.ndarray, side: int, size: float, proud: float, sunk: float, span: float) -> np.ndarray:
        """A stretch of crest that swells at its top and then falls away inside the rest, so that the skyline steps."""
        along = ALONG * lengths_along(line)[-1] / (span * size)
        offsets = proud * ramp(along, 0, 0.08) - (proud + sunk) * ramp(along, 0.1, 0.42)
        return line + normals(line) * (side * size * min((150 / size) ** 0.3, 1) * offsets)[:, None]

    def _shoulder(self, crest: np.ndarray, index: int, size: float) -> Spur:
        """A knoll that stands proud of the crest, and follows it down."""
        spur, terrain = self._start("shoulder", crest[index], size), self.terrain
        rng, side = spur.rng, 1 if crest[min(index + 3, len(crest) - 1), 1] > crest[max(index - 3, 0), 1] else -1
        room = float(terrain.at(terrain.below, crest[index] + (-side * 4, 4)))
        height = max(min(rng.uniform(0.45, 0.7) * size + 10, room), 0.3 * size + 4)
        run, _ = terrain.lie(crest[index], 0.5 * size)
        proud = rng.uniform(0.03, 0.13) * size**0.8 / max(run, 1) ** 0.5
        outer = self._down_crest(rng, crest, index, side, height, 1.1 * size + 50)
        outer = (
            self._sunk(outer, side, size, 0, 0.05, 1) + xy(0.6 * side, -0.7) * proud * ramp(ALONG, 0.6, 0.05)[:, None]
        )
        crown, sweep = rng.uniform(0.14, 0.3) * size**0.75, self.detail.sweep
        apex = outer[0] + xy(-side * crown, -0.5 * crown / max(run, 0.8))
        brow = apex + (outer[0] - apex) * np.array([(0, 0), (0.4, 0.12 * sweep**3), (0.75, 0.5 * sweep)])
        reach = -side * height * min(max(run, 0.85), 2) * rng.uniform(0.55, 0.95)
        inner = terrain.fit(flank(rng, apex, reach, height, rng.uniform(0.1, 0.5) / sweep**3), -2 * proud - crown)
        self._taken.append(apex)
        left, right = (inner, np.vstack([brow, outer]))[::side]
        if size > 50 and spur.has_stones(0.3):
            spur.heap(inner[2:13] + xy(-0.2 * side, -0.3) * spur.boulder, side, 0.35)
        form = spur.add("slope", left, right, rng.uniform(0.8, 1.2), rng.uniform(0.4, 1), rng.random())
        if size > 50 and spur.has_stones(0.22):
            spur.heap(outer[:7] + xy(-0.3 * side, 0.3) * spur.boulder, side, 0.25, tall=1.2)
        else:
            spur.fold(form, 0.4)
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

    def _main_ridge(self, summit: np.ndarray, size: float) -> Spur:
        """A chain of knolls that swings from side to side on its way down."""
        spur = self._start("ridge", summit, size)
        side = int(spur.rng.choice([-1, 1]))
        start = summit + xy(0.03 * side, spur.rng.uniform(0.13, 0.2)) * size
        self._taken += spur.descend(start, side, 6 if size > 36 else 0, 0.4)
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
