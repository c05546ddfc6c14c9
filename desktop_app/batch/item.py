"""What a batch is made of: its items, and what it can say about them."""

from dataclasses import dataclass
from pathlib import Path

from core_models.errors import DanqingError


class UsageError(DanqingError):
    """A batch that cannot start as it was asked for."""


@dataclass(frozen=True, slots=True)
class Item:
    """One picture to read, and the file to write for it."""

    source: Path
    relative: Path
    """Its path under the folder it was found in."""
    page: int | None
    """From 0; None for a file of one page."""
    output: Path
    error: DanqingError | None = None
    """Why the source cannot be read, if that is already known. The item then fails in its turn."""
    part: int = 0
    """Which print of a split scan, from 0."""
    parts: int = 0
    """How many results the scan gives; 0 unless it has been searched for prints."""

    @property
    def label(self) -> str:
        page = "" if self.page is None else f" (p{self.page + 1})"
        return f"{self.relative}{page}" + f" #{self.part + 1}" * (self.parts > 1)
