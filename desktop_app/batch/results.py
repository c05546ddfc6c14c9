"""Which files are Danqing's own results, and so may be kept, replaced or left out of the inputs."""

import re
from html import unescape
from pathlib import Path
from typing import NamedTuple

from core_models.atomic import is_read_only
from core_models.errors import OutputError
from core_models.imaging.results import FileState, inspect_file

_END_BYTES = 2**20
_STEP = re.compile(rb"<rdf:li>(\w+)(?: [^<]*)? by Danqing ")
_RECIPE = re.compile(rb"""danqing:Recipe(?:=["']|[^<>]*>)([^<"']*)""")
"""As an attribute, which is how Adobe's programs save it again, or as an element."""


def check_replaceable(path: Path) -> None:
    """Raise OutputError unless a picture may be written to `path`, even with the user's leave to overwrite.

    It may where there is no file, an empty one, or a result that nobody has edited or made read-only.
    """
    if is_read_only(path):
        raise OutputError("{name} is read-only, and is never replaced.", name=path)
    inspection = inspect_file(path)
    if inspection.state is FileState.EDITED:
        raise OutputError("{name} was changed after Danqing made it, and is never replaced.", name=path)
    if not inspection.is_replaceable:
        raise OutputError("{name} was not made by Danqing, and is never replaced.", name=path)


def format_recipe(source_sha256: str, page: int | None, options: str) -> str:
    """Return what a result records of its making. A rerun compares this text, so old results need it unchanged."""
    return f"source_sha256={source_sha256} page={(page or 0) + 1} {options}"


class Origin(NamedTuple):
    """How a result was made."""

    action: str
    """Its last step, such as "colorized"."""
    recipe: str | None
    """None for the window's exports."""

    @property
    def source_sha256(self) -> str | None:
        return self.recipe and self.recipe.removeprefix("source_sha256=").partition(" ")[0]


def read_origin(path: Path) -> Origin | None:
    """Return how Danqing made a file, even one edited or cut off since; None for other files and unreadable ones.

    This runs on every input before a batch starts, so unlike `inspect_file` it reads only the two ends of any file.
    """
    try:
        with path.open("rb") as file:
            ends = file.read(_END_BYTES)
            file.seek(max(len(ends), path.stat().st_size - _END_BYTES))
            ends += file.read()
    except OSError:
        return None
    if b" by Danqing " not in ends or not (actions := _STEP.findall(ends)):
        return None
    recipe = _RECIPE.search(ends)
    return Origin(actions[-1].decode(), unescape(recipe[1].decode(errors="replace")) if recipe else None)
