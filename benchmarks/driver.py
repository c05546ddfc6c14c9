"""The real window, worked by mouse events."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.measuring import Setting
from desktop_app.application import make_application
from desktop_app.config.preferences import Preferences
from desktop_app.window.main_window import MainWindow

LEFT, MIDDLE, NO_BUTTON = Qt.MouseButton.LeftButton, Qt.MouseButton.MiddleButton, Qt.MouseButton.NoButton


class Driver:
    def __init__(self, window: MainWindow) -> None:
        self.window = window

    def wait_until(self, condition: Callable[[], object]) -> None:
        """And until that is on screen."""
        while not condition():
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            if self.window.banner.isVisible():
                raise RuntimeError(self.window.banner.message.text())
        QApplication.processEvents()

    def settle(self) -> None:
        self.wait_until(lambda: not self.window.scheduler.is_busy())

    def rest(self) -> None:
        """Let all that follows an edit after a pause go by, as a user who is looking would."""
        quiet_since = time.monotonic()
        while time.monotonic() - quiet_since < 1:
            QApplication.processEvents()
            time.sleep(0.002)
            quiet_since = time.monotonic() if self.window.scheduler.is_busy() else quiet_since

    def pass_time(self, wait: float) -> None:
        """Handle events for so many seconds."""
        end = time.monotonic() + wait
        while time.monotonic() < end:
            QApplication.processEvents()
            time.sleep(0.001)

    def give_up_work(self) -> None:
        """So that opening something else asks no question, and nothing is autosaved."""
        if (editor := self.window.stack.front.editor).has_document:
            document = editor.document
            document.saved_position = document.history.position

    def open(self, path: Path, task: str) -> None:
        self.give_up_work()
        self.window.bench.files.open(path, task)
        self.settle()

    def press(self, x: float, y: float, button: Qt.MouseButton = LEFT) -> None:
        self._send(QEvent.Type.MouseButtonPress, x, y, button)

    def move(self, x: float, y: float) -> None:
        self._send(QEvent.Type.MouseMove, x, y, NO_BUTTON)

    def release(self, x: float, y: float, button: Qt.MouseButton = LEFT) -> None:
        self._send(QEvent.Type.MouseButtonRelease, x, y, button)

    def stroke(self, start: tuple[float, float], end: tuple[float, float]) -> None:
        self.press(*start)
        self.move(*end)
        self.release(*end)

    def _send(self, kind: QEvent.Type, x: float, y: float, button: Qt.MouseButton) -> None:
        canvases = self.window.stack.front.canvases
        canvas = next((each for each in canvases if each.isVisible()), canvases[0])  # None is, until a file has opened.
        at = canvas.to_widget().map(QPointF(x, y))
        event = QMouseEvent(kind, at, canvas.mapToGlobal(at), button, button, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(canvas, event)


@contextmanager
def open_window(setting: Setting) -> Iterator[Driver]:
    if not QApplication.instance():
        make_application()
    window = MainWindow(Preferences(setting.folder / "home"))
    window.scheduler.engines.device = setting.device
    window.show()
    QTest.qWaitForWindowExposed(window)
    try:
        window.warm_up(lambda: None)
        (driver := Driver(window)).settle()
        yield driver
    finally:
        window.shut_down()
        window.deleteLater()
