"""Writes one character as a hand would: leaning, never twice the same, with ink that runs low."""

import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from core_models.landscape.writing.fonts import EM, Face, glyph
from core_models.landscape.writing.imprint import mottle
from core_models.landscape.writing.tracing import draw_discs, trace

_RISE = 0.16
"""The slope of a level stroke, which climbs by about 9°. A regular script has some of that already."""
_LONGEST_LINK = 0.3
"""In ems."""
_ROOM = 0.11
"""Strokes that are nearer than about this many ems crowd each other."""


class Mood(NamedTuple):
    """How the hand comes to one character."""

    load: float
    """1 just after a dip, and 0 when the brush is dry."""
    size: float
    tail: float
    """How far a last upright stroke may run on below the character, in ems."""


def write(face: Face, text: str, em: int, mood: Mood, rng: np.random.Generator) -> np.ndarray:
    """Return float32 coverage with the text at its centre and room around it."""
    is_character = len(text) == 1 and unicodedata.category(text) == "Lo" and (face.is_print or face.is_regular)
    shape, streaks = _rewritten(face, text, em, mood, rng) if is_character else (_copied(face, text, em), None)
    (rows, columns), load = np.indices(shape.shape, np.float32), mood.load
    sway = [em * (0.022 if is_character else 0.015) * mottle(rng, shape.shape, em / 2.2) for _ in range(2)]

    def swayed(image: np.ndarray) -> np.ndarray:
        return cv2.remap(image, columns + sway[0], rows + sway[1], cv2.INTER_LINEAR).astype(np.float32) / 255

    # A threshold on the blurred shape swells and thins the line, and pools ink in the corners.
    soft = cv2.GaussianBlur(swayed(shape), (0, 0), em * (0.006 + 0.002 * load**2 * is_character))
    fibres = mottle(rng, shape.shape, max(em / 60, 1.3))
    edge = 0.45 - 0.05 * load + 0.05 * mottle(rng, shape.shape, em / 3) + 0.06 * fibres
    body = ((soft - edge) * em / 30 + 0.5).clip(0, 1) * (soft > 0.08)
    dry = fibres * 0.35 + mottle(rng, shape.shape, em / 4) * 0.3 - 0.25 - 1.2 * load
    dry = dry.clip(0, 0.7) + (0 if streaks is None else swayed(streaks) * (0.85 + 0.3 * fibres))
    tone = 0.78 + 0.19 * load**0.7 + 0.06 * mottle(rng, shape.shape, em / 4) + 0.03 * fibres
    bleed = 0.3 * load**2 * cv2.GaussianBlur(body, (0, 0), em * 0.016)
    return np.maximum(body * tone * (1 - dry), bleed).clip(0, 1)


