"""From a photo of any size and a mask to the repaired photo."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.errors import InputError
from core_models.imaging import Picture
from core_models.imaging.picture import as_float, quantise
from core_models.imaging.profiles import display_exponent
from core_models.imaging.xmp import ALTERED_PHOTO, marked
from core_models.progress import Progress, no_progress, part_of
from core_models.repair.blending import add_grain, join_at_edge, keep_toning, surround_of
from core_models.repair.edges.drawing import continue_edges
from core_models.repair.faces import find_faces, with_landmarks
from core_models.repair.features.choices import Choices, Feature, face_unit, feature_cores, lost_features
from core_models.repair.features.crops import UNIT, crop_bounds, preview_bounds
from core_models.repair.features.painter import FeaturePainter
from core_models.repair.fill import smooth_fill
from core_models.repair.frame import Frame, turn_point
from core_models.repair.inpainting import RepairModel
from core_models.repair.network import STRIDE
from core_models.repair.texture import add_texture, copy_patches
from core_models.runtime.pipeline import Pipeline, Warn, log_warning


@dataclass(frozen=True)
class _Planning:
    """How a mask is shared out among runs of the generator. The sizes follow those that it was trained at."""

    face_context: float = 1.25
    """A face's window is this many times its frame."""
    face_reach: float = 0.56
    """A face's run fills the pixels within this share of its side from its centre."""
    small_face: float = 2.6
    """Up to this many times the network's frame, a face's thin scratches lose nothing by being filled with the face."""
    deepest_hole: int = 14
    """In the network's pixels. A hole whose middle is farther from sound pixels is filled at a smaller scale."""
    tile: int = 96
    """The side of what one run fills outside faces, in the network's pixels."""
    tile_context: int = 32
    """What it sees around that."""
    enlarged_below: float = 0.7
    """A feature drawn at less than this scale lacks the scan's finest detail."""
    grain_reach: int = 48
    """How far around a drawn feature its grain is measured."""


_PLANNING = _Planning()


@dataclass(frozen=True, eq=False)
class _Patch:
    """One run of the generator."""

    window: Bounds
    target: np.ndarray
    """The pixels of the window to fill, if they are still open."""
    scale: float
    face: Frame | None = None
    choices: Mapping[Feature, int] = field(default_factory=dict)


