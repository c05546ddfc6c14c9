"""Opening files into their editors, and the questions that keep unsaved work from being lost."""

import dataclasses
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QDateTime, QLocale, QObject, Signal
from PySide6.QtWidgets import QWidget

from core_models.errors import DanqingError
from core_models.imaging.reading import READABLE_SUFFIXES
from desktop_app.config.language import sentence, tr
from desktop_app.config.preferences import Preferences
from desktop_app.editors.editor import Editor
from desktop_app.projects.opening import PAINTING, NotALabelMapError, Opened, SeveralPages, open_file, open_project
from desktop_app.projects.openraster import SUFFIX
from desktop_app.runtime.engines import find_weights
from desktop_app.scheduling.scheduler import Lane, Scheduler
from desktop_app.widgets import dialogs
from desktop_app.window.recovery import Autosaved, Recovery
from desktop_app.window.saving import Saver

_MOST_WEIGHTS_FILES = 30


class Files(QObject):
    opened = Signal(str)
    """The task of the workspace that should show the new document."""
    asking_about = Signal(object)
    """An editor whose work the user is about to be asked to save, and so should see."""
    noticed = Signal(str, list)

    def __init__(
        self, window: QWidget, scheduler: Scheduler, preferences: Preferences, editors: Sequence[Editor[Any]]
    ) -> None:
        super().__init__(window)
        self._window, self._scheduler, self.preferences = window, scheduler, preferences
        self._editors = {editor.kind: editor for editor in editors}
        self.saver = Saver(window, scheduler, preferences)
        self.saver.noticed.connect(self.noticed)
        self.export, self.export_to = self.saver.export, self.saver.export_to
        self.recovery = Recovery(preferences.home, scheduler, editors, lambda text: self.noticed.emit(text, []))

    def choose_file(self, task: str) -> None:
        kinds = {tr("Images and projects"): (*READABLE_SUFFIXES, SUFFIX)}
        if path := dialogs.ask_open(self._window, tr("Open…"), kinds, self.preferences.get("folder")):
            self.open(path, task)

    def choose_input(self, title: str, kinds: dialogs.Kinds) -> Path | None:
        if path := dialogs.ask_open(self._window, title, kinds, self.preferences.get("folder")):
            self.saver.inputs.add(path)
        return path

    def write_file(self, title: str, kinds: dialogs.Kinds, name: str, write: Callable[[Path], object]) -> None:
        self.saver.write_file(title, kinds, name, write)

    def remember_weights(self, path: Path) -> None:
        """A project names weights by their checksum only, and this list is how they are found again."""
        self.preferences.remember_path("weights files", path, _MOST_WEIGHTS_FILES)

    def open(self, path: Path, task: str | None, page: int | None = None) -> None:
        writes_begun = self.saver.writes_begun

        def show(result: Opened) -> None:
            if result.project and self.saver.writes_begun != writes_begun:  # It may have been saved since it was read.
                self._read(lambda: open_project(path), self._load)
            else:
                self._load(result)

        def was_read(result: Opened | SeveralPages) -> None:
            if isinstance(result, Opened):
                self.preferences.remember_path("recent", path)
                self.preferences.set("folder", str(path.absolute().parent))
                self._make_room(result, show)
            elif (chosen := dialogs.ask_page(self._window, path.name, result.count)) is not None:
                self.open(path, task, chosen)

        def failed(error: DanqingError) -> None:
            if isinstance(error, NotALabelMapError):
                remedy = tr("Treat It as a Painting"), partial(self.open, path, PAINTING, page)
                self.noticed.emit(sentence(error), [remedy])
            else:
                self._scheduler.failed.emit(error)

        self._read(partial(open_file, path, task, page), was_read, on_failure=failed)

    def open_with(self, make: Callable[[], Opened]) -> None:
        self._read(make, lambda opened: self._make_room(opened, self._load))

    def offer_recovery(self) -> None:
        if not (autosaves := self.recovery.abandoned()):
            return
        changed = QDateTime.fromSecsSinceEpoch(round(max(path.stat().st_mtime for path in autosaves)))
        question = tr(
            "Danqing closed with unsaved work on {names}, last changed {time}. Recover it?",
            names=", ".join(Autosaved.beside(path).title for path in autosaves),
            time=QLocale().toString(changed, QLocale.FormatType.ShortFormat),
        )
        answer = dialogs.ask(self._window, question, tr("Recover"), tr("Discard"))
        for path in autosaves:
            if answer == 0:
                self._read(partial(open_project, path), self._recover, f"recover/{path.name}")
            elif answer == 1:
                path.unlink()

    def confirm_unsaved(self, editor: Editor[Any], then: Callable[[], object]) -> None:
        """Call `then` once the editor's work is saved or given up; never, if the user cancels or the save fails."""
        if editor.has_document:
            editor.document.end_stroke()
        if not (editor.has_document and editor.document.is_modified):
            then()
            return
        self.asking_about.emit(editor)
        question = tr("“{name}” has unsaved work. Save it as a project?", name=editor.document.name)
        match dialogs.ask(self._window, question, tr("Save"), tr("Discard")):
            case 0:
                self.saver.save(editor, then=partial(self.confirm_unsaved, editor, then))
            case 1:
                then()

    def _read(
        self,
        make: Callable[[], Any],
        on_done: Callable[[Any], object],
        channel: str = "open",
        on_failure: Callable[[DanqingError], object] | None = None,
    ) -> None:
        self._scheduler.submit(Lane.FILES, lambda _: make(), on_done, tr("Opening…"), channel, on_failure)

    def _make_room(self, opened: Opened, load: Callable[[Opened], object]) -> None:
        if opened.would_lose_color:
            if (recolors := dialogs.confirm_recolor(self._window, opened.snapshot.name)) is None:
                return
            opened = opened if recolors else Opened(replace(opened.snapshot, steps=()), "repair")
        self.confirm_unsaved(self._editors[opened.snapshot.kind], partial(load, opened))

    def _load(self, opened: Opened) -> None:
        snapshot, editor = opened.snapshot, self._editors[opened.snapshot.kind]
        known = self.preferences.paths("weights files")
        models = {task: find_weights(name, known) for task, name in snapshot.models.items()}
        for path in filter(Path.is_file, map(Path, models.values())):
            self.remember_weights(path)
        is_new_work = opened.project is None and editor.has_document
        editor.load(replace(snapshot, models=editor.document.models | models if is_new_work else models))
        self.saver.originals |= {snapshot.original} if snapshot.original else set()
        if opened.is_unsaved:
            editor.document.saved_position = None
        else:
            editor.document.project = opened.project
        self.opened.emit(opened.task)

    def _recover(self, opened: Opened) -> None:
        def adopt(opened: Opened) -> None:
            assert opened.project is not None
            self._load(dataclasses.replace(opened, is_unsaved=True))
            self.recovery.adopt(opened.project.path, self._editors[opened.snapshot.kind])

        self._make_room(opened, adopt)
