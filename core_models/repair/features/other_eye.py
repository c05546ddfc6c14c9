"""Copying the sound eye onto the lost one, at the scan's own resolution. Images are float32 (H, W, C)."""

from dataclasses import dataclass

import cv2
import numpy as np

from core_models.repair.features.choices import Feature, face_unit
from core_models.repair.features.crops import ANCHORS, HEIGHT, UNIT, WIDTH, alignment


@dataclass(frozen=True)
class _Copying:
    """Lengths are in a crop's pixels. Chosen by eye on old portraits, most of them turned."""

    light_blur: float = 4
    """What is broader than this sigma is lighting and shadow, and is not copied."""
    eye: tuple[int, int] = (22, 13)
    """The radii of what is matched and copied: the lids. Beyond them the two sides of a turned face differ."""
    iris: tuple[int, int] = (10, 5)
    """The same for what may be copied unmirrored, so that the gaze and the glint stay on their side."""
    stretches: tuple[float, ...] = (0.62, 0.72, 0.85, 1, 1.18, 1.38, 1.6)
    """The far eye of a turned face is this much narrower."""
    shift: int = 6
    """How far the copy may be moved from its landmark."""
    most_misfit: float = 1.6
    """Where the copy differs from the drawn eye by more, in the eye's own variance, it is a nose or a backdrop."""


_COPYING = _Copying()
_OFFSETS = np.dstack(np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT))).astype(np.float32) - ANCHORS[0]


def copy_other_eye(photo: np.ndarray, points: np.ndarray, feature: Feature, guide: np.ndarray) -> np.ndarray:
    """Return the fellow eye in the shape, gaze and light of `guide`, a crop of the lost eye with a drawn one in it.

    The result covers what `guide` does, with about as many pixels as the photo has there.
    """
    zoom, flip = max(round(face_unit(points) / UNIT), 1), feature is Feature.RIGHT_EYE
    light = np.atleast_3d(cv2.GaussianBlur(guide, (0, 0), _COPYING.light_blur))
    result, wanted = _resized(guide, zoom), _shapes(guide)
    limit = np.full((HEIGHT, WIDTH), _COPYING.most_misfit)
    for mirrored, radii in ((not flip, _COPYING.eye), (flip, _COPYING.iris)):
        matrix = zoom * alignment(points, feature.fellow, mirrored)
        matrix[:, 2] += (zoom - 1) / 2
        fellow = cv2.warpAffine(photo, matrix, result.shape[1::-1], None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE)
        places = (_resized(_matches(_shapes(_resized(fellow, 1)), wanted, radii), zoom) + 0.5) * zoom - 0.5
        copy = np.atleast_3d(cv2.remap(fellow, places, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE))
        small = _resized(copy, 1)
        their_light = cv2.GaussianBlur(small, (0, 0), _COPYING.light_blur)
        gain = np.clip(_contrast(_band(guide)) / _contrast(_band(small)), 0.5, 1.5)
        relit = _resized(light, zoom) + gain * (copy - _resized(their_light, zoom))
        misfit = cv2.GaussianBlur(np.square(_shapes(small) - wanted), (0, 0), 3)
        weight = (3 * (1.3 - _radius(radii))).clip(0, 1) * (2 * (limit - misfit) / (limit + 0.05) + 0.5).clip(0, 1)
        result += _resized(weight.astype(np.float32), zoom) * (relit - result)
        limit = np.minimum(limit, misfit)
    return result


def resemblance(eye: np.ndarray, fellow: np.ndarray) -> float:
    """Return the correlation, from -1 to 1, of the lids and irises in two crops, once they are fitted together."""
    return _best_fit(_shapes(fellow), _shapes(eye), _COPYING.eye)[0]


def _best_fit(fellow: np.ndarray, guide: np.ndarray, radii: tuple[int, int]) -> tuple[float, float, np.ndarray]:
    """Return the highest correlation, and the stretch and the shift of the fellow that give it."""

    def middle(image: np.ndarray, margin: int) -> np.ndarray:
        (left, top), (right, bottom) = ANCHORS[0] - radii - margin, ANCHORS[0] + radii + margin
        return image[top:bottom, left:right]

    def fit(stretch: float) -> tuple[float, float, np.ndarray]:
        stretched = _remapped(fellow, _OFFSETS * (stretch, 1) + ANCHORS[0])
        scores = cv2.matchTemplate(middle(stretched, _COPYING.shift), middle(guide, 0), cv2.TM_CCOEFF_NORMED)
        return float(scores.max()), stretch, np.array(cv2.minMaxLoc(scores)[3]) - _COPYING.shift

    return max(map(fit, _COPYING.stretches), key=lambda each: each[0])


def _matches(fellow: np.ndarray, guide: np.ndarray, radii: tuple[int, int]) -> np.ndarray:
    """Return float32 (HEIGHT, WIDTH, 2): for each pixel of the guide, the x and y of its match in the fellow."""
    _, stretch, shift = _best_fit(fellow, guide, radii)
    moved = _remapped(fellow, (_OFFSETS + shift) * (stretch, 1) + ANCHORS[0])
    as_bytes = [(128 + 40 * each).clip(0, 255).astype(np.uint8) for each in (guide, moved)]
    flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM).calc(*as_bytes, None)  # type: ignore[call-overload]
    flow = cv2.GaussianBlur(flow.clip(-3, 3), (0, 0), 4)
    return ((_OFFSETS + shift + flow) * (stretch, 1) + ANCHORS[0]).astype(np.float32)


def _remapped(image: np.ndarray, places: np.ndarray) -> np.ndarray:
    return cv2.remap(image, places.astype(np.float32), None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _resized(image: np.ndarray, zoom: int) -> np.ndarray:
    method = cv2.INTER_AREA if zoom == 1 else cv2.INTER_CUBIC
    return np.atleast_3d(cv2.resize(image, (zoom * WIDTH, zoom * HEIGHT), interpolation=method))


def _radius(radii: tuple[int, int]) -> np.ndarray:
    return np.linalg.norm(_OFFSETS / radii, axis=2)


def _band(image: np.ndarray) -> np.ndarray:
    """Lids and iris in grey, without the grain and the lighting."""
    grey = cv2.GaussianBlur(image.mean(2), (0, 0), 1)
    return grey - cv2.GaussianBlur(grey, (0, 0), _COPYING.light_blur)


def _contrast(band: np.ndarray) -> float:
    return float(band[_radius(_COPYING.eye) < 0.8].std()) + 1e-4


def _shapes(image: np.ndarray) -> np.ndarray:
    return (band := _band(image)) / _contrast(band)