class Repairer(Pipeline[RepairModel]):
    """`model` fills holes, and `feature_model` draws lost eyes, noses and mouths over its fill."""

    def __init__(
        self,
        model: str | Path | None = None,
        device: str = "auto",
        warn: Warn = log_warning,
        feature_model: str | Path | None = None,
    ) -> None:
        super().__init__("repair", model, device, warn)
        self.painter = FeaturePainter(feature_model, str(self.device), warn) if self._loaded.leaves_features else None

    def find_faces(
        self, picture: Picture, hole: np.ndarray, progress: Progress = no_progress, area: Bounds | None = None
    ) -> list[Frame]:
        """The faces that reach into `area`: by default the hole's box, or the whole photo if there is no hole."""
        area = area or Bounds.around(hole) or Bounds.of(hole)
        return self._within_memory(lambda: find_faces(self._loaded.finder, self.device, picture, hole, area, progress))

    def with_landmarks(self, picture: Picture, hole: np.ndarray, face: Frame) -> Frame:
        """Return a frame that a caller drew, with its face's landmarks if it had none and they can be told."""
        return self._within_memory(lambda: with_landmarks(self.device, picture, hole, face))

    def repair(
        self,
        picture: Picture,
        hole: np.ndarray,
        faces: Sequence[Frame] | None = None,
        progress: Progress = no_progress,
        seed: int = 0,
        choices: Choices | None = None,
    ) -> Picture:
        """Fill where the boolean (H, W) `hole` is True. Every other pixel, the alpha and the profile stay as they are.

        `faces` replaces the search for faces; an empty list means that there are none. To learn whether any was
        found, call `find_faces` first and pass its result, which costs no more. `seed` picks the grain, and each lost
        feature's candidate unless `choices` names another.
        """
        if (damage := _box_of(hole, picture)) is None:
            return picture
        if faces is None:
            faces = self.find_faces(picture, hole, part_of(progress, 0, 0.2), damage)
        faces = [self.with_landmarks(picture, hole, face) for face in faces]
        pixels = self.fill(picture, hole, faces, progress, seed, choices, picture.pixels.copy())
        metadata = marked(picture.metadata, "repaired", self.made_by(hole, faces), ALTERED_PHOTO)
        return replace(picture, pixels=pixels, metadata=metadata)

    def fill(
        self,
        picture: Picture,
        hole: np.ndarray,
        faces: Sequence[Frame],
        progress: Progress = no_progress,
        seed: int = 0,
        choices: Choices | None = None,
        out: np.ndarray | None = None,
    ) -> np.ndarray:
        """Return `out`, or else zeros, with `repair`'s pixels in the hole. `faces` have been through `with_landmarks`.

        Memory that is never written costs nothing, so this spares a huge scan its copy.
        """
        fill = np.zeros(picture.pixels.shape, picture.pixels.dtype) if out is None else out
        if (damage := _box_of(hole, picture)) is None:
            return fill
        still_open = np.zeros(hole.shape, bool)
        still_open[damage.slices] = hole[damage.slices]
        total, done = np.count_nonzero(hole[damage.slices]), 0
        for patch in self._plan(still_open, damage, faces, seed, choices or {}):
            progress(0.2 + 0.8 * done / total)
            done += self._fill_patch(picture, fill, still_open, hole, patch, seed)
        return fill

    def made_by(self, hole: np.ndarray, faces: Sequence[Frame]) -> str:
        """Return the names of the models that a repair of this hole is to be credited to."""
        if self.painter and any(lost_features(face, hole) for face in faces):
            return f"{self.model.name} and {self.painter.model.name}"
        return self.model.name

    def candidates(
        self,
        picture: Picture,
        hole: np.ndarray,
        faces: Sequence[Frame],
        index: int,
        feature: Feature,
        wanted: Iterable[int],
        seed: int = 0,
        choices: Choices | None = None,
    ) -> Iterator[tuple[Bounds, Picture]]:
        """For each wanted choice, yield the box round this feature of `faces[index]`, and what `repair` puts there.

        The box of an eye holds both eyes.
        """
        faces = [self.with_landmarks(picture, hole, face) for face in faces]
        window = faces[index].bounds(_PLANNING.face_context).clipped(Bounds.of(hole))
        points = faces[index].points - 0.5
        box = crop_bounds(points, feature).joined(preview_bounds(points, feature)).clipped(window)
        part = Picture(picture.pixels[window.slices], profile=picture.profile)
        moved = [_moved(face, window) for face in faces]
        for choice in wanted:
            chosen = {**(choices or {}), (index, feature): choice}
            repaired = self.repair(part, hole[window.slices], moved, seed=seed, choices=chosen)
            yield box, replace(part, pixels=repaired.pixels[box.inside(window).slices].copy())

    def _plan(
        self, still_open: np.ndarray, damage: Bounds, faces: Sequence[Frame], seed: int, choices: Choices
    ) -> Iterator[_Patch]:
        """Faces first, then what is left from the widest holes down to scratches, which get full resolution."""
        whole = Bounds.of(still_open)
        for index, face in enumerate(faces):
            if (
                not (window := face.bounds(_PLANNING.face_context).clipped(whole)).is_empty
                and still_open[window.slices].any()
            ):
                chosen = {feature: choices.get((index, feature), seed) for feature in Feature}
                yield replace(self._face_patch(still_open, window, face, faces), choices=chosen)
        area = damage.grown(1).clipped(whole)
        while (deepest := _depth(still_open[area.slices]).max()) > 0:
            shrink = 2 ** int(max(np.ceil(np.log2(deepest / _PLANNING.deepest_hole)), 0))
            wanted = np.zeros(still_open.shape, bool)
            wanted[area.slices] = _wider_than(still_open[area.slices], _PLANNING.deepest_hole * (shrink // 2))
            for tile in area.tiles(_PLANNING.tile * shrink, _PLANNING.tile * shrink):
                if box := Bounds.around(wanted[tile.slices]):
                    # A speck needs a fraction of a tile's work. A wide hole needs all that patches can come from.
                    part = box.on_grid(STRIDE).moved(tile.left, tile.top).clipped(tile) if shrink == 1 else tile
                    window = part.grown(_PLANNING.tile_context * shrink).clipped(whole)
                    target = np.zeros((window.height, window.width), bool)
                    target[part.inside(window).slices] = wanted[part.slices]
                    yield _Patch(window, target, 1 / shrink)

    def _face_patch(self, still_open: np.ndarray, window: Bounds, face: Frame, faces: Sequence[Frame]) -> _Patch:
        scale = self._loaded.face_side / face.side
        target = _wider_than(still_open[window.slices], 0 if scale > 1 / _PLANNING.small_face else 1.5 / scale)
        rows, columns = np.ogrid[window.slices]

        def distance(frame: Frame) -> np.ndarray:
            return np.maximum(np.abs(columns - frame.x), np.abs(rows - frame.y)) / frame.side

        target &= distance(face) < _PLANNING.face_reach
        for other in faces:
            if not other.bounds(_PLANNING.face_context).clipped(window).is_empty:
                target &= distance(face) <= distance(other)
        return _Patch(window, target, scale, face)

    def _fill_patch(
        self, picture: Picture, pixels: np.ndarray, still_open: np.ndarray, masked: np.ndarray, patch: _Patch, seed: int
    ) -> int:
        """Write the patch's fill in `pixels`, and count what it filled. The networks see the values as displayed."""
        window, exponent = patch.window.slices, display_exponent(picture.profile, pixels.shape[2])
        hole = np.ascontiguousarray(still_open[window])
        target = patch.target & hole
        if not target.any():
            return 0
        is_filled = masked[window] & ~hole
        image = as_float(np.where(is_filled[..., None], pixels[window], picture.pixels[window])) ** exponent
        if patch.face:
            fill = self._filled_face(image, hole, target, masked[window], patch, seed)
        else:
            fill = self._filled_ground(image, hole, target, masked[window], patch, seed)
        fill = keep_toning(fill, image, ~masked[window])[target]
        pixels[window][target] = quantise(fill.clip(0) ** (1 / exponent), pixels.dtype)
        still_open[window][target] = False
        return int(target.sum())

    def _filled_face(
        self, image: np.ndarray, hole: np.ndarray, target: np.ndarray, masked: np.ndarray, patch: _Patch, seed: int
    ) -> np.ndarray:
        assert patch.face
        face, drawn = _moved(patch.face, patch.window), np.zeros_like(hole)
        if self.painter and self.painter.needs_no_fill(image, hole, target, face):
            fill, scale = smooth_fill(image, hole), patch.scale
        else:
            fill, scale = self._inpaint_upright(image, hole, patch)
        if self.painter:
            fill, drawn = self.painter.paint(image, hole, fill, face, patch.choices)
        fill = add_texture(join_at_edge(fill, image, hole), target & ~drawn, ~masked, min(scale, 1), seed, on_face=True)
        return _enlarged_detail(fill, drawn, masked, face, seed) if (drawn := drawn & target).any() else fill

    def _filled_ground(
        self, image: np.ndarray, hole: np.ndarray, target: np.ndarray, masked: np.ndarray, patch: _Patch, seed: int
    ) -> np.ndarray:
        if patch.scale < 1 and (edges := continue_edges(image, hole, target)):
            fill = edges.fill  # Between the edges the tone is even, and the generator would only add smudges.
            if (cores := edges.cores & target).any():
                fill = _with_grain(fill, cores, target, masked, patch.scale, seed)
            return copy_patches(fill, target & ~cores, ~masked, seed)
        fill, scale = self._inpaint_upright(image, hole, patch)
        return add_texture(join_at_edge(fill, image, hole), target, ~masked, min(scale, 1), seed)

    def _inpaint_upright(self, image: np.ndarray, hole: np.ndarray, patch: _Patch) -> tuple[np.ndarray, float]:
        """The networks know upright faces only, so the window is turned for them, and their fill turned back."""
        face = patch.face or Frame(0, 0, 0)
        centre = turn_point(face.x - patch.window.left, face.y - patch.window.top, hole.shape, face.turns)
        image, hole = (np.ascontiguousarray(np.rot90(each, face.turns)) for each in (image, hole))
        upright = Frame(*centre, face.side)
        fill, scale = self._within_memory(lambda: self._loaded.inpaint(image, hole, patch.scale, upright))
        return np.ascontiguousarray(np.rot90(fill, -face.turns)), scale


def _box_of(hole: np.ndarray, picture: Picture) -> Bounds | None:
    """Return the box round a hole, or raise if it cannot be repaired."""
    if hole.dtype != bool or hole.shape != picture.pixels.shape[:2]:
        raise ValueError(f"expected a boolean hole of shape {picture.pixels.shape[:2]}")
    if hole.all():
        raise InputError("The mask covers the whole photo, which leaves nothing to repair it from.")
    return Bounds.around(hole)


def _enlarged_detail(fill: np.ndarray, drawn: np.ndarray, masked: np.ndarray, face: Frame, seed: int) -> np.ndarray:
    """On a face larger than the network's, give drawn features the scan's grain, and skin and hair its texture.

    Enlarged, the network's own pores and whiskers would look like worms.
    """
    if (scale := UNIT / face_unit(face.points)) > _PLANNING.enlarged_below:
        return fill
    cores = drawn & feature_cores(face, drawn.shape)
    fill = add_texture(fill, drawn & ~cores, ~masked, scale, seed, on_face=True)
    return _with_grain(fill, cores, drawn, masked, scale, seed) if cores.any() else fill


def _with_grain(
    fill: np.ndarray, cores: np.ndarray, drawn: np.ndarray, masked: np.ndarray, scale: float, seed: int
) -> np.ndarray:
    """Give `cores`, in place, the grain that the photo has around `drawn`."""
    near = (Bounds.around(drawn) or Bounds.of(drawn)).grown(_PLANNING.grain_reach).clipped(Bounds.of(drawn)).slices
    surround = surround_of(np.ascontiguousarray(drawn[near]), np.ascontiguousarray(masked[near]))
    fill[near] = add_grain(fill[near], cores[near], surround, scale, np.random.default_rng(seed))
    return fill


def _moved(face: Frame, window: Bounds) -> Frame:
    """Return the face as it lies in a window of the photo."""
    landmarks = face.landmarks and Frame.of(face.points - window[:2]).landmarks
    return replace(face, x=face.x - window.left, y=face.y - window.top, landmarks=landmarks)


def _depth(hole: np.ndarray) -> np.ndarray:
    return cv2.distanceTransform(np.ascontiguousarray(hole).view(np.uint8), cv2.DIST_L2, 3)


def _wider_than(hole: np.ndarray, radius: float) -> np.ndarray:
    """The parts of the hole that a disc of this radius fits into, and their ragged edges."""
    if not radius:
        return hole.copy()
    return hole & (_depth(_depth(hole) <= radius) <= 1.5 * radius)
