"""A spur is a form with all that belongs to it: the folds that echo it, its outcrops and its boulders."""

from dataclasses import dataclass, field, replace

import numpy as np

from core_models.landscape.drawing.curves import Rng, at_shares, lengths_along, ramp, resampled, xy
from core_models.landscape.drawing.mountains.forms import FLANK_POINTS, Form, FormKind, block, flank, mesa
from core_models.landscape.drawing.mountains.terrain import Terrain


@dataclass(frozen=True)
class Detail:
    """How finely rock is broken up. Set by eye."""

    spacing: float
    """How far apart spurs stand, 1 in the middle distance."""
    pen: float
    """The brush, as a share of what the mountain's size asks for."""
    stones: float
    """How often there are boulders, outcrops, cliffs and terraces, as a share of the middle distance's."""
    has_mist: bool


FOREGROUND = Detail(spacing=1.25, pen=1.1, stones=0.7, has_mist=False)
MIDDLE_DISTANCE = Detail(spacing=1, pen=1, stones=1, has_mist=True)
BACKGROUND = Detail(spacing=1.5, pen=1, stones=0, has_mist=False)
SHORE = Detail(spacing=1, pen=0.8, stones=1, has_mist=False)

_RUGGED = 90
"""A mountain lower than this many pixels is all slopes."""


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
    """Spurs are painted in this order, which is their height on the paper."""
    forms: list[Form] = field(default_factory=list)
    """From back to front."""

    @property
    def pen(self) -> float:
        return round(pen_for(self.size) * self.detail.pen, 1)

    def add(self, kind: FormKind, left: np.ndarray, right: np.ndarray, tone: float, cleft: float, hue: float) -> Form:
        seed, packed = int(self.rng.integers(2**31)), Form.pack(left, right)
        self.forms.append(Form(kind, seed, packed, self.pen, round(tone, 1), round(cleft, 1), round(hue, 1)))
        return self.forms[-1]

    def rise(self, apex: np.ndarray, bulk: float = 1) -> None:
        """Build a spur on the mountain's face, as steep as the crest around it and leaning the way that it falls."""
        rng, terrain, size = self.rng, self.terrain, self.size
        run, tilt = terrain.lie(apex, 0.75 * size)
        rank, room = float(terrain.at(terrain.above, apex)) / size, float(terrain.at(terrain.below, apex))
        # Far below the crest its slope is no guide, and spurs are ranges of their own.
        run += (0.9 - run) * float(ramp(rank, 0.7, 1.1))
        height = min(rng.uniform(0.4, 0.72) * size * bulk, room)
        spread = height * min(max(run, 0.5), 2.6) * rng.uniform(0.6, 1.05) * (1.35 if height == room else 1)
        inland = float(ramp(rank, 0.7, 1.2))
        spread = max(spread, min((0.24 + 0.42 * inland * self.detail.spacing) * size, (1.3 + 0.7 * inland) * height))
        side = 1 if tilt + rng.uniform(-0.6, 0.6) > 0 else -1
        lean = (0.35 * tilt + rng.uniform(0.1, 0.55) * side) * min(run + 0.2, 1.4)
        reaches = rng.uniform(0.7, 1.2, 2) * (-1, 1)
        kind: FormKind = "slope"
        if size > _RUGGED and bulk == 1 and room > 0.25 * size and self.has_stones(0.12):
            kind, width, slant = "terrace", size**0.68, rng.uniform(-0.18, 0.18)
            flanks = [mesa(rng, apex, width * reach, min(2 * width, room), slant) for reach in reaches + 0.3 * side]
        elif size > _RUGGED and self.has_stones(0.5 - 0.5 * run):
            kind, shoulders = "cliff", zip(reaches, rng.uniform((0.95, 0.35), (1.25, 0.7))[::side], strict=True)
            flanks = [flank(rng, apex, 0.75 * spread * reach, height, each, 0.3 * lean) for reach, each in shoulders]
        else:
            # One side is a shoulder and the other a long slope. Alike, they would make a dome.
            shoulders = zip(reaches, rng.uniform((0.25, -0.25), (0.8, 0.2))[::side], strict=True)
            flanks = [flank(rng, apex, spread * reach, height, each, lean) for reach, each in shoulders]
        left, right = (terrain.fit(line, size * rng.uniform(-0.01, 0.03)) for line in flanks)

        if kind != "slope" and inland > 0.3:  # Out there it would be a lone pillar, so it is set into a slope.
            top = apex + xy(0.3 * side * spread, -0.15 * height)
            slope = (terrain.fit(flank(rng, top, 1.1 * spread * reach, 1.1 * height, 0.2), 0) for reach in reaches)
            self.add("slope", next(slope), next(slope), 0.9, 0.7, rng.random())
            left, right = (apex + (line - apex) * (0.6 if kind == "cliff" else 1, 1) for line in (left, right))

        has_valley = self.detail.has_mist and size > 130 and kind == "slope" and rank > 0.3 and room > 0.2 * size
        is_misty = has_valley and rng.random() < min(0.25 + 0.35 * rank, 0.65)
        if not is_misty and self.has_stones(min(size / 400, 0.6)):
            self.heap(resampled((left, right)[side < 0], FLANK_POINTS)[: rng.integers(6, 12)], -side, 0.5)
        form = self.add(kind, left, right, rng.uniform(0.55, 1.25), rng.uniform(0.35, 1), rng.random())
        if is_misty:
            form = self.forms[-1] = replace(form, misty=True, cleft=1, tone=1.2, hue=0.9)
        if kind != "terrace":
            self.fold(form, int(rng.integers(2)) + (size > _RUGGED))
        if kind == "slope" and self.has_stones(min((size - 120) / 500, 0.35)):
            self.heap(self.forms[-1].flanks[int(side > 0), :5], side, 0)

    def has_stones(self, odds: float) -> bool:
        return self.rng.random() < odds * self.detail.stones

    def fold(self, form: Form, count: int) -> None:
        """Put smaller forms before one, which echo it, each a step down and to one side."""
        rng, first = self.rng, form
        across = rng.choice([0.22, 0.78])
        for _ in range(count):
            if form.girth < 40 * self.detail.spacing:
                break
            apex = form.surface(np.array(across + rng.uniform(-0.15, 0.15)), np.array(rng.uniform(0.16, 0.34)))
            shrink = max(1 - 0.8 * (apex[1] - form.flanks[0, 0, 1]) / form.height, 0.4)
            left, right = self._echo(form, apex, shrink)
            tone, hue = first.tone * rng.uniform(0.55, 0.95), (form.hue + rng.uniform(0.45, 0.85)) % 1
            form = self.add(form.kind, left, right, tone, 0.55 * first.cleft, hue)
        self._outcrops(first if rng.random() < 0.5 else form)

    def heap(self, line: np.ndarray, side: int, depth: float) -> None:
        """矾头: boulders, large among small, along a flank. With `depth` they pile up behind it."""
        rng, terrain = self.rng, self.terrain
        unit = 0.55 * self.size**0.64 * self.detail.spacing * rng.uniform(0.8, 1.2)
        count = min(int(2.6 * lengths_along(line)[-1] / unit) + 2, 14)
        widths = unit * rng.uniform(0.72, 1.25, count) ** 2
        lifts = rng.uniform(0.4, 0.9 + 2.2 * depth, count)
        tops = at_shares(line, rng.random(count)) + (lifts * widths)[:, None] * (0.3 * side, -0.75)
        lean, hue = rng.uniform(-0.1, 0.3) * side, rng.uniform(0.3, 1)
        for index in np.argsort(tops[:, 1]):
            left, right = block(rng, tops[index], widths[index], widths[index] * (0.9 + 0.6 * lifts[index]), lean)
            if terrain.at(terrain.depth, np.array([left[-1], right[-1]])).min() > 0.1 * unit:
                self.add("boulder", left, right, rng.uniform(0.8, 1.2), 0.5, hue)

    def _outcrops(self, form: Form) -> None:
        """A large face would be bare, so a chain of small knolls and boulders breaks out along it."""
        rng, count = self.rng, min(int(self.detail.stones * form.girth / (62 * self.pen**0.5)) - 1, 6)
        across, drift = rng.uniform(0.25, 0.75), rng.uniform(-0.6, 0.6)
        for down in np.sort(rng.uniform(0.04, 0.55, max(count, 0))):
            apex = form.surface(np.clip(across + drift * down + rng.normal(0, 0.12), 0.05, 0.95), np.array(down))
            left, right = self._echo(form, apex, rng.uniform(0.22, 0.45))
            if self.has_stones(0.3):
                self.heap(left[:9] if drift > 0 else right[:9], -1 if drift > 0 else 1, 0.1)
            self.add(form.kind, left, right, form.tone, rng.uniform(0.4, 0.9), form.hue)

    def _echo(self, form: Form, apex: np.ndarray, shrink: float) -> list[np.ndarray]:
        stretch = shrink * self.rng.uniform((0.55, 0.9), (1, 1.05), (2, 1, 2))
        flanks = apex + (form.flanks - form.flanks[0, 0]) * stretch
        return [self.terrain.fit(line, 0.012 * self.size * self.rng.uniform(-1, 1)) for line in flanks]
