"""Examples for the damage detector: a sound photo, damaged or not, and then scanned."""

import string
from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np

from core_models.damage.network import with_medians
from trainers.damage.drawing import log_uniform, smooth_noise
from trainers.damage.sheets import Sheets
from trainers.data import Arrays, Source, split_pools

CROP = 96
_LONGEST_SIDE = 512
_OLD_SHARE, _FACE_SHARE, _SOUND_SHARE = 0.17, 0.25, 0.17


@lru_cache(30_000)
def _read_grey(source: Source) -> Arrays:
    grey = cv2.cvtColor(source.read(), cv2.COLOR_RGB2GRAY)
    scale = _LONGEST_SIDE / max(grey.shape)
    return {"grey": cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA) if scale < 1 else grey}


class DamageExamples:
    def __init__(self, photos: Sequence[Source], faces: Sequence[Source], old: Sequence[Source], sheets: Sheets):
        self._photos, self._faces, self._old = (
            split_pools(each or photos, _read_grey) for each in (photos, faces, old)
        )
        self._sheets = sheets
        rng = np.random.default_rng(0)
        self._noises = [smooth_noise(rng, 4 * CROP, cell) for cell in (1, 1, 1.5, 2, 3, 6)]

    def __call__(self, rng: np.random.Generator, validation: bool) -> Arrays:
        """`medians` is the input, `change` restores the sound photo, and `damage` is the label in 0-1.

        `spotless` is 0 for old photos, which may have real dust of their own.
        """
        pick = rng.random()
        pools = self._old if pick < _OLD_SHARE else self._faces if pick < _OLD_SHARE + _FACE_SHARE else self._photos
        sound = _printed(rng, _framed(rng, pools[validation].draw(rng)["grey"]))
        damaged = sound
        for _ in range(0 if rng.random() < _SOUND_SHARE else rng.choice((1, 1, 1, 2, 2, 3))):
            damaged = self._damaged(rng, damaged, validation)
        sound, damaged = self._scanned(rng, sound, damaged)
        damage = ((np.abs(damaged - sound) - 3) / 7).clip(0, 1)
        stored = cv2.convertScaleAbs(np.maximum(damaged, 0))
        if rng.random() < 0.45:
            _, encoded = cv2.imencode(".jpg", stored, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(60, 96))])
            stored = np.asarray(cv2.imdecode(encoded, cv2.IMREAD_GRAYSCALE))
        grey = np.multiply(stored, 1 / 255, dtype=np.float32)
        return {
            "medians": with_medians(grey),
            "change": (sound.clip(0, 255) / 255 - grey)[..., None],
            "damage": damage[..., None],
            "spotless": np.array(pools is not self._old),
        }

    def _noise(self, rng: np.random.Generator, first: int, last: int) -> np.ndarray:
        kind, top, left = rng.integers((first, 0, 0), (last + 1, 3 * CROP, 3 * CROP))
        return self._noises[kind][top : top + CROP, left : left + CROP]

    def _damaged(self, rng: np.random.Generator, photo: np.ndarray, validation: bool) -> np.ndarray:
        cover, kind = self._sheets.crop(rng, CROP, validation)
        if rng.random() < 0.3:
            cover = cv2.GaussianBlur(cover, (0, 0), rng.uniform(0.4, 1)) * rng.uniform(1, 1.4)
        cover = np.minimum(cover * (rng.uniform(0.9, 1.3) if rng.random() < 0.7 else rng.uniform(0.3, 0.9)), 1)
        if rng.random() < kind.edged:
            shift = np.array([[1, 0, rng.normal(0, 1.2)], [0, 1, rng.normal(0, 1.2)]])
            shadow = cv2.GaussianBlur(cv2.warpAffine(cover, shift, (CROP, CROP)), (0, 0), rng.uniform(0.5, 1.2))
            photo = photo * (1 - (shadow * rng.uniform(0.15, 0.7) * (1 + 0.4 * self._noise(rng, 4, 5))).clip(0, 0.9))
        mean = cv2.mean(photo)[0]
        if rng.random() < kind.dark:
            tone = min(rng.uniform(0, 55), mean / 2)
        else:
            tone = rng.uniform(225, 255) if rng.random() < 0.55 else rng.uniform(min(mean + 50, 235), 255)
        return photo + cover * (tone + self._noise(rng, 3, 5) * log_uniform(rng, 1, 16) - photo)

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
        grain = self._noise(rng, 0, 4) * (log_uniform(rng, 1.5, 11) * contrast if rng.random() < 0.55 else 0)
        offset = grain + rng.uniform(0, 255 * (1 - contrast))
        return [each * contrast + offset for each in pair]


