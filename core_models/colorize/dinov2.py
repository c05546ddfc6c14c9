"""The default colorizing model: our head on the frozen DINOv2 encoder, run at several scales."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from core_models.colorize.close_ups import View, close_ups
from core_models.colorize.decoding import decoded, enlivened, evened, revived, without_dark_red, without_maroon
from core_models.colorize.encoder import PATCH, WIDTH, load_encoder
from core_models.colorize.face_search import FaceFinder, is_portrait
from core_models.colorize.figures import bare_skin
from core_models.colorize.head import CELLS_PER_PATCH, ColorHead
from core_models.colorize.heads import without_green_heads
from core_models.colorize.pooling import upsampled
from core_models.colorize.prediction import CloseUp, Prediction, grid_for
from core_models.colorize.rendering import small_lightness
from core_models.hub import WEIGHTS_FILE
from core_models.imaging import Picture
from core_models.repair.frame import Frame
from core_models.runtime.device import quick_precision, quickest_float, to_batch
from core_models.runtime.weights import load_weights


@dataclass(frozen=True)
class _Views:
    """How the photo is looked at. Chosen on photos held out of training."""

    scales: tuple[int, ...] = (14, 22)
    """The encoder sees the photo in about each of these many patches squared. Every other view is mirrored."""
    scene_scale: int = 34
    """One more, for a photo that is no portrait and has the pixels for it."""
    figure_scale: int = 22
    face_scale: int = 13
    attention_scale: float = 11
    """Multiplies two patches' cosine similarity. Higher, a patch heeds only those most like it."""
    agreement: float = 0.6
    """How far each patch's log probabilities move towards those of similar patches, from 0 to 1."""


_VIEWS = _Views()


class Dinov2Model:
    def __init__(self, weights: Path, device: torch.device, encoder_folder: Path) -> None:
        self._device = device
        self._head = load_weights(weights, [ColorHead], device)
        self._encoder = load_encoder(encoder_folder / WEIGHTS_FILE, device).to(quickest_float(device))
        self._finder = FaceFinder(device)

    def predict(self, picture: Picture) -> Prediction:
        views = [self._view(picture, scale, index % 2 == 1) for index, scale in enumerate(_VIEWS.scales)]
        faces = self._finder.faces(picture)
        if is_scene := not is_portrait(picture, faces) and min(picture.size) >= PATCH * _VIEWS.scene_scale:
            views.append(self._view(picture, _VIEWS.scene_scale))
        faces, skins = self._people(picture, faces, views[-1], is_scene)
        logits, (_, patches, affinity) = _merged(views), views[-1]
        lightness = small_lightness(picture, (logits.shape[3], logits.shape[2]))
        logits = without_dark_red(logits, lightness, bool(faces))
        both, textures, objects = (functional.normalize(each, dim=1) for each in (patches, *patches.split(WIDTH, 1)))
        if affinity is None:
            chroma = decoded(logits)
        else:
            even = evened(logits, affinity, lightness)
            # Snow, steel and a studio's backdrop may well be grey all over. A scene with people in it seldom is.
            is_peopled_scene = bool(faces) and not is_portrait(picture, faces)
            chroma = revived(decoded(enlivened(even) if is_peopled_scene else even), affinity)
            if is_scene:
                chroma = without_maroon(chroma, logits, affinity, lightness, faces, picture.size[0])
            chroma = upsampled(without_green_heads(chroma, objects, affinity, faces, picture.size), affinity)
        return Prediction(chroma, logits, both, objects, textures, skins, tuple(faces), affinity)

    def _people(
        self, picture: Picture, faces: list[Frame], whole: View, is_scene: bool
    ) -> tuple[list[Frame], tuple[CloseUp, ...]]:
        """Return the faces with the distant ones of a scene, and the skin that closer looks find."""
        guesses = self._finder.distant_faces(picture, faces) if is_scene else []
        skins = close_ups(picture, faces + guesses, whole, partial(self._view, scale=_VIEWS.face_scale))
        people = [frame for frame in reversed(skins) if skins[frame].is_clear] if is_scene else []
        hands = bare_skin(picture, people, whole, partial(self._view, scale=_VIEWS.figure_scale))
        return faces + [guess for guess in guesses if guess in skins], (*hands, *skins.values())

    def _view(self, picture: Picture, scale: int, is_mirrored: bool = False) -> View:
        columns, rows = grid_for(picture, scale)
        flips = [3] if is_mirrored else []
        lightness = to_batch(small_lightness(picture, (columns * PATCH, rows * PATCH)) / 100, self._device).flip(flips)
        with quick_precision(self._device):
            patches, summary = self._encoder(lightness)
            logits = self._head(patches, summary, lightness)
        # Distances between embeddings need more digits than half precision has.
        affinity = self._head.affinity(patches.float(), lightness).cpu().flip(flips) if self._head.affinity else None
        return View(logits.float().cpu().flip(flips), patches.float().cpu().flip(flips), affinity)


def _merged(views: list[View]) -> Tensor:
    """Return the mean of the views' log probabilities, on the last one's grid. What only one view sees is muted."""
    *others, total = (_share_between_similar_patches(view.logits, view.patches) for view in views)
    for each in others:
        total += functional.interpolate(each, total.shape[2:], mode="bilinear")
    return total.div_(len(views)).contiguous()


def _share_between_similar_patches(logits: Tensor, features: Tensor) -> Tensor:
    """Return log probabilities, each patch's moved towards those of its like, so that two sleeves are one colour."""
    own = functional.avg_pool2d(logits, CELLS_PER_PATCH).permute(0, 2, 3, 1)  # The bins stay last in memory throughout.
    patches = functional.normalize(features[0].flatten(1).T)
    shared = (patches @ patches.T).mul_(_VIEWS.attention_scale).softmax(1) @ own.flatten(0, 2)
    change = functional.interpolate((shared.view_as(own) - own).permute(0, 3, 1, 2), logits.shape[2:], mode="bilinear")
    return logits.add(change, alpha=_VIEWS.agreement).permute(0, 2, 3, 1).log_softmax(3).permute(0, 3, 1, 2)
