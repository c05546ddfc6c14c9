"""A scene's figures, from far to near."""

from weakref import WeakKeyDictionary

import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.drawing.curves import seed_of
from core_models.landscape.drawing.marks import Figure, rasterize_figures
from core_models.landscape.drawing.masses import survey
from core_models.landscape.drawing.mountains.hand import Hand
from core_models.landscape.drawing.mountains.mountain import draw_mountain
from core_models.landscape.raster import Raster
from core_models.landscape.scene import Layer, Mass, Scene
from core_models.landscape.settings import PaintSettings

_drawings: WeakKeyDictionary[Scene, list[Figure]] = WeakKeyDictionary()


def rasterize(scene: Scene, bounds: Bounds, scale: float = 1) -> Raster:
    """Return the drawing within `bounds` (canvas pixels, which may overhang), enlarged by `scale`."""
    return rasterize_figures(draw(scene), Bounds(*(round(edge * scale) for edge in bounds)), scale)


def draw(scene: Scene) -> list[Figure]:
    if scene not in _drawings:
        _drawings[scene] = [f for layer in scene.layers if layer.visible for f in _draw_layer(layer, scene.settings)]
    return _drawings[scene]


def _draw_layer(layer: Layer, settings: PaintSettings) -> list[Figure]:
    return [figure for mass in survey(layer).masses for figure in _draw_mass(mass, layer, settings)]


def _draw_mass(mass: Mass, layer: Layer, settings: PaintSettings) -> list[Figure]:
    hand = Hand(settings.style, settings.texture, mass.distance if layer.distance is None else layer.distance)
    outline = _past_the_edges(np.array(mass.outline), Bounds.of(layer.labels)) - mass.anchor
    figures = draw_mountain(outline.astype(np.int32).tobytes(), seed_of(settings.seed, mass.seed), hand)
    return [figure.moved(*mass.anchor) for figure in figures]


def _past_the_edges(outline: np.ndarray, canvas: Bounds) -> np.ndarray:
    """Rock that reaches the canvas's edge runs on beyond it, so that the edge is neither a cliff nor a foot."""
    last = np.array([canvas.width, canvas.height]) - 1
    push = ((outline == last).astype(int) - (outline == 0)) * (min(canvas.width, canvas.height) // 7 + 8)
    if not push.any():
        return outline
    before, after = np.roll(push, 1, axis=0), np.roll(push, -1, axis=0)
    steps = np.stack([outline + push * (before == push), outline + push, outline + push * (after == push)], 1)
    return steps.reshape(-1, 2)
