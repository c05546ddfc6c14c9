"""The rasteriser's inner loops: how a brush leaves ink on paper, and how a wash dries.

A mark is first traced, which notes how deep inside it each pixel lies, and then laid, which clears those notes.
All of it is in one file because numba's cache sees only changes to a function's own file.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy import float32, int32, uintp

from core_models.landscape.drawing.marks.figure import CELL_CHANNELS, EDGE, SWELL, Clip, Kind
from core_models.landscape.drawing.marks.grain import FEATURE, SIDE

_INK, _WASH, _PIGMENT, _COVER, _ROCK, _BODY = 0, 1, 2, 5, 6, 7
_FAST = {"nnan", "ninf", "nsz", "arcp", "contract"}
# The loops allocate nothing, and counting references to their many views would double their time.
_compiled = njit(cache=True, nogil=True, error_model="numpy", fastmath=_FAST, _nrt=False)  # type: ignore[call-overload]
_inlined = njit(inline="always", error_model="numpy")
LANES = 16
"""The most numbers that one vector instruction takes."""
_BATCH = 256
_NOTES = "place", "depth", "tooth", "creep", "strength", "radius", "side", "blot", "hair"
BATCH = np.dtype(
    [("row", "i4", _BATCH), ("column", "i4", _BATCH), ("cells", "u4", (2, _BATCH))]
    + [(name, "f4", (4, _BATCH)) for name in ("start", "end")]
    + [(name, "f4", _BATCH) for name in _NOTES]
)
"""Some pixels of a stroke, each with the ends of its nearest segment. Loops that touch nothing but this one record
compile to vector instructions, so all that is looked up elsewhere is gathered first."""


class Tile(NamedTuple):
    planes: np.ndarray
    """(H, W, 8): ink, wash, the pigment's RGB and its cover, and the two clips."""
    depth: np.ndarray
    """(H, W + LANES): how far inside the mark being laid each pixel is. Zero between marks."""
    place: np.ndarray
    """(H, W + LANES): the nearest of that mark's segments, plus the share of the way along it."""
    spans: np.ndarray
    """int (H, 2): the first column traced in each row, and the one after the last."""
    front: np.ndarray
    """int (H, W): the number of the last figure that wholly hides each pixel."""
    number: int
    """That of the figure being laid."""
    crossings: np.ndarray
    """Room for as many numbers as a figure has points."""
    line: np.ndarray
    """Room for a row of a fill's cells, and one more."""
    pixels: np.ndarray
    """uint32: room for each pixel's row and column, and one more."""
    batch: np.ndarray
    """One `BATCH`."""
    surface: np.ndarray
    clouds: np.ndarray
    """Flat."""


View = tuple[float, float, float]
"""The tile's left and top in scaled pixels from the figure's origin, and the scale."""


@_inlined
def _step(value: float) -> float:
    value = min(max(value, 0.0), 1.0)
    return value * value * (3 - 2 * value)


@_inlined
def _in_lanes(count: int) -> int:
    """Round up to whole vectors. The few that are left over would be done one by one, and take longer than the rest."""
    return (count + LANES - 1) & -LANES


@_inlined
def _cloud_cell(x: float, y: float) -> np.unsignedinteger:
    """A place in `clouds`, whose noise then rises and falls about once in each unit of x and of y."""
    return uintp((int32(np.floor(FEATURE * y)) & (SIDE - 1)) * SIDE + (int32(np.floor(FEATURE * x)) & (SIDE - 1)))


@_inlined
def _broad_cloud(clouds: np.ndarray, x: float, y: float) -> float:
    """The same noise, blended, for where one of its cells spans many pixels."""
    column, row = math.floor(FEATURE * x), math.floor(FEATURE * y)
    across, left, right = FEATURE * x - column, uintp(column & (SIDE - 1)), uintp((column + 1) & (SIDE - 1))
    upper, lower = uintp((row & (SIDE - 1)) * SIDE), uintp(((row + 1) & (SIDE - 1)) * SIDE)
    high = clouds[upper + left] + across * (clouds[upper + right] - clouds[upper + left])
    low = clouds[lower + left] + across * (clouds[lower + right] - clouds[lower + left])
    return high + (FEATURE * y - row) * (low - high)


@_inlined
def _span(low: float, high: float, corner: float, scale: float, size: int) -> tuple[int, int]:
    """The tile's pixels whose centres may lie between two coordinates."""
    return max(math.floor(low * scale - corner), 0), min(math.ceil(high * scale - corner), size)


