"""石分三面: boulders, each with a lit top, a front and a shaded side. A whole heap is painted at once."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from core_models.landscape.drawing.curves import Rng, at_shares, ramp, rng_of
from core_models.landscape.drawing.marks import Clip, Figure
from core_models.landscape.drawing.mountains.batch import Batch
from core_models.landscape.drawing.mountains.hand import Hand
from core_models.landscape.drawing.mountains.minerals import mineral_of
from core_models.landscape.drawing.mountains.washes import rock_cells
from core_models.landscape.drawing.trees.tree import xy

_CORNERS = np.array([-0.42, -0.52 - 0.3j, -0.4 - 0.7j, -0.16 - 0.97j, 0.2 - 0.96j, 0.42 - 0.66j, 0.52 - 0.3j, 0.47])
"""A boulder's outline as x + yj, from its left foot over its top. Its shaded side is the right one."""
_PLAY = np.array([(9, 4), (7, 10), (11, 12), (13, 8), (13, 11), (10, 13), (7, 10), (9, 4)]) / 100
_THIRDS = np.arange(3) / 3


@dataclass(frozen=True)
class Heap:
    seed: int
    packed: bytes
    pen: float
    tone: float
    hue: float
    lean: float
    """How far the tops lean to the right, as a share of their height."""
    is_in_water: bool = False
    """Then each shows its base. On land they sink into the slope."""

    @staticmethod
    def pack(stones: np.ndarray) -> bytes:
        return stones[np.argsort(stones[:, 1], kind="stable")].astype(np.float32).round(1).tobytes()

    @cached_property
    def stones(self) -> np.ndarray:
        """(N, 4), from back to front: the middle of each one's base, its width and its height."""
        return np.frombuffer(self.packed, np.float32).reshape(-1, 4).astype(float)


def strew(rng: Rng, line: np.ndarray, unit: float, count: int, depth: float, tall: float = 1) -> np.ndarray:
    """大间小: `Heap.stones` along a line. A few are `unit` wide or more, and smaller ones gather at their feet."""
    shares = (np.arange(count) + rng.random(count)) / count
    grades = rng.permutation(count) / count
    widths = unit * (0.42 + 1.05 * grades**2.4) * rng.uniform(0.85, 1.15, count)
    heights = widths * tall * rng.uniform(0.6, 1.15, count)
    bases = at_shares(line, shares) + rng.normal(0, 1, (count, 2)) * (0.22 * unit, depth * unit)
    bases[:, 1] += 0.25 * unit * tall
    return np.column_stack([bases, widths, heights])


@lru_cache(2000)
def paint_heap(heap: Heap, hand: Hand) -> Figure:
    painter = _Painter(heap, hand)
    painter.crevices()
    painter.bodies()
    painter.faces()
    painter.outlines()
    painter.moss()
    return painter.batch.finish()


