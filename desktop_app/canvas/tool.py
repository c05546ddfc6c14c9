import math
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from PySide6.QtCore import Qt

from desktop_app.canvas.surface import Surface
from desktop_app.editors.editor import Editor

AnyEditor = TypeVar("AnyEditor", bound=Editor[Any])


@dataclass(frozen=True)
class Pointer:
    """The mouse or pen, in the source's coordinates, however the view is cropped or turned."""

    x: float
    y: float
    scale: float = 1
    pressure: float = 1
    erasing: bool = False
    """The pen's eraser end, or the right button."""

    @property
    def point(self) -> tuple[float, float]:
        return self.x, self.y

    @property
    def pixel(self) -> tuple[int, int]:
        return math.floor(self.x), math.floor(self.y)

    def is_within(self, size: tuple[int, int]) -> bool:
        return 0 <= self.x < size[0] and 0 <= self.y < size[1]

    def is_near(self, x: float, y: float, on_screen: float) -> bool:
        return math.hypot(self.x - x, self.y - y) * self.scale <= on_screen


class PointerHandler:
    cursor = Qt.CursorShape.CrossCursor

    def cursor_at(self, pointer: Pointer) -> Qt.CursorShape:
        return self.cursor

    def reach(self) -> float | None:
        """How far from the pointer's path it draws and shows anything, in picture pixels. None is anywhere."""
        return None

    def press(self, pointer: Pointer) -> None:
        pass

    def drag(self, pointer: Pointer) -> None:
        pass

    def release(self, pointer: Pointer) -> None:
        pass

    def paint(self, surface: Surface, hover: Pointer | None) -> None:
        pass


class Tool(PointerHandler, Generic[AnyEditor]):
    """A button on a workspace's rail. One is made for each document."""

    title: ClassVar[str]
    key: ClassVar[str]
    icon: ClassVar[str]
    """The name of a Material Design icon."""

    def __init__(self, editor: AnyEditor) -> None:
        self.editor = editor

    def chosen(self) -> None:
        """The user has picked this tool."""
