"""A second look at each small face, which the whole photo shows in less than a patch."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
import torch
from skimage.feature import blob_log
from torch import Tensor
from torch.nn import functional

from core_models.bounds import Bounds
from core_models.catalog import find_model
from core_models.colorize.encoder import WIDTH
from core_models.colorize.head import bin_colors, decode_chroma
from core_models.colorize.heads import head_shares
from core_models.colorize.prediction import CloseUp
from core_models.colorize.regions.mask import grid_size, lightness_in, to_cells
from core_models.imaging import Picture
from core_models.repair import inpainting
from core_models.repair.faces import find_upright_faces
from core_models.repair.frame import Frame
from core_models.runtime.device import CPU, from_batch


@dataclass(frozen=True)
class _Tuning:
    """Chosen on old family groups and on scenes without people. Lengths with no unit are in sides of a frame."""

    quick_side: int = 400
    """The photo is searched at this size first."""
    large_face: float = 0.3
    """A frame wider than this share of the photo's shorter side needs no second look, and marks a portrait."""
    search_side: int = 1500
    tile_side: int = 640
    """The finder looks for its smallest faces only in an area of about this size."""
    least_backing: float = 1.2
    """Far less than Repair asks: what is no face gets no skin from the head, and is dropped then."""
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


class FaceFinder:
    """The network that the bundled Repair model finds faces with."""

    def __init__(self, device: torch.device) -> None:
        self._device, self._finder = device, inpainting.load(find_model("repair").path, device).finder

    def faces(self, picture: Picture) -> list[Frame]:
        faces = self._search(picture, _TUNING.quick_side)
        if max(picture.size) > _TUNING.quick_side and not is_portrait(picture, faces):
            return self._search(picture, _TUNING.search_side)
        return faces

    def _search(self, picture: Picture, longest: int) -> list[Frame]:
        small = Picture(picture.reduced, None, picture.profile).shrunk(longest)
        zoom, faces = picture.size[0] / small.size[0], list[Frame]()
        tile_size = (-(-side // -(-side // _TUNING.tile_side)) for side in small.size)
        for tile in Bounds.of(small.pixels).tiles(*tile_size):
            found = find_upright_faces(self._finder, self._device, small, tile, _TUNING.least_backing)
            faces += [face for face in found if not any(face.overlaps(other) for other in faces)]
        return [Frame(zoom * face.x, zoom * face.y, zoom * face.side) for face in faces]


def is_portrait(picture: Picture, faces: list[Frame]) -> bool:
    return not all(_is_small(face, picture) for face in faces)


def _is_small(face: Frame, picture: Picture) -> bool:
    return face.side < _TUNING.large_face * min(picture.size)


def close_ups(
    picture: Picture, faces: list[Frame], whole: View, view_of: Callable[[Picture], View]
) -> tuple[CloseUp, ...]:
    """Return the skin of each small or pale face, and of small spots that the `whole` view takes for skin.

    Those are hands, and the faces that the finder misses. The faces come last.
    """
    wanted = [(face, _FACE) for face in faces if _is_small(face, picture)]
    if not is_portrait(picture, faces):
        spots = (each for each in _skin_spots(picture, whole.logits) if _is_small(each[0], picture))
        wanted += [each for each in spots if not any(each[0].overlaps(face) for face in faces)]
    small = [_look_closely(picture, frame, trust, view_of) for frame, trust in reversed(wanted[: _TUNING.most_faces])]
    large = (face for face in faces if not _is_small(face, picture))
    return tuple(
        filter(None, [*small, *(_skin(picture, face, _LARGE_FACE, Bounds.of(picture.pixels), whole) for face in large)])
    )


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
    tone = np.average(lightness, weights=core)
    is_like = np.interp(likeness, trust.likeness, (0, 1))
    is_like *= np.interp((lightness + 16) / (tone + 16), _TUNING.tones, (0, 1, 1, 0))
    weight = is_like * np.interp(radius, (0.85, 1.2), (1, 0)) * np.interp(skin / on_face, (0.35, 0.7), (0, 1))
    bonus = trust.bonus
    if trust is _LARGE_FACE:  # The photo's own colours show lips and beard better, if they have skin at all.
        weight *= np.interp(on_face, _TUNING.pale_face, (1, 0))
        bonus += max(np.log(_TUNING.pale_face[0] / on_face), 0)
    chroma = cv2.resize(from_batch(decode_chroma(logits + bonus * _skin_bins()[:, None, None])), size)
    chroma = chroma / (np.linalg.norm(chroma, axis=2, keepdims=True) / trust.most_chroma).clip(1)
    head = None
    if trust is _FACE:
        bare = is_like * np.interp(oval(0), _TUNING.bare, (1, 0))
        missed = (bare - weight).clip(0)
        cheeks, weight = np.average(chroma, (0, 1), core), weight + missed
        chroma = (chroma + (missed / weight.clip(1e-6))[..., None] * (cheeks - chroma)).astype(np.float32)
        if affinity is not None:
            objects = functional.normalize(patches[:, WIDTH:], dim=1)
            frame = Frame(face.x - bounds.left, face.y - bounds.top, face.side)
            head = cv2.resize(head_shares(objects, affinity, [frame], (bounds.width, bounds.height)), size)
    return CloseUp(bounds, chroma, weight.astype(np.float32), trust in (_FACE, _CLEAR_SPOT), head)


def _skin_bins() -> Tensor:
    """Skin of every tone lies in this wedge of ab. What tells dark from light is the scan's own lightness."""
    a, b = bin_colors(CPU).T
    return (a > 6) & (a < 30) & (b > 6) & (b < 40) & (b > 0.6 * a)


def skin_probability(logits: Tensor) -> np.ndarray:
    """Return the probability (h, w) of a skin colour, given logits (1, 256, h, w)."""
    return logits[0].softmax(0)[_skin_bins()].sum(0).numpy()
