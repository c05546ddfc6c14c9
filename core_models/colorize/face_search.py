"""Finding the faces that need skin, with the network that the bundled Repair model finds them with."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import nn
from torch.nn.utils import fuse_conv_bn_eval

from core_models.bounds import Bounds
from core_models.imaging import Picture
from core_models.repair.faces import FRAME_SIDES, find_upright_faces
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
        faces = self._search(picture, _TUNING.quick_side, FRAME_SIDES, _TUNING.least_backing)
        if max(picture.size) > _TUNING.quick_side and not is_portrait(picture, faces):
            faces = self._search(picture, _TUNING.search_side, FRAME_SIDES, _TUNING.least_backing)
        return [face for face in faces if not any(_is_worn(face, other) for other in faces)]

    def distant_faces(self, picture: Picture, known: Sequence[Frame]) -> list[Frame]:
        """Return guesses at further faces, which are too small for `faces`."""
        found = self._search(picture, _TUNING.search_side, _TUNING.distant_sides, _TUNING.least_distant_backing)
        return [face for face in found if not any(face.overlaps(other) or _is_worn(face, other) for other in known)]

    def _search(self, picture: Picture, longest: int, sides: Sequence[float], least_backing: float) -> list[Frame]:
        small = Picture(picture.reduced, None, picture.profile).shrunk(longest)
        zoom, faces = picture.size[0] / small.size[0], list[Frame]()
        widest = round(_TUNING.tile_side * sides[0])
        tile_size = (-(-side // -(-side // widest)) for side in small.size)
        for tile in Bounds.of(small.pixels).tiles(*tile_size):
            with quick_precision(self._device):
                found = find_upright_faces(self._finder, self._device, small, tile, sides, least_backing)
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
