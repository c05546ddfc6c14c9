"""Material Design icons, from qtawesome's font. Importing qtawesome itself would double the time to launch."""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QFont, QFontDatabase, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QAbstractButton, QApplication

_SIDE = 80


def icon(name: str) -> QIcon:
    font, glyphs = _icon_font()
    drawn = QIcon()
    for mode, group in (
        (QIcon.Mode.Normal, QPalette.ColorGroup.Active),
        (QIcon.Mode.Disabled, QPalette.ColorGroup.Disabled),
    ):
        pixmap = QPixmap(_SIDE, _SIDE)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setFont(font)
            painter.setPen(QApplication.palette().color(group, QPalette.ColorRole.WindowText))
            painter.drawText(pixmap.rect(), Qt.AlignmentFlag.AlignCenter, chr(int(glyphs[name], 16)))
        drawn.addPixmap(pixmap, mode)
    return drawn


def set_icon(holder: QAction | QAbstractButton, name: str) -> None:
    """The icon follows later changes of theme."""
    holder.setProperty("icon_name", name)
    holder.setIcon(icon(name))


@cache
def _icon_font() -> tuple[QFont, dict[str, str]]:
    spec = find_spec("qtawesome")
    assert spec and spec.origin
    folder = Path(spec.origin).with_name("fonts")
    file, charmap = (next(folder.glob(f"materialdesignicons6-*.{suffix}")) for suffix in ("ttf", "json"))
    font = QFont(QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(file)))[0])
    font.setPixelSize(_SIDE * 7 // 8)
    return font, json.loads(charmap.read_bytes())
