"""Examples for the damage detector: a sound photo, damaged or not, and then scanned."""

from collections.abc import Sequence

import cv2
import numpy as np

from core_models.damage.network import Detector, with_medians
from trainers.damage.drawing import log_uniform, smooth_noise
from trainers.damage.mining import Spot, false_alarms
from trainers.damage.props import with_prop
from trainers.damage.sheets import Sheets
from trainers.data import Arrays, Source, split_pools

CROP = 160
_LONGEST_SIDE = 512
_OLD_SHARE, _FACE_SHARE, _MINED_SHARE = 0.12, 0.13, 0.33
"""Of the photos. The rest are scenes."""
_PROP_SHARE = 0.1
_SOUND_SHARE, _SOUND_SHARE_OF_DECOYS = 0.14, 0.4
"""Decoys are mined crops and those with props. Some are damaged too, as a cracked print's necklace must also stay."""
_WORST_ALARM = 30
"""A spot is drawn more often the worse its alarm, and at most this many times as often as the mildest."""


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
        self._noises = [smooth_noise(rng, 4 * CROP, cell) for cell in (1, 1, 1.5, 2, 3, 6, 70)]
        self._spots: list[Spot] = []

    def mine(self, detector: Detector) -> None:
        """From now on, often show the places in the training scenes that this detector takes for damage."""
        spots = false_alarms(detector, self._photos[0])
        self._spots = [spot for spot in spots for _ in range(round(min(spot.alarm**1.25, _WORST_ALARM)))]

    def __call__(self, rng: np.random.Generator, validation: bool) -> Arrays:
        """`medians` is the input, `change` restores the sound photo, and `damage` is the label in 0-1.

        `spotless` is 0 for old photos, which may have real dust of their own.
        """
        pick = rng.random()
        pools = self._old if pick < _OLD_SHARE else self._faces if pick < _OLD_SHARE + _FACE_SHARE else self._photos
        is_mined = pick > 1 - _MINED_SHARE and bool(self._spots) and not validation
        spot = self._spots[rng.integers(len(self._spots))] if is_mined else None
        photo = (spot and pools[0].get(pools[0].sources[spot.photo])) or pools[validation].draw(rng)
        sound = _printed(rng, _framed(rng, ~photo["grey"] if spot and spot.is_inverted else photo["grey"], spot))
        if has_prop := not is_mined and rng.random() < _PROP_SHARE:
            sound = with_prop(rng, sound)
        damaged = sound
        stays_sound = rng.random() < (_SOUND_SHARE_OF_DECOYS if is_mined or has_prop else _SOUND_SHARE)
        for _ in range(0 if stays_sound else rng.choice((1, 1, 1, 1, 2, 2, 3))):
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
            "spotless": np.array(has_prop or pools is not self._old),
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
        cover = np.minimum(cover * (rng.uniform(0.9, 1.3) if rng.random() < 0.7 else rng.uniform(0.3, 0.9)), 1)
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


def _framed(rng: np.random.Generator, grey: np.ndarray, spot: Spot | None = None) -> np.ndarray:
    """A uint8 crop, which holds the `spot`.

    Reduced ones have detail as crisp as dust, so that sharpness alone does not give damage away.
    """
    shortest, pick = min(grey.shape), rng.random()
    scale = 1 if pick < 0.3 else log_uniform(rng, 0.4, 1) if pick < 0.6 else log_uniform(rng, 1, 3)
    if spot:
        scale = spot.scale * (1 if pick < 0.2 else log_uniform(rng, 0.7, 1.8))
    side = min(round(CROP / scale), shortest)
    room = np.subtract(grey.shape, side)
    top, left = rng.integers(0, room + 1)
    if spot:
        top, left = ((spot.row, spot.column) - side * rng.uniform(0.2, 0.8, 2)).astype(int).clip(0, room)
    method = cv2.INTER_AREA if side > CROP * rng.uniform(1, 2) else cv2.INTER_CUBIC
    crop = cv2.resize(grey[top : top + side, left : left + side], (CROP, CROP), interpolation=method)
    crop = np.rot90(crop, rng.choice(4)) if rng.random() < 0.2 else crop
    return np.ascontiguousarray(crop[:, :: rng.choice((1, -1))])


def _printed(rng: np.random.Generator, crop: np.ndarray) -> np.ndarray:
    """Float32 in 0-255, in another tone curve, and at times with the print's margin or the scanner's lid."""
    if rng.random() < 0.03:
        edge, width = np.rot90(crop, rng.choice(4)), int(log_uniform(rng, 1, 30))
        edge[:width] = rng.integers(200, 256) if rng.random() < 0.75 else rng.integers(40)
    curve = np.linspace(0, 1, 256, dtype=np.float32) ** log_uniform(rng, 0.7, 1.5) * 255
    return curve[crop]
