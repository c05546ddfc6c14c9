"""Keeps the picture on the screen following the document: a rough, the drawing, brushwork, then finer brushwork."""

import math
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, QTimer

from core_models.bounds import Bounds
from core_models.errors import DanqingError
from core_models.landscape.scene import Scene
from core_models.progress import Progress
from desktop_app.config.language import tr
from desktop_app.documents.landscape.painting import Painting, centre_of
from desktop_app.editors.landscape.roughs import Roughs
from desktop_app.editors.landscape.sketching import Sketched, sketch_changes
from desktop_app.editors.pyramid import Pyramid
from desktop_app.scheduling.scheduler import Lane

if TYPE_CHECKING:
    from desktop_app.editors.landscape.editor import LandscapeEditor

_RESTING_MS = 120
"""A stroke that has a rough is drawn in full once the pen has been still for this long."""
_DETAIL_AFTER_MS = 350
_DETAIL_SIDE = 384
"""Of a tile of finer brushwork, in its own pixels."""
_MOST_DETAILS = 160
_SHARP_ENOUGH = 1.3
"""Brushwork that is enlarged by less than this on the screen is not painted again."""


class Easel(QObject):
    def __init__(self, editor: "LandscapeEditor") -> None:
        super().__init__(editor)
        self._editor = editor
        self._painting: Painting | None = None
        self._pyramid: Pyramid | None = None
        self._sketched: object = None
        """The draft that the painting shows."""
        self._is_sketching_draft = False
        self._piece: Bounds | None = None
        """What the model has in hand."""
        self._notice = ""
        self._view, self._scale = Bounds(0, 0, 0, 0), 1
        self.details: dict[Bounds, np.ndarray] = {}
        """Tiles of the canvas as a larger export would have them, for a view that is zoomed in."""
        self.detail_timer = QTimer(self, singleShot=True, interval=_DETAIL_AFTER_MS)
        self.detail_timer.timeout.connect(self._paint_detail)
        self.roughs = Roughs(editor)
        self._moving = QTimer(self, singleShot=True, interval=_RESTING_MS)
        self._moving.timeout.connect(self.advance)

    @property
    def pyramid(self) -> Pyramid:
        self._follow_document()
        assert self._pyramid
        return self._pyramid

    def look_at(self, view: Bounds, zoom: float) -> None:
        """Say which part of the canvas is in view, and how many screen pixels one of its pixels takes."""
        scale = 1 if zoom < _SHARP_ENOUGH else 2 if zoom < 2 * _SHARP_ENOUGH else 4
        if scale != self._scale:
            self._editor.cancel("detail")
            self.details.clear()
        self._view, self._scale = view, scale
        self.detail_timer.start()

    def follow_stroke(self) -> None:
        self._follow_document()
        self.roughs.follow()
        if not self._editor.document.rough:
            self._moving.stop()
        else:
            self._moving.start()
            if self._is_sketching_draft:  # It is out of date, and would slow the rough.
                self._editor.cancel("sketch")
        self.advance()

    def advance(self) -> None:
        """Start the next job. A stroke with no rough is drawn over and over, as fast as may be."""
        editor, document, painting = self._editor, self._editor.document, self._follow_document()
        if self._notice and not document.draft:  # A banner could cover what is being drawn.
            editor.noticed.emit(self._notice, [])
            self._notice = ""
        if editor.is_busy("sketch") or (document.draft and self._moving.isActive()):
            return
        if document.draft is not self._sketched or (not document.draft and painting.scene is not document.scene):
            scene, self._is_sketching_draft = document.scene, document.draft is not None
            job = partial(sketch_changes, painting.scene, document.draft or (lambda: scene), painting.is_format_1)
            drawn = partial(self._show_sketch, document.draft, self.roughs.drafts)
            editor.submit(Lane.SCREEN, "sketch", job, drawn, tr("Painting…"))
            return
        self.roughs.drop(self.roughs.drafts)
        if document.draft or editor.is_busy("brushwork"):
            return
        if painting.is_finished:
            self.detail_timer.start()
        elif painting.reach is None:
            ask = partial(self._describe, self._model)
            editor.submit(Lane.MODELS, "brushwork", ask, self._use_model, tr("Painting…"))
        elif piece := painting.next_piece(centre_of(self._view)):
            self._piece, paint = piece, partial(self._render, self._model, document.scene, piece, 1)
            done, show = painting.share_done, partial(self._show_brushwork, piece)
            editor.submit(Lane.MODELS, "brushwork", lambda report: paint(lambda _: report(done)), show, tr("Painting…"))

    @property
    def _model(self) -> str | None:
        return self._editor.document.models.get("landscape")

    def _follow_document(self) -> Painting:
        painting = self._editor.document.painting
        if painting is not self._painting:
            self._editor.cancel("sketch", "brushwork", "detail")
            self._painting, self._pyramid = painting, Pyramid.over(painting.pixels)
            self._sketched, self._piece, self._notice = None, None, ""
            self.details.clear()
            self.roughs.drop(self.roughs.drafts)
        return painting

    def _describe(self, model: str | None, progress: Progress) -> tuple[str, int]:
        landscaper = self._editor.engines.landscaper(model)
        return landscaper.model.name, landscaper.reach

    def _render(self, model: str | None, scene: Scene, area: Bounds, scale: int, progress: Progress) -> np.ndarray:
        return self._editor.engines.landscaper(model).render(scene, area, scale, progress)

    def _show_sketch(self, draft: object, number: int, sketched: Sketched) -> None:
        painting, self._sketched = self._editor.document.painting, draft
        if painting.is_format_1 and sketched.parts:
            self._notice = tr("Danqing 0.1 painted this, so all of it is painted anew. Undo brings it back.")
        painting.show_drawing(sketched.scene, sketched.parts)
        painting.outdate(sketched.touched)
        self.roughs.drop(number)
        for area, _ in sketched.parts:
            self.pyramid.follow_base(area)
        for area in [area for area, _ in sketched.parts] + sketched.touched:
            near = area.grown(painting.reach or 0)
            self._editor.cancel("detail")
            self.details = {tile: pixels for tile, pixels in self.details.items() if tile.clipped(near).is_empty}
            if self._piece and not self._piece.clipped(near).is_empty:
                self._editor.cancel("brushwork")
        self._redraw_and_advance()

    def _use_model(self, described: tuple[str, int]) -> None:
        painting = self._editor.document.painting
        earlier = painting.painted_by
        if painting.use_model(*described):
            self._notice = tr(
                "Other weights, {model}, painted this, so all of it is painted anew. Undo brings it back.",
                model=earlier,
            )
        self.advance()

    def _show_brushwork(self, piece: Bounds, pixels: np.ndarray) -> None:
        self._editor.document.painting.show_brushwork(piece, pixels)
        self.pyramid.follow_base(piece)
        self._piece = None
        self._redraw_and_advance()

    def _redraw_and_advance(self) -> None:
        self._editor.redrawn.emit()
        self.advance()

    def _paint_detail(self) -> None:
        editor, side = self._editor, _DETAIL_SIDE // self._scale
        if self._scale == 1 or not editor.has_document or editor.is_busy("detail"):
            return
        document, painting = editor.document, editor.document.painting
        if document.draft or painting.is_format_1 or painting.outdated_for(document.scene):
            return
        seen = self._view.on_grid(side).clipped(painting.bounds)
        if missing := [tile for tile in seen.tiles(side, side) if tile not in self.details]:
            tile = min(missing, key=lambda each: math.dist(centre_of(each), centre_of(self._view)))
            job = partial(self._render_detail, self._model, painting.painted_by, document.scene, tile, self._scale)
            show = partial(self._show_detail, tile, seen)
            editor.submit(Lane.MODELS, "detail", job, show, tr("Painting finer brushwork…"), _do_without)

    def _render_detail(
        self, model: str | None, painted_by: str, scene: Scene, tile: Bounds, scale: int, progress: Progress
    ) -> tuple[np.ndarray, int] | None:
        name, reach = self._describe(model, progress)
        return (self._render(model, scene, tile, scale, progress), reach) if name == painted_by else None

    def _show_detail(self, tile: Bounds, seen: Bounds, detail: tuple[np.ndarray, int] | None) -> None:
        if detail is None:
            return
        painting = self._editor.document.painting
        painting.use_model(painting.painted_by, detail[1])
        if len(self.details) >= _MOST_DETAILS:
            self.details = {each: pixels for each, pixels in self.details.items() if each.clipped(seen) == each}
        self.details[tile] = detail[0]
        self._editor.redrawn.emit()
        self._paint_detail()


def _do_without(error: DanqingError) -> None:
    """A stored painting can be looked at without its model."""
