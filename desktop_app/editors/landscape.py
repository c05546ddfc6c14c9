from dataclasses import replace
from functools import partial

import cv2
import numpy as np
from PySide6.QtCore import QTimer, Signal

from core_models.bounds import Bounds
from core_models.errors import DanqingError
from core_models.landscape.classes import Label
from core_models.landscape.settings import SEEDS, STYLES, PaintSettings
from core_models.progress import Progress
from desktop_app.config.language import tr
from desktop_app.documents.landscape import LandscapeDocument
from desktop_app.documents.regions import Point
from desktop_app.editors.editor import Editor
from desktop_app.editors.pyramid import Pyramid
from desktop_app.scheduling.scheduler import Lane, Scheduler
from desktop_app.snapshots.landscape import LandscapeSnapshot

VARIATIONS = 3
_WIDEST_PIECE = 768
_THUMBNAIL_AREA = (336, 224)
_THUMBNAILS_AFTER_MS = 900


class LandscapeEditor(Editor[LandscapeDocument]):
    kind = "landscape"
    label_chosen = Signal()
    thumbnail_painted = Signal(int, object)
    """Its index among the styles and then the variations, and its pixels."""

    def __init__(self, scheduler: Scheduler) -> None:
        super().__init__(scheduler)
        self.label = Label.ROCK
        self.selection: list[Point] = []
        self._pyramid: Pyramid | None = None
        self._thumbnail_timer = QTimer(self, singleShot=True, interval=_THUMBNAILS_AFTER_MS)
        self._thumbnail_timer.timeout.connect(self._paint_thumbnails)

    @property
    def brush_value(self) -> int:
        return self.label

    @property
    def painting(self) -> Pyramid:
        if self._pyramid is None or self._pyramid.levels[0] is not self.document.painting:
            self._pyramid = Pyramid.over(self.document.painting)
        return self._pyramid

    def choose_label(self, label: Label) -> None:
        self.label = label
        self.label_chosen.emit()

    def vary(self, step: int) -> None:
        self.document.adjust(seed=(self.document.settings.seed + step) % SEEDS)

    def _open(self, snapshot: LandscapeSnapshot) -> LandscapeDocument:
        return LandscapeDocument(snapshot)

    def _document_changed(self) -> None:
        self.cancel(*(f"thumbnail {index}" for index in range(len(STYLES) + VARIATIONS)))
        self._paint_next()
        super()._document_changed()

    def _paint(
        self, model: str | None, labels: np.ndarray, settings: PaintSettings, part: Bounds, progress: Progress
    ) -> tuple[np.ndarray, str]:
        landscaper = self.engines.landscaper(model)
        return landscaper.paint(labels, settings, part, progress), landscaper.model.name

    def _paint_next(self) -> None:
        """One piece at a time. Cancelling it at each move of the brush would show nothing until the stroke's end."""
        document = self.document
        if document.being_painted:
            return
        self.cancel("painting")
        self._thumbnail_timer.stop()
        if part := document.take_outdated(_WIDEST_PIECE):
            job = partial(self._paint, document.models.get(self.kind), *document.labels_around(part))
            self.submit(Lane.MODELS, "painting", job, self._show_piece, tr("Painting…"), self._painting_failed)
        elif document.outdated is None:
            self._thumbnail_timer.start()

    def _show_piece(self, painted: tuple[np.ndarray, str]) -> None:
        document = self.document
        if document.painted_by not in ("", painted[1]) and not document.is_being_repainted:
            text = tr(
                "The rest of this painting is by other weights, {model}, and may not match.", model=document.painted_by
            )
            repaint = partial(document.choose_model, self.kind, document.models.get(self.kind))
            self.noticed.emit(text, [(tr("Repaint All"), repaint)])
        part = document.being_painted
        document.accept_piece(*painted)
        if part:
            self.painting.follow_base(part)
        self.redrawn.emit()
        self._paint_next()

    def _painting_failed(self, error: DanqingError) -> None:
        self.document.give_back_piece()
        self.scheduler.failed.emit(error)

    def _paint_thumbnails(self) -> None:
        document = self.document
        labels, placed, part = document.labels_around(_liveliest_part(document.labels.values))
        styles = [replace(placed, style=style) for style in STYLES]
        seeds = [replace(placed, seed=(placed.seed + step) % SEEDS) for step in range(1, VARIATIONS + 1)]
        for index, settings in enumerate(styles + seeds):
            job = partial(self._paint, document.models.get(self.kind), labels, settings, part)
            self.submit(Lane.MODELS, f"thumbnail {index}", job, partial(self._show_thumbnail, index))

    def _show_thumbnail(self, index: int, painted: tuple[np.ndarray, str]) -> None:
        self.thumbnail_painted.emit(index, painted[0])


def _liveliest_part(labels: np.ndarray) -> Bounds:
    """A thumbnail of the whole would cost as much as the painting, so it shows the part with the most outline."""
    outlines = np.diff(labels[::8, ::8], append=labels[::8, -1:]).astype(bool).astype(np.float32)
    counts = cv2.boxFilter(
        outlines, -1, [side // 8 for side in _THUMBNAIL_AREA], None, (0, 0), False, cv2.BORDER_CONSTANT
    )
    spare = (max(have - side, 0) for have, side in zip(labels.shape[::-1], _THUMBNAIL_AREA, strict=True))
    left, top = (min(8 * cell, most) for cell, most in zip(cv2.minMaxLoc(counts)[3], spare, strict=True))
    return Bounds(0, 0, *_THUMBNAIL_AREA).moved(left, top).clipped(Bounds.of(labels))
