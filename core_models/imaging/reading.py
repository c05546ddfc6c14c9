"""Any supported image file to an upright Picture."""

import io
import logging
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import BinaryIO, Protocol, cast

import imagecodecs
import numpy as np
from PIL import UnidentifiedImageError

from core_models.errors import DanqingError, InputError
from core_models.imaging.formats.camera_raw import RAW_SUFFIXES, camera_raw_error, is_camera_raw
from core_models.imaging.formats.decoded import Decoded
from core_models.imaging.formats.pillow import palette_indices
from core_models.imaging.metadata.sidecar import with_sidecar, xmp_sidecar
from core_models.imaging.picture import Picture
from core_models.imaging.writing import FORMAT_SUFFIXES

_READ_ONLY = (".jp2", ".j2k", ".jpf", ".jpx", ".jxl", ".avif", ".heic", ".heif", ".hif", ".dng", ".bmp", ".gif")
READABLE_SUFFIXES = (*(suffix for suffixes in FORMAT_SUFFIXES.values() for suffix in suffixes), *_READ_ONLY)
IMAGE_SUFFIXES = (*READABLE_SUFFIXES, *RAW_SUFFIXES, ".psd", ".psb")
"""Every name that says "photo". Those that cannot be read are here to be refused by name, and not passed over."""
# The modules of `formats`, by how their files begin. Each is imported on first use, for a quick launch.
_READERS = {
    "tiff": rb"II[*+]\0|MM\0[*+]",
    "heif": rb".{4}ftyp(.{4}){0,6}(hei[cxms]|hev[cx])",
    "jpeg_xl": rb"\xff\x0a|.{4}JXL ",
    "pillow": rb"",
}

logging.getLogger("imagecodecs").setLevel(logging.ERROR)  # libpng remarks on every interlaced file.


class DamagedFileError(InputError):
    """A file in a format that Danqing reads, whose bytes end early or make no sense."""


class _Reader(Protocol):
    """What a module of `formats` offers. `name` is for messages."""

    def page_sizes(self, file: BinaryIO, name: str) -> list[tuple[int, int]]: ...

    def read(self, file: BinaryIO, name: str, page: int) -> Decoded: ...


def read_picture(path: str | Path, page: int = 0) -> Picture:
    """With the metadata of its XMP sidecar, if it has one. Raise InputError, with the file's name and the cause."""
    path = Path(path)
    with open_input(path) as file, _explained(path.name):
        decoded = _decode(file, path.name, page)
        if sidecar := xmp_sidecar(path):
            with open_input(sidecar) as xmp:
                decoded.metadata = with_sidecar(decoded.metadata, xmp.read(), path.name)
        return decoded.picture()


def decode_picture(data: bytes | BinaryIO, name: str, page: int = 0) -> Picture:
    """As `read_picture`, from a file's bytes or a seekable stream. `name` is for messages."""
    with _explained(name):
        return _decode(io.BytesIO(data) if isinstance(data, bytes) else data, name, page).picture()


def count_pages(path: str | Path) -> int:
    """A TIFF's pages or an animation's frames; 1 for other files."""
    return len(_page_sizes(Path(path)))


def count_pixels(path: str | Path, page: int = 0) -> int:
    """Without decoding them."""
    return math.prod(_page_sizes(Path(path))[page])


def read_palette_indices(path: Path, page: int = 0) -> np.ndarray | None:
    """Each pixel's place in the palette, as upright uint8 (H, W). None if the image is not indexed."""
    with open_input(path) as file, _explained(path.name):
        return palette_indices(file, page)


def open_input(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except OSError as error:
        raise InputError("{name} cannot be opened: {cause}.", name=path.name, cause=error.strerror) from error


def _page_sizes(path: Path) -> list[tuple[int, int]]:
    with open_input(path) as file, _explained(path.name):
        return _reader(file, path.name).page_sizes(file, path.name)


def _decode(file: BinaryIO, name: str, page: int) -> Decoded:
    return _reader(file, name).read(file, name, page)


def _reader(file: BinaryIO, name: str) -> _Reader:
    head = file.read(64)
    file.seek(0)
    if is_camera_raw(head, name):
        raise camera_raw_error(name)
    module = next(module for module, signature in _READERS.items() if re.match(signature, head, re.DOTALL))
    return cast(_Reader, import_module(f"core_models.imaging.formats.{module}"))


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except (DanqingError, MemoryError):
        raise
    except UnidentifiedImageError as error:
        raise InputError("{name} is not an image in a format that Danqing reads.", name=name) from error
    except imagecodecs.CmsError as error:
        raise InputError("{name} has a damaged colour profile.", name=name) from error
    except Exception as error:  # Four libraries and their codecs each have their own words for bad bytes.
        raise DamagedFileError("{name} is cut off or damaged.", name=name) from error
