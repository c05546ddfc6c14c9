"""Finding faces. The finder proposes them on a pyramid of the photo, and the landmark network confirms each."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np
import torch

from core_models.bounds import Bounds
from core_models.imaging.picture import Picture
from core_models.progress import Progress, part_of
from core_models.repair.alignment import Alignment, GreyWindow, align
from core_models.repair.frame import TEMPLATE, Frame, typical_points
from core_models.repair.network import FINDER_FRAME, STRIDE, Finder
from core_models.runtime.device import from_batch, to_batch


@dataclass(frozen=True)
class _Search:
    """A proposal's backing is the sum of its votes' squared confidences. A face's score is the landmark network's
    logit plus a share of the backing's logarithm. The limits were chosen on held-out training portraits and scenes.
    """

    smallest_frame: int = 40
    pyramid_step: float = 1.25
    most_pixels: int = 900**2
    """A level of the pyramid that is larger than this is skipped."""
    tilts: tuple[int, ...] = (0, 90, 180, 270, 45, 135, 225, 315)
    """In degrees. The finder knows upright faces only."""
    most_slanted_pixels: int = 300**2
    """The same limit for the tilts between the quarter turns, which are rare and take twice the time."""
    least_confidence: float = 0.15
    """For a cell to vote."""
    least_damaged_confidence: float = 0.04
    """The same when the landmark network checks the proposals."""
    good_backing: float = 0.8
    """Every proposal with this much is checked."""
    long_shots: int = 3
    """So are this many of the others, for each way up."""
    blots: int = 3
    """So many of the widest parts of the hole are tried as features of an upright face, and one of a turned face."""
    smallest_blot: float = 3.5
    """Its radius, in pixels."""
    blot_map_side: int = 600
    """The hole is sampled down to this size to find them."""
    faces_to_blots: tuple[float, ...] = (2.2, 3.5, 5.5)
    """The eyes-to-mouth distances that are tried, in a blot's radii."""
    guess_backing: float = 0.1
    backing_weight: float = 0.7
    hidden_weight: float = 5.0
    """Taken off for a wholly hidden face, and less as the square of the share: anything could be under a hole."""
    turned_doubt: float = 2.0
    """Taken off for a face on its side or upside down: few are, and each tilt is another chance of a false one."""
    small_frame: int = 90
    small_doubt: float = 1.5
    """Taken off for a frame below that, which shows the network less. Buttons and folds pass for such faces."""
    least_score: float = 2.5
    clear_score: float = 5.5
    """With an upright face that scores this, the photo is not tried turned."""


_SEARCH = _Search()
FRAME_SIDES = tuple(_SEARCH.smallest_frame * _SEARCH.pyramid_step**step for step in range(40))


class _Candidate(NamedTuple):
    score: float
    frame: Frame


class _Blot(NamedTuple):
    """A disc that fits into the hole."""

    x: float
    y: float
    radius: float


def find_faces(
    finder: Finder, device: torch.device, picture: Picture, hole: np.ndarray, area: Bounds, progress: Progress
) -> list[Frame]:
    """The faces whose frames reach into `area`, with their landmarks, the surest first.

    The smaller the area, the smaller the faces that are looked for.
    """
    levels = _pyramid(picture, hole, area, part_of(progress, 0, 0.4))
    blots, faces = _widest_blots(hole, area), list[_Candidate]()
    for done, tilt in enumerate(_SEARCH.tilts):
        report, votes = partial(progress, 0.4 + 0.6 * done / len(_SEARCH.tilts)), [np.empty((0, 4))]
        for level in levels:
            report()
            if tilt % 90 == 0 or level.grey.size <= _SEARCH.most_slanted_pixels:
                votes.append(_vote(finder, device, level, tilt, _SEARCH.least_damaged_confidence))
        proposals = _worth_checking(_cluster(np.vstack(votes)), area)
        proposals = [_Candidate(backing, _tilted(frame, frame.x, frame.y, tilt)) for backing, frame in proposals]
        if tilt % 90 == 0:
            proposals += _guesses(blots[:1] if tilt else blots, tilt)
        for backing, frame in proposals:
            report()
            is_known = any(score > _SEARCH.clear_score and frame.overlaps(face) for score, face in faces)
            if not is_known and (found := align(device, picture, hole, frame)):
                face = Frame.of(found.points)
                faces += [_Candidate(_score(found, backing, face), face)] * _reaches(face, area)
        if tilt == 0 and any(face.score > _SEARCH.clear_score for face in faces):
            break
    return _suppress_overlaps(faces, _SEARCH.least_score)


