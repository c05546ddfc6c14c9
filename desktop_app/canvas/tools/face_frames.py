from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainterPath, QTransform

from core_models.repair.frame import Frame
from core_models.settings import tr_noop
from desktop_app.canvas.surface import Surface
from desktop_app.canvas.tool import Pointer, Tool
from desktop_app.editors.photo import PhotoEditor

_SMALLEST = 16
_EDGE = 8


class FrameTool(Tool[PhotoEditor]):
    """Drag a frame to move it, its edge to resize it, or outwards from between the eyes to add one."""

    title, key, icon = tr_noop("Face Frames"), "F", "face-recognition"
    cursor = Qt.CursorShape.SizeAllCursor

    def __init__(self, editor: PhotoEditor) -> None:
        super().__init__(editor)
        self._document = editor.document
        self._others: list[Frame] = []
        self._held: Frame | None = None
        self._pressed = Pointer(0, 0)
        self._is_resizing = False

    def press(self, pointer: Pointer) -> None:
        frames, slack = list(self.editor.faces), _EDGE / pointer.scale
        under = [frame for frame in frames if _reach(frame, pointer) <= frame.side / 2 + slack]
        nearest = min(under, key=lambda frame: _reach(frame, pointer) / frame.side, default=None)
        self._others, self._pressed = [frame for frame in frames if frame is not nearest], pointer
        if pointer.erasing:
            if nearest:
                self._document.change(faces=tuple(self._others))
        elif nearest or pointer.is_within(self._document.size):
            self._held = nearest or Frame(pointer.x, pointer.y, 0, self._document.framing.geometry.upright_turns)
            self._is_resizing = _reach(self._held, pointer) > self._held.side / 2 - slack

    def drag(self, pointer: Pointer) -> None:
        if not self._held:
            return
        width, height = self._document.size
        if self._is_resizing:
            frame = replace(
                self._held, side=min(max(2 * _reach(self._held, pointer), _SMALLEST), 3 * max(width, height))
            )
        else:
            x, y = self._held.x + pointer.x - self._pressed.x, self._held.y + pointer.y - self._pressed.y
            frame = replace(self._held, x=min(max(x, 0), width), y=min(max(y, 0), height))
        self._document.change(self._pressed, faces=(*self._others, frame))

    def release(self, pointer: Pointer) -> None:
        self._held = None

    def paint(self, surface: Surface, hover: Pointer | None) -> None:
        guides = QPainterPath()
        guides.addRect(QRectF(-0.5, -0.5, 1, 1))
        for eye in (-1, 1):
            guides.addEllipse(QPointF(eye * 0.117, 0.012), 0.045, 0.025)
        guides.addEllipse(QPointF(0, 0.25), 0.1, 0.02)
        for face in self.editor.faces:
            placed = QTransform().translate(face.x, face.y).rotate(90 * face.turns).scale(face.side, face.side)
            surface.outline(placed.map(guides))


def draw_frame_corners(surface: Surface, frames: Sequence[Frame]) -> None:
    """A quiet reminder, under the other tools, of which faces are known."""
    path = QPainterPath()
    for x, y, side in frames:
        for across, down in ((-1, -1), (-1, 1), (1, -1), (1, 1)):
            corner = QPointF(x + across * side / 2, y + down * side / 2)
            path.moveTo(corner - QPointF(across * side / 14, 0))
            path.lineTo(corner)
            path.lineTo(corner - QPointF(0, down * side / 14))
    surface.outline(path)


def _reach(frame: Frame, pointer: Pointer) -> float:
    return max(abs(pointer.x - frame.x), abs(pointer.y - frame.y))
