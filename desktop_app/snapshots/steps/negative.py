from dataclasses import dataclass
from typing import Self

from msgspec.structs import replace

from core_models.imaging import Picture
from core_models.prepare.negative import Film
from core_models.prepare.tables import with_curve
from core_models.progress import Progress
from core_models.settings import tr_noop
from desktop_app.runtime.engines import Engines
from desktop_app.snapshots.steps.step import Stage, Step, noted


@dataclass(frozen=True)
class NegativeSettings:
    """There are none: the Tone step adjusts the positive."""


class NegativeStep(Step, frozen=True, kw_only=True, tag="negative"):
    title, stage, flag, action = tr_noop("Negative"), Stage.NEGATIVE, "negative", "inverted"
    only_measures = True
    settings: NegativeSettings = NegativeSettings()
    is_pending: bool = True
    film: Film | None = None
    """While the step is pending this is the last measure, so that the preview stays a positive."""

    def computed(self, picture: Picture, engines: Engines, model: str | None, progress: Progress) -> Self:
        return replace(self, film=Film.of(picture), is_pending=False)

    def outdated(self) -> Self:
        return replace(self, is_pending=True)

    def apply(self, picture: Picture, progress: Progress) -> Picture:
        return noted(with_curve(picture, self.film.positive, progress), self.action) if self.film else picture

    def check(self, source: Picture) -> None:
        if self.film and len(self.film.densities.low) != source.pixels.shape[2]:
            raise ValueError("the film was not measured on this source")
