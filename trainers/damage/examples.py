"""Examples for the detector and the mender: a sound photo, damaged or not, and then scanned."""

import cv2
import numpy as np
import torch

from core_models.damage.mender import mender_input
from core_models.damage.unet import with_medians
from core_models.imaging.filters import disc
from trainers.damage.drawing import log_uniform, smooth_noise
from trainers.damage.sheets import Sheets
from trainers.damage.sound import CROP, SoundCrops
from trainers.data import Arrays

_SOUND_SHARE, _SOUND_SHARE_OF_DECOYS = 0.14, 0.35
"""Decoys are mined crops and those with props. Some are damaged too, as a cracked print's necklace must also stay."""
_LAYERS = (1, 1, 1, 1, 2, 2, 3)
_MARGINS = (1, 1, 1, 2, 2, 2, 2, 3, 3, 4, 6, 8)
"""How far a hole reaches past its damage. The widest are brushed."""


class DamageExamples:
    def __init__(self, crops: SoundCrops, sheets: Sheets) -> None:
        self._crops, self._sheets = crops, sheets
        rng = np.random.default_rng(0)
        self._noises = [smooth_noise(rng, 4 * CROP, cell) for cell in (1, 1, 1.5, 2, 3, 6, 70, 16)]

    def to_find(self, rng: np.random.Generator, validation: bool) -> Arrays:
        """`medians` is the input, `change` restores the sound photo, and `damage` is the label in 0-1.

        `spotless` is 0 for old photos, which may have real dust of their own.
        """
        sound, kind = self._crops(rng, validation)
        damaged = sound
        stays_sound = rng.random() < (_SOUND_SHARE_OF_DECOYS if kind in ("mined", "prop") else _SOUND_SHARE)
        for _ in range(0 if stays_sound else rng.choice(_LAYERS)):
            damaged = self._damaged(rng, damaged, validation)
        sound, damaged = self._scanned(rng, sound, damaged)
        damage = ((np.abs(damaged - sound) - 3) / 7).clip(0, 1)
        (grey,) = _stored(rng, damaged)
        return {
            "medians": _compact(with_medians(grey)),
            "change": _compact(sound.clip(0, 255) / 255 - grey),
            "damage": _compact(damage),
            "spotless": np.array(kind != "old"),
        }

    def to_mend(self, rng: np.random.Generator, validation: bool) -> Arrays:
        """`seen` is the input, and `truth` the same photo with its `hole` sound."""
        sound, _ = self._crops(rng, validation)
        damaged = sound
        for _ in range(rng.choice(_LAYERS)):
            damaged = (self._spoilt if rng.random() < 0.25 else self._damaged)(rng, damaged, validation)
        sound, damaged = self._scanned(rng, sound, damaged)
        marks = np.abs(damaged - sound) > log_uniform(rng, 3, 18)
        if rng.random() < 0.3:  # Some damage is missed, and must not be copied from.
            marks &= self._noise(rng, 6, 7) > -0.7
        if rng.random() < 0.15:  # Some marks are over nothing.
            marks |= self._sheets.crop(rng, CROP, validation)[0] > 0.5
        if rng.random() < 0.55:
            marks |= _mistaken(rng, sound, marks)
        hole = cv2.dilate(marks.view(np.uint8), disc(int(rng.choice(_MARGINS)))).view(bool)
        truth, grey = _stored(rng, sound, damaged)
        return {
            "seen": _compact(mender_input(grey, hole, rng)),
            "hole": hole[..., None],
            "truth": _compact(np.where(hole, truth, grey)),
        }

    def _noise(self, rng: np.random.Generator, first: int, last: int) -> np.ndarray:
        kind, top, left = rng.integers((first, 0, 0), (last + 1, 3 * CROP, 3 * CROP))
        return self._noises[kind][top : top + CROP, left : left + CROP]

    def _damaged(self, rng: np.random.Generator, photo: np.ndarray, validation: bool) -> np.ndarray:
        cover, kind = self._sheets.crop(rng, CROP, validation)
        if rng.random() < 0.3:  # A crack is often the only one in sight.
            cover *= (3 * self._noise(rng, 6, 6) - rng.uniform(0, 1.5)).clip(0, 1)
        if rng.random() < kind.soft:  # Dust on the far side of the film, or on the scanner's glass, is out of focus.
            sigma = rng.uniform(0.7, 2)
            cover = cv2.GaussianBlur(cover, (0, 0), sigma) * rng.uniform(1, 1 + sigma)
        elif rng.random() < 0.3:
            cover = cv2.GaussianBlur(cover, (0, 0), rng.uniform(0.4, 1)) * rng.uniform(1, 1.4)
        if kind.edged > 0.3 and rng.random() < 0.35:  # Bare paper, burnt out in the scan, has a smooth, hard outline.
            cover = np.maximum(cv2.GaussianBlur(cover, (0, 0), rng.uniform(0.3, 1.1)) * rng.uniform(1.6, 3.2) - 0.2, 0)
        cover = np.minimum(cover * (rng.uniform(0.9, 1.3) if rng.random() < 0.62 else rng.uniform(0.15, 0.9)), 1)
        if rng.random() < 0.35 * kind.edged:
            photo = self._buckled(rng, photo, cover)
        if rng.random() < kind.edged:
            shift = np.array([[1, 0, rng.normal(0, 1.2)], [0, 1, rng.normal(0, 1.2)]])
            shadow = cv2.GaussianBlur(cv2.warpAffine(cover, shift, (CROP, CROP)), (0, 0), rng.uniform(0.5, 1.2))
            photo = photo * (1 - (shadow * rng.uniform(0.15, 0.7) * (1 + 0.4 * self._noise(rng, 4, 5))).clip(0, 0.9))
            if rng.random() < 0.2:  # The paper is creased but whole, so one slope is lit and the other shaded.
                return photo + cover * rng.uniform(15, 80)
        mean = cv2.mean(photo)[0]
        if rng.random() < kind.dark:
            tone = min(rng.uniform(0, 55), mean / 2)
        else:
            tone = rng.uniform(225, 268) if rng.random() < 0.55 else rng.uniform(min(mean + 50, 235), 255)
        # Torn paper fibres are mottled, and dirt settles among them.
        mottle = self._noise(rng, 2, 5) * log_uniform(rng, 0.3, 35 if kind.edged > 0.3 else 16)
        return photo + cover * ((tone + mottle).clip(0, 255) - photo)

    def _buckled(self, rng: np.random.Generator, photo: np.ndarray, cover: np.ndarray) -> np.ndarray:
        """Beside a crease the emulsion is rubbed pale, or the paper slopes into the light and out of it."""
        sigma = rng.uniform(1.2, 4)
        near = cv2.GaussianBlur(cover, (0, 0), sigma) * sigma
        if rng.random() < 0.5:
            haze = near * rng.uniform(0.08, 0.3) * (1 + rng.uniform(0, 0.8) * self._noise(rng, 1, 4))
            return photo + haze.clip(0, 0.4) * (240 - photo)
        slope = np.roll(near, rng.integers(-3, 4, 2), (0, 1)) - near
        return photo * (1 + (slope * rng.uniform(0.2, 0.8)).clip(-0.3, 0.3))

    def _spoilt(self, rng: np.random.Generator, photo: np.ndarray, validation: bool) -> np.ndarray:
        """Marks of any look, so that the mender trusts the hole more than its own idea of damage."""
        cover = cv2.dilate(self._sheets.crop(rng, CROP, validation)[0], disc(int(rng.choice((0, 0, 1, 1, 2, 3)))))
        if rng.random() < 0.3:
            cover = cv2.GaussianBlur(cover, (0, 0), rng.uniform(0.7, 2.5))
        texture = self._noise(rng, 1, 7) * log_uniform(rng, 3, 60)
        ground = photo + rng.normal(10, 35) if rng.random() < 0.6 else rng.uniform(0, 255)
        return photo + np.minimum(1.5 * cover, 1) * ((ground + texture).clip(0, 255) - photo)

    def _scanned(self, rng: np.random.Generator, sound: np.ndarray, damaged: np.ndarray) -> list[np.ndarray]:
        """Both photos through one lens, exposure, sharpening and grain."""
        pair = [sound, damaged]
        if (pick := rng.random()) < 0.2:
            sigma = rng.uniform(0.4, 1.2)
            pair = [cv2.GaussianBlur(each, (0, 0), sigma) for each in pair]
        elif pick < 0.4:
            amount = rng.uniform(0.3, 1.6)
            pair = [each + amount * (each - cv2.GaussianBlur(each, (5, 5), 1)) for each in pair]
        contrast = rng.uniform(0.45, 1) if rng.random() < 0.3 else 1
        grain = self._noise(rng, 0, 4) * (log_uniform(rng, 1.5, 14) * contrast if rng.random() < 0.55 else 0)
        if rng.random() < 0.05:  # Silk paper, a halftone's moire, or a scanner's stripes.
            rows, columns = np.indices(sound.shape, np.float32)
            waves = (np.sin(down * rows + across * columns) for down, across in rng.uniform(-2.5, 2.5, (2, 2)).tolist())
            grain = grain + sum(wave * rng.uniform(0, 6) for wave in waves)
        offset = grain + rng.uniform(0, 255 * (1 - contrast))
        return [each * contrast + offset for each in pair]


