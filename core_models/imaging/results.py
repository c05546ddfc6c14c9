"""Telling Danqing's own results from files that are someone's work."""

import mmap
from enum import Enum, auto
from pathlib import Path
from typing import BinaryIO, NamedTuple

from core_models.errors import InputError
from core_models.imaging.metadata import checksum
from core_models.imaging.metadata.xmp_packet import NAMESPACES, Packet
from core_models.imaging.reading import DamagedFileError, read_picture

_NAMESPACE = NAMESPACES["danqing"].encode()
# Other programs declare the namespace further up when they save the packet again.
_STEPS_AS_WE_WRITE_THEM = b'<danqing:Steps xmlns:danqing="%s">' % _NAMESPACE
_HEADER_BYTES = 2**22
"""Room for a large profile before the XMP."""


class FileState(Enum):
    MISSING = auto()
    EMPTY = auto()
    RESULT = auto()
    """Whole, and as Danqing wrote it."""
    TRUNCATED = auto()
    """A result that was only partly copied."""
    EDITED = auto()
    """A result that another program has since retouched, captioned or converted."""
    FOREIGN = auto()
    """Not Danqing's, as far as it shows. That includes folders, and files that cannot be opened."""


class Inspection(NamedTuple):
    state: FileState
    recipe: str | None = None
    """What `with_recipe` recorded, for a whole result."""
    action: str = ""
    """A result's last step, such as `colorized`, if enough of the file is there to tell."""

    @property
    def is_replaceable(self) -> bool:
        """Whether nobody's work is lost with this file."""
        return self.state not in (FileState.EDITED, FileState.FOREIGN)


def inspect_file(path: Path) -> Inspection:
    """What is at `path`. It never raises, and reads a file through only if its header says that it is ours."""
    try:
        if not path.is_file():
            return Inspection(FileState.FOREIGN if path.exists() else FileState.MISSING)
        if not path.stat().st_size:
            return Inspection(FileState.EMPTY)
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as contents:
            xmp = _first_packet(contents)
            state = _state(path, file, contents, xmp)
    except OSError:
        return Inspection(FileState.FOREIGN)
    if state not in (FileState.RESULT, FileState.TRUNCATED):
        return Inspection(state)
    packet = Packet(xmp)
    recipe = packet.value("danqing:Recipe") if state is FileState.RESULT else None
    return Inspection(state, recipe or None, "".join(packet.items("danqing:Steps")[-1:]).partition(" ")[0])


def _first_packet(contents: mmap.mmap) -> bytes:
    """Every format that Danqing writes holds XMP as plain text, before the pixels. 0.1.0's WebP had it after them."""
    start = contents.find(b"<?xpacket begin=", 0, len(contents) if contents[:4] == b"RIFF" else _HEADER_BYTES)
    if start < 0:
        return b""
    end = contents.find(b"<?xpacket end=", start)
    return contents[start : end if end >= 0 else start + _HEADER_BYTES]


def _state(path: Path, file: BinaryIO, contents: mmap.mmap, xmp: bytes) -> FileState:
    if _NAMESPACE not in xmp:
        return FileState.FOREIGN
    if _STEPS_AS_WE_WRITE_THEM not in xmp:
        return FileState.EDITED
    if (field := checksum.FIELD.search(contents)) is None:  # Version 0.1.0 wrote none.
        return _state_by_decoding(path, if_whole=FileState.RESULT)
    if field[1] == checksum.checksum_of(file, contents, *field.span(1)):
        return FileState.RESULT
    if len(contents) < int(field[2]):
        return _state_by_decoding(path, if_whole=FileState.EDITED)
    # Windows gives a copy its full length first, so one that is interrupted ends in zeros.
    is_unfilled = len(contents) == int(field[2]) and not any(contents[-64:])
    return FileState.TRUNCATED if is_unfilled else FileState.EDITED


def _state_by_decoding(path: Path, if_whole: FileState) -> FileState:
    try:
        read_picture(path)
    except DamagedFileError:
        return FileState.TRUNCATED
    except InputError:
        return FileState.EDITED
    return if_whole
