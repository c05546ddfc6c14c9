from collections.abc import Callable, Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainterPath

from core_models.repair.frame import Frame
from desktop_app.canvas.drawing import Scene
from desktop_app.canvas.tool import Pointer, Tool
from desktop_app.documents.repair import RepairDocument

_SMALLEST = 16
_EDGE = 8


class FrameTool(Tool):
    """Drag a frame to move it, its edge to resize it, or outwards from between the eyes to add one."""

    cursor = Qt.CursorShape.SizeAllCursor

    def __init__(self, document: RepairDocument, shown: Callable[[], Sequence[Frame]]) -> None:
        self._document, self._shown = document, shown
        self._others: list[Frame] = []
        self._held: Frame | None = None
        self._pressed = Pointer(0, 0)
        self._is_resizing = False

    def press(self, pointer: Pointer) -> None:
        frames, slack = list(self._shown()), _EDGE / pointer.scale
        under = [frame for frame in frames if _reach(frame, pointer) <= frame.side / 2 + slack]
        nearest = min(under, key=lambda frame: _reach(frame, pointer) / frame.side, default=None)
        self._others, self._pressed = [frame for frame in frames if frame is not nearest], pointer
        if pointer.erasing:
            if nearest:
                self._document.change(faces=tuple(self._others))
        elif nearest or pointer.is_within(self._document.size):
            self._held = nearest or Frame(pointer.x, pointer.y, 0)
            self._is_resizing = _reach(self._held, pointer) > self._held.side / 2 - slack

    def drag(self, pointer: Pointer) -> None:
        if not self._held:
            return
        width, height = self._document.size
        if self._is_resizing:
            frame = self._held._replace(
                side=min(max(2 * _reach(self._held, pointer), _SMALLEST), 3 * max(width, height))
            )
        else:
            x, y = self._held.x + pointer.x - self._pressed.x, self._held.y + pointer.y - self._pressed.y
            frame = self._held._replace(x=min(max(x, 0), width), y=min(max(y, 0), height))
        self._document.change(self._pressed, faces=(*self._others, frame))

    def release(self, pointer: Pointer) -> None:
        self._held = None

    def paint(self, scene: Scene, hover: Pointer | None) -> None:
        for x, y, side in self._shown():
            path = QPainterPath()
            path.addRect(QRectF(x - side / 2, y - side / 2, side, side))
            for eye in (-1, 1):
                path.addEllipse(QPointF(x + eye * 0.117 * side, y + 0.012 * side), 0.045 * side, 0.025 * side)
            path.addEllipse(QPointF(x, y + 0.25 * side), 0.1 * side, 0.02 * side)
            scene.outline(path)


def draw_frame_corners(scene: Scene, frames: Sequence[Frame]) -> None:
    """A quiet reminder, under the other tools, of which faces are known."""
    path = QPainterPath()
    for x, y, side in frames:
        for across, down in ((-1, -1), (-1, 1), (1, -1), (1, 1)):
            corner = QPointF(x + across * side / 2, y + down * side / 2)
            path.moveTo(corner - QPointF(across * side / 14, 0))
            path.lineTo(corner)
            path.lineTo(corner - QPointF(0, down * side / 14))
    scene.outline(path)


def _reach(frame: Frame, pointer: Pointer) -> float:
    return max(abs(pointer.x - frame.x), abs(pointer.y - frame.y))
