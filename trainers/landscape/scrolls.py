"""From plain paintings to pairs of a traced drawing and a crop of real brushwork."""

import csv
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

import cv2
import msgspec
import numpy as np
from msgspec import Meta

from core_models.errors import InputError
from core_models.imaging.filters import blur
from core_models.landscape.drawing.marks.grain import surface
from core_models.landscape.labelling import on_white_paper
from core_models.landscape.painting.brush_net import conditions_of
from core_models.landscape.raster import SCALES
from core_models.landscape.reading.style import style_of
from core_models.landscape.settings import STYLES, Style
from trainers.data import Arrays, Source, split_pools
from trainers.landscape.sketches import drawn_planes
from trainers.landscape.tracing import ZOOM, Tracing, flatten, trace

CROP = 96
_SIDE_AT_SCALE_1 = 400
"""A painting with no entry in the list is taken to have this short side at scale 1."""
_MOST_ENLARGED = 1.4
_PRACTISED = 1, 1, 2, 4, 4, 4
"""The scales, as often as each is drawn. 1 is the screen, and 4 the print, for which few scans will do."""
Share = Annotated[float, Meta(ge=0, le=1)]


@dataclass(frozen=True)
class Region:
    """The part of a scan that is landscape, in shares of its sides: no mount, writing or seals."""

    style: Style | None = None
    zoom: Annotated[float, Meta(ge=1, le=64)] | None = None
    """How many of the scan's pixels make one of the canvas, on which a contour is about 1.5 wide."""
    left: Share = 0.04
    top: Share = 0.04
    right: Share = 0.96
    bottom: Share = 0.96

    def __post_init__(self) -> None:
        if self.left >= self.right or self.top >= self.bottom:
            raise ValueError("a box is empty")


def read_regions(listing: Path, sources: Sequence[Source]) -> dict[str, Region]:
    """Read a CSV file with the column `name` and any of Region's fields."""
    rows = csv.DictReader(listing.read_text("utf-8-sig", "replace").splitlines(), restval="")
    try:
        regions = {
            row["name"].replace("\\", "/"): msgspec.convert(
                {k: v for k, v in row.items() if k and v}, Region, strict=False
            )
            for row in rows
        }
    except (KeyError, msgspec.ValidationError) as error:
        raise InputError("{listing} is not a list of regions: {reason}", listing=listing, reason=error) from error
    if missing := regions.keys() - {source.name for source in sources}:
        raise InputError("{listing} names {name}, which is not in the data.", listing=listing, name=min(missing))
    return regions


class BrushExamples:
    """A crop's real `tone`, its `traced` ink and wash, and their `conditions`."""

    def __init__(self, sources: Sequence[Source], regions: Mapping[str, Region], cache: Path) -> None:
        self._pools, self._cache = split_pools(sources, partial(prepare_painting, regions), cache), cache

    def __call__(self, rng: np.random.Generator, validation: bool) -> Arrays:
        painting, scale = self._choose(rng, validation)
        return _pair(rng, _busiest(rng, painting[f"at {scale}"], 3), STYLES[int(painting["style"])], scale)

    def _choose(self, rng: np.random.Generator, validation: bool) -> tuple[Arrays, int]:
        painting = self._pools[validation].draw(rng)
        return painting, int(rng.choice([scale for scale in _PRACTISED if f"at {scale}" in painting]))


class StyleExamples(BrushExamples):
    """Every painting teaches every manner, and comes with a like crop `drawn` by us."""

    def __call__(self, rng: np.random.Generator, validation: bool) -> Arrays:
        (painting, scale), style = self._choose(rng, validation), STYLES[rng.integers(len(STYLES))]
        ours = _busiest(rng, drawn_planes(rng, style, scale, self._cache.with_name("drawings")), 4) / np.float32(255)
        # Of several real crops, the nearest in tone: the discriminators should judge the brush, not the subject.
        tone = 255 * ((1 - ours[..., 0]) * (1 - ours[..., 1])).mean()
        real = min(_crops(rng, painting[f"at {scale}"], 4), key=lambda crop: abs(crop[::3, ::3, 0].mean() - tone))
        return _pair(rng, real, style, scale) | {"drawn": ours}


def _pair(rng: np.random.Generator, crop: np.ndarray, style: Style, scale: int) -> Arrays:
    real, strength = crop[:, :: rng.choice([-1, 1])] / np.float32(255), np.float32(rng.uniform(0.8, 1.35))
    return {
        "tone": real[..., :1] ** strength,
        "traced": 1 - (1 - _as_drawn(rng, real, scale)) ** strength,
        "conditions": np.array(conditions_of(style, scale), np.float32),
    }


