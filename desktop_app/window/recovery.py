"""Autosave. Each running window has a locked folder; one that nobody has locked was left by a crash."""

import shutil
import tempfile
import time
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QLockFile, QObject, QTimer

from core_models.errors import DanqingError
from core_models.progress import Progress
from desktop_app.engines import Engines
from desktop_app.projects.files import write_project
from desktop_app.projects.openraster import SUFFIX
from desktop_app.projects.snapshots import Snapshot
from desktop_app.worker import Worker
from desktop_app.workspaces.workspace import Workspace

_SOONEST_MS = 3000
_REST_PER_SECOND_MS = 10_000
"""A huge scan takes seconds to write, and so is written less often."""


class Recovery(QObject):
    def __init__(
        self,
        home: Path,
        worker: Worker,
        workspaces: Mapping[str, Workspace[Any]],
        on_failure: Callable[[DanqingError], object],
    ) -> None:
        super().__init__()
        self._root, self._worker, self._workspaces, self._on_failure = home / "recovery", worker, workspaces, on_failure
        self._root.mkdir(exist_ok=True)
        self._folder = Path(tempfile.mkdtemp(dir=self._root))
        self._locks = {self._folder: _lock(self._folder)}
        self._written: dict[str, object] = dict.fromkeys(workspaces)
        self._timer = QTimer(self, singleShot=True, interval=_SOONEST_MS)
        self._timer.timeout.connect(self._autosave)
        for workspace in workspaces.values():
            workspace.changed.connect(self._schedule)

    def abandoned(self) -> list[Path]:
        """The projects of the latest crash. Earlier ones wait for the next start."""
        for folder in sorted(self._root.glob("*/"), key=lambda path: -path.stat().st_mtime):
            if folder not in self._locks and (lock := _lock(folder)).isLocked():
                self._locks[folder] = lock
                if projects := sorted(folder.glob(f"*{SUFFIX}")):
                    return projects
        return []

    def adopt(self, project: Path, task: str) -> None:
        """The workspace now holds this project's work, still unsaved. The file becomes its autosave."""
        document = self._workspaces[task].document
        document.saved_position = None
        project.replace(self._path(task))
        self._written[task] = document.history.position

    def close(self) -> None:
        """Call once the worker has stopped, and the user has saved or given up all work."""
        self._timer.stop()
        for folder, lock in self._locks.items():
            lock.unlock()
            if folder == self._folder or not any(folder.glob(f"*{SUFFIX}")):
                shutil.rmtree(folder, ignore_errors=True)

    def _path(self, task: str) -> Path:
        return self._folder / f"{task}{SUFFIX}"

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _autosave(self) -> None:
        for task, workspace in self._workspaces.items():
            unsaved = workspace.has_document and workspace.document.is_modified
            position = workspace.document.history.position if unsaved else None
            if position is not self._written[task]:
                self._written[task] = position
                job = partial(_write, workspace.document.snapshot() if unsaved else None, self._path(task))
                self._worker.submit(job, self._pace, self._on_failure, channel=f"autosave/{task}")

    def _pace(self, seconds: float) -> None:
        self._timer.setInterval(max(_SOONEST_MS, round(seconds * _REST_PER_SECOND_MS)))


def _lock(folder: Path) -> QLockFile:
    lock = QLockFile(f"{folder}.lock")
    lock.setStaleLockTime(0)  # A lock is stale when its process is gone, however young or old it is.
    lock.tryLock(0)
    return lock


def _write(snapshot: Snapshot | None, path: Path, engines: Engines, progress: Progress) -> float:
    started = time.monotonic()
    if snapshot:
        write_project(snapshot, path, quick=True)
    else:
        path.unlink(missing_ok=True)
    return time.monotonic() - started
