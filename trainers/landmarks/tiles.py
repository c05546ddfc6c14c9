"""Small grey copies of faces with their points, and of what the face finder nearly takes for a face."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np
import torch

from core_models.repair.features.choices import face_unit
from core_models.repair.frame import Frame, face_axis
from core_models.repair.landmarks import SOURCE_UNIT, UNIT
from core_models.repair.network import FINDER_FRAME, STRIDE, Finder
from core_models.runtime.device import CPU, from_batch, to_batch
from trainers.data import Pool, Source
from trainers.features.examples import pack_landmarks

_TILE_REACH = 1.4
"""In eyes-to-mouth distances. A decoy is cut as tightly as the faces are, or its edges would give it away."""


class Tile(NamedTuple):
    grey: np.ndarray
    points: np.ndarray
    """Where a face's would be, on a decoy."""


def face_tiles(sources: Sequence[Source]) -> Iterator[Tile]:
    """Yield each readable image that its pack's landmarks.json lists."""
    pool = Pool(sources)
    for source in sources:
        points = np.array(pack_landmarks(source.root).get(source.name, []), float)
        if points.shape == (5, 2) and face_unit(points) > UNIT / 2 and (image := pool.get(source)):
            yield _tile(cv2.cvtColor(image["rgb"], cv2.COLOR_RGB2GRAY), points)


def decoy_tiles(sources: Sequence[Source], finder: Finder) -> Iterator[Tile]:
    """Yield the most face-like spot of each scene, at two sizes. Scenes are turned, so that their faces are none."""
    pool, rng = Pool(sources), np.random.default_rng(0)
    for image in filter(None, map(pool.get, sources)):
        for side in rng.integers((56, 96), (96, 160)):
            grey = np.rot90(cv2.cvtColor(image["rgb"], cv2.COLOR_RGB2GRAY), int(rng.integers(1, 4))).copy()
            small = cv2.resize(grey, (side, side), interpolation=cv2.INTER_AREA) / 255
            with torch.no_grad():
                logits = from_batch(finder(to_batch(small, CPU), to_batch(0 * small, CPU)))[1:-2, 1:-1, 0]
            row, column = (np.array(np.unravel_index(logits.argmax(), logits.shape)) + 1.5) * STRIDE
            yield _tile(grey, Frame(column, row, FINDER_FRAME).points * grey.shape[::-1] / side)


def _tile(grey: np.ndarray, points: np.ndarray) -> Tile:
    eyes, down = face_axis(points)
    unit = np.hypot(*down)
    corner = (eyes + 0.35 * down - _TILE_REACH * unit).round().clip(0).astype(int)
    part = grey[corner[1] :, corner[0] :][: round(2 * _TILE_REACH * unit), : round(2 * _TILE_REACH * unit)]
    size = np.maximum(np.round(np.array(part.shape[::-1]) * SOURCE_UNIT / unit), 16).astype(int)
    method = cv2.INTER_AREA if unit > SOURCE_UNIT else cv2.INTER_CUBIC
    return Tile(cv2.resize(part, size.tolist(), interpolation=method), (points - corner) * size / part.shape[::-1])
