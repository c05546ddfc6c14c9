"""How a new hill takes its place among what is there. Images are float32 RGB in 0-1, and sizes are in `unit_of`."""

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.errors import InputError
from core_models.imaging.filters import disc, wide_blur
from core_models.imaging.picture import as_float
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.editing.adding import MIST, within, without_lines
from core_models.landscape.editing.brushwork import brushwork
from core_models.landscape.editing.clearing import bare_paper, tooth_of
from core_models.landscape.editing.edits import Edit, Patch
from core_models.landscape.editing.rock import Rock
from core_models.landscape.editing.shapes import (
    closed,
    depth_in,
    grown,
    is_protected,
    lengthened,
    mottling,
    soft,
    wash_of,
)
from core_models.landscape.editing.study import Study
from core_models.landscape.manners.washes import density_of, strengthened
from core_models.landscape.reading import Part
from core_models.landscape.reading.parts import resized
from core_models.progress import Progress

_ON_LAND = 0.4
"""A hill with this share of its crest on other paint cannot stand behind all of that."""
_NEAR = 0.75
"""Unless told, a hill is near if its foot is below this share of the painting."""
_HORIZON = 0.6
"""Below this share of the painting, bare paper is water. Above it, a hill stands in mist."""
_CLEAR = 90, 26
"""A hill fades over these distances, across and down, as it comes to writing."""
_RELIEF = 0.17
"""A hill is denser than what it covers by at least this."""
_MIDDLE = 0.75
"""The strength of a hill in the middle distance, beside the painter's usual rock."""


