"""Patch search for one piece. Its brushwork depends on its own drawing alone, so an edit elsewhere leaves it be.

A large mountain is searched in blocks, in four turns like the squares of a tartan: each block continues those of its
neighbours whose turn came before. An edit to an outline is a last turn, which continues the mountain as it was planned.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import NamedTuple

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import blur, disc
from core_models.landscape.classes import Label
from core_models.landscape.drawing.curves import seed_of
from core_models.landscape.manners.guides import LOT, MEASURED, Guide, guides_of, strengths_of
from core_models.landscape.manners.palette import Palette
from core_models.landscape.manners.pieces import Drawn, Piece, pieces_of
from core_models.landscape.painting.sheet import scaled
from core_models.landscape.reading import Part
from core_models.landscape.scene import Layer, Scene
from core_models.landscape.settings import PaintSettings, Style
from core_models.patches import Matches, Search, Source, find_matches
from core_models.progress import Progress

_BLOCK = 1024
_CONTEXT = 48
_REMEMBERED = 4000
_BOLDEST = 2.2
"""No guide asks for more than this many times the painter's usual strength."""
_SEAM = 8
"""The engine's last vote reaches less far than this."""


@dataclass(frozen=True)
class Likeness:
    """How closely the brushwork follows the drawing. Chosen by eye on four painters; weights are in `Guide`'s order."""

    search: Search
    emphasis: tuple[float, float, float]
    """Of the measured guides. Above 1, the drawing asks for the painter's bolder passages."""
    working: float
    """The share of the painter's usual lines that is asked for where the drawing has only a wash."""
    spill: int
    """How far past the drawn outline a stroke may end."""


ROCK = Likeness(
    Search(
        patch=11,
        halvings=3,
        coarse_guides=(0.12, 7, 0.08, 0.07, 0.05, 0.04, 0.2, 0.01, 0.01),
        fine_guides=(0.01, 0.01, 0.002, 0.002, 0.001, 1e-4, 0.2, 1e-5, 1e-5),
        reuse=2,
        boldness=0.5,
        mirror=False,  # A patch beside its mirror image makes a face.
        coherence=1,
    ),
    emphasis=(0.85, 1.3, 1),
    working=0.25,
    spill=4,
)
MINERAL_ROCK = Likeness(
    replace(ROCK.search, coarse_guides=(0.5, 3, 0.5, 0.1, 0.1, 0.06, 0.3, 0.025, 0.025), boldness=0.4),
    emphasis=(1.3, 0.9, 1.1),
    working=0.1,
    spill=4,
)
"""In blue-green, a form is made by its colour and not by its lines."""
TREE = Likeness(
    Search(
        patch=9,
        halvings=1,
        coarse_guides=(0.6, 6, 0.1, 0.001, 0.03, 1e-5, 0.5, 0.002, 0.002),
        fine_guides=(0.1, 0.6, 0.01, 1e-4, 0.003, 1e-5, 0.2, 1e-5, 1e-5),
        reuse=1,
        boldness=0.5,
        mirror=False,
        coherence=1.5,
    ),
    emphasis=(1, 1.3, 1),
    working=0,
    spill=2,
)


class Step(NamedTuple):
    """One search. `area` is about the piece's origin."""

    area: Bounds
    matches: Matches