@_inlined
def _allowed(cell: np.ndarray, clip: int) -> float:
    if clip == Clip.ANYWHERE:
        return 1.0
    return (
        cell[_BODY]
        if clip == Clip.BODY
        else cell[_ROCK]
        if clip == Clip.ROCK
        else min(1 - cell[_ROCK] + cell[_BODY], 1)
    )


@_compiled
def _trace(tile: Tile, points: np.ndarray, swell: float, margin: float, view: View) -> None:
    """Note each pixel's depth inside a path that reaches `swell` times its radius and `margin` more."""
    left, top, scale = view
    depth, place, spans, pixel = tile.depth, tile.place, tile.spans, float32(1 / scale)
    corner, zero, one = math.floor(left), float32(0), float32(1)
    for index in range(len(points) - 1):
        if points[index + 1, 3] < 0:  # The brush is lifted on its way there.
            continue
        x0, y0, x1, y1 = points[index, 0], points[index, 1], points[index + 1, 0], points[index + 1, 1]
        reach0, reach1 = float32(swell * points[index, 2] + margin), float32(swell * points[index + 1, 2] + margin)
        first, last = _span(
            min(x0 - reach0, x1 - reach1), max(x0 + reach0, x1 + reach1), left, scale, tile.front.shape[1]
        )
        upper, lower = _span(min(y0 - reach0, y1 - reach1), max(y0 + reach0, y1 + reach1), top, scale, depth.shape[0])
        if first >= last:
            continue
        dx, dy, offset = x1 - x0, y1 - y0, float32((left - corner + 0.5) / scale - x0)
        inverse, segment = float32(1 / (dx * dx + dy * dy + 1e-9)), float32(index)
        for row in range(upper, lower):
            y, depths, places = float32((row + top + 0.5) / scale - y0), depth[row], place[row]
            spans[row, 0], spans[row, 1] = min(spans[row, 0], first), max(spans[row, 1], last)
            for column in range(first, first + _in_lanes(last - first)):
                x, at = float32(column + corner) * pixel + offset, uintp(column)
                share = min(max((x * dx + y * dy) * inverse, zero), one)
                away_x, away_y = x - share * dx, y - share * dy
                inside = reach0 + share * (reach1 - reach0) - math.sqrt(away_x * away_x + away_y * away_y)
                places[at] = segment + share if inside > depths[at] else places[at]
                depths[at] = max(inside, depths[at])


@_compiled
def _lay_stroke(tile: Tile, mark: np.void, points: np.ndarray, rows: tuple[int, int], view: View) -> None:
    margin, batch, kind = mark["soft"] + EDGE + 0.5 / view[2], tile.batch[0], mark["kind"]
    _trace(tile, points, SWELL, margin, view)
    count = _list_traced(tile, rows, mark["clip"])
    for first in range(0, count, _BATCH):
        pixels = tile.pixels[first : min(first + _BATCH, count)]
        _gather(tile, pixels, points, mark["clip"], view)
        _shade(batch, len(pixels), mark, len(points), margin, tile.clouds, view)
        for at in range(len(pixels)):
            _deposit(tile.planes[pixels[at, 0], pixels[at, 1]], mark, kind, batch["strength"][at])


@_inlined
def _list_traced(tile: Tile, rows: tuple[int, int], clip: int) -> int:
    """Write the traced pixels on which a mark can show in `tile.pixels`, and return how many. Clear the others."""
    depths, spans, count = tile.depth, tile.spans, 0
    for each_row in range(*rows):
        row = uintp(each_row)
        for column in range(spans[row, 0], spans[row, 1]):
            at = uintp(column)
            tile.pixels[uintp(count), 0], tile.pixels[uintp(count), 1] = row, at
            shows = (tile.front[row, at] <= tile.number) & (_allowed(tile.planes[row, at], clip) != 0)
            depths[row, at] *= shows
            count += depths[row, at] != 0
        spans[row, 0], spans[row, 1] = tile.front.shape[1], 0
    return count


