"""From a photo of any size to its damage map, and from a hole to the cleaned photo."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.damage.filling import beyond_correction, corrected, tempered
from core_models.damage.healing import heal_specks
from core_models.damage.network import STRIDE, Detector
from core_models.damage.scoring import Survey, as_levels, damage_map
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
"""Pixels. Up to this size the correction is averaged over `_VIEWS`, each of which undoes itself."""
_VIEWS: tuple[Callable[[np.ndarray], np.ndarray], ...] = (np.asarray, np.fliplr, np.flipud, np.transpose)
_LARGE = 3_000_000
"""Pixels. Beyond this size, specks are healed."""
_SCENE_TILE = 192
"""With its margin, about the size of the crops that DINOv2 described in training."""
_SUSPECT = as_levels(np.array(-2.0))
_HARMLESS = 0.004
"""A mark up to this share of the photo's side is a speck, whose loss would hardly show. The first look may judge it."""


class DamageFinder(Pipeline[Detector]):
    """With `encoder_folder`, as `danqing models fetch --to` fills it, nothing is downloaded."""

    def __init__(
        self,
        model: str | Path | None = None,
        device: str = "auto",
        warn: Warn = log_warning,
        encoder_folder: Path | None = None,
    ) -> None:
        super().__init__("damage", model, device, warn, encoder_folder)

    def find(self, picture: Picture, progress: Progress = no_progress) -> np.ndarray:
        """Return the uint8 (H, W) damage map: higher is surer. `masks.mask` turns it into a hole."""
        curve, greys = ToneCurve(picture), [luma(picture.pixels)]
        while max(greys[-1].shape) >= 2 * _SMALLEST_SIDE and min(greys[-1].shape) >= _CONTEXT:
            greys.append(cv2.resize(greys[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        shares = np.cumsum([0, *(grey.size for grey in greys)]) / sum(grey.size for grey in greys)
        surveys = [
            self._survey(grey, curve, part_of(progress, *span))
            for grey, span in zip(greys, pairwise(shares), strict=True)
        ]
        found = damage_map(surveys)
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
            logit, change = self._correction(grey, hole.size)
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

    def _survey(self, grey: np.ndarray, curve: ToneCurve, progress: Progress) -> Survey:
        """Look at all of one scale quickly, and then with DINOv2 wherever something is at stake."""
        survey = Survey(np.empty(grey.shape, np.uint8), np.empty(grey.shape, bool))

        def look(parts: list[tuple[Bounds, Bounds]], in_scene: bool, progress: Progress) -> None:
            for done, (tile, window) in enumerate(parts):
                progress(done / len(parts))
                logit, change = self._look(curve.shown(grey[window.slices]), in_scene)
                inner = tile.inside(window).slices
                survey.levels[tile.slices], survey.is_light[tile.slices] = as_levels(logit[inner]), change[inner] < 0

        look(_tiles(grey), False, part_of(progress, 0, 0.3))
        look(_worth_a_closer_look(survey.levels), True, part_of(progress, 0.3, 1))
        return survey

    def _look(self, grey: np.ndarray, in_scene: bool = False) -> tuple[np.ndarray, np.ndarray]:
        return self._within_memory(lambda: self._loaded(grey, in_scene))

    def _correction(self, grey: np.ndarray, photo_pixels: int) -> tuple[np.ndarray, np.ndarray]:
        """The log-odds and the change of grey, averaged over as many views as the photo's size is worth."""
        views = _VIEWS if photo_pixels <= _SMALL else _VIEWS[:1]
        looks = [[view(each) for each in self._look(np.ascontiguousarray(view(grey)))] for view in views]
        logit, change = np.mean(looks, 0)
        return logit, change


def _worth_a_closer_look(levels: np.ndarray) -> list[tuple[Bounds, Bounds]]:
    """The tiles, with their windows, in which the first look saw anything larger than a speck."""
    whole, suspect = Bounds.of(levels), (levels > _SUSPECT).view(np.uint8)
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(suspect)
    is_large = boxes[:, 2:4].max(1) > _HARMLESS * max(levels.shape)
    is_large[0] = False
    sides = (math.ceil(side / max(round(side / _SCENE_TILE), 1)) for side in (whole.width, whole.height))
    tiles = (tile for tile in whole.tiles(*sides) if is_large[labels[tile.slices]].any())
    return [(tile, tile.grown(STRIDE).clipped(whole)) for tile in tiles]


def _tiles(image: np.ndarray, around_marks: bool = False) -> list[tuple[Bounds, Bounds]]:
    """Each tile, and the window around it that the network sees. `around_marks` cuts each down to its set pixels."""
    whole = Bounds.of(image)
    tiles = list(whole.tiles(_TILE, _TILE))
    if around_marks:
        boxes = ((tile, Bounds.around(image[tile.slices])) for tile in tiles)
        tiles = [box.moved(tile.left, tile.top).on_grid(_CONTEXT).clipped(tile) for tile, box in boxes if box]
    return [(tile, tile.grown(_CONTEXT).clipped(whole)) for tile in tiles]
