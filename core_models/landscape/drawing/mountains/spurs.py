"""A spur is a chain of forms that runs down a mountain, with the folds, cliffs, terraces and boulders along it."""

from dataclasses import dataclass, field, replace

import numpy as np

from core_models.landscape.drawing.curves import Rng, at_shares, lengths_along, ramp, xy
from core_models.landscape.drawing.interruption import checkpoint
from core_models.landscape.drawing.mountains.boulders import Heap, strew
from core_models.landscape.drawing.mountains.forms import Form, FormKind, flank, ledge, wall
from core_models.landscape.drawing.mountains.terrain import Terrain

Part = Form | Heap


@dataclass(frozen=True)
class Detail:
    """How finely rock is broken up. Set by eye."""

    spacing: float
    """How far apart spurs stand, 1 in the middle distance."""
    pen: float
    """The brush, as a share of what the mountain's size asks for."""
    stones: float
    """How often there are boulders, cliffs and terraces, as a share of the middle distance's."""
    boulder: float
    """How large a boulder is, likewise."""
    has_mist: bool
    sweep: float = 1
    """Over 1, knolls are sharper and their slopes longer."""


FOREGROUND = Detail(spacing=1.1, pen=1.05, stones=1.15, boulder=2.1, has_mist=False)
MIDDLE_DISTANCE = Detail(spacing=1, pen=0.9, stones=1, boulder=1, has_mist=True)
BACKGROUND = Detail(spacing=1.2, pen=0.9, stones=0, boulder=1, has_mist=False)

_RUGGED = 70
"""A mountain lower than this many pixels has no cliffs or terraces."""
_SQUEEZES = np.array([1, 0.8, 0.62, 0.45])


def pen_for(size: float) -> float:
    """The brush grows with the mountain, but more slowly, so a large one has more strokes."""
    return max((size / 250) ** (0.22 if size < 250 else 0.4), 0.7)