def _as_drawn(rng: np.random.Generator, real: np.ndarray, scale: int) -> np.ndarray:
    """Return ink and wash that the drawing code might have made of a crop. The more ways, the fewer surprises."""
    tone, ink, wash, flat = cv2.split(real)
    if rng.random() < 0.5:  # Drawn washes are smoother than any median.
        wash = blur(wash, scale * rng.uniform(0.5, 2))
    if scale > 1 and rng.random() < 0.5:  # If no fine line came in as crisp as it goes out, ours would be embossed.
        crisp = cv2.bilateralFilter(tone, 5, rng.uniform(0.05, 0.3), 1.5)
        flat = flat + min(rng.uniform(0.4, 1.4), 1) * (crisp - flat)
    side = 2 * round(scale * rng.uniform(0.6, 3)) + 1
    ground = cv2.morphologyEx(flat, cv2.MORPH_CLOSE, np.ones((side, side), np.uint8)).clip(0.02)
    flattened = np.clip(rng.uniform(-0.6, 1.8), 0, 1).astype(np.float32)
    ink, wash = ink + flattened * (1 - flat / ground - ink), wash + flattened * (1 - ground - wash)
    if scale > 1 and rng.random() < 0.7:
        # A drawing shows dry ink as speckle. Where the real ink is dry, the network must swap that for the real thing.
        roughness = np.sqrt(blur(np.square(tone - cv2.medianBlur(tone, 5 if scale == 4 else 3)), 3))
        speckle = blur(np.asarray(rng.standard_normal(tone.shape, np.float32)), rng.uniform(0.3, 0.3 * scale + 0.1))
        ink = ink + (1 - ink) * rng.uniform(0, 1.4) * roughness * speckle / speckle.std()
    # Our drawings show the paper's tooth. A network that has seen only smooth tracings reads it as marks.
    tooth = rng.uniform(0, (0.12, 0.04)).astype(np.float32) * _crops(rng, surface(scale), 1)[0]
    return (cv2.merge([ink, wash]) * (1 + tooth)).clip(0, 1)


def prepare_painting(regions: Mapping[str, Region], source: Source) -> Arrays | None:
    """Return the style's index and, for each scale, uint8 (H, W, 4): tone, traced ink and wash, and flat tone.

    Return None if the painting is too small.
    """
    rgb, region = source.read(), regions.get(source.name, Region())
    height, width = rgb.shape[:2]
    zoom = region.zoom or max(min(height, width) / _SIDE_AT_SCALE_1, 1)
    rgb = rgb[
        int(region.top * height) : int(region.bottom * height), int(region.left * width) : int(region.right * width)
    ]
    scales = [s for s in SCALES if s <= _MOST_ENLARGED * zoom and min(rgb.shape[:2]) * s / zoom >= CROP + 1]
    if not scales:
        return None
    on_white, _ = on_white_paper(_resized(rgb.astype(np.float32) / 255, ZOOM / zoom))
    tone = _tone_of(on_white)
    stack = np.dstack([tone, trace(tone, Tracing()), flatten(tone)])
    arrays = {f"at {scale}": (_resized(stack, scale / ZOOM) * 255).round().astype(np.uint8) for scale in scales}
    return arrays | {"style": np.array(STYLES.index(region.style or style_of(on_white)))}


def _tone_of(on_white: np.ndarray) -> np.ndarray:
    """Grey, with stains and uneven light divided out, paper at 1 and the darkest ink near black."""
    grey = cv2.cvtColor(on_white, cv2.COLOR_RGB2GRAY)
    small = cv2.blur(_resized(grey, 1 / 16), (2, 2))
    paper = blur(cv2.dilate(small, np.ones((15, 15), np.uint8)), 8).clip(0.8)
    even = grey / (0.96 * cv2.resize(paper, grey.shape[::-1]))
    black = min(float(np.quantile(even[::2, ::2], 0.001)) - 0.05, 0.35)
    return ((even - black) / (1 - black)).clip(0, 1)


def _crops(rng: np.random.Generator, stack: np.ndarray, count: int) -> list[np.ndarray]:
    corners = rng.integers(np.array(stack.shape[:2]) - CROP + 1, size=(count, 2))
    return [stack[top : top + CROP, left : left + CROP] for top, left in corners]


def _busiest(rng: np.random.Generator, stack: np.ndarray, most_tries: int) -> np.ndarray:
    crops = _crops(rng, stack, int(rng.integers(1, most_tries + 1)))
    return max(crops, key=lambda crop: crop[::3, ::3].std((0, 1)).sum())


def _resized(image: np.ndarray, factor: float) -> np.ndarray:
    method = cv2.INTER_AREA if factor <= 1 else cv2.INTER_LANCZOS4
    return cv2.resize(image, None, fx=factor, fy=factor, interpolation=method)
