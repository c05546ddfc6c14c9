import dataclasses
from typing import Self

import numpy as np
from msgspec.structs import replace

from core_models.colorize.hints import parse_hints
from core_models.colorize.rendering import ColorField, render
from core_models.colorize.settings import ColorSettings
from core_models.imaging import Picture
from core_models.progress import Progress
from core_models.settings import tr_noop
from desktop_app.runtime.engines import Engines
from desktop_app.snapshots.steps.step import Stage, Step


class ColorStep(Step, frozen=True, kw_only=True, tag="color"):
    title, stage, task, flag, action = tr_noop("Colour"), Stage.COLOR, "colorize", "colorize", "colorized"
    activity = tr_noop("Colorizing…")
    settings: ColorSettings = ColorSettings()
    is_pending: bool = True
    field: ColorField | None = None
    """While the step is pending this is the last field, so that the colour is not lost if the model cannot be had."""

    def computed(self, picture: Picture, engines: Engines, model: str | None, progress: Progress) -> Self:
        field = engines.colorizer(model).color_field(picture, self.settings)
        return replace(self, field=field, made_by=field.model, is_pending=False)

    def outdated(self) -> Self:
        return replace(self, is_pending=True)

    def apply(self, picture: Picture, progress: Progress) -> Picture:
        return render(picture, self.field, progress) if self.field else picture

    def for_recipe(self) -> Self:
        return type(self)(settings=dataclasses.replace(self.settings, hints=()))

    def check(self, source: Picture) -> None:
        parse_hints([hint._asdict() for hint in self.settings.hints], "danqing.json", source.size)
        if self.field and (self.field.codes.dtype, self.field.codes.shape[2:]) != (np.uint16, (2,)):
            raise ValueError("the colour field is not two planes of 16 bits")
