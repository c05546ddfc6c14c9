"""Light and dark: warm paper greys, with azurite for what is chosen or next, and cinnabar for errors alone."""

from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QColor, QPalette
from PySide6.QtWidgets import QAbstractButton, QApplication, QWidget

from core_models.catalog import asset
from desktop_app.widgets.icons import icon

_LIGHT = {"panel": "#f7f5f1", "desk": "#dedad3", "field": "#ffffff", "line": "#d5d0c7", "hover": "#ebe7e0"}
_LIGHT |= {"text": "#26231f", "muted": "#6c665c", "faint": "#b0aa9f", "accent": "#23648a", "tint": "#dce9f0"}
_LIGHT |= {"notice": "#f3ecd4", "error": "#b93a26", "error_tint": "#f7ded7", "link": "#23648a"}
_DARK = {"panel": "#27282b", "desk": "#18191b", "field": "#333539", "line": "#404247", "hover": "#3b3d42"}
_DARK |= {"text": "#ebe8e2", "muted": "#a5a29b", "faint": "#7a7c82", "accent": "#367fab", "tint": "#2a4050"}
_DARK |= {"notice": "#403c2e", "error": "#e0654f", "error_tint": "#4f2c27", "link": "#7dbbe0"}
_SHEET = Template("""
QMenuBar, QStatusBar, #bar, #rail, #panel, #pinned { background: $panel; }
#bar { border-bottom: 1px solid $line; } #rail { border-right: 1px solid $line; }
#pinned { border-bottom: 1px solid $line; } #panel { border-left: 1px solid $line; } #welcome { background: $desk; }
QStatusBar { border-top: 1px solid $line; } QStatusBar::item { border: none; }
QStatusBar QLabel, #note { color: $muted; } #note:disabled { color: $faint; }
#heading { color: $muted; font-weight: 600; margin-top: 10px; }
#title { font-size: 22px; font-weight: 600; } #brand { font-size: 15px; font-weight: 600; margin-right: 14px; }
#notice { background: $notice; border-bottom: 1px solid $line; }
#error { background: $error_tint; border-bottom: 1px solid $error; } #well { background: $desk; }
QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; } QDialogButtonBox QPushButton { min-width: 56px; }
QTabBar::tab { color: $muted; font-weight: 600; padding: 4px 14px; border-bottom: 2px solid $line; }
QTabBar::tab:selected { color: $text; border-color: $accent; } QTabBar::tab:hover, QTabBar::tab:focus { color: $link; }
QCheckBox::indicator, QRadioButton::indicator, QListWidget::indicator {
    width: 12px; height: 12px; background: $field; border: 1px solid $faint; border-radius: 2px;
}
QCheckBox::indicator:checked, QListWidget::indicator:checked { image: url("$tick"); background: $accent; }
QCheckBox::indicator:checked:disabled { background: $faint; } QCheckBox::indicator:focus { border-color: $text; }
QRadioButton::indicator { border-radius: 7px; }
QRadioButton::indicator:checked { width: 6px; height: 6px; border: 4px solid $link; }
QComboBox { min-height: 23px; } QFileDialog QToolButton { background: #dedad3; }  /* Its arrows are always black. */
QFileDialog #sidebar { min-width: 130px; } QFileDialog QStackedWidget { min-width: 660px; }
QPushButton { background: $field; border: 1px solid $line; border-radius: 6px; padding: 6px 12px; }
QPushButton:hover, QToolButton:hover { background: $hover; }
QPushButton:focus, QToolButton:focus { border-color: $muted; }
#primary, QDialogButtonBox QPushButton:default:enabled { background: $accent; border-color: $accent; color: white; }
#primary { font-weight: 600; }
#primary:hover, #primary:focus { border-color: $text; }
QPushButton:disabled, #primary:disabled { background: $hover; border-color: $line; color: $faint; }
QToolButton { border: 1px solid transparent; border-radius: 6px; padding: 5px; }
QToolButton:checked { background: $tint; border-color: $accent; } QToolButton::menu-indicator { image: none; }
#compact { padding: 1px 8px; } #tab { padding: 4px 6px 4px 12px; font-weight: 600; } #tile { padding: 2px; }
#choice { padding: 2px 0; } #choice:!checked { border-color: $line; }
QSlider { min-height: 20px; } QSlider::groove:horizontal { height: 4px; background: $line; border-radius: 2px; }
QSlider::handle:horizontal { background: $accent; width: 14px; margin: -5px 0; border-radius: 7px; }
QSlider::handle:horizontal:disabled { background: $faint; } QSlider::handle:horizontal:focus { background: $text; }
QScrollBar { background: $panel; } QScrollBar:vertical { width: 12px; } QScrollBar:horizontal { height: 12px; }
QScrollBar::handle { background: $faint; border-radius: 4px; margin: 2px; }
QScrollBar::handle:hover { background: $muted; }
QScrollBar::handle:vertical { min-height: 24px; } QScrollBar::handle:horizontal { min-width: 24px; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
QProgressBar { border: none; background: $line; border-radius: 3px; max-height: 6px; }
QProgressBar::chunk { background: $accent; border-radius: 3px; }
#contents { background: $panel; border: none; outline: none; } #contents::item { padding: 6px; border-radius: 6px; }
#contents::item:hover { background: $hover; } #contents::item:selected { background: $tint; color: $text; }
QSplitter::handle { background: $line; }
QToolTip { background: $field; color: $text; border: 1px solid $line; padding: 4px; }
""")
_ROLES = {
    "panel": ("Window",),
    "desk": ("Dark",),
    "field": ("Base", "Button", "ToolTipBase"),
    "hover": ("AlternateBase", "Light", "Midlight"),
    "line": ("Mid",),
    "text": ("WindowText", "Text", "ButtonText", "ToolTipText"),
    "muted": ("PlaceholderText",),
    "accent": ("Highlight", "Accent"),
    "link": ("Link",),
}


def apply_theme(window: QWidget, choice: str) -> None:
    """`choice` is `light`, `dark`, or empty to follow the system."""
    is_dark = choice == "dark" if choice else QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    colors, palette = _DARK if is_dark else _LIGHT, QPalette()
    for name, roles in _ROLES.items():
        for role in roles:
            palette.setColor(QPalette.ColorRole[role], QColor(colors[name]))
    palette.setColor(QPalette.ColorRole.HighlightedText, QColor("white"))
    for role in _ROLES["text"]:
        palette.setColor(QPalette.ColorGroup.Disabled, QPalette.ColorRole[role], QColor(colors["faint"]))
    QApplication.setPalette(palette)
    window.setStyleSheet(_SHEET.substitute(colors, tick=asset("tick.svg").as_posix()))
    holders: list[QAction | QAbstractButton] = [*window.findChildren(QAction), *window.findChildren(QAbstractButton)]
    for holder in holders:
        if name := holder.property("icon_name"):
            holder.setIcon(icon(name))