@_inlined
def _gather(tile: Tile, pixels: np.ndarray, points: np.ndarray, clip: int, view: View) -> None:
    """Fill the batch with what is known of these pixels, and clear their notes."""
    batch, wrap, left, top = tile.batch[0], len(tile.surface) - 1, math.floor(view[0]), math.floor(view[1])
    for at in range(len(pixels)):
        row, column = pixels[at, 0], pixels[at, 1]
        place, fibres = tile.place[row, column], tile.surface[uintp((row + top) & wrap), uintp((column + left) & wrap)]
        batch["row"][at], batch["column"][at], batch["place"][at] = row, column, place
        batch["tooth"][at], batch["creep"][at] = fibres[0], fibres[1]
        batch["strength"][at] = _allowed(tile.planes[row, column], clip)
        batch["depth"][at], tile.depth[row, column] = tile.depth[row, column], 0
        index = min(int(place), len(points) - 2)
        for channel in range(4):
            batch["start"][channel, at] = points[uintp(index), channel]
            batch["end"][channel, at] = points[uintp(index + 1), channel]


@_inlined
def _shade(
    batch: np.void, count: int, mark: np.void, point_count: int, margin: float, clouds: np.ndarray, view: View
) -> None:
    """Turn the batch's `strength`, which is how far each pixel may be marked, into how far a stroke marks it."""
    left, top, scale = view
    pixel, dry, soft, seed = 1 / scale, mark["dry"], mark["soft"], mark["seed"]
    # Hairs finer than a pixel blend into a paler tone.
    hair_width, tilt, length = mark["grain"], mark["tilt"], mark["length"]
    hairs, bite = min(1.2 * hair_width * scale, 1.0), 0.24 + 0.02 * min(scale, 4)
    blot_size, sharpness = 1 / (3.6 * hair_width + soft), 1 / (2 * soft + max(pixel, 0.45))
    lumps = 0.17 if length < 12 * hair_width else 0.085  # A stroke that travels draws its hairs together.
    wetness = max(1 - 4 * dry, 0.0)
    rim, start, end, padded = 0.4 * wetness / (1 + soft), batch["start"], batch["end"], _in_lanes(count)
    for at in range(padded):
        x, y = (batch["column"][at] + left + 0.5) * pixel, (batch["row"][at] + top + 0.5) * pixel
        place, tooth, creep = batch["place"][at], batch["tooth"][at], batch["creep"][at]
        share = place - min(np.floor(place), point_count - 2.0)
        radius = batch["radius"][at] = start[2, at] + share * (end[2, at] - start[2, at])
        batch["strength"][at] *= abs(start[3, at]) + share * (end[3, at] - abs(start[3, at]))
        dx, dy = end[0, at] - start[0, at], end[1, at] - start[1, at]
        across = ((x - start[0, at]) * dy - (y - start[1, at]) * dx) / math.sqrt(dx * dx + dy * dy + 1e-9)
        side = batch["side"][at] = min(max(across / (radius + soft + 0.1), -1.0), 1.0)
        along = place / (point_count - 1) * length / (9 * hair_width + 3)
        # No outline is true: the tuft is lumpy, its hairs part, and water creeps along the fibres.
        batch["cells"][0, at] = _cloud_cell(x * blot_size + 0.05 * creep + seed, y * blot_size + 0.05 * tooth)
        batch["cells"][1, at] = _cloud_cell(along + seed, (0.6 * across + 1.6 * side * hair_width**2) / hair_width)
    for at in range(count):
        batch["blot"][at], batch["hair"][at] = clouds[batch["cells"][0, at]], clouds[batch["cells"][1, at]]
    for at in range(padded):
        radius, side, run = batch["radius"][at], batch["side"][at], batch["place"][at] / (point_count - 1)
        tooth, creep, blot, hair = batch["tooth"][at], batch["creep"][at], batch["blot"][at], hairs * batch["hair"][at]
        # A line finer than a pixel is drawn a pixel wide, and paler.
        strength = min(2 * radius * scale, 1.0) * batch["strength"][at]
        depth = batch["depth"][at] + max(0.5 * pixel - radius, 0.0) - margin - (SWELL - 1) * radius
        depth += (min(0.04 + 0.07 * radius, 0.17) + 0.1 * soft) * creep + (lumps * radius + 0.16 * soft) * blot
        strength *= depth * sharpness >= -0.5
        if dry or tilt:
            depth += min(0.3 * dry + 0.04, 0.14) * radius * min(hair, 0.5)
            # Ink runs out towards the lift, and on the side of the brush's heel.
            thirst = dry * (0.5 + 0.8 * run + 0.25 * side * side + 0.9 * (0.3 * abs(tilt) - tilt * side))
            flow = 2.4 + 2 * wetness**2 - 4 * thirst + 0.75 * hair + 0.6 * tooth + 0.3 * blot
            strength *= _step(0.5 + bite * flow) * (1 + 0.4 * tilt * side + 0.09 * hair * (1 - wetness))
        # Wet ink gathers at its edge as it dries.
        strength *= 1 + (0.16 * blot + 0.07 * tooth + rim * (0.7 - _step(1.1 * depth))) * (1 - 0.8 * strength)
        batch["strength"][at] = min(max(strength, 0.0), 1.0) * _step(0.5 + depth * sharpness)


