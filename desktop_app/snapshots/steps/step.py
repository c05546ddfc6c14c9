import dataclasses
from enum import IntEnum, auto
from typing import Any, ClassVar, Self

from msgspec import Struct
from msgspec.structs import replace

from core_models.imaging import Picture
from core_models.imaging.xmp import marked
from core_models.prepare.geometry import Framing
from core_models.progress import Progress
from desktop_app.runtime.engines import Engines


class Stage(IntEnum):
    """Steps run in this order, whatever order they were added in.

    Patches come first and hold the scan's own values, so that no crop or tone spoils one. The negative and the tone
    are measured inside the crop, and colour sees the finished grey picture.
    """

    RETOUCH = auto()
    GEOMETRY = auto()
    NEGATIVE = auto()
    TONE = auto()
    COLOR = auto()


class Step(Struct, frozen=True, eq=False, kw_only=True, weakref=True, tag_field="kind"):
    """One change to a photo, with whatever a model made for it. Positions are in the source's pixels."""

    title: ClassVar[str]
    stage: ClassVar[Stage]
    activity: ClassVar[str] = ""
    """What the status bar says while its model runs."""
    task: ClassVar[str] = ""
    """The task of the model that it needs, if any."""
    flag: ClassVar[str] = ""
    """Its flag for `danqing restore`. A step that has one holds for any photo."""
    action: ClassVar[str]
    """What it did, in one word, for the metadata and for an export's name."""
    only_measures: ClassVar[bool] = False
    """Whether `computed` needs no more than a small copy of its picture."""

    settings: Any = None
    """A dataclass declared as `core_models.settings` describes. Its sliders and flags follow from that."""
    hidden: bool = False
    is_pending: bool = False
    """Whether `computed` has yet to run."""
    made_by: str = ""
    """The name and checksum of the weights that computed it."""

    @classmethod
    def settings_type(cls) -> type:
        """For a step with a flag, return the dataclass of its settings."""
        return type(cls().settings)

    @property
    def notes(self) -> tuple[str, ...]:
        """What the user should know about its result, as sentences marked for translation."""
        return ()

    def computed(self, picture: Picture, engines: Engines, model: str | None, progress: Progress) -> Self:
        """Return the step with its model's work done. `picture` is the result of the steps before it."""
        raise NotImplementedError

    def outdated(self) -> Self:
        """Return the step as it should be once its model or an earlier step has changed."""
        return self

    def adjusted(self, settings: Any) -> Self:
        return replace(self, settings=settings).outdated()

    def reframed(self) -> Self:
        """Return a step that follows the geometry as it should be once that has changed."""
        return self.outdated()

    def placed(self, framing: Framing) -> Self:
        """Return the step to call `computed` on: after the geometry, with its settings in the framed pixels."""
        return self

    def apply(self, picture: Picture, progress: Progress) -> Picture:
        """Return `picture` after this step, with no model. For a preview, `picture` is smaller than the source."""
        raise NotImplementedError

    def for_recipe(self) -> Self | None:
        """Return as much of the step as holds for any photo."""
        return type(self)(settings=self.settings) if self.flag else None

    def check(self, source: Picture) -> None:
        """Raise ValueError if the step, as read from a file, does not fit its source."""


def noted(picture: Picture, *actions: str) -> Picture:
    """Record in the metadata what was done without a model. Such a picture is still a photograph."""
    metadata = picture.metadata
    for action in actions:
        metadata = marked(metadata, action, "", None)
    return dataclasses.replace(picture, metadata=metadata)
