from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from core_models.colorize.hints import Hint
from core_models.imaging import Picture


@dataclass(frozen=True)
class ColorSettings:
    hints: tuple[Hint, ...] = ()
    saturation: Annotated[float, Meta(ge=0, le=2, title="Saturation", description="0 is grey, and 2 is double.")] = 1.0
    warmth: Annotated[float, Meta(ge=-1, le=1, title="Warmth", description="From cool to warm.")] = 0.0
    reference: Picture | None = None
    """A colour photo. Things that look like its things take their colours."""
