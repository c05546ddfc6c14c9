"""The rasteriser's inner loops.

A `view` is (left, top, scale): the tile's corner in scaled pixels from the figure's origin. Marks work in `scratch`
and leave its first channel zero.
"""

import math

import numpy as np
from numba import njit

from core_models.landscape.drawing.marks.figure import Clip, Kind

View = tuple[float, float, float]

_ROCK, _BODY = 5, 6
_TABLE = np.random.default_rng(0).random((128, 128), np.float32)
_compiled = njit(cache=True, nogil=True, error_model="numpy", fastmath={"nnan", "ninf", "nsz", "arcp", "contract"})
_inlined = njit(inline="always", error_model="numpy")


@_inlined
def _step(value: float) -> float:
    value = min(max(value, 0.0), 1.0)
    return value * value * (3 - 2 * value)


@_inlined
def _noise(x: float, y: float) -> float:
    """Value noise in ±0.5."""
    column, row = math.floor(x), math.floor(y)
    across, down = _step(x - column), _step(y - row)
    left, right, top, bottom = column & 127, (column + 1) & 127, row & 127, (row + 1) & 127
    upper = _TABLE[top, left] + across * (_TABLE[top, right] - _TABLE[top, left])
    lower = _TABLE[bottom, left] + across * (_TABLE[bottom, right] - _TABLE[bottom, left])
    return upper + down * (lower - upper) - 0.5


@_inlined
def _span(low: float, high: float, corner: float, scale: float, size: int) -> tuple[int, int]:
    """The tile's pixels whose centres may lie between two coordinates."""
    return max(math.floor(low * scale - corner), 0), min(math.ceil(high * scale - corner), size)


@_inlined
def _hide(planes: np.ndarray, row: int, column: int, share: float) -> None:
    for plane in (0, 1, _ROCK):
        planes[row, column, plane] *= 1 - share
    for plane in range(2, 5):
        planes[row, column, plane] += share * (1 - planes[row, column, plane])


@_inlined
def _add(planes: np.ndarray, row: int, column: int, plane: int, share: float) -> None:
    planes[row, column, plane] += share * (1 - planes[row, column, plane])


@_inlined
def _allowed(planes: np.ndarray, row: int, column: int, mark: np.void) -> float:
    if mark["clip"] == Clip.ANYWHERE:
        return 1.0
    return planes[row, column, _ROCK if mark["clip"] == Clip.ROCK else _BODY]


@_compiled
def _trace_stroke(scratch: np.ndarray, mark: np.void, points: np.ndarray, view: View) -> None:
    """Note each pixel's depth inside the stroke, and its strength and place (along, across) there."""
    left, top, scale = view
    pixel, travelled = 1 / scale, 0.0
    edge = mark["soft"] + 0.5 * pixel
    for index in range(len(points) - 1):
        x0, y0, radius0, strength0 = points[index]
        x1, y1, radius1, strength1 = points[index + 1]
        dx, dy = x1 - x0, y1 - y0
        length = math.sqrt(dx * dx + dy * dy) + 1e-6
        # The hand's pressure wavers.
        radius0 *= 1 + 0.55 * _noise(travelled / (16 * mark["grain"]), mark["seed"])
        radius1 *= 1 + 0.55 * _noise((travelled + length) / (16 * mark["grain"]), mark["seed"])
        reach = max(radius0, radius1, 0.5 * pixel) + edge
        first, last = _span(min(x0, x1) - reach, max(x0, x1) + reach, left, scale, scratch.shape[1])
        upper, lower = _span(min(y0, y1) - reach, max(y0, y1) + reach, top, scale, scratch.shape[0])
        for row in range(upper, lower):
            y = (row + top + 0.5) * pixel - y0
            for column in range(first, last):
                x = (column + left + 0.5) * pixel - x0
                along, across = (x * dx + y * dy) / length, (x * dy - y * dx) / length
                if abs(across) >= reach - scratch[row, column, 0]:
                    continue
                share = min(max(along / length, 0.0), 1.0)
                radius = radius0 + share * (radius1 - radius0)
                # A line finer than a pixel is drawn a pixel wide, and paler.
                drawn = max(radius, 0.5 * pixel)
                depth = drawn + edge - math.sqrt((along - share * length) ** 2 + across**2)
                if depth > scratch[row, column, 0]:
                    scratch[row, column, 0] = depth
                    scratch[row, column, 1] = (strength0 + share * (strength1 - strength0)) * radius / drawn
                    scratch[row, column, 2] = travelled + along
                    scratch[row, column, 3] = across
        travelled += length


