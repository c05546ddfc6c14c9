from collections.abc import Callable, Sequence
from functools import cached_property, partial, reduce
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QByteArray, QMargins, QMimeData, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QImage, QResizeEvent
from PySide6.QtWidgets import QApplication, QDialog, QFrame, QMainWindow, QVBoxLayout, QWidget

from core_models.catalog import asset
from core_models.errors import DanqingError, DownloadError
from desktop_app.config.language import sentence, tr
from desktop_app.config.preferences import Preferences
from desktop_app.runtime.engines import Engines
from desktop_app.scheduling.scheduler import Lane, Scheduler
from desktop_app.widgets import dialogs
from desktop_app.widgets.banner import Banner, Remedy
from desktop_app.widgets.controls import action_button, label, row, tool_button
from desktop_app.widgets.theme import apply_theme
from desktop_app.window.beginnings import Beginnings
from desktop_app.window.menus import Menus, WindowCommands
from desktop_app.window.model_menu import ModelMenu, short_name
from desktop_app.window.status_bar import StatusBar
from desktop_app.window.workspace_stack import WorkspaceStack

if TYPE_CHECKING:
    from desktop_app.editors.editor import Editor
    from desktop_app.window.workbench import Workbench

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
        self.stack: WorkspaceStack = WorkspaceStack(
            lambda task: self.bench.make_workspace(task),
            lambda task: beginnings.welcome(task),
            preferences.get("workspace"),
        )
        beginnings = Beginnings(self.stack, lambda: self.bench)
        self.banner, self.status = Banner(self, self._stage), StatusBar(self.scheduler)
        self.model_menu = ModelMenu(self, self.stack, lambda: self.bench, self.scheduler, preferences)
        commands = WindowCommands(
            self.paste, self.open_dropped, self.show_batch, self.apply_theme, self.banner.say, self.close
        )
        new_landscape = [beginnings.blanks, beginnings.starters, [beginnings.from_painting]]
        self.menus = Menus(
            self.menuBar(), self.stack, lambda: self.bench, preferences, commands, new_landscape, self.model_menu
        )
        self._is_closed = False
        self._connect()
        self._lay_out()
        self.stack.switch_to(self.stack.task)

    def warm_up(self, then: Callable[[], object]) -> None:
        """Get ready for a document while the user looks at the window, so that their first command need not wait."""

        def build(_: None) -> None:
            self.bench.build_workspaces(self.stack.front.editor)
            then()

        self.scheduler.submit(Lane.FILES, lambda _: _import_library(), build, channel="warm-up")

    @cached_property
    def bench(self) -> "Workbench":
        _import_library()  # This waits for `warm_up`: two threads that enter our packages apart could deadlock.
        from desktop_app.window.workbench import Workbench

        bench = Workbench(self, self.stack, self.scheduler, self.preferences)
        bench.files.saver.saved.connect(lambda name: self.status.tell(tr("Saved {name}", name=name)))
        for noticed in (bench.files.noticed, *(editor.noticed for editor in bench.editors)):
            noticed.connect(self._say, Qt.ConnectionType.QueuedConnection)  # After the edit that it may be about.
        for editor in bench.editors:
            editor.loaded.connect(self.banner.hide)
            editor.loaded.connect(partial(self._watch_edits, editor))
        for viewport in bench.viewports:
            viewport.changed.connect(self._describe_picture)
            viewport.changed.connect(self.banner.follow_stage)
        return bench

    def _connect(self) -> None:
        self.stack.changed.connect(self._refresh)
        self.stack.changed.connect(self.banner.follow_stage)
        self.scheduler.failed.connect(self.report)
        QApplication.styleHints().colorSchemeChanged.connect(self.apply_theme)

    def _say(self, text: str, remedies: list[Remedy]) -> None:
        self.banner.say(text, *remedies)

    def _stage(self) -> QRect:
        """Return where the front workspace shows its pictures, clear of its controls."""
        canvases = self.stack.shown.canvases if self.stack.shown else []
        shown: list[QWidget] = [canvas for canvas in canvases if canvas.isVisible()]
        return reduce(QRect.united, (QRect(part.mapTo(self, QPoint()), part.size()) for part in shown or [self.stack]))

    def _watch_edits(self, editor: "Editor[Any]") -> None:
        """A message goes once the user has moved on. Whatever is still wrong then says so again."""
        editor.document.about_to_record.connect(self.banner.hide)

    def show_batch(self) -> None:
        self.bench.batch.bring_up(self.stack.page.tab)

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

    def paste(self) -> None:
        if not (self.stack.front.paste_selection() or self._open_data(QApplication.clipboard().mimeData())):
            self.banner.say(tr("The clipboard holds no picture."))

    def open_dropped(self, paths: Sequence[Path]) -> None:
        if len(paths) == 1 and not paths[0].is_dir():
            self.bench.files.open(paths[0], self.stack.task)
        else:
            self.bench.batch.form.add(paths)
            self.show_batch()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.banner.follow_stage()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _local_files(event.mimeData()) or event.mimeData().hasImage():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if self._open_data(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # A move would let the source delete the user's file.
            event.accept()

    def closeEvent(self, event: QCloseEvent) -> None:
        question = tr("A batch is still running. Stop it and quit?")
        is_running = self.bench.is_batch_running
        if self.scheduler.is_writing:
            self.bench.files.saver.after_writing = self.close
        elif not (self._is_closed or (is_running and dialogs.ask(self, question, tr("Quit")) is None)):
            self._confirm_and_shut_down(self.bench.editors)
        event.setAccepted(self._is_closed)

    def shut_down(self) -> None:
        self._is_closed = True
        self.preferences.set("geometry", self.saveGeometry())
        self.preferences.set("workspace", self.stack.page.tab)
        self.hide()
        self.scheduler.stop()
        self.bench.shut_down()
        for dialog in self.findChildren(QDialog):
            dialog.hide()
        self.closed.emit()

    def _confirm_and_shut_down(self, editors: "list[Editor[Any]]") -> None:
        if editors:
            self.bench.files.confirm_unsaved(editors[0], partial(self._confirm_and_shut_down, editors[1:]))
        else:
            self.shut_down()

    def _open_data(self, data: QMimeData | None) -> bool:
        if data and (paths := _local_files(data)):
            self.open_dropped(paths)
        elif data and data.hasImage():
            self.bench.open_image(QImage(data.imageData()))
        else:
            return False
        return True

    def _refresh(self) -> None:
        task, document = self.stack.task, self.stack.shown and self.stack.shown.editor.document
        self.setWindowTitle(f"{document.title}[*] — Danqing" if document else "Danqing[*]")
        self.status.model.setText(short_name(document.models.get(task, "")) if document else "")
        self.setWindowModified(bool(document and document.is_modified))
        self._describe_picture()

    def _describe_picture(self) -> None:
        text = ""
        if shown := self.stack.shown:
            zoom = shown.viewport.scale * self.devicePixelRatioF()
            text = "{} × {}    {:.0%}    ".format(*shown.editor.document.result_size, zoom)
        self.status.picture.setText(text)


def _import_library() -> None:
    """The batch needs most of what the workbench does, but no Qt, whose classes are made safely on one thread only."""
    import_module("desktop_app.batch.run")


def _local_files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
