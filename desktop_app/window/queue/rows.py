"""The queue's rows. Thumbnails are read only for rows that are drawn, so thousands cost no more than a screenful."""

import zipfile
from collections import OrderedDict, deque
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QPixmap

from core_models.imaging import decode_picture, read_picture
from core_models.settings import tr_noop
from desktop_app.batch.item import Item
from desktop_app.batch.run import Outcome
from desktop_app.canvas.surface import to_image
from desktop_app.config.language import sentence, tr
from desktop_app.projects.openraster import SUFFIX
from desktop_app.scheduling.scheduler import Lane, Scheduler

THUMBNAIL = QSize(96, 64)
MOST_THUMBNAILS = 300
"""About 22 MiB at most."""
STATUSES = {
    "done": tr_noop("Done"),
    "kept": tr_noop("Kept from an earlier run"),
    "skipped": tr_noop("Skipped"),
    "failed": tr_noop("Failed"),
}
BEFORE, AFTER, FILE, OUTCOME = range(4)
_HEADINGS = tr_noop("Before"), tr_noop("After"), tr_noop("File"), tr_noop("Outcome")
_MOST_WAITING = 60
"""More than fit on a screen. Rows that were only scrolled past drop out."""
_CHANNEL = "thumbnail"

Index = QModelIndex | QPersistentModelIndex
Page = tuple[Path, int]


class Thumbnails(QObject):
    """Reads one file at a time, so that a save never waits behind more than one."""

    arrived = Signal()

    def __init__(self, parent: QObject, scheduler: Scheduler) -> None:
        super().__init__(parent)
        self._scheduler = scheduler
        self.held: OrderedDict[Page, QPixmap | None] = OrderedDict()
        self._waiting: deque[Page] = deque(maxlen=_MOST_WAITING)

    def get(self, page: Page) -> QPixmap | None:
        """Return None for a file that cannot be read, or that is not read yet."""
        if page in self.held:
            self.held.move_to_end(page)
        elif page not in self._waiting:
            self._waiting.append(page)
            self._read_next()
        return self.held.get(page)

    def clear(self) -> None:
        self._scheduler.cancel(_CHANNEL)
        self.held.clear()
        self._waiting.clear()

    def _read_next(self) -> None:
        if self._waiting and not self._scheduler.is_busy(_CHANNEL):
            page = self._waiting[-1]
            keep = partial(self._keep, page)
            self._scheduler.submit(Lane.FILES, lambda _: _read_small(*page), keep, "", _CHANNEL, lambda _: keep(None))

    def _keep(self, page: Page, pixels: np.ndarray | None) -> None:
        if page in self._waiting:
            self._waiting.remove(page)
        self.held[page] = pixmap = None if pixels is None else QPixmap.fromImage(to_image(pixels))
        if pixmap:
            pixmap.setDevicePixelRatio(max(pixmap.width() / THUMBNAIL.width(), pixmap.height() / THUMBNAIL.height()))
        if len(self.held) > MOST_THUMBNAILS:
            self.held.popitem(last=False)
        self.arrived.emit()
        self._read_next()


def _read_small(path: Path, page: int) -> np.ndarray:
    """Return sRGB of twice a thumbnail's size, for dense screens."""
    if path.suffix.lower() == SUFFIX:
        with zipfile.ZipFile(path) as project:
            picture = decode_picture(project.read("Thumbnails/thumbnail.png"), path.name)
    else:
        picture = read_picture(path, page)
    width, height = picture.size
    scale = 2 * min(THUMBNAIL.width() / width, THUMBNAIL.height() / height)
    return picture.shrunk(round(scale * max(width, height))).srgb8()


class QueueRows(QAbstractTableModel):
    def __init__(self, parent: QObject, scheduler: Scheduler) -> None:
        super().__init__(parent)
        self.items: list[Item] = []
        self._outcomes: list[tuple[bool, str]] = []
        """For each row so far, whether it has a result, and its text. An error itself would hold on to its picture."""
        self.thumbnails = Thumbnails(self, scheduler)

    def start(self, items: Sequence[Item]) -> None:
        self.beginResetModel()
        self.items, self._outcomes = list(items), []
        self.thumbnails.clear()
        self.endResetModel()

    def record(self, outcome: Outcome, items: Sequence[Item]) -> QModelIndex:
        """Fill in the next row, and return it. `items` are the plan's, which grow when a scan is split."""
        row = len(self._outcomes)
        if (added := len(items) - len(self.items)) > 0:
            self.beginInsertRows(QModelIndex(), row + 1, row + added)
            self.items = list(items)
            self.endInsertRows()
        self.items[row] = outcome.item
        remarks = [sentence(outcome.reason)] if outcome.reason else map(sentence, outcome.notes)
        self._outcomes.append((outcome.reason is None, ": ".join([tr(STATUSES[outcome.status]), *remarks])))
        self.dataChanged.emit(self.index(row, BEFORE), self.index(row, OUTCOME))
        return self.index(row, FILE)

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self.items)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        return tr(_HEADINGS[section]) if role == Qt.ItemDataRole.DisplayRole else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        item, column = self.items[index.row()], index.column()
        has_result, text = self._outcomes[index.row()] if index.row() < len(self._outcomes) else (False, "")
        if role == Qt.ItemDataRole.DisplayRole:
            return {FILE: item.label, OUTCOME: text}.get(column)
        if role == Qt.ItemDataRole.DecorationRole and column == BEFORE and not item.error:
            return self.thumbnails.get((item.source, item.page or 0))
        if role == Qt.ItemDataRole.DecorationRole and column == AFTER and has_result:
            return self.thumbnails.get((item.output, 0))
        return None
