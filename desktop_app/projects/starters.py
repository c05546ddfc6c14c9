"""Starter scenes, made with the same edits as the tools make. docs/make_starter_pictures.py paints their buttons."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import cv2
import numpy as np

from core_models.errors import InputError
from core_models.landscape.classes import Label
from core_models.landscape.drawing.trees import choose_tree
from core_models.landscape.edits import add_mountain, with_labels
from core_models.landscape.scene import Layer, Point, Scene, Thing, Waterfall
from core_models.landscape.settings import PaintSettings
from core_models.landscape.writing import InscriptionSettings, SealSettings, carve_seal, write_inscription
from core_models.settings import tr_noop

_NEUTRAL, _WARM, _COOL = Label.NEUTRAL, Label.WARM, Label.COOL


@dataclass(frozen=True)
class Plan:
    """One layer. Lines are written as x,y pairs with spaces between."""

    name: str
    distance: float
    ridges: Sequence[str]
    trees: Sequence[tuple[Label, str, int, str]] = ()
    """Each a class, a species, a brush size and the brush's line."""


@dataclass(frozen=True)
class Starter:
    title: str
    size: tuple[int, int]
    settings: PaintSettings
    plans: Sequence[Plan]
    things: tuple[Thing, ...]
    verse: str
    """From a Tang poem."""
    verse_at: Point
    falls: Sequence[tuple[str, float]] = ()

    def scene(self) -> Scene:
        falls = tuple(Waterfall(_line(course), width) for course, width in self.falls)
        scene = Scene(*self.size, self.settings, tuple(map(self._layer, self.plans)), (), falls, self.things)
        with suppress(InputError):  # This machine has no Chinese font.
            verse = write_inscription(InscriptionSettings(self.verse, size=19), *self.verse_at)
            seal = carve_seal(SealSettings("丹青", size=24), verse.bounds.left + 15, verse.bounds.bottom + 12)
            scene = replace(scene, inscriptions=(verse,), seals=(seal,))
        return scene

    def _layer(self, plan: Plan) -> Layer:
        scene = Scene(*self.size, layers=(Layer(np.zeros(self.size[::-1], np.uint8), plan.distance, name=plan.name),))
        for ridge in plan.ridges:
            scene = add_mountain(scene, 0, _line(ridge))
        labels = scene.layers[0].labels.copy()
        for label, _, size, line in plan.trees:
            cv2.polylines(labels, [np.array(_line(line) * 2, np.int32)], False, (int(label),), size)
        layer = with_labels(scene, 0, labels).layers[0]
        for _, species, _, line in plan.trees:
            layer = replace(layer, trees=choose_tree(layer, *_line(line)[0], species))
        return layer


def _line(text: str) -> tuple[Point, ...]:
    return tuple((float(x), float(y)) for x, y in (pair.split(",") for pair in text.split()))


