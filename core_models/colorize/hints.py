"""Colour hints and their JSON form."""

import json
import math
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from core_models.errors import InputError
from core_models.imaging.reading import open_input
from core_models.imaging.writing import open_output

MAX_HINTS = 1000
_MAX_BYTES = 2**20
_DECIMAL = re.compile(r"-?\d{1,9}(\.\d+)?")
_HEX_COLOR = re.compile(r"#?([0-9a-f]{6}|[0-9a-f]{3})")


class Hint(NamedTuple):
    x: int
    y: int
    color: str
    """sRGB as `#rrggbb`."""


def read_hints(path: Path, size: tuple[int, int]) -> tuple[Hint, ...]:
    """The hints in a file, checked against the (width, height) of their photo."""
    with open_input(path) as file:
        data = file.read(_MAX_BYTES + 1)
    if len(data) > _MAX_BYTES:
        raise InputError("{name} is larger than 1 MiB, the limit for a hints file.", name=path.name)
    try:
        entries = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError("{name} is not valid JSON: {cause}.", name=path.name, cause=error) from error
    return parse_hints(entries, path.name, size)


def parse_hints(entries: Any, name: str, size: tuple[int, int]) -> tuple[Hint, ...]:
    if not isinstance(entries, list) or len(entries) > MAX_HINTS:
        raise InputError("{name} must be a JSON list of at most {limit} hints.", name=name, limit=MAX_HINTS)
    return tuple(_parse(entry, name, number, size) for number, entry in enumerate(entries, 1))


def _parse(entry: Any, name: str, number: int, size: tuple[int, int]) -> Hint:
    fields = {key.strip().lower(): value for key, value in entry.items()} if isinstance(entry, dict) else {}
    x, y, color = _coordinate(fields.get("x")), _coordinate(fields.get("y")), fields.get("color", fields.get("colour"))
    match = _HEX_COLOR.fullmatch(color.strip().lower()) if isinstance(color, str) else None
    if not match or x is None or y is None:
        raise InputError(
            "Hint {number} in {name} needs numbers for “x” and “y”, and a “color” such as “#aa3322”.",
            number=number,
            name=name,
        )
    if not (0 <= x < size[0] and 0 <= y < size[1]):
        raise InputError(
            "Hint {number} in {name} is at ({x}, {y}), outside the photo's {width} × {height} pixels.",
            number=number,
            name=name,
            x=x,
            y=y,
            width=size[0],
            height=size[1],
        )
    digits = match[1] if len(match[1]) == 6 else "".join(digit * 2 for digit in match[1])
    return Hint(int(x), int(y), f"#{digits}")


def _coordinate(value: Any) -> float | None:
    """Tools that turn a spreadsheet into JSON put its numbers in quotes."""
    if isinstance(value, str) and _DECIMAL.fullmatch(value.strip()):
        return float(value) if "." in value else int(value)
    return value if type(value) is int or (type(value) is float and math.isfinite(value)) else None


def write_hints(hints: Iterable[Hint], path: Path) -> None:
    with open_output(path) as file:
        file.write(json.dumps([hint._asdict() for hint in hints], indent=1).encode())