@dataclass
class Spur:
    terrain: Terrain
    detail: Detail
    rng: Rng
    size: float
    """How large the mountain is where it stands."""
    order: float
    """Parts are painted in this order, which is about their height on the paper. It grows as the spur descends."""
    parts: list[tuple[float, Part]] = field(default_factory=list)
    """From back to front, each with its order."""

    @property
    def pen(self) -> float:
        return round(pen_for(self.size) * self.detail.pen, 1)

    @property
    def boulder(self) -> float:
        return 0.62 * self.size**0.64 * self.detail.boulder

    def add(
        self,
        kind: FormKind,
        left: np.ndarray,
        right: np.ndarray,
        tone: float,
        cleft: float,
        hue: float,
        grounded: bool = False,
    ) -> Form:
        seed, packed = int(self.rng.integers(2**31)), Form.pack(left, right)
        form = Form(kind, seed, packed, self.pen, round(tone, 1), round(cleft, 1), round(hue, 1), grounded=grounded)
        self.parts.append((self.order, form))
        return form

    def add_heap(self, stones: np.ndarray, lean: float, hue: float, is_in_water: bool = False) -> None:
        if len(stones):
            seed, tone = int(self.rng.integers(2**31)), round(self.rng.uniform(0.85, 1.2), 1)
            heap = Heap(seed, Heap.pack(stones), self.pen, tone, round(hue, 1), round(lean, 2), is_in_water)
            self.parts.append((self.order, heap))

    def has_stones(self, odds: float) -> bool:
        return self.rng.random() < odds * self.detail.stones

    def descend(self, apex: np.ndarray, side: int, links: int, turning: float) -> list[np.ndarray]:
        """龙脉: each knoll rises from the long flank of the last. Return their tops.

        The chain runs down to one `side`, and turns back with the odds `turning`.
        """
        rng, terrain, size, tops, hue = self.rng, self.terrain, self.size, [], self.rng.random()
        for _ in range(links):
            checkpoint()
            room = float(terrain.at(terrain.below, apex))
            if terrain.at(terrain.depth, apex) < 0.025 * size or room < 0.1 * size + 3:
                break
            tops.append(apex)
            self.order, hue = apex[1], (hue + rng.uniform(0.25, 0.6)) % 1
            form = self._knoll(apex, side, room, hue)
            side = -side if rng.random() < turning else side
            line = form.flanks[int(side > 0)]
            drop = size * rng.uniform(0.1, 0.2) * self.detail.spacing + 4
            onward = at_shares(line, np.array(min((line[:, 1] < apex[1] + drop).mean(), 0.55)))
            apex = xy(onward[0] + side * rng.uniform(-0.05, 0.04) * size, apex[1] + drop)
            if terrain.at(terrain.depth, apex) < 0.06 * size:  # It has reached the skyline, and turns back.
                apex, side = xy(tops[-1][0], apex[1]), -side
            if self.has_stones(0.42):  # Boulders gather in the saddle, and spill down the gully behind the knoll.
                way = xy(-side * rng.uniform(0.1, 0.3), rng.uniform(0.05, 0.3)) * size
                self.heap(apex + xy(0, -0.3 * self.boulder) + np.array([-0.35 * way, way]), side, 0.42)
        return tops

    def _knoll(self, apex: np.ndarray, side: int, room: float, hue: float) -> Form:
        """One form, as steep as the crest around it, with a long slope to one side and a shoulder or wall behind."""
        rng, terrain, size = self.rng, self.terrain, self.size
        run, _ = terrain.lie(apex, 0.75 * size)
        rank = float(terrain.at(terrain.above, apex)) / size
        # Far below the crest its slope is no guide, and spurs are ranges of their own.
        run = min(max(run + (1 - run) * float(ramp(rank, 0.45, 1)), 0.5), 2.2)
        height = min(rng.uniform(0.36, 0.75) * size, room)
        spread = height * run * (1.25 if height == room else 1)
        kind: FormKind = "slope"
        lean, sweep = side * rng.uniform(0, 0.3), self.detail.sweep
        long = flank(
            rng, apex, side * spread * sweep * rng.uniform(0.75, 1.25), height, rng.uniform(0, 0.4) / sweep**3, lean
        )
        if (
            size > _RUGGED
            and room > 0.2 * size
            and rank > 0.22
            and self.has_stones(0.24 * sweep**2 / self.detail.boulder)
        ):
            kind, width = "terrace", 2.2 * size**0.6
            long = ledge(rng, apex, side * width, min(1.1 * width, room))
            short = flank(rng, apex, -side * 0.9 * width, min(width, room), 0.5)
        elif size > _RUGGED and self.has_stones(0.52 - 0.2 * run):
            kind, short = "cliff", wall(rng, apex, -side * height * rng.uniform(0.25, 0.42), height)
        else:
            short = flank(
                rng,
                apex,
                -side * height * run**0.6 * rng.uniform(0.4, 0.75),
                height,
                rng.uniform(0.3, 0.7) / sweep**2,
                lean,
            )
        left, right = (self._within(line) for line in (short, long)[::side])
        form = self.add(kind, left, right, rng.uniform(0.7, 1.2), rng.uniform(0.5, 1), hue)
        has_valley = self.detail.has_mist and size > 150 and kind == "slope" and rank > 0.35 and room > 0.2 * size
        if has_valley and rng.random() < 0.2:
            self.parts[-1] = self.order, replace(form, misty=True, cleft=1, tone=1.2)
        if kind == "slope":
            self.fold(form, 0.45)
        if kind == "terrace":  # Its inner end runs in behind boulders, or it would stand like a table.
            self.heap(apex + width * np.array([(-0.3 * side, 0.12), (0, 0.6)]), side, 0.25)
        if kind == "cliff":  # Pillars that have split from its wall stand before it.
            line = form.flanks[int(side < 0), 10:17] + xy(0.25 * side * self.boulder, 0)
            self.heap(line, side, 0.3, tall=1.9)
        return form

    def _within(self, line: np.ndarray) -> np.ndarray:
        """A flank, made steeper until it fits the rock. Pressed against the outline, it would double that."""
        terrain, slack = self.terrain, 0.03 * self.size
        tries = line[0] + (line - line[0]) * np.column_stack([_SQUEEZES, _SQUEEZES**0])[:, None]
        fits = terrain.at(terrain.depth, tries[:, :-3]).min(1) > -slack
        return terrain.fit(tries[fits.argmax() if fits.any() else -1], -slack)

    def fold(self, form: Form, odds: float) -> None:
        """Put smaller forms before one, which echo it. The greater the `odds` and the form, the more."""
        rng, count = self.rng, min(int(form.girth / (125 * self.pen) + odds * self.rng.uniform(0, 2)), 4)
        across = rng.choice([0.25, 0.75])
        for down in np.sort(
            rng.uniform(0.16, 0.3 + 0.08 * count, count if form.girth > 44 * self.detail.spacing else 0)
        ):
            apex = form.surface(np.array(across + rng.uniform(-0.18, 0.18)), np.array(down))
            shrink = max(1 - 0.9 * (apex[1] - form.flanks[0, 0, 1]) / form.height, 0.4) / count**0.3
            flanks = apex + (form.flanks - form.flanks[0, 0]) * shrink * rng.uniform((0.55, 0.9), (1, 1.05), (2, 1, 2))
            left, right = map(self._within, flanks)
            hue, across = (form.hue + rng.uniform(0.45, 0.9)) % 1, 1 - across
            self.add(form.kind, left, right, form.tone * rng.uniform(0.6, 0.95), 0.55 * form.cleft, hue)

    def heap(self, line: np.ndarray, side: int, depth: float, tall: float = 1) -> None:
        """矾头: boulders along a line, and `depth` of a boulder to either side of it."""
        rng, terrain, unit = self.rng, self.terrain, self.boulder * self.rng.uniform(0.8, 1.2)
        count = min(int((2 + 6 * depth) * lengths_along(line)[-1] / unit) + 3, 26)
        stones = strew(rng, line, unit, count, depth, tall)
        feet = stones[:, None, :2] + stones[:, None, 2:3] * np.array([(-0.4, 0), (0.4, 0)])
        stands = terrain.at(terrain.depth, feet).min(1) > 0.05 * self.size  # The skyline dips inside the outline.
        stands &= terrain.at(terrain.depth, stones[:, :2] - stones[:, 3:] * (0, 1)) > -0.35 * unit
        stones = stones[stands]
        # One that lay apart from the rest would seem to float.
        centers = stones[:, 0] + 1j * (stones[:, 1] - stones[:, 3] / 2)
        touches = np.abs(centers - centers[:, None]) < 0.62 * (stones[:, 2] + stones[:, 2, None])
        self.add_heap(stones[touches.sum(1) > 2], -side * rng.uniform(0, 0.3) / tall, rng.uniform(0.3, 1))