def _copied(face: Face, text: str, em: int) -> np.ndarray:
    return cv2.resize(np.pad(glyph(face, text), EM // 6), None, fx=em / EM, fy=em / EM, interpolation=cv2.INTER_LINEAR)


def _rewritten(face: Face, character: str, em: int, mood: Mood, rng: np.random.Generator) -> list[np.ndarray]:
    """Follow a character's strokes with the pressures of a running hand (行楷), which seldom quite leaves the paper.

    Return its ink, and the streaks in that which the brush left bare, both as uint8.
    """
    side = round(em * 1.9)
    ink, streaks = np.zeros((2, 2 * side, 2 * side), np.uint8)
    strokes = _hooked(trace(face, character))
    length = sum(map(len, strokes)) / EM
    weight = np.clip(0.056 / max(length, 1) ** 0.5, 0.014, 0.035) * (0.9 + 0.08 * mood.load) * mood.size**0.5
    # Print fills every square. A hand writes simple characters smaller, and no two as wide or as tall.
    size = np.clip(0.68 + 0.058 * length, 0.76, 0.98) * mood.size * (1.06 if face.is_regular else 1)
    size *= np.exp(rng.uniform(-0.1, 0.13) * np.array([-1, 1]))
    rise, lean = _RISE * rng.uniform(0.4, 1.5) * (0.8 if face.is_regular else 1), rng.normal(0.02, 0.05)
    heavy, step = rng.uniform(-0.25, 0.25, 2), rng.normal(0, 0.03)  # One side bears more weight, and one stands higher.
    paths = [
        np.column_stack([stroke, weight * _pressure(stroke) ** 1.3 * rng.uniform(0.82, 1.15) * np.exp(stroke @ heavy)])
        for stroke in _with_tail([_hurried(stroke, rng) for stroke in strokes], mood.tail)
    ]
    for path in [*_eased(paths), *_links(paths, rng)]:
        points = path[:, :2].copy()
        if len(path) > 0.3 * EM and np.ptp(points[:, 1]) < 0.06:
            points[:, 1] -= 0.04 * np.ptp(points[:, 0]) * np.sin(np.linspace(0, np.pi, len(points)))
        # The middle is drawn tight, and the long strokes reach out of it.
        points *= size * (0.84 + 0.42 * np.hypot(*points.T).clip(max=0.5))[:, None]
        points[:, 1] += step * np.tanh(6 * points[:, 0]) - rise * points[:, 0]
        points[:, 0] -= lean * points[:, 1]
        track = np.column_stack([points * 2 * em + side, path[:, 2] * 2 * em])
        draw_discs(ink, track)
        if len(path) > 0.2 * EM and np.median(path[:, 2]) > 0.012:
            _streak(streaks, track, (1 - mood.load) * rng.uniform(0.3, 1) + 0.35 * len(path) / EM - 0.15, rng)
    return [cv2.resize(image, (side, side), interpolation=cv2.INTER_AREA) for image in (ink, streaks)]


def _hooked(strokes: tuple[np.ndarray, ...]) -> list[np.ndarray]:
    """钩: the flick that ends a long sweep, as in 風, is traced as a stroke of its own. Join it on."""
    joined: list[np.ndarray] = []
    for stroke in sorted(strokes, key=len, reverse=True):
        is_flick = len(stroke) < 0.27 * EM and stroke[-1, 1] - stroke[0, 1] > 1.5 * np.ptp(stroke[:, 0])
        for index, sweep in enumerate(joined if is_flick else ()):
            if (sweep[-1] - sweep[0] > (0.12, 0.35)).all() and np.hypot(*(sweep[-1] - stroke[-1])) < 0.09:
                gap = np.linspace(sweep[-1], stroke[-1], 8)[1:-1]
                joined[index] = np.vstack([sweep, gap, stroke[::-1]])
                break
        else:
            joined.append(stroke)
    return joined


def _eased(paths: list[np.ndarray]) -> Iterator[np.ndarray]:
    """Lighten the brush where strokes (N, 3) crowd or one doubles back in a hook, so that paper shows between."""
    points = np.vstack(paths)[::2, :2]
    for path in paths:
        gaps = np.linalg.norm(path[:, None, :2] - points, axis=2)
        crowding = np.exp(-((gaps / _ROOM) ** 2)).sum(1) * 2 / (np.sqrt(np.pi) * _ROOM * EM)  # 1 on a lone line.
        yield np.column_stack([path[:, :2], np.minimum(path[:, 2], 0.042 / np.maximum(crowding, 1))])


def _hurried(stroke: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A quick stroke rounds its corners, bows, and lands a little off its mark."""
    from scipy.ndimage import gaussian_filter1d  # It would slow the window's launch.

    points, along = stroke @ [1, 1j], np.linspace(-1, 1, len(stroke))
    points += (gaussian_filter1d(points, rng.uniform(2, 6), mode="nearest") - points) * (1 - along**4)
    way, middle = points[-1] - points[0], points.mean()
    points = middle + (points - middle) * (1 + complex(*rng.normal(0, 0.028, 2)))
    points += 1j * way * rng.normal(0, 0.03) * (1 - along**2)
    return np.column_stack([points.real, points.imag])


def _with_tail(strokes: list[np.ndarray], tail: float) -> Iterator[np.ndarray]:
    """悬针: draw out a long upright that ends alone at the character's foot, as in 中 and 年."""
    feet = sorted(stroke[:, 1].max() for stroke in strokes)
    for stroke in strokes:
        across, down = stroke[-1] - stroke[0]
        is_straight = down > 0.4 and np.ptp(stroke[:, 0]) < 0.12 * down
        if is_straight and len(feet) > 1 and stroke[-1, 1] > feet[-2] + 0.1:
            onward = np.arange(1, tail * EM)[:, None] / EM * (across / down, 1)
            stroke = np.vstack([stroke, stroke[-1] + onward])
        yield stroke


def _streak(image: np.ndarray, track: np.ndarray, thirst: float, rng: np.random.Generator) -> None:
    """飞白: mark where hairs leave the paper along a stroke (N, 3), towards its end and sooner with more `thirst`."""
    way = np.gradient(track[:, :2], axis=0)
    aside = way[:, ::-1] * (1, -1) * track[:, 2:] / (np.hypot(*way.T)[:, None] + 1e-6)
    for side in rng.uniform(-0.95, 0.95, int(8 * max(thirst, 0))):
        start = int(len(track) * rng.uniform(max(0.75 - thirst, 0.1), 0.85))
        hair = (track[:, :2] + side * aside)[start : start + int(len(track) * rng.uniform(0.2, 0.7))]
        width = max(round(track[start, 2] * rng.uniform(0.15, 0.45)), 1)
        cv2.polylines(image, [np.rint(hair).astype(np.int32)], False, (255,), width)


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
            yield np.hstack([curve, 0.0058 + 0.7 * path[-1, 2] * (1 - along) ** 3])


def _pressure(stroke: np.ndarray) -> np.ndarray:
    """Return the relative width along a stroke, by its kind."""
    across, down = stroke[-1] - stroke[0]
    reach = np.hypot(across, down)
    if down > 0.2 and stroke[-1, 1] < stroke[:, 1].max() - 0.06:  # 钩, flicked up at its end
        widths = [1.1, 0.85, 0.9, 1.05, 1.2, 0.4]
    elif reach < 0.7 * len(stroke) / EM:  # It turns a corner.
        widths = [1.0, 0.75, 1.15, 1.1, 1.15, 0.7]
    elif abs(across) > 3 * abs(down):  # 横, level
        widths = [1.15, 0.85, 0.72, 0.75, 0.95, 1.15] if reach > 0.4 else [0.8, 0.9, 0.8, 0.8, 0.85, 0.9]
    elif abs(down) > 5 * abs(across):  # 竖, upright
        widths = [1.3, 1.05, 1.0, 1.1, 1.0, 0.75 if reach < 0.7 else 0.3]
    elif across < 0:  # 撇, swept left
        widths = [1.35, 1.2, 1.05, 0.95, 0.65, 0.2]
    elif reach < 0.28:  # 点, a dot
        widths = [0.6, 0.9, 1.15, 1.3, 1.35, 0.9]
    else:  # 捺, pressed right
        widths = [0.5, 0.7, 1.0, 1.3, 1.5, 0.25]
    landing = np.minimum(0.45 + np.arange(len(stroke)) / (0.06 * EM), 1)  # 露锋: the tip touches first.
    return np.interp(np.linspace(0, 5, len(stroke)), range(6), widths) * landing