class Searcher:
    def __init__(self, palette: Palette, style: Style, progress: Progress) -> None:
        """`style` is that of the drawing. `progress` is called often, so that it can cancel."""
        self._palette, self.style, self._progress = palette, style, progress

    def picture(self, piece: Piece, area: Bounds, scale: int) -> np.ndarray:
        """Return uint8 (H, W, 3) on the palette's paper, for `area` about the piece's origin."""
        steps = self._planned(piece.plan or piece, area)
        if piece.plan:
            for block in _blocks(piece, area):
                steps += self._remembered((piece.key, block), partial(self._revised, piece, block))
        return self._rendered(steps, area, scale)

    def _planned(self, piece: Piece, area: Bounds, before: int = 4) -> list[Step]:
        blocks = sorted(
            (block for block in _blocks(piece, area) if _turn(piece, block) < before), key=partial(_turn, piece)
        )
        return [
            step for each in blocks for step in self._remembered((piece.key, each), partial(self._block, piece, each))
        ]

    def _block(self, piece: Piece, block: Bounds) -> list[Step]:
        area = block.grown(_CONTEXT).clipped(piece.bounds)
        guides, is_open = _guides(piece, piece.drawn(area)), np.ones((area.height, area.width), bool)
        for other in _blocks(piece, area):
            is_open[other.clipped(area).inside(area).slices] = _turn(piece, other) >= _turn(piece, block)
        steps = self._searched(piece, area, guides, is_open, self._planned(piece, area, _turn(piece, block)))
        # What it painted in the blocks of later turns was only so that it would not end at its own edge.
        return [_within(step, block) for step in steps]

    def _revised(self, piece: Piece, block: Bounds) -> list[Step]:
        assert piece.plan
        area, steps = block.grown(_CONTEXT).clipped(piece.bounds), []
        drawn, planned = piece.drawn(area), piece.plan.drawn(area)
        guides = _guides(piece, drawn)
        differs = np.abs(guides[..., Guide.LAND] - blur(piece.body(planned), 1.5)) > 0.25
        _, edits, boxes, _ = cv2.connectedComponentsWithStats(cv2.dilate(differs.view(np.uint8), disc(14)))
        for number, (left, top, width, height, _) in enumerate(boxes.tolist()[1:], 1):
            box = Bounds(left, top, left + width, top + height).grown(_CONTEXT).on_grid(16).clipped(Bounds.of(edits))
            seen = box.moved(area.left, area.top)
            steps += self._searched(
                piece, seen, guides[box.slices], edits[box.slices] == number, self._planned(piece.plan, seen)
            )
        return [_within(step, block) for step in steps]

    def _searched(
        self, piece: Piece, area: Bounds, guides: np.ndarray, is_open: np.ndarray, earlier: list[Step]
    ) -> list[Step]:
        assert piece.subject
        likeness = TREE if piece.is_tree else MINERAL_ROCK if self._palette.is_mineral else ROCK
        body = cv2.dilate((guides[..., Guide.LAND] > 0.05).astype(np.uint8), disc(likeness.spill + 2)) > 0
        if not (box := Bounds.around(wanted := body & is_open)):
            return []
        box = box.grown(_CONTEXT // 2).clipped(Bounds.of(wanted))
        area, guides = box.moved(area.left, area.top), guides[box.slices].copy()
        seed = seed_of(piece.subject.seed, *area)
        usual = self._palette.strengths[piece.part]
        asked = guides[..., MEASURED] / _our_strengths(self.style)[piece.part] * likeness.emphasis
        asked[..., Guide.LINES] += likeness.working * (1.5 * asked[..., Guide.TONE]).clip(0, 1)
        # Our near rock is darker than most painters', and would be given only their thickets.
        guides[..., MEASURED] = usual * _BOLDEST * np.tanh(asked / _BOLDEST)
        turn, is_mirrored = np.random.default_rng(seed).random(2)
        guides[..., Guide.LOT_X :] = LOT * np.cos(2 * np.pi * turn), LOT * np.sin(2 * np.pi * turn)
        target, search = self._rendered(earlier, area, 1), replace(likeness.search, seed=seed)
        target[~body[box.slices]] = self._bare
        find = _find_mirrored if is_mirrored > 0.5 else find_matches
        return [Step(area, find(self._palette.source, target, wanted[box.slices], guides, search, self._progress))]

    def _rendered(self, steps: list[Step], area: Bounds, scale: int) -> np.ndarray:
        picture = np.full((scale * area.height, scale * area.width, 3), self._bare, np.uint8)
        for step in steps:
            if not (shared := step.area.clipped(area)).is_empty:
                pixels = _within(step, shared.grown(_SEAM)).matches.render(self._palette.sheet(scale), zoom=scale)
                wanted = step.matches.wanted[shared.inside(step.area).slices].repeat(scale, 0).repeat(scale, 1)
                part = pixels[scaled(shared.inside(step.area), scale).slices]
                np.copyto(picture[scaled(shared.inside(area), scale).slices], part, where=wanted[..., None])
        return picture

    @property
    def _bare(self) -> np.ndarray:
        return (255 * self._palette.paper).round().astype(np.uint8)

    def _remembered(self, key: object, search: Callable[[], list[Step]]) -> list[Step]:
        known, key = self._palette.searches, (self.style, key)
        known[key] = steps = known.pop(key) if key in known else search()
        if len(known) > _REMEMBERED:
            del known[next(iter(known))]
        return steps


def _find_mirrored(
    source: Source, target: np.ndarray, wanted: np.ndarray, guides: np.ndarray, search: Search, progress: Progress
) -> Matches:
    """Search in the paintings' mirror image, which doubles what a scene can show before anything comes again."""
    # Widened so that the last column of cells lies on the last of pixels, the field can be flipped as the picture is.
    width, half = wanted.shape[1], search.patch // 2
    extra = -(width - 1) % (half * (half - 1))  # The cells are `half` apart, or one less if only one level is searched.
    flipped = [
        np.ascontiguousarray(np.concatenate([each, each[:, -1:].repeat(extra, 1)], 1)[:, ::-1])
        for each in (target, wanted, guides)
    ]
    found = find_matches(source, flipped[0], flipped[1], flipped[2], search, progress)
    if found.shrunk > 1:  # The source is so large that the cells are farther apart.
        return find_matches(source, target, wanted, guides, search, progress)
    field = found.field[:, ::-1] * np.array([1, 1, -1], np.int32)
    return replace(found, field=field, strengths=found.strengths[:, ::-1].copy(), wanted=wanted)


def _blocks(piece: Piece, area: Bounds) -> list[Bounds]:
    return [block for block in piece.bounds.tiles(_BLOCK, _BLOCK) if not block.clipped(area).is_empty]


def _turn(piece: Piece, block: Bounds) -> int:
    left, top, _, _ = block.inside(piece.bounds)
    return left // _BLOCK % 2 + top // _BLOCK % 2 * 2


def _within(step: Step, box: Bounds) -> Step:
    wanted, part = np.zeros_like(step.matches.wanted), box.clipped(step.area).inside(step.area).slices
    wanted[part] = step.matches.wanted[part]
    return Step(step.area, replace(step.matches, wanted=wanted))


def _guides(piece: Piece, drawn: Drawn) -> np.ndarray:
    body = piece.body(drawn)
    flat = 1 + (drawn.flat - 1) * cv2.dilate(body, disc(1))[..., None]
    return guides_of(flat, body, body * piece.is_tree, np.zeros_like(body))


@cache
def typical_pieces(style: Style) -> list[tuple[Piece, Drawn]]:
    """Draw a mountain and its trees, to be measured as the painter's are."""
    labels = np.zeros((200, 300), np.uint8)
    cv2.fillPoly(labels, [np.array([(10, 180), (70, 60), (100, 80), (150, 15), (220, 95), (290, 180)])], (Label.ROCK,))
    for x, label in zip(range(45, 300, 70), (Label.NEUTRAL, Label.FREEHAND, Label.COOL, Label.WARM), strict=True):
        cv2.circle(labels, (x, 120), 26, (label,), cv2.FILLED)
    pieces = pieces_of(Scene(300, 200, PaintSettings(style=style), (Layer(labels, 0.25),)))
    return [(piece, piece.drawn(piece.bounds)) for piece in pieces if piece.subject]


@cache
def _our_strengths(style: Style) -> dict[Part, np.ndarray]:
    found: dict[Part, list[np.ndarray]] = {Part.ROCK: [], Part.TREES: []}
    for piece, drawn in typical_pieces(style):
        guides = _guides(piece, drawn)
        found[piece.part].append(guides[guides[..., Guide.LAND] > 0.8])
    return {part: strengths_of(np.concatenate(guides)) for part, guides in found.items()}