@_inlined
def _deposit(cell: np.ndarray, mark: np.void, kind: int, share: float) -> None:
    if kind == Kind.PIGMENT_STROKE:
        _tint(cell, mark["color"], share)
    elif kind == Kind.HIDING_STROKE:
        _hide(cell, share)
    elif kind == Kind.LIFTING_STROKE:
        cell[_INK] *= 1 - share
        cell[_WASH] *= 1 - share
    else:
        # Wet ink runs together with what is there, where a second coat would double it.
        old = cell[kind]
        cell[kind] += share * (1 - old) - mark["merge"] * min(old, share) * (1 - max(old, share))


@_inlined
def _tint(cell: np.ndarray, color: np.ndarray, share: float) -> None:
    for channel in range(4):
        cell[_PIGMENT + channel] += share * (color[channel] - cell[_PIGMENT + channel])


@_inlined
def _hide(cell: np.ndarray, share: float) -> None:
    for plane in (_INK, _WASH, _COVER, _ROCK):
        cell[plane] *= 1 - share
    for plane in range(_PIGMENT, _COVER):
        cell[plane] += share * (1 - cell[plane])


@_inlined
def _is_bare(cell: np.ndarray) -> bool:
    return (
        cell[_INK] + cell[_WASH] + cell[_ROCK] == 0 and min(cell[_PIGMENT], cell[_PIGMENT + 1], cell[_PIGMENT + 2]) == 1
    )


