"""Drawn damage. Each function returns a sheet: uint8 (SHEET, SHEET), where 255 covers the photo wholly."""

from collections.abc import Sequence

import cv2
import numpy as np

SHEET = 256
_OVERSAMPLING = 3
_FINE = SHEET * _OVERSAMPLING


def log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return low * (high / low) ** rng.random()


def smooth_noise(rng: np.random.Generator, side: int, cell: float) -> np.ndarray:
    """Float32 (side, side) of about unit deviation, which varies over `cell` pixels."""
    cells = int(side / cell) + 2
    return cv2.resize(rng.standard_normal((cells, cells), np.float32), (side, side), interpolation=cv2.INTER_CUBIC)


def cracks(rng: np.random.Generator) -> np.ndarray:
    """Creases and cracks in a print's emulsion: jagged, forked, in strands, and flaking where they are wide."""
    canvas = np.zeros((_FINE, _FINE), np.uint8)
    width, jaggedness = log_uniform(rng, 0.8, 5.5), rng.uniform(0.05, 0.5)
    for _ in range(rng.integers(3, 8)):
        heading = rng.uniform(0, 2 * np.pi)
        trunk = _path(rng, rng.uniform(0, SHEET, 2), heading, rng.uniform(60, 300), jaggedness, 0.04)
        _stroke(canvas, rng, trunk, width * rng.uniform(0.5, 1.3), rng.uniform(0.15, 0.6))
        for start in rng.choice(trunk, rng.choice([0, 1, 3, 6, 14])):
            turn = rng.normal(0, rng.choice([0.2, 1.2])) + np.pi * rng.integers(2)
            fork = _path(rng, start + rng.normal(0, 1.5, 2), heading + turn, log_uniform(rng, 8, 90), jaggedness, 0.08)
            _stroke(canvas, rng, fork, width * rng.uniform(0.3, 0.9), 0.4)
        for centre in rng.choice(trunk, rng.poisson(0.25 * width)):
            _flake(canvas, rng, centre, width * log_uniform(rng, 0.8, 3.5), heading)
    return _worn(rng, _frayed(rng, _reduced(canvas)), rng.choice([0.1, 0.3, 0.55]) / max(width / 2.5, 1))


def creases(rng: np.random.Generator) -> np.ndarray:
    """Folds, which run straight across a print, mostly square to its sides, as a band of broken strands."""
    canvas = np.zeros((_FINE, _FINE), np.uint8)
    width = log_uniform(rng, 0.7, 2.6)
    for _ in range(rng.integers(2, 5)):
        heading = rng.normal(np.pi / 2 * rng.integers(2), rng.choice([0.04, 0.1, 0.8]))
        start = rng.uniform(0, SHEET, 2) - 200 * _rotation(heading)[0]
        fold = _path(rng, start, heading, 400, rng.uniform(0.03, 0.25), 0.006)
        longest, spread = log_uniform(rng, 3, 40), rng.uniform(0.2, 1.2) * width
        for first in rng.integers(0, len(fold) - 2, int(rng.uniform(200, 800) / longest)):
            strand = fold[first : first + rng.integers(2, int(longest) + 1)] + rng.normal(0, spread, 2)
            _stroke(canvas, rng, strand, width * rng.uniform(0.5, 1.3), 0.4, int(rng.integers(130, 256)))
    return _worn(rng, _frayed(rng, _reduced(canvas)), rng.uniform(0.1, 0.5))


def crazing(rng: np.random.Generator) -> np.ndarray:
    """A mesh of cracks, as along a print's worn edge, and the pieces that have fallen out of it."""
    canvas = np.zeros((_FINE, _FINE), np.uint8)
    width, jaggedness = log_uniform(rng, 1, 3.4), rng.uniform(0.1, 0.3)
    for centre in rng.uniform(30, SHEET - 30, (3, 2)):
        heading = rng.uniform(0, np.pi)
        for start in centre + (rng.normal(0, 1, (rng.integers(6, 40), 2)) * (35, 12)) @ _rotation(heading):
            course = rng.normal(heading + np.pi * rng.integers(2), rng.choice([0.2, 1.3]))
            crack = _path(rng, start, course, log_uniform(rng, 12, 100), jaggedness, 0.07)
            _stroke(canvas, rng, crack, width * rng.uniform(0.5, 1.3), 0.3, int(rng.integers(140, 256)))
        if rng.random() < 0.4:
            _flake(canvas, rng, centre, log_uniform(rng, 5, 20), heading)
    return _worn(rng, _frayed(rng, _reduced(canvas)), rng.uniform(0.03, 0.3))


