"""Which mountains a layer's rock makes up."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.classes import Label
from core_models.landscape.drawing.curves import seed_of
from core_models.landscape.scene import Layer, Mass

_SPECK = 12
"""Rock of fewer pixels than this is not drawn."""


@dataclass(frozen=True, eq=False)
class Survey:
    land: np.ndarray
    """bool (H, W): rock, including what foliage hides."""
    masses: tuple[Mass, ...]
    """From far to near, with their outlines as they are now."""
    clouds: tuple[np.ndarray, ...]
    """The outlines (N, 2) of the holes in the land."""


_surveys: WeakKeyDictionary[Layer, Survey] = WeakKeyDictionary()


def survey(layer: Layer) -> Survey:
    if layer not in _surveys:
        _surveys[layer] = _survey(layer)
    return _surveys[layer]


def identify(outline: np.ndarray, canvas_height: int) -> Mass:
    """Give new rock (N, 2) an identity that depends on its summit alone, so that it is the same wherever it stands."""
    top = outline[:, 1].min()
    anchor = int(outline[outline[:, 1] == top, 0].min()), int(top)
    summit = mask_of(outline, Bounds(-24, 0, 24, 8).moved(*anchor))
    foot, height = (outline[:, 1].max() + 1) / canvas_height, np.ptp(outline[:, 1]) / canvas_height
    # What stands higher on the paper is farther away, but a mountain that fills much of it is the subject.
    distance = (1 - foot) * np.interp(height, (0.1, 0.45), (1.2, 0.75))
    return Mass(as_points(outline), anchor, seed_of(summit.tobytes()), round(min(float(distance), 1) * 20) / 20)


def as_points(outline: np.ndarray) -> tuple[tuple[int, int], ...]:
    return tuple(map(tuple, outline.tolist()))


def box_of(outline: np.ndarray) -> Bounds:
    return Bounds(*outline.min(0).tolist(), *(outline.max(0) + 1).tolist())


def mask_of(outline: np.ndarray, box: Bounds) -> np.ndarray:
    """uint8 (H, W): 1 where a polygon covers the box."""
    mask = np.zeros((box.height, box.width), np.uint8)
    return cv2.fillPoly(mask, [outline.astype(np.int32)], 1, offset=(-box.left, -box.top))


def outlines_of(mask: np.ndarray, corner: tuple[int, int] = (0, 0)) -> list[np.ndarray]:
    contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE, offset=corner)
    return [contour[:, 0] for contour in contours]


def _survey(layer: Layer) -> Survey:
    land = _land(layer)
    contours, tree = cv2.findContours(land, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    pieces = [(c[:, 0], tree[0, k, 3] >= 0) for k, c in enumerate(contours) if cv2.contourArea(c) >= _SPECK]
    masses = [identify(outline, len(land)) for outline, is_hole in pieces if not is_hole]
    masses.sort(key=lambda mass: (-mass.distance, mass.anchor[1]))
    return Survey(land.view(bool), tuple(masses), tuple(outline for outline, is_hole in pieces if is_hole))


def _land(layer: Layer) -> np.ndarray:
    """Rock, and the part of each patch of foliage that the rock around it spans."""
    labels, canvas = layer.labels, Bounds.of(layer.labels)
    land = (labels == Label.ROCK.value).view(np.uint8)
    for outline in outlines_of((labels > Label.ROCK.value).view(np.uint8)):
        box = box_of(outline).grown(2).clipped(canvas)
        patch, rock = mask_of(outline, box), (labels[box.slices] == Label.ROCK.value).view(np.uint8)
        beside = cv2.findNonZero(cv2.dilate(patch, np.ones((3, 3), np.uint8)) & rock)
        if beside is not None:
            spanned = cv2.fillConvexPoly(np.zeros_like(patch), cv2.convexHull(beside), 1)
            land[box.slices] |= spanned & patch & (labels[box.slices] > Label.ROCK.value)
    return land