@_compiled
def _lay_stroke(planes: np.ndarray, scratch: np.ndarray, mark: np.void, box: tuple[int, ...], view: View) -> None:
    left, top, scale = view
    pixel, dry, grain, seed, kind = 1 / scale, mark["dry"], mark["grain"], mark["seed"], mark["kind"]
    edge = 2 * mark["soft"] + pixel
    # Bristle marks finer than a pixel blend into a paler tone.
    sharpness = 2.6 * min(grain * scale, 1.3)
    for row in range(box[2], box[3]):
        y = (row + top + 0.5) * pixel
        for column in range(box[0], box[1]):
            depth = scratch[row, column, 0]
            if depth == 0:
                continue
            scratch[row, column, 0] = 0
            allowed = _allowed(planes, row, column, mark)
            if allowed == 0:
                continue
            x, along, across = (column + left + 0.5) * pixel, scratch[row, column, 2], scratch[row, column, 3]
            tooth = _noise(1.3 * x + 0.4 * y, 1.3 * y - 0.4 * x) if dry > 0 or mark["soft"] < 2 else 0.0
            if depth < edge + 1.1 * grain * grain and mark["soft"] < 2:
                # The edge is uneven by a share of the stroke's own size, so that no dot is a true ellipse.
                bite = 1.5 * grain * grain * max(_noise(0.3 * x / grain + seed, 0.3 * y / grain) + 0.1, 0.0)
                depth = max(depth - min(bite, 0.8 * depth + 0.4), 0.0)
            share = _step(depth * (1 + 0.5 * min(tooth, 0.0)) / edge)
            if dry > 0:
                load = _noise(along / (12 * grain) + seed, seed + 0.25 * across / grain)
                bristles = _noise(along / (9 * grain) + seed, across / grain + 3 * seed)
                flow = 0.8 * bristles + 0.45 * tooth + 0.6 * load + 0.58 - 0.85 * dry
                share *= min(1 - 0.15 * dry + 0.9 * dry * load, 1.0) * _step(0.5 + sharpness * 0.6 * flow)
            share *= scratch[row, column, 1] * allowed
            if kind == Kind.PIGMENT_STROKE:
                for channel in range(3):
                    planes[row, column, 2 + channel] += share * (
                        mark["color"][channel] - planes[row, column, 2 + channel]
                    )
            elif kind == Kind.HIDING_STROKE:
                _hide(planes, row, column, share)
            elif kind == Kind.LIFTING_STROKE:
                planes[row, column, 0] *= 1 - share
                planes[row, column, 1] *= 1 - share
            else:
                _add(planes, row, column, kind, share)


@_compiled
def _trace_edge(scratch: np.ndarray, points: np.ndarray, reach: float, view: View) -> None:
    """Note how much nearer than `reach` each pixel is to the polygon's edge."""
    left, top, scale = view
    pixel = 1 / scale
    for index in range(len(points)):
        x0, y0, x1, y1 = points[index - 1, 0], points[index - 1, 1], points[index, 0], points[index, 1]
        dx, dy = x1 - x0, y1 - y0
        inverse = 1 / (dx * dx + dy * dy + 1e-9)
        first, last = _span(min(x0, x1) - reach, max(x0, x1) + reach, left, scale, scratch.shape[1])
        upper, lower = _span(min(y0, y1) - reach, max(y0, y1) + reach, top, scale, scratch.shape[0])
        for row in range(upper, lower):
            y = (row + top + 0.5) * pixel - y0
            for column in range(first, last):
                x = (column + left + 0.5) * pixel - x0
                share = min(max((x * dx + y * dy) * inverse, 0.0), 1.0)
                nearness = reach - math.sqrt((x - share * dx) ** 2 + (y - share * dy) ** 2)
                scratch[row, column, 0] = max(scratch[row, column, 0], nearness)


@_inlined
def _blend(cells: np.ndarray, corners: tuple[int, ...], channel: int, across: float, down: float) -> float:
    high = cells[corners[0], channel] * (1 - across) + cells[corners[1], channel] * across
    low = cells[corners[2], channel] * (1 - across) + cells[corners[3], channel] * across
    return high + down * (low - high)


@_inlined
def _find_crossings(points: np.ndarray, y: float, crossings: np.ndarray) -> int:
    """Write where a row crosses the polygon, from left to right, and return how often."""
    count = 0
    for index in range(len(points)):
        x0, y0, x1, y1 = points[index - 1, 0], points[index - 1, 1], points[index, 0], points[index, 1]
        if (y0 <= y) != (y1 <= y):
            x, place = x0 + (y - y0) * (x1 - x0) / (y1 - y0), count
            while place and crossings[place - 1] > x:
                crossings[place] = crossings[place - 1]
                place -= 1
            crossings[place] = x
            count += 1
    return count


