"""From a photo of any size to its damage map, and from a hole to the cleaned photo."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.damage.filling import beyond_correction, corrected, tempered
from core_models.damage.healing import heal_specks
from core_models.damage.network import Detector
from core_models.damage.rhythm import spare_rhythmic
from core_models.damage.scoring import as_levels, damage_map
from core_models.damage.tones import ToneCurve, luma
from core_models.imaging import Picture
from core_models.imaging.picture import as_float, quantise
from core_models.imaging.xmp import ALTERED_PHOTO, marked
from core_models.progress import Progress, no_progress, part_of
from core_models.repair.frame import Frame
from core_models.repair.pipeline import Repairer
from core_models.runtime.pipeline import Pipeline, Warn, log_warning

_TILE, _CONTEXT = 768, 64
_SMALLEST_SIDE = 250
"""A scan is halved while its longer side stays above this, about the size of the training photos."""
_SMALL = 1_000_000
"""Pixels. Up to this size the correction is averaged with that of the photo on its side, for about 0.1 dB."""
_LARGE = 3_000_000
"""Pixels. Up to this size a second look, at the mirror image, is worth its time. Beyond it, specks are healed."""


class DamageFinder(Pipeline[Detector]):
    def __init__(self, model: str | Path | None = None, device: str = "auto", warn: Warn = log_warning) -> None:
        super().__init__("damage", model, device, warn)

    def find(self, picture: Picture, progress: Progress = no_progress) -> np.ndarray:
        """Return the uint8 (H, W) damage map: higher is surer. `masks.mask` turns it into a hole."""
        curve, greys = ToneCurve(picture), [luma(picture.pixels)]
        while max(greys[-1].shape) >= 2 * _SMALLEST_SIDE and min(greys[-1].shape) >= _CONTEXT:
            greys.append(cv2.resize(greys[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        scales, seen, done, total = [], [], 0, sum(grey.size for grey in greys)
        for grey in greys:
            scales.append(levels := np.empty(grey.shape, np.uint8))
            seen.append(shown := np.empty_like(levels))
            for tile, window in _tiles(grey):
                progress(done / total)
                logit, _ = self._look(curve.shown(grey[window.slices]), grey.size)
                levels[tile.slices] = as_levels(logit[tile.inside(window).slices])
                shown[tile.slices] = quantise(curve.shown(grey[tile.slices]), shown.dtype)
                done += tile.width * tile.height
        found = damage_map(scales, seen)
        spare_rhythmic(found, greys[0])
        if picture.alpha is not None:
            found[picture.alpha == 0] = 0
        return found

    def clean(
        self,
        picture: Picture,
        hole: np.ndarray,
        repairer: Repairer,
        faces: Sequence[Frame] | None = None,
        progress: Progress = no_progress,
    ) -> Picture:
        """Fill a boolean (H, W) `hole`, found here and perhaps edited. Every other pixel stays as it is.

        Thin damage gets the detector's correction. The rest goes to `repairer.repair`, with `faces`.
        """
        if hole.dtype != bool or hole.shape != picture.pixels.shape[:2]:
            raise ValueError(f"expected a boolean hole of shape {picture.pixels.shape[:2]}")
        if not hole.any():
            return picture
        curve, healed = ToneCurve(picture), picture.pixels
        if hole.size > _LARGE:
            hole = heal_specks(healed := healed.copy(), hole, curve, part_of(progress, 0, 0.2))
        pixels, rest = healed.copy(), np.zeros(hole.shape, bool)
        tiles = _tiles(hole, around_marks=True)
        for done, (tile, window) in enumerate(tiles):
            progress(0.2 + 0.4 * done / len(tiles))
            stored, near, inner = healed[window.slices], hole[window.slices].copy(), tile.inside(window).slices
            grey = curve.shown(luma(stored))
            logit, change = self._look(grey, hole.size)
            if hole.size <= _SMALL:
                change = (change + self._look(grey.T.copy(), hole.size)[1].T) / 2
            change = tempered(logit, change)
            rest[tile.slices] = beyond_correction(near, logit, change)[inner]
            target = np.zeros_like(near)
            target[inner] = near[inner]
            values = corrected(as_float(stored), near, target, curve.stored(grey[target] + change[target]))
            pixels[window.slices][target] = quantise(values, pixels.dtype)
        metadata = marked(picture.metadata, "cleaned", self.model.name, ALTERED_PHOTO)
        return repairer.repair(
            replace(picture, pixels=pixels, metadata=metadata), rest, faces, progress=part_of(progress, 0.6, 1)
        )

    def _look(self, grey: np.ndarray, photo_pixels: int) -> tuple[np.ndarray, np.ndarray]:
        logit, change = self._within_memory(lambda: self._loaded(grey))
        if photo_pixels > _LARGE:
            return logit, change
        mirrored = self._within_memory(lambda: self._loaded(cv2.flip(grey, 1)))
        return (logit + mirrored[0][:, ::-1]) / 2, (change + mirrored[1][:, ::-1]) / 2


def _tiles(image: np.ndarray, around_marks: bool = False) -> list[tuple[Bounds, Bounds]]:
    """Each tile, and the window around it that the network sees. `around_marks` cuts each down to its set pixels."""
    whole = Bounds.of(image)
    tiles = list(whole.tiles(_TILE, _TILE))
    if around_marks:
        boxes = ((tile, Bounds.around(image[tile.slices])) for tile in tiles)
        tiles = [box.moved(tile.left, tile.top).on_grid(_CONTEXT).clipped(tile) for tile, box in boxes if box]
    return [(tile, tile.grown(_CONTEXT).clipped(whole)) for tile in tiles]