def with_landmarks(device: torch.device, picture: Picture, hole: np.ndarray, frame: Frame) -> Frame:
    """Return a frame that a user or a caller drew, with its face's landmarks if it had none and they can be told."""
    if frame.landmarks or not (found := align(device, picture, hole, frame)) or found.logit < 0:
        return frame
    return replace(frame, landmarks=Frame.of(found.points).landmarks)


class UprightSearch:
    """Searches a photo as it stands, for a caller that checks each face and so can take doubtful ones.

    Areas and sizes of face that several searches share are looked at once.
    """

    def __init__(self, finder: Finder, device: torch.device, picture: Picture) -> None:
        hole, self.bounds = np.zeros(picture.size[::-1], bool), Bounds.of(picture.pixels)
        self._votes = cache(
            lambda *level: _vote(finder, device, GreyWindow.of(picture, hole, *level), 0, _SEARCH.least_confidence)
        )

    def faces(self, area: Bounds, sides: Sequence[float], least_backing: float) -> list[Frame]:
        votes = [self._votes(*level) for level in _levels(self.bounds, area, sides)]
        return _suppress_overlaps(_cluster(np.vstack([np.empty((0, 4)), *votes])), least_backing)


def _levels(whole: Bounds, area: Bounds, sides: Sequence[float]) -> Iterator[tuple[Bounds, float]]:
    """For each size of face, the area with its surroundings, and the scale that makes this size the finder's."""
    for side in sides:
        window, scale = area.grown(round(side)).clipped(whole), FINDER_FRAME / side
        if (
            side < 1.6 * min(whole.width, whole.height)
            and window.width * window.height * scale**2 <= _SEARCH.most_pixels
        ):
            yield window, scale


def _pyramid(picture: Picture, hole: np.ndarray, area: Bounds, progress: Progress) -> list[GreyWindow]:
    wanted, levels = list(_levels(Bounds.of(hole), area, FRAME_SIDES)), list[GreyWindow]()
    for window, scale in wanted:
        progress(len(levels) / len(wanted))
        levels.append(GreyWindow.of(picture, hole, window, scale))
    return levels


def _vote(finder: Finder, device: torch.device, level: GreyWindow, tilt: int, least: float) -> np.ndarray:
    """Rows of x, y, side and confidence in the photo's pixels, for faces tilted clockwise by so many degrees."""
    size = np.array(level.grey.shape[::-1])
    to_level = cv2.getRotationMatrix2D((0, 0), -tilt, 1)
    turned_size = np.round(np.abs(to_level[:, :2]) @ size).astype(int) + 2 * STRIDE
    to_level[:, 2] = size / 2 - to_level[:, :2] @ turned_size / 2
    grey, hole = to_batch(level.warped(to_level, turned_size.tolist()), device).chunk(2, 1)
    found = from_batch(finder(grey, hole))
    confidence = 0.5 + 0.5 * np.tanh(found[..., 0] / 2)
    rows, columns = np.nonzero(confidence > least)
    _, across, down, log_size = found[rows, columns].T
    centres = np.stack([columns + across, rows + down], 1) * STRIDE @ to_level[:, :2].T + to_level[:, 2]
    sides = FINDER_FRAME * np.exp(log_size / 4) / level.scale
    return np.column_stack([centres / level.zoom + level.bounds[:2], sides, confidence[rows, columns]])


