"""Randomness that depends on a seed and a position alone, so that any part of a canvas can be drawn by itself."""

import zlib
from dataclasses import dataclass

import numpy as np

from core_models.bounds import Bounds


@dataclass(frozen=True)
class Noise:
    seed: int

    def white(self, name: str, area: Bounds, channels: int = 1) -> np.ndarray:
        """Independent values in ±1, float32 (H, W, channels)."""
        rows, columns, layers = np.ogrid[area.top : area.bottom, area.left : area.right, :channels]
        return self._values(name, rows, columns, layers)

    def at(self, name: str, points: np.ndarray) -> np.ndarray:
        """The values of `white` at whole-numbered points (N, 2), float32 (N,)."""
        return self._values(name, points[:, 1], points[:, 0], np.zeros(1))

    def _values(self, name: str, rows: np.ndarray, columns: np.ndarray, layers: np.ndarray) -> np.ndarray:
        key = np.uint32(zlib.crc32(f"{self.seed} {name}".encode()))
        bits = _mix(_mix(_mix(layers.astype(np.uint32) ^ key) + rows.astype(np.uint32)) + columns.astype(np.uint32))
        return (bits >> 8).astype(np.float32) / 2**23 - 1

    def smooth(self, name: str, area: Bounds, across: int, down: int | None = None) -> np.ndarray:
        """(H, W) in ±1, rising and falling every so many pixels."""
        down = down or across
        knots = self.white(name, area.cells(across, down).grown(1))[1:, 1:, 0]
        rows = _blend(knots, np.arange(area.top, area.bottom), down, 0)
        return _blend(rows, np.arange(area.left, area.right), across, 1)

    def rough(self, name: str, area: Bounds, size: int) -> np.ndarray:
        """Three octaves, from `size` down."""
        return sum(self.smooth(f"{name} {k}", area, max(size >> k, 1)) * 0.55**k for k in range(3))  # type: ignore[return-value]


def _blend(knots: np.ndarray, positions: np.ndarray, spacing: int, axis: int) -> np.ndarray:
    index = positions // spacing - positions[0] // spacing
    share = np.expand_dims((positions % spacing / spacing).astype(np.float32), 1 - axis)
    return knots.take(index, axis) + share * share * (3 - 2 * share) * np.diff(knots, axis=axis).take(index, axis)


def _mix(bits: np.ndarray) -> np.ndarray:
    """MurmurHash3's finaliser."""
    bits = (bits ^ bits >> 16) * np.uint32(0x85EBCA6B)
    bits = (bits ^ bits >> 13) * np.uint32(0xC2B2AE35)
    return bits ^ bits >> 16
