"""Masks as people make them: white on black, on a clear layer, or painted on or erased from a copy of the photo."""

from dataclasses import dataclass
from functools import reduce
from pathlib import Path

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.errors import InputError
from core_models.imaging import Metadata, Picture, count_pages, read_picture, write_picture
from core_models.imaging.xmp import marked


@dataclass(frozen=True)
class _Limits:
    """Levels are out of 255. Chosen on scikit-image's samples, saved as PNG and as JPEG of quality 75 to 95."""

    white: int = 128
    """A stroke counts if it reaches this."""
    faint: int = 40
    """JPEG's ripples round a white stroke stay below this."""
    paint: int = 60
    """On a copy of the photo that was saved with loss, a change this large is paint."""
    rounding: int = 1
    """Programs differ by this much in how they take 16 bits to 8."""
    same: int = 12
    """A pixel this near the photo's is the photo's."""
    copy_share: float = 0.5
    """A file is a copy of the photo if this much of the photo's midtones is in it."""
    most_damage: float = 0.7
    """A mask with more white than this is taken to be inverted. NVIDIA's heaviest test masks cover 0.6."""
    most_grey: float = 0.4
    """A file with more midtones than this is a picture, and no mask."""


_LIMITS = _Limits()


def read_mask(path: Path, photo: Picture, page: int | None = None) -> np.ndarray:
    """Boolean (H, W), true where the photo is to be repaired. A soft stroke counts out to its faintest rim.

    Raise InputError for a mask of another size, one that looks inverted, and the photo itself.
    """
    if page is None and count_pages(path) > 1:
        raise InputError("The mask {name} has several pages, and it is not clear which to use.", name=path.name)
    mask, size = read_picture(path, page or 0), photo.size
    if mask.size != size:
        raise InputError(
            "The mask {name} is {found} pixels, and its photo is {wanted}.",
            name=path.name,
            found="{} × {}".format(*mask.size),
            wanted="{} × {}".format(*size),
        )
    if (hole := _marks_on_copy(mask, photo)) is not None:
        if not hole.any():
            raise InputError(
                "The mask {name} is the photo itself, with nothing painted on it or erased from it.", name=path.name
            )
    else:
        hole = _marks_on_ground(mask, path.name)
    if _LIMITS.most_damage * hole.size < np.count_nonzero(hole) < hole.size:
        raise InputError(
            "The mask {name} looks inverted: it marks most of the photo. White marks damage, and black keeps.",
            name=path.name,
        )
    return hole


def write_mask(hole: np.ndarray, path: Path) -> None:
    write_picture(Picture(hole * np.uint8(255), metadata=marked(Metadata(), "masked", "", None)), path)


def _marks_on_ground(mask: Picture, name: str) -> np.ndarray:
    """Any bright colour on black, 1 on 0 as programs save it, or any colour at all on a clear layer."""
    pixels = mask.pixels.astype(np.uint8) * np.uint8(255) if mask.pixels.max() == 1 else _eight_bit(mask.pixels)
    levels = reduce(cv2.max, cv2.split(pixels))
    if mask.alpha is not None:
        levels = cv2.multiply(levels, _eight_bit(mask.alpha), scale=1 / 255)
    hole = _strokes(levels, _LIMITS.white)
    if not hole.any() and mask.alpha is not None and not mask.alpha.all():
        hole = _strokes(_eight_bit(mask.alpha), _LIMITS.white)
    if not hole.any() and (np.ptp(mask.pixels) or (mask.alpha is not None and np.ptp(mask.alpha))):
        raise InputError("The mask {name} is drawn too faintly; mark the damage in white.", name=name)
    if _is_midtone(_sample(levels)).mean() > _LIMITS.most_grey:
        raise InputError("The mask {name} looks like a photo, and not like white marks on black.", name=name)
    return hole


def _marks_on_copy(mask: Picture, photo: Picture) -> np.ndarray | None:
    """What was erased from a copy of the photo, or painted on it. None if the mask is no such copy."""
    samples = _sampled(mask), _sampled(photo)
    converted = _in_srgb(samples[0]), _in_srgb(samples[1])
    # The paint program may have converted the colours to another profile, or only dropped the profile.
    is_converted = mask.profile != photo.profile and _shared(*converted, _LIMITS.same) > _shared(*samples, _LIMITS.same)
    samples = converted if is_converted else samples
    if (share := _shared(*samples, _LIMITS.same)) < _LIMITS.copy_share:
        return None
    if is_converted:
        mask, photo = _in_srgb(mask), _in_srgb(photo)
    erased = None if mask.alpha is None else cv2.subtract(_opacity(photo), _opacity(mask))
    if erased is not None and (hole := _strokes(erased, _LIMITS.white)).any():
        return hole
    is_exact = _shared(*samples, _LIMITS.rounding) > 0.95 * share
    change, compare = np.empty(photo.pixels.shape[:2], np.uint8), _difference if is_exact else _difference_past_jpeg
    for tile in Bounds.of(change).tiles(512, 512):
        window = tile.grown(8).clipped(Bounds.of(change))
        difference = compare(mask.pixels[window.slices], photo.pixels[window.slices])
        change[tile.slices] = difference[tile.inside(window).slices]
    change[change <= _LIMITS.rounding] = 0
    return _with_enclosed_paint(_strokes(change, _LIMITS.same if is_exact else _LIMITS.paint), mask)


