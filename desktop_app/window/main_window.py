from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QByteArray, QMargins, QMimeData, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QImage
from PySide6.QtWidgets import QApplication, QFrame, QMainWindow, QStackedWidget, QVBoxLayout, QWidget

from core_models.catalog import BUNDLED_MODELS, asset
from core_models.errors import DanqingError, EncoderMissingError
from desktop_app import jobs
from desktop_app.engines import Engines
from desktop_app.language import sentence, tr
from desktop_app.preferences import Preferences
from desktop_app.widgets import dialogs
from desktop_app.widgets.banner import Banner, Remedy
from desktop_app.widgets.controls import action_button, label, row, tool_button
from desktop_app.widgets.theme import apply_theme
from desktop_app.window import clipboard
from desktop_app.window.batch_dialog import BatchDialog
from desktop_app.window.files import Files
from desktop_app.window.menus import Menus
from desktop_app.window.model_picker import ModelPicker
from desktop_app.window.recovery import Recovery
from desktop_app.window.status_bar import StatusBar
from desktop_app.worker import Worker
from desktop_app.workspaces.colorize import ColorizeWorkspace
from desktop_app.workspaces.landscape import LandscapeWorkspace
from desktop_app.workspaces.repair import RepairWorkspace
from desktop_app.workspaces.workspace import Job, Workspace

