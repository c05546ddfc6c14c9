"""The canvas: it shows what its workspace draws, zooms and pans, and passes the pointer on to a tool."""

import sys
import time
from collections.abc import Callable

from PySide6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QPointingDevice,
    QRegion,
    QSinglePointEvent,
    QTabletEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QWidget

from core_models.bounds import Bounds
from desktop_app.canvas.divider import HANDLE, Divider
from desktop_app.canvas.surface import Surface, bounds_of
from desktop_app.canvas.tool import Pointer, PointerHandler
from desktop_app.canvas.viewport import Viewport, transform_of

_Button = Qt.MouseButton
_NOTCH = 120
_TOUCHPAD_SECONDS = 0.3
"""One step of a touchpad's scroll may happen to be a whole notch, so it counts as a touchpad for this long."""


class Canvas(QWidget):
    touched = Signal()
    """A tool was used, and may show something new."""

    def __init__(self, viewport: Viewport, name: str, draw: Callable[[Surface], None]) -> None:
        super().__init__()
        self.viewport, self._draw = viewport, draw
        self.divider: Divider | None = None
        self._tool = PointerHandler()
        self._held: tuple[PointerHandler | None, _Button] | None = None
        """The tool that has the pointer, or None for a pan, and the button that began it."""
        self._position: QPointF | None = None
        self._space_is_down = False
        self._touchpad_until = 0.0
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.setTabletTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(160, 120)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # Or Qt would not scroll it.
        self._shown = self.to_widget()
        viewport.changed.connect(self._follow_viewport)

    def set_tool(self, tool: PointerHandler) -> None:
        self.end_drag()
        self._tool = tool
        self._show_cursor()
        self.update()

    def end_drag(self) -> None:
        """End a drag that something else has interrupted."""
        held, self._held = self._held, None
        if held and held[0]:
            held[0].release(self._pointer(self._position or QPointF()))

    def to_widget(self) -> QTransform:
        """From the source, through any crop and turn."""
        return transform_of(self.viewport.framing) * self._view_to_widget()

    def _view_to_widget(self) -> QTransform:
        scale, centre = self.viewport.scale, self.viewport.centre
        return QTransform(
            scale, 0, 0, scale, self.width() / 2 - scale * centre.x(), self.height() / 2 - scale * centre.y()
        )

    def to_picture(self, position: QPointF) -> QPointF:
        return self.to_widget().inverted()[0].map(position)

    def _follow_viewport(self) -> None:
        """While the picture is dragged, what is on screen moves along, and only the strip that comes in is drawn."""
        before, self._shown = self._shown, self.to_widget()
        shift = QPointF(self._shown.dx() - before.dx(), self._shown.dy() - before.dy())
        is_whole = (shift - QPointF(shift.toPoint())).manhattanLength() < 1e-3 and self.devicePixelRatioF().is_integer()
        if self._is_panning and is_whole and (before.m11(), before.m12()) == (self._shown.m11(), self._shown.m12()):
            self.scroll(shift.toPoint().x(), shift.toPoint().y())
            if self.divider:  # Its handle keeps its height in the view.
                x = round(self._view_to_widget().map(self.divider.handle()).x())
                self.update(x - 2 * HANDLE, 0, 4 * HANDLE, self.height())
        else:
            self.update()

    @property
    def _is_panning(self) -> bool:
        return self._held is not None and self._held[0] is None

    def _zoom(self, factor: float, position: QPointF) -> None:
        self.viewport.zoom(factor, self._view_to_widget().inverted()[0].map(position))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().dark())
            whole, paper = Bounds(0, 0, *self.viewport.framing.source_size), QRectF(QPointF(), self.viewport.picture)
            for spread in () if self.viewport.framing.may_overhang else (1, 3, 5):
                sheet = self._view_to_widget().mapRect(paper).toRect()
                rim = QRegion(sheet.adjusted(-spread, 1 - spread, spread, spread + 1)) - QRegion(
                    sheet.adjusted(1, 1, -1, -1)
                )
                painter.setClipRegion(rim)
                painter.fillRect(rim.boundingRect(), QColor(0, 0, 0, 14))
            seen = bounds_of(self.to_widget().inverted()[0].mapRect(QRectF(event.rect())))
            surface = Surface(painter, whole, seen.clipped(whole), self.viewport.scale)
            painter.setTransform(self._view_to_widget())
            painter.setClipRect(paper)
            painter.setTransform(self.to_widget())
            if not surface.visible.is_empty:
                self._draw(surface)
            painter.setClipping(False)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            free = (
                self._position is not None and not self._space_is_down and self._tool_at(self._position) is self._tool
            )
            self._tool.paint(surface, self._pointer(self._position) if free and self._position is not None else None)
            if self.divider:
                self.divider.paint(surface, None)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self._zoom(1 + event.value(), event.position())
            return True
        match event.type():
            case QEvent.Type.Resize | QEvent.Type.Show if self.isVisible():  # A hidden one may share the viewport.
                self.viewport.resize_view(QSizeF(self.size()))
            case QEvent.Type.Enter if not isinstance(QApplication.focusWidget(), QPlainTextEdit):
                self.setFocus()  # So that the space bar pans, and does not press the last button again.
            case QEvent.Type.Leave if not self._held:
                self._position = None
                self.update()
            case QEvent.Type.FocusOut:
                self._space_is_down = False
            case QEvent.Type.Hide | QEvent.Type.WindowBlocked:
                self.end_drag()
        return super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn, now = event.angleDelta(), time.monotonic()
        # Windows gives a touchpad no phase. Unlike a wheel it turns sideways too, and by less than whole notches.
        if event.phase() != Qt.ScrollPhase.NoScrollPhase or turn.x() or (sys.platform == "win32" and turn.y() % _NOTCH):
            self._touchpad_until = now + _TOUCHPAD_SECONDS
        if now < self._touchpad_until and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.viewport.pan(QPointF(turn) / 2 if event.pixelDelta().isNull() else QPointF(event.pixelDelta()))
        else:
            self._zoom(1.0015 ** event.angleDelta().y(), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._key(event, True)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        self._key(event, False)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._press(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._move(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._release(event)

    def tabletEvent(self, event: QTabletEvent) -> None:
        handlers = {QEvent.Type.TabletPress: self._press, QEvent.Type.TabletRelease: self._release}
        handlers.get(event.type(), self._move)(event)
        event.accept()

    def _key(self, event: QKeyEvent, is_down: bool) -> None:
        if event.key() != Qt.Key.Key_Space:
            event.ignore()
        elif not event.isAutoRepeat():
            self._space_is_down = is_down
            self._show_cursor()
            self.update()

    def _press(self, event: QSinglePointEvent) -> None:
        if self._held or event.button() not in (_Button.LeftButton, _Button.RightButton, _Button.MiddleButton):
            return
        self._position = event.position()
        tool = (
            None if self._space_is_down or event.button() == _Button.MiddleButton else self._tool_at(event.position())
        )
        self._held = tool, event.button()
        if tool:
            tool.press(self._pointer(event.position(), event))
        self._after_input()

    def _move(self, event: QSinglePointEvent) -> None:
        previous, self._position = self._position, event.position()
        if self._held and self._held[0]:
            self._held[0].drag(self._pointer(event.position(), event))
        elif self._held and previous is not None:
            self.viewport.pan(QPointF(event.position().toPoint() - previous.toPoint()))
            return
        if previous is None or (reach := self._tool_at(event.position()).reach()) is None:
            self._after_input()
            return
        # A stroke bows out from the straight line, by less than half its length.
        margin = reach * self.viewport.scale + (event.position() - previous).manhattanLength() / 2 + 6
        self._show_cursor()
        self.update(
            QRectF(previous, event.position()).normalized().adjusted(-margin, -margin, margin, margin).toAlignedRect()
        )

    def _release(self, event: QSinglePointEvent) -> None:
        if self._held and event.button() == self._held[1]:
            self._position = event.position()
            self.end_drag()
            self._after_input()
            self.touched.emit()

    def _after_input(self) -> None:
        self._show_cursor()
        self.update()
        if self._held:
            self.touched.emit()

    def _tool_at(self, position: QPointF) -> PointerHandler:
        if self._held and self._held[0]:
            return self._held[0]
        return self.divider if self.divider and self.divider.is_under(self._pointer(position)) else self._tool

    def _pointer(self, position: QPointF, event: QSinglePointEvent | None = None) -> Pointer:
        point, is_pen = self.to_picture(position), isinstance(event, QTabletEvent)
        erasing = self._held is not None and self._held[1] == _Button.RightButton
        erasing |= event is not None and event.pointerType() == QPointingDevice.PointerType.Eraser
        pressure = event.points()[0].pressure() if event and is_pen else 1
        return Pointer(point.x(), point.y(), self.viewport.scale, pressure, erasing)

    def _show_cursor(self) -> None:
        if self._is_panning:
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
        elif self._space_is_down:
            self.setCursor(Qt.CursorShape.OpenHandCursor)
        elif self._position is None:
            self.setCursor(self._tool.cursor)
        else:
            self.setCursor(self._tool_at(self._position).cursor_at(self._pointer(self._position)))
