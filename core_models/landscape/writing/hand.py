"""Writes one character as a hand would: leaning, never twice the same, with ink that runs low."""

import unicodedata
from collections.abc import Iterator

import cv2
import numpy as np

from core_models.landscape.writing.fonts import EM, Face, glyph
from core_models.landscape.writing.imprint import mottle
from core_models.landscape.writing.tracing import draw_discs, trace

_RISE = 0.16
"""The slope of a level stroke, which climbs by about 9°. A regular script has some of that already."""
_LONGEST_LINK = 0.3
"""In ems."""


def write(face: Face, text: str, em: int, load: float, rng: np.random.Generator) -> np.ndarray:
    """Return float32 coverage with the text at its centre and room around it. `load` is 1 just after a dip, 0 dry."""
    is_character = len(text) == 1 and unicodedata.category(text) == "Lo" and (face.is_print or face.is_regular)
    shape = _rewritten(face, text, em, rng) if is_character else _copied(face, text, em)
    rows, columns = np.indices(shape.shape, np.float32)
    sway = [em * 0.015 * mottle(rng, shape.shape, em / 2.6) for _ in range(2)]
    shape = cv2.remap(shape, columns + sway[0], rows + sway[1], cv2.INTER_LINEAR).astype(np.float32) / 255
    # A threshold on the blurred shape swells and thins the line, and pools ink in the corners.
    soft = cv2.GaussianBlur(shape, (0, 0), em * 0.007)
    fibres = mottle(rng, shape.shape, max(em / 60, 1.3))
    edge = 0.52 - 0.16 * load + 0.1 * mottle(rng, shape.shape, em / 3) + 0.06 * fibres
    body = ((soft - edge) * em / 30 + 0.5).clip(0, 1) * (soft > 0.08)
    dry = (fibres * 0.5 + mottle(rng, shape.shape, em / 4) * 0.5 - 0.3 - 1.2 * load).clip(0, 0.7)
    tone = 0.72 + 0.22 * load + 0.06 * mottle(rng, shape.shape, em / 4) + 0.03 * fibres
    bleed = 0.16 * load * cv2.GaussianBlur(body, (0, 0), em * 0.016)
    return np.maximum(body * tone * (1 - dry), bleed).clip(0, 1)


def _copied(face: Face, text: str, em: int) -> np.ndarray:
    return cv2.resize(np.pad(glyph(face, text), EM // 6), None, fx=em / EM, fy=em / EM, interpolation=cv2.INTER_LINEAR)


def _rewritten(face: Face, character: str, em: int, rng: np.random.Generator) -> np.ndarray:
    """Follow a character's strokes with the pressures of a running hand (行楷), which seldom quite leaves the paper."""
    side = round(em * 1.4)
    image = np.zeros((2 * side, 2 * side), np.uint8)
    strokes = trace(face, character)
    length = sum(map(len, strokes)) / EM
    weight = float(np.clip(0.052 / max(length, 1) ** 0.5, 0.014, 0.033)) * rng.uniform(0.9, 1.1)
    # Print fills every square. A hand writes simple characters smaller, and no two as wide or as tall.
    size = np.clip(0.7 + 0.055 * length, 0.78, 0.98) * rng.uniform(0.9, 1.08, 2) * (1.06 if face.is_regular else 1)
    paths = [
        np.column_stack([stroke, weight * _pressure(stroke) ** 1.35 * rng.uniform(0.65, 1.3)]) for stroke in strokes
    ]
    for path in [*paths, *_links(paths, rng)]:
        points = path[:, :2].copy()
        if len(path) > 0.3 * EM and np.ptp(points[:, 1]) < 0.06:
            points[:, 1] -= 0.03 * np.ptp(points[:, 0]) * np.sin(np.linspace(0, np.pi, len(points)))
        # The middle is drawn tight, and the long strokes reach out of it.
        points *= size * (0.86 + 0.36 * np.hypot(*points.T))[:, None]
        points[:, 1] -= (0.6 if face.is_regular else 1) * _RISE * points[:, 0]
        draw_discs(image, np.column_stack([points * 2 * em + side, path[:, 2] * 2 * em]))
    return cv2.resize(image, (side, side), interpolation=cv2.INTER_AREA)


def _links(paths: list[np.ndarray], rng: np.random.Generator) -> Iterator[np.ndarray]:
    """牵丝: the threads that the tip trails from the end of a stroke towards the start of a near one.

    They thin out on the way, so that none is taken for a stroke.
    """
    along = np.linspace(0, 1, 40)[:, None]
    for path in paths:
        end, onward = path[-1, :2], path[-1, :2] - path[max(len(path) - 6, 0), :2]
        # The next stroke is not above this one's start, unless it lies to the right.
        starts = [
            other[0, :2] for other in paths if other is not path and (other[0, :2] - path[0, :2]) @ (0.6, 1) > 0.03
        ]
        starts = [start for start in starts if 0.05 < np.hypot(*(start - end)) < _LONGEST_LINK]
        if starts and rng.random() < 0.6:
            start = min(starts, key=lambda point: np.hypot(*(point - end)))
            turn = end + 0.05 * onward / (np.hypot(*onward) + 1e-6)
            curve = (1 - along) ** 2 * end + 2 * along * (1 - along) * turn + along**2 * start
            yield np.hstack([curve, 0.0055 + 0.7 * path[-1, 2] * (1 - along) ** 3])


def _pressure(stroke: np.ndarray) -> np.ndarray:
    """Return the relative width along a stroke, by its kind."""
    across, down = stroke[-1] - stroke[0]
    reach = np.hypot(across, down)
    if reach < 0.7 * len(stroke) / EM:  # It turns a corner.
        widths = [1.0, 0.75, 1.15, 1.1, 1.15, 0.7]
    elif abs(across) > 3 * abs(down):  # 横, level
        widths = [1.15, 0.85, 0.72, 0.75, 0.95, 1.15] if reach > 0.4 else [0.8, 0.9, 0.8, 0.8, 0.85, 0.9]
    elif abs(down) > 5 * abs(across):  # 竖, upright
        widths = [1.3, 1.05, 1.0, 1.1, 1.1, 0.75]
    elif across < 0:  # 撇, swept left
        widths = [1.35, 1.2, 1.05, 0.95, 0.65, 0.2]
    elif reach < 0.28:  # 点, a dot
        widths = [0.6, 0.9, 1.15, 1.3, 1.35, 0.9]
    else:  # 捺, pressed right
        widths = [0.5, 0.7, 1.0, 1.3, 1.5, 0.25]
    landing = np.minimum(0.45 + np.arange(len(stroke)) / (0.06 * EM), 1)  # 露锋: the tip touches first.
    return np.interp(np.linspace(0, 5, len(stroke)), range(6), widths) * landing
