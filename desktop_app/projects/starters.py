"""Starter scenes, made with the same edits as the tools make. docs/make_starter_pictures.py paints their buttons."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce

import cv2
import numpy as np

from core_models.errors import InputError
from core_models.landscape.classes import Label
from core_models.landscape.drawing.trees import with_species
from core_models.landscape.edits import add_mountain, with_labels, with_layer
from core_models.landscape.scene import Layer, Point, Scene, Thing, Waterfall
from core_models.landscape.settings import PaintSettings
from core_models.landscape.writing import InscriptionSettings, SealSettings, carve_seal, write_inscription
from core_models.settings import tr_noop

_WET, _NEUTRAL, _WARM, _COOL = Label.FREEHAND, Label.NEUTRAL, Label.WARM, Label.COOL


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
        scene = Scene(
            *self.size, self.settings, _by_size(reduce(self._with_plan, self.plans, ())), (), falls, self.things
        )
        with suppress(InputError):  # This machine has no Chinese font.
            verse = write_inscription(InscriptionSettings(self.verse, size=19), *self.verse_at)
            seal = carve_seal(SealSettings("丹青", size=24), verse.bounds.left + 15, verse.bounds.bottom + 12)
            scene = replace(scene, inscriptions=(verse,), seals=(seal,))
        return scene

    def _with_plan(self, layers: tuple[Layer, ...], plan: Plan) -> tuple[Layer, ...]:
        empty = Layer(np.zeros(self.size[::-1], np.uint8), plan.distance, name=plan.name)
        scene = Scene(*self.size, layers=(empty,))
        for ridge in plan.ridges:
            scene = add_mountain(scene, 0, _line(ridge))
        for label, species, size, line in plan.trees:
            stroke = np.zeros(self.size[::-1], np.uint8)
            cv2.polylines(stroke, [np.array(_line(line) * 2, np.int32)], False, (int(label),), size)
            scene = with_labels(scene, 0, np.where(stroke, stroke, scene.layers[0].labels))
            scene = with_layer(scene, 0, trees=with_species(scene.layers[0], stroke > 0, species))
        return *layers, scene.layers[0]


def _by_size(layers: tuple[Layer, ...]) -> tuple[Layer, ...]:
    """Number the mountains from the largest down, which so has the first choice of a manner's passages."""
    masses = sorted(
        (mass for layer in layers for mass in layer.masses), key=lambda m: -cv2.contourArea(np.array(m.outline))
    )
    return tuple(
        replace(each, masses=tuple(replace(m, serial=masses.index(m)) for m in each.masses)) for each in layers
    )


def _line(text: str) -> tuple[Point, ...]:
    return tuple((float(x), float(y)) for x, y in (pair.split(",") for pair in text.split()))


