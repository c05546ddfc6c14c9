"""Turning a negative into a positive, as an enlarger does.

A film's density grows with the logarithm of the light that struck it. The orange mask adds a density to each channel,
and each dye has its own contrast, so matching the channels' ranges of density removes both.
"""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from core_models.imaging import Picture
from core_models.imaging.lab import decode_srgb, encode_srgb
from core_models.prepare.balance import Balance, soft_clip
from core_models.prepare.tables import inner_sample, tones_of


@dataclass(frozen=True)
class _Printing:
    """Chosen on training photos that were made negatives by formula."""

    bare_light: float = 0.985
    """A tone that no film lets through in every channel: it is a sprocket hole, or the glass beside the strip."""
    holder: float = 0.02
    """A tone darker than any film: the holder."""
    scene_range: float = 1.8
    """The logarithm of the ratio between the light of the whitest and the blackest part of an ordinary scene."""
    middle: float = 0.45
    """The tone of an ordinary picture's median."""
    most_range_change: float = 0.6
    """How far the range may move, either way, to bring the median towards that."""
    black: float = 0.03
    white: float = 0.95


_PRINTING = _Printing()


@dataclass(frozen=True)
class Film:
    """What was measured of a negative."""

    densities: Balance
    scene_range: Annotated[float, Meta(ge=0.1, le=9)]

    @staticmethod
    def of(negative: Picture) -> "Film":
        tones = tones_of(inner_sample(negative))
        is_film = (tones.min(1) < _PRINTING.bare_light) & (tones.max(1) > _PRINTING.holder)
        densities = _density(tones[is_film] if is_film.mean() > 0.2 else tones)
        balance = Balance.of(densities, is_monochrome=densities.shape[1] == 1)
        median = np.median(balance.normalized(densities).mean(1))
        ranges = _PRINTING.scene_range + _PRINTING.most_range_change * np.linspace(-1, 1, 25)
        best = ranges[abs(_printed(median, ranges) - _PRINTING.middle).argmin()]
        return Film(balance, round(float(best), 3))

    def positive(self, tones: np.ndarray) -> np.ndarray:
        """The curve from the negative's tones to the positive's. It only falls."""
        printed = _printed(self.densities.normalized(_density(tones)), self.scene_range)
        black, white = _PRINTING.black, _PRINTING.white
        return soft_clip(black + (white - black) * printed, black, white)


def _density(tones: np.ndarray) -> np.ndarray:
    return -np.log10(decode_srgb(tones) + 1e-5)


def _printed(exposure: np.ndarray | float, scene_range: np.ndarray | float) -> np.ndarray:
    """From 0 for the film's thinnest part to 1 for its densest, as tones from 0 to 1."""
    light = 10.0 ** (np.clip(exposure - 1, -2, 1) * np.asarray(scene_range))
    darkest, tone = encode_srgb(10.0 ** -np.atleast_2d(scene_range)), encode_srgb(np.atleast_2d(light))
    return (tone - darkest) / (1 - darkest)
