"""Opening, saving and exporting, and the questions that keep work from being lost."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from core_models.errors import DanqingError
from core_models.imaging.reading import IMAGE_SUFFIXES
from core_models.imaging.writing import FORMAT_SUFFIXES
from desktop_app import jobs
from desktop_app.batch.folders import identity
from desktop_app.language import sentence, tr
from desktop_app.projects.openraster import SUFFIX
from desktop_app.widgets import dialogs
from desktop_app.workspaces.workspace import Job, Workspace

if TYPE_CHECKING:
    from desktop_app.window.main_window import MainWindow

_RESULT_NAMES = {"colorize": "colorized", "repair": "repaired", "landscape": "painting"}


class Files:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self._inputs: set[Path] = set()
        self._writes = 0
        self.after_writing: Callable[[], object] | None = None
        """Called once every write under way has succeeded."""

    def choose_file(self) -> None:
        kinds = {tr("Images and projects"): (*IMAGE_SUFFIXES, SUFFIX)}
        if path := dialogs.ask_open(self._window, tr("Open…"), kinds, self._window.preferences.get("folder")):
            self.open(path, self._window.workspace.task)

    def choose_input(self, title: str, kinds: dialogs.Kinds) -> Path | None:
        if path := dialogs.ask_open(self._window, title, kinds, self._window.preferences.get("folder")):
            self._inputs.add(path)
        return path

    def open(self, path: Path, task: str | None, page: int | None = None) -> None:
        writes, project = self._writes, path.absolute() if path.suffix.lower() == SUFFIX else None

        def opened(result: jobs.Opened | jobs.SeveralPages) -> None:
            if isinstance(result, jobs.Opened):
                self._window.preferences.remember_file(path)
                self._window.preferences.set("folder", str(path.absolute().parent))
                self.show(result, project, read_at=writes)
            elif (chosen := dialogs.ask_page(self._window, path.name, result.count)) is not None:
                self.open(path, task, chosen)

        def failed(error: DanqingError) -> None:
            trace = (tr("Treat It as a Painting"), partial(self.open, path, "trace", page))
            self._window.say(sentence(error), *([trace] if isinstance(error, jobs.NotALabelMapError) else []))

        self._window.worker.submit(partial(jobs.open_file, path, task, page), opened, failed, tr("Opening…"), "open")

    def open_with(self, job: Job) -> None:
        self._window.worker.submit(job, self.show, self._window.report, tr("Opening…"), "open")

    def show(
        self,
        opened: jobs.Opened,
        project_path: Path | None = None,
        then: Callable[[], object] | None = None,
        read_at: int = 0,
    ) -> None:
        snapshot, workspace = opened.snapshot, self._window.workspaces[opened.snapshot.task]
        question = tr("{name} already has colour. Replace its colours with the model's?", name=snapshot.name)
        if opened.has_colour and dialogs.ask(self._window, question, tr("Recolour")) is None:
            return

        def replace_work() -> None:
            if project_path and self._writes != read_at:  # This very project may have been saved since it was read.
                self.open(project_path, None)
                return
            self._inputs |= {Path(snapshot.source_path)} if snapshot.source_path else set()
            self._window.banner.hide()
            is_new_work = not (project_path or then)
            keeps_model = is_new_work and workspace.has_document
            workspace.load(replace(snapshot, model=workspace.document.model) if keeps_model else snapshot)
            workspace.document.project_path = project_path
            if opened.is_unsaved:
                workspace.document.saved_position = None
            if then:
                then()
            self._window.switch_to(workspace.task)

        self.settle(workspace, replace_work)

    def settle(self, workspace: Workspace[Any], then: Callable[[], object]) -> None:
        """Call `then` once the workspace's work is saved or given up; never, if the user cancels or the save fails."""
        workspace.end_drag()
        if not (workspace.has_document and workspace.document.is_modified):
            then()
            return
        self._window.switch_to(workspace.task)
        question = tr("“{name}” has unsaved work. Save it as a project?", name=workspace.document.name)
        match dialogs.ask(self._window, question, tr("Save"), tr("Discard")):
            case 0:
                self.save(workspace, then=partial(self.settle, workspace, then))
            case 1:
                then()

    def save(self, workspace: Workspace[Any], rename: bool = False, then: Callable[[], object] | None = None) -> None:
        workspace.end_drag()
        document = workspace.document
        path = document.project_path
        if rename or path is None:
            name = path.name if path else f"{document.name}-{workspace.task}{SUFFIX}"
            if not (path := self._choose_output(tr("Save Project"), {"OpenRaster": [SUFFIX]}, name)):
                return
        position = document.history.position

        def saved() -> None:
            document.project_path, document.saved_position = path, position
            self._window.preferences.remember_file(path)
            workspace.changed.emit()
            if then:
                then()

        self._write(partial(jobs.save_project, document.snapshot(), path), path, saved)

    def export(self, workspace: Workspace[Any], enlargement: int = 1) -> None:
        workspace.when_ready(partial(self._export, workspace, enlargement))

    def _export(self, workspace: Workspace[Any], enlargement: int) -> None:
        document = workspace.document
        # Never JPEG by default: it would change every pixel of a repair.
        suffix = ".tif" if Path(document.source_path or "").suffix.lower() in FORMAT_SUFFIXES["tiff"] else ".png"
        kinds = {name: FORMAT_SUFFIXES[name.lower()] for name in ("PNG", "TIFF", "JPEG", "WebP")}
        if path := self._choose_output(
            tr("Export…"), kinds, f"{document.name}-{_RESULT_NAMES[workspace.task]}{suffix}"
        ):
            self._write(partial(jobs.export, document.snapshot(), path, enlargement), path)

    def write_file(self, title: str, kinds: dialogs.Kinds, name: str, write: Callable[[Path], object]) -> None:
        if path := self._choose_output(title, kinds, name):
            self._write(lambda *_: write(path), path)

    def _choose_output(self, title: str, kinds: dialogs.Kinds, name: str) -> Path | None:
        folder = Path(self._window.preferences.get("folder") or Path.home())
        path = dialogs.ask_save(self._window, title, kinds, folder / name)
        if path and identity(path) in {identity(source) for source in self._inputs} - {None}:
            self._window.say(tr("{name} is an input, and an input is never replaced.", name=path.name))
            return None
        return path

    def _write(self, job: Job, path: Path, then: Callable[[], object] | None = None) -> None:
        def written(_: object) -> None:
            self._window.status.tell(tr("Saved {name}", name=path.name))
            if then:
                then()
            if self.after_writing and not self._window.worker.is_writing:
                waiting, self.after_writing = self.after_writing, None
                waiting()

        def failed(error: DanqingError) -> None:
            self.after_writing = None
            self._window.report(error)

        self._writes += 1
        self._window.worker.submit(job, written, failed, tr("Saving {name}…", name=path.name))