def with_hill(
    study: Study, now: Patch, mask: np.ndarray, edit: Edit, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """Return the area of `now`, as an image and as parts, with a hill in the shape of the mask."""
    if not study.palette.has_rock:
        raise InputError("This painting has no rock to paint a hill from.")
    image, unit, paper = as_float(now.pixels), study.unit, study.paper(now.area)
    land, columns = ~_open_ground(image / paper, now.parts != Part.PAPER, unit), np.flatnonzero(mask.any(0))
    on_land = land[mask.argmax(0)[columns], columns].mean()
    if (distance := edit.settings.distance) == "auto":
        foot = edit.area.bottom / study.original.area.height
        # A wash in the sky is always convincing, and a copy of the painter's rock there may be known again.
        is_in_the_open = on_land < 0.6 and land[mask].mean() < 0.7
        distance = "near" if foot >= _NEAR else "far" if foot < _HORIZON and is_in_the_open else "middle"
    share = within(study, now) * _clear_of_writing(now.parts, unit, edit.seed)
    if distance == "far":
        if land[mask].mean() > 0.95:
            raise InputError("A far hill stands behind all else, so it would be hidden there. Choose Near or Middle.")
        paint = Rock(study).far_wash(mask, edit.seed, progress) * edit.settings.ink
        share *= ramp(depth_in(~land), 0, MIST * unit) * ramp(depth_in(~np.atleast_2d(mask.any(0))), 3 * MIST * unit, 0)
        hidden = share * ramp(-paint.min(2), 0.005, 0.04)
        made = (image + hidden[..., None] * (without_lines(image, unit) - image)) * np.exp(paint * share[..., None])
    else:
        covers = on_land >= _ON_LAND or distance == "near"
        front = _nearer(image / paper, now.parts, land, mask, unit) if covers else land
        made, hidden = _brushed(study, now, mask, land, front, share, distance == "near", edit, progress)
    return made.astype(np.float32), np.where(hidden > 0.5, np.uint8(Part.ROCK), now.parts)


def _brushed(
    study: Study,
    now: Patch,
    mask: np.ndarray,
    land: np.ndarray,
    front: np.ndarray,
    share: np.ndarray,
    is_near: bool,
    edit: Edit,
    progress: Progress,
) -> tuple[np.ndarray, np.ndarray]:
    """Return the image with a hill in brushwork that covers the land but not the front, and how far it shows."""
    unit, paper, rng = study.unit, study.paper(now.area), np.random.default_rng(edit.seed)
    paint, hides = brushwork(study, now.area, mask, is_near, edit.seed, progress)
    if not (body := hides > 0.5).any():
        return as_float(now.pixels), hides
    away = depth_in(~front) / unit
    share = share * ramp(away, 0, 2)
    under = closed(body | np.maximum.accumulate(body) & (depth_in(mask) > 8 * unit), 4 * unit)
    ground = _cleared(study, now, under, land, share, edit.seed, progress)
    # It pales as it goes behind nearer things, so that they stand out.
    wisps = _streaks(mask.shape, 14 * unit, 4, rng)
    least, reach = (0.35, 1.2) if is_near else (0.12, 2.4)
    share *= least + (1 - least) * ramp(away * (1 + 0.3 * wisps).clip(0.4), 0, reach * MIST)
    theirs = _nearest_rock(study, now.area)
    strength, box = edit.settings.ink, Bounds.around(mask) or Bounds.of(mask)
    if not study.palette.is_mineral:  # Its washes and its strokes are each brought nearer to those of the nearest rock.
        usual = (1 + 0.2 * is_near) * float(np.mean(theirs - density_of(paper[body].mean(0))))
        # With no line round it, only its tone sets it off from what is behind.
        usual = min(usual, float(density_of(as_float(now.pixels)[body] / paper[body]).mean()) - _RELIEF)
        wash = wide_blur(wash_of(wide_blur(paint, unit), unit), 1.5 * unit) * hides[..., None]
        power = float(np.clip(usual / min(paint[body].mean(), -0.01), 0.8 if is_near else 0.65, 1.8))
        firmness = (1 + 0.15 * is_near) * theirs.mean(1).std() / (paint[body].mean(1).std() + 0.01)
        paint = (power * wash + float(np.clip(firmness, 0.75, 1.05)) * (paint - wash)).clip(max=0.02)
    if is_near and edit.area.bottom > _HORIZON * study.original.area.height:
        ground = _with_shoals(study, ground, paint, body, share * ramp(depth_in(~land), 0, MIST * unit), rng)
    else:
        strength *= 1 if is_near else _MIDDLE
        share *= ramp(
            (box.bottom - np.arange(len(mask), dtype=np.float32)[:, None]) / box.height + 0.06 * wisps, -0.05, 0.26
        )
    hides = hides * share
    if study.palette.is_mineral:
        # Minerals hide the silk, but the sky that came with a crest must become the sky that is here.
        is_solid = np.maximum(
            ramp(wide_blur(paint[..., 2] - paint[..., 0], unit), 0.1, 0.4), ramp(body.cumsum(0), 6 * unit, 24 * unit)
        )
        paper = paper + (is_solid * min(strength, 1))[..., None] * (study.palette.paper - paper)
    paint = strengthened(np.exp(paint), share * strength)
    # The passages bring their own grain. Where they are thin, the paper's makes up for it.
    grain, own = (np.log(each.mean(2) / wide_blur(each.mean(2), unit)) for each in (ground.clip(0.02), paint))
    lacking = np.sqrt((1 - wide_blur(own**2, 2 * unit) / (wide_blur(grain**2, 8 * unit) + 1e-7)).clip(0))
    made = (ground + hides[..., None] * (paper * np.exp(grain * lacking)[..., None] - ground)) * paint
    if not study.palette.is_mineral:
        made = _in_their_hue(made, hides * ramp(wide_blur(paint.mean(2), 3 * unit), 1, 0.86), theirs, unit)
    return made, hides


def _cleared(
    study: Study, now: Patch, hill: np.ndarray, land: np.ndarray, share: np.ndarray, seed: int, progress: Progress
) -> np.ndarray:
    """Return the image with bare paper where a hill is to stand. What is behind it pales towards its crest."""
    image, unit = as_float(now.pixels), study.unit
    hill = hill | lengthened(hill, round(MIST * unit)) & land
    wash = wash_of(tone := wide_blur(image.mean(2), 0.7 * unit), unit)
    # Black strokes that were half gone would be smudges, and minerals do not pale.
    paling = (
        0.28
        * soft(land, 3 * unit)
        * ramp(cv2.erode(tone, disc(round(unit))) / wash, 0.6, 0.8)
        * (not study.palette.is_mineral)
    )
    gone = share * np.maximum(soft(hill, 1.5 * unit), paling * ramp(depth_in(~hill), MIST * unit, 0))
    bare = without_lines(image, unit)
    if (hole := grown(land & (gone > 0.02), 3 * unit)).any():
        # Deep under the hill, nobody will see whether the paper has its grain.
        seen = hole & (depth_in(hill & (share > 0.9)) < MIST * unit)
        bare += soft(hole, unit)[..., None] * (bare_paper(study, now, seen, seed, progress) - bare)
    return image + gone[..., None] * (bare - image)


def _nearer(paint: np.ndarray, parts: np.ndarray, land: np.ndarray, mask: np.ndarray, unit: float) -> np.ndarray:
    """Return the rocks, trees and huts that stand at a hill's foot or below it, as far up as their own contours."""
    from skimage.segmentation import watershed  # It takes long to import.

    box, rows = Bounds.around(mask) or Bounds.of(mask), np.arange(len(mask))[:, None]
    foot, shoulder = box.bottom - 0.05 * box.height, box.bottom - 0.45 * box.height
    tone = wide_blur(paint.mean(2), 0.8 * unit)
    markers = np.where(land & (rows >= foot), 2, ~land | (rows < shoulder))
    rock = np.maximum(markers, watershed(wide_blur(tone, 6 * unit) - tone, markers, mask=grown(markers == 0, 2))) == 2
    standing = (parts == Part.TREES) | (parts == Part.THINGS)
    rooted = np.logical_and.accumulate((standing | (rows >= foot))[::-1])[::-1] & standing
    # The hill shows between the boughs.
    strokes = closed((tone < 0.8 * wash_of(tone, unit)) | (tone < 0.55), 3 * unit) & standing | (parts == Part.THINGS)
    trees = cv2.connectedComponents(strokes.view(np.uint8))[1]
    is_rooted = np.bincount(trees.ravel(), rooted.ravel()) > 0.4 * np.bincount(trees.ravel())
    return grown(depth_in(rock) > 3 * unit, 4.5 * unit) | is_rooted[trees] & strokes


def _with_shoals(
    study: Study, ground: np.ndarray, paint: np.ndarray, hill: np.ndarray, water: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Return the ground with level sweeps of wash round the foot of a hill, so that it stands in its water."""
    unit, box = study.unit, Bounds.around(hill) or Bounds.of(hill)
    low = hill & (np.arange(len(hill))[:, None] > box.bottom - 0.3 * box.height)
    low &= low[::-1].cumsum(0)[::-1] < 8 * unit
    narrow = resized(low.astype(np.float32), (hill.shape[1] // 4 + 1, len(hill))) > 0
    away = cv2.resize(depth_in(~narrow), hill.shape[::-1]) / min(0.06 * box.height, 9 * unit)
    streaks = 0.4 * _streaks(hill.shape, 4 * unit, 11, rng) + 0.15 * _streaks(hill.shape, 1.5 * unit, 14, rng)
    depth = 1 - away + streaks + 0.08 * (tooth := tooth_of(ground, unit))
    wet = 0.15 + 0.7 * ramp(_streaks(hill.shape, 12 * unit, 4, rng), -0.8, 1)
    amount = (ramp(depth / wet, 0, 1) * water)[..., None]
    if study.palette.is_mineral:
        bank = study.palette.paper * (0.86 + 0.1 * streaks - 0.25 * ramp(depth, 0.35, 0.1))[..., None]
        return ground * (bank / wide_blur(ground, 6 * unit).clip(0.02)) ** (0.8 * amount)
    color = paint[hill].mean(0)
    color *= np.clip(-0.55 * color.mean(), 0.08, 0.18) / max(-color.mean(), 0.02)
    return ground * np.exp(amount * (0.8 + streaks + 0.2 * tooth).clip(0.2)[..., None] * color)


def _streaks(shape: tuple[int, ...], depth: float, length: int, rng: np.random.Generator) -> np.ndarray:
    """Return `mottling` whose blotches are `length` times as long as they are deep."""
    return cv2.resize(
        mottling((shape[0], shape[1] // length + 2), depth, rng), shape[::-1], interpolation=cv2.INTER_CUBIC
    )


def _clear_of_writing(parts: np.ndarray, unit: float, seed: int) -> np.ndarray:
    """Return a share that falls to 0 at the mount, and in level banks of mist well before an inscription or a seal."""
    across, down = _CLEAR
    narrow = cv2.resize((parts == Part.WRITING) * np.float32(1), None, None, down / across, 1, cv2.INTER_AREA) > 0
    away = wide_blur(depth_in(~narrow), 3 * unit) / (down * unit) if narrow.any() else np.full(narrow.shape, 9.0)
    away *= 1 + 0.22 * mottling(away.shape, 11 * unit, np.random.default_rng(seed)).clip(-2, 2)
    mist = ramp(cv2.resize(away, parts.shape[::-1]), 0.1, 1)
    return (mist * ramp(depth_in(~is_protected(parts)), 0, MIST * unit)).astype(np.float32)


def _nearest_rock(study: Study, area: Bounds) -> np.ndarray:
    """Return the densities, (N, 3), of a sample of it. There must be some."""
    step = round(3 * study.unit)
    rows, columns = (step * each for each in np.nonzero(study.original.parts[::step, ::step] == Part.ROCK))
    away = np.hypot(rows - (area.top + area.bottom) / 2, columns - (area.left + area.right) / 2)
    near = away <= np.quantile(away, 0.2)
    return density_of(as_float(study.original.pixels[rows[near], columns[near]]))


def _in_their_hue(made: np.ndarray, hill: np.ndarray, theirs: np.ndarray, unit: float) -> np.ndarray:
    """Return `made` with the hill, a share from 0 to 1, in the hues of some rock. Scans are unevenly lit."""
    if not (body := hill > 0.7).any():
        return made
    ours = density_of(wide_blur(made, 0.5 * unit))
    tone = ours.mean(2, keepdims=True)

    def hue_of(colors: np.ndarray) -> np.ndarray:
        tones = colors.mean(1, keepdims=True)
        slope, level = np.linalg.lstsq(np.hstack([tones, np.ones_like(tones)]), colors - tones)[0]
        return slope * tone.clip(*np.quantile(tones, (0.02, 0.98))) + level

    return made * np.exp(hill[..., None] * (hue_of(theirs) - hue_of(ours[body])))


def _open_ground(paint: np.ndarray, painted: np.ndarray, unit: float) -> np.ndarray:
    """Return the paper, with the margin of it that the reading gave to rock and trees."""
    tone = wide_blur(paint.mean(2), unit)
    marked = closed((tone < 0.92 * wash_of(tone, unit)) | (tone < 0.85), 8 * unit)
    return ~painted | ~marked & grown(~painted, 12 * unit)