def hairlines(rng: np.random.Generator) -> np.ndarray:
    """One or two cracks that show only here and there, as dashes and flecks along a wandering line."""
    canvas = np.zeros((_FINE, _FINE), np.uint8)
    width = log_uniform(rng, 0.8, 2.6)
    for _ in range(rng.integers(1, 4)):
        heading, longest = rng.uniform(0, 2 * np.pi), log_uniform(rng, 3, 14)
        start = rng.uniform(60, SHEET - 60, 2) - 150 * _rotation(heading)[0]
        line = _path(rng, start, heading, 300, rng.uniform(0.15, 0.45), 0.02)
        _stroke(canvas, rng, line, 0.6 * width, 0.4, int(rng.integers(10, 120)))
        for first in rng.integers(0, len(line) - 2, int(rng.uniform(100, 280) / longest)):
            dash = line[first : first + rng.integers(2, int(longest) + 1)] + rng.normal(0, 0.5, 2)
            _stroke(canvas, rng, dash, width * rng.uniform(0.6, 1.5), 0.4, int(rng.integers(110, 256)))
    return _worn(rng, _frayed(rng, _reduced(canvas)), 0.2)


def flakes(rng: np.random.Generator) -> np.ndarray:
    """Ragged losses of emulsion, with the crumbs and short cracks around them."""
    canvas = np.zeros((_FINE, _FINE), np.uint8)
    for centre in rng.uniform(20, SHEET - 20, (rng.integers(2, 8), 2)):
        radius, heading = log_uniform(rng, 3, 22), rng.uniform(0, np.pi)
        _flake(canvas, rng, centre, radius, heading)
        for crumb in centre + rng.normal(0, 1.2 * radius, (rng.integers(0, 9), 2)):
            _flake(canvas, rng, crumb, log_uniform(rng, 0.7, radius / 2), rng.uniform(0, np.pi))
        for _ in range(rng.integers(0, 4)):
            course = rng.normal(heading + np.pi * rng.integers(2), 0.5)
            crack = _path(rng, centre, course, radius * rng.uniform(2, 7), 0.4, 0.08)
            _stroke(canvas, rng, crack, log_uniform(rng, 1, 4), 0.5)
    return _worn(rng, _frayed(rng, _frayed(rng, _reduced(canvas))), rng.uniform(0.02, 0.15))


def scratches(rng: np.random.Generator) -> np.ndarray:
    """Fine lines, nearly straight, alone or in a sheaf, which come and go."""
    canvas = np.zeros((_FINE, _FINE), np.uint8)
    heading, spread, length = rng.uniform(0, np.pi), rng.choice([0.05, 0.3, 3]), log_uniform(rng, 15, 200)
    for _ in range(int(log_uniform(rng, 400, 3000) / length) + 1):
        start, reach = rng.uniform(0, SHEET, 2), length * log_uniform(rng, 0.3, 2)
        line = _path(rng, start, rng.normal(heading, spread), reach, 0.03, log_uniform(rng, 0.003, 0.08))
        _stroke(canvas, rng, line, log_uniform(rng, 0.5, 2.2), 0.25, int(rng.integers(90, 256)))
    return _worn(rng, _reduced(canvas), rng.uniform(0.15, 0.7))


def scores(rng: np.random.Generator) -> np.ndarray:
    """One or two long, smooth scratches of even strength, as a point dragged across a print leaves."""
    canvas = np.zeros((_FINE, _FINE), np.uint8)
    for _ in range(rng.integers(1, 4)):
        heading, length = rng.uniform(0, 2 * np.pi), rng.uniform(80, 400)
        start = rng.uniform(50, SHEET - 50, 2) - length / 2 * _rotation(heading)[0]
        line = _path(rng, start, heading, length, rng.uniform(0, 0.1), log_uniform(rng, 0.002, 0.04))
        _stroke(canvas, rng, line, log_uniform(rng, 0.9, 3), rng.uniform(0.02, 0.15))
    return _worn(rng, _reduced(canvas), rng.uniform(0, 0.1))


