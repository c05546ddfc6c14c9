"""A user's hands: the real window, driven through its native window's events."""

import time

import numpy as np
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QAction, QDragEnterEvent, QDropEvent, QKeySequence, QPointingDevice, QTabletEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QSlider

from core_models.imaging import read_picture
from desktop_app.config.preferences import Preferences
from desktop_app.snapshots.landscape import PrintOptions
from desktop_app.window.main_window import MainWindow

LEFT, RIGHT, MIDDLE = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.MouseButton.MiddleButton
NO_BUTTON, NO_KEYS = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier


class Studio:
    def __init__(self, folder):
        self.folder = folder
        self.answers, self.questions = [], []
        self.forms = []
        self.window = MainWindow(Preferences(folder / "home"))
        self.window.resize(1280, self.window.height())
        self.window.bench.landscape_editor.easel.detail_timer.setInterval(10**9)  # Small test pictures are zoomed in.
        self.window.show()
        self.window.activateWindow()
        assert QTest.qWaitForWindowActive(self.window)

    @property
    def workspace(self):
        return self.window.stack.front

    @property
    def document(self):
        return self.editor.document

    @property
    def editor(self):
        return self.workspace.editor

    @property
    def scheduler(self):
        return self.window.scheduler

    @property
    def canvas(self):
        return next(canvas for canvas in self.workspace.canvases if canvas.isVisible())

    @property
    def message(self):
        return self.window.banner.message.text() if self.window.banner.isVisible() else ""

    def answer(self, parent, question, *details):
        """Stands in for every dialog. One that the test did not expect fails it."""
        self.questions.append(question)
        self.suggested = details[-1] if details else None
        return self.answers.pop(0)

    def fill_in(self, dialog):
        """Stands in for the user in the export and caption dialogs: the next of `forms` acts, and then Return."""
        if self.forms:
            self.forms.pop(0)(dialog)
        dialog.accept()
        return dialog.result()

    def answer_print(self, *_):
        """A landscape is exported as it is shown, unless the test says otherwise."""
        return self.answers.pop(0) if isinstance(self.answers[0], PrintOptions) else PrintOptions()

    def wait_until(self, condition):
        for _ in range(24000):
            QApplication.processEvents()
            if condition():
                return
            time.sleep(0.005)
        raise TimeoutError(self.message)

    def settle(self):
        self.wait_until(lambda: not self.scheduler.is_busy())
        QApplication.processEvents()  # For a message that the last job queued.

    def find(self, kind, name):
        (widget,) = [
            each for each in self.window.findChildren(kind) if each.isVisible() and each.accessibleName() == name
        ]
        return widget

    def push(self, name, *answers):
        self.answers += answers
        QTest.mouseClick(self.find(QAbstractButton, name), LEFT, pos=QPoint(10, 10))
        self.settle()

    def choose(self, text, *answers):
        """A menu item."""
        self.answers += answers
        menus = [each.menu() for each in self.window.menuBar().actions()]
        items = [item for menu in menus for item in menu.actions()]
        items += [inner for item in items if item.menu() for inner in item.menu().actions()]
        (item,) = [each for each in items if isinstance(each, QAction) and each.text() == text]
        assert item.isEnabled() and item.isVisible()
        item.trigger()
        self.settle()

    def slide(self, name, value, wait=True):
        self.find(QSlider, name).setValue(value)
        if wait:
            self.settle()

    def keys(self, *sequences, wait=True):
        for sequence in sequences:
            QTest.keySequence(self.window.windowHandle(), QKeySequence(sequence))
        if wait:
            self.settle()

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path) for path in paths])
        for kind in (QDragEnterEvent, QDropEvent):
            QApplication.sendEvent(self.window, kind(QPoint(400, 300), Qt.DropAction.CopyAction, data, LEFT, NO_KEYS))
        self.settle()

    def open(self, tab, path, *answers):
        self.push(tab)
        self.answers += answers
        self.drop(path)

    def on_canvas(self, point, canvas=None):
        return (canvas or self.canvas).to_widget().map(QPointF(point[0] + 0.5, point[1] + 0.5))

    def drag(self, *points, button=LEFT, canvas=None, wait=True):
        """Through picture pixels. One point is a click."""
        canvas, handle = canvas or self.canvas, self.window.windowHandle()
        spots = [canvas.mapTo(self.window, self.on_canvas(point, canvas)).toPoint() for point in points]
        QTest.mouseMove(handle, spots[0])
        QTest.mousePress(handle, button, NO_KEYS, spots[0])
        for spot in spots[1:]:
            QTest.mouseMove(handle, spot)
        QTest.mouseRelease(handle, button, NO_KEYS, spots[-1])
        if wait:
            self.settle()

    def pen(self, *points, pressures=None, eraser=False):
        end = QPointingDevice.PointerType.Eraser if eraser else QPointingDevice.PointerType.Pen
        device = QPointingDevice("pen", 9, QPointingDevice.DeviceType.Stylus, end, QPointingDevice.Capability.All, 1, 2)
        pressures = pressures or [1] * len(points)
        kinds = [QEvent.Type.TabletPress, *[QEvent.Type.TabletMove] * (len(points) - 1), QEvent.Type.TabletRelease]
        for kind, point, pressure in zip(kinds, [*points, points[-1]], [*pressures, 0], strict=True):
            at = self.on_canvas(point)
            changed, held = NO_BUTTON if kind == QEvent.Type.TabletMove else LEFT, LEFT if pressure else NO_BUTTON
            event = QTabletEvent(
                kind, device, at, self.canvas.mapToGlobal(at), pressure, 0, 0, 0, 0, 0, NO_KEYS, changed, held
            )
            QApplication.sendEvent(self.canvas, event)
        self.settle()

    def screen(self, canvas=None):
        """What the canvas shows, as RGB in device pixels."""
        image = (canvas or self.canvas).grab().toImage()
        image.convertTo(image.Format.Format_RGBA8888)
        return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)

    def seen(self, point, canvas=None):
        screen, at = self.screen(canvas), self.on_canvas(point, canvas) * self.window.devicePixelRatioF()
        return screen[int(at.y()), int(at.x())]

    def export(self, name="export.png", *answers):
        """`answers` are for the questions that come before the file's name."""
        self.push("Export…", *answers, self.folder / name)
        assert not self.message
        return read_picture(self.folder / name).pixels
