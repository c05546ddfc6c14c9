from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QFrame, QLabel, QVBoxLayout, QWidget

from desktop_app.widgets.controls import label, row

_PICTURE_HEIGHT = 260


class Welcome(QFrame):
    """What an empty workspace shows: what it can make, what to do, and something to do it on."""

    def __init__(self, title: str, advice: str, *rows: Sequence[QWidget], picture: Path | None = None) -> None:
        super().__init__()
        self.setObjectName("welcome")
        texts: list[QLabel] = [label(title, "title"), label(advice, "note", wrap=True)]
        layout = QVBoxLayout(self)
        layout.setSpacing(14)
        layout.addStretch(3)
        if picture:
            example, pixmap = label(), QPixmap(picture)
            example.setPixmap(pixmap)
            example.setScaledContents(True)
            example.setFixedSize(_PICTURE_HEIGHT * pixmap.width() // pixmap.height(), _PICTURE_HEIGHT)
            layout.addLayout(row(None, example, None))
        for text in texts:
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
            text.setFixedWidth(460)
            layout.addLayout(row(None, text, None))
        for widgets in rows:
            layout.addLayout(row(None, *widgets, None, spacing=10))
        layout.addStretch(4)