def scuffs(rng: np.random.Generator) -> np.ndarray:
    """Patches rubbed into flecks and streaks."""
    size = int(SHEET / log_uniform(rng, 1, 8)), int(SHEET / log_uniform(rng, 1, 2.5))
    flecks = cv2.resize(rng.standard_normal(size, np.float32), (SHEET, SHEET), interpolation=cv2.INTER_CUBIC)
    level = flecks + 0.5 * smooth_noise(rng, SHEET, 3) + 0.7 * smooth_noise(rng, SHEET, log_uniform(rng, 10, 60))
    return _as_sheet((level - rng.uniform(1.8, 3)) * rng.uniform(0.4, 1.2))


def dust(rng: np.random.Generator, outlines: Sequence[np.ndarray]) -> np.ndarray:
    """Outlines of real dust and hair, (N, 2) in the pixels of a 4K scan, at this sheet's own resolution and density."""
    canvas = np.zeros((_FINE, _FINE), np.uint8)
    scale = log_uniform(rng, 0.13, 0.8)
    count = int(log_uniform(rng, 12, 260) / max(3 * scale, 0.6))
    places = rng.uniform(0, SHEET, (count, 2))
    if rng.random() < 0.25:
        places = places[rng.integers(0, 5, count)] + rng.normal(0, 1, (count, 2)) * rng.uniform(6, 40, 2)
    faintest, hollow = rng.integers(70, 256), 0.5 * (scale > 0.4 and rng.random() < 0.25)
    for place in places:
        outline = outlines[int(rng.integers(len(outlines)))]
        points = (outline - outline.mean(0)) @ _rotation(rng.uniform(0, 7)) * scale * rng.lognormal(0, 0.25) + place
        # The polygon's rim is drawn too, which would swell the smallest specks.
        points += (place - points) * min(0.04 / scale, 0.4) * (np.ptp(outline) < 20)
        cv2.fillPoly(canvas, [_on_canvas(points)], int(rng.integers(faintest, 256)))
        if rng.random() < hollow:  # Mould and blisters leave rings.
            cv2.fillPoly(canvas, [_on_canvas(0.4 * points + 0.6 * place)], 60)
    return _reduced(canvas)


def hairs(rng: np.random.Generator) -> np.ndarray:
    """Curled fibres."""
    canvas = np.zeros((_FINE, _FINE), np.uint8)
    width = log_uniform(rng, 0.6, 3)
    for _ in range(rng.integers(4, 18)):
        length = log_uniform(rng, 8, 70) * width**0.5
        curl = _path(rng, rng.uniform(0, SHEET, 2), rng.uniform(0, 7), length, 0.03, rng.uniform(0.12, 0.45))
        _stroke(canvas, rng, curl, width * rng.uniform(0.6, 1.3), 0.15, int(rng.integers(150, 256)))
    return _reduced(canvas)


def stamped(rng: np.random.Generator, stamps: Sequence[np.ndarray], sides: tuple[float, float]) -> np.ndarray:
    """Grey stamps scattered at sizes between the two `sides`."""
    sheet = np.zeros((SHEET, SHEET), np.uint8)
    for _ in range(rng.integers(3, 10)):
        side = int(log_uniform(rng, *sides))
        stamp = cv2.resize(stamps[int(rng.integers(len(stamps)))], (side, side), interpolation=cv2.INTER_AREA)
        top, left = rng.integers(0, SHEET - side + 1, 2)
        part = sheet[top : top + side, left : left + side]
        np.maximum(part, np.rot90(stamp, rng.choice(4)), out=part)
    return _as_sheet(sheet * (rng.uniform(1, 2) / 255))


