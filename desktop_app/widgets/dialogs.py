"""Every question that waits for an answer."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QIcon
from PySide6.QtWidgets import (
    QApplication,
    QColorDialog,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QHeaderView,
    QInputDialog,
    QMessageBox,
    QWidget,
)

from desktop_app.config.language import tr

Kinds = Mapping[str, Sequence[str]]
"""Names of file types, each with its suffixes."""
_FILE_TYPE = re.compile(r"\.[A-Za-z][A-Za-z0-9]{1,3}")
"""What follows the last dot of `scroll.psd` names a type. That of `St. Mary` or `scan 1.2` is part of the name."""
_last_folders: dict[str, str] = {}
_NO_SUFFIXES = QFileDialog.Option.HideNameFilterDetails
"""The list of all that can be opened is too long for the box."""
_SHADES = ((0.2, 1.2), (0.3, 1.3), (0.42, 1.3), (0.55, 1), (0.7, 0.9), (0.84, 0.9))
"""Down a column of the colour dialog: the lightness, and a factor for the saturation."""


def ask(parent: QWidget, question: str, *answers: str) -> int | None:
    """The index of the chosen answer, the first being the default, or None for Cancel."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Danqing", question, QMessageBox.StandardButton.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = [box.addButton(answer, QMessageBox.ButtonRole.AcceptRole) for answer in answers]
    box.setDefaultButton(buttons[0])
    box.exec()
    box.deleteLater()
    return next((index for index, each in enumerate(buttons) if each is box.clickedButton()), None)


def buttons_of(dialog: QDialog, verb: str) -> QDialogButtonBox:
    """Cancel, and a default button that says what it does, in the system's order."""
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
    buttons.button(QDialogButtonBox.StandardButton.Cancel).setIcon(QIcon())  # Qt's is a red cross.
    buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    return buttons


def ask_open(parent: QWidget, title: str, kinds: Kinds, folder: str = "") -> Path | None:
    QTimer.singleShot(0, _fit_columns)
    name, _ = QFileDialog.getOpenFileName(parent, title, folder, ";;".join(_filters(kinds)), options=_NO_SUFFIXES)
    return Path(name) if name else None


def ask_open_several(parent: QWidget, title: str, kinds: Kinds) -> list[Path]:
    """It opens where the last choice under this title was made."""
    QTimer.singleShot(0, _fit_columns)
    folder = _last_folders.get(title, "")
    names, _ = QFileDialog.getOpenFileNames(parent, title, folder, ";;".join(_filters(kinds)), options=_NO_SUFFIXES)
    if names:
        _last_folders[title] = str(Path(names[0]).parent)
    return [Path(name) for name in names]


def ask_folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title)
    return Path(name) if name else None


def ask_save(parent: QWidget, title: str, kinds: Kinds, suggested: Path) -> Path | None:
    """Return a path with one of the suffixes, where the user has agreed to replace any file."""
    filters = _filters(kinds)
    first = next(text for text, suffixes in filters.items() if suggested.suffix in suffixes)
    QTimer.singleShot(0, _fit_columns)
    name, chosen = QFileDialog.getSaveFileName(parent, title, str(suggested), ";;".join(filters), first)
    if not name:
        return None
    path = Path(name)
    if any(path.suffix.lower() in suffixes for suffixes in kinds.values()):
        return path
    suffix = filters.get(chosen, [suggested.suffix])[0]
    if _FILE_TYPE.fullmatch(path.suffix):
        text = tr(
            "This cannot be saved as a {suffix} file, only as {kinds}.", suffix=path.suffix, kinds=", ".join(kinds)
        )
        text += tr(" A Photoshop file is the Layers choice in the export dialog.") * (path.suffix.lower() == ".psd")
        again = ask(parent, text, tr("Choose Another Name")) == 0
        return ask_save(parent, title, kinds, path.with_suffix(suffix)) if again else None
    path = path.with_name(path.name + suffix)
    refused = path.exists() and ask(parent, tr("{name} already exists.", name=path.name), tr("Replace")) is None
    return None if refused else path


def confirm_recolor(parent: QWidget, name: str) -> bool | None:
    """Return whether to recolour the photo, or None if the user cancels."""
    question = tr("{name} already has colour. Replace its colours with the model's?", name=name)
    answer = ask(parent, question, tr("Recolour"), tr("Keep Its Colours"))
    return None if answer is None else answer == 0


def ask_page(parent: QWidget, name: str, count: int) -> int | None:
    pages = [tr("Page {number} of {count}", number=number + 1, count=count) for number in range(count)]
    page, accepted = QInputDialog.getItem(parent, name, tr("This file has several pages. Open:"), pages, 0, False)
    return pages.index(page) if accepted else None


def ask_color(parent: QWidget, title: str, color: str, dyes: Iterable[str]) -> str | None:
    """Shades of eight `dyes` take the place of Qt's neon swatches."""
    for index, (dye, (lightness, factor)) in enumerate(product(map(QColor, dyes), _SHADES)):
        QColorDialog.setStandardColor(index, QColor.fromHslF(dye.hslHueF(), dye.hslSaturationF() * factor, lightness))
    chosen = QColorDialog.getColor(QColor(color), parent, title)
    return chosen.name() if chosen.isValid() else None


def _fit_columns() -> None:
    """Qt's own file dialog, which shows where the desktop has none, cuts sizes and types short."""
    if isinstance(dialog := QApplication.activeModalWidget(), QFileDialog):
        for header in dialog.findChildren(QHeaderView):
            header.setStretchLastSection(False)
            header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
            header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)


def _filters(kinds: Kinds) -> dict[str, Sequence[str]]:
    return {f"{name} ({' '.join(f'*{suffix}' for suffix in suffixes)})": suffixes for name, suffixes in kinds.items()}
