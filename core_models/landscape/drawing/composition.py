"""A scene's figures, from far to near."""

import math
from functools import lru_cache, partial
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.drawing.curves import ramp, seed_of
from core_models.landscape.drawing.ink import draw_strokes
from core_models.landscape.drawing.marks import Figure, Sketch, rasterize_changed, rasterize_figures
from core_models.landscape.drawing.marks.figure import Land, Subject
from core_models.landscape.drawing.masses import mass_at, past_the_edges, survey
from core_models.landscape.drawing.mountains.hand import Hand
from core_models.landscape.drawing.mountains.mountain import draw_mountain
from core_models.landscape.drawing.outlines import box_of, is_a_bank
from core_models.landscape.drawing.river import draw_river
from core_models.landscape.drawing.site import REACH, Site
from core_models.landscape.drawing.things import draw_building, draw_thing, is_building
from core_models.landscape.drawing.tracing import trace
from core_models.landscape.drawing.trees import draw_trees
from core_models.landscape.drawing.trees.grove import seated_on
from core_models.landscape.drawing.water import draw_waterfall
from core_models.landscape.raster import Raster
from core_models.landscape.scene import Layer, Mass, Scene, Thing, Waterfall
from core_models.landscape.settings import PaintSettings

_PEBBLE = 300
"""Rock of fewer pixels is left as drawn in a manner."""
_scenes: WeakKeyDictionary[Scene, list[Figure]] = WeakKeyDictionary()
_layers: WeakKeyDictionary[Layer, tuple[object, list[Figure]]] = WeakKeyDictionary()


def rasterize(scene: Scene, bounds: Bounds, scale: float = 1) -> Raster:
    """Return the drawing within `bounds` (canvas pixels, which may overhang), enlarged by `scale`."""
    if scale == 1:
        return rasterize_changed(draw(scene), bounds)
    return rasterize_figures(draw(scene), Bounds(*(round(edge * scale) for edge in bounds)), scale)


def draw(scene: Scene) -> list[Figure]:
    """Return the scene as geometry. All that an earlier scene had in common with it comes from caches."""
    if scene not in _scenes:
        shores = (box for layer in scene.layers if layer.visible for box in _shores(layer))
        has_water = Hand(scene.settings.style, scene.settings.texture, 0).manner.has_water
        _scenes[scene] = (draw_river(shores, scene.settings.origin) if has_water else []) + draw_scenery(scene)
    return _scenes[scene]


def draw_scenery(scene: Scene) -> list[Figure]:
    """Return all but the washes on water and sky."""
    layers = [layer for layer in scene.layers if layer.visible]
    homes = {fall: _home(fall, layers) for fall in scene.waterfalls}
    lots = {thing: _lot(thing, layers) for thing in scene.things if is_building(thing)}
    near = Hand(scene.settings.style, scene.settings.texture, 0)
    figures: list[Figure] = []
    for layer in layers:
        falls = tuple((fall, home[1]) for fall, home in homes.items() if home and home[0] is layer)
        buildings = tuple(thing for thing, lot in lots.items() if (lot or layers[-1]) is layer)
        contents = scene.settings, falls, buildings
        if _layers.get(layer, (None,))[0] != contents:
            _layers[layer] = contents, _draw_layer(layer, *contents)
        figures += seated_on(_layers[layer][1], [survey(farther).land for farther in layers[: layers.index(layer)]])
    figures += [figure for fall, home in homes.items() if not home for figure in draw_waterfall(fall, near)]
    if not layers:
        figures += [figure for thing in lots for figure in draw_building(thing, None, scene.settings)]
    figures += draw_strokes(scene.strokes)
    figures += [draw_thing(thing, scene.settings) for thing in scene.things if thing not in lots]
    return figures


def _shores(layer: Layer) -> list[Bounds]:
    """The boxes of the mountains that have water before them, as they were planned."""
    plans = (np.array(mass.plan or mass.outline, np.int32) for mass in survey(layer).masses)
    return [box_of(plan) for plan in plans if plan[:, 1].max() < len(layer.labels) - 1 and not is_a_bank(plan)]


