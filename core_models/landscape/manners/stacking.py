"""Builds a mountain as a painter does: one form before another, from the summit down, until its outline is full.

Each form's contour hides the faded foot of those behind it, so the only edges are the painter's own. The choice depends
on the mountain's drawing and serial number alone, so an edit elsewhere leaves it be.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from core_models.bounds import Bounds
from core_models.imaging.filters import blur, disc
from core_models.landscape.classes import Label
from core_models.landscape.drawing.curves import ramp, seed_of
from core_models.landscape.manners.forms import CELL, WINDOW
from core_models.landscape.manners.palette import SHARES, Palette
from core_models.landscape.manners.pieces import Drawn, Piece, pieces_of
from core_models.landscape.manners.washes import looks_of
from core_models.landscape.reading.parts import Part, resized
from core_models.landscape.scene import Layer, Scene
from core_models.landscape.settings import PaintSettings, Style
from core_models.progress import Progress

_REMEMBERED = 2000
_TILE, _CONTEXT = 1024, 300
_BUILDS = (
    (34, (3.6, 4, 4.5), 2.4, 0.3),
    (85, (4, 4.5), 3.6, 0.45),
    (170, (4, 4.5), 4.5, 0.7),
    (math.inf, (4.5, 5), 6, 0.9),
)
"""For land that is thinner than so many pixels: the widths that its cells may have, their height, and a steepness."""
_NEEDS, _ENLARGEMENTS = (0.2, 0.6), (1, 1.5)
"""A mountain that needs these shares of all the painter's rock has forms so much larger, and so repeats fewer."""
_IN_VIEW = 0.8
"""Beside their originals, forms are this much smaller."""
_ROWS, _COLUMNS = WINDOW.height // CELL, WINDOW.width // CELL
_TOP, _LEFT = -WINDOW.top // CELL, -WINDOW.left // CELL
_ACROSS, _ABOVE, _BELOW = 11, 9, 2
"""How many cells a form's top may lie beside, above and below the gap that it is to fill."""
_TWINS = 220
"""A mountain never has one form twice within this many pixels."""
_LANDMARKS = 900
"""Nor a salient place of the paintings within this many."""
_SLIGHT = 80**2
"""Smaller rock with no serial, like a hut's footing, has no share, and so takes no mountain's salient forms."""
_MIST = 9
"""For this many cells under the rock, nothing is sky."""


@dataclass(frozen=True)
class _Taste:
    """What a form is worth, for each cell of it. Chosen by eye on four painters."""

    sky: float = -3.0
    """Outside the outline. A bare cell inside it is worth 1."""
    hiding: float = -0.15
    """Over a form that is there already."""
    size: float = 0.5
    """The sum is divided by this power of the form's area, or small forms would never be chosen."""
    least: float = 1.3
    """A gap stays open if nothing that fills it is worth this much."""
    likeness: tuple[float, float, float] = 0.22, 0.16, 0.16
    """How much it counts that a form differs from the drawing in each of `looks_of`, in standard deviations."""
    boldness: tuple[float, float, float] = 0.2, 0.4, 0
    """What is added to the drawing's looks, or the painter's blandest forms would lead."""
    steepness: float = 2.5
    """Likewise for its steepness, in radians."""
    chance: float = 0.5
    """Each mountain has its own liking for each form, so that two seldom choose the same."""
    trespass: tuple[float, float] = 4, 5
    """How much it counts that a form is in another mountain's share, for the plainest form and the most salient."""
    own: float = 0.4
    """A form with this salience is used only by the mountain whose share it is in, and once."""
    accents: float = 1.5
    """How much a mountain prefers the salient forms of its own share."""
    flanks: float = 0.22
    """How much it counts that a cell of a form's flank stands in the open."""
    farthest: float = 0.5
    """The strength of the forms of a mountain that is only a wash."""
    nearest: float = 1.25
    """That of the foreground's. An opaque colour cannot be made stronger."""
    reuse: float = 0.001
    """What is left of a form's worth once the same place has been copied. It recovers down a long range."""


_TASTE = _Taste()


class Placed(NamedTuple):
    form: int
    """Its index in `Palette.forms`."""
    x: float
    y: float
    """Where its top lies, about the piece's origin."""
    across: float
    down: float
    """How much it is stretched. Across, that is negative for its mirror image."""
    strength: float
    """Less than 1 on a far mountain."""
    looks: np.ndarray
    """Those of the drawing there, as in `Palette.looks`."""

    @property
    def bounds(self) -> Bounds:
        reach = abs(self.across) * WINDOW.right
        edges = self.x - reach, self.y + self.down * WINDOW.top, self.x + reach, self.y + self.down * WINDOW.bottom
        return Bounds(*map(round, edges))


def stacked(piece: Piece, palette: Palette, style: Style, progress: Progress) -> list[Placed]:
    """Return a mountain's forms from far to near. `progress` is called often, so that it can cancel."""
    known, key = palette.stacks, (style, piece.key)
    known[key] = placed = known.pop(key) if key in known else _Stack(piece, palette, style, progress).built()
    if len(known) > _REMEMBERED:
        del known[next(iter(known))]
    return placed


