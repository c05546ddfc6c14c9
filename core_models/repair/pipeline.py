"""From a photo of any size and a mask to the repaired photo."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.catalog import find_model
from core_models.device import choose_device, from_batch, to_batch
from core_models.errors import InputError
from core_models.imaging import Picture
from core_models.imaging.picture import as_float, quantise
from core_models.imaging.xmp import ALTERED_PHOTO, marked
from core_models.progress import Progress, part_of, unwatched
from core_models.repair.blending import add_grain, join_at_edge, keep_toning, surround_of
from core_models.repair.faces import find_faces
from core_models.repair.fill import shrink_known, smooth_fill
from core_models.repair.frame import Frame
from core_models.repair.network import STRIDE, RepairNetwork
from core_models.repair.region_net import RegionNet
from core_models.repair.symmetry import borrow_other_eye
from core_models.weights import load_weights

_KNOWN_SHARE = 0.5
_FACE_CONTEXT = 1.25
_SMALL_FACE = 2.6
"""Up to this many times the network's frame, a face's thin scratches lose nothing by being filled with the face."""
_DEEPEST_HOLE = 14
"""In the network's pixels. A hole whose middle is farther than this from sound pixels is filled at a smaller scale."""
_TILE, _TILE_CONTEXT = 96, 32


@dataclass(frozen=True, eq=False)
class _Patch:
    """One run of the generator."""

    window: Bounds
    target: np.ndarray
    """The pixels of the window to fill, if they are still open."""
    scale: float
    face: Frame | None = None


