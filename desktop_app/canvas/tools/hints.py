from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QPainterPath, QPen, qGray

from core_models.colorize.hints import Hint, Point
from core_models.colorize.regions.mask import Mask
from core_models.settings import tr_noop
from desktop_app.canvas.surface import Surface, path_of
from desktop_app.canvas.tool import Pointer, Tool
from desktop_app.editors.photo import PhotoEditor

_RADIUS, _MARK_RADIUS = 8, 6
_DRAG_FROM = 4
"""In screen pixels. A hand that slips by less has clicked."""


class HintTool(Tool[PhotoEditor]):
    """Click to colour an object, Shift-click to add one and right-click to take one away.

    A hint's pin is clicked to select it, dragged to move it and right-clicked to delete it.
    A further click's + or − is right-clicked to take it back.
    """

    title, key, icon = tr_noop("Colour an Object"), "B", "cursor-default-click-outline"

    def __init__(self, editor: PhotoEditor) -> None:
        super().__init__(editor)
        self._gesture: object = None
        self._pressed = Pointer(0, 0)
        self._span = 0
        """How much of the photo is in view. To colour a small thing, the user zooms in on it."""
        self._path = lru_cache(2)(_outline_of)

    def press(self, pointer: Pointer) -> None:
        hints, pin = self.editor.hints, self._pin_under(pointer)
        if pin is None and not (self._free_spot(pointer) and pointer.is_within(self.editor.document.size)):
            return
        clicks = [click for click in hints.clicks if pointer.is_near(*click.points[0], _MARK_RADIUS + 1)]
        if pointer.erasing and clicks:
            hints.take_back(clicks[-1])
        elif pointer.erasing and pin is not None:
            hints.delete(pin)
        elif pointer.erasing:
            hints.remove_object(pointer.point, self._span)
        elif hints.current and QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier:
            hints.add_object(pointer.point, self._span)
        else:
            self._gesture, self._pressed = object(), pointer
            if pin is None:
                hints.deselect()
                hints.add(Hint(*pointer.pixel, hints.color, hints.next_extent, span=self._span), self._gesture)
            else:
                hints.select(pin)

    def drag(self, pointer: Pointer) -> None:
        hints, size = self.editor.hints, self.editor.document.size
        if self._gesture and not pointer.is_near(*self._pressed.point, _DRAG_FROM):
            x, y = (min(max(at, 0), side - 1) for at, side in zip(pointer.pixel, size, strict=True))
            hints.drag(x, y, self._gesture)
            self._pressed = pointer

    def release(self, pointer: Pointer) -> None:
        if self._gesture and self.editor.hints.current:
            self.editor.hints.drop()
            self.editor.compare(0)  # The region may reach under the divider, wherever its pin is.
            self.editor.hints.suggest()
        self._gesture = None

    def paint(self, surface: Surface, hover: Pointer | None) -> None:
        hints, framing = self.editor.hints, self.editor.document.framing
        seen = max(surface.painter.device().width(), surface.painter.device().height()) / surface.scale
        self._span = round(seen) if seen <= max(framing.size) / 2 else 0
        with surface.within(framing) as framed:
            if hints.latest is not None and (mask := hints.masks.get(hints.latest)):
                framed.outline(self._path(mask), dashed=True)
            if (
                hover
                and (at := self._free_spot(hover))
                and (mask := hints.outlines.under(at, hints.next_extent, self._span))
            ):
                framed.outline(self._path(mask))
        for click in hints.clicks:
            _draw_pin(surface, click.points[0], _MARK_RADIUS, QColor("#303030"), "−" if click.removes else "+")
        for index, hint in hints.pins.items():
            _draw_pin(surface, hint.spot, _RADIUS + 3 * (index == hints.selected), QColor(hint.color), str(index + 1))

    def _free_spot(self, pointer: Pointer) -> tuple[int, int] | None:
        """Return the pixel of the cropped photo at which a click would begin a region, if any."""
        framing = self.editor.document.framing
        framed = Pointer(*framing.to_result(*pointer.point))
        is_free = framed.is_within(framing.size) and not self._gesture and self._pin_under(pointer) is None
        return framed.pixel if is_free else None

    def _pin_under(self, pointer: Pointer) -> int | None:
        pins = self.editor.hints.pins.items()
        return next((index for index, hint in reversed(pins) if pointer.is_near(*hint.spot, _RADIUS + 1)), None)


def _draw_pin(surface: Surface, point: Point, radius: float, fill: QColor, text: str) -> None:
    """It is drawn in screen pixels, so that its text stays upright on a turned or mirrored photo."""
    painter = surface.painter
    center = painter.transform().map(QPointF(*point))
    painter.save()
    painter.resetTransform()
    painter.setBrush(fill)
    for color, width in ((QColor(0, 0, 0, 150), 3.5), (QColor("white"), 1.5)):
        painter.setPen(QPen(color, width))
        painter.drawEllipse(center, radius, radius)
    font = painter.font()
    font.setBold(True)
    font.setPixelSize(12 - 2 * (len(text) - 1))
    painter.setFont(font)
    painter.setPen(QColor("black" if qGray(fill.rgb()) > 150 else "white"))
    painter.drawText(QRectF(center, center).adjusted(-20, -20, 20, 20), Qt.AlignmentFlag.AlignCenter, text)
    painter.restore()


def _outline_of(mask: Mask) -> QPainterPath:
    return path_of(outline.tolist() for outline in mask.outlines())


class Eyedropper(Tool[PhotoEditor]):
    title, key, icon = tr_noop("Eyedropper"), "I", "eyedropper"

    def press(self, pointer: Pointer) -> None:
        editor = self.editor
        if color := editor.preview.color_at(*pointer.point, of_scan=editor.shows_scan_at(*pointer.point)):
            editor.hints.use_color(color)
            editor.tool_done.emit()