def _shared(mask: Picture, photo: Picture, tolerance: int) -> float:
    """How much of the photo shows in the mask. Judged on the midtones, as any mask shares its black with shadows."""
    is_same = _difference(mask.pixels, photo.pixels) <= tolerance
    telling = _is_midtone(_eight_bit(photo.pixels).mean(2))
    if not telling.any():  # A line drawing or a blank page.
        return float(np.ptp(photo.pixels) > 0 and is_same.all())
    visible = telling & (_opacity(mask) >= _LIMITS.white)
    return float(is_same[visible].mean()) if visible.any() else 0


def _with_enclosed_paint(hole: np.ndarray, mask: Picture) -> np.ndarray:
    """White paint over a white scratch changes only the pixels on both sides of it: take in the paint between them."""
    if (box := Bounds.around(hole)) is None:
        return hole
    painted, changed = _eight_bit(mask.pixels[box.slices]), np.ascontiguousarray(hole[box.slices])
    paint = np.median(painted[changed], axis=0)
    is_paint = cv2.inRange(painted, paint - _LIMITS.same, paint + _LIMITS.same) > 0
    hole[box.slices] |= is_paint & _enclosed(changed)
    return hole


def _enclosed(shapes: np.ndarray) -> np.ndarray:
    outlines, _ = cv2.findContours(shapes.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return cv2.drawContours(np.zeros(shapes.shape, np.uint8), outlines, -1, 1, cv2.FILLED) > 0


def _strokes(levels: np.ndarray, strong: int) -> np.ndarray:
    """The marks in uint8 (H, W) that reach `strong`, each with its rim, down to the level of the file's noise.

    A soft rim is damage in part, so a repair that took it for sound would carry the damage's tone into the hole.
    """
    counts = cv2.calcHist([levels], [0], None, [256], [0, 256]).ravel()
    ground, hole = int(counts[:strong].argmax()), levels >= strong
    if not (counts[ground + 1 : strong].any() and hole.any()):
        return hole
    box = Bounds.around(levels > ground) or Bounds.of(levels)
    levels, cores = levels[box.slices], hole[box.slices]
    marks = _joined_to(cores, levels > ground)
    # Faint specks that touch no stroke show how high the noise goes.
    specks = levels[~marks & (levels > ground) & (levels < ground + _LIMITS.faint)]
    hole[box.slices] = _joined_to(cores, levels > _noise_level(levels, cores, ground)) if len(specks) else marks
    return hole


def _noise_level(levels: np.ndarray, cores: np.ndarray, ground: int) -> float:
    """How high the faint local peaks go. A soft rim only falls, and has none; JPEG's ripples are full of them."""
    around = np.ones((3, 3), np.uint8)
    is_peak = (levels == cv2.dilate(levels, around)) & (levels - cv2.erode(levels, around) > 1) & ~cores
    peaks = levels[is_peak & (levels < ground + _LIMITS.faint)]
    return float(np.quantile(peaks, 0.99)) if len(peaks) else ground


def _joined_to(cores: np.ndarray, region: np.ndarray) -> np.ndarray:
    count, parts = cv2.connectedComponents((region | cores).view(np.uint8))
    has_core = np.zeros(count, bool)
    has_core[parts[cores]] = True
    return has_core[parts]


def _difference(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The largest over the channels, as uint8 (H, W). One may be grey and the other RGB, at either depth."""
    return np.abs(_eight_bit(first).astype(np.int16) - _eight_bit(second)).max(2).astype(np.uint8)


def _difference_past_jpeg(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """As `_difference`, but blind to fine changes of colour, which JPEG makes at every edge."""
    change = np.subtract(_eight_bit(first), _eight_bit(second), dtype=np.float32)
    if change.shape[2] == 3:
        luma = cv2.cvtColor(change, cv2.COLOR_RGB2GRAY)[..., None]
        change = luma + cv2.GaussianBlur(change - luma, (0, 0), 1.5)
    return np.abs(change).max(2).clip(0, 255).astype(np.uint8)


def _is_midtone(levels: np.ndarray) -> np.ndarray:
    return (levels > 2 * _LIMITS.same) & (levels < 255 - 2 * _LIMITS.same)


def _eight_bit(values: np.ndarray) -> np.ndarray:
    return values if values.dtype == np.uint8 else cv2.convertScaleAbs(values, alpha=1 / 257).reshape(values.shape)


def _opacity(picture: Picture) -> np.ndarray:
    return np.full(picture.pixels.shape[:2], 255, np.uint8) if picture.alpha is None else _eight_bit(picture.alpha)


def _in_srgb(picture: Picture) -> Picture:
    return Picture(picture.srgb8(), None if picture.alpha is None else _eight_bit(picture.alpha))


def _sampled(picture: Picture) -> Picture:
    return Picture(_sample(picture.pixels), None if picture.alpha is None else _sample(picture.alpha), picture.profile)


def _sample(values: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(values[:: 1 + len(values) // 512, :: 1 + values.shape[1] // 512])
