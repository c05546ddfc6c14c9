"""From a photo of any size to its damage map, and from a hole to the cleaned photo."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.damage.detector import Detector
from core_models.damage.filling import beyond_mending, crowding, tinted
from core_models.damage.glints import spare_glints
from core_models.damage.healing import heal_specks
from core_models.damage.mender import Mender
from core_models.damage.scoring import Survey, as_levels, damage_map
from core_models.damage.tones import ToneCurve, luma
from core_models.damage.unet import STRIDE
from core_models.imaging import Picture
from core_models.imaging.picture import as_float, quantise
from core_models.imaging.xmp import ALTERED_PHOTO, marked
from core_models.progress import Progress, no_progress, part_of
from core_models.repair.faces import find_faces
from core_models.repair.frame import Frame
from core_models.repair.inpainting import bundled_finder
from core_models.repair.pipeline import Repairer
from core_models.runtime.pipeline import Pipeline, Warn, log_warning

_TILE, _CONTEXT = 1024, 32
_SMALLEST_SIDE = 250
"""A scan is halved while its longer side stays above this, about the size of the training photos."""
_LARGE = 3_000_000
"""Pixels. Beyond this size, specks are healed."""
_SCENE_TILE = 256
_FIRST_SAY = 0.35
"""The first look's weight against the second's."""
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
        mending_model: str | Path | None = None,
    ) -> None:
        super().__init__("damage", model, device, warn, encoder_folder)
        self.mender = Mender(mending_model, str(self.device), warn)

    @property
    def made_by(self) -> str:
        """The names of the models that a cleaning is to be credited to."""
        return f"{self.model.name} and {self.mender.model.name}"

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
        spare_glints(found, greys[0], curve, self._within_memory(lambda: self._faces(picture)))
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

        Thin damage is mended. The rest goes to `repairer.repair`, with `faces`.
        """
        if hole.dtype != bool or hole.shape != picture.pixels.shape[:2]:
            raise ValueError(f"expected a boolean hole of shape {picture.pixels.shape[:2]}")
        if not hole.any():
            return picture
        curve, healed = ToneCurve(picture), picture.pixels
        if hole.size > _LARGE:
            hole = heal_specks(healed := healed.copy(), hole, curve, part_of(progress, 0, 0.2))
        pixels, rest = healed.copy(), np.zeros(hole.shape, bool)
        tiles = _around_marks(hole)
        for done, (tile, window) in enumerate(tiles):
            progress(0.2 + 0.4 * done / len(tiles))
            stored, near, inner = healed[window.slices], hole[window.slices].copy(), tile.inside(window).slices
            grey = curve.shown(luma(stored))
            mended = self._mended(grey, near)
            rest[tile.slices] = beyond_mending(near, mended - grey)[inner]
            values = tinted(as_float(stored), near, curve.stored(mended).astype(np.float32))
            np.copyto(pixels[tile.slices], quantise(values[inner], pixels.dtype), where=hole[tile.slices][..., None])
        metadata = marked(picture.metadata, "cleaned", self.made_by, ALTERED_PHOTO)
        return repairer.repair(
            replace(picture, pixels=pixels, metadata=metadata), rest, faces, progress=part_of(progress, 0.6, 1)
        )

    def _mended(self, grey: np.ndarray, hole: np.ndarray) -> np.ndarray:
        """The mender takes out whatever is marked, and among dense marks some are whiskers or lace. The detector
        tells those from damage, so there the two are averaged.
        """
        mended = self.mender.mend(grey, hole)
        if (crowded := crowding(hole)).any():
            mended += crowded / 2 * (grey + self._look(grey, in_scene=False)[1] - mended)
        return mended

    def _faces(self, picture: Picture) -> list[Frame]:
        whole, hole = Bounds.of(picture.pixels), np.zeros(picture.pixels.shape[:2], bool)
        return find_faces(bundled_finder(self.device), self.device, picture, hole, whole, no_progress)

    def _survey(self, grey: np.ndarray, curve: ToneCurve, progress: Progress) -> Survey:
        """Look at all of one scale quickly, and then with DINOv2 wherever something is at stake."""
        survey = Survey(np.empty(grey.shape, np.uint8), np.empty(grey.shape, bool))
        for done, (tile, window) in enumerate(tiles := _tiles(grey)):
            progress(0.3 * done / len(tiles))
            logit, change = self._look(curve.shown(grey[window.slices]), in_scene=False)
            inner = tile.inside(window).slices
            survey.levels[tile.slices], survey.is_light[tile.slices] = as_levels(logit[inner]), change[inner] < 0
        for done, (tile, window) in enumerate(tiles := _worth_a_closer_look(survey.levels)):
            progress(0.3 + 0.7 * done / len(tiles))
            # Mirrored, so that the two looks make different mistakes.
            logit, _ = self._look(curve.shown(grey[window.slices][:, ::-1]), in_scene=True)
            first, second = survey.levels[tile.slices], as_levels(logit[:, ::-1][tile.inside(window).slices])
            first[:] = cv2.addWeighted(first, _FIRST_SAY, second, 1 - _FIRST_SAY, 0)
        return survey

    def _look(self, grey: np.ndarray, in_scene: bool) -> tuple[np.ndarray, np.ndarray]:
        return self._within_memory(lambda: self._loaded(grey, in_scene))


def _worth_a_closer_look(levels: np.ndarray) -> list[tuple[Bounds, Bounds]]:
    """The tiles, with their windows, in which the first look saw anything larger than a speck."""
    whole, suspect = Bounds.of(levels), (levels > _SUSPECT).view(np.uint8)
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(suspect)
    is_large = boxes[:, 2:4].max(1) > _HARMLESS * max(levels.shape)
    is_large[0] = False
    sides = (math.ceil(side / max(round(side / _SCENE_TILE), 1)) for side in (whole.width, whole.height))
    tiles = (tile for tile in whole.tiles(*sides) if is_large[labels[tile.slices]].any())
    return [(tile, tile.grown(STRIDE).clipped(whole)) for tile in tiles]


def _tiles(image: np.ndarray) -> list[tuple[Bounds, Bounds]]:
    """Each tile, and the window around it that the network sees."""
    whole = Bounds.of(image)
    return [(tile, tile.grown(_CONTEXT).clipped(whole)) for tile in whole.tiles(_TILE, _TILE)]


def _around_marks(hole: np.ndarray) -> list[tuple[Bounds, Bounds]]:
    """The same for each group of a boolean hole's marks, so that scattered specks cost little."""
    whole, found = Bounds.of(hole), []
    for tile in whole.tiles(_TILE, _TILE):
        reach = cv2.dilate(hole[tile.slices].astype(np.uint8), np.ones((_CONTEXT,) * 2, np.uint8))
        left = hole[tile.slices].copy()
        for outline in sorted(cv2.findContours(reach, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=len)[::-1]:
            x, y, width, height = cv2.boundingRect(outline)
            if box := Bounds.around(left[y : y + height, x : x + width]):
                left[y : y + height, x : x + width] = False
                found.append(box.moved(tile.left + x, tile.top + y))
    return [(box, box.grown(_CONTEXT).on_grid(STRIDE).clipped(whole)) for box in found]
