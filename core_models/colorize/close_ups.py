"""A second look at each small face, which the whole photo shows in less than a patch."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from skimage.feature import blob_log
from torch import Tensor
from torch.nn import functional

from core_models.bounds import Bounds
from core_models.colorize.encoder import WIDTH
from core_models.colorize.face_search import is_portrait, is_small
from core_models.colorize.head import bin_colors, decode_chroma
from core_models.colorize.heads import head_shares
from core_models.colorize.prediction import CloseUp
from core_models.colorize.regions.mask import grid_size, lightness_in, to_cells
from core_models.colorize.scalps import lost_scalp
from core_models.imaging import Picture
from core_models.repair.frame import Frame
from core_models.runtime.device import CPU, from_batch


@dataclass(frozen=True)
class _Tuning:
    """Chosen on old family groups and on scenes without people. Lengths with no unit are in sides of a frame."""

    most_faces: int = 120
    crop: float = 2.2
    head: tuple[float, float] = (0.42, 0.56)
    """The half axes of the oval that may take skin, with room for the ears and the neck."""
    bare: tuple[float, float] = (0.5, 0.7)
    """Within the first share of that oval, what has the tone and the look of the face is skin, whatever its odds."""
    tones: tuple[float, ...] = (0.45, 0.75, 1.4, 1.8)
    """Skin has between the middle two of these times the L* + 16 of the cheeks, and never the outer two."""
    spot_sigmas: tuple[float, float] = (0.9, 3.5)
    """The smallest and the largest spot of skin that is looked at, in cells of the logits."""
    spot_contrast: float = 0.09
    """How far its probability of skin must stand out."""
    clear_spot: float = 0.5
    """A spot with a higher probability of skin is trusted almost as a face is."""
    pale_face: tuple[float, float] = (0.2, 0.5)
    """A large face is given skin fully if its probability of skin is under the first, and not past the second."""
    scalp_strength: float = 0.8
    """A scalp is paler than the cheeks."""
    least_spot_pixels: int = 36
    """A smaller frame has no more to show."""


class _Trust(NamedTuple):
    least_skin: float
    """The least probability of a skin colour in the middle of the frame."""
    standing_out: float
    """It must be this many times that of the surroundings. Sand and wood have the colour of skin all over."""
    bonus: float
    """What skin colours gain, in log odds."""
    likeness: tuple[float, float]
    """Skin has a cosine with the middle's features of over the second, and never under the first."""
    most_chroma: float
    """A close crop of skin can come out orange."""


_TUNING = _Tuning()
_FACE = _Trust(least_skin=0.12, standing_out=1.6, bonus=2, likeness=(0.35, 0.6), most_chroma=25)
_LARGE_FACE = _Trust(least_skin=0.02, standing_out=1.6, bonus=1.5, likeness=(0.35, 0.6), most_chroma=22)
_CLEAR_SPOT = _Trust(least_skin=0.2, standing_out=3.5, bonus=1.5, likeness=(0.5, 0.7), most_chroma=20)
_FAINT_SPOT = _Trust(least_skin=0.4, standing_out=3.5, bonus=0.3, likeness=(0.6, 0.8), most_chroma=17)
_CELLS = 128
_BELOW_EYES = 0.1
_FRAME_PER_SIGMA = 4.5


class View(NamedTuple):
    """What the head and the encoder make of a picture, each (1, C, h, w) on its own grid."""

    logits: Tensor
    patches: Tensor
    affinity: Tensor | None


def close_ups(
    picture: Picture, faces: Sequence[Frame], whole: View, view_of: Callable[[Picture], View]
) -> dict[Frame, CloseUp]:
    """Return the skin of each small or pale face that has any, and of small spots that the `whole` view takes for skin.

    Those are hands, and the faces that the finder misses. The faces come last.
    """
    wanted = [(face, _FACE) for face in faces if is_small(face, picture)]
    if not is_portrait(picture, faces):
        spots = (each for each in _skin_spots(picture, whole.logits) if is_small(each[0], picture))
        wanted += [each for each in spots if not any(each[0].overlaps(face) for face in faces)]
    skins = {
        face: _look_closely(picture, face, trust, view_of) for face, trust in reversed(wanted[: _TUNING.most_faces])
    }
    large = (face for face in faces if not is_small(face, picture))
    skins |= {face: _skin(picture, face, _LARGE_FACE, Bounds.of(picture.pixels), whole) for face in large}
    return {face: skin for face, skin in skins.items() if skin}


def _skin_spots(picture: Picture, logits: Tensor) -> Iterator[tuple[Frame, _Trust]]:
    skin = skin_probability(logits)
    cell_width, cell_height = np.divide(picture.size, skin.shape[::-1]).tolist()
    for row, column, sigma in blob_log(skin, *_TUNING.spot_sigmas, 5, _TUNING.spot_contrast).tolist():
        if (side := _FRAME_PER_SIGMA * sigma * cell_width) >= _TUNING.least_spot_pixels:
            frame = Frame((column + 0.5) * cell_width, (row + 0.5) * cell_height - _BELOW_EYES * side, side)
            yield frame, _CLEAR_SPOT if skin[int(row), int(column)] > _TUNING.clear_spot else _FAINT_SPOT


