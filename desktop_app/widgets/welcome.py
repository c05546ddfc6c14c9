from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QLabel, QToolButton, QVBoxLayout, QWidget

from desktop_app.widgets.controls import label, row
from desktop_app.widgets.icons import set_icon


class Welcome(QFrame):
    """What an empty workspace shows: what to do, and something to do it on."""

    def __init__(self, icon: str, title: str, advice: str, *rows: Sequence[QWidget]) -> None:
        super().__init__()
        self.setObjectName("welcome")
        emblem = QToolButton()
        emblem.setAccessibleName(title)
        emblem.setIconSize(QSize(64, 64))
        emblem.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        emblem.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        set_icon(emblem, icon)
        texts: list[QLabel] = [label(title, "title"), label(advice, "note", wrap=True)]
        layout = QVBoxLayout(self)
        layout.setSpacing(14)
        layout.addStretch(3)
        layout.addLayout(row(None, emblem, None))
        for text in texts:
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
            text.setFixedWidth(460)
            layout.addLayout(row(None, text, None))
        for widgets in rows:
            layout.addLayout(row(None, *widgets, None, spacing=10))
        layout.addStretch(4)
