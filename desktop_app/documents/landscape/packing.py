"""Scenes as undo keeps them. A label map packs to about a thousandth of its size."""

import zlib
from dataclasses import dataclass, replace

import numpy as np

from core_models.landscape.scene import Layer, Scene
from desktop_app.documents.raster import pack_runs

_NO_LABELS = np.zeros((0, 0), np.uint8)
_BYTES_PER_POINT = 120
"""What Python needs for one point of a mountain's outline."""


@dataclass(frozen=True, eq=False)
class PackedScene:
    shell: Scene
    """The scene, with no labels in its layers."""
    maps: tuple[bytes, ...]
    size: int
    """Roughly, the bytes that it does not share with the scene before it."""

    @staticmethod
    def of(scene: Scene, before: "tuple[Scene, PackedScene] | None" = None) -> "PackedScene":
        """Pack a scene. Maps that it shares with the one `before` are not packed again."""
        pairs = list(zip(before[0].layers, before[1].maps, strict=True)) if before else []
        known = {id(layer.labels): data for layer, data in pairs}
        maps = tuple(known.get(id(layer.labels)) or pack_runs(layer.labels) for layer in scene.layers)
        old_masses = {id(mass) for layer, _ in pairs for mass in layer.masses}
        points = sum(len(mass.outline) for layer in scene.layers for mass in layer.masses if id(mass) not in old_masses)
        size = sum(len(data) for data in maps if data not in known.values()) + _BYTES_PER_POINT * points
        layers = tuple(replace(layer, labels=_NO_LABELS) for layer in scene.layers)
        return PackedScene(replace(scene, layers=layers), maps, size)

    def unpacked(self, current: Scene, packed: "PackedScene") -> Scene:
        """Return the scene. Layers that are the same in the `current` one are shared, and so keep their drawings."""
        live = {_key(layer, data): layer for layer, data in zip(current.layers, packed.maps, strict=True)}
        layers = []
        for layer, data in zip(self.shell.layers, self.maps, strict=True):
            if not (same := live.pop(_key(layer, data), None)):
                labels = np.frombuffer(zlib.decompress(data), np.uint8).reshape(self.shell.height, self.shell.width)
                same = replace(layer, labels=labels)
            layers.append(same)
        return replace(self.shell, layers=tuple(layers))


def _key(layer: Layer, data: bytes) -> object:
    return id(data), id(layer.masses), layer.trees, layer.name, layer.distance, layer.visible
