"""Colour hints and their JSON form. All their geometry is points and lengths in the photo's pixels."""

import json
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
import numpy as np
from msgspec import Meta

from core_models.errors import InputError
from core_models.imaging.lab import to_lab
from core_models.imaging.reading import open_input
from core_models.imaging.writing import open_output

MAX_HINTS = 1000
MAX_MARKS = 1000
"""For one hint."""
MAX_STRENGTH = 2
GREY = "#808080"
_MAX_BYTES = 16 * 2**20
_DECIMAL = re.compile(r"-?\d{1,9}(\.\d+)?")
_HEX_COLOR = re.compile(r"#?([0-9a-f]{6}|[0-9a-f]{3})")

Extent = Literal["part", "thing", "whole"]
EXTENTS: tuple[Extent, ...] = ("part", "thing", "whole")
_Coordinate = Annotated[float, Meta(ge=-1e6, le=1e6)]
_Length = Annotated[float, Meta(ge=0, le=1e6)]
Point = tuple[_Coordinate, _Coordinate]
"""x and y, counted from the photo's top left corner: the first pixel's centre is (0.5, 0.5)."""


@dataclass(frozen=True)
class Mark:
    """Adds to a hint's region, or takes from it."""

    kind: Literal["click", "brush", "lasso"]
    points: Annotated[tuple[Point, ...], Meta(min_length=1)]
    size: _Length = 0
    """A click's `span`, a brush's diameter, or how far a lasso's line may move to reach an edge."""
    removes: bool = False


class Hint(NamedTuple):
    """A colour, and the region that takes it."""

    x: int
    y: int
    color: str
    """sRGB as `#rrggbb`."""
    extent: Extent | Literal["drawn"] | None = None
    """How much of the object at (x, y) it colours. With `drawn` only the marks count. None is `thing`, unless the
    colour is close to the model's own: then it nudges the things that look like that spot."""
    marks: Annotated[tuple[Mark, ...], Meta(max_length=MAX_MARKS)] = ()
    """Applied in order."""
    alike: bool = False
    """Whether the objects that resemble this one take the colour too."""
    span: _Length = 0
    """The object is looked for in a view about this many pixels wide. 0 is the whole photo."""
    strength: Annotated[float, Meta(ge=0, le=MAX_STRENGTH)] = 1
    """Multiplies the colour's chroma."""

    @property
    def spot(self) -> Point:
        return self.x + 0.5, self.y + 0.5

    @property
    def has_clicks(self) -> bool:
        return self.extent != "drawn" or any(mark.kind == "click" for mark in self.marks)


def transformed(hint: Hint, matrix: np.ndarray, size: tuple[int, int]) -> Hint:
    """Return the hint as it lies on a cropped, turned or scaled copy of its photo, of (width, height) `size`.

    The 2 × 3 `matrix` maps a `Point` to the copy. A hint whose own spot is cut off keeps only its marks.
    """
    zoom = math.sqrt(abs(np.linalg.det(matrix[:, :2])))

    def moved(points: Iterable[Point]) -> tuple[Point, ...]:
        return tuple(map(tuple, (np.array(points) @ matrix[:, :2].T + matrix[:, 2]).tolist()))

    spot = np.floor(moved([hint.spot])[0]).astype(int)
    inside = spot.clip(0, np.subtract(size, 1))
    return hint._replace(
        x=int(inside[0]),
        y=int(inside[1]),
        extent=hint.extent if (inside == spot).all() else "drawn",
        marks=tuple(replace(mark, points=moved(mark.points), size=mark.size * zoom) for mark in hint.marks),
        span=hint.span * zoom,
    )


def read_hints(path: Path, size: tuple[int, int]) -> tuple[Hint, ...]:
    """Return the hints in a file, checked against the (width, height) of their photo."""
    with open_input(path) as file:
        data = file.read(_MAX_BYTES + 1)
    if len(data) > _MAX_BYTES:
        raise InputError("{name} is larger than 16 MiB, the limit for a hints file.", name=path.name)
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
    options = {}
    for key in fields.keys() & Hint._field_defaults:
        try:
            options[key] = msgspec.convert(fields[key], Hint.__annotations__[key])
        except msgspec.ValidationError as error:
            raise InputError(
                "Hint {number} in {name} has a wrong “{key}”: {cause}.", number=number, name=name, key=key, cause=error
            ) from error
    return Hint(int(x), int(y), f"#{digits}", **options)


def _coordinate(value: Any) -> float | None:
    """Tools that turn a spreadsheet into JSON put its numbers in quotes."""
    if isinstance(value, str) and _DECIMAL.fullmatch(value.strip()):
        return float(value) if "." in value else int(value)
    return value if type(value) is int or (type(value) is float and math.isfinite(value)) else None


def write_hints(hints: Iterable[Hint], path: Path) -> None:
    """Write one hint a line, less the fields that have their defaults."""
    defaults = Hint._field_defaults
    entries = (
        {key: value for key, value in hint._asdict().items() if (key, value) not in defaults.items()} for hint in hints
    )
    with open_output(path) as file:
        file.write(b"[\n" + b",\n".join(map(msgspec.json.encode, entries)) + b"\n]\n")


def lab_of(hint: Hint) -> np.ndarray:
    """Return its colour at its strength."""
    lab = to_lab(np.array([[list(bytes.fromhex(hint.color[1:]))]], np.float32) / 255)[0, 0]
    return lab * np.array([1, hint.strength, hint.strength], np.float32)
