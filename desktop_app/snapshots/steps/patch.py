import dataclasses
from typing import Self

import numpy as np
from msgspec.structs import replace

from core_models.bounds import Bounds
from core_models.imaging import Picture
from core_models.imaging.xmp import ALTERED_PHOTO, marked
from core_models.progress import Progress
from desktop_app.snapshots.steps.step import Stage, Step
from desktop_app.snapshots.tiles import Tiles, tiles_over

_ROW = 1024
_NO_MASK = Tiles(Bounds(0, 0, 1, 1))


class PatchStep(Step, frozen=True, kw_only=True):
    """A step that replaces the pixels under a mask, and stores only those.

    All patches are pasted on one copy of the source before any `apply` runs, which is left to mark the metadata.
    """

    stage = Stage.RETOUCH
    is_pending: bool = True
    number: int = 1
    """Its place among the patches when it was made, by which the user knows it."""
    mask: Tiles = _NO_MASK
    patch: np.ndarray | None = None
    """The new pixels, tile by tile and then row by row, folded into rows of 1,024 so that a PNG can hold them."""

    def with_patch_from(self, pixels: np.ndarray, area: Bounds | None = None) -> Self:
        """Take the pixels under the mask from a picture of the source's size, or from an `area` of one."""
        area = area or self.mask.bounds
        parts = [pixels[tile.inside(area).slices][part.view(bool)] for tile, part in self.mask.held.items()]
        return replace(self, patch=_folded(parts), is_pending=False)

    def overwritten(self, pixels: np.ndarray, area: Bounds) -> Self:
        """Return the finished step with those of its pixels that lie in `area` taken from `pixels`, which hold that."""
        parts = []
        for tile, part in self.mask.held.items():
            values, shared = self._values(tile), tile.clipped(area)
            if not shared.is_empty:
                whole = np.zeros((*part.shape, values.shape[1]), values.dtype)
                whole[part.view(bool)] = values
                whole[shared.inside(tile).slices] = pixels[shared.inside(area).slices]
                values = whole[part.view(bool)]
            parts.append(values)
        return replace(self, patch=_folded(parts))

    def without(self, cut: Tiles) -> Self | None:
        """Return the step less the pixels in `cut`: itself if it has none there, and None if it has no others."""
        if (mask := self.mask.without(cut)) is self.mask:
            return self
        if not mask.held or self.patch is None:
            return replace(self, mask=mask) if mask.held else None
        parts = [
            self._values(tile)[part[self.mask.held[tile].view(bool)].view(bool)] for tile, part in mask.held.items()
        ]
        return replace(self, mask=mask, patch=_folded(parts))

    def paste(self, pixels: np.ndarray, area: Bounds) -> None:
        """Write the patch into `pixels`, which hold `area` of the photo. The area lies on the tiles' grid."""
        for tile in self.mask.held.keys() & tiles_over(area, self.mask.bounds):
            pixels[tile.inside(area).slices][self.mask.held[tile].view(bool)] = self._values(tile)

    def apply(self, picture: Picture, progress: Progress) -> Picture:
        if self.patch is None:
            return picture
        return dataclasses.replace(picture, metadata=marked(picture.metadata, self.action, self.made_by, ALTERED_PHOTO))

    def check(self, source: Picture) -> None:
        count, patch = sum(map(np.count_nonzero, self.mask.held.values())), self.patch
        shape = -(-count // _ROW), _ROW, source.pixels.shape[2]
        wanted = (shape, source.pixels.dtype) if count and not self.is_pending else None
        found = None if patch is None else (patch.shape, patch.dtype)
        if found != wanted or (count and self.mask.bounds != Bounds.of(source.pixels)):
            raise ValueError("the patch does not fit its mask or its source")

    def _values(self, tile: Bounds) -> np.ndarray:
        assert self.patch is not None
        return self.patch.reshape(-1, self.patch.shape[2])[self.mask.spans[tile]]


def _folded(parts: list[np.ndarray]) -> np.ndarray | None:
    if not parts:
        return None
    values = np.concatenate(parts)
    return np.resize(values, (-(-len(values) // _ROW), _ROW, values.shape[1]))
