from pathlib import Path
from typing import NamedTuple, Self

from msgspec import Struct

from core_models.checksums import sha256
from core_models.imaging import Picture
from core_models.progress import Progress, no_progress
from desktop_app.runtime.engines import Engines


class Original(Struct, frozen=True):
    """The file that a piece of work began from. It is known by its contents: a path may change, or be private."""

    sha256: str
    suffix: str

    @staticmethod
    def of(path: Path) -> "Original":
        return Original(sha256(path), path.suffix.lower())

    def is_at(self, path: Path) -> bool:
        return path.is_file() and Original.of(path).sha256 == self.sha256


class Layer(NamedTuple):
    """A picture in a project that other programs can show."""

    name: str
    picture: Picture
    visible: bool = True


class Snapshot(Struct, frozen=True, eq=False, kw_only=True, tag_field="kind"):
    """A document at one moment. Nothing changes it, so any thread may hold it. Its fields are its project's JSON.

    The preview, the export, the queue and the command line all call `finished` and then `result`.
    """

    name: str
    original: Original | None = None
    models: dict[str, str] = {}  # msgspec copies the default.
    """For each task that does not use its default model, a bundled name or a weights file."""

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def is_pending(self) -> bool:
        """Whether a model has work left to do."""
        raise NotImplementedError

    @property
    def result_name(self) -> str:
        """A word for the end of an export's file name."""
        raise NotImplementedError

    def finished(self, engines: Engines, progress: Progress = no_progress) -> Self:
        """Run the models on what is pending. What they have made already is kept, whichever weights made it."""
        raise NotImplementedError

    def result(self, progress: Progress = no_progress) -> Picture:
        """Return the picture as far as the models have got. This needs no model."""
        raise NotImplementedError

    def layers(self, progress: Progress, quick: bool) -> list[Layer]:
        """Return the project's layers from the top down. `quick` leaves out those that are slow to make."""
        raise NotImplementedError

    def check(self) -> None:
        """Raise ValueError if the fields, as read from a file, contradict each other."""
