"""The manual and the list of keys, in a window of their own. Both work offline."""

import html
import re
from collections.abc import Callable, Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, QUrl
from PySide6.QtGui import QAction, QDesktopServices, QImage, QKeySequence
from PySide6.QtWidgets import QDialog, QHBoxLayout, QListWidget, QTextBrowser, QWidget

from core_models.catalog import asset
from core_models.settings import tr_noop
from desktop_app.config.language import tr
from desktop_app.widgets.controls import action, column, label, row, tool_button
from desktop_app.widgets.typesetting import typeset

KEYS = "keys"
GUIDES = {
    "colorize": tr_noop("Colorize"),
    "repair": tr_noop("Repair"),
    "damage": tr_noop("Find Damage"),
    "prepare": tr_noop("Crop, Negatives and Tone"),
    "deliver": tr_noop("Exports and Recipes"),
    "landscape": tr_noop("Landscape"),
    "trees-and-inscriptions": tr_noop("Trees and Inscriptions"),
    "paintings": tr_noop("Edit a Painting"),
    "manners": tr_noop("Style from Pictures"),
    "training": tr_noop("Train a Style"),
    "command-line": tr_noop("Batches and the Command Line"),
    "files": tr_noop("Files"),
    KEYS: tr_noop("Keys"),
}
"""The titles of the pages. All but the keys are files in docs."""
_GESTURES = {
    tr_noop("Zoom"): tr_noop("Wheel or pinch"),
    tr_noop("Pan"): tr_noop("Space and drag"),
    tr_noop("Erase"): tr_noop("Right button"),
}
_IN_ENGLISH = tr_noop("The guides are in English.")
_CONTENTS_WIDTH, _PAGE_WIDTH, _MARGIN = 230, 800, 24

KeyGroups = Mapping[str, Sequence[QAction]]


class _Page(QTextBrowser):
    def __init__(self, key_groups: Callable[[], KeyGroups]) -> None:
        super().__init__(openLinks=False)
        self._key_groups = key_groups
        self.setFrameShape(self.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(_MARGIN)
        self.sourceChanged.connect(self._typeset)

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        if QUrl(name) == _url_of(KEYS):
            return _keys_page(self._key_groups())
        found = super().loadResource(kind, name)
        if kind != self.document().ResourceType.ImageResource.value or not found:
            return found
        image = QImage.fromData(found)  # Qt would show it at its own size, however narrow the window is.
        width = min(image.width(), _PAGE_WIDTH - 3 * _MARGIN)
        return image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)

    def _typeset(self, source: QUrl) -> None:
        if source != _url_of(KEYS):
            typeset(self.document(), self.palette())
            self.scrollToAnchor(source.fragment())


class HelpWindow(QDialog):
    def __init__(self, parent: QWidget, key_groups: Callable[[], KeyGroups]) -> None:
        super().__init__(parent)
        self.page, self.contents = _Page(key_groups), QListWidget()
        self.page.anchorClicked.connect(self._follow)
        self.page.sourceChanged.connect(self._mark_page)
        self.contents.setObjectName("contents")
        self.contents.setAccessibleName(tr("Guides"))
        self.contents.setFixedWidth(_CONTENTS_WIDTH)
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.contents.addItems([tr(title) for title in GUIDES.values()])
        self.contents.currentRowChanged.connect(lambda index: self.page.setSource(_url_of(list(GUIDES)[index])))
        back = action(self, tr("Back"), self.page.backward, "Alt+Left", "arrow-left")
        self.page.backwardAvailable.connect(back.setEnabled)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(8, 0, 0, 0)
        layout.addLayout(side := column(row(tool_button(back, with_text=True), None), self.contents))
        layout.addWidget(self.page, 1)
        if (note := tr(_IN_ENGLISH)) != _IN_ENGLISH:
            side.addWidget(label(note, "note", wrap=True))
        side.setContentsMargins(0, 8, 0, 8)
        self.setWindowTitle(tr("Danqing Help"))
        self.resize(_CONTENTS_WIDTH + _PAGE_WIDTH, min(760, parent.screen().availableSize().height() - 60))

    def show_page(self, name: str) -> None:
        self.page.setSource(_url_of(name))
        self.page.reload()  # The keys follow the workspace, and the colours the theme.
        self.page.setFocus()
        self.show()
        self.raise_()

    def _mark_page(self, source: QUrl) -> None:
        name = Path(source.fileName()).stem
        with QSignalBlocker(self.contents):
            self.contents.setCurrentRow(list(GUIDES).index(name) if name in GUIDES else -1)

    def _follow(self, link: QUrl) -> None:
        target = self.page.source().resolved(link)
        if not target.isLocalFile():
            QDesktopServices.openUrl(target)
            return
        if match := re.fullmatch(r"(?:\.\./)+(assets|docs)/(.*)", link.path()):  # Installed, they have other names.
            target.setPath(QUrl.fromLocalFile((asset() if match[1] == "assets" else _docs()) / match[2]).path())
        if Path(target.toLocalFile()).is_file():
            self.page.setSource(target)


def _keys_page(groups: KeyGroups) -> str:
    """Return HTML with a column for each group of actions. The pointer's gestures come under the first."""
    native = QKeySequence.SequenceFormat.NativeText
    columns = [
        _key_table(title, {each.text(): key for each in actions if (key := each.shortcut().toString(native))})
        for title, actions in groups.items()
    ]
    columns[0] += _key_table(tr("Mouse and pen"), {tr(aim): tr(gesture) for aim, gesture in _GESTURES.items()})
    return f"<table width=100%><tr>{''.join(f'<td width=50%>{each}</td>' for each in columns)}</tr></table>"


def _key_table(title: str, keys: Mapping[str, str]) -> str:
    rows = (
        f"<tr><td width=120><b>{html.escape(keys[text])}</b></td><td>{html.escape(text)}</td></tr>" for text in keys
    )
    return f"<h3>{html.escape(title)}</h3><table cellpadding=2>{''.join(rows)}</table>"


def _url_of(page: str) -> QUrl:
    return QUrl.fromLocalFile(_docs() / (f"{page}.html" if page == KEYS else f"{page}.md"))


def _docs() -> Path:
    return Path(str(files("danqing_docs")))