def _look_closely(picture: Picture, face: Frame, trust: _Trust, view_of: Callable[[Picture], View]) -> CloseUp | None:
    bounds = face.bounds(_TUNING.crop).clipped(Bounds.of(picture.pixels))
    if min(bounds.width, bounds.height) < face.side / 2:
        return None
    return _skin(picture, face, trust, bounds, view_of(Picture(picture.pixels[bounds.slices], None, picture.profile)))


def _skin(picture: Picture, face: Frame, trust: _Trust, bounds: Bounds, view: View) -> CloseUp | None:
    """Return the skin in a frame, given a view of `bounds`, or None if the model sees none there."""
    logits, patches, affinity = view
    size = grid_size(bounds, _CELLS**2)
    skin, lightness = cv2.resize(skin_probability(logits), size), lightness_in(picture, bounds, size)
    across, down = np.ogrid[: size[0], : size[1]]

    def oval(below_eyes: float) -> np.ndarray:
        x, y = to_cells((face.x, face.y + below_eyes * face.side), bounds, size)
        cells = np.hypot((across + 0.5 - x) / _TUNING.head[0], (down + 0.5 - y) / _TUNING.head[1]).T
        return cells * bounds.width / size[0] / face.side

    radius = oval(_BELOW_EYES)
    core = np.exp(-np.square(radius / 0.35)) * (skin**2 + 1e-6)
    on_face, around = np.average(skin, weights=core), np.average(skin, weights=(radius > 1.3) + 1e-9)
    if on_face < max(trust.least_skin, trust.standing_out * around):
        return None

    # The probability of skin is a blur round the face. Its features and its lightness say where the face ends.
    features = from_batch(functional.normalize(patches, dim=1))
    typical = np.tensordot(cv2.resize(core, features.shape[1::-1], interpolation=cv2.INTER_AREA), features)
    likeness = cv2.resize(features @ (typical / np.linalg.norm(typical)), size)
    toned = skin_toned(lightness, core)
    is_like = np.interp(likeness, trust.likeness, (0, 1)) * toned
    weight = is_like * np.interp(radius, (0.85, 1.2), (1, 0)) * np.interp(skin / on_face, (0.35, 0.7), (0, 1))
    bonus, bare = trust.bonus, np.zeros_like(weight)
    if trust is _LARGE_FACE:  # The photo's own colours show lips and beard better, if they have skin at all.
        paleness = np.interp(on_face, _TUNING.pale_face, (1, 0))
        weight *= paleness
        bare = (1 - paleness) * lost_scalp(oval, skin / on_face, toned, lightness, features)
        bonus += max(np.log(_TUNING.pale_face[0] / on_face), 0)
    chroma = cv2.resize(skin_chroma(logits, bonus, trust.most_chroma), size)
    head = None
    if trust is _FACE:
        bare = is_like * np.interp(oval(0), _TUNING.bare, (1, 0))
        if affinity is not None:
            objects = functional.normalize(patches[:, WIDTH:], dim=1)
            frame = Frame(face.x - bounds.left, face.y - bounds.top, face.side)
            head = cv2.resize(head_shares(objects, affinity, [frame], (bounds.width, bounds.height)), size)
    missed = (bare - weight).clip(0)
    cheeks, weight = np.average(chroma, (0, 1), core), weight + missed
    if trust is _LARGE_FACE:
        cheeks *= _TUNING.scalp_strength
    chroma = (chroma + (missed / weight.clip(1e-6))[..., None] * (cheeks - chroma)).astype(np.float32)
    return CloseUp(bounds, chroma, weight.astype(np.float32), trust in (_FACE, _CLEAR_SPOT), head)


def skin_toned(lightness: np.ndarray, core: np.ndarray) -> np.ndarray:
    """Return how far, from 0 to 1, each L* is that of the skin which the weights in `core` pick out."""
    return np.interp((lightness + 16) / (np.average(lightness, weights=core) + 16), _TUNING.tones, (0, 1, 1, 0))


def skin_chroma(logits: Tensor, bonus: float, most_chroma: float) -> np.ndarray:
    """Return ab (h, w, 2), with skin colours likelier by `bonus` in log odds."""
    chroma = from_batch(decode_chroma(logits + bonus * _skin_bins()[:, None, None]))
    return chroma / (np.linalg.norm(chroma, axis=2, keepdims=True) / most_chroma).clip(1)


def _skin_bins() -> Tensor:
    """Skin of every tone lies in this wedge of ab. What tells dark from light is the scan's own lightness."""
    a, b = bin_colors(CPU).T
    return (a > 6) & (a < 30) & (b > 6) & (b < 40) & (b > 0.6 * a)


def skin_probability(logits: Tensor) -> np.ndarray:
    """Return the probability (h, w) of a skin colour, given logits (1, 256, h, w)."""
    return logits[0].softmax(0)[_skin_bins()].sum(0).numpy()
