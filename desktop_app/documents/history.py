"""Undo, bounded in bytes."""

from collections.abc import Callable
from dataclasses import dataclass

MOST_BYTES = 512 * 2**20
_OVERHEAD = 1024


@dataclass(eq=False)
class Edit:
    """A change that has been made."""

    undo: Callable[[], object]
    redo: Callable[[], object]
    size: int = 0
    gesture: object = None
    """Edits of one gesture, such as a drag, become one step."""


class History:
    def __init__(self, most_bytes: int = MOST_BYTES) -> None:
        self._most_bytes = most_bytes
        self._done: list[Edit] = []
        self._undone: list[Edit] = []
        self._forgotten: object = object()

    @property
    def can_undo(self) -> bool:
        return bool(self._done)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    @property
    def position(self) -> object:
        """Identical whenever the document is back in this state."""
        return self._done[-1] if self._done else self._forgotten

    @property
    def size(self) -> int:
        return sum(edit.size + _OVERHEAD for edit in self._done + self._undone)

    def record(self, edit: Edit) -> None:
        if edit.gesture is not None and self._done and self._done[-1].gesture is edit.gesture:
            edit.undo = self._done.pop().undo
        self._done.append(edit)
        self._undone.clear()
        while self.size > self._most_bytes and len(self._done) > 1:
            del self._done[0]
            self._forgotten = object()

    def undo(self) -> None:
        if self._done:
            self._undone.append(self._done.pop())
            self._undone[-1].undo()

    def redo(self) -> None:
        if self._undone:
            self._done.append(self._undone.pop())
            self._done[-1].redo()
