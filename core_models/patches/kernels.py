"""The inner loops of patch search.

A `field` is int32 (rows, columns, 3). Its cell (i, j) stands for the target's patch centred on pixel
(i × stride, j × stride), and holds the row and column of its match in the source, and a direction: 1, -1 for a
mirrored match, or 0 where no patch is needed.
"""

import numpy as np
from numba import njit

_compiled = njit(cache=True, nogil=True, error_model="numpy", fastmath=True)
_inlined = njit(inline="always", error_model="numpy")

_NEIGHBOURS = ((0, -1), (-1, 0), (0, 1), (1, 0))


@_inlined
def _next_random(state: int) -> int:
    """A 48-bit linear congruential generator, of which only the upper bits are used."""
    return (state * 0x5DEECE66D + 11) & (2**48 - 1)


@_inlined
def _below(state: int, limit: int) -> int:
    return ((state >> 17) * limit) >> 31


@_compiled
def _read_patch(
    target: np.ndarray, trust: np.ndarray, weights: np.ndarray, channels: int, y: int, x: int, patch: np.ndarray
) -> None:
    """Fill `patch`, (plain or mirrored, values or weights, row, column × feature), from around a target pixel."""
    side, count = patch.shape[2], target.shape[2]
    for i in range(side):
        row = min(max(y + i - side // 2, 0), target.shape[0] - 1)
        for j in range(side):
            column = min(max(x + j - side // 2, 0), target.shape[1] - 1)
            inside = row == y + i - side // 2 and column == x + j - side // 2
            for k in range(count):
                weight = weights[k] * (trust[row, column] if k < channels else 1) if inside else 0
                plain, mirrored = j * count + k, (side - 1 - j) * count + k
                patch[0, 0, i, plain] = patch[1, 0, i, mirrored] = target[row, column, k]
                patch[0, 1, i, plain] = patch[1, 1, i, mirrored] = weight


@_inlined
def _distance(patch: np.ndarray, mirrored: int, rows: np.ndarray, top: int, start: int, limit: float) -> float:
    total = np.float32(0)
    for i in range(patch.shape[2]):
        for k in range(patch.shape[3]):
            # An unsigned index needs no check for wrapping around, which lets the loop be vectorised.
            difference = patch[mirrored, 0, i, k] - rows[top + i, np.uint64(start + k)]
            total += patch[mirrored, 1, i, k] * difference * difference
        if total > limit:
            break
    return float(total)


@_compiled
def _breaks(field: np.ndarray, i: int, j: int, stride: int, y: int, x: int, direction: int) -> int:
    """How many of a cell's four neighbours this match would not continue."""
    count = 0
    for down, across in _NEIGHBOURS:
        row, column = i + down, j + across
        if 0 <= row < field.shape[0] and 0 <= column < field.shape[1] and field[row, column, 2]:
            count += (
                field[row, column, 0] != y + down * stride
                or field[row, column, 1] != x + across * stride * direction
                or field[row, column, 2] != direction
            )
    return count


@_compiled
def improve(
    field: np.ndarray,
    errors: np.ndarray,
    cells: np.ndarray,
    uses: np.ndarray,
    target: np.ndarray,
    trust: np.ndarray,
    weights: np.ndarray,
    features: np.ndarray,
    usable: np.ndarray,
    centres: np.ndarray,
    variance: np.ndarray,
    shape: tuple[int, int, int],
    costs: tuple[float, float, float],
    tries: tuple[int, int, bool],
    state: int,
) -> None:
    """Give each of `cells` in turn the best of its match, its neighbours' and some random ones.

    `shape` is (patch side, stride, image channels), `costs` is (reuse, boldness, coherence), and `tries` is (candidates
    from anywhere, radius of the nearby ones, whether to mirror). `uses` counts the matches in each square of two
    strides, where one whole copy puts four.
    """
    (side, stride, channels), (reuse, boldness, coherence), (anywhere, radius, mirror) = shape, costs, tries
    height, width, count = features.shape
    rows, square = features.reshape(height, width * count), 2 * stride
    patch = np.empty((2, 2, side, side * count), np.float32)
    nearby = int(np.log2(radius)) + 1
    for cell in range(len(cells)):
        i, j = cells[cell, 0], cells[cell, 1]
        _read_patch(target, trust, weights, channels, i * stride, j * stride, patch)
        best_y, best_x, best_direction = field[i, j, 0], field[i, j, 1], field[i, j, 2]
        uses[best_y // square, best_x // square] -= 1
        # Where there is nothing to match yet, a bonus would simply pick the boldest patch of all.
        trusted = patch[0, 1, :, ::count].sum() / (weights[0] * side * side)
        best = 1e30
        for attempt in range(5 + anywhere + nearby):
            y, x, direction = best_y, best_x, best_direction
            if 1 <= attempt < 5:
                down, across = _NEIGHBOURS[attempt - 1]
                if not (0 <= i + down < field.shape[0] and 0 <= j + across < field.shape[1]):
                    continue
                direction = field[i + down, j + across, 2]
                y = field[i + down, j + across, 0] - down * stride
                x = field[i + down, j + across, 1] - across * stride * direction
            elif 5 <= attempt < 5 + anywhere:
                state = _next_random(state)
                y, x = divmod(centres[_below(state, len(centres))], width)
                state = _next_random(state)
                direction = 1 - 2 * _below(state, 2) if mirror else 1
            elif attempt:
                reach = radius >> (attempt - 5 - anywhere)
                state = _next_random(state)
                y += _below(state, 2 * reach + 1) - reach
                state = _next_random(state)
                x += _below(state, 2 * reach + 1) - reach
            if direction == 0 or not (0 <= y < height and 0 <= x < width and usable[y, x]):
                continue
            if attempt and y == best_y and x == best_x and direction == best_direction:
                continue
            penalty = 1 + reuse * max(uses[y // square, x // square] - 3, 0) / 4
            if coherence:
                penalty *= 1 + trusted * coherence * _breaks(field, i, j, stride, y, x, direction) / 4
            bonus = trusted * boldness * variance[y, x] / penalty
            limit = (best + bonus) / penalty
            error = _distance(patch, int(direction < 0), rows, y - side // 2, (x - side // 2) * count, limit)
            if error < limit:
                best, best_y, best_x, best_direction = error * penalty - bonus, y, x, direction
                errors[i, j] = error
        field[i, j, 0], field[i, j, 1], field[i, j, 2] = best_y, best_x, best_direction
        uses[best_y // square, best_x // square] += 1


@_compiled
def vote(
    field: np.ndarray,
    strengths: np.ndarray,
    source: np.ndarray,
    wanted: np.ndarray,
    corner: tuple[int, int],
    shape: tuple[int, int, int],
    mean: np.ndarray,
    sharp: np.ndarray,
) -> None:
    """For each wanted pixel, write the weighted mean of what the patches over it propose, and a sharper mean.

    `wanted`, `mean` and `sharp` are a part of the target with its top left at `corner`. `shape` is (patch side,
    stride, zoom): `source` and the target are `zoom` times the size at which the field was found. `sharp` says how
    many channels are voted on.
    """
    side, stride, zoom = shape
    half, channels = side // 2, sharp.shape[2]
    total, keen_total = np.empty(channels, np.float32), np.empty(channels, np.float32)
    for row in range(wanted.shape[0]):
        y, sub_y = divmod(row + corner[0], zoom)
        first_i, last_i = max((y - half + stride - 1) // stride, 0), min((y + half) // stride, field.shape[0] - 1)
        for column in range(wanted.shape[1]):
            if not wanted[row, column]:
                continue
            x, sub_x = divmod(column + corner[1], zoom)
            first_j, last_j = max((x - half + stride - 1) // stride, 0), min((x + half) // stride, field.shape[1] - 1)
            total[:], keen_total[:], weights, keen_weights = 0, 0, 0.0, 0.0
            past_y, past_x = (sub_y + 0.5) / zoom - 0.5, (sub_x + 0.5) / zoom - 0.5
            for i in range(first_i, last_i + 1):
                for j in range(first_j, last_j + 1):
                    direction = field[i, j, 2]
                    if direction == 0:
                        continue
                    down, across = y - i * stride, x - j * stride
                    from_y = (field[i, j, 0] + down) * zoom + sub_y
                    from_x = (field[i, j, 1] + across * direction) * zoom
                    from_x += sub_x if direction > 0 else zoom - 1 - sub_x
                    weight = strengths[i, j] * (half + 0.75 - abs(down + past_y)) * (half + 0.75 - abs(across + past_x))
                    keen = weight * weight * weight  # The strongest alone would change along a jagged line.
                    weights, keen_weights = weights + weight, keen_weights + keen
                    for k in range(channels):
                        total[k] += weight * source[from_y, from_x, k]
                        keen_total[k] += keen * source[from_y, from_x, k]
            for k in range(channels):
                mean[row, column, k] = total[k] / weights
                sharp[row, column, k] = keen_total[k] / keen_weights
