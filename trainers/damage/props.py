"""Thin things that belong in a photo and look like damage: ropes, chains, lace, twigs, beads and writing.

They differ from drawn damage as real ones do: they hang in smooth curves, keep their width, and repeat.
"""

import string
from functools import cache

import cv2
import numpy as np

from trainers.damage.drawing import log_uniform, smooth_noise

_SIDE, _OVERSAMPLING = 176, 3
_SHEETS = 2000
"""Each is drawn once, and seen in many crops and tones."""
_STROKES = (0.5, 0.8, 1, 1, 1, 2.4), (-0.6, 0, 0.4, 0.9)
"""The heights of a pen's strokes, and how far each loops back."""


def with_prop(rng: np.random.Generator, photo: np.ndarray) -> np.ndarray:
    """Return a square float32 photo in 0-255, of up to 176 pixels, with one kind of thing put into the scene."""
    side = len(photo)
    top, left = rng.integers(0, _SIDE - side + 1, 2)
    sheet = _sheet(int(rng.integers(_SHEETS)))[top : top + side, left : left + side][:, :: rng.choice((1, -1))]
    sheet = cv2.GaussianBlur(sheet / np.float32(255), (0, 0), log_uniform(rng, 0.25, 0.9))
    cover, lit = cv2.split(np.minimum(sheet * rng.uniform(1, 1.3), 1))
    if rng.random() < 0.4:  # Plain dark cloth, or ground that is out of focus.
        photo = cv2.GaussianBlur(photo, (0, 0), rng.uniform(0.5, 2)) * rng.uniform(0.3, 1)
    if rng.random() < 0.3:
        shift = np.array([[1, 0, rng.normal(0, 1.5)], [0, 1, rng.uniform(0, 3)]])
        photo = photo * (1 - rng.uniform(0.1, 0.6) * cv2.blur(cv2.warpAffine(cover, shift, (side, side)), (3, 3)))
    mean = cv2.mean(photo)[0]
    if rng.random() < (0.1 if mean < 140 else 0.6):
        return photo * (1 - cover * rng.uniform(0.4, 0.95))
    shade, light = mean * rng.uniform(0.4, 1.3), rng.uniform(min(mean + 60, 240), 255)
    return photo + cover * (shade - photo) + lit * (light - shade)


class _Canvas:
    """Two planes: what a thing covers, and how brightly it is lit. Points are complex numbers, in pixels."""

    def __init__(self) -> None:
        self.planes = np.zeros((_SIDE * _OVERSAMPLING, _SIDE * _OVERSAMPLING, 2), np.uint8)

    def line(self, points: np.ndarray, width: float, light: float = 1) -> None:
        corners = np.rint(np.stack([points.real, points.imag], 1) * _OVERSAMPLING).astype(np.int32)
        thickness = max(round(width * _OVERSAMPLING) - 1, 1)
        cv2.polylines(self.planes, [corners], False, (255, 255 * min(max(light, 0), 1)), thickness)

    def dot(self, centre: complex, width: float, light: float = 1) -> None:
        self.line(np.array([centre, centre]), width, light)

    def ring(self, centre: complex, radius: float, width: float, light: float = 1) -> None:
        self.line(centre + radius * np.exp(1j * np.linspace(0, 2 * np.pi, 17)), width, light)


