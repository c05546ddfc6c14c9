"""Image file directories (IFDs), the tables of tags in TIFF and EXIF. Each value keeps its stored type and bytes."""

import os
import struct
from collections.abc import Container, Sequence
from fractions import Fraction
from typing import BinaryIO, NamedTuple, TypeAlias

import numpy as np

BYTE, ASCII, SHORT, LONG, RATIONAL, UNDEFINED, SIGNED_RATIONAL = 1, 2, 3, 4, 5, 7, 10
LITTLE_ENDIAN_HEADER = b"II*\0\x08\0\0\0"
_DTYPES = {
    **{BYTE: "u1", ASCII: "u1", SHORT: "u2", LONG: "u4", RATIONAL: "u4", 6: "i1", UNDEFINED: "u1", 8: "i2", 9: "i4"},
    **{SIGNED_RATIONAL: "i4", 11: "f4", 12: "f8", 13: "u4", 16: "u8", 17: "i8", 18: "u8", 129: "u1"},
}


class Field(NamedTuple):
    """One tag's value."""

    kind: int
    """TIFF's number for the type."""
    data: bytes
    """Little-endian, whatever the file was."""

    @staticmethod
    def of(kind: int, *values: float) -> "Field":
        if kind == RATIONAL:
            values = sum((Fraction(value).limit_denominator(10**4).as_integer_ratio() for value in values), ())
        return Field(kind, np.array(values, "<" + _DTYPES[kind]).tobytes())

    @staticmethod
    def of_text(text: str) -> "Field":
        return Field(ASCII, text.encode() + b"\0")


Directory: TypeAlias = dict[int, "Field | Directory"]


def numbers(directory: Directory, tag: int) -> list[float]:
    """The tag's values; none if it is absent."""
    if not isinstance(field := directory.get(tag), Field):
        return []
    values = np.frombuffer(field.data, "<" + _DTYPES[field.kind]).tolist()
    if field.kind in (RATIONAL, SIGNED_RATIONAL):
        return [top / bottom if bottom else 0 for top, bottom in zip(values[::2], values[1::2], strict=True)]
    return values


def number(directory: Directory, tag: int, default: float = 0) -> float:
    return next(iter(numbers(directory, tag)), default)


def text(directory: Directory, tag: int) -> str:
    field = directory.get(tag)
    return field.data.partition(b"\0")[0].decode(errors="replace").strip() if isinstance(field, Field) else ""


def child(directory: Directory, tag: int) -> Directory:
    """The directory that a tag holds; an empty one if it is absent."""
    found = directory.get(tag)
    return found if isinstance(found, dict) else {}


class DirectoryReader:
    """Reads directories from a TIFF, a BigTIFF or a block of EXIF. A bad header raises ValueError."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self._size = file, file.seek(0, os.SEEK_END)
        header = self._read(0, 8)
        if header[:2] not in (b"II", b"MM") or len(header) < 8:
            raise ValueError("not a TIFF header")
        self.order = "<" if header[:2] == b"II" else ">"
        is_big = b"+" in header[2:4]
        self._count_size, self._offset_size = (8, 8) if is_big else (2, 4)
        self.first_offset = self._integer(self._read(self._offset_size, self._offset_size))

    def read(self, offset: int, wanted: Container[int] | None = None) -> Directory:
        """The `wanted` tags, or all. Those of an unknown type, or that point outside the file, are left out."""
        entry_size = 4 + 2 * self._offset_size
        count = self._integer(self._read(offset, self._count_size))
        table = self._read(offset + self._count_size, count * entry_size)
        directory: Directory = {}
        for start in range(0, len(table), entry_size):
            tag, kind = struct.unpack_from(self.order + "HH", table, start)
            if kind not in _DTYPES or (wanted is not None and tag not in wanted):
                continue
            middle = start + 4 + self._offset_size
            size, slot = (
                self._integer(table[start + 4 : middle]) * _value_size(kind),
                table[middle : start + entry_size],
            )
            if data := slot[:size] if size <= len(slot) else self._read(self._integer(slot), size):
                values = np.frombuffer(data, self.order + _DTYPES[kind])
                directory[tag] = Field(kind, values.astype("<" + _DTYPES[kind]).tobytes())
        return directory

    def _read(self, offset: int, size: int) -> bytes:
        if not 0 <= offset <= self._size - size:
            return b""
        self._file.seek(offset)
        return self._file.read(size)

    def _integer(self, data: bytes) -> int:
        return int.from_bytes(data, "little" if self.order == "<" else "big")


def encode_directory(directory: Directory, offset: int) -> bytes:
    """The table, then its values and child directories, for a little-endian file that holds it at an even `offset`."""
    table, heap = [struct.pack("<H", len(directory))], bytearray()
    heap_offset = offset + 2 + 12 * len(directory) + 4
    for tag, value in sorted(directory.items()):
        position = heap_offset + len(heap)
        if isinstance(value, dict):
            kind, count, data = LONG, 1, encode_directory(value, position)
        else:
            kind, count, data = value.kind, len(value.data) // _value_size(value.kind), value.data
        if len(data) > 4:
            heap += data + bytes(len(data) % 2)
            data = struct.pack("<I", position)
        table.append(struct.pack("<HHI4s", tag, kind, count, data))
    return b"".join([*table, bytes(4), heap])


def without(directory: Directory, tags: Sequence[int]) -> Directory:
    return {tag: value for tag, value in directory.items() if tag not in tags}


def _value_size(kind: int) -> int:
    return np.dtype(_DTYPES[kind]).itemsize * (2 if kind in (RATIONAL, SIGNED_RATIONAL) else 1)