def _cluster(votes: np.ndarray) -> list[_Candidate]:
    """Average the votes that agree."""
    candidates = []
    while len(votes):
        x, y, side, _ = votes[votes[:, 3].argmax()]
        agree = (np.hypot(votes[:, 0] - x, votes[:, 1] - y) < 0.15 * side) & (np.abs(np.log(votes[:, 2] / side)) < 0.4)
        weights = votes[agree, 3] ** 2
        x, y, side = np.average(votes[agree, :3], 0, weights).tolist()
        candidates.append(_Candidate(weights.sum(), Frame(x, y, side)))
        votes = votes[~agree]
    return candidates


def _worth_checking(proposals: list[_Candidate], area: Bounds) -> list[_Candidate]:
    near = _best_first([each for each in proposals if _reaches(each.frame, area, zoom=1.3)])
    return near[: sum(each.score >= _SEARCH.good_backing for each in near) + _SEARCH.long_shots]


def _widest_blots(hole: np.ndarray, area: Bounds) -> list[_Blot]:
    skip = max(area.width, area.height) // _SEARCH.blot_map_side + 1
    depth = cv2.distanceTransform(np.pad(hole[area.slices][::skip, ::skip], 1).view(np.uint8), cv2.DIST_L2, 3)
    blots: list[_Blot] = []
    while len(blots) < _SEARCH.blots and (radius := float(depth.max())) * skip >= _SEARCH.smallest_blot:
        row, column = divmod(int(depth.argmax()), depth.shape[1])
        blots.append(_Blot(area.left + (column - 0.5) * skip, area.top + (row - 0.5) * skip, radius * skip))
        cv2.circle(depth, (column, row), round(3 * radius), (0,), cv2.FILLED)
    return blots


def _guesses(blots: list[_Blot], tilt: int) -> Iterator[_Candidate]:
    """The faces whose eye, nose or mouth a blot could be. The finder misses many profiles that have lost one."""
    for (x, y, radius), size, feature in product(blots, _SEARCH.faces_to_blots, (*TEMPLATE[:3], (0, 1))):
        unit = size * radius
        upright = Frame.of(typical_points((x, y) - unit * np.array(feature), np.array([0, unit])))
        if upright.side >= _SEARCH.smallest_frame:
            yield _Candidate(_SEARCH.guess_backing, _tilted(upright, x, y, tilt))


def _tilted(frame: Frame, x: float, y: float, degrees: int) -> Frame:
    turn = cv2.getRotationMatrix2D((x, y), -degrees, 1)
    return Frame.of(frame.points @ turn[:, :2].T + turn[:, 2])


def _score(found: Alignment, backing: float, face: Frame) -> float:
    doubt = _SEARCH.hidden_weight * found.hidden**2 + _SEARCH.turned_doubt * bool(face.turns)
    doubt += _SEARCH.small_doubt * (face.side < _SEARCH.small_frame)
    return found.logit + _SEARCH.backing_weight * math.log(backing) - doubt


def _reaches(frame: Frame, area: Bounds, zoom: float = 1) -> bool:
    return not frame.bounds(zoom).clipped(area).is_empty


def _best_first(candidates: list[_Candidate]) -> list[_Candidate]:
    return sorted(candidates, key=lambda each: -each.score)


def _suppress_overlaps(candidates: list[_Candidate], least_score: float) -> list[Frame]:
    """The best face silences any that would overlap its features."""
    faces: list[Frame] = []
    for score, frame in _best_first(candidates):
        is_silenced = any(frame.overlaps(face) and frame.side < 2 * face.side for face in faces)
        if score > least_score and not is_silenced:
            faces.append(frame)
    # What seems a small face on a large one is an eye or an ear.
    return [face for face in faces if not any(face.overlaps(other) and face.side < other.side for other in faces)]
