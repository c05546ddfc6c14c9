"""The OpenRaster container: layers that Krita and GIMP open, one JSON entry, and a PNG for each array in it."""

import json
import struct
import time
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO
from xml.etree import ElementTree

import imagecodecs
import msgspec
import numpy as np

from core_models.errors import InputError
from core_models.imaging import Picture
from core_models.imaging.picture import check_size
from core_models.imaging.writing import for_output, png_pieces
from desktop_app.snapshots.snapshot import Layer

SUFFIX = ".ora"
_STATE = "danqing.json"
_MOST_ENTRIES = 20_000
_MOST_TEXT = 64 * 2**20


class ArrayEntry(msgspec.Struct):
    """Where an array is: the channels of a PNG from `channel` on. A layer's pixels and alpha share their PNG."""

    file: str
    shape: tuple[int, ...]
    channel: int = 0


class ArchiveWriter:
    def __init__(self, archive: zipfile.ZipFile, layers: Sequence[Layer]) -> None:
        """`layers` run from the top down, and the top visible one is the whole picture."""
        self._archive = archive
        self._entries: list[tuple[np.ndarray, ArrayEntry]] = []
        merged = next(layer for layer in layers if layer.visible)
        archive.writestr("mimetype", "image/openraster")
        archive.writestr("stack.xml", _stack(layers, merged.picture))
        self._add_png(Picture(merged.picture.shrunk(256).srgb8()), "Thumbnails/thumbnail.png")
        for layer in layers:
            name, pixels, alpha = f"data/{layer.name}.png", layer.picture.pixels, layer.picture.alpha
            self._add_png(layer.picture, name, *["mergedimage.png"] * (layer is merged))
            self._entries.append((pixels, ArrayEntry(name, pixels.shape)))
            if alpha is not None:
                self._entries.append((alpha, ArrayEntry(name, alpha.shape, pixels.shape[2])))

    def add_array(self, array: np.ndarray) -> ArrayEntry:
        """Store a uint8 or uint16 array of up to four channels, unless this very array is stored already."""
        if entry := next((entry for stored, entry in self._entries if stored is array), None):
            return entry
        entry, planes = ArrayEntry(f"data/{len(self._entries)}.png", array.shape), np.atleast_3d(array)
        has_alpha = planes.shape[2] in (2, 4)
        self._add_png(Picture(planes[..., :-1], planes[..., -1]) if has_alpha else Picture(planes), entry.file)
        self._entries.append((array, entry))
        return entry

    def add_state(self, state: dict[str, Any]) -> None:
        self._archive.writestr(_STATE, json.dumps(state, indent=1))

    def _add_png(self, picture: Picture, *names: str) -> None:
        """Write piece by piece: joining a huge scan's bytes would hold the GIL, and freeze the window."""
        pieces = png_pieces(for_output(picture, "png"))
        for name in names:
            entry = zipfile.ZipInfo(name, time.localtime()[:6])
            entry.file_size = sum(map(len, pieces))
            with self._archive.open(entry, "w") as file:
                file.writelines(pieces)


def _stack(layers: Sequence[Layer], merged: Picture) -> bytes:
    image = ElementTree.Element("image", version="0.0.5", w=str(merged.size[0]), h=str(merged.size[1]))
    if ppi := merged.metadata.ppi:
        image.attrib |= {"xres": str(max(round(ppi[0]), 1)), "yres": str(max(round(ppi[1]), 1))}
    stack = ElementTree.SubElement(image, "stack")
    for name, _, visible in layers:
        attributes = {"name": name, "src": f"data/{name}.png", "x": "0", "y": "0", "opacity": "1.0"}
        ElementTree.SubElement(stack, "layer", attributes, visibility="visible" if visible else "hidden")
    return ElementTree.tostring(image, "UTF-8", xml_declaration=True)


def is_foreign(path: Path) -> bool:
    """Return whether this is another program's OpenRaster file, or a project that one has saved again."""
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return _STATE not in archive.namelist()


class ArchiveReader:
    """Reads by entry name. stack.xml is for other programs, and is never parsed."""

    def __init__(self, file: BinaryIO, name: str, size: int) -> None:
        self._archive, self.name = zipfile.ZipFile(file), name
        self._last_decoded = "", np.zeros(0)
        entries = self._archive.infolist()
        texts = [entry.file_size for entry in entries if not entry.filename.endswith(".png")]
        # PNGs do not pack, so a real project never unpacks to much more than its own size.
        unpacked = sum(entry.file_size for entry in entries)
        if len(entries) > _MOST_ENTRIES or sum(texts) > _MOST_TEXT or unpacked > 4 * size + _MOST_TEXT:
            raise InputError("{name} unpacks to far more than a project can hold.", name=name)
        if not self.has(_STATE):
            raise InputError(
                "{name} is not a Danqing project, or was saved again by another program; export it there as an image.",
                name=name,
            )

    def has(self, file: str) -> bool:
        return file in self._archive.namelist()

    def read(self, file: str) -> bytes:
        return self._archive.read(file)

    def state(self) -> dict[str, Any]:
        return json.loads(self.read(_STATE))

    def array(self, entry: ArrayEntry) -> np.ndarray:
        if self._last_decoded[0] != entry.file:  # A layer's alpha is asked for right after its pixels.
            data = self.read(entry.file)
            check_size(self.name, *struct.unpack(">II", data[16:24]))
            self._last_decoded = entry.file, np.atleast_3d(imagecodecs.png_decode(data))
        channels = slice(entry.channel, entry.channel + (*entry.shape, 1)[2])
        return np.ascontiguousarray(self._last_decoded[1][..., channels]).reshape(entry.shape)