PLAN_NAMES = _FAR, _MIDDLE, _NEAR = tr_noop("Far"), tr_noop("Middle"), tr_noop("Near")
STARTERS = {
    "autumn-shore": Starter(
        tr_noop("Autumn shore"),
        (640, 512),
        PaintSettings(style="light-crimson"),
        (
            Plan(_FAR, 0.9, ("230,190 290,128 330,156 385,112 450,176 520,160 600,200",)),
            Plan(
                _MIDDLE,
                0.4,
                ("10,170 55,96 90,112 135,40 175,104 205,120 250,200", "330,262 400,236 470,250 540,228 630,256"),
                ((_NEUTRAL, "auto", 22, "400,234 450,236"), (_WARM, "auto", 22, "520,220 560,224")),
            ),
            Plan(
                _NEAR,
                0.0,
                ("0,410 60,392 130,416 210,424 290,452",),
                ((_COOL, "pine", 76, "62,282 62,318"), (_WARM, "broadleaf", 72, "142,346 146,352")),
            ),
        ),
        (Thing("pavilion", 226, 434, 62), Thing("skiff", 450, 420, 72), Thing("geese", 400, 84, 70)),
        "停车坐爱枫林晚\n霜叶红于二月花",
        (590, 92),
    ),
    "misty-gorge": Starter(
        tr_noop("Misty gorge"),
        (640, 512),
        PaintSettings(style="ink", paper="#faf8f2", texture="axe-cut"),
        (
            Plan(_FAR, 0.9, ("220,210 270,130 300,160 345,96 400,190",)),
            Plan(_MIDDLE, 0.35, ("410,270 450,150 490,130 530,44 575,90 610,70 640,110",)),
            Plan(
                _NEAR,
                0.0,
                ("0,190 45,168 90,222 130,240 165,340 215,410", "470,470 530,436 590,446 640,424"),
                ((_NEUTRAL, "pine", 70, "170,222 180,236"), (_NEUTRAL, "bare", 64, "580,372 580,384")),
            ),
        ),
        (Thing("sailing-boat", 350, 400, 66), Thing("sailing-boat", 318, 316, 34, seed=1)),
        "两岸猿声啼不住\n轻舟已过万重山",
        (150, 88),
        (("540,150 534,210 538,290", 9),),
    ),
    "high-peak": Starter(
        tr_noop("High peak"),
        (512, 1152),
        PaintSettings(style="light-crimson"),
        (
            Plan(_FAR, 0.9, ("300,360 370,250 410,290 455,226 512,320",)),
            Plan(
                _MIDDLE,
                0.35,
                (
                    "30,470 80,320 125,290 175,150 215,112 260,170 290,290 335,330 380,480",
                    "300,660 370,580 430,596 480,540 512,560",
                ),
                ((_COOL, "fir", 34, "372,560 410,566"),),
            ),
            Plan(
                _NEAR,
                0.0,
                ("0,800 50,770 100,830 150,900", "0,1000 80,968 170,996 250,1010 310,1050"),
                (
                    (_COOL, "pine", 104, "108,800 112,866"),
                    (_COOL, "pine", 70, "206,866 206,904"),
                    (_WARM, "broadleaf", 56, "34,912"),
                ),
            ),
        ),
        (Thing("temple", 450, 604, 58), Thing("cottage", 262, 1024, 80), Thing("skiff", 400, 900, 72, True)),
        "飞流直下三千尺\n疑是银河落九天",
        (450, 110),
        (("236,300 230,380 238,470 232,560", 11),),
    ),
    "long-river": Starter(
        tr_noop("Long river"),
        (2048, 512),
        PaintSettings(style="blue-green", paper="#dfc9a0"),
        (
            Plan(
                _FAR,
                0.9,
                (
                    "40,200 120,150 190,176 270,130 380,196",
                    "760,190 850,140 920,168 1000,124 1100,190",
                    "1560,190 1660,140 1740,170 1830,200",
                ),
            ),
            Plan(
                _MIDDLE,
                0.3,
                (
                    "300,250 370,160 410,180 480,70 530,140 580,120 680,250",
                    "1040,270 1120,150 1170,170 1240,44 1300,130 1350,104 1420,200 1520,260",
                    "1700,300 1790,262 1870,280 1960,256",
                ),
                ((_COOL, "auto", 26, "1780,250 1850,260"),),
            ),
            Plan(
                _NEAR,
                0.0,
                (
                    "0,400 70,350 140,380 230,440",
                    "640,440 730,370 790,392 850,350 960,440",
                    "1420,450 1510,410 1600,430 1690,456",
                ),
                (
                    (_COOL, "pine", 70, "84,270 84,296"),
                    (_WARM, "broadleaf", 54, "160,344"),
                    (_COOL, "pine", 62, "790,304 790,324"),
                    (_COOL, "willow", 80, "1520,330 1520,342"),
                ),
            ),
        ),
        (
            Thing("cottage", 1610, 440, 72),
            Thing("pagoda", 590, 150, 52),
            Thing("sailing-boat", 420, 420, 64),
            Thing("covered-boat", 1180, 450, 76, True),
            Thing("sailing-boat", 1890, 400, 48, seed=2),
        ),
        "孤帆远影碧空尽\n唯见长江天际流",
        (1980, 96),
        (("1270,170 1264,230 1270,300", 9),),
    ),
}
