"""Where each channel has a picture's black, grey and white. Fading and a negative's mask move them apart."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

_PerChannel = Annotated[tuple[Annotated[float, Meta(ge=-9, le=9)], ...], Meta(min_length=1, max_length=3)]


@dataclass(frozen=True)
class _Tuning:
    """Chosen on training photos that were faded, or made negatives, by formula, and by eye on old prints."""

    end_share: float = 0.001
    """This share of the pixels lies beyond each end. The smallest highlights are the likeliest to be truly white."""
    monochrome_end_share: float = 0.004
    """With no colours to protect, it matters more to pass over cracks and flakes."""
    least_range: float = 0.04
    """A blank picture is given this range, so that its noise is not stretched without limit."""
    widest_ratio: float = 2.5
    """No channel is stretched more than this many times as much as the widest. Past that, the scene has one colour."""
    grey_reach: float = 0.07
    """A pixel counts as grey within about this distance of neutral, once the ends are matched."""
    grey_doubt: float = 0.1
    """Greys that weigh this share of the picture are believed by half."""
    most_bend: float = 0.25
    """The largest logarithm of a channel's gamma."""


_TUNING = _Tuning()


@dataclass(frozen=True)
class Balance:
    low: _PerChannel
    high: _PerChannel
    gamma: _PerChannel
    """The power that makes the greys between the two ends neutral."""

    def __post_init__(self) -> None:
        ends = zip(self.low, self.high, self.gamma, strict=True)
        if not all(low < high and gamma > 0 for low, high, gamma in ends):
            raise ValueError("a channel's range is empty")

    @staticmethod
    def of(values: np.ndarray, is_monochrome: bool) -> "Balance":
        """Measure (N, channels) tones or densities."""
        share = _TUNING.monochrome_end_share if is_monochrome else _TUNING.end_share
        low, high = np.quantile(values, [share, 1 - share], axis=0)
        span = (high - low).clip(max((high - low).max() / _TUNING.widest_ratio, _TUNING.least_range))
        gamma = _grey_gamma(((values - low) / span).clip(0.01, 1))
        return Balance(*(tuple(each.round(6).tolist()) for each in (low, low + span, gamma)))

    def normalized(self, values: np.ndarray) -> np.ndarray:
        """Return the values with black at 0, white at 1 and greys neutral. Those beyond the ends stay beyond them."""
        share = (values - self.low) / np.subtract(self.high, self.low)
        return np.where(share > 0, share.clip(0) ** np.array(self.gamma), share)


def soft_clip(tones: np.ndarray, low: float, high: float) -> np.ndarray:
    """Bend what lies below `low` or above `high` into the room left to 0 and 1, so that its detail is kept."""
    under, over = (low - tones).clip(0), (tones - high).clip(0)
    return tones.clip(low, high) - under / (1 + under / low) + over / (1 + over / (1 - high))


def _grey_gamma(shares: np.ndarray) -> np.ndarray:
    """Move to the nearest cluster of almost grey midtones. Averaging all colours would turn grass and skin grey."""
    gamma = np.ones(shares.shape[1])
    for _ in range(3):
        bent = shares**gamma
        level = bent.mean(1, keepdims=True)
        weights = np.exp(-np.square((bent - level) / _TUNING.grey_reach).sum(1)) * (4 * level * (1 - level))[:, 0] ** 2
        weights += 1e-12
        grey = np.average(shares, 0, weights).clip(0.05, 0.95)
        belief = weights.mean() / (weights.mean() + _TUNING.grey_doubt)
        bend = belief * np.log(np.log(grey.mean()) / np.log(grey))
        gamma = np.exp(bend.clip(-_TUNING.most_bend, _TUNING.most_bend))
    return gamma
