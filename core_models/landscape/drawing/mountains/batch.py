"""Many small things drawn in a few calls of the brush, and then sorted so that each hides those behind it."""

import numpy as np

from core_models.landscape.drawing.marks import Clip, Figure, Sketch


class Batch:
    def __init__(self, seed: int) -> None:
        self._sketch = Sketch(seed)
        self._owners: list[np.ndarray] = []

    def on(self, owners: np.ndarray, clip: Clip = Clip.ANYWHERE) -> Sketch:
        """Return the sketch, for one mark on each of `owners`, which are numbered from back to front."""
        self._owners.append(owners)
        self._sketch.clip = clip
        return self._sketch

    def finish(self) -> Figure:
        figure, order = self._sketch.finish(), np.argsort(np.concatenate(self._owners), kind="stable")
        marks = figure.marks
        points, cells = (_runs_in(order, counts) for counts in (marks["count"], marks["rows"] * marks["columns"]))
        return Figure.pack([marks.take(order)], [figure.points.take(points, 0)], [figure.cells.take(cells, 0)])


def _runs_in(order: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The indices that put runs of these lengths in a new order."""
    moved = counts[order]
    return np.arange(moved.sum()) + (counts.cumsum()[order] - moved.cumsum()).repeat(moved)
