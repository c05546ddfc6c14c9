"""Styles that the user made from pictures: reading those, and the folder in which the styles are kept."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import msgspec

from core_models.errors import InputError, OutputError
from core_models.imaging import read_picture
from core_models.imaging.writing import open_output
from core_models.landscape.manners.making import check_count, check_rock, exemplar_of, make_manner
from core_models.landscape.manners.manner import Exemplar, Manner
from core_models.landscape.reading.reader import ENCODER
from core_models.progress import Progress, no_progress
from desktop_app.runtime.engines import Engines

_SUFFIX = ".style"


def read_exemplar(path: Path, engines: Engines, progress: Progress = no_progress) -> Exemplar:
    picture = read_picture(path)
    return exemplar_of(picture, path.name, progress, engines.encoder(ENCODER))


def manner_like(paths: Sequence[Path], engines: Engines) -> Manner:
    """Make a manner with no corrections, or raise InputError for the first picture that will not serve."""
    check_count(len(paths))
    paintings = []
    for path in paths:
        paintings.append(read_exemplar(path, engines))
        check_rock(paintings[-1].parts(), path.name)
    return make_manner(paths[0].stem, paintings)


def digest_of(manner: Manner) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(manner)).hexdigest()[:12]


class MannerFolder:
    """One MessagePack file for each manner, named by its content."""

    def __init__(self, home: Path) -> None:
        self._folder = home / "styles"

    def read(self) -> tuple[list[Manner], list[Path]]:
        """Return the manners by name, and the files that could not be read."""
        found = self._found()
        manners = dict.fromkeys(manner for manner in found.values() if manner)
        return sorted(manners, key=lambda manner: manner.name.casefold()), [path for path in found if not found[path]]

    def _found(self) -> dict[Path, Manner | None]:
        found: dict[Path, Manner | None] = {}
        for path in sorted(self._folder.glob(f"*{_SUFFIX}")):
            try:
                found[path] = manner = msgspec.msgpack.decode(path.read_bytes(), type=Manner)
                manner.picture()
            except (OSError, msgspec.DecodeError, InputError):
                found[path] = None
        return found

    def add(self, manner: Manner) -> None:
        try:
            self._folder.mkdir(exist_ok=True)
        except OSError as error:
            raise self._cannot_change(error) from error
        with open_output(self._folder / f"{digest_of(manner)}{_SUFFIX}") as file:
            file.write(msgspec.msgpack.encode(manner))

    def remove(self, manner: Manner) -> None:
        """By content, as the user may have renamed or copied its file."""
        try:
            for path, each in self._found().items():
                if each == manner:
                    path.unlink()
        except OSError as error:
            raise self._cannot_change(error) from error

    def _cannot_change(self, error: OSError) -> OutputError:
        return OutputError(
            "The styles in {folder} cannot be changed ({cause}).", folder=self._folder, cause=error.strerror
        )
