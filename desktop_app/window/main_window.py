from collections.abc import Sequence
from functools import partial, reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QByteArray, QMargins, QMimeData, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QImage, QResizeEvent
from PySide6.QtWidgets import QApplication, QDialog, QFrame, QMainWindow, QVBoxLayout, QWidget

from core_models.catalog import asset
from core_models.errors import DanqingError, DownloadError
from desktop_app.canvas.viewport import Viewport
from desktop_app.config.language import sentence, tr
from desktop_app.config.preferences import Preferences
from desktop_app.editors.editor import Editor
from desktop_app.editors.landscape.editor import LandscapeEditor
from desktop_app.editors.painting import PaintingEditor
from desktop_app.editors.photo import PhotoEditor
from desktop_app.runtime.engines import Engines
from desktop_app.scheduling.scheduler import Lane, Scheduler
from desktop_app.widgets import dialogs
from desktop_app.widgets.banner import Banner, Remedy
from desktop_app.widgets.controls import action_button, label, row, tool_button
from desktop_app.widgets.theme import apply_theme
from desktop_app.window import clipboard
from desktop_app.window.files import Files
from desktop_app.window.menus import Menus, WindowCommands
from desktop_app.window.model_menu import ModelMenu, short_name
from desktop_app.window.status_bar import StatusBar
from desktop_app.window.workspace_stack import Page, WorkspaceStack
from desktop_app.workspaces.colorize import ColorizeWorkspace
from desktop_app.workspaces.landscape.beginning import Beginnings
from desktop_app.workspaces.landscape.workspace import LandscapeWorkspace
from desktop_app.workspaces.painting import PaintingWorkspace
from desktop_app.workspaces.repair import RepairWorkspace

if TYPE_CHECKING:
    from desktop_app.window.queue.dialog import BatchDialog

_ROOM_FOR_FRAME = QMargins(2, 32, 2, 4)


