"""From a source and guides to the new pixels: search and vote in turn, from the coarsest level to the finest."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from core_models.patches.matches import Matches
from core_models.patches.source import Level, Source, any_in_blocks, features_at
from core_models.progress import Progress, no_progress, part_of

_MOST_SEARCHED_PIXELS = 6_000_000
"""Levels of a source or a target that are larger are copied but not searched, which bounds time and memory."""
_CELLS_AT_ONCE = 30_000
"""How many patches are matched between two calls of `progress`: about a twentieth of a second."""


@dataclass(frozen=True)
class Search:
    """How patches are chosen. A match's error is the mean squared difference of the image, plus the guides'."""

    patch: int = 7
    """The side of a patch, odd."""
    halvings: int = 5
    """The coarsest level, so forms of about patch × 2 ** halvings pixels stay whole. A small source gets fewer."""
    coarse_guides: float | Sequence[float] = 1.0
    """The weight of each guide's squared difference at the coarsest level: one for all, or one each."""
    fine_guides: float | Sequence[float] = 0.1
    """The same at the finest level. Between the two it changes by a constant factor."""
    reuse: float = 0.3
    """A match's error grows by this share for each time that its place has already been copied."""
    boldness: float = 0.2
    """This share of a patch's variance is taken off its error. Votes are averages, so at 0 bland patches win."""
    mirror: bool = True
    """Whether patches may be flipped from left to right."""
    unsearched: int = 0
    """How many of the finest levels are only copied. Each makes the search about four times as fast."""
    seed: int = 0
    coherence: float = 0.0
    """A match's error grows by up to this share where it breaks with its neighbours, so larger pieces stay whole."""
    patience: int = 1
    """So many times as many matches are tried from anywhere in the source, where good ones are rare."""


def synthesize(
    source: Source,
    target: np.ndarray,
    wanted: np.ndarray | None = None,
    guides: np.ndarray | None = None,
    search: Search = Search(),
    progress: Progress = no_progress,
) -> np.ndarray:
    """Return a copy of `target` whose `wanted` pixels are made of the source's patches.

    `target` is (H, W, C), of the source's type and scale. `wanted` is boolean (H, W), by default all True. What the
    target holds there has no effect; the rest stays exact, and the new pixels continue it. `guides` has the source's
    G channels, at any size. The same arguments give the same result. Raises ValueError unless `source.has_patches`.
    """
    matches = find_matches(source, target, wanted, guides, search, part_of(progress, 0, 0.9))
    return matches.render(source.image, target, progress=part_of(progress, 0.9, 1))


def find_matches(
    source: Source,
    target: np.ndarray,
    wanted: np.ndarray | None = None,
    guides: np.ndarray | None = None,
    search: Search = Search(),
    progress: Progress = no_progress,
) -> Matches:
    """The search of `synthesize` alone, for a result that is drawn at several sizes or from another image."""
    if not source.has_patches(search.patch):
        raise ValueError(f"the source has no allowed patch of {search.patch} pixels")
    wanted = np.ones(target.shape[:2], bool) if wanted is None else np.ascontiguousarray(wanted)
    if not wanted.any():
        return Matches(np.zeros((0, 0, 3), np.int32), np.zeros((0, 0), np.float32), wanted, search.patch, 1, 1)
    levels = _levels(source, wanted, search)
    rng = np.random.default_rng(search.seed)
    work = np.cumsum([0, *(3.0**-halvings for halvings in levels)])
    shares = work / work[-1]
    matching = None
    for index, halvings in enumerate(levels):
        fineness = index / max(len(levels) - 1, 1)
        level, features = source.level(search.patch, halvings), features_at(target, guides, halvings)
        matching = _Matching(level, features, any_in_blocks(wanted, halvings), target.shape[2], search, matching, rng)
        matching.run(fineness, part_of(progress, shares[index], shares[index + 1]))
    assert matching is not None
    return Matches(matching.field, matching.strengths(), wanted, search.patch, matching.stride, 2 ** levels[-1])


def _levels(source: Source, wanted: np.ndarray, search: Search) -> range:
    """The halvings to search at, coarsest first."""
    largest = max(source.allowed.size, wanted.size)
    finest = max(search.unsearched, int(np.ceil(np.log2(largest / _MOST_SEARCHED_PIXELS) / 2)))
    coarsest = max(search.halvings, finest)
    # A level with only a few patches to choose from would settle the whole picture on them.
    while coarsest > finest and len(source.level(search.patch, coarsest).centres) < search.patch**2:
        coarsest -= 1
    while not source.has_patches(search.patch, coarsest):
        finest = coarsest = coarsest - 1
    return range(coarsest, finest - 1, -1)