@_compiled
def _lay_fill(
    planes: np.ndarray,
    scratch: np.ndarray,
    mark: np.void,
    points: np.ndarray,
    cells: np.ndarray,
    box: tuple[int, ...],
    view: View,
) -> None:
    left, top, scale = view
    pixel, rows, columns, mottle, seed = 1 / scale, mark["rows"], mark["columns"], mark["dry"], mark["seed"]
    reach, frequency, density = mark["soft"] + 0.6 * pixel, 1 / mark["grain"], 1 / mark["grid"][2]
    _trace_edge(scratch, points, reach, view)
    crossings, cell = np.empty(len(points)), np.empty(3)
    for row in range(box[2], box[3]):
        y = (row + top + 0.5) * pixel
        count, passed = _find_crossings(points, y, crossings), 0
        down = min(max((y - mark["grid"][1]) * density, 0.0), rows - 1.0)
        upper, lower = int(down) * columns, min(int(down) + 1, rows - 1) * columns
        down -= int(down)
        for column in range(box[0], box[1]):
            x = (column + left + 0.5) * pixel
            while passed < count and crossings[passed] < x:
                passed += 1
            rim = 0.5 * scratch[row, column, 0] / reach
            if rim == 0 and not passed & 1:
                continue
            scratch[row, column, 0] = 0
            share = _step(1 - rim if passed & 1 else rim) * _allowed(planes, row, column, mark)
            share *= _step(1 - (mark["fade"][0] * x + mark["fade"][1] * y + mark["fade"][2]))
            across = min(max((x - mark["grid"][0]) * density, 0.0), columns - 1.0)
            near, far = int(across), min(int(across) + 1, columns - 1)
            across -= near
            corners = upper + near, upper + far, lower + near, lower + far
            for channel in range(3):
                cell[channel] = _blend(cells, corners, channel, across, down)
            if cell[0] > 0:
                _hide(planes, row, column, share * cell[0])
            if mark["kind"] == Kind.ROCK_FILL:
                planes[row, column, _ROCK] += share * cell[0]
                _add(planes, row, column, _BODY, share * cell[0])
            if cell[1] + cell[2] == 0:
                continue
            u, v = x * frequency + seed, y * frequency
            blotch = 1.3 * _noise(0.8 * u + 0.3 * v, 0.6 * v - 0.3 * u) + 0.7 * _noise(2.3 * u - v, 2.1 * v + u)
            # Where one brushful dried against the next, the tone steps.
            blotch += 0.3 * _step(0.5 + 14 * blotch) - 0.15
            _add(planes, row, column, 1, min(share * cell[1] * (1 + mottle * blotch), 1.0))
            strength = min(share * cell[2] * (1 + 0.6 * mottle * blotch), 1.0)
            for channel in range(3):
                color = _blend(cells, corners, 3 + channel, across, down)
                planes[row, column, 2 + channel] += strength * (color - planes[row, column, 2 + channel])


@_compiled
def lay_marks(
    planes: np.ndarray, scratch: np.ndarray, marks: np.ndarray, points: np.ndarray, cells: np.ndarray, view: View
) -> None:
    """Lay a figure's marks on a raster's planes (H, W, 7): ink, wash, the pigment's RGB, and the two clips."""
    left, top, scale = view
    margin, point, cell = 1.5 / scale, 0, 0
    bodies = []
    for mark in marks:
        own_points, own_cells = points[point : point + mark["count"]], cells[cell:]
        point, cell = point + mark["count"], cell + mark["rows"] * mark["columns"]
        first, last = _span(mark["box"][0] - margin, mark["box"][2] + margin, left, scale, planes.shape[1])
        upper, lower = _span(mark["box"][1] - margin, mark["box"][3] + margin, top, scale, planes.shape[0])
        if first >= last or upper >= lower:
            continue
        box = first, last, upper, lower
        if mark["kind"] == Kind.ROCK_FILL:
            bodies.append(box)
        if mark["kind"] >= Kind.FILL:
            _lay_fill(planes, scratch, mark, own_points, own_cells, box, view)
        else:
            _trace_stroke(scratch, mark, own_points, view)
            _lay_stroke(planes, scratch, mark, box, view)
    for first, last, upper, lower in bodies:
        planes[upper:lower, first:last, _BODY] = 0
