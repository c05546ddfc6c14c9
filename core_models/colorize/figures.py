"""A look at each few figures of a scene, for their hands and for the faces that the finder misses."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import torch
from skimage.feature import peak_local_max
from torch.nn import functional

from core_models.bounds import Bounds
from core_models.colorize.close_ups import View, skin_chroma, skin_probability, skin_toned
from core_models.colorize.encoder import WIDTH
from core_models.colorize.pooling import upsampled
from core_models.colorize.prediction import CloseUp
from core_models.colorize.regions.mask import box_around, grid_size, lightness_in, resampled, to_cells
from core_models.imaging import Picture
from core_models.imaging.filters import disc
from core_models.repair.frame import Frame
from core_models.runtime.device import from_batch


@dataclass(frozen=True)
class _Tuning:
    """Chosen on training photos shrunk into scenes. Lengths with no unit are in sides of a face's frame."""

    body: tuple[float, float, float, float] = (-1.1, -0.6, 1.1, 3.7)
    """Where a person's hands can be, from between the eyes."""
    look: float = 6
    least_look: int = 260
    """In pixels. A narrower look has no more to show."""
    widest_look: float = 0.6
    """As a share of the photo's side. The scene's own view shows as much as a wider one."""
    coarser: float = 1.4
    """A look serves any figure for which it is no more than this many times too wide."""
    most_looks: int = 12
    kin: float = 0.55
    """A patch that has this cosine with the known heads is looked at too."""
    least_peak: float = 0.3
    """The least probability of skin in a spot."""
    standing_out: float = 2.2
    """It must be this many times that of the ground round it. Sand and wood have the colour of skin all over."""
    ground: int = 7
    """The radius of the widest spot, in cells."""
    edge: tuple[float, float] = (0.3, 0.65)
    """A spot's skin fades in between these shares of the way from the ground's probability to its peak."""
    largest: float = 0.3
    """A spot that covers more frames than this is a bag or a jacket, unless it is clear."""
    clear_spot: float = 0.55
    bonus: float = 2
    most_chroma: float = 18


_TUNING = _Tuning()
_CELLS = 64**2


def bare_skin(
    picture: Picture, faces: Sequence[Frame], whole: View, view_of: Callable[[Picture], View]
) -> Iterator[CloseUp]:
    """Yield the skin round the `faces` and round what resembles them in the `whole` view, but not their own."""
    for look in _looks(picture, [*faces, *_kin(picture, faces, whole)])[: _TUNING.most_looks]:
        yield from _spots(picture, look, view_of(Picture(picture.pixels[look.slices], None, picture.profile)), faces)


def _kin(picture: Picture, faces: Sequence[Frame], whole: View) -> Iterator[Frame]:
    """Yield the places that look like a known head, each with the size of the one that it is most like."""
    if not faces:
        return
    features = from_batch(functional.normalize(whole.patches[:, WIDTH:], dim=1))
    size = np.array(features.shape[1::-1])
    cells = to_cells(np.array([(face.x, face.y) for face in faces]), Bounds.of(picture.pixels), size.tolist())
    columns, rows = cells.astype(int).clip(0, size - 1).T
    likeness = features @ features[rows, columns].T
    for row, column in peak_local_max(likeness.max(2), 1, _TUNING.kin, exclude_border=False):
        x, y = (np.array([column, row]) + 0.5) * picture.size / size
        yield Frame(x, y, faces[likeness[row, column].argmax()].side)


def _looks(picture: Picture, faces: Sequence[Frame]) -> list[Bounds]:
    """Return few squares that hold all the figures, those of the earlier faces first."""
    whole, looks, waiting = Bounds.of(picture.pixels), [], []
    for face in faces:
        corners = np.reshape(_TUNING.body, (2, 2)) * face.side + (face.x, face.y)
        body, side = box_around(corners, 0).clipped(whole), round(max(_TUNING.look * face.side, _TUNING.least_look))
        if side < _TUNING.widest_look * np.sqrt(np.prod(picture.size)) and not body.is_empty:
            waiting.append((body, side))
    while waiting:
        (group, side), *others = waiting
        waiting = []
        for body, own_side in sorted(others, key=lambda each: _length(group.joined(each[0]))):
            if side <= _TUNING.coarser * own_side and _length(group.joined(body)) <= side:
                group = group.joined(body)
            else:
                waiting.append((body, own_side))
        waiting.sort(key=others.index)
        corner = np.reshape(group, (2, 2)).mean(0).astype(int) - side // 2
        left, top = np.minimum(corner, np.subtract(picture.size, side)).clip(0).tolist()
        looks.append(Bounds(left, top, left + side, top + side).clipped(whole))
    return looks


def _length(bounds: Bounds) -> int:
    return max(bounds.width, bounds.height)


def _spots(picture: Picture, look: Bounds, view: View, faces: Sequence[Frame]) -> Iterator[CloseUp]:
    skin = skin_probability(view.logits)
    if view.affinity is None:
        skin = cv2.resize(skin, None, fx=2, fy=2)
    else:
        skin = upsampled(torch.from_numpy(skin)[None, None], view.affinity)[0, 0].numpy()
    ground = cv2.morphologyEx(skin, cv2.MORPH_OPEN, disc(_TUNING.ground))
    chroma = skin_chroma(view.logits, _TUNING.bonus, _TUNING.most_chroma)
    cell = np.divide((look.width, look.height), skin.shape[::-1])
    is_peak = (skin > _TUNING.least_peak) & (skin > _TUNING.standing_out * ground)
    taken = np.zeros(skin.shape, bool)
    for row, column in sorted(np.argwhere(is_peak).tolist(), key=lambda at: -skin[tuple(at)]):
        if taken[row, column]:
            continue
        peak = skin[row, column]
        share = np.interp((skin - ground) / (peak - ground[row, column]), _TUNING.edge, (0, 1)) * ~taken
        pieces = cv2.connectedComponents((share > 0).astype(np.uint8))[1]
        taken |= (spot := pieces == pieces[row, column])
        x, y = (np.array([column, row]) + 0.5) * cell + look[:2]
        distance, side = min((np.hypot(x - face.x, y - face.y), face.side) for face in faces)
        is_clear = bool(peak > _TUNING.clear_spot)
        if distance < side / 2 or not (is_clear or share[spot].sum() * cell.prod() < _TUNING.largest * side**2):
            continue
        bounds = box_around(np.argwhere(spot)[:, ::-1] * cell + look[:2], 3 * cell.max()).clipped(look)
        size = grid_size(bounds, _CELLS)
        weight, lightness = (
            resampled((share * spot).astype(np.float32), look, bounds, size),
            lightness_in(picture, bounds, size),
        )
        weight *= skin_toned(lightness, resampled(skin * spot, look, bounds, size) ** 4 + 1e-12)
        yield CloseUp(bounds, resampled(chroma, look, bounds, size), weight, is_clear)
