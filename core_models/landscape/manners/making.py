"""From the user's pictures to a manner, or to the reason why one will not serve."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.errors import InputError
from core_models.imaging import Picture
from core_models.landscape.manners.foliage import woods_of
from core_models.landscape.manners.manner import MAX_PAINTINGS, MAX_PIXELS, Exemplar, Manner, encoded
from core_models.landscape.manners.painter import palette_of
from core_models.landscape.manners.palette import fullest
from core_models.landscape.manners.touch import breadth_of
from core_models.landscape.reading import Part, read_painting
from core_models.landscape.reading.parts import land_of, resized, size_with_area
from core_models.landscape.scene import Scene
from core_models.progress import Progress, no_progress

SMALLEST_SIDE = 256
_LONGEST_SIDE = 16000
"""What a WebP can hold."""
_FINEST = 4
"""No export uses more of a picture's pixels than this to one of the canvas."""
_LEAST_CONTRAST = 16
_LEAST_ROCK = 80**2
"""In canvas pixels. With less, every mountain would be the same few strokes."""


def exemplar_of(
    picture: Picture, name: str, progress: Progress = no_progress, encoder_folder: Path | None = None
) -> Exemplar:
    """Read a painting. Raise InputError if it is too small, blank or a photograph."""
    if min(picture.size) < SMALLEST_SIDE:
        raise InputError(
            "{name} is too small to show single strokes. Its shorter side needs at least {side} pixels.",
            name=name,
            side=SMALLEST_SIDE,
        )
    rgb = _on_paper(picture)
    darkest, lightest = np.quantile(resized(rgb, size_with_area(rgb, 256**2)), (0.002, 0.998), (0, 1))
    if (lightest - darkest).max() < _LEAST_CONTRAST:
        raise InputError("{name} is blank, so it has no brushwork to paint with.", name=name)
    reading = read_painting(rgb, progress, encoder_folder)
    if reading.is_photograph:
        raise InputError("{name} looks like a photograph, not a painting, so it has no brushwork.", name=name)
    zoom, canvas = min(reading.zoom, _FINEST), size_with_area(rgb, reading.parts.size / reading.zoom**2)
    parts = cv2.resize(reading.parts, canvas, interpolation=cv2.INTER_NEAREST_EXACT)
    box = Bounds.of(parts)
    if parts.size * zoom**2 > 0.98 * MAX_PIXELS or max(canvas) * zoom > _LONGEST_SIDE:
        box = fullest(land_of(parts), 0.98 * MAX_PIXELS / zoom**2, int(_LONGEST_SIDE / zoom))
        rgb = rgb[Bounds(*(round(edge * reading.zoom) for edge in box)).slices]
    if zoom < reading.zoom:
        rgb = resized(rgb, (_FINEST * box.width, _FINEST * box.height))
    return Exemplar(encoded(rgb, "WEBP"), encoded(parts[box.slices], "PNG"), zoom, name)


def check_rock(parts: np.ndarray, name: str) -> None:
    """Raise InputError unless an exemplar's reading has enough rock to paint mountains with."""
    if cv2.erode((parts == Part.ROCK).astype(np.uint8), np.ones((9, 9), np.uint8)).sum() >= _LEAST_ROCK:
        return
    if (parts == Part.WRITING).sum() > 2 * land_of(parts).sum():
        raise InputError("{name} is mostly writing, which is never copied. Choose a landscape.", name=name)
    raise InputError("{name} shows too little rock or land to paint mountains with.", name=name)


def make_manner(name: str, paintings: Sequence[Exemplar], progress: Progress = no_progress) -> Manner:
    """Each of the paintings has passed `check_rock`. The manner is ready to paint with, and its thumbnail is bare."""
    check_count(len(paintings))
    palette = palette_of(tuple(paintings))
    progress(0.3)
    _ = palette.has_rock and (palette.glaze, palette.sample.linear, palette.sample.ribbons, palette.sample.dots)
    progress(0.85)
    woods_of(palette)
    breadth_of(palette)
    paper = "#" + (255 * palette.paper).round().astype(np.uint8).tobytes().hex()
    bare = np.full((2, 3, 3), list(bytes.fromhex(paper[1:])), np.uint8)
    return Manner(name, tuple(paintings), palette.style, paper, encoded(bare, "WEBP"))


def check_count(count: int) -> None:
    if not 1 <= count <= MAX_PAINTINGS:
        raise InputError("A style is made from 1 to {limit} pictures.", limit=MAX_PAINTINGS)


def in_manner(scene: Scene, manner: Manner) -> Scene:
    """Return the scene in this manner, on its paper."""
    return replace(scene, manner=manner, settings=replace(scene.settings, style=manner.style, paper=manner.paper))


def _on_paper(picture: Picture) -> np.ndarray:
    """Return uint8 sRGB, white where the picture is clear."""
    rgb = picture.srgb8()
    if picture.alpha is None:
        return rgb
    alpha = cv2.merge([picture.alpha] * 3)
    return 255 - cv2.multiply(255 - rgb, alpha, scale=1 / np.iinfo(picture.alpha.dtype).max, dtype=cv2.CV_8U)
