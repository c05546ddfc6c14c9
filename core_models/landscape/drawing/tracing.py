"""A label map that was made from a real painting is traced: its own lines and tones become strokes and washes."""

from functools import lru_cache

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.classes import Label
from core_models.landscape.drawing.curves import ramp, rectangle
from core_models.landscape.drawing.marks import Figure, Sketch
from core_models.landscape.drawing.mountains.hand import Hand
from core_models.landscape.drawing.pigments import Pigments, pigments_for
from core_models.landscape.noise import Noise
from core_models.landscape.settings import PaintSettings

_WORKING_SIDE = 512
"""Algorithm 1 labels a larger painting at this size, and enlarges the map."""
_TILE, _MARGIN = 128, 16
_TONES = np.array([0, 0.3, 0.74, 0.7, 0.6, 0.62], np.float32)
"""How dark each class is."""


def is_traced(labels: np.ndarray) -> bool:
    """Algorithm 1 leaves specks all along its edges.

    A median filter changes 0.26 to 0.42 pixels for each one of edge in its maps of 30 paintings, and 0.02 in sketches.
    """
    small = _working_size(labels)
    specks = np.count_nonzero(cv2.medianBlur(small, 3) != small)
    edges = np.count_nonzero((small[1:, 1:] != small[:-1, 1:]) | (small[1:, 1:] != small[1:, :-1]))
    return bool(specks > 0.15 * edges and specks > 0.003 * small.size + 50)


def trace(labels: np.ndarray, hand: Hand, settings: PaintSettings) -> list[Figure]:
    """Return all the washes and then all the strokes, a tile to a figure, so that an edit redraws only its tiles."""
    small = _working_size(labels)
    zoom = max(min(labels.shape) / _WORKING_SIDE, 1)
    padded = np.pad(small, (2 * _MARGIN, _TILE + 2 * _MARGIN), mode="symmetric")
    tiles = []
    for tile in Bounds.of(small).grown(_MARGIN).tiles(_TILE, _TILE):
        seen = Bounds(0, 0, _TILE, _TILE).grown(_MARGIN).moved(tile.left, tile.top)
        window = padded[seen.moved(2 * _MARGIN, 2 * _MARGIN).slices].tobytes()
        tiles.append(_trace_tile(window, seen, zoom, hand, pigments_for(settings), settings.seed))
    return [wash for wash, _ in tiles] + [strokes for _, strokes in tiles]


def _working_size(labels: np.ndarray) -> np.ndarray:
    scale = _WORKING_SIDE / min(labels.shape)
    return labels if scale >= 1 else cv2.resize(labels, None, fx=scale, fy=scale, interpolation=cv2.INTER_NEAREST_EXACT)


@lru_cache(512)
def _trace_tile(
    window: bytes, seen: Bounds, zoom: float, hand: Hand, pigments: Pigments, seed: int
) -> tuple[Figure, Figure]:
    labels = np.frombuffer(window, np.uint8).reshape(seen.height, seen.width)
    tones = _TONES[labels] * hand.body
    fine = _blurred(tones, 0.5)
    # The wash takes the broad tone that lies under the lines, and the strokes take the rest.
    under = cv2.morphologyEx(_blurred(tones, 0.9), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    broad = 0.42 * _blurred(under, 0.7) + 0.36 * _blurred(tones, 3.5)
    wash, strokes = Sketch(seed), Sketch(seed)
    tile = np.array(seen.grown(-_MARGIN)) * zoom
    grid = (seen.left + 0.5) * zoom, (seen.top + 0.5) * zoom, zoom
    wash.graded_wash(
        rectangle(*tile.round()), _wash_cells(labels, broad, hand, pigments), grid, grain=5 * zoom, ragged=False
    )
    paths, darks, widths = _strokes(fine, (fine - broad).clip(0) / (1 - broad), Noise(seed).white("trace", seen, 2))
    paths = (paths + seen[:2] + np.array(0.5)) * zoom
    strokes.strokes(paths, widths * zoom, darks, shape="dot", dry=0.6 * hand.manner.dry, smooth=2)
    return wash.finish(), strokes.finish()


def _wash_cells(labels: np.ndarray, tone: np.ndarray, hand: Hand, pigments: Pigments) -> np.ndarray:
    """Colour follows tone, from ochre in the lights to blue in the darks. Ink makes up the tone that it lacks."""
    depth = _blurred(tone, 3)
    middle = pigments.malachite if hand.style == "blue-green" else pigments.ochre
    deep = pigments.azurite if hand.style == "blue-green" else pigments.indigo
    ladder = np.array([pigments.ochre, middle, deep]).T
    color = np.dstack([np.interp(depth, (0.07, 0.22, 0.42), rungs) for rungs in ladder])
    for label, leaves in ((Label.WARM, pigments.warm), (Label.COOL, pigments.cool)):
        color += (leaves - color) * ramp(_blurred((labels == label).astype(np.float32), 2.5), 0, 0.6)[..., None]
    darkness = 1 - color @ (0.3, 0.59, 0.11)
    share = {"ink": 0.25, "light-crimson": 0.5, "blue-green": 0.8}[hand.style]
    strength = np.minimum(share * tone / darkness, 0.9)
    ink = 1 - (1 - tone) / (1 - strength * darkness)
    return np.dstack([np.zeros_like(tone), ink.clip(0), strength, color, np.zeros_like(tone)])


def _strokes(fine: np.ndarray, rest: np.ndarray, luck: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Short strokes that start where ink is wanted, run with the map's grain, and lift where it pales."""
    across, down = cv2.Sobel(fine, cv2.CV_32F, 1, 0), cv2.Sobel(fine, cv2.CV_32F, 0, 1)
    twice_cos, twice_sin = _blurred(down**2 - across**2, 1.1), _blurred(-2 * across * down, 1.1)
    angle = np.arctan2(twice_sin, twice_cos + 0.01) / 2
    grain = np.dstack([np.cos(angle), np.sin(angle)])
    urge = rest * (1 + 0.25 * luck[..., 0])
    starts = (urge >= cv2.dilate(urge, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))) & (rest > 0.16)
    rows, columns = (index + _MARGIN for index in np.nonzero(starts[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN]))
    start = np.column_stack([columns, rows]).astype(float)
    stride = 0.6 + 1.1 * ramp(np.hypot(twice_cos, twice_sin)[rows, columns], 0.05, 0.8)[:, None]
    halves = []
    for way in (-grain[rows, columns], grain[rows, columns]):
        first = start + stride * way
        onward = _sampled(grain, first)
        halves.append([first, first + stride * onward * np.sign((onward * way).sum(1, keepdims=True))])
    paths = np.stack([*halves[0][::-1], start, *halves[1]], 1)
    return paths, 1.2 * _sampled(rest, paths), 0.85 + 1.0 * fine[rows, columns] + 0.3 * luck[rows, columns, 1]


def _sampled(field: np.ndarray, points: np.ndarray) -> np.ndarray:
    cells = points.round().astype(int)
    return field[cells[..., 1], cells[..., 0]]


def _blurred(field: np.ndarray, sigma: float) -> np.ndarray:
    return cv2.GaussianBlur(field, (0, 0), sigma)
