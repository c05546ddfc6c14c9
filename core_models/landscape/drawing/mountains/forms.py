"""The shapes that a mountain is built of. Each is two flanks that fall from one apex."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from core_models.landscape.drawing.curves import Rng, at_shares, lengths_along, normals, ramp, resampled, wander

FormKind = Literal["slope", "cliff", "terrace", "bank"]
FLANK_POINTS = 20
ALONG = np.linspace(0, 1, FLANK_POINTS)


@dataclass(frozen=True)
class Form:
    """Hashable, so that a form which an edit left alone is not painted again."""

    kind: FormKind
    seed: int
    packed: bytes
    pen: float
    """The brush's size, 1 for a mountain some 250 pixels high."""
    tone: float
    """How heavily it is inked, about 1."""
    cleft: float
    """How dark and overgrown the hollow behind it is, 0-1."""
    hue: float
    """From 0, warm or green, to 1, cool or blue."""

    misty: bool = False
    """Whether mist fills the hollow behind it."""
    grounded: bool = False
    """Whether it stands on the shore. Otherwise its foot melts into the rock or the mist beneath."""

    @staticmethod
    def pack(left: np.ndarray, right: np.ndarray) -> bytes:
        return np.array([resampled(left, FLANK_POINTS), resampled(right, FLANK_POINTS)], np.float32).round(1).tobytes()

    @cached_property
    def flanks(self) -> np.ndarray:
        """(2, FLANK_POINTS, 2): the left and the right one, each from the apex down."""
        return np.frombuffer(self.packed, np.float32).reshape(2, FLANK_POINTS, 2).astype(float)

    @cached_property
    def height(self) -> float:
        return max(float(np.ptp(self.flanks[..., 1])), 1)

    @cached_property
    def width(self) -> float:
        return max(float(np.ptp(self.flanks[..., 0])), 1)

    @property
    def has_base(self) -> bool:
        return self.grounded or self.kind == "bank"

    @cached_property
    def girth(self) -> float:
        """One length for its size, whether it is tall or flat."""
        return min((self.height * self.width) ** 0.5, 2 * self.height, 1.5 * self.width)

    def surface(self, across: np.ndarray, down: np.ndarray) -> np.ndarray:
        """Points on its face: `across` is 0 on the left flank and 1 on the right, and `down` is 0 at the apex."""
        left, right = at_shares(self.flanks[0], down), at_shares(self.flanks[1], down)
        return left + across[..., None] * (right - left)

    def weathered(self, rng: Rng, roughness: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the left and right flanks as they are painted, and the crest that they make from left to right."""
        left, right = (_weathered(rng, self.flanks[k], 2 * k - 1, self.girth, self.pen, roughness) for k in (0, 1))
        return left, right, np.vstack([left[:0:-1], right])


def flank(rng: Rng, apex: np.ndarray, reach: float, height: float, roundness: float, lean: float = 0) -> np.ndarray:
    """A flank that ends `reach` to the right of the apex. `roundness` is 0 for a cone and 1 for a pillar."""
    down = ALONG**1.9
    flare = rng.uniform(0.1, 0.45) * (1 - roundness)
    out = (1 - flare) * down ** (0.76 - 0.52 * roundness) + flare * down**3
    # No slope is one curve: it has a shoulder, and a hollow above or below that.
    out = out + rng.uniform(0.02, 0.09) * np.sin(rng.uniform(5, 10) * down + rng.uniform(0, 7)) * ramp(down, 0, 0.25)
    return apex + np.array([reach * out + lean * height * down**1.25, height * down]).T


def wall(rng: Rng, apex: np.ndarray, reach: float, height: float) -> np.ndarray:
    """A cliff's flank: a blunt brow, and under it a wall that is cut back in steps."""
    steps = np.array([(0, 0), (0.6, 0.02), (0.95, 0.1), (1.1, 0.27), (0.8, 0.36), (0.9, 0.55), (0.62, 0.64), (0.8, 1)])
    corners = steps + rng.uniform(-1, 1, (8, 2)) * (0.13, 0.035) * (steps[:, 1:] > 0)
    return resampled(apex + corners * (reach, height), FLANK_POINTS)


def ledge(rng: Rng, apex: np.ndarray, reach: float, height: float) -> np.ndarray:
    """A terrace's outer flank: the far edge of its level top, out to a lip, and then the wall under that."""
    width, foot = abs(reach), rng.uniform(0.6, 1.15)
    corners = np.array([(0, 0), (0.55, 0.06), (1, 0.2), (0.86, 0.3), (0.3 + 0.6 * foot, 0), (foot, 0)]) * (
        reach,
        width,
    )
    corners[4:, 1] = 0.3 * width + np.array([0.45, 1]) * max(height - 0.3 * width, 1)
    line = corners + rng.normal(0, 0.02 * width, (6, 2))
    return resampled(apex + line - line[0], FLANK_POINTS)


def _weathered(rng: Rng, line: np.ndarray, side: int, girth: float, pen: float, roughness: float) -> np.ndarray:
    """A flank with shoulders, notches and small corners. `side` is -1 for a left flank and 1 for a right one."""
    length, girth = lengths_along(line)[-1], min(girth, 95 * pen)
    count = min(int(length / (2.2 * pen)) + 6, 160)
    line = resampled(line, count)
    if roughness > 0.6:  # Hard rock breaks along planes: below its top, the curve gives way to a few straight runs.
        steps = np.arange(count)
        corners = np.sort([0, count - 1, *rng.integers(count, size=int(length / (0.4 * girth + 4)) + 1)])
        facets = np.interp(steps, corners, line[corners] @ [1, 1j])[:, None].view(float)
        line = line + (facets - line) * (min(0.8 * roughness, 1) * ramp(steps, 0, 0.3 * count))[:, None]
    # Each shoulder swells quickly from a notch, and sinks slowly to the next.
    shoulders = np.linspace(0, length / (0.24 * girth + 4), count) + 0.55 * wander(rng, count, length / (0.4 * girth))
    phase = (shoulders + rng.random()) % 1
    swell = (np.minimum(phase / 0.25, (1 - phase) / 0.75) - 0.5) * (0.65 + 0.6 * wander(rng, count, 3))
    offset = 0.066 * girth * swell + 0.018 * girth * wander(rng, count, 5 * length / girth)
    offset += 0.55 * pen * wander(rng, count, length / (7 * pen))
    return line + normals(line) * (side * roughness * offset * ramp(np.arange(count), 0, 3))[:, None]
