"""The creases in a form's face, which all of its strokes and washes follow."""

import numpy as np

from core_models.landscape.drawing.curves import Rng, at_shares
from core_models.landscape.drawing.mountains.forms import Form

_POINTS = 9
_ALONG = np.linspace(0, 1, _POINTS)


class Folds:
    """Each fold echoes a stretch of one flank farther in, so that strokes lie side by side and seldom cross.

    The rock is shaded above and behind a fold, and left bare just under it.
    """

    def __init__(self, rng: Rng, form: Form, spacing: float, crookedness: float, ridged: float) -> None:
        """Folds lie about `spacing` pixels apart, and each strays by the share `crookedness` of its length.

        The share `ridged` of them start on the spine and run far down, like the ribs of a leaf.
        """
        self._rng = rng
        self.count = count = min(int((form.girth / spacing) ** 1.25 + rng.uniform(1, 2)), 40)
        # Their heads are spread evenly down the face and round it, but most are on one side, which is the shaded one.
        order = np.arange(count)
        level = 0.02 + 0.72 * (order + rng.random(count)) / count
        across = ((0.618 * order + rng.random() + rng.normal(0, 0.07, count)) % 1) ** 1.3
        across = across if rng.random() < 0.5 else 1 - across
        # They fall away to either side of a spine that winds down the face.
        spine, is_rib = 0.5 + 0.2 * np.sin(rng.uniform(0, 6) + 9 * level), rng.random(count) < ridged
        across = spine + (across - spine) * np.where(is_rib, 0.15, 1)
        aside = across - spine
        self.side, out = np.where(aside > 0, 1, -1), np.minimum(2 * np.abs(aside), 1)[:, None]
        left, right = form.flanks @ [1, 1j]
        reach = np.where(self.side > 0, abs(right[-1] - right[0]), abs(left[-1] - left[0])) + 1
        span = np.minimum(form.pen * rng.uniform(22, 60, count) / reach, rng.uniform(0.35, 0.7, count))
        span = np.where(is_rib, (1 - level) * rng.uniform(0.3, 1, count), span)
        down = np.minimum(level[:, None] * out**0.5, 1 - span[:, None]) + span[:, None] * _ALONG
        flanks = np.where(
            self.side[:, None, None] > 0, at_shares(form.flanks[1], down), at_shares(form.flanks[0], down)
        )
        echoes = (flanks - flanks[:, :1]) @ [1, 1j]
        heads = form.surface(across, level) @ [1, 1j]
        lines = (
            heads[:, None]
            + echoes.real * (0.55 + 0.35 * out + 0.2 * is_rib[:, None] - 0.15 * _ALONG)
            + 1j * echoes.imag
        )
        ways = lines[:, -1] - lines[:, 0]
        self.lengths = np.abs(ways) + 1e-3
        self._outwards = -1j * self.side * ways / self.lengths
        waves = np.sin(rng.uniform(0, 6, (count, 1)) + rng.uniform(4, 10, (count, 1)) * _ALONG)
        strays = crookedness * self.lengths[:, None] * (waves + rng.normal(0, 0.55, waves.shape))
        self._lines = lines + self._outwards[:, None] * strays
        self.weight = rng.uniform(0.55, 1.25, count) * (0.75 + 0.4 * out[:, 0] - 0.3 * level)
        """How heavily each is inked, about 1."""

    def at(self, which: np.ndarray, along: np.ndarray, behind: np.ndarray | float = 0) -> np.ndarray:
        """Points (S, N, 2) at shares `along` (S, N) of folds `which` (S,), so many pixels `behind` them."""
        place = along * (_POINTS - 1)
        index = np.minimum(np.maximum(place, 0).astype(int), _POINTS - 2)
        first, second = self._lines[which[:, None], index], self._lines[which[:, None], index + 1]
        return (first + (place - index) * (second - first) + self._outwards[which, None] * behind)[..., None].view(
            float
        )

    def lines(self, behind: np.ndarray | float = 0, knots: int = _POINTS) -> np.ndarray:
        """The folds themselves, (count, knots, 2)."""
        return self.at(np.arange(self.count), np.linspace(0, 1, knots)[None], behind)

    def bundles(self, each: float, shortest: float, spread: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return about `each` paths (S, 5, 2) for each fold, and their folds' sides and weights.

        They run for the share `shortest` of a fold or more, and fan out behind it by about `spread` pixels.
        """
        rng, count = self._rng, int(each * self.count) + 1
        which, (span, start, near, fan) = np.arange(count) % self.count, rng.random((4, count, 1))
        span = shortest + (0.95 - shortest) * span**1.5
        along = start * (1.2 - span) - 0.05 + span * _ALONG[::2]
        behind = spread * (1.9 * near**1.6 * (0.6 + 0.7 * along) + (fan - 0.45) * span * _ALONG[::2])
        paths = self.at(which, along, behind + rng.normal(0, 0.06 * spread, along.shape))
        return paths, self.side[which], self.weight[which] * (1.1 - 0.55 * near[:, 0])
