"""Finding the faces that need skin, with the network that the bundled Repair model finds them with."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import torch
from torch import nn
from torch.nn.utils import fuse_conv_bn_eval

from core_models.imaging import Picture
from core_models.repair.faces import FRAME_SIDES, UprightSearch
from core_models.repair.frame import Frame
from core_models.repair.inpainting import bundled_finder
from core_models.runtime.device import quick_precision, quickest_float


@dataclass(frozen=True)
class _Tuning:
    """Chosen on old family groups, on scenes without people, and on training photos shrunk into scenes."""

    quick_side: int = 400
    """The photo is searched at this size first."""
    large_face: float = 0.3
    """A frame wider than this share of the photo's shorter side needs no second look, and marks a portrait."""
    search_side: int = 1500
    tile_side: int = 16
    """The finder looks for a face only in an area of about this many times its frame's side."""
    least_backing: float = 1.2
    """Far less than Repair asks: what is no face gets no skin from the head, and is dropped then."""
    giant: float = 2.2
    usual_face: float = 1.4
    """In a group, a frame over the first times the median gives way to one within it that is under the second."""
    distant_sides: tuple[int, ...] = (25, 32)
    """The frames, in pixels, of faces down a street."""
    least_distant_backing: float = 0.3


_TUNING = _Tuning()


class FaceFinder:
    def __init__(self, device: torch.device) -> None:
        self._device, self._finder = device, bundled_finder(device)
        for block in self._finder.body:
            if isinstance(block, nn.Sequential):
                convolution, norm, _ = block
                assert isinstance(convolution, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d)
                block[0], block[1] = fuse_conv_bn_eval(convolution, norm), nn.Identity()
        self._finder.to(quickest_float(device))

    def faces(self, picture: Picture) -> list[Frame]:
        faces = self._search(picture, self._reduced(picture, _TUNING.quick_side), FRAME_SIDES, _TUNING.least_backing)
        if max(picture.size) > _TUNING.quick_side and not is_portrait(picture, faces):
            close = self._reduced(picture, _TUNING.search_side)
            faces = self._search(picture, close, FRAME_SIDES, _TUNING.least_backing)
            faces = self._without_giants(picture, close, faces)
        if is_portrait(picture, faces):
            return [face for face in faces if not any(_is_worn(face, other) for other in faces)]
        return faces

    def distant_faces(self, picture: Picture, known: Sequence[Frame]) -> list[Frame]:
        """Return guesses at further faces, which are too small for `faces`."""
        close = self._reduced(picture, _TUNING.search_side)
        found = self._search(picture, close, _TUNING.distant_sides, _TUNING.least_distant_backing)
        return [face for face in found if not any(face.overlaps(other) or _is_worn(face, other) for other in known)]

    def _without_giants(self, picture: Picture, close: UprightSearch, faces: list[Frame]) -> list[Frame]:
        """A hat, a face and a blouse can pass for one large face, which hides the true one in its middle."""
        if len(faces) < 3:
            return faces
        usual = median(face.side for face in faces)
        if not (giants := [face for face in faces if face.side > _TUNING.giant * usual]):
            return faces
        largest = _TUNING.usual_face * usual * min(_TUNING.search_side / max(picture.size), 1)
        sides = [side for side in FRAME_SIDES if side < largest] or FRAME_SIDES[:1]
        again = self._search(picture, close, sides, _TUNING.least_backing)
        hidden = {giant: face for giant in giants for face in again if face.overlaps(giant)}
        return list(dict.fromkeys(hidden.get(face, face) for face in faces))

    def _reduced(self, picture: Picture, longest: int) -> UprightSearch:
        small = Picture(picture.reduced, None, picture.profile).shrunk(longest)
        return UprightSearch(self._finder, self._device, small)

    def _search(
        self, picture: Picture, small: UprightSearch, sides: Sequence[float], least_backing: float
    ) -> list[Frame]:
        zoom, faces = picture.size[0] / small.bounds.width, list[Frame]()
        widest = round(_TUNING.tile_side * sides[0])
        tile_size = (-(-side // -(-side // widest)) for side in small.bounds[2:])
        for tile in small.bounds.tiles(*tile_size):
            with quick_precision(self._device):
                found = small.faces(tile, sides, least_backing)
            faces += [face for face in found if not any(map(face.overlaps, faces))]
        return [Frame(zoom * face.x, zoom * face.y, zoom * face.side) for face in faces]


def _is_worn(guess: Frame, face: Frame) -> bool:
    """What seems a face on someone's chest is a brooch or a badge, if it is far smaller than a baby's."""
    is_on_chest = abs(guess.x - face.x) < 0.6 * face.side and 0 < guess.y - face.y < 2 * face.side
    return is_on_chest and guess.side < 0.45 * face.side


def is_portrait(picture: Picture, faces: Sequence[Frame]) -> bool:
    return not all(is_small(face, picture) for face in faces)


def is_small(face: Frame, picture: Picture) -> bool:
    return face.side < _TUNING.large_face * min(picture.size)