class _Stack:
    """Its grid has a cell for each of a form's, so it is stretched as they are."""

    def __init__(self, piece: Piece, palette: Palette, style: Style, progress: Progress) -> None:
        assert piece.subject
        self._palette, self._progress = palette, progress
        self._planned = stacked(piece.plan, palette, style, progress) if piece.plan else []
        self._box = piece.bounds.joined((piece.plan or piece).bounds).grown(_CONTEXT).on_grid(2)
        rng, (mean, spread) = np.random.default_rng(piece.subject.seed), _usual_looks(style)
        survey = self._surveyed(piece)
        plan = self._surveyed(piece.plan) if piece.plan else survey
        area = plan[..., 0].sum() + 1e-3
        thickness = 2 * np.square(plan[..., 0].sum(0)).sum() / area
        widths, height, steepness = next(build[1:] for build in _BUILDS if thickness < build[0])
        need = 4 * area / (palette.parts == Part.ROCK).sum()
        self._steps = np.array([rng.choice(widths), height]) * np.interp(need, _NEEDS, _ENLARGEMENTS)
        self._steps *= _IN_VIEW if palette.is_in_view else 1
        # A far mountain is drawn with few lines, or thin colour.
        strengths = _TASTE.farthest, 1, 1 if palette.is_mineral else _TASTE.nearest
        tone, lines = plan[..., 1:3].sum((0, 1)) / area / mean[:2]
        self._strength = float(np.interp(lines * min(tone, 1) ** palette.is_mineral, (0.2, 0.8, 1.4), strengths))
        if palette.is_mineral:  # Its drawing is hardly paler far off.
            self._strength = min(self._strength, float(np.interp(piece.subject.distance, (0.3, 0.75), (1, 0.35))))
        aptness = np.exp(-_TASTE.steepness * np.square([form.steepness - steepness for form in palette.forms]))
        self._liking = np.exp(_TASTE.chance * rng.standard_normal(len(palette.shapes)))
        self._liking *= palette.merits * np.tile(aptness, 2) / palette.shapes.sum(1) ** _TASTE.size
        if not palette.is_in_view:
            serial = piece.subject.serial
            lot = seed_of(piece.subject.seed, *(piece.plan or piece).bounds)
            share = palette.shares[(lot if serial is None else serial) % SHARES]
            share = share * (serial is not None or 4 * area > _SLIGHT)
            cost = np.interp(palette.salience, (0, 1), _TASTE.trespass)
            self._liking *= np.tile((palette.salience < _TASTE.own) | (share > 0.6), 2)
            self._liking *= np.tile(np.exp(_TASTE.accents * palette.salience - cost * (1 - ramp(share, 0.1, 0.8))), 2)
        self._least = _TASTE.least * np.sqrt(palette.shapes.sum(1, keepdims=True))
        cells = self._in_cells(survey)
        self._body, self._covered, broad = cells[..., 0].copy(), np.zeros_like(cells[..., 0]), blur(cells, 3)
        self._looks = (broad[..., 1:] / broad[..., :1].clip(1e-3) - mean) / spread
        # In thin mist only a form's contour would show, as a stray line.
        self._is_clear = blur(cells[..., 1], 1.5) > 0.3 * plan[..., 1].sum() / area
        self._exposed = 1 - blur(cv2.erode(self._body * self._is_clear, disc(1)), 1)
        self._lost = self._in_cells(plan)[..., 0] - self._body > 0.5

    def built(self) -> list[Placed]:
        # After an edit, the forms that it has not cut into stay.
        places = ((each, *self._place_of(each)) for each in self._planned)
        placed = [each for each, box, shape in places if (self._lost[box] * shape).sum() < 2]
        solid = cv2.morphologyEx(self._body, cv2.MORPH_OPEN, disc(1))
        mist = cv2.dilate(solid, np.ones((_MIST, 1), np.uint8), anchor=(0, _MIST - 1))
        sky = _TASTE.sky * (1 - np.maximum(blur(self._body, 0.7), mist))
        for each in placed:
            self._cover(each)
        is_open = (solid > 0.6) & self._is_clear
        for row, column in np.argwhere(is_open).tolist():
            if is_open[row, column] and self._covered[row, column] < 0.68:
                self._progress(0)
                if best := self._best(row, column, sky, placed):
                    placed.append(best)
                    self._cover(best)
                is_open[row : row + 2, column - 2 : column + 3] = False
        return sorted(placed, key=lambda each: each.y + each.down * self._palette.forms[each.form].depth)

    def _best(self, row: int, column: int, sky: np.ndarray, placed: Sequence[Placed]) -> Placed | None:
        """Return the form, and the place for it, that is worth most of those that cover this cell."""
        top, left, shapes = row - _ABOVE - _TOP, column - _ACROSS - _LEFT, self._palette.shapes
        near = np.s_[top : top + _ROWS + _ABOVE + _BELOW, left : left + _COLUMNS + 2 * _ACROSS]
        covered = self._covered[near]
        worth = sky[near] + self._body[near] * (1 - covered) + _TASTE.hiding * covered
        windows = sliding_window_view(worth, (_ROWS, _COLUMNS))[:, ::2]
        downs, acrosses = (each.ravel() for each in np.indices(windows.shape[:2]))
        fills = shapes[:, (_TOP + _ABOVE - downs) * _COLUMNS + _LEFT + _ACROSS - 2 * acrosses] > 0.4
        scores = shapes @ windows.reshape(len(downs), -1).T * fills
        scores[scores < self._least] = 0
        exposed = sliding_window_view(self._exposed[near] * (1 - covered), (_ROWS, _COLUMNS))[:, ::2]
        scores *= np.exp(-_TASTE.flanks * (self._palette.flanks @ exposed.reshape(len(downs), -1).T))
        looks = self._looks[row + 2, column].clip(-1.5, 0.7) + _TASTE.boldness
        liking = self._liking * self._suitability(row, column, looks, placed)
        index, place = np.unravel_index((scores := scores * liking[:, None]).argmax(), scores.shape)
        if not scores[index, place]:
            return None
        x, y = self._box[:2] + self._steps * (left + _LEFT + 2 * acrosses[place], top + _TOP + downs[place])
        is_mirrored, form = divmod(int(index), len(self._palette.forms))
        across, down = self._steps / CELL
        return Placed(form, x, y, -across if is_mirrored else across, down, self._strength, looks)

    def _suitability(self, row: int, column: int, looks: np.ndarray, placed: Sequence[Placed]) -> np.ndarray:
        palette = self._palette
        suits = -np.square(palette.looks - looks) @ _TASTE.likeness
        x, y = self._box[:2] + self._steps * (column, row)
        is_free = np.ones(len(suits), bool)
        for each in placed[-400:]:
            distance = np.hypot(each.x - x, each.y - y)
            suits += np.log(_TASTE.reuse) * np.exp(-distance / 1500) * palette.overlaps[each.form]
            is_free[each.form] &= distance > _TWINS
            if palette.salience[each.form] >= _TASTE.own and distance < _LANDMARKS:
                is_free &= (palette.salience < _TASTE.own) | (palette.overlaps[each.form] < 0.45)
        return np.tile(is_free * np.exp(suits - suits.max()), 2)

    def _cover(self, each: Placed) -> None:
        box, shape = self._place_of(each)
        self._covered[box] += shape * (1 - self._covered[box])

    def _place_of(self, each: Placed) -> tuple[tuple[slice, slice], np.ndarray]:
        """Return a form's cells, and how far it covers each."""
        left, top = (np.subtract((each.x, each.y), self._box[:2]) / self._steps).round().astype(int) - (_LEFT, _TOP)
        box = Bounds(left, top, left + _COLUMNS, top + _ROWS)
        shape = self._palette.shapes[each.form + len(self._palette.forms) * (each.across < 0)]
        return box.slices, shape.reshape(_ROWS, _COLUMNS)

    def _surveyed(self, piece: Piece) -> np.ndarray:
        """Return the piece's body, and the looks of its drawing times that, at half size: (H, W, 4)."""
        halves = np.zeros((self._box.height // 2, self._box.width // 2, 4), np.float32)
        for tile in piece.bounds.on_grid(2).tiles(_TILE, _TILE):
            self._progress(0)
            drawn = piece.drawn(tile)
            planes = np.dstack([np.ones_like(drawn.kept), looks_of(drawn.flat)]) * piece.body(drawn)[..., None]
            halves[tile.inside(self._box).cells(2, 2).slices] = resized(planes, (tile.width // 2, tile.height // 2))
        return halves

    def _in_cells(self, survey: np.ndarray) -> np.ndarray:
        return resized(survey, (round(self._box.width / self._steps[0]), round(self._box.height / self._steps[1])))


@cache
def typical_rocks(style: Style) -> list[tuple[Piece, Drawn]]:
    """Draw a mountain, to be measured as the painter's are."""
    labels = np.zeros((200, 300), np.uint8)
    cv2.fillPoly(labels, [np.array([(10, 180), (70, 60), (100, 80), (150, 15), (220, 95), (290, 180)])], (Label.ROCK,))
    pieces = pieces_of(Scene(300, 200, PaintSettings(style=style), (Layer(labels, 0.25),)))
    return [(piece, piece.drawn(piece.bounds)) for piece in pieces if piece.subject]


@cache
def _usual_looks(style: Style) -> tuple[np.ndarray, np.ndarray]:
    found = []
    for piece, drawn in typical_rocks(style):
        body = piece.body(drawn)[..., None]
        found.append(
            (blur(looks_of(drawn.flat) * body, 3 * CELL) / blur(body, 3 * CELL)[..., None].clip(1e-3))[
                body[..., 0] > 0.8
            ]
        )
    looks = np.concatenate(found)
    return looks.mean(0), 1.8 * looks.std(0) + 0.005
