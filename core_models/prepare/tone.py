"""Bringing back a faded print's contrast and colours, and the levels and curve that adjust them."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from core_models.colorize.rendering import has_real_colour
from core_models.imaging import Picture
from core_models.prepare.balance import Balance, soft_clip
from core_models.prepare.tables import inner_sample, tones_of

MAX_CURVE_POINTS = 16
_Tone = Annotated[float, Meta(ge=0, le=1)]


@dataclass(frozen=True)
class ToneSettings:
    """They act in this order."""

    auto_contrast: Annotated[
        float,
        Meta(
            ge=0,
            le=1,
            title="Automatic contrast",
            description="Spreads a faded print's tones from black to white.",
            extra={"unit": "%"},
        ),
    ] = 1.0
    remove_cast: Annotated[
        float,
        Meta(
            ge=0,
            le=1,
            title="Remove colour cast",
            description="Makes blacks, greys and whites neutral, so that the print's own colours come back.",
            extra={"unit": "%"},
        ),
    ] = 1.0
    keep_sepia: Annotated[
        bool, Meta(title="Keep sepia", description="A print of one hue keeps that hue, and is not made grey.")
    ] = True
    black: Annotated[int, Meta(ge=0, le=254, title="Black point")] = 0
    """On a scale to 255 at any depth, like `white`."""
    white: Annotated[int, Meta(ge=1, le=255, title="White point")] = 255
    midtones: Annotated[float, Meta(ge=0.2, le=5, title="Midtones")] = 1.0
    """A gamma: above 1 is lighter."""
    curve: Annotated[tuple[tuple[_Tone, _Tone], ...], Meta(max_length=MAX_CURVE_POINTS)] = ()
    """The points that it passes through between black and white, as (tone, new tone)."""


@dataclass(frozen=True)
class _Tuning:
    """Chosen by eye on old prints."""

    black: float = 0.04
    white: float = 0.93
    """Where the measured ends go. What lies beyond them is bent into the rest."""
    most_gain: float = 3.5
    """Contrast is raised at most this many times. More shows only grain and stains."""
    usual_medians: tuple[float, float] = (0.36, 0.58)
    """A picture whose median lies between these keeps its midtones."""
    midtone_pull: float = 0.5
    """Any other moves this share of the way there, or back to where it was: a night scene stays dark."""
    sound_black: float = 0.05
    faded_black: float = 0.15
    sound_cast: float = 0.4
    """Fading lifts the black. While that is deep, a cast is more likely the scene's own, and only this share goes."""


_TUNING = _Tuning()


@dataclass(frozen=True)
class Fading:
    """What was measured of a print. It does not depend on the settings."""

    balance: Balance
    gamma: Annotated[float, Meta(ge=0.1, le=10)]
    """The power that brings the stretched midtones to an ordinary level."""
    is_monochrome: bool

    @staticmethod
    def of(picture: Picture) -> "Fading":
        sample = inner_sample(picture)
        tones, is_monochrome = tones_of(sample), not has_real_colour(sample)
        balance = Balance.of(tones, is_monochrome)
        median = float(np.median(balance.normalized(tones).mean(1)).clip(0.05, 0.95))
        usual = np.clip(median, *_TUNING.usual_medians)
        span = np.mean(balance.high) - np.mean(balance.low)
        # A print that already spans the whole scale has not faded, and its midtones are as they were meant.
        wanted = median + (usual - median) * _TUNING.midtone_pull * np.interp(span, (0.6, 0.85), (1, 0))
        return Fading(balance, round(float(np.log(wanted) / np.log(median)), 4), is_monochrome)

    def restored(self, tones: np.ndarray, settings: ToneSettings) -> np.ndarray:
        """The automatic part of the curve, for (N, channels) tones."""
        lows, highs = np.array(self.balance.low), np.array(self.balance.high)
        low, high, share = lows.mean(), highs.mean(), self.balance.normalized(tones)
        neutral = low + (high - low) * share
        # The tint is added back as it was. Stretched with the tones, a pale sepia would turn orange.
        kept = 1 - settings.remove_cast * self._removable_cast(settings)
        tint = kept * (tones - neutral)
        if not settings.auto_contrast:
            return neutral + tint
        black = min(_TUNING.black + kept * (low - lows.min()), max(low, 0))
        white = max(_TUNING.white - kept * (highs.max() - high), min(high, 1))
        spare = 1 - min(_TUNING.most_gain * (high - low) / max(white - black, 1e-3), 1)
        black, white = black + spare * (low - black), white + spare * (high - white)
        stretched = black + (white - black) * np.where(share > 0, share.clip(0) ** self.gamma, share) + tint
        ends = np.clip(black, 1e-3, _TUNING.black), np.clip(white, _TUNING.white, 1 - 1e-3)
        return (neutral + tint) * (1 - settings.auto_contrast) + soft_clip(stretched, *ends) * settings.auto_contrast

    def toned(self, tones: np.ndarray, settings: ToneSettings) -> np.ndarray:
        """The whole curve."""
        return curved(levelled(self.restored(tones, settings), settings), settings.curve)

    def histogram(self, picture: Picture, settings: ToneSettings, bins: int) -> np.ndarray:
        """Return (channels, bins) counts of the tones that the levels act on, for a small picture."""
        tones = tones_of(picture)
        if picture.pixels.dtype == np.uint8:  # Or the stretched levels would show as a comb.
            tones = tones + np.random.default_rng(0).uniform(-0.5, 0.5, tones.shape) / 255
        return np.array([np.histogram(each, bins, (0, 1))[0] for each in self.restored(tones, settings).clip(0, 1).T])

    def _removable_cast(self, settings: ToneSettings) -> float:
        if self.is_monochrome:
            return 0 if settings.keep_sepia else 1
        blacks = _TUNING.sound_black, _TUNING.faded_black
        return float(np.interp(max(self.balance.low), blacks, (_TUNING.sound_cast, 1)))


def levelled(tones: np.ndarray, settings: ToneSettings) -> np.ndarray:
    share = (255 * tones - settings.black) / max(settings.white - settings.black, 1)
    return share.clip(0, 1) ** (1 / settings.midtones)


def curved(tones: np.ndarray, points: tuple[tuple[float, float], ...]) -> np.ndarray:
    """Pass tones from 0 to 1 through a smooth curve that never overshoots its points."""
    if not points:
        return tones
    from scipy.interpolate import PchipInterpolator  # It takes a quarter of a second to import.

    knots = {0.0: 0.0, 1.0: 1.0} | {round(tone, 4): new for tone, new in points}
    return PchipInterpolator(*np.transpose(sorted(knots.items())))(tones)