class MainWindow(QMainWindow):
    """Builds the window's parts and connects them. None of them knows the window."""

    closed = Signal()

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self.preferences = preferences
        self.apply_theme()  # First, or every widget would be styled and every icon drawn twice.
        encoder = preferences.get("encoder folder")
        self.scheduler = Scheduler(Engines(preferences.get("device", "auto"), Path(encoder) if encoder else None))
        self.photo_editor, self.landscape_editor = PhotoEditor(self.scheduler), LandscapeEditor(self.scheduler)
        self.painting_editor = PaintingEditor(self.scheduler)
        self.editors: list[Editor[Any]] = [self.photo_editor, self.landscape_editor, self.painting_editor]
        self.files = Files(self, self.scheduler, preferences, self.editors)
        photo_view, landscape_view, painting_view = viewports = Viewport(self), Viewport(self), Viewport(self)
        pages = [
            Page(ColorizeWorkspace, self.photo_editor, photo_view),
            Page(RepairWorkspace, self.photo_editor, photo_view),
            Page(LandscapeWorkspace, self.landscape_editor, landscape_view),
            Page(PaintingWorkspace, self.painting_editor, painting_view),
        ]
        self.stack = WorkspaceStack(pages, self.files, preferences.get("workspace"))
        self.banner, self.status = Banner(self, self._stage), StatusBar(self.scheduler)
        self._batch: BatchDialog | None = None
        self.model_menu = ModelMenu(self, self.stack, self.files, self.scheduler)
        commands = WindowCommands(
            self.copy, self.paste, self.open_dropped, self.show_batch, self.apply_theme, self.banner.say, self.close
        )
        beginnings = Beginnings(self, self.landscape_editor, self.files)
        new_landscape = [beginnings.blanks, beginnings.starters, [beginnings.from_painting]]
        self.menus = Menus(self.menuBar(), self.stack, self.files, commands, new_landscape, self.model_menu)
        self._is_closed = False
        self._connect()
        for viewport in viewports:
            viewport.changed.connect(self._describe_picture)
            viewport.changed.connect(self.banner.follow_stage)
        self._lay_out()
        self.stack.switch_to(self.stack.front.task)

    @property
    def batch(self) -> "BatchDialog":
        if self._batch is None:
            from desktop_app.window.queue.dialog import BatchDialog  # It would slow the launch.

            self._batch = BatchDialog(self, self.files, self.photo_editor, self.landscape_editor)
        return self._batch

    def _connect(self) -> None:
        self.stack.changed.connect(self._refresh)
        self.stack.changed.connect(self.banner.follow_stage)
        self.scheduler.failed.connect(self.report)
        self.files.opened.connect(self.stack.switch_to)
        self.files.asking_about.connect(self.stack.show_editor)
        self.files.saver.saved.connect(lambda name: self.status.tell(tr("Saved {name}", name=name)))
        for noticed in (self.files.noticed, *(editor.noticed for editor in self.editors)):
            noticed.connect(self._say, Qt.ConnectionType.QueuedConnection)  # After the edit that it may be about.
        for editor in self.editors:
            editor.loaded.connect(self.banner.hide)
            editor.loaded.connect(partial(self._watch_edits, editor))
        QApplication.styleHints().colorSchemeChanged.connect(self.apply_theme)

    def _say(self, text: str, remedies: list[Remedy]) -> None:
        self.banner.say(text, *remedies)

    def _stage(self) -> QRect:
        """Return where the front workspace shows its pictures, clear of its controls."""
        shown: list[QWidget] = [canvas for canvas in self.stack.front.canvases if canvas.isVisible()]
        return reduce(QRect.united, (QRect(part.mapTo(self, QPoint()), part.size()) for part in shown or [self.stack]))

    def _watch_edits(self, editor: Editor[Any]) -> None:
        """A message goes once the user has moved on. Whatever is still wrong then says so again."""
        editor.document.about_to_record.connect(self.banner.hide)

    def show_batch(self) -> None:
        self.batch.bring_up(self.stack.front.tab)

    def _lay_out(self) -> None:
        menus, bar, centre = self.menus, QFrame(), QWidget()
        tabs = [tool_button(tab, with_text=True, style="tab") for tab in menus.tabs.values()]
        shortcuts = [tool_button(each) for each in (menus.undo, menus.redo, menus.open, menus.save, menus.batch)]
        across = row(label("丹青", "brand"), *tabs, None, *shortcuts, action_button(menus.export, "primary"))
        across.setContentsMargins(12, 6, 12, 6)
        bar.setObjectName("bar")
        bar.setLayout(across)
        down = QVBoxLayout(centre)
        down.setContentsMargins(0, 0, 0, 0)
        down.setSpacing(0)
        for part in (bar, self.stack):
            down.addWidget(part, part is self.stack)
        self.setCentralWidget(centre)
        self.setStatusBar(self.status)
        self.setWindowIcon(QIcon(str(asset("icon.svg"))))
        self.setAcceptDrops(True)
        self.resize(self.screen().availableSize().shrunkBy(_ROOM_FOR_FRAME).boundedTo(QSize(1360, 840)))
        self.stack.setFocus()
        self.restoreGeometry(self.preferences.get("geometry", QByteArray()))

    def apply_theme(self) -> None:
        apply_theme(self, self.preferences.get("theme"))

    def report(self, error: DanqingError) -> None:
        remedies = self.model_menu.download_remedies() if isinstance(error, DownloadError) else []
        self.banner.say(sentence(error), *remedies, is_error=True)

    def copy(self) -> None:
        if self.stack.front.copy_selection():
            return
        job = partial(clipboard.result_image, self.stack.editor().document.snapshot(), self.scheduler.engines)
        self.scheduler.submit(Lane.MODELS, job, QApplication.clipboard().setImage, tr("Copying…"), "copy")

    def paste(self) -> None:
        if not (self.stack.front.paste_selection() or self._open_data(QApplication.clipboard().mimeData())):
            self.banner.say(tr("The clipboard holds no picture."))

    def open_dropped(self, paths: Sequence[Path]) -> None:
        if len(paths) == 1 and not paths[0].is_dir():
            self.files.open(paths[0], self.stack.front.task)
        else:
            self.batch.form.add(paths)
            self.show_batch()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.banner.follow_stage()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if clipboard.local_files(event.mimeData()) or event.mimeData().hasImage():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if self._open_data(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # A move would let the source delete the user's file.
            event.accept()

    def closeEvent(self, event: QCloseEvent) -> None:
        question = tr("A batch is still running. Stop it and quit?")
        is_running = self._batch is not None and self._batch.is_running
        if self.scheduler.is_writing:
            self.files.saver.after_writing = self.close
        elif not (self._is_closed or (is_running and dialogs.ask(self, question, tr("Quit")) is None)):
            self._confirm_and_shut_down(self.editors)
        event.setAccepted(self._is_closed)

    def shut_down(self) -> None:
        self._is_closed = True
        self.preferences.set("geometry", self.saveGeometry())
        self.preferences.set("workspace", self.stack.front.tab)
        self.hide()
        self.scheduler.stop()
        if self._batch:
            self._batch.shut_down()
        if training := self.model_menu.training:
            training.stop()
        for dialog in self.findChildren(QDialog):
            dialog.hide()
        self.files.recovery.close()
        self.closed.emit()

    def _confirm_and_shut_down(self, editors: list[Editor[Any]]) -> None:
        if editors:
            self.files.confirm_unsaved(editors[0], partial(self._confirm_and_shut_down, editors[1:]))
        else:
            self.shut_down()

    def _open_data(self, data: QMimeData | None) -> bool:
        if data and (paths := clipboard.local_files(data)):
            self.open_dropped(paths)
        elif data and data.hasImage():
            image, task = QImage(data.imageData()), self.stack.front.task
            self.files.open_with(partial(clipboard.open_image, image, tr("Pasted picture"), task))
        else:
            return False
        return True

    def _refresh(self) -> None:
        task, editor = self.stack.front.task, self.stack.front.editor
        document = editor.document if editor.has_document else None
        self.setWindowTitle(f"{document.title}[*] — Danqing" if document else "Danqing[*]")
        self.status.model.setText(short_name(document.models.get(task, "")) if document else "")
        self.setWindowModified(bool(document and document.is_modified))
        self._describe_picture()

    def _describe_picture(self) -> None:
        front = self.stack.front
        size = "{} × {}".format(*front.editor.document.result_size) if front.editor.has_document else ""
        self.status.picture.setText(size and f"{size}    {front.viewport.scale * self.devicePixelRatioF():.0%}    ")
