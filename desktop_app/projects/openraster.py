"""The OpenRaster container: layers that Krita and GIMP open, and one JSON entry for the rest."""

import io
import json
import time
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from core_models.errors import InputError
from core_models.imaging import Picture
from core_models.imaging.reading import decode_picture, open_input
from core_models.imaging.writing import for_output, open_output, png_pieces

SUFFIX = ".ora"
FORMAT_VERSION = 1
_STATE = "danqing.json"
_MOST_ENTRIES = 64
_MOST_TEXT = 64 * 2**20
_PARSE_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    TypeError,
    ValueError,
    RuntimeError,
    AttributeError,
)


@dataclass(frozen=True)
class Layer:
    name: str
    picture: Picture
    visible: bool = True


def write_archive(path: Path, layers: Sequence[Layer], extras: Mapping[str, Picture], state: dict[str, Any]) -> None:
    """`layers` run from top to bottom, and the top visible one is the whole picture. `extras` are not layers."""
    merged = next(layer.picture for layer in layers if layer.visible)
    thumbnail = merged.shrunk(256)
    with open_output(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "image/openraster")
        archive.writestr("stack.xml", _stack(layers, merged))
        archive.writestr(_STATE, json.dumps({"version": FORMAT_VERSION, **state}, indent=1))
        _add_png(archive, Picture(thumbnail.srgb8()), "Thumbnails/thumbnail.png")
        for layer in layers:
            is_merged = layer.picture is merged and "mergedimage.png" not in archive.namelist()
            _add_png(archive, layer.picture, f"data/{layer.name}.png", *["mergedimage.png"] * is_merged)
        for name, picture in extras.items():
            _add_png(archive, picture, f"data/{name}.png")


def _add_png(archive: zipfile.ZipFile, picture: Picture, *names: str) -> None:
    """Piece by piece: joining a huge scan's bytes would hold the GIL, and freeze the window."""
    pieces = png_pieces(for_output(picture, "png"))
    for name in names:
        entry = zipfile.ZipInfo(name, time.localtime()[:6])
        entry.file_size = sum(map(len, pieces))
        with archive.open(entry, "w") as file:
            file.writelines(pieces)


def _stack(layers: Sequence[Layer], merged: Picture) -> bytes:
    image = ElementTree.Element("image", version="0.0.5", w=str(merged.size[0]), h=str(merged.size[1]))
    if ppi := merged.metadata.ppi:
        image.attrib |= {"xres": str(max(round(ppi[0]), 1)), "yres": str(max(round(ppi[1]), 1))}
    stack = ElementTree.SubElement(image, "stack")
    for layer in layers:
        visibility = "visible" if layer.visible else "hidden"
        ElementTree.SubElement(
            stack,
            "layer",
            name=layer.name,
            src=f"data/{layer.name}.png",
            x="0",
            y="0",
            opacity="1.0",
            visibility=visibility,
        )
    return ElementTree.tostring(image, "UTF-8", xml_declaration=True)


class Archive:
    """Reads by entry name. stack.xml is for other programs, and is never parsed."""

    def __init__(self, archive: zipfile.ZipFile, name: str, size: int) -> None:
        self._archive, self.name = archive, name
        entries = archive.infolist()
        texts = [entry.file_size for entry in entries if not entry.filename.endswith(".png")]
        # PNGs do not pack, so an honest project never unpacks to much more than its own size.
        unpacked = sum(entry.file_size for entry in entries)
        if len(entries) > _MOST_ENTRIES or sum(texts) > _MOST_TEXT or unpacked > 4 * size + _MOST_TEXT:
            raise InputError("{name} unpacks to far more than a project can hold.", name=name)
        if _STATE not in archive.namelist():
            raise InputError(
                "{name} is not a Danqing project, or was saved again by another program; export it there as an image.",
                name=name,
            )
        self.state: dict[str, Any] = json.loads(archive.read(_STATE))
        if self.state["version"] > FORMAT_VERSION:
            raise InputError("{name} was made by a newer Danqing; upgrade to use it.", name=name)

    def has(self, layer: str) -> bool:
        return f"data/{layer}.png" in self._archive.namelist()

    def picture(self, layer: str) -> Picture:
        return decode_picture(io.BytesIO(self._archive.read(f"data/{layer}.png")), self.name)


@contextmanager
def read_archive(path: Path) -> Iterator[Archive]:
    """A failure to make sense of the contents, in the caller's block too, becomes an InputError."""
    try:
        with open_input(path) as file, zipfile.ZipFile(file) as archive:
            yield Archive(archive, path.name, path.stat().st_size)
    except _PARSE_ERRORS as error:
        raise InputError("{name} is cut off or damaged.", name=path.name) from error
