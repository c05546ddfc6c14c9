"""Boats, huts, bridges and figures (点景). A new kind is one function and a line in `THINGS`."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from core_models.errors import InputError
from core_models.landscape.drawing.marks import Figure
from core_models.landscape.drawing.mountains.hand import Hand
from core_models.landscape.drawing.pigments import Pigments, pigments_for
from core_models.landscape.drawing.things import birds, boats, bridges, buildings, houses, people
from core_models.landscape.drawing.things.footing import draw_footing
from core_models.landscape.drawing.things.garden import draw_garden
from core_models.landscape.drawing.things.pen import Pen
from core_models.landscape.scene import Thing
from core_models.landscape.settings import PaintSettings
from core_models.settings import tr_noop


class ThingKind(NamedTuple):
    label: str
    draw: Callable[[Pen], None]
    size: float
    """The usual `Thing.size`, about its longest side. At these sizes the kinds are in scale with each other."""
    footing: float = 0
    """How far a building's ground reaches to each side, as a share of its size. Other things have none."""


THINGS = {
    "skiff": ThingKind(tr_noop("Fishing skiff"), boats.skiff, 72),
    "covered-boat": ThingKind(tr_noop("Covered boat"), boats.covered_boat, 84),
    "sailing-boat": ThingKind(tr_noop("Sailing boat"), boats.sailing_boat, 72),
    "cottage": ThingKind(tr_noop("Thatched cottage"), houses.cottage, 84, 0.62),
    "pavilion": ThingKind(tr_noop("Pavilion"), buildings.pavilion, 60, 0.6),
    "temple": ThingKind(tr_noop("Temple"), buildings.temple, 64, 0.58),
    "pagoda": ThingKind(tr_noop("Pagoda"), buildings.pagoda, 80, 0.26),
    "plank-bridge": ThingKind(tr_noop("Plank bridge"), bridges.plank_bridge, 90),
    "arched-bridge": ThingKind(tr_noop("Arched bridge"), bridges.arched_bridge, 100),
    "scholar": ThingKind(tr_noop("Scholar with a staff"), people.scholar, 30),
    "seated-figure": ThingKind(tr_noop("Seated figure"), people.seated_outdoors, 22),
    "attendant": ThingKind(tr_noop("Boy with a zither"), people.attendant, 23),
    "geese": ThingKind(tr_noop("Wild geese"), birds.geese, 80),
}


def is_building(thing: Thing) -> bool:
    return thing.kind in THINGS and THINGS[thing.kind].footing > 0


def draw_building(thing: Thing, land: np.ndarray | None, settings: PaintSettings, distance: float = 0) -> list[Figure]:
    """Return a building's ground and then the building. `land`, bool (H, W), is the rock that it stands on, if any."""
    hand = Hand(settings.style, settings.texture, min(distance, 0.6))  # Any farther, and it would have no lines.
    half = THINGS[thing.kind].footing * thing.size
    behind, before = draw_garden(thing, half, pigments_for(settings)) if _is_ruled(settings) else ([], [])
    return [*draw_footing(thing, half, land, hand), *behind, draw_thing(thing, settings), *before]


def draw_thing(thing: Thing, settings: PaintSettings) -> Figure:
    """Return the thing's figure on the canvas. It hides what lies behind it."""
    if thing.kind not in THINGS:
        raise InputError("This version of Danqing cannot draw a thing of the kind {kind}.", kind=thing.kind)
    return _draw(replace(thing, x=0, y=0), pigments_for(settings), _is_ruled(settings)).moved(thing.x, thing.y)


def _is_ruled(settings: PaintSettings) -> bool:
    return settings.style == "blue-green"


@lru_cache(256)
def _draw(thing: Thing, pigments: Pigments, is_ruled: bool) -> Figure:
    pen = Pen.for_thing(thing, pigments, is_ruled)
    THINGS[thing.kind].draw(pen)
    return pen.sketch.finish()
