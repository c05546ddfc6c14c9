from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from core_models.colorize.hints import Hint
from core_models.imaging import Picture


@dataclass(frozen=True)
class ColorSettings:
    hints: tuple[Hint, ...] = ()
    saturation: Annotated[float, Meta(ge=0, le=2, title="Saturation", extra={"unit": "%"})] = 1.0
    """0 is grey, 1 as predicted, and 2 double."""
    warmth: Annotated[float, Meta(ge=-1, le=1, title="Warmth")] = 0.0
    """From -1, cool, to 1, warm."""
    reference: Picture | None = None
    """A colour photo. Things that look like its things take their colours."""
