"""From a damage map to the pixels to fill. Loads no torch."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

EVEN_ODDS, LEVELS_PER_LOGIT = 96, 12
"""A damage map holds EVEN_ODDS + LEVELS_PER_LOGIT x the log-odds of damage, as uint8."""
_STRICTEST, _LOOSEST = 3.5, -2.0
"""The log-odds that a mark must reach at the two ends of the slider. Past its middle, the harm to sound photos held
out of training begins to climb."""


@dataclass(frozen=True)
class DamageSettings:
    sensitivity: Annotated[
        int,
        Meta(
            ge=0,
            le=100,
            title="Sensitivity",
            description="Higher finds fainter damage, and may also mark fine detail that belongs to the photo.",
        ),
    ] = 50

    @property
    def threshold(self) -> int:
        """The lowest value of a damage map that counts as damage."""
        return round(EVEN_ODDS + LEVELS_PER_LOGIT * (_STRICTEST + (_LOOSEST - _STRICTEST) * self.sensitivity / 100))


def mask(damage_map: np.ndarray, settings: DamageSettings) -> np.ndarray:
    """Return the boolean (H, W) hole for a uint8 map, or for any part of one. More sensitivity only adds to it."""
    return damage_map >= settings.threshold
