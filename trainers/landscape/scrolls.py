"""From plain paintings to pairs of a traced drawing and a crop of real brushwork."""

import csv
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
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
from trainers.landscape.tracing import ZOOM, Tracing, trace

CROP = 96
_SIDE_AT_SCALE_1 = 400
"""A painting with no entry in the list is taken to have this short side at scale 1."""
_MOST_ENLARGED = 1.4
_PRACTISED = 1, 1, 2, 4, 4, 4
"""The scales, as often as each is drawn. 1 is the screen, and 4 the print, for which few scans will do."""
_CACHED_PAINTINGS = 64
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
    """A crop's real `tone` with its `traced` ink and wash, a like crop `drawn` by us, and the `conditions` of both."""

    def __init__(
        self, sources: Sequence[Source], regions: Mapping[str, Region], cache: Path, teaches_every_manner: bool = False
    ) -> None:
        self._drawings, self._teaches_every_manner = cache.with_name("drawings"), teaches_every_manner
        self._pools = split_pools(sources, partial(prepare_painting, regions), cache)
        for pool in self._pools:  # Reading a whole scan for each crop would take longer than the step.
            pool.get = lru_cache(_CACHED_PAINTINGS)(pool.get)  # type: ignore[method-assign]

    def __call__(self, rng: np.random.Generator, validation: bool) -> Arrays:
        painting = self._pools[validation].draw(rng)
        style = STYLES[rng.integers(len(STYLES)) if self._teaches_every_manner else int(painting["style"])]
        scale = int(rng.choice([scale for scale in _PRACTISED if f"at {scale}" in painting]))
        drawn = _crops(rng, drawn_planes(rng, style, scale, self._drawings), int(rng.integers(1, 5)))
        ours = max(drawn, key=lambda crop: crop[::3, ::3].std()) / np.float32(255)
        # Of several real crops, the nearest in tone: the discriminators should judge the brush, not the subject.
        tone = 255 * ((1 - ours[..., 0]) * (1 - ours[..., 1])).mean()
        real = min(_crops(rng, painting[f"at {scale}"], 4), key=lambda crop: abs(crop[::3, ::3, 0].mean() - tone))
        real = real[:, :: rng.choice([-1, 1])] / np.float32(255)
        if rng.random() < 0.5:  # Drawn washes are smoother than any median.
            real[..., 2] = blur(real[..., 2], scale * rng.uniform(0.5, 2))
        # Our drawings show the paper's tooth. A network that has seen only smooth tracings reads it as marks.
        real[..., 1:] *= 1 + rng.uniform(0, (0.12, 0.04)).astype(np.float32) * _crops(rng, surface(scale), 1)[0]
        strength = np.float32(rng.uniform(0.8, 1.35))
        return {
            "tone": real[..., :1] ** strength,
            "traced": 1 - (1 - real[..., 1:]).clip(0) ** strength,
            "drawn": ours,
            "conditions": np.array(conditions_of(style, scale), np.float32),
        }


def prepare_painting(regions: Mapping[str, Region], source: Source) -> Arrays | None:
    """Return the style's index and, for each scale, uint8 (H, W, 3): tone, ink and wash. None if too small."""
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
    stack = np.dstack([tone, trace(tone, Tracing())])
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


def _resized(image: np.ndarray, factor: float) -> np.ndarray:
    method = cv2.INTER_AREA if factor <= 1 else cv2.INTER_LANCZOS4
    return cv2.resize(image, None, fx=factor, fy=factor, interpolation=method)
