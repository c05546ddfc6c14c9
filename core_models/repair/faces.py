"""Running the finder over a pyramid of the photo, upright and, if that shows no clear face, turned."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
import torch

from core_models.bounds import Bounds
from core_models.imaging.picture import Picture, as_float
from core_models.imaging.profiles import display_exponent
from core_models.progress import Progress, no_progress, part_of
from core_models.repair.fill import shrink_damaged, smooth_fill
from core_models.repair.frame import Frame, turn_point
from core_models.repair.network import FINDER_FRAME, STRIDE, Finder
from core_models.runtime.device import from_batch, to_batch


@dataclass(frozen=True)
class _Search:
    """A face's backing is the sum of its votes' squared confidences.

    Under random strokes, training portraits got 3 to 17 the right way up, and up to 5.4 any other way.
    """

    smallest_frame: int = 40
    pyramid_step: float = 1.25
    most_pixels: int = 900**2
    """A level of the pyramid that is larger than this is skipped."""
    least_confidence: float = 0.15
    """For a cell to vote."""
    least_backing: float = 3.0
    clearly_upright: float = 6.0
    """With an upright face this well backed, the photo is not tried turned."""
    least_turned_backing: float = 4.5
    turned_advantage: float = 2.0
    """A photo counts as turned if its best face is backed this many times better that way than upright."""


_SEARCH = _Search()


class _Level(NamedTuple):
    window: Bounds
    scale: float
    grey: np.ndarray
    hole: np.ndarray


class _Candidate(NamedTuple):
    backing: float
    frame: Frame


def find_faces(
    finder: Finder, device: torch.device, picture: Picture, hole: np.ndarray, area: Bounds, progress: Progress
) -> list[Frame]:
    """The faces whose frames reach into `area`. The smaller the area, the smaller the faces that are looked for.

    They all have the same `turns`, since it is the print that lies on its side.
    """
    levels = _pyramid(picture, hole, area, part_of(progress, 0, 0.4))

    def search(turns: int) -> list[_Candidate]:
        votes = [np.empty((0, 4))]
        for done, level in enumerate(levels):
            progress(0.4 + 0.15 * (turns + done / len(levels)))
            votes.append(_vote(finder, device, level, turns))
        return _cluster(np.vstack(votes), turns)

    candidates = search(0)
    if (upright := _best_backing(candidates)) < _SEARCH.clearly_upright:
        turned = max(map(search, (1, 2, 3)), key=_best_backing)
        if _best_backing(turned) > max(_SEARCH.least_turned_backing, _SEARCH.turned_advantage * upright):
            candidates = turned
    return [frame for frame in _suppress_overlaps(candidates) if not frame.bounds().clipped(area).is_empty]


def _pyramid(picture: Picture, hole: np.ndarray, area: Bounds, progress: Progress) -> list[_Level]:
    """The area and its surroundings, once for each size of face, scaled so that this size is the finder's."""
    pixels, exponent = picture.pixels, display_exponent(picture.profile, picture.pixels.shape[2])
    sides = _SEARCH.smallest_frame * _SEARCH.pyramid_step ** np.arange(40)
    sides, levels = sides[sides < 1.6 * min(hole.shape)], []
    for done, side in enumerate(sides):
        progress(done / len(sides))
        window, scale = area.grown(round(side)).clipped(Bounds.of(hole)), FINDER_FRAME / side
        if window.width * window.height * scale**2 > _SEARCH.most_pixels:
            continue
        skip = max(int(0.25 / scale), 1)  # Sixteen samples a pixel are plenty, and keep a huge scan quick.
        sampled, sampled_hole = (np.ascontiguousarray(array[window.slices][::skip, ::skip]) for array in (pixels, hole))
        grey = as_float(cv2.cvtColor(sampled, cv2.COLOR_RGB2GRAY)[..., None] if pixels.shape[2] == 3 else sampled)
        size = [max(round(length * scale), 1) for length in (window.width, window.height)]
        small, small_hole = shrink_damaged(grey, sampled_hole, size)
        levels.append(_Level(window, scale, smooth_fill(small**exponent, small_hole)[..., 0], small_hole))
    return levels


def _vote(finder: Finder, device: torch.device, level: _Level, turns: int) -> np.ndarray:
    """Rows of x, y, side and confidence, in the unturned photo's pixels."""
    grey, hole = np.rot90(level.grey, turns), np.rot90(level.hole, turns)
    found = from_batch(finder(*(to_batch(np.pad(array, STRIDE, "edge"), device) for array in (grey, hole))))
    confidence = 0.5 + 0.5 * np.tanh(found[..., 0] / 2)
    rows, columns = np.nonzero(confidence > _SEARCH.least_confidence)
    _, across, down, size = found[rows, columns].T
    x, y = turn_point((columns - 1 + across) * STRIDE, (rows - 1 + down) * STRIDE, grey.shape, -turns)
    window, (height, width) = level.window, level.grey.shape
    x, y = window.left + x * window.width / width, window.top + y * window.height / height
    return np.stack([x, y, FINDER_FRAME * np.exp(size / 4) / level.scale, confidence[rows, columns]], 1)


def _cluster(votes: np.ndarray, turns: int) -> list[_Candidate]:
    """Average the votes that agree."""
    candidates = []
    while len(votes):
        x, y, side, _ = votes[votes[:, 3].argmax()]
        agree = (np.hypot(votes[:, 0] - x, votes[:, 1] - y) < 0.15 * side) & (np.abs(np.log(votes[:, 2] / side)) < 0.4)
        weights = votes[agree, 3] ** 2
        x, y, side = np.average(votes[agree, :3], 0, weights).tolist()
        candidates.append(_Candidate(weights.sum(), Frame(x, y, side, turns)))
        votes = votes[~agree]
    return candidates


def _best_backing(candidates: list[_Candidate]) -> float:
    return max((candidate.backing for candidate in candidates), default=0)


def _suppress_overlaps(candidates: list[_Candidate], least_backing: float = _SEARCH.least_backing) -> list[Frame]:
    """The best-backed face silences any that would overlap its features."""
    faces: list[Frame] = []
    for backing, frame in sorted(candidates, reverse=True):
        is_silenced = any(frame.overlaps(face) and frame.side < 2 * face.side for face in faces)
        if backing > least_backing and not is_silenced:
            faces.append(frame)
    # What seems a small face on a large one is an eye or an ear.
    return [face for face in faces if not any(face.overlaps(other) and face.side < other.side for other in faces)]


def find_upright_faces(
    finder: Finder, device: torch.device, picture: Picture, area: Bounds, least_backing: float
) -> list[Frame]:
    """Search once, as the photo stands, for a caller that checks each face and so can take doubtful ones."""
    levels = _pyramid(picture, np.zeros(picture.size[::-1], bool), area, no_progress)
    votes = np.vstack([np.empty((0, 4)), *(_vote(finder, device, level, 0) for level in levels)])
    return _suppress_overlaps(_cluster(votes, 0), least_backing)