def lifted(rng: np.random.Generator, textures: Sequence[np.ndarray]) -> np.ndarray:
    """The light marks of a photographed scratched surface, lifted off its background."""
    texture = textures[rng.choice(len(textures))]
    height, width = (min(int(SHEET / log_uniform(rng, 0.5, 1.8)), side) for side in texture.shape)
    top, left = rng.integers(0, np.subtract(texture.shape, (height, width)) + 1)
    method = cv2.INTER_AREA if rng.random() < 0.3 else cv2.INTER_CUBIC
    part = cv2.resize(texture[top : top + height, left : left + width], (SHEET, SHEET), interpolation=method)
    marks = part.astype(np.float32) - cv2.medianBlur(part, 2 * int(rng.integers(7, 20)) + 1)
    return _as_sheet((marks - rng.uniform(9, 30)) / log_uniform(rng, 35, 120))


def _path(
    rng: np.random.Generator, start: np.ndarray, heading: float, length: float, jaggedness: float, bending: float
) -> np.ndarray:
    """Points two pixels apart."""
    count = int(length / 2) + 2
    kinks = np.repeat(rng.normal(0, jaggedness, count), rng.integers(1, 6, count))[:count]
    angles = heading + kinks + np.cumsum(rng.normal(rng.normal(0, bending / 4), bending, count))
    return start + 2 * np.cumsum(np.stack([np.cos(angles), np.sin(angles)], 1), 0)


def _stroke(
    canvas: np.ndarray, rng: np.random.Generator, path: np.ndarray, width: float, unevenness: float, cover: int = 255
) -> None:
    along = np.linspace(0, 1, len(path))
    knots = np.linspace(0, 1, len(path) // 5 + 2)
    swell = np.interp(along, knots, rng.normal(0, unevenness, len(knots))) + rng.normal(0, unevenness / 2, len(path))
    widths = width * np.exp(swell) * np.minimum(0.35 + 4 * np.minimum(along, 1 - along), 1)
    # OpenCV's polygons are one canvas pixel wider than their outline.
    radii = np.maximum(widths - 1 / _OVERSAMPLING, 0)[:, None] / 2
    normals = np.gradient(path, axis=0)[:, ::-1] * (0.5, -0.5) * radii
    cv2.fillPoly(canvas, [_on_canvas(np.concatenate([path + normals, (path - normals)[::-1]]))], cover)


def _flake(canvas: np.ndarray, rng: np.random.Generator, centre: np.ndarray, radius: float, heading: float) -> None:
    angles = np.sort(rng.uniform(0, 2 * np.pi, rng.integers(7, 22)))
    corners = np.stack([np.cos(angles), np.sin(angles)], 1) * rng.lognormal(0, 0.3, (len(angles), 1))
    stretched = corners * radius * (rng.uniform(1, 2), rng.uniform(0.6, 1))
    cv2.fillPoly(canvas, [_on_canvas(stretched @ _rotation(heading) + centre)], 255)


def _rotation(angle: float) -> np.ndarray:
    return np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])


def _frayed(rng: np.random.Generator, sheet: np.ndarray) -> np.ndarray:
    reach, cell = rng.uniform(0, 0.7), rng.uniform(1.5, 4)
    rows, columns = (each + reach * smooth_noise(rng, SHEET, cell) for each in np.indices(sheet.shape, np.float32))
    return cv2.remap(sheet, columns, rows, cv2.INTER_CUBIC)


def _worn(rng: np.random.Generator, sheet: np.ndarray, depth: float) -> np.ndarray:
    noise = smooth_noise(rng, SHEET, rng.uniform(1.5, 5)) + 0.7 * smooth_noise(rng, SHEET, 25)
    return _as_sheet(sheet / 255 * (1 - depth / 2 + depth * noise).clip(0, 1.2))


def _on_canvas(points: np.ndarray) -> np.ndarray:
    return np.rint(points * _OVERSAMPLING).astype(np.int32)


def _reduced(canvas: np.ndarray) -> np.ndarray:
    return cv2.resize(canvas, (SHEET, SHEET), interpolation=cv2.INTER_AREA)


def _as_sheet(cover: np.ndarray) -> np.ndarray:
    return (cover.clip(0, 1) * 255).astype(np.uint8)
