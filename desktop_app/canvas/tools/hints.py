from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPen

from core_models.colorize.hints import Hint
from core_models.settings import tr_noop
from desktop_app.canvas.surface import Surface
from desktop_app.canvas.tool import Pointer, Tool
from desktop_app.editors.photo import PhotoEditor

_RADIUS = 7


class HintTool(Tool[PhotoEditor]):
    """Click to place a hint, click one to select it, drag to move it, right-click to delete it."""

    title, key, icon = tr_noop("Colour Hint"), "B", "map-marker-plus-outline"
    _gesture: object = None
    _pressed = Pointer(0, 0)

    def press(self, pointer: Pointer) -> None:
        hints, document = self.editor.hints, self.editor.document
        under = [i for i, hint in enumerate(hints.all) if pointer.is_near(hint.x + 0.5, hint.y + 0.5, _RADIUS + 3)]
        hints.deselect()
        if pointer.erasing:
            hints.delete(under[-1] if under else None)
        elif under or pointer.is_within(document.size):
            self._gesture, self._pressed = object(), pointer
            if under:
                hints.selected = hints.latest = under[-1]
            else:
                hints.add(Hint(*pointer.pixel, hints.color), self._gesture)

    def drag(self, pointer: Pointer) -> None:
        hints, size = self.editor.hints, self.editor.document.size
        if self._gesture and hints.latest is not None and pointer.pixel != self._pressed.pixel:
            x, y = (min(max(at, 0), side - 1) for at, side in zip(pointer.pixel, size, strict=True))
            hints.replace(hints.latest, hints.all[hints.latest]._replace(x=x, y=y), self._gesture)
            self._pressed = pointer

    def release(self, pointer: Pointer) -> None:
        hints = self.editor.hints
        if self._gesture and hints.latest is not None:
            if self.editor.shows_scan_at(hints.all[hints.latest].x):
                self.editor.compare(0)
            hints.suggest()
        self._gesture = None

    def paint(self, surface: Surface, hover: Pointer | None) -> None:
        for index, hint in enumerate(self.editor.hints.all):
            radius = (_RADIUS + 3 * (index == self.editor.hints.selected)) / surface.scale
            surface.painter.setBrush(QColor(hint.color))
            for color, width in ((QColor(0, 0, 0, 150), 4), (QColor("white"), 2)):
                surface.painter.setPen(QPen(color, width / surface.scale))
                surface.painter.drawEllipse(QPointF(hint.x + 0.5, hint.y + 0.5), radius, radius)


class Eyedropper(Tool[PhotoEditor]):
    title, key, icon = tr_noop("Eyedropper"), "I", "eyedropper"

    def press(self, pointer: Pointer) -> None:
        editor, (x, y) = self.editor, pointer.pixel
        shown = editor.preview.before if editor.shows_scan_at(x) else editor.preview.after or editor.preview.before
        if shown and pointer.is_within(editor.document.size):
            pixels, (width, height) = shown.levels[0], editor.document.size
            rgb = pixels[y * pixels.shape[0] // height, x * pixels.shape[1] // width, :3]
            editor.hints.use_color("#" + rgb.tobytes().hex())
            editor.tool_done.emit()
