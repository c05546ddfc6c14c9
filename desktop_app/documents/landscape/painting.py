"""The picture on the screen, and which parts of it are still the plain drawing."""

import math

import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.scene import Point, Scene

_CELL = 16
_PIECE = 32
"""In cells: the side of what the model is given at a time, so that a long scroll appears bit by bit."""


class Painting:
    def __init__(
        self, pixels: np.ndarray, scene: Scene | None, painted_by: str = "", is_format_1: bool = False
    ) -> None:
        """It takes the uint8 `pixels` (H, W, 3) over. They are the brushwork of `scene`, or with None of nothing."""
        self.pixels, self.bounds = pixels, Bounds.of(pixels)
        self.scene = scene
        """What the pixels show, as brushwork or as a drawing."""
        self.painted_by, self.is_format_1 = painted_by, is_format_1
        self.reach: int | None = None
        """How far the model spreads a change. None until the model has been asked."""
        self._changes: list[Bounds] = []
        self._stale = np.zeros([math.ceil(side / _CELL) for side in pixels.shape[:2]], bool)
        self._cells_done = 0

    @property
    def share_done(self) -> float:
        """How far the brushwork has got since it was last finished."""
        return self._cells_done / max(self._cells_done + int(self._stale.sum()), 1)

    @property
    def is_finished(self) -> bool:
        return self.scene is not None and not self._changes and not self._stale.any()

    def outdated_for(self, scene: Scene) -> Bounds | None:
        """Return a box outside which the pixels are this scene's brushwork."""
        if scene is not self.scene or self._changes:
            return self.bounds
        return self._pixels_of(cells) if (cells := Bounds.around(self._stale)) else None

    def show_drawing(self, scene: Scene, parts: list[tuple[Bounds, np.ndarray]]) -> None:
        """Take the plain drawing of every part where `scene` differs from the last one."""
        self.scene, self.is_format_1 = scene, self.is_format_1 and not parts
        for area, pixels in parts:
            self.pixels[area.slices] = pixels
            self._changes.append(area)
        self._spread_changes()

    def outdate(self, areas: list[Bounds]) -> None:
        """Have these parts painted again. They keep their brushwork meanwhile."""
        self._changes += areas
        self._spread_changes()

    def use_model(self, name: str, reach: int) -> bool:
        """Return whether other weights painted it. If so, all is painted anew: the two would not match."""
        is_foreign = self.painted_by not in ("", name) and self.bounds not in self._changes
        self._stale |= is_foreign
        self.painted_by, self.reach = name, reach
        self._spread_changes()
        return is_foreign

    def next_piece(self, focus: Point) -> Bounds | None:
        """Return the part nearest to `focus` that lacks its brushwork."""
        if not (cells := Bounds.around(self._stale)):
            return None
        tiles = ((tile, Bounds.around(self._stale[tile.slices])) for tile in cells.tiles(_PIECE, _PIECE))
        pieces = (self._pixels_of(part.moved(tile.left, tile.top)) for tile, part in tiles if part)
        return min(pieces, key=lambda piece: math.dist(focus, centre_of(piece)))

    def show_brushwork(self, piece: Bounds, pixels: np.ndarray) -> None:
        self.pixels[piece.slices] = pixels
        cells = self._stale[piece.cells(_CELL, _CELL).slices]
        done, cells[:] = self._cells_done + int(cells.sum()), False
        self._cells_done = done if self._stale.any() else 0

    def _spread_changes(self) -> None:
        while self.reach is not None and self._changes:
            self._stale[self._changes.pop().grown(self.reach).clipped(self.bounds).cells(_CELL, _CELL).slices] = True

    def _pixels_of(self, cells: Bounds) -> Bounds:
        return Bounds(*(edge * _CELL for edge in cells)).clipped(self.bounds)


def centre_of(box: Bounds) -> Point:
    return (box.left + box.right) / 2, (box.top + box.bottom) / 2
