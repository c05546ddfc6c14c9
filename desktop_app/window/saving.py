"""Saving and exporting, with the guards that keep masters and saved work from being replaced."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from core_models.errors import DanqingError, OutputError
from core_models.imaging.writing import FORMAT_SUFFIXES
from core_models.progress import Progress
from desktop_app.batch.folders import identity
from desktop_app.batch.results import check_replaceable
from desktop_app.config.language import sentence, tr
from desktop_app.config.preferences import Preferences
from desktop_app.editors.editor import Editor
from desktop_app.projects.files import ChangedOnDiskError, ProjectFile
from desktop_app.projects.openraster import SUFFIX
from desktop_app.scheduling.scheduler import Lane, Scheduler
from desktop_app.snapshots.snapshot import Original, Snapshot
from desktop_app.widgets import dialogs

Writer = Callable[[Any, Path, Progress], object]
"""Writes a finished snapshot to a path, on the thread for files."""
PICTURE_KINDS = {name: FORMAT_SUFFIXES[name.lower()] for name in ("PNG", "TIFF", "JPEG", "WebP")}


class Saver(QObject):
    saved = Signal(str)
    """The name of a file that has been written."""
    noticed = Signal(str, list)

    def __init__(self, window: QWidget, scheduler: Scheduler, preferences: Preferences) -> None:
        super().__init__(window)
        self._window, self._scheduler, self._preferences = window, scheduler, preferences
        self.inputs: set[Path] = set()
        """The masks, hints and other files that the user has loaded."""
        self.originals: set[Original] = set()
        """The scans behind all work opened so far, wherever they are now."""
        self.writes_begun = 0
        self.after_writing: Callable[[], object] | None = None
        """Called once every write under way has succeeded."""

    def save(self, editor: Editor[Any], rename: bool = False, then: Callable[[], object] | None = None) -> None:
        document = editor.document
        project: ProjectFile | None = document.project
        if rename or project is None:
            name = project.path.name if project else f"{document.name}{SUFFIX}"
            if not (path := self._choose_output(tr("Save Project"), {"OpenRaster": [SUFFIX]}, name)):
                return
            project = ProjectFile(path)
        self._save_to(project, editor, then)

    def export(self, snapshot: Any, name: str, write: Writer, kinds: dialogs.Kinds | None = None) -> None:
        """Ask where to, suggesting `name`, and export there. `kinds` are the picture formats unless given."""
        if path := self._choose_output(tr("Export…"), kinds or PICTURE_KINDS, name, "export folder"):
            self._preferences.set("export folder", str(path.absolute().parent))
            self.export_to(path, snapshot, write, partial(self.export, snapshot, name, write, kinds))

    def export_to(
        self, path: Path, snapshot: Snapshot, write: Writer, again: Callable[[], object] | None = None
    ) -> None:
        """Finish the snapshot if a model has work left, and write it, unless that would replace someone's work."""

        def queue(finished: Snapshot) -> None:
            self._write(path, partial(write, finished, path), on_failure=partial(self._failed, again=again))

        if snapshot.is_pending:
            job, label = partial(snapshot.finished, self._scheduler.engines), tr("Saving {name}…", name=path.name)
            self._scheduler.submit(Lane.MODELS, job, queue, label, on_failure=self._failed, is_export=True)
        else:
            queue(snapshot)

    def write_file(self, title: str, kinds: dialogs.Kinds, name: str, write: Callable[[Path], object]) -> None:
        if path := self._choose_output(title, kinds, name):
            again = partial(self.write_file, title, kinds, name, write)
            self._write(path, lambda _: write(path), on_failure=partial(self._failed, again=again))

    def _save_to(self, project: ProjectFile, editor: Editor[Any], then: Callable[[], object] | None) -> None:
        document = editor.document
        position = document.history.position

        def saved() -> None:
            document.project, document.saved_position = project, position
            self._preferences.remember_path("recent", project.path)
            editor.changed.emit()
            if then:
                then()

        def failed(error: DanqingError) -> None:
            if not (isinstance(error, ChangedOnDiskError) and editor.document is document):
                self._failed(error, partial(self.save, editor, True, then) if editor.document is document else None)
                return
            self.after_writing = None
            match dialogs.ask(self._window, sentence(error), tr("Save Under Another Name…"), tr("Replace")):
                case 0:
                    self.save(editor, True, then)
                case 1:
                    self._save_to(ProjectFile(project.path), editor, then)

        self._write(project.path, partial(project.write, document.snapshot()), saved, failed)

    def _choose_output(self, title: str, kinds: dialogs.Kinds, name: str, key: str = "folder") -> Path | None:
        """Begin in the folder remembered under `key`, or if that has gone, where a file was last opened."""
        remembered = (Path(folder) for folder in map(self._preferences.get, (key, "folder")) if folder)
        return dialogs.ask_save(self._window, title, kinds, next(filter(Path.is_dir, remembered), Path.home()) / name)

    def _write(
        self,
        path: Path,
        job: Callable[[Progress], object],
        then: Callable[[], object] | None = None,
        on_failure: Callable[[DanqingError], object] | None = None,
    ) -> None:
        inputs, checksums = set(self.inputs), {original.sha256 for original in self.originals}

        def guarded(progress: Progress) -> None:
            may_be_input = path.suffix.lower() != SUFFIX and path.is_file()
            if may_be_input and (identity(path) in map(identity, inputs) or Original.of(path).sha256 in checksums):
                raise OutputError("{name} is an input, and an input is never replaced.", name=path.name)
            if path.suffix.lower() not in (SUFFIX, ".json"):  # Any picture may be somebody's master.
                check_replaceable(path)
            job(progress)

        def written(_: object) -> None:
            self.saved.emit(path.name)
            if then:
                then()
            if self.after_writing and not self._scheduler.is_writing:
                waiting, self.after_writing = self.after_writing, None
                waiting()

        self.writes_begun += 1
        label = tr("Saving {name}…", name=path.name)
        self._scheduler.submit(Lane.FILES, guarded, written, label, on_failure=on_failure or self._failed)

    def _failed(self, error: DanqingError, again: Callable[[], object] | None = None) -> None:
        """`again` asks for another name, and writes there."""
        self.after_writing = None
        if again and isinstance(error, OutputError):
            self.noticed.emit(sentence(error), [(tr("Choose Another Name"), again)])
        else:
            self._scheduler.failed.emit(error)