_ROOM_FOR_FRAME = QMargins(2, 32, 2, 4)


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self.preferences = preferences
        self.apply_theme()  # First, or every widget would be styled and every icon drawn twice.
        encoder = preferences.get("encoder folder")
        self.worker = Worker(Engines(encoder_folder=Path(encoder) if encoder else None))
        self.files, self.banner, self.status = Files(self), Banner(), StatusBar(self.worker)
        self.colorize, self.repair, self.landscape = (
            ColorizeWorkspace(self),
            RepairWorkspace(self),
            LandscapeWorkspace(self),
        )
        self.workspaces: dict[str, Workspace[Any]] = {
            each.task: each for each in (self.colorize, self.repair, self.landscape)
        }
        self.workspace: Workspace[Any] = self.colorize
        self.recovery = Recovery(preferences.home, self.worker, self.workspaces, self._autosave_failed)
        self.batch = BatchDialog(self, self.worker, self._model_for)
        self.menus = Menus(self)
        self.model_picker = ModelPicker(self.use_model, self.choose_weights)
        self._stack = QStackedWidget()
        self._is_settled = False
        for workspace in self.workspaces.values():
            self._stack.addWidget(workspace)
            workspace.changed.connect(self._refresh)
            workspace.viewport.changed.connect(self._describe_picture)
        self.worker.warned.connect(self.report)
        self._lay_out()
        QApplication.styleHints().colorSchemeChanged.connect(self.apply_theme)
        self.switch_to(preferences.get("workspace"))

    def _lay_out(self) -> None:
        menus, bar, centre = self.menus, QFrame(), QWidget()
        tabs = [tool_button(tab, with_text=True, style="tab") for tab in menus.tabs.values()]
        shortcuts = [tool_button(each) for each in (menus.undo, menus.redo, menus.open, menus.save, menus.batch)]
        across = row(
            label("丹青", "brand"), *tabs, None, self.model_picker, *shortcuts, action_button(menus.export, "primary")
        )
        across.setContentsMargins(12, 6, 12, 6)
        bar.setObjectName("bar")
        bar.setLayout(across)
        down = QVBoxLayout(centre)
        down.setContentsMargins(0, 0, 0, 0)
        down.setSpacing(0)
        for part in (bar, self.banner, self._stack):
            down.addWidget(part, part is self._stack)
        self.setCentralWidget(centre)
        self.setStatusBar(self.status)
        self.setWindowIcon(QIcon(str(asset("icon.svg"))))
        self.setAcceptDrops(True)
        self.resize(self.screen().availableSize().shrunkBy(_ROOM_FOR_FRAME).boundedTo(QSize(1360, 840)))
        self._stack.setFocus()
        self.restoreGeometry(self.preferences.get("geometry", QByteArray()))

    @property
    def zoom(self) -> float:
        """Screen pixels to a picture pixel."""
        return self.workspace.viewport.scale * self.devicePixelRatioF()

    def switch_to(self, task: str) -> None:
        self.workspace = self.workspaces.get(task, self.colorize)
        self._stack.setCurrentWidget(self.workspace)
        self.menus.tabs[self.workspace.task].setChecked(True)
        self._refresh()

    def apply_theme(self) -> None:
        apply_theme(self, self.preferences.get("theme"))

    def say(self, text: str, *remedies: Remedy) -> None:
        self.banner.say(text, *remedies)

    def report(self, error: DanqingError) -> None:
        remedies = self._encoder_remedies() if isinstance(error, EncoderMissingError) else []
        self.say(sentence(error), *remedies)

    def _encoder_remedies(self) -> list[Remedy]:
        remedies: list[Remedy] = [
            (tr("Try Again"), partial(self._use_encoder, None)),
            (tr("Choose Encoder Folder…"), self.choose_encoder_folder),
        ]
        if self.colorize.has_document:
            for name in BUNDLED_MODELS["colorize"][1:]:
                remedies.append((tr("Use {name}", name=name), partial(self.colorize.use_model, name)))
        return remedies

    def choose_file(self) -> None:
        self.files.choose_file()

    def open_with(self, job: Job) -> None:
        self.files.open_with(job)

    def choose_input(self, title: str, kinds: dialogs.Kinds) -> Path | None:
        return self.files.choose_input(title, kinds)

    def write_file(self, title: str, kinds: dialogs.Kinds, name: str, write: Callable[[Path], object]) -> None:
        self.files.write_file(title, kinds, name, write)

    def show_batch(self) -> None:
        self.batch.show()
        self.batch.raise_()

    def choose_weights(self) -> None:
        if path := self.choose_input(tr("Load Weights…"), {"safetensors": [".safetensors"]}):
            self.use_model(str(path))

    def use_model(self, model: str | None) -> None:
        self.workspace.use_model(model)

    def choose_encoder_folder(self) -> None:
        if folder := dialogs.ask_folder(self, tr("Choose Encoder Folder…")):
            self._use_encoder(folder)

    def copy(self) -> None:
        self.workspace.when_ready(partial(self._copy, self.workspace))

    def _copy(self, workspace: Workspace[Any]) -> None:
        job = partial(clipboard.result_image, workspace.document.snapshot())
        self.worker.submit(job, QApplication.clipboard().setImage, self.report, tr("Copying…"), "copy")

    def paste(self) -> None:
        if not self._open_data(QApplication.clipboard().mimeData()):
            self.say(tr("The clipboard holds no picture."))

    def open_dropped(self, paths: Sequence[Path]) -> None:
        if len(paths) == 1 and not paths[0].is_dir():
            self.files.open(paths[0], self.workspace.task)
        else:
            self.batch.add(paths)
            self.show_batch()

    def offer_recovery(self) -> None:
        if not (projects := self.recovery.abandoned()):
            return
        answer = dialogs.ask(self, tr("Danqing closed with unsaved work. Recover it?"), tr("Recover"), tr("Discard"))
        for project in projects:
            if answer == 0:
                self.worker.submit(
                    partial(jobs.open_file, project, None, None),
                    partial(self._recovered, project),
                    self.report,
                    tr("Opening…"),
                    f"recover/{project.name}",
                )
            elif answer == 1:
                project.unlink()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if clipboard.local_files(event.mimeData()) or event.mimeData().hasImage():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if self._open_data(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # A move would let the source delete the user's file.
            event.accept()

    def closeEvent(self, event: QCloseEvent) -> None:
        question = tr("A batch is still running. Stop it and quit?")
        if self.worker.is_writing:
            self.files.after_writing = self.close
        elif not (self._is_settled or (self.batch.is_running and dialogs.ask(self, question, tr("Quit")) is None)):
            self._settle(list(self.workspaces.values()))
        event.setAccepted(self._is_settled)

    def shut_down(self) -> None:
        self._is_settled = True
        self.preferences.set("geometry", self.saveGeometry())
        self.preferences.set("workspace", self.workspace.task)
        self.batch.hide()
        self.hide()
        self.worker.stop()
        self.recovery.close()
        self.closed.emit()

    def _settle(self, workspaces: list[Workspace[Any]]) -> None:
        if workspaces:
            self.files.settle(workspaces[0], partial(self._settle, workspaces[1:]))
        else:
            self.shut_down()

    def _recovered(self, project: Path, opened: Any) -> None:
        self.files.show(opened, then=partial(self.recovery.adopt, project, opened.snapshot.task))

    def _autosave_failed(self, error: DanqingError) -> None:
        self.say(tr("Autosave failed: {reason}", reason=sentence(error)))

    def _model_for(self, task: str) -> str | None:
        return self.workspaces[task].document.model if self.workspaces[task].has_document else None

    def _use_encoder(self, folder: Path | None) -> None:
        self.preferences.set("encoder folder", str(folder or ""))
        self.worker.engines.encoder_folder = folder
        self.banner.hide()
        self.colorize.retry()

    def _open_data(self, data: QMimeData | None) -> bool:
        if data and (paths := clipboard.local_files(data)):
            self.open_dropped(paths)
        elif data and data.hasImage():
            self.open_with(
                partial(clipboard.open_image, QImage(data.imageData()), tr("Pasted picture"), self.workspace.task)
            )
        else:
            return False
        return True

    def _refresh(self) -> None:
        self.menus.refresh()
        document = self.workspace.document if self.workspace.has_document else None
        self.setWindowTitle(f"{document.name}[*] — Danqing" if document else "Danqing[*]")
        self.model_picker.setEnabled(document is not None)
        self.model_picker.show_model(self.workspace.task, document.model if document else None)
        self.setWindowModified(bool(document and document.is_modified))
        self._describe_picture()

    def _describe_picture(self) -> None:
        size = "{} × {}".format(*self.workspace.document.size) if self.workspace.has_document else ""
        self.status.picture.setText(size and f"{size}    {self.zoom:.0%}    ")