class _Painter:
    """Points are complex numbers here, which keeps the arrays one axis smaller."""

    def __init__(self, heap: Heap, hand: Hand) -> None:
        self.heap, self.hand, self.batch = heap, hand, Batch(heap.seed)
        self.rng = rng = rng_of(heap.seed)
        self.x, self.y, self.width, self.height = heap.stones.T
        count = len(self.x)
        self.each, self.girth = np.arange(count), np.minimum(np.sqrt(self.width * self.height), 1.3 * self.width)
        self.pens = heap.pen * np.clip((self.girth / (26 * heap.pen)) ** 0.45, 0.4, 1.15)
        self.flip = np.where(rng.random(count) < 0.8, 1, -1) * (1 if heap.lean < 0 else -1)
        corners = _CORNERS + (rng.uniform(-1, 1, (count, 8, 2)) * _PLAY) @ [1, 1j]
        corners += 1j * corners.imag * corners.real * rng.uniform(-0.55, 0.55, (count, 1))  # No top is level.
        steps = np.diff(corners)[..., None]
        # Each run between corners is a little hollow or full.
        bows = rng.normal(-0.04, 0.05, (count, 7, 3)) * (0.3, 1, 1) * (0.4 + 0.6 * hand.manner.rugged)
        edge = (corners[:, :-1, None] + steps * (_THIRDS + 1j * bows)).reshape(count, -1)
        self.edge = self._placed(np.hstack([edge, corners[:, -1:]]))
        # The three faces meet at a knuckle, from which one crease runs to each shoulder and one to the foot.
        knuckle = rng.uniform(-0.08, 0.24, (count, 1)) - 1j * rng.uniform(0.52, 0.78, (count, 1))
        foot = knuckle.real + rng.uniform(-0.2, 0.15, (count, 1)) + 0.04j
        along = np.linspace(0, 1, 5)
        self.brow, self.nape, self.arris = (
            self._placed(knuckle + (end - knuckle) * (along + 1j * rng.normal(0, 0.07, (count, 5)) * (along > 0)))
            for end in (corners[:, 2:3], 0.5 * (corners[:, 4:5] + corners[:, 5:6]), foot)
        )

    def _placed(self, unit: np.ndarray) -> np.ndarray:
        rise = unit.imag * self.height[:, None]
        xs = self.x[:, None] + unit.real * (self.width * self.flip)[:, None] - self.heap.lean * rise
        return xs + 1j * (self.y[:, None] + rise)

    def _several(self, counts: np.ndarray) -> np.ndarray:
        return self.each.repeat((counts + self.rng.random(len(counts))).astype(int))

    @staticmethod
    def _at(lines: np.ndarray, owners: np.ndarray, shares: np.ndarray) -> np.ndarray:
        place = shares.clip(0, 1) * (lines.shape[1] - 1)
        index = np.minimum(place.astype(int), lines.shape[1] - 2)
        start = lines[owners[:, None], index]
        return start + (place - index) * (lines[owners[:, None], index + 1] - start)

    def crevices(self) -> None:
        """What lies behind a boulder is darkened, most of all low down, where the two touch."""
        hand, owners = self.hand, self.each.repeat(2)
        paths = np.stack([self.edge[:, 1:12:2], self.edge[:, 20:9:-2]], 1).reshape(len(owners), -1)
        widths = np.minimum(0.36 * self.girth + 1.5, 15 * self.heap.pen)[owners]
        darks = 0.95 * hand.manner.shade * hand.body * self.heap.tone * self.rng.uniform(0.4, 1.2, len(owners))
        self.batch.on(owners, Clip.ROCK).strokes(
            xy(paths), widths, darks, shape="leaf", dry=0.12, soft=0.2 * widths, wash=True, smooth=1, merge=0.85
        )

    def bodies(self) -> None:
        hand, heap = self.hand, self.heap
        tops = self.edge.imag.min(1)
        steps = (self.y - tops) / 5
        fall = np.broadcast_to(np.linspace(0, 1.2, 7)[:, None], (7, 1))
        cells = rock_cells(hand, 0.6 * fall, 0.45 * heap.hue + 0.55 * (hand.style == "blue-green"), 0.5)
        cells[..., 1] += 0.6 * hand.manner.shade * hand.body * heap.tone * ramp(fall, 0.25, 1.05)
        if not heap.is_in_water:  # The wash has gone by its base, which would show as a ruled line.
            cells[..., [0, 1, 2, 6]] *= ramp(fall, 1, 0.72)[..., None]
        outlines = xy(np.hstack([self.edge, self.arris[:, -1:] + 0.06j * self.height[:, None]]))
        sketch, mottle = self.batch.on(self.each), hand.manner.mottle
        minerals = [mineral_of(hand, hue) for hue in (heap.hue, heap.hue, 0.85 * heap.hue, (heap.hue + 0.5) % 1)]
        for outline, top, step, grade in zip(outlines, tops, steps, self.rng.integers(4, size=len(tops)), strict=True):
            sketch.graded_wash(
                outline, cells, (0, top, step), mottle=mottle, grain=5 * heap.pen, mineral=minerals[grade], rock=True
            )

    def faces(self) -> None:
        """The side is washed, and texture strokes hang from the creases. The top stays bare."""
        rng, hand, tone = self.rng, self.hand, self.heap.tone
        side = self.edge[:, 13::2]
        breadth = np.abs(side[:, 2] - self.arris[:, 2])
        darks = 0.62 * hand.manner.shade * hand.body * tone * rng.uniform(0.5, 1.2, len(side))
        self.batch.on(self.each, Clip.BODY).strokes(
            xy(0.5 * (side + self.arris)), 1.05 * breadth, darks, dry=0.2, tilt=-0.6 * self.flip, wash=True, smooth=2
        )
        is_axe = hand.stroke == "axe-cut"
        owners = self._several(np.minimum((self.girth / (3.4 * self.heap.pen)) ** 1.3, 56) * (0.6 if is_axe else 1))
        count, pens = len(owners), self.pens[owners]
        across, start, span = rng.random((3, count, 1))
        is_front = rng.random((count, 1)) < 0.45
        across = np.where(is_front, across**1.7, across)
        start = np.where(is_front, 0.8 * start**0.8, 0.65 * start)
        span = (0.2 + 0.35 * span) * np.minimum(40 * pens / self.height[owners], 1)[:, None]
        down = start + span * np.linspace(0, 1, 4)
        inner = self._at(self.arris, owners, down)
        outer = np.where(is_front, self._at(self.edge[:, 6::-1], owners, down), self._at(side, owners, down))
        paths = np.where(is_front, outer + (inner - outer) * (0.08 + 0.9 * across), inner + (outer - inner) * across)
        paths += pens[:, None] * rng.normal(0, 0.45, paths.shape)
        darks = hand.manner.texture * hand.lines * tone * rng.uniform(0.3, 1.1, count)
        sketch = self.batch.on(owners, Clip.BODY)
        if hand.stroke == "mi-dots":
            lengths = pens * rng.uniform(3.5, 7, count)
            sketch.dots(xy(paths[:, 1]), lengths, 0.42 * lengths, darks, soft=0.5 * pens, dry=0)
        elif is_axe:
            paths += (self.flip[owners] * pens)[:, None] * np.linspace(0, 4, 4)
            widths = np.minimum(pens * rng.uniform(2, 7, count), 0.2 * self.girth[owners])
            sketch.strokes(xy(paths[:, ::3]), widths, 1.2 * darks, shape="wedge", dry=0.35, tilt=0.7, smooth=4)
        else:
            rub = rng.random(count) ** 1.5
            widths = hand.manner.breadth * pens * (0.6 + 2.6 * rub)
            dry = hand.manner.dry * (0.6 + 1.1 * rub)
            sketch.strokes(xy(paths), widths, darks * (1 - 0.3 * rub), shape="leaf", dry=dry, smooth=2, merge=0.3)

    def outlines(self) -> None:
        """Three strokes go round it, and lighter ones part its faces."""
        rng, hand, manner = self.rng, self.hand, self.hand.manner
        ink = manner.outline * hand.lines * self.heap.tone**0.8 * (0.5 if hand.stroke == "mi-dots" else 1)
        owners = self.each.repeat(3)
        paths = np.stack([self.edge[:, 8::-1], self.edge[:, 7:16], self.edge[:, 13:]], 1).reshape(-1, 9)
        paths = paths + self.pens[owners, None] * (rng.normal(0, 0.3, (len(owners), 1, 2)) @ [1, 1j])
        pressure = np.exp(rng.normal(0, 0.2, paths.shape) + rng.normal(0, 0.2, (len(owners), 1))).clip(max=1.3)
        widths = 0.9 * manner.breadth * np.minimum(self.pens, self.pens**0.5)[owners, None] * pressure
        dry = manner.dry * rng.uniform(0.2, 1, len(owners))
        self.batch.on(owners).strokes(xy(paths), widths, ink * pressure**0.3, dry=dry, tilt=0.3, smooth=1)
        creases = np.stack([self.arris, self.brow[:, ::-1], self.nape[:, ::-1]], 1).reshape(-1, 5)
        shown = rng.random(len(owners)) < np.outer(ramp(self.girth / self.heap.pen, 5, 24), (0.9, 0.5, 0.6)).ravel()
        if self.heap.is_in_water:
            bases = self._placed(np.linspace(-0.6, 0.7, 5) + 1j * (rng.normal(0.02, 0.025, (len(self.x), 5))))
            creases, owners = np.vstack([creases, bases]), np.append(owners, self.each)
            shown = np.append(shown, self.each >= 0)
        owners = owners[shown]
        widths = manner.breadth * self.pens[owners, None] * rng.uniform(0.4, 1.1, (len(owners), 5))
        darks = ink * rng.uniform(0.5, 1, len(owners))
        self.batch.on(owners).strokes(xy(creases[shown]), widths, darks, dry=manner.dry, tilt=0.4, smooth=2)

    def moss(self) -> None:
        rng, hand = self.rng, self.hand
        runs = self._several(hand.manner.growth * (self.girth / self.heap.pen - 6).clip(0) / 40)
        lengths = rng.integers(2, 7, len(runs))
        owners = runs.repeat(lengths)
        if not (count := len(owners)):
            return
        places = self._at(self.edge, owners, rng.uniform(0.15, 0.85, (len(runs), 1)).repeat(lengths, 0))[:, 0]
        places += self.heap.pen * (rng.normal(0, 1, (count, 2)) @ [1.9, 1.3j])
        sizes = self.pens[owners] * hand.manner.breadth**0.5 * rng.uniform(0.85, 1.7, count)
        darks, angle = hand.lines * hand.manner.dry**0.3 * rng.uniform(0.8, 1.35, count), rng.normal(1.2, 0.5, count)
        self.batch.on(owners).dots(xy(places), sizes * rng.uniform(1.1, 2, count), sizes, darks, angle=angle)
