"""From a photo of any size to its damage map, and from a hole to the cleaned photo."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.damage.detector import Detector
from core_models.damage.filling import beyond_mending, crowding, detected, tinted
from core_models.damage.glints import spare_glints
from core_models.damage.healing import heal_specks
from core_models.damage.mender import Mender
from core_models.damage.scales import Tile, halved, worth_a_closer_look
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
from core_models.runtime.cores import map_on_cores
from core_models.runtime.pipeline import Pipeline, Warn, log_warning

_TILE, _CONTEXT = 768, 32
_SMALLEST_SIDE = 250
"""A scan is halved while its longer side stays above this, about the size of the training photos."""
_LARGE = 3_000_000
"""Pixels. Beyond this size, specks are healed."""
_FIRST_SAY = 0.35
"""The first look's weight against the second's."""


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
        curve, grey = ToneCurve(picture), luma(picture.pixels)
        found = damage_map(self._surveys(grey, curve, progress))
        spare_glints(found, grey, curve, self._within_memory(lambda: self._faces(picture)))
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
        curve, pixels = ToneCurve(picture), picture.pixels.copy()
        if hole.size > _LARGE:
            hole = heal_specks(pixels, hole, curve, part_of(progress, 0, 0.2))
        tiles, rest = _around_marks(hole), np.zeros(hole.shape, bool)
        mend = partial(self._mended_tile, pixels, hole, curve)
        mended = map_on_cores(mend, tiles, self.device, part_of(progress, 0.2, 0.6))
        for (tile, _), (values, left_over) in zip(tiles, mended, strict=True):
            rest[tile.slices] = left_over
            np.copyto(pixels[tile.slices], values, where=hole[tile.slices][..., None])
        metadata = marked(picture.metadata, "cleaned", self.made_by, ALTERED_PHOTO)
        return repairer.repair(
            replace(picture, pixels=pixels, metadata=metadata), rest, faces, progress=part_of(progress, 0.6, 1)
        )

    def _mended_tile(
        self, pixels: np.ndarray, hole: np.ndarray, curve: ToneCurve, place: Tile
    ) -> tuple[np.ndarray, np.ndarray]:
        """A tile's new pixels, and the part of its hole that is left to Repair."""
        tile, window = place
        stored, near, inner = pixels[window.slices], hole[window.slices].copy(), tile.inside(window).slices
        grey = curve.shown(luma(stored))
        mended = self._mended(grey, near)
        values = tinted(as_float(stored), near, curve.stored(mended).astype(np.float32))
        return quantise(values[inner], pixels.dtype), beyond_mending(near, mended - grey)[inner]

    def _mended(self, grey: np.ndarray, hole: np.ndarray) -> np.ndarray:
        """The mender takes out whatever is marked, and among dense marks some are whiskers or lace. The detector
        tells those from damage, so there the two are averaged, unless the damage is too soft for it at this size.
        """
        mended = self.mender.mend(grey, hole)
        if (crowded := crowding(hole)).any():
            logit, change = self._look(grey, in_scene=False)
            mended += crowded * detected(hole, logit) / 2 * (grey + change - mended)
        return mended

    def _faces(self, picture: Picture) -> list[Frame]:
        whole, hole = Bounds.of(picture.pixels), np.zeros(picture.pixels.shape[:2], bool)
        return find_faces(bundled_finder(self.device), self.device, picture, hole, whole, no_progress)

    def _surveys(self, grey: np.ndarray, curve: ToneCurve, progress: Progress) -> list[Survey]:
        """At full size, and at each halving."""
        surveys = [self._survey(grey, curve, part_of(progress, 0, 0.5))]
        while max(grey.shape) >= 2 * _SMALLEST_SIDE and min(grey.shape) >= _CONTEXT:
            grey, left = halved(grey, surveys[-1].levels), 0.5 ** len(surveys)
            surveys.append(self._survey(grey, curve, part_of(progress, 1 - left, 1 - left / 2)))
        return surveys

    def _survey(self, grey: np.ndarray, curve: ToneCurve, progress: Progress) -> Survey:
        """Look at all of one scale quickly, and then with DINOv2 wherever something is at stake."""
        survey = Survey(np.empty(grey.shape, np.uint8), np.empty(grey.shape, bool))

        def glance(place: Tile) -> None:
            tile, window = place
            logit, change = self._look(curve.shown(grey[window.slices]), in_scene=False)
            inner = tile.inside(window).slices
            survey.levels[tile.slices], survey.is_light[tile.slices] = as_levels(logit[inner]), change[inner] < 0

        def look_again(place: Tile) -> None:
            """Mirrored, so that the two looks make different mistakes."""
            tile, window = place
            logit, _ = self._look(curve.shown(grey[window.slices][:, ::-1]), in_scene=True)
            first, second = survey.levels[tile.slices], as_levels(logit[:, ::-1][tile.inside(window).slices])
            first[:] = cv2.addWeighted(first, _FIRST_SAY, second, 1 - _FIRST_SAY, 0)

        map_on_cores(glance, _tiles(grey), self.device, part_of(progress, 0, 0.3))
        map_on_cores(look_again, worth_a_closer_look(survey.levels), self.device, part_of(progress, 0.3, 1))
        return survey

    def _look(self, grey: np.ndarray, in_scene: bool) -> tuple[np.ndarray, np.ndarray]:
        return self._within_memory(lambda: self._loaded(grey, in_scene))


def _tiles(image: np.ndarray) -> list[Tile]:
    whole = Bounds.of(image)
    return [(tile, tile.grown(_CONTEXT).clipped(whole)) for tile in whole.tiles(_TILE, _TILE)]


def _around_marks(hole: np.ndarray) -> list[Tile]:
    """A tile for each group of a boolean hole's marks, so that scattered specks cost little."""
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
