"""Where two scenes' drawings differ."""

from functools import reduce
from itertools import zip_longest

import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.drawing.composition import draw
from core_models.landscape.drawing.marks import Figure
from core_models.landscape.scene import Scene


def changed_bounds(before: Scene, after: Scene) -> list[Bounds]:
    """Return separate boxes on `after`'s canvas, outside which the two scenes have the same drawing."""
    old, new = draw(before), draw(after)
    old_frames, new_frames = [figure.frame for figure in old], [figure.frame for figure in new]
    shared = set(old_frames).intersection(new_frames)
    boxes: list[Bounds] = []
    kept: tuple[list[Figure], list[Figure]] = [], []
    for figures, frames, side in zip((old, new), (old_frames, new_frames), kept, strict=True):
        for figure, frame in zip(figures, frames, strict=True):
            side.append(figure) if frame in shared else boxes.append(figure.bounds)
    for first, second in zip_longest(*kept):
        if first is second:
            continue
        if first is None or second is None or first.frame != second.frame:
            boxes += [figure.bounds for figure in (first, second) if figure]
        elif first.digest != second.digest:
            boxes.append(_changed_cells(first, second))
    merged: list[Bounds] = []
    for box in (box.clipped(after.bounds) for box in boxes):
        while touched := [other for other in merged if not other.clipped(box).is_empty]:
            merged = [other for other in merged if other not in touched]
            box = reduce(Bounds.joined, touched, box)
        if not box.is_empty:
            merged.append(box)
    return merged


def _changed_cells(old: Figure, new: Figure) -> Bounds:
    mark = old.marks[0]
    cells = Bounds.around((old.cells != new.cells).any(1).reshape(mark["rows"], mark["columns"]))
    left, top, step = mark["grid"].tolist()
    corner = np.array([left + old.x, top + old.y] * 2)
    return Bounds(*(np.array(cells.grown(1)) * step + corner).astype(int).tolist()).grown(2) if cells else old.bounds
