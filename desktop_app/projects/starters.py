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
            Plan(_FAR, 0.9, ("262,200 300,134 324,160 362,96 420,190",)),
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
        (246, 88),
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
                ((_COOL, "fir", 30, "470,520 500,526"),),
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
        (Thing("temple", 392, 590, 62), Thing("cottage", 262, 1024, 80), Thing("skiff", 400, 900, 72, True)),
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
                    "20,230 110,196 180,212 260,186 360,226",
                    "560,200 640,120 690,150 760,90 850,170",
                    "1330,170 1410,84 1460,130 1530,110 1620,180 1720,168 1820,214",
                ),
            ),
            Plan(
                _MIDDLE,
                0.3,
                (
                    "800,250 850,150 885,170 935,84 985,170 1030,200",
                    "1230,190 1275,104 1310,140 1350,126 1410,230 1500,262",
                    "990,250 1040,130 1075,142 1125,30 1160,52 1185,130 1220,150 1270,280",
                    "430,300 520,268 600,280 690,236 760,262 850,310",
                ),
                ((_COOL, "auto", 26, "510,256 610,266"), (_COOL, "fir", 26, "1420,222 1470,238")),
            ),
            Plan(
                _NEAR,
                0.0,
                (
                    "1640,440 1720,380 1770,396 1850,318 1900,340 1960,306 2048,350",
                    "1400,462 1500,436 1580,446 1700,470",
                    "690,456 770,420 830,430 900,384 950,404 1040,460",
                    "0,440 70,424 150,446 220,466",
                ),
                (
                    (_COOL, "pine", 70, "1830,240 1830,266"),
                    (_WARM, "broadleaf", 54, "1750,340"),
                    (_COOL, "willow", 76, "1490,364 1490,374"),
                    (_COOL, "pine", 56, "820,358 820,378"),
                    (_WARM, "broadleaf", 44, "756,390"),
                    (_COOL, "bamboo", 50, "60,380 60,390"),
                ),
            ),
        ),
        (
            Thing("cottage", 1590, 456, 72),
            Thing("pagoda", 692, 246, 52),
            Thing("sailing-boat", 400, 420, 60),
            Thing("sailing-boat", 250, 320, 34, seed=2),
            Thing("covered-boat", 1220, 450, 76, True),
        ),
        "孤帆远影碧空尽\n唯见长江天际流",
        (1980, 96),
        (("1140,160 1134,230 1140,310", 9),),
    ),
}
