import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainterPath

from core_models.repair.frame import Frame, face_axis, typical_points
from core_models.settings import tr_noop
from desktop_app.canvas.surface import Surface, path_of
from desktop_app.canvas.tool import Pointer, Tool
from desktop_app.editors.photo import PhotoEditor

_SMALLEST = 16
"""The side of a frame, in the photo's pixels."""
_HANDLE, _GRAB = 4.5, 10
"""A point's radius as drawn and as grabbed, on screen."""


class FrameTool(Tool[PhotoEditor]):
    """Drag one of a face's five points or all of them, or from between the eyes to the mouth to add a face."""

    title, key, icon = tr_noop("Face Points"), "F", "face-recognition"

    def __init__(self, editor: PhotoEditor) -> None:
        super().__init__(editor)
        self._document = editor.document
        self._others: list[Frame] = []
        self._pressed: Pointer | None = None
        self._held: Frame | None = None
        """None while a new face is drawn."""
        self._point: int | None = None
        """None moves them all."""

    def cursor_at(self, pointer: Pointer) -> Qt.CursorShape:
        face, point = self._under(pointer)
        if point is not None:
            return Qt.CursorShape.PointingHandCursor
        return Qt.CursorShape.SizeAllCursor if face else self.cursor

    def press(self, pointer: Pointer) -> None:
        self._held, self._point = self._under(pointer)
        self._others = [face for face in self.editor.faces if face is not self._held]
        if pointer.erasing:
            if self._held:
                self._document.change(faces=tuple(self._others))
        elif self._held or pointer.is_within(self._document.size):
            self._pressed = pointer

    def drag(self, pointer: Pointer) -> None:
        if not self._pressed or pointer.point == self._pressed.point:
            return
        start = np.array(self._pressed.point)
        moved = np.clip(pointer.point, 0, self._document.size) - start
        points = self._held.points if self._held else typical_points(start, moved)
        if self._held:
            points[slice(None) if self._point is None else self._point] += moved
        if (face := Frame.of(points)).side >= _SMALLEST:
            # A new face is left without landmarks, so that they are looked for.
            face = face if self._held else replace(face, landmarks=None)
            self._document.change(self._pressed, faces=(*self._others, face))

    def release(self, pointer: Pointer) -> None:
        self._pressed = None

    def paint(self, surface: Surface, hover: Pointer | None) -> None:
        for face in self.editor.faces:
            left_eye, right_eye, nose, left_corner, right_corner = points = face.points
            # They show which point is which, and leave the eyes and the lips in view.
            lines = [(left_eye, nose, right_eye), (left_corner, nose, right_corner)]
            surface.outline(path_of(lines, is_closed=False), dashed=True)
            handles = QPainterPath()
            for x, y in points:
                handles.addEllipse(QPointF(x, y), _HANDLE / surface.scale, _HANDLE / surface.scale)
            surface.outline(handles)

    def _under(self, pointer: Pointer) -> tuple[Frame | None, int | None]:
        """The face at the pointer, and which of its points."""
        faces = self.editor.faces
        if not faces:
            return None, None
        distances = np.linalg.norm([face.points - pointer.point for face in faces], axis=2)
        nearest, point = divmod(int(distances.argmin()), 5)
        if distances.min() * pointer.scale <= _GRAB:
            return faces[nearest], point
        eyes, down = face_axis(faces[nearest].points)
        return faces[nearest] if math.dist(pointer.point, eyes + down / 2) < 1.2 * math.hypot(*down) else None, None
