"""Which mountains a layer's rock makes up."""

from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.classes import Label
from core_models.landscape.drawing.interruption import checkpoint
from core_models.landscape.drawing.outlines import as_points, box_of, mask_of, outlines_of
from core_models.landscape.drawing.ranges import separate_ranges
from core_models.landscape.drawing.tracing import is_traced
from core_models.landscape.scene import Layer, Mass

_REPLANNED = 0.3
"""A mountain is laid out afresh once edits have changed this share of its area."""
_NEIGHBORS = np.ones((3, 3), np.uint8)
_SPECK = 4
"""Rock that is fewer pixels across than this is not drawn."""


@dataclass(frozen=True, eq=False)
class Survey:
    land: np.ndarray
    """bool (H, W): rock, including what foliage hides."""
    masses: tuple[Mass, ...]
    """From far to near, with their outlines as they are now."""
    clouds: tuple[np.ndarray, ...]
    """The outlines (N, 2) of the holes in its mountains."""
    is_traced: bool
    is_all_claimed: bool
    """Whether all of its rock belongs to the layer's own masses."""

    @cached_property
    def outlines(self) -> list[np.ndarray]:
        return [np.array(mass.outline, np.int32) for mass in self.masses]

    @cached_property
    def boxes(self) -> list[Bounds]:
        return [box_of(outline) for outline in self.outlines]


_surveys: WeakKeyDictionary[Layer, Survey] = WeakKeyDictionary()


def survey(layer: Layer) -> Survey:
    if layer not in _surveys:
        checkpoint()
        _surveys[layer] = _survey(layer)
    return _surveys[layer]


def hand_down_survey(old: Layer, new: Layer) -> None:
    """Spare an edited layer its survey, where that would find the same. Most dabs of foliage leave the land alone."""
    found = _surveys.get(old)
    if found is None or new.masses != old.masses or new.labels.shape != old.labels.shape:
        return
    if new.labels is not old.labels and (box := Bounds.around(new.labels != old.labels)):
        if not found.is_all_claimed or found.masses != old.masses:
            return
        claimed, labels = np.zeros((box.height, box.width), np.uint8), new.labels[box.slices]
        for outline, own in zip(found.outlines, found.boxes, strict=True):
            if own.meets(box):
                # Drawn whole, as in a survey: a polygon that is clipped can differ by a pixel.
                shared, whole = own.clipped(box), own.clipped(Bounds.of(new.labels))
                claimed[shared.inside(box).slices] |= mask_of(outline, whole)[shared.inside(whole).slices]
        land = np.where(claimed, labels != Label.CLOUD.value, labels == Label.ROCK.value)
        if (land != found.land[box.slices]).any() or is_traced(new.labels):
            return
    _surveys[new] = found


def mass_at(layer: Layer, x: float, y: float, reach: float = 0) -> Mass | None:
    """Return the nearest mountain that covers a point or, failing that, the closest one within `reach` of it."""
    found = survey(layer)
    around = Bounds(int(x), int(y), int(x), int(y)).grown(int(reach) + 2)
    gaps = {
        index: max(-cv2.pointPolygonTest(found.outlines[index], (float(x), float(y)), True), 0)
        for index, box in enumerate(found.boxes)
        if box.meets(around)
    }
    closest = min(reversed(gaps), key=gaps.__getitem__, default=None)
    return None if closest is None or gaps[closest] > reach else found.masses[closest]


def changed_masses(old: Survey, new: Survey) -> list[Bounds]:
    """Return boxes outside which `mass_at`, with no reach, finds the same in both."""
    if old is new:
        return []
    boxes = [*old.boxes, *new.boxes]
    shared = set(old.masses).intersection(new.masses)
    before, after = ([mass for mass in found.masses if mass in shared] for found in (old, new))
    if before != after:
        return boxes
    return [box for mass, box in zip(old.masses + new.masses, boxes, strict=True) if mass not in shared]


def identify(outline: np.ndarray, canvas: Bounds) -> Mass:
    """Give new rock (N, 2) an identity. Its brushwork is tied to the canvas, so that edits to it stay local."""
    plan = as_points(past_the_edges(outline, canvas))
    return Mass(as_points(outline), (0, 0), 0, _distance(outline, canvas.height), plan)


def past_the_edges(outline: np.ndarray, canvas: Bounds) -> np.ndarray:
    """Rock that reaches the canvas's edge runs on beyond it, so that the edge is neither a cliff nor a foot."""
    last = np.array([canvas.width, canvas.height]) - 1
    reach = min(canvas.width, canvas.height) // 6 + 8
    for corner in last * np.array([(0, 0), (0, 1), (1, 0), (1, 1)]):
        outline = _filling(outline, corner, 1.5 * reach)
    push = ((outline == last).astype(int) - (outline == 0)) * reach
    if not push.any():
        return outline
    # Each point at the edge steps out only along the edges that its neighbour shares.
    before, after = np.roll(push, 1, axis=0), np.roll(push, -1, axis=0)
    steps = np.stack([outline + push * (before == push), outline + push, outline + push * (after == push)], 1)
    steps = steps.reshape(-1, 2)
    return steps[(steps != np.roll(steps, 1, axis=0)).any(1)]


def _filling(outline: np.ndarray, corner: np.ndarray, most: float) -> np.ndarray:
    """Rock that leaves only a sliver of a corner, at most so long a side, is meant to fill it."""
    away = np.abs(outline - corner)
    gap = [away[away[:, 1 - axis] == 0, axis].min(initial=int(most) + 1) for axis in (0, 1)]
    is_on_gap = (away <= gap).all(1)
    return outline if max(gap) > most or is_on_gap.all() else np.where(is_on_gap[:, None], corner, outline)


