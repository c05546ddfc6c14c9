"""The kinds of damage, how often each is seen, and a bank of sheets drawn once and cropped many times."""

import json
import zipfile
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from core_models.errors import InputError
from trainers.damage import drawing
from trainers.data import list_sources

_SHEETS = 10_000
"""In all. Each is seen in many crops, turns and tones."""
_ENLARGED_SHARE = 0.15


@dataclass(frozen=True)
class Kind:
    draw: Callable[[np.random.Generator], np.ndarray]
    share: float
    """Of the layers of damage."""
    dark: float
    """How often it is darker than the photo. Seldom for lines, which would be wires and branches."""
    edged: float = 0
    """How often it casts a shadow, as lifted emulsion does."""
    soft: float = 0
    """How often it is blurred more than the photo."""


class Sheets:
    def __init__(self, pack: Path | None) -> None:
        """`pack` is a zip of outlines.json, stamps/KIND/ and textures/. Without it, all damage is drawn."""
        self.kinds = [
            Kind(drawing.cracks, 0.19, dark=0.06, edged=0.5),
            Kind(drawing.creases, 0.12, dark=0.04, edged=0.6),
            Kind(drawing.crazing, 0.08, dark=0.02, edged=0.6),
            Kind(drawing.hairlines, 0.06, dark=0.04, edged=0.4),
            Kind(drawing.flakes, 0.04, dark=0.08, edged=0.4),
            Kind(drawing.scratches, 0.05, dark=0.15, edged=0.1),
            Kind(drawing.scores, 0.04, dark=0.03, edged=0.1),
            Kind(drawing.scuffs, 0.04, dark=0.25),
            Kind(drawing.hairs, 0.06, dark=0.5, soft=0.25),
            *(_kinds_in(pack) if pack else [Kind(partial(drawing.dust, outlines=[_ROUND]), 0.38, dark=0.55, soft=0.3)]),
        ]
        shares = np.array([kind.share for kind in self.kinds])
        self._kind_of_sheet = np.repeat(np.arange(len(shares)), np.rint(shares * _SHEETS).astype(int))
        self._drawn: dict[tuple[int, bool], np.ndarray] = {}

    def crop(self, rng: np.random.Generator, side: int, validation: bool) -> tuple[np.ndarray, Kind]:
        """A float32 (side, side) cover in 0-1, and its kind. Validation has sheets of its own."""
        key = int(rng.integers(len(self._kind_of_sheet))), validation
        kind = self.kinds[self._kind_of_sheet[key[0]]]
        if key not in self._drawn:
            self._drawn[key] = kind.draw(np.random.default_rng(key))
        taken = int(side / rng.uniform(1, 2)) if rng.random() < _ENLARGED_SHARE else side
        corners = rng.integers(0, drawing.SHEET - taken + 1, (2, 2))
        part = max((self._drawn[key][y : y + taken, x : x + taken] for y, x in corners), key=cv2.countNonZero)
        part = cv2.resize(part, (side, side), interpolation=cv2.INTER_CUBIC)
        part = part[:: rng.choice((1, -1)), :: rng.choice((1, -1))]
        return np.multiply(part.T if rng.random() < 0.5 else part, 1 / 255, dtype=np.float32, order="C"), kind


_ROUND = np.array([[2, 0], [6, 0], [8, 3], [7, 7], [3, 8], [0, 5]])


def _kinds_in(pack: Path) -> list[Kind]:
    images = defaultdict(list)
    for source in list_sources([pack]):
        images[source.label.removeprefix("stamps/")].append(source.read()[..., 1].copy())
    fine = [stamp for name in ("scratches", "sprinkles", "dirt", "spots", "hair") for stamp in images[name]]
    solid = [stamp for name in ("lint", "dots", "smut", "stain") for stamp in images[name]]
    if not (zipfile.is_zipfile(pack) and zipfile.Path(pack, "outlines.json").exists() and fine and solid):
        raise InputError("{root} is not a zip of outlines.json, stamps and textures.", root=pack)
    outlines = [np.array(each["points"]) for each in json.loads(zipfile.Path(pack, "outlines.json").read_bytes())]
    return [
        Kind(partial(drawing.dust, outlines=outlines), 0.38, dark=0.55, edged=0.05, soft=0.3),
        Kind(partial(drawing.stamped, stamps=fine, sides=(100, 256)), 0.04, dark=0.3),
        # Any larger, and these blobs teach the network to erase collars and cuffs.
        Kind(partial(drawing.stamped, stamps=solid, sides=(16, 56)), 0.03, dark=0.4, edged=0.2),
        Kind(partial(drawing.lifted, textures=images["textures"]), 0.18 * bool(images["textures"]), dark=0.25),
    ]
