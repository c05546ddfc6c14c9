"""Face tags: the regions of the Metadata Working Group (Lightroom, digiKam, Apple) and of Microsoft's Photo schema."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from core_models.imaging.metadata.xmp_packet import (
    Packet,
    Property,
    descendants,
    detach,
    parent_of,
    set_text,
    text_of,
)
from core_models.imaging.picture import Metadata


def transform_regions(metadata: Metadata, matrix: ArrayLike, size: Sequence[int], new_size: Sequence[int]) -> Metadata:
    """Move the face tags of a picture of (width, height) `size` to where they lie in one of `new_size`.

    The 2 × 3 affine `matrix` takes an old (x, y, 1) to a new (x, y), in pixels from the picture's top left corner.
    A tag is cut at the new edges, and dropped if its centre falls outside.
    """
    if b"Region" not in metadata.xmp:
        return metadata
    packet, move = Packet(metadata.xmp), _Move(np.asarray(matrix, float)[:2], np.array(size), np.array(new_size))
    for area in descendants(packet.root, "mwg-rs:Area"):
        with suppress(KeyError, ValueError):  # A tag that says no place cannot be moved.
            _move_mwg_area(area, move)
    for rectangle in descendants(packet.root, "MPReg:Rectangle"):
        with suppress(ValueError):
            _move_microsoft_rectangle(rectangle, move)
    for dimensions in descendants(packet.root, "mwg-rs:AppliedToDimensions"):
        for name, side in zip(("stDim:w", "stDim:h"), new_size, strict=True):
            for field in descendants(dimensions, name):
                set_text(field, str(side))
    return replace(metadata, xmp=packet.encode())


@dataclass(frozen=True, eq=False)
class _Move:
    matrix: np.ndarray
    size: np.ndarray
    new_size: np.ndarray

    def __call__(self, centre: np.ndarray, extent: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
        """A box's new centre and extent, or None if it is cropped away. All are shares of the picture's sides."""
        linear = self.matrix[:, :2]
        centre = (linear @ (centre * self.size) + self.matrix[:, 2]) / self.new_size
        # The box round the turned ellipse: one round the turned corners would grow with every straightening.
        extent = np.linalg.norm(linear * (extent * self.size), axis=1) / self.new_size
        if not ((centre >= 0) & (centre <= 1)).all():
            return None
        low, high = (centre - extent / 2).clip(0, 1), (centre + extent / 2).clip(0, 1)
        return (low + high) / 2, high - low


def _move_mwg_area(area: Property, move: _Move) -> None:
    """x and y are the centre. A box has w and h, a circle has d (a share of the shorter side), a point has neither."""
    fields = {name: field for name in "xywhd" for field in descendants(area, f"stArea:{name}")}
    values = {name: float(text_of(field)) for name, field in fields.items()}
    is_in_pixels = any(text_of(unit) == "pixel" for unit in descendants(area, "stArea:unit"))
    unit, new_unit = (move.size, move.new_size) if is_in_pixels else (1, 1)
    centre, extent = np.array([[values["x"], values["y"]], [values.get("w", 0), values.get("h", 0)]]) / unit
    if (moved := move(centre, extent)) is None:
        _drop_region(area)
        return
    zoom = abs(np.linalg.det(move.matrix[:, :2])) ** 0.5 * (
        1 if is_in_pixels else move.size.min() / move.new_size.min()
    )
    values = dict(zip("xywh", (np.array(moved) * new_unit).ravel(), strict=True)) | {"d": values.get("d", 0) * zoom}
    for name, field in fields.items():
        set_text(field, _decimal(values[name]))


def _move_microsoft_rectangle(rectangle: Property, move: _Move) -> None:
    """Its text is `left, top, width, height`."""
    corner, extent = np.array(text_of(rectangle).split(","), float).reshape(2, 2)
    if (moved := move(corner + extent / 2, extent)) is None:
        _drop_region(rectangle)
    else:
        centre, extent = moved
        set_text(rectangle, ", ".join(map(_decimal, (*(centre - extent / 2), *extent))))


def _drop_region(field: Property) -> None:
    holder = parent_of(field)
    region = holder if holder.localName == "li" else parent_of(holder)
    detach(region if region.localName == "li" else field)


def _decimal(value: float) -> str:
    return np.format_float_positional(abs(round(value, 6)), trim="-")
