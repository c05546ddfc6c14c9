"""Autosave. Each running window has a locked folder; one that nobody has locked was left by a crash."""

import shutil
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from PySide6.QtCore import QLockFile, QObject, QTimer

from core_models.errors import DanqingError
from core_models.progress import Progress
from desktop_app.config.language import sentence, tr
from desktop_app.editors.editor import Editor
from desktop_app.projects.files import ProjectFile, write_project
from desktop_app.projects.openraster import SUFFIX
from desktop_app.scheduling.scheduler import Lane, Scheduler
from desktop_app.snapshots.snapshot import Snapshot

_SOONEST_MS = 3000
_RETRY_MS = 8000
_REST_PER_SECOND_MS = 10_000
"""A huge scan takes seconds to write, and so is written less often."""


class Autosaved(msgspec.Struct):
    """What is kept beside an autosave. It stays on this machine, so it may hold a path."""

    title: str
    project: str | None = None
    seen: tuple[int, int] | None = None

    @staticmethod
    def beside(autosave: Path) -> "Autosaved":
        try:
            return msgspec.json.decode(autosave.with_suffix(".json").read_bytes(), type=Autosaved)
        except (OSError, msgspec.DecodeError):  # The crash came between the two files.
            return Autosaved(autosave.stem)


class Recovery(QObject):
    def __init__(
        self, home: Path, scheduler: Scheduler, editors: Sequence[Editor[Any]], say: Callable[[str], object]
    ) -> None:
        super().__init__()
        self._root, self._scheduler, self._editors, self._say = home / "recovery", scheduler, editors, say
        self._root.mkdir(exist_ok=True)
        self._folder = Path(tempfile.mkdtemp(dir=self._root))
        self._locks = {self._folder: _lock(self._folder)}
        self._written: dict[Editor[Any], object] = dict.fromkeys(editors)
        self._timer = QTimer(self, singleShot=True, interval=_SOONEST_MS)
        self._timer.timeout.connect(self._autosave)
        for editor in editors:
            editor.changed.connect(self._schedule)

    def abandoned(self) -> list[Path]:
        """The projects of the latest crash. Earlier ones wait for the next start."""
        for folder in sorted(self._root.glob("*/"), key=lambda path: -path.stat().st_mtime):
            if folder not in self._locks and (lock := _lock(folder)).isLocked():
                self._locks[folder] = lock
                if projects := sorted(folder.glob(f"*{SUFFIX}")):
                    return projects
        return []

    def adopt(self, autosave: Path, editor: Editor[Any]) -> None:
        """The editor now holds this file's work, still unsaved. The file becomes its autosave."""
        about, path = Autosaved.beside(autosave), self._path(editor)
        editor.document.project = ProjectFile(Path(about.project), about.seen) if about.project else None
        path.with_suffix(".json").write_bytes(msgspec.json.encode(about))
        autosave.replace(path)
        editor.changed.emit()
        self._written[editor] = editor.document.history.position

    def close(self) -> None:
        """Call once the scheduler has stopped, and the user has saved or given up all work."""
        self._timer.stop()
        for folder, lock in self._locks.items():
            lock.unlock()
            if folder == self._folder or not any(folder.glob(f"*{SUFFIX}")):
                shutil.rmtree(folder, ignore_errors=True)

    def _path(self, editor: Editor[Any]) -> Path:
        return self._folder / f"{editor.kind}{SUFFIX}"

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _autosave(self) -> None:
        for editor in self._editors:
            is_unsaved = editor.has_document and editor.document.is_modified
            position = editor.document.history.position if is_unsaved else None
            if position is not self._written[editor]:
                self._written[editor] = position
                path, document = self._path(editor), editor.document
                job = (
                    partial(_write, path, document.snapshot(), document.title, document.project)
                    if is_unsaved
                    else partial(_delete, path)
                )
                channel, on_failure = f"autosave/{editor.kind}", partial(self._failed, editor)
                self._scheduler.submit(Lane.FILES, job, self._succeeded, "", channel, on_failure)

    def _succeeded(self, seconds: float) -> None:
        self._timer.setInterval(max(_SOONEST_MS, round(seconds * _REST_PER_SECOND_MS)))

    def _failed(self, editor: Editor[Any], error: DanqingError) -> None:
        self._written[editor] = object()
        self._timer.start(_RETRY_MS)
        self._say(tr("Autosave failed: {reason}", reason=sentence(error)))


def _lock(folder: Path) -> QLockFile:
    lock = QLockFile(f"{folder}.lock")
    lock.setStaleLockTime(0)  # A lock is stale when its process is gone, however young or old it is.
    lock.tryLock(0)
    return lock


def _write(path: Path, snapshot: Snapshot, title: str, project: ProjectFile | None, progress: Progress) -> float:
    """Return how many seconds it took."""
    started, about = time.monotonic(), path.with_suffix(".json")
    about.unlink(missing_ok=True)  # It must never tie this work to the last document's project.
    write_project(snapshot, path, quick=True)
    about.write_bytes(
        msgspec.json.encode(Autosaved(title, str(project.path), project.seen) if project else Autosaved(title))
    )
    return time.monotonic() - started


def _delete(path: Path, progress: Progress) -> float:
    path.unlink(missing_ok=True)
    return 0
