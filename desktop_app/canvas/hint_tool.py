from collections.abc import Callable

from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPen

from core_models.colorize.hints import Hint
from desktop_app.canvas.drawing import Scene
from desktop_app.canvas.tool import Pointer, Tool
from desktop_app.documents.colorize import ColorizeDocument

_RADIUS = 7


class HintTool(Tool):
    """Click to place a hint, click one to select it, drag to move it, right-click to delete it."""

    def __init__(
        self, document: ColorizeDocument, colour: Callable[[], str], on_touch: Callable[[Hint], object]
    ) -> None:
        self._document, self._colour, self._on_touch = document, colour, on_touch
        self.selected: int | None = None
        """A hint that was clicked. A new one is not selected, or choosing the next one's colour would recolour it."""
        self.latest: int | None = None
        self._gesture: object = None
        self._pressed = Pointer(0, 0)

    def forget(self) -> None:
        self.selected = self.latest = self._gesture = None

    def recolour(self, index: int | None, colour: str) -> None:
        if index is not None:
            self._document.replace_hint(index, self._document.settings.hints[index]._replace(color=colour))

    def delete(self, index: int | None) -> None:
        self.forget()
        if index is not None:
            self._document.replace_hint(index, None)

    def press(self, pointer: Pointer) -> None:
        hints = self._document.settings.hints
        under = [index for index, hint in enumerate(hints) if pointer.is_near(hint.x + 0.5, hint.y + 0.5, _RADIUS + 3)]
        self.forget()
        if pointer.erasing:
            self.delete(under[-1] if under else None)
        elif under or pointer.is_within(self._document.size):
            self._gesture, self._pressed = object(), pointer
            if under:
                self.selected = self.latest = under[-1]
            else:
                self._document.add_hint(Hint(*pointer.pixel, self._colour()), self._gesture)
                self.latest = len(self._document.settings.hints) - 1

    def drag(self, pointer: Pointer) -> None:
        if self._gesture and self.latest is not None and pointer.pixel != self._pressed.pixel:
            x, y = (min(max(at, 0), side - 1) for at, side in zip(pointer.pixel, self._document.size, strict=True))
            moved = self._document.settings.hints[self.latest]._replace(x=x, y=y)
            self._document.replace_hint(self.latest, moved, self._gesture)
            self._pressed = pointer

    def release(self, pointer: Pointer) -> None:
        if self._gesture and self.latest is not None:
            self._on_touch(self._document.settings.hints[self.latest])
        self._gesture = None

    def paint(self, scene: Scene, hover: Pointer | None) -> None:
        for index, hint in enumerate(self._document.settings.hints):
            radius = (_RADIUS + 3 * (index == self.selected)) / scene.scale
            scene.painter.setBrush(QColor(hint.color))
            for colour, width in ((QColor(0, 0, 0, 150), 4), (QColor("white"), 2)):
                scene.painter.setPen(QPen(colour, width / scene.scale))
                scene.painter.drawEllipse(QPointF(hint.x + 0.5, hint.y + 0.5), radius, radius)
