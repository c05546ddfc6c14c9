"""Which forms a mountain has, and in what order.

Peaks and shoulders take their outer flanks from the crest that the artist drew. A main ridge winds down from each
peak, and spurs fill the rest. Every choice is seeded by its place and sized by the rock around it, so that an edit
elsewhere leaves it alone.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from core_models.landscape.drawing.curves import (
    Rng,
    at_shares,
    lengths_along,
    normals,
    ramp,
    resampled,
    rng_of,
    runs,
    xy,
)
from core_models.landscape.drawing.mountains.forms import ALONG, FLANK_POINTS, Form, FormKind, block, flank, mesa
from core_models.landscape.drawing.mountains.terrain import Terrain
from core_models.landscape.noise import Noise

_SMALLEST = 7
"""Rock lower than this many pixels has no forms of its own."""


def pen_for(size: float) -> float:
    """The brush grows with the mountain, but more slowly, so a large one has more strokes."""
    return round(max((size / 250) ** (0.22 if size < 250 else 0.5), 0.7), 1)


@dataclass
class Spur:
    """Forms that stand together, from back to front."""

    rng: Rng
    size: float
    pen: float
    order: float
    forms: list[Form] = field(default_factory=list)

    def add(self, kind: FormKind, left: np.ndarray, right: np.ndarray, tone: float, cleft: float, hue: float) -> Form:
        seed, packed = int(self.rng.integers(2**31)), Form.pack(left, right)
        self.forms.append(Form(kind, seed, packed, self.pen, round(tone, 1), round(cleft, 1), round(hue, 1)))
        return self.forms[-1]


def lay_out(terrain: Terrain, seed: int, boldness: float) -> list[Spur]:
    """Return the mountain's spurs from back to front. With a `boldness` above 1 they are fewer and larger."""
    layout = _Layout(terrain, seed, boldness)
    spurs = [spur for crest in terrain.crests for spur in layout.along_crest(crest)]
    return sorted([*spurs, *layout.over_face()], key=lambda spur: spur.order)


