"""Small tools for polylines, float (N, 2), and for chance that repeats."""

import zlib

import numpy as np

Rng = np.random.Generator


def seed_of(*parts: object) -> int:
    """A seed that depends on these names and whole numbers alone."""
    return zlib.crc32(" ".join(map(str, parts)).encode())


def rng_of(*parts: object) -> Rng:
    return np.random.default_rng(seed_of(*parts))


def xy(x: float, y: float) -> np.ndarray:
    return np.array([x, y])


def ramp(values: np.ndarray | float, start: float, end: float) -> np.ndarray:
    """Rise smoothly from 0 at `start` to 1 at `end`."""
    share = np.minimum(np.maximum((values - start) / (end - start), 0), 1)
    return share * share * (3 - 2 * share)


def mixed(first: np.ndarray | tuple, second: np.ndarray | tuple, share: np.ndarray) -> np.ndarray:
    """Colours (..., 3) that are the share (...) of the way from the first to the second."""
    return first + share[..., None] * np.subtract(second, first)


def lengths_along(line: np.ndarray) -> np.ndarray:
    """The distance from the start to each point."""
    steps = line[1:] - line[:-1]
    return np.concatenate([[0], np.hypot(steps[:, 0], steps[:, 1]).cumsum()])


def at_shares(line: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """The points at these shares (any shape, 0-1) of the way through evenly spaced points."""
    place = np.minimum(np.maximum(shares, 0), 1) * (len(line) - 1)
    index = np.minimum(place.astype(int), len(line) - 2)
    start = line.take(index, 0)
    return start + (place - index)[..., None] * (line.take(index + 1, 0) - start)


def resampled(line: np.ndarray, count: int) -> np.ndarray:
    """That many points, evenly spaced along a line. Columns after x and y are carried along."""
    lengths = lengths_along(line)
    places = np.arange(count) * (lengths[-1] / (count - 1))
    return np.array([np.interp(places, lengths, column) for column in line.T]).T


def normals(line: np.ndarray) -> np.ndarray:
    """Unit vectors to the left of the way that it runs: upwards, for a line that runs to the right."""
    ahead = np.concatenate([line[1:], line[-1:]]) - np.concatenate([line[:1], line[:-1]])
    return ahead[:, ::-1] * (1, -1) / (np.hypot(ahead[:, :1], ahead[:, 1:]) + 1e-6)


def wander(rng: Rng, count: int, turns: float) -> np.ndarray:
    """`count` values in ±1 that run straight between about so many corners, unevenly spaced."""
    corners = rng.uniform(0.3, 1.7, int(turns) + 2).cumsum()
    places = corners[0] + np.arange(count) * ((corners[-1] - corners[0]) / max(count - 1, 1))
    return np.interp(places, corners, rng.uniform(-1, 1, len(corners)))


def runs(flags: np.ndarray) -> list[slice]:
    """The stretches of a bool array that are true."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return [slice(start, stop) for start, stop in zip(edges[::2], edges[1::2], strict=True)]


def rectangle(left: float, top: float, right: float, bottom: float) -> np.ndarray:
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)], float)
