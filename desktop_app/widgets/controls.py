"""Controls that come with their accessible name, and show text as text."""

import math
from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QRect, QSize, Qt
from PySide6.QtGui import QAction, QColor, QIcon, QKeySequence, QMouseEvent, QPainter, QPen, QPixmap
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QSlider,
    QStyle,
    QStyleOptionSlider,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from desktop_app.widgets.icons import set_icon

_NAME_LETTERS = 11
"""The least room for the name beside a slider, so that several line up."""


def label(text: str = "", style: str = "", wrap: bool = False) -> QLabel:
    widget = QLabel(text)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setObjectName(style)
    widget.setWordWrap(wrap)
    widget.setIndent(0)
    return widget


def action(parent: QObject, text: str, on_trigger: Callable[[], object], keys: str = "", icon: str = "") -> QAction:
    """`keys` may list several shortcuts, with `; ` between."""
    made = QAction(text, parent)
    made.setShortcuts(QKeySequence.listFromString(keys) if keys else [])
    shown = made.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    made.setToolTip(f"{text} ({shown})" if keys else text)
    made.triggered.connect(lambda: on_trigger())
    if icon:
        set_icon(made, icon)
    return made


def tool_button(source: QAction, with_text: bool = False, style: str = "") -> QToolButton:
    widget = QToolButton()
    widget.setDefaultAction(source)
    widget.setObjectName(style)
    widget.setAccessibleName(source.text())
    widget.setIconSize(QSize(20, 20))
    if with_text:
        widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return widget


def button(text: str, on_click: Callable[[], object], style: str = "") -> QPushButton:
    widget = QPushButton(text)
    widget.setObjectName(style)
    widget.setAccessibleName(text)
    widget.setAutoDefault(False)
    widget.clicked.connect(lambda: on_click())
    return widget


def checkbox(text: str, on_click: Callable[[bool], object]) -> QCheckBox:
    widget = QCheckBox(text)
    widget.setAccessibleName(text)
    widget.clicked.connect(lambda: on_click(widget.isChecked()))
    return widget


def action_button(source: QAction, style: str = "") -> QPushButton:
    widget = button(source.text(), source.trigger, style)
    widget.setToolTip(source.toolTip())
    widget.setEnabled(source.isEnabled())
    source.enabledChanged.connect(widget.setEnabled)
    return widget


def tile(name: str, size: QSize, on_click: Callable[[], object]) -> QToolButton:
    """A button that is all picture."""
    widget = QToolButton()
    widget.setObjectName("tile")
    widget.setAccessibleName(name)
    widget.setToolTip(name)
    widget.setIconSize(size)
    widget.clicked.connect(lambda: on_click())
    return widget


def swatch(color: QColor | str, edge: QColor | None = None) -> QIcon:
    pixmap = QPixmap(96, 96)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(edge, 10) if edge else QPen(QColor(140, 140, 140, 210), 5))
        painter.setBrush(QColor(color))
        painter.drawRoundedRect(6, 6, 84, 84, 20, 20)
    return QIcon(pixmap)


def dab(color: QColor) -> QIcon:
    """A spot of colour on paper. A black swatch on a dark panel would look like an empty checkbox."""
    pixmap = swatch("#efe6d2").pixmap(QSize(96, 96), 1)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(color)
        painter.drawEllipse(18, 18, 60, 60)
    return QIcon(pixmap)


def restyle(widget: QWidget, style: str) -> None:
    if widget.objectName() != style:
        widget.setObjectName(style)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def row(*widgets: QWidget | None, spacing: int = 6) -> QBoxLayout:
    """None is a stretch."""
    layout = QHBoxLayout()
    layout.setSpacing(spacing)
    for widget in widgets:
        if widget is None:
            layout.addStretch()
        else:
            layout.addWidget(widget)
    return layout


def column(*parts: QWidget | QLayout, spacing: int = 3) -> QBoxLayout:
    """With no margins."""
    layout = QVBoxLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for part in parts:
        layout.addWidget(part) if isinstance(part, QWidget) else layout.addLayout(part)
    return layout


class _Track(QSlider):
    """A press anywhere brings the handle there, and is part of the drag that follows."""

    _grip = 0
    """From the handle's left edge to where it is held."""
    is_proportional = False
    """Whether equal distances multiply the value equally, which gives small sizes their room."""

    def initStyleOption(self, option: QStyleOptionSlider) -> None:
        super().initStyleOption(option)
        if self.is_proportional:
            share = math.log(self.sliderPosition() / self.minimum(), self.maximum() / self.minimum())
            option.minimum, option.maximum, option.sliderPosition = 0, 1000, round(1000 * share)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        handle, x = self._handle(), round(event.position().x())
        is_on_handle = handle.left() <= x <= handle.right()
        self._grip = x - handle.left() if is_on_handle else handle.width() // 2
        self.setSliderDown(True)
        if not is_on_handle:
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            x, span = round(event.position().x()) - self._grip, self.width() - self._handle().width()
            low, high, share = self.minimum(), self.maximum(), min(max(x / max(span, 1), 0), 1)
            value = low * (high / low) ** share if self.is_proportional else low + (high - low) * share
            self.setSliderPosition(round(value))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(False)

    def _handle(self) -> QRect:
        self.initStyleOption(option := QStyleOptionSlider())
        return self.style().subControlRect(
            QStyle.ComplexControl.CC_Slider, option, QStyle.SubControl.SC_SliderHandle, self
        )


class TooltipBlocker(QObject):
    """An event filter for buttons that take their tooltip from an action."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return event.type() == QEvent.Type.ToolTip


class Slider(QWidget):
    """A named slider that shows its value. `gesture` is one object all through a drag, for undo."""

    def __init__(
        self,
        name: str,
        low: int,
        high: int,
        unit: str,
        on_change: Callable[[int], object],
        steps_per_unit: int = 1,
        is_one_line: bool = False,
    ) -> None:
        super().__init__()
        self._steps_per_unit = steps_per_unit
        self.gesture: object = None
        self._unit, self._shown = " px" if unit == "px" else unit, label(style="note")
        self.bar = _Track(Qt.Orientation.Horizontal)
        self.bar.setAccessibleName(name)
        self.bar.setRange(low, high)
        self.bar.is_proportional = unit.strip() == "px" and low > 0
        self.bar.valueChanged.connect(self.show_value)
        self.bar.valueChanged.connect(on_change)
        self.bar.sliderPressed.connect(lambda: setattr(self, "gesture", object()))
        self.bar.sliderReleased.connect(lambda: setattr(self, "gesture", None))
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(label(name), 0, 0)
        layout.addWidget(self._shown, 0, 2, Qt.AlignmentFlag.AlignRight)
        if is_one_line:
            layout.addWidget(self.bar, 0, 1)
            layout.setHorizontalSpacing(8)
            layout.setColumnMinimumWidth(0, _NAME_LETTERS * self.fontMetrics().averageCharWidth())
            layout.setColumnMinimumWidth(2, self.fontMetrics().horizontalAdvance(f"{high}{unit or '%'} "))
        else:
            layout.addWidget(self.bar, 1, 0, 1, 3)
        self.show_value(self.value)

    @property
    def value(self) -> int:
        return self.bar.value()

    def show_value(self, value: int) -> None:
        """Follow the document, without telling it."""
        self.bar.blockSignals(True)
        self.bar.setValue(value)
        self.bar.blockSignals(False)
        self._shown.setText(f"{self.value / self._steps_per_unit:.10g}{self._unit}")