@_inlined
def _find_crossings(points: np.ndarray, y: float, crossings: np.ndarray) -> int:
    """Write where a row crosses the closed polygon, from left to right, and return how often."""
    count = 0
    for index in range(1, len(points)):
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
    tile: Tile, mark: np.void, points: np.ndarray, cells: np.ndarray, rows: tuple[int, int], view: View
) -> None:
    left, top, scale = view
    planes, depths, _, spans, front, number, crossings, line, _, _, surface, clouds = tile
    pixel, height, width, mottle, seed = 1 / scale, mark["rows"], mark["columns"], mark["dry"], mark["seed"]
    soft, rough, wrap = mark["soft"], mark["tilt"], len(surface) - 1
    reach, sharpness = soft + rough * EDGE * 2 + 0.6 * pixel, 1 / (2 * soft + 1.2 * pixel)
    frequency, density = 1 / mark["grain"], 1 / mark["grid"][2]
    _trace(tile, points, 0.0, reach, view)
    for row in range(*rows):
        y, fibres = (row + top + 0.5) * pixel, surface[(row + math.floor(top)) & wrap]
        count, passed = _find_crossings(points, y, crossings), 0
        first, last = spans[row, 0], spans[row, 1]
        spans[row, 0], spans[row, 1] = tile.front.shape[1], 0
        if count:
            start, end = _span(crossings[0], crossings[count - 1], left, scale, tile.front.shape[1])
            first, last = min(first, start), max(last, end)
        down = min(max((y - mark["grid"][1]) * density, 0.0), height - 1.0)
        upper, lower, blended = int(down) * width, min(int(down) + 1, height - 1) * width, -1
        for column in range(first, last):
            x, at = (column + left + 0.5) * pixel, uintp(column)
            while passed < count and crossings[passed] < x:
                passed += 1
            nearness, cell = depths[row, at], planes[row, at]
            if nearness == 0 and not passed & 1:
                continue
            depths[row, at] = 0
            share = _allowed(cell, mark["clip"])
            if share == 0 or front[row, at] > number:
                continue
            across = min(max((x - mark["grid"][0]) * density, 0.0), width - 1.0)
            for each in range(max(blended + 1, int(across)), int(across) + 2):
                blended, source = each, min(each, width - 1)
                for channel in range(CELL_CHANNELS):
                    high = cells[upper + source, channel]
                    line[each, channel] = high + (down - int(down)) * (cells[lower + source, channel] - high)
            near, far, across = line[uintp(across)], line[uintp(across + 1)], across - int(across)
            hide, wash = near[0] + across * (far[0] - near[0]), near[1] + across * (far[1] - near[1])
            tint, mineral = near[2] + across * (far[2] - near[2]), near[6] + across * (far[6] - near[6])
            if wash + tint + mineral == 0 and (hide == 0 or (mark["kind"] == Kind.FILL and _is_bare(cell))):
                continue
            tooth, creep = fibres[uintp((column + math.floor(left)) & wrap)]
            u, v = (x + 0.4 * creep) * frequency, (y + 0.3 * tooth) * frequency * mark["length"]
            blot, pooled = _broad_cloud(clouds, 0.5 * u + 0.1 * v + seed, 0.5 * v), 1.0
            if nearness:
                depth = (reach - nearness) * (1 if passed & 1 else -1)
                share *= _step(0.5 + sharpness * (depth + rough * (0.15 + 0.1 * soft) * creep * nearness / reach))
                pooled += 0.5 * rough * mottle * min(nearness, 1.0) / (1 + soft)
            share *= _step(1 - (mark["fade"][0] * x + mark["fade"][1] * y + mark["fade"][2]))
            if hide:
                # What mist half hides breaks up on the paper's tooth, as marks of a brush that is running dry do.
                hide += mottle * hide * (1 - hide) * min(max(0.55 * blot - 0.4 * tooth, -1.0), 1.0)
                _hide(cell, share * hide)
                if mark["kind"] == Kind.ROCK_FILL:
                    cell[_ROCK] += share * hide
                    cell[_BODY] += share * hide * (1 - cell[_BODY])
            if wash + tint + mineral == 0:
                continue
            # A graded wash is several coats. Where one dried the tone steps, unless the next was laid in wet.
            coats = (
                0.3 * blot
                + 0.035 * clouds[_cloud_cell(0.1 * x + seed, 0.2 * y)]
                + 3 * share * (2 * wash + tint + 0.6 * mineral)
                + seed
            )
            tide = (0.5 - (coats - math.floor(coats))) * _step(0.4 + 0.5 * clouds[_cloud_cell(0.3 * v, 0.3 * u + seed)])
            uneven = share * max(pooled + mottle * (0.28 * blot + 0.6 * tide + 0.09 * tooth), 0.0)
            cell[_WASH] += min(wash * uneven, 1.0) * (1 - cell[_WASH])
            tint = min(tint * uneven, 1.0)
            for channel in range(3):
                color = near[3 + channel] + across * (far[3 + channel] - near[3 + channel])
                cell[_PIGMENT + channel] *= 1 - tint * (1 - color)
            if mineral:  # Ground stone lies in grains, which show most where the coat is thin.
                mineral *= uneven + share * (1.55 - mineral) * (0.11 * creep - 0.17 * tooth)
                _tint(cell, mark["color"], min(max(0.92 * mineral, 0.0), 0.95))


@_compiled
def lay_marks(tile: Tile, marks: np.ndarray, points: np.ndarray, cells: np.ndarray, view: View) -> None:
    """Lay a figure's marks on the tile's planes."""
    left, top, scale = view
    planes, margin, point, cell = tile.planes, 1.5 / scale, 0, 0
    body = planes.shape[1], 0, planes.shape[0], 0
    for mark in marks:
        own_points, own_cells = points[point : point + mark["count"]], cells[cell:]
        point, cell = point + mark["count"], cell + mark["rows"] * mark["columns"]
        first, last = _span(mark["box"][0] - margin, mark["box"][2] + margin, left, scale, planes.shape[1])
        upper, lower = _span(mark["box"][1] - margin, mark["box"][3] + margin, top, scale, planes.shape[0])
        if first >= last or upper >= lower:
            continue
        if mark["kind"] == Kind.ROCK_FILL:
            body = min(body[0], first), max(body[1], last), min(body[2], upper), max(body[3], lower)
        if mark["kind"] >= Kind.FILL:
            _lay_fill(tile, mark, own_points, own_cells, (upper, lower), view)
        else:
            _lay_stroke(tile, mark, own_points, (upper, lower), view)
    for row in range(body[2], body[3]):
        for column in range(body[0], body[1]):
            planes[row, column, _BODY] = 0
