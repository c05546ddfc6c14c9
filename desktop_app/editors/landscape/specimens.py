"""Small pictures for the panel's buttons, made by the code that draws the real thing."""

import math

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.classes import Label
from core_models.landscape.drawing.things import THINGS, draw_thing
from core_models.landscape.edits import add_mountain, with_labels
from core_models.landscape.manners.making import in_manner
from core_models.landscape.manners.manner import Manner
from core_models.landscape.manners.painter import paint, palette_of
from core_models.landscape.manners.paper import paper_like
from core_models.landscape.scene import InkStroke, Scene, Thing
from core_models.landscape.settings import PaintSettings, Style
from core_models.progress import Progress
from desktop_app.editors.landscape.sketching import sketch

_SPECIMEN = Bounds(0, 0, 228, 144)
_RIDGE = ((20, 104), (52, 52), (70, 66), (104, 12), (138, 70), (160, 58), (200, 110))
_TREES = {(182, 96): Label.WARM, (40, 108): Label.COOL}
_THING_SIDE = 84
INK_SAMPLE = Bounds(0, 0, 228, 64)


def style_specimen(style: Style, progress: Progress) -> np.ndarray:
    """Return one mountain and two trees in a style, as uint8 sRGB."""
    return sketch(_specimen_scene(style), _SPECIMEN)


def manner_specimen(manner: Manner, progress: Progress) -> np.ndarray:
    """The same, in a style from pictures and twice as large."""
    scene, palette = in_manner(_specimen_scene(manner.style), manner), palette_of(manner.paintings)
    painting = paint(scene, _SPECIMEN, 2, palette, progress).on(paper_like(palette, scene, _SPECIMEN, 2))
    return cv2.convertScaleAbs(painting, alpha=255)


def _specimen_scene(style: Style) -> Scene:
    bare = np.zeros((_SPECIMEN.height, _SPECIMEN.width), np.uint8)
    scene = add_mountain(Scene.of(bare, PaintSettings(style=style)), 0, _RIDGE)
    labels = scene.layers[0].labels.copy()
    for centre, label in _TREES.items():
        cv2.circle(labels, centre, 20, (int(label),), -1)
    return with_labels(scene, 0, labels)


def ink_specimen(width: float, wetness: float, darkness: float, progress: Progress) -> np.ndarray:
    """Return one wave of the ink brush on paper, as uint8 sRGB."""
    points = tuple((24 + 180 * t, 32 - 12 * math.sin(math.tau * t), 1.0) for t in np.linspace(0, 1, 48).tolist())
    stroke = InkStroke(points, width, wetness, darkness)
    return sketch(Scene(INK_SAMPLE.width, INK_SAMPLE.height, strokes=(stroke,)), INK_SAMPLE)


def thing_specimen(kind: str, progress: Progress) -> np.ndarray:
    """Return a thing of this kind on a square of paper, as uint8 sRGB."""
    thing, settings = Thing(kind, 0, 0, min(0.9 * _THING_SIDE, 2.6 * THINGS[kind].size)), PaintSettings()
    left, top, right, bottom = draw_thing(thing, settings).bounds
    area = Bounds(0, 0, 0, 0).grown(_THING_SIDE // 2).moved((left + right) // 2, (top + bottom) // 2)
    return sketch(Scene(_THING_SIDE, _THING_SIDE, settings, things=(thing,)), area)
