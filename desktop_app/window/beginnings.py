"""The ways to begin a piece of work, in the File menu and on the empty workspaces."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QPixmap

from core_models.catalog import asset
from core_models.settings import tr_noop
from desktop_app.config.language import tr
from desktop_app.widgets.controls import action, button, tile
from desktop_app.widgets.welcome import Welcome
from desktop_app.window.workspace_stack import PAGES, WorkspaceStack
from desktop_app.workspaces.landscape.canvases import CANVASES, in_centimetres

if TYPE_CHECKING:
    from desktop_app.window.workbench import Workbench

STARTER_TITLES = {
    "autumn-shore": tr_noop("Autumn shore"),
    "misty-gorge": tr_noop("Misty gorge"),
    "high-peak": tr_noop("High peak"),
    "long-river": tr_noop("Long river"),
}
"""By their keys in `starters.STARTERS`."""
_PHOTO_TEXTS = {
    "colorize": (
        tr_noop("Bring colour to an old photo"),
        tr_noop("Open or drop a grey or sepia photo. Danqing colours it; click anything to give it another colour."),
    ),
    "repair": (
        tr_noop("Mend a damaged photo"),
        tr_noop("Open or drop a photo. Find Damage marks dust and cracks; brush over the rest, and press Repair."),
    ),
}
_PICTURE_HEIGHT = 128


class Beginnings(QObject):
    def __init__(self, stack: WorkspaceStack, bench: "Callable[[], Workbench]") -> None:
        super().__init__(stack)
        self._stack, self._bench = stack, bench
        self.blanks = [action(self, tr(name), partial(self._blank, *size)) for name, size in CANVASES.items()]
        self.blanks.append(action(self, tr("Other Size…"), lambda: bench().choose_blank()))
        self.starters = [action(self, tr(title), partial(self._starter, key)) for key, title in STARTER_TITLES.items()]
        self.from_painting = action(self, tr("From a Painting…"), lambda: bench().choose_painting())

    def welcome(self, task: str) -> Welcome:
        if task in _PHOTO_TEXTS:
            return self._for_photos(task)
        return self._for_scenes() if task == "landscape" else self._for_paintings(task)

    def _for_photos(self, task: str) -> Welcome:
        buttons = [
            button(tr("Open a Photo…"), lambda: self._bench().files.choose_file(task), "primary"),
            button(tr("Try a Sample"), lambda: self._bench().open_sample(task)),
        ]
        title, advice = map(tr, _PHOTO_TEXTS[task])
        return Welcome(title, advice, buttons, picture=asset("samples", f"{task}.jpg"))

    def _for_scenes(self) -> Welcome:
        starters = []
        for key, opener in zip(STARTER_TITLES, self.starters, strict=True):
            picture = QPixmap(str(asset("samples", f"{key}.jpg")))
            size = picture.size() * (_PICTURE_HEIGHT / picture.height())
            starters.append(widget := tile(opener.text(), size, opener.trigger))
            widget.setIcon(picture)
            widget.setText(opener.text())
            widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        blanks = [button(new.text(), new.trigger, "" if index else "primary") for index, new in enumerate(self.blanks)]
        for blank, size_in_pixels in zip(blanks, CANVASES.values(), strict=False):
            blank.setToolTip(in_centimetres(*size_in_pixels))
        advice = tr(
            "Draw a ridge line, and a mountain stands beneath it. Begin with bare paper, or change one of these."
        )
        real = [button(self.from_painting.text(), self.from_painting.trigger)]
        return Welcome(tr("Paint a Chinese landscape"), advice, starters, blanks, real)

    def _for_paintings(self, task: str) -> Welcome:
        advice = tr("Turn a grove to autumn, take a tree away or add a hill, in the painting's own brushwork.")
        choose = button(tr("From a Painting…"), lambda: self._bench().files.choose_file(task), "primary")
        buttons = [choose, button(tr("Draw a Landscape Instead"), self._stack.turn_page)]
        return Welcome(tr(PAGES[task].title), advice, buttons, picture=asset("samples", f"{task}.jpg"))

    def _blank(self, width: int, height: int) -> None:
        self._bench().open_blank(width, height)

    def _starter(self, key: str) -> None:
        self._bench().open_starter(key, tr(STARTER_TITLES[key]))
