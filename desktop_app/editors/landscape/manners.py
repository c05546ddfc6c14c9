"""The user's own styles, and one in the making."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from PySide6.QtCore import QObject, Signal

from core_models.errors import DanqingError, InputError
from core_models.landscape.manners.making import check_count, check_rock, in_manner, make_manner
from core_models.landscape.manners.manner import Exemplar, Manner, encoded
from core_models.landscape.reading import Part
from core_models.landscape.reading.parts import resized
from core_models.progress import Progress, part_of
from desktop_app.config.language import tr
from desktop_app.editors.landscape.editor import LandscapeEditor
from desktop_app.editors.landscape.specimens import manner_specimen
from desktop_app.projects.manners import MannerFolder, read_exemplar
from desktop_app.scheduling.scheduler import Lane, Scheduler

_UNDO_STEPS = 30


class Manners(QObject):
    changed = Signal()

    def __init__(self, editor: LandscapeEditor, home: Path) -> None:
        super().__init__(editor)
        self._editor, self._folder = editor, MannerFolder(home)
        self.kept: list[Manner] = []
        editor.loaded.connect(self._update)  # Another window may have changed them.

    def use(self, manner: Manner, is_new: bool = False) -> None:
        """A new style is first seen in variation 0, which gets its best peak."""
        document = self._editor.document
        document.end_stroke()
        scene = in_manner(document.scene, manner)
        if is_new:
            scene = replace(scene, settings=replace(scene.settings, seed=0))
        if (manner, scene.settings) != (document.scene.manner, document.settings):
            document.commit(scene)

    def keep(self, manner: Manner, instead_of: Manner | None = None) -> None:
        self._update(manner, instead_of if instead_of != manner else None)

    def remove(self, manner: Manner) -> None:
        """A document that uses it has its own copy."""
        self._update(removed=manner)

    def _update(self, added: Manner | None = None, removed: Manner | None = None) -> None:
        def job(_: Progress) -> tuple[list[Manner], list[Path]]:
            if added:
                self._folder.add(added)
            if removed:
                self._folder.remove(removed)
            return self._folder.read()

        self._editor.scheduler.submit(Lane.FILES, job, self._show)

    def _show(self, found: tuple[list[Manner], list[Path]]) -> None:
        self.kept, damaged = found
        if damaged:
            self._editor.noticed.emit(tr("The style in {path} is damaged, and was left out.", path=damaged[0]), [])
        self.changed.emit()


@dataclass(eq=False)
class Sheet:
    """A painting whose reading is being corrected."""

    name: str
    exemplar: Exemplar
    parts: np.ndarray
    rgb: np.ndarray
    """At twice the size of `parts`."""
    title: str = ""
    """What a style that begins with it is called at first."""
    earlier: list[np.ndarray] = field(default_factory=list)

    @staticmethod
    def of(name: str, exemplar: Exemplar, title: str = "") -> "Sheet":
        parts = exemplar.parts()
        return Sheet(name, exemplar, parts, resized(exemplar.rgb(), (2 * parts.shape[1], 2 * len(parts))), title)

    def begin_stroke(self) -> None:
        self.earlier = [*self.earlier[-_UNDO_STEPS:], self.parts]
        self.parts = self.parts.copy()

    def brush(self, start: tuple[int, int], end: tuple[int, int], width: int, part: Part) -> None:
        cv2.line(self.parts, start, end, (int(part),), max(width, 1))

    def undo(self) -> None:
        if self.earlier:
            self.parts = self.earlier.pop()


class MannerDraft(QObject):
    """The pictures of a style that is being made or changed."""

    changed = Signal()
    made = Signal(object)
    previewed = Signal(object)
    """With the style as it stands, whose thumbnail is a sample of it."""

    def __init__(self, scheduler: Scheduler, parent: QObject) -> None:
        super().__init__(parent)
        self._scheduler = scheduler
        self.sheets: list[Sheet] = []
        self.refusals: list[DanqingError] = []
        self.is_making = False
        self._waiting: list[Callable[[Progress], Sheet]] = []

    @property
    def unread(self) -> int:
        return len(self._waiting)

    def open(self, manner: Manner) -> None:
        self._queue([partial(_opened, number, each) for number, each in enumerate(manner.paintings, 1)])

    def add(self, paths: Sequence[Path]) -> None:
        self.refusals = []
        try:
            check_count(len(self.sheets) + self.unread + len(paths))
        except InputError as error:
            self.refusals, paths = [error], []
        self._queue([partial(self._read, path) for path in paths])

    def remove(self, sheet: Sheet) -> None:
        self.sheets.remove(sheet)
        self.refusals = []
        self.changed.emit()

    def lacks(self) -> list[DanqingError]:
        """Why the sheets, as they are read now, will not serve."""
        errors: list[DanqingError] = []
        for sheet in self.sheets:
            try:
                check_rock(sheet.parts, sheet.name)
            except InputError as error:
                errors.append(error)
        return errors

    def preview(self) -> None:
        """Paint a sample, once all the pictures are read and will serve."""
        self._scheduler.cancel("manner preview")
        if self.sheets and not (self.unread or self.is_making or self.lacks()):
            self._scheduler.submit(Lane.MODELS, self._maker(""), self.previewed.emit, channel="manner preview")

    def make(self, name: str) -> None:
        self.is_making, label = True, tr("Making the style…")
        self._scheduler.submit(Lane.MODELS, self._maker(name), self.made.emit, label, "manner", self._failed)
        self.changed.emit()

    def cancel(self) -> None:
        self._scheduler.cancel("manner")
        self._scheduler.cancel("manner preview")

    def _maker(self, name: str) -> Callable[[Progress], Manner]:
        readings = [(sheet.exemplar, sheet.parts.copy()) for sheet in self.sheets]

        def job(progress: Progress) -> Manner:
            paintings = [replace(each, reading=encoded(parts, "PNG")) for each, parts in readings]
            manner = make_manner(name, paintings, part_of(progress, 0, 0.7))
            return replace(manner, thumbnail=encoded(manner_specimen(manner, part_of(progress, 0.7, 1)), "WEBP"))

        return job

    def _read(self, path: Path, progress: Progress) -> Sheet:
        return Sheet.of(path.name, read_exemplar(path, self._scheduler.engines, progress), title_of(path))

    def _queue(self, jobs: list[Callable[[Progress], Sheet]]) -> None:
        is_idle = not self._waiting
        self._waiting += jobs
        if is_idle:
            self._start_next()
        else:
            self.changed.emit()

    def _start_next(self) -> None:
        if self._waiting:
            label = tr("Reading the painting…")
            self._scheduler.submit(Lane.MODELS, self._waiting[0], self._done, label, "manner", self._failed)
        self.changed.emit()

    def _done(self, sheet: Sheet) -> None:
        if all(sheet.exemplar.picture != each.exemplar.picture for each in self.sheets):
            self.sheets.append(sheet)
        del self._waiting[0]
        self._start_next()

    def _failed(self, error: DanqingError) -> None:
        self.refusals.append(error)
        self.is_making = False
        del self._waiting[: 1 if isinstance(error, InputError) else None]  # A failed download would fail for all.
        self._start_next()


def title_of(path: Path) -> str:
    is_named = any(letter.isalpha() for letter in path.stem)  # Scans are often only numbered.
    return path.stem if is_named else path.absolute().parent.name or path.stem


def _opened(number: int, exemplar: Exemplar, progress: Progress) -> Sheet:
    return Sheet.of(exemplar.name or tr("Picture {number}", number=number), exemplar)
