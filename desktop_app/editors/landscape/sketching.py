"""The plain drawing, which needs no model and so can be shown under the brush."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.drawing import changed_bounds, rasterize
from core_models.landscape.drawing.interruption import interruptible
from core_models.landscape.manners.pieces import changed_pieces
from core_models.landscape.painting.sheet import bare_paper
from core_models.landscape.scene import Scene
from core_models.landscape.writing import stamp
from core_models.progress import Progress

_MOST_PIXELS = 1_500_000
"""A larger part is drawn reduced. It only stands in until its brushwork comes."""


class Sketched(NamedTuple):
    scene: Scene
    parts: list[tuple[Bounds, np.ndarray]]
    """Its drawing, wherever that may differ from the scene that was shown."""
    touched: list[Bounds]
    """Where else its brushwork may differ: a manner of the user's own paints each mountain and tree as a whole."""


def sketch_changes(
    shown: Scene | None, make: Callable[[], Scene], is_all_or_nothing: bool, progress: Progress
) -> Sketched:
    with interruptible(progress):
        scene = make()
        areas = [] if scene is shown else [scene.bounds] if is_all_or_nothing else _differences(shown, scene)
        is_restyled = shown and shown.bounds == scene.bounds and _sheet(shown) != _sheet(scene)
        if scene.manner and is_restyled and not is_all_or_nothing:
            return Sketched(scene, [], areas)  # The drawing is nothing like a manner, so the old picture stands in.
        touched = changed_pieces(shown, scene) if shown and scene.manner and areas != [scene.bounds] else []
        return Sketched(scene, [(area, sketch(scene, area)) for area in areas], touched)


def sketch(scene: Scene, area: Bounds) -> np.ndarray:
    """Return part of the scene on its paper without brushwork, as uint8 sRGB (H, W, 3)."""
    step = 2 ** max(math.ceil(math.log(area.width * area.height / _MOST_PIXELS, 4)), 0)
    drawn, small = area.on_grid(step), area.cells(step, step)
    rgb = rasterize(scene, drawn, 1 / step).flat(bare_paper(scene.settings, small, 1))
    pixels = cv2.convertScaleAbs(stamp(rgb, (*scene.inscriptions, *scene.seals), drawn, 1 / step), alpha=255)
    return cv2.resize(pixels, (drawn.width, drawn.height))[area.inside(drawn).slices]


def _differences(old: Scene | None, new: Scene) -> list[Bounds]:
    if old is None or _sheet(old) != _sheet(new):
        return [new.bounds]
    boxes = changed_bounds(old, new)
    before, after = ((*scene.inscriptions, *scene.seals) for scene in (old, new))
    if before != after:
        # One that was lifted and set down again now lies over the others.
        kept = next((k for k, pair in enumerate(zip(before, after, strict=False)) if pair[0] != pair[1]), None)
        kept = min(len(before), len(after)) if kept is None else kept
        boxes += [imprint.bounds for imprint in before[kept:] + after[kept:]]
    # Some models paint the labels themselves, which can change where the drawing does not.
    if len(old.layers) == len(new.layers):
        for first, second in zip(old.layers, new.layers, strict=True):
            changed = first.labels is not second.labels and Bounds.around(first.labels != second.labels)
            if changed and not any(changed.clipped(box) == changed for box in boxes):
                boxes.append(changed)
    return [part for box in boxes if not (part := box.clipped(new.bounds)).is_empty]


def _sheet(scene: Scene) -> object:
    """Return the settings that can change any pixel. The others act through the drawing alone."""
    return replace(scene.settings, warm_hue=0, cool_hue=0, foliage_strength=0), scene.manner
