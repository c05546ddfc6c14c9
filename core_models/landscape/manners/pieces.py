"""A scene's figures as pieces: each mountain, bank and tree by itself, and what lies between them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import groupby
from typing import NamedTuple
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import blur, disc
from core_models.landscape.drawing.composition import draw_scenery
from core_models.landscape.drawing.marks import Figure, Sketch, rasterize_figures
from core_models.landscape.drawing.marks.figure import Subject
from core_models.landscape.scene import Scene

MARGIN = 56
"""No filter over a piece's drawing reaches farther than this."""
_scenes: WeakKeyDictionary[Scene, list["Piece"]] = WeakKeyDictionary()


class Drawn(NamedTuple):
    """Part of a piece's drawing, in float32."""

    flat: np.ndarray
    """(H, W, 3), on white."""
    kept: np.ndarray
    """(H, W): the share of what lies behind that still shows."""
    cover: np.ndarray
    """(H, W), as in `Raster`."""


@dataclass(frozen=True, eq=False)
class Piece:
    figures: Sequence[Figure]
    """About its own origin, so that it keeps its brushwork when it is moved."""
    subject: Subject | None
    """None for what is drawn as it is: things, falls, mist and the artist's ink."""
    x: int = 0
    y: int = 0

    @cached_property
    def bounds(self) -> Bounds:
        """About its origin."""
        return reduce(Bounds.joined, (figure.bounds for figure in self.figures)).grown(20)

    @cached_property
    def key(self) -> object:
        """Equal for pieces that get the same brushwork."""
        return (
            self.subject and (self.subject.seed, self.subject.serial, self.subject.distance),
            tuple(figure.key for figure in self.figures),
            self.plan and self.plan.key,
        )

    @cached_property
    def plan(self) -> "Piece | None":
        """The mountain before its outline was edited."""
        if not (self.subject and self.subject.as_planned):
            return None
        return Piece(self.subject.as_planned(), replace(self.subject, as_planned=None))

    @property
    def is_tree(self) -> bool:
        return bool(self.subject and self.subject.is_tree)

    def drawn(self, area: Bounds, scale: int = 1) -> Drawn:
        """`area` is about its origin, in pixels at `scale`."""
        left, top, right, bottom = (edge / scale for edge in area.grown(8 * scale))
        backdrop = Sketch()
        backdrop.wash([(left, top), (right, top), (right, bottom), (left, bottom)], 0.5, mottle=0)
        over, alone, behind = (
            rasterize_figures(each, area, scale)
            for each in ([backdrop.finish(), *self.figures], self.figures, [backdrop.finish()])
        )
        kept = ((over.wash - alone.wash) / (behind.wash * (1 - alone.wash)).clip(1e-3)).clip(0, 1)
        return Drawn(alone.flat(), kept, alone.cover + np.zeros_like(kept))

    def body(self, drawn: Drawn) -> np.ndarray:
        """Return where its rock is, float32 (H, W) in 0-1, from its drawing at the canvas's scale."""
        paint = blur(1 - reduce(np.minimum, cv2.split(drawn.flat)), 0.6)
        # A river's wash and ripples hide nothing, and are not rock.
        paint *= (2 * cv2.dilate(1 - drawn.kept, disc(1))).clip(0, 1)
        return (cv2.morphologyEx(paint, cv2.MORPH_CLOSE, disc(5)) / 0.12).clip(0, 1)


def pieces_of(scene: Scene) -> list[Piece]:
    """Return the scene's pieces from far to near. Water and sky are left to the painter's paper."""
    if scene not in _scenes:
        pieces = []
        for (subject, *origin), figures in groupby(
            draw_scenery(scene), lambda figure: (figure.subject, figure.x, figure.y)
        ):
            x, y = map(round, origin)
            pieces.append(Piece([figure.moved(-x, -y) for figure in figures], subject, x, y))
        _scenes[scene] = pieces
    return _scenes[scene]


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