PLAN_NAMES = _FAR, _MIDDLE, _NEAR = tr_noop("Far"), tr_noop("Middle"), tr_noop("Near")
STARTERS = {
    "autumn-shore": Starter(
        (640, 512),
        PaintSettings(style="light-crimson", shores=True),
        (
            Plan(_FAR, 0.85, ("250,170 296,122 326,132 372,104 410,150 470,172", "450,214 520,194 570,202 640,186")),
            Plan(
                _MIDDLE,
                0.3,
                (
                    "0,130 30,84 66,88 96,42 140,34 166,84 204,104 232,170 290,206",
                    "420,262 470,240 520,246 580,222 640,232",
                    "250,268 330,264 410,270",
                    "380,312 470,308 560,314",
                ),
                ((_WET, "auto", 24, "210,232 290,240"), (_NEUTRAL, "auto", 24, "500,236 560,222")),
            ),
            Plan(
                _NEAR,
                0.0,
                ("0,420 60,404 130,424 210,432 290,456", "330,486 362,462 396,470 430,496"),
                (
                    (_NEUTRAL, "bare", 56, "162,318 162,340"),
                    (_COOL, "pine", 84, "84,262 80,312"),
                    (_NEUTRAL, "broadleaf", 56, "26,336 26,360"),
                    (_WARM, "broadleaf", 62, "128,366 132,378"),
                    (_WET, "auto", 36, "276,420"),
                ),
            ),
        ),
        (Thing("pavilion", 222, 440, 54), Thing("skiff", 490, 400, 62), Thing("geese", 430, 70, 60)),
        "停車坐愛楓林晚\n霜葉紅於二月花",
        (590, 88),
    ),
    "misty-gorge": Starter(
        (640, 512),
        PaintSettings(style="ink", paper="#e6dcc6", texture="axe-cut"),
        (
            Plan(_FAR, 0.75, ("300,210 322,140 346,150 368,92 398,84 420,150 450,190",)),
            Plan(
                _MIDDLE,
                0.3,
                ("410,280 436,170 478,146 498,60 540,36 580,64 610,58 640,90",),
                ((_WET, "auto", 30, "450,300 510,312"),),
            ),
            Plan(
                _NEAR,
                0.0,
                ("0,190 45,168 90,222 130,240 165,340 215,410", "450,480 520,444 590,452 640,430"),
                (
                    (_NEUTRAL, "pine", 78, "172,212 186,232"),
                    (_WET, "broadleaf", 50, "36,132 40,140"),
                    (_NEUTRAL, "bare", 60, "560,376 560,396"),
                    (_WET, "broadleaf", 54, "612,372 612,388"),
                ),
            ),
        ),
        (Thing("sailing-boat", 384, 392, 50), Thing("sailing-boat", 284, 312, 28, seed=1)),
        "兩岸猿聲啼不住\n輕舟已過萬重山",
        (250, 88),
        (("540,140 534,200 538,280", 9),),
    ),
    "high-peak": Starter(
        (512, 1152),
        PaintSettings(style="light-crimson", paper="#e0d3b8"),
        (
            Plan(_FAR, 0.8, ("320,340 366,262 404,280 448,224 480,240 512,300", "0,300 30,236 70,250 110,320")),
            Plan(
                _MIDDLE,
                0.3,
                (
                    "50,450 84,340 132,310 152,190 186,126 244,110 282,150 296,250 346,296 380,440",
                    "330,560 380,470 424,480 470,424 512,440",
                    "0,560 44,524 100,548 150,620",
                    "290,700 340,640 410,648 460,604 512,620",
                    "0,686 90,682 190,688",
                    "150,770 250,764 350,772",
                    "330,830 420,826 512,832",
                ),
                (
                    (_NEUTRAL, "auto", 30, "20,654 100,662 160,668"),
                    (_COOL, "fir", 36, "452,570 490,574"),
                    (_WARM, "broadleaf", 30, "334,626"),
                    (_WET, "auto", 30, "370,690 450,700"),
                ),
            ),
            Plan(
                _NEAR,
                0.0,
                ("0,990 70,964 160,1000 250,1016 320,1056", "380,1110 420,1072 466,1080 512,1050"),
                (
                    (_COOL, "pine", 112, "104,770 108,850"),
                    (_COOL, "pine", 76, "190,858 192,904"),
                    (_NEUTRAL, "broadleaf", 66, "30,866 32,896"),
                    (_WARM, "broadleaf", 58, "142,944 144,952"),
                    (_NEUTRAL, "bare", 60, "476,986 476,1008"),
                ),
            ),
        ),
        (Thing("temple", 398, 644, 54), Thing("cottage", 258, 1030, 72), Thing("skiff", 380, 924, 60, True)),
        "飛流直下三千尺\n疑是銀河落九天",
        (450, 104),
        (("236,330 230,400 238,470 232,530", 10),),
    ),
    "long-river": Starter(
        (2048, 512),
        PaintSettings(style="blue-green", paper="#c2a068"),
        (
            Plan(
                _FAR,
                0.85,
                (
                    "0,196 90,170 150,182 230,160 330,194",
                    "560,180 620,130 670,144 730,96 770,104 840,160",
                    "1400,150 1460,92 1500,120 1560,108 1630,164 1720,158 1820,196",
                    "120,244 240,240 380,246",
                ),
            ),
            Plan(
                _MIDDLE,
                0.3,
                (
                    "850,220 884,150 916,152 944,92 976,88 1010,160",
                    "1240,170 1266,104 1300,100 1324,140 1366,136 1420,220",
                    "1020,230 1048,136 1084,128 1108,44 1146,30 1176,64 1190,128 1226,150 1266,260",
                    "1380,262 1450,216 1500,226 1560,204 1640,256",
                    "450,280 530,250 600,258 680,204 724,210 770,250 850,270",
                    "820,330 870,268 910,274 950,230 990,250 1040,330",
                    "1230,340 1280,270 1320,262 1360,304 1440,330",
                    "260,312 360,308 470,314",
                    "1560,318 1660,314 1780,320",
                ),
                (
                    (_COOL, "auto", 20, "480,282 600,292"),
                    (_NEUTRAL, "auto", 18, "730,296 810,304"),
                    (_COOL, "auto", 18, "1290,322 1370,330"),
                    (_COOL, "auto", 18, "1470,274 1600,280"),
                    (_COOL, "willow", 24, "340,290"),
                    (_COOL, "willow", 20, "380,294"),
                ),
            ),
            Plan(
                _NEAR,
                0.12,
                (
                    "1760,440 1812,384 1850,390 1890,316 1930,306 1964,340 2000,330 2048,360",
                    "1500,480 1570,456 1660,462 1780,484",
                    "560,480 640,440 690,446 744,398 790,408 830,452 920,480",
                    "0,452 60,430 130,454 200,478",
                ),
                (
                    (_COOL, "pine", 48, "1834,330 1834,352"),
                    (_COOL, "pine", 38, "1796,358 1796,372"),
                    (_WARM, "broadleaf", 32, "1756,420"),
                    (_COOL, "willow", 54, "1570,412 1570,418"),
                    (_NEUTRAL, "broadleaf", 36, "1704,428 1704,434"),
                    (_COOL, "pine", 44, "676,386 676,406"),
                    (_NEUTRAL, "broadleaf", 34, "638,408 638,414"),
                    (_WARM, "broadleaf", 28, "604,436"),
                    (_COOL, "bamboo", 42, "110,408 110,416"),
                ),
            ),
        ),
        (
            Thing("cottage", 1646, 470, 52),
            Thing("temple", 640, 286, 36),
            Thing("pagoda", 1502, 232, 30),
            Thing("sailing-boat", 380, 420, 42),
            Thing("sailing-boat", 150, 336, 24, seed=2),
            Thing("covered-boat", 1200, 456, 54, True),
        ),
        "孤帆遠影碧空盡\n唯見長江天際流",
        (1980, 96),
        (("1140,150 1134,210 1140,272", 7),),
    ),
}