def _home(fall: Waterfall, layers: list[Layer]) -> tuple[Layer, Mass] | None:
    """The nearest mountain that the upper half of a fall runs over. Whatever is nearer than that hides the fall."""
    upper = sorted(fall.points, key=lambda point: point[1])[: len(fall.points) // 2 + 1]
    found = ((layer, mass_at(layer, *point)) for point in upper for layer in reversed(layers))
    return next(((layer, mass) for layer, mass in found if mass), None)


def _lot(building: Thing, layers: list[Layer]) -> Layer | None:
    """The nearest layer with rock at a building's foot."""
    return next((layer for layer in reversed(layers) if _is_on_rock(building, layer)), None)


def _is_on_rock(building: Thing, layer: Layer) -> bool:
    return mass_at(layer, building.x, building.y, reach=0.25 * building.size) is not None


def _draw_layer(
    layer: Layer, settings: PaintSettings, falls: tuple[tuple[Waterfall, Mass], ...], buildings: tuple[Thing, ...]
) -> list[Figure]:
    found, hand = survey(layer), Hand(settings.style, settings.texture, layer.distance or 0)
    figures = trace(layer.labels, hand, settings) if found.is_traced else []
    traced = Subject(False, settings.seed)
    figures = [figure.of(traced) for figure in figures]
    for mass, hand, mountain in draw_masses(layer, settings):
        figures += mountain
        figures += [figure for fall, home in falls if home is mass for figure in draw_waterfall(fall, hand)]
    figures += map(_draw_cloud, found.clouds)
    lands = ((thing, found.land if _is_on_rock(thing, layer) else None) for thing in buildings)
    built = tuple(
        (thing, draw_building(thing, land, settings, distance_at(layer, thing.x, thing.y))) for thing, land in lands
    )
    if found.is_traced:
        return figures + [figure for _, parts in built for figure in parts]
    distances = partial(distance_at, layer), built, (layer.distance, found)
    return figures + draw_trees(Site(layer.labels, found.land, settings, layer.trees, *distances))


def draw_masses(layer: Layer, settings: PaintSettings) -> list[tuple[Mass, Hand, list[Figure]]]:
    """Return a layer's mountains from far to near, each with its hand and its figures."""
    found, drawn = survey(layer), []
    for index, mass in enumerate(found.masses):
        hand = Hand(settings.style, settings.texture, _distance_of(mass, layer), shores=settings.shores)
        sides = _open_sides(found.outlines[index], found.outlines[:index])
        drawn.append((mass, hand, _draw_mass(mass, Bounds.of(layer.labels), settings.seed, hand, sides)))
    return drawn


def _open_sides(outline: np.ndarray, behind: list[np.ndarray]) -> tuple[int, ...]:
    """The ends of a mountain that are not high on the face of another, where a spit would hang in the air."""
    ends = ((side, outline[(side * outline[:, 0]).argmax()].tolist()) for side in (-1, 1))
    return tuple(side for side, end in ends if all(cv2.pointPolygonTest(other, end, True) < 14 for other in behind))


@lru_cache(256)
def _draw_mass(mass: Mass, canvas: Bounds, seed: int, hand: Hand, sides: tuple[int, ...]) -> list[Figure]:
    outline = np.array(mass.outline)
    summit = outline[outline[:, 1] == 0, 0]
    has_no_sky = len(summit) and np.ptp(summit) > 0.5 * canvas.width
    largest = 0.5 * min(canvas.height, 1.5 * canvas.width) if has_no_sky else math.inf
    has_foot = bool(outline[:, 1].max() < canvas.height - 1)
    outline = past_the_edges(outline, canvas)
    shape, plan = (np.subtract(each, mass.anchor).astype(np.int32) for each in (outline, mass.plan or outline))
    first, seed, packed = seed_of(seed, mass.serial), seed_of(seed, mass.seed), (shape.tobytes(), plan.tobytes())
    figures = draw_mountain(*packed, seed=seed, hand=hand, largest=largest, has_foot=has_foot, open_sides=sides)
    seen = box_of(np.vstack([shape, plan])).clipped(canvas.moved(-mass.anchor[0], -mass.anchor[1]))
    land = Land(*packed, seen, mass.serial, hand.distance, first, seed if mass.varied else first, mass.varied)
    subject = Subject(False, seed, None if is_a_bank(plan) or cv2.contourArea(plan) < _PEBBLE else land)
    return [figure.moved(*mass.anchor).of(figure.subject or subject) for figure in figures]


def _distance_of(mass: Mass, layer: Layer) -> float:
    """Past the middle distance, a low hill lies farther off than a tall one."""
    distance = mass.distance if layer.distance is None else layer.distance
    if not 0.35 <= distance < 0.7:
        return distance
    heights = [y for _, y in mass.plan or mass.outline]
    lowness = 1 - float(ramp(max(heights) - min(heights), 90, 180))
    return min(round(distance + 0.18 * lowness, 2), 0.7)


def distance_at(layer: Layer, x: float, y: float) -> float:
    if mass := mass_at(layer, x, y, reach=REACH):
        return _distance_of(mass, layer)
    return round(0.7 * max(1 - y / len(layer.labels), 0), 1) if layer.distance is None else layer.distance


def _draw_cloud(outline: np.ndarray) -> Figure:
    """Cloud that was painted inside a mountain lies over it as mist."""
    sketch, breadth = Sketch(), 2 * cv2.contourArea(outline) / cv2.arcLength(outline, True)
    sketch.wash(cv2.approxPolyDP(outline, 1.5, True)[:, 0], hide=1, soft=min(0.7 * breadth + 1, 24))
    return sketch.finish()
