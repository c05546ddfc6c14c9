from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta

from core_models.colorize.hints import Hint
from core_models.imaging import Picture
from core_models.settings import tr_noop

Palette = Literal["likely", "earthy", "cool", "varied"]
_PALETTE_LABELS = tr_noop("Likeliest"), tr_noop("Earthy"), tr_noop("Cool"), tr_noop("Varied")


@dataclass(frozen=True)
class ColorSettings:
    hints: tuple[Hint, ...] = ()
    saturation: Annotated[float, Meta(ge=0, le=2, title="Saturation", extra={"unit": "%"})] = 1.0
    """0 is grey, 1 as predicted, and 2 double."""
    warmth: Annotated[float, Meta(ge=-1, le=1, title="Warmth")] = 0.0
    """From -1, cool, to 1, warm."""
    reference: Picture | None = None
    """A colour photo. Things that look like its things take their colours."""
    palette: Annotated[
        Palette,
        Meta(
            title="Palette",
            description="Which colours to prefer where the model is unsure.",
            extra={"labels": _PALETTE_LABELS},
        ),
    ] = "likely"
