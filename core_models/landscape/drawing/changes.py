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
    old, new = ([(_frame(figure), figure) for figure in draw(scene)] for scene in (before, after))
    shared = {frame for frame, _ in old} & {frame for frame, _ in new}
    boxes = [figure.bounds for frame, figure in old + new if frame not in shared]
    for pair in zip_longest(*([entry for entry in side if entry[0] in shared] for side in (old, new))):
        if None in pair or pair[0][0] != pair[1][0]:
            boxes += [entry[1].bounds for entry in pair if entry]
        elif pair[0][1].digest != pair[1][1].digest:
            boxes.append(_changed_cells(pair[0][1], pair[1][1]))
    merged: list[Bounds] = []
    for box in (box.clipped(after.bounds) for box in boxes):
        while touched := [other for other in merged if not other.clipped(box).is_empty]:
            merged = [other for other in merged if other not in touched]
            box = reduce(Bounds.joined, touched, box)
        if not box.is_empty:
            merged.append(box)
    return merged


def _frame(figure: Figure) -> tuple[bytes, float, float]:
    """What must be equal for two figures to be compared. A lone wash, such as mist, is compared cell by cell."""
    if len(figure.marks) == 1 and len(figure.cells) > 1:
        return figure.marks.tobytes() + figure.points.tobytes(), figure.x, figure.y
    return figure.key


def _changed_cells(old: Figure, new: Figure) -> Bounds:
    mark = old.marks[0]
    cells = Bounds.around((old.cells != new.cells).any(1).reshape(mark["rows"], mark["columns"]))
    left, top, step = mark["grid"].tolist()
    corner = np.array([left + old.x, top + old.y] * 2)
    return Bounds(*(np.array(cells.grown(1)) * step + corner).astype(int).tolist()).grown(2) if cells else old.bounds
