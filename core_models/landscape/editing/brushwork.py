"""A new hill in the painter's brushwork. Its forms are drawn afresh; its lines, dots, colours and grain are his.

Paint is a density: the logarithm of paint over its paper. Ink is the same as a positive tone. Sizes are in `unit_of`.
"""

from weakref import WeakKeyDictionary

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import blur, wide_blur
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.editing.dots import dotted
from core_models.landscape.editing.hill_forms import draw_hill
from core_models.landscape.editing.inking import inked
from core_models.landscape.editing.sample import Sample
from core_models.landscape.editing.shapes import shrunk_mask, soft
from core_models.landscape.editing.study import Study
from core_models.landscape.editing.underdrawing import Underdrawing
from core_models.landscape.manners.washes import density_of
from core_models.landscape.painting.sheet import LUMA
from core_models.landscape.reading.parts import resized
from core_models.progress import Progress

_ZOOMS = 1.35, 1.9, 2.2
"""The units to a pixel of the drawing: for fine lines, for washes, and the most that broad lines ask for."""
_MINERAL_ZOOM = 2.3
_OUR_RANKS, _HIS_RANKS = (0.12, 0.35, 0.65, 0.9), (0.04, 0.26, 0.6, 0.9)
"""Our washes at the first ranks take the tones of his at the second, which are paler as lines are still to come."""
_PIGMENTS = np.array([(0, -1, 1), (-0.6, 1, 0), (1, 0, -1)], np.float32)
"""How azurite, malachite and ochre are told by their densities."""
_latest: WeakKeyDictionary[Study, tuple[object, tuple[np.ndarray, np.ndarray]]] = WeakKeyDictionary()
"""The last hill, as a slider asks for it again and again."""


