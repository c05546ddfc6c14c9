"""Edits of a scene's label maps that keep each mountain's identity, so that only what they touch is drawn anew.

Each takes a scene and the index of one of its layers, and returns a new scene.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import cv2
import numpy as np

from core_models.landscape.classes import Label
from core_models.landscape.drawing.composition import distance_at
from core_models.landscape.drawing.curves import resampled, seed_of
from core_models.landscape.drawing.masses import hand_down_survey, identify, survey
from core_models.landscape.drawing.outlines import outlines_of
from core_models.landscape.drawing.picking import mountain_at
from core_models.landscape.drawing.ridge import mountain_mask
from core_models.landscape.drawing.trees import keep_trees, vary_tree
from core_models.landscape.scene import Point, Scene

_FIRST_DISTANCE = 0.4
"""A layer's first mountain is its subject, unless it stands high on the paper."""
_FIRST_LOW_DISTANCE = 0.6
"""A low one is more likely the far shore, but still has lines."""
_DRAWN_OVER = 0.4
"""A ridge with this share of its length on another mountain stands in front of that one."""


def with_labels(scene: Scene, index: int, labels: np.ndarray) -> Scene:
    """Give a layer new labels, uint8 (H, W), which become read-only.

    New rock joins the mountain that it touches. New foliage stands beside the tree that it touches.
    """
    layer = scene.layers[index]
    return with_layer(scene, index, labels=labels, masses=survey(layer).masses, trees=keep_trees(layer, labels))


def add_mountain(scene: Scene, index: int, ridge: Sequence[Point]) -> Scene:
    """Stand a new mountain beneath a ridge line. It stays separate from those that it touches, and spares foliage.

    It stands in front of the mountains that it was drawn over or whose feet are higher, and behind the rest.
    """
    layer, found = scene.layers[index], survey(scene.layers[index])
    box, mask = mountain_mask(ridge, scene.bounds)
    if not mask.any():
        return scene
    labels = layer.labels.copy()
    labels[box.slices][mask & (labels[box.slices] == Label.CLOUD)] = Label.ROCK
    masses, outlines = list(found.masses), list(found.outlines)
    line = resampled(np.array(ridge, float), 40).tolist()
    for outline in outlines_of(mask.view(np.uint8), box[:2]):
        mass, foot = identify(outline, scene.bounds), outline[:, 1].max()
        under = [_share_inside(line, other) > _DRAWN_OVER for other in outlines]
        place = max((k + 1 for k, other in enumerate(outlines) if under[k] or other[:, 1].max() <= foot), default=0)
        distance = min([mass.distance, *(other.distance for other, hid in zip(masses, under, strict=True) if hid)])
        if not masses and foot > 0.42 * scene.height:
            distance = min(distance, _FIRST_DISTANCE if box.height > 0.28 * scene.height else _FIRST_LOW_DISTANCE)
        x, y = outline[outline[:, 1].argmin()].tolist()
        taken = {other.serial for others in (masses, *(each.masses for each in scene.layers)) for other in others}
        serial = max((each + 1 for each in taken if each is not None), default=0)
        masses.insert(place, replace(mass, distance=distance, anchor=(x, y), seed=seed_of(x, y), serial=serial))
        outlines.insert(place, outline)
    return with_layer(scene, index, labels=labels, masses=tuple(masses))


def vary(scene: Scene, index: int, x: float, y: float) -> Scene:
    """Draw the tree or the mountain at a point afresh, and keep the rest. Where there is neither, return `scene`."""
    layer = scene.layers[index]
    if not (0 <= x < scene.width and 0 <= y < scene.height):
        return scene
    if layer.labels[int(y), int(x)] > Label.ROCK:
        return with_layer(scene, index, trees=vary_tree(layer, x, y, scene.settings, partial(distance_at, layer)))
    if not (found := mountain_at(scene, [index], x, y)):
        return scene
    turn = 1 + max((mass.varied for each in scene.layers for mass in each.masses), default=0)
    masses = (
        replace(mass, seed=seed_of(mass.seed), varied=turn) if mass is found[1] else mass
        for mass in survey(layer).masses
    )
    return with_layer(scene, index, masses=tuple(masses))


def _share_inside(points: list[Point], outline: np.ndarray) -> float:
    return sum(cv2.pointPolygonTest(outline, point, False) >= 0 for point in points) / len(points)


def with_layer(scene: Scene, index: int, **changes: Any) -> Scene:
    layers = list(scene.layers)
    layers[index] = replace(layers[index], **changes)
    hand_down_survey(scene.layers[index], layers[index])
    return replace(scene, layers=tuple(layers))
