from typing import Self

import numpy as np
from msgspec.structs import replace

from core_models.bounds import Bounds
from core_models.imaging import Picture
from desktop_app.snapshots.steps.step import Stage, Step
from desktop_app.snapshots.tiles import Tiles, tiles_over

_ROW = 1024


class PatchStep(Step, frozen=True, kw_only=True):
    """A step that replaces the pixels under a mask, and stores only those.

    All patches are pasted on one copy of the source before any `apply` runs, which is left to mark the metadata.
    """

    stage = Stage.RETOUCH
    mask: Tiles
    patch: np.ndarray | None = None
    """The new pixels, tile by tile and then row by row, folded into rows of 1,024 so that a PNG can hold them."""

    def with_patch_from(self, pixels: np.ndarray) -> Self:
        """Take the pixels under the mask from a picture of the source's size."""
        values = np.concatenate([pixels[tile.slices][part.view(bool)] for tile, part in self.mask.held.items()])
        return replace(
            self, patch=np.resize(values, (-(-len(values) // _ROW), _ROW, pixels.shape[2])), is_pending=False
        )

    def paste(self, pixels: np.ndarray, area: Bounds) -> None:
        """Write the patch into `pixels`, which hold `area` of the photo. The area lies on the tiles' grid."""
        assert self.patch is not None
        values = self.patch.reshape(-1, pixels.shape[2])
        for tile in self.mask.held.keys() & tiles_over(area, self.mask.bounds):
            pixels[tile.inside(area).slices][self.mask.held[tile].view(bool)] = values[self.mask.spans[tile]]

    def check(self, source: Picture) -> None:
        count, patch = sum(map(np.count_nonzero, self.mask.held.values())), self.patch
        wanted = None if self.is_pending else ((-(-count // _ROW), _ROW, source.pixels.shape[2]), source.pixels.dtype)
        found = None if patch is None else (patch.shape, patch.dtype)
        if not count or self.mask.bounds != Bounds.of(source.pixels) or found != wanted:
            raise ValueError("the patch does not fit its mask or its source")
