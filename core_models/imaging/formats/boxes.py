import struct
from collections.abc import Iterator


def boxes(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    """The type and body of each top-level box, in the container that JPEG 2000, JPEG XL and HEIF share."""
    position = 0
    while position + 8 <= len(data):
        length, kind = struct.unpack_from(">I4s", data, position)
        start = position + (16 if length == 1 else 8)
        length = int.from_bytes(data[position + 8 : start]) if length == 1 else length or len(data) - position
        position = max(position + length, start)
        yield kind, data[start:position]