def _distance(outline: np.ndarray, canvas_height: int) -> float:
    """What stands higher on the paper is farther away, but a mountain that fills much of it is the subject."""
    foot, height = (outline[:, 1].max() + 1) / canvas_height, np.ptp(outline[:, 1]) / canvas_height
    distance = max(1 - foot, 0) * np.interp(height, (0.18, 0.5), (1.25, 0.7))
    distance = max(distance, np.interp(height, (0.5, 0.8), (0, 0.2)))
    return round(min(float(distance), 1) * 20) / 20


def _survey(layer: Layer) -> Survey:
    labels, canvas = layer.labels, Bounds.of(layer.labels)
    claims = [(mass, np.array(mass.outline)) for mass in layer.masses]
    # A traced map's rock is a tone, not a mountain. Only mountains that were added to it count.
    traced = is_traced(labels)
    loose = np.zeros_like(labels) if traced else (labels == Label.ROCK.value).view(np.uint8)
    for _, outline in claims:
        cv2.fillPoly(loose, [outline.astype(np.int32)], 0)
    if not traced:
        _span_foliage(labels, loose)
    pieces = outlines_of(loose)
    land, kept, is_all_claimed = loose, [], not (pieces or traced)
    for (mass, outline), added in zip(claims, _share_out(pieces, [outline for _, outline in claims]), strict=True):
        box = box_of(np.vstack([outline, *added])).clipped(canvas)
        if box.is_empty:
            continue
        mask = mask_of(outline, box) & (labels[box.slices] != Label.CLOUD.value)
        land[box.slices] |= mask
        cv2.fillPoly(mask, added, 1, offset=(-box.left, -box.top))
        kept += [new for part in _sizeable(outlines_of(mask, box[:2])) for new in _reshaped(mass, part, canvas)]
    pieces = sorted(_sizeable(pieces), key=lambda outline: outline[:, 1].max())
    masses = [mass for outline in pieces for mass in _ranges(outline, canvas)]
    holes = [] if traced else _sizeable(_holes(land))
    clouds = [hole for hole in holes if _is_within(hole, land, [*masses, *kept])]
    return Survey(land.view(bool), (*masses, *kept), tuple(clouds), traced, is_all_claimed)


def _ranges(outline: np.ndarray, canvas: Bounds) -> list[Mass]:
    """A mountain that another partly hides is far enough to end in mist, wherever its foot may be."""
    *behind, front = (identify(part, canvas) for part in separate_ranges(outline))
    return [*(replace(mass, distance=max(mass.distance, front.distance, 0.35)) for mass in behind), front]


def _sizeable(outlines: list[np.ndarray]) -> list[np.ndarray]:
    return [outline for outline in outlines if np.ptp(outline, axis=0).max() >= _SPECK]


def _share_out(pieces: list[np.ndarray], claims: list[np.ndarray]) -> list[list[np.ndarray]]:
    """Take from `pieces` the new rock that touches a claimed mass, and give each to the one that it touches most."""
    shares: list[list[np.ndarray]] = [[] for _ in claims]
    boxes = [box_of(claim) for claim in claims]
    for index in reversed(range(len(pieces) if claims else 0)):
        box = box_of(pieces[index]).grown(1)
        rim = cv2.dilate(mask_of(pieces[index], box), _NEIGHBORS)
        contacts = [
            0 if box.clipped(other).is_empty else cv2.countNonZero(rim & mask_of(claim, box))
            for claim, other in zip(claims, boxes, strict=True)
        ]
        if max(contacts):
            shares[int(np.argmax(contacts))].append(pieces.pop(index))
    return shares


def _reshaped(mass: Mass, outline: np.ndarray, canvas: Bounds) -> list[Mass]:
    """The mass with a new outline. It keeps its plan and its distance until it has become quite another mountain."""
    points = as_points(outline)
    if points == mass.outline:
        return [mass]
    box = box_of(np.vstack([outline, mass.plan or mass.outline])).clipped(canvas)
    planned = mask_of(np.array(mass.plan or mass.outline), box)
    if cv2.countNonZero(planned ^ mask_of(outline, box)) > _REPLANNED * cv2.countNonZero(planned):
        return _ranges(outline, canvas)
    return [replace(mass, outline=points)]


def _span_foliage(labels: np.ndarray, rock: np.ndarray) -> None:
    """Add to `rock` the part of each patch of foliage that the rock around it spans."""
    foliage = (labels > Label.ROCK.value).view(np.uint8)
    for outline in outlines_of(foliage):
        box = box_of(outline).grown(1).clipped(Bounds.of(labels))
        patch = mask_of(outline, box) & foliage[box.slices]
        beside = cv2.findNonZero(cv2.dilate(patch, _NEIGHBORS) & rock[box.slices])
        if beside is not None:
            rock[box.slices] |= patch & mask_of(cv2.convexHull(beside)[:, 0], Bounds.of(patch))


def _is_within(hole: np.ndarray, land: np.ndarray, masses: list[Mass]) -> bool:
    """Whether a hole lies inside a mountain. One that several leave between them is only a gap."""
    box = box_of(hole)
    rows, columns = np.nonzero(mask_of(hole, box) > land[box.slices])
    point = float(box.left + columns[len(rows) // 2]), float(box.top + rows[len(rows) // 2])
    return any(cv2.pointPolygonTest(np.array(mass.outline, np.int32), point, False) > 0 for mass in masses)


def _holes(land: np.ndarray) -> list[np.ndarray]:
    contours, tree = cv2.findContours(land, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    return [contour[:, 0] for index, contour in enumerate(contours) if tree[0, index, 3] >= 0]
