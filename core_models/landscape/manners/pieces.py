"""A scene's figures as pieces: each mountain, bank and tree by itself, and what lies between them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import groupby
from typing import NamedTuple
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.drawing.composition import draw_scenery
from core_models.landscape.drawing.curves import seed_of
from core_models.landscape.drawing.marks import Figure, Sketch, rasterize_figures
from core_models.landscape.drawing.marks.figure import Land, Subject
from core_models.landscape.drawing.mountains.mountain import beneath_a_line
from core_models.landscape.drawing.outlines import box_of, is_a_line
from core_models.landscape.raster import Raster
from core_models.landscape.scene import Scene

MARGIN = 8
"""No filter over a piece's drawing reaches farther than this."""
_PEAKS = 4
"""So many variations in a row have a different main peak."""
_scenes: WeakKeyDictionary[Scene, list["Piece"]] = WeakKeyDictionary()


class Drawn(NamedTuple):
    """Part of a piece's drawing, in float32."""

    raster: Raster
    kept: np.ndarray
    """(H, W): the share of what lies behind that still shows."""


@dataclass(frozen=True, eq=False)
class Piece:
    figures: Sequence[Figure]
    """About its own origin, so that it keeps its brushwork when it is moved."""
    subject: Subject | None
    """None for what is drawn as it is: things, falls, mist and the artist's ink."""
    x: int = 0
    y: int = 0
    elders: "tuple[Piece, ...]" = ()
    """Of a mountain, those that choose their passages before it does, in that order. All are unvaried."""
    rivals: "tuple[Piece, ...]" = ()
    """Of a varied mountain, those that were varied before it."""
    forerunners: "tuple[Piece, ...]" = ()
    """Of the oldest mountain, itself in the variations just before this one."""

    @cached_property
    def bounds(self) -> Bounds:
        """About its origin."""
        if self.land:
            return self.land.seen.grown(40)
        return reduce(Bounds.joined, (figure.bounds for figure in self.figures)).grown(20)

    @cached_property
    def key(self) -> object:
        """Equal for pieces that get the same brushwork."""
        if self.land:
            return self.land, tuple(each.claim for each in (*self.elders, *self.rivals, self))
        return self.subject and self.subject.seed, tuple(figure.key for figure in self.figures)

    @cached_property
    def claim(self) -> object:
        """All of a mountain's own that decides which passages it takes from the others. Small edits leave it be."""
        assert self.land
        return self.land.seed, self.land.plan, self.land.seen.clipped(box_of(self.plan)), self.land.distance

    @property
    def land(self) -> Land | None:
        return self.subject.land if self.subject else None

    @cached_property
    def outline(self) -> np.ndarray:
        assert self.land
        return _solid(self.land.outline)

    @cached_property
    def plan(self) -> np.ndarray:
        assert self.land
        return _solid(self.land.plan)

    @property
    def is_tree(self) -> bool:
        return bool(self.subject and self.subject.is_tree)

    @property
    def is_slight(self) -> bool:
        """Rock that is no mountain: a sandbar, a hut's footing, or the walls of a fall."""
        return bool(self.subject and not self.subject.is_tree and not self.land)

    def drawn(self, area: Bounds, scale: float = 1, clears: bool = False) -> Drawn:
        """`area` is about its origin, in pixels at `scale`. If it `clears`, rock gives way behind trees and spray."""
        left, top, right, bottom = (edge / scale for edge in area.grown(round(8 * scale)))
        backdrop = Sketch()
        corners, cell = [(left, top), (right, top), (right, bottom), (left, bottom)], [[(1, 0.5, 0, 1, 1, 1, 0)]]
        backdrop.graded_wash(corners, np.array(cell), (0, 0, 1), mottle=0, rock=clears)
        over, alone, behind = (
            rasterize_figures(each, area, scale)
            for each in ([backdrop.finish(), *self.figures], self.figures, [backdrop.finish()])
        )
        kept = ((over.wash - alone.wash) / (behind.wash * (1 - alone.wash)).clip(1e-3)).clip(0, 1)
        return Drawn(alone, kept)


def pieces_of(scene: Scene) -> list[Piece]:
    """Return the scene's pieces from far to near. Water and sky are left to the painter's paper."""
    if scene not in _scenes:
        pieces = []
        for (subject, *origin), figures in groupby(
            draw_scenery(scene), lambda figure: (figure.subject, figure.x, figure.y)
        ):
            x, y = map(round, origin)
            pieces.append(Piece([figure.moved(-x, -y) for figure in figures], subject, x, y))
        # Its shores can part a mountain's figures, and it is painted once, in the turn of most of them.
        bodies = {(each.subject, each.x, each.y): each for each in sorted(pieces, key=lambda each: len(each.figures))}
        pieces = [each for each in pieces if not each.land or bodies[each.subject, each.x, each.y] is each]
        _queue(pieces, scene.settings.seed)
        _scenes[scene] = pieces
    return _scenes[scene]


def _queue(pieces: list[Piece], variation: int) -> None:
    """Tell each mountain which others choose their passages before it."""
    order = sorted((k for k, piece in enumerate(pieces) if piece.land), key=lambda k: _age(pieces[k]))
    elders = [_unvaried(pieces[index]) for index in order]
    if elders:
        earlier = range(variation - variation % _PEAKS, variation)
        elders[0] = replace(elders[0], forerunners=tuple(_unvaried(elders[0], each) for each in earlier))
    rivals: list[Piece] = []
    for varied, turn, index in sorted((_varied(pieces[index]), turn, index) for turn, index in enumerate(order)):
        if varied:  # It chooses again, from what all the others have left.
            pieces[index] = replace(pieces[index], elders=tuple(elders), rivals=tuple(rivals))
            rivals.append(pieces[index])
        else:
            pieces[index] = replace(elders[turn], elders=tuple(elders[:turn]))


def _varied(piece: Piece) -> int:
    assert piece.land
    return piece.land.varied


def _age(piece: Piece) -> tuple[float, float]:
    """Mountains choose in the order in which they were drawn. Brushed rock follows, the largest first."""
    assert piece.land
    return math.inf if piece.land.serial is None else piece.land.serial, -cv2.contourArea(piece.plan)


def _unvaried(piece: Piece, variation: int | None = None) -> Piece:
    """Return a mountain as it first was in this variation of its scene, or in another."""
    assert piece.subject and piece.land
    seed = piece.land.first_seed if variation is None else seed_of(variation, piece.land.serial)
    return replace(
        piece, subject=replace(piece.subject, land=replace(piece.land, seed=seed, first_seed=seed, varied=0))
    )


def _solid(packed: bytes) -> np.ndarray:
    outline = np.frombuffer(packed, np.int32).reshape(-1, 2)
    return beneath_a_line(outline) if is_a_line(outline) else outline


def changed_pieces(before: Scene, after: Scene) -> list[Bounds]:
    """Return the boxes of the mountains and trees that differ. A manner spreads a change no farther."""
    old, new = (
        {
            (piece.key, piece.x, piece.y): piece.bounds.moved(piece.x, piece.y)
            for piece in pieces_of(each)
            if piece.subject
        }
        for each in (before, after)
    )
    return [box for key, box in (old | new).items() if (key in old) != (key in new)]
