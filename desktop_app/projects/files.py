"""A snapshot to a project file, and back. Its fields are the JSON, and its arrays are PNGs. See docs/formats.md."""

import struct
import zipfile
import zlib
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace

from core_models.bounds import Bounds
from core_models.errors import InputError, OutputError
from core_models.imaging.reading import open_input
from core_models.imaging.writing import open_output
from core_models.progress import Progress, no_progress
from desktop_app.projects.migrations import MIGRATIONS
from desktop_app.projects.openraster import ArchiveReader, ArchiveWriter, ArrayEntry, is_foreign
from desktop_app.runtime.engines import portable_name
from desktop_app.snapshots.landscape import LandscapeSnapshot
from desktop_app.snapshots.painting import PaintingSnapshot
from desktop_app.snapshots.photo import PhotoSnapshot, RenderCache
from desktop_app.snapshots.snapshot import Snapshot
from desktop_app.snapshots.tiles import Tiles

FORMAT_VERSION = len(MIGRATIONS) + 1
_PARSE_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    LookupError,
    TypeError,
    ValueError,
    RuntimeError,
    AttributeError,
)


class _StoredMask(msgspec.Struct):
    bounds: Bounds
    area: Bounds
    values: np.ndarray


class ChangedOnDiskError(OutputError):
    pass


class ProjectFile:
    """A project's path, and how the file was when last read or written here. Use it on one thread only."""

    def __init__(self, path: Path, seen: tuple[int, int] | None = None) -> None:
        self.path = path.absolute()
        self.seen = seen or self._stamp()

    def read(self) -> Snapshot:
        self.seen = self._stamp()
        return read_project(self.path)

    def write(self, snapshot: Snapshot, progress: Progress = no_progress) -> None:
        if self._stamp() not in (self.seen, None):
            raise ChangedOnDiskError("{name} was changed by something else since it was opened.", name=self.path.name)
        if is_foreign(self.path):
            raise OutputError("{name} was not made by Danqing, and is never replaced.", name=self.path.name)
        write_project(snapshot, self.path, progress)
        self.seen = self._stamp()

    def _stamp(self) -> tuple[int, int] | None:
        status = self.path.stat() if self.path.exists() else None
        return (status.st_mtime_ns, status.st_size) if status else None


def write_project(snapshot: Snapshot, path: Path, progress: Progress = no_progress, quick: bool = False) -> None:
    """Save the snapshot as it is, with no model. `quick` leaves out slow layers that only other programs need."""
    snapshot = replace(snapshot, models={task: portable_name(model) for task, model in snapshot.models.items()})
    layers = snapshot.layers(progress, quick)
    with open_output(path) as file, zipfile.ZipFile(file, "w") as archive:
        writer = ArchiveWriter(archive, layers)
        state = msgspec.to_builtins(snapshot, enc_hook=partial(_encode, writer))
        state.pop("cache", None)
        writer.add_state({"version": FORMAT_VERSION, **state})


def read_project(path: Path) -> Snapshot:
    """Read a project of this or any earlier format, or raise InputError."""
    try:
        with open_input(path) as file:
            archive = ArchiveReader(file, path.name, path.stat().st_size)
            state = archive.state()
            if state["version"] > FORMAT_VERSION:
                raise InputError("{name} was made by a newer Danqing; upgrade to use it.", name=path.name)
            for version in range(state["version"], FORMAT_VERSION):
                state = MIGRATIONS[version](state, archive)
            kinds = PhotoSnapshot | LandscapeSnapshot | PaintingSnapshot
            snapshot = msgspec.convert(state, kinds, dec_hook=partial(_decode, archive))
        snapshot.check()
    except _PARSE_ERRORS as error:
        raise InputError("{name} is cut off or damaged.", name=path.name) from error
    return snapshot


def _encode(archive: ArchiveWriter, value: object) -> object:
    match value:
        case np.ndarray():
            return archive.add_array(value)
        case Tiles():
            return _StoredMask(value.bounds, value.area, value.dense(area=value.area) * np.uint8(255))
        case np.generic():
            return value.item()
        case RenderCache():
            return None
    raise TypeError(f"a project cannot hold {type(value)}")


def _decode(archive: ArchiveReader, kind: type, value: Any) -> object:
    if isinstance(value, kind):  # A migration made it.
        return value
    if kind is not Tiles:
        return archive.array(msgspec.convert(value, ArrayEntry))
    stored = msgspec.convert(value, _StoredMask, dec_hook=partial(_decode, archive))
    mask = Tiles.of(stored.values, stored.area, stored.bounds)
    if Bounds.of(stored.values).moved(*stored.area[:2]) != stored.area or mask.area.clipped(mask.bounds) != mask.area:
        raise ValueError("the mask lies outside its photo")
    return mask
