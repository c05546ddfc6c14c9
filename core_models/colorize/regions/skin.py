"""Keeps bare skin out of a click on a garment. SAM sees no border where a faded sleeve meets an arm."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
from skimage.feature import peak_local_max

from core_models.bounds import Bounds
from core_models.colorize.close_ups import skin_probability
from core_models.colorize.hints import Point
from core_models.colorize.pooling import upsampled
from core_models.colorize.prediction import Prediction
from core_models.colorize.regions.hands import fitted_to_hands
from core_models.colorize.regions.mask import Mask, box_around, resampled
from core_models.colorize.regions.outline import Outline, stability
from core_models.imaging import Picture
from core_models.repair.frame import Frame


@dataclass(frozen=True)
class _Tuning:
    """Chosen by eye, on clicks on garments in training photos and on old portraits. A frame is the face finder's."""

    least_peak: float = 0.3
    """The least probability of skin at a spot that may be a limb."""
    on_skin: float = 0.6
    """A click with this share of a spot's probability is on skin too, or on something of its colour."""
    most_spots: int = 6
    """For one click. Each takes a run of SAM's decoder."""
    nose: float = 0.12
    """How far it lies below the eyes, in sides of a frame."""
    hairline: float = 0.26
    """A click further above the eyes than this may be on a hat."""
    face_radius: float = 0.4
    """A spot nearer than this to the eyes is the face itself."""
    face_area: tuple[float, float] = (0.1, 1.3)
    """With or without its neck, in areas of a frame."""
    head_area: float = 2
    """The most that a head covers with its hat, in areas of a frame."""
    clear_hat: float = 0.4
    clear_limb: float = 0.25
    """The least stability of the outline of each."""
    standing_out: float = 1.2
    """A limb has this many times the garment's probability of skin."""
    tilt: tuple[float, float] = (0.2, 0.5)
    """Where the probability of skin passes the click's by this much, SAM's logits lose from none to `most_tilt`."""
    most_tilt: float = 1.5
    """Enough to settle an edge that SAM is unsure of, such as a faded neckline, and no more."""
    close_up_weight: tuple[float, float] = (0.2, 0.5)
    """A click where a close-up's weight passes the first is on that skin. Past the second, others leave it."""
    small_thing: float = 1 / 6
    """A thing narrower than this share of the photo is looked at closely, as the photo's view cannot see its face."""
    small_figure: float = 1 / 2
    """The same for a figure and its hands. The crop round a wider one is most of the photo."""
    least_photo: int = 512
    least_thing: int = 40
    """In pixels. With fewer, a close look shows nothing more."""
    sleeve: tuple[float, float] = (0.1, 1.3)
    """An outline is a hand with its sleeve if over the first share of it is out of the garment already, and that
    has the second times the rest's probability of skin."""
    parted: float = 0.5
    """SAM has found the edge of a hand if it took less than this share of its close-up."""
    largest_limb: float = 0.3
    """As a share of what was clicked."""


_TUNING = _Tuning()


class _Spot(NamedTuple):
    point: Point
    face: Frame | None


