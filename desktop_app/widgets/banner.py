from collections.abc import Callable

from PySide6.QtCore import QRect
from PySide6.QtWidgets import QFrame, QHBoxLayout, QWidget

from desktop_app.config.language import tr
from desktop_app.widgets.controls import action, button, label, tool_button

Remedy = tuple[str, Callable[[], object]]


class Banner(QFrame):
    """A sentence with buttons for what might put it right. It lies over the canvas, which must not move."""

    def __init__(self, parent: QWidget, stage: Callable[[], QRect]) -> None:
        """`stage` returns the part of the parent along whose top it lies."""
        super().__init__(parent)
        self._stage = stage
        self.message = label(wrap=True)
        self._remedies = QHBoxLayout()
        layout = QHBoxLayout(self)
        layout.setContentsMargins(14, 6, 8, 6)
        layout.addWidget(self.message, 1)
        layout.addLayout(self._remedies)
        layout.addWidget(tool_button(action(self, tr("Dismiss"), self.hide, icon="close")))
        self.hide()

    def say(self, text: str, *remedies: Remedy, is_error: bool = False) -> None:
        self.setObjectName("error" if is_error else "notice")
        self.style().polish(self)
        self.message.setText(text)
        while (item := self._remedies.takeAt(0)) and (old := item.widget()):
            old.hide()
            old.deleteLater()
        for name, remedy in remedies:
            widget = button(name, self.hide)
            widget.clicked.connect(lambda _=False, remedy=remedy: remedy())
            self._remedies.addWidget(widget)
            widget.show()  # Now, so that it counts in the height.
        self.show()
        self.follow_stage()

    def follow_stage(self) -> None:
        if not self.isHidden():
            stage = self._stage()
            self.setGeometry(stage.left(), stage.top(), stage.width(), self.heightForWidth(stage.width()))
            self.raise_()
