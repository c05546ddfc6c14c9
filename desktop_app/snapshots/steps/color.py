import dataclasses
from typing import Self

import msgspec
from msgspec.structs import replace

from core_models.colorize.hints import parse_hints, transformed
from core_models.colorize.rendering import ColorField, render
from core_models.colorize.settings import ColorSettings
from core_models.imaging import Picture
from core_models.prepare.geometry import Framing
from core_models.progress import Progress
from core_models.settings import tr_noop
from desktop_app.runtime.engines import Engines
from desktop_app.snapshots.steps.step import Stage, Step

_WITHOUT_SAM = tr_noop(
    "The outlining model (SAM 2.1) is not on this machine, so each click coloured only what lies near it. "
    "“danqing models fetch” brings it."
)


class ColorStep(Step, frozen=True, kw_only=True, tag="color"):
    title, stage, task, flag, action = tr_noop("Colour"), Stage.COLOR, "colorize", "colorize", "colorized"
    activity = tr_noop("Colorizing…")
    settings: ColorSettings = ColorSettings()
    is_pending: bool = True
    field: ColorField | None = None
    """While the step is pending this is the last field, so that the colour is not lost if the model cannot be had."""

    @property
    def notes(self) -> tuple[str, ...]:
        return (_WITHOUT_SAM,) if self.field and self.field.lacks_outlines else ()

    def computed(self, picture: Picture, engines: Engines, model: str | None, progress: Progress) -> Self:
        download = engines.download if engines.waits_for_downloads else None
        field = engines.colorizer(model).color_field(picture, self.settings, progress, download, self.field)
        return replace(self, field=field, made_by=field.model, is_pending=False)

    def outdated(self) -> Self:
        return replace(self, is_pending=True)

    def reframed(self) -> Self:
        return replace(self, is_pending=True, field=None)

    def placed(self, framing: Framing) -> Self:
        hints = tuple(transformed(hint, framing.matrix, framing.size) for hint in self.settings.hints)
        return replace(self, settings=dataclasses.replace(self.settings, hints=hints))

    def apply(self, picture: Picture, progress: Progress) -> Picture:
        return render(picture, self.field, progress) if self.field else picture

    def for_recipe(self) -> Self:
        return type(self)(settings=dataclasses.replace(self.settings, hints=()))

    def check(self, source: Picture) -> None:
        parse_hints([msgspec.to_builtins(hint._asdict()) for hint in self.settings.hints], "danqing.json", source.size)
        if self.field:
            self.field.check()