class Repairer:
    def __init__(self, model: str | Path | None = None, device: str = "auto") -> None:
        self.model = find_model("repair", model)
        self.device = choose_device(device)
        network = load_weights(self.model.path, (RepairNetwork, RegionNet), self.device)
        assert isinstance(network, RepairNetwork | RegionNet)
        self._network = network
        if not isinstance(network, RepairNetwork):  # The paper's network expects its faces to be found for it.
            network = load_weights(find_model("repair").path, [RepairNetwork], self.device)
        self._finder = network.finder

    def find_faces(
        self, picture: Picture, hole: np.ndarray, progress: Progress = unwatched, area: Bounds | None = None
    ) -> list[Frame]:
        """The faces that reach into `area`: by default the hole's box, or the whole photo if there is no hole."""
        area = area or Bounds.around(hole) or Bounds.of(hole)
        return find_faces(self._finder, self.device, picture.pixels, hole, area, progress)

    def repair(
        self, picture: Picture, hole: np.ndarray, faces: Sequence[Frame] | None = None, progress: Progress = unwatched
    ) -> Picture:
        """Fill where the boolean (H, W) `hole` is True. Every other pixel, the alpha and the profile stay as they are.

        `faces` replaces the search for faces; an empty list means that there are none.
        """
        if hole.dtype != bool or hole.shape != picture.pixels.shape[:2]:
            raise ValueError(f"expected a boolean hole of shape {picture.pixels.shape[:2]}")
        if hole.all():
            raise InputError("The mask covers the whole photo, which leaves nothing to repair it from.")
        if (damage := Bounds.around(hole)) is None:
            return picture
        if faces is None:
            faces = self.find_faces(picture, hole, part_of(progress, 0, 0.2))
        pixels, still_open = picture.pixels.copy(), hole.copy()
        total, done = np.count_nonzero(hole), 0
        for patch in self._plan(still_open, damage, faces):
            progress(0.2 + 0.8 * done / total)
            done += self._fill(pixels, still_open, hole, patch)
        return replace(
            picture, pixels=pixels, metadata=marked(picture.metadata, "repaired", self.model.name, ALTERED_PHOTO)
        )

    def _plan(self, still_open: np.ndarray, damage: Bounds, faces: Sequence[Frame]) -> Iterator[_Patch]:
        """Faces first, then what is left from the widest holes down to scratches, which get full resolution."""
        whole = Bounds.of(still_open)
        for face in faces:
            if not (window := face.bounds(_FACE_CONTEXT).clipped(whole)).is_empty:
                yield self._face_patch(still_open, window, face, faces)
        area = damage.grown(1).clipped(whole)
        while (deepest := _depth(still_open[area.slices]).max()) > 0:
            shrink = 2 ** int(max(np.ceil(np.log2(deepest / _DEEPEST_HOLE)), 0))
            wanted = np.zeros_like(still_open)
            wanted[area.slices] = _wider_than(still_open[area.slices], _DEEPEST_HOLE * (shrink // 2))
            for tile in area.tiles(_TILE * shrink, _TILE * shrink):
                if wanted[tile.slices].any():
                    window = tile.grown(_TILE_CONTEXT * shrink).clipped(whole)
                    target = np.zeros((window.height, window.width), bool)
                    target[tile.inside(window).slices] = wanted[tile.slices]
                    yield _Patch(window, target, 1 / shrink)

    def _face_patch(self, still_open: np.ndarray, window: Bounds, face: Frame, faces: Sequence[Frame]) -> _Patch:
        scale = self._network.config.frame / face.side
        target = _wider_than(still_open[window.slices], 0 if scale > 1 / _SMALL_FACE else 1.5 / scale)
        rows, columns = np.ogrid[window.slices]

        def distance(frame: Frame) -> np.ndarray:
            return np.maximum(np.abs(columns - frame.x), np.abs(rows - frame.y)) / frame.side

        target &= distance(face) < 0.56
        for other in faces:
            if not other.bounds(_FACE_CONTEXT).clipped(window).is_empty:
                target &= distance(face) <= distance(other)
        return _Patch(window, target, scale, face)

    def _fill(self, pixels: np.ndarray, still_open: np.ndarray, masked: np.ndarray, patch: _Patch) -> int:
        window = patch.window.slices
        hole = np.ascontiguousarray(still_open[window])
        target = patch.target & hole
        if not target.any():
            return 0
        image = as_float(pixels[window])
        fill = join_at_edge(self._generate(image, hole, patch), image, hole)
        if face := patch.face:
            fill = borrow_other_eye(
                fill, image, hole, Frame(face.x - patch.window.left, face.y - patch.window.top, face.side)
            )
        rng = np.random.default_rng(patch.window)
        fill = add_grain(fill, surround_of(target, np.ascontiguousarray(masked[window])), patch.scale, rng)
        pixels[window][target] = quantise(keep_toning(fill, image, ~masked[window])[target], pixels.dtype)
        still_open[window][target] = False
        return int(target.sum())

    def _generate(self, image: np.ndarray, hole: np.ndarray, patch: _Patch) -> np.ndarray:
        window = patch.window
        width, height = (max(round(side * patch.scale / STRIDE), 1) * STRIDE for side in (window.width, window.height))
        small, known = shrink_known(image, hole, (width, height))
        small_hole = known < _KNOWN_SHARE
        filled = to_batch(smooth_fill(small, small_hole), self.device).expand(-1, 3, -1, -1)
        mask = to_batch(small_hole, self.device)
        face = patch.face or Frame(0, 0, 0)
        x, y = (face.x - window.left) * width / window.width, (face.y - window.top) * height / window.height
        frames = filled.new_tensor([[x, y, face.side * patch.scale], [width - x, y, face.side * patch.scale]])
        # The mean with the mirrored view is steadier than either.
        fill = self._network.fill
        both = fill(filled, mask, frames[:1]) + fill(filled.flip(3), mask.flip(3), frames[1:]).flip(3)
        result = from_batch(both / 2)
        result = result if image.shape[2] == 3 else result.mean(2)
        method = cv2.INTER_CUBIC if patch.scale <= 1 else cv2.INTER_AREA
        return np.atleast_3d(cv2.resize(result, (window.width, window.height), interpolation=method))


def _depth(hole: np.ndarray) -> np.ndarray:
    return cv2.distanceTransform(np.ascontiguousarray(hole).view(np.uint8), cv2.DIST_L2, 3)


def _wider_than(hole: np.ndarray, radius: float) -> np.ndarray:
    """The parts of the hole that a disc of this radius fits into, and their ragged edges."""
    if not radius:
        return hole.copy()
    return hole & (_depth(_depth(hole) <= radius) <= 1.5 * radius)
