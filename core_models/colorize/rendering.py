"""Joining a small field of colour to the scan's own lightness. Needs no model."""

from dataclasses import dataclass

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.colorize.hints import MAX_STRENGTH
from core_models.colorize.regions.region import Region
from core_models.colorize.smoothing import fit_to_lightness
from core_models.imaging import Picture
from core_models.imaging.lab import lightness_of, pixels_from_lab, to_lab
from core_models.imaging.profiles import SRGB
from core_models.imaging.xmp import ALTERED_PHOTO, marked
from core_models.progress import Progress, no_progress
from core_models.runtime.parallel import for_each

_STEPS_PER_UNIT, _ZERO = 256, 32768


@dataclass(frozen=True)
class _ColorEvidence:
    """Distances in Lab's a and b. Chosen by eye on 700 old portraits, to lie just past the most stained toned ones."""

    vivid: float = 9.0
    """Any colour that toning does not explain, over a fiftieth of the picture."""
    wide_tint: float = 4.5
    """A second hue over a fiftieth of it, as in a faded autochrome."""
    small_tint: float = 7.0
    """A second hue in a few spots, such as rouged cheeks."""
    drift: float = 0.5
    """If a steady slope across the picture explains this share of that hue's variance, it is uneven fading.

    Asking for less takes faded landscapes, with their sky above and ground below, for toned prints.
    """


@dataclass(frozen=True, eq=False)
class ColorField:
    """All that a colorization adds to its photo."""

    codes: np.ndarray
    """a and b as uint16 (H, W, 2), so that a project can keep them exactly."""
    model: str
    regions: tuple[Region, ...] = ()
    """Laid over the codes, from the bottom up."""
    size: tuple[int, int] = (1, 1)
    """The width and height of the photo whose pixels the regions count in."""
    lacks_outlines: bool = False
    """Whether a click had to do without SAM, and so coloured only what lies near it."""

    @staticmethod
    def of(chroma: np.ndarray, model: str) -> "ColorField":
        return ColorField((chroma * _STEPS_PER_UNIT + _ZERO).round().clip(0, 65535).astype(np.uint16), model)

    @property
    def chroma(self) -> np.ndarray:
        return (self.codes.astype(np.float32) - _ZERO) / _STEPS_PER_UNIT

    def check(self) -> None:
        """Raise ValueError if the field, as read from a file, cannot be drawn."""
        if (self.codes.dtype, self.codes.shape[2:]) != (np.uint16, (2,)):
            raise ValueError("the colour field is not two planes of 16 bits")
        for region in self.regions:
            bounds, coverage = region.mask.bounds, region.mask.coverage
            is_inside = not bounds.is_empty and bounds.clipped(Bounds(0, 0, *self.size)) == bounds
            is_color = -1 < region.lab[0] < 101 and np.hypot(*region.lab[1:]) < 150 * MAX_STRENGTH
            if not (is_inside and is_color) or (coverage.dtype, coverage.ndim) != (np.uint8, 2):
                raise ValueError("a region does not fit its photo")


def small_lab(picture: Picture, size: tuple[int, int]) -> np.ndarray:
    return to_lab(_small(picture, size).srgb())


def small_lightness(picture: Picture, size: tuple[int, int]) -> np.ndarray:
    return lightness_of(_small(picture, size), Bounds(0, 0, *size))


def _small(picture: Picture, size: tuple[int, int]) -> Picture:
    return Picture(cv2.resize(picture.reduced, size, interpolation=cv2.INTER_AREA), None, picture.profile)


def render(picture: Picture, field: ColorField, progress: Progress = no_progress) -> Picture:
    """Return sRGB at the picture's size and depth, with its lightness, alpha and metadata.

    For a preview, the picture may be a smaller copy of the one that the field was made for.
    """
    rows, columns = field.codes.shape[:2]
    lightness, chroma = small_lightness(picture, (columns, rows)), field.chroma
    # The slope carries each edge of the field to where the full-size scan has it.
    slope = fit_to_lightness(lightness, chroma, 1)[0]
    width, height = picture.size
    lines = [
        cv2.resize(plane, (width, rows))
        for plane in (*cv2.split(slope), *cv2.split(chroma - slope * lightness[..., None]))
    ]
    steps = [np.diff(line, axis=0, append=line[-1:]) for line in lines]
    pixels = np.empty((height, width, 3), picture.pixels.dtype)
    painters = [region.painter(picture, field.size) for region in field.regions]

    def render_strip(strip: Bounds) -> None:
        at = ((np.arange(strip.top, strip.bottom) + 0.5) * rows / height - 0.5).clip(0, rows - 1)
        above, share = at.astype(int), (at % 1).astype(np.float32)[:, None]
        slope_a, slope_b, a, b = (line[above] + share * step[above] for line, step in zip(lines, steps, strict=True))
        own = lightness_of(picture, strip)
        a, b = a + slope_a * own, b + slope_b * own
        for paint in painters:
            paint(strip, own, a, b)
        pixels[strip.slices] = pixels_from_lab(own, a, b, pixels.dtype)

    for_each(Bounds.of(pixels).strips(), render_strip, progress)
    return Picture(pixels, picture.alpha, SRGB, marked(picture.metadata, "colorized", field.model, ALTERED_PHOTO))


def has_real_colour(picture: Picture) -> bool:
    """True for colour photos, faded or hand-tinted ones too. False for grey, sepia and other toned prints.

    A toned print has one hue, which may drift from side to side, and its colour follows from its lightness.
    """
    if picture.pixels.shape[2] == 1:
        return False
    side, limits = 96, _ColorEvidence()
    lab = small_lab(picture, (side, side)).reshape(-1, 3)
    tones, chroma = np.vander(lab[:, 0] / 100, 4), lab[:, 1:]
    unexplained = _residual(chroma, tones)
    level = _residual(chroma, np.column_stack([tones, *np.indices((side, side)).reshape(2, -1) / side]))
    main_hue = np.linalg.svd(chroma, full_matrices=False)[2][0]
    other_hue, along = np.array([-main_hue[1], main_hue[0]]), chroma @ main_hue
    off_hue, opposed = np.abs(chroma @ other_hue), -along * np.sign(along.sum())
    # Stains and uneven fading stay near the print's one hue, so they count for half.
    vivid = np.maximum.reduce([np.linalg.norm(unexplained, axis=1) / 2, off_hue, opposed])
    tint, level_tint = (_inner_size((each @ other_hue).reshape(side, side)) for each in (unexplained, level))
    if np.square(level_tint).sum() < (1 - limits.drift) * np.square(tint).sum():
        tint = level_tint
    return bool(
        np.quantile(vivid, 0.98) > limits.vivid
        or np.quantile(tint, 0.98) > limits.wide_tint
        or np.quantile(tint, 0.997) > limits.small_tint
    )


def _residual(values: np.ndarray, terms: np.ndarray) -> np.ndarray:
    return values - terms @ np.linalg.lstsq(terms, values, rcond=None)[0]


def _inner_size(tint: np.ndarray) -> np.ndarray:
    """The median takes out a halftone's moiré, and the margin holds mounts, tape and tarnish."""
    margin = len(tint) // 12
    return np.abs(cv2.medianBlur(tint.astype(np.float32), 3)[margin:-margin, margin:-margin])
