"""The manual and the list of keys, in a window of their own. Both work offline."""

import html
from collections.abc import Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QAction, QDesktopServices, QImage, QKeySequence
from PySide6.QtWidgets import QDialog, QTextBrowser, QVBoxLayout, QWidget

from core_models.catalog import asset
from core_models.settings import tr_noop
from desktop_app.config.language import tr
from desktop_app.widgets.controls import action, row, tool_button

GUIDES = {
    "colorize": tr_noop("Colorize"),
    "repair": tr_noop("Repair"),
    "prepare": tr_noop("Cropping, Negatives and Faded Prints"),
    "deliver": tr_noop("Exports and Recipes"),
    "landscape": tr_noop("Landscape"),
    "paintings": tr_noop("Edit a Painting"),
    "manners": tr_noop("Style from Pictures"),
    "command-line": tr_noop("Batches and the Command Line"),
}
"""Pages of docs, and their titles in the Help menu."""
_WIDTH = 820


class _Page(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        """Qt shows a picture at its own size, however narrow the window is."""
        found = super().loadResource(kind, name)
        if kind != self.document().ResourceType.ImageResource.value or not found:
            return found
        image = QImage.fromData(found)
        return image.scaledToWidth(min(image.width(), _WIDTH - 80), Qt.TransformationMode.SmoothTransformation)


class HelpWindow(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.page = _Page(self)
        self.page.setOpenLinks(False)
        self.page.anchorClicked.connect(self._follow)
        self.page.document().setDocumentMargin(16)
        back = action(self, tr("Back"), self.page.backward, icon="arrow-left")
        self.page.backwardAvailable.connect(back.setEnabled)
        layout = QVBoxLayout(self)
        layout.addLayout(row(tool_button(back), None))
        layout.addWidget(self.page)
        self.setWindowTitle(tr("Danqing Help"))
        self.resize(_WIDTH, min(760, parent.screen().availableSize().height() - 60))

    def show_guide(self, name: str) -> None:
        self.page.setSource(QUrl.fromLocalFile(_docs() / f"{name}.md"))
        self.page.reload()  # The keys may have taken its place.
        self._bring_up()

    def show_keys(self, groups: Mapping[str, Sequence[QAction]]) -> None:
        """List the actions that have keys, with a column for each group."""
        columns = []
        for title, actions in groups.items():
            keys = {each.text(): each.shortcut().toString(QKeySequence.SequenceFormat.NativeText) for each in actions}
            rows = (
                f"<tr><td>{html.escape(text)}</td><td><b>{html.escape(key)}</b></td></tr>"
                for text, key in keys.items()
                if key
            )
            columns.append(f"<td><h3>{html.escape(title)}</h3><table cellpadding=2>{''.join(rows)}</table></td>")
        self.page.setHtml(f"<table width=100%><tr>{''.join(columns)}</tr></table>")
        self._bring_up()

    def _bring_up(self) -> None:
        self.show()
        self.raise_()

    def _follow(self, link: QUrl) -> None:
        target = self.page.source().resolved(link)
        if not target.isLocalFile():
            QDesktopServices.openUrl(target)
            return
        if link.path().startswith("../assets/"):  # Once installed, that folder has another name.
            target = QUrl.fromLocalFile(asset(link.path().removeprefix("../assets/")))
        if Path(target.toLocalFile()).is_file():
            self.page.setSource(target)


def _docs() -> Path:
    return Path(str(files("danqing_docs")))