def _mistaken(rng: np.random.Generator, sound: np.ndarray, marks: np.ndarray) -> np.ndarray:
    """Among dense marks, the detector also takes the photo's own fine detail: whiskers, glints and lace."""
    crowding = cv2.blur(cv2.dilate(marks.view(np.uint8), disc(2)).astype(np.float32), (41, 41))
    detail = (sound - cv2.GaussianBlur(sound, (0, 0), rng.uniform(1, 2.5))) * rng.choice((1, 1, -1))
    return (crowding > rng.uniform(0.08, 0.35)) & (detail > log_uniform(rng, 5, 25))


def _stored(rng: np.random.Generator, *scans: np.ndarray) -> list[np.ndarray]:
    """The scans in 8 bits, and at times through one JPEG quality, as float32 in 0-1."""
    stored = [cv2.convertScaleAbs(np.maximum(scan, 0)) for scan in scans]
    if rng.random() < 0.45:
        options = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 96))]
        stored = [np.asarray(cv2.imdecode(cv2.imencode(".jpg", each, options)[1], 0)) for each in stored]
    return [np.multiply(each, 1 / 255, dtype=np.float32) for each in stored]


def _compact(image: np.ndarray) -> np.ndarray:
    """Float16 (H, W, C), which halves what the loaders send. numpy's own cast takes as long as drawing the damage."""
    return torch.from_numpy(np.atleast_3d(image)).half().numpy()