class _Matching:
    """The matches at one level, and the target as they make it. `kernels` describes the field."""

    def __init__(
        self,
        source: Level,
        target: np.ndarray,
        wanted: np.ndarray,
        channels: int,
        search: Search,
        coarser: "_Matching | None",
        rng: np.random.Generator,
    ) -> None:
        self.source, self.target, self.wanted, self.channels = source, target, wanted, channels
        self.search, self.rng, self.is_first = search, rng, coarser is None
        # Patches that overlap by half cover every pixel several times, at a fraction of the cost of all of them.
        self.stride = max(search.patch // 2 - self.is_first, 1)
        touching = cv2.dilate(wanted.view(np.uint8), np.ones((search.patch,) * 2, np.uint8))
        needed = touching[:: self.stride, :: self.stride]
        self.cells = np.ascontiguousarray(np.argwhere(needed), np.int32)
        self.field = np.zeros((*needed.shape, 3), np.int32)
        self.errors = np.zeros(needed.shape, np.float32)
        self.field[needed > 0] = matches = self._first_matches(coarser)
        self.uses = np.zeros([side // (2 * self.stride) + 1 for side in source.usable.shape], np.int32)
        np.add.at(self.uses, tuple(matches[:, :2].T // (2 * self.stride)), 1)

    def run(self, fineness: float, progress: Progress) -> None:
        """Search and vote in turn. `fineness` is 0 at the coarsest level and 1 at the finest."""
        from core_models.patches.kernels import improve  # numba takes long to import.

        search, weights = self.search, self._weights(fineness)
        passes = 10 if self.is_first else round(6 - 4 * fineness)
        anywhere, radius = (24, 16) if self.is_first else (round(6 - 5 * fineness), 4)
        tries = anywhere * search.patience, radius, search.mirror
        trust = np.ones(self.wanted.shape, np.float32)
        for done in range(passes):
            if self.is_first:  # The first votes are guesses, which the guides and the fixed pixels must outweigh.
                trust[self.wanted] = min(max(done - 1, 0) / 5, 1) ** 2
            self._vote()
            cells = np.ascontiguousarray(self.cells[:: -1 if done % 2 else 1])
            for start in range(0, len(cells), _CELLS_AT_ONCE):
                progress((done + start / len(cells)) / passes)
                improve(
                    self.field,
                    self.errors,
                    cells[start : start + _CELLS_AT_ONCE],
                    self.uses,
                    self.target,
                    trust,
                    weights,
                    *self.source,
                    (search.patch, self.stride, self.channels),
                    (float(search.reuse), float(search.boldness), float(search.coherence)),
                    tries,
                    int(self.rng.integers(2**48)),
                )

    def _first_matches(self, coarser: "_Matching | None") -> np.ndarray:
        """Each cell's match as the coarser level has it, or else a random one."""
        usable, count = self.source.usable, len(self.cells)
        anywhere = np.divmod(self.rng.choice(self.source.centres, count), usable.shape[1])
        matches = np.column_stack([*anywhere, np.ones(count, np.int32)])
        if coarser is not None:
            pixels = self.cells * self.stride
            nearest = np.minimum(
                (pixels // 2 + coarser.stride // 2) // coarser.stride, np.array(coarser.errors.shape) - 1
            )
            y, x, direction = coarser.field[tuple(nearest.T)].T
            down, across = (pixels - 2 * coarser.stride * nearest).T
            y = (2 * y + down).clip(0, usable.shape[0] - 1)
            x = (2 * x + across * direction + (direction < 0)).clip(0, usable.shape[1] - 1)
            kept = usable[y, x] & (direction != 0)
            matches[kept] = np.column_stack([y, x, direction])[kept]
        return matches

    def _weights(self, fineness: float) -> np.ndarray:
        weights = np.full(self.target.shape[2], 1 / self.channels, np.float32)
        coarse, fine = np.asarray(self.search.coarse_guides), np.asarray(self.search.fine_guides)
        weights[self.channels :] = coarse ** (1 - fineness) * fine**fineness
        return weights / np.float32(self.search.patch**2)

    def strengths(self) -> np.ndarray:
        """Each match's say in a vote: less for a poor one, though not so much less that bland ones take over."""
        typical = float(self.errors[tuple(self.cells.T)].mean()) + 1e-12
        return 1 / (1 + self.errors / typical)

    def _vote(self) -> None:
        from core_models.patches.kernels import vote

        unused = np.empty((*self.wanted.shape, self.channels), np.float32)
        shape = self.search.patch, self.stride, 1
        vote(self.field, self.strengths(), self.source.features, self.wanted, (0, 0), shape, self.target, unused)
