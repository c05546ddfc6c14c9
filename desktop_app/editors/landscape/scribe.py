"""Writes the inscription or the seal that is being typed."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Qt, Signal

from core_models.bounds import Bounds
from core_models.errors import DanqingError
from core_models.imaging import read_picture
from core_models.landscape.scene import Point
from core_models.landscape.writing import (
    Inscription,
    InscriptionSettings,
    Seal,
    SealSettings,
    carve_seal,
    import_seal,
    write_inscription,
)
from desktop_app.config.language import sentence, tr
from desktop_app.documents.landscape.cuttings import Selection
from desktop_app.documents.landscape.items import exchanged, items_of
from desktop_app.scheduling.scheduler import Lane

if TYPE_CHECKING:
    from desktop_app.editors.landscape.editor import LandscapeEditor

_MARGIN = 0.04
"""From the paper's edge to writing that was not given a place, as a share of the shorter side."""


class Scribe(QObject):
    """Changing its settings rewrites the selected inscription or seal, or else makes a new one."""

    began = Signal()
    """The user has chosen a place, and will now type."""
    changed = Signal()

    def __init__(self, editor: "LandscapeEditor", kind: type[Inscription] | type[Seal]) -> None:
        super().__init__(editor)
        self._editor, self.kind = editor, kind
        self.settings: Any = InscriptionSettings() if kind is Inscription else SealSettings()
        self.font = ""
        """A path, which is private: a project holds only the file's name."""
        self.spot: Point | None = None
        """Where the next one's top right corner goes."""
        self.problem = ""
        self._current: Inscription | Seal | None = None
        self._gesture: object = None
        editor.changed.connect(self._follow_selection)
        editor.loaded.connect(self._reset)

    @property
    def has_import(self) -> bool:
        """Whether the selected seal came from a picture, and so has a size but no carving."""
        return self._current is not None and self._current.settings is None

    def begin_at(self, spot: Point) -> None:
        self._editor.cancel(self.kind.__name__)
        self._editor.document.select(None)
        self.spot, self.settings, self.problem = spot, replace(self.settings, text=""), ""
        self.changed.emit()
        self.began.emit()

    def adjust(self, gesture: object = None, **changes: Any) -> None:
        self.settings, self.problem, channel = replace(self.settings, **changes), "", self.kind.__name__
        old, settings = self._current, replace(self.settings, font=self.font)
        if settings.text.strip():
            write = write_inscription if self.kind is Inscription else carve_seal
            done = partial(self._place, old, self._gesture if "text" in changes else gesture)
            self._editor.submit(Lane.SCREEN, channel, lambda _: write(settings), done, tr("Painting…"), self._refuse)
        elif old and old.settings is None and "size" in changes:
            self._place(old, gesture, replace(old, height=settings.size))
        else:
            self._editor.cancel(channel)
            if old and old.settings:
                self.spot = old.bounds.right, old.bounds.top
                self._editor.document.end_stroke()
                self._editor.document.commit(exchanged(self._editor.document.scene, [old]), self._gesture)
        self.changed.emit()

    def import_picture(self, path: Path) -> None:
        size, done = self.settings.size, partial(self._place, None, None)
        self._editor.submit(Lane.FILES, "seal picture", lambda _: import_seal(read_picture(path), size=size), done)

    def _reset(self) -> None:
        size = round(type(self.settings)().size * min(self._editor.unit, 7))
        self.spot, self.settings, self._gesture = None, replace(self.settings, text="", size=size), object()
        self.changed.emit()

    def _follow_selection(self) -> None:
        selection = self._editor.document.selection
        alone = selection.items[0] if selection and not selection.region and len(selection.items) == 1 else None
        current = alone if isinstance(alone, Inscription | Seal) and isinstance(alone, self.kind) else None
        if current is not self._current:
            self._current, self._gesture, self.problem = current, object(), ""
            size = {"size": round(current.height)} if current else {}
            self.settings = (current and current.settings) or replace(self.settings, text="", **size)
            self.spot = None if current else self.spot
            self.changed.emit()

    def _place(self, old: Inscription | Seal | None, gesture: object, new: Any) -> None:
        document = self._editor.document
        if document.draft:  # A drag has begun meanwhile, and it holds the scene as it was.
            document.changed.connect(partial(self._place, old, gesture, new), Qt.ConnectionType.SingleShotConnection)
            return
        if old and not any(item is old for item in items_of(document.scene)):
            return
        right, top = (old.bounds.right, old.bounds.top) if old else self.spot or self._free_corner(new.bounds)
        box, (width, height) = new.bounds, document.size
        right, top = max(min(right, width), box.width), max(min(top, height - box.height), 0)
        settings = new.settings and replace(new.settings, font=Path(new.settings.font).name)
        new = replace(new, x=right - box.width / 2, y=top + box.height / 2, settings=settings)
        is_still_chosen = old is self._current
        if is_still_chosen and settings:  # So that what has been typed since is kept.
            self._current = new
        self.spot = None
        selection = Selection(items=(new,)) if is_still_chosen or not settings else None
        document.commit(exchanged(document.scene, [old] if old else [], [new]), gesture, selection)

    def _free_corner(self, size: Bounds) -> Point:
        """Writing starts at the top right, and moves left of what is there. A seal goes under the last character."""
        scene = self._editor.document.scene
        margin, written = _MARGIN * min(scene.width, scene.height), (*scene.inscriptions, *scene.seals)
        if not written:
            return scene.width - margin, margin
        last = written[-1].bounds
        if self.kind is Seal:
            right, top = float(last.left + size.width), last.bottom + 0.15 * size.height
            if isinstance(words := written[-1], Inscription):
                middle, top = words.end()
                right = middle + min(size.width / 2, 0.7 * words.settings.size)  # A wide one keeps off the next column.
            beside = last.left - 0.15 * size.width, last.bottom - size.height
            return (right, top) if top + size.height < scene.height else beside
        return min(each.bounds.left for each in written) - margin, margin

    def _refuse(self, error: DanqingError) -> None:
        self.problem = sentence(error)
        self.changed.emit()
