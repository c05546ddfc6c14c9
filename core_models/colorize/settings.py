from dataclasses import dataclass

from core_models.colorize.hints import Hint
from core_models.imaging import Picture


@dataclass(frozen=True)
class ColorSettings:
    hints: tuple[Hint, ...] = ()
    saturation: float = 1.0
    """0 is grey, 1 as predicted, 2 double."""
    warmth: float = 0.0
    """From -1, cool, to 1, warm."""
    reference: Picture | None = None
    """A colour photo. Things that look like its things take their colours."""