def _framed(rng: np.random.Generator, grey: np.ndarray) -> np.ndarray:
    """A uint8 crop. Reduced ones have detail as crisp as dust, so that sharpness alone does not give damage away."""
    shortest, pick = min(grey.shape), rng.random()
    scale = 1 if pick < 0.3 else log_uniform(rng, 0.4, 1) if pick < 0.6 else log_uniform(rng, 1, 3)
    side = min(round(CROP / scale), shortest)
    top, left = rng.integers(0, np.subtract(grey.shape, side) + 1)
    method = cv2.INTER_AREA if side > CROP * rng.uniform(1, 2) else cv2.INTER_CUBIC
    crop = cv2.resize(grey[top : top + side, left : left + side], (CROP, CROP), interpolation=method)
    crop = np.rot90(crop, rng.choice(4)) if rng.random() < 0.2 else crop
    return np.ascontiguousarray(crop[:, :: rng.choice((1, -1))])


def _printed(rng: np.random.Generator, crop: np.ndarray) -> np.ndarray:
    """Float32 in 0-255, in another tone curve, and at times with marks that belong there."""
    if (pick := rng.random()) < 0.04:
        _write_on(rng, crop)
    elif pick < 0.055:
        _string_beads(rng, crop)
    elif pick < 0.085:
        _add_border(rng, crop)
    curve = np.linspace(0, 1, 256, dtype=np.float32) ** log_uniform(rng, 0.7, 1.5) * 255
    return curve[crop]


def _write_on(rng: np.random.Generator, crop: np.ndarray) -> None:
    font, size = int(rng.choice((0, 2, 3, 6, 7))), log_uniform(rng, 0.28, 1.1)
    ink = int(rng.integers(190, 256) if rng.random() < (0.8 if crop.mean() < 128 else 0.2) else rng.integers(60))
    left, top = rng.integers((-20, 15), (30, CROP - 5)).tolist()
    for line in range(rng.integers(1, 4)):
        text = "".join(rng.choice(list(string.ascii_letters + string.digits + "aeinrst.,      "), rng.integers(4, 16)))
        cv2.putText(crop, text, (left, top + int(36 * size * line)), font, size, ink, 1 + (size > 0.8), cv2.LINE_AA)


def _add_border(rng: np.random.Generator, crop: np.ndarray) -> None:
    """The print's margin, or the scanner's lid."""
    edge, width = np.rot90(crop, rng.choice(4)), int(log_uniform(rng, 1, 30))
    edge[:width] = rng.integers(200, 256) if rng.random() < 0.75 else rng.integers(40)


def _string_beads(rng: np.random.Generator, crop: np.ndarray) -> None:
    """Even rows of dots, as pearls, buttons, rivets and spotted cloth are."""
    radius, ink = log_uniform(rng, 0.6, 3), int(rng.integers(190, 256) if crop.mean() < 150 else rng.integers(70))
    gap, steps = radius * rng.uniform(2.4, 7) + 1, np.arange(-14, 15)
    angles = rng.uniform(0, 7) + steps * rng.normal(0, 0.05)
    row = gap * np.cumsum(np.exp(1j * angles))
    row += complex(*rng.uniform(20, CROP - 20, 2)) - row[14]
    for line in range(rng.choice((1, 1, 2, 6))):
        for bead in 16 * (row + line * gap * 1j * np.exp(1j * angles[14])):
            cv2.circle(crop, (int(bead.real), int(bead.imag)), int(16 * radius), ink, -1, cv2.LINE_AA, 4)
