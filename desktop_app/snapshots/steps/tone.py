from functools import partial
from typing import Self

from msgspec.structs import replace

from core_models.imaging import Picture
from core_models.prepare.tables import with_curve
from core_models.prepare.tone import Fading, ToneSettings
from core_models.progress import Progress
from core_models.settings import tr_noop
from desktop_app.runtime.engines import Engines
from desktop_app.snapshots.steps.step import Stage, Step, noted


class ToneStep(Step, frozen=True, kw_only=True, tag="tone"):
    title, stage, flag, action = tr_noop("Tone"), Stage.TONE, "tone", "toned"
    only_measures = True
    settings: ToneSettings = ToneSettings()
    is_pending: bool = True
    fading: Fading | None = None
    """While the step is pending this is the last measure, so that the preview does not flicker."""

    def computed(self, picture: Picture, engines: Engines, model: str | None, progress: Progress) -> Self:
        return replace(self, fading=Fading.of(picture), is_pending=False)

    def outdated(self) -> Self:
        return replace(self, is_pending=True)

    def adjusted(self, settings: ToneSettings) -> Self:
        return replace(self, settings=settings)

    def apply(self, picture: Picture, progress: Progress) -> Picture:
        if self.fading is None:
            return picture
        return noted(with_curve(picture, partial(self.fading.toned, settings=self.settings), progress), self.action)

    def check(self, source: Picture) -> None:
        if self.fading and len(self.fading.balance.low) != source.pixels.shape[2]:
            raise ValueError("the fading was not measured on this source")
