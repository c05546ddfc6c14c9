"""Rough drawings of the latest strokes. They lie over the painting until the full drawing of those is in it."""

import math
from collections.abc import Callable
from functools import partial, reduce
from typing import TYPE_CHECKING, NamedTuple

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.drawing.marks import Figure, rasterize_figures
from core_models.landscape.painting.sheet import paper_color
from core_models.landscape.scene import Scene
from core_models.progress import Progress
from desktop_app.scheduling.scheduler import Lane

if TYPE_CHECKING:
    from desktop_app.editors.landscape.editor import LandscapeEditor

_MOST_PIXELS = 90_000
"""Marks that cover more are drawn reduced, so that a stroke takes no longer on a large canvas."""


class Rough(NamedTuple):
    area: Bounds
    pixels: np.ndarray
    """uint8 RGBA at any scale: the marks on the paper's colour. The darker of it and the painting is to be shown."""
    draft: int


class Roughs:
    def __init__(self, editor: "LandscapeEditor") -> None:
        self._editor = editor
        self.shown: dict[Scene, Rough] = {}
        """By the scene that each stroke began on."""
        self.drafts = 0
        """How many there have been, which is the number of the latest."""
        self.replaced = 0
        """The number of the latest that is drawn in full."""
        self._waiting: tuple[Scene, Callable[[], list[Figure]], int] | None = None

    def follow(self) -> None:
        """The document has a new draft."""
        document, self.drafts = self._editor.document, self.drafts + 1
        if document.rough:
            self._waiting = document.scene, document.rough, self.drafts
        self._ask()

    def drop(self, draft: int) -> None:
        """The painting shows all up to the draft of this number."""
        self.replaced = draft
        if self._waiting and self._waiting[2] <= draft:
            self._waiting = None
        if any(rough.draft <= draft for rough in self.shown.values()):
            self.shown = {scene: rough for scene, rough in self.shown.items() if rough.draft > draft}
            self._editor.redrawn.emit()

    def _ask(self) -> None:
        if self._waiting and not self._editor.is_busy("rough"):
            stroke, self._waiting = self._waiting, None
            self._editor.submit(Lane.STROKE, "rough", partial(_draw, *stroke), partial(self._show, stroke[0]))

    def _show(self, scene: Scene, rough: Rough | None) -> None:
        if rough and rough.draft > self.replaced:
            self.shown[scene] = rough
            self._editor.redrawn.emit()
        self._ask()


def _draw(scene: Scene, draw: Callable[[], list[Figure]], draft: int, progress: Progress) -> Rough | None:
    figures = draw()
    if not figures or (area := reduce(Bounds.joined, (each.bounds for each in figures)).clipped(scene.bounds)).is_empty:
        return None
    step = math.ceil(math.sqrt(area.width * area.height / _MOST_PIXELS))
    raster = rasterize_figures(figures, area.cells(step, step), 1 / step)
    tone = (1 - raster.ink) * (1 - raster.wash)
    red, green, blue = (raster.pigment[..., channel] * tone for channel in range(3))
    planes = [channel * paper for channel, paper in zip((red, green, blue), paper_color(scene.settings), strict=True)]
    # Bare paper is left clear, or it would take the place of the painting's lighter grain.
    planes.append(12 * (1 - np.minimum(red, blue)))
    return Rough(area.on_grid(step), cv2.convertScaleAbs(cv2.merge(planes), alpha=255), draft)