def brushwork(
    study: Study, area: Bounds, mask: np.ndarray, has_shore: bool, seed: int, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """Return the paint of a hill in the shape of a mask over the area, and how far it hides what is behind it."""
    key = area, mask.tobytes(), has_shore, seed
    if study not in _latest or _latest[study][0] != key:
        _latest[study] = key, _painted(study, area, mask, has_shore, seed, progress)
    return _latest[study][1]


def _painted(
    study: Study, area: Bounds, mask: np.ndarray, has_shore: bool, seed: int, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    rock, rng = Sample(study, area), np.random.default_rng([seed, *area])
    shape, zoom = shrunk_mask(mask, rock.size_of(area)), rock.unit * _zoom_for(rock)
    drawing = draw_hill(shape, zoom, rock.is_mineral, rock.linear, has_shore, int(rng.integers(2**31)))
    ink = inked(drawing, rock, rng)
    if rock.is_mineral:
        paint = _minerals(drawing, rock, study.palette.paper)
        paint -= (ink + drawing.hides * rock.grain(-paint @ LUMA, drawing.hides > 0, seed, progress))[..., None]
    else:
        tone = _tones(drawing, rock)
        laid = np.maximum(drawing.hides, 0.7 * ramp(tone, 0, 0.15))
        tone += laid * rock.grain(tone, laid > 0.01, seed, progress)
        tone = np.maximum(tone + ink, 0.6 * tone + dotted(drawing, rock.dots, rock.dottedness, rock.unit, rng))
        share = np.maximum(drawing.hides, ramp(tone, 0, 0.15))[..., None]
        paint = share * (rock.paint_of(tone) + _tints(drawing, rock)) - (1 - share) * tone[..., None]
        # A scan is unevenly lit, so the same paint would have another hue here.
        cast = np.log(rock.near_paper / resized(study.paper(area), shape.shape[::-1]))
        paint += (drawing.hides * ramp(tone, 0, 0.22))[..., None] * (cast - (cast @ LUMA)[..., None])
    whole = cv2.resize(np.dstack([paint, drawing.hides]), mask.shape[::-1], interpolation=cv2.INTER_CUBIC)
    return whole[..., :3], whole[..., 3].clip(0, 1)


def _zoom_for(rock: Sample) -> float:
    """A broad brush, or one that only rubs, makes fewer and larger forms."""
    if rock.is_mineral:
        return _MINERAL_ZOOM
    fine, washed, most = _ZOOMS
    breadth = float(np.median([each.breadth for each in rock.ribbons] or 0)) / rock.unit
    return min(max(0.6 * breadth, washed + (fine - washed) * rock.linear), most)


def _tones(drawing: Underdrawing, rock: Sample) -> np.ndarray:
    """Return the drawing's washes as ink, with the light and shade of his."""
    tone = blur(-density_of(1 - drawing.raster.wash) - 0.6 * density_of(drawing.raster.pigment) @ LUMA, rock.unit / 4)
    washes, reach = -rock.wash @ LUMA, 16 * rock.unit
    broad = (wide_blur(washes * rock.is_own, reach) / soft(rock.is_own, reach).clip(1e-3))[rock.is_own]
    # His near rock differs from his far rock, but one hill must not have all that contrast.
    his = washes[rock.is_own] - (0.2 + 0.5 * rock.linear) * (broad - np.median(broad))
    his += min(0.7 * (np.median(washes[rock.is_near]) - np.median(his)), 0.05)
    ours = np.quantile(tone[drawing.body], _OUR_RANKS)
    theirs = np.maximum(np.quantile(his[::5], _HIS_RANKS), 0.3 * ours)
    # A steep stretch would give a faint wash a hard edge.
    theirs = theirs[2] + (theirs - theirs[2]).clip(*np.sort([0 * ours, 1.8 * (ours - ours[2])], 0))
    on_rock = np.interp(tone, [0, *ours, ours[-1] + 1], [0, *theirs, theirs[-1] + 0.6])
    return (tone + drawing.hides * (on_rock - tone)).astype(np.float32)


def _tints(drawing: Underdrawing, rock: Sample) -> np.ndarray:
    """Return the paint that makes the drawing's warm and cool faces as warm and as cool as his."""
    washes = rock.wash[rock.is_own][::5]
    hues = washes - rock.paint_of(-washes[None] @ LUMA)[0]
    hues -= np.median(hues, 0)
    axis = np.linalg.eigh(hues.T @ hues)[1][:, -1]
    axis *= np.sign(axis[2] - axis[0])
    coolness = cv2.transform(density_of(drawing.raster.pigment), np.array([[-1.0, 0, 1]]))
    coolness, ranks = blur(coolness, 2 * rock.unit), (0.02, 0.5, 0.98)
    tint = np.interp(coolness, np.quantile(coolness[drawing.body], ranks), np.quantile(hues @ axis, (0.05, 0.5, 0.93)))
    return ((drawing.hides * tint)[..., None] * axis).astype(np.float32)


def _minerals(drawing: Underdrawing, rock: Sample, silk: np.ndarray) -> np.ndarray:
    """Return the drawing's paint with his azurite, malachite and ochre for ours."""
    raster = drawing.raster
    paint = density_of(blur(raster.flat(np.broadcast_to(silk, raster.pigment.shape)), rock.unit / 2.5) / silk)

    def purest(colors: np.ndarray, rank: float) -> np.ndarray:
        return np.array([colors[each >= np.quantile(each, rank)].mean(0) for each in _PIGMENTS @ colors.T])

    his = blur(rock.paint, rock.unit)[rock.is_own][::5]
    ours, theirs = purest(paint[drawing.body][::5], 0.8), purest(his, 0.92)
    weights = np.dstack([(np.square(paint - each).sum(2) + 0.03) ** -2 for each in ours])
    moved = paint + weights @ (theirs - ours) / weights.sum(2, keepdims=True)
    moved -= 0.7 * (moved - np.quantile(his, 0.99, 0).clip(0)).max(2, keepdims=True).clip(
        0
    )  # Ours can be brighter than any of his.
    # The shallows are only a tint. Any deeper, they would be its shadow.
    return (0.4 * paint + drawing.hides[..., None] * (moved - 0.4 * paint)).astype(np.float32)
