from enum import IntEnum, auto
from typing import Any, ClassVar, Self

from msgspec import Struct

from core_models.imaging import Picture
from core_models.progress import Progress
from desktop_app.runtime.engines import Engines


class Stage(IntEnum):
    """Steps run in this order, whatever order they were added in."""

    RETOUCH = auto()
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
        """Return the step as it should be once its settings, its model or an earlier step has changed."""
        return self

    def apply(self, picture: Picture, progress: Progress) -> Picture:
        """Return `picture` after this step, with no model. For a preview, `picture` is smaller than the source."""
        raise NotImplementedError

    def for_recipe(self) -> Self | None:
        """Return as much of the step as holds for any photo."""
        return type(self)(settings=self.settings) if self.flag else None

    def check(self, source: Picture) -> None:
        """Raise ValueError if the step, as read from a file, does not fit its source."""
