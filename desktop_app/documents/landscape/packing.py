"""Scenes as undo keeps them. A label map packs to about a thousandth of its size."""

import zlib
from dataclasses import dataclass, replace

import numpy as np

from core_models.landscape.scene import Layer, Scene
from desktop_app.documents.raster import pack_runs

_NO_LABELS = np.zeros((0, 0), np.uint8)
_BYTES_PER_POINT = 120
"""What Python needs for one point of a mountain's outline."""
_BAND = 32
Bands = tuple[bytes, ...]
"""A label map, packed `_BAND` rows at a time."""


@dataclass(frozen=True, eq=False)
class PackedScene:
    shell: Scene
    """The scene, with no labels in its layers."""
    maps: tuple[Bands, ...]
    size: int
    """Roughly, the bytes that it does not share with the scene before it."""

    @staticmethod
    def of(scene: Scene, before: "tuple[Scene, PackedScene] | None" = None) -> "PackedScene":
        """Pack a scene. Maps and bands that it shares with the one `before` are not packed again."""
        pairs = list(zip(before[0].layers, before[1].maps, strict=True)) if before else []
        known = {id(layer.labels): data for layer, data in pairs}
        likes = pairs if len(pairs) == len(scene.layers) else [None] * len(scene.layers)
        maps = tuple(
            known.get(id(layer.labels)) or _packed(layer.labels, like)
            for layer, like in zip(scene.layers, likes, strict=True)
        )
        old_masses = {id(mass) for layer, _ in pairs for mass in layer.masses}
        points = sum(len(mass.outline) for layer in scene.layers for mass in layer.masses if id(mass) not in old_masses)
        old_bands = {id(band) for bands in known.values() for band in bands}
        size = (
            sum(len(band) for bands in maps for band in bands if id(band) not in old_bands) + _BYTES_PER_POINT * points
        )
        layers = tuple(replace(layer, labels=_NO_LABELS) for layer in scene.layers)
        return PackedScene(replace(scene, layers=layers), maps, size)

    def unpacked(self, current: Scene, packed: "PackedScene") -> Scene:
        """Return the scene. Layers that are the same in the `current` one are shared, and so keep their drawings."""
        live = {_key(layer, data): layer for layer, data in zip(current.layers, packed.maps, strict=True)}
        layers = []
        for layer, data in zip(self.shell.layers, self.maps, strict=True):
            if not (same := live.pop(_key(layer, data), None)):
                labels = np.frombuffer(b"".join(map(zlib.decompress, data)), np.uint8).reshape(-1, self.shell.width)
                same = replace(layer, labels=labels)
            layers.append(same)
        return replace(self.shell, layers=tuple(layers))


def _packed(labels: np.ndarray, like: tuple[Layer, Bands] | None) -> Bands:
    bands = [slice(top, top + _BAND) for top in range(0, len(labels), _BAND)]
    if like is None or like[0].labels.shape != labels.shape:
        return tuple(pack_runs(labels[rows]) for rows in bands)
    is_changed = (labels != like[0].labels).any(1)
    return tuple(
        pack_runs(labels[rows]) if is_changed[rows].any() else old for rows, old in zip(bands, like[1], strict=True)
    )


def _key(layer: Layer, data: Bands) -> object:
    return id(data), id(layer.masses), layer.trees, layer.name, layer.distance, layer.visible