class _Layout:
    def __init__(self, terrain: Terrain, seed: int, boldness: float) -> None:
        self.terrain, self.seed, self.boldness = terrain, seed, boldness
        self._taken: list[np.ndarray] = []

    def along_crest(self, crest: np.ndarray) -> Iterator[Spur]:
        self._followed = np.zeros(len(crest), bool)
        sizes = _stepped(self.terrain.size_under(crest))
        spans = np.maximum(sizes / self.terrain.step, 14)
        peaks = _local_peaks(-crest[:, 1] + 1e-4 * np.minimum(*_distances_to_ends(len(crest))), 0.2 * spans + 3)
        for index in peaks:
            if sizes[index] >= _SMALLEST:
                yield self._peak(crest, index, sizes[index])
                yield from self._main_ridge(crest[index], sizes[index])
        luck = Noise(self.seed).at("shoulder", (crest / self.terrain.step).round().astype(int))
        gaps = 0.24 * spans + 26 * self.boldness / self.terrain.step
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
            spacing = xy(0.36, 0.24) * 2**octave + xy(42, 17) * self.boldness**1.7
            (left, top), (right, bottom) = terrain.corner // spacing, far_corner // spacing + 1
            cells = np.mgrid[int(left) : int(right), int(top) : int(bottom)].reshape(2, -1).T
            jitter = np.array([Noise(self.seed).at(f"spur {octave} {axis}", cells) for axis in "xy"]).T
            points = (cells + 0.5 + 0.42 * jitter + cells[:, ::-1] % 2 * (0.5, 0)) * spacing
            sizes = _stepped(terrain.at(terrain.size, points))
            fits = (np.abs(np.log2(sizes) - octave) <= 0.5) & (terrain.at(terrain.depth, points) > 0.05 * sizes)
            fits &= terrain.at(terrain.below, points) > 0.1 * sizes
            taken = np.reshape(self._taken, (-1, 2))
            for point, size in zip(points[fits], sizes[fits], strict=True):
                if not (np.hypot(*(taken - point).T) < 0.2 * size + 6).any():
                    yield self._spur(point, size)

    def _start(self, name: str, apex: np.ndarray, size: float) -> Spur:
        pen = pen_for(size * (1.8 if 1 < self.boldness < 2 else 1))
        return Spur(rng_of(self.seed, name, *(apex / 4).round().astype(int)), size, pen, apex[1])

    def _peak(self, crest: np.ndarray, index: int, size: float) -> Spur:
        spur = self._start("peak", crest[index], size)
        self._taken.append(crest[index])
        height = 0.8 * size
        left, right = (self._down_crest(spur.rng, crest, index, side, height, 1.6 * size) for side in (-1, 1))
        self._fold(spur, "slope", left, right, 1.15, 0.4, spur.rng.uniform(0.65, 0.95), int(spur.rng.integers(1, 3)))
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
        if size > 70 and self.boldness < 2 and rng.random() < 0.35:
            self._boulders(spur, resampled(outer, FLANK_POINTS)[:6], side, 0.0)
        tone, cleft = rng.uniform(0.8, 1.2), rng.uniform(0.3, 1)
        self._fold(spur, "slope", left, right, tone, cleft, rng.random(), int(rng.integers(2)))
        return spur

    def _down_crest(self, rng: Rng, crest: np.ndarray, index: int, side: int, drop: float, most: float) -> np.ndarray:
        """Follow the crest downhill. Where it rises again or ends, run on into the mountain."""
        line = crest[index::side]
        fallen = line[:, 1] - line[0, 1]
        stops = (fallen > drop) | (np.maximum.accumulate(fallen) - fallen > 1.5) | (lengths_along(line) > most)
        line = line[: stops.argmax()] if stops.any() else line
        line = line[: line[:, 1].argmax() + 1]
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
        for share in (0.14, 0.32, 0.54) if size > 120 else (0.35,) if size > 30 else ():
            down = share + rng.uniform(-0.03, 0.03)
            point = summit + xy(sway * math.sin(phase + 8 * down) * min(down * 4, 1), down * size)
            if terrain.at(terrain.depth, point) > 0.03 * size and terrain.at(terrain.below, point) > 0.15 * size:
                self._taken.append(point)
                yield self._spur(point, size, 0.65 + down)

    def _spur(self, apex: np.ndarray, size: float, bulk: float = 1) -> Spur:
        spur, terrain = self._start("spur", apex, size), self.terrain
        rng, (run, tilt) = spur.rng, terrain.lie(apex, 0.75 * size)
        rank = float(terrain.at(terrain.above, apex)) / size
        # Far below the crest, its slope is no guide.
        run += (0.9 - run) * float(ramp(rank, 0.7, 1.1))
        room = float(terrain.at(terrain.below, apex))
        height = min(rng.uniform(0.4, 0.72) * size * bulk, room)
        spread = height * min(max(run, 0.5), 2.6) * rng.uniform(0.6, 1.05) * (1.35 if height == room else 1)
        spread = max(spread, min((0.24 + 0.3 * float(ramp(rank, 0.9, 1.3))) * size, 1.3 * height))
        chance, side = rng.random(), 1 if tilt + rng.uniform(-0.6, 0.6) > 0 else -1
        kind: FormKind = "slope"
        roundness, lean = rng.uniform(0, 0.45), (0.35 * tilt + rng.uniform(0.1, 0.55) * side) * min(run + 0.2, 1.4)
        if size > 90 and self.boldness < 2 and chance < 0.12 and bulk == 1 and room > 0.25 * size:
            kind, spread, slant = "terrace", rng.uniform(0.75, 1.15) * size**0.68, rng.uniform(-0.18, 0.18)
            flanks = [
                mesa(rng, apex, way * spread * (1 + 0.35 * way * side), min(2 * spread, room), slant) for way in (-1, 1)
            ]
        else:
            if size > 90 and chance < 0.55 - 0.5 * run:
                kind, roundness, lean, spread = "cliff", rng.uniform(0.7, 0.95), 0.3 * lean, 0.75 * spread
            reaches = spread * rng.uniform(0.7, 1.2, 2) * (-1, 1)
            flanks = [flank(rng, apex, reach, height, roundness, lean) for reach in reaches]
        left, right = (terrain.fit(line, size * rng.uniform(-0.01, 0.03)) for line in flanks)
        has_valley = size > 130 and kind == "slope" and self.boldness == 1 and min(rank, room / size) > 0.3
        is_misty = has_valley and rng.random() < min(0.2 + 0.3 * rank, 0.6)
        if self.boldness < 2 and not is_misty and rng.random() < min(size / 400, 0.6):
            self._boulders(spur, resampled((left, right)[side < 0], FLANK_POINTS)[: rng.integers(6, 12)], -side, 0.5)
        folds = 0 if kind == "terrace" else int(rng.integers(2)) + (size > 90)
        self._fold(spur, kind, left, right, rng.uniform(0.7, 1.2), rng.uniform(0.45, 1), rng.random(), folds)
        if self.boldness == 1 and kind == "slope" and rng.random() < min((size - 120) / 500, 0.4):
            self._boulders(spur, spur.forms[-1].flanks[int(side > 0), :5], side, 0)
        if is_misty:
            spur.forms[0] = replace(spur.forms[0], misty=True, cleft=1, tone=1.2, hue=0.9)
        return spur

    def _fold(
        self,
        spur: Spur,
        kind: FormKind,
        left: np.ndarray,
        right: np.ndarray,
        tone: float,
        cleft: float,
        hue: float,
        folds: int,
    ) -> None:
        """Add a form, and before it smaller ones that echo it, each a step down and to one side."""
        rng, form = spur.rng, spur.add(kind, left, right, tone, cleft, hue)
        across, first = rng.choice([0.22, 0.78]), form
        for _ in range(folds):
            if form.girth < 40 * self.boldness:
                break
            apex = form.surface(np.array(across + rng.uniform(-0.15, 0.15)), np.array(rng.uniform(0.16, 0.34)))
            top = form.flanks[0, 0]
            shrink = max(1 - 0.8 * (apex[1] - top[1]) / form.height, 0.4)
            flanks = apex + (form.flanks - top) * shrink * rng.uniform((0.55, 0.9), (0.95, 1.05), (2, 1, 2))
            left, right = (self.terrain.fit(line, 0.015 * spur.size * rng.uniform(-1, 1)) for line in flanks)
            form = spur.add(kind, left, right, tone * rng.uniform(0.8, 1), cleft * 0.55, hue * rng.uniform(0.6, 1))
        if self.boldness < 2 and kind != "terrace":
            self._outcrops(spur, first if rng.random() < 0.5 else form)

    def _outcrops(self, spur: Spur, form: Form) -> None:
        """A large face would be bare, so a chain of small knolls and boulders breaks out along it."""
        rng, count = spur.rng, min(int(form.girth / (62 * spur.pen**0.5)) - 1, 7)
        across, drift = rng.uniform(0.25, 0.75), rng.uniform(-0.6, 0.6)
        for down in np.sort(rng.uniform(0.04, 0.55, max(count, 0))):
            apex = form.surface(np.clip(across + drift * down + rng.normal(0, 0.12), 0.05, 0.95), np.array(down))
            shrink = rng.uniform(0.2, 0.42)
            flanks = apex + (form.flanks - form.flanks[0, 0]) * shrink * rng.uniform((0.6, 0.9), (1.1, 1.1), (2, 1, 2))
            left, right = (self.terrain.fit(line, 0) for line in flanks)
            if rng.random() < 0.4:
                self._boulders(spur, left[:9] if drift > 0 else right[:9], -1 if drift > 0 else 1, 0.1)
            spur.add(form.kind, left, right, form.tone, rng.uniform(0.4, 0.9), form.hue)

    def _boulders(self, spur: Spur, line: np.ndarray, side: int, depth: float) -> None:
        """矾头: a heap of boulders, large among small, that shows over a flank."""
        rng, terrain = spur.rng, self.terrain
        unit = 0.68 * spur.size**0.6 * self.boldness * rng.uniform(0.8, 1.2)
        count = min(int(2.6 * lengths_along(line)[-1] / unit) + 2, 14)
        widths = unit * rng.uniform(0.72, 1.25, count) ** 2
        lifts = rng.uniform(0.4, 0.9 + 2.2 * depth, count)
        tops = at_shares(line, rng.random(count)) + (lifts * widths)[:, None] * (0.3 * side, -0.75)
        lean, hue = rng.uniform(-0.1, 0.3) * side, rng.uniform(0.3, 1)
        for index in np.argsort(tops[:, 1]):
            sides = block(rng, tops[index], widths[index], widths[index] * (0.9 + 0.6 * lifts[index]), lean)
            if all(terrain.at(terrain.depth, line[-1]) > 0.1 * unit for line in sides):
                spur.add("boulder", *sides, rng.uniform(0.8, 1.2), 0.5, hue)


def _stepped(sizes: np.ndarray) -> np.ndarray:
    """Rounded to a fifth of an octave, so that a small edit far below changes nothing."""
    return 2 ** ((np.log2(np.maximum(sizes, 1), dtype=float) * 5).round() / 5)


def _distances_to_ends(count: int) -> tuple[np.ndarray, np.ndarray]:
    return np.arange(count), np.arange(count)[::-1]


def _local_peaks(values: np.ndarray, spans: np.ndarray) -> list[int]:
    """The indices whose value is the first greatest within their own span on either side."""
    padded = np.pad(values, 1, constant_values=-np.inf)
    found = []
    for index in np.flatnonzero((values > padded[:-2]) & (values >= padded[2:])).tolist():
        start = max(index - int(spans[index]), 0)
        if start + values[start : index + int(spans[index]) + 1].argmax() == index:
            found.append(index)
    return found