class SkinFinder:
    """Finds spots of skin with the face finder and the colour model, and has SAM outline each."""

    def __init__(
        self, picture: Picture, prediction: Prediction, propose: Callable[[Bounds, Point], np.ndarray]
    ) -> None:
        """`propose` gives SAM's three masks of a view for a point."""
        self._propose = lru_cache(32)(propose)
        self._belief = Outline(Bounds.of(picture.pixels), skin_probability(prediction.logits))
        self._close_ups = [Outline(each.bounds, each.weight) for each in prediction.close_ups if each.is_clear]
        self._picture, self._faces = picture, prediction.faces
        self._spots = [_Spot((face.x, face.y + _TUNING.nose * face.side), face) for face in prediction.faces]
        if self._spots:  # With nobody in the photo, what has the colour of skin is sand, wood or fur.
            peaks = peak_local_max(self._belief.logits, 2, _TUNING.least_peak, exclude_border=False)
            points = (peaks[:, ::-1] + 0.5) * picture.size / self._belief.logits.shape[::-1]
            for face in prediction.faces:
                points = points[np.linalg.norm(points - (face.x, face.y), axis=1) > _TUNING.face_radius * face.side]
            self._spots += [_Spot((x, y), None) for x, y in points.tolist()]

    def is_on_head(self, part: Outline, thing: Outline, click: Point) -> bool:
        """Whether the part is a hat or hair, and the thing the head that wears it."""
        return stability(part.logits) > _TUNING.clear_hat and any(
            face
            and _is_above(click, face)
            and thing.at(point) > 0 > part.at(point)
            and _TUNING.face_area[0] * face.side**2 < part.area
            and thing.area < _TUNING.head_area * face.side**2
            for point, face in self._spots
        )

    def without_skin(self, outline: Outline, click: Point) -> Outline:
        """Return an outline less the faces and limbs that the click is not on."""
        outline = self._without_close_ups(outline, click)
        if not self._spots:
            return outline
        belief, tried = resampled(self._belief.logits, self._belief.view, outline.view, outline.logits.shape[::-1]), 0
        for spot in self._spots:
            if tried < _TUNING.most_spots and outline.at(spot.point) > -1 and not self._is_like(click, spot):
                tried += 1
                for skin in self._skin_at(spot, outline, click, belief):
                    outline = Outline(outline.view, np.minimum(outline.logits, -skin.logits))
        tilt = np.interp(belief - self._belief.at(click), _TUNING.tilt, (0, _TUNING.most_tilt))
        return Outline(outline.view, outline.logits - tilt.astype(np.float32))

    def fitted(
        self, mask: Mask, click: Point, predict: Callable[[Picture], Prediction], is_worn: bool, beside: Mask | None
    ) -> Mask:
        """Return a mask that ends at the edge of the skin on it, unless that was clicked. See `fitted_to_hands`.

        A small thing is looked at in a crop. One that `is_worn` may hold hands, and gets that look at a larger size.
        """
        picture, width = self._picture, max(mask.bounds.width, mask.bounds.height)
        widest = (_TUNING.small_figure if is_worn and self._faces else _TUNING.small_thing) * max(picture.size)
        if max(picture.size) > _TUNING.least_photo and _TUNING.least_thing < width < widest:
            middle = np.reshape(mask.bounds, (2, 2)).mean(0, keepdims=True)
            crop = box_around(middle, 0.65 * width).clipped(self._belief.view)
            close = predict(Picture(picture.pixels[crop.slices], None, picture.profile))
            faces = [*self._faces, *(Frame(face.x + crop.left, face.y + crop.top, face.side) for face in close.faces)]
            belief = Outline(crop, _sharp_belief(close))
            return fitted_to_hands(mask, click, picture, belief, faces, cuts=True, beside=beside)
        if self._faces:
            return fitted_to_hands(mask, click, picture, self._belief, self._faces, cuts=False, beside=beside)
        return mask

    def _without_close_ups(self, outline: Outline, click: Point) -> Outline:
        """SAM cannot part a small face from the shawl round it, but the colour model's close look has."""
        (view, logits), (on_skin, is_skin) = outline, _TUNING.close_up_weight
        if any(each.at(click) > on_skin for each in self._close_ups):
            return outline
        for each in self._close_ups:
            if not each.view.clipped(view).is_empty:
                weight = Mask(each.view, (255 * each.logits).astype(np.uint8)).over(view, logits.shape[::-1])
                is_face = any(each.at(spot.point) > 0 for spot in self._spots if spot.face)
                if not is_face and weight[logits > 0].sum() < _TUNING.parted * weight.sum():
                    continue
                logits = np.where(weight > 0, np.minimum(logits, 30 * (is_skin - weight / np.float32(255))), logits)
        return Outline(view, logits)

    def _is_like(self, click: Point, spot: _Spot) -> bool:
        # The belief in a small face is a blur that takes in its hat.
        if spot.face and _is_above(click, spot.face):
            return False
        return self._belief.at(click) > _TUNING.on_skin * self._belief.at(spot.point)

    def _skin_at(self, spot: _Spot, clicked: Outline, click: Point, belief: np.ndarray) -> Iterator[Outline]:
        for logits in self._propose(clicked.view, spot.point):
            option, rest = Outline(clicked.view, logits), (clicked.logits > 0) & (logits <= 0)
            if option.at(click) > 0 or not option.area or not rest.any():
                return
            if spot.face:
                is_skin = _TUNING.face_area[0] < option.area / spot.face.side**2 < _TUNING.face_area[1]
            else:
                is_skin = (
                    stability(logits) > _TUNING.clear_limb
                    and option.area < _TUNING.largest_limb * clicked.area
                    and belief[logits > 0].mean() > _TUNING.standing_out * belief[rest].mean()
                    and not _has_sleeve(belief[logits > 0], clicked.logits[logits > 0] > 0)
                )
            if is_skin:
                yield option


def _has_sleeve(belief: np.ndarray, is_taken: np.ndarray) -> bool:
    """Given the cells of a limb's outline: whether its skin is out of the garment already, and the rest is cloth."""
    share, times = _TUNING.sleeve
    return bool(0 < is_taken.mean() < 1 - share and belief[~is_taken].mean() > times * belief[is_taken].mean())


def _sharp_belief(prediction: Prediction) -> np.ndarray:
    belief = skin_probability(prediction.logits)
    if prediction.affinity is None:
        return belief
    return upsampled(torch.from_numpy(belief)[None, None], prediction.affinity)[0, 0].numpy()


def _is_above(click: Point, face: Frame) -> bool:
    return click[1] < face.y - _TUNING.hairline * face.side