@cache
def _sheet(number: int) -> np.ndarray:
    rng, canvas = np.random.default_rng(number), _Canvas()
    kinds = [_ropes] * 6 + [_chains] * 6 + [_writing] * 2 + [_handwriting, _beads, _beads, _lace, _net] + [_twigs] * 3
    kinds[number % len(kinds)](canvas, rng)
    sheet = cv2.resize(canvas.planes, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
    daylight = 0.9 + rng.uniform(0, 0.25) * smooth_noise(rng, _SIDE, log_uniform(rng, 8, 60))
    roughness = rng.uniform(0, 0.16) * smooth_noise(rng, _SIDE, rng.uniform(1.5, 4))
    sheet[..., 1] = sheet[..., 1] * (daylight + roughness).clip(0.2, 1)
    slack = log_uniform(rng, 0.1, 1.1)  # Nothing real follows its curve exactly.
    rows, columns = (each + slack * smooth_noise(rng, _SIDE, 20) for each in np.indices((_SIDE, _SIDE), np.float32))
    return cv2.remap(sheet, columns, rows, cv2.INTER_CUBIC)


def _somewhere(rng: np.random.Generator) -> complex:
    return complex(*rng.uniform(0.25 * _SIDE, 0.75 * _SIDE, 2))


def _hanging(middle: complex, heading: float, curvature: float, half: float, step: float) -> np.ndarray:
    """Points `step` apart on a catenary, for `half` pixels each way from its lowest point."""
    along = np.arange(-half, half, step)
    curve = np.cumsum(step * np.exp(1j * (heading - np.arctan(curvature * along))))
    return curve - curve[len(curve) // 2] + middle


def _ropes(canvas: _Canvas, rng: np.random.Generator) -> None:
    """Ropes, wires, reins, rails and piping: taut or sagging, plain or twisted, and at times tied to a post."""
    width, middle, heading = log_uniform(rng, 1, 6), _somewhere(rng), rng.normal(0, rng.choice([0.25, 2]))
    curvature, twist = log_uniform(rng, 0.0005, 0.02), rng.choice([0, 0, rng.uniform(0.2, 0.8)])
    apart, fan = 1j * np.exp(1j * heading) * log_uniform(rng, 2 * width + 3, 60), rng.normal(0, 0.06)
    for index in (0, 1, -1, 2, -2)[: rng.choice((1, 1, 1, 2, 2, 3, 5))]:
        rope = _hanging(middle + index * apart, heading + index * fan, curvature, 130, max(1.2 * width, 2.5))
        canvas.line(rope, width, 1 - twist)
        if twist:
            for point, slant in zip(rope, np.gradient(rope) * 0.3 * np.exp(0.8j), strict=True):
                canvas.line(np.array([point - slant, point + slant]), width / 2, rng.uniform(0.8, 1))
        elif width > 2.5 and rng.random() < 0.6:
            canvas.line(rope + 0.35 * width * apart / abs(apart), width / 3, 0.3)
    if rng.random() < 0.35:
        knot = rope[len(rope) // 2 + rng.integers(-5, 6)]
        post = knot + np.array([-rng.uniform(4, 40), 90]) * np.exp(1j * rng.normal(np.pi / 2, 0.06))
        canvas.line(post, width * rng.uniform(1.2, 3), rng.random())
        canvas.dot(knot, 2 * width)


def _chains(canvas: _Canvas, rng: np.random.Generator) -> None:
    """Neck and watch chains, whose links glint unevenly, and what hangs from them."""
    width, lowest, heading = log_uniform(rng, 0.9, 3.6), _somewhere(rng) + 15j, rng.normal(0, 0.2)
    curvature, half = log_uniform(rng, 0.015, 0.5), log_uniform(rng, 35, 160)
    dull, glint, step = rng.uniform(0.15, 0.9), rng.uniform(0.05, 0.35), width * rng.uniform(1.2, 2.4) + 0.5
    if rng.random() < 0.3:  # The bottom of a long chain is out of sight.
        lowest, half = lowest + 60j, 200
    for strand in range(rng.choice((1, 1, 1, 2, 3))):
        chain = _hanging(lowest + strand * rng.uniform(4, 14) * 1j, heading, curvature, half, step)
        # A weight pulls it into a V, and the body under it bends it a little.
        chain += (lowest - chain).imag * np.sign(chain.real - lowest.real) * rng.uniform(0, 0.5)
        chain += rng.uniform(0, 2) * np.sin(chain.imag / rng.uniform(9, 25) + rng.uniform(0, 7))
        canvas.line(chain, 0.7 * width, dull)
        for link in chain:
            canvas.dot(link, width, rng.normal(0.85, glint))
    if rng.random() < 0.5:
        radius = width * rng.uniform(1, 3)
        canvas.ring(lowest + 1j * radius, radius, radius * rng.uniform(0.4, 2), rng.uniform(0.6, 1))


def _beads(canvas: _Canvas, rng: np.random.Generator) -> None:
    """Even rows of dots, as pearls, buttons, rivets and spotted cloth are."""
    width, heading = log_uniform(rng, 1.4, 7), rng.uniform(0, 7)
    gap = width * log_uniform(rng, 1.1, 6) + 1
    row = _hanging(_somewhere(rng), heading, log_uniform(rng, 0.001, 0.04), 90, gap)
    for line in range(rng.choice((1, 1, 2, 6))):
        for bead in row + line * gap * 1j * np.exp(1j * heading):
            canvas.dot(bead, width, rng.uniform(0.7, 1.1))


def _lace(canvas: _Canvas, rng: np.random.Generator) -> None:
    """A band of one small figure, repeated."""
    size, width = log_uniform(rng, 4, 14), rng.uniform(0.7, 1.6)
    band = _hanging(_somewhere(rng), rng.uniform(0, 7), log_uniform(rng, 0.002, 0.04), 90, size)
    figure = [(complex(*rng.normal(0, 0.4, 2)), size * rng.uniform(0.1, 0.5)) for _ in range(rng.integers(1, 5))]
    canvas.line(band, width * rng.uniform(1, 3))
    for point, along in zip(band, np.gradient(band), strict=True):
        for offset, radius in figure:
            canvas.ring(point + along * (offset + 0.5j), radius, width, rng.uniform(0.6, 1))


def _net(canvas: _Canvas, rng: np.random.Generator) -> None:
    """Wire fences, rigging and glazing bars."""
    width, gap, first, middle = log_uniform(rng, 0.7, 2.5), log_uniform(rng, 7, 40), rng.uniform(0, 7), _somewhere(rng)
    for heading in (first, first + rng.uniform(0.9, 1.6)):
        wire = _hanging(middle, heading, log_uniform(rng, 0.0003, 0.004), 130, 10)
        for index in range(-12, 13):
            canvas.line(wire + rng.normal(index, 0.04) * gap * 1j * np.exp(1j * heading), width)


def _twigs(canvas: _Canvas, rng: np.random.Generator) -> None:
    """Smooth stems that fork forwards and grow thinner."""
    stems = [(_somewhere(rng) + 70j, rng.normal(-np.pi / 2, 0.4), log_uniform(rng, 2, 5))]
    for start, heading, width in stems:
        headings = heading + np.linspace(0, rng.normal(0, 0.35), 8)
        stem = start + np.cumsum(np.exp(1j * headings) * rng.uniform(2, 7) * (np.arange(8) > 0))
        canvas.line(stem, width, 0.8)
        if width > 0.9:
            stems += [(stem[-1], headings[-1] + turn, width * rng.uniform(0.5, 0.8)) for turn in rng.normal(0, 0.5, 2)]


def _writing(canvas: _Canvas, rng: np.random.Generator) -> None:
    """Signs, and captions written on the negative."""
    font, size = int(rng.choice((0, 2, 3, 6, 7))), log_uniform(rng, 0.28, 1.3) * _OVERSAMPLING
    left, top = (_OVERSAMPLING * rng.integers((-10, 30), (50, _SIDE - 25))).tolist()
    letters = list(string.ascii_letters + string.digits + "aeinrst.,      ")
    ink, thickness = np.zeros(canvas.planes.shape[:2], np.uint8), int(rng.uniform(2, 3 + 1.5 * size))
    for line in range(rng.integers(1, 4)):
        text = "".join(rng.choice(letters, rng.integers(2, 16)))
        cv2.putText(ink, text, (left, top + int(36 * size * line)), font, size, 255, thickness)
    canvas.planes[:] = ink[..., None]


def _handwriting(canvas: _Canvas, rng: np.random.Generator) -> None:
    """Joined-up script: a pen that swings in loops of uneven height while it moves along the line."""
    height, slant, start = log_uniform(rng, 2, 7), rng.uniform(0, 0.6), _somewhere(rng) - 60
    phase, width = np.arange(0, 130, 0.35), rng.uniform(0.8, 1.1 + height / 5)
    for line in range(rng.integers(1, 4)):
        tall, looped = (np.interp(phase, np.arange(42) * np.pi, rng.choice(each, 42)) for each in _STROKES)
        up = tall * np.sin(phase)
        pen = start + height * (0.28 * phase + looped * np.cos(phase) + (slant - 1j) * up + 5j * line)
        for word in np.split(pen, np.sort(rng.choice(np.arange(24, len(pen) - 24, 24), 4, replace=False))):
            canvas.line(word[8:], width)
